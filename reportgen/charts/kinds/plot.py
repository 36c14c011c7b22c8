"""Curves, histograms and points on x and y axes."""

import math
from collections.abc import Iterable
from typing import Any, Literal

import numpy as np
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D

from reportgen.charts import palette
from reportgen.charts.axes import AxisLayout, lay_out_axis
from reportgen.charts.labels import TICK_SIZE, Label, text_width, wrap
from reportgen.charts.sheet import DOTTED, Frame, Legend, Mark, Sheet, axis_margin, boxes, polygons, segments
from reportgen.charts.specs import Panel, Plot, Series, Style

_LEFT, _RIGHT, _ABOVE = 0.6, 0.18, 0.1  # inches around each panel, at least
_SQUARE, _LONE_SQUARE = 2.6, 4.3  # inches: the side of a square panel, and the sheet that has only one
_IN_PRINT = 2.0, 1.6  # a square panel and any other: with its caption, about a third of a thesis's page


def lay_out_plot(plot: Plot, style: Style) -> Sheet:
    """Panels stand side by side, or on a narrow sheet one above the other."""
    count = len(plot.panels)
    width = min(style.inches, _LONE_SQUARE) if plot.square and count == 1 else style.inches
    slot = width if style.narrow else width / count
    frames = [_frame(panel, slot, plot.square, style) for panel in plot.panels]
    named: dict[str, Mark] = {}
    for frame, panel in zip(frames, plot.panels, strict=True):
        for series in panel.series:
            frame.marks += _marks(frame, series, style)
            if series.kind == "marker":
                frame.labels.append(_marker_label(frame, series))
            elif series.label:
                frame.marks[-1].set_label(series.label)
                named.setdefault(series.label, frame.marks[-1])

    legend = Legend(named, width)
    floor = legend.height
    below = max(axis_margin(frame.x, horizontal=True) for frame in frames)
    for index, frame in reversed(list(enumerate(frames))):
        frame.bottom = floor + below
        if style.narrow:
            floor += below + frame.height + _ABOVE
        else:
            frame.left += index * slot
    sheet = Sheet(width, max(frame.bottom + frame.height for frame in frames) + _ABOVE, frames)
    legend.draw(sheet)
    return sheet


def _frame(panel: Panel, slot: float, square: bool, style: Style) -> Frame:
    """Returns a panel's empty frame, with its axes, sized for a column of `slot` inches."""
    xs = _extent(x for series in panel.series for x in series.x)
    ys = _extent(y for series in panel.series for y in (*series.y, *series.low, *series.high))
    for width, height in (series.cell for series in panel.series if series.kind == "cells"):
        xs, ys = (xs[0] - width / 2, xs[1] + width / 2), (ys[0] - height / 2, ys[1] + height / 2)
    if any(series.kind == "histogram" for series in panel.series):
        ys = (0, ys[1] * 1.05)
    side, tall = _IN_PRINT if style.serif else (_SQUARE, 1.7 if style.narrow else 2.0)
    frame_height = min(slot - _LEFT - _RIGHT, side) if square else tall
    y = lay_out_axis(panel.y, ys, style, frame_height, horizontal=False)._replace(
        title=wrap(panel.y.label, frame_height + 0.3)
    )
    left = max(_LEFT, axis_margin(y, horizontal=False))
    frame_width = min(slot - left - _RIGHT, side if square else slot)
    x = lay_out_axis(panel.x, xs, style, frame_width, horizontal=True)._replace(
        title=wrap(panel.x.label, frame_width + 2 * _RIGHT)
    )
    frame_width -= max(0, _overhang(x, frame_width) - (slot - left - frame_width))
    return Frame(
        max(left, (slot - frame_width) / 2), 0, frame_width, frame_width if square else frame_height, x, y
    )


def _overhang(x: AxisLayout, across: float) -> float:
    """Returns how far the name of the last tick reaches past the frame."""
    if not x.ticks:
        return 0
    return text_width(x.names[-1]) / 2 - across * (x.end - x.ticks[-1]) / (x.end - x.start)


def _extent(values: Iterable[float]) -> tuple[float, float]:
    finite = [value for value in values if math.isfinite(value)] or [0.0, 1.0]
    return min(finite), max(finite)


def _marker_label(frame: Frame, series: Series) -> Label:
    """Returns a marker line's label, on the side that has more room."""
    share = (series.x[0] - frame.x.start) / (frame.x.end - frame.x.start)
    name = wrap(series.label, frame.width * max(share, 1 - share))
    label = Label(series.x[0], frame.y.end, name, "left", "top", (3, 0), TICK_SIZE)
    return label if share < 0.5 else label._replace(ha="right", shift=(-3, 0))


def _cells(series: Series, colour: str) -> list[Mark]:
    """Returns rectangles shaded by the logarithm of their count, so that a single row still shows."""
    centres = np.column_stack([series.x, series.y])
    shades = np.round(16 * np.log1p(series.counts) / np.log1p(max(series.counts, default=1))) / 16
    return [
        boxes(centres[shades == shade], series.cell, facecolor=to_rgba(colour, 0.15 + 0.8 * shade))
        for shade in sorted({*shades.tolist(), 1.0})
    ]


def _marks(frame: Frame, series: Series, style: Style) -> list[Mark]:
    """Returns the artists of a series; the last is the one that a legend shows."""
    colour, dashes, marker = palette.tone(series.tone, style.ink_only)
    line: Any = (0, dashes) if dashes else "-"
    x, y = series.x, series.y
    match series.kind:
        case "guide":
            return [Line2D(x, y, color=palette.MUTED, linewidth=1, linestyle=DOTTED)]
        case "marker":
            ends = (x[0], frame.y.start), (x[0], frame.y.end)
            return [segments([ends], color=palette.MUTED, linewidth=1, linestyle=(0, (4, 2)))]
        case "dots":
            dots = Line2D(x, y, color=colour, linestyle="none", marker="o", markersize=2.8, markeredgewidth=0)
            dots.set_alpha(0.8 if len(x) <= 200 else 0.45)
            return [dots]
        case "cells":
            return _cells(series, colour)
        case "histogram":
            outline = np.column_stack([np.repeat(x, 2), [0, *np.repeat(y, 2), 0]])
            fill = to_rgba(colour, 0.22)
            return [polygons([outline], facecolor=fill, edgecolor=colour, linewidth=1.1, linestyle=line)]
        case "points" | "joined":
            bars = [
                ((at, low), (at, high)) for at, low, high in zip(x, series.low, series.high, strict=False)
            ]
            points = Line2D(
                x, y, color=colour, marker=marker, markersize=5 if series.kind == "joined" else 6.5,
                markeredgecolor=palette.PAPER, markeredgewidth=0.7, linewidth=1.2, zorder=4,
                linestyle=line if series.kind == "joined" else "none",
            )  # fmt: skip
            return [segments(bars, color=colour, linewidth=1), points] if bars else [points]
    drawstyle: Literal["steps-pre", "default"] = "steps-pre" if series.kind == "steps" else "default"
    curve = Line2D(x, y, color=colour, linestyle=line, linewidth=1.5, drawstyle=drawstyle)
    if not len(series.low):
        return [curve]
    band = np.column_stack([[*x, *x[::-1]], [*series.low, *series.high[::-1]]])
    band = band[np.isfinite(band).all(axis=1)]
    return [polygons([band], facecolor=to_rgba(colour, 0.16)), curve] if len(band) else [curve]
