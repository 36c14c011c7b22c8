"""Times that differ by less than a second, which is the finest unit that dates are read in."""

import re
from collections.abc import Sequence

import polars as pl

from reportgen.reading.values.profiles import ColumnProfile
from reportgen.stats.arrays import Codes

# A clock's seconds with a fraction, or a Unix time with one or in a smaller unit. Typed times print ".000".
_FINE_TIME = re.compile(r"(\d[:.]\d\d[:.]\d\d|^\d{9,})[.,]0*[1-9]|^(?=\d{12})\d{10}0*[1-9]\d*$")


def may_be_finer(dates: Sequence[ColumnProfile]) -> bool:
    """Returns whether the dates are one column whose first cells have fractions of a second."""
    return len(dates) == 1 and any(map(_FINE_TIME.search, dates[0].first_values))


def share_a_second(column: ColumnProfile, seconds: Codes, keys: Sequence[ColumnProfile]) -> bool:
    """Returns whether different times fall in one second, in rows that the keys do not tell apart."""
    frame = pl.DataFrame({"second": seconds} | {str(key.position): key.stored.coded.codes for key in keys})
    distinct = frame.n_unique()
    return distinct < frame.height and distinct < frame.with_columns(cell=column.stored.series).n_unique()
