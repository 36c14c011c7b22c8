"""The last value and the last season's as they were known at each origin, and the model against them."""

import numpy as np

from reportgen.contract.rows import design_of
from reportgen.stats.arrays import Floats
from reportgen.tasks.regression.data import RegressionData
from reportgen.tasks.regression.forecast.backtest import Backtest, Origins
from reportgen.tasks.regression.measure import estimate_from_terms, ratio_values, significant_lead
from reportgen.tasks.regression.result import Reference
from reportgen.tasks.regression.row_errors import RowErrors, RowTerms, absolute_errors
from reportgen.tasks.regression.uncertainty import uncertainty_of


def naive_forecasts(backtest: Backtest, origins: Origins, season: int | None) -> dict[int, Floats]:
    """Returns each baseline's forecasts by its season, with NaN where it has none."""
    last, ages = backtest.latest(backtest.series, origins.ticks)
    if origins.assumed is None and origins.horizons.max() > 1:
        # The forecaster knew a later value than this file holds, so an old one would flatter the model.
        last[ages >= backtest.step] = np.nan
    forecasts = {1: last}
    length = season or backtest.calendar_season
    if length > 1:
        period = length * backtest.step
        seasons_back = (backtest.ticks - origins.ticks + period - 1) // period  # rounded up
        seasonal, ages = backtest.latest(backtest.series, backtest.ticks - seasons_back * period)
        seasonal[ages > 0] = np.nan
        # The calendar's season is only a guess, and must reach half as many rows as the last value.
        if season or 2 * np.isfinite(seasonal).sum() >= np.isfinite(last).sum():
            forecasts[length] = seasonal
    return {length: values for length, values in forecasts.items() if np.isfinite(values).any()}


def judging_season(truth: Floats, forecasts: dict[int, Floats], season: int | None) -> int:
    """Returns the season that was asked for, or else that of the baseline with the smaller errors."""
    if season in forecasts:
        return season or 1
    shared = np.logical_and.reduce([np.isfinite(values) for values in forecasts.values()])
    return min(forecasts, key=lambda length: np.abs(forecasts[length] - truth).sum(where=shared))


def paired_errors(rows: RegressionData, naive: Floats) -> tuple[Floats, Floats]:
    """Returns the model's and the baseline's absolute errors, both 0 where the baseline has no forecast."""
    model, baseline = absolute_errors(rows), absolute_errors(RegressionData(rows.truth, naive))
    lacks_baseline = np.isnan(naive)
    model[lacks_baseline] = baseline[lacks_baseline] = 0
    return model, baseline


def reference_of(rows: RegressionData, naive: Floats, repeats: float) -> Reference | None:
    """Returns the baseline's metrics and the verdict, on the rows that it has a forecast for."""
    if not (has_baseline := np.isfinite(naive)).all():
        rows, naive = rows.take(np.flatnonzero(has_baseline)), naive[has_baseline]
    design = design_of(rows, repeats)
    if not design.total:
        return None
    uncertainty = uncertainty_of(rows, design)
    model, baseline = uncertainty.errors, RowErrors(RegressionData(rows.truth, naive), design)
    relative = estimate_from_terms(uncertainty, "relative_mae", RowTerms(*paired_errors(rows, naive)))
    is_clear = relative.high is not None and relative.high < 1
    lead = None if is_clear else significant_lead(uncertainty, baseline, RowErrors.absolute)
    values = ratio_values(baseline) | {"relative_mae": None if relative.value is None else 1.0}
    return Reference(values, is_clear or lead is not None, lead, relative, model.mean(model.absolute))
