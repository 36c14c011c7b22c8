"""What to tell the user when a table gives no reading: what it seems to be, or which columns it has."""

from itertools import dropwhile

from reportgen.errors import InputError
from reportgen.reading import cells, names
from reportgen.reading.classes import matrix
from reportgen.reading.formats.table import Table
from reportgen.reading.roles import nominees
from reportgen.reading.roles.search import Search

_LARGEST_MATRIX = 200


def with_columns(search: Search, code: str) -> InputError:
    """Returns the error of that code, which lists the columns; or says what else the table is."""
    table = search.table
    if _is_matrix(table):
        return matrix.orientation_question("reading.errors.is_matrix", table.file)
    for task in search.tasks:
        if question := task.last_question():
            return question
    if refusal := other_kind(table):
        return refusal
    if line := _broken_line(table):
        return InputError("reading.errors.broken_lines", file=table.file, line=line)
    return InputError(f"reading.errors.{code}", file=table.file, columns=table.described())


def no_truth(search: Search) -> InputError:
    """Returns the refusal of a table in which no column can be the truth."""
    has_output = any(
        nominees.is_output(name) or names.parse(name).role == "score" for name in search.table.header
    )
    return with_columns(search, "no_truth" if has_output or search.options.pred else "no_roles")


def other_kind(table: Table) -> InputError | None:
    """Returns the refusal of a table without predictions, such as a training history; else None."""
    kind = _kind_by_headings(table)
    return InputError(f"reading.errors.{kind}", file=table.file) if kind else None


def _kind_by_headings(table: Table) -> str | None:
    row_headings = [cell for row in table.head[:12] or table.first_rows[:12] for cell in row[:1]]
    headings = [heading for heading in (*table.header[:50], *row_headings) if len(heading) < 80]
    words = {word for heading in headings for word in names.words(heading)}
    if any(names.compact(heading).startswith(("meantest", "ranktest")) for heading in headings):
        return "is_search"
    if "loss" in words and words & {"epoch", "step", "val", "eval", "accuracy", "acc"}:
        return "is_history"
    if len(words & set(cells.VOCABULARY["columns"]["figures"])) > 1:
        return "is_report"
    has_both = all(any(names.consists_of(cell, role) for cell in row_headings) for role in ("truth", "pred"))
    return "is_transposed" if has_both and len(table.first_rows) < len(table.header) else None


def _is_matrix(table: Table) -> bool:
    if matrix.is_printout(table):
        return True
    size = len(table.header)
    if not (1 < size <= _LARGEST_MATRIX and len(table.first_rows) in (size, size + 1)):
        return False
    counts = {cells.canonical(cell) for row in table.first_rows[-size:] for cell in row}
    return all(map(str.isdecimal, counts)) and not counts <= {"0", "1"}


def _broken_line(table: Table) -> int | None:
    """Returns the first line whose number of fields is unlike the first row's, if many lines are so."""
    widths = [(line, len(row)) for line, row in enumerate(table.head, start=1) if any(row)]
    widths = list(dropwhile(lambda entry: entry[1] == 1, widths))  # titles
    unlike = [line for line, width in widths if width != widths[0][1]]
    return unlike[0] if table.separator and 4 * len(unlike) > len(widths) else None
