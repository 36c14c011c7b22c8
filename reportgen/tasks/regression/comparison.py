"""Two regressions on the same rows, compared by the mean of each row's difference in loss."""

from collections.abc import Sequence
from math import exp
from typing import NamedTuple

from msgspec.structs import replace

from reportgen.contract.registry import family_keys
from reportgen.contract.task import ComparedModel, Wanted
from reportgen.results.comparison import MeanTest, Pair
from reportgen.settings.analysis import AnalysisSettings
from reportgen.stats.arrays import Floats
from reportgen.stats.chunks import dot
from reportgen.stats.design import Design
from reportgen.stats.differences import difference
from reportgen.stats.intervals import Limits, ratio_limits
from reportgen.stats.means import StandardError
from reportgen.tasks.regression.bands import band_terms
from reportgen.tasks.regression.data import RegressionData
from reportgen.tasks.regression.forecast.measure import forecast_terms
from reportgen.tasks.regression.forecast.panel import wins_between
from reportgen.tasks.regression.measure import declared, loss_difference, loss_differences
from reportgen.tasks.regression.metrics import Ratio, RowFunction
from reportgen.tasks.regression.result import Regression
from reportgen.tasks.regression.row_errors import RowErrors
from reportgen.tasks.regression.uncertainty import Uncertainty, uncertainty_of

Regressor = ComparedModel[RegressionData, Regression]


class _Denominator(NamedTuple):
    """The uncertainty of what both models' losses are divided by, such as the truth's variance in R²."""

    margin: float = 0  # as a share of its value
    correlation: float = 0  # with the difference in the metric's numerator


class _PairedLoss(NamedTuple):
    """One model's mean loss minus another's."""

    loss: str  # the metric that is the mean of the loss
    decides: tuple[str, ...]  # the metrics that order two models as the loss does
    mean: float
    error: StandardError
    scale: float  # the difference in the metric, for each unit of `mean`
    denominator: _Denominator = _Denominator()

    def limits(self, gap: float) -> Limits:
        """Returns the limits of the difference in the metric. They exclude 0 just when the test does."""
        margin, (relative, correlation) = self.scale * self.error.margin, self.denominator
        if not relative:
            return gap - margin, gap + margin
        return ratio_limits(
            (gap, gap - margin, gap + margin), (1, exp(-relative), exp(relative)), correlation
        )


def influences(
    rows: RegressionData, result: Regression, design: Design, keys: Sequence[str]
) -> dict[str, Floats]:
    """Returns each row's influence on those of these metrics that are of forecasts or of intervals."""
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


def paired(pair: Pair, a: Regressor, b: Regressor, wanted: Wanted, options: AnalysisSettings) -> Pair:
    """Returns the pair with paired intervals, the test of its main metric, and the series that each wins.

    The median and the maximum error are no means, and keep their unpaired intervals.
    """
    uncertainty = uncertainty_of(a.predictions, a.design)
    differences, test = dict(pair.differences), None
    keys = [key for key, gap in differences.items() if gap.value is not None]
    losses = _paired_losses(uncertainty, a, b, keys) if uncertainty.possible else {}
    for key, paired_loss in losses.items():
        loss, decides, mean, error, scale, _ = paired_loss
        first, second = a.evaluation.metrics[key], b.evaluation.metrics[key]
        gap = difference(
            first, second, paired_loss.limits((first.value or 0) - (second.value or 0)), error.test
        )
        differences[key] = replace(gap, se=scale * error.value)
        if key == wanted.metric and error.value:
            t, p = mean / error.value, error.p_value(mean)
            by_series = uncertainty.by_series and error.test == "paired_t"
            test = MeanTest(error.test, loss, decides, mean, error.value, t, error.freedom, p, p, by_series)
    wins = wins_between(a.predictions, b.predictions)
    return replace(pair, differences=differences, mean_test=test, wins=wins)


def _paired_losses(
    uncertainty: Uncertainty, a: Regressor, b: Regressor, keys: Sequence[str]
) -> dict[str, _PairedLoss]:
    """Returns the difference in mean loss behind each of these metrics that rests on a mean."""
    first, second = uncertainty.errors, RowErrors(b.predictions, b.design)
    by_metric = {}
    for loss, ratios in _ratios_by_loss().items():
        if not (wanted := [key for key in ratios if key in keys]):
            continue
        mean, error = loss_difference(uncertainty, second, loss)
        for key in wanted:
            name = next((name for name, ratio in ratios.items() if ratio == Ratio(loss)), key)
            scale = _scale(ratios[key], first, second)
            denominator = _denominator(uncertainty, second, ratios[key], mean, error)
            by_metric[key] = _PairedLoss(name, tuple(ratios), mean, error, scale, denominator)
    for key in a.influence:
        if key in b.influence:
            mean = (a.evaluation.metrics[key].value or 0) - (b.evaluation.metrics[key].value or 0)
            error = uncertainty.of_difference((a.influence[key] - b.influence[key]).__getitem__)
            by_metric[key] = _PairedLoss(key, (key,), mean, error, 1)
    return by_metric


def _ratios_by_loss() -> dict[RowFunction, dict[str, Ratio]]:
    """Returns the metrics that share each numerator, and so put two models in the same order."""
    by_loss: dict[RowFunction, dict[str, Ratio]] = {}
    for metric in declared():
        if isinstance(metric.computation, Ratio):
            by_loss.setdefault(metric.computation.numerator, {})[metric.key] = metric.computation
    return by_loss


def _scale(ratio: Ratio, first: RowErrors, second: RowErrors) -> float:
    """Returns the difference in the metric for each unit of difference in its mean loss."""
    _, denominator = ratio.row_values(first)
    slope = ratio.transform.slope(ratio.untransformed(first), ratio.untransformed(second))
    return slope / first.mean(denominator)


def _denominator(
    uncertainty: Uncertainty, other: RowErrors, ratio: Ratio, mean: float, error: StandardError
) -> _Denominator:
    """Returns the margin of a metric's denominator, and its correlation with the difference in loss.

    `mean` and `error` are that difference and its standard error.
    """
    if ratio.denominator is RowErrors.one:
        return _Denominator()
    errors = uncertainty.errors
    _, values = ratio.row_values(errors)
    size, size_error = errors.mean(values), uncertainty.of_difference(errors.influence(values, errors.one))
    relative = size_error.value / size
    if not (mean and error.value and relative):
        return _Denominator(size_error.margin / size)
    differences = loss_differences(errors, other, ratio.numerator)
    # The delta method's variance of a ratio, solved for the correlation of its two parts.
    together = uncertainty.of_difference(errors.influence(differences, values)).value * size
    correlation = (error.value**2 + (mean * relative) ** 2 - together**2) / (
        2 * error.value * mean * relative
    )
    return _Denominator(size_error.margin / size, max(-1, min(1, correlation * ratio.transform.direction)))
