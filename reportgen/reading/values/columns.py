"""A column's cells as arrays: codes for categories, floats for numbers."""

from collections.abc import Sequence
from itertools import compress
from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from reportgen.contract.rows import Array
from reportgen.frozen import Frozen
from reportgen.reading import cells
from reportgen.reading.formats.table import SAMPLE_ROWS, Indices, Mask, as_text
from reportgen.stats.arrays import Codes, Floats
from reportgen.stats.chunks import CHUNK, spans

EMPTY = ["", "-", "–", *cells.MISSING - {"inf", "-inf"}]
FIRST_ROWS = 10_000  # looked at first, since they refute most claims about every row
_FEW_VALUES = 4  # up to here, comparing every row with each value is quicker than hashing or binning it
_DENSE_RANGE = 1 << 16
_GROUPED = r"^[-+]?[1-9][0-9]{0,2}%s[0-9]{3}$"
_BRACKETS = r"^\s*(?:\w+\()?[\[(]+|[\])]+(?:, \w+=.*\))?\s*$"


def code_type(size: int) -> np.dtype[np.signedinteger[Any]]:
    """Returns the narrowest signed type that holds the codes of `size` values."""
    return np.min_scalar_type(-max(size, 1))


def recoded(codes: Codes, lookup: Sequence[int] | Codes) -> Codes:
    """Returns `lookup[codes]` in the narrowest type."""
    table = np.asarray(lookup, dtype=np.int64)
    table = table.astype(code_type(int(table.max(initial=0)) + 1))
    if (table == np.arange(len(table))).all():
        return codes.astype(table.dtype, copy=False)
    return looked_up(codes, table)


def looked_up(codes: Codes, table: Array) -> Array:
    """Returns `table[codes]`, without NumPy's 64-bit copy of all the codes."""
    result: Array = np.empty_like(table, shape=(len(codes), *table.shape[1:]))
    for rows in spans(len(codes)):
        np.take(table, codes[rows], axis=0, out=result[rows], mode="clip")
    return result


def tally(codes: Codes, size: int, counts: NDArray[np.int64] | None = None) -> NDArray[np.int64]:
    """Returns how many rows hold each code, from 0 to `size` - 1."""
    if size <= _FEW_VALUES and counts is None:
        return np.array([np.count_nonzero(codes == code) for code in range(size)], dtype=np.int64)
    totals = np.zeros(size, dtype=np.int64)
    for rows in spans(len(codes), max(CHUNK, 4 * size)):
        totals += np.bincount(codes[rows], None if counts is None else counts[rows], size).astype(np.int64)
    return totals


def without_unused(codes: Codes, size: int) -> tuple[Mask, Codes]:
    """Returns which of the `size` codes some row holds, and the rows' codes renumbered among those."""
    is_held = tally(codes, size) > 0
    return is_held, recoded(codes, np.maximum(np.cumsum(is_held) - 1, 0))


def rows_in(mask: Mask, counts: NDArray[np.int64] | None) -> int:
    """Returns how many rows the mask selects, each counted as often as `counts` says."""
    return int(np.count_nonzero(mask) if counts is None else counts[mask].sum())


class Coded(Frozen):
    """A column of categories, as codes into its distinct values."""

    values: list[str]
    codes: Codes

    def __getitem__(self, rows: Mask | Indices) -> Self:
        return type(self)(self.values, self.codes[rows])

    def __len__(self) -> int:
        return len(self.codes)

    def rows_of(self, value: str) -> Mask:
        """Returns which rows hold this one of its values."""
        return np.asarray(self.codes == self.values.index(value))

    def pruned(self) -> Self:
        """Returns the column without the values that no row holds any more."""
        is_held, codes = without_unused(self.codes, len(self.values))
        return type(self)(list(compress(self.values, is_held)), codes)

    def renamed(self, values: Sequence[str]) -> Self:
        """Returns the column with these in place of its values. Those that become equal are merged."""
        codes = {value: code for code, value in enumerate(dict.fromkeys(values))}
        return type(self)(list(codes), recoded(self.codes, [codes[value] for value in values]))


def encode(series: pl.Series, expected: Sequence[str] = ()) -> Coded:
    """Returns the series as codes into its distinct texts, with "" for an empty cell.

    Text is coded more quickly if the `expected` values are given, but the result may then list them all.
    """
    is_text = series.dtype == pl.String
    if len(series) and not series.has_nulls():
        coded = _encode_few_words(series) if is_text else _encode_small_integers(series)
        if coded is not None:
            return coded
    text = series if is_text and not series.has_nulls() else as_text(series).fill_null("")
    first = text.head(FIRST_ROWS)
    if len(text) > FIRST_ROWS and len(first.rle()) < FIRST_ROWS / 10:
        # A sorted column comes in long runs, and only the first cell of each needs a look-up.
        runs = text.rle().struct.unnest()
        coded = encode(runs["value"])
        return Coded(coded.values, np.repeat(coded.codes, runs["len"].to_numpy()))
    # Most series hold nothing that their first rows lack, and then one pass is enough.
    values = pl.Series(expected) if expected and is_text else first.unique(maintain_order=True)
    codes = text.cast(pl.Enum(values), strict=False)
    if codes.has_nulls():
        values = pl.concat([values, text.filter(codes.is_null()).unique(maintain_order=True)])
        codes = text.cast(pl.Enum(values))
    return Coded(values.to_list(), codes.to_physical().to_numpy())


def _encode_few_words(series: pl.Series) -> Coded | None:
    """Returns the codes of a series that holds only the few words of its first rows, or else None."""
    words = sorted(set(series.head(SAMPLE_ROWS).to_list()))
    if len(words) > _FEW_VALUES:
        return None
    matches = [series == word for word in words]
    if sum(int(match.sum()) for match in matches) < len(series):
        return None
    codes = np.zeros(len(series), dtype=np.int8)
    for code, match in enumerate(matches[1:], start=1):
        codes += match.cast(pl.Int8).to_numpy() * np.int8(code)
    return Coded(words, codes)


def _encode_small_integers(series: pl.Series) -> Coded | None:
    """Returns the codes of booleans, or of whole numbers in a narrow range; None for any other series."""
    if series.dtype == pl.Boolean:
        numbers = series.cast(pl.Int8).to_numpy()
    elif series.dtype.is_integer() and series.dtype not in (pl.Int128, pl.UInt128):
        numbers = series.to_numpy()
    elif series.dtype.is_float() and (whole := series.cast(pl.Int32, strict=False)).eq_missing(series).all():
        numbers = whole.to_numpy()
    else:
        return None
    low, high = int(numbers.min()), int(numbers.max())
    size = high - low + 1
    if size > _DENSE_RANGE or abs(high) >= 1 << 30:
        return None
    offsets = numbers.astype(np.int32) - low if low else numbers
    codes, values = offsets.astype(code_type(size), copy=False), np.arange(low, high + 1)
    if size > 2:  # the lowest and the highest are surely held
        is_held, codes = without_unused(codes, size)
        values = values[is_held]
    return Coded(list(map(str, (values > 0 if series.dtype == pl.Boolean else values).tolist())), codes)


def _without_tensors(text: pl.Series) -> pl.Series:
    """Returns the texts with 0.5 for `tensor(0.5)` or `np.float64(0.5)`."""
    return text.str.replace_all(cells.SCALAR, "${1}") if text.str.contains("(", literal=True).any() else text


def unwrapped(text: pl.Series) -> pl.Series:
    """Returns the texts without PyTorch's `tensor()`, Weka's star, or Keras's brackets around one number."""
    bare = _without_tensors(text).str.strip_chars().str.strip_prefix("*")
    return bare.str.replace(r"^\[\s*(\S+?)\s*\]$", "${1}").str.replace("−", "-", literal=True)


def numbers(series: pl.Series) -> Floats:
    """Returns each cell's number, or NaN if it is empty or unreadable.

    It takes decimal commas and percentages.
    """
    if series.dtype.is_numeric() or series.dtype == pl.Boolean:
        return series.cast(pl.Float64).to_numpy()
    text = as_text(series)
    plain = text.cast(pl.Float64, strict=False)
    if plain.null_count() == text.null_count():
        return plain.to_numpy()
    text = unwrapped(text)
    bare = text.str.strip_chars_end("% \u00a0")
    # 1,234 is a decimal only if another cell proves the decimal comma; 1.234 then is in doubt instead.
    comma_grouped = bare.str.contains(_GROUPED % ",")
    comma_proved = (bare.str.contains(",", literal=True) & ~comma_grouped).any()
    doubtful = bare.str.contains(_GROUPED % r"\.") if comma_proved else comma_grouped
    written = bare.str.replace(",", ".", literal=True)
    is_percent = text.str.ends_with("%").fill_null(False)
    values = (written + "e-2").zip_with(is_percent, written).cast(pl.Float64, strict=False)
    if is_percent.any():
        # Beside 4.5%, a 4.7 may be 4.7% or 470%, so the rarer way of writing is not read. Zero is zero.
        is_nonzero = values != 0
        are_percentages = 2 * (is_nonzero & is_percent).sum() > is_nonzero.sum()
        doubtful |= is_nonzero & (is_percent != are_percentages)
    return values.set(doubtful.fill_null(False), None).to_numpy()


def whole_numbers(series: pl.Series) -> Floats:
    """Returns each cell's count, or NaN. So it is for 70.000: seventy to some, seventy thousand to others."""
    values = numbers(series)
    valid = (values >= 0) & (values == np.floor(values))
    if not series.dtype.is_numeric():
        valid &= ~as_text(series).str.contains(r"^\s*[1-9][0-9]{0,2}[.,]000\s*$").fill_null(False).to_numpy()
    return np.where(valid, values, np.nan)


def flags(series: pl.Series) -> tuple[NDArray[np.int8], Mask]:
    """Returns 0/1 or false/true as 0/1, and a mask of the rows that hold anything else."""
    if series.dtype == pl.String:
        series = series.str.strip_chars().str.to_lowercase().replace({"true": "1", "false": "0"})
    values = numbers(series)
    return (values == 1).view(np.int8), (values != 0) & (values != 1)


def vectors(series: pl.Series, width: int) -> Floats:
    """Returns a matrix of rows by `width`. A row is NaN unless its cell lists exactly that many numbers."""
    if isinstance(series.dtype, pl.Array):
        series = series.arr.to_list()
    if not (isinstance(series.dtype, pl.List) and series.dtype.inner.is_numeric()):
        series = (
            _without_tensors(as_text(series))
            .str.replace_all(_BRACKETS, "")
            .str.extract_all(rf"[^\s,;{cells.ITEM_SEPARATOR}]+")
        )
    fits = (series.list.len() == width).fill_null(False)
    matrix = np.full((len(series), width), np.nan, order="F")
    items = series.filter(fits).explode().cast(pl.Float64, strict=False)
    matrix[fits.to_numpy()] = items.to_numpy().reshape(-1, width)
    return matrix


def keys(series: pl.Series) -> pl.Series:
    """Returns ids as integers or as trimmed text, with null where a cell is empty."""
    if series.dtype.is_integer():
        return series
    text = as_text(series).str.strip_chars().str.normalize("NFC").str.replace(r"^(-?[0-9]+)\.0$", "${1}")
    return text.replace("", None)


def is_empty(series: pl.Series) -> Mask:
    """Returns which cells are blank, or hold a word such as NA."""
    if series.dtype.is_numeric():
        return np.asarray(np.isnan(series.cast(pl.Float64).to_numpy()))
    if series.dtype.is_temporal() or series.dtype.is_nested():
        return series.is_null().to_numpy()
    return as_text(series).str.strip_chars().fill_null("").is_in(EMPTY).to_numpy()
