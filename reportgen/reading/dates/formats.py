"""The days that one cell can mean, under each way of writing a date."""

import re
from datetime import date
from enum import Enum, auto

YEARS = range(1600, 2401)
LEAP_YEAR = 2000  # holds the dates that have no year, so that 29 February is one of them


class Format(Enum):
    """Of two formats that one value of `date_order` chooses, the earlier is the more usual."""

    ANY = auto()  # 2026-01-31 or 31 January 2026: the same day, however the other cells are read
    DAY_MONTH_YEAR = auto()
    MONTH_DAY_YEAR = auto()
    YEAR_QUARTER = auto()  # 20263
    YEAR_MONTH = auto()  # 202601, 26-Jan
    YEAR_MONTH_DAY = auto()
    MONTH_YEAR = auto()  # Jan-26
    DAY_MONTH = auto()  # 05-Jan
    MONTH_DAY = auto()  # Jan 5
    ISO_WEEK = auto()
    WEEK_FROM_ONE = auto()  # counted from 1 January, so that any year has a week 53
    WEEK_FROM_ZERO = auto()
    EXCEL_DAY = auto()  # 46251
    STEP = auto()  # the number of a period, and no date


_MONTH_NAMES = (
    "january januari", "february februari pebruari", "march maret mrt", "april", "may mei", "june juni",
    "july juli", "august agustus agst agt", "september", "october oktober", "november nopember",
    "december desember",
)  # fmt: skip
_WEEKDAY_NAMES = (
    "monday tuesday wednesday thursday friday saturday sunday senin selasa rabu kamis jumat sabtu minggu ahad"
)


def _abbreviations(names: str) -> list[str]:
    """Returns each name's beginnings of three letters or more."""
    return [name[:length] for name in names.split() for length in range(3, len(name) + 1)]


MONTHS = {word: month for month, names in enumerate(_MONTH_NAMES, 1) for word in _abbreviations(names)}
_FILLERS = {
    *_abbreviations(_WEEKDAY_NAMES),
    *("year", "tahun", "fy", "month", "bulan", "m", "tanggal", "tgl", "ke", "of", "st", "nd", "rd", "th"),
}
_WEEK_WORDS = {"w", "wk", "week", "minggu", "pekan"}
_QUARTER = re.compile(r"(?<![a-z])(?:q|qtr|quarter|tw|triwulan|kuartal)[ .-]*([1-4]|iv|i{1,3})(?![0-9a-z])")
_ROMAN = {"i": 1, "ii": 2, "iii": 3, "iv": 4}
_LONGEST = 60


def possible_days(text: str) -> dict[Format, date]:
    """Returns the day that a lower-case text without a time of day means, under each format that it fits."""
    if len(text) > _LONGEST:
        return {}
    return {form: day for form, day in _candidates(text).items() if day is not None}


def _candidates(text: str) -> dict[Format, date | None]:
    """Returns the day that a text means under each format tried, or None where there is no such day."""
    if text.isascii() and text.isdigit():
        return _days_from_digits(text)
    quarter = _QUARTER.search(text)
    text = _QUARTER.sub(" ", text)
    words = re.findall(r"[^\W\d_]+", text.replace("'", ""))
    numbers = re.findall("[0-9]+", text)
    months = [MONTHS[word] for word in words if word in MONTHS]
    if set(words) - MONTHS.keys() - _FILLERS - _WEEK_WORDS or len(months) > 1:
        return {}  # the 2 of `Semester 2 2026` is no month
    if quarter:
        month = 3 * int(_ROMAN.get(quarter[1], quarter[1])) - 2
        return {Format.ANY: _day(numbers[0], month)} if len(numbers) == 1 and not months else {}
    if months:
        return _days_from_named_month(months[0], numbers, month_leads=not text[0].isdigit())
    if len(numbers) == 3:
        return _days_from_three_numbers(*numbers)
    if not numbers or len(numbers) > 2:
        return {}
    year, *rest = sorted(numbers, key=len, reverse=True)
    if len(year) != 4:
        return {}
    if _WEEK_WORDS.intersection(words):
        return _days_from_week(int(year), int(rest[0])) if rest else {}
    return {Format.ANY: _day(year, *rest)}


def _days_from_digits(digits: str) -> dict[Format, date | None]:
    """Returns the days that a plain number such as 2026, 202601, 310126 or 20260131 can mean."""
    if len(digits) == 4:
        return {Format.ANY: _day(digits)}
    if len(digits) not in (5, 6, 7, 8):
        return {}
    padded = digits.zfill(len(digits) + len(digits) % 2)  # a column of numbers has lost its leading zero
    if len(padded) == 8 and (day := _day(padded[:4], padded[4:6], padded[6:])):
        return {Format.ANY: day}
    days = _days_from_three_numbers(padded[:2], padded[2:4], padded[4:])
    if len(padded) == 6 and digits.startswith(("19", "20")):
        days[Format.YEAR_MONTH] = _day(digits[:4], digits[4:])
        if len(digits) == 5:
            days[Format.YEAR_QUARTER] = _day(digits[:4], 3 * int(digits[4]) - 2)
    return days


def _days_from_three_numbers(first: str, second: str, third: str) -> dict[Format, date | None]:
    if len(first) == 4:
        return {Format.ANY: _day(first, second, third)}
    return {
        Format.DAY_MONTH_YEAR: _day(third, second, first),
        Format.MONTH_DAY_YEAR: _day(third, first, second),
        Format.YEAR_MONTH_DAY: _day(first, second, third),
    }


def _days_from_named_month(month: int, numbers: list[str], month_leads: bool) -> dict[Format, date | None]:
    """Returns the days that a month's name can mean with the one or two numbers beside it."""
    match numbers:
        case [year] if len(year) == 4:
            return {Format.ANY: _day(year, month)}
        case [number]:
            as_day, as_year = _day(str(LEAP_YEAR), month, number), _day(number, month)
            if month_leads:
                return {Format.MONTH_DAY: as_day, Format.MONTH_YEAR: as_year}
            return {Format.DAY_MONTH: as_day, Format.YEAR_MONTH: as_year}
        case [year, day] if len(year) == 4:
            return {Format.ANY: _day(year, month, day)}
        case [day, year] if len(year) == 4 or month_leads:
            return {Format.ANY: _day(year, month, day)}
        case [first, last]:
            return {
                Format.DAY_MONTH_YEAR: _day(last, month, first),
                Format.YEAR_MONTH_DAY: _day(first, month, last),
            }
    return {}


def _days_from_week(year: int, week: int) -> dict[Format, date | None]:
    """Returns the first day of a week, under each way of counting weeks."""
    if year not in YEARS or week > 53:
        return {}
    new_year, last_day = date(year, 1, 1).toordinal(), date(year, 12, 31).toordinal()
    days: dict[Format, date | None] = {
        Format.WEEK_FROM_ZERO: date.fromordinal(min(new_year + 7 * week, last_day))
    }
    if week > 0:
        days[Format.WEEK_FROM_ONE] = date.fromordinal(new_year + 7 * (week - 1))
    if 0 < week <= date(year, 12, 28).isocalendar().week:
        days[Format.ISO_WEEK] = date.fromisocalendar(year, week, 1)
    return days


def _day(year: str, month: int | str = 1, day: int | str = 1) -> date | None:
    """Returns the date, or None if there is no such day.

    A year of two digits is one of 1969 to 2068, as in POSIX.
    """
    number = int(year)
    if len(year) == 2:
        number += 2000 if number < 69 else 1900
    try:
        return date(number, int(month), int(day)) if number in YEARS else None
    except (ValueError, OverflowError):
        return None
