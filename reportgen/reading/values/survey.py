"""What the full read is asked to look out for, and the look itself."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import polars as pl

from reportgen.predictions import Codes, Floats
from reportgen.reading import cells
from reportgen.reading.formats.table import Kind, Mask, Table
from reportgen.reading.values import columns

MOST_VALUES = 1000  # kept of a column that is not read for its labels
MOST_COMBINATIONS = 50_000
UNREADABLE = "?"


class Winner(NamedTuple):
    """The position of the highest of some numbers in a row. A lone number is set against `cut`."""

    columns: tuple[int, ...]
    cut: float = 0.5


Terms = tuple[int | Winner, ...]
Crossing = Counter[tuple[str, ...]]  # the rows that hold each combination of values


class Parsed:
    """A chunk's columns, each converted once however many want it."""

    def __init__(self, series: Mapping[int, pl.Series]) -> None:
        self.series = series
        self._distinct: dict[int, tuple[list[str], Codes]] = {}
        self._numbers: dict[int, Floats] = {}

    def distinct(self, column: int) -> tuple[list[str], Codes]:
        if column not in self._distinct:
            self._distinct[column] = columns.distinct(self.series[column])
        return self._distinct[column]

    def numbers(self, column: int) -> Floats:
        if column not in self._numbers:
            self._numbers[column] = columns.numbers(self.series[column])
        return self._numbers[column]


def zone(number: float) -> int:
    """Roles depend on whether numbers are negative, under a half, up to 1, or above."""
    return (number >= 0) + (number >= 0.5) + (number > 1)


@dataclass
class Survey:
    """One pass over a table. It adds the values that the first rows lack, and counts combinations."""

    table: Table
    values: dict[int, dict[str, None]]  # by column: those known, and then those found
    numeric: Collection[int]
    crossings: dict[Terms, Crossing]
    _zones: dict[int, set[int]] = field(default_factory=dict)
    _fractional: set[int] = field(default_factory=set)

    def kinds(self) -> dict[int, Kind]:
        """The columns to read, and how."""
        found: dict[int, Kind] = {c: "measure" if c in self.numeric else "category" for c in self.values}
        terms = [term for terms in self.crossings for term in terms]
        found |= {column: "measure" for term in terms if isinstance(term, Winner) for column in term.columns}
        return found | {term: "category" for term in terms if isinstance(term, int)}

    def observe(self, parsed: Parsed, kept: Mask | slice, labelled: Collection[int] = ()) -> None:
        """`labelled` columns are coded anyway, so that all their values come free."""
        for column, known in self.values.items():
            if column in self.numeric and column not in labelled:
                self._add_numbers(column, parsed.numbers(column)[kept])
                self._add_words(column, parsed, kept)
            elif column in labelled or len(known) < MOST_VALUES:
                values, codes = parsed.distinct(column)
                self._add_values(
                    column, values, codes[kept], len(values) if column in labelled else MOST_VALUES
                )
        for terms, crossing in self.crossings.items():
            if len(crossing) < MOST_COMBINATIONS:
                crossing.update(crossed(self.table, parsed, terms, kept))

    def _add_values(self, column: int, values: list[str], codes: Codes, most: int) -> None:
        known = self.values[column]
        new = [code for code, value in enumerate(values) if value and value not in known][:most]
        if new:
            held = columns.tally(codes, len(values))
            found = cells.present(cells.clean(values[code]) for code in new if held[code])
            known |= dict.fromkeys(value for value in found if value != self.table.header[column])

    def _add_words(self, column: int, parsed: Parsed, kept: Mask | slice) -> None:
        """Those that stand among the numbers."""
        series = parsed.series[column]
        if series.dtype == pl.String and len(self.values[column]) < MOST_VALUES:
            rows = np.arange(len(series))[kept][np.isnan(parsed.numbers(column)[kept])]
            self._add_values(column, *columns.distinct(series.gather(rows)), MOST_VALUES)

    def _add_numbers(self, column: int, numbers: Floats) -> None:
        known = self.values[column]
        if column not in self._zones:
            first = [value for text in list(known)[:30] if (value := cells.number(text)) is not None]
            self._zones[column] = set(map(zone, first))
            self._fractional |= {column} if any(value % 1 for value in first) else set()
        ends = (float(end.reduce(numbers, initial=np.nan)) for end in (np.fmin, np.fmax))
        found = [end for end in ends if np.isfinite(end) and zone(end) not in self._zones[column]]
        self._zones[column].update(map(zone, found))
        if column not in self._fractional:
            finite = numbers[np.isfinite(numbers)]
            if len(fractions := finite[finite != np.floor(finite)]):
                self._fractional.add(column)
                found.append(float(fractions[0]))
            elif len(known) < MOST_VALUES:
                found += np.unique(finite)[:MOST_VALUES].tolist()
        known |= dict.fromkeys(cells.canonical(repr(number)) for number in found)


def crossed(table: Table, parsed: Parsed, terms: Terms, kept: Mask | slice = slice(None)) -> Crossing:
    coded = [_winners(parsed, term) if isinstance(term, Winner) else parsed.distinct(term) for term in terms]
    frame = pl.DataFrame({str(index): codes[kept] for index, (_, codes) in enumerate(coded)})
    *combinations, sizes = frame.group_by(frame.columns, maintain_order=True).len().head(MOST_COMBINATIONS)
    texts = [
        _labels(table, values, codes.to_list())
        for (values, _), codes in zip(coded, combinations, strict=True)
    ]
    found = Crossing()
    for combination, size in zip(zip(*texts, strict=True), sizes, strict=True):
        found[combination] += size
    return found


def _labels(table: Table, values: list[str], codes: Iterable[int]) -> list[str]:
    spelled = {code: table.label(values[code]) for code in set(codes)}
    return [spelled[code] for code in codes]


def _winners(parsed: Parsed, term: Winner) -> tuple[list[str], Codes]:
    """A tie has no value, since programs break ties differently."""
    numbers = [parsed.numbers(column) for column in term.columns]
    matrix = np.array(numbers if len(numbers) > 1 else [np.full(len(numbers[0]), term.cut), *numbers])
    codes, size = matrix.argmax(axis=0), len(matrix)
    codes[(matrix == matrix.max(axis=0)).sum(axis=0) > 1] = size
    codes[~np.isfinite(matrix).all(axis=0)] = size + 1
    return [*map(str, range(size)), "", UNREADABLE], codes
