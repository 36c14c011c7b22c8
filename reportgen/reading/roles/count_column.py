"""The column of a table that is already counted."""

import re

from reportgen.errors import InputError
from reportgen.reading import names
from reportgen.reading.roles.search import Search
from reportgen.reading.values.sample import Sample

_WIDEST_COUNTED = 6
_FEW_LABELS = 20
_WHOLE = re.compile(r"[0-9]+([.,]0+|([., ][0-9]{3})*)")


def _holds_counts(sample: Sample, column: int) -> bool:
    """Thousands separators pass here, and are refused by line when the column is read."""
    name = sample.header[column]
    if not (
        names.mentions(name, "count") and names.consists_of(name, "count", "filler") and sample.first(column)
    ):
        return False
    whole = sample.all_values(column, _WHOLE.fullmatch) or (
        sample.is_numeric(column) and not sample.is_continuous(column)
    )
    return whole and not (column == 0 and sample.is_index(column))


def count_column(search: Search, truth: int, preds: list[int]) -> int | None:
    """A column such as R's Freq, in a table that has each combination of its other values once."""
    sample = search.sample
    count = next((column for column in search.free if _holds_counts(sample, column)), None)
    others = [column for column, name in enumerate(sample.header) if name and column != count]
    if count is None or not 0 < len(others) <= _WIDEST_COUNTED or not sample.all_distinct(others):
        return None
    rows, labels = len(sample.crossed(*others)), len(search.labels(truth))
    beside = [column for column in others if column not in (truth, *preds)]
    # With so many labels, rows may all differ by chance.
    by_chance = (
        labels > _FEW_LABELS and rows < 3 * labels and names.mentions(sample.header[count], "quantity")
    )
    if not (beside or by_chance):
        return count
    are_groups = all(not sample.is_continuous(one) and 2 * len(sample.values(one)) <= rows for one in beside)
    if are_groups and not (search.options.truth and search.options.pred):
        named = {"column": sample.name(count), "truth": sample.name(truth)}
        raise InputError("reading.errors.maybe_counted", file=sample.file, **named)
    search.log.finding("maybe_counted", "warning", column=sample.name(count))
    return None
