"""Curves, histograms and points on x and y axes."""

import math
from collections.abc import Iterable

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure

from reportgen.charts import palette
from reportgen.charts.specs import Panel, Plot, Series, Style
from reportgen.charts.style import SIZE, Legend, add_axes, full_width, rule

_LEFT, _RIGHT, _BELOW, _ABOVE = 0.68, 0.16, 0.48, 0.1  # inches around each panel


def draw_plot(plot: Plot, style: Style) -> Figure:
    count = len(plot.panels)
    width = 4.3 if plot.square and count == 1 else full_width(style)
    slot = width / count
    across = min(slot - _LEFT - _RIGHT, 2.6) if plot.square else slot - _LEFT - _RIGHT
    up = across if plot.square else 2.0
    named = (own for panel in plot.panels for own in panel.series if own.label and own.kind != "marker")
    legend = Legend([own.label for own in named], width)
    bottom = _BELOW + legend.height

    figure = Figure(figsize=(width, bottom + up + _ABOVE))
    handles: dict[str, Artist] = {}
    for index, panel in enumerate(plot.panels):
        left = index * slot + max(_LEFT, (slot - across) / 2)
        axes = add_axes(figure, left, bottom, across, up)
        for series in panel.series:
            handles.setdefault(series.label, _draw_series(axes, series, style))
        _rule_panel(axes, panel, style, across)
        for series in panel.series:
            if series.kind == "marker":
                _name_marker(axes, series)
    legend.draw(figure, handles)
    return figure


def _rule_panel(axes: Axes, panel: Panel, style: Style, across: float) -> None:
    xs = _extent(x for series in panel.series for x in series.x)
    ys = _extent(y for series in panel.series for y in (*series.y, *series.low, *series.high))
    for width, height in (series.cell for series in panel.series if series.kind == "cells"):
        xs, ys = (xs[0] - width / 2, xs[1] + width / 2), (ys[0] - height / 2, ys[1] + height / 2)
    if any(series.kind == "histogram" for series in panel.series):
        ys = (0, ys[1] * 1.05)
    rule(axes, axes.xaxis, panel.x, xs, style, 5 if across < 4 else 10)
    rule(axes, axes.yaxis, panel.y, ys, style, 5)


def _extent(values: Iterable[float]) -> tuple[float, float]:
    finite = [value for value in values if math.isfinite(value)] or [0.0, 1.0]
    return min(finite), max(finite)


def _name_marker(axes: Axes, series: Series) -> None:
    """On the side of the line that has more room."""
    side = 1 if series.x[0] < sum(axes.get_xlim()) / 2 else -1
    axes.annotate(
        series.label, (series.x[0], 1), (3 * side, 0), xycoords=("data", "axes fraction"),
        textcoords="offset points", ha="left" if side > 0 else "right", va="top", fontsize=SIZE - 0.5,
    )  # fmt: skip


def _cells(series: Series, colour: str) -> PolyCollection:
    """Shaded by the logarithm of the count, so that a lone row shows beside a crowd."""
    corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * series.cell / 2
    centres = np.column_stack([series.x, series.y]).reshape(-1, 1, 2)
    depths = np.log1p(series.counts) / np.log1p(max(series.counts, default=1))
    shades = [to_rgba(colour, round(0.15 + 0.8 * float(depth), 2)) for depth in depths]
    return PolyCollection(list(centres + corners), facecolors=shades, linewidths=0)


def _draw_series(axes: Axes, series: Series, style: Style) -> Artist:
    colour, dashes, marker = palette.tone(series.tone, style.ink_only)
    line = (0, dashes) if dashes else "-"
    x, y = series.x, series.y
    match series.kind:
        case "guide":
            return axes.plot(x, y, color=palette.MUTED, linewidth=1, linestyle=(0, (1, 2)))[0]
        case "marker":
            return axes.axvline(x[0], color=palette.MUTED, linewidth=1, linestyle=(0, (4, 2)))
        case "dots":
            alpha = 0.8 if len(x) <= 200 else 0.45
            return axes.plot(x, y, "o", color=colour, markersize=2.8, markeredgewidth=0, alpha=alpha)[0]
        case "cells":
            return axes.add_collection(_cells(series, colour))
        case "histogram":
            return axes.stairs(
                y, x, fill=True, facecolor=to_rgba(colour, 0.22), edgecolor=colour, linewidth=1.1,
                linestyle=line,
            )  # fmt: skip
        case "points" | "joined":
            if len(series.low):
                axes.vlines(x, series.low, series.high, colors=colour, linewidth=1)
            return axes.plot(
                x, y, color=colour, marker=marker, markersize=5 if series.kind == "joined" else 6.5,
                markeredgecolor=palette.PAPER, markeredgewidth=0.7, linewidth=1.2, zorder=4,
                linestyle=line if series.kind == "joined" else "none",
            )[0]  # fmt: skip
    if len(series.low):
        axes.fill_between(x, series.low, series.high, color=colour, alpha=0.16, linewidth=0)
    drawstyle = "steps-pre" if series.kind == "steps" else "default"
    return axes.plot(x, y, color=colour, linestyle=line, linewidth=1.5, drawstyle=drawstyle)[0]
