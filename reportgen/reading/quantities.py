"""From loaded columns to the rows of a regression or a forecast."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reportgen.errors import InputError, Param
from reportgen.predictions import Floats, Quantities
from reportgen.reading import cells
from reportgen.reading.formats.table import Mask
from reportgen.reading.roles.models import Model
from reportgen.reading.roles.quantity_columns import MOST_NUMBERED_CLASSES, lie_near
from reportgen.reading.values import amounts, dates
from reportgen.reading.values.columns import rows_in
from reportgen.reading.values.data import (
    COUNT,
    DATE,
    IGNORED,
    INCOMPLETE,
    LINE,
    PENDING,
    TRUTH,
    Loaded,
    Slot,
    taken,
)
from reportgen.reading.values.dataset import Dataset
from reportgen.reading.values.fingerprint import fingerprint_of
from reportgen.reading.values.joins import share_incomplete
from reportgen.reading.values.rows import Rows
from reportgen.settings import flag
from reportgen.settings.reading import ReadingOrder

_DURATION = re.compile(r"([0-9]+ days?,? )?[0-9]+(:[0-5][0-9]){1,2}(\.[0-9]+)?")
_FEWEST_SUMMED = 4
_ROUNDING = 1e-3  # a sheet sums the digits that it does not show
_ONLY_FOR_CLASSES = (
    "score",
    "score_kind",
    "positive",
    "low_is_positive",
    "threshold",
    "labels",
    "keep_case",
    "empty_is_wrong",
    "multilabel",
    "ordered",
)


def assemble(read: Sequence[tuple[Dataset, Loaded, list[Model]]], options: ReadingOrder) -> list[Quantities]:
    for name in _ONLY_FOR_CLASSES:
        if getattr(options, name) != getattr(ReadingOrder(), name):
            raise InputError("reading.errors.only_for_classes", option=flag(name))
    for dataset, loaded, _ in read:
        _settle_decimal_mark(dataset, loaded)
        _settle_percent(dataset, loaded)
        _drop_sums(dataset, loaded)
        _mark_gaps(dataset, loaded)
    share_incomplete([loaded for _, loaded, _ in read])
    found = []
    for dataset, loaded, models in read:
        rows = Rows(dataset, dataset.complete(loaded))
        if dataset.has_steps:
            rows.sides["dates"] = replace(rows.sides["dates"], asked=False, numbered=True)
        truth, digest = loaded.data[TRUTH], ""
        for index, model in enumerate(models):
            pred = Slot("pred", index)
            one = Quantities(truth, loaded.data[pred], name=model.name, **rows.sides)
            digest = digest or fingerprint_of(truth, [""], one)
            source = rows.source(
                {slot.role: (dataset.column_name(slot),) for slot in (TRUTH, pred)}, None, digest, rows.log
            )
            found.append(replace(one, source=source, findings=tuple(rows.log.findings)))
    return found


def refuse_doubtful_task(dataset: Dataset, loaded: Loaded, models: Sequence[Model]) -> None:
    """Many whole numbers, predicted nearly, may as well be counts or ages as classes."""
    options, data, pred = dataset.options, loaded.data, Slot("pred")
    if (
        options.task
        or options.labels
        or options.ordered
        or models[0].scores
        or not {TRUTH, pred} <= data.keys()
    ):
        return
    columns = [data[TRUTH], data[pred]]
    if len(columns[0].values) <= MOST_NUMBERED_CLASSES:
        return
    if all(map(_DURATION.fullmatch, columns[0].values)):
        place = {"file": dataset.file, "column": dataset.column_name(TRUTH), "value": columns[0].values[0]}
        raise InputError("reading.errors.durations", **place)
    unit = amounts.unit_of(columns[0].values[0])
    values = [value for column in columns for value in cells.present(column.values)]
    if not all(cells.is_plain_integer(value.removesuffix(unit).strip()) for value in values):
        return
    true, predicted = (
        np.array(list(map(amounts.rough, one.values)), dtype=np.float64)[one.codes] for one in columns
    )
    rows = np.isfinite(true + predicted) * np.asarray(data.get(COUNT, 1), np.float64)
    if lie_near(true[rows > 0], predicted[rows > 0], rows[rows > 0]):
        raise InputError("reading.errors.which_task", file=dataset.file, column=dataset.column_name(TRUTH))


def _value_slots(loaded: Loaded) -> list[Slot]:
    return [slot for slot in loaded.data if slot.role in ("truth", "pred")]


def _settle_decimal_mark(dataset: Dataset, loaded: Loaded) -> None:
    """A column that could be read both ways follows the others, or else its currency sign."""
    slots = [slot for slot in _value_slots(loaded) if loaded.data[slot].ndim == 2]
    fitting = {slot: amounts.fitting_marks(loaded.data[slot]) for slot in slots}
    asked = dataset.options.input_decimal
    shared = set(amounts.MARKS).intersection(*fitting.values())
    for slot in slots:
        table, column = dataset.place(slot)
        marks = fitting[slot] & {asked} if asked else shared or fitting[slot]
        values = [loaded.data[slot][:, amounts.MARKS.index(mark)] for mark in sorted(marks)]
        example = max(table.first_values(column), key=len, default="")
        if len(values) > 1 and re.search(amounts.CURRENCY, example):
            values = [
                max(values, key=lambda read: float(np.nansum(np.abs(read))))
            ]  # money has no third decimal
        if not values or not np.array_equal(values[0], values[-1], equal_nan=True):
            code = "unclear_decimal" if values else "mixed_decimals"
            raise InputError(
                f"reading.errors.{code}", file=table.file, column=table.name(column), value=example
            )
        loaded.data[slot] = np.ascontiguousarray(values[0])


def _settle_percent(dataset: Dataset, loaded: Loaded) -> None:
    """12% is 0.12, unless it stands beside a column that writes it as 12."""
    data, slots = loaded.data, _value_slots(loaded)
    places = {slot: dataset.place(slot) for slot in slots}
    signed = [slot for slot, (table, column) in places.items() if "%" in "".join(table.first_values(column))]
    if not 0 < len(signed) < len(slots):
        return
    plain = next(slot for slot in slots if slot not in signed)
    for slot in signed:
        if np.nansum(np.abs(data[plain])) > 10 * np.nansum(np.abs(data[slot])):
            data[slot] = data[slot] * 100
            loaded.log.note("percent_as_written", column=dataset.column_name(slot))


def _drop_sums(dataset: Dataset, loaded: Loaded) -> None:
    """A row of totals may have no word to mark it, but in every column it is the sum of the rows above."""

    def is_sum(values: Floats, row: int) -> bool:
        above, size = values[:row], abs(values[row])
        if not size > np.nanmax(np.abs(above[-_FEWEST_SUMMED:]), initial=0):
            return False
        return bool(abs(np.nansum(above) - values[row]) <= _ROUNDING * size and values[row] not in above)

    last = range(max(_FEWEST_SUMMED, loaded.height - 2), loaded.height)  # a row of means may follow
    for row in last if dataset.parts[-1].table.head else ():
        if all(is_sum(loaded.data[slot], row) for slot in _value_slots(loaded)):
            loaded.log.note("footer_rows", rows=[f"{value:.15g}" for value in loaded.data[TRUTH][row:]])
            loaded.data = taken(loaded.data, np.arange(row))
            return


def _mark_gaps(dataset: Dataset, loaded: Loaded) -> None:
    """A forecast may begin after its truth, and go on past it. Any other gap is an incomplete row."""
    data, options = loaded.data, dataset.options
    gaps = {slot: ~np.isfinite(data[slot]) for slot in _value_slots(loaded)}
    if numbers := [number for label in options.ignore if (number := cells.number(label)) is not None]:
        data[IGNORED] = np.isin(data[TRUTH], numbers)
    if not any(rows.any() for rows in gaps.values()):
        return
    untold, unpredicted = gaps[TRUTH], np.logical_or.reduce([gaps[slot] for slot in gaps if slot != TRUTH])
    usable = ~(untold | unpredicted | data.get(INCOMPLETE, False))
    if not usable.any():
        raise InputError("reading.errors.all_dropped", file=dataset.file)
    order = np.arange(loaded.height)
    if DATE in data and not (INCOMPLETE in data and data[INCOMPLETE].any()):
        order = dates.settled(data[DATE], options.date_order, *dataset.place(DATE)).view(np.int64)
    is_log = options.date is not None and "date" not in dataset.found
    data[PENDING] = np.isnan(data[TRUTH]) & ~unpredicted & (is_log | (order > order[usable].max()))
    early = unpredicted & ~untold & (order < order[usable].min())
    if early.any():
        loaded.log.note("before_forecast", rows=rows_in(early, data.get(COUNT)))
        data[IGNORED] = data.get(IGNORED, False) | early
    incomplete = (untold | unpredicted) & ~data[PENDING] & ~data.get(IGNORED, np.False_)
    if options.drop_incomplete:
        data[INCOMPLETE] |= incomplete
    elif incomplete.any():
        raise _empty_cell(dataset, loaded, gaps, int(incomplete.argmax()))


def _empty_cell(dataset: Dataset, loaded: Loaded, gaps: dict[Slot, Mask], row: int) -> InputError:
    slot = next(slot for slot, rows in gaps.items() if rows[row])
    (table, column), value = dataset.place(slot), loaded.data[slot][row]
    line = int(dataset.load(lines=True).data[LINE][row])
    place: dict[str, Param] = {"file": table.file, "line": line, "column": table.name(column)}
    if np.isinf(value):
        return InputError("reading.errors.bad_number", **place, value=str(value))
    return InputError("reading.errors.empty_cell", **place)
