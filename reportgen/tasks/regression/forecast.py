"""What dates add: the two series, the last known value as a baseline, and MASE."""

from functools import cached_property

import numpy as np
from msgspec.structs import replace

from reportgen.predictions import Codes, Column, Dates, Floats, Quantities
from reportgen.results.base import Estimate
from reportgen.results.regression import Forecast, Grain, Lag, Reference, Stretches
from reportgen.stats.design import design_of
from reportgen.tasks.regression.measure import of_fraction
from reportgen.tasks.regression.spread import head_counts, runs_of
from reportgen.tasks.regression.terms import Term, Terms
from reportgen.tasks.regression.uncertainty import Uncertainty, autocorrelation

_MOST_STRETCHES = 200
_LONGEST_LAG = 7
_FEWEST_DATES = 3
_FIRST_ROWS = 10_000


class Series:
    """Rows in the order of their dates. With `apart`, several series, one after another."""

    def __init__(self, rows: Quantities, order: Codes | slice, apart: Column | None = None) -> None:
        self.order, self.size, self.apart = order, rows.size, apart and apart.take(order)
        self.truth = rows.truth[order]
        self.weights = None if rows.weights is None else rows.weights[order]

    def _weights(self, steps: int) -> Floats | None:
        """Of the rows after the first `steps`. One whose series is not yet that long has none."""
        weights = None if self.weights is None else self.weights[steps:]
        if self.apart is None:
            return weights
        same: Floats = (self.apart.codes[steps:] == self.apart.codes[:-steps]).astype(np.float64)
        return same if weights is None else same * weights

    def against(self, answers: Floats, steps: int) -> Terms:
        """Each answer, set against the truth of so many dates before."""
        return _terms(Quantities(self.truth[:-steps], answers[steps:], weights=self._weights(steps)))

    @cached_property
    def last_value(self) -> Terms:
        return _terms(Quantities(self.truth[1:], self.truth[:-1], weights=self._weights(1)))

    def steps(self) -> Term:
        """Each row's change from the date before. A series' first takes their mean, and so moves nothing."""
        last, found = self.last_value, np.empty(self.size)
        ordered = found if isinstance(self.order, slice) else np.empty(self.size)
        ordered[0] = last.mean(last.absolute)
        last.each_chunk(lambda at: np.copyto(ordered[1:][at], last.absolute(at)))
        if self.apart:
            ordered[1:][self.apart.codes[1:] != self.apart.codes[:-1]] = ordered[0]
        found[self.order] = ordered
        return lambda at: found[at]

    def carried(self, answers: Floats) -> float:
        """The correlation of each error with the one before it in its series."""
        errors = answers - self.truth
        if self.apart is None:
            errors -= errors.mean()
            return autocorrelation(errors)
        codes = self.apart.codes
        errors -= (np.bincount(codes, errors) / np.bincount(codes).clip(1))[codes]
        return autocorrelation(np.insert(errors, np.flatnonzero(codes[1:] != codes[:-1]) + 1, 0))


def _terms(rows: Quantities) -> Terms:
    return Terms(rows, design_of(rows))


def series_of(rows: Quantities, times: Codes) -> Series | None:
    """None unless each date has one row, in all or within each group, so that there is one last value."""
    if rows.size < _FEWEST_DATES or (rows.counts is not None and rows.counts.max() > 1):
        return None
    for apart in (None, *rows.groups, *filter(None, [rows.cluster])):
        if (order := _order(times, apart)) is not None:
            found = Series(rows, order, apart)
            return found if found.last_value.design.total else None
    return None


def _order(times: Codes, apart: Column | None) -> Codes | slice | None:
    """None if a series has a date twice."""
    if apart is None and (times[1:] > times[:-1]).all():
        return slice(None)
    keys = [times] if apart is None else [times, apart.codes]
    # A few rows tell most files with repeated dates, and spare them the sort.
    for rows in (slice(_FIRST_ROWS), slice(None)):
        order = np.lexsort([key[rows] for key in keys])
        if np.logical_and.reduce([np.diff(key[order]) == 0 for key in keys]).any():
            return None
    return order


def forecast_of(
    rows: Quantities, dates: Dates, uncertainty: Uncertainty, fewest: int
) -> tuple[Forecast, dict[str, Estimate]]:
    """With the metrics that it adds."""
    times = dates.times.view(np.int64)
    stretches = _stretches(rows, times, uncertainty, fewest)
    found = Forecast(int(times.min()), int(times.max()), stretches, grain=_grain(dates))
    if (series := series_of(rows, times)) is None:
        return found, {}
    terms, last = uncertainty.terms, series.last_value
    value = terms.values(steps=last.sums.absolute, stepped=last.sums.n)["mase"]
    mase = of_fraction(uncertainty, "mase", value, (terms.absolute, series.steps()))
    answers = rows.predicted[series.order]
    found = replace(
        found,
        last_value=Reference(
            last.values() | {"mase": None if value is None else 1.0}, mase.high is not None and mase.high < 1
        ),
        steps=last.sums.absolute,
        stepped=last.sums.n,
        lag=_lag(series, answers),
        autocorrelation=series.carried(answers),
        within=series.apart and series.apart.name,
    )
    return found, {"mase": mase}


def _grain(dates: Dates) -> Grain:
    if dates.numbered:
        return "step"
    for times in (dates.times[:_FIRST_ROWS], dates.times):
        if (times.astype("M8[M]") != times).any():
            return "time"
    return "month" if (times.astype("M8[Y]") != times).any() else "year"


def _lag(series: Series, answers: Floats) -> Lag | None:
    longest = min(_LONGEST_LAG, series.size // 10)
    shifted = ((steps, series.against(answers, steps)) for steps in range(1, longest + 1))
    found = (Lag(steps, own.mean(own.absolute)) for steps, own in shifted if own.design.total)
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
