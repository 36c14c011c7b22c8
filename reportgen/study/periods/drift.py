"""How far the truth and the answers of each period have moved from those of the reference."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from reportgen.contract.rows import Rows, design_of
from reportgen.stats.arrays import Codes, Floats
from reportgen.stats.chunks import in_parallel, spans
from reportgen.stats.deciles import decile_cuts
from reportgen.study.shift import stability_index

# With fewer rows, chance alone gives a PSI that convention calls a shift.
FEWEST_ROWS = 100
# A reference of this many rows adds under 0.01 to the PSI that chance gives every period.
_REFERENCE_ROWS = 1000
_REFERENCE_SHARE = 0.2


class PeriodValues(NamedTuple):
    """Some rows' values, with the period of each."""

    rows: Rows[Any]
    values: Codes | Floats
    periods: Codes


def default_reference(rows: Rows[Any], periods: Codes, count: int) -> range:
    """Returns the first quarter of the periods, or up to half where those hold few rows."""
    running = np.bincount(periods, rows.row_counts(), count).cumsum()
    filled = int(np.searchsorted(running, max(_REFERENCE_ROWS, _REFERENCE_SHARE * running[-1]))) + 1
    return range(min(max(count // 4, filled), (count + 1) // 2))


def drift(parts: Sequence[PeriodValues], reference: Sequence[int], count: int) -> list[float | None]:
    """Returns the PSI of each of `count` periods. Numbers are cut at the deciles of the reference."""
    is_reference = np.isin(np.arange(count), reference)
    cuts = _cuts(parts, is_reference) if parts[0].values.dtype.kind == "f" else None
    width = 1 + (max(int(part.values.max()) for part in parts) if cuts is None else len(cuts))
    table = sum((_counted(part, cuts, count, width) for part in parts), np.zeros((count, width)))
    sizes = table.sum(axis=1)
    if any(part.rows.weights is not None for part in parts):
        sizes = np.sum([np.bincount(part.periods, part.rows.counts, count) for part in parts], axis=0)
    before, rows_before = table[is_reference].sum(axis=0), int(sizes[is_reference].sum())
    return [
        stability_index(before, counts, rows_before, int(size))
        if min(size, rows_before) >= FEWEST_ROWS and counts.any() and before.any()
        else None
        for counts, size in zip(table, sizes, strict=True)
    ]


def _cuts(parts: Sequence[PeriodValues], is_reference: Any) -> Floats:
    """Returns the deciles of the values in the reference periods."""
    values, weights = [], []
    for part in parts:
        rows, weight = np.flatnonzero(is_reference[part.periods]), design_of(part.rows).weight
        values.append(part.values[rows])
        if weight is not None:
            weights.append(weight[rows])
    if not any(map(len, values)) or (weights and not any(map(np.any, weights))):
        return np.zeros(0)
    return decile_cuts(np.concatenate(values), np.concatenate(weights) if weights else None)


def _counted(part: PeriodValues, cuts: Floats | None, count: int, width: int) -> Floats:
    """Returns the weight of the rows, by period and by bin or category."""
    design = design_of(part.rows)

    def in_span(rows: slice) -> Any:
        bins: Any = part.values[rows]
        if cuts is not None:  # quicker than a search, for so few
            bins = (bins > cuts[:, None]).sum(axis=0, dtype=np.int8)
        keys = part.periods[rows].astype(np.intp) * width + bins
        return np.bincount(keys, design.weight_of(rows), count * width)

    size = len(part.periods)
    tables = in_parallel(in_span, spans(size, max(1 << 18, count * width)), size)
    return np.asarray(sum(tables), np.float64).reshape(count, width)
