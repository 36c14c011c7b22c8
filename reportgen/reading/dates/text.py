"""The day, time of day and zone of each text in a column."""

import re
from contextlib import suppress

import numpy as np
import polars as pl

from reportgen.reading import cells
from reportgen.reading.dates.formats import YEARS, Format, possible_days
from reportgen.reading.dates.times import HOUR, NONE, Seconds
from reportgen.reading.values.columns import encode

YEARLESS = (Format.DAY_MONTH, Format.MONTH_DAY)
_ZONES = {"z": 0, "utc": 0, "gmt": 0, "wib": 7, "wita": 8, "wit": 9, "cet": 1, "cest": 2}  # hours east
_ISO = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}(?:([ T])[0-9]{2}:[0-9]{2}(:[0-9]{2})?(\.[0-9]+)?)?")
_YEAR_LAST = r"( \d\d:\d\d:\d\d(?: \S+)?)( \d{4})$"  # as Twitter and Unix write it
_DAY_AND_CLOCK = (
    r"^(?P<day>.*?)(?:[ t,]+(?:pukul |jam )?"
    r"(?P<hour>[0-9]{1,2})[:.](?P<minute>[0-9]{2})(?:[:.](?P<second>[0-9]{2})(?:[.,][0-9]+)?)?"
    r" ?(?P<half>[ap]m)? ?(?P<zone>[a-z]{1,4}|(?:utc|gmt)?[+-]\d\d?(?::?\d\d)?)?)?$"
)


def tidied(texts: pl.Series) -> pl.Series:
    """Returns the texts trimmed and in lower case, with 5 for 5.0, and null for a blank."""
    texts = texts.str.strip_chars()
    texts = texts.set(texts.is_in(["", "NaT", *cells.MISSING]).fill_null(False), None)
    return texts.str.to_lowercase().str.replace(r"^([0-9]+)[.,]0$", "${1}")


def typed_if_iso(texts: pl.Series) -> pl.Series:
    """Returns text that is all in one ISO form as a typed column, which is quicker; and else as it is."""
    iso = _ISO.fullmatch(str(texts.drop_nulls().first())) if texts.dtype == pl.String else None
    if not iso:
        return texts
    separator, seconds, fraction = iso.groups()
    layout = "%Y-%m-%d"
    if separator:
        layout += f"{separator}%H:%M{':%S' if seconds else ''}{'%.f' if fraction else ''}"
    with suppress(pl.exceptions.PolarsError):
        typed = texts.str.to_datetime(layout, time_unit="ms", cache=not separator)
        if _has_full_years(typed):
            return typed
    return texts


def _has_full_years(times: pl.Series) -> bool:
    """Whether all years have four digits; Polars takes the 25 of 25-01-31 for the year 25."""
    ends = times.gather([times.arg_min() or 0, times.arg_max() or 0])
    return all(year in YEARS for year in ends.dt.year())


def is_dates(values: pl.Series) -> bool:
    """Whether one format reads every value that is not blank. Plain numbers are never dates here."""
    if values.dtype in (pl.Date, pl.Datetime):
        return values.null_count() < len(values)
    if values.dtype not in (pl.String, pl.Categorical, pl.Enum):
        return False
    # One value that is no date settles it, and the first rows nearly always hold one.
    first = tidied(values.head(20).cast(pl.String)).drop_nulls()
    if len(first) and not _fit_one_format(first):
        return False
    values = typed_if_iso(values.cast(pl.String))
    if values.dtype == pl.Datetime:
        return True
    texts = tidied(values.unique()).drop_nulls()
    return len(texts) > 0 and _fit_one_format(texts)


def _fit_one_format(texts: pl.Series) -> bool:
    """Returns whether one date format reads all the texts, and none is a plain number."""
    if texts.str.contains(r"^[^a-z0-9]*[0-9]*[.,]?[0-9]*[^a-z0-9]*$").any():
        return False
    return any((clock != NONE).all() for clock in clock_times(texts)[0].values())


def clock_times(texts: pl.Series) -> tuple[dict[Format, Seconds], Seconds]:
    """Returns each text's time on its own clock under every format that reads any, and its zone's offset."""
    parts = texts.str.replace(_YEAR_LAST, "${2}${1}").str.extract_groups(_DAY_AND_CLOCK).struct.unnest()
    hour, minute, second = (
        parts[part].cast(pl.Int64).fill_null(0).to_numpy() for part in ("hour", "minute", "second")
    )
    half = parts["half"].fill_null("")
    hour = np.where((half == "").to_numpy(), hour, hour % 12 + 12 * (half == "pm").to_numpy())
    zones = encode(parts["zone"])
    offsets = np.array([_offset(zone) for zone in zones.values], dtype=np.int64)[zones.codes]
    has_clock = (hour <= 24) & (minute < 60) & (second <= 60) & (offsets != NONE)
    time_of_day = hour * HOUR + minute * 60 + second

    day_texts = encode(parts["day"])
    possible = [possible_days(text) for text in day_texts.values]
    formats = {form for days in possible for form in days}
    clocks = {}
    for form in sorted(formats, key=lambda form: form.value):
        fallback = form if form in YEARLESS else Format.ANY
        days = np.array([days.get(form, days.get(fallback)) for days in possible], dtype="M8[s]")
        midnights = days.view(np.int64)[day_texts.codes]
        clocks[form] = np.where(has_clock & (midnights != NONE), midnights + time_of_day, NONE)
    return clocks, offsets


def _offset(zone: str) -> int:
    """Returns the seconds east of Greenwich, or NONE for an unknown zone."""
    if signed := re.search(r"([+-])(\d\d?):?(\d\d)?$", zone):
        return int(signed[1] + "1") * (int(signed[2]) * HOUR + int(signed[3] or 0) * 60)
    if not zone:
        return 0
    return _ZONES[zone] * HOUR if zone in _ZONES else NONE
