"""Two models on the metrics of forecasts and of prediction intervals, and series by series."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from reportgen.contract.registry import family_keys
from reportgen.contract.task import Wanted
from reportgen.results.comparison import Pair
from reportgen.settings.analysis import AnalysisSettings
from reportgen.stats.arrays import Floats
from reportgen.stats.chunks import dot
from reportgen.stats.design import Design
from reportgen.tasks.regression.bands import band_terms
from reportgen.tasks.regression.data import RegressionData
from reportgen.tasks.regression.forecast.measure import forecast_terms
from reportgen.tasks.regression.forecast.panel import wins_between
from reportgen.tasks.regression.paired import Regressor, paired
from reportgen.tasks.regression.result import Regression


def influences(
    rows: RegressionData, result: Regression, design: Design, keys: Sequence[str]
) -> dict[str, Floats]:
    """Returns how far one unit of each row's weight moves each of these metrics that rest on row terms."""
    terms = band_terms(rows)
    if family_keys("series", among=keys):
        terms |= forecast_terms(rows, result)
    by_metric = {}
    for key, (numerator, denominator) in terms.items():
        value = result.metrics[key].value if key in keys and key in result.metrics else None
        if value is None:
            continue
        if denominator is None:
            by_metric[key] = (numerator - value) / design.total
        else:
            by_metric[key] = (numerator - value * denominator) / dot(design.weight, denominator)
    return by_metric


def paired_forecasts(
    pair: Pair, a: Regressor, b: Regressor, wanted: Wanted, options: AnalysisSettings
) -> Pair:
    """Returns the pair with its paired intervals and test, and with several series each model's wins."""
    pair, series = paired(pair, a, b, wanted, options), a.predictions.series
    if series is None or np.ptp(series.codes) == 0:
        return pair
    return replace(pair, wins=wins_between(a.predictions, b.predictions, series.codes))
