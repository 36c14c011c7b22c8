"""Which rows a part of a result stands for."""

from typing import Literal

from reportgen.results.base import Record

# The name that a pool of small groups is stored under. Its words are `analysis.groups.pool`.
POOL = "(pooled)"
# `later` is out of time: rows from after the period that the model was built on.
SampleKind = Literal["train", "validation", "test", "later", "other"]


class Range(Record):
    """The lowest and the highest value in a bin of numbers, rounded."""

    low: float
    high: float


class Coordinate(Record):
    """The rows that hold one value in a column. An empty text stands for an empty cell."""

    column: str
    value: str | Range
    pooled: int = 0  # of a pool: how many groups it holds. They stay unnamed, and `value` is empty.
