"""Charts of metrics over a model's runs. A line joins only runs on the same test set."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import pairwise

from reportgen.charts.specs import Axis, Panel, Plot, Series
from reportgen.document.context import Context, paragraph, point
from reportgen.document.model.blocks import Block, Figure
from reportgen.results.base import Estimate
from reportgen.results.classification import Classification
from reportgen.results.evaluation import Evaluation
from reportgen.study.history import Entry, by_test_set
from reportgen.study.standing import merit
from reportgen.tasks.registry import METRICS
from reportgen.text.rich import Text, ref
from reportgen.text.terms import DASH

# The metrics of what a line follows: the whole result, a class or a group.
Line = Callable[[Evaluation], Mapping[str, Estimate]]
_LINES_A_CHART = 4
_MOST_LINES = 12
_MOST_COLUMNS = 3
_MOST_MARKERS = 30
_MOST_BREAKS = 12


def overall(ctx: Context, runs: Sequence[Entry], keys: Sequence[str]) -> Iterator[Block]:
    yield ctx.heading("trends", "site.trends.heading")
    yield ctx.say("site.trends.intro", figure=ref(f"trend-{keys[0]}"), metric=ctx.name(keys[0]))
    # Charts stand two to a row.
    spare = ["mcc"] if len(keys) % 2 and "mcc" in runs[-1].evaluation.metrics else []
    for key in dict.fromkeys([*keys, *spare]):
        yield _figure(ctx, f"trend-{key}", ctx.title(key), runs, key, {"": lambda whole: whole.metrics})


def per_class(ctx: Context, runs: Sequence[Entry]) -> Iterator[Block]:
    latest = runs[-1].evaluation
    if not isinstance(latest, Classification):
        return
    keys = ("recall", "precision") if latest.has_labels else ("roc_auc", "average_precision")
    captions = {key: ctx.t("site.classes.caption", metric=ctx.name(key)) for key in keys}
    lines = {label: partial(_of_class, label) for label in latest.per_class}
    if blocks := list(_parts(ctx, "class", captions, runs, lines)):
        yield ctx.heading("classes", "site.classes.heading")
        yield from blocks


def per_group(ctx: Context, runs: Sequence[Entry], keys: Sequence[str]) -> Iterator[Block]:
    # Groups may have been asked for in some runs only.
    columns = {name: groups for run in runs for name, groups in run.evaluation.groups.items()}
    if columns:
        yield ctx.heading("groups", "site.groups.heading")
    for index, (column, groups) in enumerate(list(columns.items())[-_MOST_COLUMNS:]):
        shown = [key for key in keys if any(key in group.metrics for group in groups.values())][:2]
        captions = {
            key: ctx.t("site.groups.caption", metric=ctx.name(key), column=ctx.quoted(column))
            for key in shown
        }
        lines = {name: partial(_of_group, column, name) for name in groups}
        yield from _parts(ctx, f"group-{index}", captions, runs, lines) if shown else ()
    if len(columns) > _MOST_COLUMNS:
        yield ctx.say("site.groups.more", shown=_MOST_COLUMNS, total=len(columns))


def _of_class(label: str, whole: Evaluation) -> Mapping[str, Estimate]:
    found = whole.per_class.get(label) if isinstance(whole, Classification) else None
    return found.metrics if found else {}


def _of_group(column: str, name: str, whole: Evaluation) -> Mapping[str, Estimate]:
    group = whole.groups.get(column, {}).get(name)
    return group.metrics if group else {}


def _parts(
    ctx: Context, name: str, captions: Mapping[str, Text], runs: Sequence[Entry], lines: Mapping[str, Line]
) -> Iterator[Block]:
    """Classes or groups, a few to a chart, for each metric that has a caption. Of very many, the weakest."""
    first = next(iter(captions))
    latest = {
        label: estimate.value
        for run in runs
        for label, line in lines.items()
        if (estimate := line(run.evaluation).get(first))
    }
    merits = {label: found for label in latest if (found := merit(first, latest[label])) is not None}
    weakest = sorted(latest, key=lambda label: merits.get(label, math.inf))[:_MOST_LINES]
    labels = [label for label in lines if label in weakest]
    if not labels:
        return
    metric, value = ctx.name(first), ctx.value(first, latest[weakest[0]])
    differ = len(set(merits.values())) > 1
    yield paragraph(
        ctx.t("site.trends.part", figure=ref(f"{name}-0-{first}"), metric=metric),
        ctx.t("site.trends.weakest", name=ctx.quoted(weakest[0]), value=value) if differ else None,
        ctx.t("site.trends.cut", shown=len(labels), total=len(latest)) if len(latest) > len(labels) else None,
    )
    charts = math.ceil(len(labels) / _LINES_A_CHART)
    for index in range(charts):
        some = labels[index * len(labels) // charts : (index + 1) * len(labels) // charts]
        for key, caption in captions.items():
            yield _figure(ctx, f"{name}-{index}-{key}", caption, runs, key, {one: lines[one] for one in some})


def _figure(
    ctx: Context, name: str, caption: Text, runs: Sequence[Entry], key: str, lines: Mapping[str, Line]
) -> Figure:
    series = [
        one
        for tone, (label, line) in enumerate(lines.items())
        for one in _series(runs, key, line, label, tone)
    ]
    panel = Panel(
        Axis(ctx.t.plain("site.trends.axis"), ticks=[str(run.number) for run in runs]),
        Axis(percent=METRICS[key].percent),
        [*series, *_breaks(runs, series, "" if len(lines) > 1 else ctx.t.plain("site.trends.changed"))],
    )
    latest = "; ".join(
        f"{label} {ctx.value(key, estimate.value)}".strip()
        for label, line in lines.items()
        if (estimate := line(runs[-1].evaluation).get(key))
    )
    alt = str(ctx.t("site.trends.alt", caption=caption, runs=len(runs), latest=latest or DASH))
    return Figure(name, caption, alt, Plot([panel]))


def _series(runs: Sequence[Entry], key: str, line: Line, label: str, tone: int) -> Iterator[Series]:
    """A line and its band for each test set. A lone run has no band, so it gets an error bar."""
    alone: list[tuple[float, ...]] = []
    for members in by_test_set(runs).values():
        points = {run.number - 1: point(line(run.evaluation).get(key)) for run in members}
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


def _breaks(runs: Sequence[Entry], series: Sequence[Series], label: str) -> Iterator[Series]:
    """Where test sets take turns, only the first use of each is marked."""
    changes = [after for before, after in pairwise(runs) if before.test_set != after.test_set]
    if len(changes) > _MOST_BREAKS:
        changes = [run for run in changes if run.previous is None]
    if changes:
        ends = [end for one in series for end in (*one.low, *one.high)] or [0, 1]
        # One line, lifted between its strokes.
        x = [run.number - 1.5 for run in changes for _ in range(3)]
        y = [min(ends), max(ends), math.nan] * len(changes)
        yield Series("guide", x, y, label)
