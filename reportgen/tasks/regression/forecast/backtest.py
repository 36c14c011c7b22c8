"""Each forecast's series, origin and horizon, and the values that were known by any time."""

from functools import cached_property
from typing import Literal

import numpy as np

from reportgen.errors import InputError
from reportgen.frozen import Frozen
from reportgen.stats.arrays import Codes, Floats, runs_in
from reportgen.stats.chunks import in_parallel, spans
from reportgen.tasks.regression.data import RegressionData, TrainingValues
from reportgen.tasks.regression.result import Assumption, CalendarUnit, Spacing

_HOUR, _DAY, _WEEK = 3600, 86_400, 604_800
_FEWEST_ROWS = 3
_ROUNDING = 0.01
_SAMPLED_ROWS = 100_000  # enough to show how dates are spaced
_SERIES_SHIFT = 39  # a key holds its series above these bits, and its tick in them
_TICK_OFFSET = 1 << (_SERIES_SHIFT - 1)

Unit = Literal["number", "second", "weekday", "month"]
_CALENDAR_UNITS: dict[Unit, list[tuple[int, CalendarUnit]]] = {
    "second": [(_WEEK, "week"), (_DAY, "day"), (_HOUR, "hour"), (60, "minute"), (1, "second")],
    "weekday": [(1, "weekday")],
    "month": [(12, "year"), (1, "month")],
}


def ticks_of(times: Codes, unit: Unit) -> Codes:
    """Returns times in a unit in which the series is evenly spaced. A weekend counts as its Friday."""
    if unit == "month":
        return times.view("M8[s]").astype("M8[M]").view(np.int64)
    if unit == "weekday":
        weeks, weekday = np.divmod(times // _DAY + 3, 7)  # 1970 began on a Thursday
        return np.asarray(5 * weeks + np.minimum(weekday, 4))
    return times


def _neighbouring_times(keys: Codes) -> Codes:
    """Returns pairs of neighbouring times within a series, from the first few series."""
    sample = keys[:_SAMPLED_ROWS]
    if (np.diff(sample) < 0).any() or np.diff(series_in(sample)).all():  # not one series after another
        first, last = series_in(np.array([keys.min(), keys.max()]))
        end = first + (last - first) * _SAMPLED_ROWS // len(keys) + 1
        sample = np.sort(keys[keys < end << _SERIES_SHIFT][:_SAMPLED_ROWS])
    pairs = np.column_stack([sample[:-1], sample[1:]])
    return _ticks_in(pairs[np.diff(series_in(sample)) == 0])


def _unit_of(*keys: Codes) -> Unit:
    """Returns the unit that spaces each series evenly. Two series need not fall on the same days."""
    pairs = np.concatenate(list(map(_neighbouring_times, keys)))
    pairs = pairs[pairs[:, 0] < pairs[:, 1]]
    if not len(pairs):
        return "second"
    gaps = np.diff(pairs)
    if gaps.min() >= 28 * _DAY and gaps.max() > 28 * _DAY and np.diff(ticks_of(pairs, "month")).all():
        return "month"
    skips_weekends = np.is_busday((pairs // _DAY).view("M8[D]")).all() and np.ptp(pairs) > _WEEK
    return "weekday" if gaps.min() == _DAY and skips_weekends else "second"


def _calendar_season(unit: Unit, step: int) -> int:
    """Returns the steps in a day, a week or a year, whichever comes first; 1 if they fit none."""
    if unit == "second" and step == _WEEK:
        return 52
    cycle = {"number": 1, "weekday": 5, "month": 12, "second": _DAY if step < _DAY else _WEEK}[unit]
    return cycle // step if cycle % step == 0 else 1


def _spacing(unit: Unit, step: int) -> Spacing | None:
    """Returns a step in the largest unit of the calendar that it is a whole number of."""
    if unit == "number":
        return None
    size, name = next((size, name) for size, name in _CALENDAR_UNITS[unit] if step % size == 0)
    return Spacing(step // size, name)


def keys_of(series: Codes, ticks: Codes, *, in_place: bool = False) -> Codes:
    """Returns numbers that sort by series and then by time, and differ as the ticks do.

    `in_place` turns the ticks themselves into the keys, which saves the memory of a long history.
    """
    keys = np.require(ticks, np.int64, "W") if in_place else ticks.astype(np.int64)

    def add_series(at: slice) -> None:
        keys[at] += np.left_shift(series[at], _SERIES_SHIFT, dtype=np.int64) + _TICK_OFFSET

    in_parallel(add_series, spans(len(keys)))
    return np.asarray(keys)


def series_in(keys: Codes) -> Codes:
    return keys >> _SERIES_SHIFT


def _ticks_in(keys: Codes) -> Codes:
    return keys % (1 << _SERIES_SHIFT) - _TICK_OFFSET


def _in_unit(keys: Codes, unit: Unit) -> Codes:
    """Returns keys of times in seconds as keys of ticks in this unit."""
    return keys_of(series_in(keys), ticks_of(_ticks_in(keys), unit)) if unit in ("month", "weekday") else keys


class KnownValues(Frozen):
    """Actual values in the order of their keys."""

    keys: Codes
    values: Floats

    def latest(self, wanted: Codes) -> tuple[Floats, Floats]:
        """Returns the last value at or before each key, and its age in ticks; or NaN and infinity."""
        starts, lengths = runs_in(wanted)  # the rows of one forecast ask for the same origin
        places = np.repeat(np.searchsorted(self.keys, wanted[starts], "right") - 1, lengths)
        keys = self.keys[places]
        exists = (places >= 0) & (series_in(keys) == series_in(wanted))
        return np.where(exists, self.values[places], np.nan), np.where(exists, wanted - keys, np.inf)

    def gaps(self) -> Codes:
        """Returns some of the ticks between neighbouring dates of a series."""
        keys = self.keys[:_SAMPLED_ROWS]
        gaps = np.diff(keys)
        return np.asarray(gaps[(gaps > 0) & (np.diff(series_in(keys)) == 0)])


class Backtest(Frozen):
    """Rows that are forecasts of one series or of several. Each array has an entry for each row."""

    series: Codes
    ticks: Codes
    order: Codes | slice  # by series, then by date, and the latest forecast first
    step: int  # ticks from one date to the next
    spacing: Spacing | None
    calendar_season: int
    tested: KnownValues
    training: KnownValues | None
    code_in_training: Codes  # of each series

    def latest(self, series: Codes, ticks: Codes) -> tuple[Floats, Floats]:
        """Returns the last actual value of each series at or before each tick, and that value's age."""
        values, ages = np.full(len(ticks), np.nan), np.full(len(ticks), np.inf)

        def look_up(at: slice) -> None:
            if self.training is not None:
                keys = keys_of(self.code_in_training[series[at]], ticks[at])
                values[at], ages[at] = self.training.latest(keys)
            if (ticks[at] >= self.first_ticks[series[at]]).any():
                tested, tested_ages = self.tested.latest(keys_of(series[at], ticks[at]))
                np.copyto(values[at], tested, where=tested_ages <= ages[at])
                np.minimum(ages[at], tested_ages, out=ages[at])

        in_parallel(look_up, spans(len(ticks)))
        return values, ages

    @cached_property
    def first_ticks(self) -> Codes:
        """The first tested tick of each series."""
        first = np.full(len(self.code_in_training), self.ticks.max())
        np.minimum.at(first, self.series, self.ticks)
        return first

    @cached_property
    def training_ends(self) -> Floats:
        """The tick of each series' last value before its test, or NaN if it has none."""
        before = self.first_ticks - 1
        _, ages = self.latest(np.arange(len(before)), before)
        return np.where(np.isfinite(ages), before - ages, np.nan)


class Origins(Frozen):
    ticks: Codes  # of the last value that each forecast could use
    horizons: Codes
    assumed: Assumption | None


def backtest_of(rows: RegressionData) -> tuple[Backtest, Origins] | None:
    """Returns the rows as series with their origins, or None if they form no series.

    They do where a series has one forecast of a date from each origin.
    """
    assert rows.dates is not None
    times, training = rows.dates.times.view(np.int64), rows.training
    if rows.size < _FEWEST_ROWS and not training:
        return None
    series = rows.series.codes.astype(np.intp) if rows.series else np.zeros(rows.size, np.int8)
    keys = keys_of(series, times)
    unit: Unit = "number"
    if not rows.dates.numbered:
        unit = _unit_of(keys, training.keys) if training else _unit_of(keys)
    ticks, keys = ticks_of(times, unit), _in_unit(keys, unit)
    order = _order(keys, unit, rows.horizons if rows.origins is None else -rows.origins)
    if order is None or (rows.counts is not None and rows.counts.max() > 1):
        if training:
            raise InputError("regression.errors.training_unused", file=training.file, column=rows.dates.name)
        return None
    tested = KnownValues(keys[order], rows.truth[order])
    trained = _known_in_training(training, unit) if training else None
    gaps = np.concatenate([known.gaps() for known in (tested, trained) if known])
    if not len(gaps) and rows.origins is not None:  # each series has one date
        gaps = ticks - ticks_of(rows.origins, unit)
    sizes, counts = np.unique(gaps[gaps > 0], return_counts=True)
    step = int(sizes[counts.argmax()]) if len(sizes) else 1
    codes = training.code_of_tested if training else np.full(int(series.max()) + 1, -1)
    spacing = _spacing(unit, step) if 2 * counts.max(initial=0) > counts.sum() else None
    backtest = Backtest(
        series, ticks, order, step, spacing, _calendar_season(unit, step), tested, trained, codes
    )
    if training and np.isnan(backtest.training_ends).all():
        raise InputError("regression.errors.training_too_late", file=training.file)
    if training and trained and _contradicts(trained, rows, backtest):
        raise InputError("regression.errors.training_disagrees", file=training.file)
    return backtest, _origins(rows, backtest, unit)


def _contradicts(trained: KnownValues, rows: RegressionData, backtest: Backtest) -> bool:
    """Whether the training values of tested dates are further from the truth than the forecasts are.

    Rounding and revisions are not that far off. A test that numbers its periods anew is.
    """
    first = slice(_SAMPLED_ROWS)
    keys = keys_of(backtest.code_in_training[backtest.series[first]], backtest.ticks[first])
    values, ages = trained.latest(keys)
    truth, predicted, values = (
        part[ages == 0] for part in (rows.truth[first], rows.predicted[first], values)
    )
    tolerated = max(np.abs(predicted - truth).sum(), _ROUNDING * np.abs(truth).sum())
    return bool(np.abs(values - truth).sum() > tolerated)


def _order(keys: Codes, unit: Unit, ahead: Codes | None = None) -> Codes | slice | None:
    """Returns the order of the keys, or None if some repeat other than through the clock or `ahead`."""
    if (keys[1:] > keys[:-1]).all():
        return slice(None)
    columns = [keys] if ahead is None else [ahead, keys]
    order = np.lexsort(columns)
    is_tied = np.logical_and.reduce([np.diff(column[order]) == 0 for column in columns])
    if not is_tied.any() or (unit == "second" and _are_clock_changes(_ticks_in(keys[order]), is_tied)):
        return order
    return None


def _are_clock_changes(times: Codes, is_tied: np.ndarray) -> bool:
    """Whether the ties are an hour that comes twice, at most once a year, when the clocks go back."""
    gaps = np.diff(times)
    if (is_tied[1:] & is_tied[:-1]).any() or not ((gaps > 0) & (gaps <= _HOUR)).any():
        return False
    hours = np.unique(times[1:][is_tied] // _HOUR)
    return bool((np.diff(hours) > 300 * 24).all())


def _known_in_training(training: TrainingValues, unit: Unit) -> KnownValues:
    keys = _in_unit(training.keys, unit)
    order = _order(keys, unit)
    if order is None:
        raise InputError("regression.errors.training_repeats", file=training.file)
    return KnownValues(keys[order], training.values[order])


def _origins(rows: RegressionData, backtest: Backtest, unit: Unit) -> Origins:
    """Returns each row's origin: as given, or by its horizon, the end of training or the date before."""
    ticks, step = backtest.ticks, backtest.step

    def made_at(origins: Codes, assumed: Assumption | None) -> Origins:
        steps_ahead = (ticks - origins + step - 1) // step  # rounded up
        return Origins(origins, steps_ahead, assumed)

    if rows.origins is not None:
        origins = ticks_of(rows.origins, unit)
        # Where the origin's own date is forecast too, its value was not known.
        if (origins >= ticks).any():
            origins = np.minimum(origins, ticks) - 1
        return made_at(origins, None)
    horizons = rows.horizons
    if backtest.training is not None:
        ends = np.where(np.isnan(backtest.training_ends), backtest.first_ticks - step, backtest.training_ends)
        holdout = made_at(ends.astype(np.int64)[backtest.series], "training_end")
        # One horizon that spans the whole test is the length of a single forecast.
        if horizons is None or (np.ptp(horizons) == 0 and holdout.horizons.max() <= horizons[0]):
            return holdout
    if horizons is None:
        return Origins(ticks - 1, np.broadcast_to(np.int64(1), rows.size), "one_step")
    steps = horizons + 1 if horizons.min() == 0 else horizons
    return Origins(ticks - (steps - 1) * step - 1, horizons, None)
