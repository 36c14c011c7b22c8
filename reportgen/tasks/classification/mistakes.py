"""The errors that the model was surest of."""

from typing import Any

import numpy as np

from reportgen.stats.arrays import Codes, Floats
from reportgen.tasks.classification.baseline import label_text
from reportgen.tasks.classification.data import ClassificationData
from reportgen.tasks.classification.labels.estimates import is_right
from reportgen.tasks.classification.results.thresholds import Mistake
from reportgen.tasks.classification.scores.rowwise import probability_of, score_of


def mistakes_of(predictions: ClassificationData, wanted: int) -> tuple[Mistake, ...]:
    """Returns the `wanted` most confident errors; ties, and errors without scores, in file order."""
    if not wanted or predictions.predicted is None:
        return ()
    rows = np.flatnonzero(~is_right(predictions.truth, predictions.predicted))
    wrong = predictions.take(rows)
    assert wrong.predicted is not None
    shown, confidence = _error_confidence(wrong, wrong.predicted)
    # Scores say nothing about an invalid answer, so those come last.
    valid = wrong.predicted < len(wrong.classes) if wrong.invalid else np.ones(len(rows), bool)
    order = (
        np.arange(len(rows))
        if confidence is None
        else np.argsort(np.where(valid, -confidence, np.inf), kind="stable")
    )
    return tuple(
        Mistake(
            row=int(rows[i] + 1 if wrong.lines is None else wrong.lines[i]),
            truth=label_text(wrong, wrong.truth[i]),
            predicted=label_text(wrong, wrong.predicted[i]),
            score=None if shown is None or not valid[i] else float(shown[i]),
            id=None if wrong.ids is None else str(wrong.ids[i]),
            carried=wrong.carried_at(i),
        )
        for i in order[:wanted]
    )


def _error_confidence(wrong: ClassificationData, predicted: Codes) -> tuple[Floats | None, Floats | None]:
    """Returns the score to show for each error, and the one to order them by."""
    scores, cut = wrong.scores, wrong.source.threshold
    if scores is None or not len(predicted):
        return None, None
    columns = scores.by_class
    if not columns:
        return scores.confidence, scores.confidence
    if wrong.multilabel:
        return _surest_wrong_label(wrong, predicted, columns, scores.kind == "probability")
    if scores.kind == "probability" and len(wrong.classes) == 2:
        probability = probability_of(columns, predicted)
        return probability, probability
    if len(columns) > 1:
        score = score_of(columns, predicted)
        return score, score
    # A lone score is sure at both of its ends.
    (score,) = columns.values()
    return score, np.abs(score - (np.median(score) if cut is None else cut))


def _surest_wrong_label(
    wrong: ClassificationData, predicted: Codes, columns: dict[int, Floats], probability: bool
) -> tuple[Floats, Floats]:
    """Returns each row's confidence in its most confident wrong label: to show, and to sort by."""
    surest: Any = np.full(len(predicted), -np.inf)
    assert wrong.sets
    for code, score in columns.items():
        true, given = (wrong.sets.holds(codes, code) for codes in (wrong.truth, predicted))
        for_answer = np.where(given, score, 1 - score if probability else -score)
        surest = np.where(given != true, np.maximum(surest, for_answer), surest)
    return np.where(np.isfinite(surest), surest, 0), surest
