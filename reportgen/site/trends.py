"""Charts of metrics over a model's runs. A line joins only runs on the same test set."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import pairwise

from reportgen.charts.specs import Axis, Panel, Plot, Series
from reportgen.document.blocks import Block, Figure
from reportgen.document.context import Context, point
from reportgen.metrics.registry import METRICS
from reportgen.render.ci.standing import merit
from reportgen.results.base import Estimate
from reportgen.results.evaluation import Evaluation
from reportgen.site.history import Entry, by_test_set
from reportgen.text.rich import Text, ref
from reportgen.text.terms import DASH

Metrics = Callable[[Evaluation], Mapping[str, Estimate]]
_LINES_A_CHART = 4
_MOST_LINES = 12
_MOST_COLUMNS = 3
_MOST_MARKERS = 30
_MOST_BREAKS = 12


def overall(ctx: Context, runs: Sequence[Entry], keys: Sequence[str]) -> Iterator[Block]:
    """The main metric across the page, then the others in pairs."""
    pairs = [keys[:1], *(keys[start : start + 2] for start in range(1, len(keys), 2))]
    yield ctx.heading("trends", "site.trends.heading")
    yield ctx.say("site.trends.intro", figure=ref("trend-0"), metric=ctx.name(keys[0]))
    for index, pair in enumerate(pairs):
        caption = ctx.t("site.trends.caption", metrics=_named(ctx, pair))
        yield _figure(ctx, f"trend-{index}", caption, runs, pair, {"": lambda whole: whole.metrics})


def per_class(ctx: Context, runs: Sequence[Entry]) -> Iterator[Block]:
    latest = runs[-1].evaluation
    keys = ("recall", "precision") if "accuracy" in latest.metrics else ("roc_auc", "average_precision")
    lines = {label: partial(_of_class, label) for label in latest.classes}
    caption = ctx.t("site.classes.caption", metrics=_named(ctx, keys))
    if blocks := list(_parts(ctx, "class", caption, runs, keys, lines)):
        yield ctx.heading("classes", "site.classes.heading")
        yield from blocks


def per_group(ctx: Context, runs: Sequence[Entry], keys: Sequence[str]) -> Iterator[Block]:
    # Groups may have been asked for in some runs only.
    columns = {name: groups for run in runs for name, groups in run.evaluation.groups.items()}
    if columns:
        yield ctx.heading("groups", "site.groups.heading")
    for index, (column, groups) in enumerate(list(columns.items())[-_MOST_COLUMNS:]):
        shown = [key for key in keys if any(key in group.metrics for group in groups.values())][:2]
        lines = {name: partial(_of_group, column, name) for name in groups}
        caption = ctx.t("site.groups.caption", metrics=_named(ctx, shown), column=ctx.quoted(column))
        yield from _parts(ctx, f"group-{index}", caption, runs, shown, lines) if shown else ()
    if len(columns) > _MOST_COLUMNS:
        yield ctx.say("site.groups.more", shown=_MOST_COLUMNS, total=len(columns))


def _of_class(label: str, whole: Evaluation) -> Mapping[str, Estimate]:
    return whole.per_class[label].metrics if label in whole.per_class else {}


def _of_group(column: str, name: str, whole: Evaluation) -> Mapping[str, Estimate]:
    group = whole.groups.get(column, {}).get(name)
    return group.metrics if group else {}


def _named(ctx: Context, keys: Sequence[str]) -> Text:
    return ctx.t.listing([ctx.name(key) if index else ctx.title(key) for index, key in enumerate(keys)])


def _parts(
    ctx: Context,
    name: str,
    caption: Text,
    runs: Sequence[Entry],
    keys: Sequence[str],
    lines: Mapping[str, Metrics],
) -> Iterator[Block]:
    """Classes or groups, a few to a chart. Of very many, only the weakest."""

    def strength(label: str) -> float:
        found = (lines[label](run.evaluation).get(keys[0]) for run in reversed(runs))
        value = merit(keys[0], next(filter(None, found), Estimate(None)).value)
        return math.inf if value is None else value

    labels = [label for label in lines if any(keys[0] in lines[label](run.evaluation) for run in runs)]
    if len(labels) > _MOST_LINES:
        yield ctx.say("site.trends.weakest", shown=_MOST_LINES, total=len(labels), metric=ctx.name(keys[0]))
        labels = sorted(labels, key=strength)[:_MOST_LINES]
    charts = math.ceil(len(labels) / _LINES_A_CHART)
    for index in range(charts):
        some = labels[index * len(labels) // charts : (index + 1) * len(labels) // charts]
        yield _figure(ctx, f"{name}-{index}", caption, runs, keys, {label: lines[label] for label in some})


def _figure(
    ctx: Context,
    name: str,
    caption: Text,
    runs: Sequence[Entry],
    keys: Sequence[str],
    lines: Mapping[str, Metrics],
) -> Figure:
    latest = [
        " ".join(filter(None, (label, str(ctx.name(key)), ctx.value(key, estimate.value))))
        for key in keys
        for label, metrics in lines.items()
        if (estimate := metrics(runs[-1].evaluation).get(key))
    ]
    alt = ctx.t.plain("site.trends.alt", caption=caption, runs=len(runs), latest="; ".join(latest) or DASH)
    return Figure(name, caption, alt, Plot([_panel(ctx, runs, key, lines) for key in keys]))


def _panel(ctx: Context, runs: Sequence[Entry], key: str, lines: Mapping[str, Metrics]) -> Panel:
    series = [
        one
        for tone, (label, metrics) in enumerate(lines.items())
        for one in _lines(runs, key, metrics, label, tone)
    ]
    ends = [end for one in series for end in (*one.low, *one.high) if math.isfinite(end)] or [0, 1]
    changes = [after for before, after in pairwise(runs) if before.test_set != after.test_set]
    if len(changes) > _MOST_BREAKS:
        changes = [run for run in changes if run.previous is None]
    # One line, lifted between its strokes.
    x = [run.number - 1.5 for run in changes for _ in range(3)]
    y = [min(ends), max(ends), math.nan] * len(changes)
    guides = [Series("guide", x, y, ctx.t.plain("site.trends.changed"))] if changes else []
    return Panel(
        Axis(ctx.t.plain("site.trends.axis"), ticks=[str(run.number) for run in runs]),
        Axis(percent=METRICS[key].percent),
        [*series, *guides],
        str(ctx.title(key)),
    )


def _lines(runs: Sequence[Entry], key: str, metrics: Metrics, label: str, tone: int) -> Iterator[Series]:
    """A line and its band for each test set. A lone run has no band, so it gets an error bar."""
    alone: list[tuple[float, ...]] = []
    for members in by_test_set(runs).values():
        points = {run.number - 1: point(metrics(run.evaluation).get(key)) for run in members}
        rows = [(x, *found) for x, found in points.items() if found]
        if len(rows) < 2:
            alone += rows
            continue
        x, y, low, high = zip(*rows, strict=True)
        if len(runs) <= _MOST_MARKERS:
            yield Series("joined", x, y, label, tone)
        yield Series("line", x, y, label, tone, low, high)
    if alone:
        x, y, low, high = zip(*alone, strict=True)
        yield Series("points", x, y, label, tone, low, high)
