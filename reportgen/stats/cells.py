"""One counting pass turns rows into cells: the combinations of codes that occur."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from math import prod
from typing import Any

import numpy as np

from reportgen.frozen import Frozen
from reportgen.stats.arrays import Codes, Floats
from reportgen.stats.chunks import CHUNK, in_parallel, spans
from reportgen.stats.design import Design
from reportgen.stats.intervals import divide

# More clusters than this are pooled at random, which keeps their variance and bounds the cost of a draw.
_MOST_CLUSTERS = 1000
# From this many entries, SciPy's product saves more time than loading it takes.
_FEWEST_FOR_SCIPY = 20_000
_BATCH = 1_000_000


class Incidence:
    """A sparse matrix that adds source `sources[i]`, times `factors[i]`, into target `targets[i]`."""

    def __init__(self, targets: Codes, sources: Codes, size: int, factors: Floats | None = None) -> None:
        # A stable sort of narrow integers is a radix sort.
        order = targets.astype(np.min_scalar_type(size)).argsort(kind="stable")
        self.size = size
        self.sources = sources[order]
        self._factors = None if factors is None else factors[order]
        sizes = np.bincount(targets, minlength=size)
        self._bounds = np.concatenate([[0], sizes.cumsum()])
        self._targets = sizes.nonzero()[0]

    def __call__(self, amounts: Floats) -> Floats:
        """Returns each target's sum. `amounts` has the sources on its first axis, and then any draws."""
        if amounts.ndim == 2 and len(self.sources) >= _FEWEST_FOR_SCIPY:
            product: Floats = self._matrix @ amounts[: self._matrix.shape[1]]
            return product
        terms = amounts[self.sources]
        if self._factors is not None:
            terms = (terms.T * self._factors).T
        sums = np.zeros((self.size, *amounts.shape[1:]))
        if amounts.ndim == 2 and amounts.shape[1] > 20 * self.size:  # `reduceat` is slow on long rows
            for target, (start, end) in enumerate(pairwise(self._bounds.tolist())):
                terms[start:end].sum(axis=0, out=sums[target])
        else:
            sums[self._targets] = np.add.reduceat(terms, self._bounds[self._targets], axis=0)
        return sums

    def columns(self, sources: slice) -> Floats:
        """Returns the matrix's columns for a run of sources, as a dense array."""
        targets = np.repeat(np.arange(self.size), np.diff(self._bounds))
        wanted = (self.sources >= sources.start) & (self.sources < sources.stop)
        dense = np.zeros((self.size, sources.stop - sources.start))
        factors = 1 if self._factors is None else self._factors[wanted]
        np.add.at(dense, (targets[wanted], self.sources[wanted] - sources.start), factors)
        return dense

    @cached_property
    def _matrix(self) -> Any:
        from scipy.sparse import csr_array

        factors = np.ones(len(self.sources)) if self._factors is None else self._factors
        return csr_array((factors, self.sources, self._bounds))


class Cells(Frozen):
    """The combinations of codes that occur, rising, with the sums of weights and their squares."""

    codes: tuple[Codes, ...]  # for each column counted, its code in each cell
    weight: Floats
    weight_squared: Floats
    from_clusters: Incidence | None = None  # a weight for each cluster -> the weight of each cell
    cluster_count: int = 0

    def by_cluster(self) -> Iterator[Floats]:
        """Yields each cluster's weight in each cell, as cells by clusters, in batches of bounded size."""
        assert self.from_clusters is not None
        for clusters in spans(self.cluster_count, max(1, _BATCH // len(self.weight))):
            yield self.from_clusters.columns(clusters)


def count_cells(columns: Sequence[Codes], sizes: Sequence[int], design: Design) -> Cells:
    """Returns the cross-tabulation of columns of codes, such as the truth and a model's predictions."""
    keys, weight, weight_squared = _cross(columns, sizes, design)
    codes = np.unravel_index(keys, sizes)
    if design.clusters is None:
        return Cells(codes, weight, weight_squared)
    clusters, count = design.clusters, min(design.cluster_count, _MOST_CLUSTERS)
    if design.cluster_count > count:
        clusters = (np.random.default_rng(0).permutation(design.cluster_count) % count)[clusters]
    pairs, pair_weight, _ = _cross([*columns, clusters], [*sizes, count], design)
    from_clusters = Incidence(np.searchsorted(keys, pairs // count), pairs % count, len(keys), pair_weight)
    return Cells(codes, weight, weight_squared, from_clusters, count)


def numbered(columns: Iterable[Codes], sizes: Iterable[int]) -> tuple[Codes, Codes]:
    """Returns a number for each row's combination of codes, and an example row for each number.

    The numbers follow the order of the codes, with few gaps.
    """
    keys: Any = np.int64(0)
    count = 1
    for column, size in zip(columns, sizes, strict=True):
        if count * size >= 2**63:
            distinct, keys = np.unique(keys, return_inverse=True)
            count = len(distinct)
        keys *= size
        keys += column.astype(np.int64, copy=False)
        count *= size
    if count > len(keys):
        distinct, keys = np.unique(keys, return_inverse=True)
        count = len(distinct)
    examples = np.zeros(count, np.int64)
    examples[keys] = np.arange(len(keys))
    return keys, examples


def _cross(columns: Sequence[Codes], sizes: Sequence[int], design: Design) -> tuple[Any, Any, Any]:
    """Returns the flat index of each cell that occurs, with its sums of weight and of squared weight."""
    size = prod(sizes)

    def count(rows: slice) -> tuple[Any, Any, Any]:
        keys = columns[0][rows].astype(np.int64)
        for column, width in zip(columns[1:], sizes[1:], strict=True):
            keys *= width
            keys += column[rows].astype(np.int64, copy=False)
        return _summed(keys, size, design.weight_of(rows), design.weight_squared_of(rows))

    parts = in_parallel(count, spans(design.rows, 4 * CHUNK))
    if len(parts) == 1:
        return parts[0]
    keys, weight, weight_squared = (np.concatenate(part) for part in zip(*parts, strict=True))
    return _summed(keys, size, weight, weight_squared)


def _summed(
    keys: Codes, size: int, weight: Floats | None, weight_squared: Floats | None
) -> tuple[Any, Any, Any]:
    """Returns the distinct keys, which are below `size`, and the two sums of each."""
    if size <= 4 * len(keys):
        rows = np.bincount(keys)
        distinct_keys = kept = np.flatnonzero(rows)
    else:
        distinct_keys, keys, rows = np.unique(keys, return_inverse=True, return_counts=True)
        kept = np.arange(len(distinct_keys))
    if weight is None:
        counted = rows[kept].astype(np.float64)
        return distinct_keys, counted, counted
    return distinct_keys, np.bincount(keys, weight)[kept], np.bincount(keys, weight_squared)[kept]


def row_weight(weight: Any, weight_squared: Any, otherwise: Any) -> Any:
    """Returns the typical weight of the rows that were summed, or `otherwise` where there are none."""
    return np.where((weight > 0) & (weight_squared > 0), divide(weight_squared, weight), otherwise)
