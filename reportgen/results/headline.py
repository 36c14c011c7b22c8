"""The few metrics that stand for a result, wherever there is room for only a few."""

from reportgen.results.classification import Classification

_POSITIVE = ("accuracy", "precision", "recall", "f1", "balanced_accuracy", "roc_auc")
_ALIKE = ("accuracy", "precision_macro", "recall_macro", "f1_macro", "roc_auc_macro")
_MULTILABEL = ("accuracy", "f1_macro", "f1_micro", "hamming_loss", "roc_auc_macro")
_RANKING = ("roc_auc", "average_precision", "roc_auc_macro", "average_precision_macro")


def headline_keys(evaluation: Classification) -> list[str]:
    if "accuracy" not in evaluation.metrics:
        keys: tuple[str, ...] = _RANKING[:2] if "roc_auc" in evaluation.metrics else _RANKING[2:]
    elif evaluation.multilabel:
        keys = _MULTILABEL
    else:
        keys = _ALIKE if evaluation.positive is None else _POSITIVE
    return [key for key in keys if key in evaluation.metrics]
