"""The columns beside the labels: groups, folds, clusters, ids and weights."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from reportgen.contract.rows import Column, Dates, Samples
from reportgen.errors import InputError
from reportgen.reading import cells, limits
from reportgen.reading.log import Log
from reportgen.reading.values.columns import Coded, code_type, keys, recoded, tally
from reportgen.reading.values.data import (
    CLUSTER,
    COUNT,
    DATE,
    FOLD,
    ID,
    LINE,
    PENDING,
    SAMPLE,
    SCENARIO,
    SUBJECT,
    WEIGHT,
    ColumnRole,
    Data,
    Loaded,
)
from reportgen.reading.values.dataset import Dataset, is_measure
from reportgen.reading.values.profiles import FEW_VALUES
from reportgen.reading.values.samples import samples_of, split_sample
from reportgen.results.coordinates import Coordinate, Range
from reportgen.stats.arrays import Floats

_BINS = 4
Counts = NDArray[np.int64] | None


def side_columns(dataset: Dataset, loaded: Loaded, log: Log) -> dict[str, Any]:
    """The fields of `Rows` that are the same for every model of a data set."""
    data = loaded.data
    counts = data.get(COUNT)
    if WEIGHT in data and not data[WEIGHT].any():
        raise InputError("reading.errors.zero_weights", file=dataset.file, column=dataset.column_name(WEIGHT))
    by = {
        name: _group(name, data[ColumnRole("by", name=name)], counts, log)
        for name in dict.fromkeys(name for listed in dataset.by for name in listed)
    }
    groups = tuple(
        _intersection([by[name] for name in listed], dataset.file) for listed in dict.fromkeys(dataset.by)
    )
    folds = [_in_order(dataset.column_name(slot), data[slot]) for slot in data if slot.role == FOLD.role]
    fold = _intersection(folds, dataset.file) if folds else None
    if fold and "fold" in dataset.implied:
        log.note("folds_found", column=fold.name)
    cluster = None
    if CLUSTER in data:
        cluster = Column(
            dataset.column_name(CLUSTER),
            (),
            (_typed(data[CLUSTER]).rank("dense") - 1).cast(pl.Int32).to_numpy(),
        )
    elif ID in data and fold:
        _find_repeated(dataset.column_name(ID), data[ID], fold, log)
    ids = _ids(data[ID], dataset) if ID in data else None
    return {
        "counts": counts,
        "weights": data.get(WEIGHT),
        "groups": groups,
        "fold": fold,
        "cluster": cluster,
        "ids": ids,
        "lines": data.get(LINE),
        "samples": _samples(dataset, data, log) if SAMPLE in data else None,
        "dates": _dates(dataset, loaded, log) if DATE in data else None,
    }


def crossed_scenarios(dataset: Dataset, data: Data) -> Column:
    slots = [slot for slot in data if slot.role == SCENARIO.role]
    return _intersection([_in_order(dataset.column_name(slot), data[slot]) for slot in slots], dataset.file)


def _samples(dataset: Dataset, data: Data, log: Log) -> Samples:
    wanted = split_sample(dataset.part.scan.table, dataset.options.sample or "")[1]
    name, pending = dataset.column_name(SAMPLE), data.get(PENDING)
    samples = samples_of(name, data[SAMPLE], wanted, dataset.file, pending)
    log.note("headline_sample", column=name, value=samples.column.values[samples.headline])
    subject = next((slot for slot in data if slot.role == SUBJECT), None)
    ids = None if subject is None else _usable_ids(data[subject])
    if subject is None or ids is None:
        return samples
    log.note("overlap_by", column=subject.name)
    return replace(samples, ids=ids)


def _usable_ids(column: pl.Series) -> NDArray[Any] | None:
    """Returns the ids, or None if some are empty or too long. Nobody asked for them, so that is no error."""
    ids = keys(column)
    if ids.has_nulls():
        return None
    ids = _typed(ids)
    if ids.dtype.is_integer():
        return ids.to_numpy()
    return None if (ids.str.len_chars() > limits.ID_LENGTH).any() else ids.to_numpy().astype(str)


def _dates(dataset: Dataset, loaded: Loaded, log: Log) -> Dates:
    name, is_implied = dataset.column_name(DATE), "date" in dataset.implied
    if loaded.dates_are_steps and not dataset.holds_quantities:
        raise InputError("reading.errors.steps_need_forecast", file=dataset.file, column=name)
    if is_implied:
        log.note("dated", column=name)
    is_asked = not (is_implied or loaded.dates_are_steps)
    return Dates(
        name, loaded.data[DATE].view("M8[s]"), is_asked, dataset.options.period, loaded.dates_are_steps
    )


def _refuse_many(name: str, size: int, file: str) -> None:
    if size > limits.GROUPS:
        raise InputError("reading.errors.many_groups", file=file, column=name, limit=limits.GROUPS)


def _in_order(name: str, coded: Coded) -> Column:
    values = sorted(coded.values, key=cells.natural_order)
    position = {value: index for index, value in enumerate(values)}
    return Column(name, tuple(values), recoded(coded.codes, [position[value] for value in coded.values]))


def _group(name: str, column: Coded | Floats, counts: Counts, log: Log) -> Column:
    if isinstance(column, Coded):
        written = cells.present(column.values)
        if len(written) <= FEW_VALUES or not is_measure(name, written):
            return _in_order(name, column)
        column = np.array([cells.number(value) for value in column.values], dtype=np.float64)[column.codes]
    binned = _binned(name, column, counts)
    log.note("binned", column=name, count=sum(map(bool, binned.values)))
    return binned


def _binned(name: str, values: Floats, counts: Counts) -> Column:
    """About equal numbers of rows in each bin, which is named by its lowest and highest value."""
    known = np.isfinite(values)
    if counts is None:
        ordered = np.sort(values[known])
        ranks = np.arange(1, len(ordered) + 1)
    else:
        order = np.argsort(values[known])
        ordered, ranks = values[known][order], np.cumsum(counts[known][order])
    if not len(ordered):
        return Column(name, ("",), np.zeros(len(values), dtype=np.int8))
    highs = np.unique(ordered[np.searchsorted(ranks, ranks[-1] * np.arange(1, _BINS + 1) / _BINS)])
    lows = ordered[[0, *np.searchsorted(ordered, highs[:-1], side="right")]]
    edges = _bin_edges(lows.tolist(), highs.tolist())
    bins = [low if low == high else f"{low} – {high}" for low, high in edges]
    places = [(Coordinate(name, Range(float(low), float(high))),) for low, high in edges]
    codes = np.where(known, np.searchsorted(highs, values), len(bins)).astype(np.int8)
    if known.all():
        return Column(name, tuple(bins), codes, tuple(places))
    return Column(name, (*bins, ""), codes, (*places, (Coordinate(name, ""),)))


def _bin_edges(lows: list[float], highs: list[float]) -> list[tuple[str, str]]:
    """With four digits, or as many more as tell the bins apart."""
    digits = next(
        digits for digits in range(4, 18) if len({_rounded(high, digits) for high in highs}) == len(highs)
    )
    return [(_rounded(low, digits), _rounded(high, digits)) for low, high in zip(lows, highs, strict=True)]


def _rounded(value: float, digits: int) -> str:
    whole_digits = len(str(abs(int(value))))
    return np.format_float_positional(value, max(digits, whole_digits), fractional=False, trim="-")


def _intersection(columns: Sequence[Column], file: str) -> Column:
    joint = columns[0]
    for column in columns:
        _refuse_many(column.name, len(column.values), file)
    for column in columns[1:]:
        size = len(column.values)
        keys = joint.codes.astype(np.int32) * size + column.codes
        held = tally(keys, len(joint.values) * size) > 0
        name = f"{joint.name} × {column.name}"
        _refuse_many(name, int(held.sum()), file)
        values = [
            f"{joint.values[key // size] or '–'} × {column.values[key % size] or '–'}"
            for key in np.flatnonzero(held)
        ]
        places = (
            joint.coordinates_of(key // size) + column.coordinates_of(key % size)
            for key in np.flatnonzero(held).tolist()
        )
        codes = recoded(keys, np.cumsum(held) - 1).astype(code_type(len(values)))
        joint = Column(name, tuple(values), codes, tuple(places))
    return joint


def _typed(keys: pl.Series) -> pl.Series:
    """Integers if every key is one, however the file stored them."""
    integers = keys.cast(pl.Int64, strict=False)
    exact = not integers.has_nulls() and (keys.dtype.is_integer() or (integers.cast(pl.String) == keys).all())
    return integers if exact else keys.cast(pl.String)


def _ids(keys: pl.Series, dataset: Dataset) -> NDArray[Any]:
    keys = _typed(keys)
    if keys.dtype.is_integer():
        return keys.to_numpy()
    if (keys.str.len_chars() > limits.ID_LENGTH).any():
        raise InputError(
            "reading.errors.long_id",
            file=dataset.file,
            column=dataset.column_name(ID),
            limit=limits.ID_LENGTH,
        )
    return keys.to_numpy().astype(str)


def _find_repeated(name: str, ids: pl.Series, fold: Column, log: Log) -> None:
    """An id may come again in another fold, as in repeated cross-validation, but not in the same one."""
    frame = pl.DataFrame({"id": ids, "fold": fold.codes})
    if frame.n_unique() < frame.height:
        repeated = frame.filter(frame.is_duplicated())["id"]
        log.finding("repeated_in_fold", "warning", column=name, count=repeated.n_unique(), rows=len(repeated))
