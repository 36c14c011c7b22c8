"""Regression, as `study` sees it."""

import numpy as np

from reportgen.predictions import Floats, Quantities
from reportgen.results.regression import Distribution, Regression
from reportgen.tasks.outcomes import Tracked
from reportgen.tasks.regression.checks import CHECKS
from reportgen.tasks.regression.full import measure_in_full
from reportgen.tasks.regression.measure import measure
from reportgen.tasks.regression.outcomes import failures
from reportgen.tasks.regression.paired import paired
from reportgen.tasks.task import Binned, GroupMetrics, Task

_MAIN = ("rmse", "mae")
_BINS = 10


def _distributions(before: Regression, after: Regression) -> tuple[Binned, list[Binned]]:
    if before.spread is None or after.spread is None:
        return ((), ()), []
    old, new = before.spread, after.spread
    truth = _deciles(old.truth.distribution, new.truth.distribution)
    return truth, [_deciles(old.predicted.distribution, new.predicted.distribution)]


def _deciles(before: Distribution, after: Distribution) -> Binned:
    """Cut at the stored edges nearest to the first one's deciles. The outer bins have no end."""

    def running(own: Distribution) -> Floats:
        return np.cumsum([0, *own.counts], dtype=np.float64)

    places = np.searchsorted(running(before), running(before)[-1] * np.arange(1, _BINS) / _BINS)
    cuts = np.unique(np.take(before.edges, places))
    old, new = (
        np.diff([0, *np.interp(cuts, own.edges, running(own)), running(own)[-1]]) for own in (before, after)
    )
    return old, new


REGRESSION: Task[Quantities, Regression] = Task(
    measure=measure,
    measure_in_full=measure_in_full,
    checks=CHECKS,
    default_metrics=_MAIN,
    ranking_metrics=lambda _: _MAIN,
    basis=lambda _: None,
    # Both are means, so that the other groups' value is the mean of theirs.
    group_metrics=lambda _: GroupMetrics(compared=("mae", "bias"), tested=("mae",)),
    failures=failures,
    tracked=lambda rows: Tracked(rows.truth, rows.predicted),
    watched_metrics=lambda _: ("mae", "median_ae"),  # the median sees through heavy tails
    same_truth=lambda one, other: np.array_equal(one.truth, other.truth),
    # Quantities seldom tie, so equal columns of truth are the same rows even when they are sorted.
    truth_is_sorted=lambda rows: bool(np.count_nonzero(rows.truth[1:] == rows.truth[:-1]) > 0.9 * rows.size),
    # Worked out a chunk at a time for each pair, which spares an array for each model and metric.
    influences=lambda *_: {},
    paired=paired,
    distributions=_distributions,
)
