"""Whether two sets of rows have the same distribution over some bins."""

from functools import cached_property
from math import sqrt

import numpy as np

from reportgen.frozen import Frozen
from reportgen.stats.arrays import Codes, Floats
from reportgen.stats.design import few_clusters_factor
from reportgen.stats.distributions import normal_tail

_FEWEST_RANKS = 5  # with fewer bins, the G-test is as sharp and its tails are truer


class Side(Frozen):
    """The rows of the reference, or of one period or sample. None stands for ones, or for no clusters."""

    rows: Codes
    counts: Floats | None = None
    weights: Floats | None = None
    clusters: Codes | None = None  # numbered from 0, without gaps

    @cached_property
    def n(self) -> int:
        return len(self.rows) if self.counts is None else int(self.counts.sum())

    @cached_property
    def weight(self) -> Floats | None:
        """Each row's weight times its count, or None if all are 1."""
        if self.weights is None:
            return self.counts
        return self.weights if self.counts is None else self.weights * self.counts

    def totals(self, bins: Codes, size: int) -> Floats:
        """Returns the weight in each bin. `bins` has one for each of its rows."""
        return np.asarray(np.bincount(bins, self.weight, size), np.float64)

    def effective_counts(self, bins: Codes, size: int) -> Floats:
        """Returns the totals over the largest design effect: Rao and Scott's conservative correction."""
        totals, effect = self.totals(bins, size), 1.0
        held = totals > 0
        if self.weights is not None:
            squares = np.bincount(bins, self.weights * self.weight, size)  # type: ignore[operator]
            effect = float((squares[held] / totals[held]).max())
        if self.clusters is not None:
            count = int(self.clusters.max()) + 1
            cells = np.bincount(self.clusters * size + bins, self.weight, count * size)
            effect = max(effect, _cluster_effect(cells.reshape(count, size)[:, held].astype(np.float64)))
        return totals / effect


def _cluster_effect(table: Floats) -> float:
    """Returns the largest eigenvalue of the design effects of a table of clusters by bins."""
    totals, sizes = table.sum(axis=0), table.sum(axis=1)
    as_copies = float(sizes @ sizes / sizes.sum())
    if min(table.shape) < 2:  # nothing shows how alike the rows of a cluster are
        return as_copies
    residuals = (table - np.outer(sizes, totals / totals.sum())) / np.sqrt(totals)
    largest = float(np.linalg.eigvalsh(residuals.T @ residuals)[-1])
    return min(largest * few_clusters_factor(len(table)), as_copies)


def homogeneity_p(before: Floats, after: Floats, ranked: int = 0) -> float:
    """Returns the p-value of a G-test, or by Bonferroni's rule of that and a rank-sum test.

    The first `ranked` bins are in order of size. The rank-sum test is the sharper for a shift among them.
    """
    table = np.array([before, after])
    ordered = _without_empty_bins(table[:, :ranked])
    p = _g_test(_without_empty_bins(table))
    if ordered.shape[1] < _FEWEST_RANKS or not ordered.sum(axis=1).all():
        return p
    return min(1, 2 * min(p, _rank_sum_test(ordered)))


def _without_empty_bins(table: Floats) -> Floats:
    return table[:, table.any(axis=0)]


def _g_test(table: Floats) -> float:
    """Returns the likelihood-ratio test's p-value, with Williams's correction for small counts."""
    from scipy.special import chdtrc, xlogy

    sides, bins, n, freedom = table.sum(axis=1), table.sum(axis=0), table.sum(), table.shape[1] - 1
    if not freedom:
        return 1
    statistic = 2 * xlogy(table, table * n / np.outer(sides, bins)).sum()
    # Weights can leave a bin a sliver of a row, which must not swamp the correction.
    excess = (n * (1 / sides).sum() - 1) * (n * (1 / np.maximum(bins, 1)).sum() - 1) / (6 * n * freedom)
    return float(chdtrc(freedom, max(statistic, 0) / (1 + max(excess, 0))))


def _rank_sum_test(table: Floats) -> float:
    """Returns the two-sided p-value of Wilcoxon's test, in which the rows of a bin are tied."""
    sides, bins, n = table.sum(axis=1), table.sum(axis=0), table.sum()
    ranks = bins.cumsum() - bins / 2 - n / 2
    variance = sides.prod() * (bins @ ranks**2) / n**2
    return 2 * normal_tail(abs(table[1] @ ranks) / sqrt(variance))
