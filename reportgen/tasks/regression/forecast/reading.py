"""A forecast's own columns, and the file of its series' earlier values."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import polars as pl

from reportgen.contract.rows import Column
from reportgen.errors import InputError
from reportgen.reading import cells, limits
from reportgen.reading.dates import NONE, parse_dates
from reportgen.reading.formats import arrays
from reportgen.reading.formats.inputs import Input, expanded
from reportgen.reading.formats.opening import open_tables
from reportgen.reading.formats.table import FrameTable, Table
from reportgen.reading.values.columns import Coded, recoded
from reportgen.reading.values.data import DATE, HORIZON, ORIGIN, SERIES, TRUTH, ColumnRole, Loaded
from reportgen.reading.values.dataset import Dataset
from reportgen.reading.values.decimal_mark import numbers_of, percent_factor
from reportgen.reading.values.profiles import ColumnProfile, profiles_of
from reportgen.reading.values.scan import Scan
from reportgen.results.base import Note
from reportgen.results.source import InputFile
from reportgen.settings import flag
from reportgen.settings.reading import ReadOptions
from reportgen.stats.arrays import Codes, Floats, runs_in
from reportgen.tasks.regression.data import TrainingValues
from reportgen.tasks.regression.forecast.backtest import keys_of
from reportgen.tasks.regression.forecast.fine_times import may_be_finer, share_a_second


def forecast_sides(dataset: Dataset, loaded: Loaded) -> tuple[dict[str, Any], InputFile | None]:
    """Returns the fields of `RegressionData` that all of a table's forecasts share, and the training file."""
    options = dataset.options
    if DATE not in loaded.data:
        given = [name for name in ("series", "origin", "horizon") if getattr(options, name)]
        if given or options.has_training:
            raise InputError("regression.errors.needs_dates", option=flag(given[0] if given else "train"))
        return {}, None
    sides: dict[str, Any] = {"horizons": _horizons(dataset, loaded)}
    keys = [slot for slot in loaded.data if slot.role == SERIES.role]
    if keys:
        crossed = _crossed([loaded.data[slot] for slot in keys])
        name = ", ".join(map(dataset.column_name, keys))
        sides["series"] = Column(name, tuple(crossed.values), crossed.codes)
    training_file = None
    if options.training_table is not None:
        table = arrays.table_of("train", "model", arrays.named_columns(options.training_table, "train"))
        sides["training"] = _training([table], dataset, loaded, sides.get("series"))
    elif options.train:
        inputs = [Input(part) for part in expanded(options.train)]
        with ThreadPoolExecutor(1) as pool:
            described = pool.submit(inputs[0].described)
            sides["training"] = _training(_tables(inputs, options), dataset, loaded, sides.get("series"))
        training_file = described.result()
    if ORIGIN in loaded.data:
        column, origins = dataset.column(ORIGIN), loaded.data[ORIGIN]
        times = _times_of_texts(origins.values, column, dataset, loaded)
        if times.min() == NONE:
            raise _other_dates(column)
        sides["origins"] = times[origins.codes]
    return sides, training_file


def _horizons(dataset: Dataset, loaded: Loaded) -> Codes | None:
    if HORIZON in loaded.data:
        steps = loaded.data[HORIZON]
    elif dataset.options.horizon:
        steps = np.full(loaded.height, float(dataset.options.horizon))
    else:
        return None
    if steps.min() < 0 or steps.max() > limits.HORIZON or (steps % 1).any():
        raise InputError("regression.errors.bad_horizon", limit=limits.HORIZON)
    return np.asarray(steps, dtype=np.int64)


def _crossed(columns: Sequence[Coded]) -> Coded:
    """Returns one code for each combination of the columns' values that occurs."""
    crossed, *others = columns
    for column in others:
        width = len(column.values)
        pairs, codes = np.unique(crossed.codes.astype(np.int64) * width + column.codes, return_inverse=True)
        names = [
            f"{crossed.values[pair // width]} / {column.values[pair % width]}" for pair in pairs.tolist()
        ]
        crossed = Coded(names, codes)
    return crossed


def _columns_in(dataset: Dataset, role: ColumnRole) -> list[ColumnProfile]:
    return [
        spec.column for part in dataset.parts for slot, spec in part.wants.items() if slot.role == role.role
    ]


def _times_of_texts(texts: list[str], column: ColumnProfile, dataset: Dataset, loaded: Loaded) -> Codes:
    """Returns each text's time, or NONE. The test rows' dates are read along, to settle the format."""
    first, *other_parts = _columns_in(dataset, DATE)
    is_typed = first.stored.values.dtype.is_temporal()
    beside = [] if other_parts or is_typed else first.stored.coded.values
    if loaded.dates_are_steps:
        beside = ["1"]  # so that no number passes for a year
    written = pl.Series(first.name, [text or None for text in (*texts, *beside)], dtype=pl.String)
    dates = parse_dates({column.name: written}, dataset.options.date_order)
    if dates.numbered and not loaded.dates_are_steps and beside:
        _read_as_steps(
            written[len(texts) :], dates.seconds[len(texts) :], dates.seconds[: len(texts)], loaded
        )
    return _checked(dates.seconds[: len(texts)], dates.numbered, column, loaded)


def _read_as_steps(written: pl.Series, steps: Codes, earlier_steps: Codes, loaded: Loaded) -> None:
    """Turns the test's dates back into the numbers in their cells, if those go on from the earlier steps.

    By themselves, days 1914 to 1941 of a series pass for years.
    """
    is_step = steps != NONE
    if not is_step.any() or steps[is_step].min() > earlier_steps.max() + 1:
        return
    order = np.argsort(steps[is_step])
    times = parse_dates({written.name: written.filter(is_step)}, None).seconds[order]
    if np.isin(loaded.data[DATE], times).all():
        loaded.data[DATE] = steps[is_step][order][np.searchsorted(times, loaded.data[DATE])]
        loaded.dates_are_steps = True


def _checked(seconds: Codes, numbered: bool, column: ColumnProfile, loaded: Loaded) -> Codes:
    """Returns the times, unless they are steps beside dates or dates beside steps."""
    if numbered != loaded.dates_are_steps:
        raise _other_dates(column)
    return seconds


def _other_dates(column: ColumnProfile) -> InputError:
    return InputError("regression.errors.other_dates", file=column.scan.file, column=column.name)


def _tables(inputs: list[Input], options: ReadOptions) -> list[Table]:
    """Returns the first table of each part of a file."""
    plain = ReadOptions(encoding=options.encoding)
    tables = [table for source in inputs for table in open_tables(source, plain, truth_only=True)[:1]]
    if not tables:
        raise InputError("reading.errors.empty", file=inputs[0].name)
    return tables


def _training(tables: list[Table], dataset: Dataset, loaded: Loaded, tested: Column | None) -> TrainingValues:
    """Returns the training values. Their columns have the names of those in the test file."""
    scan = Scan(tables)
    keys, dates, (truth,) = (_namesakes(scan, _columns_in(dataset, role)) for role in (SERIES, DATE, TRUTH))
    # Text is parsed in one pass. Typed columns, read one by one, reuse the memory of each other's pieces.
    first = keys if isinstance(scan.table, FrameTable) else (*keys, *dates, truth)
    scan.load(column.position for column in first)
    if not truth.filled:
        raise InputError("reading.errors.empty_column", file=scan.file, column=truth.name)
    values = _training_values(truth, dataset, loaded)
    with ThreadPoolExecutor(1) as pool:
        parsed = pool.submit(_training_times, dates, dataset, loaded)
        series, code_of_tested = _training_series(keys, tested, len(values))
    times = parsed.result()
    if times.min() == NONE:
        row = int(times.argmin())
        written = [cells.shortened(column.stored.text_at(row)) or "–" for column in (*keys, *dates, truth)]
        raise InputError(
            "regression.errors.bad_training_date", row=" | ".join(written), **dates[0].place(row)
        )
    if may_be_finer(dates) and share_a_second(dates[0], times, keys):
        raise InputError("regression.errors.fine_times", file=scan.file, column=dates[0].name)
    if code_of_tested.max() < 0:
        raise InputError("regression.errors.other_series", file=scan.file)
    row_keys, is_known = keys_of(series, times, in_place=True), np.isfinite(values)
    if not is_known.all():
        if (unreadable := ~is_known & ~truth.is_empty).any():
            raise InputError("regression.errors.bad_training_value", **truth.place(int(unreadable.argmax())))
        row_keys, values = row_keys[is_known], values[is_known]
    return TrainingValues(scan.file, row_keys, values, code_of_tested)


def _training_values(column: ColumnProfile, dataset: Dataset, loaded: Loaded) -> Floats:
    """Returns the column's numbers, with 12% as 0.12 or as 12, whichever the test rows have."""
    values, tested = numbers_of(column, [column], dataset.options.input_decimal), loaded.data[TRUTH]
    name = dataset.column_name(TRUTH)
    in_points = Note("percent_as_written", {"column": name}) in loaded.log.notes
    tested_are_shares = dataset.column(TRUTH).has_percent_signs and not in_points
    if column.has_percent_signs and not tested_are_shares:
        return values * percent_factor(values, tested, file=column.scan.file, column=name, other=dataset.file)
    if tested_are_shares and not column.has_percent_signs:
        return values / percent_factor(tested, values, file=dataset.file, column=name, other=column.scan.file)
    return values


def _namesakes(scan: Scan, tested: list[ColumnProfile]) -> list[ColumnProfile]:
    """Returns the training file's columns that have the names of these columns of the test file."""
    profiles, namesakes = profiles_of(scan), []
    for column in tested:
        position = scan.table.find(column.name)
        if position is None:
            raise InputError("regression.errors.training_column", file=scan.file, column=column.name)
        namesakes.append(profiles[position])
    return namesakes


def _training_times(columns: list[ColumnProfile], dataset: Dataset, loaded: Loaded) -> Codes:
    first = columns[0]
    if len(columns) == 1 and not first.stored.values.dtype.is_temporal():
        coded = first.stored.coded
        return _times_of_texts(coded.values, first, dataset, loaded)[coded.codes]
    dates = parse_dates({column.name: column.stored.series for column in columns}, dataset.options.date_order)
    return _checked(dates.seconds, dates.numbered, first, loaded)


def _training_series(keys: list[ColumnProfile], tested: Column | None, size: int) -> tuple[Codes, Codes]:
    """Returns each row's series, and the same code for each tested series, or -1 if it has no rows."""
    if tested is None:
        return np.zeros(size, np.int8), np.zeros(1, np.int64)
    written = [key.scan.as_written(key.position).coded for key in keys]
    spell = keys[0].scan.table.label
    crossed = _crossed([coded.renamed(list(map(spell, coded.values))) for coded in written])
    # Numbered as first met, a file that lists one series after another needs no sorting.
    starts, _ = runs_in(crossed.codes)
    first_row = np.full(len(crossed.values), size)
    np.minimum.at(first_row, crossed.codes[starts], starts)
    renumbered = np.argsort(np.argsort(first_row))
    code_of = dict(zip(crossed.values, renumbered.tolist(), strict=True))
    return recoded(crossed.codes, renumbered), np.array([code_of.get(name, -1) for name in tested.values])
