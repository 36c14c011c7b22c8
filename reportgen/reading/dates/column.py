"""Whole columns as times, whether they are typed, numbers or text."""

import re
from collections.abc import Mapping
from contextlib import suppress

import numpy as np
import polars as pl
from msgspec.structs import replace
from numpy.typing import NDArray

from reportgen.reading.dates.choice import chosen_format
from reportgen.reading.dates.formats import YEARS, Format
from reportgen.reading.dates.parts import is_month, joined_parts
from reportgen.reading.dates.text import YEARLESS, clock_times, tidied, typed_if_iso
from reportgen.reading.dates.times import DAY, NONE, Dates, epoch_seconds, in_one_zone
from reportgen.reading.dates.yearless import from_month_names, from_month_numbers, from_yearless
from reportgen.reading.formats.table import as_text

_CALENDAR_NAME = re.compile(r"date|tanggal|tgl|^ds$", re.IGNORECASE)  # which no numbered steps have
_MOST_STEPS = 1e10
_EXCEL_1970 = 25_569
# The range of each kind of number, its value at the start of 1970, and its unit in seconds.
_SERIAL_NUMBERS = (
    (15_000, 80_000, _EXCEL_1970, DAY),
    (1e8, 1e10, 0, 1),
    (1e11, 1e13, 0, 1e-3),
    (1e14, 1e16, 0, 1e-6),
    (1e17, 9e18, 0, 1e-9),
)


def parse_dates(columns: Mapping[str, pl.Series], order: str | None, *, is_forecast: bool = True) -> Dates:
    """Returns the time of each row, from one column or from the several that together make a date.

    `order` is the user's `date_order`. A cell that is no date under any format gets NONE.
    Only a forecast may have numbered steps in place of dates.
    """
    name = ", ".join(columns)
    if len(columns) > 1:
        values, order = joined_parts(columns, order)
    else:
        values = columns[name]
    values = typed_if_iso(values)
    if order == "numbered" and not values.dtype.is_temporal():
        steps = _from_step_numbers(
            as_text(values).str.strip_chars().cast(pl.Float64, strict=False).to_numpy()
        )
        if (steps.seconds != NONE).any():
            return steps
    if values.dtype in (pl.Date, pl.Datetime):
        return _from_datetimes(values, name)
    if is_month(name) and (months := from_month_numbers(values, name)):
        return months
    if values.dtype.is_numeric() and not _has_five_digits(values) and (dates := _from_serial_numbers(values)):
        return dates
    texts = as_text(values)
    distinct = texts.drop_nulls().unique(maintain_order=True)
    may_be_steps = is_forecast and not _CALENDAR_NAME.search(name)
    dates = _from_texts(tidied(distinct), order, name, may_be_steps)
    seconds = texts.replace_strict(distinct, dates.seconds, default=NONE, return_dtype=pl.Int64)
    return replace(dates, seconds=seconds.to_numpy())


def _from_datetimes(times: pl.Series, name: str) -> Dates:
    """Returns typed dates or times as their clock showed them."""
    if not (isinstance(times.dtype, pl.Datetime) and times.dtype.time_zone):
        return Dates(epoch_seconds(times))
    clock = epoch_seconds(times.dt.replace_time_zone(None))
    return in_one_zone(clock, clock - epoch_seconds(times), name)


def _from_serial_numbers(values: pl.Series) -> Dates | None:
    """Returns numbered steps, Excel's days or Unix times, if all the numbers are of one such kind."""
    numbers = values.cast(pl.Float64).to_numpy()
    known = np.isfinite(numbers)
    if not known.any():
        return Dates(np.full(len(numbers), NONE))
    low, high = numbers[known].min(), numbers[known].max()
    if low >= YEARS[0] and high <= YEARS[-1]:
        return None
    if low < 10_000 and high < YEARS[0] * 10_000:  # too short for 010126, and for 20260101
        return _from_step_numbers(numbers)
    for digits, layout in ((10, "%Y%m%d%H%M"), (12, "%Y%m%d%H%M"), (14, "%Y%m%d%H%M%S")):
        if 19 * 10 ** (digits - 2) <= low and high < 21 * 10 ** (digits - 2):
            stamps = values.cast(pl.Int64, strict=False).cast(pl.String).str.pad_end(12, "0")
            with suppress(pl.exceptions.PolarsError):
                return Dates(epoch_seconds(stamps.str.to_datetime(layout)))
    for least, most, start, unit in _SERIAL_NUMBERS:
        if least <= low and high < most:
            seconds = np.round((np.where(known, numbers, start) - start) * unit).astype(np.int64)
            return Dates(np.where(known, seconds, NONE))
    return None


def _has_five_digits(numbers: pl.Series) -> bool:
    """Returns whether there are numbers, and all are whole ones of five digits."""
    known = numbers.cast(pl.Float64).drop_nans().drop_nulls()
    return len(known) > 0 and (known.is_between(10_000, 99_999) & (known == known.floor())).all()


def _from_five_digits(
    texts: pl.Series, numbers: pl.Series, order: str | None, name: str, may_be_steps: bool
) -> Dates:
    """Returns the times of numbers such as 50126: Excel's days, dates without a leading zero, or steps."""
    steps = _from_step_numbers(numbers.to_numpy())
    is_number = steps.seconds != NONE
    clocks = {form: clock for form, clock in clock_times(texts)[0].items() if NONE not in clock[is_number]}
    if excel_days := _from_serial_numbers(numbers):
        clocks[Format.EXCEL_DAY] = excel_days.seconds
    if may_be_steps or not clocks:
        clocks[Format.STEP] = steps.seconds
    form, notes = chosen_format(clocks, texts, order, name) if len(clocks) > 1 else (next(iter(clocks)), ())
    return steps if form == Format.STEP else Dates(clocks[form], notes=notes)


def _from_step_numbers(numbers: NDArray[np.float64]) -> Dates:
    """Returns whole numbers as numbered steps, with NONE for any other."""
    whole = (np.abs(numbers) < _MOST_STEPS) & (numbers == np.floor(numbers))
    return Dates(np.where(whole, np.where(whole, numbers, 0).astype(np.int64), NONE), numbered=True)


def _from_texts(texts: pl.Series, order: str | None, name: str, may_be_steps: bool) -> Dates:
    """Returns the time of each of a column's distinct texts."""
    numbers = texts.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    is_word = numbers.is_null() & texts.is_not_null()
    clocks, offsets = clock_times(texts.filter(is_word))
    if not clocks:  # any word is a stray one, or a month
        if numbers.is_null().all():
            return from_month_names(texts, name)
        is_padded = texts.str.contains("^0[0-9]{5}").any()  # 050125 is no day of Excel's
        if not is_padded and _has_five_digits(numbers):
            return _from_five_digits(texts, numbers, order, name, may_be_steps)
        if not is_padded and (dates := _from_serial_numbers(numbers)):
            return dates
    if not is_word.all():
        clocks, offsets = clock_times(texts)
    if not clocks:
        return _from_step_numbers(numbers.to_numpy())
    form, notes = chosen_format(clocks, texts, order, name)
    if form in YEARLESS:
        return from_yearless(clocks[form], name)
    dates = in_one_zone(clocks[form], offsets, name)
    return replace(dates, notes=notes + dates.notes)
