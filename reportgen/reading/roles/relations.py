"""Facts about two columns of one table, by all their rows."""

from collections import Counter
from typing import NamedTuple

import numpy as np
import polars as pl

from reportgen.reading import names
from reportgen.reading.classes.naming import pair_positive
from reportgen.reading.formats.table import Mask
from reportgen.reading.values.profiles import FEW_VALUES, ColumnProfile, loaded
from reportgen.stats.arrays import Floats

BEYOND_CHANCE = 3  # standard errors
FEWEST_TO_TELL = 20  # with fewer rows, chance alone makes columns agree
_KEPT_BY_A_SHIFT = 0.9  # of the rows; the others fall off the end


class Agreement(NamedTuple):
    value: float  # Cohen's kappa between labels, and otherwise the correlation
    z: float  # by how many standard errors it is above chance


def can_be_truth(column: ColumnProfile) -> bool:
    """Returns False for dates, and for ids, counters and constants in all but very short tables."""
    if column.is_row_names or not column.filled:
        return False
    if column.is_id or column.has_at_most(1):
        return len(column.stored) < FEWEST_TO_TELL and not names.consists_of(column.heading, "id", "position")
    return not column.is_date


def fits(truth: ColumnProfile, prediction: ColumnProfile) -> bool:
    """Returns whether a column has the truth's type, and its labels or its scale."""
    if prediction.list_length and not truth.list_length:
        return False
    if not (truth.is_numeric and prediction.is_numeric):
        return not (truth.is_fractional or prediction.is_fractional) and share_labels(truth, prediction)
    if prediction.is_counter and not truth.is_unique:
        return False
    if have_one_scale(truth, prediction):
        return True
    if truth.is_fractional or prediction.is_fractional:
        return False
    return mostly_among(prediction, truth) or bool(pair_positive(truth.label_set | prediction.label_set))


def share_labels(one: ColumnProfile, other: ColumnProfile) -> bool:
    """Returns whether most of the labels of either are the other's, or the two make a known pair."""
    if not (one.label_set and other.label_set):
        return False
    is_pair = bool(pair_positive(one.label_set | other.label_set))
    return is_pair or mostly_among(one, other) or mostly_among(other, one)


def mostly_among(one: ColumnProfile, other: ColumnProfile) -> bool:
    """Returns whether half of the labels of the one, or more, are labels of the other."""
    return 2 * len(one.label_set & other.label_set) >= len(one.label_set) > 0


def have_one_scale(one: ColumnProfile, other: ColumnProfile) -> bool:
    """Returns whether either's mean is in the other's range, or neither mean is twice the other."""
    within = any(a.range[0] <= b.mean <= a.range[1] for a, b in ((one, other), (other, one)))
    return within or abs(one.mean - other.mean) < min(abs(one.mean), abs(other.mean))


def holds_labels(column: ColumnProfile) -> bool:
    """Returns whether the column holds words, or a few whole numbers that are small or recur."""
    if not column.is_numeric:
        return True
    is_few = not column.is_fractional and column.has_at_most(FEW_VALUES)
    return is_few and (column.range[1] <= FEW_VALUES or 2 * column.distinct <= column.filled)


def has_particular_labels(column: ColumnProfile) -> bool:
    """Returns whether the labels are words such as `cat` and `dog`, and no common pair like yes and no."""
    if column.is_numeric or (column.is_unique and column.filled >= FEWEST_TO_TELL):
        return False
    return len(column.label_set) > 1 and not pair_positive(column.label_set)


def crosstab(one: ColumnProfile, other: ColumnProfile) -> Counter[tuple[str, str]]:
    """Returns how many rows hold each pair of labels. Rows that lack either are left out."""
    codes = pl.DataFrame({"one": one.stored.coded.codes, "other": other.stored.coded.codes})
    table: Counter[tuple[str, str]] = Counter()
    for a, b, rows in codes.group_by("one", "other").len().iter_rows():
        if one.label_of_code[a] and other.label_of_code[b]:
            table[one.label_of_code[a], other.label_of_code[b]] += rows
    return table


def agreement(one: ColumnProfile, other: ColumnProfile) -> Agreement:
    """Returns how closely two columns go together."""
    if holds_labels(one) and holds_labels(other):
        return _kappa(crosstab(one, other))
    return correlation(as_numbers(one), as_numbers(other))


def correlation(x: Floats, y: Floats) -> Agreement:
    """Returns Pearson's correlation over the rows that have both numbers."""
    known = np.isfinite(x) & np.isfinite(y)
    x, y = (x, y) if known.all() else (x[known], y[known])
    if len(x) < 2 or x.min() == x.max() or y.min() == y.max():
        return Agreement(0, 0)
    with np.errstate(all="ignore"):
        r = float(np.corrcoef(x, y)[0, 1])
    return Agreement(r, r * np.sqrt(len(x)))


def are_related(one: ColumnProfile, other: ColumnProfile) -> bool:
    """Returns whether two columns agree by more than chance."""
    return agreement(one, other).z > BEYOND_CHANCE


def rise_together(one: ColumnProfile, other: ColumnProfile) -> bool:
    """Returns whether two columns of numbers correlate beyond chance, even if they seldom agree."""
    return one.is_numeric and other.is_numeric and correlation(one.numbers, other.numbers).z > BEYOND_CHANCE


def may_be_related(one: ColumnProfile, other: ColumnProfile) -> bool:
    """Returns whether two columns agree beyond chance, or are too short or in two files to test."""
    return one.scan is not other.scan or one.filled < FEWEST_TO_TELL or are_related(one, other)


def _kappa(table: Counter[tuple[str, str]]) -> Agreement:
    rows, first, second = table.total(), Counter[str](), Counter[str]()
    for (a, b), count in table.items():
        first[a] += count
        second[b] += count
    expected = sum(first[label] * second[label] for label in first) / max(rows, 1) ** 2
    if not 0 < expected < 1:
        return Agreement(0, 0)
    excess = sum(table[label, label] for label in first) / rows - expected
    return Agreement(excess / (1 - expected), excess / np.sqrt(expected * (1 - expected) / rows))


def as_numbers(column: ColumnProfile) -> Floats:
    """Returns each row's number. Words become 1 for the positive one of a known pair, and otherwise 0."""
    if column.is_numeric:
        return column.numbers
    positive = pair_positive(column.label_set)
    by_code = np.array([label == positive if label else np.nan for label in column.label_of_code], np.float64)
    return by_code[column.stored.coded.codes]


def separates(scores: Floats, chosen: Mask) -> bool:
    """Returns whether some threshold on the scores parts the chosen rows from the others."""
    inside, outside = scores[chosen], scores[~chosen]
    are_above = inside.min(initial=np.inf) > outside.max(initial=-np.inf)
    return bool(are_above or inside.max(initial=-np.inf) < outside.min(initial=np.inf))


def tell_rows_apart(columns: list[ColumnProfile]) -> bool:
    """Returns whether no two rows agree in all these columns."""
    frame = pl.DataFrame({str(column.position): column.stored.coded.codes for column in loaded(columns)})
    return frame.n_unique() == frame.height


def are_copies(one: ColumnProfile, other: ColumnProfile) -> bool:
    """Returns whether two columns agree on every row."""
    if one.scan is not other.scan:
        return False
    if holds_labels(one) and holds_labels(other):
        return one.label_set == other.label_set and all(a == b for a, b in crosstab(one, other))
    return one.range == other.range and np.array_equal(one.numbers, other.numbers, equal_nan=True)


def hold_the_same_numbers(one: ColumnProfile, other: ColumnProfile) -> bool:
    """Returns whether one column looks like the other shifted: nearly the same numbers, in other rows."""
    counts, other_counts = (pl.Series("number", c.numbers).drop_nans().value_counts() for c in (one, other))
    shared = counts.join(other_counts, on="number").select(pl.min_horizontal("count", "count_right").sum())
    return shared.item() >= _KEPT_BY_A_SHIFT * one.filled and not are_copies(one, other)


def without_twins(columns: list[ColumnProfile]) -> list[ColumnProfile]:
    """Returns the columns without those that repeat another. Words are kept before their codes."""
    kept: list[ColumnProfile] = []
    for column in sorted(columns, key=lambda column: column.is_numeric):
        if not any(is_twin(column, other) for other in kept):
            kept.append(column)
    return [column for column in columns if column in kept]


def is_twin(column: ColumnProfile, other: ColumnProfile) -> bool:
    """Returns whether two like-named columns are copies, or one holds codes for the other's words."""
    if column.topic != other.topic or column.scan is not other.scan:
        return False
    if column.is_numeric == other.is_numeric:
        return are_copies(column, other)
    sizes = {len(column.label_set), len(other.label_set)}
    return len(sizes) == 1 and 0 not in sizes and len(crosstab(column, other)) in sizes
