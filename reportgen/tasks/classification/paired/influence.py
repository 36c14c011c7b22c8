"""How far each row moves a metric of scores. Two models' influences show how their errors go together."""

from collections.abc import Sequence
from math import sqrt

import numpy as np

from reportgen.contract.registry import METRICS
from reportgen.contract.task import ComparedModel
from reportgen.stats.arrays import Floats
from reportgen.stats.design import Design
from reportgen.tasks.classification.data import ClassificationData
from reportgen.tasks.classification.results.evaluation import Classification
from reportgen.tasks.classification.scores.areas import influence, placements
from reportgen.tasks.classification.scores.ranking import class_sweep, focus_class
from reportgen.tasks.classification.scores.rowwise import row_losses
from reportgen.tasks.classification.scores.sweep import Sweep

Classifier = ComparedModel[ClassificationData, Classification]

LOSSES = ("brier", "log_loss")
# Each metric of ranking, and the area of one class that it is made of.
_AREAS = {
    "roc_auc": "roc_auc",
    "gini": "roc_auc",
    "roc_auc_macro": "roc_auc",
    "roc_auc_weighted": "roc_auc",
    "average_precision": "average_precision",
    "average_precision_macro": "average_precision",
}


def influences(
    predictions: ClassificationData, evaluation: Classification, design: Design, keys: Sequence[str]
) -> dict[str, Floats]:
    """Returns each row's influence on each of these metrics, for the losses and areas among them."""
    values = {
        key: estimate.value
        for key in keys
        if (estimate := evaluation.metrics.get(key)) and estimate.value is not None
    }
    by_key: dict[str, Floats] = {
        key: (row_losses(predictions).by_key[key] - value) / design.total
        for key, value in values.items()
        if key in LOSSES
    }
    shares = {key: class_shares(predictions, evaluation, key) for key in values if key in _AREAS}
    for code in sorted({code for by_code in shares.values() for code in by_code}):
        sweep = class_sweep(predictions, code, design, keep_rows=True)
        areas = evaluation.per_class[predictions.classes[code]].metrics
        for key in (key for key in shares if code in shares[key]):
            area_influence = _auc_influence if _AREAS[key] == "roc_auc" else _average_precision_influence
            row_influence = area_influence(sweep, areas[_AREAS[key]].value or 0.0, design.rows)
            by_key[key] = by_key.get(key, 0) + shares[key][code] * row_influence
    return by_key


def class_shares(predictions: ClassificationData, evaluation: Classification, key: str) -> dict[int, float]:
    """Returns the classes whose areas a metric adds up, and the factor of each."""
    if not METRICS[key].average:
        code = predictions.positive if (focus := focus_class(predictions)) is None else focus
        return {} if code is None else {code: 2 if key == "gini" else 1}
    sizes = {
        code: result.support if METRICS[key].average == "weighted" else 1
        for code, result in enumerate(evaluation.per_class.values())
        if "roc_auc" in result.metrics and result.metrics["roc_auc"].value is not None
    }
    return {code: size / sum(sizes.values()) for code, size in sizes.items()}


def _auc_influence(sweep: Sweep, auc: float, rows: int) -> Floats:
    """Returns each row's influence on an AUC.

    It is scaled so that its sum of squares is DeLong's variance, which divides by one row fewer on each side.
    """
    row_influence = influence(sweep, placements(sweep, rows), auc)
    positive, negative = (sqrt(side.effective / max(side.effective - 1, 1)) for side in sweep.sides)
    row_influence *= negative
    row_influence[sweep.positives.rows] *= positive / negative
    return row_influence


def _average_precision_influence(sweep: Sweep, value: float, rows: int) -> Floats:
    """Returns each row's influence on average precision.

    A row changes the precision at every step at or below its score, and a positive adds its own.
    """
    positives, negatives = sweep.sides
    steps = sweep.all_steps
    called = steps.tp + steps.fp
    leverage = (steps.tp - steps.tp_above) / called**2
    row_influence = np.zeros(rows)
    raised = steps.tp / called - value + np.cumsum(leverage * steps.fp)
    row_influence[positives.rows] = np.repeat(raised, np.diff(steps.ranks.starts))
    lowered = np.append(0, -np.cumsum(leverage * steps.tp))
    row_influence[negatives.rows] = np.repeat(
        lowered, np.diff(steps.ranks.left, prepend=0, append=len(negatives))
    )
    return row_influence / positives.total
