"""The rows below a table: totals, figures worked out from it, and remarks."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from reportgen.reading import cells, names
from reportgen.reading.formats.table import Row
from reportgen.reading.layout.header import column_of

TAIL_ROWS = 30
# Among more labels than this, a number that no earlier row holds is no surprise.
_FEW_LABELS = 20


@dataclass(frozen=True)
class Body:
    """What the table holds above its last rows."""

    width: int
    first_rows: list[Row]
    height: int = 0
    label_columns: Sequence[int] = ()  # none while the roles are unknown
    labels: Collection[str] = ()
    columns_used: int = 2


def footer_length(body: Body, tail: list[Row]) -> int:
    """How many of the last rows are empty, totals, or remarks below the table."""
    length, doubtful = 0, False
    for count, short in enumerate(reversed(tail), start=1):
        row = short + [""] * body.width
        if any(row) and _is_footer(body, row, tail[:-count]):
            length, doubtful = count, False
        elif not any(row):
            length = length if doubtful else count
        elif all(row[column] for column in body.label_columns):
            break
        else:
            # Sums such as "Correct: 12" belong to the footer only if a totals row stands above them.
            doubtful = True
    return length


def _spelled(cell: str) -> str:
    return cells.canonical(cell).casefold()


def _is_footer(body: Body, row: Row, above: list[Row]) -> bool:
    labels = body.label_columns
    column, word = next((column, cell) for column, cell in enumerate(row) if cell)
    alone = sum(map(bool, row)) == 1
    if alone and word.startswith("```"):
        return True
    # The first rows of a short table reach its end, so the row itself must not count as a precedent.
    earlier = [other for other in (*body.first_rows, *above) if other != row[: len(other)]]
    known = {_spelled(cell) for label in labels or [column] for cell in column_of(earlier, label)}
    known |= set(map(_spelled, body.labels))
    if word.casefold() not in known and _holds_figures(body, row, above):
        return True
    if word.casefold() in known or cells.number(word) is not None or word in cells.MISSING:
        return False
    if alone and re.search("[ :]", word) and body.columns_used > 1 and _ends_in_gap(above):
        return True
    if len(names.words(word)) > 4 or not names.opens_with(word, "totals", "summaries"):
        return False
    if cells.mostly_numbers(column_of(earlier, column)):
        return True
    others = [_spelled(row[label]) for label in labels if label != column]
    if not labels:
        return names.consists_of(word, "totals", "summaries", "filler")
    if not others or set(others) == {word.casefold()}:
        return names.consists_of(word, "totals")
    is_total = names.opens_with(word, "totals") and (column in labels or names.consists_of(word, "totals"))
    return any(
        not cell or (cell not in known and (is_total or cells.number(cell) is not None)) for cell in others
    )


def _ends_in_gap(rows: list[Row]) -> bool:
    return bool(rows) and not any(rows[-1])


def _holds_figures(body: Body, row: Row, above: list[Row]) -> bool:
    """Whether numbers that are no labels stand for them: `Correct,303`, or AutoSum's `,221,207`."""
    labels = body.label_columns
    written = [_spelled(row[label]) for label in labels]
    figures = [value for cell in written if (value := cells.number(cell)) is not None]
    if len(labels) < 2 or not figures:
        return False
    # Rows of the footer may be among those above, but their first label does not recur.
    held = Counter(column_of(above, labels[0])) + Counter(list(body.labels))
    data = [
        other for other in above if len(other) > max(labels) and held[other[labels[0]]] > 1 and any(other)
    ]
    known = set(map(_spelled, cells.present([*body.labels, *(one[at] for one in data for at in labels)])))
    if not known or not known.isdisjoint(written):
        return False
    numbers = [value for name in known if (value := cells.number(name)) is not None]
    if numbers and not len(numbers) == len(known) <= _FEW_LABELS:
        return False
    height = body.height + sum(map(any, above))
    unfilled = any(data and not row[column] and all(column_of(data, column)) for column in range(body.width))
    if unfilled or _ends_in_gap(above):
        return True
    if numbers:
        highest = max(1, *numbers)
        return len(set(figures)) > 1 and all(10 * highest < figure <= height * highest for figure in figures)
    # Under words, a row of nothing but numbers is data, unless it counts the rows or gives a rate.
    return len(figures) < len(labels) or any(figure == height or figure % 1 for figure in figures)
