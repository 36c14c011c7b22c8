"""Several runs stacked in one table, which must not be pooled."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from reportgen.errors import Question, Reading
from reportgen.reading import cells, limits, names
from reportgen.reading.roles.relations import fits, holds_labels
from reportgen.reading.roles.search import Columns, Search
from reportgen.reading.roles.side_columns import ROW_NUMBERS, names_samples, resampling_columns
from reportgen.reading.values.data import Kind
from reportgen.reading.values.profiles import ColumnProfile, loaded

_FEWEST_ROWS = 10  # in a run
_MOST_TRIED = 20
_RATIO = re.compile(r"([0-9]{1,2}) ?[:/] ?([0-9]{1,2})")


def ask_if_stacked(search: Search, truth: ColumnProfile, kind: Kind) -> None:
    """Raises a question if a column that the user gave no role seems to tell several runs apart."""
    if truth not in search.columns:
        return
    grouped = search.listed(*search.options.by)
    unused = [c for c in (*search.free, *search.possible_settings) if c.heading and c not in grouped]
    # Horizons and origins repeat the truth too, but they are the forecasts of one model.
    within_a_run = ("fold", "horizon", "origin", "step") if kind == "amount" else ("fold",)
    unused = [column for column in unused if not names.mentions(column.heading, *within_a_run)]
    folds = resampling_columns(search, truth)
    unused = [column for column in unused if column not in folds and not names_samples(column)]
    factors = _tuned_settings(search, unused, folds)
    if not factors:
        factors = [
            c for c in loaded(filter(_is_nominated, unused)) if _has_levels(c) and _parts_runs(c, truth)
        ]
    if known := [*search.listed(search.options.scenario), *factors]:
        factors += [c for c in _possible_factors(unused, limits.MODELS) if _repeats_truth(c, truth, known)]
    else:
        factors = _unnamed_factors(unused, truth)
    if not factors:
        return
    factors = [column for column in search.columns if column in factors]
    scenario = ",".join(filter(None, [search.options.scenario, *(column.argument for column in factors)]))
    examples = {column.name: column.examples for column in factors}
    readings = [Reading({"scenario": scenario}, examples, "compare"), search.as_feature(*factors)]
    columns = [column.name for column in factors]
    raise Question("reading.questions.stacked", readings, file=search.table.file, columns=columns)


def _possible_factors(unused: Columns, most_levels: int) -> Columns:
    """Returns the columns that have several levels, and no more than `most_levels` in the first rows."""
    few = [c for c in unused if not c.may_be_unique and len(c.first_values) <= most_levels]
    return list(filter(_has_levels, loaded(few[:_MOST_TRIED])))


def _unnamed_factors(unused: Columns, truth: ColumnProfile) -> Columns:
    """Returns the columns, under any name, that list the same cases once for each of their values."""
    if all(column.may_be_unique for column in unused):
        return []
    # Each true value of k such runs occurs a multiple of k times, so most files need no further column read.
    runs = int(np.gcd.reduce(_true_values(truth).unique_counts().to_numpy()))
    factors = [c for c in _possible_factors(unused, runs) if _repeats_truth(c, truth)] if runs > 1 else []
    if not (factors and holds_labels(truth)):
        return factors
    # Groups of a balanced design have the same classes too, and a subject may have a row in each.
    keys = loaded([c for c in unused if not names.mentions(c.heading, "subject")][:_MOST_TRIED])
    return [factor for factor in factors if any(_names_cases(key, factor, truth) for key in keys)]


def _names_cases(key: ColumnProfile, factor: ColumnProfile, truth: ColumnProfile) -> bool:
    """Returns whether the key, such as an id, lists the same cases once in each level of the factor."""
    codes = {"key": key, "level": factor, "truth": truth}
    rows = pl.DataFrame({role: column.stored.coded.codes for role, column in codes.items()})
    cases, listings = rows.n_unique(["key", "truth"]), rows.n_unique(["key", "level"])
    return cases == key.distinct and listings == cases * factor.distinct and 2 * listings > rows.height


def _tuned_settings(search: Search, unused: Columns, folds: Columns) -> Columns:
    """Returns the settings that caret or tidymodels tried, if each row is listed once for each."""
    headings = cells.VOCABULARY["columns"]["resampling"]
    keys = [column for column in search.columns if column.heading in headings or column in folds]
    if search.options.scenario or not any(column.heading in ROW_NUMBERS for column in keys):
        return []
    if not pl.DataFrame({column.name: column.stored.series for column in loaded(keys)}).is_duplicated().any():
        return []
    others = loaded(column for column in unused if column not in keys and column.heading != "weights")
    return list(filter(_has_levels, others))


def _is_nominated(column: ColumnProfile) -> bool:
    name, values = column.heading, column.first_values
    kinds = ("run", "setting", "repeat")
    is_named = names.mentions(name, *kinds) and names.consists_of(name, *kinds, "filler")
    return is_named or (bool(values) and all(map(_names_a_run, values)))


def _names_a_run(value: str) -> bool:
    """Returns whether a value is like SVM or 80:20."""
    if ratio := _RATIO.fullmatch(value):
        return int(ratio[1]) + int(ratio[2]) == 100
    return len(names.words(value)) <= 4 and names.mentions(value, "algorithm")


def _has_levels(column: ColumnProfile) -> bool:
    return column.has_at_most(limits.MODELS) and column.distinct > 1


def _parts_runs(column: ColumnProfile, truth: ColumnProfile) -> bool:
    """Returns whether each value of the column may mark a separate run."""
    if names.says_only(column.heading, "repeat"):
        return _repeats_truth(column, truth)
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


def _repeats_truth(
    column: ColumnProfile, truth: ColumnProfile, factors: Sequence[ColumnProfile] = ()
) -> bool:
    """Returns whether every level has enough rows, with the very same true values as another level.

    With `factors`, that is asked within each of their runs that has several levels.
    """
    counts = _truth_counts(column, truth, factors).sort("truth")
    levels = counts.group_by("run", "level").agg("truth", "len", rows=pl.sum("len"), values=pl.len())
    levels = levels.filter(pl.col("run").is_duplicated())
    is_sizeable = (levels["rows"] >= _FEWEST_ROWS) & (levels["values"] > 1)
    is_repeated = levels.select("run", "truth", "len").is_duplicated()
    return not levels.is_empty() and bool((is_sizeable & is_repeated).all())


def _truth_counts(
    column: ColumnProfile, truth: ColumnProfile, factors: Sequence[ColumnProfile] = ()
) -> pl.DataFrame:
    """Returns, for each level within each run of the factors, how many rows hold each true value."""
    rows = pl.DataFrame({"level": column.stored.coded.codes, "truth": _true_values(truth)})
    codes = [pl.Series(str(factor.position), factor.stored.coded.codes) for factor in factors]
    run = pl.struct(codes).rank("dense") if codes else pl.lit(0)
    return rows.with_columns(run=run).group_by("run", "level", "truth").len()


def _true_values(truth: ColumnProfile) -> pl.Series:
    """Returns each row's true number, or the code of its label."""
    return pl.Series(truth.stored.coded.codes if holds_labels(truth) else truth.numbers)
