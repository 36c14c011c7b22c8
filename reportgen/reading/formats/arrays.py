"""Lists, NumPy arrays and data frames of any library, as Polars columns."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import polars as pl

from reportgen.errors import InputError
from reportgen.reading import cells, limits
from reportgen.reading.formats.table import FrameTable

Named = list[tuple[str, pl.Series]]
_PLAIN_TYPES = (({str}, pl.String), ({bool}, pl.Boolean), ({int}, pl.Int64), ({int, float}, pl.Float64))


def is_frame(data: Any) -> bool:
    """Returns whether the data has named columns: a data frame, a mapping or a record array."""
    if isinstance(data, np.ndarray):
        return data.dtype.names is not None
    return isinstance(data, Mapping | pl.LazyFrame) or hasattr(data, "columns")


def named_columns(data: Any, what: str) -> Named:
    """Returns the columns of a frame or mapping by name; those of an array or a sequence have none."""
    if isinstance(data, pl.LazyFrame):
        data = data.collect()
    if hasattr(data, "toarray"):  # SciPy's sparse matrices
        if (size := data.shape[0] * data.shape[-1]) > limits.SPARSE_CELLS:
            raise InputError("scale.errors.sparse", name=what, cells=size, limit=limits.SPARSE_CELLS)
        if data.ndim == 2 and data.shape[1] > 1 and (data.tocsr().data == 1).all():
            data = data.astype(np.int8)
        data = data.toarray(order="F")
    if is_frame(data):
        if hasattr(data, "items"):
            return [(str(name), series(column, str(name))) for name, column in data.items()]
        is_records = isinstance(data, np.ndarray)
        names = data.dtype.names if is_records else getattr(data, "column_names", data.columns)
        return [(str(name), series(data[name], str(name))) for name in names or ()]
    if _is_list_of_rows(data):
        with suppress(ValueError):
            data = np.asarray(data)
    if getattr(data, "ndim", 1) == 2:
        return [("", series(column, what)) for column in np.asfortranarray(data).T]
    return [("", series(data, what))]


def _is_list_of_rows(data: Any) -> bool:
    if not isinstance(data, Sequence) or not data:
        return False
    return isinstance(data[0], Sequence | np.ndarray) and not isinstance(data[0], str | bytes)


def series(data: Any, what: str) -> pl.Series:
    """Returns one column of any library as a Polars series. `what` names it in errors."""
    if isinstance(data, pl.Series):
        return data
    if hasattr(data, "isna") and not (isinstance(data.dtype, np.dtype) and data.dtype.kind in "biufM"):
        data = data.to_numpy(dtype=object, na_value=None)
    elif isinstance(data, np.ma.MaskedArray):
        data = data.tolist()
    if hasattr(data, "__array__"):
        array = np.asarray(data)
        if array.ndim not in (1, 2):
            raise InputError("reading.errors.bad_shape", name=what, shape=str(array.shape))
        if array.dtype.kind in "biuf":
            is_unusual_float = array.dtype.kind == "f" and array.itemsize not in (4, 8)
            return pl.Series(array.astype(np.float64 if is_unusual_float else array.dtype.type, copy=False))
        if array.dtype.kind == "M":
            return pl.Series(array.astype("M8[D]" if (array == array.astype("M8[D]")).all() else "M8[us]"))
        data = array.astype(str).tolist() if array.dtype.kind == "m" else array.tolist()
    if isinstance(data, str | bytes | Mapping | set) or not hasattr(data, "__iter__"):
        raise InputError("reading.errors.not_a_column", name=what, kind=type(data).__name__)
    return from_values(data if isinstance(data, list) else list(data))


def from_values(values: list[Any]) -> pl.Series:
    """Returns a typed series if the values are of one plain type, and otherwise one of text."""
    kinds = set(map(type, values)) - {type(None)}
    with suppress(TypeError, OverflowError, UnicodeError, pl.exceptions.PolarsError):
        for allowed, dtype in _PLAIN_TYPES:
            if kinds <= allowed:
                return pl.Series(values, dtype=dtype)
    return pl.Series([_text(value) for value in values], dtype=pl.String)


def _text(value: Any) -> str | None:
    """Returns a value as a file's cell would hold it, or None if it is missing."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple | set | frozenset):
        return cells.ITEM_SEPARATOR.join(_text(item) or "" for item in value)
    if value is None or value != value:
        return None
    encoded = value if isinstance(value, bytes) else str(value).encode(errors="replace")
    return encoded.decode(errors="replace")


def class_indices(columns: Named) -> pl.Series | None:
    """Returns each row's class, by its column's name or position, or None unless they are one-hot."""
    are_numbers = all(column.dtype.is_numeric() or column.dtype == pl.Boolean for _, column in columns)
    if len(columns) < 2 or not are_numbers:
        return None
    flags = np.array([column.cast(pl.Float32).to_numpy() for _, column in columns])
    if not (((flags == 0) | (flags == 1)).all() and (flags.sum(axis=0) == 1).all()):
        return None
    hot = flags.argmax(axis=0)
    return pl.Series([name for name, _ in columns]).gather(hot) if columns[0][0] else pl.Series(hot)


def table_of(file: str, model: str, columns: Named) -> FrameTable:
    """Returns the columns as a table. Raises if their lengths differ."""
    first_of_length: dict[int, str] = {}
    for position, (name, column) in enumerate(columns, start=1):
        first_of_length.setdefault(len(column), name or f"#{position}")
    if len(first_of_length) > 1:
        lengths = [f"{name}: {length}" for length, name in first_of_length.items()]
        raise InputError("reading.errors.column_lengths", file=file, lengths=lengths)
    frame = pl.DataFrame({str(index): column for index, (_, column) in enumerate(columns)})
    return FrameTable(file, model, [name for name, _ in columns], frame)
