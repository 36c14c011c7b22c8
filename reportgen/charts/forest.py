"""Named rows, each a point with its interval."""

from matplotlib.figure import Figure

from reportgen.charts import palette
from reportgen.charts.specs import Axis, Forest, Style
from reportgen.charts.style import add_axes, fitted, full_width, rule, text_width

_GAP, _BELOW, _ABOVE = 0.36, 0.28, 0.3  # inches


def draw_forest(forest: Forest, style: Style) -> Figure:
    width = full_width(style)
    labels = [fitted(label, 1.7 if len(forest.panels) > 1 else 2.4) for label in forest.labels]
    left = max(map(text_width, labels)) + 0.18
    up = len(labels) * (0.28 if len(labels) <= 12 else 0.18)
    slot = (width - left + _GAP - 0.22) / len(forest.panels)
    figure = Figure(figsize=(width, up + _BELOW + _ABOVE))
    colour = palette.tone(0, style.ink_only).colour
    for index, panel in enumerate(forest.panels):
        axes = add_axes(figure, left + index * slot, _BELOW, slot - _GAP, up)
        shown = [(row, *point) for row, point in enumerate(panel.rows) if point]
        rows, values, lows, highs = zip(*shown, strict=True) if shown else ((), (), (), ())
        axes.hlines(rows, lows, highs, colors=colour, linewidth=1.4)
        axes.plot(values, rows, "o", color=colour, markersize=4.5, clip_on=False)
        ends = [*lows, *highs, *values]
        if panel.reference is not None:
            axes.axvline(panel.reference, color=palette.MUTED, linewidth=1, linestyle=(0, (1, 2)))
            ends.append(panel.reference)
        axis = Axis(limits=panel.axis.limits, percent=panel.axis.percent)
        limits = min(ends, default=0), max(ends, default=1)
        rule(axes, axes.xaxis, axis, limits, style, max(2, int((slot - _GAP) / 0.5)))
        axes.set_title(fitted(panel.axis.label, slot), y=1)
        axes.set_ylim(len(labels) - 0.5, -0.5)
        axes.set_yticks(*((range(len(labels)), labels) if index == 0 else ([], [])))
        axes.spines["left"].set_visible(False)
    return figure
