"""What should worry the reader about a regression. A healthy model on ample data has no findings."""

from collections.abc import Iterator
from math import sqrt

import numpy as np

from reportgen.predictions import Quantities
from reportgen.results.base import Finding, Params
from reportgen.results.regression import Regression
from reportgen.stats.intervals import spread
from reportgen.tasks.checks import Case, Checks
from reportgen.tasks.regression.forecast import Series

_FEWEST_ROWS = 10
_OTHER_SCALE = 3
_NEAR_PERFECT = 0.9999
_LAGGING = 0.8  # of the MAE
_BIAS_THAT_MATTERS = 0.25  # of the MAE
# An interval is stretched by this much before a finding rests on it, so that few are false.
_SURE = 1.3
_GROWTH = 2
_DOMINANT_SHARE = 0.4
_INFLATED = 2
_CORRELATED = 0.3
_FEW_STRETCHES = 30
_FEWEST_FOR_ORDER = 20
_FIRST_ROWS = 100_000
_SMOOTH = 0.6  # of the mean's MAE; in a shuffled file the row before is off by 1.4 times that

CHECKS = Checks()


def _value(result: Regression, key: str) -> float:
    return result.metrics[key].value or 0.0


def _scales_differ(result: Regression) -> bool:
    """A cautious model of a quantity around 0 also predicts small numbers, but earns the R² that it could."""
    found = result.spread
    if found is None or found.correlation is None or result.n < _FEWEST_ROWS:
        return False
    small, large = sorted((found.truth.size, found.predicted.size))
    r2, related = _value(result, "r2"), found.correlation > max(0.3, 3 / sqrt(result.n))
    return large > _OTHER_SCALE * small and (r2 < -1 or (related and r2 < found.correlation**2 / 4))


def _unbeaten(code: str, params: Params, *, worse: bool) -> Finding:
    return (
        Finding(code, "critical", params | {"variant": "worse"})
        if worse
        else Finding(code, "warning", params)
    )


def _one_scale(result: Regression) -> bool:
    """Where the scales differ, all else that is odd about the errors follows from that."""
    return result.spread is not None and not _scales_differ(result)


@CHECKS.declare("scales_differ", topic="performance", applies=_scales_differ)
def _scales(case: Case[Regression]) -> Iterator[Finding]:
    found = case.result.spread
    assert found is not None
    yield Finding("scales_differ", "critical", {"truth": found.truth.size, "predicted": found.predicted.size})


@CHECKS.declare("no_better_than_mean", topic="performance")
def _mean(case: Case[Regression]) -> Iterator[Finding]:
    baseline, r2 = case.result.mean_baseline, case.result.metrics["r2"]
    if baseline and not baseline.beaten and r2.low is not None:
        value, _, high = spread(r2)
        params: Params = {"r2": value, "rmse": _value(case.result, "rmse")}
        params["baseline"] = baseline.metrics["rmse"] or 0.0
        yield _unbeaten("no_better_than_mean", params, worse=high < 0)


@CHECKS.declare("no_better_than_last_value", "lags_truth", topic="performance", applies=_one_scale)
def _last_value(case: Case[Regression]) -> Iterator[Finding]:
    result, forecast = case.result, case.result.forecast
    if not (forecast and forecast.last_value) or forecast.last_value.beaten:
        return
    mae, mase, lag = _value(result, "mae"), result.metrics["mase"], forecast.lag
    if mase.low is None:
        return
    params: Params = {"mae": mae, "baseline": forecast.last_value.metrics["mae"] or 0.0}
    yield _unbeaten(
        "no_better_than_last_value", params | {"mase": _value(result, "mase")}, worse=mase.low > 1
    )
    if lag and lag.mae < _LAGGING * mae:
        yield Finding("lags_truth", "warning", {"steps": lag.steps, "lagged": lag.mae, "mae": mae})


@CHECKS.declare("looks_like_series", "related_neighbours", topic="performance", applies=_one_scale)
def _order_of_file(case: Case[Regression]) -> Iterator[Finding]:
    """Many forecasts are saved without their dates. A file's order may warn, but decides no figure."""
    result, rows = case.result, case.rows
    assert isinstance(rows, Quantities) and result.mean_baseline
    if (
        result.last_value
        or rows.counts is not None
        or rows.weights is not None
        or rows.size < _FEWEST_FOR_ORDER
    ):
        return
    first = rows.take(slice(_FIRST_ROWS))
    changes = [np.diff(own) for own in (first.truth, first.predicted)]
    if rows.cluster or any(own.any() and (own.min() >= 0 or own.max() <= 0) for own in changes):
        return  # related in a way that is allowed for, or sorted
    step, mae = float(np.abs(changes[0]).mean()), _value(result, "mae")
    if step < min(mae, _SMOOTH * (result.mean_baseline.metrics["mae"] or 0)):
        params: Params = {"mae": mae, "baseline": step}
        yield Finding("looks_like_series", "warning", params | ({"variant": "dated"} if rows.dates else {}))
    carried = Series(first, slice(None)).carried(first.predicted)
    if rows.dates is None and carried > max(_CORRELATED / 2, 2.5 / sqrt(first.size)):
        yield Finding("related_neighbours", "warning", {"correlation": carried})


@CHECKS.declare("suspiciously_perfect", topic="performance")
def _perfect(case: Case[Regression]) -> Iterator[Finding]:
    result = case.result
    # On a long trend, even the last value has an R² of nearly 1.
    trend = "mase" in result.metrics and _value(result, "mase") > 0.05
    if _value(result, "r2") >= _NEAR_PERFECT and result.n >= _FEWEST_ROWS and not trend:
        yield Finding("suspiciously_perfect", "warning", {"metric": "r2", "n": result.n})


@CHECKS.declare("predicts_too_high", "predicts_too_low", topic="performance", applies=_one_scale)
def _bias(case: Case[Regression]) -> Iterator[Finding]:
    result = case.result
    if result.metrics["bias"].low is None:
        return
    (value, low, high), mae = spread(result.metrics["bias"]), _value(result, "mae")
    margin = value - low if value > 0 else high - value
    if abs(value) > max(_SURE * margin, _BIAS_THAT_MATTERS * mae):
        code = "predicts_too_high" if value > 0 else "predicts_too_low"
        yield Finding(code, "warning", {"bias": abs(value), "mae": mae})


@CHECKS.declare("error_grows_with_size", topic="performance", applies=_one_scale)
def _growth(case: Case[Regression]) -> Iterator[Finding]:
    growth = case.result.spread and case.result.spread.growth
    if growth and growth.large >= _GROWTH * growth.small and (growth.ratio.low or 0) > _SURE:
        yield Finding("error_grows_with_size", "info", {"small": growth.small, "large": growth.large})


@CHECKS.declare("few_rows_dominate", topic="performance", applies=_one_scale)
def _tail(case: Case[Regression]) -> Iterator[Finding]:
    tail = case.result.spread and case.result.spread.tail
    if tail and tail.share >= _DOMINANT_SHARE:
        params: Params = {"rows": tail.rows, "share": tail.share, "without": tail.rmse_without}
        yield Finding("few_rows_dominate", "warning", params | {"rmse": _value(case.result, "rmse")})


@CHECKS.declare("mape_undefined", "mape_inflated", topic="data", applies=lambda result: result.spread)
def _zeros(case: Case[Regression]) -> Iterator[Finding]:
    found = case.result.spread
    assert found is not None
    mape, wape = (case.result.metrics[key].value for key in ("mape", "wape"))
    if wape and found.zeros:
        yield Finding("mape_undefined", "info", {"rows": found.zeros, "wape": wape})
    elif wape and mape and mape > _INFLATED * wape:
        yield Finding("mape_inflated", "warning", {"mape": mape, "wape": wape})


@CHECKS.declare("correlated_errors", "few_independent_errors", topic="sample size", applies=_one_scale)
def _correlated(case: Case[Regression]) -> Iterator[Finding]:
    result = case.result
    found = result.forecast.autocorrelation if result.forecast else None
    if found is None or found < max(_CORRELATED, 2.5 / sqrt(result.n)):
        return
    worth = result.n * (1 - found) / (1 + found)
    if worth < _FEW_STRETCHES:
        params: Params = {"correlation": found, "n": result.n, "effective": max(1, round(worth))}
        yield Finding("few_independent_errors", "warning", params)
    else:
        yield Finding("correlated_errors", "info", {"correlation": found})
