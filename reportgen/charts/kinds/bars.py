"""Grouped bars with their values: upright where names and values fit, and otherwise lying down."""

import numpy as np

from reportgen.charts import palette
from reportgen.charts.legend import Legend
from reportgen.charts.lettering import LINE, SIZE, Label, fitted, text_height, text_width, wrapped
from reportgen.charts.rulers import named_ruler, ruler
from reportgen.charts.sheet import Frame, Mark, Sheet, depth, polygons
from reportgen.charts.specs import Bars, Style

_LEFT, _RIGHT = 0.68, 0.2  # inches
_FILLED = 0.8  # of a group's room
_SMALL = 0.88  # the size of the values, against other text


def lay_out_bars(bars: Bars, style: Style) -> Sheet:
    width, count = style.inches, len(bars.series)
    widest_value = _SMALL * max((text_width(text) for own in bars.series for text in own.texts), default=0)
    room = (width - _LEFT - _RIGHT) / len(bars.groups)
    breadth = room * _FILLED / count
    upright = breadth > LINE and all(text_width(word) < room for name in bars.groups for word in name.split())
    upright &= max(map(text_width, bars.groups)) < 2.5 * room
    turned = upright and widest_value > 1.1 * breadth
    names = fitted(bars.groups, room if upright else width / 3, 3)
    groups = named_ruler(names, len(names), downwards=not upright)._replace(title=bars.title)
    ends = [0.0, *(value for own in bars.series for value in own.values if value is not None)]
    low, high = min(ends), max(ends)
    low -= 0.2 * (high - low) * (low < 0)  # room for the value of a bar that points the other way

    right, above = (
        (_RIGHT, widest_value + 0.05 if turned else 0.22)
        if upright
        else (max(_RIGHT, widest_value + 0.08), 0.08)
    )
    row = max(0.15 * count, *map(text_height, names)) + 0.1
    up = len(names) * row if not upright else 1.6 if style.serif or style.narrow else 2.1
    length = up if upright else width - depth(groups, across=False) - right
    values = ruler(bars.axis, (low, high), style, length, across=not upright)._replace(
        start=bars.axis.limits[0] if bars.axis.limits else low, title=wrapped(bars.axis.label, length + 0.3)
    )
    x, y = (groups, values) if upright else (values, groups)
    left = depth(y, across=False)
    frame = Frame(left, depth(x, across=True), width - left - right, up, x, y)
    legend = Legend(_mark(frame, bars, min(_FILLED / count, 0.7 / room if upright else 1), upright), width)
    if turned:
        frame.labels = [
            own._replace(across="left" if own.y >= 0 else "right", up="center", turned=True)
            for own in frame.labels
        ]
    frame.bottom += legend.height
    sheet = Sheet(width, frame.bottom + up + above, [frame])
    legend.draw(sheet)
    return sheet


def _mark(frame: Frame, bars: Bars, thickness: float, upright: bool) -> dict[str, Mark]:
    """Returns a bar of each series that has a name."""
    named = {}
    for tone, own in enumerate(bars.series):
        colour, hatch = palette.fill(tone)
        for group, (value, text) in enumerate(zip(own.values, own.texts, strict=False)):
            if value is None:
                continue
            at, half = group + (tone - (len(bars.series) - 1) / 2) * thickness, thickness / 2
            corners = np.array([(at - half, 0), (at - half, value), (at + half, value), (at + half, 0)])
            look = {"facecolor": colour, "hatch": hatch, "edgecolor": palette.ON_FILL, "linewidth": 0.5}
            frame.marks.append(polygons([corners if upright else corners[:, ::-1]], **look))
            gap = -2 if value < 0 else 2
            if upright:
                label = Label(at, value, text, up="top" if value < 0 else "bottom", shift=(0, gap))
            else:
                label = Label(value, at, text, "right" if value < 0 else "left", shift=(gap, 0))
            frame.labels.append(label._replace(size=SIZE * _SMALL))
            if own.label:
                named[own.label] = frame.marks[-1]
    return named
