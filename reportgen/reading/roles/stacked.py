"""Several runs stacked in one table, which must not be pooled."""

import re

import polars as pl

from reportgen.errors import Question, Reading
from reportgen.reading import cells, limits, names
from reportgen.reading.roles.relations import fits, holds_labels
from reportgen.reading.roles.search import Columns, Search
from reportgen.reading.values.profiles import ColumnProfile, loaded

_FEWEST_ROWS = 10  # in a run
_MOST_TRIED = 20
_RATIO = re.compile(r"([0-9]{1,2}) ?[:/] ?([0-9]{1,2})")


def ask_if_stacked(search: Search, truth: ColumnProfile) -> None:
    """Raises a question if a column that the user gave no role seems to tell several runs apart."""
    if truth not in search.columns:
        return
    grouped = search.listed(*search.options.by)
    unused = [c for c in (*search.free, *search.possible_settings) if c.heading and c not in grouped]
    unused = [column for column in unused if not names.mentions(column.heading, "fold")]
    nominated = loaded(column for column in unused if _is_nominated(column))
    factors = _tuned_settings(search, unused) or [
        c for c in nominated if _has_levels(c) and _parts_runs(c, truth)
    ]
    if not factors:
        return
    # Beside one factor, any column that parts the rows into the same truth again is another.
    factors += [c for c in loaded(unused[:_MOST_TRIED]) if _has_levels(c) and _repeats_truth(c, truth)]
    factors = [column for column in search.columns if column in factors]
    scenario = ",".join(filter(None, [search.options.scenario, *(column.argument for column in factors)]))
    examples = {column.name: column.examples for column in factors}
    readings = [Reading({"scenario": scenario}, examples, "compare"), search.as_feature(*factors)]
    columns = [column.name for column in factors]
    raise Question("reading.questions.stacked", readings, file=search.table.file, columns=columns)


def _tuned_settings(search: Search, unused: Columns) -> Columns:
    """Returns the settings that caret or tidymodels tried, if each row is listed once for each."""
    keys = [
        column for column in search.columns if column.heading in cells.VOCABULARY["columns"]["resampling"]
    ]
    if search.options.scenario or not any(column.heading in ("rowIndex", ".row") for column in keys):
        return []
    if not pl.DataFrame({column.name: column.stored.series for column in loaded(keys)}).is_duplicated().any():
        return []
    others = loaded(column for column in unused if column not in keys and column.heading != "weights")
    return list(filter(_has_levels, others))


def _is_nominated(column: ColumnProfile) -> bool:
    name, values = column.heading, column.first_values
    is_named = names.mentions(name, "run", "setting") and names.consists_of(name, "run", "setting", "filler")
    return is_named or (bool(values) and all(map(_names_a_run, values)))


def _names_a_run(value: str) -> bool:
    """Returns whether a value is like SVM or 80:20."""
    if ratio := _RATIO.fullmatch(value):
        return int(ratio[1]) + int(ratio[2]) == 100
    return len(names.words(value)) <= 4 and names.mentions(value, "algorithm")


def _has_levels(column: ColumnProfile) -> bool:
    return column.has_at_most(limits.MODELS) and column.distinct > 1


def _parts_runs(column: ColumnProfile, truth: ColumnProfile) -> bool:
    """Returns whether the rows of each of the column's values may be a run of their own."""
    by_values = bool(column.labels) and all(map(_names_a_run, column.labels))
    is_named = names.mentions(column.heading, "run", "setting")
    if not (by_values or is_named) or (not truth.is_numeric and fits(truth, column)):
        return False
    counts = _truth_counts(column, truth)
    sizeable = counts.group_by("level").agg(pl.sum("len")).filter(pl.col("len") >= _FEWEST_ROWS)
    if sizeable.height < 2:
        return _repeats_truth(column, truth)
    if by_values or names.mentions(column.heading, "run"):
        return True
    if holds_labels(truth):
        # Classes recur in any group of rows, so they cannot tell a car's model from a classifier.
        return names.mentions(column.heading, "method") or _repeats_truth(column, truth)
    # Runs on the same rows share their true values, which tells little if those recur within a run anyway.
    shared = counts.filter(pl.col("truth").is_duplicated())
    are_shared = bool(2 * shared["len"].sum() > counts["len"].sum())
    are_telling = 2 * counts.height > counts["len"].sum() or names.mentions(column.heading, "method")
    return (are_shared and are_telling) or _repeats_truth(column, truth)


def _repeats_truth(column: ColumnProfile, truth: ColumnProfile) -> bool:
    """Returns whether every level has enough rows, with the very same true values as another level."""
    counts = _truth_counts(column, truth).sort("truth")
    levels = counts.group_by("level").agg("truth", "len", rows=pl.sum("len"), values=pl.len())
    is_sizeable = (levels["rows"] >= _FEWEST_ROWS) & (levels["values"] > 1)
    return bool((is_sizeable & levels.select("truth", "len").is_duplicated()).all())


def _truth_counts(column: ColumnProfile, truth: ColumnProfile) -> pl.DataFrame:
    """Returns, for each level, how many rows hold each true value."""
    true = truth.stored.coded.codes if holds_labels(truth) or not truth.is_numeric else truth.numbers
    return pl.DataFrame({"level": column.stored.coded.codes, "truth": true}).group_by("level", "truth").len()
