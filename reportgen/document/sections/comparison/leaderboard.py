"""Every model on every headline metric, beside the baseline."""

from collections.abc import Collection, Iterator, Sequence

from reportgen.charts.specs import Axis, Bars, BarSeries, Forest
from reportgen.contract.registry import METRICS
from reportgen.document.context import Context, none_some_or_all, paragraph, point
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block, Cell, Table
from reportgen.document.parts.charts import interval_panel
from reportgen.document.parts.headline import headline_keys, positive_note, undefined_baseline_note
from reportgen.document.parts.pairs.model_pair import in_parts, model_name
from reportgen.document.parts.scenarios import in_print, left_to_experiment, metric_axis
from reportgen.document.selecting import tagged
from reportgen.document.views import view_of
from reportgen.language.rich import Text, ref
from reportgen.results.comparison import Comparison
from reportgen.results.evaluation import Evaluation
from reportgen.study.standing import estimate_of, ranks

_MOST_COLUMNS = 4
_MOST_RUNS = 5
_MOST_DRAWN = 30
MOST_BARS, _MOST_BARS_ABREAST = 36, 20


@section("leaderboard", Comparison)
def write(ctx: Context, comparison: Comparison) -> Iterator[Block]:
    if left_to_experiment(ctx, comparison):
        return
    keys = shown_keys(ctx, comparison)
    # An experiment's own section lists every run.
    names = ctx.at_most(comparison.ranking, _MOST_RUNS) if comparison.experiment else comparison.ranking
    names = names[: ctx.room.models]
    tables = metric_tables(ctx, comparison, names, keys, "leaderboard")
    yield ctx.heading("performance", "compare.leaderboard.heading")
    yield paragraph(
        ctx.t(
            "compare.leaderboard.intro", tables=ctx.refs(tables), models=which_models(ctx, comparison, names)
        ),
        *winners(ctx, comparison, keys, names),
    )
    yield from tables
    yield from tagged("details", meanings(ctx, keys))
    if in_print(ctx):
        chart = metric_bars(ctx, comparison, [name for name in comparison.models if name in names], "model")
    else:
        chart = _forest_plot(ctx, comparison, keys, names[:_MOST_DRAWN])
    yield from tagged("details", chart)


def shown_keys(ctx: Context, comparison: Comparison) -> list[str]:
    """Returns the headline metrics of all the models, and the one that ranks them."""
    keys = [key for model in comparison.models.values() for key in headline_keys(ctx, model)]
    return list(dict.fromkeys([*keys, comparison.metric]))


def meanings(ctx: Context, keys: Sequence[str]) -> Iterator[Block]:
    """Yields a line on each metric. An average is explained as the metric, and once as a kind of average."""
    if ctx.keeps("narrative") and "best" in ctx.sections:  # which explains them in full
        return
    metrics = [METRICS[key] for key in keys]
    meant = {ctx.title(metric.base): metric.base for metric in metrics}
    meant |= {ctx.t(f"report.classes.{metric.average}"): metric.key for metric in metrics if metric.average}
    for name, key in meant.items():
        yield from ctx.teach(ctx.t("compare.leaderboard.meaning", metric=name, about=ctx.about(key)), "brief")


def best_on(comparison: Comparison, key: str) -> list[str]:
    """Returns the models with the best value, if two or more have one."""
    places = dict(zip(comparison.models, ranks(list(comparison.models.values()), key), strict=True))
    return [name for name in places if places[name] == 1] if sum(map(bool, places.values())) > 1 else []


def winners(
    ctx: Context, comparison: Comparison, keys: Sequence[str], shown: Sequence[str]
) -> Iterator[Text]:
    """Yields which of the models shown is best on which metric, ties left aside, of those that all have."""
    won: dict[str, list[str]] = {}
    for key in keys:
        contested = all(key in comparison.models[name].metrics for name in shown)
        if contested and len(best := best_on(comparison, key)) == 1 and best[0] in shown:
            won.setdefault(best[0], []).append(key)
    for name in sorted(won, key=comparison.ranking.index):
        every = len(won[name]) == len(keys) > 1
        metrics = ctx.names(won[name])
        yield ctx.t(
            f"compare.leaderboard.{'best_all' if every else 'best'}", model=ctx.quoted(name), metrics=metrics
        )
    if len(won) > 1:
        yield tagged("reading_aids", ctx.t("compare.leaderboard.depends"))


def which_models(ctx: Context, comparison: Comparison, shown: Collection[str]) -> Text:
    """Returns "each model", or else how those shown were chosen."""
    if len(shown) == len(comparison.models):
        return ctx.t("compare.each")
    if set(shown) != set(comparison.ranking[: len(shown)]):
        return ctx.quoted_list(shown)
    kind = "runs" if comparison.experiment else "models"
    total, metric = len(comparison.models), ctx.name(comparison.metric)
    return ctx.t(f"compare.best_{kind}", count=len(shown), total=total, metric=metric)


def metric_tables(
    ctx: Context, comparison: Comparison, names: Sequence[str], keys: Sequence[str], topic: str
) -> list[Table]:
    """Returns the models' metrics: a few models side by side, and more down one or several tables."""
    floors = comparison.models[comparison.ranking[0]].baseline_values
    # One column of a paper holds three values with their intervals, or two and the baseline.
    in_a_column = ctx.profile.layout.columns > 1
    side_by_side = len(names) <= (2 if in_a_column else _MOST_COLUMNS)
    most_metrics = 3 if in_a_column else ctx.room.metric_columns

    def column(key: str) -> list[Cell]:
        best, models = best_on(comparison, key), comparison.models
        cells = (
            ctx.cell(key, models[name].metrics.get(key), interval=True).bolded(name in best) for name in names
        )
        return [*cells, ctx.cell(key, floors.get(key))] if floors else list(cells)

    def table(index: int, part: Sequence[str], alone: bool) -> Table:
        key = topic if alone else f"{topic}-{index}"
        caption = ctx.t(
            f"compare.{topic}.caption" if alone else "compare.leaderboard.part",
            metrics=ctx.names(part),
            models=which_models(ctx, comparison, names),
        )
        heads = [model_name(ctx, name) for name in names]
        if floors:
            heads.append(ctx.t("report.heads.baseline"))
        notes = _table_notes(ctx, comparison, part)
        if side_by_side and ctx.room.paged:
            return ctx.table(
                key,
                caption,
                ("metric", *heads),
                ((ctx.symbol(metric), *column(metric)) for metric in part),
                *notes,
            )
        lines = list(zip(heads, *map(column, part), strict=True))
        rows, footer = lines[: len(names)], lines[len(names) :]
        return ctx.table(
            key, caption, ("compare.heads.model", *map(ctx.symbol, part)), rows, *notes, footer=footer
        )

    parts = [keys] if side_by_side else list(in_parts(ctx, keys, most_metrics))
    return [table(index, part, len(parts) == 1) for index, part in enumerate(parts, 1)]


def lower_note(ctx: Context, keys: Sequence[str]) -> Text | None:
    lower = [key for key in keys if METRICS[key].higher_is_better is False]
    return ctx.t("compare.leaderboard.lower", metrics=ctx.names(lower)) if lower else None


def _table_notes(ctx: Context, comparison: Comparison, keys: Sequence[str]) -> Iterator[Text | None]:
    leader: Evaluation = comparison.models[comparison.ranking[0]]
    yield ctx.t("compare.leaderboard.note")
    yield positive_note(ctx, leader)
    yield lower_note(ctx, keys)
    yield view_of(leader).leaderboard_note(ctx, leader, keys)
    yield undefined_baseline_note(ctx, leader, keys)
    if any(pair.shift for pair in comparison.pairs):
        yield ctx.t("compare.leaderboard.own_baseline", model=ctx.quoted(comparison.ranking[0]))


def _forest_plot(
    ctx: Context, comparison: Comparison, keys: Sequence[str], names: Sequence[str]
) -> Iterator[Block]:
    models = [comparison.models[name] for name in names]
    drawn = list(
        dict.fromkeys(
            [comparison.metric, *(key for key in view_of(models[0]).charted_metrics if key in keys)]
        )
    )[:3]
    panels = [
        interval_panel(key, ctx.symbol(key), (model_drawn.metrics.get(key) for model_drawn in models))
        for key in drawn
    ]
    first, *others = [point(model.metrics[comparison.metric]) for model in models]
    if first is None or not ctx.shows(models[0].metrics[comparison.metric]):
        return
    _, low, high = first
    if low == high or not any(others):
        return
    overlapping = sum(row[1] <= high and low <= row[2] for row in others if row)
    kind = {"none": "apart", "some": "overlap", "all": "all_overlap"}[
        none_some_or_all(overlapping, len(others))
    ]
    yield ctx.say(
        f"compare.leaderboard.{kind}",
        figure=ref("model-intervals"),
        metric=ctx.name(comparison.metric),
        model=ctx.quoted(comparison.ranking[0]),
        count=overlapping,
    )
    forest = Forest(names, [panel for panel in panels if any(panel.rows)])
    yield ctx.figure(
        "model-intervals", "compare.leaderboard.chart", forest, models=which_models(ctx, comparison, names)
    )
    yield from ctx.teach("compare.leaderboard.teach", "brief")


def metric_bars(ctx: Context, comparison: Comparison, names: Sequence[str], kind: str) -> Iterator[Block]:
    """Yields a bar chart of the models: several percentages if they fit, or else the ranking metric."""
    key = comparison.metric
    shares = [share for share in shown_keys(ctx, comparison) if METRICS[share].percent]
    keys = [share for at, share in enumerate(shares) if at < _MOST_COLUMNS or share == key]
    keys = keys if key in keys and len(keys) * len(names) <= _MOST_BARS_ABREAST else [key]
    if len(names) > MOST_BARS:
        return
    models = [comparison.models[name] for name in names]
    series = []
    for metric in keys:
        legend = str(ctx.symbol(metric)) if len(keys) > 1 else ""
        series.append(bar_series(ctx, legend, metric, [estimate_of(model, metric).value for model in models]))
    axis = Axis(percent=True) if len(keys) > 1 else metric_axis(ctx, key)
    which = ctx.t("experiment.runs.each") if kind == "run" else which_models(ctx, comparison, names)
    words = {"metrics": ctx.names(keys), "models": which}
    yield ctx.say("compare.leaderboard.bars", figure=ref(f"{kind}-bars"), **words)
    yield ctx.figure(f"{kind}-bars", "compare.leaderboard.bars", Bars(names, series, axis), **words)


def bar_series(ctx: Context, label: str, key: str, values: Sequence[float | None]) -> BarSeries:
    return BarSeries(label, values, [ctx.value(key, value).removesuffix("%") for value in values])
