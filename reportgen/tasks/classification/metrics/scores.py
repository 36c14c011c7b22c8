"""Metrics of scores. Their formulas are only printed: the values come from the sweep and from the rows."""

from math import inf
from typing import Any

from reportgen.tasks.metric import Metric, declare

TOP_K = {k: f"top_{k}_accuracy" for k in (2, 3, 5)}


def _decimal(key: str, formula: str, interval: str, **traits: Any) -> Metric:
    return declare(key, formula, interval, percent=False, **traits)


RANKING = (
    _decimal("roc_auc", "(concordant + tied / 2) / (positives * negatives)", "delong_newcombe"),
    _decimal("average_precision", "sum((recall[t] - recall[t - 1]) * precision[t])", "wilson_positives"),
    _decimal("roc_auc_macro", "sum(roc_auc[k]) / K", "delong_average"),
    _decimal("roc_auc_weighted", "sum(support[k] * roc_auc[k]) / sum(support[k])", "delong_average"),
    _decimal("roc_auc_ovo", "sum(roc_auc[j, k]) / (K * (K - 1))", "delong_average"),
    _decimal("average_precision_macro", "sum(average_precision[k]) / K", "wilson_positives"),
    _decimal("gini", "2 * roc_auc - 1", "delong_newcombe", range=(-1, 1)),
    _decimal("ks", "max(abs(recall[t] - fpr[t]))", "ks_band"),
    *(declare(key, "hits / n", "wilson") for key in TOP_K.values()),
)

PROBABILITY = (
    _decimal(
        "brier",
        "sum((p[i, k] - y[i, k])**2) / n",
        "gamma",
        two_class="sum((p[i] - y[i])**2) / n",
        higher_is_better=False,
        range=(0, 2),
    ),
    _decimal(
        "log_loss",
        "-sum(y[i, k] * ln(p[i, k])) / n",
        "gamma",
        two_class="-sum(y[i] * ln(p[i]) + (1 - y[i]) * ln(1 - p[i])) / n",
        higher_is_better=False,
        range=(0, inf),
    ),
    _decimal("brier_skill", "1 - brier / brier_baseline", "gamma", range=(-inf, 1)),
)

_TARGETED = {"higher_is_better": None, "range": (-inf, inf)}
CALIBRATION = (
    _decimal("ece", "sum(n[b] * abs(observed[b] - expected[b])) / n", "ece_bound", higher_is_better=False),
    # The right-hand sides of logistic regressions for the log-odds of the outcome.
    _decimal("calibration_slope", "a + b * ln(p / (1 - p))", "wald", target=1, **_TARGETED),
    _decimal("calibration_intercept", "a + ln(p / (1 - p))", "wald", target=0, **_TARGETED),
    _decimal(
        "observed_expected",
        "sum(y[i]) / sum(p[i])",
        "wilson",
        higher_is_better=None,
        target=1,
        range=(0, inf),
    ),
)
