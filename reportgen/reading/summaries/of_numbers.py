"""Summaries among rows of numbers, which arithmetic shows."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from reportgen.reading.formats.table import Indices, as_text
from reportgen.reading.summaries.marks import HINT, Mark
from reportgen.reading.values.profiles import ColumnProfile, loaded
from reportgen.stats.arrays import Floats

FEWEST_SUMMED = 4
_HIDDEN_DIGITS = 1e-3  # a sheet sums the digits that it does not show


class NumberSummaries:
    def __init__(self, values: Sequence[ColumnProfile], sides: Sequence[ColumnProfile]) -> None:
        self._values, self._sides = values, sides

    def may_be_marked_aside(self) -> bool:
        """Returns whether another column could hold a summary's word."""
        return any(table.may_hold(HINT) for table in self._values[0].scan.tables)

    def bears_out(self, mark: Mark, marks: list[Mark]) -> bool:
        """Returns whether the marked rows lack numbers, or hold a statistic of the unmarked rows."""
        numbers = [column.numbers for column in self._values]
        if mark.column in self._values:
            is_first = mark.column.position == min(column.position for column in self._values)
            return is_first and mark.is_exceptional
        gaps = [bool(np.isnan(column[mark.rows]).all()) for column in numbers]
        if mark.is_exceptional and (all(gaps) or (any(gaps) and mark.is_bare)):
            return True
        if mark.is_metric:
            return False
        for others in _possible_summaries(mark, marks, self._values[0].scan.height):
            edges = np.unique(np.concatenate([other.rows for other in (mark, *others)]))
            if all(_sums_up(column, mark.rows, edges) for column in numbers):
                return True
        return False

    def lookalikes(self) -> list[int]:
        """Returns the rows that hold a statistic of the others in every column, and are unlike them.

        An ordinary row may hold the mean by chance, but then other rows have its numbers too. The first
        or last of sorted rows often holds the extremes, so there only an odd cell beside them counts.
        """
        if self._values[0].scan.height <= FEWEST_SUMMED:
            return []
        central, extreme = self._in_every_column(_lookalikes), self._in_every_column(_extreme_ends)
        alone = set(filter(self._has_lone_numbers, central))
        return sorted(row for row in central | extreme if row in alone or self._has_odd_cell(row))

    def _in_every_column(self, rows_of: Callable[[Floats], set[int]]) -> set[int]:
        rows = rows_of(self._values[0].numbers)
        for column in self._values[1:]:
            rows = rows and rows & rows_of(column.numbers)
        return rows

    def _has_lone_numbers(self, row: int) -> bool:
        alike = np.logical_and.reduce([column.numbers == column.numbers[row] for column in self._values])
        return int(alike.sum()) == 1

    def _has_odd_cell(self, row: int) -> bool:
        return any(_is_odd_one_out(column, row) for column in loaded(self._sides))


def _possible_summaries(mark: Mark, marks: list[Mark], height: int) -> list[tuple[Mark, ...]]:
    """Returns each choice of the marks that may be summaries along with this one, the widest first.

    The rest are among the rows that were summed: a word that recurs may be a category, `R2` above the
    closing rows an id, and `Max` a name.
    """
    marked = {int(other.rows[-1]) for other in marks}
    last_case = next((row for row in reversed(range(height)) if row not in marked), -1)
    without_ids = [other for other in marks if not (other.is_metric and other.rows[0] < last_case)]
    beside = [other for other in without_ids if other.column is mark.column]
    alike = [other for other in beside if other.summary_words == mark.summary_words]
    choices = []
    for others in (marks, without_ids, beside, alike):
        choices += [tuple(others), tuple(other for other in others if len(other.rows) == 1)]
    return list(dict.fromkeys(choices))


def _is_odd_one_out(column: ColumnProfile, row: int) -> bool:
    """Returns whether the cell is the column's only empty one, its only word, or its only lone value."""
    texts = as_text(column.stored.series).fill_null("")  # `column.texts` could read the file again
    facts = (texts == "", texts.str.contains("[0-9]"), texts.is_unique())
    return any((fact == fact[row]).sum() == 1 for fact in facts)


def _lookalikes(numbers: Floats) -> set[int]:
    """Returns the rows that hold the sum of the others; or, at an end, their mean or median."""
    known = np.isfinite(numbers)
    filled = numbers if known.all() else np.where(known, numbers, 0)
    total, count, last = float(filled.sum()), int(np.count_nonzero(known)), len(numbers) - 1
    extremes = [int(row) for row in (filled.argmax(), filled.argmin()) if filled[row]]
    rows = {row for row in extremes if _is_about(filled[row], total - filled[row], _HIDDEN_DIGITS)}
    for row, rest in ((0, numbers[1:]), (last, numbers[:-1])):
        mean = (total - filled[row]) / max(count - 1, 1)
        if _is_about(numbers[row], mean) or _is_median(numbers[row], rest, count - 1):
            rows.add(row)
    # A row of sums and a row of means may stand together.
    for sums, means in ((last - 1, last), (last, last - 1)):
        rest_sum = total - filled[sums] - filled[means]
        has_sum = _is_about(numbers[sums], rest_sum, _HIDDEN_DIGITS)
        if has_sum and _is_about(numbers[means], rest_sum / max(count - 2, 1)):
            rows |= {sums, means}
    return rows


def _extreme_ends(numbers: Floats) -> set[int]:
    """Returns the first and the last row, if they repeat the highest or the lowest of the others."""
    rows = set()
    for row, rest in ((0, numbers[1:]), (len(numbers) - 1, numbers[:-1])):
        if _is_about(numbers[row], np.fmin.reduce(rest)) or _is_about(numbers[row], np.fmax.reduce(rest)):
            rows.add(row)
    return rows


def _is_median(value: float, numbers: Floats, count: int) -> bool:
    """Returns whether the value is the median of the numbers, `count` of which are known."""
    if not (np.isfinite(value) and count):
        return False
    # Counting rules out nearly every value, and is many times quicker than finding the median.
    slack = _rounding(value) * (1 + 1e-9)
    beyond = max(np.count_nonzero(numbers < value - slack), np.count_nonzero(numbers > value + slack))
    return 2 * int(beyond) <= count and _is_about(value, float(np.nanmedian(numbers)))


def _sums_up(numbers: Floats, rows: Indices, marked: Indices) -> bool:
    """Returns whether the rows are a statistic of all unmarked rows, or each of the run next to it."""
    rest = np.delete(numbers, marked)
    rest = rest[np.isfinite(rest)]
    if len(rest) < 2:
        return False
    if _is_about(numbers[rows].sum(), rest.sum(), _HIDDEN_DIGITS):
        return True
    if len(rows) == 1 and _is_statistic(numbers[rows[0]], rest):
        return True
    edges = np.concatenate([[-1], marked, [len(numbers)]])
    places = np.searchsorted(edges, rows)
    above = (numbers[edges[place - 1] + 1 : edges[place]] for place in places)
    below = (numbers[edges[place] + 1 : edges[place + 1]] for place in places)
    return any(all(map(_is_sum_or_mean, numbers[rows], runs)) for runs in (above, below))


def sums_or_averages(numbers: Floats, rows: Indices) -> set[int]:
    """Returns those of the rising rows that hold the sum or mean of all other rows, or of the run above."""
    rest = np.delete(numbers, rows)
    rest = rest[np.isfinite(rest)]
    overall = (rest.sum(), rest.mean()) if len(rest) > 1 else ()
    return {
        row
        for above, row in pairwise([-1, *rows.tolist()])
        if _is_sum_or_mean(numbers[row], numbers[above + 1 : row])
        or any(_is_about(numbers[row], figure, _HIDDEN_DIGITS) for figure in overall)
    }


def _is_sum_or_mean(value: float, numbers: Floats) -> bool:
    if len(numbers) < 2:
        return False
    return any(_is_about(value, figure, _HIDDEN_DIGITS) for figure in (numbers.sum(), numbers.mean()))


def _is_statistic(value: float, numbers: Floats) -> bool:
    """Returns whether the value is any usual statistic of the numbers."""
    variances = [numbers.var(), numbers.var(ddof=1)]
    others = [np.median(numbers), numbers.min(), numbers.max(), len(numbers), *variances, *np.sqrt(variances)]
    return _is_sum_or_mean(value, numbers) or any(_is_about(value, float(statistic)) for statistic in others)


def _is_about(value: float, expected: float, relative: float = 1e-9) -> bool:
    """Returns whether the value is the expected one, to the decimals that it is written with."""
    if not np.isfinite(value):
        return False
    return bool(abs(value - expected) <= max(_rounding(value), relative * abs(value)) * (1 + 1e-9))


def _rounding(value: float) -> float:
    """Returns half a unit of the value's last decimal."""
    decimals = len(np.format_float_positional(value, trim="-").partition(".")[2])
    return 0.5 * 10.0**-decimals
