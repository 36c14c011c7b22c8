"""Columns of folds, repeats and samples, which need no option in any task."""

from collections.abc import Callable
from string import digits

import polars as pl

from reportgen.errors import Question
from reportgen.reading import names
from reportgen.reading.roles.relations import crosstab
from reportgen.reading.roles.search import Columns, Search, reading
from reportgen.reading.values.profiles import FEW_VALUES, ColumnProfile, loaded
from reportgen.reading.values.samples import flagged, kind_of

ROW_NUMBERS = ("rowIndex", ".row")  # as caret and tidymodels call a tested row
_MOST_FOLDS = 100
_MOST_SAMPLES = 2 * FEW_VALUES


def folds_and_samples(search: Search, truth: ColumnProfile | None = None) -> dict[str, Columns]:
    """Returns the columns that `--fold` and `--sample` would name, by option.

    Given the truth, it also finds the ids of rows that several folds or repeats test.
    """
    search.take(search.listed(*search.options.inputs))
    implied = implied_by(search, fold=_fold_columns, sample=_sample_column)
    if truth is None or search.options.cluster or search.truth_columns:
        return implied
    if "fold" in implied or search.options.fold:
        return implied | implied_by(search, id=lambda search: _retested_ids(search, truth))
    if _numbering(search, "repeat"):
        return implied | implied_by(search, cluster=lambda search: _retested_ids(search, truth))
    return implied


def resampling_columns(search: Search, truth: ColumnProfile) -> Columns:
    """Returns the columns of folds and repeats that the intervals will allow for."""
    repeats = _numbering(search, "repeat")
    are_tied = repeats and (search.options.cluster or _retested_ids(search, truth))
    return _fold_columns(search) or (repeats if are_tied else [])


def implied_by(search: Search, **finders: Callable[[Search], Columns]) -> dict[str, Columns]:
    """Returns and takes the columns that each option's finder gives, unless the user gave that option."""
    implied = {}
    for option, finder in finders.items():
        if not getattr(search.options, option) and (columns := finder(search)):
            implied[option] = columns
            search.take(columns)
    return implied


def _fold_columns(search: Search) -> Columns:
    """Returns the column of folds, after any column that numbers the repeats of the cross-validation."""
    folds, repeats = _numbering(search, "fold"), _numbering(search, "repeat")
    if not folds:
        return []
    # An `iteration` may only count the folds again.
    return [*(c for c in repeats if not len(crosstab(c, *folds)) == c.distinct == folds[0].distinct), *folds]


def _numbering(search: Search, kind: str) -> Columns:
    """Returns the first column that numbers folds or repeats, by its heading or by values such as `Fold1`."""

    def is_named(column: ColumnProfile) -> bool:
        stems = (value.rstrip(digits) for value in column.first_values)
        has_such_values = bool(column.first_values) and all(names.says_only(stem, kind) for stem in stems)
        return has_such_values or names.says_only(column.heading, kind)

    grouped = search.listed(*search.options.by)
    named = loaded(column for column in search.free if column not in grouped and is_named(column))
    return [column for column in named if column.has_at_most(_MOST_FOLDS) and column.distinct > 1][:1]


def _retested_ids(search: Search, truth: ColumnProfile) -> Columns:
    """Returns a column of ids that recur, each always with the same truth."""
    for column in search.named(lambda name: names.says_only(name, "id", "subject") or name in ROW_NUMBERS):
        rows = pl.DataFrame({"id": column.stored.coded.codes, "truth": truth.stored.coded.codes})
        if column.filled == rows.height > column.distinct == rows.n_unique():
            return [column]
    return []


def warn_of_repeated_subjects(search: Search) -> None:
    """Logs a finding if a column such as `patient_id` repeats, and nothing tells the intervals so."""
    options = search.options
    if options.id or options.cluster or options.scenario:
        return
    named = [c for c in search.free if names.says_only(c.heading, "id", "subject")]
    # A column whose first rows all differ is not read, since in a large file that takes long.
    for column in loaded(c for c in named if names.mentions(c.heading, "subject") and not c.may_be_unique):
        if 1 < column.distinct < column.filled:
            sizes = {"rows": column.filled, "distinct": column.distinct}
            search.log.finding("repeated_subjects", "warning", column=column.name, **sizes)
            return


def _sample_column(search: Search) -> Columns:
    """Returns a column in which training rows stand beside others. Asks if they may be departments."""
    for column in loaded(filter(_may_hold_samples, search.free)):
        values = column.labels if column.has_at_most(_MOST_SAMPLES) else []
        values = flagged(column.heading, values) or values
        kinds = set(map(kind_of, values))
        is_named, known = names.mentions(column.heading, "split"), kinds - {"other"}
        if len(kinds) < 2 or ("other" in kinds and not is_named):
            continue
        is_everyday = all(names.consists_of(v, "everyday_sample") for v in values if kind_of(v) != "other")
        is_sure = not is_everyday or (is_named and "other" not in kinds)
        if is_sure and (len(known) > 1 or "train" in known):
            return [column]
        readings = [reading(sample=column), search.as_feature(column)]
        raise Question("reading.questions.sample", readings, file=search.table.file, column=column.name)
    return []


def _may_hold_samples(column: ColumnProfile) -> bool:
    if names.mentions(column.heading, "split") or flagged(column.heading, ["1"]):
        return len(column.first_values) <= _MOST_SAMPLES
    return names_samples(column)


def names_samples(column: ColumnProfile) -> bool:
    """Returns whether the column's first values are all words such as train and test."""
    return bool(column.first_values) and all(kind_of(value) != "other" for value in column.first_values)
