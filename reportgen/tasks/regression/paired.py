"""All that the shared rows show about two regressions: the mean of each row's difference in loss."""

from typing import Literal

from msgspec.structs import replace

from reportgen.predictions import Quantities
from reportgen.results.comparison import MeanTest, Pair
from reportgen.results.regression import Regression
from reportgen.settings.analysis import AnalysisSettings
from reportgen.stats.differences import difference
from reportgen.stats.distributions import beta_below
from reportgen.tasks.regression.terms import Terms
from reportgen.tasks.regression.uncertainty import Uncertainty, Variance
from reportgen.tasks.task import Entrant, Wanted

Regressor = Entrant[Quantities, Regression]
Method = Literal["paired_t", "diebold_mariano"]

# A metric that is the mean of a loss, and all that put two models in the same order as it does.
_DECIDES = {
    "mse": ("mse", "rmse", "r2"),
    "mae": ("mae", "wape", "mase"),
    "mape": ("mape",),
    "smape": ("smape",),
    "bias": ("bias",),
}


def paired(pair: Pair, a: Regressor, b: Regressor, wanted: Wanted, options: AnalysisSettings) -> Pair:
    """The median and the maximum are no means, and keep their unpaired differences."""
    first, second = (Terms(own.predictions, a.design) for own in (a, b))
    uncertainty, differences, test = Uncertainty(first, a.predictions.dates), dict(pair.differences), None
    method: Method = "paired_t" if uncertainty.blocks is None else "diebold_mariano"
    for loss, decided in _DECIDES.items():
        keys = [key for key in decided if key in differences and differences[key].value is not None]
        if not keys or not uncertainty.possible:
            continue
        mean, variance = _gap(uncertainty, second, loss)
        for key in keys:
            one, other = a.evaluation.metrics[key], b.evaluation.metrics[key]
            centre, scale = (one.value or 0) - (other.value or 0), _scale(key, a, b, first)
            limits = centre - scale * variance.margin, centre + scale * variance.margin
            differences[key] = replace(difference(one, other, limits, method), se=scale * variance.se)
        if wanted.metric in keys and variance.value:
            test = _test(loss, mean, variance, method)
    return replace(pair, differences=differences, mean_test=test)


def _gap(uncertainty: Uncertainty, second: Terms, loss: str) -> tuple[float, Variance]:
    first = uncertainty.terms
    (one, _), (other, _) = first.fractions[loss], second.fractions[loss]
    gap = lambda at: one(at) - other(at)  # noqa: E731
    return first.mean(gap), uncertainty.variance(first.influence(gap, first.one))


def _scale(key: str, a: Regressor, b: Regressor, terms: Terms) -> float:
    """The size of a difference in the metric, for each unit of difference in its loss."""
    if key == "rmse":
        both = sum(own.evaluation.metrics[key].value or 0 for own in (a, b))
        return 1 / both if both else 0
    if key == "mase":
        forecast = a.evaluation.forecast
        assert forecast and forecast.steps and forecast.stepped
        return forecast.stepped / forecast.steps
    return 1 / terms.mean(terms.fractions[key][1])


def _test(loss: str, mean: float, variance: Variance, method: Method) -> MeanTest:
    t = mean / variance.se
    p = beta_below(variance.freedom / (variance.freedom + t**2), variance.freedom / 2, 0.5)  # both tails
    return MeanTest(method, loss, _DECIDES[loss], mean, variance.se, t, variance.freedom, p, p)
