"""One column, in each period or sample against the reference."""

from collections.abc import Mapping

import numpy as np
from msgspec.structs import replace

from reportgen.contract.rows import Column, Feature
from reportgen.frozen import Frozen
from reportgen.results.drift import FeatureDrift, Movement, ShareChange
from reportgen.stats.arrays import Codes, Floats
from reportgen.stats.deciles import decile_cuts
from reportgen.stats.distributions import ALPHA
from reportgen.study.drift.homogeneity import Side, homogeneity_p
from reportgen.study.shift import psi_band, stability_index
from reportgen.study.slices.conditions import binned, may_identify

_MOST_CATEGORIES = 20  # the rest share a bin
_MOST_NAMED = 5  # of the new categories


class Comparison(Frozen):
    """The rows that every column is compared on."""

    reference: Side
    parts: Mapping[str, Side]
    tests: int  # how many p-values are judged together
    repeats: float  # as in `Design`
    min_group: int


def feature_drift(feature: Feature, comparison: Comparison) -> FeatureDrift:
    """Returns how the column moved in each part, and what changed most if it drifted."""
    values, reference = feature.values, comparison.reference
    if isinstance(values, Column):
        movements = _of_categories(values, comparison)
        is_missing = np.array([not value for value in values.values])[values.codes[reference.rows]]
    else:
        movements = _of_numbers(values, comparison)
        is_missing = np.isnan(values[reference.rows])
    drift = FeatureDrift(feature.name, _share(is_missing, reference), movements)
    if not drift.drifted_in:
        return drift
    return replace(drift, change=_largest_change(feature, comparison.parts[drift.peak], comparison))


def _share(flags: Codes, side: Side) -> float:
    """Returns the weighted share of a side's rows that are flagged."""
    return float(np.average(flags, weights=side.weight))


def _movement(comparison: Comparison, part: Side, before: Floats, after: Floats, ranked: int = 0) -> Movement:
    """Returns the PSI and test of two sides' effective counts. The last bin is of missing values."""
    psi = stability_index(before, after, comparison.reference.n, part.n)
    p = homogeneity_p(before / comparison.repeats, after / comparison.repeats, ranked)
    p = min(1, p * comparison.tests)
    return Movement(psi, float(after[-1] / after.sum()), p, p <= ALPHA and psi_band(psi) != "small")


def _of_numbers(values: Floats, comparison: Comparison) -> dict[str, Movement]:
    """Returns a numeric column's movement in each part, over the reference's deciles."""
    cuts = _cuts(values, comparison.reference)
    ranked = len(cuts) + 1  # the bins of known values, which that of the missing ones follows
    bins = np.where(np.isnan(values), ranked, np.searchsorted(cuts, values)).astype(np.int8)

    def counts(side: Side) -> Floats:
        return side.effective_counts(bins[side.rows], ranked + 1)

    before = counts(comparison.reference)
    return {
        name: _movement(comparison, part, before, counts(part), ranked)
        for name, part in comparison.parts.items()
    }


def _cuts(values: Floats, reference: Side) -> list[float]:
    """Returns the reference's deciles. A value that fills a tenth of its rows gets a bin to itself."""
    values = values[reference.rows]
    is_known = ~np.isnan(values)
    if not is_known.any():
        return []
    weight = None if reference.weight is None else reference.weight[is_known]
    deciles = decile_cuts(values[is_known], weight).tolist()
    tied = [cut for cut in deciles if _share(values == cut, reference) >= 0.1 * _share(is_known, reference)]
    return sorted([*deciles, *np.nextafter(tied, -np.inf).tolist()])


def _of_categories(column: Column, comparison: Comparison) -> dict[str, Movement]:
    """Returns a categorical column's movement in each part, with the categories that are new there."""
    reference, size = comparison.reference, len(column.values)
    reference_codes = column.codes[reference.rows]
    is_missing = np.array([not value for value in column.values])
    before = np.bincount(reference_codes, reference.counts, size)
    may_be_named = not may_identify(column)
    counts_before: dict[bytes, Floats] = {}  # by the bins, which seldom differ from part to part
    movements = {}
    for name, part in comparison.parts.items():
        codes = column.codes[part.rows]
        after = np.bincount(codes, part.counts, size)
        bins = _category_bins(before + after, is_missing)
        if (key := bins.tobytes()) not in counts_before:
            counts_before = {key: reference.effective_counts(bins[reference_codes], _MOST_CATEGORIES + 2)}
        counts = part.effective_counts(bins[codes], _MOST_CATEGORIES + 2)
        is_new = (before == 0) & (after > 0) & ~is_missing
        nameable = np.flatnonzero(is_new & (after >= comparison.min_group) & may_be_named)
        named = sorted(nameable, key=lambda code: -after[code])[:_MOST_NAMED]
        movements[name] = replace(
            _movement(comparison, part, counts_before[key], counts),
            new_share=_share(is_new[codes], part),
            new_count=int(is_new.sum()),
            new_categories=tuple(column.values[code] for code in named),
        )
    return movements


def _category_bins(sizes: Codes | Floats, is_missing: Codes) -> Codes:
    """Returns each category's bin: one for each of the commonest, one for the rest, and one for missing.

    `sizes` are of both sides together. Bins chosen from one side would differ on the other by that choice.
    """
    held = np.flatnonzero((sizes > 0) & ~is_missing)
    commonest = np.sort(held[np.argsort(-sizes[held], kind="stable")[:_MOST_CATEGORIES]])
    bins = np.where(is_missing, _MOST_CATEGORIES + 1, _MOST_CATEGORIES).astype(np.int8)
    bins[commonest] = np.arange(len(commonest))
    return bins


def _largest_change(feature: Feature, part: Side, comparison: Comparison) -> ShareChange | None:
    """Returns the condition whose share changed most, among those that a slice could safely state."""
    reference = comparison.reference
    column = binned(feature.take(np.concatenate([reference.rows, part.rows])), slice(None))
    size = column.members.shape[1]
    sides = list(zip((reference, part), np.split(column.bins, [len(reference.rows)]), strict=True))
    rows = column.members @ sum(np.bincount(bins, side.counts, size) for side, bins in sides)
    totals = [side.totals(bins, size) for side, bins in sides]
    before, after = (np.minimum(column.members @ total / total.sum(), 1).tolist() for total in totals)
    changes = [
        ShareChange(condition, before[index], after[index])
        for index, condition in enumerate(column.conditions)
        if min(rows[index], reference.n + part.n - rows[index]) >= comparison.min_group
    ]

    def size_of(change: ShareChange) -> tuple[float, bool]:
        """Returns a sort key that prefers a rise to the fall that mirrors it."""
        return round(abs(change.after - change.before), 9), change.after > change.before

    return max(changes, key=size_of, default=None)
