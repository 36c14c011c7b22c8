"""Dates as people save them. Whether the day or the month comes first is settled by the whole column."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date

import numpy as np
import polars as pl
from numpy.typing import NDArray

from reportgen.errors import InputError
from reportgen.reading import cells
from reportgen.reading.formats.table import Table, as_text
from reportgen.reading.values import columns

Seconds = NDArray[np.int64]
NONE = np.iinfo(np.int64).min  # NumPy's "not a time"
PLAIN = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}([ T][0-9:.]+)?")
# A `Want`'s width says how its dates are read: by `plain_times`, by `steps` or by `readings`.
ISO, NUMBERED, ANY_FORM = 0, 1, 3
_DAY = 86_400
_MOST_STEPS = 1e10
_EXCEL_1970 = 25_569
_MONTHS = {
    start: month
    for month, starts in enumerate(cells.VOCABULARY["dates"]["months"], 1)
    for start in starts.split()
}
_ZONES: dict[str, int] = cells.VOCABULARY["dates"]["zones"]
_YEAR_LAST = r"( \d\d:\d\d:\d\d(?: \S+)?)( \d{4})$"  # as Twitter and Unix write it
_QUARTER = re.compile(r"(?<![a-z])(?:q|qtr|quarter|tw|triwulan|kuartal)[ .-]*([1-4]|iv|i{1,3})(?![0-9a-z])")
_ROMAN = {"i": 1, "ii": 2, "iii": 3, "iv": 4}
_WEEK = re.compile(r"(?<![a-z])(?:w|wk|week|minggu|pekan)(?![a-z])")
_DATE_WORDS = re.compile("year|tahun|month|bulan|fy|ke")
_PARTS = (
    r"^(?P<day>.*?)(?:[ t,]+(?:pukul |jam )?"
    r"(?P<hour>[0-9]{1,2})[:.](?P<minute>[0-9]{2})(?:[:.](?P<second>[0-9]{2})(?:[.,][0-9]+)?)?"
    r" ?(?P<half>[ap]m)? ?(?P<zone>[a-z]{1,4}|(?:utc|gmt)?[+-]\d\d?(?::?\d\d)?)?)?$"
)


def plain_times(series: pl.Series) -> Seconds:
    """For a column that opens in ISO form without zones, which is many times quicker to read."""
    if series.dtype == pl.String and len(first := series.drop_nulls().head(1)):
        layout = "%Y-%m-%d" + (f"{first[0][10]}%H:%M:%S" if len(first[0]) == 19 else "")
        with suppress(pl.exceptions.PolarsError):
            series = series.str.to_datetime(layout, time_unit="ms", cache=len(first[0]) < 19)
    if series.dtype in (pl.Date, pl.Datetime):
        return series.cast(pl.Datetime("ms")).dt.epoch("s").fill_null(NONE).to_numpy()
    found = readings(series)
    return np.where(found[:, 0] == found[:, 1], found[:, 0], NONE)


def readings(series: pl.Series) -> Seconds:
    """For each row, in seconds: its time with the day first, with the month first, and its zone's offset."""
    if isinstance(series.dtype, pl.Datetime):
        series = series.dt.replace_time_zone(None)
    numbers = series if series.dtype.is_numeric() else as_text(series).cast(pl.Float64, strict=False)
    if numbers.null_count() == series.null_count():
        seconds = _of_numbers(columns.numbers(numbers))
        return np.column_stack([seconds, seconds, np.zeros_like(seconds)])
    written = as_text(series).str.strip_chars().str.to_lowercase()
    if written.drop_nulls().head(1).str.contains(_YEAR_LAST).any():
        written = written.str.replace(_YEAR_LAST, "${2}${1}")
    parts = written.str.extract_groups(_PARTS).struct.unnest()
    texts, codes = columns.distinct(parts["day"])
    days = np.array([_days(text) for text in texts])[codes]
    hour, minute, second = (
        parts[name].cast(pl.Int64).fill_null(0).to_numpy() for name in ("hour", "minute", "second")
    )
    half = parts["half"].fill_null("")
    hour = np.where((half == "").to_numpy(), hour, hour % 12 + 12 * (half == "pm").to_numpy())
    texts, codes = columns.distinct(parts["zone"])
    offsets = np.array([_offset(text) for text in texts])[codes]
    valid = (days != NONE) & ((hour <= 24) & (minute < 60) & (offsets != NONE))[:, None]
    return np.column_stack(
        [np.where(valid, days * _DAY + (hour * 3600 + minute * 60 + second)[:, None], NONE), offsets]
    )


def are_dates(texts: Sequence[str]) -> bool:
    return bool((readings(pl.Series(texts, dtype=pl.String))[:, :2].max(axis=1) != NONE).all())


def of_parts(parts: Sequence[columns.Coded]) -> Seconds:
    """As `readings`, of a date that is spread over columns such as the year and the month."""
    texts = pl.DataFrame(
        {str(place): pl.Series(part.values).gather(part.codes) for place, part in enumerate(parts)}
    )
    return readings(texts.select(pl.concat_str(pl.all(), separator=" ")).to_series())


def steps(series: pl.Series) -> Seconds:
    """Periods that are only numbered, or months that are only named, by their numbers."""
    numbers = columns.whole_numbers(series)
    if series.dtype == pl.String and np.isnan(numbers).any():
        starts = series.str.strip_chars().str.to_lowercase().str.extract("^([a-z]{3})[a-z.]*$")
        months = starts.replace_strict(_MONTHS, default=None, return_dtype=pl.Float64).to_numpy()
        numbers = np.where(np.isnan(numbers), months, numbers)
    known = numbers < _MOST_STEPS
    return np.where(known, np.where(known, numbers, 0).astype(np.int64), NONE)


def are_steps(texts: Sequence[str]) -> bool:
    return not are_dates(texts) and bool((steps(pl.Series(texts, dtype=pl.String)) != NONE).all())


def count_up(texts: Sequence[str]) -> bool:
    """Whether each is the step after the one before."""
    found = steps(pl.Series(texts, dtype=pl.String))
    return len(found) > 2 and found[0] != NONE and bool((np.diff(found) == 1).all())


def settled(read: Seconds, order: str | None, table: Table, column: int) -> NDArray[np.datetime64]:
    """Times stay as they are written, unless their zones differ."""
    if read.ndim == 1:
        return read.view("M8[s]")
    place = {
        "file": table.file,
        "column": table.name(column),
        "value": "".join(table.first_values(column)[:1]),
    }
    tried = {"day-first": [0], "month-first": [1]}.get(order or "", [0, 1])
    fitting = [read[:, index] for index in tried if (read[:, index] != NONE).all()]
    if not fitting:
        raise InputError("reading.errors.mixed_dates", **place)
    if not np.array_equal(fitting[0], fitting[-1]):
        raise InputError("reading.errors.date_order", **place)
    offsets = read[:, 2]
    seconds: Seconds = fitting[0] - offsets * (offsets.min() < offsets.max())
    return seconds.view("M8[s]")


def _of_numbers(numbers: NDArray[np.float64]) -> Seconds:
    """Told apart by their size: a year, Excel's day, 202601, 20260131, and Unix seconds or milliseconds."""
    seconds = np.full(len(numbers), NONE)
    for low, high, start, unit in (
        (15_000, 80_000, _EXCEL_1970, _DAY),
        (1e8, 1e10, 0, 1),
        (1e11, 1e13, 0, 1e-3),
    ):
        rows = (numbers >= low) & (numbers < high)
        seconds[rows] = np.round((numbers[rows] - start) * unit)
    rows = (seconds == NONE) & (numbers == np.floor(numbers)) & (numbers > 0) & (numbers < 1e8)
    distinct, codes = np.unique(numbers[rows].astype(np.int64), return_inverse=True)
    days = np.array([_days(str(number))[0] for number in distinct], dtype=np.int64)[codes]
    seconds[rows] = np.where(days == NONE, NONE, days * _DAY)
    return seconds


def _days(text: str) -> tuple[int, int]:
    """Since 1970, with the day first and with the month first."""
    numbers = re.findall("[0-9]+", text)
    named = [_MONTHS[word[:3]] for word in re.findall("[a-z]{3,}", text) if word[:3] in _MONTHS]
    if len(numbers) == 1 and not named and len(digits := numbers[0]) in (6, 8):
        numbers = [part for part in (digits[:4], digits[4:6], digits[6:]) if part]
    if not 0 < len(numbers) + len(named) <= 3 or not numbers:
        return NONE, NONE
    year_first = len(numbers[0]) == 4
    year, rest = numbers.pop(0 if year_first else -1), list(map(int, numbers))
    if len(year) != 4 and not (len(year) == 2 and (named or len(rest) == 2)):
        return NONE, NONE
    if quarter := _QUARTER.search(text):
        named, rest = [3 * int(_ROMAN.get(quarter[1], quarter[1])) - 2], []
    elif not named and len(rest) == 1 and _WEEK.search(text):
        return (found := _monday(year, rest[0])), found
    elif not named and len(rest) < 2 and re.search("[a-z]{2}|[hs][0-9]", _DATE_WORDS.sub("", text)):
        return NONE, NONE  # the 2 of `Semester 2 2026` is no month
    if len(rest) == 2 and not year_first:
        return _day(year, rest[1], rest[0]), _day(year, rest[0], rest[1])
    month, day, *_ = (*named, *rest, 1, 1)
    return (found := _day(year, month, day)), found


def _day(year: str, month: int, day: int) -> int:
    whole = int(year) + (0 if len(year) == 4 else 2000 if int(year) < 69 else 1900)
    try:
        return (date(whole, month, day) - date(1970, 1, 1)).days if 1600 <= whole <= 2400 else NONE
    except (ValueError, OverflowError):
        return NONE


def _monday(year: str, week: int) -> int:
    """Of an ISO week. The first is the one that holds 4 January, and day 0 was a Thursday."""
    fourth = _day(year, 1, 4)
    return fourth - (fourth + 3) % 7 + 7 * (week - 1) if fourth != NONE and week <= 53 else NONE


def _offset(zone: str) -> int:
    if signed := re.search(r"([+-])(\d\d?):?(\d\d)?$", zone):
        return int(signed[1] + "1") * (int(signed[2]) * 3600 + int(signed[3] or 0) * 60)
    return _ZONES[zone] * 3600 if zone in _ZONES else NONE if zone else 0
