"""A table of any format, as the rest of the reader sees it."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from reportgen.errors import InputError, nearest
from reportgen.frozen import Frozen
from reportgen.reading import cells, names
from reportgen.results.base import Note

Row = list[str]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
SAMPLE_ROWS = 300
_BATCH_ROWS = 1 << 20
_PLAIN_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]*")
_WEKA_LABEL = re.compile(r"^[0-9]+:(')?(.*?)(?(1)'?)$")


class Chunk(Frozen):
    """Consecutive rows. `cells` gives whole rows as text, and is slow: it serves the few odd ones."""

    columns: dict[int, pl.Series]
    height: int
    lines: range | NDArray[np.int64]  # in the file, from 1
    cells: Callable[[Indices], list[Row]] | None  # None where every row is data, even one with no values
    closes_text: bool = False  # the end of a table that a person may have added totals to
    ends_mid_line: bool = False


class Table(ABC):
    """A header, the first rows as text, and a way to read whole columns."""

    separator = ""  # of delimited text
    folder: int | None = None  # the column that holds the folders of another's paths
    is_matrix = False  # a confusion matrix, made a table of truth, prediction and count
    grows = False  # whether a full read can add to the header

    def __init__(self, file: str, model: str, header: Row, first_rows: list[Row]) -> None:
        self.file = file  # as messages name it
        self.model = model  # the name of a model that is alone in it
        self.header = header  # "" for an unnamed column
        self.first_rows = [row for row in first_rows if any(row)]
        self.sheet = ""
        self.head: list[Row] = []  # the first rows as they stand, in formats that may hold a matrix
        self.raw_headings: Row = []  # the cells above the data, before their spaces and marks were cleaned
        self.target: int | None = None  # the truth, where the format marks it
        self.units: Row = []  # a row below the header that was skipped as one of units
        self.notes: list[Note] = []
        self.class_order: list[str] = []  # of the columns, if the truth was one-hot

    @abstractmethod
    def chunks(self, columns: Sequence[int], *, as_text: bool = False) -> Iterator[Chunk]:
        """Yields every row of these columns. Unless `as_text`, a text's plain numbers may come parsed."""

    def may_hold(self, pattern: str) -> bool:
        """Returns False if a program wrote the table, or a quick search finds the pattern in no cell."""
        return bool(self.head)

    def grid(self) -> list[Row]:
        """Returns every row as it stands, for a confusion matrix."""
        return self.head

    def name(self, column: int) -> str:
        """Returns a column's heading, or its position, such as #3, if it has none."""
        return self.header[column] or f"#{column + 1}"

    def first_values(self, column: int) -> list[str]:
        """Returns the column's cells in the first rows, without missing values."""
        return cells.present(row[column] for row in self.first_rows if column < len(row))

    def label(self, cell: str) -> str:
        """Returns a cell's class: also of Weka's `2:Y` or `2:'Y Z'`, and of Keras's one-hot `[0, 1, 0]`."""
        if _PLAIN_NAME.fullmatch(cell):
            return cell
        label = cells.clean(cell)
        if label.endswith(("]", "0", "1")):
            items = [cells.number(item) for item in vector_items(label)]
            if set(items) == {0, 1} and items.count(1) == 1:
                return str(items.index(1))
        return cells.canonical(_WEKA_LABEL.sub(r"\2", label) if self.is_weka else label)

    def is_text(self, column: int) -> bool:
        """Whether the format itself says that the column holds strings."""
        return False

    @cached_property
    def is_weka(self) -> bool:
        lower = {name.casefold() for name in self.header}
        return "inst#" in lower or {"actual", "predicted", "error"} <= lower

    def find(self, wanted: str) -> int | None:
        """Returns the column of a name, however spaced or capitalised, or of a position such as `#3`."""
        wanted = cells.clean(wanted)
        for spell in (str, str.casefold, names.compact):
            spelling = spell(wanted)
            matches = [column for column, name in enumerate(self.header) if spell(name) == spelling != ""]
            if len(matches) > 1:
                positions = [f"#{column + 1}" for column in matches]
                raise InputError(
                    "reading.errors.same_name", file=self.file, column=wanted, positions=positions
                )
            if matches:
                return matches[0]
            if re.fullmatch(r"#[0-9]{1,9}", wanted):
                return int(wanted[1:]) - 1 if 0 < int(wanted[1:]) <= len(self.header) else None
        return None

    def require(self, wanted: str, option: str) -> int:
        """Returns the column that an option names, or raises with the nearest name."""
        column = self.find(wanted)
        if column is not None:
            return column
        by_lower = {self.name(column).casefold(): self.name(column) for column in range(len(self.header))}
        raise InputError(
            "reading.errors.unknown_column",
            file=self.file,
            column=wanted,
            option=f"--{option}",
            nearest=by_lower[nearest(wanted.casefold(), by_lower)],
            columns=self.described(),
        )

    def described(self, most: int = 40) -> list[str]:
        """Returns each column's name with a few of its values, for a message."""
        listed = []
        for column, name in enumerate(self.header[: most + 1]):
            values = list(dict.fromkeys(self.first_values(column)))[:3]
            shown = " | ".join(cells.shortened(value, 20) for value in values)
            listed.append(f"#{column + 1} {cells.shortened(name)}: {shown}")
        return cells.first_few(listed, most)


class FrameTable(Table):
    """Typed columns: Parquet, arrays and data in memory. A row's line is its position, from 1."""

    def __init__(self, file: str, model: str, header: Row, frame: pl.DataFrame | pl.LazyFrame) -> None:
        head = frame.lazy().head(SAMPLE_ROWS if len(header) < 100 else 30).collect()
        super().__init__(file, model, [cells.clean(name) for name in header], text_rows(head))
        self.frame = frame

    @property
    def is_lazy(self) -> bool:
        """Whether its columns are still on disk."""
        return isinstance(self.frame, pl.LazyFrame)

    def is_text(self, column: int) -> bool:
        return self.frame.collect_schema().dtypes()[column] in (pl.String, pl.Categorical, pl.Enum)

    def chunks(self, columns: Sequence[int], *, as_text: bool = False) -> Iterator[Chunk]:
        stored = self.frame.collect_schema().names()
        wanted = self.frame.select(stored[column] for column in columns)
        if isinstance(wanted, pl.DataFrame):
            yield _frame_chunk(columns, wanted, 0)
            return
        for start in range(0, wanted.select(pl.len()).collect().item(), _BATCH_ROWS):
            yield _frame_chunk(columns, wanted.slice(start, _BATCH_ROWS).collect(), start)


def _frame_chunk(columns: Sequence[int], batch: pl.DataFrame, start: int) -> Chunk:
    lines = range(start + 1, start + batch.height + 1)
    return Chunk(dict(zip(columns, batch.get_columns(), strict=True)), batch.height, lines, cells=None)


def vector_items(cell: str) -> list[str]:
    """Returns the items of a list in one cell, as JSON, NumPy or PyTorch prints it."""
    if cells.ITEM_SEPARATOR in cell:
        return cell.split(cells.ITEM_SEPARATOR)
    inside = re.fullmatch(r"(?:\w+\()?[\[(]+(.*?)[\])]+(?:, \w+=.*\))?", cells.unwrapped(cell))
    return re.findall(r"[^\s,;]+", inside[1]) if inside else []


def as_text(series: pl.Series) -> pl.Series:
    """Returns a series of any type as a file's cells would hold it, with null for a missing value."""
    if isinstance(series.dtype, pl.Array):
        series = series.arr.to_list()
    if isinstance(series.dtype, pl.List) and not series.dtype.inner.is_nested():
        return series.cast(pl.List(pl.String)).list.join(cells.ITEM_SEPARATOR)
    if series.dtype == pl.Boolean:
        return series.cast(pl.String).str.to_titlecase()
    if series.dtype.is_float():
        return series.fill_nan(None).cast(pl.String)
    if series.dtype == pl.Binary:
        texts = [None if value is None else value.decode(errors="replace") for value in series]
    elif series.dtype.is_nested() or series.dtype in (pl.Object, pl.Duration):
        texts = [None if value is None else str(value) for value in series.to_list()]
    else:
        return series.cast(pl.String)
    return pl.Series(texts, dtype=pl.String)


def text_rows(frame: pl.DataFrame) -> list[Row]:
    """Returns a frame's rows as lists of cleaned text."""
    columns = [as_text(series).to_list() for series in frame.get_columns()]
    return [[cells.clean(cell or "") for cell in row] for row in zip(*columns, strict=True)]
