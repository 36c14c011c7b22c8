"""Dated rows, divided into periods."""

from datetime import date, timedelta
from typing import Any, get_args

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from reportgen.contract.rows import Rows
from reportgen.errors import InputError
from reportgen.frozen import Frozen
from reportgen.settings.reading import Period
from reportgen.stats.arrays import Codes, Floats

MOST_PERIODS = 1000
_USUAL_PERIODS = range(4, 41)
_ENOUGH_ROWS, _FEWEST_ROWS = 100, 30  # in an average period


class CalendarPeriod(Frozen):
    name: str
    start: date
    end: date
    joined: bool


class Calendar(Frozen):
    length: Period
    periods: list[CalendarPeriod]
    codes: Codes  # of each row
    pending_codes: Codes

    def joined(self, begins: NDArray[np.bool_]) -> "Calendar":
        """Returns the calendar in which each period that `begins` does not flag has joined the one before."""
        periods: list[CalendarPeriod] = []
        for period, is_first in zip(self.periods, begins, strict=True):
            if is_first:
                periods.append(period)
            else:
                periods[-1] = replace(periods[-1], end=period.end, joined=True)
        codes = (np.cumsum(begins) - 1).astype(self.codes.dtype)
        return Calendar(self.length, periods, codes[self.codes], codes[self.pending_codes])


def calendar_of(rows: Rows[Any], fewest: int) -> Calendar:
    """Returns the rows' periods. One with under `fewest` true values joins the next, to show nobody's row."""
    assert rows.dates is not None
    row_days, pending = _days(rows), _days(rows.pending)
    first = int(pending.min(initial=row_days.min()))
    row_days -= first
    pending -= first
    span = int(pending.max(initial=row_days.max())) + 1
    sizes = np.bincount(row_days, rows.row_counts(), span).astype(np.float64)
    # A row of no weight adds nothing to the sizes, but still has its period.
    all_rows = sizes if rows.weights is None else np.bincount(row_days, minlength=span)
    occupied = np.flatnonzero(all_rows + np.bincount(pending, minlength=span))
    days = (occupied + first).astype("M8[D]")
    length = rows.dates.period or _suitable(days, sizes.sum())
    starts, places = np.unique(_starts(days, length), return_inverse=True)
    if len(starts) > MOST_PERIODS:
        raise InputError("periods.errors.many", count=len(starts), limit=MOST_PERIODS)
    merged = _merged(np.bincount(places, sizes[occupied]).astype(np.float64), fewest)
    lookup = np.zeros(span, np.int16)
    lookup[occupied] = merged[places]
    periods = []
    for members in np.split(starts, np.flatnonzero(np.diff(merged)) + 1):
        start, last = members[0].item(), members[-1].item()
        periods.append(CalendarPeriod(_name(start, length), start, _end(last, length), len(members) > 1))
    return Calendar(length, periods, lookup[row_days], lookup[pending])


def _days(rows: Rows[Any] | None) -> NDArray[np.int64]:
    """Returns each row's date in days since 1970."""
    if rows is None or rows.dates is None:
        return np.zeros(0, np.int64)
    return rows.dates.times.view(np.int64) // 86_400


def _suitable(days: NDArray[np.datetime64], rows: float) -> Period:
    """Returns the shortest length that gives a readable number of well-filled periods, or the nearest."""
    counts: dict[Period, int] = {length: len(np.unique(_starts(days, length))) for length in get_args(Period)}
    for least in (_ENOUGH_ROWS, _FEWEST_ROWS):
        for length, count in counts.items():
            if count in _USUAL_PERIODS and rows >= least * count:
                return length
    several = [length for length, count in counts.items() if count > 1]
    return several[-1] if several else "day"


def _starts(days: NDArray[np.datetime64], length: Period) -> NDArray[np.datetime64]:
    """Returns the first day of each day's period."""
    if length == "week":  # from Monday; 1970 began on a Thursday
        return days - (days.view(np.int64) + 3) % 7
    unit = {"day": "D", "month": "M", "quarter": "3M", "year": "Y"}[length]
    return days.astype(f"M8[{unit}]").astype("M8[D]")


def _end(start: date, length: Period) -> date:
    """Returns the last day of the period that starts on this day."""
    if length in ("day", "week"):
        return start + timedelta(6 if length == "week" else 0)
    years, month = divmod(start.month - 1 + {"month": 1, "quarter": 3, "year": 12}[length], 12)
    return date(start.year + years, month + 1, 1) - timedelta(1)


def _name(start: date, length: Period) -> str:
    if length == "quarter":
        return f"{start.year}-Q{start.month // 3 + 1}"
    return start.strftime({"day": "%Y-%m-%d", "week": "%G-W%V", "month": "%Y-%m", "year": "%Y"}[length])


def _merged(sizes: Floats, fewest: int) -> Codes:
    """Returns each period's number, once those with too few rows have joined the next."""
    begins, gathered = np.ones(len(sizes), bool), 0.0
    for place, size in enumerate(sizes.tolist()):
        begins[place] = not 0 < gathered < fewest
        gathered = size if begins[place] else gathered + size
    if 0 < gathered < fewest:  # the last rows have no later period to join, so they go back
        filled, start = np.flatnonzero(sizes), np.flatnonzero(begins)[-1]
        begins[max(filled[filled < start], default=start) + 1 : filled[-1] + 1] = False
        begins[filled[-1] + 1 :] = True
    return np.cumsum(begins, dtype=np.intp) - 1
