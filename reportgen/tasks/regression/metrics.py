"""The metrics of a regression. `from_sums` gives both the value and its worked example."""

from functools import partial
from math import inf

from reportgen.tasks.metric import declare

_metric = partial(
    declare,
    task="regression",
    family="errors",
    interval="gamma_ratio",
    higher_is_better=False,
    range=(0, inf),
    printed="quantity",
    shows_rows=True,
)
_taught = partial(_metric, taught=("quantities",))

DECLARED = (
    _taught(
        "mae",
        "sum(abs(yhat[i] - y[i])) / n",
        from_sums="absolute / n",
        aliases=("mean_absolute_error", "mad"),
        sources=("willmott2005",),
    ),
    _taught(
        "mse",
        "sum((yhat[i] - y[i])**2) / n",
        from_sums="squared / n",
        aliases=("mean_squared_error", "msd"),
    ),
    _taught(
        "rmse",
        "sqrt(sum((yhat[i] - y[i])**2) / n)",
        from_sums="sqrt(squared / n)",
        aliases=("root_mean_squared_error", "rmsd"),
        sources=("chai2014",),
    ),
    _taught(
        "mape",
        "sum(abs(yhat[i] - y[i]) / abs(y[i])) / n",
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
        from_sums="1 - squared / variation",
        printed="decimal",
        higher_is_better=True,
        range=(-inf, 1),
        reason="constant_truth",
        aliases=("r2_score", "r_squared", "rsquared", "rsq", "r²", "r^2", "koefisien_determinasi"),
    ),
    _metric(
        "wape",
        "sum(abs(yhat[i] - y[i])) / sum(abs(y[i]))",
        from_sums="absolute / size",
        printed="percent",
        reason="all_zero",
        aliases=("wmape",),
    ),
    _metric(
        "smape",
        "sum(2 * abs(yhat[i] - y[i]) / (abs(y[i]) + abs(yhat[i]))) / n",
        from_sums="symmetric / n",
        printed="percent",
        range=(0, 2),
        sources=("hyndman2006",),
    ),
    _metric(
        "bias",
        "sum(yhat[i] - y[i]) / n",
        from_sums="error / n",
        interval="student",
        higher_is_better=None,
        target=0,
        range=(-inf, inf),
        aliases=("mean_error", "mbe"),
    ),
    _metric(
        "median_ae",
        "median(abs(yhat[i] - y[i]))",
        interval="order_statistics",
        aliases=("median_absolute_error", "medae", "mdae"),
    ),
    _metric("max_error", "max(abs(yhat[i] - y[i]))", interval="", aliases=("maximum_error", "max_ae")),
    _metric(
        "mase",
        "mae / (sum(abs(y[t] - y[t - 1])) / (n - 1))",
        from_sums="(absolute / n) / (steps / stepped)",
        printed="decimal",
        reason="constant_truth",
        listed=False,
        aliases=("mean_absolute_scaled_error",),
        sources=("hyndman2006",),
    ),
)
