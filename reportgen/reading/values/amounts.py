"""Numbers with currency signs, units or thousands separators. Whole columns settle the decimal mark."""

import re
from typing import NamedTuple

import numpy as np
import polars as pl

from reportgen.reading import cells
from reportgen.reading.formats.table import as_text
from reportgen.reading.values import columns
from reportgen.stats.arrays import Floats

MARKS = ("point", "comma")
# The decimal mark of those who usually write each sign; "" where both are usual.
_CURRENCIES = {r"rp\.?|idr": "comma", r"usd|us\$|[$£¥₹₩₱฿₦₪]": "point", "eur|[€₫₺₽]": ""}
_CURRENCY = f"(?i:{'|'.join(_CURRENCIES)})"
_UNIT = r"[0-9)] ?((?:°|[^\W\d_])[^\s0-9]{0,9}[23]?)$"
# Any other currency, as in RM 3.90 or R$ 1.250,50. It takes a mark among the digits, since RM001 is an id.
_LEADING_UNIT = r"^([A-Z]{1,3}\$|[A-Z]{2,3}|Rs\.?|kr\.?) ?(-?[0-9]+[.,'][0-9])"
_BRACKETED = r"^\(([^()]+)\)$"  # an accountant's negative
_LAKHS = r"[1-9][0-9]?(,[0-9]{2})+,[0-9]{3}"  # as India groups digits
MAY_BE_GROUPED = r"^-?[1-9][0-9]{0,2}\.[0-9]{3}$"


class Amounts(NamedTuple):
    """A column's values under each decimal mark. NaN where a cell cannot be read so."""

    point: Floats
    comma: Floats
    unit: str = ""  # the commonest that its cells end in, or else begin with
    usual_mark: str | None = None  # that goes with its currency sign; None without a sign

    @property
    def is_plain(self) -> bool:
        """Whether it is written as programs write numbers."""
        return self.point is self.comma

    @property
    def fitting_marks(self) -> set[str]:
        """The decimal marks under which every cell that is a number can be read."""
        if self.is_plain:
            return set(MARKS)
        written = np.isfinite(self.point) | np.isfinite(self.comma)
        return {mark for mark in MARKS if np.isfinite(self.under(mark)[written]).all()}

    @property
    def is_ambiguous(self) -> bool:
        """Whether both marks fit and give different values."""
        if self.is_plain or len(self.fitting_marks) < 2:
            return False
        return not np.array_equal(self.point, self.comma, equal_nan=True)

    def under(self, mark: str) -> Floats:
        """Returns the values as read with this decimal mark."""
        return self.point if mark == "point" else self.comma


def read_amounts(series: pl.Series) -> Amounts:
    """Returns the series' numbers under each decimal mark, without their currency signs and units."""
    if series.dtype.is_numeric():
        numbers = columns.numbers(series)
        return Amounts(numbers, numbers)
    text = as_text(series).str.strip_chars()
    plain = text.cast(pl.Float64, strict=False)
    cell, is_plain = pl.lit(text), pl.lit(plain).is_not_null()
    with_point = cell.filter(is_plain & cell.str.contains(".", literal=True))
    may_be_grouped = (with_point.len() > 0) & with_point.str.contains(MAY_BE_GROUPED).all()
    not_plain = cell.filter(~is_plain & ~cell.is_in(columns.EMPTY))
    if not pl.select(may_be_grouped | not_plain.str.contains("[0-9]").any()).item():
        numbers = plain.to_numpy()
        return Amounts(numbers, numbers)
    unread = pl.select(not_plain).to_series()
    marks = (mark for sign, mark in _CURRENCIES.items() if unread.str.contains(f"(?i){sign}").any())
    unsigned = unread.str.replace(f"^{_CURRENCY}|{_CURRENCY}$", "")
    before, after = (_commonest(unsigned.str.extract(unit)) for unit in (_LEADING_UNIT, _UNIT))
    text = columns.unwrapped(text).str.strip_prefix(before).str.strip_suffix(after)
    text = text.str.replace_all(rf"{_CURRENCY}|[\s']|,-$", "").str.replace(_BRACKETED, "-${1}")
    return Amounts(_parse(text, ".", ","), _parse(text, ",", "."), after or before, next(marks, None))


def _commonest(texts: pl.Series) -> str:
    return str(texts.drop_nulls().mode().min() or "")


def _parse(text: pl.Series, decimal: str, thousands: str) -> Floats:
    """Returns each text's number under these two marks, or NaN if it does not fit them."""
    whole = [rf"[1-9][0-9]{{0,2}}([{thousands}][0-9]{{3}})+", "[0-9]*"]
    if thousands == ",":
        whole.append(_LAKHS)
    fits = text.str.contains(rf"^[-+]?(({'|'.join(whole)})([{decimal}][0-9]*)?([eE][-+]?[0-9]+)?%?|inf)$")
    plain = text.str.replace_all(thousands, "", literal=True).str.replace(",", ".", literal=True)
    return columns.numbers(plain.set(~fits.fill_null(False), None))


def is_amount(cell: str) -> bool:
    """Whether one cell is a number, whatever its currency sign, brackets and separators."""
    unsigned = re.sub(rf"{_CURRENCY}|\s|,-$", "", re.sub(_LEADING_UNIT, r"\2", cell))
    bare = re.sub(_BRACKETED, r"\1", unsigned)
    grouped = re.fullmatch(rf"[-+−]?({_LAKHS}|[0-9]+([.,'][0-9]{{3}})*)([.,][0-9]+)?", bare)
    return bool(grouped) or cells.number(bare.strip("[]")) is not None
