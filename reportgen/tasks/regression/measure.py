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
from reportgen.stats.means import StandardError, hall_limits, student_limits
from reportgen.tasks.regression.bands import band_terms, share_estimate
from reportgen.tasks.regression.data import RegressionData
from reportgen.tasks.regression.metrics import Quantile, Ratio, RegressionMetric, RowFunction, ratio_value
from reportgen.tasks.regression.result import Lead, Regression
from reportgen.tasks.regression.row_errors import RowErrors, RowTerms, RowValues, quantiles
from reportgen.tasks.regression.uncertainty import Uncertainty, uncertainty_of

_LIMITS = {"hall": hall_limits, "student_t": student_limits}


def measure(rows: RegressionData, design: Design, options: AnalysisSettings) -> Regression:
    """Returns the metrics of a group, a fold or a period.

    They have no naive baseline, since the row before need not hold the last value that was known.
    """
    uncertainty = uncertainty_of(rows, design)
    result, errors = measured(uncertainty, rows), uncertainty.errors
    # The sums of a few rows would give their own numbers away.
    return replace(result, sums=errors.sums) if design.total and design.n >= options.min_group else result


def measured(uncertainty: Uncertainty, rows: RegressionData) -> Regression:
    """Returns the metrics that need no other rows than these."""
    errors, design = uncertainty.errors, uncertainty.errors.design
    if design.total:
        metrics = {metric.key: _estimate(uncertainty, metric) for metric in declared()}
        for key, terms in band_terms(rows).items():
            metrics[key] = estimate_from_terms(uncertainty, key, terms)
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
    """Returns the metrics that any rows of a regression have."""
    return (metric for metric in METRICS.values() if isinstance(metric, RegressionMetric))


def ratio_values(errors: RowErrors) -> dict[str, float | None]:
    """Returns the values, without intervals, of the metrics that follow from sums."""
    return {
        metric.key: ratio_value(metric, metric.computation, errors)
        for metric in declared()
        if isinstance(metric.computation, Ratio)
    }


def _estimate(uncertainty: Uncertainty, metric: RegressionMetric) -> Estimate:
    if isinstance(metric.computation, Quantile):
        return _quantile_estimate(uncertainty, metric, metric.computation)
    value = ratio_value(metric, metric.computation, uncertainty.errors)
    return _ratio_estimate(uncertainty, metric, metric.computation, value)


def estimate_from_terms(uncertainty: Uncertainty, key: str, terms: RowTerms) -> Estimate:
    """Returns a metric of forecasts or of prediction intervals, with its confidence interval."""
    metric = METRICS[key]
    if metric.interval == "wilson":
        return share_estimate(uncertainty, terms.numerator)
    ratio = Ratio.of_terms(terms)
    value = ratio.untransformed(uncertainty.errors)
    return _ratio_estimate(uncertainty, metric, ratio, value if isfinite(value) else None)


def _ratio_estimate(uncertainty: Uncertainty, metric: Metric, ratio: Ratio, value: float | None) -> Estimate:
    """Returns a ratio's value with its interval, whose limits are transformed as the ratio is."""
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
    """Returns a quantile of the absolute errors, with Woodruff's interval.

    That is the interval of the share of rows under the quantile, read back as two quantiles.
    """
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


def loss_difference(
    uncertainty: Uncertainty, other: RowErrors, loss: RowFunction
) -> tuple[float, StandardError]:
    """Returns the mean of a model's loss minus another's on the same rows, and its standard error."""
    errors = uncertainty.errors
    differences = loss_differences(errors, other, loss)
    return errors.mean(differences), uncertainty.of_difference(errors.influence(differences, errors.one))


def loss_differences(one: RowErrors, other: RowErrors, loss: RowFunction) -> RowValues:
    """Returns each row's loss under one model minus its loss under the other."""
    return lambda at: loss(one, at) - loss(other, at)


def significant_lead(uncertainty: Uncertainty, baseline: RowErrors, loss: RowFunction) -> Lead | None:
    """Returns the paired test of a model against a baseline, if it shows the model to be ahead."""
    if not uncertainty.possible:
        return None
    mean, error = loss_difference(uncertainty, baseline, loss)
    if not error.value or mean >= -error.margin:
        return None
    return Lead(error.test, error.p_value(mean))
