"""A chart laid out: matplotlib's lines and patches, and text, each at a fixed place.

Nothing is measured or moved afterwards, so a sheet can be drawn without the cost of a figure and its axes.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from math import nan
from typing import Any

import numpy as np
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from numpy.typing import ArrayLike

from reportgen.charts import palette
from reportgen.charts.axes import AxisLayout
from reportgen.charts.labels import LINE, TICK_SIZE, Label, fit_names, text_height, text_width

Mark = Line2D | PathPatch
TICK_PAD = 4  # points
_TITLE_PAD = 0.07  # inches
DOTTED = (0, (1, 2))
_HANDLE, _GAP, _BETWEEN = 0.3, 0.08, 0.16  # inches: a handle, the gap after it, and that between columns


@dataclass
class Frame:
    """One panel. Its box is in inches from the bottom left, and what it holds is in its axes' units."""

    left: float
    bottom: float
    width: float
    height: float
    x: AxisLayout
    y: AxisLayout
    marks: list[Mark] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    sides: tuple[str, ...] = ("left", "bottom")  # that have a line

    def grid(self) -> Line2D:
        x, y = self.x, self.y
        lines = [((at, y.start), (at, y.end)) for at in x.ticks if x.grid]
        lines += [((x.start, at), (x.end, at)) for at in y.ticks if y.grid]
        return segments(lines, color=palette.GRID, linewidth=0.6, zorder=0)

    def title_gaps(self) -> tuple[float, float]:
        """Returns the inches from the box to the titles of x and y."""
        return _tick_label_margin(self.x, horizontal=True) + _TITLE_PAD, _tick_label_margin(
            self.y, horizontal=False
        ) + _TITLE_PAD

    def axis_labels(self) -> Iterator[Label]:
        """Yields the names of the ticks, and the titles."""
        x, y = self.x, self.y
        below, beside = (-72 * gap for gap in self.title_gaps())
        for at, name in zip(x.ticks, x.names, strict=True):
            label = Label(at, y.start, name, va="top", shift=(0, -TICK_PAD), size=TICK_SIZE)
            yield label._replace(ha="right", va="center", rotated=True) if x.rotated else label
        for at, name in zip(y.ticks, y.names, strict=True):
            yield Label(x.start, at, name, "right", shift=(-TICK_PAD, 0), size=TICK_SIZE)
        yield Label((x.start + x.end) / 2, y.start, x.title, va="top", shift=(0, below))
        yield Label(x.start, (y.start + y.end) / 2, y.title, va="bottom", shift=(beside, 0), rotated=True)

    def overflowed_by(self, mark: Mark) -> bool:
        """Whether the mark leaves the frame.

        Only such a mark is clipped, since clipping slows a PDF and cuts markers at the edge.
        """
        points = np.asarray(mark.get_path().vertices)
        low, high = np.sort([(self.x.start, self.y.start), (self.x.end, self.y.end)], axis=0)
        return bool(((points < low) | (points > high)).any())


@dataclass
class Sheet:
    """A whole chart, measured in inches. `legend` is a frame without axes, over the whole sheet."""

    width: float
    height: float
    frames: list[Frame] = field(default_factory=list)
    legend: Frame = field(init=False)

    def __post_init__(self) -> None:
        self.legend = Frame(
            0, 0, self.width, self.height, AxisLayout(0, self.width), AxisLayout(0, self.height), sides=()
        )


def axis_margin(axis: AxisLayout, *, horizontal: bool) -> float:
    """Returns the inches that an axis's tick labels and title take beside its frame."""
    return (
        _tick_label_margin(axis, horizontal=horizontal)
        + _TITLE_PAD
        + text_height(axis.title)
        + (0.03 if axis.title else 0)
    )


def _tick_label_margin(axis: AxisLayout, *, horizontal: bool) -> float:
    measure = text_height if horizontal and not axis.rotated else text_width
    return TICK_PAD / 72 + max(map(measure, axis.names), default=0)


def segments(ends: Sequence[tuple[tuple[float, float], tuple[float, float]]], **look: Any) -> Line2D:
    """Returns separate strokes as one line."""
    points = np.array([(*pair, (nan, nan)) for pair in ends]).reshape(-1, 2)
    return Line2D(*points.T, solid_capstyle="butt", **look)


def polygons(corners: ArrayLike, **look: Any) -> PathPatch:
    """Shapes with equally many corners as one patch."""
    return PathPatch(
        Path.make_compound_path_from_polys(np.asarray(corners, float)), **{"linewidth": 0} | look
    )


def boxes(centres: ArrayLike, size: tuple[float, float], **look: Any) -> PathPatch:
    corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * size / 2
    return polygons(np.reshape(centres, (-1, 1, 2)) + corners, **look)


class Legend:
    def __init__(self, marks: Mapping[str, Mark], width: float) -> None:
        self._marks = list(marks.values())
        self._names = fit_names(list(marks), width - _HANDLE - _GAP - 0.1, 3)
        for rows in range(1, len(marks) + 2):
            columns = [self._names[at : at + rows] for at in range(0, len(marks), rows)]
            self._widths = [_HANDLE + _GAP + max(map(text_width, column)) + _BETWEEN for column in columns]
            if sum(self._widths) - _BETWEEN <= width:
                break
        self._heights = [
            max(map(text_height, self._names[row::rows])) + 0.035 for row in range(min(rows, len(marks)))
        ]
        self.height = sum(self._heights) + (0.04 if marks else 0)

    def draw(self, sheet: Sheet) -> None:
        for index, (name, mark) in enumerate(zip(self._names, self._marks, strict=True)):
            column, row = divmod(index, len(self._heights))
            left = (sheet.width - sum(self._widths) + _BETWEEN) / 2 + sum(self._widths[:column])
            top = sum(self._heights[row:])
            sheet.legend.marks.append(_handle(mark, left, top - LINE / 2))
            sheet.legend.labels.append(Label(left + _HANDLE + _GAP, top, name, "left", "top"))


def _handle(mark: Mark, left: float, level: float) -> Mark:
    """Returns a legend handle that looks like `mark`."""
    middle = left + _HANDLE / 2
    sample: Mark
    if isinstance(mark, Line2D):
        sample = Line2D([left, middle, left + _HANDLE], [level] * 3, markevery=[1])
    else:
        sample = boxes([middle, level], (_HANDLE, 0.09))
    sample.update_from(mark)
    return sample
