"""Columns as they are read, each under the role that it plays."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from reportgen.reading.formats.table import Mask
from reportgen.reading.log import Log
from reportgen.reading.values import columns
from reportgen.reading.values.columns import Coded
from reportgen.reading.values.fingerprint import TruthFingerprint
from reportgen.reading.values.profiles import ColumnProfile
from reportgen.reading.values.scan import Scan
from reportgen.stats.chunks import CHUNK, spans

# How a column is loaded. A `measure` is a number that may be empty; a `key` has any number of values;
# an `amount` is a number that may have a currency sign or thousands separators.
Kind = Literal["label", "category", "number", "measure", "count", "vector", "key", "amount", "text"]
_MOST_COMBINATIONS = 1 << 20  # that are counted in one array, which is many times quicker than grouping


class ColumnRole(NamedTuple):
    """What a column is read for. It is the column's slot in `Data`."""

    role: str
    model: int = 0
    name: str = ""


TRUTH, COUNT, WEIGHT, ID, FOLD, CLUSTER, LINE, INCOMPLETE, IGNORED = map(
    ColumnRole, ("truth", "count", "weight", "id", "fold", "cluster", "line", "incomplete", "ignored")
)
SAMPLE, SCENARIO, DATE, PENDING = map(ColumnRole, ("sample", "scenario", "date", "pending"))
SERIES, ORIGIN, HORIZON = map(ColumnRole, ("series", "origin", "horizon"))
BOUND = "bound"  # the role of a prediction interval's limit, or of a quantile
# The role of a key that two files share, read only to check that their rows are in the same order.
ORDER = "order"
MEASURE = "measure"  # the role of each column of --measure
# Roles whose cells are kept as they come, and never make a row incomplete.
FEATURE, MONITORED, CARRIED, SUBJECT = ("feature", "monitored", "carried", "subject")


class ColumnSpec(NamedTuple):
    column: ColumnProfile
    kind: Kind


@dataclass
class Part:
    """A table, and the columns to load from it."""

    columns: Sequence[ColumnProfile]  # all that it has
    wants: dict[ColumnRole, ColumnSpec]
    log: Log = field(default_factory=Log)  # how they were chosen

    @property
    def scan(self) -> Scan:
        return self.columns[0].scan


Data = dict[ColumnRole, Any]  # Coded, a NumPy array, or a Polars series of keys


@dataclass
class Loaded:
    """The columns of a data set as arrays, with what is known of the rows that they lack."""

    data: Data
    log: Log = field(default_factory=Log)
    left_out: Counter[ColumnRole] = field(default_factory=Counter)  # rows, by INCOMPLETE and IGNORED
    gaps: list[int] = field(default_factory=list)  # how many rows came before each empty line
    kept: Mask | None = None  # the rows of the scan that were loaded, unless all were
    dates_are_steps: bool = False  # only the numbers of periods, which no calendar holds
    fingerprint: tuple[TruthFingerprint, list[str]] | None = None  # with the value of each of its codes

    @property
    def height(self) -> int:
        return len(next(iter(self.data.values())))

    @property
    def rows(self) -> int:
        """How many rows of the input it stands for, which --count makes more than its height."""
        return int(self.data[COUNT].sum()) if COUNT in self.data else self.height


def take_rows(data: Data, rows: Mask | NDArray[np.intp]) -> Data:
    """Returns these rows of every column."""
    return {
        slot: column.filter(rows) if isinstance(column, pl.Series) and rows.dtype == bool else column[rows]
        for slot, column in data.items()
    }


def pruned(data: Data) -> Data:
    """Returns the columns without the categories that no row holds any more."""
    return {slot: column.pruned() if isinstance(column, Coded) else column for slot, column in data.items()}


def without_left_out(data: Data, left_out: Counter[ColumnRole]) -> Data:
    """Returns the data without its rows that are ignored or incomplete, or whose count is 0.

    The first two kinds are counted into `left_out`.
    """
    counts = data.get(COUNT)
    dropped = None if counts is None else counts == 0
    for reason in (IGNORED, INCOMPLETE):
        if (rows := data.pop(reason, None)) is not None:
            left_out[reason] += columns.rows_in(rows if dropped is None else rows & ~dropped, counts)
            dropped = rows if dropped is None else rows | dropped
    return data if dropped is None or not dropped.any() else take_rows(data, ~dropped)


def merge_equal_rows(coded: Mapping[ColumnRole, Coded], counts: NDArray[np.int64] | None) -> Data:
    """Returns one row for each combination of values, in sorted order, with its count."""
    shape = [len(column.values) for column in coded.values()]
    if np.prod(shape, dtype=float) <= _MOST_COMBINATIONS:
        totals = np.zeros(int(np.prod(shape)), dtype=np.int64)
        for rows in spans(len(coded[TRUTH]), max(CHUNK, 4 * len(totals))):
            keys = np.zeros(len(coded[TRUTH].codes[rows]), dtype=np.int32)
            for column, size in zip(coded.values(), shape, strict=True):
                keys *= size
                keys += column.codes[rows]
            totals += columns.tally(keys, len(totals), None if counts is None else counts[rows])
        held = np.flatnonzero(totals)
        *codes, sums = *np.unravel_index(held, shape), totals[held]
    else:
        frame = pl.DataFrame({str(index): column.codes for index, column in enumerate(coded.values())})
        sizes = pl.lit(1, dtype=pl.Int64) if counts is None else pl.Series(counts)
        summed = frame.with_columns(count=sizes).group_by(frame.columns).sum().sort(frame.columns)
        *codes, sums = (series.to_numpy() for series in summed)
    merged: Data = {slot: Coded(coded[slot].values, codes[place]) for place, slot in enumerate(coded)}
    return merged | {COUNT: sums}
