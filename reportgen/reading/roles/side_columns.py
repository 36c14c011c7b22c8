"""Columns of folds and samples, which need no option in any task."""

from collections.abc import Callable

from reportgen.errors import Question
from reportgen.reading import names
from reportgen.reading.roles.search import Columns, Search, reading
from reportgen.reading.values.profiles import FEW_VALUES, ColumnProfile, loaded
from reportgen.reading.values.samples import flagged, kind_of

_MOST_FOLDS = 100
_MOST_SAMPLES = 2 * FEW_VALUES


def folds_and_samples(search: Search) -> dict[str, Columns]:
    """Returns the columns that `--fold` and `--sample` would name, by option."""
    search.take(search.listed(*search.options.inputs))
    return implied_by(search, fold=_fold_column, sample=_sample_column)


def implied_by(search: Search, **finders: Callable[[Search], Columns]) -> dict[str, Columns]:
    """Returns and takes the columns that each option's finder gives, unless the user gave that option."""
    implied = {}
    for option, finder in finders.items():
        if not getattr(search.options, option) and (columns := finder(search)):
            implied[option] = columns
            search.take(columns)
    return implied


def _fold_column(search: Search) -> Columns:
    named = search.named(lambda name: names.says_only(name, "fold"))
    grouped = search.listed(*search.options.by)
    return [c for c in named if c not in grouped and c.has_at_most(_MOST_FOLDS) and c.distinct > 1][:1]


def _sample_column(search: Search) -> Columns:
    """Returns a column in which training rows stand beside others. Asks if they may be departments."""
    for column in loaded(filter(_may_hold_samples, search.free)):
        values = column.labels if column.has_at_most(_MOST_SAMPLES) else []
        kinds = set(map(kind_of, flagged(column.heading, values) or values))
        is_named, known = names.mentions(column.heading, "split"), kinds - {"other"}
        if len(kinds) < 2 or ("other" in kinds and not is_named):
            continue
        is_everyday = all(names.consists_of(value, "everyday_sample") for value in values)
        if (len(known) > 1 or "train" in known) and (is_named or not is_everyday):
            return [column]
        readings = [reading(sample=column), search.as_feature(column)]
        raise Question("reading.questions.sample", readings, file=search.table.file, column=column.name)
    return []


def _may_hold_samples(column: ColumnProfile) -> bool:
    values = column.first_values
    if names.mentions(column.heading, "split") or flagged(column.heading, ["1"]):
        return len(values) <= _MOST_SAMPLES
    return bool(values) and all(kind_of(value) != "other" for value in values)
