"""The classes and the scores of two stored results, counted in bins that both share."""

from collections.abc import Sequence

import numpy as np

from reportgen.predictions import Floats
from reportgen.results.classification import Classification, Histogram
from reportgen.tasks.task import Binned

_BINS = 10


def distributions(before: Classification, after: Classification) -> tuple[Binned, list[Binned]]:
    labels = list(dict.fromkeys([*before.classes, *after.classes]))
    old, new = (
        [side.per_class[label].support if label in side.per_class else 0 for label in labels]
        for side in (before, after)
    )
    return (old, new), _binned_scores(before, after)


def _binned_scores(before: Classification, after: Classification) -> list[Binned]:
    """The positive class's score, or else each class's, or else the confidence."""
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
