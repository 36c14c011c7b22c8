"""What a row's own scores say about it: its losses, and the rank of its true class."""

from typing import NamedTuple

import numpy as np

from reportgen.stats.arrays import Codes, Floats
from reportgen.tasks.classification.data import ClassificationData

# As in scikit-learn: a probability of 0 for the true class would make the log loss infinite.
SMALLEST_PROBABILITY = 2.0**-52


def score_of(columns: dict[int, Floats], labels: Codes, rows: slice = slice(None)) -> Floats:
    """Returns each row's score for the class that `labels` gives it."""
    chosen = labels[rows]
    scores = np.zeros(len(chosen))
    for code, column in columns.items():
        picked = np.flatnonzero(chosen == code)
        scores[picked] = column[rows][picked]
    return scores


def probability_of(columns: dict[int, Floats], labels: Codes, rows: slice = slice(None)) -> Floats:
    """Returns `score_of`, where a lone column also gives the other class's probability."""
    if len(columns) > 1:
        return score_of(columns, labels, rows)
    ((code, column),) = columns.items()
    probability: Floats = np.abs(column[rows] - (labels[rows] != code))
    return probability


class RowLosses(NamedTuple):
    by_key: dict[str, Floats]  # each row's `brier` and `log_loss`
    clipped: int  # how many rows gave their true class no chance


def row_losses(predictions: ClassificationData, rows: slice = slice(None)) -> RowLosses:
    """Returns the Brier score and log loss of each of these rows."""
    assert predictions.scores is not None
    columns = predictions.scores.by_class
    truth, sets = predictions.truth[rows], predictions.sets
    if sets:
        # Each label is a yes or no of its own, and a row's loss is the mean of theirs.
        brier, log_loss, is_clipped = np.zeros(len(truth)), np.zeros(len(truth)), np.zeros(len(truth), bool)
        for code, column in columns.items():
            of_truth = np.abs(column[rows] - ~sets.holds(truth, code))
            is_clipped |= of_truth < SMALLEST_PROBABILITY
            brier += np.square(1 - of_truth)
            log_loss += _log_loss(of_truth)
        brier, log_loss = brier / len(columns), log_loss / len(columns)
    else:
        of_truth = probability_of(columns, predictions.truth, rows)
        is_clipped, brier = of_truth < SMALLEST_PROBABILITY, _brier(columns, of_truth, rows)
        log_loss = _log_loss(of_truth)
    counts = predictions.counts
    clipped = np.count_nonzero(is_clipped) if counts is None else counts[rows][is_clipped].sum()
    return RowLosses({"brier": brier, "log_loss": log_loss}, int(clipped))


def _brier(columns: dict[int, Floats], of_truth: Floats, rows: slice) -> Floats:
    """Returns each row's Brier score, given the probability of its true class."""
    brier = np.square(1 - of_truth)
    if len(columns) > 1:
        others = -np.square(of_truth)
        for column in columns.values():
            others += np.square(column[rows])
        brier += np.maximum(others, 0)
        if len(columns) == 2:
            brier /= 2
    return brier


def _log_loss(of_truth: Floats) -> Floats:
    """Returns minus the logarithm of the probabilities, in their own array."""
    of_truth.clip(SMALLEST_PROBABILITY, 1 - SMALLEST_PROBABILITY, out=of_truth)
    return np.negative(np.log(of_truth, out=of_truth), out=of_truth)


def rank_of_truth(columns: dict[int, Floats], truth: Codes, rows: slice = slice(None)) -> Codes:
    """Returns how many classes outscore the true one. As in scikit-learn, a tie goes to the later class."""
    of_truth, labels = score_of(columns, truth, rows), truth[rows]
    ahead = np.zeros(len(of_truth), np.int32)
    for code, column in columns.items():
        score = np.ascontiguousarray(column[rows])
        ahead += (score > of_truth) | ((score == of_truth) & (labels < code))
    return ahead
