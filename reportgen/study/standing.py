"""How a result stands beside others: its main metric, its rank, and the change since another."""

from collections.abc import Hashable, Mapping, Sequence
from math import inf
from typing import Any, Literal, NamedTuple

from reportgen.contract.registry import METRICS, default_keys, metric_key, task_of
from reportgen.results.base import Estimate
from reportgen.results.comparison import Comparison
from reportgen.results.evaluation import Evaluation
from reportgen.stats.differences import unpaired_difference

# Values that agree to this many significant digits differ only by rounding.
_DIGITS = 12


class Change(NamedTuple):
    value: float
    # `better` and `worse` only where the 95% interval of the difference leaves out zero.
    verdict: Literal["better", "worse", "unclear"]


def estimate_of(evaluation: Evaluation, key: str) -> Estimate:
    return evaluation.metrics.get(key, Estimate(None))


def default_metric(evaluation: Evaluation) -> str:
    """Returns the metric that judges a model when the user names none."""
    keys = (*evaluation.preferred, *default_keys(evaluation))
    return next(key for key in keys if key in evaluation.metrics)


def main_metric(result: Evaluation | Comparison[Any], asked: str | None = None) -> str:
    """Returns the metric asked for now, or else when the result was made, or else the default."""
    model = next(iter(result.models.values())) if isinstance(result, Comparison) else result
    for name in filter(None, (asked, result.run and result.run.settings.get("metric"))):
        key = metric_key(str(name))
        # A site may hold several tasks, and one task's metric says nothing of another's.
        if key in model.metrics or METRICS[key].task == model.task:
            return key
    return result.metric if isinstance(result, Comparison) else default_metric(result)


def on_trial(comparison: Comparison[Any]) -> str:
    """Returns the model that a comparison's gates judge, which is the last."""
    return list(comparison.models)[-1]


def shown_metrics(evaluation: Evaluation, asked: str | None = None) -> list[str]:
    """Returns the main metric, and then the rest of the headline."""
    return list(
        dict.fromkeys((main_metric(evaluation, asked), *evaluation.headline, *evaluation.custom_metrics))
    )


def basis(evaluation: Evaluation) -> Hashable:
    """Returns a key that is equal for comparable results, or None where the test set is unknown."""
    if not (evaluation.source and evaluation.source.fingerprint):
        return None
    # Other weights, or another positive class, give the same metric names another meaning.
    weight = evaluation.total_weight and f"{evaluation.total_weight:.9g}"
    return evaluation.source.fingerprint, task_of(evaluation).comparison.basis(evaluation), weight


def measured_alike(one: Evaluation, other: Evaluation) -> bool:
    """Whether two results mean the same by their metrics, as two forecasts of one horizon do."""
    task = task_of(one)
    return one.task == other.task and task.comparison.basis(one) == task.comparison.basis(other)


def comparable(one: Evaluation, other: Evaluation) -> bool:
    """Whether two results are of one test set, and mean the same by their metrics."""
    return basis(one) is not None and basis(one) == basis(other)


def merit(key: str, value: float | None) -> float | None:
    """Returns the value turned so that higher is better; None if it is undefined or has no direction."""
    metric = METRICS[key]
    if value is None:
        return None
    if metric.higher_is_better is None:
        return None if metric.target is None else -abs(value - metric.target)
    return value if metric.higher_is_better else -value


def _rounded(value: float) -> float:
    return float(f"{value:.{_DIGITS}g}")


def ranks(evaluations: Sequence[Evaluation], key: str) -> list[int | None]:
    """Returns each result's rank from 1. Ties share a rank, and a result without merit has none."""
    merits = [merit(key, estimate_of(evaluation, key).value) for evaluation in evaluations]
    places: dict[float, int] = {}
    for place, value in enumerate(sorted((value for value in merits if value is not None), reverse=True), 1):
        places.setdefault(_rounded(value), place)
    return [None if value is None else places[_rounded(value)] for value in merits]


def best_first(models: Mapping[str, Evaluation], key: str) -> tuple[str, ...]:
    """Returns the names by rank. Ties keep the order given, and those without a rank come last."""
    rank_of = dict(zip(models, ranks(list(models.values()), key), strict=True))
    return tuple(sorted(models, key=lambda name: rank_of[name] or inf))


def change(key: str, before: Evaluation, after: Evaluation) -> Change | None:
    """Returns the change in a metric; None unless both results are of one test set, and have it."""
    return change_across_sets(key, before, after) if comparable(before, after) else None


def change_across_sets(key: str, before: Evaluation, after: Evaluation) -> Change | None:
    """Returns the change in a metric, whatever the test sets; None unless it means the same in both."""
    old, new = estimate_of(before, key), estimate_of(after, key)
    if old.value is None or new.value is None or not measured_alike(before, after):
        return None
    value = 0.0 if _rounded(new.value) == _rounded(old.value) else _rounded(new.value - old.value)
    gap = unpaired_difference(new, old)
    was, now = merit(key, old.value), merit(key, new.value)
    excludes_zero = gap.low is not None and gap.high is not None and not gap.low <= 0 <= gap.high
    if not excludes_zero or was is None or now is None:
        return Change(value, "unclear")
    return Change(value, "better" if now > was else "worse")
