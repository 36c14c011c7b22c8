"""The series over time: as means that can be stored, and as values that are only drawn."""

import numpy as np
from msgspec.structs import replace

from reportgen.contract.rows import Dates
from reportgen.results.periods import Grain
from reportgen.settings.analysis import AnalysisSettings
from reportgen.stats.arrays import Codes
from reportgen.tasks.regression.data import RegressionData
from reportgen.tasks.regression.forecast.backtest import Backtest, series_in
from reportgen.tasks.regression.result import DrawnBand, Stretches, Trace
from reportgen.tasks.regression.spread import runs_of
from reportgen.tasks.regression.uncertainty import Uncertainty

_MOST_STRETCHES = 200
_FEWEST_DATES = 3
_FIRST_ROWS = 100_000
_LONGEST_WHOLE = 400
_WORST_DRAWN = 3
_DATES_OF_A_FAN = 120
_MOST_BANDS = 3
_FILLED = 0.75  # of all the pairs of a series and a date


def traces_of(
    rows: RegressionData, backtest: Backtest, ranked: list[int], options: AnalysisSettings
) -> tuple[Trace, ...]:
    """Returns the worst of the ranked series and the median one, to be drawn value by value."""
    if options.min_group > AnalysisSettings().min_group and not options.keep_points:
        return ()  # the user has asked for more privacy than usual
    if not rows.series and not rows.bounds and len(np.unique(backtest.ticks[:_FIRST_ROWS])) > _LONGEST_WHOLE:
        return ()  # its means are drawn instead
    traces = [_trace_of(rows, backtest, code) for code in ranked[: _WORST_DRAWN + 1]]
    if len(ranked) > 2 * _WORST_DRAWN:
        traces[-1] = replace(_trace_of(rows, backtest, ranked[len(ranked) // 2]), is_median=True)
    return tuple(trace for trace in traces if len(trace.times) >= _FEWEST_DATES)


def _trace_of(rows: RegressionData, backtest: Backtest, code: int) -> Trace:
    """Returns a short series whole, or the end of a long one, with the latest forecast of each date."""
    assert rows.dates is not None
    ordered: Codes = np.flatnonzero(backtest.series[backtest.order] == code)
    if not isinstance(backtest.order, slice):
        ordered = backtest.order[ordered]
    ordered = ordered[np.append(True, np.diff(backtest.ticks[ordered]) > 0)]
    is_whole = len(ordered) <= _LONGEST_WHOLE
    shown = rows.take(ordered if is_whole else ordered[-_DATES_OF_A_FAN:])
    assert shown.dates is not None
    return Trace(
        rows.series.values[code] if rows.series else "",
        tuple(shown.dates.times.view(np.int64).tolist()),
        tuple(shown.truth.tolist()),
        tuple(shown.predicted.tolist()),
        tuple(
            DrawnBand(level, tuple(lower.tolist()), tuple(upper.tolist()))
            for level, lower, upper in shown.bounds[-_MOST_BANDS:]
        ),
        is_whole,
    )


def grain_of(dates: Dates) -> Grain:
    """Returns the coarsest unit that the dates are whole numbers of."""
    if dates.numbered:
        return "step"
    for times in (dates.times[:_FIRST_ROWS], dates.times):
        if (times.astype("M8[M]") != times).any():
            return "time"
    return "month" if (times.astype("M8[Y]") != times).any() else "year"


def _spans(times: Codes, date_codes: Codes, starts: list[int]) -> tuple[tuple[int, int], ...]:
    """Returns the first and last time of each stretch, which begins at one of the date codes `starts`."""
    size = int(date_codes.max()) + 1
    first, last = np.full(size, times.max()), np.full(size, times.min())
    np.minimum.at(first, date_codes, times)
    np.maximum.at(last, date_codes, times)
    firsts, lasts = np.minimum.reduceat(first, starts), np.maximum.reduceat(last, starts)
    return tuple(zip(firsts.tolist(), lasts.tolist(), strict=True))


def is_staggered(backtest: Backtest, uncertainty: Uncertainty) -> bool:
    """Whether dates lack so many of the series that their means would only show which are there."""
    if uncertainty.date_codes is None:
        return False
    keys, dates = backtest.tested.keys, int(uncertainty.date_codes.max()) + 1
    series = 1 + np.count_nonzero(np.diff(series_in(keys)))
    return bool(series > 1 and 1 + np.count_nonzero(np.diff(keys)) < _FILLED * series * dates)


def stretches_of(rows: RegressionData, times: Codes, uncertainty: Uncertainty, fewest: int) -> Stretches:
    """Returns the means of neighbouring dates, each over at least `fewest` rows."""
    errors, date_codes = uncertainty.errors, uncertainty.date_codes
    if date_codes is None:
        return Stretches((), (), ())
    totals = errors.totals_by(
        lambda at: date_codes[at],
        int(date_codes.max()) + 1,
        lambda at: times[at].astype(np.float64),
        errors.actual,
        errors.prediction,
    )
    starts = runs_of(totals[0], max(fewest, totals[0].sum() / _MOST_STRETCHES))
    if len(starts) < _FEWEST_DATES:
        return Stretches((), (), ())
    _, weights, *sums = np.add.reduceat(totals, starts, axis=1)
    middles, truth, predicted = (np.array(sums) / weights).tolist()
    spans = _spans(times, date_codes, starts)
    return Stretches(tuple(map(round, middles)), tuple(truth), tuple(predicted), spans)
