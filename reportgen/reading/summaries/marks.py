"""The cells whose words say that their rows may be summaries."""

import re
from collections.abc import Sequence
from functools import cached_property

import polars as pl

from reportgen.frozen import Frozen
from reportgen.reading import cells, names
from reportgen.reading.formats.table import Indices, Row
from reportgen.reading.values import columns
from reportgen.reading.values.profiles import ColumnProfile
from reportgen.reading.values.scan import Scan

SIDE_COLUMNS = 30  # the leftmost, which are searched for such words
_MOST_MARKS = 1000
_WORDS = cells.VOCABULARY["rows"]


def _any_of(phrases: Sequence[str]) -> str:
    return "|".join(phrase.replace(" ", "[ _-]{0,3}") for phrase in phrases)


# A short cell with such a word, as in `Nilai Rata - Rata` or Excel's `North Total`.
_ANY_WORD = _any_of([*_WORDS["totals"], *_WORDS["statistics"], *_WORDS["metrics"]])
_MARK = rf"(?i)^(?:.{{0,25}}\W)?(?:{_ANY_WORD})(?:\W.{{0,30}})?$"
# For a search of a whole file, which is many times quicker with few words, each case spelled out.
_SPELLINGS = [case(word) for word in _WORDS["anywhere"] for case in (str.lower, str.title, str.upper)]
HINT = rf"(?-u:\b)(?:{'|'.join(_SPELLINGS)})(?-u:\b)"


class Mark(Frozen, eq=False):
    text: str
    rows: Indices
    column: ColumnProfile

    @property
    def has_word(self) -> bool:
        """Whether it has a summary's word, and is not just some text among row numbers."""
        return names.mentions(self.text, "totals", "statistics", "metrics")

    @property
    def is_total(self) -> bool:
        return names.mentions(self.text, "totals")

    @cached_property
    def summary_words(self) -> set[str]:
        """Its words that make it a mark: the `total` of `North Total`."""
        parts = names.words(self.text)
        return set(parts) - set(names.without(parts, "totals", "statistics", "metrics"))

    @cached_property
    def is_metric(self) -> bool:
        """Whether it is like `Accuracy` or `RMSE`, which only close a table."""
        return names.mentions(self.text, "metrics") and not names.mentions(self.text, "totals", "statistics")

    @property
    def is_bare(self) -> bool:
        """Whether the cell says nothing else, as `Total` does and `Total Recall` does not."""
        kinds = ("totals", "statistics") if self.is_total else ("statistics", "metrics")
        return names.consists_of(self.text, *kinds, "filler")

    @property
    def is_exceptional(self) -> bool:
        """Whether it is a total or stands on one row. `Average` or `max` on many rows is a category."""
        return self.is_total or len(self.rows) == 1


def marks_in(column: ColumnProfile) -> list[Mark]:
    """Returns the column's texts that have a summary's word, each with its rows."""
    stored = column.stored
    if stored.values.dtype != pl.String:
        return []
    is_marked = stored.values.str.contains(_MARK)
    if _numbers_its_rows(column):  # among row numbers, any word or `25%` is a heading of some sort
        is_marked |= stored.values.str.contains(r"^\D+$|%$") & ~pl.Series(columns.is_empty(stored.values))
    texts = stored.values.filter(is_marked).unique().sort().head(_MOST_MARKS)
    rows = {text: stored.rows_with(stored.values.eq_missing(text).to_numpy()) for text in texts}
    # A column that holds such words on every row names a setting, such as the way that gaps were filled.
    if sum(map(len, rows.values())) == len(stored):
        return []
    return [Mark(cells.clean(text), rows[text], column) for text in texts]


def marks_at(column: ColumnProfile, rows: Indices) -> list[Mark]:
    """Returns the texts with a summary's word among these rows of a column, each with its rows of them."""
    texts = column.texts.gather(rows)
    is_marked = texts.str.contains(_MARK)
    texts, rows = texts.filter(is_marked), rows[is_marked.to_numpy()]
    distinct = texts.unique().sort().head(_MOST_MARKS)
    return [Mark(cells.clean(text), rows[(texts == text).to_numpy()], column) for text in distinct]


def _numbers_its_rows(column: ColumnProfile) -> bool:
    return (
        column.position == 0 and names.consists_of(column.heading or "no", "position") and column.is_numeric
    )


def _is_marked(row: Row) -> bool:
    return pl.Series(row[:SIDE_COLUMNS], dtype=pl.String).str.contains(_MARK).any()


def has_marked_end(scan: Scan) -> bool:
    """Returns whether a first or last row of a text or a sheet has such a word, or opens unlike the rest."""
    ends = [*scan.first_rows[:2], *list(scan.layout.tail.values())[-2:]]
    openings = {bool(re.search("[0-9]", row[0])) for row in ends if row and row[0]}
    return bool(scan.table.head) and (any(map(_is_marked, ends)) or len(openings) > 1)


def marked_tail(scan: Scan) -> list[int]:
    """Returns the rows that close the table with such a word. They may hide what its columns hold."""
    marked: list[int] = []
    for row, written in sorted(scan.layout.tail.items(), reverse=True):
        if not _is_marked(written):
            break
        marked.insert(0, row)
    return marked if len(marked) < scan.height else []
