"""The metrics of a regression, each with its formula and its computation."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import inf, isfinite, nan, sqrt
from types import MethodType
from typing import Any, NamedTuple

from msgspec.structs import asdict

from reportgen.contract.expression import Expression
from reportgen.contract.metric import Metric, declare
from reportgen.frozen import Frozen
from reportgen.stats.arrays import Floats
from reportgen.tasks.regression.row_errors import RowErrors, RowTerms, RowValues

RowFunction = Callable[[RowErrors, slice], Floats]


class Transform(NamedTuple):
    """A monotone function from a ratio to a metric, and the size of its mean slope between two ratios."""

    apply: Callable[[float], float]
    slope: Callable[[float, float], float]
    direction: int = 1  # -1 if the metric falls as the ratio rises


_IDENTITY = Transform(lambda ratio: ratio, lambda a, b: 1)
_ROOT = Transform(lambda ratio: sqrt(max(ratio, 0)), lambda a, b: 1 / (sqrt(a) + sqrt(b)) if a + b else 0)
_COMPLEMENT = Transform(lambda ratio: 1 - max(ratio, 0), lambda a, b: 1, -1)


class Ratio(Frozen):
    """A function of the ratio of two sums over the rows. With only a numerator, it is a mean."""

    numerator: RowFunction
    denominator: RowFunction = RowErrors.one
    transform: Transform = _IDENTITY

    @classmethod
    def of_terms(cls, terms: RowTerms) -> "Ratio":
        numerator, denominator = terms
        if denominator is None:
            return cls(lambda _, at: numerator[at])
        return cls(lambda _, at: numerator[at], lambda _, at: denominator[at])

    def row_values(self, errors: RowErrors) -> tuple[RowValues, RowValues]:
        """Returns the numerator and the denominator, bound to these rows."""
        return MethodType(self.numerator, errors), MethodType(self.denominator, errors)

    def untransformed(self, errors: RowErrors) -> float:
        """Returns the ratio of the two sums, or NaN if the second is 0."""
        numerator, denominator = map(errors.total, self.row_values(errors))
        return numerator / denominator if denominator else nan


class Quantile(Frozen):
    """A quantile of the absolute errors."""

    level: float


@dataclass(frozen=True, kw_only=True)
class RegressionMetric(Metric):
    computation: Ratio | Quantile


def regression_metric(
    key: str, formula: str, computation: Ratio | Quantile, from_sums: str = "", **traits: Any
) -> RegressionMetric:
    """Returns a metric of error in the truth's unit, unless `traits` differ.

    With `from_sums` it has a worked example.
    """
    defaults: dict[str, Any] = {
        "task": "regression",
        "family": "errors",
        "interval": "hall",
        "higher_is_better": False,
        "range": (0, inf),
        "printed": "quantity",
        "shows_rows": True,
    }
    worked = Expression(from_sums) if from_sums else None
    return RegressionMetric(
        key, formula=Expression(formula), computation=computation, from_sums=worked, **defaults | traits
    )


def ratio_value(metric: Metric, ratio: Ratio, errors: RowErrors) -> float | None:
    """Returns the metric's value, or None if undefined. A worked example uses the same expression."""
    if metric.from_sums:
        value = float(metric.from_sums.evaluate(asdict(errors.sums)))
    else:
        value = ratio.transform.apply(ratio.untransformed(errors))
    return value if isfinite(value) else None


_taught = partial(regression_metric, taught=("quantities",))
_signed = partial(regression_metric, interval="student_t", higher_is_better=None, target=0, range=(-inf, inf))

_of_forecasts = partial(
    declare,
    task="regression",
    family="series",
    interval="hall",
    higher_is_better=False,
    range=(0, inf),
    printed="decimal",
    reason="no_naive_error",
    shows_rows=True,
    listed=False,
    sources=("hyndman2006",),
)
_of_bands = partial(
    _of_forecasts, family="bands", printed="quantity", reason="no_rows", sources=("gneiting2007",)
)

DECLARED = (
    _taught(
        "mae",
        "sum(abs(yhat[i] - y[i])) / n",
        Ratio(RowErrors.absolute),
        from_sums="absolute / n",
        aliases=("mean_absolute_error", "mad"),
        sources=("willmott2005",),
    ),
    _taught(
        "mse",
        "sum((yhat[i] - y[i])**2) / n",
        Ratio(RowErrors.squared),
        from_sums="squared / n",
        aliases=("mean_squared_error", "msd"),
    ),
    _taught(
        "rmse",
        "sqrt(sum((yhat[i] - y[i])**2) / n)",
        Ratio(RowErrors.squared, transform=_ROOT),
        from_sums="sqrt(squared / n)",
        aliases=("root_mean_squared_error", "rmsd"),
        sources=("chai2014",),
    ),
    _taught(
        "mape",
        "sum(abs(yhat[i] - y[i]) / abs(y[i])) / n",
        Ratio(RowErrors.relative),
        from_sums="relative / n",
        printed="percent",
        reason="zero_truth",
        often_undefined=True,
        aliases=("mean_absolute_percentage_error",),
        sources=("hyndman2006",),
    ),
    _taught(
        "r2",
        "1 - sum((yhat[i] - y[i])**2) / sum((y[i] - ybar)**2)",
        Ratio(RowErrors.squared, RowErrors.variation, _COMPLEMENT),
        from_sums="1 - squared / variation",
        printed="decimal",
        higher_is_better=True,
        range=(-inf, 1),
        reason="constant_truth",
        aliases=("r2_score", "r_squared", "rsquared", "rsq", "r²", "r^2", "koefisien_determinasi"),
    ),
    regression_metric(
        "wape",
        "sum(abs(yhat[i] - y[i])) / sum(abs(y[i]))",
        Ratio(RowErrors.absolute, RowErrors.absolute_truth),
        from_sums="absolute / size",
        printed="percent",
        reason="all_zero",
        aliases=("wmape",),
    ),
    regression_metric(
        "smape",
        "sum(2 * abs(yhat[i] - y[i]) / (abs(y[i]) + abs(yhat[i]))) / n",
        Ratio(RowErrors.symmetric),
        from_sums="symmetric / n",
        printed="percent",
        range=(0, 2),
        sources=("hyndman2006",),
    ),
    _signed(
        "bias",
        "sum(yhat[i] - y[i]) / n",
        Ratio(RowErrors.error),
        from_sums="error / n",
        aliases=("mean_error", "mbe"),
    ),
    _signed(
        "percent_bias",
        "sum(yhat[i] - y[i]) / sum(abs(y[i]))",
        Ratio(RowErrors.error, RowErrors.absolute_truth),
        from_sums="error / size",
        printed="percent",
        reason="all_zero",
        aliases=("pbias", "relative_bias"),
    ),
    regression_metric(
        "median_ae",
        "median(abs(yhat[i] - y[i]))",
        Quantile(0.5),
        interval="order_statistics",
        aliases=("median_absolute_error", "medae", "mdae"),
    ),
    regression_metric(
        "max_error", "max(abs(yhat[i] - y[i]))", Quantile(1), interval="", aliases=("maximum_error", "max_ae")
    ),
    _of_forecasts(
        "relative_mae", "sum(abs(yhat[i] - y[i])) / sum(abs(b[i] - y[i]))", aliases=("rmae", "relmae")
    ),
    _of_forecasts(
        "mase",
        "mae / (sum(abs(y[t] - y[t - m])) / (T - m))",
        from_sums="(absolute / n) / (steps / stepped)",
        aliases=("mean_absolute_scaled_error",),
        worded_as={"scaled_on_test": "test_mase"},
    ),
    _of_forecasts(
        "rmsse",
        "sqrt(mse / (sum((y[t] - y[t - m])**2) / (T - m)))",
        worded_as={"scaled_on_test": "test_rmsse"},
    ),
    _of_bands(
        "coverage",
        "k / n",
        interval="wilson",
        higher_is_better=None,
        range=(0, 1),
        printed="percent",
        aliases=("picp",),
        sources=(),
    ),
    _of_bands("interval_score", "sum(u[i] - l[i] + 2 * d[i] / (1 - c)) / n", aliases=("winkler_score",)),
    _of_bands(
        "pinball",
        "sum(abs(y[i] - q[i]) / 2 + (p - 0.5) * (y[i] - q[i])) / n",
        aliases=("pinball_loss", "quantile_loss", "mqloss"),
    ),
    _of_forecasts(
        "msis",
        "interval_score / (sum(abs(y[t] - y[t - m])) / (T - m))",
        sources=("gneiting2007",),
        worded_as={"scaled_on_test": "test_msis"},
    ),
)
