"""The limits and ticks of an axis."""

from collections.abc import Sequence
from typing import NamedTuple

from matplotlib.ticker import MaxNLocator

from reportgen.charts.dates import date_ticks
from reportgen.charts.lettering import fitted, text_width
from reportgen.charts.specs import Axis, Style

_DAY = 86400  # seconds
_GAP = 0.08  # inches between the names of ticks


class Ruler(NamedTuple):
    start: float  # at the left, or at the bottom
    end: float
    ticks: Sequence[float] = ()
    names: Sequence[str] = ()
    title: str = ""
    grid: bool = False
    turned: bool = False  # the names read upwards


def ruler(axis: Axis, extent: tuple[float, float], style: Style, room: float, *, across: bool) -> Ruler:
    """With as many ticks as suit `room` inches, and without a title."""
    low, high = axis.limits or extent
    most = min(10 if room > 4 else 5, max(2, int(room / 0.42))) if across else 5
    if axis.months:
        low, high = (low, high) if low < high else (low - _DAY, high + _DAY)
        named = date_ticks(low, high, axis.months, max(2, int(room / 0.8)))
        ticks, names = list(named), list(named.values())
    elif axis.ticks:
        step = -(-len(axis.ticks) // (2 * most))
        ticks = [float(i) for i in range(0, len(axis.ticks), step)]
        names = fitted(axis.ticks[::step], room / len(ticks), 3 if across else 1)
        low, high = -0.5, len(axis.ticks) - 0.5
    else:
        if low == high:
            low, high = low - max(abs(low) * 0.05, 0.01), high + max(abs(high) * 0.05, 0.01)
        for bins in range(most, 0, -1):
            ticks = _round_numbers(low, high, bins, axis.whole)
            names = _tick_names(ticks, axis.percent, style.comma)
            if (
                not across
                or len(ticks) < 3
                or max(map(text_width, names)) + _GAP < room * ((ticks[1] - ticks[0]) / (high - low))
            ):
                break
    margin = (high - low) * 0.02
    return Ruler(low - margin, high + margin, ticks, names, grid=True)


def named_ruler(names: Sequence[str], count: int, step: int = 1, *, downwards: bool = False) -> Ruler:
    """For `count` rows or columns, of which each `step`th is named."""
    ends = (count - 0.5, -0.5) if downwards else (-0.5, count - 0.5)
    return Ruler(*ends, range(0, len(names) * step, step), names)


def _round_numbers(low: float, high: float, bins: int, whole: bool) -> list[float]:
    found = MaxNLocator(bins, steps=[1, 2, 2.5, 5, 10], integer=whole).tick_values(low, high)
    slack = (high - low) * 1e-9
    return [float(tick) for tick in found if low - slack <= tick <= high + slack]


def _tick_names(ticks: list[float], percent: bool, comma: bool) -> list[str]:
    values = [tick * 100 if percent else tick for tick in ticks]
    largest = max(map(abs, values), default=0)
    exact = (n for n in range(7) if all(abs(round(v, n) - v) <= largest * 1e-9 for v in values))
    places = next(exact, None)
    names = [f"{v + 0.0:.3g}" if places is None or largest >= 1e8 else f"{v:z,.{places}f}" for v in values]
    marks = str.maketrans(",.-", ".,−" if comma else ",.−")
    return [name.translate(marks) + "%" * percent for name in names]
