"""What a stored result of a regression must hold."""

import re

from reportgen.storage.validation import Conditions, same_length
from reportgen.tasks.regression.result import Forecast, Regression, Spread

# The metrics that every release has stored.
_BASELINE_METRICS = {"mae", "mse", "rmse", "r2", "mape", "smape", "wape", "bias"}
_METRICS = _BASELINE_METRICS | {"median_ae", "max_error"}
_HORIZON = re.compile(r"[0-9]{1,12}(-[0-9]{1,12})?")


def conditions(result: Regression, path: str, in_full: bool) -> Conditions:
    """Yields each place in a result, and whether it holds what the documents rely on."""
    yield f"{path}.metrics", result.metrics.keys() >= _METRICS
    if not in_full:
        return
    yield f"{path}.sums", result.sums and result.sums.n > 0 and result.mean_baseline
    forecast, points = result.forecast, result.points
    for baseline in result.baselines:
        yield f"{path}.baseline", baseline.metrics.keys() >= _BASELINE_METRICS
    if result.spread:
        yield from _spread_conditions(result.spread, f"{path}.spread")
    if forecast:
        yield from _forecast_conditions(result, forecast, f"{path}.forecast")
    if result.bands:
        yield f"{path}.bands", all(band.coverage.value is not None for band in result.bands.intervals)
        yield f"{path}.bands", all(quantile.under.value is not None for quantile in result.bands.quantiles)
    for name, horizon in result.horizons.items():
        yield f"{path}.horizons", forecast and _HORIZON.fullmatch(name)
        yield f"{path}.horizons", "coverage" in horizon.metrics or not result.level
        yield from conditions(horizon, f"{path}.horizons.{name}", in_full=False)
    for trace in result.traces:
        limits = [limit for band in trace.bands for limit in (band.lower, band.upper)]
        yield f"{path}.traces", forecast and same_length(trace.times, trace.truth, trace.predicted, *limits)
    if points:
        yield f"{path}.points", same_length(points.truth, points.predicted)
        yield f"{path}.points", not forecast or same_length(points.truth, points.times)


def _spread_conditions(spread: Spread, path: str) -> Conditions:
    for variable in (spread.truth, spread.predicted, spread.error):
        counts = variable.distribution.counts
        yield path, same_length(variable.distribution.edges[1:], counts) and sum(counts) > 0
    for grid in (spread.agreement, spread.residuals):
        across, up = range(len(grid.x_edges) - 1), range(len(grid.y_edges) - 1)
        yield path, grid.cells and all(x in across and y in up for x, y, _ in grid.cells)
    yield f"{path}.bands", spread.bands
    yield path, not spread.quantiles or same_length(spread.quantiles.normal, spread.quantiles.errors)


def _forecast_conditions(result: Regression, forecast: Forecast, path: str) -> Conditions:
    series = forecast.series
    yield f"{path}.series", len(series.times) == len(series.truth) == len(series.predicted)
    for baseline in filter(None, (forecast.last_value, forecast.last_season)):
        yield path, baseline.metrics.keys() >= _BASELINE_METRICS
        yield path, baseline.relative or "mase" in result.metrics
    yield path, (forecast.steps is None) == (not forecast.stepped)
    if across := forecast.across:
        yield f"{path}.across", len(across.quartiles) == (3 if across.distribution else 0)
        yield f"{path}.across", not across.beating or None not in (across.beating.value, across.beating.n)
        if histogram := across.distribution:
            yield f"{path}.across", same_length(histogram.edges[1:], histogram.counts)
