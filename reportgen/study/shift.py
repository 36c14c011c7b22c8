"""How far the class shares and the scores have moved between two results, from what they store."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from reportgen.predictions import Floats
from reportgen.results.classification import Classification, Histogram
from reportgen.results.comparison import Shift

_BINS = 10


def psi_band(psi: float) -> Literal["small", "moderate", "large"]:
    """The conventional reading of a population stability index."""
    return "small" if psi < 0.1 else "moderate" if psi < 0.25 else "large"


def shift(before: Classification, after: Classification) -> Shift:
    labels = list(dict.fromkeys([*before.classes, *after.classes]))
    supports = [
        [side.per_class[label].support if label in side.per_class else 0 for label in labels]
        for side in (before, after)
    ]
    rows = before.n, after.n
    scores = [stability_index(*binned, *rows) for binned in _binned_scores(before, after)]
    return Shift(
        stability_index(supports[0], supports[1], *rows), sum(scores) / len(scores) if scores else None
    )


def stability_index(
    before: Sequence[float] | Floats, after: Sequence[float] | Floats, rows_before: int, rows_after: int
) -> float:
    """The PSI of two sets of counts. An empty bin counts as half a row, but never as the fuller one."""
    old, new = (np.asarray(counts, float) / (sum(counts) or 1) for counts in (before, after))
    used = (old > 0) | (new > 0)
    old, new = old[used], new[used]
    old, new = (
        np.where(own > 0, own, np.minimum(0.5 / rows, other))
        for own, other, rows in ((old, new, rows_before), (new, old, rows_after))
    )
    return float(np.sum((new - old) * np.log(new / old)))


def _binned_scores(before: Classification, after: Classification) -> list[tuple[Floats, Floats]]:
    """The positive class's score, or else each class's, or else the confidence, in bins that both share."""
    if before.score_kind != after.score_kind:
        return []
    shared = {
        label: (old.ranking.histogram, new.ranking.histogram)
        for label, old in before.per_class.items()
        if old.ranking and (new := after.per_class.get(label)) and new.ranking
    }
    if before.positive in shared:
        shared = {before.positive: shared[before.positive]}
    if not shared and before.calibration and after.calibration:
        old_counts, new_counts = (
            np.reshape(side.histogram, (_BINS, -1)).sum(axis=1)
            for side in (before.calibration, after.calibration)
        )
        return [(old_counts, new_counts)] if before.calibration.label == after.calibration.label else []
    return [(_rebinned(old, old.edges), _rebinned(new, old.edges)) for old, new in shared.values()]


def _rebinned(histogram: Histogram, edges: Sequence[float]) -> Floats:
    """Rows are taken to be spread evenly within a stored bin, and the outer bins have no end."""
    cuts = edges[1:-1] if len(edges) < 2 * _BINS else edges[2:-1:2]
    running = np.cumsum([0, *np.add(histogram.positives, histogram.negatives)])
    counts: Floats = np.diff([0, *np.interp(cuts, histogram.edges, running), running[-1]])
    return counts
