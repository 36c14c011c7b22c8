"""Which of a table's other columns are searched for weak slices."""

from typing import NamedTuple

from reportgen.errors import InputError
from reportgen.reading import names
from reportgen.reading.values import dates
from reportgen.reading.values.data import Part
from reportgen.reading.values.sample import Sample
from reportgen.settings.reading import ReadingOrder

MOST_FEATURES = 500


class Candidates(NamedTuple):
    searched: list[int]
    outputs: list[int]  # named as a score, a prediction or a verdict on it


def feature_columns(part: Part, options: ReadingOrder) -> Candidates:
    """Those of a model's X, or else every column that has no other use than to make groups."""
    sample = part.sample
    if options.inputs:
        free = [sample.table.require(name, "slices") for name in options.inputs]
    else:
        used = {want.column for slot, want in part.wants.items() if slot.role != "by"}
        free = [column for column in range(len(sample.header)) if column not in used]
    if len(free) > MOST_FEATURES:
        raise InputError("slices.errors.many_columns", count=len(free), limit=MOST_FEATURES)
    free = [column for column in free if not _names_rows(sample, column)]
    outputs = [] if options.inputs else [column for column in free if _is_output(sample.header[column])]
    return Candidates([column for column in free if column not in outputs], outputs)


def _names_rows(sample: Sample, column: int) -> bool:
    """As an id, an index or a date does."""
    name, first = sample.header[column], sample.first(column)
    is_dated = bool(first) and all(map(dates.PLAIN.match, first))
    return is_dated or sample.is_row_names(column) or names.consists_of(name, "id", "position")


def _is_output(name: str) -> bool:
    return names.parse(name).role in ("score", "pred") or names.mentions(name, "judgement")
