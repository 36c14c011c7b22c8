"""From one model's predictions to all that a report shows about them as a whole."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from msgspec.structs import replace

from reportgen.errors import InputError
from reportgen.results.base import Estimate
from reportgen.settings import flag
from reportgen.settings.analysis import AnalysisSettings
from reportgen.stats.design import Design
from reportgen.tasks.regression.bands import bands_of
from reportgen.tasks.regression.data import RegressionData
from reportgen.tasks.regression.forecast.measure import measure_forecast
from reportgen.tasks.regression.kept_rows import first_rows, largest_errors, points_of
from reportgen.tasks.regression.measure import measured, ratio_values, significant_lead
from reportgen.tasks.regression.result import Reference, Regression, Spread, Stretches
from reportgen.tasks.regression.row_errors import RowErrors
from reportgen.tasks.regression.spread import spread_of
from reportgen.tasks.regression.uncertainty import Uncertainty, uncertainty_of


def measure_in_full(rows: RegressionData, design: Design, options: AnalysisSettings) -> Regression:
    """Returns the metrics, with the baselines, distributions and forecast figures of a whole report."""
    uncertainty = uncertainty_of(rows, design)
    if not design.total:
        return measured(uncertainty, rows)
    if options.season and not rows.dates:
        raise InputError("regression.errors.needs_dates", option=flag("season"))
    sums = uncertainty.errors.sums  # first, since they refuse values that would overflow
    # Points are drawn but need not be saved, so nothing else may be finer for their sake.
    fewest, row_count = options.min_group, rows.count()
    with ThreadPoolExecutor(1) as pool:  # a forecast's own figures take as long as all the others
        dated = pool.submit(measure_forecast, rows, uncertainty, options) if rows.dates else None
        result = measured(uncertainty, rows)
        spread = spread_of(rows, uncertainty, fewest) if row_count >= fewest else None
        bands, mean_baseline = bands_of(rows, uncertainty), _mean_baseline(uncertainty, result.metrics["r2"])
    result = dated.result().added_to(result) if dated else result
    forecast = result.forecast
    if forecast and spread and rows.is_divided and fewest > 1:
        forecast = replace(forecast, series=_rounded_means(forecast.series, spread, row_count))
    return replace(
        result,
        bands=bands,
        sums=sums,
        spread=spread,
        mean_baseline=mean_baseline,
        forecast=forecast,
        holds_rows=options.keep_points or options.mistakes > 0,
        points=points_of(rows, options.seed) if options.keep_points else None,
        mistakes=largest_errors(rows, options.mistakes),
        first_rows=first_rows(rows, options.mistakes),
    )


def _mean_baseline(uncertainty: Uncertainty, r2: Estimate) -> Reference:
    """Returns the metrics of always predicting the mean, and whether the model beats that."""
    errors = uncertainty.errors
    means = np.broadcast_to(errors.truth_mean, errors.design.rows)
    baseline = RowErrors(RegressionData(errors.truth, means), errors.design)
    if (r2.low or 0) > 0:
        return Reference(ratio_values(baseline), beaten=True)
    lead = significant_lead(uncertainty, baseline, RowErrors.squared)
    return Reference(ratio_values(baseline), beaten=lead is not None, lead=lead)


def _rounded_means(series: Stretches, spread: Spread, row_count: int) -> Stretches:
    """Returns the means, rounded so that each stretch's sum is known only to one bin of the truth.

    Exact sums, subtracted from those of a group, a fold or a period, could leave one row's value.
    """
    low, high, *_ = spread.truth.distribution.edges
    step = (high - low) * len(series.times) / row_count
    truth, predicted = (
        tuple(round(mean / step) * step for mean in means) for means in (series.truth, series.predicted)
    )
    return Stretches(series.times, truth, predicted, series.spans)
