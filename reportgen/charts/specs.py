"""What a chart shows, as plain data with its words already in the reader's language."""

from collections.abc import Sequence
from math import ceil
from typing import Literal, NamedTuple

from reportgen.frozen import Frozen

_MOST_SQUARES = 125  # on a side of a heatmap


class Style(Frozen):
    comma: bool = False  # decimal comma on the axes
    serif: bool = False
    ink_only: bool = False  # black and greys, for a thesis
    outlined: bool = False  # SVG text as shapes, for a viewer that cannot join letters
    width: float | None = None  # inches, if not those of the text on an A4 page
    magnitudes: tuple[str, ...] = ()  # the words for a million, a billion and a trillion

    @property
    def inches(self) -> float:
        return self.width or (5.5 if self.serif else 6.6)

    @property
    def narrow(self) -> bool:
        """Too narrow for panels side by side."""
        return self.inches < 4.5

    def points(self, size: float) -> float:
        """Returns a font size in points: larger for the serif face, which looks small."""
        return size * (1.06 if self.serif else 1)


class Axis(Frozen):
    label: str = ""
    limits: tuple[float, float] | None = None  # None fits the data
    percent: bool = False
    ticks: Sequence[str] = ()  # names for the positions 0, 1, 2 ...
    months: Sequence[str] = ()  # twelve short names; with them, positions are seconds since 1970
    whole: bool = False  # ticks only at whole numbers


class Series(Frozen):
    """`steps` holds y[i] from x[i - 1] to x[i]; `histogram` has one more x (edges) than y.

    `guide` is a dotted reference line. `low` and `high` draw a band around a `line`, and error bars
    on `points` and `joined` points. Each `tone` has its own colour, dash and marker.

    `dots` are many small points. `cells` are rectangles of the size `cell`, centred on x and y, and stronger
    for larger `counts`. A `marker` is an upright line at x[0], with its label beside it, and has no y.

    `x_names` say what each x stands for, where that is not its own value: a period, or a range.
    """

    kind: Literal["line", "steps", "points", "joined", "histogram", "guide", "dots", "cells", "marker"]
    x: Sequence[float]
    y: Sequence[float]
    label: str = ""  # named in the legend when given
    tone: int = 0
    low: Sequence[float] = ()
    high: Sequence[float] = ()
    counts: Sequence[float] = ()
    cell: tuple[float, float] = (1, 1)  # width and height
    x_names: Sequence[str] = ()


class Panel(Frozen):
    x: Axis
    y: Axis
    series: Sequence[Series]


class Plot(Frozen):
    """One or two panels side by side, sharing a legend."""

    panels: Sequence[Panel]
    square: bool = False


class Intervals(Frozen):
    """One panel of a forest plot: (value, low, high) for each row, or None where undefined."""

    axis: Axis
    rows: Sequence[tuple[float, float, float] | None]
    reference: float | None = None


class Forest(Frozen):
    """Named rows, with up to four panels of intervals. Keep to about 40 rows, so that it fits a page."""

    labels: Sequence[str]
    panels: Sequence[Intervals]


class Heatmap(Frozen):
    """A confusion matrix shaded by row share. Cells are (row, column, share, printed count)."""

    labels: Sequence[str]
    cells: Sequence[tuple[int, int, float, str]]
    row_title: str
    column_title: str
    scale_title: str = ""


def classes_per_square(classes: int) -> int:
    """Returns how many rows, and as many columns, one square of a heatmap stands for."""
    return ceil(classes / _MOST_SQUARES)


class BarSeries(Frozen):
    """One bar in each group, or None for no bar, and the value as it is printed on each."""

    label: str  # named in the legend when given
    values: Sequence[float | None]
    texts: Sequence[str]


class Bars(Frozen):
    """Grouped bars from zero. Keep to about 40 bars and 8 series, so that it fits a page."""

    groups: Sequence[str]
    series: Sequence[BarSeries]
    axis: Axis  # of the values
    title: str = ""  # of the groups


Chart = Plot | Forest | Heatmap | Bars


class Drawing(NamedTuple):
    """A chart as SVG.

    Each panel has its left, bottom, width and height in inches, its x and y limits, and its x and y `step`.
    """

    svg: str
    inches: float
    panels: Sequence[tuple[float, ...]]
