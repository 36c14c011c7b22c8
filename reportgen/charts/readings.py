"""What a chart says at its points, written out for a page to show on hover, touch or a key."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from heapq import nlargest
from itertools import groupby
from math import isfinite
from typing import NamedTuple

from reportgen.charts.dates import moment_name
from reportgen.charts.specs import Axis, Chart, Forest, Heatmap, Panel, Plot, Series
from reportgen.text.numbers import Numbers
from reportgen.text.values import COUNT, DECIMAL, PERCENT, QUANTITY

_MOST_IN_A_PANEL, _MOST_CELLS = 400, 2000  # points; of more, a share is kept
# Dots are single rows of the input, which a report does not list.
_SILENT = ("guide", "marker", "dots")

Point = tuple[float, float, Sequence[str]]


class Track(NamedTuple):
    """Points that the arrow keys step along. Each has a place, and a value for each of the `heads`."""

    panel: int
    name: str
    heads: Sequence[str]
    points: Sequence[Point]


def readings(chart: Chart, numbers: Numbers, words: Mapping[str, str]) -> dict[str, object]:
    """For JSON. Each text stands once in `texts`, and elsewhere as its place there."""
    texts: dict[str, int] = {}

    def places(own: Sequence[str]) -> list[int]:
        return [texts.setdefault(text, len(texts)) for text in own]

    tracks = [
        [
            track.panel,
            places([track.name, *track.heads]),
            [[_short(x), _short(y), *places(values)] for x, y, values in track.points],
        ]
        for track in _tracks(chart, numbers, words)
        if track.points
    ]
    return {"tracks": tracks, "texts": [*texts]}


def _short(place: float) -> float:
    short = float(f"{place:.4g}") if abs(place) < 1 else round(float(place), 3)
    return int(short) if short.is_integer() else short


def _tracks(chart: Chart, numbers: Numbers, words: Mapping[str, str]) -> Iterator[Track]:
    """Bars have none, since their values are printed on them."""
    if isinstance(chart, Plot):
        for index, panel in enumerate(chart.panels):
            told = [series for series in panel.series if series.kind not in _SILENT]
            most = _MOST_IN_A_PANEL // max(1, sum(len(series.x) > 1 for series in told))
            for series in told:
                heads = panel.x.label, panel.y.label, *[words["rows"]] * (series.kind == "cells")
                yield Track(index, series.label, heads, [*_points(panel, series, most, numbers)])
    elif isinstance(chart, Forest):
        for index, own in enumerate(chart.panels):
            rows = ((at, row) for at, row in enumerate(own.rows) if row)
            points = [
                (row[0], at, (chart.labels[at], _estimate(own.axis, *row, numbers))) for at, row in rows
            ]
            yield Track(index, "", ("", own.axis.label), points)
    elif isinstance(chart, Heatmap):
        heads = chart.row_title, chart.column_title, words["rows"], words["row_share"]
        cells = sorted(nlargest(_MOST_CELLS, chart.cells, key=lambda cell: cell[2]))
        for row, within in groupby(cells, lambda cell: cell[0]):
            named = (
                (at, row, (chart.labels[row], chart.labels[at], count, _written(numbers, share, PERCENT)))
                for _, at, share, count in within
            )
            yield Track(0, "", heads, [*named])


def _points(panel: Panel, series: Series, most: int, numbers: Numbers) -> Iterator[Point]:
    count = len(series.y)
    for at in range(count) if count <= most else (i * (count - 1) // max(most - 1, 1) for i in range(most)):
        x, y = series.x[at], series.y[at]
        if not isfinite(x + y):
            continue
        across = _value(panel.x, x, numbers)
        if series.kind == "histogram":
            end = series.x[at + 1]
            x, across = (x + end) / 2, numbers.span(across, _value(panel.x, end, numbers))
        low, high = (series.low[at], series.high[at]) if len(series.low) else (y, y)
        rows = [_written(numbers, series.counts[at], COUNT)] if series.kind == "cells" else []
        yield x, y, (across, _estimate(panel.y, y, low, high, numbers), *rows)


def _estimate(axis: Axis, value: float, low: float, high: float, numbers: Numbers) -> str:
    if not (low < high and isfinite(high - low)):
        return _value(axis, value, numbers)
    middle, *ends = (_value(axis, own, numbers) for own in (value, low, high))
    return f"{middle} ({numbers.span(*ends)})".replace("([", "[").replace("])", "]")


def _value(axis: Axis, value: float, numbers: Numbers) -> str:
    if axis.months:
        return moment_name(value, axis.months)
    if axis.ticks:
        return axis.ticks[min(max(round(value), 0), len(axis.ticks) - 1)]
    usual = COUNT if axis.whole else DECIMAL if axis.limits == (0, 1) else QUANTITY
    return _written(numbers, value, PERCENT if axis.percent else usual)


_written = lru_cache(maxsize=4096)(Numbers.written)
