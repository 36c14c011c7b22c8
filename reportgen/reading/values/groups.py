"""The columns beside the labels: groups, folds, clusters, ids and weights."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
from msgspec.structs import replace
from numpy.typing import NDArray

from reportgen.contract.rows import Column, Dates, Samples
from reportgen.errors import InputError
from reportgen.reading import cells, limits, names
from reportgen.reading.log import Log
from reportgen.reading.values.columns import Coded, keys, recoded, without_unused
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
from reportgen.reading.values.dataset import Dataset
from reportgen.reading.values.profiles import FEW_VALUES
from reportgen.reading.values.samples import samples_of, split_sample
from reportgen.results.coordinates import Coordinate, Range
from reportgen.stats.arrays import Floats
from reportgen.stats.design import rescaled_weights

_BINS = 4
Counts = NDArray[np.int64] | None


def side_columns(dataset: Dataset, loaded: Loaded, log: Log) -> dict[str, Any]:
    """Returns the fields of `Rows` that are the same for every model of a data set."""
    data = loaded.data
    counts = data.get(COUNT)
    weights = _weights(dataset, data[WEIGHT], log) if WEIGHT in data else None
    by = {
        name: _group(name, data[ColumnRole("by", name=name)], counts, log)
        for name in dict.fromkeys(name for listed in dataset.by for name in listed)
    }
    groups = tuple(
        _crossed([by[name] for name in listed], dataset.file) for listed in dict.fromkeys(dataset.by)
    )
    folds = [_sorted_column(dataset.column_name(slot), data[slot]) for slot in data if slot.role == FOLD.role]
    fold = _crossed(folds, dataset.file) if folds else None
    if fold and "fold" in dataset.implied:
        log.note("folds_found", column=fold.name)
    cluster = None
    if CLUSTER in data:
        codes = (_integers_or_text(data[CLUSTER]).rank("dense") - 1).cast(pl.Int32).to_numpy()
        cluster = Column(dataset.column_name(CLUSTER), (), codes)
    elif ID in data and fold:
        _warn_of_repeated_ids(dataset.column_name(ID), data[ID], fold, log)
    return {
        "counts": counts,
        "weights": weights,
        "groups": groups,
        "fold": fold,
        "cluster": cluster,
        "ids": _ids(dataset, data[ID]) if ID in data else None,
        "lines": data.get(LINE),
        "samples": _samples(dataset, data, log) if SAMPLE in data else None,
        "dates": _dates(dataset, loaded, log) if DATE in data else None,
    }


def crossed_scenarios(dataset: Dataset, data: Data) -> Column:
    """Returns the run of each row, from all the columns of --scenario."""
    slots = [slot for slot in data if slot.role == SCENARIO.role]
    return _crossed([_sorted_column(dataset.column_name(slot), data[slot]) for slot in slots], dataset.file)


def _weights(dataset: Dataset, weights: Floats, log: Log) -> Floats:
    """Returns the weights, rescaled if they are too small to compute with. Raises if all are zero."""
    name = dataset.column_name(WEIGHT)
    if not weights.any():
        raise InputError("reading.errors.zero_weights", file=dataset.file, column=name)
    rescaled = rescaled_weights(weights)
    if rescaled is None:
        return weights
    log.note("weights_rescaled", column=name)
    return rescaled


def _samples(dataset: Dataset, data: Data, log: Log) -> Samples:
    """Returns each row's sample, with the ids that show whether the samples overlap."""
    wanted = split_sample(dataset.part.scan.table, dataset.options.sample or "")[1]
    name, pending = dataset.column_name(SAMPLE), data.get(PENDING)
    samples = samples_of(name, data[SAMPLE], wanted, dataset.file, pending)
    log.note("headline_sample", column=name, value=samples.column.values[samples.headline])
    subject = next((slot for slot in data if slot.role == SUBJECT), None)
    if subject is None:
        return samples
    # Nobody asked for these ids, so it is no error if some are empty or too long.
    subjects = keys(data[subject])
    ids = None if subjects.has_nulls() else _id_array(subjects)
    if ids is None:
        return samples
    log.note("overlap_by", column=subject.name)
    return replace(samples, ids=ids)


def _dates(dataset: Dataset, loaded: Loaded, log: Log) -> Dates:
    """Returns each row's date. Raises for numbered steps, unless the data is a forecast."""
    name, is_implied = dataset.column_name(DATE), "date" in dataset.implied
    if loaded.dates_are_steps and not dataset.holds_quantities:
        raise InputError("reading.errors.steps_need_forecast", file=dataset.file, column=name)
    if is_implied:
        log.note("dated", column=name)
    is_asked = not (is_implied or loaded.dates_are_steps)
    times, period = loaded.data[DATE].view("M8[s]"), dataset.options.period
    return Dates(name, times, is_asked, period, loaded.dates_are_steps, dataset.dropped_times)


def _refuse_many(name: str, size: int, file: str) -> None:
    if size > limits.GROUPS:
        raise InputError("reading.errors.many_groups", file=file, column=name, limit=limits.GROUPS)


def _sorted_column(name: str, coded: Coded) -> Column:
    """Returns the column with its values in natural order."""
    values = sorted(coded.values, key=cells.natural_order)
    position = {value: index for index, value in enumerate(values)}
    return Column(name, tuple(values), recoded(coded.codes, [position[value] for value in coded.values]))


def _group(name: str, column: Coded | Floats, counts: Counts, log: Log) -> Column:
    """Returns a column of --by as groups: its values, or bins of them if they are many quantities."""
    if isinstance(column, Coded):
        written = cells.present(column.values)
        if len(written) <= FEW_VALUES or not _are_quantities(name, written):
            return _sorted_column(name, column)
        column = np.array([cells.number(value) for value in column.values], dtype=np.float64)[column.codes]
    binned = _binned(name, column, counts)
    log.note("binned", column=name, count=sum(map(bool, binned.values)))
    return binned


def _are_quantities(name: str, values: Sequence[str]) -> bool:
    """Returns whether a column of groups holds quantities, as opposed to codes such as 007 or a `site_id`."""
    if not cells.all_numbers(values) or any(re.match("0[0-9]", value) for value in values):
        return False
    return not names.mentions(name, "code") or any(map(cells.is_fractional, values))


def _binned(name: str, values: Floats, counts: Counts) -> Column:
    """Returns bins of about equal numbers of rows, each named by its lowest and highest value."""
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
    """Returns each bin's ends as text, with four digits or as many more as tell the bins apart."""
    digits = next(
        digits for digits in range(4, 18) if len({_rounded(high, digits) for high in highs}) == len(highs)
    )
    return [(_rounded(low, digits), _rounded(high, digits)) for low, high in zip(lows, highs, strict=True)]


def _rounded(value: float, digits: int) -> str:
    """Returns a number as text with so many significant digits, and all of its whole part."""
    whole_digits = len(str(abs(int(value))))
    return np.format_float_positional(value, max(digits, whole_digits), fractional=False, trim="-")


def _crossed(columns: Sequence[Column], file: str) -> Column:
    """Returns one column with a group for each combination of the columns' values that some row holds."""
    for column in columns:
        _refuse_many(column.name, len(column.values), file)
    joint = columns[0]
    for column in columns[1:]:
        name, size = f"{joint.name} × {column.name}", len(column.values)
        is_held, codes = without_unused(
            joint.codes.astype(np.int32) * size + column.codes, len(joint.values) * size
        )
        _refuse_many(name, int(is_held.sum()), file)
        pairs = [divmod(key, size) for key in np.flatnonzero(is_held).tolist()]
        values = tuple(
            f"{joint.values[left] or '–'} × {column.values[right] or '–'}" for left, right in pairs
        )
        places = tuple(joint.coordinates_of(left) + column.coordinates_of(right) for left, right in pairs)
        joint = Column(name, values, codes, places)
    return joint


def _integers_or_text(keys: pl.Series) -> pl.Series:
    """Returns the keys as integers if every one is, however the file stored them, and otherwise as text."""
    integers = keys.cast(pl.Int64, strict=False)
    exact = not integers.has_nulls() and (keys.dtype.is_integer() or (integers.cast(pl.String) == keys).all())
    return integers if exact else keys.cast(pl.String)


def _id_array(ids: pl.Series) -> NDArray[Any] | None:
    """Returns the ids as an array of integers or of text, or None if some are too long."""
    ids = _integers_or_text(ids)
    if ids.dtype.is_integer():
        return ids.to_numpy()
    return None if (ids.str.len_chars() > limits.ID_LENGTH).any() else ids.to_numpy().astype(str)


def _ids(dataset: Dataset, column: pl.Series) -> NDArray[Any]:
    ids = _id_array(column)
    if ids is None:
        name = dataset.column_name(ID)
        raise InputError("reading.errors.long_id", file=dataset.file, column=name, limit=limits.ID_LENGTH)
    return ids


def _warn_of_repeated_ids(name: str, ids: pl.Series, fold: Column, log: Log) -> None:
    """Warns of ids that repeat within a fold. They may come again in another, as in repeated validation."""
    frame = pl.DataFrame({"id": ids, "fold": fold.codes})
    if frame.n_unique() < frame.height:
        repeated = frame.filter(frame.is_duplicated())["id"]
        log.finding("repeated_in_fold", "warning", column=name, count=repeated.n_unique(), rows=len(repeated))
