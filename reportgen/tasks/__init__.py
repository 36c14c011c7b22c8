"""The built-in tasks. Importing this package enters them in the registry; their code loads on first use."""

from reportgen.contract.metric import Metric
from reportgen.contract.registry import register_built_in, register_metrics
from reportgen.study.gates import drift
from reportgen.tasks.classification.metrics import of_labels, of_scores
from reportgen.tasks.regression import metrics as of_quantities
from reportgen.tasks.text import metrics as of_text


def _register(name: str, *metrics: Metric) -> None:
    register_built_in(name, f"{__name__}.{name}.task", metrics, roles=f"{__name__}.{name}.roles")


_register("classification", *of_labels.DECLARED, *of_scores.DECLARED)
_register("regression", *of_quantities.DECLARED)
register_metrics(drift.DECLARED)
_register("text", *of_text.DECLARED)
