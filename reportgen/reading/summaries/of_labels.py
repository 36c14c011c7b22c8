"""Summaries among rows of labels, which show by cells that hold no class."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from reportgen.reading import cells
from reportgen.reading.classes.naming import pair_positive
from reportgen.reading.summaries.marks import Mark
from reportgen.reading.summaries.of_numbers import FEWEST_SUMMED, NumberSummaries
from reportgen.reading.values import columns
from reportgen.reading.values.profiles import ColumnProfile

_MOST_ROWS = 1000  # under one mark
_CLOSING_ROWS = 3


class LabelSummaries:
    def __init__(self, values: Sequence[ColumnProfile], sides: Sequence[ColumnProfile]) -> None:
        self._values, self._sides = values, sides

    @cached_property
    def _cells(self) -> Counter[str]:
        """How many cells hold each label."""
        totals: Counter[str] = Counter()
        for column in self._values:
            counts = column.stored.row_counts
            if counts is None:
                counts = columns.tally(column.stored.coded.codes, len(column.label_of_code))
            for label, count in zip(column.label_of_code, counts.tolist(), strict=True):
                totals[label] += count
        return totals

    def _labels_at(self, row: int) -> list[str]:
        return [column.label_of_code[column.stored.coded.codes[row]] for column in self._values]

    def _classes_without(self, rows: Iterable[int]) -> set[str]:
        """Returns the labels that other rows than these hold."""
        left_out = Counter(label for row in rows for label in self._labels_at(row))
        return set(self._cells - left_out) - {""}

    def may_be_marked_aside(self) -> bool:
        """Returns whether some label is empty or a rare number, which hints at a row of totals."""
        if not self._values[0].scan.table.head:
            return False
        rare = (label for label, count in self._cells.items() if count <= len(self._values))
        return "" in self._cells or any(cells.number(label) is not None for label in rare)

    def bears_out(self, mark: Mark, marks: list[Mark]) -> bool:
        """Returns whether the marked rows hold blanks or figures in place of classes."""
        if len(mark.rows) > _MOST_ROWS or not mark.is_exceptional:
            return False
        word, is_label = mark.text.casefold(), mark.column in self._values
        if is_label and word in self._classes_without(mark.rows):
            return False
        marked = [other.rows for other in marks if len(other.rows) <= _MOST_ROWS]
        classes = self._classes_without(np.unique(np.concatenate(marked)))
        for row in mark.rows:
            beside = [label for label in self._labels_at(row) if label != word or not is_label]
            figures = [label for label in beside if cells.number(label) is not None]
            has_gap = "" in beside and (is_label or mark.is_bare or not any(beside))
            # `TP,1` is no pair of classes where the classes are numbers.
            has_figure = not classes.issuperset(figures) or (is_label and figures and mark.column.is_numeric)
            if not (has_gap or has_figure or (mark.is_total and mark.is_bare and classes.isdisjoint(beside))):
                return False
        return True

    def lookalikes(self) -> list[int]:
        """Returns the closing rows whose labels are numbers that cannot be classes, or sum up the rest."""
        height, rows = self._values[0].scan.height, []
        for row in range(height - 1, max(height - _CLOSING_ROWS, FEWEST_SUMMED) - 1, -1):
            labels = self._labels_at(row)
            is_alone = all(self._cells[label] == labels.count(label) for label in labels)
            if len(labels) < 2 or not is_alone or set(map(cells.number, labels)) <= {None, 0, 1}:
                break
            rows.append(row)
        if not rows:
            return []
        classes = self._classes_without(rows)
        if pair_positive(classes) or all(cells.number(label) is None for label in classes):
            return rows
        if not all(column.is_numeric for column in self._values):
            return []
        return [row for row in NumberSummaries(self._values, self._sides).lookalikes() if row in rows]
