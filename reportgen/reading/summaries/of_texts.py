"""Summaries among rows of free text, which show by having no texts to score."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from reportgen.reading import cells
from reportgen.reading.formats.table import Mask
from reportgen.reading.summaries.marks import Mark, marks_at, marks_in
from reportgen.reading.summaries.of_numbers import sums_or_averages
from reportgen.reading.values.amounts import is_amount
from reportgen.reading.values.columns import EMPTY
from reportgen.reading.values.profiles import ColumnProfile, loaded

Columns = Sequence[ColumnProfile]
Named = dict[int, str]  # rows, each with the text that marks it


def text_summaries(references: Columns, answers: Columns, sides: Columns) -> tuple[Named, Named]:
    """Returns the rows that surely sum up the others, and those that may.

    A text that says "total" is an answer like any other, unless its row holds nothing else but figures.
    """
    texts = [*references, *answers]
    has_text = [~column.is_empty for column in references] + list(map(_has_answer, answers))
    counts = np.sum(has_text, axis=0)
    worded = [
        mark
        for column, has in zip(texts, has_text, strict=True)
        for mark in marks_at(column, np.flatnonzero(has & (counts == 1)))
        if mark.is_bare
    ]
    is_blank = counts == 0
    if not (worded or is_blank.any()):
        return {}, {}
    sides = loaded(sides)
    figures = [column.numbers for column in sides if column.is_numeric and not column.is_id]
    aside = [mark for column in sides for mark in marks_in(column) if is_blank[mark.rows].any()]
    suspects = {int(row): mark for mark in aside for row in mark.rows[is_blank[mark.rows]]}
    suspects |= {int(row): mark for mark in worded for row in mark.rows if _has_only_figures(sides, row)}
    closing = _closing(suspects, texts[0].scan.layout.part_ends)
    edges = np.array(sorted(suspects), dtype=np.intp)
    summing = set().union(*(sums_or_averages(numbers, edges) for numbers in figures))
    sure, doubtful = {}, {}
    for row, mark in suspects.items():
        has_figure = any(np.isfinite(numbers[row]) for numbers in figures)
        is_plain = mark.is_bare and has_figure and not mark.is_metric
        # A word that also stands on rows with texts is a category.
        if (is_plain or row in summing) and is_blank[mark.rows].all():
            sure[row] = mark.text
        elif row in summing or (row in closing and len(texts) > 1):
            doubtful[row] = mark.text
    # A row without a reference cannot be kept, so it is left to be refused as incomplete.
    can_stay = [row for row in doubtful if all(column.texts[row].strip() for column in references[:1])]
    return sure, {row: doubtful[row] for row in can_stay}


def _has_answer(column: ColumnProfile) -> Mask:
    """Returns which rows hold an answer: neither a blank, nor a figure in a column of words."""
    if cells.mostly_numbers(column.first_values):
        return ~column.is_empty
    is_figure: Mask = column.texts.cast(pl.Float64, strict=False).is_not_null().to_numpy()
    return ~(column.is_empty | is_figure)


def _has_only_figures(sides: Columns, row: int) -> bool:
    """Returns whether these columns hold only numbers and blanks in the row, and so no question or name."""
    written = (cells.clean(column.stored.text_at(int(row))) for column in sides)
    return all(text in EMPTY or is_amount(text) for text in written)


def _closing(suspects: dict[int, Mark], part_ends: list[int]) -> set[int]:
    """Returns those of the rows that no other kind of row follows in their part."""
    closing = set()
    for row in part_ends:
        while (row := row - 1) in suspects:
            closing.add(row)
    return closing
