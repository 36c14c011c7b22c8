"""Curves, histograms and points on x and y axes."""

import math
from collections.abc import Iterable

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure

from reportgen.charts import palette
from reportgen.charts.specs import Panel, Plot, Series, Style
from reportgen.charts.style import LINE, add_axes, fitted, full_width, rule, text_width

_LEFT, _RIGHT, _BELOW, _ABOVE = 0.68, 0.16, 0.48, 0.1  # inches around each panel
_HANDLE = 0.5  # inches for a legend's line and the gaps beside it


def draw_plot(plot: Plot, style: Style) -> Figure:
    count = len(plot.panels)
    width = 4.3 if plot.square and count == 1 else full_width(style)
    slot = width / count
    across = min(slot - _LEFT - _RIGHT, 2.6) if plot.square else slot - _LEFT - _RIGHT
    up = across if plot.square else 2.0
    labels = list(dict.fromkeys(s.label for panel in plot.panels for s in panel.series if s.label))
    names = [fitted(label, width - _HANDLE - 0.2) for label in labels]
    columns = max(1, min(len(names), int(width / (max(map(text_width, names), default=0) + _HANDLE))))
    bottom = _BELOW + math.ceil(len(names) / columns) * LINE + 0.08 * bool(names)

    figure = Figure(figsize=(width, bottom + up + _ABOVE))
    handles: dict[str, Artist] = {}
    for index, panel in enumerate(plot.panels):
        left = index * slot + max(_LEFT, (slot - across) / 2)
        axes = add_axes(figure, left, bottom, across, up)
        for series in panel.series:
            handles.setdefault(series.label, _draw_series(axes, series, style))
        _rule_panel(axes, panel, style, across)
    if names:
        figure.legend(
            [handles[label] for label in labels], names, loc="lower center", ncols=columns,
            borderaxespad=0, labelspacing=0.35, handlelength=2.4, columnspacing=2.4,
        )  # fmt: skip
    return figure


def _rule_panel(axes: Axes, panel: Panel, style: Style, across: float) -> None:
    xs = _extent(x for series in panel.series for x in series.x)
    ys = _extent(y for series in panel.series for y in (*series.y, *series.low, *series.high))
    if any(series.kind == "histogram" for series in panel.series):
        ys = (0, ys[1] * 1.05)
    rule(axes, axes.xaxis, panel.x, xs, style, 5 if across < 4 else 10)
    rule(axes, axes.yaxis, panel.y, ys, style, 5)


def _extent(values: Iterable[float]) -> tuple[float, float]:
    finite = [value for value in values if math.isfinite(value)] or [0.0, 1.0]
    return min(finite), max(finite)


def _draw_series(axes: Axes, series: Series, style: Style) -> Artist:
    colour, dashes, marker = palette.tone(series.tone, style.ink_only)
    line = (0, dashes) if dashes else "-"
    x, y = series.x, series.y
    match series.kind:
        case "guide":
            return axes.plot(x, y, color=palette.MUTED, linewidth=1, linestyle=(0, (1, 2)))[0]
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
