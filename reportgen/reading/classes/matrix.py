"""A ready confusion matrix, in a file or typed, as a table of truth, prediction and count."""

import re
from collections.abc import Sequence

import polars as pl

from reportgen.errors import InputError, Question, Reading
from reportgen.frozen import Frozen
from reportgen.reading import cells, names
from reportgen.reading.classes import naming
from reportgen.reading.formats import arrays
from reportgen.reading.formats.table import Row, Table
from reportgen.reading.formats.weka import WekaMatrix
from reportgen.results.base import Note
from reportgen.settings.reading import ReadOptions

HEADER = ("truth", "pred", "count")
_OTHER = {"truth": "pred", "pred": "truth"}
_WORD_BREAK = re.compile(r"[\s_.:=(\[]+|(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Za-z])-")
_ROW_ROLES = {"truth-rows": "truth", "truth-columns": "pred"}
_COUNT = re.compile(r"[0-9]{1,15}")
_MAYBE_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}[.,]000")
_TITLE_ROWS, _TITLE_COLUMNS, _MARGIN_ROWS = 8, 4, 12  # the most that may stand around the counts


class _Matrix(Frozen):
    rows: list[str]
    columns: list[str]
    counts: list[Row]
    row_role: str | None  # what the headings say the rows are
    first_line: int = 1


def typed_matrix(options: ReadOptions) -> Table:
    """Returns the table of a matrix typed as text, such as "5 4; 1 4"."""
    matrix = _matrix_of_counts(_typed_rows(options.cells or ""), options, "--cells")
    return _as_table(matrix, options, "--cells", "model")


def matrix_in(table: Table, options: ReadOptions) -> Table | None:
    """Returns the table's confusion matrix, or None if it holds rows of predictions."""
    matrix: _Matrix | None
    if isinstance(table, WekaMatrix):
        labels = [naming.spelled(label) for label in table.header]
        matrix = _Matrix(labels, labels, table.counts, "truth", table.first_line)
    elif options.matrix and is_printout(table):
        text = " ".join(cell for row in table.grid() for cell in row)
        matrix = _matrix_of_counts(_typed_rows(text), options, table.file)
    elif options.matrix:
        matrix = _labelled_matrix(table.grid()) or _unlabelled_matrix(table.grid(), options, table.file)
    else:
        matrix = _labelled_matrix(table.grid()) if _may_hold_matrix(table, options) else None
    if matrix is None:
        return None
    counted = _as_table(matrix, options, table.file, table.model)
    counted.notes[:0] = [note for note in table.notes if note.code == "sheet"]
    return counted


def is_printout(table: Table) -> bool:
    """Returns whether it opens as NumPy or PyTorch prints a matrix."""
    return any(re.match(r"(\w+\()?\[\[ *[0-9]", " ".join(row)) for row in table.head[:3])


def orientation_question(code: str, file: str) -> Question:
    """Returns the question of which axis is the truth."""
    return Question(code, [Reading({"matrix": choice}) for choice in _ROW_ROLES], file=file)


def _may_hold_matrix(table: Table, options: ReadOptions) -> bool:
    """Returns whether the first rows open like a matrix, so that no long table is read as a grid."""
    if any((options.truth, options.pred, options.score, options.truth_file, options.count)):
        return False
    # Probabilities under bare class names open like a matrix.
    if len(table.head) > 20 and any(map(cells.is_fractional, table.head[10][:10])):
        return False
    return _labelled_matrix(table.head[:12], partial=True) is not None


def _typed_rows(text: str) -> list[Row]:
    """Returns the rows of a matrix as it is typed, or as NumPy and PyTorch print it."""
    text = re.sub(r"^\s*\w+\(|(,? *dtype=[\w.]+)?\)\s*$", "", text)
    rows = re.split(r"\]\s*,?\s*\[" if text.count("[") > 1 else r"[;\n]+", text.strip("[] \n;"))
    return [[cell.removesuffix(".") for cell in row.replace(",", " ").split()] for row in rows]


def _labelled_matrix(grid: list[Row], *, partial: bool = False) -> _Matrix | None:
    """Returns the first block of numbers whose rows and columns are headed by the same labels."""
    width = max(map(len, grid), default=0)
    grid = [row + [""] * (width - len(row)) for row in grid]
    below_header = False
    for top, heading in enumerate(grid[:_TITLE_ROWS]):
        for left, corner in enumerate(heading[: min(_TITLE_COLUMNS, width - 2)]):
            # Below a header that names two roles, a value in the corner makes this a row of predictions.
            is_prediction = below_header and corner and not _first_role([corner])
            if not is_prediction and (matrix := _matrix_at(grid, top, left, partial)):
                return matrix
        below_header |= len({names.parse(cell).role for cell in heading[:50]} - {""}) > 1
    return None


def _matrix_at(grid: list[Row], top: int, left: int, partial: bool) -> _Matrix | None:
    """Returns the matrix whose corner is this cell, if there is one."""
    heading = grid[top]
    body = [row for row in grid[top + 1 :] if row[left] and any(row[left + 1 :])]
    columns = [column for column in range(left + 1, len(heading)) if heading[column]]
    # Where the classes' headings name their role, any other column is a remark.
    if all(_split_heading(heading[column])[0] for column in columns[:2]):
        columns = [column for column in columns if _split_heading(heading[column])[0]]
    if len(columns) < 2 or not 2 <= len(body) <= len(columns) + _MARGIN_ROWS:
        return None
    if cells.number(body[0][columns[0]] or "0") is None:
        return None

    column_role, column_labels = _role_and_labels([heading[column] for column in columns])
    row_role, row_labels = _role_and_labels([row[left] for row in body])
    counts = [[row[column] for column in columns] for row in body]
    shared = {label.casefold() for label in row_labels} & {label.casefold() for label in column_labels}
    rows = _without_margins(row_labels, counts, shared)
    column_labels = _without_margins(column_labels, list(zip(*counts, strict=True)), shared)
    if not _are_axes(rows, column_labels, shared, named=bool(row_role), partial=partial):
        return None

    above = [cell for row in grid[max(top - 2, 0) : top] for cell in row[left + 1 :]]
    beside = [cell for row in grid[top + 1 :] for cell in row[:left]]
    if grid[top + 1] not in body:  # where pandas writes the name of the rows
        beside.append(grid[top + 1][left])
    column_role, row_role = column_role or _first_role(above), row_role or _first_role(beside)
    if row_role and row_role == column_role:
        return None
    row_role = row_role or _OTHER.get(column_role or "") or _corner_role(heading[: left + 1])
    counts = [row[: len(column_labels)] for row in counts[: len(rows)]]
    return _Matrix(rows, column_labels, counts, row_role, top + 2)


def _are_axes(rows: list[str], columns: list[str], shared: set[str], *, named: bool, partial: bool) -> bool:
    """Returns whether both list the same classes, or half of them if the rows are `named` or `partial`."""
    if not rows or not columns or len(set(rows)) < len(rows) or len(set(columns)) < len(columns):
        return False
    overlap = sum(label.casefold() in shared for label in rows)
    needed = min(len(rows), len(columns)) / (2 if named or partial else 1)
    return overlap >= needed and len(shared) >= (1 if named else 2)


def _without_margins(labels: list[str], counts: Sequence[Sequence[str]], shared: set[str]) -> list[str]:
    """Returns the labels without the totals and rates at their end.

    A class called Average or All stays if it is on both axes and holds no sums.
    """
    size = len(labels)
    while size and _is_margin(label := labels[size - 1]):
        is_total = names.consists_of(label, "totals", "filler") or _ends_in_sums(counts[:size])
        if label.casefold() in shared and not is_total:
            break
        size -= 1
    return labels[:size]


def _ends_in_sums(counts: Sequence[Sequence[str]]) -> bool:
    """Returns whether the last line holds the sums of the others, where it holds a count."""
    lines = [[cells.number(cell) or 0 for cell in line] for line in counts]
    sums = [sum(column[:-1]) == column[-1] for column in zip(*lines, strict=True)]
    return all(
        same for same, cell in zip(sums, counts[-1], strict=True) if _COUNT.fullmatch(cells.canonical(cell))
    )


def _is_margin(heading: str) -> bool:
    """Returns whether a heading is that of a row or column of totals or rates."""
    kinds = ("totals", "statistics", "metrics", "filler", "truth", "pred")
    return names.opens_with(heading, "totals") or names.consists_of(heading, *kinds)


def _named_roles(heading: str) -> list[str]:
    parts = re.split(r"[\\/|]|\bvs\b", heading)
    return [role for part in parts if (role := names.parse(part).role) in _OTHER]


def _first_role(headings: Sequence[str]) -> str | None:
    """Returns the first role that these name."""
    return next((role for heading in headings for role in _named_roles(heading)), None)


def _corner_role(corner: Sequence[str]) -> str | None:
    """Returns the rows' role, as in `Actual \\ Predicted`. `Predicted` alone may head either axis."""
    roles = [role for cell in corner for role in _named_roles(cell)]
    return roles[0] if "truth" in roles else None


def _split_heading(cell: str) -> tuple[str | None, str]:
    """Returns the role and the label in `actual_negatif`, `pred. Jahe` or `Positif (Aktual)`."""
    for words, label in names.halves(cell, _WORD_BREAK):
        if label and names.consists_of(words, "truth", "pred", "filler") and (role := _first_role([words])):
            return role, label
    return None, cell


def _role_and_labels(headings: Sequence[str]) -> tuple[str | None, list[str]]:
    """Returns the role that every class's heading names, if any, and the labels without its words."""
    split = [_split_heading(heading) for heading in headings]
    roles = {role for (role, _), heading in zip(split, headings, strict=True) if not _is_margin(heading)}
    if len(roles) != 1 or None in roles:
        return None, [naming.spelled(heading) for heading in headings]
    return roles.pop(), [naming.spelled(label) for _, label in split]


def _unlabelled_matrix(grid: list[Row], options: ReadOptions, file: str) -> _Matrix:
    """Returns the matrix of counts that stand alone, or under one row of labels."""
    rows = [[cell for cell in row if cell] for row in grid if any(row)]
    if len(rows) > 2 and all(len(row) == len(rows) - 1 for row in rows):
        labels = _role_and_labels(rows[0])[1]
        return _Matrix(labels, labels, rows[1:], None, 2)
    return _matrix_of_counts(rows, options, file)


def _matrix_of_counts(counts: list[Row], options: ReadOptions, file: str) -> _Matrix:
    """Returns a square of counts as a matrix, with the labels of --labels or else numbers."""
    size = len(counts)
    if size < 2 or any(len(row) != size for row in counts):
        raise InputError("reading.errors.not_square", file=file)
    labels = list(naming.listed_labels(options)) or [str(index) for index in range(size)]
    if len(labels) != size:
        raise InputError("reading.errors.matrix_labels", size=size, count=len(labels))
    return _Matrix(labels, labels, counts, None)


def _as_table(matrix: _Matrix, options: ReadOptions, file: str, model: str) -> Table:
    counts = [
        _parse_count(cell, file, line, label)
        for line, row in enumerate(matrix.counts, matrix.first_line)
        for label, cell in zip(matrix.columns, row, strict=True)
    ]
    row_role = _ROW_ROLES[options.matrix] if options.matrix else matrix.row_role
    if row_role is None:
        raise orientation_question("reading.errors.matrix_orientation", file)
    if matrix.row_role not in (None, row_role):
        raise InputError("reading.errors.matrix_clash", file=file, value=options.matrix or "")
    by_role = {
        row_role: pl.Series([label for label in matrix.rows for _ in matrix.columns]),
        _OTHER[row_role]: pl.Series(matrix.columns * len(matrix.rows)),
        "count": pl.Series(counts),
    }
    table = arrays.table_of(file, model, [(role, by_role[role]) for role in HEADER])
    table.is_matrix = True
    table.notes.append(Note("matrix_truth_rows" if row_role == "truth" else "matrix_truth_columns"))
    if any(not cell for row in matrix.counts for cell in row):
        table.notes.append(Note("matrix_blanks"))
    return table


def _parse_count(cell: str, file: str, line: int, column: str) -> int:
    count = "0" if cell in ("", "-") else cells.canonical(cell)
    if not _COUNT.fullmatch(count) or _MAYBE_THOUSANDS.fullmatch(cell):
        value = cells.shortened(cell)
        raise InputError("reading.errors.matrix_cell", file=file, line=line, column=column, value=value)
    return int(count)
