"""How much each row counts, and which rows are not independent of each other.

Three words are used for this wherever something is measured:

- A row's **weight** is its count times its sampling weight. Values are sums of weight.
- Its **weight_squared** is its count times its sampling weight squared. Variances are sums of that, and
  Kish's effective number of rows is (their weight)² / (their weight_squared).
- **Inflation** is the design effect: how many times larger a variance is, because of clusters or repeats,
  than it would be with independent rows.
"""

from collections.abc import Callable
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reportgen.frozen import Frozen
from reportgen.stats.arrays import Codes, Floats
from reportgen.stats.chunks import dot
from reportgen.stats.distributions import Z, t_critical

# Some formulas multiply four sums of weights, and that must not underflow.
_SMALLEST_WEIGHT = 1e-50


class Design(Frozen):
    """The sampling design of some rows. `weight` and `weight_squared` are None when each counts once."""

    rows: int
    n: int  # rows, with counts expanded
    weight: Floats | None = None
    weight_squared: Floats | None = None
    weighted: bool = False
    clusters: Codes | None = None  # numbered from 0, without gaps
    repeats: float = 1  # how many times each subject occurs, where no column says which rows those are
    siblings: int = 1  # how many sets of rows are measured side by side
    counts: Codes | None = None  # how many rows each stands for, whatever its sampling weight

    @cached_property
    def total(self) -> float:
        return float(self.rows if self.weight is None else self.weight.sum())

    @cached_property
    def total_weight_squared(self) -> float:
        return float(self.rows if self.weight_squared is None else self.weight_squared.sum())

    @cached_property
    def kish(self) -> float:
        """Kish's effective number of rows."""
        return self.total**2 / self.total_weight_squared if self.weighted and self.total else self.total

    @cached_property
    def cluster_count(self) -> int:
        return 0 if self.clusters is None else int(self.clusters.max()) + 1

    @property
    def independent(self) -> bool:
        return self.clusters is None and self.repeats == 1

    @cached_property
    def cluster_size(self) -> float:
        """The design effect if the rows of each cluster were copies of each other."""
        assert self.clusters is not None
        sizes = np.bincount(self.clusters, self.weight).astype(np.float64)
        return max(1, dot(sizes, sizes) / self.total_weight_squared) if self.total else 1

    def effective_n(self, residuals: Callable[[], Floats]) -> float:
        """Returns how many unweighted rows would give a mean of `residuals` its linearised variance."""
        if not self.weighted:
            return self.total
        squares = residuals() ** 2
        variance = dot(self.weight_squared, squares)
        return self.total * dot(self.weight, squares) / variance if variance else self.kish

    def weight_of(self, rows: Codes | slice) -> Floats | None:
        return None if self.weight is None else self.weight[rows]

    def weight_squared_of(self, rows: Codes | slice) -> Floats | None:
        return None if self.weight_squared is None else self.weight_squared[rows]

    def inflation(self, residuals: Callable[[], Floats]) -> float:
        """Returns the design effect of clusters and repeats on an estimate.

        `residuals` gives each row's influence on it, with mean 0, and is called only for clusters.
        """
        if self.clusters is None or not self.total:
            return self.repeats
        count, influence = self.cluster_count, residuals()
        unclustered = dot(self.weight_squared, influence**2)
        if count < 2 or unclustered < 1e-24 * self.total_weight_squared:
            # Nothing shows how alike the rows of a cluster are, so they are taken to be copies.
            return self.repeats * self.cluster_size
        sums = np.bincount(self.clusters, influence if self.weight is None else influence * self.weight)
        return self.repeats * max(1, dot(sums, sums) / unclustered * few_clusters_factor(count))

    def variance(self, influence: Floats) -> float:
        """Returns an estimate's variance, from how far one unit of each row's weight moves it."""
        return dot(self.weight_squared, influence**2) * self.inflation(lambda: influence * self.total)


@cache
def few_clusters_factor(count: int) -> float:
    """Returns the factor on a variance between clusters that makes a normal interval Student's."""
    return count / (count - 1) * (t_critical(count - 1) / Z) ** 2


def rescaled_weights(weights: Floats) -> Floats | None:
    """Returns the weights over the largest, if some are too small to compute with, and otherwise None.

    Only their ratios matter to a metric. Those that are still too small become 0.
    """
    if not ((weights > 0) & (weights < _SMALLEST_WEIGHT)).any():
        return None
    relative = weights / weights.max()
    return np.where(relative < _SMALLEST_WEIGHT, 0, relative)


def id_numbers(ids: NDArray[Any]) -> NDArray[Any]:
    """Returns text ids as 64-bit hashes, which sort many times faster, and other ids as they are."""
    if ids.dtype.kind != "U":
        return ids
    letters = np.ascontiguousarray(ids).view(np.uint32).reshape(len(ids), -1)
    factors = np.random.default_rng(0).integers(2**64, size=letters.shape[1], dtype=np.uint64)
    numbers: NDArray[Any] = np.einsum("rl,l->r", letters, factors)
    return numbers
