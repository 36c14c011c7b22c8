"""What dates add: the two series, the last known value as a baseline, and MASE."""

from functools import cached_property

import numpy as np
from msgspec.structs import replace

from reportgen.predictions import Codes, Dates, Floats, Quantities
from reportgen.results.base import Estimate
from reportgen.results.regression import Forecast, Lag, Reference, Stretches
from reportgen.stats.design import design_of
from reportgen.tasks.regression.measure import of_fraction
from reportgen.tasks.regression.spread import head_counts, runs_of
from reportgen.tasks.regression.terms import Term, Terms
from reportgen.tasks.regression.uncertainty import Uncertainty, autocorrelation

_MOST_STRETCHES = 200
_LONGEST_LAG = 7
_FEWEST_DATES = 3


class Series:
    """Rows with one date each, in the order of those dates."""

    def __init__(self, rows: Quantities, order: Codes | slice) -> None:
        self.order, self.size = order, rows.size
        self.truth = rows.truth[order]
        self.weights = None if rows.weights is None else rows.weights[order]

    def against(self, answers: Floats, steps: int) -> Terms:
        """Each answer, set against the truth of so many dates before."""
        weights = None if self.weights is None else self.weights[steps:]
        rows = Quantities(self.truth[:-steps], answers[steps:], weights=weights)
        return Terms(rows, design_of(rows))

    @cached_property
    def last_value(self) -> Terms:
        weights = None if self.weights is None else self.weights[1:]
        rows = Quantities(self.truth[1:], self.truth[:-1], weights=weights)
        return Terms(rows, design_of(rows))

    def steps(self) -> Term:
        """Each row's change from the date before. The first takes their mean, and so moves nothing."""
        last, found = self.last_value, np.empty(self.size)
        ordered = found if isinstance(self.order, slice) else np.empty(self.size)
        ordered[0] = last.mean(last.absolute)
        last.each_chunk(lambda at: np.copyto(ordered[1:][at], last.absolute(at)))
        found[self.order] = ordered
        return lambda at: found[at]


def series_of(rows: Quantities) -> Series | None:
    """None unless each date has one row, so that there is one last value."""
    if rows.dates is None or rows.size < _FEWEST_DATES or (rows.counts is not None and rows.counts.max() > 1):
        return None
    times = rows.dates.times.view(np.int64)
    if (times[1:] > times[:-1]).all():
        found = Series(rows, slice(None))
    else:
        # A few rows tell most files with repeated dates, and spare them the sort.
        if len(np.unique(times[:10_000])) < len(times[:10_000]):
            return None
        order = np.argsort(times, kind="stable")
        ordered = times[order]
        if (ordered[1:] == ordered[:-1]).any():
            return None
        del ordered
        found = Series(rows, order)
    return found if found.last_value.design.total else None


def forecast_of(
    rows: Quantities, dates: Dates, uncertainty: Uncertainty, fewest: int
) -> tuple[Forecast, dict[str, Estimate]]:
    """With the metrics that it adds."""
    times = dates.times.view(np.int64)
    found = Forecast(int(times.min()), int(times.max()), _stretches(rows, times, uncertainty, fewest))
    if (series := series_of(rows)) is None:
        return found, {}
    terms, last = uncertainty.terms, series.last_value
    value = terms.values(steps=last.sums.absolute, stepped=last.sums.n)["mase"]
    mase = of_fraction(uncertainty, "mase", value, (terms.absolute, series.steps()))
    answers = rows.predicted[series.order]
    lag = _lag(series, answers)
    errors = answers - series.truth
    errors -= errors.mean()
    found = replace(
        found,
        last_value=Reference(
            last.values() | {"mase": None if value is None else 1.0}, mase.high is not None and mase.high < 1
        ),
        steps=last.sums.absolute,
        stepped=last.sums.n,
        lag=lag,
        autocorrelation=autocorrelation(errors),
    )
    return found, {"mase": mase}


def _lag(series: Series, answers: Floats) -> Lag | None:
    shifted = {
        steps: series.against(answers, steps) for steps in range(1, min(_LONGEST_LAG, series.size // 10) + 1)
    }
    found = (Lag(steps, own.mean(own.absolute)) for steps, own in shifted.items() if own.design.total)
    return min(found, key=lambda lag: lag.mae, default=None)


def _stretches(rows: Quantities, times: Codes, uncertainty: Uncertainty, fewest: int) -> Stretches:
    terms, blocks = uncertainty.terms, uncertainty.blocks
    if blocks is None:
        return Stretches((), (), ())
    size = int(blocks.max()) + 1

    def count(at: slice) -> Floats:
        mass = terms.design.mass_of(at)
        amounts = terms.one(at), times[at].astype(np.float64), terms.actual(at), terms.answer(at)
        weighed = (own if mass is None else own * mass for own in amounts)
        return np.array([np.bincount(blocks[at], own, size) for own in (head_counts(rows, at), *weighed)])

    totals = np.sum(terms.each_chunk(count), axis=0)
    starts = runs_of(totals[0], max(fewest, totals[0].sum() / _MOST_STRETCHES))
    if len(starts) < _FEWEST_DATES:
        return Stretches((), (), ())
    _, mass, *sums = np.add.reduceat(totals, starts, axis=1)
    middle, truth, predicted = ((own / mass).tolist() for own in sums)
    return Stretches(tuple(map(round, middle)), tuple(truth), tuple(predicted))
