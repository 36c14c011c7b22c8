"""The rows below a table: totals, figures worked out from it, and remarks."""

import re
from collections import Counter
from collections.abc import Sequence

from reportgen.reading import cells, names
from reportgen.reading.formats.table import Row, Table
from reportgen.reading.layout.header import column_of

# Among more classes than this, the rows at hand may not show them all.
_FEW_CLASSES = 20


def footer_length(table: Table, tail: list[Row], label_columns: Sequence[int], used: Sequence[int]) -> int:
    """How many of the last rows are empty, totals, or remarks below the table."""
    length, doubtful = 0, False
    for count, short in enumerate(reversed(tail), start=1):
        row = short + [""] * len(table.header)
        if any(row) and _is_footer(table, row, tail[:-count], label_columns, used):
            length, doubtful = count, False
        elif not any(row):
            length = length if doubtful else count
        elif all(row[column] for column in label_columns):
            break
        else:
            # Sums such as "Correct: 12" belong to the footer only if a totals row stands above them.
            doubtful = True
    return length


def _is_footer(table: Table, row: Row, above: list[Row], labels: Sequence[int], used: Sequence[int]) -> bool:
    column, word = next((column, cell) for column, cell in enumerate(row) if cell)
    alone = sum(map(bool, row)) == 1
    if alone and word.startswith("```"):
        return True
    # The sample of a short table reaches its end, so the row itself must not count as a precedent.
    earlier = [other for other in (*table.sample, *above) if other != row[: len(other)]]
    known = {cells.canonical(cell).casefold() for label in labels for cell in column_of(earlier, label)}
    after_gap = bool(above) and not any(above[-1])
    if word.casefold() not in known and _holds_figures(row, table.sample, above, labels):
        return True
    if word.casefold() in known or cells.number(word) is not None or word in cells.MISSING:
        return False
    if alone and re.search("[ :]", word) and len(used) > 1 and after_gap:
        return True
    if len(names.words(word)) > 4 or not names.opens_with(word, "totals", "summaries"):
        return False
    if cells.mostly_numbers(column_of(earlier, column)):
        return True
    others = [cells.canonical(row[label]).casefold() for label in labels if label != column]
    if not others or set(others) == {word.casefold()}:
        return names.consists_of(word, "totals")
    is_total = names.opens_with(word, "totals")
    return any(
        not cell or (cell not in known and (is_total or cells.number(cell) is not None)) for cell in others
    )


def _holds_figures(row: Row, sample: list[Row], above: list[Row], labels: Sequence[int]) -> bool:
    """Whether numbers that are no classes stand for labels: `Correct,303`, or AutoSum's `,221,207`."""
    written = [cells.canonical(row[label]) for label in labels]
    figures = [value for cell in written if (value := cells.number(cell)) is not None]
    if len(labels) < 2 or not figures:
        return False
    # Rows of the footer may be among the earlier ones, but their first label does not recur.
    held = Counter(column_of(sample, labels[0])) | Counter(column_of(above, labels[0]))
    earlier = [*sample, *above]
    data = [
        other for other in earlier if len(other) > max(labels) and held[other[labels[0]]] > 1 and any(other)
    ]
    classes = {cells.canonical(cell) for label in labels for cell in cells.present(column_of(data, label))}
    if not classes or not classes.isdisjoint(written):
        return False
    numbered = [value for name in classes if (value := cells.number(name)) is not None]
    if not numbered:
        return True
    if not len(numbered) == len(classes) <= _FEW_CLASSES:
        return False
    unfilled = any(not row[column] and all(column_of(data, column)) for column in range(len(data[0])))
    far_above = len(set(figures)) > 1 and min(figures) > 10 * max(1, *numbered)
    return unfilled or far_above or (bool(above) and not any(above[-1]))
