"""Numbers with currency signs, units or thousands separators. Whole columns settle the decimal mark."""

import re
from collections.abc import Iterable

import numpy as np
import polars as pl

from reportgen.predictions import Floats
from reportgen.reading import cells
from reportgen.reading.formats.table import as_text
from reportgen.reading.values import columns

CURRENCY = r"(?i)rp\.?|idr|usd|us\$|eur|[$€£¥₹]"
MARKS = ("point", "comma")
_UNIT = re.compile(r"(?<=[0-9)]) ?((?![eE][-+]?[0-9])(?:°|[^\W\d_])[^\s0-9]{0,9}[23]?)$")
_OWED = r"^([^0-9(]{0,4})\(([^()]+)\)$"  # an accountant's negative
_LAKHS = r"[1-9][0-9]?(,[0-9]{2})+,[0-9]{3}"  # as India groups digits


def unit_of(text: str) -> str:
    found = _UNIT.search(re.sub(rf"(?:{CURRENCY[4:]})$", "", text, flags=re.IGNORECASE))
    return found[1] if found else ""


def units_in(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(unit_of, texts))))


def undressed(text: str) -> str:
    """Without its unit, and with a minus for its brackets. Classes may be written so too: `5 stars`."""
    return re.sub(_OWED, r"\1-\2", text.removesuffix(unit_of(text)).strip())


def is_amount(text: str) -> bool:
    """Dates such as 2026-01-02 are none."""
    bare = re.sub(CURRENCY, "", text).strip().removesuffix(",-")
    return bool(re.fullmatch(rf"[-+−]? ?({_LAKHS}|[0-9]+([.,' ][0-9]{{3}})*)([.,][0-9]+)?", bare))


def rough(text: str) -> float | None:
    """A cell's value before its column's decimal mark is known: good enough to tell what the column holds."""
    text = undressed(text)
    if (plain := cells.number(text.strip("[] "))) is not None or not is_amount(text):
        return plain
    bare = re.sub(rf"{CURRENCY}|[\s']|,-$", "", text)
    return cells.number(re.sub(r"[.,](?=([0-9]{2},)*[0-9]{3}(?![0-9]))", "", bare))


def readings(series: pl.Series, unit: str) -> Floats:
    """Each row's value with a decimal point, and with a decimal comma. NaN where it cannot be so read."""
    if series.dtype.is_numeric():
        return np.column_stack([columns.numbers(series)] * 2)
    text = as_text(series).str.strip_chars().str.strip_suffix(unit)
    text = (
        text.str.replace_all(rf"{CURRENCY}|[\s']|,-$", "").str.replace(_OWED, "-${2}").str.replace("−", "-")
    )

    def read(decimal: str, thousands: str) -> Floats:
        whole = rf"[1-9][0-9]{{0,2}}([{thousands}][0-9]{{3}})+|[0-9]*"
        whole += f"|{_LAKHS}" * (thousands == ",")
        fits = text.str.contains(rf"^[-+]?({whole})([{decimal}][0-9]+)?([eE][-+]?[0-9]+)?%?$")
        plain = text.str.replace_all(thousands, "", literal=True).str.replace(",", ".")
        return columns.numbers(plain.set(~fits.fill_null(False), None))

    return np.column_stack([read(".", ","), read(",", ".")])


def fitting_marks(read: Floats) -> set[str]:
    """The decimal marks under which every value can be read."""
    written = np.isfinite(read).any(axis=1)
    return {mark for mark, values in zip(MARKS, read.T, strict=True) if np.isfinite(values[written]).all()}
