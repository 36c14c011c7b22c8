"""All that dates add to a regression's result."""

import numpy as np
from msgspec import field
from msgspec.structs import asdict, replace

from reportgen.frozen import Frozen
from reportgen.results.base import Estimate
from reportgen.settings.analysis import AnalysisSettings
from reportgen.stats.arrays import Codes, Floats, runs_in
from reportgen.stats.means import autocorrelation
from reportgen.tasks.regression.data import RegressionData
from reportgen.tasks.regression.forecast import baselines
from reportgen.tasks.regression.forecast.backtest import Backtest, Origins, backtest_of, keys_of, series_in
from reportgen.tasks.regression.forecast.drawing import grain_of, is_staggered, stretches_of, traces_of
from reportgen.tasks.regression.forecast.horizons import by_horizon, mase_terms
from reportgen.tasks.regression.forecast.panel import across_series
from reportgen.tasks.regression.forecast.scaled import Scales, scaled_terms, scales_of
from reportgen.tasks.regression.measure import estimate_from_terms
from reportgen.tasks.regression.result import Forecast, Lag, Regression, Stretches, Trace
from reportgen.tasks.regression.row_errors import RowTerms
from reportgen.tasks.regression.uncertainty import Uncertainty

_LONGEST_LAG = 7


class ForecastFigures(Frozen):
    """The fields of a result that dates give, and the metrics that they add."""

    forecast: Forecast
    metrics: dict[str, Estimate] = field(default_factory=dict)
    horizons: dict[str, Regression] = field(default_factory=dict)
    traces: tuple[Trace, ...] = ()

    def added_to(self, result: Regression) -> Regression:
        return replace(result, **asdict(self) | {"metrics": result.metrics | self.metrics})


def measure_forecast(
    rows: RegressionData, uncertainty: Uncertainty, options: AnalysisSettings
) -> ForecastFigures:
    """Returns the rows' series, baselines, scaled metrics and horizons."""
    assert rows.dates is not None
    times = rows.dates.times.view(np.int64)
    timing = backtest_of(rows)
    staggered = timing is not None and is_staggered(timing[0], uncertainty)
    means = Stretches((), (), ()) if staggered else stretches_of(rows, times, uncertainty, options.min_group)
    forecast = Forecast(
        int(times.min()), int(times.max()), means, grain=grain_of(rows.dates), staggered=staggered
    )
    if timing is None:
        return ForecastFigures(forecast)
    backtest, origins = timing
    repeats, lag = uncertainty.errors.design.repeats, options.season or 1
    scales = scales_of(rows, backtest, lag)
    forecast = _with_series_facts(forecast, rows, backtest, origins, scales, lag)
    forecast, naive = _with_baselines(forecast, rows, backtest, origins, options, repeats)
    relative = None if naive is None else baselines.paired_errors(rows, naive)

    metrics = {}
    if forecast.naive and forecast.naive.relative:
        metrics["relative_mae"] = forecast.naive.relative
    if scales.counts.any():
        for key, terms in scaled_terms(rows, backtest.series, scales).items():
            metrics[key] = estimate_from_terms(uncertainty, key, terms)

    forecast = replace(forecast, by_series=uncertainty.by_series, by_origin=uncertainty.origins is not None)
    ranked = [int(backtest.series[0])]
    if forecast.series_count > 1:
        across, ranked = across_series(rows, scales, relative, options.min_group)
        forecast = replace(forecast, across=across)
    horizons = {}
    if origins.assumed != "one_step":
        row_terms = {"relative_mae": RowTerms(*relative)} if relative else {}
        row_terms |= mase_terms(rows, scales.absolute[backtest.series])
        horizons = by_horizon(rows, origins.horizons, row_terms, options.min_group, repeats)
    traces = traces_of(rows, backtest, ranked, options)
    return ForecastFigures(forecast, metrics, horizons, traces)


def forecast_terms(rows: RegressionData, result: Regression) -> dict[str, RowTerms]:
    """Returns the terms of the metrics that `measure_forecast` gave this result."""
    forecast = result.forecast
    if forecast is None or (timing := backtest_of(rows)) is None:
        return {}
    backtest, origins = timing
    terms = scaled_terms(rows, backtest.series, scales_of(rows, backtest, forecast.scale_lag))
    if forecast.naive:
        season = forecast.season if forecast.judged_by_season else 1
        naive = baselines.naive_forecasts(backtest, origins, season)[season]
        terms["relative_mae"] = RowTerms(*baselines.paired_errors(rows, naive))
    return terms


def _with_series_facts(
    forecast: Forecast, rows: RegressionData, backtest: Backtest, origins: Origins, scales: Scales, lag: int
) -> Forecast:
    """Returns the forecast with its number of series, horizons, scale and autocorrelation."""
    present = np.flatnonzero(np.bincount(backtest.series))
    forecast = replace(
        forecast,
        series_count=len(present),
        within=rows.series.name if rows.series and len(present) > 1 else None,
        assumed=origins.assumed,
        steps_ahead=(int(origins.horizons.min()), int(origins.horizons.max())),
        spacing=backtest.spacing,
        origin_counts=None if rows.origins is None else _origin_counts(backtest, origins),
        scale_lag=lag,
        scaled_on_training=rows.training is not None,
        overlapping=bool(origins.assumed is None and (np.diff(backtest.tested.keys) == 0).any()),
    )
    if len(present) == 1 and np.isfinite(scale := scales.absolute[present[0]]):
        count = float(scales.counts[present[0]])
        forecast = replace(forecast, steps=float(scale) * count, stepped=count)
    if forecast.overlapping:
        return forecast
    errors = (rows.predicted - rows.truth)[backtest.order]
    return replace(forecast, autocorrelation=error_autocorrelation(errors, backtest.series[backtest.order]))


def _origin_counts(backtest: Backtest, origins: Origins) -> tuple[int, int]:
    """Returns the fewest and the most origins that a series has."""
    keys = np.sort(keys_of(backtest.series, origins.ticks))
    _, counts = runs_in(series_in(keys[runs_in(keys)[0]]))
    return int(counts.min()), int(counts.max())


def _with_baselines(
    forecast: Forecast,
    rows: RegressionData,
    backtest: Backtest,
    origins: Origins,
    options: AnalysisSettings,
    repeats: float,
) -> tuple[Forecast, Floats | None]:
    """Returns the forecast with its baselines, and the predictions of the one that it is judged by."""
    naive = baselines.naive_forecasts(backtest, origins, options.season)
    references = {season: baselines.reference_of(rows, values, repeats) for season, values in naive.items()}
    naive = {season: values for season, values in naive.items() if references[season]}
    if not naive:
        return forecast, None
    season, judging = max(naive), baselines.judging_season(rows.truth, naive, options.season)
    last_value = references.get(1)
    # One forecast of many steps knows nothing of the values in between, so it cannot be a copy of them.
    shortest, longest = forecast.steps_ahead
    may_lag = last_value and not last_value.beaten and not forecast.overlapping and shortest == longest
    forecast = replace(
        forecast,
        last_value=last_value,
        last_season=references[season] if season > 1 else None,
        season=season,
        judged_by_season=judging > 1,
        lag=_closest_lag(rows, backtest) if may_lag else None,
    )
    return forecast, naive[judging]


def error_autocorrelation(errors: Floats, series: Codes) -> float:
    """Returns the correlation of each error with the one before it. One series follows another."""
    starts, lengths = runs_in(series)
    centred = errors - np.repeat(np.add.reduceat(errors, starts) / lengths, lengths)
    return autocorrelation(np.insert(centred, starts[1:], 0))


def _closest_lag(rows: RegressionData, backtest: Backtest) -> Lag | None:
    """Returns the shift at which the predictions come closest to earlier actual values."""
    series, truth, predicted = (
        column[backtest.order] for column in (backtest.series, rows.truth, rows.predicted)
    )
    weights = np.ones(rows.size) if rows.weights is None else rows.weights[backtest.order]
    lags = []
    for steps in range(1, min(_LONGEST_LAG, rows.size // 10) + 1):
        counted = weights[steps:] * (series[steps:] == series[:-steps])
        if counted.any():
            mae = np.average(np.abs(predicted[steps:] - truth[:-steps]), weights=counted)
            lags.append(Lag(steps, float(mae)))
    return min(lags, key=lambda lag: lag.mae, default=None)
