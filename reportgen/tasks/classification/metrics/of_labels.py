"""Metrics of predicted labels. Arrays hold classes on their first axis, and any draws on the second."""

from collections.abc import Mapping
from functools import partial
from math import inf
from typing import Any

import numpy as np

from reportgen.contract.expression import Expression
from reportgen.contract.metric import Metric, declare
from reportgen.stats.intervals import divide

_EVERY_SHAPE = ("positive", "classes", "multilabel")
_SOKOLOVA = ("sokolova2009",)
_MCC = "(tp * tn - fp * fn) / sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))"
_MICRO = {
    "precision": "sum(tp[k]) / sum(tp[k] + fp[k])",
    "recall": "sum(tp[k]) / sum(tp[k] + fn[k])",
    "f1": "2 * sum(tp[k]) / sum(2 * tp[k] + fp[k] + fn[k])",
}

_of_labels = partial(declare, task="classification", interval="bootstrap")
_overall = partial(_of_labels, family="overall", interval="wilson")
# One class against the rest.
of_a_class = partial(_of_labels, family="class", per_class=True, order=3)
_share = partial(of_a_class, interval="wilson")
_ratio = partial(of_a_class, range=(0, inf), printed="decimal", often_undefined=True)
_single_label = partial(_of_labels, family="single_label")
_agreement = partial(_single_label, range=(-1, 1), printed="decimal", reason="one_class")
_weighted_kappa = partial(_agreement, needs="ordered", sources=("cohen1968",))
_multilabel = partial(_of_labels, family="multilabel", order=1)


def _average(base: str, average: str, formula: str, **traits: Any) -> Metric:
    usual: dict[str, Any] = {"family": "average", "listed": False, "aliases": (f"{average}_{base}",)}
    return _of_labels(f"{base}_{average}", formula, averaged=base, average=average, **usual | traits)


def _row_mean(key: str, values: Mapping[str, Any]) -> Any:
    return divide(values[f"row_{key}"], values["n"])


def _balanced_accuracy(values: Mapping[str, Any]) -> Any:
    return divide(np.nansum(values["recall"], axis=0), np.count_nonzero(values["support"], axis=0))


def _mcc(values: Mapping[str, Any]) -> Any:
    """Returns Matthews' correlation for any number of classes."""
    true, predicted = values["support"], values["predicted"]
    # Each margin is taken from its own total, so that a lone class gives exactly zero under any weights.
    true_spread, predicted_spread = ((x * (x.sum(axis=0) - x)).sum(axis=0) for x in (true, predicted))
    # Invalid answers are one more kind of prediction.
    predicted_spread = predicted_spread + 2 * values["invalid"] * predicted.sum(axis=0)
    covariance = values["correct"] * values["n"] - (true * predicted).sum(axis=0)
    return divide(covariance, np.sqrt(true_spread * predicted_spread))


def _kappa_linear(values: Mapping[str, Any]) -> Any:
    """Returns Cohen's kappa, with each error weighted by the distance between its classes."""
    # Two classes are as far apart as the number of boundaries between them.
    true, predicted = (np.cumsum(values[name], axis=0) for name in ("support", "predicted"))
    by_chance = (true * (predicted[-1] - predicted) + predicted * (true[-1] - true)).sum(axis=0)
    # An invalid answer is as far from every class as the first class is from the last.
    by_chance = by_chance + values["invalid"] * values["n"] * (len(true) - 1)
    return 1 - divide(values["distance"] * values["n"], by_chance)


def _kappa_quadratic(values: Mapping[str, Any]) -> Any:
    """Returns Cohen's kappa, with each error weighted by the squared distance between its classes."""
    true, predicted = (divide(values[name], values["n"]).T for name in ("support", "predicted"))
    place = np.arange(true.shape[-1])
    centre = (true * place).sum(axis=-1, keepdims=True)
    answered = predicted.sum(axis=-1, keepdims=True)
    by_chance = ((true * answered + predicted) * (place - centre) ** 2).sum(axis=-1)
    by_chance = by_chance + divide(values["invalid"], values["n"]) * place[-1] ** 2
    return 1 - divide(values["squared_distance"], by_chance * values["n"])


DECLARED = (
    _overall(
        "accuracy",
        "correct / n",
        worded_as={"multilabel": "subset_accuracy"},
        two_class="(tp + tn) / n",
        taught=_EVERY_SHAPE,
        aliases=("acc", "akurasi"),
        sources=_SOKOLOVA,
    ),
    _overall("error_rate", "(n - correct) / n", two_class="(fp + fn) / n", higher_is_better=False),
    _share(
        "precision",
        "tp / (tp + fp)",
        reason="never_predicted",
        taught=_EVERY_SHAPE,
        aliases=("ppv", "presisi"),
        sources=_SOKOLOVA,
    ),
    _share(
        "recall",
        "tp / (tp + fn)",
        reason="no_positives",
        taught=_EVERY_SHAPE,
        aliases=("sensitivity", "sensitivitas", "tpr"),
        sources=_SOKOLOVA,
    ),
    _share(
        "specificity",
        "tn / (tn + fp)",
        reason="no_negatives",
        taught=("positive",),
        aliases=("tnr", "spesifisitas"),
        sources=_SOKOLOVA,
    ),
    _share("npv", "tn / (tn + fn)", reason="always_predicted"),
    _share("fpr", "fp / (fp + tn)", reason="no_negatives", higher_is_better=False),
    _share("fnr", "fn / (fn + tp)", reason="no_positives", higher_is_better=False),
    of_a_class(
        "f1",
        "2 * tp / (2 * tp + fp + fn)",
        reason="class_absent",
        taught=_EVERY_SHAPE,
        aliases=("f1_score",),
        textbook=Expression("2 * precision * recall / (precision + recall)"),
        sources=("vanrijsbergen1979",),
    ),
    of_a_class(
        "f_beta",
        "(1 + beta**2) * tp / ((1 + beta**2) * tp + beta**2 * fn + fp)",
        reason="class_absent",
        needs="beta",
        order=2,
        sources=("vanrijsbergen1979",),
    ),
    of_a_class("g_mean", "sqrt(recall * specificity)", reason="one_class"),
    _share("jaccard", "tp / (tp + fp + fn)", reason="class_absent"),
    of_a_class(
        "youden_j",
        "recall + specificity - 1",
        reason="one_class",
        range=(-1, 1),
        printed="decimal",
        sources=("youden1950",),
    ),
    _ratio("lr_positive", "recall / fpr", reason="no_false_positives"),
    _ratio("lr_negative", "fnr / specificity", reason="no_true_negatives", higher_is_better=False),
    _ratio("diagnostic_odds_ratio", "tp * tn / (fp * fn)", reason="empty_error_cell"),
    _share("selection_rate", "(tp + fp) / n", higher_is_better=None, listed=False),
    _of_labels(
        "answered", "valid / n", family="single_label", interval="wilson", listed=False, aliases=("terjawab",)
    ),
    _of_labels(
        "impact_ratio",
        "rate / reference_rate",
        family="contrast",
        interval="combined",
        higher_is_better=None,
        range=(0, inf),
        printed="decimal",
        listed=False,
    ),
    _single_label(
        "balanced_accuracy",
        "sum(recall[k]) / K",
        two_class="(recall + specificity) / 2",
        from_counts=_balanced_accuracy,
        taught=("positive", "classes"),
        sources=("brodersen2010",),
    ),
    _agreement(
        "mcc",
        "(correct * n - sum(support[k] * predicted[k]))"
        " / sqrt((n**2 - sum(support[k]**2)) * (n**2 - sum(predicted[k]**2)))",
        two_class=_MCC,
        from_counts=_mcc,
        textbook=Expression(_MCC),
        reason="constant_labels",
        taught=("positive",),
        sources=("matthews1975", "gorodkin2004"),
    ),
    _agreement("kappa", "(p_o - p_e) / (1 - p_e)", taught=("classes",), sources=("cohen1960",)),
    _weighted_kappa(
        "kappa_linear", "1 - sum(abs(i - j) * O[i, j]) / sum(abs(i - j) * E[i, j])", from_counts=_kappa_linear
    ),
    _weighted_kappa(
        "kappa_quadratic",
        "1 - sum((i - j)**2 * O[i, j]) / sum((i - j)**2 * E[i, j])",
        from_counts=_kappa_quadratic,
    ),
    *(_average(key, "macro", f"sum({key}[k]) / K", sources=_SOKOLOVA) for key in _MICRO),
    _average("f_beta", "macro", "sum(f_beta[k]) / K", needs="beta", listed=True, order=2),
    *(_average(key, "micro", _MICRO[key], reason="no_labels", sources=_SOKOLOVA) for key in _MICRO),
    *(
        _average(key, "weighted", f"sum(support[k] * {key}[k]) / sum(support[k])", reason="no_labels")
        for key in _MICRO
    ),
    _multilabel("hamming_loss", "sum(fp[k] + fn[k]) / (n * K)", higher_is_better=False),
    *(
        _average(
            key, "samples", f"sum({key}[i]) / n", family="multilabel", from_counts=partial(_row_mean, key)
        )
        for key in _MICRO
    ),
)
