"""A column such as R's `Freq`, which says how many cases each row stands for."""

from reportgen.errors import Question
from reportgen.reading import names
from reportgen.reading.roles.models import Model
from reportgen.reading.roles.relations import tell_rows_apart
from reportgen.reading.roles.search import Columns, Search, reading
from reportgen.reading.values.profiles import FEW_VALUES, ColumnProfile, loaded

_MOST_COLUMNS = 8  # a wider table lists cases


def count_column(search: Search, truth: ColumnProfile, models: list[Model]) -> Columns:
    """Returns the counts of a table that has each combination of its other values once. Asks if in doubt."""
    if search.truth_columns or len(search.columns) > _MOST_COLUMNS:
        return []
    used = [truth, *(model.pred for model in models if model.pred)]
    named = list(filter(_holds_counts, search.named(lambda name: names.says_only(name, "count"))))
    count = named[0] if named else _unnamed_count(search, used)
    if count is None:
        return []
    others = [column for column in loaded(search.columns) if column is not count and not column.is_id]
    beside = [column for column in others if column not in used]
    if not tell_rows_apart(others) or any(column.is_fractional or column.is_unique for column in beside):
        return []
    # Among many labels, the rows may all differ by chance.
    is_sure = not names.mentions(count.heading, "quantity") or truth.has_at_most(FEW_VALUES)
    has_ids = any(column.is_id and column.heading for column in search.free)
    if named and is_sure and not (beside or has_ids):
        return [count]
    if search.options.truth and search.options.pred:
        search.log.finding("maybe_counted", "warning", column=count.name)
        return []
    readings = [reading(count=count), search.as_feature(count)]
    raise Question("reading.questions.count", readings, file=search.table.file, column=count.name)


def _unnamed_count(search: Search, used: Columns) -> ColumnProfile | None:
    """Returns the only other column of a table with about as many rows as a confusion matrix has cells."""
    if len(used) != 2:
        return None
    truth, prediction = used
    if not 0 < 2 * len(truth.labels) <= truth.filled <= len(truth.labels) * len(prediction.labels):
        return None
    others = search.without_ids()
    if len(others) != 1 or names.parse(others[0].heading).role in ("score", "pred"):
        return None
    return others[0] if _holds_counts(others[0]) and others[0].range[1] > 1 else None


def _holds_counts(column: ColumnProfile) -> bool:
    """Returns whether it holds whole numbers. Thousands separators are refused when it is loaded."""
    is_whole = not column.is_fractional or column.amounts.is_ambiguous
    return column.is_numeric and is_whole and not (column.position == 0 and column.is_counter)
