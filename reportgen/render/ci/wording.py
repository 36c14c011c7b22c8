"""The short forms that the job summary, the badge and the site share."""

from collections.abc import Iterable, Sequence

from reportgen.document.context import Context
from reportgen.language.rich import Text, joined
from reportgen.language.terms import Terms
from reportgen.language.values import Unit
from reportgen.results.evaluation import Evaluation
from reportgen.results.gates import GateResult
from reportgen.results.source import Run
from reportgen.settings import Presentation


def context_for(settings: Presentation, evaluations: Iterable[Evaluation]) -> Context:
    shapes = {evaluation.wording for evaluation in evaluations}
    return Context(settings, shape=shapes.pop() if len(shapes) == 1 else "")


def short_amount(terms: Terms, unit: Unit, value: float) -> Text:
    """Returns an amount in the short form "+1.20 pp", for a narrow column."""
    number = terms.number(unit, value)
    return terms.t("site.points", number=number) if unit.style == "points" else number


def gates_status(terms: Terms, gates: Sequence[GateResult]) -> Text:
    """Returns how many gates passed or failed, after a ✓ or ✗ so that it needs no colour."""
    if failed := sum(not gate.passed for gate in gates):
        return joined(["✗", terms.t("site.gates.failed", failed=failed, total=len(gates))])
    return joined(["✓", terms.t("site.gates.passed", total=len(gates))])


def tags_of(run: Run) -> list[str]:
    return [f"{key}={value}" if value else key for key, value in run.tags.items()]
