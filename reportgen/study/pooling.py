"""Keeps a result from showing a few people's rows, either as a group or by subtracting some from others."""

import dataclasses
from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from reportgen.predictions import Codes, Column, Floats, Predicted, Rows
from reportgen.results.coordinates import POOL, Coordinate
from reportgen.results.evaluation import Evaluated
from reportgen.stats.cells import numbered
from reportgen.stats.intervals import undefined
from reportgen.tasks.registry import METRICS

Flags = NDArray[np.bool_]
_SLACK = 1e-7


def withheld(fold: Evaluated, fewest: int) -> Evaluated:
    """A fold cannot be pooled. Where it has few rows, it goes without the metrics that would show them."""
    if fold.n >= fewest:
        return fold
    hidden = {key: undefined("withheld", fold.n) for key in fold.metrics if METRICS[key].shows_rows}
    return replace(fold, metrics=fold.metrics | hidden)


def with_small_groups_pooled(rows: Predicted, fewest: int) -> Predicted:
    if not rows.groups or fewest < 2:
        return rows
    cells, sizes = _crossed(rows)
    totals = [
        np.bincount(own, sizes, len(column.values)) for own, column in zip(cells, rows.groups, strict=True)
    ]
    pools = [_pool(own, fewest) for own in totals]
    while True:
        shown = _shown(cells, pools)
        exposed = _exposed(shown, sizes, fewest)
        growth = [_smallest_neighbour(shown == shown[:, [cell]], cells, pools, totals) for cell in exposed]
        if not any(growth):
            return dataclasses.replace(rows, groups=tuple(map(_pooled, rows.groups, pools)))
        for column, code in filter(None, growth):
            pools[column][code] = True


def _crossed(rows: Rows[Any]) -> tuple[Codes, Floats]:
    """The cells of all the columns crossed: each column's codes for them, and their numbers of rows."""
    keys, examples = numbered((own.codes for own in rows.groups), (len(own.values) for own in rows.groups))
    sizes = np.bincount(keys, rows.heads(), len(examples)).astype(np.float64)
    return np.array([column.codes[examples[sizes > 0]] for column in rows.groups], np.int64), sizes[sizes > 0]


def _pool(sizes: NDArray[Any], fewest: int) -> Flags:
    """The small groups, and as many of the next smallest as it takes to fill the pool."""
    pool: Flags = (sizes > 0) & (sizes < fewest)
    for code in np.argsort(sizes, kind="stable"):
        if 0 < sizes[pool].sum() < fewest and sizes[code]:
            pool[code] = True
    return pool


def _shown(cells: Codes, pools: Sequence[Flags]) -> Codes:
    """The cells' codes, with each pool as one group, and numbered on from column to column."""
    starts = np.cumsum([0, *map(len, pools[:-1])])
    merged = [np.where(pool[own], pool.argmax(), own) for own, pool in zip(cells, pools, strict=True)]
    shown: Codes = np.array(merged) + starts[:, None]
    return shown


def _exposed(shown: Codes, sizes: Floats, fewest: int) -> list[int]:
    """The cells whose rows may lie in a small set that sums and differences of the groups would single out.

    Such a set is in the span of the groups. So the projection of any one of its rows on that span adds up
    to 1 over the set, and it is enough that no `fewest` - 1 rows can reach that sum.
    """
    small = np.flatnonzero(sizes < fewest)
    if len(shown) < 2 or not len(small):
        return []
    shown = np.unique(shown, return_inverse=True)[1].reshape(shown.shape)
    overlaps = np.zeros((shown.max() + 1,) * 2)
    for one, other in product(shown, repeat=2):
        np.add.at(overlaps, (one, other), sizes)
    inverse, groups = np.linalg.pinv(overlaps, 1e-11, hermitian=True), shown[:, small]
    leverage = sum(inverse[one, other] for one, other in product(groups, repeat=2))

    def reach(cell: int) -> float:
        projection = inverse[groups[:, cell]].sum(axis=0)[groups].sum(axis=0)
        top = np.argsort(-projection)[: fewest - 1]
        return float(
            np.repeat(projection[top], sizes[small[top]].astype(np.int64))[: fewest - 1].clip(0).sum()
        )

    suspects = np.flatnonzero(leverage * (fewest - 1) > 1 - _SLACK)
    return [int(small[cell]) for cell in suspects.tolist() if reach(cell) > 1 - _SLACK]


def _smallest_neighbour(
    shares: Flags, cells: Codes, pools: Sequence[Flags], totals: Sequence[NDArray[Any]]
) -> tuple[int, int] | None:
    """The column and code of the smallest named group that overlaps an exposed cell's in another column.

    The most finely divided column gives way first. `shares` says, for each column, which cells are in one
    group with the exposed one.
    """
    found = [
        (-len(pool), totals[column][code], column, int(code))
        for column, pool in enumerate(pools)
        for code in np.unique(cells[column, np.delete(shares, column, axis=0).any(axis=0)])
        if not pool[code]
    ]
    return min(found)[2:] if found else None


def _pooled(column: Column, pool: Flags) -> Column:
    if pool.sum() < 2:
        return column
    kept = np.flatnonzero(~pool).tolist()
    values, name = [column.values[code] for code in kept], POOL
    while name in values:
        name = f"({name})"
    place = tuple(Coordinate(own.column, "", int(pool.sum())) for own in column.coordinates_of(0))
    codes = np.where(pool, len(kept), np.cumsum(~pool) - 1).astype(column.codes.dtype)[column.codes]
    return Column(column.name, (*values, name), codes, (*map(column.coordinates_of, kept), place))
