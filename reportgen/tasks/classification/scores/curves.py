"""Curves and histograms, thinned to what a pixel can show."""

from typing import Any

import numpy as np

from reportgen.stats.arrays import Floats
from reportgen.stats.intervals import as_counts
from reportgen.tasks.classification.results.evaluation import Curve, Histogram, Ranking
from reportgen.tasks.classification.scores.cuts import bound_above, cut_at, round_grid
from reportgen.tasks.classification.scores.sweep import Sweep

_POINTS = 250
_PIXELS = 500
_BINS = 20


def ranking(ranked: Sweep, shown: Sweep, probability: bool, *, with_reach: bool) -> Ranking:
    """Returns a class's ROC curve, precision-recall curve and histogram.

    `shown` holds the scores as the reader knows them; `ranked` may hold logits that order them better.
    """
    reach = _reach(shown, probability) if with_reach else None
    return Ranking(_roc(ranked), _precision_recall(ranked), _histogram(shown, probability), reach)


def _reach(sweep: Sweep, probability: bool) -> Curve:
    """Returns the share of the rows at or above each of some round thresholds."""
    thresholds = np.unique(round_grid(sweep, _BINS, probability))
    shares = sum(side.at_least(thresholds) for side in sweep.sides) / sweep.total
    return Curve(tuple(thresholds.tolist()), tuple(np.round(shares, 6).tolist()))


def _roc(sweep: Sweep) -> Curve:
    thresholds = np.unique(np.concatenate([side.quantiles(_POINTS) for side in sweep.sides]))[::-1]
    # Both ends of each score's step, so that a block of ties is drawn as its true diagonal.
    y, x = (
        np.column_stack([side.above(thresholds), side.at_least(thresholds)]).ravel() / side.total
        for side in sweep.sides
    )
    pixels = np.round(np.array([x, y]) * _PIXELS)
    moved = np.concatenate([[True], np.diff(pixels).any(axis=0)[:-1], [True]])
    x, y = x[moved], y[moved]
    turns = np.concatenate([[True], (x[:-2] != x[2:]) & (y[:-2] != y[2:]), [True]])
    return _curve(x[turns], y[turns])


def _precision_recall(sweep: Sweep) -> Curve:
    thresholds = sweep.positives.quantiles(_POINTS)[::-1]
    tp, fp = (side.at_least(thresholds) for side in sweep.sides)
    precision = tp / (tp + fp)
    return _curve(np.append(0, tp / sweep.positives.total), np.append(precision[0], precision))


def _curve(x: Floats, y: Floats) -> Curve:
    return Curve(tuple(x.round(6).tolist()), tuple(y.round(6).tolist()))


def _histogram(sweep: Sweep, probability: bool) -> Histogram:
    edges = np.arange(_BINS + 1) / _BINS if probability else _raw_edges(sweep)
    # A bin holds its lower edge, as a threshold does.
    counts = (-np.diff([side.total, *side.at_least(edges[1:-1]), 0]) for side in sweep.sides)
    return Histogram(tuple(edges.tolist()), *map(as_counts, counts))


def _raw_edges(sweep: Sweep) -> Any:
    """Returns the edges of the histogram of a score that is no probability."""
    low, high = sweep.extent
    sample = np.concatenate([side.quantiles(_POINTS) for side in sweep.sides])
    if high - low <= 2 * _BINS and (sample == sample.round()).all():
        # A rating scale gets one bar for each grade.
        return low - 0.5 + np.arange(high - low + 2)
    start, end = cut_at(sweep, low, False), bound_above(sweep, high, False)
    return np.array([low - 0.5, low + 0.5]) if low == high == end else np.linspace(start, end, _BINS + 1)
