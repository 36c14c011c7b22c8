"""What should worry the reader about a regression. A healthy model on ample data has no findings."""

from collections.abc import Iterator
from functools import wraps
from math import sqrt

import numpy as np

from reportgen.contract.checks import Case, Checks, Look
from reportgen.results.base import Finding, Params
from reportgen.stats.arrays import Floats
from reportgen.stats.intervals import spread
from reportgen.tasks.regression.data import RegressionData
from reportgen.tasks.regression.forecast.measure import error_autocorrelation
from reportgen.tasks.regression.result import BandFigures, Forecast, Reference, Regression
from reportgen.tasks.regression.row_errors import sample_of

_FEWEST_ROWS = 10
_OTHER_SCALE = 3
_NEAR_PERFECT = 0.9999
_LAGGING = 0.8  # of the MAE
_BIAS_THAT_MATTERS = 0.25  # of the MAE
# An interval is stretched by this much before a finding rests on it, so that few are false.
_STRETCH = 1.3
_GROWTH = 2
_DOMINANT_SHARE = 0.4
_INFLATED = 2
_CORRELATED = 0.3
_FEW_STRETCHES = 30
_FEWEST_FOR_ORDER = 20
_FIRST_ROWS = 100_000
_SMOOTH = 0.6  # of the mean's MAE; in a shuffled file the row before is off by 1.4 times that
_USUAL_LEVEL = 0.8  # the lowest that prediction intervals commonly claim
_MORE_MISSES = 1.25  # times as many as an interval claims
_FAR_SHORT = 0.1

CHECKS = Checks()


def _value(result: Regression, key: str) -> float:
    return result.metrics[key].value or 0.0


def _scales_differ(case: Case[Regression]) -> bool:
    """Whether one column is several times the other, on average and on most rows, at a cost to R²."""
    result, rows = case.result, case.rows
    assert isinstance(rows, RegressionData)
    if result.spread is None or result.spread.correlation is None or result.n < _FEWEST_ROWS:
        return False
    truth_size, predicted_size = result.spread.truth.size, result.spread.predicted.size
    if max(truth_size, predicted_size) <= _OTHER_SCALE * min(truth_size, predicted_size):
        return False
    # A cautious model of a quantity around 0 also predicts small numbers, but earns the R² that it could.
    r2, correlation = _value(result, "r2"), result.spread.correlation
    related = correlation > max(0.3, 3 / sqrt(result.n))
    if not (r2 < -1 or (related and r2 < correlation**2 / 4)):
        return False
    # A few huge misses also move the mean, but a wrong scale shows on the typical row.
    sample = rows.take(sample_of(rows.size, _FIRST_ROWS))
    smaller, larger = np.abs(sample.truth), np.abs(sample.predicted)
    if truth_size > predicted_size:
        smaller, larger = larger, smaller
    return bool(np.count_nonzero(larger > _OTHER_SCALE * smaller) > np.count_nonzero(larger + smaller) / 2)


def _on_real_errors(look: Look) -> Look:
    """Silences a check on the errors' pattern where they come from a wrong scale, or from rounding."""

    @wraps(look)
    def guarded(case: Case[Regression]) -> Iterator[Finding]:
        result = case.result
        if result.spread is not None and not result.errors_are_rounding and not _scales_differ(case):
            yield from look(case)

    return guarded


def _is_near_perfect(result: Regression) -> bool:
    # On a long trend, even the last value has an R² of nearly 1.
    trend = "mase" in result.metrics and _value(result, "mase") > 0.05
    return _value(result, "r2") >= _NEAR_PERFECT and not trend


def _unbeaten(code: str, params: Params, *, worse: bool) -> Finding:
    if worse:
        return Finding(code, "critical", params | {"variant": "worse"})
    return Finding(code, "warning", params)


@CHECKS.declare("scales_differ", topic="performance")
def _scales(case: Case[Regression]) -> Iterator[Finding]:
    if (sizes := case.result.spread) and _scales_differ(case):
        params: Params = {"truth": sizes.truth.size, "predicted": sizes.predicted.size}
        yield Finding("scales_differ", "critical", params)


@CHECKS.declare("no_better_than_mean", topic="performance")
def _mean(case: Case[Regression]) -> Iterator[Finding]:
    baseline, r2 = case.result.mean_baseline, case.result.metrics["r2"]
    if baseline and not baseline.beaten and r2.low is not None:
        value, _, high = spread(r2)
        if value > 0 and case.result.baseline is not baseline:
            return  # the naive forecast is the harder test, and has its own finding
        params: Params = {"r2": value, "rmse": _value(case.result, "rmse"), "rests_on": "r2"}
        params["baseline"] = baseline.metrics["rmse"] or 0.0
        yield _unbeaten("no_better_than_mean", params, worse=high < 0)


@CHECKS.declare("no_better_than_last_value", "no_better_than_last_season", "lags_truth", topic="performance")
def _naive(case: Case[Regression]) -> Iterator[Finding]:
    result, forecast = case.result, case.result.forecast
    if forecast is None or _scales_differ(case):
        return
    baseline = _unbeaten_baseline(forecast)
    if baseline is None or baseline.relative is None or baseline.relative.low is None:
        return
    params: Params = {"mae": baseline.model_mae or 0.0, "baseline": baseline.metrics["mae"] or 0.0}
    params["rests_on"] = "relative_mae"
    worse = baseline.relative.low > 1
    if baseline is forecast.last_season:
        yield _unbeaten("no_better_than_last_season", params | {"season": forecast.season}, worse=worse)
    elif forecast.assumed == "one_step":
        yield _unbeaten("no_better_than_last_value", params, worse=worse)
    else:
        params["variant"] = "worse_at_origin" if worse else "at_origin"
        yield Finding("no_better_than_last_value", "critical" if worse else "warning", params)
    mae, lag = _value(result, "mae"), forecast.lag
    if lag and lag.mae < _LAGGING * mae:
        yield Finding("lags_truth", "warning", {"steps": lag.steps, "lagged": lag.mae, "mae": mae})


def _unbeaten_baseline(forecast: Forecast) -> Reference | None:
    """Returns the baseline of the verdict unless it is beaten; then the other, if that is clearly ahead."""
    if forecast.naive and not forecast.naive.beaten:
        return forecast.naive
    other = forecast.last_value if forecast.judged_by_season else forecast.last_season
    return other if other and other.relative and (other.relative.low or 0) > 1 else None


def _is_too_narrow(band: BandFigures) -> bool:
    claimed, coverage = band.level or _USUAL_LEVEL, band.coverage
    if coverage.value is None or coverage.high is None:
        return False
    return coverage.high < claimed and 1 - coverage.value >= _MORE_MISSES * (1 - claimed)


def _is_far_short(band: BandFigures) -> bool:
    return band.level is not None and spread(band.coverage)[2] < band.level - _FAR_SHORT


@CHECKS.declare(
    "intervals_too_narrow", "quantiles_cross", topic="performance", applies=lambda result: result.bands
)
def _bands(case: Case[Regression]) -> Iterator[Finding]:
    bands = case.result.bands
    assert bands is not None
    if narrow := list(filter(_is_too_narrow, bands.intervals)):
        band = (list(filter(_is_far_short, narrow)) or narrow)[-1]
        percent = round(100 * (band.level or _USUAL_LEVEL), 4)
        params: Params = {"coverage": band.coverage.value or 0.0, "percent": percent}
        if band is bands.intervals[-1]:  # the metric is the widest interval's
            params["rests_on"] = "coverage"
        if band.level is None:
            params["variant"] = "unstated"
        yield Finding("intervals_too_narrow", "critical" if _is_far_short(band) else "warning", params)
    if bands.crossed:
        yield Finding("quantiles_cross", "warning", {"share": bands.crossed})


def _is_sorted(values: Floats) -> bool:
    """Whether the values only rise or only fall, and are not all the same."""
    changes = np.diff(values)
    return bool(changes.any() and (changes.min() >= 0 or changes.max() <= 0))


@CHECKS.declare("looks_like_series", "related_neighbours", topic="performance")
@_on_real_errors
def _order_of_file(case: Case[Regression]) -> Iterator[Finding]:
    """Warns where rows without a series of dates look like one. Their order decides no figure."""
    result, rows = case.result, case.rows
    assert isinstance(rows, RegressionData) and result.mean_baseline
    is_series = bool(result.forecast and result.forecast.series_count)
    is_plain = rows.counts is None and rows.weights is None and rows.cluster is None
    if is_series or not is_plain or rows.size < _FEWEST_FOR_ORDER:
        return
    first = rows.take(slice(_FIRST_ROWS))
    if _is_sorted(first.truth) or _is_sorted(first.predicted):
        return
    step, mae = float(np.abs(np.diff(first.truth)).mean()), _value(result, "mae")
    if step < min(mae, _SMOOTH * (result.mean_baseline.metrics["mae"] or 0)):
        params: Params = {"mae": mae, "baseline": step}
        yield Finding("looks_like_series", "warning", params | ({"variant": "dated"} if rows.dates else {}))
    correlation = error_autocorrelation(first.predicted - first.truth, np.zeros(first.size, np.int8))
    if rows.dates is None and correlation > max(_CORRELATED / 2, 2.5 / sqrt(first.size)):
        yield Finding("related_neighbours", "warning", {"correlation": correlation})


@CHECKS.declare("suspiciously_perfect", topic="performance")
def _perfect(case: Case[Regression]) -> Iterator[Finding]:
    result = case.result
    if _is_near_perfect(result) and result.n >= _FEWEST_ROWS:
        yield Finding("suspiciously_perfect", "warning", {"metric": "r2", "n": result.n})


@CHECKS.declare("predicts_too_high", "predicts_too_low", topic="performance")
@_on_real_errors
def _bias(case: Case[Regression]) -> Iterator[Finding]:
    result = case.result
    if result.metrics["bias"].low is None or _is_near_perfect(result):
        return
    (bias, low, high), mae = spread(result.metrics["bias"]), _value(result, "mae")
    if abs(bias) <= max(_STRETCH * (high - low) / 2, _BIAS_THAT_MATTERS * mae):
        return
    assert result.spread is not None
    over, under = result.spread.over, result.spread.under
    share, opposite = (over, under) if bias > 0 else (under, over)
    params: Params = {"bias": abs(bias), "mae": mae, "rests_on": "bias"}
    # A level that has moved tips the count of errors to one side nearly as far as it tips their sum.
    if share - opposite < abs(bias) / mae / 3:
        params |= {"share": share, "variant": "large_errors"}
    yield Finding("predicts_too_high" if bias > 0 else "predicts_too_low", "warning", params)


@CHECKS.declare("error_grows_with_size", topic="performance")
@_on_real_errors
def _growth(case: Case[Regression]) -> Iterator[Finding]:
    growth = case.result.spread and case.result.spread.growth
    if growth and growth.large >= _GROWTH * growth.small and (growth.ratio.low or 0) > _STRETCH:
        yield Finding("error_grows_with_size", "info", {"small": growth.small, "large": growth.large})


@CHECKS.declare("few_rows_dominate", topic="performance")
@_on_real_errors
def _tail(case: Case[Regression]) -> Iterator[Finding]:
    tail = case.result.spread and case.result.spread.tail
    if tail and tail.share >= _DOMINANT_SHARE:
        params: Params = {"rows": tail.rows, "share": tail.share, "without": tail.rmse_without}
        yield Finding("few_rows_dominate", "warning", params | {"rmse": _value(case.result, "rmse")})


@CHECKS.declare("mape_undefined", "mape_inflated", topic="data", applies=lambda result: result.spread)
def _zeros(case: Case[Regression]) -> Iterator[Finding]:
    assert case.result.spread is not None
    zeros = case.result.spread.zeros
    mape, wape = (case.result.metrics[key].value for key in ("mape", "wape"))
    if wape and zeros:
        yield Finding("mape_undefined", "info", {"rows": zeros, "wape": wape})
    elif wape and mape and mape > _INFLATED * wape:
        yield Finding("mape_inflated", "warning", {"mape": mape, "wape": wape})


@CHECKS.declare("correlated_errors", "few_independent_errors", topic="sample size")
@_on_real_errors
def _correlated(case: Case[Regression]) -> Iterator[Finding]:
    result = case.result
    correlation = result.forecast.autocorrelation if result.forecast else None
    if correlation is None or correlation < max(_CORRELATED, 2.5 / sqrt(result.n)):
        return
    effective_n = result.n * (1 - correlation) / (1 + correlation)
    if effective_n < _FEW_STRETCHES:
        params: Params = {"correlation": correlation, "n": result.n, "effective": max(1, round(effective_n))}
        yield Finding("few_independent_errors", "warning", params)
    elif result.forecast and result.forecast.steps_ahead[1] == 1:  # further ahead, errors overlap anyway
        yield Finding("correlated_errors", "info", {"correlation": correlation})
