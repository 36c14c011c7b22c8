"""Metrics of predicted labels. Arrays hold classes on their first axis, and any draws on the second."""

from collections.abc import Mapping
from math import inf
from typing import Any

import numpy as np

from reportgen.tasks.expression import divide
from reportgen.tasks.metric import Metric, declare


def _share(key: str, formula: str, reason: str, higher_is_better: bool | None = True) -> Metric:
    return declare(key, formula, "wilson", reason=reason, higher_is_better=higher_is_better)


def _ratio(key: str, formula: str, reason: str, higher_is_better: bool = True) -> Metric:
    traits: dict[str, Any] = {"range": (0, inf), "percent": False, "higher_is_better": higher_is_better}
    return declare(key, formula, "bootstrap", reason=reason, **traits)


def _agreement(key: str, formula: str, reason: str, **traits: Any) -> Metric:
    return declare(key, formula, "bootstrap", range=(-1, 1), percent=False, reason=reason, **traits)


def _balanced_accuracy(values: Mapping[str, Any]) -> Any:
    return divide(np.nansum(values["recall"], axis=0), np.count_nonzero(values["support"], axis=0))


def _mcc(values: Mapping[str, Any]) -> Any:
    true, predicted = values["support"], values["predicted"]
    # Each margin is taken from its own total, so that a lone class gives exactly zero under any weights.
    true_spread, predicted_spread = ((x * (x.sum(axis=0) - x)).sum(axis=0) for x in (true, predicted))
    covariance = values["correct"] * values["n"] - (true * predicted).sum(axis=0)
    return divide(covariance, np.sqrt(true_spread * predicted_spread))


def _kappa_linear(values: Mapping[str, Any]) -> Any:
    # Two classes are as far apart as the number of boundaries between them.
    true, predicted = (np.cumsum(values[name], axis=0) for name in ("support", "predicted"))
    by_chance = (true * (predicted[-1] - predicted) + predicted * (true[-1] - true)).sum(axis=0)
    return 1 - divide(values["distance"] * values["n"], by_chance)


def _kappa_quadratic(values: Mapping[str, Any]) -> Any:
    true, predicted = (divide(values[name], values["n"]).T for name in ("support", "predicted"))
    place = np.arange(true.shape[-1])
    centre = (predicted * place).sum(axis=-1, keepdims=True)
    by_chance = ((true + predicted) * (place - centre) ** 2).sum(axis=-1)
    return 1 - divide(values["squared_distance"], by_chance * values["n"])


# One class against the rest.
PER_CLASS = (
    _share("precision", "tp / (tp + fp)", "never_predicted"),
    _share("recall", "tp / (tp + fn)", "no_positives"),
    _share("specificity", "tn / (tn + fp)", "no_negatives"),
    _share("npv", "tn / (tn + fn)", "always_predicted"),
    _share("fpr", "fp / (fp + tn)", "no_negatives", False),
    _share("fnr", "fn / (fn + tp)", "no_positives", False),
    declare("f1", "2 * tp / (2 * tp + fp + fn)", "bootstrap", reason="class_absent"),
    declare(
        "f_beta",
        "(1 + beta**2) * tp / ((1 + beta**2) * tp + beta**2 * fn + fp)",
        "bootstrap",
        reason="class_absent",
    ),
    declare("g_mean", "sqrt(recall * specificity)", "bootstrap", reason="one_class"),
    _share("jaccard", "tp / (tp + fp + fn)", "class_absent"),
    _agreement("youden_j", "recall + specificity - 1", "one_class"),
    _ratio("lr_positive", "recall / fpr", "no_false_positives"),
    _ratio("lr_negative", "fnr / specificity", "no_true_negatives", False),
    _ratio("diagnostic_odds_ratio", "tp * tn / (fp * fn)", "empty_error_cell"),
    _share("selection_rate", "(tp + fp) / n", "no_rows", None),
)

OVERALL = (
    declare("accuracy", "correct / n", "wilson", "(tp + tn) / n"),
    declare("error_rate", "(n - correct) / n", "wilson", "(fp + fn) / n", higher_is_better=False),
)

SINGLE_LABEL = (
    declare(
        "balanced_accuracy",
        "sum(recall[k]) / K",
        "bootstrap",
        "(recall + specificity) / 2",
        function=_balanced_accuracy,
    ),
    _agreement(
        "mcc",
        "(correct * n - sum(support[k] * predicted[k]))"
        " / sqrt((n**2 - sum(support[k]**2)) * (n**2 - sum(predicted[k]**2)))",
        "constant_labels",
        two_class="(tp * tn - fp * fn) / sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))",
        function=_mcc,
    ),
    _agreement("kappa", "(p_o - p_e) / (1 - p_e)", "one_class"),
)

_MICRO = {
    "precision": "sum(tp[k]) / sum(tp[k] + fp[k])",
    "recall": "sum(tp[k]) / sum(tp[k] + fn[k])",
    "f1": "2 * sum(tp[k]) / sum(2 * tp[k] + fp[k] + fn[k])",
}
AVERAGES = (
    *(declare(f"{key}_macro", f"sum({key}[k]) / K", "bootstrap") for key in (*_MICRO, "f_beta")),
    *(declare(f"{key}_micro", formula, "bootstrap", reason="no_labels") for key, formula in _MICRO.items()),
    *(
        declare(
            f"{key}_weighted",
            f"sum(support[k] * {key}[k]) / sum(support[k])",
            "bootstrap",
            reason="no_labels",
        )
        for key in _MICRO
    ),
)

ORDERED = (
    _agreement(
        "kappa_linear",
        "1 - sum(abs(i - j) * O[i, j]) / sum(abs(i - j) * E[i, j])",
        "one_class",
        function=_kappa_linear,
    ),
    _agreement(
        "kappa_quadratic",
        "1 - sum((i - j)**2 * O[i, j]) / sum((i - j)**2 * E[i, j])",
        "one_class",
        function=_kappa_quadratic,
    ),
)


def _per_row(key: str) -> Metric:
    def mean(values: Mapping[str, Any]) -> Any:
        return divide(values[f"row_{key}"], values["n"])

    return declare(f"{key}_samples", f"sum({key}[i]) / n", "bootstrap", function=mean)


MULTILABEL = (
    declare("hamming_loss", "sum(fp[k] + fn[k]) / (n * K)", "bootstrap", higher_is_better=False),
    *map(_per_row, _MICRO),
)
