"""Columns as they are read, each under the role that it plays."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from reportgen.reading.formats.table import Kind, Mask, Table
from reportgen.reading.log import Log
from reportgen.reading.values import columns
from reportgen.reading.values.columns import Coded
from reportgen.reading.values.fingerprint import Fingerprint
from reportgen.reading.values.sample import Sample


class Slot(NamedTuple):
    """What a column is read for."""

    role: str
    model: int = 0
    name: str = ""


TRUTH, COUNT, WEIGHT, ID, FOLD, CLUSTER, LINE, INCOMPLETE, IGNORED = map(
    Slot, ("truth", "count", "weight", "id", "fold", "cluster", "line", "incomplete", "ignored")
)
SAMPLE, SCENARIO, DATE, PENDING = map(Slot, ("sample", "scenario", "date", "pending"))
# The role of a key that two files share, read only to check that their rows are in the same order.
ORDER = "order"
# Roles whose cells are kept as they come, and never make a row incomplete.
FEATURE, CARRIED = AS_THEY_COME = ("feature", "carried")


class Want(NamedTuple):
    column: int
    kind: Kind
    width: int = 0
    unit: str = ""  # that an amount may end with


@dataclass
class Part:
    """A table and the columns to read from it."""

    sample: Sample
    wants: dict[Slot, Want]
    log: Log = field(default_factory=Log)  # how they were chosen

    @property
    def table(self) -> Table:
        return self.sample.table

    @property
    def holds_quantities(self) -> bool:
        return TRUTH in self.wants and self.wants[TRUTH].kind != "label"


Data = dict[Slot, Any]  # Coded, a NumPy array, or a Polars series of keys


@dataclass
class Loaded:
    data: Data
    log: Log = field(default_factory=Log)
    left_out: Counter[Slot] = field(default_factory=Counter)  # rows, by INCOMPLETE and IGNORED
    gaps: list[int] = field(default_factory=list)  # how many rows came before each empty line
    fingerprint: tuple[Fingerprint, list[str]] | None = None  # with the value of each of its codes

    @property
    def height(self) -> int:
        return len(next(iter(self.data.values())))

    @property
    def rows(self) -> int:
        return int(self.data[COUNT].sum()) if COUNT in self.data else self.height


def taken(data: Data, rows: Mask | NDArray[np.intp]) -> Data:
    return {
        slot: column.filter(rows) if isinstance(column, pl.Series) and rows.dtype == bool else column[rows]
        for slot, column in data.items()
    }


def pruned(data: Data) -> Data:
    return {slot: column.pruned() if isinstance(column, Coded) else column for slot, column in data.items()}


def without_unwanted(data: Data, left_out: Counter[Slot]) -> Data:
    """Without the rows that are ignored or incomplete, which it counts, and those that count for nothing."""
    counts = data.get(COUNT)
    unwanted = None if counts is None else counts == 0
    for reason in (IGNORED, INCOMPLETE):
        if (rows := data.pop(reason, None)) is not None:
            left_out[reason] += columns.rows_in(rows if unwanted is None else rows & ~unwanted, counts)
            unwanted = rows if unwanted is None else rows | unwanted
    return data if unwanted is None or not unwanted.any() else taken(data, ~unwanted)


def added_up(data: Data) -> Data:
    """One row for each combination of codes, in sorted order, with its count."""
    coded = {slot: codes for slot, codes in data.items() if slot != COUNT}
    shape = [int(codes.max(initial=0)) + 1 for codes in coded.values()]
    if np.prod(shape, dtype=float) <= 1 << 20:
        keys = np.zeros(len(data[TRUTH]), dtype=np.int32)
        for codes, size in zip(coded.values(), shape, strict=True):
            keys *= size
            keys += codes
        totals = columns.tally(keys, int(np.prod(shape)), data.get(COUNT))
        held = np.flatnonzero(totals)
        return dict(zip(coded, np.unravel_index(held, shape), strict=True)) | {COUNT: totals[held]}
    frame = pl.DataFrame({str(index): codes for index, codes in enumerate(coded.values())})
    sizes = pl.Series(data[COUNT]) if COUNT in data else pl.lit(1, dtype=pl.Int64)
    summed = frame.with_columns(count=sizes).group_by(frame.columns).sum().sort(frame.columns)
    return dict(zip([*coded, COUNT], (series.to_numpy() for series in summed), strict=True))


def joined(pieces: list[Any]) -> Any:
    if len(pieces) == 1:
        return pieces[0]
    if isinstance(pieces[0], pl.Series):
        return pl.concat([piece.to_frame("key") for piece in pieces], how="vertical_relaxed").to_series()
    shape = (sum(map(len, pieces)), *pieces[0].shape[1:])
    whole = np.empty(shape, dtype=np.result_type(*{piece.dtype for piece in pieces}), order="F")
    end = len(whole)
    # Each piece is freed as soon as it is copied, so that the column is never held twice.
    while pieces:
        piece = pieces.pop()
        whole[end - len(piece) : end] = piece
        end -= len(piece)
    return whole
