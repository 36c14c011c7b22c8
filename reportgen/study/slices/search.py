"""The conditions under which rows fail most beyond what their strata would lead one to expect."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, combinations_with_replacement, starmap
from math import log
from typing import Any, NamedTuple

import numpy as np

from reportgen.contract.rows import take_rows
from reportgen.stats.arrays import Codes, Floats
from reportgen.study.slices.conditions import Binned, Conjunction, rows_meeting

MOST_SLICES = 5
LARGEST_SHARE = 0.7
_SMALLEST_SHARE = 0.005
_PAIRED_COLUMNS = 20  # of more columns, only those that do best alone are crossed
_KEPT = 60

Scored = tuple[float, Conjunction]


class Amounts(NamedTuple):
    """For each of some rows: how many it stands for (None: one), its failures, and those expected."""

    weight: Floats | None
    failures: Floats
    expected: Floats

    def take(self, rows: Codes | slice) -> "Amounts":
        return Amounts(take_rows(self.weight, rows), self.failures[rows], self.expected[rows])

    def sums(self, keys: Codes, size: int) -> Floats:
        """Returns the three sums for each of `size` keys."""
        keys = keys.astype(np.intp, copy=False)
        return np.array([np.bincount(keys, amount, size) for amount in self], np.float64)


def candidates(
    columns: Sequence[Binned], amounts: Amounts, fewest: float, design_effect: float
) -> list[Conjunction]:
    """Returns up to five slices, the strongest first, each with half its rows in none of those before."""
    bins = [column.bins for column in columns]
    totals = amounts.sums(np.zeros(len(bins[0]), np.int8), 1)[:, 0]
    fewest = max(fewest, _SMALLEST_SHARE * totals[0])
    penalty = log(max(2, sum(len(column.conditions) for column in columns)))

    def best(sums: Floats, conjunction: Conjunction, at: Sequence[int]) -> Iterator[Scored]:
        """Yields the three best slices. `sums` has an axis of conditions for each of the columns `at`."""
        scores = _likelihood_ratio(sums, totals, fewest) / design_effect
        scores -= penalty * (len(conjunction) + len(at) - 1)
        # Of slices that fit about equally well, the larger owes less to luck.
        scores += np.where(scores > 0, np.log(np.maximum(sums[0], 1)), 0)
        for flat in np.argsort(-scores, axis=None, kind="stable")[:3]:
            if (score := float(scores.flat[flat])) > 0:
                added = zip(at, map(int, np.unravel_index(flat, scores.shape)), strict=True)
                yield score, tuple(sorted((*conjunction, *added)))

    def extended(conjunction: Conjunction) -> Iterator[Scored]:
        """Yields the best slices that add a condition on one column to these."""
        rows = np.flatnonzero(rows_meeting(conjunction, columns)) if conjunction else slice(None)
        of_rows = amounts.take(rows)
        for at, column in enumerate(columns):
            sums = of_rows.sums(bins[at][rows], column.members.shape[1])
            yield from best(sums @ column.members.T, conjunction, [at])

    def crossed(one: int, other: int) -> Iterator[Scored]:
        """Yields the best slices that have a condition on each of two columns."""
        first, second = (columns[at].members.astype(np.float64) for at in (one, other))
        keys = bins[one].astype(np.intp) * second.shape[1] + bins[other]
        table = amounts.sums(keys, first.shape[1] * second.shape[1]).reshape(3, first.shape[1], -1)
        return best(first @ table @ second.T, (), [one, other])

    singles = _strongest(extended(()))
    leading = dict.fromkeys([*(conjunction[0][0] for _, conjunction in singles), *range(len(columns))])
    chosen = sorted(list(leading)[:_PAIRED_COLUMNS])
    pairs = _strongest(chain.from_iterable(starmap(crossed, combinations_with_replacement(chosen, 2))))
    triples = chain.from_iterable(extended(conjunction) for _, conjunction in pairs[:MOST_SLICES])
    kept, covered = list[Conjunction](), np.zeros(len(bins[0]), bool)
    for _, conjunction in _strongest([*singles, *pairs, *triples]):
        rows = rows_meeting(conjunction, columns)
        if 2 * np.count_nonzero(rows & ~covered) >= np.count_nonzero(rows) and len(kept) < MOST_SLICES:
            kept.append(conjunction)
            covered |= rows
    return kept


def _strongest(scored: Iterable[Scored]) -> list[Scored]:
    """Returns the distinct slices with the highest scores."""
    return sorted(dict.fromkeys(scored), key=lambda entry: -entry[0])[:_KEPT]


def _likelihood_ratio(sums: Floats, totals: Floats, fewest: float) -> Floats:
    """Returns each slice's binomial log-likelihood ratio; 0 if it is too small, too large or no worse."""
    rest = totals.reshape(3, *[1] * (sums.ndim - 1)) - sums

    def gained(rows: Any, failures: Any, expected: Any) -> Any:
        parts = ((failures, expected), (rows - failures, rows - expected))
        return sum(seen * np.log(np.maximum(seen, 1e-9) / np.maximum(due, 1e-9)) for seen, due in parts)

    fits = (
        (sums[0] >= fewest)
        & (rest[0] >= fewest)
        & (sums[0] <= LARGEST_SHARE * totals[0])
        & (sums[1] > sums[2])
    )
    return np.where(fits, gained(*sums) + gained(*rest), 0)
