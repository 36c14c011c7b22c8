"""Charts of metrics over a model's results, and over the periods of its latest result."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from itertools import groupby

from reportgen.contract.registry import METRICS, task_of
from reportgen.document.context import paragraph, point
from reportgen.document.model.blocks import Block
from reportgen.language.names import abridged
from reportgen.language.rich import Text, joined
from reportgen.results.base import Estimate
from reportgen.results.evaluation import Evaluation
from reportgen.site.drawing import Point, Scale, Ticks, Trace, axis, chart, labelled_positions, path, trace
from reportgen.site.listing import Items, shown_of
from reportgen.study.history.releases import Entry, by_test_set
from reportgen.study.standing import estimate_of, merit

# In each result, the metrics of what a line follows: all rows, or one test set, class, group or sample.
Line = Mapping[Entry, Mapping[str, Estimate]]
_LINES_PER_CHART = 4
_MOST_LINES = 12
_MOST_COLUMNS = 3
_MOST_POINTS = 60
_MOST_METRICS = 2  # of a breakdown, or of the periods


def over_results(items: Items, entries: Sequence[Entry], keys: Sequence[str]) -> Iterator[Block]:
    """Yields the charts of a model's results. A solid line joins only those on one test set."""
    ctx, shown = items.ctx, entries[-_MOST_POINTS:]
    if not _has_trend(shown):
        return
    yield ctx.heading("trends", "site.trends.heading")
    yield paragraph(
        ctx.t("site.trends.intro"),
        ctx.t("site.trends.bridges") if len(by_test_set(shown)) > 1 else None,
        shown_of(ctx, "site.trends.latest", shown, entries),
    )
    lines = _overall_lines(items, shown)
    for key in keys:
        yield from _chart(items, f"trend-{key}", ctx.title(key), shown, key, lines, tabbed=key == keys[0])
    yield from _per_sample(items, shown, keys)
    yield from _per_class(items, shown)
    yield from _per_group(items, shown, keys)


def _has_trend(entries: Iterable[Entry]) -> bool:
    """Returns whether there are several releases or test sets. Two reports of one result make no trend."""
    return len({(entry.release, entry.test_set) for entry in entries}) > 1


def _overall_lines(items: Items, entries: Sequence[Entry]) -> dict[str, Line]:
    """Returns one line, or one for each of a few test sets that take turns."""
    sets = by_test_set(entries)
    stretches = len(list(groupby(entry.test_set for entry in entries)))
    members = {"": entries}
    if len(sets) < stretches and len(sets) <= _LINES_PER_CHART:
        members = {items.set_name(on_set[-1]): on_set for on_set in sets.values()}
    return {name: {entry: entry.evaluation.metrics for entry in some} for name, some in members.items()}


def _per_sample(items: Items, entries: Sequence[Entry], keys: Sequence[str]) -> Iterator[Block]:
    """Yields charts with a line for each sample, such as train and test."""
    ctx, latest = items.ctx, entries[-1].evaluation
    if not latest.sample_summary or not _has_trend(entry for entry in entries if entry.evaluation.samples):
        return
    shown = list(dict.fromkeys([latest.sample_summary.metric, *keys]))[:_MOST_METRICS]
    captions = {key: ctx.t("site.samples.caption", metric=ctx.name(key)) for key in shown}
    samples = {entry: entry.evaluation.samples for entry in entries}
    lines = {name: _line(samples, name) for name in latest.samples}
    if blocks := list(_breakdown_charts(items, "sample", captions, entries, lines)):
        yield ctx.heading("samples", "site.samples.heading")
        yield from blocks


def _per_class(items: Items, entries: Sequence[Entry]) -> Iterator[Block]:
    """Yields charts with a line for each class."""
    ctx, latest = items.ctx, entries[-1].evaluation
    views = task_of(latest).classes.class_views(latest)
    if views is None:
        return
    captions = {key: ctx.t("site.classes.caption", metric=ctx.name(key)) for key in views.trend_metrics}
    by_class = {entry: task_of(entry.evaluation).classes.by_class(entry.evaluation) for entry in entries}
    lines = {
        label: {entry: classes.get(label, {}) for entry, classes in by_class.items()}
        for label in by_class[entries[-1]]
    }
    if blocks := list(_breakdown_charts(items, "class", captions, entries, lines)):
        yield ctx.heading("classes", "site.classes.heading")
        yield from blocks


def _per_group(items: Items, entries: Sequence[Entry], keys: Sequence[str]) -> Iterator[Block]:
    """Yields charts with a line for each group of the latest few columns."""
    ctx = items.ctx
    # Groups may have been asked for in some runs only.
    columns = {name: groups for entry in entries for name, groups in entry.evaluation.groups.items()}
    columns = {
        name: groups
        for name, groups in columns.items()
        if _has_trend(entry for entry in entries if name in entry.evaluation.groups)
    }
    if columns:
        yield ctx.heading("groups", "site.groups.heading")
    for index, (column, groups) in enumerate(list(columns.items())[-_MOST_COLUMNS:]):
        shown = [key for key in keys if any(key in group.metrics for group in groups.values())][
            :_MOST_METRICS
        ]
        captions = {
            key: ctx.t("site.groups.caption", metric=ctx.name(key), column=ctx.quoted(column))
            for key in shown
        }
        by_entry = {entry: entry.evaluation.groups.get(column, {}) for entry in entries}
        lines = {ctx.group(name, group): _line(by_entry, name) for name, group in groups.items()}
        if shown:
            yield from _breakdown_charts(items, f"group-{index}", captions, entries, lines)
    if len(columns) > _MOST_COLUMNS:
        yield ctx.say("site.groups.more", shown=_MOST_COLUMNS, total=len(columns))


def _line(parts: Mapping[Entry, Mapping[str, Evaluation]], name: str) -> Line:
    """Returns the metrics of one sample or group, in each result that has it."""
    return {entry: by_name[name].metrics for entry, by_name in parts.items() if name in by_name}


def _breakdown_charts(
    items: Items, name: str, captions: Mapping[str, Text], entries: Sequence[Entry], lines: Mapping[str, Line]
) -> Iterator[Block]:
    """Yields a few lines to a chart, for each metric that has a caption. Of very many lines, the weakest."""
    ctx, first = items.ctx, next(iter(captions))
    latest = {
        label: estimate.value
        for entry in entries
        for label, line in lines.items()
        if (estimate := line.get(entry, {}).get(first))
    }
    merits = {label: score for label in latest if (score := merit(first, latest[label])) is not None}
    weakest = sorted(latest, key=lambda label: merits.get(label, math.inf))[:_MOST_LINES]
    labels = [label for label in lines if label in weakest]
    if not labels:
        return
    metric, value = ctx.name(first), ctx.value(first, latest[weakest[0]])
    differ = len(set(merits.values())) > 1
    yield paragraph(
        ctx.t("site.trends.part", metric=metric),
        ctx.t("site.trends.weakest", name=ctx.quoted(weakest[0]), value=value) if differ else None,
        shown_of(ctx, "site.trends.cut", labels, latest),
    )
    charts = math.ceil(len(labels) / _LINES_PER_CHART)
    for index in range(charts):
        start, end = index * len(labels) // charts, (index + 1) * len(labels) // charts
        some = {label: lines[label] for label in labels[start:end]}
        for key, caption in captions.items():
            yield from _chart(items, f"{name}-{index}-{key}", caption, entries, key, some)


def _chart(
    items: Items,
    name: str,
    caption: Text,
    entries: Sequence[Entry],
    key: str,
    lines: Mapping[str, Line],
    *,
    tabbed: bool = False,
) -> Iterator[Block]:
    """Yields a chart of one metric, with a trace for each line, unless the metric is never defined."""
    ctx = items.ctx
    spans = {
        label: {entry: span for entry, metrics in line.items() if (span := point(metrics.get(key)))}
        for label, line in lines.items()
    }
    ends = [end for points in spans.values() for span in points.values() for end in span]
    if not ends:
        return
    y, levels = axis(ctx, ends, percent=METRICS[key].percent)
    x = Scale(-0.5, len(entries) - 0.5)
    xs = {entry: x(index) for index, entry in enumerate(entries)}
    traces = [trace(points, xs, y) for points in spans.values()]
    for drawn, (label, points) in zip(traces, spans.items(), strict=True):
        drawn.label = label
        for entry, (value, _, _) in points.items():
            test_set, estimate = items.set_name(entry), ctx.estimate(key, lines[label][entry][key])
            figure = joined([label if label != test_set else "", estimate], ": ")
            where = ctx.t("site.set.named", name=test_set)
            words = joined([items.run_name(entry), _day(entry), where, figure], " · ")
            drawn.points.append(Point(xs[entry], y(value), str(words), items.frame.file(entry.address)))
    yield chart(name, caption, traces, _ticks(items, xs), levels, tabbed=tabbed)


def _day(entry: Entry) -> str:
    return entry.run.moment.date().isoformat() if entry.run.moment else ""


def _ticks(items: Items, xs: Mapping[Entry, float]) -> Ticks:
    """Returns short names of runs where they tell the points apart, or else dates."""
    marked = labelled_positions(xs)
    labels = [entry.run.label if len(entry.run.label) <= 12 else "" for entry in marked]
    runs = abridged([items.run_name(entry) for entry in marked], lambda name: len(name) <= 14)
    choices = (labels, [_day(entry) for entry in marked])
    names = next((names for names in choices if all(names) and len(set(names)) == len(names)), runs)
    return list(zip((xs[entry] for entry in marked), names, strict=True))


def over_periods(items: Items, entry: Entry, keys: Sequence[str]) -> Iterator[Block]:
    """Yields the section of charts by period, if the result has several periods."""
    ctx, periods, timeline = items.ctx, entry.evaluation.periods, entry.evaluation.timeline
    if not timeline or len(periods) < 2:
        return
    names = list(periods)[-_MOST_POINTS:]
    days = [date.fromisoformat(timeline.spans[name].start).toordinal() for name in names]
    margin = (days[-1] - days[0]) / 20
    x = Scale(days[0] - margin, days[-1] + margin)
    xs = {name: x(day) for name, day in zip(names, days, strict=True)}
    yield ctx.heading("periods", "site.periods.heading")
    yield paragraph(ctx.t("site.periods.intro"), shown_of(ctx, "site.periods.latest", names, periods))
    declined = [timeline.decline.metric] if timeline.decline else []
    for key in list(dict.fromkeys([*declined, *keys]))[:_MOST_METRICS]:
        yield from _period_chart(items, entry, key, xs)


def _period_chart(items: Items, entry: Entry, key: str, xs: Mapping[str, float]) -> Iterator[Block]:
    """Yields a chart of one metric over the periods, unless it is never defined."""
    # A comparison has no section on periods.
    ctx, href = items.ctx, items.frame.file(entry.address) + ("#periods" if entry.reported else "")
    estimates = {name: estimate_of(entry.evaluation.periods[name], key) for name in xs}
    spans = {name: span for name, estimate in estimates.items() if (span := point(estimate))}
    if not spans:
        return
    y, levels = axis(ctx, (end for span in spans.values() for end in span), percent=METRICS[key].percent)
    line, low, high = ([(xs[name], y(span[part])) for name, span in spans.items()] for part in range(3))
    drawn = Trace(line=path(line), band=path(low + high[::-1]) + "Z")
    for name, place in zip(spans, line, strict=True):
        drawn.points.append(Point(*place, f"{name} · {ctx.estimate(key, estimates[name])}", href))
    caption = ctx.t("site.periods.caption", metric=ctx.name(key))
    ticks = [(xs[name], name) for name in labelled_positions(xs)]
    yield chart(f"period-{key}", caption, [drawn], ticks, levels)
