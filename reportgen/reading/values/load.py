"""The planned columns of one table as arrays, each checked for what its role accepts."""

from collections.abc import Collection
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from msgspec.structs import replace

from reportgen.errors import InputError
from reportgen.reading import cells, limits
from reportgen.reading.dates import NONE, Dates, parse_dates
from reportgen.reading.formats.table import Mask
from reportgen.reading.values import checks, columns
from reportgen.reading.values.columns import Coded
from reportgen.reading.values.data import (
    CARRIED,
    COUNT,
    DATE,
    FEATURE,
    FOLD,
    ID,
    IGNORED,
    INCOMPLETE,
    LINE,
    MEASURE,
    MONITORED,
    ORDER,
    SAMPLE,
    SUBJECT,
    TRUTH,
    WEIGHT,
    ColumnRole,
    ColumnSpec,
    Loaded,
    Part,
    pruned,
    take_rows,
)
from reportgen.reading.values.decimal_mark import numbers_of
from reportgen.reading.values.features import feature_cells
from reportgen.reading.values.profiles import ColumnProfile
from reportgen.reading.values.row_keys import column_keys, ids_of
from reportgen.settings.reading import ReadOptions
from reportgen.stats.arrays import Floats

_PASSED = ("true", "yes", "y", "pass", "passed", "correct", "ya", "benar", "lulus", "✓", "✔", "✅")
_FAILED = ("false", "no", "n", "fail", "failed", "incorrect", "wrong", "tidak", "salah", "gagal", "✗", "❌")
_VERDICTS = dict.fromkeys(_PASSED, "1") | dict.fromkeys(_FAILED, "0")
_LARGEST_MEASURE = 1e100  # sums of squares of larger numbers would overflow


class LoadRules(NamedTuple):
    options: ReadOptions
    missing: Collection[str]  # labels that are read as empty cells
    may_be_empty: Collection[str]  # roles
    ignored: Collection[str]  # true labels, in lower case, whose rows are left out
    amounts: list[ColumnProfile]  # every column of quantities, since one may show the others' decimal mark


def load(part: Part, rules: LoadRules, *, lines: bool = False) -> Loaded:
    """Returns the planned columns of a table as arrays. With `lines`, also each row's line in its file.

    Raises at the first incomplete row, unless such rows are to be dropped: then it marks them.
    """
    scan = part.scan
    loaded = Loaded({}, gaps=[gap for gap in scan.layout.gaps if gap < scan.height])
    data, faults = loaded.data, {}
    planned = [spec.column for spec in part.wants.values()]
    for slot, spec in part.wants.items():
        if slot.role in (FEATURE, MONITORED):
            data[slot] = feature_cells(spec.column, planned, rules.options.input_decimal)
        elif slot.role not in (DATE.role, ORDER):
            data[slot], faults[slot] = _convert(slot, spec, rules)
    if len(id_slots := [slot for slot in data if slot.role == ID.role]) > 1:
        data[ID] = ids_of([part.wants[slot].column for slot in id_slots])
        for slot in id_slots[1:]:
            del data[slot]
    if date_columns := [spec.column for slot, spec in part.wants.items() if slot.role == DATE.role]:
        dates = _dates(date_columns, rules)
        data[DATE], faults[DATE] = dates.seconds, dates.seconds == NONE
        loaded.dates_are_steps = dates.numbered
        loaded.log.notes += dates.notes
    checks.refuse_misread_edges(part, data)
    if rules.ignored and isinstance(truth := data.get(TRUTH), Coded):
        is_ignored = np.array([label.casefold() in rules.ignored for label in truth.values])
        data[IGNORED] = columns.looked_up(truth.codes, is_ignored)
    faulty = {slot: rows for slot, rows in faults.items() if rows is not None and rows.any()}
    is_blank = _blank_flag_rows(part, faulty)
    incomplete = _incomplete_rows(part, faulty, rules, data.get(IGNORED, is_blank))
    if rules.options.drop_incomplete:
        data[INCOMPLETE] = np.zeros(scan.height, dtype=bool) if incomplete is None else incomplete
    if lines:
        data[LINE] = scan.lines()
    if COUNT in data:
        data[COUNT] = np.nan_to_num(data[COUNT], nan=1).astype(np.int64)
    if is_blank is not None:
        loaded.data, loaded.kept = pruned(take_rows(data, ~is_blank)), ~is_blank
    return loaded


def _dates(date_columns: list[ColumnProfile], rules: LoadRules) -> Dates:
    """Returns each row's time. Of a lone column, each distinct cell is parsed once."""
    parse = partial(parse_dates, order=rules.options.date_order, is_forecast=bool(rules.amounts))
    if len(date_columns) > 1:
        return parse({column.name: column.stored.series for column in date_columns})
    [column] = date_columns
    dates = parse({column.name: column.date_values})
    return replace(dates, seconds=column.stored.per_row(dates.seconds))


def _blank_flag_rows(part: Part, faulty: dict[ColumnRole, Mask]) -> Mask | None:
    """Returns the rows of a text file in which every label's 0/1 column is empty. They are blank rows."""
    flags = [slot for slot in part.wants if slot.role == "flag"]
    if not (flags and part.scan.table.head and all(slot in faulty for slot in flags)):
        return None
    return np.asarray(np.logical_and.reduce([part.wants[slot].column.is_empty for slot in flags]))


def _incomplete_rows(
    part: Part, faulty: dict[ColumnRole, Mask], rules: LoadRules, left_out: Mask | None
) -> Mask | None:
    """Returns the rows with a value that is missing or unreadable. Raises if they are not to be dropped."""
    if not faulty:
        return None
    for slot in faulty:
        if slot.role in rules.may_be_empty:
            spec = part.wants[slot]
            can_be_unreadable = spec.kind != "label"  # a label's only fault is to be empty
            faulty[slot] = faulty[slot] & ~spec.column.is_empty & can_be_unreadable
    incomplete: Mask = np.logical_or.reduce(list(faulty.values()))
    if left_out is not None:
        incomplete = incomplete & ~left_out
    if incomplete.all():
        at_fault = (part.wants[slot].column for slot in faulty)
        if empty := next((column for column in at_fault if not column.filled), None):
            raise InputError("reading.errors.empty_column", file=empty.scan.file, column=empty.name)
    if incomplete.any() and not rules.options.drop_incomplete:
        row = int(incomplete.argmax())
        raise checks.incomplete_row(part, next(slot for slot, rows in faulty.items() if rows[row]), row)
    return incomplete


def _convert(slot: ColumnRole, spec: ColumnSpec, rules: LoadRules) -> tuple[Any, Mask | None]:
    """Returns the values as their role needs them, and the rows where they are missing or unreadable."""
    column, stored = spec.column, spec.column.stored
    if slot.role in (CARRIED, SUBJECT):
        return stored.series, None
    if spec.kind in ("label", "category"):
        return _categories(slot, spec, rules)
    if spec.kind == "text":  # an empty answer is an answer, but an empty truth is missing
        is_missing = (column.texts.str.strip_chars() == "").to_numpy() if slot == TRUTH else None
        return column.texts, is_missing
    if spec.kind == "key":
        keys = column_keys(column)
        return keys, keys.is_null().to_numpy()
    if spec.kind == "vector":
        matrix = columns.vectors(stored.series, column.list_length)
        return matrix, np.asarray(~np.isfinite(matrix).all(axis=1))
    if slot.role == "flag":
        ones, is_faulty = columns.flags(stored.values)
        return stored.per_row(ones), stored.per_row(is_faulty)
    if spec.kind == "amount":
        values = numbers_of(column, rules.amounts, rules.options.input_decimal)
    elif slot.role in (MEASURE, WEIGHT.role) and column.is_numeric and not column.amounts.is_plain:
        values = numbers_of(column, [column, *rules.amounts], rules.options.input_decimal)
    elif slot.role == MEASURE:
        values = stored.per_row(_scores_or_verdicts(stored.values))
    else:
        read = columns.whole_numbers if spec.kind == "count" else columns.numbers
        values = stored.per_row(read(stored.values))
    is_faulty = ~np.isfinite(values)
    if spec.kind == "measure" and is_faulty.any():
        is_faulty &= ~column.is_empty
    if slot.role == MEASURE:
        is_faulty |= np.abs(values) >= _LARGEST_MEASURE
    if slot in (COUNT, WEIGHT):
        is_faulty |= (values < 0) | (values > limits.COUNTED_ROWS)
        values = np.where(is_faulty, np.nan, values)
    return values, is_faulty


def _categories(slot: ColumnRole, spec: ColumnSpec, rules: LoadRules) -> tuple[Coded, Mask | None]:
    """Returns a column of labels or groups, and the rows that lack a value which its role needs."""
    column = spec.column
    checks.refuse_many_values(slot, spec)
    written = column.scan.as_written(column.position).coded
    if slot.role == "pred" and rules.options.extract is not None:
        # A long reply in which no answer was found is an invalid answer, and no fault of the file.
        written = written.renamed([cells.shortened(value, limits.LABEL_LENGTH) for value in written.values])
    checks.refuse_unreadable_text(slot, column, written)
    spell = cells.clean if slot.role == "list" else column.scan.table.label
    labels = list(map(spell, written.values))
    if spec.kind == "label":
        labels = ["" if label in rules.missing else label for label in labels]
    coded = written.renamed(labels)
    is_required = spec.kind == "label" or slot.role in (FOLD.role, SAMPLE.role)
    if is_required and "" in labels:
        return coded, coded.rows_of("")
    return coded, None


def _scores_or_verdicts(values: pl.Series) -> Floats:
    """Returns the numbers, with 1 and 0 for words such as pass and fail, and NaN for anything else."""
    if values.dtype == pl.String:
        values = values.str.strip_chars().str.to_lowercase().replace(_VERDICTS)
    return columns.numbers(values)
