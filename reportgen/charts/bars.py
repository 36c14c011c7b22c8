"""Grouped bars with their values: upright where names and values fit, and otherwise lying down."""

from matplotlib.artist import Artist
from matplotlib.figure import Figure

from reportgen.charts import palette
from reportgen.charts.specs import Bars, Style
from reportgen.charts.style import SIZE, Legend, add_axes, fitted, full_width, rule, text_width

_LEFT, _RIGHT = 0.68, 0.16  # inches
_FILLED = 0.8  # of a group's room
_SMALL = 0.88  # the size of the values, against other text


def draw_bars(bars: Bars, style: Style) -> Figure:
    width, count = full_width(style), len(bars.series)
    legend = Legend([own.label for own in bars.series if own.label], width)
    widest_value = _SMALL * max((text_width(text) for own in bars.series for text in own.texts), default=0)
    room = (width - _LEFT - _RIGHT) / len(bars.groups)
    upright = max(map(text_width, bars.groups)) < room and widest_value < 1.1 * room * _FILLED / count
    names = [fitted(name, room if upright else 2.2) for name in bars.groups]
    left = _LEFT if upright else max(map(text_width, names)) + (0.45 if bars.title else 0.18)
    right, above = (_RIGHT, 0.22) if upright else (widest_value + 0.12, 0.08)
    up = 2.1 if upright else len(names) * (0.15 * count + 0.1)
    bottom = legend.height + (0.28 if upright and not bars.title else 0.48)
    figure = Figure(figsize=(width, bottom + up + above))
    axes = add_axes(figure, left, bottom, width - left - right, up)

    thickness = min(_FILLED / count, 0.7 / room) if upright else _FILLED / count
    handles: dict[str, Artist] = {}
    for tone, own in enumerate(bars.series):
        colour, hatch = palette.fill(tone)
        shown = [group for group, value in enumerate(own.values) if value is not None]
        drawn = (axes.bar if upright else axes.barh)(
            [group + (tone - (count - 1) / 2) * thickness for group in shown],
            [own.values[group] or 0 for group in shown],
            thickness, color=colour, hatch=hatch, edgecolor=palette.INK, linewidth=0.5, zorder=2,
        )  # fmt: skip
        axes.bar_label(drawn, [own.texts[group] for group in shown], padding=2, fontsize=SIZE * _SMALL)
        if shown:
            handles[own.label] = drawn[0]

    ends = [0.0, *(value for own in bars.series for value in own.values if value is not None)]
    low, high = min(ends), max(ends)
    low -= 0.2 * (high - low) * (low < 0)  # room for the value of a bar that points the other way
    rule(axes, axes.yaxis if upright else axes.xaxis, bars.axis, (low, high), style, 5)
    start = bars.axis.limits[0] if bars.axis.limits else low
    if upright:
        axes.set_xticks(range(len(names)), names)
        axes.set(xlim=(-0.5, len(names) - 0.5), ylim=(start, None), xlabel=bars.title)
    else:
        axes.set_yticks(range(len(names)), names)
        axes.set(ylim=(len(names) - 0.5, -0.5), xlim=(start, None), ylabel=bars.title)
        axes.yaxis.set_label_coords((0.22 - left) / (width - left - right), 0.5)
    legend.draw(figure, handles)
    return figure
