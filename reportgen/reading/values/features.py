"""Other columns, for weak slices and for drift: numbers, categories, or the length of a text."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from reportgen.contract.rows import LONGEST_CATEGORY, Column, Feature
from reportgen.errors import InputError
from reportgen.reading import cells, limits, names
from reportgen.reading.formats.table import as_text
from reportgen.reading.values import columns
from reportgen.reading.values.amounts import read_amounts
from reportgen.reading.values.data import Part
from reportgen.reading.values.decimal_mark import numbers_of
from reportgen.reading.values.profiles import FEW_VALUES, ColumnProfile, loaded
from reportgen.settings.reading import ReadOptions
from reportgen.stats.arrays import Floats

_SERIAL_NAME = re.compile(r" (no|nr|number)$|^(no|nomor) (?!of )")  # `account_no`, `no_rekening`
_SERIAL_DIGITS = 10
_PHONE_NUMBER = r"^(0[0-9]|\+[0-9]+ )"  # no amount begins so
_MOST_UNREADABLE = 0.05  # of the filled cells, in a column of numbers


class Candidates(NamedTuple):
    searched: list[ColumnProfile]
    outputs: list[ColumnProfile]  # named as a score, a prediction or a verdict on it


def unused_columns(part: Part, options: ReadOptions) -> list[ColumnProfile]:
    """Returns a model's X, or else all the columns that have no use but --by."""
    if options.inputs:
        unused = [part.columns[part.scan.table.require(name, "slices")] for name in options.inputs]
    else:
        used = {spec.column for slot, spec in part.wants.items() if slot.role != "by"}
        unused = [column for column in part.columns if column not in used]
    if len(unused) > limits.FEATURES:
        code = f"{'drift' if options.drift else 'slices'}.errors.many_columns"
        raise InputError(code, count=len(unused), limit=limits.FEATURES)
    return unused


def feature_columns(part: Part, options: ReadOptions) -> Candidates:
    """Returns the columns to search for slices."""
    free = [column for column in unused_columns(part, options) if not _is_named_as_id(column)]
    declared = {part.scan.table.find(name) for name in (*options.inputs, *options.feature)}
    outputs = [column for column in free if column.position not in declared and _is_output(column.heading)]
    searched = loaded(column for column in free if column not in outputs)
    return Candidates([column for column in searched if not column.has_iso_dates], outputs)


def monitored_columns(part: Part, options: ReadOptions) -> list[ColumnProfile]:
    """Returns the columns to follow for drift. Counters and times are left out, since they always move."""
    dividing = {spec.column.name for slot, spec in part.wants.items() if slot.role in ("date", "sample")}
    declared = set(map(part.scan.table.find, options.feature))
    candidates = feature_columns(part, options)
    # A score that no option names may yet prove not to be the model's.
    guessed = [spec.column for slot, spec in part.wants.items() if slot.role == "score" and not options.score]
    followed = [*candidates.searched, *filter(_is_rating, [*candidates.outputs, *guessed])]
    return [
        column
        for column in followed
        if column.name not in dividing
        and (column.position in declared or not (_tells_the_time(column) or _numbers_the_rows(column)))
    ]


def _is_named_as_id(column: ColumnProfile) -> bool:
    """Whether it is headed as an id or a row number. A price `index` has fractions, which no id has."""
    is_named = column.is_row_names or names.consists_of(column.heading, "id", "position")
    return is_named and not any((cells.number(value) or 0) % 1 for value in column.first_values)


def _is_rating(column: ColumnProfile) -> bool:
    """Whether it is a score of something and no probability, as a `credit_score` is: a likely input."""
    name = names.parse(column.heading)
    return name.role == "score" and bool(name.rest) and column.is_numeric and not column.is_probability


def _tells_the_time(column: ColumnProfile) -> bool:
    """Returns whether a column holds dates, or is named as a date or a period."""
    return names.consists_of(column.heading, "date", "step") or column.is_date


def _numbers_the_rows(column: ColumnProfile) -> bool:
    """Whether it is a counter, or is named as a serial number or a time stamp and never repeats."""
    if not column.may_be_unique or column.is_fractional:
        return False
    return column.is_counter or (names.mentions(column.heading, "position", "date") and column.is_unique)


def _is_output(name: str) -> bool:
    """Returns whether a heading names a score, a prediction or a verdict on one."""
    return names.parse(name).role in ("score", "pred") or names.mentions(name, "judgement")


def feature_cells(column: ColumnProfile, together: Sequence[ColumnProfile], mark: str | None) -> pl.Series:
    """Returns each row's cell, or its number where the column has amounts such as `Rp 1.250` or `12 kg`.

    `together` are the columns that may show the decimal mark, and `mark` is --input-decimal.
    """
    if not _has_written_amounts(column):
        return column.stored.series
    return pl.Series(numbers_of(column, together, mark) if column.amounts.is_ambiguous else column.numbers)


def _has_written_amounts(column: ColumnProfile) -> bool:
    """Whether nearly all its cells are numbers with a currency sign, a unit or thousands separators."""
    values = column.stored.values
    if values.dtype != pl.String or column.has_at_most(FEW_VALUES):
        return False
    sampled = values.gather_every(len(values) // 1000 + 1)  # spares a look at every cell of a text
    amounts = read_amounts(sampled)
    if amounts.is_plain or np.isnan([amounts.point, amounts.comma]).all():
        return False
    is_read = int(np.isfinite(column.numbers).sum()) >= (1 - _MOST_UNREADABLE) * column.filled
    return is_read and not sampled.str.contains(_PHONE_NUMBER).any()


def feature_of(name: str, series: pl.Series, *, asked: bool) -> Feature | None:
    """Returns a column as numbers, as categories or as the length of its text.

    Returns None for ids, whose values must not be shown and whose length says nothing.
    """
    if series.dtype.is_nested() or series.dtype.is_temporal():
        return None
    numbers = None if series.dtype == pl.Boolean else _numbers(series)
    if numbers is not None and _are_serial_numbers(name, numbers):
        return None
    if numbers is not None and not _are_codes(name, numbers):
        return Feature(name, numbers, asked=asked)
    text = as_text(series).fill_null("")
    distinct = text.unique()
    if len(distinct) > FEW_VALUES and names.mentions(name, "id"):
        return None
    seldom_recur = len(distinct) > len(text) / 5
    are_long = np.mean(distinct.str.len_chars().to_numpy()) > LONGEST_CATEGORY
    if len(distinct) <= FEW_VALUES or not (seldom_recur or are_long):
        return Feature(name, _categories(name, text), asked=asked)
    mean_spaces = np.mean(distinct.str.count_matches(" ", literal=True).to_numpy())
    if mean_spaces < 0.5 and text.str.contains("[0-9]").all():  # ids such as C7960012
        return None
    return Feature(name, text.str.len_chars().cast(pl.Float64).to_numpy(), is_length=True, asked=asked)


def _numbers(series: pl.Series) -> Floats | None:
    """Returns the column's numbers, with NaN for a gap; or None if over a few of its cells are no numbers."""
    if not series.dtype.is_numeric():
        sampled = series.gather_every(len(series) // 1000 + 1)
        if np.isnan(columns.numbers(sampled)).all() and not columns.is_empty(sampled).all():
            return None  # spares a look at every cell of a text
    numbers = columns.numbers(series)
    known = np.isfinite(numbers)
    if not known.all() and not series.dtype.is_numeric():
        filled = np.count_nonzero(~columns.is_empty(series))
        if np.count_nonzero(known) < (1 - _MOST_UNREADABLE) * filled:
            return None
    return numbers if known.all() else np.where(known, numbers, np.nan)


def _are_serial_numbers(name: str, numbers: Floats) -> bool:
    """Returns whether whole numbers name accounts or the like: by their heading, or as phone numbers do."""
    known = numbers[~np.isnan(numbers)]
    is_named = _SERIAL_NAME.search(" ".join(names.plain_words(name))) is not None
    are_long = len(known) > 0 and known.min() >= 10 ** (_SERIAL_DIGITS - 1)
    if not (is_named or are_long) or (known != np.floor(known)).any():
        return False
    distinct = np.unique(known)
    have_one_length = len(distinct) > 0 and len(f"{distinct[0]:.0f}") == len(f"{distinct[-1]:.0f}")
    return len(distinct) > FEW_VALUES and (is_named or (have_one_length and len(distinct) == len(known)))


def _are_codes(name: str, numbers: Floats) -> bool:
    """Returns whether they are whole numbers whose order means nothing: a flag, a `region` or a `user_id`."""
    known = numbers[~np.isnan(numbers)]
    if not len(known) or (known != np.floor(known)).any():
        return False
    return names.mentions(name, "code", "id") or bool(((known == known.min()) | (known == known.max())).all())


def _categories(name: str, text: pl.Series) -> Column:
    """Returns the texts as sorted categories, so that the order of the rows decides nothing."""
    coded = columns.encode(text)
    spelled = [cells.canonical(cells.clean(value)) for value in coded.values]
    spelled = ["" if value in cells.MISSING else value for value in spelled]
    places = {value: place for place, value in enumerate(sorted(set(spelled)))}
    return Column(name, tuple(places), columns.recoded(coded.codes, [places[value] for value in spelled]))
