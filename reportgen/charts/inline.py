"""A chart as SVG for a page, drawn straight on matplotlib's SVG renderer.

A figure, its axes and their ticks take several times longer to make than all that they show.
"""

from collections.abc import Sequence
from io import StringIO
from typing import Any

from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.text import Text
from matplotlib.transforms import Bbox, BboxTransform
from msgspec.structs import replace

from reportgen.charts import palette
from reportgen.charts.labels import Label
from reportgen.charts.layout import lay_out
from reportgen.charts.sheet import Frame, Sheet, segments
from reportgen.charts.specs import Chart, Drawing, Plot, Style
from reportgen.charts.style import NO_METADATA, font_families, styled

_PHONE_WIDTH = 3.4  # inches: at 96 pixels each, the text column of a screen of 360


def drawings(charts: Sequence[Chart], style: Style, *, screen: bool) -> list[list[Drawing]]:
    """Returns each chart's SVG drawings.

    For a `screen`, one that is too wide for a phone also gets a narrow drawing.
    """
    narrow = replace(style, width=_PHONE_WIDTH)
    drawn = []
    with styled(style):
        for chart in charts:
            # Nothing is gained by more room around a lone square.
            lone_square = isinstance(chart, Plot) and chart.square and len(chart.panels) == 1
            sheets = [lay_out(chart, narrow if screen and lone_square else style)]
            if screen and sheets[0].width > _PHONE_WIDTH + 0.01:
                sheets.append(lay_out(chart, narrow))
            if style.outlined:
                with styled(style, font_families(chart, style), outlined=True):
                    drawn.append([_drawing(sheet, style) for sheet in sheets])
            else:
                drawn.append([_drawing(sheet, style) for sheet in sheets])
    return drawn


def _drawing(sheet: Sheet, style: Style) -> Drawing:
    file = StringIO()
    renderer: Any = RendererSVG(72 * sheet.width, 72 * sheet.height, file, metadata=NO_METADATA["svg"])  # type: ignore[no-untyped-call]
    pen = _Pen(renderer, style)
    for frame in (*sheet.frames, sheet.legend):
        _draw_frame(renderer, pen, frame)
    renderer.finalize()
    return Drawing(file.getvalue(), sheet.width, [_panel_geometry(frame, sheet) for frame in sheet.frames])


def _panel_geometry(frame: Frame, sheet: Sheet) -> tuple[float, ...]:
    """Returns a panel's box, limits and steps, in the order of `Drawing.panels`."""
    x, y = frame.x, frame.y
    box = frame.left, sheet.height - frame.bottom, frame.width, frame.height
    return *box, x.start, x.end, y.start, y.end, x.step, y.step


def _draw_frame(renderer: RendererBase, pen: "_Pen", frame: Frame) -> None:
    (left, right), (bottom, top) = frame.x[:2], frame.y[:2]
    box = Bbox.from_bounds(72 * frame.left, 72 * frame.bottom, 72 * frame.width, 72 * frame.height)
    units = BboxTransform(Bbox.from_extents(left, bottom, right, top), box).frozen()
    edges = {
        "left": ((left, bottom), (left, top)),
        "right": ((right, bottom), (right, top)),
        "bottom": ((left, bottom), (right, bottom)),
        "top": ((left, top), (right, top)),
    }
    marks = list(frame.marks)
    if frame.sides:
        marks += [frame.grid(), segments([edges[side] for side in frame.sides], color=palette.MUTED, lw=0.6)]
    for mark in sorted(marks, key=lambda mark: mark.zorder):
        mark.set_transform(units)
        mark.set_clip_box(box if frame.overflowed_by(mark) else None)
        mark.draw(renderer)
    labels = [label for label in (*frame.axis_labels(), *frame.labels) if label.text]
    if labels:
        places = units.transform([label[:2] for label in labels]).tolist()
        for label, (x, y) in zip(labels, places, strict=True):
            pen.write(label, x, y)


class _Pen:
    """One `Text` stands in for all, and is never measured: SVG aligns text by itself."""

    def __init__(self, renderer: RendererBase, style: Style) -> None:
        self._renderer, self._style = renderer, style
        self._text = Text(rotation_mode="anchor")
        self._context = renderer.new_gc()

    def write(self, label: Label, x: float, y: float) -> None:
        """Draws a label at a place given in points."""
        text, renderer = self._text, self._renderer
        text.set_horizontalalignment(label.ha)
        text.set_fontsize(self._style.points(label.size))
        self._context.set_foreground(label.colour)
        font = text.get_fontproperties()
        for line, right, up in label.baselines():
            if self._style.outlined:  # shapes are drawn from their start
                width = renderer.get_text_width_height_descent(line, font, ismath=False)[0]
                back = width * {"left": 0, "center": 0.5, "right": 1}[label.ha]
                right, up = (right, up - back) if label.rotated else (right - back, up)
            text.set_position((x + right, y + up))
            down = renderer.get_canvas_width_height()[1] - y - up
            renderer.draw_text(self._context, x + right, down, line, font, 90 * label.rotated, mtext=text)
