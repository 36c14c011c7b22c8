"""The metrics of some rows, with their intervals: the part that reports, groups and folds share."""

from collections.abc import Iterator
from math import isfinite, nan, sqrt

import numpy as np
from msgspec.structs import replace

from reportgen.contract.metric import Metric
from reportgen.contract.registry import METRICS
from reportgen.results.base import Estimate
from reportgen.results.evaluation import FORMAT
from reportgen.settings.analysis import AnalysisSettings
from reportgen.stats.arrays import Floats
from reportgen.stats.design import Design
from reportgen.stats.distributions import Z
from reportgen.stats.intervals import as_count, estimate, undefined
from reportgen.stats.means import hall_limits, student_limits
from reportgen.tasks.regression.bands import band_terms, share_estimate
from reportgen.tasks.regression.data import RegressionData
from reportgen.tasks.regression.metrics import Quantile, Ratio, RegressionMetric, ratio_value
from reportgen.tasks.regression.result import Regression
from reportgen.tasks.regression.row_errors import RowErrors, RowTerms, quantiles
from reportgen.tasks.regression.uncertainty import Uncertainty, uncertainty_of

_LIMITS = {"hall": hall_limits, "student_t": student_limits}


def measure(rows: RegressionData, design: Design, options: AnalysisSettings) -> Regression:
    """Without baselines: the row before, in a group or a fold, need not be the last value that was known."""
    uncertainty = uncertainty_of(rows, design)
    result, errors = measured(uncertainty, rows), uncertainty.errors
    # The sums of a few rows would give their own numbers away.
    return replace(result, sums=errors.sums) if design.total and design.n >= options.min_group else result


def measured(uncertainty: Uncertainty, rows: RegressionData) -> Regression:
    """Returns the metrics that need no other rows than these."""
    errors, design = uncertainty.errors, uncertainty.errors.design
    if design.total:
        metrics = estimates(uncertainty)
        metrics |= {key: estimate_from_terms(uncertainty, key, one) for key, one in band_terms(rows).items()}
    else:
        metrics = {metric.key: undefined("no_rows", 0) for metric in declared()}
    effective = None
    if design.total and not uncertainty.by_series and (design.weighted or not design.independent):
        mae = errors.mean(errors.absolute)
        effective = design.kish / design.inflation(lambda: errors.array(errors.absolute) - mae)
    return Regression(
        format=FORMAT,
        n=design.n,
        metrics=metrics,
        findings=(),
        effective_n=effective,
        total_weight=as_count(design.total) if design.weighted else None,
        clusters=None if uncertainty.by_series else design.cluster_count or None,
    )


def declared() -> Iterator[RegressionMetric]:
    """The metrics that any rows of a regression have."""
    return (metric for metric in METRICS.values() if isinstance(metric, RegressionMetric))


def ratio_values(errors: RowErrors) -> dict[str, float | None]:
    """The values that sums are enough for, without intervals, as a baseline has them."""
    return {
        metric.key: ratio_value(metric, metric.computation, errors)
        for metric in declared()
        if isinstance(metric.computation, Ratio)
    }


def estimates(uncertainty: Uncertainty) -> dict[str, Estimate]:
    """Each of those metrics, with its interval."""
    metrics = {}
    for metric in declared():
        if isinstance(metric.computation, Ratio):
            value = ratio_value(metric, metric.computation, uncertainty.errors)
            metrics[metric.key] = _ratio_estimate(uncertainty, metric, metric.computation, value)
        else:
            metrics[metric.key] = _quantile_estimate(uncertainty, metric, metric.computation)
    return metrics


def estimate_from_terms(uncertainty: Uncertainty, key: str, terms: RowTerms) -> Estimate:
    """Returns a metric of forecasts or of prediction intervals, with its confidence interval."""
    metric = METRICS[key]
    if metric.interval == "wilson":
        return share_estimate(uncertainty, terms.numerator)
    ratio = Ratio.of_terms(terms)
    value = ratio.untransformed(uncertainty.errors)
    return _ratio_estimate(uncertainty, metric, ratio, value if isfinite(value) else None)


def _ratio_estimate(uncertainty: Uncertainty, metric: Metric, ratio: Ratio, value: float | None) -> Estimate:
    errors, n = uncertainty.errors, uncertainty.errors.design.total
    if value is None:
        return undefined(metric.reason, n)
    if not uncertainty.possible:
        return estimate(value, (nan, nan), metric.interval, n, metric.range)
    centre = ratio.untransformed(errors)
    numerator, denominator = ratio.row_values(errors)
    error = uncertainty.of_estimate(errors.influence(numerator, denominator), denominator)
    low, high = sorted(map(ratio.transform.apply, _LIMITS[metric.interval](centre, error)))
    se = error.value * ratio.transform.slope(centre, centre)
    return estimate(value, (low, high), metric.interval, n, metric.range, se)


def _quantile_estimate(uncertainty: Uncertainty, metric: RegressionMetric, quantile: Quantile) -> Estimate:
    """With Woodruff's interval: that of the share of rows under the quantile, read back as two quantiles."""
    errors, design, level = uncertainty.errors, uncertainty.errors.design, quantile.level
    if level == 1:
        return Estimate(errors.extent(errors.absolute)[1], n=errors.sums.n)
    sizes = errors.array(errors.absolute)
    value = float(quantiles(sizes, design.weight, np.array([level]))[0])
    if not uncertainty.possible:
        return Estimate(value, n=errors.sums.n)

    def is_under(at: slice) -> Floats:
        return (errors.absolute(at) <= value).astype(np.float64)

    # Ties lift the share above the level and make it look surer, so its margin is scaled back to the level.
    share = errors.mean(is_under)
    if share < 1 - 1e-9:
        unit_margin = uncertainty.of_estimate(errors.influence(is_under, errors.one)).margin
        unit_margin /= sqrt(share * (1 - share))
    else:
        unit_margin = Z / sqrt(design.kish)
    margin = unit_margin * sqrt(level * (1 - level))
    low, high = quantiles(sizes, design.weight, np.clip([level - margin, level + margin], 0, 1)).tolist()
    return estimate(value, (low, high), metric.interval, design.total, se=(high - low) / (2 * Z))
