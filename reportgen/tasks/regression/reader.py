"""From loaded columns to the rows of a regression or a forecast."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from reportgen.errors import InputError
from reportgen.reading import cells
from reportgen.reading.readers import LoadedPlans, class_option
from reportgen.reading.values.columns import rows_in
from reportgen.reading.values.data import (
    BOUND,
    COUNT,
    DATE,
    IGNORED,
    INCOMPLETE,
    PENDING,
    TRUTH,
    ColumnRole,
    Loaded,
)
from reportgen.reading.values.dataset import Dataset
from reportgen.reading.values.decimal_mark import percent_factor
from reportgen.reading.values.fingerprint import fingerprint_of, values_fingerprint
from reportgen.reading.values.joins import share_incomplete
from reportgen.reading.values.rows import SharedColumns
from reportgen.results.base import Finding
from reportgen.settings.reading import ReadOptions
from reportgen.tasks.regression.data import Bounds, RegressionData
from reportgen.tasks.regression.forecast.reading import forecast_sides


def assemble(read: LoadedPlans, options: ReadOptions, *, add_up: bool) -> list[RegressionData]:
    """Returns each model's rows, without those that any model lacks."""
    if option := class_option(options):
        raise InputError("reading.errors.only_for_classes", option=option)
    for dataset, loaded, _ in read:
        _refuse_other_units(dataset, loaded)
        _settle_percent(dataset, loaded)
        _mark_gaps(dataset, loaded)
    share_incomplete([loaded for _, loaded, _ in read])
    assembled = []
    for dataset, loaded, models in read:
        rows = SharedColumns(dataset, dataset.complete(loaded))
        forecast, training_file = forecast_sides(dataset, rows.loaded)
        truth, digest = loaded.data[TRUTH], ""
        for index, model in enumerate(models):
            pred = ColumnRole("pred", index)
            model_rows = RegressionData(truth, loaded.data[pred], name=model.name, **rows.sides, **forecast)
            model_rows = _with_bounds(model_rows, loaded, index)
            digest = digest or fingerprint_of(truth, [""], model_rows)
            columns: dict[str, tuple[str, ...]] = {s.role: (dataset.column_name(s),) for s in (TRUTH, pred)}
            columns[BOUND] = tuple(column.name for column in model.bounds.values())
            source = replace(rows.source(columns, None, digest, rows.log), train=training_file)
            findings = (*rows.log.findings, *_placeholder_zeros(dataset, loaded, pred))
            assembled.append(replace(model_rows, source=source, findings=findings))
    return assembled


def _placeholder_zeros(dataset: Dataset, loaded: Loaded, pred: ColumnRole) -> Iterator[Finding]:
    """Yields a finding for a column whose every zero is a larger miss than any row without a zero.

    A spreadsheet's 0 often stands for a forecast that has not begun, or a truth that is yet to come.
    """
    zeros = {slot: loaded.data[slot] == 0 for slot in (TRUTH, pred)}
    others = ~(zeros[TRUTH] | zeros[pred])
    if others.all() or not others.any():
        return
    errors = np.abs(loaded.data[TRUTH] - loaded.data[pred])
    for slot, is_zero in zeros.items():
        if is_zero.any() and errors[is_zero].min() > errors[others].max():
            rows = rows_in(is_zero, loaded.data.get(COUNT))
            yield Finding("placeholder_zeros", "warning", {"column": dataset.column_name(slot), "rows": rows})


def _with_bounds(rows: RegressionData, loaded: Loaded, model: int) -> RegressionData:
    bounds = {slot.name: values for slot, values in loaded.data.items() if slot[:2] == (BOUND, model)}
    unstated = Bounds(None, bounds.pop("lower"), bounds.pop("upper")) if "lower" in bounds else None
    quantiles = {float(name): bounds[name] for name in sorted(bounds, key=float)}
    return replace(rows, quantiles=quantiles, unstated=unstated)


def _value_slots(loaded: Loaded) -> list[ColumnRole]:
    return [slot for slot in loaded.data if slot.role in ("truth", "pred", BOUND)]


def _refuse_other_units(dataset: Dataset, loaded: Loaded) -> None:
    columns = [column for column in map(dataset.column, _value_slots(loaded)) if column.amounts.unit]
    other = next((column for column in columns if column.amounts.unit != columns[0].amounts.unit), None)
    if other:
        row = int(np.argmin(other.is_empty))
        value, unit = other.stored.text_at(row), columns[0].amounts.unit
        raise InputError("reading.errors.other_unit", value=value, unit=unit, **other.place(row))


def _settle_percent(dataset: Dataset, loaded: Loaded) -> None:
    """Reads 12% as 12, and not as 0.12, where another column writes such values as 12."""
    data, columns = loaded.data, {slot: dataset.column(slot) for slot in _value_slots(loaded)}
    signed = [slot for slot, column in columns.items() if column.has_percent_signs]
    plain = next((slot for slot in columns if slot not in signed), None)
    if plain is None:
        return
    for slot in signed:
        name, other = dataset.column_name(slot), dataset.column_name(plain)
        if percent_factor(data[slot], data[plain], file=dataset.file, column=name, other=other) == 100:
            data[slot] = data[slot] * 100
            loaded.log.note("percent_as_written", column=name)


def _mark_gaps(dataset: Dataset, loaded: Loaded) -> None:
    """Marks the rows that lack a value as pending, ignored or incomplete, or refuses them.

    A forecast may begin after its truth, and go on past it. Any other gap is an incomplete row.
    """
    data, options = loaded.data, dataset.options
    gaps = {slot: ~np.isfinite(data[slot]) for slot in _value_slots(loaded)}
    if numbers := [number for label in options.ignore if (number := cells.number(label)) is not None]:
        data[IGNORED] = np.isin(data[TRUTH], numbers)
    if not any(rows.any() for rows in gaps.values()):
        return
    unreadable = data.get(INCOMPLETE, np.False_)
    lacks_truth, lacks_prediction = (
        gaps[TRUTH],
        np.logical_or.reduce([gaps[slot] for slot in gaps if slot != TRUTH]),
    )
    usable = ~(lacks_truth | lacks_prediction | unreadable)
    if not usable.any():
        raise InputError("reading.errors.all_dropped", file=dataset.file)
    order = data[DATE] if DATE in data else np.arange(loaded.height)
    # In a log of predictions, the truth of any row may be yet to come.
    names_dates = options.date is not None and "date" not in dataset.implied
    is_log = names_dates or bool(options.drift and options.sample)
    data[PENDING] = lacks_truth & ~lacks_prediction & ~unreadable & (is_log | (order > order[usable].max()))
    early = lacks_prediction & ~lacks_truth & ~unreadable & (order < order[usable].min())
    if early.any():
        loaded.log.note("before_forecast", rows=rows_in(early, data.get(COUNT)))
        data[IGNORED] = data.get(IGNORED, False) | early
    incomplete = (lacks_truth | lacks_prediction) & ~data[PENDING] & ~data.get(IGNORED, np.False_)
    if options.drop_incomplete:
        data[INCOMPLETE] |= incomplete
    elif incomplete.any():
        column = dataset.column(next(slot for slot in gaps if gaps[slot][incomplete.argmax()]))
        # A truth file that is joined by id has its rows in another order.
        is_in_order = column.scan is dataset.part.scan or options.id is None
        row = incomplete.argmax() if is_in_order else column.is_empty.argmax()
        raise InputError("reading.errors.empty_cell", **column.place(int(row)))


def truth_fingerprint(rows: RegressionData, *, keep_case: bool) -> str:
    return fingerprint_of(rows.truth, [""], rows)


def prediction_fingerprints(rows: RegressionData) -> dict[str, str]:
    return {"values": values_fingerprint(rows.truth, rows.predicted, rows)}
