"""The one chart style, applied only while drawing so that a user's matplotlib settings stay as they are."""

import re
import unicodedata
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

import matplotlib
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis as Ruler
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.ticker import MaxNLocator

from reportgen.charts import palette
from reportgen.charts.dates import date_ticks
from reportgen.charts.fonts import SANS, sans_file
from reportgen.charts.specs import Axis, Chart, Style
from reportgen.locks import TYPESETTING
from reportgen.text.width import ems

SIZE = 9.0  # points
LINE = SIZE * 1.45 / 72  # inches
_HANDLE = 0.5  # inches for a legend's line and the gaps beside it
_DAY = 86400  # seconds
_TICKS = {"major.size": 0, "major.pad": 4, "labelcolor": palette.INK, "labelsize": SIZE - 0.5}
_BEYOND_LATIN = re.compile("[^\x00-\xff“”’–−…]")
# For class names in other scripts, where the system has them.
_FALLBACKS = (
    "Noto Sans CJK SC", "Noto Sans CJK JP", "Noto Sans Devanagari", "Noto Sans Thai", "Noto Sans Bengali",
    "Noto Sans Tamil", "Noto Sans Javanese", "Noto Sans Balinese", "Microsoft YaHei", "Malgun Gothic",
    "Nirmala UI", "Arial Unicode MS",
)  # fmt: skip


@cache
def _settings(serif: bool, latin: bool) -> dict[Any, Any]:
    fontManager.addfont(sans_file("Regular"))
    families = ["STIXGeneral" if serif else SANS]
    # Every further family slows the layout of every label.
    if not latin:
        installed = set(fontManager.get_font_names())
        families += ["DejaVu Sans", *(family for family in _FALLBACKS if family in installed)]
    defaults = matplotlib.rcParamsDefault
    return {key: defaults[key] for key in defaults if key not in ("backend", "interactive")} | {
        "font.family": families,
        "font.size": SIZE + serif,
        "axes.titlesize": SIZE + serif,
        "text.parse_math": False,
        "text.color": palette.INK,
        "axes.labelcolor": palette.INK,
        "axes.edgecolor": palette.MUTED,
        "axes.linewidth": 0.6,
        "axes.facecolor": "none",
        "axes.spines.top": False,
        "axes.spines.right": False,
        **{f"{axis}tick.{key}": value for axis in "xy" for key, value in _TICKS.items()},
        "hatch.linewidth": 0.4,
        "legend.frameon": False,
        "svg.fonttype": "none",
        "pdf.fonttype": 42,
        "path.simplify_threshold": 0.2,
    }


@contextmanager
def styled(chart: Chart, style: Style) -> Iterator[None]:
    latin = not _BEYOND_LATIN.search(repr(chart))
    with TYPESETTING, matplotlib.rc_context(_settings(style.serif, latin)), warnings.catch_warnings():
        # In SVG the viewer picks a font for each script.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def full_width(style: Style) -> float:
    return 5.5 if style.serif else 6.6


def text_width(text: str) -> float:
    """In inches, on the wide side, since the viewer may draw it in another font."""
    return 1.05 * ems(text) * SIZE / 72


def fitted(text: str, inches: float) -> str:
    """On one line, shortened in the middle, since long names often differ only at their ends."""
    text = "".join(" " if unicodedata.category(c) == "Cc" else c for c in text)
    short, keep = text, min(len(text), 80)
    while text_width(short) > inches and keep > 4:
        keep -= 1
        short = text[: keep - keep // 3] + "…" + text[-(keep // 3) :]
    return short


class Legend:
    """Under a chart, in as many columns as fit its width."""

    def __init__(self, labels: Sequence[str], width: float) -> None:
        self.names = {label: fitted(label, width - _HANDLE - 0.2) for label in labels}
        widest = max(map(text_width, self.names.values()), default=0)
        self.columns = max(1, min(len(self.names), int(width / (widest + _HANDLE))))
        self.height = -(-len(self.names) // self.columns) * LINE + 0.08 * bool(labels)

    def draw(self, figure: Figure, handles: Mapping[str, Artist]) -> None:
        if labels := [label for label in self.names if label in handles]:
            figure.legend(
                [handles[label] for label in labels], [self.names[label] for label in labels],
                loc="lower center", ncols=self.columns,
                borderaxespad=0, labelspacing=0.35, handlelength=2.4, columnspacing=2.4,
            )  # fmt: skip


def add_axes(figure: Figure, left: float, bottom: float, width: float, height: float) -> Axes:
    """Axes placed in inches: a fixed layout draws twice as fast as a constrained one."""
    across, up = figure.get_size_inches()
    axes = figure.add_axes((left / across, bottom / up, width / across, height / up))
    # Fixed places spare matplotlib from measuring every tick label.
    axes.xaxis.set_label_coords(0.5, -0.25 / height)
    axes.yaxis.set_label_coords(-0.48 / width, 0.5)
    return axes


def rule(axes: Axes, ruler: Ruler, axis: Axis, limits: tuple[float, float], style: Style, bins: int) -> None:
    """Limits, ticks, grid lines and label of one axis."""
    low, high = axis.limits or limits
    room = axes.get_position().width * axes.get_figure(root=True).get_figwidth()  # type: ignore[union-attr]
    if axis.months:
        low, high = (low, high) if low < high else (low - _DAY, high + _DAY)
        named = date_ticks(low, high, axis.months, max(2, int(room / 0.8)))
        ticks, names = list(named), list(named.values())
    elif axis.ticks:
        step = -(-len(axis.ticks) // (2 * bins))
        ticks = [float(i) for i in range(0, len(axis.ticks), step)]
        names = [fitted(name, room / len(ticks)) for name in axis.ticks[::step]]
        low, high = -0.5, len(axis.ticks) - 0.5
    else:
        if low == high:
            low, high = low - max(abs(low) * 0.05, 0.01), high + max(abs(high) * 0.05, 0.01)
        found = MaxNLocator(bins, steps=[1, 2, 2.5, 5, 10], integer=axis.whole).tick_values(low, high)
        slack = (high - low) * 1e-9
        ticks = [float(tick) for tick in found if low - slack <= tick <= high + slack]
        names = _tick_names(ticks, axis.percent, style.comma)
    ruler.set_ticks(ticks, names)
    margin = (high - low) * 0.02
    lines = axes.vlines if ruler is axes.xaxis else axes.hlines
    across = axes.get_xaxis_transform() if ruler is axes.xaxis else axes.get_yaxis_transform()
    lines(ticks, 0, 1, transform=across, colors=palette.GRID, linewidth=0.6, zorder=0)
    (axes.set_xlim if ruler is axes.xaxis else axes.set_ylim)(low - margin, high + margin)
    ruler.set_label_text(axis.label)


def _tick_names(ticks: list[float], percent: bool, comma: bool) -> list[str]:
    values = [tick * 100 if percent else tick for tick in ticks]
    largest = max(map(abs, values), default=0)
    exact = (n for n in range(7) if all(abs(round(v, n) - v) <= largest * 1e-9 for v in values))
    places = next(exact, None)
    names = [f"{v + 0.0:.3g}" if places is None or largest >= 1e8 else f"{v:z,.{places}f}" for v in values]
    marks = str.maketrans(",.-", ".,−" if comma else ",.−")
    return [name.translate(marks) + "%" * percent for name in names]
