"""Which values each role accepts, and the message for one that it does not."""

from collections.abc import Iterable

import numpy as np

from reportgen.errors import InputError
from reportgen.reading import cells, limits, names
from reportgen.reading.formats.table import as_text
from reportgen.reading.values import amounts
from reportgen.reading.values.columns import Coded
from reportgen.reading.values.data import TRUTH, ColumnRole, ColumnSpec, Data, Part
from reportgen.reading.values.profiles import ColumnProfile

# A numeric column of groups may have this many values before it is binned.
_MOST_CATEGORIES = 1 << 20
_FAULT_OF_ROLE = {"count": "bad_count", "weight": "bad_weight", "flag": "bad_flag", "date": "bad_date"}


def refuse_many_values(slot: ColumnRole, spec: ColumnSpec) -> None:
    """Raises if a column has far too many classes or groups.

    It leaves room for spellings that will merge: the exact limits are checked later.
    """
    column = spec.column
    place = {"file": column.scan.file, "column": column.name}
    if spec.kind == "label" and not column.has_at_most(2 * limits.CLASSES):
        if column.is_fractional:
            raise continuous(column.scan.file, column.name, column.first_values, slot.role)
        raise InputError("reading.errors.many_classes", limit=limits.CLASSES, **place)
    if slot.role in ("by", "fold", "sample", "scenario"):
        most = 2 * limits.GROUPS
        if not (column.has_at_most(most) or (column.is_numeric and column.has_at_most(_MOST_CATEGORIES))):
            raise InputError("reading.errors.many_groups", limit=limits.GROUPS, **place)


def refuse_unreadable_text(slot: ColumnRole, column: ColumnProfile, written: Coded) -> None:
    """Raises if a label is too long, or holds bytes that are not of the file's encoding."""
    most = limits.LINE_BYTES if slot.role == "list" else limits.LABEL_LENGTH
    unfit = [
        code for code, value in enumerate(written.values) if len(value) > most or cells.UNDECODED in value
    ]
    if not unfit:
        return
    row = int(np.isin(written.codes, unfit).argmax())
    value, place = written.values[written.codes[row]], column.place(row)
    if len(value) > most:
        raise InputError("reading.errors.long_label", limit=limits.LABEL_LENGTH, **place)
    raise InputError("reading.errors.undecoded", value=cells.shortened(cells.clean(value)), **place)


def refuse_misread_edges(part: Part, data: Data) -> None:
    """Raises if a supposed header or row of units holds a class, or if the last label is cut short."""
    labelled = {spec.column: data[slot] for slot, spec in part.wants.items() if spec.kind == "label"}
    table = part.scan.table
    for column, coded in labelled.items():
        unit = table.units[column.position] if column.position < len(table.units) else ""
        if unit and unit in coded.values and column.heading not in coded.values:
            raise InputError("reading.errors.unit_is_class", file=table.file, value=unit)
        is_plain_word = column.heading and cells.number(column.heading) is None
        is_only_column = table.head and len(table.header) == 1 and not names.parse(column.heading).role
        if is_plain_word and is_only_column and column.heading in coded.values:
            raise InputError("reading.errors.header_is_class", file=table.file, value=column.heading)
    if part.columns[-1] in labelled:
        for row in part.scan.layout.unended:
            _refuse_cut_label(part.columns[-1], labelled, row)


def _refuse_cut_label(last: ColumnProfile, labelled: dict[ColumnProfile, Coded], row: int) -> None:
    """Raises if a file stops in mid-line, on the start of a class's name that no other row holds."""
    value = labelled[last].values[labelled[last].codes[row]]
    labels = {label for coded in labelled.values() for label in coded.values}
    longer = [label for label in labels if label.startswith(value) and label != value]
    if not (value and longer) or cells.number(value) is not None:
        return
    holding = [coded.rows_of(value) for coded in labelled.values() if value in coded.values]
    if sum(map(np.count_nonzero, holding)) == 1:
        place = last.place(row)
        raise InputError(
            "reading.errors.cut_short", file=place["file"], line=place["line"], value=value, label=min(longer)
        )


def incomplete_row(part: Part, slot: ColumnRole, row: int) -> InputError:
    """Returns the error for a row whose cell in this slot is missing or unreadable."""
    spec = part.wants[slot]
    column, place = spec.column, spec.column.place(row)
    value = cells.shortened(cells.clean(column.stored.text_at(row)).replace(cells.ITEM_SEPARATOR, ", "))
    if not value and spec.kind == "label":
        sides = [other.column for other in part.wants.values() if other.kind == "label"]
        if TRUTH in part.wants and len(sides) > 1 and all(side.is_empty.any() for side in sides):
            return InputError("reading.errors.empty_labels", **place)
        if slot.role == "pred":
            return InputError("reading.errors.empty_answer", **place)
    if not value:
        return InputError("reading.errors.empty_cell", **place)
    if spec.kind == "vector":
        return InputError("reading.errors.bad_vector", value=value, width=column.list_length, **place)
    if spec.kind == "amount" and column.amounts.unit and value[:1].isdigit():
        return InputError("reading.errors.other_unit", value=value, unit=column.amounts.unit, **place)
    code = "missing_label" if spec.kind == "label" else _FAULT_OF_ROLE.get(slot.role, "bad_number")
    if spec.kind != "label" and amounts.is_amount(value) and _mixes_percentages(column):
        return InputError("values.errors.mixed_percent", value=value, **place)
    if code == "bad_number" and amounts.is_amount(value) and "e" not in value.lower():
        code = "unclear_number"
    if code == "bad_number" and not np.isfinite(column.numbers).any():  # so dropping rows would leave none
        return InputError("values.errors.no_numbers", value=value, file=place["file"], column=column.name)
    return InputError(f"reading.errors.{code}", value=value, **place)


def _mixes_percentages(column: ColumnProfile) -> bool:
    """Returns whether some of a column's nonzero numbers have a % sign, and others have none."""
    texts = as_text(column.stored.values)
    return texts.filter(texts.str.contains("[1-9]")).str.contains("%").n_unique() == 2


def continuous(file: str, column: str, values: Iterable[str], role: str) -> InputError:
    """Returns the error for a column of fractions where classes were expected."""
    examples = [value for value in values if cells.is_fractional(value)][:3] or list(values)[:3]
    return InputError(f"reading.errors.continuous_{role}", file=file, column=column, values=sorted(examples))
