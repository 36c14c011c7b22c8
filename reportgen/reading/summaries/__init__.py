"""Rows that sum up the others: totals, subtotals, means, and figures worked out below a table.

A row goes if it has a summary's word and its values bear that out. One sign without the other is a question.
"""

from typing import NamedTuple

from reportgen.errors import Question, Reading
from reportgen.reading import cells
from reportgen.reading.summaries.marks import SIDE_COLUMNS, Mark, has_marked_end, marked_tail, marks_in
from reportgen.reading.summaries.of_labels import LabelSummaries
from reportgen.reading.summaries.of_numbers import NumberSummaries
from reportgen.reading.summaries.of_texts import Columns, Named, text_summaries
from reportgen.reading.values.amounts import is_amount
from reportgen.reading.values.data import MEASURE, Part
from reportgen.reading.values.profiles import ColumnProfile, loaded, profiles_of
from reportgen.reading.values.scan import Scan

__all__ = ["marked_tail", "summary_rows"]
_LONGEST_FOOTER = 30


class SummaryRows(NamedTuple):
    rows: list[int]
    names: list[str]  # how they are marked, for the report


def summary_rows(part: Part, scan: Scan, answer: str | None) -> SummaryRows:
    """Returns the rows of the scan to leave out, given the part's roles. `answer` is `--summary-rows`."""
    table = part.columns if part.scan is scan else profiles_of(scan)
    used = [(role.role, spec.kind, table[spec.column.position]) for role, spec in part.wants.items()]
    outcomes = [(kind, c) for role, kind, c in used if role in ("truth", "pred", "flag") and kind != "text"]
    scores = [column for role, kind, column in used if (role, kind) == ("score", "number")]
    measures = [column for role, _, column in used if role == MEASURE and column.is_numeric]
    values = [column for _, column in outcomes] or scores or measures
    # A text that says "total" is an answer like any other.
    texts = [column for role, kind, column in used if kind == "text" and role != "question"]
    sides = [column for column in table[:SIDE_COLUMNS] if column not in (*values, *texts)]
    if not values:
        answers = [column for role, kind, column in used if (role, kind) == ("pred", "text")]
        references = [column for column in texts if column not in answers]
        rows, doubtful = text_summaries(references, answers, sides) if texts else ({}, {})
        return _answered([*references, *answers], rows, doubtful, doubtful, answer)
    are_labels = bool(outcomes) and outcomes[0][0] == "label"
    judge = LabelSummaries(values, sides) if are_labels else NumberSummaries(values, sides)

    lookalikes = judge.lookalikes() if scan.table.head else []
    # Columns that no role needs are read only if something hints at a summary.
    unread = set(sides) - {column for *_, column in used}
    has_hint = unread and (lookalikes or has_marked_end(scan) or judge.may_be_marked_aside())
    is_searched = has_hint or (scan.table.head and not unread)
    marks = [mark for column in (*values, *loaded(sides if is_searched else ())) for mark in marks_in(column)]
    if values is measures:  # beside free text, and one mark on a short scale bears out nearly any word
        marks = [mark for mark in marks if mark.is_bare]
    exceptional = [mark for mark in marks if mark.is_exceptional]
    marks = [mark for mark in marks if mark.is_exceptional or judge.bears_out(mark, exceptional)]
    among_numbers = [mark for mark in exceptional if mark.column in sides and mark.column.is_numeric]
    sure = [m for m in marks if (m.has_word and m in among_numbers) or judge.bears_out(m, marks)]
    rows = _rows_of([mark for mark in sure if not mark.is_metric])
    rows |= _footer(_rows_of(sure) | rows, values)

    unsure = [m for m in marks if not m.is_metric and (m in among_numbers or (m.is_bare and not are_labels))]
    unmarked = {} if rows else {row: _first_cell(values, row) for row in lookalikes}
    doubtful = {row: text for row, text in (unmarked | _rows_of(unsure)).items() if row not in rows}
    recurring = _rows_of([mark for mark in unsure if len(mark.rows) > 1])
    single = {row: text for row, text in doubtful.items() if row not in recurring}
    return _answered(values, rows, doubtful, single, answer)


def _answered(
    values: Columns, sure: Named, doubtful: Named, single: Named, answer: str | None
) -> SummaryRows:
    """Returns the sure rows, and the doubtful ones that the answer drops. Asks if there is no answer."""
    if doubtful and answer is None:
        raise _question(values, doubtful, single)
    rows = sure | {"drop": doubtful, "drop-single": single}.get(answer or "keep", {})
    return SummaryRows(sorted(rows), list(dict.fromkeys(cells.shortened(rows[row]) for row in sorted(rows))))


def _rows_of(marks: list[Mark]) -> Named:
    return {int(row): mark.text for mark in marks for row in mark.rows}


def _footer(marked: Named, values: Columns) -> Named:
    """Returns the closing rows of figures. A word such as `error` or `correct` elsewhere is an answer."""
    height = values[0].scan.height
    footer: Named = {}
    remarks: Named = {}  # they belong to the footer only if a marked row stands above them
    for row in range(height - 1, max(height - _LONGEST_FOOTER, 0), -1):
        if row in marked:
            footer |= remarks | {row: marked[row]}
        elif not any(_holds_value(column, row) for column in values):
            remarks[row] = _first_cell(values, row)
        else:
            break
    return footer


def _holds_value(column: ColumnProfile, row: int) -> bool:
    """Returns whether a cell is a number among numbers, or a label that other rows have too."""
    text = column.stored.text_at(row).strip()
    if column.is_numeric or not text:
        return is_amount(text)
    return column.stored.count(column.stored.matches([text])) > 1


def _first_cell(columns: Columns, row: int) -> str:
    ordered = sorted(columns, key=lambda column: column.position)
    return next(filter(None, (cells.clean(column.stored.text_at(row)) for column in ordered)), "")


def _question(values: Columns, doubtful: Named, single: Named) -> Question:
    """Returns the question about the doubtful rows. `single` are those of them whose word does not recur."""

    def dropping(answer: str, rows: Named) -> Reading:
        examples = {column.name: [column.stored.text_at(min(rows))] for column in values[:4]}
        return Reading({"summary_rows": answer}, examples)

    readings = [dropping("drop", doubtful), Reading({"summary_rows": "keep"})]
    if 0 < len(single) < len(doubtful):
        readings.insert(1, dropping("drop-single", single))
    place = values[0].place(min(doubtful))
    file, line = place["file"], place["line"]
    return Question("reading.questions.summary", readings, file=file, line=line, count=len(doubtful))
