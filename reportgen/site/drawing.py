"""The geometry of charts and sparklines, in hundredths of their width and height from the top left.

The templates stretch lines to fit, and set labels and points as HTML, so that text keeps its size on any
screen and a point can be a link.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple, TypeVar

from reportgen.document.context import Context, point
from reportgen.document.model.blocks import Widget
from reportgen.language.rich import Text
from reportgen.language.values import PERCENT, QUANTITY
from reportgen.study.history.releases import Entry, by_test_set

Span = tuple[float, float, float]  # a value, and the ends of its interval
Ticks = Sequence[tuple[float, str]]
Position = TypeVar("Position")
_STEPS = 4
_LONGEST_TICK = 5
_LABEL_WIDTH = 16.5  # six dates fit side by side
_MOST_RESULTS = 30


class Scale(NamedTuple):
    """Maps a value to 0 at `start` and 100 at `end`."""

    start: float
    end: float

    def __call__(self, value: float) -> float:
        if self.end == self.start:
            return 50
        return round(100 * (value - self.start) / (self.end - self.start), 1)


class Point(NamedTuple):
    x: float
    y: float
    label: str
    href: str


@dataclass
class Trace:
    """One colour's share of a chart. Its shapes are SVG paths."""

    label: str = ""
    line: str = ""
    band: str = ""
    bridge: str = ""  # from one test set to the next
    bars: str = ""  # the intervals of results that are alone on their test set
    points: list[Point] = field(default_factory=list)


def path(points: Iterable[tuple[float, float]]) -> str:
    """Returns the SVG path through the points."""
    return "M" + " ".join(f"{x:g},{y:g}" for x, y in points)


def trace(spans: Mapping[Entry, Span], xs: Mapping[Entry, float], y: Scale) -> Trace:
    """Returns a line and a band for each test set, and a bridge to where each is first used."""

    def edge(entries: Sequence[Entry], part: int) -> list[tuple[float, float]]:
        return [(xs[entry], y(spans[entry][part])) for entry in entries]

    drawn, order = Trace(), list(spans)
    for members in by_test_set(order).values():
        outline = path(edge(members, 1) + edge(members[::-1], 2))
        if len(members) == 1:
            drawn.bars += outline
        else:
            drawn.line += path(edge(members, 0))
            drawn.band += outline + "Z"
        if index := order.index(members[0]):
            drawn.bridge += path(edge(order[index - 1 : index + 1], 0))
    return drawn


def axis(ctx: Context, values: Iterable[float], *, percent: bool) -> tuple[Scale, Ticks]:
    """Returns a vertical scale, and round ticks that enclose the values."""
    ordered = sorted(values)
    low, high = ordered[0], ordered[-1]
    rough = (high - low or abs(high) / 10 or 1) / _STEPS
    power = math.floor(math.log10(rough))
    step = next(size * 10.0**power for size in (1, 2, 5, 10) if size * 10.0**power >= rough)
    first, last = math.floor(round(low / step, 9)), math.ceil(round(high / step, 9))
    ticks = [count * step for count in range(first, last + 1)]
    scale = Scale(ticks[-1], ticks[0])
    # Plain decimals, but for sizes at which they could not be read.
    unit = PERCENT if percent else QUANTITY
    shown = (float(f"{tick * (100 if percent else 1):.12g}") for tick in ticks)
    sign = "%" if percent else ""
    plain = [ctx.numbers.exact(number).replace("-", "−") + sign for number in shown]
    names = plain if max(map(len, plain)) <= _LONGEST_TICK else [ctx.value(unit, tick) for tick in ticks]
    return scale, list(zip((scale(tick) for tick in ticks), names, strict=True))


def labelled_positions(xs: Mapping[Position, float]) -> list[Position]:
    """Returns the places along the bottom of a chart that have room for a name. The latest is always one."""
    labelled: list[Position] = []
    for position in reversed(list(xs)):
        if not labelled or xs[labelled[0]] - xs[position] >= _LABEL_WIDTH:
            labelled.insert(0, position)
    return labelled


def chart(
    key: str, caption: Text, traces: Sequence[Trace], x: Ticks, y: Ticks, *, tabbed: bool = False
) -> Widget:
    """Returns a chart. Only a `tabbed` one has Tab stops, since all charts link to the same runs."""
    places = sorted({point.x for line in traces for point in line.points})
    # No point's link may be wider than this, or it would cover its neighbour.
    gap = round(min((right - left for left, right in pairwise(places)), default=100), 1)
    data = {"key": key, "caption": caption, "traces": traces, "x": x, "y": y, "tabbed": tabbed, "gap": gap}
    return Widget("site-chart", data)


class Sparkline(NamedTuple):
    label: str
    trace: Trace
    end: tuple[float, float]
    first: float
    last: float
    across_sets: bool  # its ends are on different test sets


def sparkline(ctx: Context, entries: Sequence[Entry], key: str) -> Sparkline | None:
    """Returns the metric over the latest entries, or None if it is never defined."""
    on_last_set = [entry for entry in entries if entry.test_set == entries[-1].test_set]
    if on_last_set != entries[-len(on_last_set) :]:
        # Test sets that take turns would tangle in so small a space.
        entries = on_last_set
    points = {entry: point(entry.evaluation.metrics.get(key)) for entry in entries[-_MOST_RESULTS:]}
    spans = {entry: span for entry, span in points.items() if span}
    if not spans:
        return None
    # The scale holds the intervals, so that noise does not look like a trend.
    x, y = Scale(0, len(spans) - 1), Scale(max(map(max, spans.values())), min(map(min, spans.values())))
    xs = {entry: x(index) for index, entry in enumerate(spans)}
    start, end = next(iter(spans)), next(reversed(spans))
    first, last = spans[start][0], spans[end][0]
    values = {"first": ctx.value(key, first), "last": ctx.value(key, last)}
    label = ctx.t.plain("site.sparkline", metric=ctx.name(key), runs=len(spans), **values)
    return Sparkline(
        label, trace(spans, xs, y), (xs[end], y(last)), first, last, start.test_set != end.test_set
    )
