"""The result of reading dates, its units, and time zones."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from reportgen.frozen import Frozen
from reportgen.results.base import Note

Seconds = NDArray[np.int64]
NONE = np.iinfo(np.int64).min  # NumPy's "not a time"
HOUR, DAY = 3600, 86_400


class Dates(Frozen):
    seconds: Seconds  # of each row since 1970, or NONE
    numbered: bool = False  # the "seconds" are only the numbers of steps, which no calendar holds
    notes: tuple[Note, ...] = ()


def epoch_seconds(times: pl.Series) -> Seconds:
    """Returns the seconds from 1970 to each date or time, and NONE for a null."""
    if not isinstance(times.dtype, pl.Datetime) or times.has_nulls():
        return times.dt.epoch("s").fill_null(NONE).to_numpy()
    # One copy of a long column, where `dt.epoch` makes three.
    seconds: Seconds = np.concatenate([piece.to_numpy() for piece in times.to_physical().get_chunks()])
    seconds //= {"ms": 10**3, "us": 10**6, "ns": 10**9}[times.dtype.time_unit]
    return seconds


def is_evenly_spaced(numbers: NDArray[np.int64]) -> bool:
    """Returns whether there are three or more distinct numbers, at equal steps."""
    gaps = np.diff(np.unique(numbers))
    return len(gaps) > 1 and bool((gaps == gaps[0]).all())


def in_one_zone(clock: Seconds, offsets: Seconds, name: str) -> Dates:
    """Returns the times as their clock showed them, or in UTC if they are of several zones."""
    known = clock != NONE
    if not known.any() or np.ptp(offsets[known]) == 0:
        return Dates(clock)
    repeated = _repeated_hours(clock[known], offsets[known])
    if repeated is None:
        utc = np.where(known, clock - offsets, NONE)
        return Dates(utc, notes=(Note("dates.notes.utc", {"column": name}),))
    # Each pass through a repeated hour takes half of it, which keeps both the order and the day.
    second_pass = offsets == offsets[known].min()
    halved = clock - clock % HOUR + (clock % HOUR + HOUR * second_pass) // 2
    return Dates(np.where(np.isin(clock // HOUR, repeated), halved, clock))


def _repeated_hours(clock: Seconds, offsets: Seconds) -> NDArray[np.int64] | None:
    """Returns the hours that a clock passed twice; None unless these are the times of one clock.

    One clock has two offsets at most an hour apart, and changes between them at most twice a year.
    """
    if np.ptp(offsets) > HOUR or not np.isin(offsets, [offsets.min(), offsets.max()]).all():
        return None
    order = np.argsort(clock - offsets, kind="stable")
    clock, offsets = clock[order], offsets[order]
    before = np.flatnonzero(np.diff(offsets))
    after = before + 1
    if (clock[before] - offsets[before] == clock[after] - offsets[after]).any():
        return None
    years = clock[after].view("M8[s]").astype("M8[Y]")
    # A change late in one year may first show in the next.
    if len(after) > 2 * (np.ptp(years).astype(np.int64) + 1) + 1:
        return None
    went_back = clock[after] <= clock[before]
    hours: NDArray[np.int64] = clock[after][went_back] // HOUR
    return hours if np.array_equal(hours, clock[before][went_back] // HOUR) else None
