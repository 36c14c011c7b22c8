"""What a column holds, by all its rows. Rules see only this, so the order of the rows decides nothing."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Literal

import numpy as np
import polars as pl

from reportgen.reading import cells, limits, names
from reportgen.reading.dates.text import is_dates, typed_if_iso
from reportgen.reading.formats.table import Mask, as_text, vector_items
from reportgen.reading.values import columns
from reportgen.reading.values.amounts import Amounts, read_amounts
from reportgen.reading.values.columns import FIRST_ROWS
from reportgen.reading.values.scan import Scan
from reportgen.reading.values.stored import StoredColumn
from reportgen.stats.arrays import Floats

ColumnType = Literal[
    "empty", "constant", "counter", "id", "date", "list", "probability", "number", "label", "text"
]
FEW_VALUES = 20  # up to here, whole numbers may be numbered classes or the points of a rating scale
_ISO_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_BITS = {"true": "1", "false": "0"}


class ColumnProfile:
    """Each fact is worked out when it is first asked for, and the column is not read before."""

    def __init__(self, scan: Scan, position: int, renamed: Mapping[str, str] | None = None) -> None:
        """Reads nothing yet. `renamed` is --labels."""
        self.scan, self.position, self._renamed = scan, position, renamed or {}
        self.heading, self.name = scan.header[position], scan.table.name(position)

    @property
    def topic(self) -> names.Words:
        """The words of its name that tell which model or target it is about."""
        return names.parse(self.heading).rest

    @property
    def argument(self) -> str:
        """What names it in an option: its heading, unless that could mean something else."""
        is_clear = self.scan.header.count(self.name) == 1 and not re.search(r"^#|,", self.name)
        return self.name if is_clear else f"#{self.position + 1}"

    def place(self, row: int) -> dict[str, str | int]:
        """Returns the file, line and column of a row's cell, as the parameters of a message."""
        return self.scan.place(row, self.position)

    @property
    def stored(self) -> StoredColumn:
        return self.scan.column(self.position)

    @cached_property
    def texts(self) -> pl.Series:
        """Each row's cell as it is written, and "" where it is empty."""
        return as_text(self.scan.as_written(self.position).series).fill_null("")

    @cached_property
    def first_values(self) -> list[str]:
        """The distinct cells of the first rows. They may refute a claim about all rows, and prove none."""
        return list(dict.fromkeys(self._first_cells))

    @cached_property
    def _first_cells(self) -> list[str]:
        return cells.present(row[self.position] for row in self.scan.first_rows if self.position < len(row))

    @property
    def may_be_unique(self) -> bool:
        """Whether no value repeats in the first rows."""
        return len(self.first_values) == len(self._first_cells) > 1

    @property
    def may_be_numeric(self) -> bool:
        """Whether the first few cells leave it possible that all are numbers."""
        rows = (row for row in self.scan.first_rows[:5] if self.position < len(row))
        return cells.all_numbers(cells.present(row[self.position] for row in rows))

    @cached_property
    def _is_filled(self) -> Mask:
        return ~columns.is_empty(self.stored.values)

    @property
    def is_empty(self) -> Mask:
        """For each row, whether its cell is blank or holds a word such as NA."""
        return self.stored.per_row(~self._is_filled)

    @cached_property
    def filled(self) -> int:
        """How many rows have a value."""
        return len(self.stored) - self.stored.count(~self._is_filled)

    @cached_property
    def amounts(self) -> Amounts:
        """The numbers of `stored.values` under each decimal mark."""
        return read_amounts(self.stored.values)

    @cached_property
    def _numbers_by_value(self) -> Floats:
        """The numbers of `stored.values` under the likelier decimal mark."""
        marks, amounts = self.amounts.fitting_marks, self.amounts
        if not marks:
            return np.where(np.isfinite(amounts.point), amounts.point, amounts.comma)
        usual = amounts.usual_mark or ("comma" if self.scan.table.separator == ";" else "point")
        return amounts.under(usual if usual in marks else min(marks))

    @cached_property
    def numbers(self) -> Floats:
        """Each row's number, or NaN. The decimal mark is the likelier one; loading settles it."""
        return self.stored.per_row(self._numbers_by_value)

    @cached_property
    def _finite(self) -> Floats:
        numbers = self._numbers_by_value
        finite = np.isfinite(numbers)
        return numbers if finite.all() else numbers[finite]

    @cached_property
    def is_numeric(self) -> bool:
        """Whether numbers outnumber words. A stray word among them is refused by line when it is loaded."""
        dtype = self.stored.values.dtype
        if dtype.is_numeric() or dtype.is_temporal() or dtype.is_nested():
            return dtype.is_numeric() and (bool(self.first_values) or self.filled > 0)
        if self.first_values and self._opens_with_iso_dates and is_dates(self.date_values):
            return False  # which spares reading every date as an amount
        return 2 * self.stored.count(np.isfinite(self._numbers_by_value)) > self.filled

    @cached_property
    def is_fractional(self) -> bool:
        if not self.is_numeric:
            return False
        parts = (self._numbers_by_value[:FIRST_ROWS], self._numbers_by_value)
        return any((part > np.floor(part)).any() for part in parts)

    @property
    def has_leading_zeros(self) -> bool:
        """Whether it holds codes such as 007, which no quantity is written as."""
        values = self.stored.values
        return values.dtype == pl.String and values.str.contains(r"^0[0-9]+$").any()

    @property
    def has_percent_signs(self) -> bool:
        values = self.stored.values
        return not values.dtype.is_numeric() and as_text(values).str.contains("%", literal=True).any()

    @cached_property
    def range(self) -> tuple[float, float]:
        """The lowest and the highest of its finite numbers."""
        low, high = float(self._numbers_by_value.min()), float(self._numbers_by_value.max())
        if np.isfinite([low, high]).all():
            return low, high
        return float(self._finite.min(initial=np.inf)), float(self._finite.max(initial=-np.inf))

    @cached_property
    def mean(self) -> float:
        counts = self.stored.row_counts
        weights = None if counts is None else counts[np.isfinite(self._numbers_by_value)]
        with np.errstate(over="ignore", invalid="ignore"):
            return float(np.average(self._finite, weights=weights)) if len(self._finite) else np.nan

    @cached_property
    def shares(self) -> Floats:
        """`numbers`, divided by 100 if only the heading says that they are percentages."""
        return self.numbers / self._percent_scale if self._percent_scale > 1 else self.numbers

    @property
    def _percent_scale(self) -> int:
        return 100 if "%" in self.heading and self.range[1] > 1 else 1

    def lies_within(self, low: float, high: float) -> bool:
        """Returns whether it is numeric and all its `shares` lie between the two bounds."""
        scale = self._percent_scale
        return self.is_numeric and low * scale <= self.range[0] and self.range[1] <= high * scale

    @property
    def is_probability(self) -> bool:
        return self.is_fractional and self.lies_within(0, 1)

    @cached_property
    def _filled_values(self) -> pl.Series:
        values = self.stored.values
        values = values if self._is_filled.all() else values.filter(self._is_filled)
        return as_text(values) if values.dtype.is_nested() or values.dtype == pl.Object else values

    @cached_property
    def distinct(self) -> int:
        """How many different values it has."""
        return self._filled_values.n_unique()

    def has_at_most(self, count: int) -> bool:
        """Returns whether it has at most `count` different values."""
        if len(self.first_values) > 2 * count + FEW_VALUES:  # with room for numbers spelled in two ways
            return False
        return self._filled_values.head(3 * count + 100).n_unique() <= count and self.distinct <= count

    @cached_property
    def is_unique(self) -> bool:
        """Whether every row has a value of its own."""
        values = self._filled_values
        if not self.filled == len(values) > 1:  # or else a coded column repeats them
            return False
        return values.head(FIRST_ROWS).is_unique().all() and self.distinct == self.filled

    @cached_property
    def is_counter(self) -> bool:
        """Whether it numbers the rows, in any order."""
        if not self.may_be_unique or not self.is_numeric or self.is_fractional or len(self._finite) < 3:
            return False
        return self.range[1] - self.range[0] + 1 == len(self._finite) and self.is_unique

    @cached_property
    def is_row_names(self) -> bool:
        """Whether it is the index that pandas and R write first, without a heading."""
        unnamed = self.position == 0 and self.heading in ("", "Unnamed: 0") and len(self.scan.header) > 1
        if not unnamed or any(map(cells.is_fractional, self.first_values)):
            return False
        return self.may_be_unique and len(self.first_values) > 2

    @property
    def is_id(self) -> bool:
        """Whether it only names or numbers the rows."""
        if len(self.scan.header) == 1:
            return False
        return self.is_row_names or names.consists_of(self.heading, "id") or self.is_counter

    @cached_property
    def is_date(self) -> bool:
        return not self.is_numeric and is_dates(self.date_values)

    @cached_property
    def date_values(self) -> pl.Series:
        """`stored.values`, parsed if they are all ISO dates."""
        return typed_if_iso(self.stored.values)

    @property
    def _opens_with_iso_dates(self) -> bool:
        return all(map(_ISO_DATE.match, self.first_values))

    @property
    def has_iso_dates(self) -> bool:
        return self._opens_with_iso_dates and self.is_date

    @cached_property
    def list_length(self) -> int:
        """How many numbers its cells list, as in [0.1, 0.9]; 0 if they are no such lists."""
        written = self.first_values or as_text(self._filled_values.head(1)).to_list()
        items = vector_items(written[0]) if written else []
        return len(items) if len(items) > 1 and cells.mostly_numbers(items) else 0

    @cached_property
    def labels(self) -> list[str]:
        """Its distinct values as labels; none if there are too many to be classes."""
        most = FEW_VALUES * 10 if self.is_fractional else 2 * limits.CLASSES
        if not self.has_at_most(most):
            return []
        return list(dict.fromkeys(cells.present(self.spelled)))

    @cached_property
    def label_set(self) -> frozenset[str]:
        """Its labels in a spelling that can be compared with another column's."""
        return frozenset(map(self._comparable, self.labels))

    @cached_property
    def label_of_code(self) -> list[str]:
        """The comparable label of each code of `stored.coded`, with "" for a missing value."""
        return ["" if label in cells.MISSING else self._comparable(label) for label in self.spelled]

    @cached_property
    def spelled(self) -> list[str]:
        """The label of each code of `stored.coded`."""
        if self.stored.values.dtype.is_integer():
            return self.stored.coded.values
        return list(map(self.scan.table.label, self.stored.coded.values))

    def _comparable(self, label: str) -> str:
        """Returns the label renamed, in lower case, without stray marks, and with 1 for true."""
        label = self._renamed.get(label, label)
        lower = (label if label.isalnum() and label.isascii() else cells.without_strays(label)).casefold()
        lower = lower.removeprefix("label_")
        return _BITS.get(lower, lower)

    @property
    def may_be_flag(self) -> bool:
        """Whether the first rows hold only 0 and 1, or false and true."""
        return _are_bits(self.first_values)

    @property
    def is_flag(self) -> bool:
        """Whether it holds only 0 and 1, or false and true."""
        return self.may_be_flag and bool(self.labels) and _are_bits(self.labels)

    @property
    def examples(self) -> list[str]:
        return [cells.shortened(value, 20) for value in self.first_values[:3]]

    @property
    def type(self) -> ColumnType:
        """The first of the column types that applies."""
        facts: list[tuple[ColumnType, bool]] = [
            ("empty", not self.filled),
            ("constant", self.distinct == 1),
            ("counter", self.is_counter),
            ("list", self.list_length > 0),
            ("date", self.is_date),
            ("id", self.is_id),
            ("probability", self.is_probability),
            ("number", self.is_fractional or (self.is_numeric and self.distinct > FEW_VALUES)),
            ("label", 2 * self.distinct <= max(self.filled, 2 * FEW_VALUES)),
        ]
        return next((name for name, holds in facts if holds), "text")


def _are_bits(values: Iterable[str]) -> bool:
    return all(cells.canonical(value).casefold() in ("0", "1", "true", "false") for value in values)


def profiles_of(scan: Scan, renamed: Mapping[str, str] | None = None) -> list[ColumnProfile]:
    """Returns a profile of each column, without reading any."""
    return [ColumnProfile(scan, position, renamed) for position in range(len(scan.header))]


def loaded(profiles: Iterable[ColumnProfile]) -> list[ColumnProfile]:
    """Reads the columns, which are of one table, in one pass, and returns their profiles."""
    listed = list(profiles)
    if listed:
        listed[0].scan.load(profile.position for profile in listed)
    return listed
