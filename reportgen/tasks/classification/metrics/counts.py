"""One counting pass turns rows into cells. Every metric of labels, and every draw of it, comes from those."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np

from reportgen.predictions import Codes, Floats
from reportgen.stats.chunks import CHUNK, in_parallel, spans
from reportgen.stats.design import Design
from reportgen.stats.intervals import divide
from reportgen.tasks.classification.metrics.values import Values

# More clusters than this are pooled at random, which keeps their variance and bounds the cost of a draw.
_MOST_CLUSTERS = 1000


class Incidence:
    """A sparse matrix that adds source `sources[i]`, times `factors[i]`, into target `targets[i]`."""

    def __init__(self, targets: Codes, sources: Codes, size: int, factors: Floats | None = None) -> None:
        order = np.argsort(targets, kind="stable")
        self.size = size
        self.sources = sources[order]
        self._factors = None if factors is None else factors[order]
        self._targets, self._starts = np.unique(targets[order], return_index=True)

    def __call__(self, amounts: Floats) -> Floats:
        """`amounts` holds sources on its first axis, and any draws on its second."""
        terms = amounts[self.sources]
        if self._factors is not None:
            terms = (terms.T * self._factors).T
        sums = np.zeros((self.size, *amounts.shape[1:]))
        sums[self._targets] = np.add.reduceat(terms, self._starts, axis=0)
        return sums


@dataclass(frozen=True)
class Cells:
    """The combinations of codes that occur, in rising order, with the rows' summed mass and square."""

    codes: tuple[Codes, ...]  # for each column counted, its code in each cell
    mass: Floats
    square: Floats
    from_clusters: Incidence | None = None  # a weight for each cluster -> the mass of each cell
    cluster_count: int = 0


def count_cells(columns: Sequence[Codes], sizes: Sequence[int], design: Design) -> Cells:
    """Cross any columns of codes, such as truth with the predictions of one model or of two."""
    keys, mass, square = _cross(columns, sizes, design)
    codes = np.unravel_index(keys, sizes)
    if design.clusters is None:
        return Cells(codes, mass, square)
    clusters, count = design.clusters, min(design.cluster_count, _MOST_CLUSTERS)
    if design.cluster_count > count:
        clusters = (np.random.default_rng(0).permutation(design.cluster_count) % count)[clusters]
    pairs, pair_mass, _ = _cross([*columns, clusters], [*sizes, count], design)
    from_clusters = Incidence(np.searchsorted(keys, pairs // count), pairs % count, len(keys), pair_mass)
    return Cells(codes, mass, square, from_clusters, count)


def _cross(columns: Sequence[Codes], sizes: Sequence[int], design: Design) -> tuple[Any, Any, Any]:
    size = prod(sizes)

    def count(rows: slice) -> tuple[Any, Any, Any]:
        keys = columns[0][rows].astype(np.int64)
        for column, width in zip(columns[1:], sizes[1:], strict=True):
            keys *= width
            keys += column[rows].astype(np.int64, copy=False)
        return _summed(keys, size, design.mass_of(rows), design.square_of(rows))

    parts = in_parallel(count, spans(design.rows, 4 * CHUNK))
    if len(parts) == 1:
        return parts[0]
    keys, mass, square = (np.concatenate(part) for part in zip(*parts, strict=True))
    return _summed(keys, size, mass, square)


def _summed(keys: Codes, size: int, mass: Floats | None, square: Floats | None) -> tuple[Any, Any, Any]:
    if size <= 4 * len(keys):
        rows = np.bincount(keys)
        found = kept = np.flatnonzero(rows)
    else:
        found, keys, rows = np.unique(keys, return_inverse=True, return_counts=True)
        kept = np.arange(len(found))
    if mass is None:
        counted = rows[kept].astype(np.float64)
        return found, counted, counted
    return found, np.bincount(keys, mass)[kept], np.bincount(keys, square)[kept]


def label_sets(*arrays: Codes) -> tuple[Codes, Codes]:
    """Number the distinct rows of some 0/1 arrays, side by side: each row's number, and a row for each."""
    packed = np.hstack([np.packbits(array, axis=1) for array in arrays])
    words = np.ascontiguousarray(np.pad(packed, ((0, 0), (0, -packed.shape[1] % 4)))).view(">u4")
    numbers = np.zeros(len(words), np.int64)
    for word in words.T:
        _, numbers = np.unique(numbers << 32 | word, return_inverse=True)
    examples = np.empty(numbers.max() + 1, np.int64)
    examples[numbers] = np.arange(len(numbers))
    return numbers, examples


@dataclass(frozen=True)
class Tally:
    """Turns an amount for each cell, counted or drawn, into the counts that formulas name."""

    by_class: dict[str, Incidence]  # tp, fp and fn
    # What one row of each cell adds to a total. The totals of MERITS grow by 1 for a row that is right.
    per_cell: dict[str, Floats]
    seen: Codes  # the classes that averages run over
    beta: float = 1

    def counts(self, amounts: Floats) -> dict[str, Any]:
        totals = {name: np.einsum("c,c...->...", row, amounts) for name, row in self.per_cell.items()}
        return totals | {name: add(amounts) for name, add in self.by_class.items()}

    def values(self, counts: dict[str, Any]) -> Values:
        tn = counts["n"] - counts["tp"] - counts["fp"] - counts["fn"]
        # Sums of weights leave rounding noise where the answer is zero.
        tn[tn < 1e-13 * counts["n"]] = 0
        return Values(counts, tn=tn, K=len(self.seen), beta=self.beta)

    def __call__(self, amounts: Floats) -> Values:
        return self.values(self.counts(amounts))


MERITS = ("correct", "row_precision", "row_recall", "row_f1")


def tally_of(
    truth: Codes, predicted: Codes, classes: int, beta: float | None = None, ordered: bool = False
) -> Tally:
    """From the labels of each cell: codes, or for multilabel data 0/1 arrays of cells by classes."""
    if truth.ndim == 2:
        return _multilabel_tally(truth.astype(bool), predicted.astype(bool), beta or 1)
    correct = truth == predicted
    right, wrong = np.flatnonzero(correct), np.flatnonzero(~correct)
    by_class = {
        "tp": Incidence(truth[right], right, classes),
        "fp": Incidence(predicted[wrong], wrong, classes),
        "fn": Incidence(truth[wrong], wrong, classes),
    }
    per_cell = {"n": np.ones(len(truth)), "correct": correct.astype(np.float64)}
    if ordered:
        distance = np.abs(truth.astype(np.float64) - predicted)
        per_cell |= {"distance": distance, "squared_distance": distance**2}
    seen = np.flatnonzero(np.bincount(np.concatenate([truth, predicted])))
    return Tally(by_class, per_cell, seen, beta or 1)


def _multilabel_tally(truth: Any, predicted: Any, beta: float) -> Tally:
    classes = truth.shape[1]
    outcomes = {"tp": truth & predicted, "fp": ~truth & predicted, "fn": truth & ~predicted}
    by_class = {}
    for name, found in outcomes.items():
        labels, cells = np.nonzero(found.T)
        by_class[name] = Incidence(labels, cells, classes)
    rows = Values({name: found.sum(axis=1) for name, found in outcomes.items()})
    per_cell = {"n": np.ones(len(truth)), "correct": (rows["fp"] + rows["fn"] == 0).astype(np.float64)}
    per_cell |= {f"row_{key}": np.nan_to_num(rows[key]) for key in ("precision", "recall", "f1")}
    return Tally(by_class, per_cell, np.arange(classes), beta)


def row_weight(mass: Any, square: Any, otherwise: Any) -> Any:
    """The typical weight of the rows that were summed, or `otherwise` where there are none."""
    return np.where((mass > 0) & (square > 0), divide(square, mass), otherwise)
