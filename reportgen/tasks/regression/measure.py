"""The metrics of some rows, with their intervals: the part that reports, groups and folds share."""

from math import nan, sqrt

import numpy as np

from reportgen.predictions import Floats, Quantities
from reportgen.results.base import Estimate
from reportgen.results.evaluation import FORMAT
from reportgen.results.regression import Regression
from reportgen.settings.analysis import AnalysisSettings
from reportgen.stats.design import Design
from reportgen.stats.distributions import Z
from reportgen.stats.intervals import Limits, as_count, estimate, undefined
from reportgen.tasks.regression.metrics import DECLARED
from reportgen.tasks.regression.terms import Term, Terms, quantiles
from reportgen.tasks.regression.uncertainty import Uncertainty

_METRICS = {metric.key: metric for metric in DECLARED}
_OF_ANY_ROWS = [key for key in _METRICS if key != "mase"]
_NO_LIMITS = (nan, nan)


def measure(rows: Quantities, design: Design, options: AnalysisSettings) -> Regression:
    """Without MASE: the row before, in a group or a fold, need not be the last value that was known."""
    return measured(Uncertainty(Terms(rows, design), rows.dates))


def measured(uncertainty: Uncertainty) -> Regression:
    terms, design = uncertainty.terms, uncertainty.terms.design
    metrics = (
        _estimates(uncertainty) if design.total else dict.fromkeys(_OF_ANY_ROWS, undefined("no_rows", 0))
    )
    effective = None
    if design.total and (design.weighted or not design.independent):
        centred = terms.mean(terms.absolute)
        effective = design.kish / design.inflation(lambda: terms.whole(terms.absolute) - centred)
    return Regression(
        format=FORMAT,
        n=design.n,
        metrics=metrics,
        findings=(),
        effective_n=effective,
        total_weight=as_count(design.total) if design.weighted else None,
        clusters=design.cluster_count or None,
    )


def _estimates(uncertainty: Uncertainty) -> dict[str, Estimate]:
    terms = uncertainty.terms
    found = {
        key: of_fraction(uncertainty, key, value, terms.fractions[key])
        for key, value in terms.values().items()
    }
    found["median_ae"] = _median(uncertainty)
    found["max_error"] = Estimate(terms.extent(terms.absolute)[1], n=terms.sums.n)
    return found


def of_fraction(
    uncertainty: Uncertainty, key: str, value: float | None, terms: tuple[Term, Term]
) -> Estimate:
    metric, n = _METRICS[key], uncertainty.terms.design.total
    if value is None:
        return undefined(metric.reason, n)
    limits, se = _limits(uncertainty, key, *terms) if uncertainty.possible else (_NO_LIMITS, None)
    return estimate(value, limits, metric.interval, n, metric.range, se)


def _limits(uncertainty: Uncertainty, key: str, top: Term, bottom: Term) -> tuple[Limits, float]:
    if key == "bias":
        return uncertainty.mean(top)
    ratio, (low, high), se = uncertainty.ratio(top, bottom)
    if key == "rmse":
        return (sqrt(low), sqrt(high)), se / (2 * sqrt(ratio)) if ratio else 0.0
    return ((1 - high, 1 - low) if key == "r2" else (low, high)), se


def _median(uncertainty: Uncertainty) -> Estimate:
    """Woodruff's interval: that of the share of rows under the median, read back as two quantiles."""
    terms, design = uncertainty.terms, uncertainty.terms.design
    sizes = terms.whole(terms.absolute)
    value = float(quantiles(sizes, design.mass, np.array([0.5]))[0])
    if not uncertainty.possible:
        return Estimate(value, n=terms.sums.n)

    def under(at: slice) -> Floats:
        return (terms.absolute(at) <= value).astype(np.float64)

    # Ties at the median would make its share look surer than it is.
    margin = max(uncertainty.variance(terms.influence(under, terms.one)).margin, Z / 2 / sqrt(design.kish))
    low, high = quantiles(sizes, design.mass, np.clip([0.5 - margin, 0.5 + margin], 0, 1)).tolist()
    return estimate(value, (low, high), "order_statistics", design.total, se=(high - low) / (2 * Z))
