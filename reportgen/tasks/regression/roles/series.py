"""The columns that tell a forecast's series apart."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import polars as pl

from reportgen.errors import Question, Reading
from reportgen.reading import cells, names
from reportgen.reading.roles import nominees
from reportgen.reading.roles.search import Columns, Search
from reportgen.reading.values.profiles import ColumnProfile, loaded
from reportgen.stats.arrays import Codes, Floats

Key = Sequence[ColumnProfile]  # the columns that together name a series
_MOST_TRIED = 8
_MOST_KEY_COLUMNS = 3
_FEWEST_DATES = 3  # of the average series
_CLOCK_TIES = 1 / 24  # of the rows: an hour that comes twice when the clocks go back


def by_name(search: Search) -> Columns:
    """Returns the columns of `--series`, or else one such as `unique_id` that means nothing else."""
    if search.options.series:
        return search.listed(search.options.series)
    named = search.named(lambda name: names.says_only(name, "series"))
    return [column for column in named if search.options.has_training or not column.is_unique][:1]


def candidates(search: Search) -> Columns:
    """Returns the columns that could name series, the user's own first."""
    given = search.listed(*search.options.by, search.options.cluster)
    others = [c for c in search.free if c.heading and not any(map(cells.is_fractional, c.first_values))]
    others = [c for c in others if not (nominees.is_output(c.heading) or nominees.is_aside(c.heading))]
    others.sort(key=lambda column: (not names.mentions(column.heading, "series_of"), column.may_be_numeric))
    columns = dict.fromkeys([*given, *others])
    tried = [c for c in columns if not names.mentions(c.heading, "date", "step", "cycle")][:_MOST_TRIED]
    return [c for c in loaded(tried) if not (c.is_fractional or c.is_unique or c.distinct < 2)]


def by_values(
    search: Search, candidates: Columns, seconds: Codes, apart: Columns, truth: ColumnProfile
) -> Columns:
    """Returns the fewest columns within which no date repeats. `apart` tell forecasts of one date apart."""
    frame = pl.DataFrame({str(c.position): c.stored.coded.codes for c in (*candidates, *apart)})
    frame = frame.with_columns(date=pl.Series(seconds).rank("dense"))
    given = search.listed(*search.options.by, search.options.cluster)

    def ties(key: Key) -> int:
        return frame.height - frame.n_unique(["date", *_headings([*key, *apart])])

    if ties([]) <= _CLOCK_TIES * frame.height:
        named = [c for c in candidates if c in given or names.mentions(c.heading, "series_of")]
        named = [] if search.truth_columns else named
        keys: list[Key] = [(c,) for c in named if _parts_levels(c, seconds, truth.numbers)]
        return _only_key(search, frame, keys, given)
    for size in range(1, _MOST_KEY_COLUMNS + 1):
        tied = {key: ties(key) for key in combinations(candidates, size)}
        fewest = min([_CLOCK_TIES * frame.height, *tied.values()])
        if keys := [key for key in tied if tied[key] <= fewest and _is_panel(frame, key, search)]:
            return _only_key(search, frame, keys, given)
    return []


def _headings(columns: Key) -> list[str]:
    return [str(column.position) for column in columns]


def _is_panel(frame: pl.DataFrame, key: Key, search: Search) -> bool:
    """Returns whether the key's values have most of the dates that they span, as features do not."""
    date = pl.col("date")
    series = frame.group_by(_headings(key)).agg(dates=date.n_unique(), span=date.max() - date.min() + 1)
    dates, span = series["dates"].sum(), series["span"].cast(pl.Int64).sum()
    return 2 * dates > span and bool(search.options.has_training or dates >= _FEWEST_DATES * series.height)


def _parts_levels(column: ColumnProfile, seconds: Codes, truth: Floats) -> bool:
    """Returns whether the truth moves less than half as much within its values as from row to row."""
    codes = column.stored.coded.codes
    by_time, by_series = np.argsort(seconds, kind="stable"), np.lexsort((seconds, codes))
    within = np.abs(np.diff(truth[by_series]))[np.diff(codes[by_series]) == 0]
    overall = np.abs(np.diff(truth[by_time]))
    within, overall = within[np.isfinite(within)], overall[np.isfinite(overall)]
    return 2 * len(within) > len(overall) and bool(2 * within.mean() < overall.mean())


def _only_key(search: Search, frame: pl.DataFrame, keys: Sequence[Key], given: Columns) -> Columns:
    """Returns the one key, or asks. Keys that part the rows alike, as a code and its name do, are one."""
    keys = [key for key in keys if set(key) <= set(given)] or keys

    def count(columns: Key) -> int:
        return frame.n_unique(list(dict.fromkeys(_headings(columns))))

    different: list[Key] = []
    for key in keys:
        if not any(count(key) == count(other) == count([*key, *other]) for other in different):
            different.append(key)
    if len(different) < 2:
        return list(different[0]) if different else []
    readings = [
        Reading({"series": ",".join(c.argument for c in key)}, {c.name: c.examples for c in key})
        for key in different
    ]
    columns = [", ".join(column.name for column in key) for key in different]
    raise Question("reading.questions.series", readings, file=search.table.file, columns=columns)
