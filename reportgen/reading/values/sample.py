"""What a table's columns hold, as far as is known.

An answer that rests on the first rows alone, and that a later row could overturn, is an assumption. The
sample keeps those, a survey checks them on every row, and from then on the answers hold for the whole table.
"""

from collections.abc import Callable, Sequence

import polars as pl

from reportgen.reading import cells, names
from reportgen.reading.formats.table import Table, vector_items
from reportgen.reading.layout.footer import TAIL_ROWS, Body, footer_length
from reportgen.reading.values.survey import UNREADABLE, Crossing, Parsed, Survey, Terms, Winner, crossed

_NUMBERS_TRIED = 30
_MANY_ROWS = 200  # so many different values in a row are ids or free text, whatever follows


class Sample:
    def __init__(self, table: Table) -> None:
        self.table, self.file, self.header = table, table.file, table.header
        rows = table.first_rows
        footer = footer_length(Body(len(table.header), rows), rows[-TAIL_ROWS:]) if table.head else 0
        self.rows = rows[: len(rows) - footer]
        self._first: dict[int, list[str]] = {}
        self._numeric: dict[int, bool] = {}
        self._later: dict[int, list[str]] = {}  # by surveyed column: the values that the first rows lack
        self._crossings: dict[Terms, Crossing] = {}
        self._assumed_columns: set[int] = set()
        self._assumed_crossings: set[Terms] = set()
        self._width = None if table.grows else len(table.header)
        self.revision = 0  # rises whenever an answer may have changed

    @property
    def has_assumptions(self) -> bool:
        return bool(self._assumed_columns or self._assumed_crossings or self._width is None)

    def survey(self) -> Survey:
        values = {column: dict.fromkeys(self.first(column)) for column in sorted(self._assumed_columns)}
        numeric = {column for column in values if self.first(column) and self.is_numeric(column)}
        return Survey(self.table, values, numeric, {terms: Crossing() for terms in self._assumed_crossings})

    def learn(self, survey: Survey) -> None:
        """From a survey that has seen every row."""
        later = {
            column: list(found)[len(set(self.first(column))) :] for column, found in survey.values.items()
        }
        self.revision += any(later.values()) or bool(survey.crossings) or self._width != len(self.header)
        self._later |= later
        self._crossings |= survey.crossings
        self._assumed_columns.clear()
        self._assumed_crossings.clear()
        self._width = len(self.header)

    def name(self, column: int) -> str:
        return self.table.name(column)

    def tag(self, column: int) -> names.Words:
        """The words of the column's name that tell which model or target it is about."""
        return names.parse(self.header[column]).rest

    def first(self, column: int) -> list[str]:
        """The column's cells in the first rows, without missing values. It assumes nothing of the rest."""
        if column not in self._first:
            self._first[column] = cells.present(row[column] for row in self.rows if column < len(row))
        return self._first[column]

    def values(self, column: int) -> list[str]:
        """Its distinct values. Of numbers that are not labels, only some that show their range."""
        self._assume(column)
        return list(dict.fromkeys([*self.first(column), *self._later.get(column, ())]))

    def all_values(self, column: int, test: Callable[[str], object]) -> bool:
        return all(map(test, dict.fromkeys(self.first(column)))) and all(map(test, self.values(column)))

    def all_within(self, column: int, low: float, high: float) -> bool:
        """Whether its numbers lie in a range, whose ends are among 0, 0.5 and 1. Percentages are shares."""
        first = self.first(column)[:_NUMBERS_TRIED]
        scale = 100 if "%" in self.header[column] + "".join(first[:1]) else 1

        def within(text: str) -> bool:
            number = cells.number(text)
            return number is None or low <= (number / scale if number > 1 else number) <= high

        if not all(map(within, first)):
            return False
        self._assume(column)
        return all(map(within, self._later.get(column, ())))

    def is_numeric(self, column: int) -> bool:
        if not self.first(column):
            return cells.mostly_numbers(self.values(column)[:_NUMBERS_TRIED])
        if column not in self._numeric:
            self._numeric[column] = cells.mostly_numbers(self.first(column)[:_NUMBERS_TRIED])
        return self._numeric[column]

    def is_continuous(self, column: int) -> bool:
        return self.is_numeric(column) and not self.all_values(column, lambda v: not cells.is_fractional(v))

    def is_flag(self, column: int) -> bool:
        def is_bit(value: str) -> bool:
            return cells.canonical(value).casefold() in ("0", "1", "true", "false")

        return self.all_values(column, is_bit) and bool(self.values(column))

    def width(self, column: int) -> int:
        """How many numbers each cell lists, or 0 if the cells are no such lists."""
        values = self.first(column) or self.values(column)
        items = vector_items(values[0]) if values else []
        return len(items) if len(items) > 1 and cells.mostly_numbers(items) else 0

    def is_unique(self, column: int) -> bool:
        """Whether the first rows all differ in it, as they do in a key."""
        values = self.first(column)
        fractional = self.is_numeric(column) and any(map(cells.is_fractional, values))
        return not fractional and len(set(values)) == len(values) > 1 and not self.width(column)

    def is_index(self, column: int) -> bool:
        """Whether the column only numbers or names the rows."""
        values = self.first(column)
        counting = len(values) > 2 and all(map(str.isdecimal, values)) and self.is_unique(column)
        counting = counting and (len(values) > _MANY_ROWS or max(map(int, values)) <= len(values))
        named = names.consists_of(self.header[column], "id")
        return len(self.header) > 1 and (counting or named or self.is_row_names(column))

    def is_row_names(self, column: int) -> bool:
        """Whether the column is the index that pandas and R write first, without a name and in any order."""
        unnamed = column == 0 and self.header[0] in ("", "Unnamed: 0") and len(self.header) > 1
        return unnamed and len(self.rows) > 2 and self.is_unique(column)

    def crossed(self, *terms: int | Winner) -> Crossing:
        if terms in self._crossings:
            return self._crossings[terms]
        self._assumed_crossings.add(terms)
        return self._crossed_first(terms)

    def same(self, one: int, other: int) -> bool:
        """Whether two columns agree on every row."""
        return self._holds((one, other), lambda found: all(a == b for a, b in found))

    def all_distinct(self, columns: Sequence[int]) -> bool:
        """Whether no two rows agree in all these columns."""
        return self._holds(tuple(columns), lambda found: all(found[key] < 2 for key in found if any(key)))

    def one_to_one(self, one: int | Winner, other: int) -> dict[str, str]:
        """Each value of one with its only partner in the other; empty if they do not pair off."""

        def pairs(found: Crossing) -> list[tuple[str, str]]:
            return [(a, b) for a, b in found if a and b]

        def paired(found: Crossing) -> bool:
            partners = dict(pairs(found))
            return (
                len(pairs(found)) == len(set(partners.values())) == len(partners)
                and UNREADABLE not in partners
            )

        return dict(pairs(self.crossed(one, other))) if self._holds((one, other), paired) else {}

    def _holds(self, terms: Terms, test: Callable[[Crossing], bool]) -> bool:
        """For a claim that one row can refute: what the first rows refute needs no survey."""
        return (terms in self._crossings or test(self._crossed_first(terms))) and test(self.crossed(*terms))

    def _crossed_first(self, terms: Terms) -> Crossing:
        wanted = {
            column for term in terms for column in (term.columns if isinstance(term, Winner) else [term])
        }
        rows = [row for row in self.rows if row != self.header or not self.table.head]
        series = {
            c: pl.Series([row[c] if c < len(row) else "" for row in rows], dtype=pl.String) for c in wanted
        }
        return crossed(self.table, Parsed(series), terms)

    def _assume(self, column: int) -> None:
        first = self.first(column)
        is_text = len(set(first)) > _MANY_ROWS and not self.is_numeric(column)
        if column not in self._later and not (is_text and len(set(first)) == len(first)):
            self._assumed_columns.add(column)
