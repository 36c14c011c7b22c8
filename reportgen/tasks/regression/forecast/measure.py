"""All that dates add to a regression's result."""

from dataclasses import replace as replace_rows

import numpy as np
from msgspec.structs import replace

from reportgen.contract.rows import Column, design_of
from reportgen.settings.analysis import AnalysisSettings
from reportgen.stats.arrays import Codes, Floats
from reportgen.stats.chunks import in_parallel
from reportgen.stats.means import autocorrelation
from reportgen.study.parts import bare, rows_by
from reportgen.tasks.regression.data import RegressionData
from reportgen.tasks.regression.forecast import baselines
from reportgen.tasks.regression.forecast.backtest import Backtest, Origins, backtest_of
from reportgen.tasks.regression.forecast.drawing import grain_of, stretches_of, traces_of
from reportgen.tasks.regression.forecast.panel import across_series
from reportgen.tasks.regression.forecast.scaled import Scales, scaled_terms, scales_of
from reportgen.tasks.regression.measure import estimate_from_terms, measured
from reportgen.tasks.regression.result import Forecast, Lag, Regression
from reportgen.tasks.regression.row_errors import RowTerms
from reportgen.tasks.regression.spread import runs_of
from reportgen.tasks.regression.uncertainty import Uncertainty, uncertainty_of

_LONGEST_LAG = 7
_MOST_HORIZONS = 400


def with_forecast(
    result: Regression, rows: RegressionData, uncertainty: Uncertainty, options: AnalysisSettings
) -> Regression:
    """Returns the result with its series, its baselines, its scaled metrics and its horizons."""
    assert rows.dates is not None
    times = rows.dates.times.view(np.int64)
    stretches = stretches_of(rows, times, uncertainty, options.min_group)
    forecast = Forecast(int(times.min()), int(times.max()), stretches, grain=grain_of(rows.dates))
    if (timing := backtest_of(rows)) is None:
        return replace(result, forecast=forecast)
    backtest, origins = timing
    repeats = uncertainty.errors.design.repeats
    scales = scales_of(rows, backtest, options.season or 1)
    forecast = _described(forecast, rows, backtest, origins, scales, options.season or 1)
    forecast, naive = _with_baselines(forecast, rows, backtest, origins, options, repeats)
    relative = None if naive is None else baselines.paired_errors(rows, naive)

    metrics = dict(result.metrics)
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
        terms_by_metric = _terms_by_row(rows, backtest, scales, relative)
        horizons = _by_horizon(rows, origins, terms_by_metric, options, repeats)
    traces = traces_of(rows, backtest, ranked, options)
    return replace(result, metrics=metrics, forecast=forecast, horizons=horizons, traces=traces)


def forecast_terms(rows: RegressionData, result: Regression) -> dict[str, RowTerms]:
    """Returns the terms of the metrics that `with_forecast` gave this result."""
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


def _described(
    forecast: Forecast, rows: RegressionData, backtest: Backtest, origins: Origins, scales: Scales, lag: int
) -> Forecast:
    present = np.flatnonzero(np.bincount(backtest.series))
    forecast = replace(
        forecast,
        series_count=len(present),
        within=rows.series.name if rows.series and len(present) > 1 else None,
        assumed=origins.assumed,
        steps_ahead=(int(origins.horizons.min()), int(origins.horizons.max())),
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
    may_lag = last_value and not last_value.beaten and not forecast.overlapping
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
    centred = errors - (np.bincount(series, errors) / np.bincount(series).clip(1))[series]
    return autocorrelation(np.insert(centred, np.flatnonzero(series[1:] != series[:-1]) + 1, 0))


def _closest_lag(rows: RegressionData, backtest: Backtest) -> Lag | None:
    series, truth, predicted = (one[backtest.order] for one in (backtest.series, rows.truth, rows.predicted))
    weights = np.ones(rows.size) if rows.weights is None else rows.weights[backtest.order]
    lags = []
    for steps in range(1, min(_LONGEST_LAG, rows.size // 10) + 1):
        counted = weights[steps:] * (series[steps:] == series[:-steps])
        if counted.any():
            lags.append(
                Lag(steps, float(np.average(np.abs(predicted[steps:] - truth[:-steps]), None, counted)))
            )
    return min(lags, key=lambda lag: lag.mae, default=None)


def _terms_by_row(
    rows: RegressionData, backtest: Backtest, scales: Scales, relative: tuple[Floats, Floats] | None
) -> dict[str, RowTerms]:
    """Returns terms that hold for any part of the rows, with each series' scale as given."""
    terms = {"relative_mae": RowTerms(*relative)} if relative else {}
    scaled = np.abs(rows.predicted - rows.truth) / scales.absolute[backtest.series]
    if (has_scale := np.isfinite(scaled)).any():
        terms["mase"] = RowTerms(np.where(has_scale, scaled, 0), has_scale.astype(np.float64))
    return terms


def _by_horizon(
    rows: RegressionData,
    origins: Origins,
    terms: dict[str, RowTerms],
    options: AnalysisSettings,
    repeats: float,
) -> dict[str, Regression]:
    """Returns the metrics at each horizon. Neighbours with too few rows are joined, as in "1-5"."""
    steps = np.unique(origins.horizons)
    step_codes = np.searchsorted(steps, origins.horizons)
    counts = np.bincount(step_codes, rows.row_counts()).astype(np.float64)
    fewest = max(options.min_group, counts.sum() / _MOST_HORIZONS if len(steps) > _MOST_HORIZONS else 0)
    starts = runs_of(counts, fewest)
    # Runs of dates, taken from groups or periods that nearly match them, could leave a single row.
    if counts.sum() < fewest or (len(starts) < len(steps) and is_divided(rows)):
        return {}
    ranges = zip(steps[starts], steps[np.append(starts[1:], len(steps)).astype(int) - 1], strict=True)
    names = tuple(str(first) if first == last else f"{first}-{last}" for first, last in ranges)
    run_of_step = np.searchsorted(starts, np.arange(len(steps)), "right") - 1
    whole = replace_rows(bare(rows), horizons=origins.horizons)

    def measure_part(places: Codes) -> Regression:
        places = places.astype(np.intp)
        part = whole.take(places)
        uncertainty = uncertainty_of(part, design_of(part, repeats))
        result = measured(uncertainty, part)
        added = {key: estimate_from_terms(uncertainty, key, one.take(places)) for key, one in terms.items()}
        return replace(result, metrics=result.metrics | added)

    parts = rows_by(Column("horizon", names, run_of_step[step_codes]))
    return dict(zip(names, in_parallel(measure_part, list(parts.values()), rows.size), strict=True))


def is_divided(rows: RegressionData) -> bool:
    """Whether the result also holds figures for groups, folds or periods."""
    return bool(rows.groups or rows.fold or (rows.dates and rows.dates.asked))
