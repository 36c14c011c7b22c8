"""A whole column in memory. One with few distinct values takes about a byte a row."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from reportgen.contract.rows import Array
from reportgen.frozen import Frozen
from reportgen.reading.formats.table import Indices, Mask, as_text
from reportgen.reading.values import columns
from reportgen.reading.values.columns import FIRST_ROWS, Coded
from reportgen.stats.arrays import Codes


class StoredColumn(Frozen):
    """`values` holds each row's cell or, where there are `codes`, each distinct cell once."""

    values: pl.Series
    codes: Codes | None = None

    @classmethod
    def of(cls, series: pl.Series, like: "StoredColumn | None" = None) -> "StoredColumn":
        """Returns the series, coded if its cells repeat or if `like`, an earlier piece of its column, is."""
        if not (series.dtype == pl.String or series.dtype.is_integer()):
            return cls(series)
        first = series.head(FIRST_ROWS)
        repeats = 2 * first.n_unique() <= len(first) if like is None else like.codes is not None
        if not repeats:
            return cls(series)
        coded = columns.encode(series, expected=like.coded.values if like else ())
        values = pl.Series([text or None for text in coded.values], dtype=pl.String)
        return cls(values.cast(series.dtype), coded.codes)

    def __len__(self) -> int:
        return len(self.values if self.codes is None else self.codes)

    @property
    def series(self) -> pl.Series:
        """Each row's cell."""
        return self.values if self.codes is None else self.values.gather(self.codes)

    @cached_property
    def coded(self) -> Coded:
        """The column as codes into its distinct texts."""
        if self.codes is None:
            return columns.encode(self.values)
        return Coded([text or "" for text in as_text(self.values).to_list()], self.codes)

    @cached_property
    def row_counts(self) -> NDArray[np.int64] | None:
        """How many rows hold each of `values`; None if one each."""
        return None if self.codes is None else columns.tally(self.codes, len(self.values))

    @property
    def is_whole(self) -> bool:
        """For a column that is stored as numbers: whether none has a fraction."""
        return all((part.floor() == part).all() for part in (self.values.head(FIRST_ROWS), self.values))

    def per_row(self, by_value: Array) -> Array:
        """Expands an array that has an entry for each of `values` to one with an entry for each row."""
        return by_value if self.codes is None else columns.looked_up(self.codes, by_value)

    def count(self, by_value: Mask) -> int:
        """Returns how many rows hold one of the `values` that the mask selects."""
        return columns.rows_in(by_value, self.row_counts) if by_value.any() else 0

    def rows_with(self, by_value: Mask) -> Indices:
        """Returns the rows that hold one of the `values` that the mask selects."""
        return np.flatnonzero(self.per_row(by_value)) if by_value.any() else np.arange(0)

    def matches(self, texts: Sequence[str]) -> Mask:
        """Returns which of `values`, trimmed, are among the texts. An empty cell is ""."""
        dtype = self.values.dtype
        if dtype == pl.String or (dtype.is_numeric() and any(map(str.isdecimal, texts))):
            is_match = pl.lit(as_text(self.values)).fill_null("").str.strip_chars().is_in(texts)
            return pl.select(is_match).to_series().to_numpy()
        return self.values.is_null().to_numpy()

    def rows_holding(self, texts: Sequence[str]) -> Indices:
        """Returns the rows whose cell, trimmed, is one of the texts."""
        return self.rows_with(self.matches(texts))

    def text_at(self, row: int) -> str:
        """Returns a row's cell as text, in which a float's NaN shows."""
        cell: Any = self.values.gather([row if self.codes is None else int(self.codes[row])])
        if cell.dtype.is_float() and cell[0] is not None:
            return str(cell[0])
        return as_text(cell)[0] or ""

    def take(self, kept: Mask) -> "StoredColumn":
        """Returns the column with only the rows that the mask keeps."""
        if self.codes is None:
            return StoredColumn(self.values.filter(kept))
        is_held, codes = columns.without_unused(self.codes[kept], len(self.values))
        return StoredColumn(self.values.filter(is_held), codes)


class ColumnBuilder:
    """Joins the pieces of a column while they are read, so that its codes are never held twice."""

    def __init__(self) -> None:
        self.first: StoredColumn | None = None
        self._values: list[pl.Series] = []  # while it is coded, only the cells that are new in each piece
        self._code_of: dict[str, int] | None = {}  # None once some piece is not coded
        self._codes = bytearray()  # which, unlike an array, grows in place

    def add(self, piece: StoredColumn) -> None:
        self.first = self.first or piece
        if piece.codes is None and self._code_of is not None:
            self._values = [self.column().series] if self._values else []
            self._code_of = None
        if self._code_of is None:
            self._values.append(piece.series)
            return
        code_of, texts = self._code_of, piece.coded.values
        old_type = columns.code_type(len(code_of))
        self._values.append(piece.values.filter(np.array([text not in code_of for text in texts], bool)))
        lookup = [code_of.setdefault(text, len(code_of)) for text in texts]
        new_type = columns.code_type(len(code_of))
        if new_type != old_type:
            self._codes = bytearray(np.frombuffer(self._codes, old_type).astype(new_type).data)
        self._codes += columns.recoded(piece.coded.codes, lookup).astype(new_type, copy=False).data

    def column(self) -> StoredColumn:
        """Returns the pieces end to end, as text unless all hold numbers."""
        values = _concatenated(self._values)
        if self._code_of is None:
            return StoredColumn(values)
        return StoredColumn(values, np.frombuffer(self._codes, columns.code_type(len(values))))


def _concatenated(pieces: list[pl.Series]) -> pl.Series:
    """Returns the series end to end. Numbers become one array, which NumPy can then use without a copy."""
    types = {piece.dtype for piece in pieces}
    are_numbers = all(dtype.is_numeric() for dtype in types)
    if len(types) > 1 and not are_numbers:
        pieces = list(map(as_text, pieces))
    elif len(types) > 1:  # only frames are concatenated to a common type
        frame = pl.concat([piece.to_frame("cell") for piece in pieces], how="vertical_relaxed")
        pieces = frame.get_columns()
    joined = pl.concat(pieces)
    return joined.rechunk() if are_numbers else joined
