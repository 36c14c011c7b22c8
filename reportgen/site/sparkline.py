"""A metric over a model's latest runs, as the coordinates of a tiny SVG."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from reportgen.document.context import Context, point
from reportgen.study.history import Entry, by_test_set
from reportgen.study.standing import estimate_of

_WIDTH, _HEIGHT, _MARGIN = 120, 36, 4
_MOST_RUNS = 30


@dataclass(frozen=True)
class Sparkline:
    """Each test set has a line of its own. Coordinates are written as SVG's `points`."""

    label: str
    lines: Sequence[str]
    bands: Sequence[str]
    breaks: Sequence[float]  # where a test set is first used
    end: tuple[float, float]


def sparkline(ctx: Context, runs: Sequence[Entry], key: str) -> Sparkline | None:
    runs = [run for run in runs[-_MOST_RUNS:] if estimate_of(run.evaluation, key).value is not None]
    if not runs:
        return None
    spans = {run.number: _span(run, key) for run in runs}
    # The scale holds the intervals, so that noise does not look like a trend.
    low, high = min(map(min, spans.values())), max(map(max, spans.values()))

    def x(number: float) -> float:
        return _placed(number, runs[0].number, runs[-1].number, _WIDTH)

    def y(value: float) -> float:
        return _placed(value, high, low, _HEIGHT)

    def points(members: Sequence[Entry], part: int) -> str:
        return " ".join(f"{x(run.number)},{y(spans[run.number][part])}" for run in members)

    sets = by_test_set(runs)
    first, last = (ctx.value(key, spans[run.number][1]) for run in (runs[0], runs[-1]))
    return Sparkline(
        ctx.t.plain("site.sparkline", metric=ctx.name(key), runs=len(runs), first=first, last=last),
        # A lone point is given twice, so that the line's round cap draws it.
        [points(members * 2 if len(members) == 1 else members, 1) for members in sets.values()],
        [f"{points(members, 0)} {points(members[::-1], 2)}" for members in sets.values()],
        [x((a.number + b.number) / 2) for a, b in pairwise(runs) if sets[b.test_set][0] is b],
        (x(runs[-1].number), y(spans[runs[-1].number][1])),
    )


def _span(run: Entry, key: str) -> tuple[float, float, float]:
    found = point(estimate_of(run.evaluation, key))
    assert found
    return found[1], found[0], found[2]


def _placed(value: float, start: float, end: float, length: int) -> float:
    share = (value - start) / (end - start) if end != start else 0.5
    return round(_MARGIN + share * (length - 2 * _MARGIN), 1)
