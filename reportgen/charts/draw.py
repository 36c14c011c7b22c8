"""A chart as a matplotlib figure, or as the bytes of a file."""

from io import BytesIO
from typing import Any, Literal

import matplotlib
from matplotlib.figure import Figure

from reportgen.charts.bars import draw_bars
from reportgen.charts.forest import draw_forest
from reportgen.charts.heatmap import draw_heatmap
from reportgen.charts.plot import draw_plot
from reportgen.charts.specs import Bars, Chart, Forest, Plot, Style
from reportgen.charts.style import styled

# Without dates and version numbers, the same chart gives the same bytes.
_NO_METADATA: dict[str, dict[str, Any]] = {
    "png": {"Software": None},
    "svg": {"Date": None, "Creator": None, "Format": None, "Type": None},
    "pdf": {"CreationDate": None, "Creator": None, "Producer": None},
}


def draw(chart: Chart, style: Style) -> Figure:
    with styled(chart, style):
        return _figure(chart, style)


def _figure(chart: Chart, style: Style) -> Figure:
    if isinstance(chart, Plot):
        return draw_plot(chart, style)
    if isinstance(chart, Bars):
        return draw_bars(chart, style)
    return draw_forest(chart, style) if isinstance(chart, Forest) else draw_heatmap(chart, style)


def picture(chart: Chart, style: Style, kind: Literal["png", "svg", "pdf"], *, inline: bool = False) -> bytes:
    """PNG at 300 dpi, or vectors. An `inline` SVG has no background, and leaves its text to the viewer."""
    file = BytesIO()
    with styled(chart, style):
        figure = _figure(chart, style)
        matplotlib.rcParams["svg.hashsalt"] = "reportgen"
        matplotlib.rcParams["svg.fonttype"] = "none" if inline and not style.outlined else "path"
        figure.patch.set_visible(not inline)
        figure.savefig(file, format=kind, dpi=300, metadata=_NO_METADATA[kind])
    return file.getvalue()
