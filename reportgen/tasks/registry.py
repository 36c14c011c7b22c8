"""Every metric, by key."""

from typing import Any

from reportgen.tasks.classification.metrics import labels, scores
from reportgen.tasks.expression import Expression
from reportgen.tasks.metric import Metric

__all__ = ["METRICS", "PER_CLASS_KEYS", "Metric", "Values"]

METRICS: dict[str, Metric] = {
    metric.key: metric
    for metric in (
        *labels.OVERALL,
        *labels.PER_CLASS,
        *labels.SINGLE_LABEL,
        *labels.AVERAGES,
        *labels.ORDERED,
        *labels.MULTILABEL,
        *scores.RANKING,
        *scores.PROBABILITY,
        *scores.CALIBRATION,
    )
}
PER_CLASS_KEYS = (*(metric.key for metric in labels.PER_CLASS), "roc_auc", "average_precision")

_TERMS = {
    "n": Expression("tp + fp + fn + tn"),
    "correct": Expression("tp + tn"),
    "support": Expression("tp + fn"),
    "predicted": Expression("tp + fp"),
    "p_o": Expression("correct / n"),
    "p_e": Expression("sum(support[k] * predicted[k]) / n**2"),
}


class Values(dict[str, Any]):
    """Counts by name. Any metric of labels can be looked up too, and is worked out on first use.

    For two-by-two tables, tp, fp, fn and tn are enough. Metrics over all classes also need the
    number of rows `n`, of `correct` rows, and of classes `K`.
    """

    def __missing__(self, key: str) -> Any:
        if key in _TERMS:
            self[key] = _TERMS[key].evaluate(self)
        else:
            metric = METRICS[key]
            self[key] = (metric.function or metric.formula.evaluate)(self)
        return self[key]
