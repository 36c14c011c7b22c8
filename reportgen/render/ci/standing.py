"""How a result stands beside another: what the summary, the badge and the site all have to say."""

from collections.abc import Hashable, Sequence
from typing import Literal, NamedTuple

from reportgen.document.context import Context
from reportgen.errors import InputError, nearest
from reportgen.results.audit import GateResult
from reportgen.results.base import Estimate
from reportgen.results.classification import Classification
from reportgen.results.headline import headline_keys
from reportgen.results.stored import Stored
from reportgen.settings import Presentation
from reportgen.study.comparison import default_metric, unpaired_difference
from reportgen.tasks.registry import METRICS
from reportgen.text.terms import DASH


class Change(NamedTuple):
    value: float
    text: str  # "+1.20 pp"
    # `better` and `worse` only where the 95% interval of the difference leaves out zero.
    verdict: Literal["better", "worse", "unclear"]


def estimate_of(evaluation: Classification, key: str) -> Estimate:
    return evaluation.metrics.get(key, Estimate(None))


def main_metric(result: Stored, options: Presentation) -> str:
    """The one asked for now, else the one asked for when the result was made, else the default."""
    asked = options.metric or (result.run and result.run.settings.get("metric"))
    key = str(
        asked or (default_metric(result) if isinstance(result, Classification) else result.metric)
    ).lower()
    if key not in METRICS:
        raise InputError("errors.unknown_metric", name=key, nearest=nearest(key, METRICS))
    return key


def shown_metrics(evaluation: Classification, options: Presentation) -> list[str]:
    return list(dict.fromkeys((main_metric(evaluation, options), *headline_keys(evaluation))))


def basis(evaluation: Classification) -> Hashable:
    """Equal for results that may be set against each other, and None where the test set is unknown."""
    if not (evaluation.source and evaluation.source.fingerprint):
        return None
    # Other weights, or another positive class, give the same metric names another meaning.
    weight = evaluation.total_weight and f"{evaluation.total_weight:.9g}"
    return evaluation.source.fingerprint, evaluation.positive, weight


def comparable(one: Classification, other: Classification) -> bool:
    return basis(one) is not None and basis(one) == basis(other)


def merit(key: str, value: float | None) -> float | None:
    """Higher is better. None where the value is undefined, or the metric is better in neither direction."""
    metric = METRICS[key]
    if value is None:
        return None
    if metric.higher_is_better is None:
        return None if metric.target is None else -abs(value - metric.target)
    return value if metric.higher_is_better else -value


def ranks(evaluations: Sequence[Classification], key: str) -> list[int | None]:
    """Counted from 1; ties share a rank."""
    merits = [merit(key, estimate_of(evaluation, key).value) for evaluation in evaluations]
    order = sorted((round(value, 12) for value in merits if value is not None), reverse=True)
    places = {value: place for place, value in reversed(list(enumerate(order, 1)))}
    return [None if value is None else places[round(value, 12)] for value in merits]


def change(ctx: Context, key: str, before: Classification, after: Classification) -> Change | None:
    """None unless both are of one test set, and have the metric."""
    old, new = estimate_of(before, key), estimate_of(after, key)
    if old.value is None or new.value is None or not comparable(before, after):
        return None
    value = round(new.value - old.value, 12)
    text = signed(ctx, value, percent=METRICS[key].percent)
    gap = unpaired_difference(new, old)
    was, now = merit(key, old.value), merit(key, new.value)
    if gap.low is None or gap.high is None or gap.low <= 0 <= gap.high or was is None or now is None:
        return Change(value, text, "unclear")
    return Change(value, text, "better" if now > was else "worse")


def signed(ctx: Context, difference: float, *, percent: bool) -> str:
    sign = "+" if round(difference, 12) > 0 else ""
    if percent:
        return ctx.t.plain("site.points", number=sign + ctx.numbers.points(difference))
    return sign + ctx.numbers.decimal(difference)


def gates_status(ctx: Context, gates: Sequence[GateResult]) -> str:
    """With a mark, so that it needs no colour."""
    failed = sum(not gate.passed for gate in gates)
    if failed:
        return "✗ " + ctx.t.plain("site.gates.failed", failed=failed, total=len(gates))
    return "✓ " + ctx.t.plain("site.gates.passed", total=len(gates)) if gates else DASH


def gate_value(ctx: Context, gate: GateResult) -> str:
    return ctx.t.plain("common.undefined") if gate.value is None else ctx.numbers.general(gate.value)
