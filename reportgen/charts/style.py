"""The one chart style, applied only while drawing so that a user's matplotlib settings stay as they are."""

import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

import matplotlib
from matplotlib.font_manager import fontManager

from reportgen.charts import palette
from reportgen.charts.fonts import SANS, sans_file
from reportgen.charts.labels import SIZE, TICK_SIZE
from reportgen.charts.sheet import TICK_PAD
from reportgen.charts.specs import Chart, Style
from reportgen.locks import TYPESETTING

# Without dates and version numbers, the same chart gives the same bytes.
NO_METADATA: dict[str, dict[str, Any]] = {
    "png": {"Software": None},
    "svg": {"Date": None, "Creator": None, "Format": None, "Type": None},
    "pdf": {"CreationDate": None, "Creator": None, "Producer": None},
}
_TICKS = {"major.size": 0, "major.pad": TICK_PAD, "labelcolor": palette.INK}
_BEYOND_LATIN = re.compile("[^\x00-\xff“”’–−…]")
# For class names in other scripts, where the system has them.
_FALLBACKS = (
    "Noto Sans CJK SC", "Noto Sans CJK JP", "Noto Sans Devanagari", "Noto Sans Thai", "Noto Sans Bengali",
    "Noto Sans Tamil", "Noto Sans Javanese", "Noto Sans Balinese", "Microsoft YaHei", "Malgun Gothic",
    "Nirmala UI", "Arial Unicode MS",
)  # fmt: skip


def font_families(chart: Chart, style: Style) -> list[str]:
    """Returns the fonts for matplotlib to set a chart's text in."""
    _add_bundled_font()
    # The second has the raised digits of a tick such as 2×10⁻⁸.
    usual = ["STIXGeneral" if style.serif else SANS, "DejaVu Sans"]
    # Every further family slows the layout of every label.
    if not _BEYOND_LATIN.search(repr(chart)):
        return usual
    installed = set(fontManager.get_font_names())
    return [*usual, *(family for family in _FALLBACKS if family in installed)]


@cache
def _add_bundled_font() -> None:
    fontManager.addfont(sans_file("Regular"))


@contextmanager
def styled(style: Style, fonts: Sequence[str] = (SANS,), *, outlined: bool = False) -> Iterator[None]:
    """Applies the chart style inside the block. With `outlined`, SVG text is drawn as shapes."""
    settings: dict[Any, Any] = {
        "font.family": fonts,
        "font.size": style.points(SIZE),
        "text.parse_math": False,
        "text.color": palette.INK,
        "axes.labelcolor": palette.INK,
        "axes.edgecolor": palette.MUTED,
        "axes.linewidth": 0.6,
        "axes.facecolor": "none",
        **{f"{axis}tick.{key}": value for axis in "xy" for key, value in _TICKS.items()},
        **{f"{axis}tick.labelsize": style.points(TICK_SIZE) for axis in "xy"},
        "hatch.linewidth": 0.4,
        "svg.fonttype": "path" if outlined else "none",
        "svg.hashsalt": "reportgen",
        "pdf.fonttype": 42,
        "path.simplify_threshold": 0.2,
    }
    with TYPESETTING, matplotlib.rc_context(_defaults_to_restore() | settings), warnings.catch_warnings():
        # In SVG the viewer picks a font for each script.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def _defaults_to_restore() -> dict[Any, Any]:
    """Returns the defaults of the rcParams that the user changed; resetting all would validate all."""
    defaults, now = matplotlib.rcParamsDefault, matplotlib.rcParams
    keys = (key for key in defaults if key not in ("backend", "interactive"))
    return {key: defaults[key] for key in keys if now[key] != defaults[key]}
