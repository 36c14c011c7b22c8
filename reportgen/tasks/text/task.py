"""The text task: its metrics, result, reader, sections and checks, as the core receives them."""

import numpy as np

from reportgen.contract.registry import METRICS
from reportgen.contract.task import ComparisonRules, GroupMetrics, GroupRules, Task
from reportgen.storage.validation import Conditions
from reportgen.tasks.text.checks import CHECKS
from reportgen.tasks.text.data import TextData
from reportgen.tasks.text.measure import measure, measure_in_full
from reportgen.tasks.text.metrics import CHARACTER_ORDERS, DECLARED, WORD_ORDERS
from reportgen.tasks.text.result import SCORE_BINS, TextEvaluation

_TERMS = {"wer": 4, "cer": 4, "bleu": 2 + 2 * WORD_ORDERS, "chrf": 3 * CHARACTER_ORDERS}


def _group_metrics(result: TextEvaluation) -> GroupMetrics:
    """Returns the means and the error rates, since only those can be pooled over groups."""
    keys = dict.fromkeys([*result.headline, *result.custom_metrics])
    pooled = tuple(key for key in keys if METRICS[key].is_mean or key in result.reference_lengths)
    return GroupMetrics(compared=pooled, tested=pooled[:1])


def _group_weight(group: TextEvaluation, key: str) -> float:
    """Returns the denominator of the metric in this group: its references' length, or its rows."""
    return group.reference_lengths.get(key, group.metrics[key].n or 0)


def _same_references(one: TextData, other: TextData) -> bool:
    return np.array_equal(one.columns["truth"], other.columns["truth"])


def _references_recur(rows: TextData) -> bool:
    """Returns whether the references are too few in kind to show that two files' rows are in one order."""
    references = rows.columns["truth"]
    return 10 * len(set(references)) < rows.size or not any(references)


def _conditions(result: TextEvaluation, path: str, in_full: bool) -> Conditions:
    """Yields each path in a stored result, with whether its value is sound."""
    yield f"{path}.lead", result.lead in result.metrics
    if result.kind == "unreferenced":
        yield f"{path}.overview", result.overview is None
        return
    yield f"{path}.metrics", all(metric.key in result.metrics for metric in DECLARED)
    overview = result.overview
    yield f"{path}.overview", overview or not in_full
    if overview:
        sizes = {key: len(terms) for key, terms in overview.sums.items()}
        yield f"{path}.overview.sums", sizes == {metric.key: _TERMS.get(metric.key, 1) for metric in DECLARED}
        yield f"{path}.overview.sums", all(term >= 0 for terms in overview.sums.values() for term in terms)
        yield f"{path}.overview.signatures", overview.signatures.keys() == {"bleu", "chrf"}
        yield f"{path}.overview.histogram", overview.drawn in sizes and len(overview.histogram) == SCORE_BINS


TASK = Task[TextData, TextEvaluation](
    "text",
    DECLARED,
    result=TextEvaluation,
    reader="reportgen.tasks.text.reader",
    view="reportgen.tasks.text.sections",
    sections="reportgen.tasks.text.sections",
    measure=measure,
    measure_in_full=measure_in_full,
    checks=CHECKS,
    validate=_conditions,
    groups=GroupRules(group_metrics=_group_metrics, group_weight=_group_weight),
    comparison=ComparisonRules(same_truth=_same_references, truth_is_sorted=_references_recur),
)
