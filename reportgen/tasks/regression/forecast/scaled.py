"""MASE, RMSSE and MSIS: losses over each series' naive error, averaged over the series."""

import numpy as np

from reportgen.frozen import Frozen
from reportgen.stats.arrays import Codes, Floats, runs_in
from reportgen.stats.chunks import in_parallel, spans
from reportgen.stats.intervals import divide
from reportgen.tasks.regression.bands import interval_scores
from reportgen.tasks.regression.data import RegressionData
from reportgen.tasks.regression.forecast.backtest import Backtest, KnownValues, keys_of, series_in
from reportgen.tasks.regression.row_errors import RowTerms, absolute_errors


class Scales(Frozen):
    """Each series' mean naive error and mean squared naive error: NaN if it has none, or they are 0."""

    absolute: Floats
    squared: Floats
    counts: Floats  # of the errors in each mean
    row_errors: Floats | None  # of the test rows, where they give the scale; NaN for a row that has none


def scales_of(rows: RegressionData, backtest: Backtest, lag: int) -> Scales:
    """Returns the scales from the training values before each series' test, or else from the test rows."""
    size, errors = len(backtest.code_in_training), None
    if backtest.training is None:
        keys = keys_of(backtest.series, backtest.ticks)
        errors = np.abs(rows.truth - _lagged(backtest.tested, keys, lag, backtest.step))
        weights = np.isfinite(errors) * (1.0 if rows.weights is None else rows.weights)
        filled = np.nan_to_num(errors)
        sums = np.array([np.bincount(backtest.series, weights * filled**power, size) for power in (0, 1, 2)])
    else:
        sums = _training_sums(backtest, backtest.training, lag)
    counts, absolute, squared = sums
    absolute, squared = (np.where(total > 0, divide(total, counts), np.nan) for total in (absolute, squared))
    return Scales(absolute, squared, counts, errors)


def _lagged(known: KnownValues, keys: Codes, lag: int, step: int) -> Floats:
    """Returns the value before each key, however old; or that of exactly `lag` steps before; or NaN."""
    values, ages = known.latest(keys - (1 if lag == 1 else lag * step))
    return values if lag == 1 else np.where(ages == 0, values, np.nan)


def _training_sums(backtest: Backtest, known: KnownValues, lag: int) -> Floats:
    """Returns each tested series' number of naive errors, their sum and the sum of their squares."""
    codes = backtest.code_in_training
    size = max(int(series_in(known.keys[-1:])[0]), int(codes.max())) + 2  # the last is for the code -1
    ends = np.zeros(size, np.int64)
    ends[codes] = keys_of(codes, backtest.first_ticks)

    def totals(at: slice) -> tuple[Codes, Floats]:
        keys, values = known.keys[at], known.values[at]
        # Without gaps the value lies `lag` places back, and only the others need a search.
        is_regular = np.zeros(len(keys), bool)
        is_regular[lag:] = keys[lag:] - keys[:-lag] == lag * backtest.step
        errors, others = values - np.roll(values, lag), np.flatnonzero(~is_regular)
        errors[others] = values[others] - _lagged(known, keys[others], lag, backtest.step)
        starts, lengths = runs_in(series_in(keys))
        series = series_in(keys[starts])
        is_counted = (keys < np.repeat(ends[series], lengths)) & np.isfinite(errors)
        errors[~is_counted] = 0
        parts = is_counted, np.abs(errors), errors**2
        return series, np.array([np.add.reduceat(part, starts, dtype=np.float64) for part in parts])

    sums = np.zeros((3, size))
    for series, part in in_parallel(totals, spans(len(known.keys)), len(known.keys)):
        sums[:, series] += part
    return sums[:, codes]


def series_means(values: Floats, series: Codes, weights: Floats | None, size: int) -> Floats:
    """Returns each series' mean, or NaN if it has no weight."""
    totals = np.bincount(series, values if weights is None else values * weights, size)
    return np.asarray(divide(totals, np.bincount(series, weights, size)))


def scaled_terms(rows: RegressionData, series: Codes, scales: Scales) -> dict[str, RowTerms]:
    """Returns the terms of each scaled metric. Every series with a scale counts alike, however long."""
    size = len(scales.absolute)
    lengths = np.bincount(series, minlength=size).clip(1)
    shares = np.where(np.isfinite(scales.absolute), 1 / lengths, 0)
    row_shares = shares[series]

    def terms(losses: Floats, scale: Floats, power: int) -> RowTerms:
        factors = np.nan_to_num(1 / scale)
        ratios = np.nan_to_num(series_means(losses, series, rows.weights, size)) * factors
        values = ratios ** (1 / power)
        slopes = shares * (1 if power == 1 else np.nan_to_num(divide(1, 2 * values)))
        # The rows' influences on their series' ratio sum to 0, so they give the interval and leave the value.
        numerator = (slopes * factors)[series] * losses
        numerator += (shares * values - slopes * ratios)[series]
        if scales.row_errors is not None:
            numerator -= (slopes * ratios)[series] * np.nan_to_num(
                scales.row_errors**power * factors[series] - 1
            )
        return RowTerms(numerator, row_shares)

    errors = absolute_errors(rows)
    by_metric = {"mase": terms(errors, scales.absolute, 1), "rmsse": terms(errors**2, scales.squared, 2)}
    if rows.bounds and rows.bounds[-1].level:
        by_metric["msis"] = terms(interval_scores(rows.truth, rows.bounds[-1]), scales.absolute, 1)
    return by_metric
