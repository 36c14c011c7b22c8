"""Other columns, as they are searched for weak slices: numbers, categories, or the length of a text."""

import numpy as np
import polars as pl

from reportgen.predictions import Column, Feature, Floats
from reportgen.reading import cells, names
from reportgen.reading.formats.table import as_text
from reportgen.reading.values import columns

_FEW_VALUES = 20
_LONGEST_CATEGORY = 40  # characters, on average
_MOST_UNREADABLE = 0.05  # of the filled cells, in a column of numbers


def feature_of(name: str, series: pl.Series, *, asked: bool) -> Feature | None:
    """None for ids, whose values must not be shown and whose length says nothing."""
    if series.dtype.is_nested() or series.dtype.is_temporal():
        return None
    numbers = None if series.dtype == pl.Boolean else _numbers(series)
    if numbers is not None and not _are_codes(name, numbers):
        return Feature(name, numbers, asked=asked)
    text = as_text(series).fill_null("")
    distinct = text.unique()
    if len(distinct) > _FEW_VALUES and names.mentions(name, "id"):
        return None
    is_varied = len(distinct) > max(_FEW_VALUES, len(text) / 5)
    is_long = np.mean(distinct.str.len_chars().to_numpy()) > _LONGEST_CATEGORY
    spaces = np.mean(distinct.str.count_matches(" ", literal=True).to_numpy())
    if not (is_varied or is_long or (spaces >= 2 and len(distinct) > _FEW_VALUES)):
        return Feature(name, _categories(name, text), asked=asked)
    if spaces < 0.5 and text.str.contains("[0-9]").mean() == 1:
        return None
    return Feature(name, text.str.len_chars().cast(pl.Float64).to_numpy(), is_length=True, asked=asked)


def _numbers(series: pl.Series) -> Floats | None:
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


def _are_codes(name: str, numbers: Floats) -> bool:
    """Whole numbers whose order means nothing: a flag, a `region` or a `user_id`."""
    known = numbers[~np.isnan(numbers)]
    if not len(known) or (known != np.floor(known)).any():
        return False
    return names.mentions(name, "code", "id") or bool(((known == known.min()) | (known == known.max())).all())


def _categories(name: str, text: pl.Series) -> Column:
    """In the order of their values, so that the order of the rows decides nothing."""
    values, codes = columns.distinct(text)
    spelled = [cells.canonical(cells.clean(value)) for value in values]
    spelled = ["" if value in cells.MISSING else value for value in spelled]
    places = {value: place for place, value in enumerate(sorted(set(spelled)))}
    return Column(name, tuple(places), columns.recoded(codes, [places[value] for value in spelled]))
