"""Two regressions on the same rows, compared by the mean of each row's difference in loss."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from reportgen.contract.registry import METRICS, family_keys
from reportgen.contract.task import ComparedModel, Wanted
from reportgen.results.base import Estimate
from reportgen.results.comparison import MeanTest, Pair
from reportgen.settings.analysis import AnalysisSettings
from reportgen.stats.arrays import Floats
from reportgen.stats.chunks import dot
from reportgen.stats.design import Design
from reportgen.stats.differences import difference
from reportgen.stats.means import StandardError
from reportgen.tasks.regression.bands import band_terms
from reportgen.tasks.regression.data import RegressionData
from reportgen.tasks.regression.forecast.measure import forecast_terms
from reportgen.tasks.regression.forecast.panel import wins_between
from reportgen.tasks.regression.measure import declared, loss_difference
from reportgen.tasks.regression.metrics import Ratio, RowFunction
from reportgen.tasks.regression.result import Regression
from reportgen.tasks.regression.row_errors import RowErrors
from reportgen.tasks.regression.uncertainty import Uncertainty, uncertainty_of

Regressor = ComparedModel[RegressionData, Regression]


class _PairedLoss(NamedTuple):
    """One model's mean loss minus another's."""

    loss: str  # the metric that is the mean of the loss
    decides: tuple[str, ...]  # the metrics that order two models as the loss does
    mean: float
    error: StandardError
    scale: float  # the difference in the metric, for each unit of `mean`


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
    for key, (loss, decides, mean, error, scale) in losses.items():
        first, second = a.evaluation.metrics[key], b.evaluation.metrics[key]
        centre, margin = (first.value or 0) - (second.value or 0), scale * error.margin
        gap = difference(first, second, (centre - margin, centre + margin), error.test)
        differences[key] = replace(gap, se=scale * error.value)
        if key == wanted.metric and error.value:
            t, p = mean / error.value, error.p_value(mean)
            by_series = uncertainty.by_series and error.test == "paired_t"
            test = MeanTest(error.test, loss, decides, mean, error.value, t, error.freedom, p, p, by_series)
    differences = {
        key: _within_range(gap, key, a.evaluation, b.evaluation) for key, gap in differences.items()
    }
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
            by_metric[key] = _PairedLoss(name, tuple(ratios), mean, error, _scale(ratios[key], first, second))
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


def _within_range(gap: Estimate, key: str, a: Regression, b: Regression) -> Estimate:
    """Returns the difference with its limits cut to what the metric's range allows."""
    if gap.low is None or gap.high is None:
        return gap
    one, other = a.metrics[key].value or 0, b.metrics[key].value or 0
    lowest, highest = METRICS[key].range
    low = max(gap.low, lowest - other, one - highest)
    high = min(gap.high, one - lowest, highest - other)
    return replace(gap, low=low, high=high)
