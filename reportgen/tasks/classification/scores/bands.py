"""Two-by-two tables from a score: the rows above a threshold, or within a band, against the outcome."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from reportgen.frozen import Frozen
from reportgen.results.base import Estimate
from reportgen.stats.arrays import Floats
from reportgen.stats.cells import count_cells
from reportgen.stats.chunks import spans
from reportgen.stats.design import Design
from reportgen.tasks.classification.labels.tables import ClusterCounts, Tables, share_estimates
from reportgen.tasks.classification.labels.values import OUTCOMES, Values
from reportgen.tasks.classification.scores.sweep import Side, Sweep


class ScoredRows(Frozen):
    """A score in sorted form, and row by row, which only clusters need."""

    sweep: Sweep
    score: Floats
    is_positive: Callable[[], Any]
    design: Design

    def tables(self, low: Floats, high: Any = np.inf) -> Tables:
        """Returns a table for each `low`, in which the rows with low <= score < high are called positive."""
        ends = np.empty((2, len(low)))
        ends[0], ends[1] = low, high
        positives, negatives = self.sweep.sides
        in_positives, in_negatives = positives.scores.searchsorted(ends), negatives.scores.searchsorted(ends)

        def table(weight_from: Callable[[Side, Any], Any]) -> Values:
            positive, negative = weight_from(positives, in_positives), weight_from(negatives, in_negatives)
            tp, fp = positive[0] - positive[1], negative[0] - negative[1]
            fn, tn = weight_from(positives, 0) - tp, weight_from(negatives, 0) - fp
            return Values(tp=tp, fp=fp, fn=fn, tn=tn, beta=1)

        weight = table(Side.weight_from)
        squared = table(Side.weight_squared_from) if self.design.weighted else weight
        clusters = None if self.design.clusters is None else self._cluster_counts(*ends)
        return Tables(weight, squared, self.design, clusters)

    def rates(self, low: Floats, high: Any = np.inf) -> list[Estimate]:
        """Returns the share of positive rows in each band."""
        return band_rates([self], low, high)[0]

    def prevalence(self) -> Estimate:
        """Returns the share of positive rows among all."""
        return self.rates(np.array([-np.inf]))[0]

    def row_counts(self, low: Floats, high: Floats) -> tuple[list[int], list[int]]:
        """Returns the number of rows in each band, and of positive ones, whatever their weights."""
        positives, negatives = (side.rows_between(low, high) for side in self.sweep.sides)
        return (positives + negatives).tolist(), positives.tolist()

    def _cluster_counts(self, low: Floats, high: Floats) -> ClusterCounts:
        """Returns the way to count these bands' tables for each cluster."""
        edges = np.union1d(low, high)
        steps = np.searchsorted(edges, self.score, "right")
        cells = count_cells([steps, self.is_positive().astype(np.int8)], [len(edges) + 1, 2], self.design)

        def count(amounts: Floats) -> dict[str, Floats]:
            by_step = np.zeros((len(edges) + 1, 2, *amounts.shape[1:]))
            by_step[cells.codes] = amounts
            below = by_step.cumsum(axis=0)  # below[i] holds the rows under edges[i]
            inside = below[np.searchsorted(edges, high)] - below[np.searchsorted(edges, low)]
            outside = below[-1] - inside
            return {"tp": inside[:, 1], "fp": inside[:, 0], "fn": outside[:, 1], "tn": outside[:, 0]}

        return ClusterCounts(cells, count, lambda counts: Values(counts, beta=1))


def band_rates(parts: Sequence[ScoredRows], low: Floats, high: Any) -> list[list[Estimate]]:
    """Returns for each part the share of positive rows in each band. The parts have one kind of design."""
    tables = [part.tables(low, high) for part in parts]
    if any(part.clusters for part in tables):
        return [share_estimates(["precision"], part)["precision"] for part in tables]
    weight = squared = _stacked([part.weight for part in tables])
    if parts[0].design.weighted:
        squared = _stacked([part.weight_squared for part in tables])
    rates = share_estimates(["precision"], Tables(weight, squared, parts[0].design))["precision"]
    return [rates[span] for span in spans(len(rates), len(low))]


def _stacked(tables: Sequence[Values]) -> Values:
    return Values({name: np.array([table[name] for table in tables]) for name in OUTCOMES})
