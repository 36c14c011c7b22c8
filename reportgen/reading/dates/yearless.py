"""Dates such as 05-Jan, which show their order but no year."""

import calendar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from reportgen.errors import InputError
from reportgen.reading.dates.formats import LEAP_YEAR, MONTHS
from reportgen.reading.dates.times import DAY, NONE, Dates, Seconds, epoch_seconds, is_evenly_spaced
from reportgen.reading.formats.table import as_text
from reportgen.results.base import Note

_NEW_YEAR = calendar.timegm((LEAP_YEAR, 1, 1, 0, 0, 0))
_LEAP_DAY = calendar.timegm((LEAP_YEAR, 2, 29, 0, 0, 0))


def from_month_names(texts: pl.Series, name: str) -> Dates:
    """Returns the names of months, without a year, as numbered steps."""
    months = texts.str.strip_chars_end(".").replace_strict(MONTHS, default=None, return_dtype=pl.Int8)
    return _from_months(months, name)


def from_month_numbers(values: pl.Series, name: str) -> Dates | None:
    """Returns the numbers 1 to 12 as their names would be read, or None unless it has just those."""
    numbers = as_text(values).str.strip_chars().cast(pl.Float64, strict=False)
    is_whole_year = numbers.drop_nulls().unique().sort().to_list() == list(range(1, 13))
    return _from_months(numbers.cast(pl.Int8), name) if is_whole_year else None


def _from_months(months: pl.Series, name: str) -> Dates:
    return from_yearless(epoch_seconds(pl.select(pl.date(LEAP_YEAR, pl.lit(months), 1)).to_series()), name)


def from_yearless(times: Seconds, name: str) -> Dates:
    """Returns dates without a year as numbered steps, so that no report prints a made-up year."""
    known = times != NONE
    if not known.any():
        return Dates(times)
    steps = step_numbers(times[known])
    if steps is None:
        raise InputError("dates.errors.no_year", column=name)
    numbers = np.full(len(times), NONE)
    numbers[known] = steps[np.unique(times[known], return_inverse=True)[1]]
    code = "dates.notes.no_year" if steps.argmin() == 0 else "dates.notes.new_year"
    return Dates(numbers, numbered=True, notes=(Note(code, {"column": name}),))


def step_numbers(times: Seconds) -> NDArray[np.int64] | None:
    """Returns the sorted, distinct times of LEAP_YEAR as numbers of months, days or shorter steps, from 1.

    Those that follow a New Year count on. Returns None if nothing shows where the series begins.
    """
    times, first_rows = np.unique(times, return_index=True)
    start = _start_by_rows(first_rows)
    moments = times.view("M8[s]")
    months = moments.astype("M8[M]")
    if len(times) > 1 and len(np.unique(moments - months)) == 1:
        numbers = months.view(np.int64) % 12
        return _unrolled(numbers, 12, (start or 0) if len(numbers) == 12 else None)
    unit = int(np.gcd.reduce(times, initial=DAY))
    days = np.unique(times // DAY)
    start = start if len(days) >= 365 else None
    leap = _unrolled((times - _NEW_YEAR) // unit, 366 * DAY // unit, start)
    if _LEAP_DAY // DAY in days:
        return leap
    # Weekly dates may step over 29 February.
    if len(days) < 365 and leap is not None and is_evenly_spaced(leap):
        return leap
    common = np.where(times > _LEAP_DAY, times - DAY, times)
    return _unrolled((common - _NEW_YEAR) // unit, 365 * DAY // unit, start)


def _start_by_rows(first_rows: NDArray[np.intp]) -> int | None:
    """Returns which of the sorted times opens the series, if the rows go once round the calendar.

    A whole year has no gap to show that, so it is the one place where the order of the rows counts.
    """
    for rows in (first_rows, -first_rows):  # the oldest first, or the newest
        start = int(rows.argmin())
        if (np.diff(np.roll(rows, -start)) > 0).all():
            return start
    return None


def _unrolled(numbers: NDArray[np.int64], year: int, start: int | None) -> NDArray[np.int64] | None:
    """Returns places in the year's cycle, counted on from `numbers[start]` or else from its widest gap.

    Returns None if that gap may not be the beginning.
    """
    gaps = np.diff(numbers, prepend=numbers[-1] - year)
    first = int(gaps.argmax()) if start is None else start
    steps = np.where(numbers < numbers[first], numbers + year, numbers) + 1
    if start is not None:
        return steps
    if (gaps == gaps[first]).sum() > 1:
        return None
    is_sure = first == 0 or is_evenly_spaced(steps) or 2 * gaps[first] > year
    return steps if is_sure else None
