"""Named rows, each a point with its interval."""

from matplotlib.lines import Line2D

from reportgen.charts import palette
from reportgen.charts.lettering import Label, fitted, text_height, text_width, wrapped
from reportgen.charts.rulers import named_ruler, ruler
from reportgen.charts.sheet import DOTTED, Frame, Sheet, segments
from reportgen.charts.specs import Forest, Intervals, Style

_GAP, _RIGHT, _BELOW, _ABOVE = 0.36, 0.22, 0.28, 0.14  # inches


def lay_out_forest(forest: Forest, style: Style) -> Sheet:
    """Panels stand side by side, or on a narrow sheet one above the other, each with the names."""
    width, count = style.inches, len(forest.labels)
    columns = 1 if style.narrow else len(forest.panels)
    room = 0.42 * width if style.narrow else 1.7 if columns > 1 else 2.4
    names = fitted(forest.labels, room, 3 if count <= 12 else 2 if count <= 24 else 1)
    left = max(map(text_width, names)) + 0.12
    up = count * max(0.28 if count <= 12 and not style.narrow else 0.18, max(map(text_height, names)) + 0.05)
    across = (width - left + _GAP - _RIGHT) / columns - _GAP
    titles = [wrapped(panel.axis.label, across + _GAP) for panel in forest.panels]
    storey = _BELOW + up + _ABOVE + max(map(text_height, titles))
    sheet = Sheet(width, storey * (len(forest.panels) // columns))
    for index, (panel, title) in enumerate(zip(forest.panels, titles, strict=True)):
        row, column = divmod(index, columns)
        ends = [end for point in panel.rows if point for end in point]
        ends += [] if panel.reference is None else [panel.reference]
        x = ruler(panel.axis, (min(ends, default=0), max(ends, default=1)), style, across, across=True)
        y = named_ruler(() if column else names, count, downwards=True)
        bottom = sheet.height - (row + 1) * storey + _BELOW
        frame = Frame(left + column * (across + _GAP), bottom, across, up, x, y, sides=("bottom",))
        frame.labels.append(Label((x.start + x.end) / 2, y.end, title, up="bottom", shift=(0, 4)))
        _mark(frame, panel, palette.tone(0, style.ink_only).colour)
        sheet.frames.append(frame)
    return sheet


def _mark(frame: Frame, panel: Intervals, colour: str) -> None:
    shown = {row: point for row, point in enumerate(panel.rows) if point}
    spans = [((low, row), (high, row)) for row, (_, low, high) in shown.items()]
    values = [value for value, _, _ in shown.values()]
    frame.marks += [
        segments(spans, color=colour, linewidth=1.4),
        Line2D(values, list(shown), color=colour, linestyle="none", marker="o", markersize=4.5),
    ]
    if panel.reference is not None:
        ends = (panel.reference, frame.y.start), (panel.reference, frame.y.end)
        frame.marks.append(segments([ends], color=palette.MUTED, linewidth=1, linestyle=DOTTED))
