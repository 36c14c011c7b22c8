"""Numbers with currency signs or thousands separators. The decimal mark is settled by whole columns."""

import re

import numpy as np
import polars as pl

from reportgen.predictions import Floats
from reportgen.reading import cells
from reportgen.reading.formats.table import as_text
from reportgen.reading.values import columns

CURRENCY = r"(?i)rp\.?|idr|usd|us\$|eur|[$€£¥₹]"
MARKS = ("point", "comma")


def is_amount(text: str) -> bool:
    """Dates such as 2026-01-02 are none."""
    bare = re.sub(CURRENCY, "", text).strip().removesuffix(",-")
    return bool(re.fullmatch(r"[-+−]? ?[0-9]+([.,' ][0-9]{3})*([.,][0-9]+)?", bare))


def rough(text: str) -> float | None:
    """A cell's value before its column's decimal mark is known: good enough to tell what the column holds."""
    if (plain := cells.number(text.strip("[] "))) is not None or not is_amount(text):
        return plain
    bare = re.sub(rf"{CURRENCY}|[\s']|,-$", "", text)
    return cells.number(re.sub(r"[.,](?=[0-9]{3}(?![0-9]))", "", bare))


def readings(series: pl.Series) -> Floats:
    """Each row's value with a decimal point, and with a decimal comma. NaN where it cannot be so read."""
    if series.dtype.is_numeric():
        return np.column_stack([columns.numbers(series)] * 2)
    text = as_text(series).str.replace_all(rf"{CURRENCY}|[\s']|,-$", "").str.replace("−", "-")

    def read(decimal: str, thousands: str) -> Floats:
        whole = rf"[1-9][0-9]{{0,2}}([{thousands}][0-9]{{3}})+|[0-9]*"
        fits = text.str.contains(rf"^[-+]?({whole})([{decimal}][0-9]+)?([eE][-+]?[0-9]+)?%?$")
        plain = text.str.replace_all(thousands, "", literal=True).str.replace(",", ".")
        return columns.numbers(plain.set(~fits.fill_null(False), None))

    return np.column_stack([read(".", ","), read(",", ".")])


def fitting_marks(read: Floats) -> set[str]:
    """The decimal marks under which every value can be read."""
    written = np.isfinite(read).any(axis=1)
    return {mark for mark, values in zip(MARKS, read.T, strict=True) if np.isfinite(values[written]).all()}
