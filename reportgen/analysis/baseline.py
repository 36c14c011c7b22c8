"""What always giving the commonest answer would score, and whether the model is shown to beat it."""

from math import isnan
from typing import Any

import numpy as np

from reportgen.analysis.intervals import estimate
from reportgen.analysis.labels import class_keys, is_right, overall_keys
from reportgen.analysis.measure import Measured
from reportgen.analysis.significance import mcnemar_mid_p, paired_limits
from reportgen.metrics.chunks import dot
from reportgen.metrics.counts import label_sets, tally_of
from reportgen.metrics.distributions import ALPHA
from reportgen.options import Options
from reportgen.predictions import Predictions
from reportgen.results.evaluation import Baseline


def baseline_of(predictions: Predictions, measured: Measured, options: Options) -> Baseline:
    counted, design, classes = measured.counted, measured.design, predictions.classes
    scored = _scored(predictions, measured)
    if counted is None:
        return Baseline("" if predictions.multilabel else classes[int(measured.support.argmax())], scored)
    answer: Any = int(measured.support.argmax())
    if predictions.multilabel:
        sets, examples = label_sets(counted.truth)
        answer = counted.truth[examples[np.bincount(sets, counted.cells.mass).argmax()]]
    always = np.broadcast_to(answer, counted.truth.shape)
    values = tally_of(counted.truth, always, len(classes), options.beta, options.ordered)(counted.cells.mass)
    # Averaged over the same classes as the model's, so that the two can be compared.
    values["K"] = counted.mass["K"]
    metrics = {key: float(values[key]) for key in overall_keys(predictions.multilabel, options)}
    if predictions.positive is not None:
        metrics |= {key: float(values[key][predictions.positive]) for key in class_keys(options)}

    gained = 1.0 * is_right(counted.truth, counted.predicted) - is_right(counted.truth, always)
    gain = dot(counted.cells.mass, gained) / design.total

    def residuals() -> Any:
        assert predictions.predicted is not None
        truth = predictions.truth
        return is_right(truth, predictions.predicted) - gain - is_right(truth, answer)

    # Only the rows where the two disagree bear on the test, so it is their weights that matter.
    differ = gained != 0
    mass, square = counted.cells.mass[differ], counted.cells.square[differ]
    scale = mass.sum() / square.sum() if mass.any() else design.kish / design.total
    scale /= design.inflation(residuals)
    fixed, broken = (float(mass[gained[differ] == sign].sum() * scale) for sign in (1, -1))
    p = mcnemar_mid_p(fixed, broken)
    return Baseline(
        label_text(classes, answer),
        {key: None if isnan(value) else value for key, value in metrics.items()} | scored,
        estimate(
            gain, paired_limits(fixed, broken, design.total * scale), "bonett_price", design.total, (-1, 1)
        ),
        p,
        gain > 0 and p < ALPHA,
    )


def label_text(classes: tuple[str, ...], label: Any) -> str:
    """The name of a class's code, or of a 0/1 row of labels."""
    return ", ".join(classes[code] for code in np.flatnonzero(label)) if np.ndim(label) else classes[label]


def _scored(predictions: Predictions, measured: Measured) -> dict[str, float | None]:
    """The same score for every row ranks by chance, and its precision is the class's share."""
    share, ranked = measured.support / measured.design.total, measured.ranked
    found: dict[str, float | None] = {}
    for key, model in measured.evaluation.metrics.items():
        if not key.startswith(("roc_auc", "average_precision")):
            continue
        if model.value is None:
            found[key] = None
        elif key == "average_precision":
            found[key] = float(share[predictions.positive])
        elif key == "average_precision_macro":
            used = [
                code for code, own in sorted(ranked.per_class.items()) if own["roc_auc"].value is not None
            ]
            found[key] = float(share[used].mean())
        else:
            found[key] = 0.5
    return found | (measured.losses.baseline if measured.losses else {})
