"""Which rows a part of a result stands for."""

from reportgen.results.base import Record


class Range(Record):
    """The lowest and the highest value in a bin of numbers, rounded."""

    low: float
    high: float


class Coordinate(Record):
    """The rows that hold one value in a column. An empty text stands for an empty cell."""

    column: str
    value: str | Range
