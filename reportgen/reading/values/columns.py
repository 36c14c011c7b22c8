"""A column's cells as arrays: codes for categories, floats for numbers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from reportgen.contract.rows import Array
from reportgen.reading import cells
from reportgen.reading.formats.table import SAMPLE_ROWS, Indices, Mask, as_text
from reportgen.stats.arrays import Codes, Floats

EMPTY = ["", "-", "–", *cells.MISSING - {"inf", "-inf"}]
_FEW_WORDS = 4
_FIRST_ROWS = 10_000
_DENSE_RANGE = 1 << 16
_GROUPED = r"^[-+]?[1-9][0-9]{0,2}%s[0-9]{3}$"
_BRACKETS = r"^\s*(?:\w+\()?[\[(]+|[\])]+(?:, \w+=.*\))?\s*$"


def code_type(size: int) -> np.dtype[np.signedinteger[Any]]:
    return np.min_scalar_type(-max(size, 1))


def recoded(codes: Codes, lookup: Sequence[int] | Codes) -> Codes:
    """`lookup[codes]` in the narrowest type."""
    table = np.asarray(lookup, dtype=np.int64)
    table = table.astype(code_type(int(table.max(initial=0)) + 1))
    if (table == np.arange(len(table))).all():
        return codes.astype(table.dtype, copy=False)
    return looked_up(codes, table)


def looked_up(codes: Codes, table: Array) -> Array:
    """`table[codes]`, without NumPy's 64-bit copy of all the codes."""
    result: Array = np.empty_like(table, shape=(len(codes), *table.shape[1:]))
    for start in range(0, len(codes), _DENSE_RANGE):
        rows = slice(start, start + _DENSE_RANGE)
        np.take(table, codes[rows], axis=0, out=result[rows], mode="clip")
    return result


def tally(codes: Codes, size: int, counts: NDArray[np.int64] | None = None) -> NDArray[np.int64]:
    """How many rows hold each code."""
    if size <= _FEW_WORDS and counts is None:  # several times quicker than bincount
        return np.array([np.count_nonzero(codes == code) for code in range(size)], dtype=np.int64)
    totals = np.zeros(size, dtype=np.int64)
    for start in range(0, len(codes), 1 << 20):
        rows = slice(start, start + (1 << 20))
        totals += np.bincount(codes[rows], None if counts is None else counts[rows], size).astype(np.int64)
    return totals


def rows_in(mask: Mask, counts: NDArray[np.int64] | None) -> int:
    return int(np.count_nonzero(mask) if counts is None else counts[mask].sum())


@dataclass(frozen=True)
class Coded:
    """A column of categories, as codes into its distinct values."""

    values: list[str]
    codes: Codes

    def __getitem__(self, rows: Mask | Indices) -> Self:
        return type(self)(self.values, self.codes[rows])

    def __len__(self) -> int:
        return len(self.codes)

    def pruned(self) -> Self:
        """Without the values that no row holds any more."""
        held = tally(self.codes, len(self.values)) > 0
        kept = [value for value, is_held in zip(self.values, held, strict=True) if is_held]
        return type(self)(kept, recoded(self.codes, np.maximum(np.cumsum(held) - 1, 0)))

    def renamed(self, values: Sequence[str]) -> Self:
        """With these in place of its values. Those that become equal are merged."""
        codes = {value: code for code, value in enumerate(dict.fromkeys(values))}
        return type(self)(list(codes), recoded(self.codes, [codes[value] for value in values]))


def distinct(series: pl.Series) -> tuple[list[str], Codes]:
    """A chunk's distinct values, and each row's index among them."""
    if len(series) > _FIRST_ROWS and len(series.head(_FIRST_ROWS).rle()) < _FIRST_ROWS / 10:
        # A sorted column comes in long runs, and only the first cell of each needs a look-up.
        runs = series.rle().struct.unnest()
        texts, run_codes = distinct(runs["value"])
        return texts, np.repeat(run_codes, runs["len"].to_numpy())
    shortcut = _distinct_words if series.dtype == pl.String else _distinct_integers
    if series.len() and not series.has_nulls() and (found := shortcut(series)):
        return found
    text = as_text(series).fill_null("") if series.has_nulls() or series.dtype != pl.String else series
    # Most chunks hold nothing that their first rows lack, and then one pass is enough.
    values = text.head(_FIRST_ROWS).unique(maintain_order=True)
    codes = text.cast(pl.Enum(values), strict=False)
    if codes.has_nulls():
        values = pl.concat([values, text.filter(codes.is_null()).unique(maintain_order=True)])
        codes = text.cast(pl.Enum(values))
    return values.to_list(), codes.to_physical().to_numpy()


def _distinct_words(series: pl.Series) -> tuple[list[str], Codes] | None:
    """Comparing with a few known words is quicker than hashing every cell."""
    words = series.head(SAMPLE_ROWS).unique().sort().to_list()
    if len(words) > _FEW_WORDS:
        return None
    matches = [series == word for word in words]
    if sum(int(match.sum()) for match in matches) < len(series):
        return None
    codes = np.zeros(len(series), dtype=np.int8)
    for code, match in enumerate(matches[1:], start=1):
        codes += match.cast(pl.Int8).to_numpy() * np.int8(code)
    return words, codes


def _distinct_integers(series: pl.Series) -> tuple[list[str], Codes] | None:
    if series.dtype == pl.Boolean:
        numbers = series.cast(pl.Int8).to_numpy()
    elif series.dtype.is_integer() and series.dtype not in (pl.Int128, pl.UInt128):
        numbers = series.to_numpy()
    elif series.dtype.is_float() and (whole := series.cast(pl.Int32, strict=False)).eq_missing(series).all():
        numbers = whole.to_numpy()
    else:
        return None
    low, high = int(numbers.min()), int(numbers.max())
    if high - low >= _DENSE_RANGE or abs(high) >= 1 << 30:
        return None
    offsets = (numbers.astype(np.int32) - low if low else numbers).astype(
        code_type(high - low + 1), copy=False
    )
    held = np.ones(high - low + 1, dtype=bool) if high - low < 2 else tally(offsets, high - low + 1) > 0
    spell: Callable[[int], object] = bool if series.dtype == pl.Boolean else int
    values = [str(spell(low + int(offset))) for offset in np.flatnonzero(held)]
    return values, recoded(offsets, np.cumsum(held, dtype=np.int64) - 1)


def _without_tensors(text: pl.Series) -> pl.Series:
    return text.str.replace_all(cells.SCALAR, "${1}") if text.str.contains("(", literal=True).any() else text


def unwrapped(text: pl.Series) -> pl.Series:
    """Without PyTorch's `tensor()`, Weka's star, or the brackets of Keras's list of one number."""
    bare = _without_tensors(text).str.strip_chars().str.strip_prefix("*")
    return bare.str.replace(r"^\[\s*(\S+?)\s*\]$", "${1}").str.replace("−", "-", literal=True)


def numbers(series: pl.Series) -> Floats:
    """NaN where a cell is empty or unreadable. Takes decimal commas and percentages."""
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
    values = (written + "e-2").zip_with(text.str.ends_with("%").fill_null(False), written)
    return values.cast(pl.Float64, strict=False).set(doubtful.fill_null(False), None).to_numpy()


def whole_numbers(series: pl.Series) -> Floats:
    """NaN unless a cell is a count. 70.000 is refused: it is seventy to some, seventy thousand to others."""
    values = numbers(series)
    valid = (values >= 0) & (values == np.floor(values))
    if not series.dtype.is_numeric():
        valid &= ~as_text(series).str.contains(r"^\s*[1-9][0-9]{0,2}[.,]000\s*$").fill_null(False).to_numpy()
    return np.where(valid, values, np.nan)


def flags(series: pl.Series) -> tuple[NDArray[np.int8], Mask]:
    """0/1 or false/true as 0/1, and the rows that hold anything else."""
    if series.dtype == pl.String:
        series = series.str.strip_chars().str.to_lowercase().replace({"true": "1", "false": "0"})
    values = numbers(series)
    return (values == 1).view(np.int8), (values != 0) & (values != 1)


def vectors(series: pl.Series, width: int) -> Floats:
    """Rows by `width`. A row is NaN unless its cell lists exactly that many numbers."""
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
    """Ids as integers or trimmed text, null where empty."""
    if series.dtype.is_integer():
        return series
    text = as_text(series).str.strip_chars().str.normalize("NFC").str.replace(r"^(-?[0-9]+)\.0$", "${1}")
    return text.replace("", None)


def is_empty(series: pl.Series) -> Mask:
    if series.dtype.is_numeric():
        return np.asarray(np.isnan(series.cast(pl.Float64).to_numpy()))
    if series.dtype.is_temporal() or series.dtype.is_nested():
        return series.is_null().to_numpy()
    return as_text(series).str.strip_chars().fill_null("").is_in(EMPTY).to_numpy()
