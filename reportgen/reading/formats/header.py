"""Where the table is among the rows of a sheet or text file: titles, header and units."""

import re
from collections.abc import Collection, Sequence

from msgspec import field

from reportgen.frozen import Frozen
from reportgen.reading import cells, names
from reportgen.reading.formats.table import Row
from reportgen.reading.values import amounts
from reportgen.results.base import Note
from reportgen.settings.reading import ReadOptions

_TITLE_ROWS = 40
_WIDEST = 200  # columns that are looked at
_LONGEST_HEADING = 60
_BRACKETED = re.compile(r"\(.*\)|\[[^\d]*\]")
_RULE = re.compile(r":?-{3,}:?|={3,}")


class HeaderLayout(Frozen):
    header: Row
    start: int  # the first row of data
    notes: list[Note]
    target: int | None = None  # the column that Orange flags as the class
    units: Row = field(default_factory=list)


def find_layout(rows: list[Row], options: ReadOptions, *, bare_list: bool = False) -> HeaderLayout:
    """Returns the header and where the data starts, from a file's first rows.

    A `bare_list` is not expected to have a header.
    """
    filled = [index for index, row in enumerate(rows) if any(row) and not row[0].startswith("```")]
    if not filled:
        return HeaderLayout([], len(rows), [])
    asked = _names_in_options(options)
    top = _header_row(rows, filled, asked)
    body = [rows[index] for index in filled if index > top]
    notes = [Note("title_rows", {"count": filled.index(top)})] if top != filled[0] else []
    width = max(map(len, [rows[top], *body[:1]]))
    if not _is_surely_header(rows[top], body, asked) and _is_data(rows[top], body, bare_list):
        # Beside a file of references, a blank first line is an empty answer.
        is_line_by_line = options.task == "text" and options.truth_file and width == 1
        start = 0 if is_line_by_line and not any(map(any, rows[:top])) else top
        return HeaderLayout([""] * len(rows[top]), start, [*notes, Note("no_header")])
    # R's write.table leaves the column of row names out of the header.
    short_by_one = width == len(rows[top]) + 1 and _has_row_names(body, width)
    header = ["", *rows[top]] if short_by_one else list(rows[top])
    extra = _count_extra_header_rows(rows[top + 1 :])
    if extra:
        notes.append(Note("unit_rows", {"count": extra}))
    flags = rows[top + 2] if extra == 2 else []
    target = flags.index("class") if "class" in flags else None
    return HeaderLayout(header, top + 1 + extra, notes, target, rows[top + 1] if extra == 1 else [])


def _names_in_options(options: ReadOptions) -> set[str]:
    """Returns the compact names of the columns that the options ask for."""
    asked = [
        options.truth,
        options.id,
        *(options.id or "").split(","),
        options.count,
        *options.pred,
        *options.score,
    ]
    return {names.compact(name) for name in asked if name and not name.startswith("#")}


def _count_roles(row: Row, asked: Collection[str], *, whole: bool = False) -> int:
    """Returns how many different roles a row names; with `whole`, by nothing but the vocabulary's words."""
    roles = set()
    for cell in set(row[:_WIDEST]):
        if not cell or len(cell) > _LONGEST_HEADING or cells.number(cell) is not None:
            continue
        name, may_be_label = names.parse(cell), cell.casefold() in ("true", "y", "real")
        if names.compact(cell) in asked:
            roles.add(cell)
        elif name.role not in ("", "model") and not (may_be_label or (whole and name.rest)):
            roles.add(name.role)
    return len(roles)


def _header_row(rows: list[Row], filled: list[int], asked: Collection[str]) -> int:
    """Returns the index of the likeliest header, below any titles."""
    sizes = {index: sum(map(bool, rows[index])) for index in filled}
    usual = sorted(sizes.values())[len(sizes) * 3 // 4]
    wide = [index for index in filled[:_TITLE_ROWS] if sizes[index] >= max(min(2, usual), usual - 1)]
    first = wide[0] if wide else filled[0]
    if _is_orange(rows[first + 1 :]):
        return first
    # Over an index and one column, pandas writes a header as short as a title: `,pred`.
    has_lone_heading = usual == 2 and sizes.get(first - 1) == 1
    cornered = has_lone_heading and rows[first - 1][0] == "" and rows[first - 1][1]
    if cornered and not _count_roles(rows[first], asked) and _is_data(rows[first], rows[first + 1 :], False):
        return first - 1
    # Rows of export details or of group names may be as wide as the table; data ends the search.
    candidates = [index for index in filled[:_TITLE_ROWS] if index <= first and sizes[index] > 1] or [first]
    for index in wide[1:8]:
        # Below a title and a blank line, names such as `Sales_pred` are enough.
        is_set_apart = not any(rows[index - 1]) and _count_roles(rows[index], asked) > 0
        is_named = is_set_apart or _count_roles(rows[index], asked, whole=True) > 0
        if is_named and not _recurs(rows[index], rows[index + 1 :]):
            candidates.append(index)
    best = max(candidates, key=lambda index: (_count_roles(rows[index], asked), sizes[index]))
    return best if _count_roles(rows[best], asked) else first


def _column_of(rows: Sequence[Row], column: int) -> list[str]:
    return [row[column] for row in rows if column < len(row)]


def _all_numbers(column: list[str]) -> bool:
    written = cells.present(column)
    return bool(written) and cells.all_numbers(written)


def _recurs(row: Row, below: Sequence[Row]) -> bool:
    """Whether a word of the row comes again in its column, as a label does and a heading does not."""
    others = [other for other in below if other != row or len(set(row)) == 1]
    return any(
        cell and cells.number(cell) is None and cell in _column_of(others, column)
        for column, cell in enumerate(row[:_WIDEST])
    )


def _is_surely_header(row: Row, body: list[Row], asked: Collection[str]) -> bool:
    """Returns whether a row names some role, or numbers the columns as pandas does."""
    # A word such as "asli" names a role only if it is not also a label below.
    headings = [cell for column, cell in enumerate(row[:_WIDEST]) if cell not in _column_of(body, column)]
    is_repeated_below = len(set(row)) > 1 and row in body and _count_roles(row, asked) > 1
    return is_repeated_below or _count_roles(headings, asked) > 0 or _is_numbered_header(row, body, asked)


def _is_numbered_header(row: Row, body: list[Row], asked: Collection[str]) -> bool:
    """Whether a row is the 0, 1, ... that pandas writes over unnamed columns, and cannot be data."""
    numbered = [str(position) for position in range(len(row))]
    if len(row) > 1 and row == ["", *numbered[:-1]]:
        return True
    if row != numbered:
        return False
    has_fractions = any(cells.is_fractional(cell) for other in body for cell in other)
    if has_fractions or any(name in asked for name in row):
        return True
    below = [cells.present(_column_of(body, column)) for column in range(min(len(row), _WIDEST))]
    worded = any(column and all(cells.number(cell) is None for cell in column) for column in below)
    return worded or (len(row) > 2 and all(set(column) <= {"0", "1"} for column in below))


def _is_data(row: Row, body: list[Row], bare_list: bool) -> bool:
    """Whether the first row is data, so that the table has no header."""
    texts = [
        column for column, cell in enumerate(row) if cells.present([cell]) and cells.number(cell) is None
    ]
    if any(cells.mostly_numbers(_column_of(body[:30], column)) for column in texts):
        return False
    if len(row) == 1 and (bare_list or not texts):
        return True
    repeats = len({row[column] for column in texts}) < len(texts)
    return not texts or repeats or _recurs(row, body) or any(map(cells.is_fractional, row))


def _has_row_names(body: list[Row], width: int) -> bool:
    """Returns whether all the rows are `width` wide, and their first cells differ."""
    unique = len({row[0] for row in body}) == len(body) > 2
    return unique and all(len(row) == width and row[-1] for row in body)


def _is_orange(below: list[Row]) -> bool:
    """Whether a header is followed by Orange's row of types and row of flags."""
    if len(below) < 2:
        return False
    vocabulary = cells.VOCABULARY["rows"]
    flags = [cell.partition(" ")[0] for cell in below[1] if "=" not in cell]
    types = all(cell in vocabulary["orange_types"] or " " in cell or not cell for cell in below[0])
    return types and any(flags) and set(flags) <= set(vocabulary["orange_flags"])


def _is_figure(cell: str) -> bool:
    """Whether a cell is an amount, like `(1.5)` or `1,25,000`, and no unit, like `(000)` or `1000 t`."""
    return amounts.is_amount(cell) and not cell.endswith("000)")


def _count_extra_header_rows(below: list[Row]) -> int:
    """Returns how many rows under the header are no data: Orange's two, units, or a Markdown rule."""
    if len(below) < 2:
        return 0
    if _is_orange(below):
        return 2
    first, second = below[:2]
    written = cells.present(first)
    if written == [f"({number})" for number in range(1, len(written) + 1)] and len(written) > 1:
        return int(not any(map(_BRACKETED.fullmatch, second)))  # statistical tables number their columns
    if not written or _recurs(first, below[1:]) or any(map(_is_figure, written)):
        return 0
    if all(_BRACKETED.fullmatch(cell) or _RULE.fullmatch(cell) for cell in written):
        return int(not any(map(_BRACKETED.fullmatch, second)))
    return int(_is_units(first, below[1:]))


def _is_units(row: Row, body: list[Row]) -> bool:
    """Returns whether a row has words over columns of numbers, and they do not look like labels."""
    written = cells.present(row)
    over_numbers = [
        cell
        for column, cell in enumerate(row)
        if cell in written and _all_numbers(_column_of(body[:29], column))
    ]
    over_text = [cell.casefold() for cell in written if cell not in over_numbers]
    seen = {cell.casefold() for other in body for cell in other}
    if not over_numbers or len(set(over_text)) < len(over_text) or not seen.isdisjoint(over_text):
        return False
    # One word in every column, such as "other" among numbered classes, is a correct prediction.
    is_one_word = len(row) == len(written) > 1 and len(set(row)) == 1 and row[0][0].isalpha()
    if is_one_word and not names.consists_of(row[0], "weak", "filler"):
        return False
    return not all(len(cell) == 1 and cell.isupper() for cell in written)
