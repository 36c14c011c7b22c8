"""Keeps a result from showing a few people's rows, either as a part or by subtracting parts from others.

Folds, periods and groups are protected together, in that order: each gives way to those before it. Small
folds withhold their figures, a period joins its neighbour, and groups are pooled.
"""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from reportgen.contract.registry import METRICS
from reportgen.contract.rows import Column, Predicted, Rows
from reportgen.results.coordinates import POOL, Coordinate
from reportgen.results.evaluation import Evaluated
from reportgen.stats.arrays import Codes, Floats
from reportgen.stats.cells import numbered
from reportgen.stats.intervals import undefined
from reportgen.study.periods.calendar import Calendar, calendar_of

Flags = NDArray[np.bool_]
_TOLERANCE = 1e-7


def withheld(part: Evaluated) -> Evaluated:
    """Returns the part without the metrics that, over a few rows, would show their own numbers."""
    hidden = {key: undefined("withheld", part.n) for key in part.metrics if METRICS[key].shows_rows}
    return replace(part, metrics=part.metrics | hidden)


def protected_folds(
    rows: Rows[Any], folds: Mapping[str, Evaluated], fewest: int
) -> tuple[dict[str, Evaluated], dict[str, Evaluated]]:
    """Returns the folds as they may be shown, and as they may be averaged.

    The mean over folds weighs a row by the size of its fold and the pooled value does not, so the two
    together tell apart withheld folds of different sizes.
    """
    assert rows.fold is not None
    sizes = _sizes(rows, rows.fold)
    pool = groups_to_pool(sizes, fewest)
    hidden = {rows.fold.values[code] for code in np.flatnonzero(pool)}
    shown = {name: withheld(fold) if name in hidden else fold for name, fold in folds.items()}
    distinct_sizes, counts = np.unique(sizes[pool], return_counts=True)
    if (distinct_sizes * counts < fewest).any():
        return shown, {name: withheld(fold) for name, fold in folds.items()}
    return shown, dict(folds)


def protected_calendar(rows: Rows[Any], fewest: int) -> Calendar:
    """Returns the periods, joined until neither one of them nor their difference from folds has few rows."""
    calendar = calendar_of(rows, fewest)
    if rows.fold is None or fewest < 2:
        return calendar
    (folds, periods), sizes = _cross_tabulate(rows, [_fold_parts(rows, rows.fold, fewest), calendar.codes])
    begins = np.ones(len(calendar.periods), bool)
    while len(np.unique(shown := np.cumsum(begins)[periods])) > 1:
        exposed = _exposed_cells(np.array([folds, shown]), sizes, fewest)
        if not exposed:
            break
        for cell in exposed:
            # The nearest other period, and preferably one that the cell's fold reaches into.
            others = np.flatnonzero(shown != shown[cell])
            order = np.lexsort(
                (periods[others], np.abs(periods[others] - periods[cell]), folds[others] != folds[cell])
            )
            first, last = sorted((periods[cell], periods[others[order[0]]]))
            begins[first + 1 : last + 1] = False
    return calendar.joined(begins)


def with_small_groups_pooled(rows: Predicted, fewest: int) -> Predicted:
    """Returns the rows with groups pooled until no sum or difference of parts has few rows."""
    if not rows.groups or fewest < 2:
        return rows
    fixed = [_fold_parts(rows, rows.fold, fewest)] if rows.fold else []
    if rows.dates and rows.dates.asked:
        fixed.append(protected_calendar(rows, fewest).codes)
    cells, sizes = _cross_tabulate(rows, [*(column.codes for column in rows.groups), *fixed])
    totals = [_sizes(rows, column) for column in rows.groups]
    pools = [groups_to_pool(total, fewest) for total in totals]
    while True:
        shown = cells.copy()
        for column, pool in enumerate(pools):
            shown[column, pool[cells[column]]] = pool.argmax()
        exposed = _exposed_cells(shown, sizes, fewest)
        growth = [_smallest_neighbour(shown == shown[:, [cell]], cells, pools, totals) for cell in exposed]
        if exposed and not any(growth):  # then a group that lies elsewhere completes the difference
            growth = [_smallest_neighbour(np.ones(shown.shape, bool), cells, pools, totals)]
        if not any(growth):
            return replace(rows, groups=tuple(map(_merge_groups, rows.groups, pools)))
        for column, code in filter(None, growth):
            pools[column][code] = True


def without_small_difference(selected: Flags, parts: Codes, counts: Codes | None, fewest: int) -> Flags:
    """Returns the selected rows, or else the whole `parts` from which they differ by under `fewest` rows.

    Otherwise the figures of those parts, taken from those of the selection, would show these few rows.
    """
    inside, outside = (
        np.bincount(parts, side if counts is None else side * counts) for side in (selected, ~selected)
    )
    is_mostly_inside: Flags = inside >= outside
    is_close = 0 < np.minimum(inside, outside).sum() < fewest
    whole_parts = is_mostly_inside[parts]
    return whole_parts if is_close and 0 < whole_parts.sum() < len(parts) else selected


def _sizes(rows: Rows[Any], column: Column) -> Floats:
    """Returns the number of rows with each of the column's values."""
    return np.bincount(column.codes, rows.row_counts(), len(column.values)).astype(np.float64)


def _fold_parts(rows: Rows[Any], fold: Column, fewest: int) -> Codes:
    """Returns each row's fold. Withheld folds share a code, as the whole minus the rest gives their sum."""
    pool = groups_to_pool(_sizes(rows, fold), fewest)
    return np.where(pool[fold.codes], pool.argmax(), fold.codes)


def _cross_tabulate(rows: Rows[Any], columns: Sequence[Codes]) -> tuple[Codes, Floats]:
    """Returns the cells of all the columns crossed: each column's codes, and their numbers of rows."""
    keys, examples = numbered(columns, (int(codes.max()) + 1 for codes in columns))
    sizes = np.bincount(keys, rows.row_counts(), len(examples)).astype(np.float64)
    return np.array([codes[examples[sizes > 0]] for codes in columns], np.int64), sizes[sizes > 0]


def groups_to_pool(sizes: NDArray[Any], fewest: int) -> Flags:
    """Returns which groups to pool: the small ones, and the next smallest until the pool is not small."""
    pool: Flags = (sizes > 0) & (sizes < fewest)
    for code in np.argsort(sizes, kind="stable"):
        if 0 < sizes[pool].sum() < fewest and sizes[code]:
            pool[code] = True
    return pool


def _exposed_cells(shown: Codes, sizes: Floats, fewest: int) -> list[int]:
    """Returns the cells whose rows may lie in a small set that sums and differences of parts single out.

    `shown` holds each column's part for each cell. Such a set is in the span of the parts. So the projection
    of any one of its rows on that span adds up to 1 over the set, and it is enough that no `fewest` - 1 rows
    can reach that sum.
    """
    small = np.flatnonzero(sizes < fewest)
    if len(shown) < 2 or not len(small):
        return []
    shown = shown * len(shown) + np.arange(len(shown))[:, None]  # no two columns share a code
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

    suspects = np.flatnonzero(leverage * (fewest - 1) > 1 - _TOLERANCE)
    return [int(small[cell]) for cell in suspects.tolist() if reach(cell) > 1 - _TOLERANCE]


def _smallest_neighbour(
    shares: Flags, cells: Codes, pools: Sequence[Flags], totals: Sequence[NDArray[Any]]
) -> tuple[int, int] | None:
    """Returns the column and code of the smallest named group that overlaps an exposed cell's in another.

    The most finely divided column gives way first. `shares` says, for each column, which cells are in one
    group with the exposed one.
    """
    candidates = [
        (-len(pool), totals[column][code], column, int(code))
        for column, pool in enumerate(pools)
        for code in np.unique(cells[column, np.delete(shares, column, axis=0).any(axis=0)])
        if not pool[code]
    ]
    return min(candidates)[2:] if candidates else None


def _merge_groups(column: Column, pool: Flags) -> Column:
    """Returns the column with the groups in `pool` merged into one."""
    if pool.sum() < 2:
        return column
    kept = np.flatnonzero(~pool).tolist()
    values, name = [column.values[code] for code in kept], POOL
    while name in values:
        name = f"({name})"
    place = tuple(
        Coordinate(coordinate.column, "", int(pool.sum())) for coordinate in column.coordinates_of(0)
    )
    codes = np.where(pool, len(kept), np.cumsum(~pool) - 1).astype(column.codes.dtype)[column.codes]
    return Column(column.name, (*values, name), codes, (*map(column.coordinates_of, kept), place))
