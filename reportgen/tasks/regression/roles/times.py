"""The columns that say what time a forecast is for, when it was made, and how far ahead it looks."""

import re

import numpy as np
import polars as pl

from reportgen.errors import InputError, Question
from reportgen.reading import cells, limits, names
from reportgen.reading.dates import NONE, Dates, date_parts, is_dates, parse_dates
from reportgen.reading.roles.relations import tell_rows_apart
from reportgen.reading.roles.search import Columns, Search
from reportgen.reading.roles.side_columns import implied_by
from reportgen.reading.values.profiles import ColumnProfile, loaded
from reportgen.tasks.regression.forecast.fine_times import may_be_finer, share_a_second
from reportgen.tasks.regression.roles import series

_MONTHS = 12
_COMPACT_DATE = re.compile(r"(19|20)[0-9]{2}(0[1-9]|1[0-2])[0-3][0-9]")


def forecast_columns(search: Search, truth: ColumnProfile) -> dict[str, Columns]:
    """Returns the columns that `--date`, `--origin`, `--horizon` and `--series` would name, by option."""
    options = search.options
    # The parts of an id such as `unique_id,ds` are the series and the date as well.
    parts = search.listed(options.id)
    named = search.listed(options.date, options.series, options.origin, options.horizon, options.fold)
    if len(parts) > 1:
        free = {*search.free, *(column for column in parts if column not in named)}
        search.free = [column for column in search.columns if column in free]
    implied = _implied_columns(search, truth)
    search.take(parts)
    return _unless_too_fine(search, implied)


def _unless_too_fine(search: Search, implied: dict[str, Columns]) -> dict[str, Columns]:
    """Returns the columns, or none if a series has several times in a second. Raises if they are needed."""
    options = search.options
    date_columns = implied.get("date") or search.listed(options.date)
    if not may_be_finer(date_columns) or (dates := _dates_in(date_columns, search)) is None:
        return implied
    keys = [column for option, columns in implied.items() if option != "date" for column in columns]
    keys += search.listed(options.series, options.origin, options.horizon)
    if not share_a_second(date_columns[0], dates.seconds, keys):
        return implied
    name = date_columns[0].name
    if options.has_training or options.series or options.origin or options.horizon:
        raise InputError("regression.errors.fine_times", file=search.table.file, column=name)
    search.log.note("fine_times", column=name)
    return implied if options.date else {}


def _implied_columns(search: Search, truth: ColumnProfile) -> dict[str, Columns]:
    """Returns the free columns that fit those options, and takes them."""
    options = search.options
    implied = implied_by(search, date=_date_columns)
    date_columns = implied.get("date") or search.listed(options.date)
    if not date_columns:  # there are none, or they are in the truth's own file
        return implied
    if not (options.origin or options.horizon):
        origin = implied_by(search, origin=lambda search: _origin_column(search, date_columns))
        implied |= origin or implied_by(search, horizon=_horizon_column)
    apart = (
        implied.get("origin") or implied.get("horizon") or search.listed(options.origin or options.horizon)
    )

    def series_by_values() -> Columns:
        candidates = series.candidates(search)
        dates = _dates_in(date_columns, search) if candidates else None
        return series.by_values(search, candidates, dates.seconds, apart, truth) if dates else []

    return implied | implied_by(search, series=lambda search: series.by_name(search) or series_by_values())


def _dates_in(columns: Columns, search: Search) -> Dates | None:
    """Returns each row's time, or None if some row has none. Raises a question if the format is unclear."""
    try:
        dates = parse_dates({c.name: c.stored.series for c in columns}, search.options.date_order)
    except Question:
        raise
    except InputError:
        return None
    return None if (dates.seconds == NONE).any() else dates


def _date_columns(search: Search) -> Columns:
    """Returns one column of dates, or the parts of one if it takes them to tell rows apart; or else steps."""
    filled = [c for c in loaded(filter(_may_hold_times, search.free)) if c.filled == len(c.stored)]
    dated = [column for column in filled if column.is_date or _is_numbered_date(column, search)]
    dated = [column for column in dated if names.mentions(column.heading, "date", "step")] or dated
    keys = [*series.by_name(search), *search.listed(search.options.origin)]
    keys += search.named(lambda name: name == "cutoff")
    by_name = {column.heading: column for column in search.free}
    parts = [by_name[name] for name in date_parts(by_name)]
    needs_parts = parts and not any(column.is_unique for column in dated)
    if needs_parts and tell_rows_apart([*parts, *keys]) and _spell_calendar_dates(parts, search):
        return parts
    if len(dated) > 1 and not _order_rows_alike(dated, search):
        search.log.note("dates_unclear", columns=cells.some(column.name for column in dated))
        return []
    if dated:
        return dated[:1]
    counters = [column for column in filled if _counts_steps(column, search)]
    # Numbered dates repeat where there are several series or origins, and `--train` needs some dates.
    if keys or (search.options.has_training and not counters):
        dated = [column for column in filled if column.is_numeric and _dates_in([column], search)]
    return (dated or counters)[:1]


def _spell_calendar_dates(parts: Columns, search: Search) -> bool:
    """Returns whether the parts make dates, and their year does not run on past December as a fiscal one."""
    dates = _dates_in(parts, search)
    if dates is None:
        return False
    months = pl.Series(dates.seconds.astype("M8[s]").astype("M8[M]").view(np.int64))
    steps = np.diff(months.unique(maintain_order=True))
    return not ((steps % _MONTHS == 1).all() and (steps < 0).any())


def _may_hold_times(column: ColumnProfile) -> bool:
    """Returns whether the column's name or its values nominate it as the date."""
    if names.mentions(column.heading, "origin", "horizon"):
        return False
    if names.mentions(column.heading, "date", "step") or column.heading == "t" or column.has_iso_dates:
        return True
    # Under another name, dates in another form count only if every row has its own.
    if _has_compact_dates(column):
        return True
    if column.may_be_numeric or not column.may_be_unique:
        return False
    return is_dates(pl.Series(column.first_values)) and column.is_unique


def _has_compact_dates(column: ColumnProfile) -> bool:
    """Returns whether its values are like 20250131, and unlike ids that merely count up."""
    are_alike = column.may_be_unique and all(map(_COMPACT_DATE.fullmatch, column.first_values))
    return are_alike and column.is_unique and not column.is_id


def _is_numbered_date(column: ColumnProfile, search: Search) -> bool:
    """Returns whether numbers are named or written as dates, and never repeat as a car's year does."""
    is_nominated = names.mentions(column.heading, "date") or _has_compact_dates(column)
    if not (column.is_numeric and is_nominated and column.is_unique):
        return False
    try:
        dates = _dates_in([column], search)
    except Question:  # it is asked when they are loaded
        return True
    return dates is not None and not dates.numbered


def _order_rows_alike(columns: Columns, search: Search) -> bool:
    dates = filter(None, (_dates_in([column], search) for column in columns))
    first, *others = (np.unique(one.seconds, return_inverse=True)[1] for one in dates)
    return all(np.array_equal(first, ranks) for ranks in others)


def _counts_steps(column: ColumnProfile, search: Search) -> bool:
    """Returns whether it numbers consecutive periods, or names consecutive months."""
    if column.is_numeric or not column.is_unique:
        return column.is_counter
    dates = _dates_in([column], search) if column.filled <= _MONTHS else None
    return dates is not None and int(np.ptp(dates.seconds)) + 1 == column.filled > 2


def _origin_column(search: Search, date_columns: Columns) -> Columns:
    """Returns a column named as the origin, with times of the dates' kind and none later than its row's."""
    named = search.named(lambda name: names.mentions(name, "origin"))
    dates = _dates_in(date_columns, search) if named else None
    if dates is None:
        return []
    for column in named:
        try:
            origins = _dates_in([column], search)
        except Question:  # the dates will settle the format
            return [column]
        if origins and origins.numbered == dates.numbered and (origins.seconds <= dates.seconds).all():
            return [column]
    return []


def _horizon_column(search: Search) -> Columns:
    """Returns a column that is named as the horizon and holds whole steps ahead."""
    for column in search.named(lambda name: names.says_only(name, "horizon", "step", "forecast")):
        if not column.is_numeric or column.is_fractional or column.filled < len(column.stored):
            continue
        low, high = column.range
        may_be_height = column.heading.casefold() == "h" and low > 1  # steps ahead begin at once
        if low >= 0 and high <= limits.HORIZON and not may_be_height:
            return [column]
    return []
