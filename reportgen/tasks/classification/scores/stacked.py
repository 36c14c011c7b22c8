"""The areas of many classes on few rows, as one array: a sweep for each would spend its time in Python.

For independent rows that each count once. It gives what `areas` and `average_precision` give.
"""

from typing import Any, NamedTuple

import numpy as np

from reportgen.predictions import Floats


class Stacked(NamedTuple):
    """The first four have a value for each class, and the rest are classes by rows."""

    roc_auc: Floats
    variance: Floats  # NaN where a side has a single row
    average_precision: Floats
    bias: Floats  # of the average precision
    moved: Floats  # each row's influence on the AUC
    placed: Floats  # its placement, with a positive's counted in the `mass` of the negatives


def stacked(scores: Floats, positive: Any, mass: Floats) -> Stacked:
    """`scores` and `positive` are classes by rows, and each class has rows on both sides."""
    classes, rows = scores.shape
    order = np.argsort(scores, axis=1)
    each = np.arange(classes)[:, None]
    scores, positive, place = scores[each, order], positive[each, order], np.arange(rows)
    # Where each row's run of equal scores starts, and where the next one does.
    changes = np.ones((classes, rows + 1), bool)
    changes[:, 1:-1] = scores[:, 1:] != scores[:, :-1]
    start = np.maximum.accumulate(np.where(changes[:, :-1], place, 0), axis=1)
    end = np.minimum.accumulate(np.where(changes[:, 1:], place + 1, rows)[:, ::-1], axis=1)[:, ::-1]

    def below(amounts: Any) -> tuple[Floats, Floats]:
        """The amount with a lower score, and the same with half of the ties."""
        running = np.zeros((classes, rows + 1))
        np.cumsum(amounts, axis=1, out=running[:, 1:])
        lower = running[each, start]
        return lower, (lower + running[each, end]) / 2

    def mean(values: Floats) -> Floats:
        return np.asarray((values * positive).sum(axis=1) / positives[:, 0])

    positives = positive.sum(axis=1, keepdims=True)
    lower, halfway = below(positive)
    placed = np.where(positive, ((start + end) / 2 - halfway) / (rows - positives), 1 - halfway / positives)
    auc, side = mean(placed), np.where(positive, positives, rows - positives)
    moved = (placed - auc[:, None]) / side
    variance = (moved**2 * side / np.where(side > 1, side - 1, np.nan)).sum(axis=1)
    called, tp = rows - start, positives - lower
    placed = np.where(positive, below(mass[order] * ~positive)[1], placed)
    as_given = np.empty((2, classes, rows))
    as_given[:, each, order] = moved, placed
    return Stacked(auc, variance, mean(tp / called), mean((called - tp) / called**2), *as_given)
