"""The rows that count as evidence about a slice, and the test of one."""

from collections.abc import Sequence
from functools import cached_property
from math import comb
from typing import Any

import numpy as np

from reportgen.contract.rows import Column, Feature, Rows
from reportgen.contract.task import Failures
from reportgen.frozen import Frozen
from reportgen.stats.arrays import Codes, Floats
from reportgen.stats.stratified import excess_p
from reportgen.study.slices.conditions import Binned, Conjunction, Flags, rows_meeting

_MOST_CLASSES_APART = 5  # each of so few true classes is searched on its own too
_DEPTHS = 3
_SAMPLED = 100_000


class Evidence(Frozen):
    """All the rows of a search, with what it takes to test a slice of them."""

    failures: Failures
    columns: Sequence[Binned]
    weight: Floats | None  # how many rows each stands for
    distinct: Flags  # the rows that count as evidence
    clusters: Codes | None
    searched: Codes
    fewest: int  # rows, or clusters, in a slice

    def tally(self, rows: Flags) -> Floats:
        """Returns how many of these rows are in each stratum."""
        strata, weight = self.failures.strata, None if self.weight is None else self.weight[rows]
        return np.bincount(strata[rows], weight, int(strata.max()) + 1).astype(np.float64)

    def expected_failures(self, rows: Flags) -> float:
        """Returns how many of these rows would fail, if they failed as often as their strata do."""
        rates = self.tally(self.failures.failed) / np.maximum(self.tally(self.scope(None)), 1)
        return float(self.tally(rows) @ rates)

    def scope(self, stratum: int | None) -> Flags:
        """Returns which rows are in this stratum, or all for None."""
        strata = self.failures.strata
        return np.ones(len(strata), bool) if stratum is None else strata == stratum

    def rows(self, conjunction: Conjunction) -> Flags:
        return rows_meeting(conjunction, self.columns)

    def p(self, rows: Flags, among: Flags) -> float:
        """Returns the one-sided p-value that these rows fail more often than the others `among` them."""
        among, failed = among & self.distinct, self.failures.failed
        inside, outside = rows & among, ~rows & among
        drawn, failing, sizes = self.tally(inside), self.tally(among & failed), self.tally(among)
        design_effect = 1.0
        if self.clusters is not None:
            if np.count_nonzero(self._by_cluster(inside)) < self.fewest:
                return 1.0
            # Of a difference between two shares, in which the smaller side has the larger variance.
            share = drawn.sum() / sizes.sum()
            design_effect = (1 - share) * self.design_effect(inside) + share * self.design_effect(outside)
        return excess_p(self.tally(inside & failed).sum(), drawn, failing, sizes, design_effect)

    def design_effect(self, rows: Flags) -> float:
        """Returns Kish's design effect of clusters on the failure rate of these rows."""
        if self.clusters is None or not rows.any():
            return 1.0
        return 1 + (self._cluster_size(rows) - 1) * self._correlation

    def effective_rows(self, rows: Flags) -> float:
        """Returns how many independent rows these count for."""
        counted = rows & self.distinct
        return float(self.tally(counted).sum()) / self.design_effect(counted)

    @cached_property
    def _correlation(self) -> float:
        """The intraclass correlation of failures, beyond what their strata explain."""
        strata, failed, rows = self.failures.strata, self.failures.failed, self.distinct
        rates = self.tally(rows & failed) / np.maximum(self.tally(rows), 1)
        residuals = failed - rates[strata]
        count, size = np.count_nonzero(self._by_cluster(rows)), self._cluster_size(rows)
        within = self._by_cluster(rows * residuals**2).sum()
        if count < 2 or size == 1 or not within:
            return 1.0
        between = (self._by_cluster(rows * residuals) ** 2).sum() * count / (count - 1)
        return float(np.clip((between / within - 1) / (size - 1), 0, 1))

    def _cluster_size(self, rows: Flags) -> float:
        """Returns how many of these rows share a cluster with one of them, itself included, on average."""
        sizes = self._by_cluster(rows)
        return float((sizes**2).sum() / sizes.sum())

    def _by_cluster(self, values: Any) -> Any:
        """Returns each cluster's sum of a value for each row."""
        assert self.clusters is not None
        return np.bincount(self.clusters, values if self.weight is None else values * self.weight)

    def tries(self, depth: int, stratum: int | None) -> float:
        """Returns how many slices had this one's chance. Single classes share half of the 5% between them."""
        apart = len(self.strata_apart)
        searches = (2 if stratum is None else 2 * apart) if apart else 1
        conditions = sum(len(column.conditions) for column in self.columns)
        return searches * _DEPTHS * max(1, comb(conditions, depth))

    @property
    def strata_apart(self) -> range:
        """The true classes that are also searched one by one."""
        classes = len(self.failures.classes)
        return range(classes if 1 < classes <= _MOST_CLASSES_APART else 0)


def distinct_rows(rows: Rows[Any], failures: Failures, clustered: bool, rng: np.random.Generator) -> Flags:
    """Returns the rows that have weight, with one of each set of copies unless clusters allow for those."""
    usable = np.arange(rows.size) if rows.weights is None else np.flatnonzero(rows.weights > 0)
    copies = None if clustered else _copies(rows.features or (), failures)
    if copies is not None:
        usable = rng.permutation(usable)
        usable = usable[np.unique(copies[usable], return_index=True)[1]]
    distinct = np.zeros(rows.size, bool)
    distinct[usable] = True
    return distinct


def _copies(features: Sequence[Feature], failures: Failures) -> Codes | None:
    """Returns a key that equal rows share, or None if luck explains the rows that are equal."""
    arrays = [
        feature.values.codes if isinstance(feature.values, Column) else feature.values for feature in features
    ]
    keys = failures.strata.astype(np.uint64)
    for array in arrays:
        keys = (keys ^ array.astype(np.float64).view(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
        keys ^= keys >> np.uint64(29)
    ordered = np.sort(keys)
    repeats = int(np.count_nonzero(ordered[1:] == ordered[:-1]))
    if not repeats:
        return None
    # The chance that two rows agree in every column, if the columns were unrelated.
    shares = (np.unique(array[:_SAMPLED], return_counts=True)[1] / len(array[:_SAMPLED]) for array in arrays)
    by_chance = len(keys) ** 2 / 2 * np.prod([share @ share for share in shares])
    return keys if repeats > 20 * by_chance or by_chance < 0.05 * len(keys) else None
