"""What always giving the commonest answer would score, and whether the model is shown to beat it."""

from math import isnan, sqrt
from typing import Any

import numpy as np

from reportgen.contract.registry import METRICS
from reportgen.results.base import Estimate
from reportgen.settings.analysis import AnalysisSettings
from reportgen.stats.arrays import Codes, Floats
from reportgen.stats.design import Design
from reportgen.stats.distributions import ALPHA, Z
from reportgen.stats.intervals import estimate, spread
from reportgen.stats.significance import paired_shares
from reportgen.tasks.classification.data import ClassificationData
from reportgen.tasks.classification.labels.estimates import (
    Counted,
    class_keys,
    is_right,
    overall_keys,
    tally_for,
)
from reportgen.tasks.classification.measure import Measured
from reportgen.tasks.classification.results.evaluation import Baseline, Classification


def baseline_of(evaluation: Classification, measured: Measured, options: AnalysisSettings) -> Baseline:
    """Returns the metrics of always giving the commonest answer, and the model's gain over that."""
    predictions, counted, weights = measured.predictions, measured.counted, measured.support
    classes, scored = predictions.classes, _constant_score_metrics(evaluation, measured)
    answer = int(weights.argmax())
    if counted is None:
        return Baseline("" if predictions.multilabel else classes[answer], scored)
    if predictions.multilabel:
        weights = np.asarray(np.bincount(counted.truth, counted.cells.weight), np.float64)
        answer = int(weights.argmax())
        weights = weights[np.unique(counted.truth)]
    always = np.broadcast_to(answer, counted.truth.shape)
    values = tally_for(predictions, counted.truth, always, options)(counted.cells.weight)
    # Averaged over the same classes as the model's, so that the two can be compared.
    values["K"] = counted.weight["K"]
    metrics = {key: float(values[key]) for key in overall_keys(predictions.multilabel, options)}
    if predictions.positive is not None:
        metrics |= {key: float(values[key][predictions.positive]) for key in class_keys(options)}
    defined = {key: None if isnan(value) else value for key, value in metrics.items()}
    gain, p = _gain(predictions, counted, measured.design, answer, weights)
    return Baseline(
        label_text(predictions, answer), defined | scored, gain, p, spread(gain)[0] > 0 and p < ALPHA
    )


def _gain(
    predictions: ClassificationData, counted: Counted, design: Design, answer: Any, weights: Floats
) -> tuple[Estimate, float]:
    """Returns the model's accuracy minus that of always giving `answer`, and a paired test's p-value."""

    def gained(truth: Codes, predicted: Any) -> Any:
        return 1.0 * is_right(truth, predicted) - is_right(truth, answer)

    signs = gained(counted.truth, counted.predicted)
    test = paired_shares(
        counted.cells, signs, lambda: gained(predictions.truth, predictions.predicted), design
    )
    (low, high), scale = test.limits, test.rows_per_weight
    # Among classes of about one size the commonest is only the luckiest, which flatters the baseline.
    top = weights.max()
    luck = (top - weights[weights >= top - Z * sqrt(2 * top / scale)].mean()) / design.total
    return estimate(test.gap, (low, high + luck), "bonett_price", design.total, (-1, 1)), test.p


def label_text(predictions: ClassificationData, code: int) -> str:
    """Returns the name of a class, of an invalid answer, or of a set of labels."""
    names = predictions.classes + predictions.invalid
    return ", ".join(names[label] for label in predictions.sets[code]) if predictions.sets else names[code]


def _constant_score_metrics(evaluation: Classification, measured: Measured) -> dict[str, float | None]:
    """Returns the score metrics of a constant score: it ranks by chance, at the class's share."""
    predictions, ranked = measured.predictions, measured.ranked
    share = measured.support / measured.design.total
    values: dict[str, float | None] = {}
    for key, model in evaluation.metrics.items():
        if METRICS[key].family != "ranking" or key == "gini":
            continue
        if model.value is None:
            values[key] = None
        elif key == "average_precision":
            values[key] = float(share[predictions.positive])
        elif key == "average_precision_macro":
            used = [
                code
                for code, metrics in sorted(ranked.per_class.items())
                if metrics["roc_auc"].value is not None
            ]
            values[key] = float(share[used].mean())
        else:
            values[key] = 0.5
    return values | (measured.losses.baseline if measured.losses else {})
