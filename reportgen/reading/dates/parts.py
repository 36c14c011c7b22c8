"""A date that is spread over several columns, such as the year and the week."""

import re
from collections.abc import Iterable, Mapping

import polars as pl

from reportgen.reading.dates.formats import MONTHS
from reportgen.reading.dates.text import is_dates, tidied
from reportgen.reading.formats.table import as_text

# The names of the columns that a date may be spread over, the surest first.
_PART_NAMES = {
    "year": ("year", "yr", "yyyy", "tahun", "thn"),
    "quarter": ("quarter", "qtr", "triwulan", "kuartal", "tw"),
    "month": ("month", "mon", "mo", "bulan", "bln"),
    "week": ("week", "wk", "weekofyear", "weeknumber", "weekno", "isoweek", "minggu", "mingguke", "pekan"),
    "day": ("date", "tanggal", "tgl", "dayofmonth", "day", "hari"),
    "hour": ("hour", "hr", "jam", "time", "pukul", "waktu"),
    "minute": ("minute", "menit"),
}
# The parts that make a date, the fullest first.
_PART_SETS = (
    ("year", "month", "day"),
    ("year", "month", "week"),
    ("year", "week"),
    ("year", "month"),
    ("year", "quarter"),
    ("month", "day"),
    ("day", "hour"),
)


def date_parts(names: Iterable[str]) -> list[str]:
    """Returns the columns among these that together spell a date, from the year down; or none."""
    named = _named_parts(names)
    parts: tuple[str, ...] = next((parts for parts in _PART_SETS if named.keys() >= set(parts)), ())
    if "day" in parts and "hour" in named:
        parts += ("hour", "minute")
    return [named[part] for part in dict.fromkeys(parts) if part in named]


def is_month(name: str) -> bool:
    """Returns whether a column of this name holds the months of the year."""
    return "month" in _named_parts([name])


def _named_parts(names: Iterable[str]) -> dict[str, str]:
    """Returns the name of the column that holds each part of a date."""
    by_word = {re.sub(r"[\W_]", "", name.casefold()): name for name in names}
    named = {}
    for part, words in _PART_NAMES.items():
        if matches := [by_word[word] for word in words if word in by_word]:
            named[part] = matches[0]
    return named


def joined_parts(columns: Mapping[str, pl.Series], order: str | None) -> tuple[pl.Series, str | None]:
    """Returns the columns as one of text, with the order that its dates are written in."""
    texts = {name: tidied(as_text(values)) for name, values in columns.items()}
    if len(date_parts(texts)) < len(texts):
        return pl.select(pl.concat_str(list(texts.values()), separator=" ")).to_series(), order
    parts = {part: texts[name] for part, name in _named_parts(texts).items()}
    if "day" in parts and ("month" not in parts or is_dates(parts["day"])):
        day = parts["day"].str.replace(r"[ t]00:00:00[.0]*$", "")
    else:
        day, order = _day_of_parts(parts), "day-first"
    if "hour" not in parts:
        return day, order
    clock = parts["hour"]
    minutes = parts["minute"].str.zfill(2) if "minute" in parts else "00"
    clock = clock.zip_with(~clock.str.contains("^[0-9]{1,2}$"), clock + ":" + minutes)
    return day + " " + clock, order


def _day_of_parts(parts: Mapping[str, pl.Series]) -> pl.Series:
    """Returns texts such as `2026 1 31`, `2026 week 5` and `2026 q1`, or `31 jan` if there is no year."""
    if "year" not in parts:
        month_names = {str(month): name for name, month in MONTHS.items()}
        return parts["day"] + " " + parts["month"].str.strip_chars_start("0").replace(month_names)
    year = parts["year"].str.replace("^(69|[7-9][0-9])$", "19${1}").str.replace("^([0-9]{2})$", "20${1}")
    if "quarter" in parts:
        return year + " q" + parts["quarter"].str.extract(r"([1-4]|\b(?:iv|i{1,3}))$")
    if "week" in parts:
        week = parts["week"].str.extract("([0-9]+)$").cast(pl.Int64, strict=False)
        if "month" in parts and (week <= 5).all():  # the weeks of each month
            return year + " " + parts["month"] + " " + (7 * week - 6).clip(0).cast(pl.String)
        return year + " week " + week.cast(pl.String)
    month = year + " " + parts["month"]
    return month + " " + parts["day"] if "day" in parts else month
