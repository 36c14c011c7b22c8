"""A column that says which rows were for training, and which for testing."""

from collections.abc import Sequence
from typing import get_args

import numpy as np

from reportgen.contract.rows import Column, Samples
from reportgen.errors import InputError, Question, Reading
from reportgen.reading import cells, limits, names
from reportgen.reading.formats.table import Mask, Table
from reportgen.reading.values.columns import Coded, recoded
from reportgen.results.coordinates import SampleKind

_KINDS: dict[str, SampleKind] = {
    names.compact(value): kind for kind, values in cells.VOCABULARY["samples"].items() for value in values
}
_PADDING_WORDS = ("data", "set", "dataset", "split", "df", "csv", "xlsx", "json", "parquet")
_FLAGGED = {"train": ("test", "train"), "test": ("train", "test")}  # what 0 and 1 mean under `is_train`
_BITS = {"0": 0, "false": 0, "1": 1, "true": 1}


def kind_of(value: str) -> SampleKind:
    """Returns the kind of sample that a value such as `Data Uji`, `1_Training` or `test.csv` names."""
    words = [word for word in names.plain_words(value) if not word.isdigit() and word not in _PADDING_WORDS]
    return _KINDS.get("".join(words), "other")


def flagged(name: str, values: Sequence[str]) -> list[str]:
    """Returns the sample that each 0 or 1 of a column such as `is_train` means; [] for any other column."""
    first, *rest = names.plain_words(name) or [""]
    samples = _FLAGGED.get(kind_of(" ".join(rest)))
    bits = [_BITS.get(cells.canonical(value).casefold()) for value in values]
    if first != "is" or samples is None or None in bits:
        return []
    return [samples[bit == 1] for bit in bits]


def split_sample(table: Table, option: str) -> tuple[str, str | None]:
    """Returns `sample=oot` as a column and a value, unless a column has that whole name."""
    column, equals, value = option.rpartition("=")
    return (column, value) if equals and table.find(option) is None else (option, None)


def samples_of(
    name: str, coded: Coded, wanted: str | None, file: str, pending: Mask | None = None
) -> Samples:
    """Returns the samples, in the order in which a model meets them. Spellings of one name are one sample.

    `pending` marks the rows that have no truth yet. A sample of only those is not chosen for the headline.
    """
    if meant := flagged(name, coded.values):
        coded = Coded(meant, coded.codes)
    spelling = {names.compact(value) or value: value for value in sorted(coded.values)}
    order = get_args(SampleKind)
    values = sorted(
        spelling.values(), key=lambda value: (order.index(kind_of(value)), cells.natural_order(value))
    )
    if len(values) > limits.SAMPLES:
        raise InputError("values.errors.many_samples", file=file, column=name, limit=limits.SAMPLES)
    codes = recoded(coded.codes, [values.index(spelling[names.compact(one) or one]) for one in coded.values])
    kinds = tuple(map(kind_of, values))
    if wanted is None:
        scored = values if pending is None else [values[code] for code in np.unique(codes[~pending])]
        unseen = [value for value in scored if kind_of(value) != "train"]
        headlines = [value for value in unseen if kind_of(value) == "test"] or unseen or scored
    else:
        key = names.compact(cells.canonical(wanted)) or wanted
        headlines = [spelling[key]] if key in spelling else []
    if len(headlines) != 1:
        readings = [Reading({"sample": f"{name}={value}"}) for value in headlines or values]
        raise Question("reading.questions.which_sample", readings, file=file, column=name, values=values)
    return Samples(Column(name, tuple(values), codes), kinds, values.index(headlines[0]))
