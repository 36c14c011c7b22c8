"""Which values each role accepts, and the message for one that it does not."""

from collections.abc import Callable, Collection, Iterable
from typing import Any

import numpy as np

from reportgen.errors import InputError
from reportgen.reading import cells, limits, names
from reportgen.reading.formats.table import Chunk, Mask, Table, as_text
from reportgen.reading.values import amounts, columns, dates
from reportgen.reading.values.columns import Coded
from reportgen.reading.values.data import (
    COUNT,
    ORDER,
    WEIGHT,
    Slot,
    Want,
)
from reportgen.reading.values.sample import Sample
from reportgen.reading.values.survey import Parsed

# A numeric column of groups may have this many values before it is binned.
_MOST_CATEGORIES = 1 << 20


def uncoded(slot: Slot, want: Want, parsed: Parsed) -> tuple[Any, Mask]:
    """Numbers or keys, and the rows where they are missing or unreadable."""
    series = parsed.series[want.column]
    if want.kind == "key":
        found = columns.keys(series)
        return found, np.zeros(len(found), dtype=bool) if slot.role == ORDER else found.is_null().to_numpy()
    if want.kind == "vector":
        matrix = columns.vectors(series, want.width)
        return matrix, np.asarray(~np.isfinite(matrix).all(axis=1))
    if want.kind == "amount":
        matrix = amounts.readings(series, want.unit)
        return matrix, np.asarray(~np.isfinite(matrix).any(axis=1))
    if want.kind == "date":
        read = {dates.ISO: dates.plain_times, dates.NUMBERED: dates.steps, dates.ANY_FORM: dates.readings}
        times = read[want.width](series)
        return times, np.asarray((times[:, :2].max(axis=1) if times.ndim == 2 else times) == dates.NONE)
    if slot.role == "flag":
        return columns.flags(series)
    values = columns.whole_numbers(series) if want.kind == "count" else parsed.numbers(want.column)
    valid = np.isfinite(values)
    if want.kind == "measure" and not valid.all():
        valid |= columns.is_empty(series)
    if slot in (COUNT, WEIGHT):
        valid &= (values >= 0) & (values <= limits.COUNTED_ROWS)
        values = np.where(valid, values, np.nan)
    return values, ~valid


def refuse_many(sample: Sample, slot: Slot, want: Want, values: list[str], seen: int) -> None:
    """An early stop, with room for spellings that will merge. The exact limits are checked later."""
    table = sample.table
    size, name = max(len(values), seen), table.name(want.column)
    if want.kind == "label" and size > 2 * limits.CLASSES:
        if any(map(cells.is_fractional, values[:100])):
            raise continuous(table.file, name, values[:100], slot.role)
        raise InputError("reading.errors.many_classes", file=table.file, column=name, limit=limits.CLASSES)
    if slot.role in ("by", "fold", "sample", "scenario") and size > (
        _MOST_CATEGORIES if sample.is_numeric(want.column) else 2 * limits.GROUPS
    ):
        raise InputError("reading.errors.many_groups", file=table.file, column=name, limit=limits.GROUPS)


def refuse_unfit(
    table: Table, slot: Slot, column: int, values: list[str], line_of: Callable[[int], int]
) -> None:
    for index, value in enumerate(values):
        too_long = len(value) > limits.LABEL_LENGTH and slot.role != "list"
        if too_long or cells.UNDECODED in value:
            place: dict[str, Any] = {
                "file": table.file,
                "line": int(line_of(index)),
                "column": table.name(column),
            }
            if too_long:
                raise InputError("reading.errors.long_label", limit=limits.LABEL_LENGTH, **place)
            raise InputError("reading.errors.undecoded", value=cells.shortened(cells.clean(value)), **place)


def refuse_label_as_unit(table: Table, column: int, classes: Collection[str]) -> None:
    """The row that was skipped as units must not hold what later turns out to be a class."""
    unit = table.units[column] if column < len(table.units) else ""
    if unit and unit in classes and table.header[column] not in classes:
        raise InputError("reading.errors.unit_is_class", file=table.file, value=unit)


def refuse_label_as_header(table: Table, column: int, labels: Collection[str]) -> None:
    """Nor must the heading of a lone column, unless it names a role."""
    heading = table.header[column]
    is_word = heading and cells.number(heading) is None and not names.parse(heading).role
    if is_word and table.head and len(table.header) == 1 and heading in labels:
        raise InputError("reading.errors.header_is_class", file=table.file, value=heading)


def refuse_cut_label(table: Table, chunk: Chunk, coded: dict[int, Coded], earlier: set[str]) -> None:
    """A file that stops in mid-line, on the start of a class's name that no other row holds, is cut short."""
    last = coded.get(len(table.header) - 1)
    value = last.values[last.codes[-1]] if last else ""
    if not value or value in earlier or cells.number(value) is not None:
        return
    holding = [
        column.codes == column.values.index(value) for column in coded.values() if value in column.values
    ]
    longer = [
        label
        for column in coded.values()
        for label in column.values
        if label.startswith(value) and label != value
    ]
    if longer and sum(map(np.count_nonzero, holding)) == 1:
        line = int(chunk.lines()[-1])
        raise InputError(
            "reading.errors.cut_short", file=table.file, line=line, value=value, label=min(longer)
        )


def incomplete(table: Table, slot: Slot, want: Want, chunk: Chunk, row: int) -> InputError:
    cell = chunk.columns[want.column][row : row + 1]
    value = cells.clean(
        str(cell[0] if cell.dtype.is_float() and cell[0] is not None else as_text(cell)[0] or "")
    )
    place: dict[str, Any] = {
        "file": table.file,
        "line": int(chunk.lines()[row]),
        "column": table.name(want.column),
    }
    if not value:
        is_answer = slot.role == "pred" and want.kind == "label"
        return InputError(f"reading.errors.{'empty_answer' if is_answer else 'empty_cell'}", **place)
    value = cells.shortened(value.replace(cells.ITEM_SEPARATOR, ", "))
    if want.kind == "vector":
        return InputError("reading.errors.bad_vector", value=value, width=want.width, **place)
    if want.unit and amounts.rough(value) is not None:
        return InputError("reading.errors.other_unit", value=value, unit=want.unit, **place)
    by_role = {"count": "bad_count", "weight": "bad_weight", "flag": "bad_flag", "date": "bad_date"}
    code = "missing_label" if want.kind == "label" else by_role.get(slot.role, "bad_number")
    if code == "bad_number" and cells.number(value) is not None and "e" not in value.lower():
        code = "unclear_number"
    return InputError(f"reading.errors.{code}", value=value, **place)


def continuous(file: str, column: str, values: Iterable[str], role: str) -> InputError:
    examples = [value for value in values if cells.is_fractional(value)][:3] or list(values)[:3]
    return InputError(f"reading.errors.continuous_{role}", file=file, column=column, values=sorted(examples))
