"""The regression task: how its groups, periods and comparisons are judged."""

from math import sqrt

import numpy as np

from reportgen.contract.task import (
    Binned,
    ComparisonRules,
    GroupMetrics,
    GroupRules,
    MonitoringRules,
    Task,
    Tracked,
)
from reportgen.stats.arrays import Floats
from reportgen.tasks.regression.checks import CHECKS
from reportgen.tasks.regression.comparison import influences, paired
from reportgen.tasks.regression.data import RegressionData
from reportgen.tasks.regression.full import measure_in_full
from reportgen.tasks.regression.measure import measure
from reportgen.tasks.regression.outcomes import failures
from reportgen.tasks.regression.result import Distribution, Regression
from reportgen.tasks.regression.validation import conditions

_MAIN = ("rmse", "mae")
_BINS = 10
_PROPORTIONAL = 0.75  # an exponent of growth that is nearer to 1 than to 1/2


def _judged_on(result: Regression) -> tuple[str, str]:
    """Returns the error and the bias that groups are judged by, so that none is blamed for its size."""
    return ("wape", "percent_bias") if result.errors_are_relative else ("mae", "bias")


def _group_metrics(result: Regression) -> GroupMetrics:
    keys: tuple[str, ...] = _judged_on(result)
    groups = [group for members in result.groups.values() for group in members.values()]
    # A group whose truth is all 0 has no percentages, and can only be judged in the truth's unit.
    if "bias" not in keys and any(group.metrics["wape"].reason == "all_zero" for group in groups):
        keys += ("bias",)
    return GroupMetrics(compared=keys, tested=() if result.errors_are_rounding else keys)


def _group_weight(group: Regression, key: str) -> float:
    """Returns the denominator of a group's metric, by which several groups are pooled."""
    if key in ("wape", "percent_bias"):
        return group.sums.size if group.sums else 0
    return group.metrics[key].n or 0


def _expected_level(whole: Regression, group: Regression, key: str) -> float:
    """Returns the factor by which a group's size alone is expected to raise its metric.

    Where errors go as the root of size, as those of counts do, a healthy small group has a higher WAPE.
    """
    growth, sums = whole.spread.growth if whole.spread else None, group.sums
    if key != "wape" or growth is None or (growth.exponent or 0) >= _PROPORTIONAL:
        return 1
    return sqrt(sums.n / sums.size) if sums and sums.size else 0


def _watched_metrics(result: Regression) -> tuple[str, ...]:
    if result.errors_are_rounding:
        return ()
    robust = "smape" if result.errors_are_relative else "median_ae"  # which sees through heavy tails
    return (*_judged_on(result), robust)


def _distributions(before: Regression, after: Regression) -> tuple[Binned, list[Binned]]:
    if before.spread is None or after.spread is None:
        return ((), ()), []
    old, new = before.spread, after.spread
    truth = _deciles(old.truth.distribution, new.truth.distribution)
    return truth, [_deciles(old.predicted.distribution, new.predicted.distribution)]


def _deciles(before: Distribution, after: Distribution) -> Binned:
    """Returns both distributions' counts between the edges nearest to the first one's deciles."""

    running = np.cumsum([0, *before.counts], dtype=np.float64)
    places = np.searchsorted(running, running[-1] * np.arange(1, _BINS) / _BINS)
    cuts = np.unique(np.take(before.edges, places))
    return _counts_between(before, cuts), _counts_between(after, cuts)


def _counts_between(distribution: Distribution, cuts: Floats) -> Floats:
    running = np.cumsum([0, *distribution.counts], dtype=np.float64)
    return np.diff([0, *np.interp(cuts, distribution.edges, running), running[-1]])


def _truth_is_sorted(rows: RegressionData) -> bool:
    """Whether the truth is mostly ties, so that equal columns of it need not be the same rows."""
    return bool(np.count_nonzero(rows.truth[1:] == rows.truth[:-1]) > 0.9 * rows.size)


TASK = Task[RegressionData, Regression](
    "regression",
    result=Regression,
    reader="reportgen.tasks.regression.reader",
    view="reportgen.tasks.regression.view",
    sections="reportgen.tasks.regression.sections",
    validate=conditions,
    measure=measure,
    measure_in_full=measure_in_full,
    checks=CHECKS,
    default_metrics=_MAIN,
    groups=GroupRules(
        group_metrics=_group_metrics, group_weight=_group_weight, expected_level=_expected_level
    ),
    monitoring=MonitoringRules(
        failures=failures,
        tracked=lambda rows: Tracked(rows.truth, rows.predicted),
        watched_metrics=_watched_metrics,
        distributions=_distributions,
    ),
    comparison=ComparisonRules(
        basis=lambda result: result.forecast.steps_ahead if result.forecast else (1, 1),
        same_truth=lambda one, other: np.array_equal(one.truth, other.truth),
        truth_is_sorted=_truth_is_sorted,
        influences=influences,
        paired=paired,
    ),
)
