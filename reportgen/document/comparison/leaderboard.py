"""Every model on every headline metric, beside the baseline."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from reportgen.charts.specs import Axis, Forest, Intervals
from reportgen.document.comparison.duel import in_parts, model_cells
from reportgen.document.context import Context, paragraph, point
from reportgen.document.model.blocks import Block, Cell, Figure, Table
from reportgen.results.comparison import Comparison
from reportgen.results.headline import headline_keys
from reportgen.study.comparison.metric import best_first
from reportgen.tasks.registry import METRICS
from reportgen.text.rich import Text, joined, ref
from reportgen.text.terms import split_average

_MOST_COLUMNS = 4
_DRAWN = ("accuracy", "roc_auc", "roc_auc_macro", "average_precision", "average_precision_macro", "f1_macro")


def section(ctx: Context, comparison: Comparison) -> Iterator[Block]:
    keys = shown_keys(comparison)
    names = comparison.ranking[:_MOST_COLUMNS] if ctx.brief else comparison.ranking
    tables = metric_tables(ctx, comparison, names, keys, "leaderboard")
    yield ctx.heading("leaderboard", "compare.leaderboard.heading")
    yield paragraph(
        ctx.t("compare.leaderboard.intro", tables=ctx.t.listing([ref(table.key) for table in tables])),
        ctx.t("compare.leaderboard.cut", shown=len(names)) if len(names) < len(comparison.ranking) else None,
        *winners(ctx, comparison, keys),
    )
    yield from tables
    if not ctx.brief:
        yield from meanings(ctx, keys)
        yield from _forest(ctx, comparison, keys)


def shown_keys(comparison: Comparison) -> list[str]:
    keys = [key for model in comparison.models.values() for key in headline_keys(model)]
    return list(dict.fromkeys([*keys, comparison.metric]))


def meanings(ctx: Context, keys: Sequence[str]) -> Iterator[Block]:
    """A line on each metric. An average is explained as the metric, and once as a kind of average."""
    bases, averages = zip(*map(split_average, keys), strict=True)
    lines = [
        ctx.t("compare.leaderboard.meaning", metric=ctx.title(base), about=ctx.about(base))
        for base in dict.fromkeys(bases)
    ]
    lines += [
        ctx.t(
            "compare.leaderboard.meaning",
            metric=ctx.t(f"report.classes.{kind}"),
            about=ctx.about(f"f1_{kind}"),
        )
        for kind in dict.fromkeys(filter(None, averages))
    ]
    for line in lines:
        yield from ctx.teach(line, "brief")


def best_on(comparison: Comparison, key: str) -> list[str]:
    """The models with the best value, if two or more have one."""
    having = {name: model for name, model in comparison.models.items() if key in model.metrics}
    values = {
        name: own for name in best_first(having, key) if (own := having[name].metrics[key].value) is not None
    }
    top = next(iter(values.values()), 0.0)
    return [name for name, value in values.items() if abs(value - top) < 1e-12] if len(values) > 1 else []


def winners(ctx: Context, comparison: Comparison, keys: Sequence[str]) -> Iterator[Text]:
    """Who is best on which metric, ties left aside."""
    won: dict[str, list[str]] = {}
    for key in keys:
        if len(best := best_on(comparison, key)) == 1:
            won.setdefault(best[0], []).append(key)
    for name in sorted(won, key=comparison.ranking.index):
        every = len(won[name]) == len(keys) > 1
        metrics = ctx.t.listing([ctx.name(key) for key in won[name]])
        yield ctx.t(
            f"compare.leaderboard.{'best_all' if every else 'best'}", model=ctx.quoted(name), metrics=metrics
        )
    if len(won) > 1:
        yield ctx.t("compare.leaderboard.depends")


def metric_tables(
    ctx: Context, comparison: Comparison, names: Sequence[str], keys: Sequence[str], topic: str
) -> list[Table]:
    """A few models stand side by side. More go down the page, with the metrics split over tables."""
    baseline = comparison.models[comparison.ranking[0]].baseline
    floors = baseline.metrics if baseline else {}

    def column(key: str) -> list[Cell]:
        best = best_on(comparison, key)
        cells = [ctx.cell(key, comparison.models[name].metrics.get(key), interval=True) for name in names]
        marked = [
            replace(c, text=c.text.bolded()) if n in best else c for n, c in zip(names, cells, strict=True)
        ]
        return [Cell(ctx.symbol(key)), *marked, ctx.cell(key, floors.get(key))]

    def table(index: int, part: Sequence[str], alone: bool) -> Table:
        across = len(names) <= _MOST_COLUMNS and not ctx.complete
        corner = "metric" if across else "compare.heads.model"
        grid = [[*ctx.heads(corner), *model_cells(ctx, *names), *ctx.heads("baseline")], *map(column, part)]
        header, *rows = grid if across else zip(*grid, strict=True)
        footer = [] if across else [rows.pop()]
        metrics = ctx.t.listing([ctx.name(key) for key in part])
        caption = ctx.t(f"compare.{topic}.caption" if alone else "compare.leaderboard.part", metrics=metrics)
        key = topic if alone else f"{topic}-{index}"
        return Table(
            key, caption, [header], rows, "l" + "r" * (len(header) - 1), footer, _note(ctx, comparison, part)
        )

    parts = [keys] if len(names) <= _MOST_COLUMNS else list(in_parts(ctx, keys, 4 if ctx.thesis else 6))
    return [table(index, part, len(parts) == 1) for index, part in enumerate(parts, 1)]


def _note(ctx: Context, comparison: Comparison, keys: Sequence[str]) -> Text:
    leader = comparison.models[comparison.ranking[0]]
    notes = [ctx.t("compare.leaderboard.note")]
    if leader.positive is not None:
        notes.append(ctx.t("compare.summary.positive", label=ctx.quoted(leader.positive)))
    if lower := [ctx.name(key) for key in keys if not METRICS[key].higher_is_better]:
        notes.append(ctx.t("compare.leaderboard.lower", metrics=ctx.t.listing(lower)))
    if leader.baseline and "accuracy" in keys and "accuracy" in leader.metrics:
        label = (
            ctx.quoted(leader.baseline.label) if leader.baseline.label else ctx.t("report.summary.no_label")
        )
        notes.append(ctx.t("report.summary.note_baseline", label=label))
    elif not any(key in leader.metrics for key in keys if METRICS[key].percent):
        notes.append(ctx.t("report.summary.note_ranking"))
    if any(pair.shift for pair in comparison.pairs):
        notes.append(ctx.t("compare.leaderboard.own_baseline", model=ctx.quoted(comparison.ranking[0])))
    return joined(notes)


def _forest(ctx: Context, comparison: Comparison, keys: Sequence[str]) -> Iterator[Block]:
    models = [comparison.models[name] for name in comparison.ranking]
    drawn = list(dict.fromkeys([comparison.metric, *(key for key in _DRAWN if key in keys)]))[:3]
    panels = [
        Intervals(Axis(str(ctx.symbol(key)), None, METRICS[key].percent), rows)
        for key in drawn
        if any(rows := [point(model.metrics.get(key)) for model in models])
    ]
    first, *others = [point(model.metrics[comparison.metric]) for model in models]
    if first is None:
        return
    overlapping = sum(row[1] <= first[2] and first[1] <= row[2] for row in others if row)
    kind = "apart" if not overlapping else "all_overlap" if overlapping == len(others) else "overlap"
    yield ctx.say(
        f"compare.leaderboard.{kind}",
        figure=ref("model-intervals"),
        metric=ctx.name(comparison.metric),
        model=ctx.quoted(comparison.ranking[0]),
        count=overlapping,
    )
    yield Figure(
        "model-intervals",
        ctx.t("compare.leaderboard.chart_caption"),
        ctx.t.plain("compare.leaderboard.chart_alt", count=len(models)),
        Forest(comparison.ranking, panels),
    )
    yield from ctx.teach("compare.leaderboard.teach", "brief")
