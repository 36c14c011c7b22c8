"""A ready confusion matrix, in a file or typed, as a table of truth, prediction and count."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from reportgen.errors import InputError
from reportgen.reading import cells, names
from reportgen.reading.classes import naming
from reportgen.reading.formats import arrays
from reportgen.reading.formats.table import Row, Table
from reportgen.results.base import Note
from reportgen.settings.reading import ReadingOrder

HEADER = ("truth", "pred", "count")
_OTHER = {"truth": "pred", "pred": "truth"}
_CUT = re.compile(r"[\s_.:=(\[]+|(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Za-z])-")


@dataclass(frozen=True)
class _Matrix:
    rows: list[str]
    columns: list[str]
    counts: list[Row]
    row_role: str | None  # what the headings say the rows are
    first_line: int = 1


def typed_matrix(options: ReadingOrder) -> Table:
    """From text such as "5 4; 1 4"."""
    return _as_table(_bare(_typed_rows(options.cells or ""), options, "--cells"), options, "--cells", "model")


def _typed_rows(text: str) -> list[Row]:
    """Also as NumPy and PyTorch print them, where a long row runs over several lines."""
    text = re.sub(r"^\s*\w+\(|(,? *dtype=[\w.]+)?\)\s*$", "", text)
    rows = re.split(r"\]\s*,?\s*\[" if text.count("[") > 1 else r"[;\n]+", text.strip("[] \n;"))
    return [[cell.removesuffix(".") for cell in row.replace(",", " ").split()] for row in rows]


def is_printout(table: Table) -> bool:
    return any(re.match(r"(\w+\()?\[\[ *[0-9]", " ".join(row)) for row in table.head[:3])


def matrix_in(table: Table, options: ReadingOrder) -> Table | None:
    """The table's confusion matrix, or None if it holds rows of predictions."""
    if options.matrix is None and (
        options.truth or options.pred or options.score or options.truth_file or options.count
    ):
        return None
    # A long table of probabilities under bare class names opens like a matrix, and is too big to try.
    if options.matrix is None and len(table.head) > 20 and any(map(cells.is_fractional, table.head[10][:10])):
        return None
    if options.matrix is None and _labelled(table.head[:12], partial=True) is None:
        return None
    grid = table.grid()
    if options.matrix and is_printout(table):
        counts = _typed_rows(" ".join(cell for row in grid for cell in row))
        return _as_table(_bare(counts, options, table.file), options, table.file, table.model)
    matrix = _labelled(grid, partial=False)
    if matrix is None and options.matrix is None:
        return None
    found = _as_table(matrix or _unlabelled(grid, options, table.file), options, table.file, table.model)
    found.notes[:0] = [note for note in table.notes if note.code == "sheet"]
    return found


def _axis(cell: str) -> str | None:
    """The first role that a heading names. A corner such as `Actual \\ Predicted` names the rows first."""
    parts = re.split(r"[\\/|]|\bvs\b", cell)
    return next((role for part in parts if (role := names.parse(part).role) in _OTHER), None)


def _split(cell: str) -> tuple[str | None, str]:
    """`actual_negatif`, `pred. Jahe` or `Positif (Aktual)` as a role and a label."""
    cuts = list(_CUT.finditer(cell[:200]))
    readings = [(cell[: cut.start()], cell[cut.end() :]) for cut in reversed(cuts)]
    for heading, label in readings + [(cell[cut.end() :], cell[: cut.start()]) for cut in cuts]:
        if label and names.consists_of(heading, "truth", "pred", "filler") and (role := _axis(heading)):
            return role, label.removesuffix(")") if "(" not in label else label
    return None, cell


def _stripped(headings: Sequence[str]) -> tuple[str | None, list[str]]:
    """Without their role words, which count only if every class has them."""
    split = [_split(heading) for heading in headings]
    roles = {role for (role, _), heading in zip(split, headings, strict=True) if not _is_margin(heading)}
    if len(roles) != 1 or None in roles:
        return None, [naming.spelled(heading) for heading in headings]
    return roles.pop(), [naming.spelled(label) for _, label in split]


def _is_margin(heading: str) -> bool:
    return names.opens_with(heading, "totals") or names.consists_of(
        heading, "totals", "summaries", "filler", "truth", "pred"
    )


def _labelled(grid: list[Row], *, partial: bool) -> _Matrix | None:
    """A block of numbers whose rows and columns are headed by the same labels."""
    width = max(map(len, grid), default=0)
    for top, heading in enumerate(grid[:8]):
        if not any(heading):
            continue
        # Below a row that names two roles come rows of predictions, unless the corner is left empty.
        in_table = any(len({names.parse(cell).role for cell in row[:50]} - {""}) > 1 for row in grid[:top])
        for left in range(min(4, width - 2, len(heading))):
            if in_table and heading[left] and not _axis(heading[left]):
                continue
            if matrix := _block(grid, top, left, width, partial):
                return matrix
    return None


def _block(grid: list[Row], top: int, left: int, width: int, partial: bool) -> _Matrix | None:
    padded = [row + [""] * (width - len(row)) for row in grid]
    body = [row for row in padded[top + 1 :] if row[left] and any(row[left + 1 :])]
    columns = [column for column in range(left + 1, width) if padded[top][column]]
    # Where the classes' headings name their role, any other column is a remark.
    if len(columns) > 2 and all(_split(padded[top][column])[0] for column in columns[:2]):
        columns = [column for column in columns if _split(padded[top][column])[0]]
    if (
        len(body) < 2
        or len(columns) < 2
        or len(body) > len(columns) + 12
        or cells.number(body[0][columns[0]] or "0") is None
    ):
        return None
    column_role, column_labels = _stripped([padded[top][column] for column in columns])
    row_role, row_labels = _stripped([row[left] for row in body])
    shared = {label.casefold() for label in row_labels} & {label.casefold() for label in column_labels}

    def classes(found: list[str]) -> list[int]:
        """Totals and rates come last. A class called Average is on both axes, and its counts are no sums."""
        kept = list(range(len(found)))
        while (
            kept
            and _is_margin(last := found[kept[-1]])
            and (last.casefold() not in shared or _is_total(last))
        ):
            kept.pop()
        return kept

    rows, kept = classes(row_labels), classes(column_labels)
    row_labels, column_labels = [row_labels[row] for row in rows], [column_labels[index] for index in kept]
    unique = len(set(row_labels)) == len(rows) and len(set(column_labels)) == len(kept)
    overlap = sum(label.casefold() in shared for label in row_labels)
    if (
        not unique
        or not rows
        or not kept
        or overlap < min(len(rows), len(kept)) * (0.5 if row_role or partial else 1)
        or len(shared) < 2 - bool(row_role)
    ):
        return None
    above = [cell for row in padded[max(top - 2, 0) : top] for cell in row[left + 1 :]]
    beside = [cell for row in padded[top + 1 :] for cell in row[:left]] + [
        row[left] for row in padded[top + 1 : top + 2] if row not in body
    ]
    column_role = column_role or next(filter(None, map(_axis, above)), None)
    row_role = row_role or next(filter(None, map(_axis, beside)), None)
    if row_role and row_role == column_role:
        return None
    # pandas writes the name of the rows in the corner, unless a line below the header holds it.
    corner = next(filter(None, map(_axis, padded[top][: left + 1])), None)
    counts = [[body[row][columns[index]] for index in kept] for row in rows]
    return _Matrix(
        row_labels, column_labels, counts, row_role or _OTHER.get(column_role or "") or corner, top + 2
    )


def _is_total(label: str) -> bool:
    return names.opens_with(label, "totals") or label == "All"


def _unlabelled(grid: list[Row], options: ReadingOrder, file: str) -> _Matrix:
    """Counts alone, or under one row of labels."""
    rows = [[cell for cell in row if cell] for row in grid if any(row)]
    if len(rows) > 2 and all(len(row) == len(rows) - 1 for row in rows):
        found = _stripped(rows[0])[1]
        return _Matrix(found, found, rows[1:], None, 2)
    return _bare(rows, options, file)


def _bare(counts: list[Row], options: ReadingOrder, file: str) -> _Matrix:
    size = len(counts)
    if size < 2 or any(len(row) != size for row in counts):
        raise InputError("reading.errors.not_square", file=file)
    found = list(naming.listed_labels(options)) or [str(index) for index in range(size)]
    if len(found) != size:
        raise InputError("reading.errors.matrix_labels", size=size, count=len(found))
    return _Matrix(found, found, counts, None)


def _as_table(matrix: _Matrix, options: ReadingOrder, file: str, model: str) -> Table:
    asked = options.matrix and ("truth" if options.matrix == "truth-rows" else "pred")
    if asked and matrix.row_role and asked != matrix.row_role:
        raise InputError("reading.errors.matrix_clash", file=file, value=options.matrix or "")
    counts = []
    for line, row in enumerate(matrix.counts, start=matrix.first_line):
        for label, cell in zip(matrix.columns, row, strict=True):
            count = "0" if cell in ("", "-") else cells.canonical(cell)
            if (
                not (count.isascii() and count.isdigit())
                or len(count) > 15
                or re.fullmatch(r"[1-9][0-9]{0,2}[.,]000", cell)
            ):
                raise InputError(
                    "reading.errors.matrix_cell",
                    file=file,
                    line=line,
                    column=label,
                    value=cells.shortened(cell),
                )
            counts.append(int(count))
    row_role = asked or matrix.row_role
    if not row_role:
        raise InputError("reading.errors.matrix_orientation", file=file)
    by_role = {
        row_role: pl.Series([label for label in matrix.rows for _ in matrix.columns]),
        _OTHER[row_role]: pl.Series(matrix.columns * len(matrix.rows)),
        "count": pl.Series(counts),
    }
    table = arrays.table_of(file, model, [(role, by_role[role]) for role in HEADER])
    table.notes.append(Note("matrix_truth_rows" if row_role == "truth" else "matrix_truth_columns"))
    if any(not cell for row in matrix.counts for cell in row):
        table.notes.append(Note("matrix_blanks"))
    return table
