"""Cross-validation: a row for each fold, their mean and spread, and the pooled result."""

from collections.abc import Iterator, Mapping, Sequence

from reportgen.charts.specs import Axis, Forest, Panel, Plot, Series
from reportgen.document.context import Context, Line, paragraph, point
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block, Cell, Table
from reportgen.document.parts.charts import interval_panel
from reportgen.document.parts.headline import main_keys
from reportgen.document.parts.scenarios import metric_axis
from reportgen.language.rich import Text, ref
from reportgen.results.evaluation import Evaluation
from reportgen.results.folds import FoldSummary
from reportgen.study.standing import default_metric

_MOST_FOLDS = 50
_MOST_DRAWN = 30
_ROOM_FOR_NAMES = 70  # characters along the axis

# A column of a fold table: a model's result, and one of its metrics.
FoldColumn = tuple[Evaluation, str]


@section("folds", Evaluation)
def write(ctx: Context, evaluation: Evaluation) -> Iterator[Block]:
    summary = evaluation.fold_summary
    if summary is None:
        return
    key = _leading_metric(ctx, evaluation, summary)
    keys = list(dict.fromkeys([*main_keys(ctx, evaluation), key]))
    yield from ctx.topic("cross-validation", "folds")
    yield paragraph(
        ctx.t("folds.intro", table=ref("folds"), count=len(evaluation.folds)),
        _spread_sentence(ctx, evaluation, summary, key),
        repeats_sentence(ctx, summary),
    )
    heads = [ctx.symbol(key) for key in keys]
    yield fold_table(ctx, "folds", ctx.t("folds.caption"), heads, [(evaluation, key) for key in keys])
    if ctx.keeps("narrative") or not any(
        ctx.shows(fold.metrics.get(key)) for fold in evaluation.folds.values()
    ):
        yield from _line_chart(ctx, evaluation, summary, key)
    else:
        yield from _forest_plot(ctx, evaluation, key)
    yield from ctx.teach("folds.teach_spread")


def _leading_metric(ctx: Context, evaluation: Evaluation, summary: FoldSummary) -> str:
    """Returns the metric that was asked for; else the default or, in a chapter, the first."""
    first = evaluation.headline[0] if ctx.keeps("narrative") else None
    return next(
        (key for key in (ctx.metric, first) if key and key in summary.mean), default_metric(evaluation)
    )


def over_folds(ctx: Context, evaluation: Evaluation) -> Text | None:
    """Returns the opening of a summary: the means and standard deviations, before the pooled figures."""
    if (summary := evaluation.fold_summary) is None:
        return None
    keys = dict.fromkeys([evaluation.headline[0], ctx.metric or default_metric(evaluation)])
    spreads = [
        ctx.t(
            "folds.of_metric",
            metric=Text(ctx.name(key)),  # which opens a phrase, and takes no capital
            mean=ctx.number(key, summary.mean[key]),
            sd=ctx.number(key, summary.sd[key]),
        )
        for key in keys
        if key in summary.sd
    ]
    return (
        ctx.t("folds.summary", count=len(evaluation.folds), spreads=ctx.t.listing(spreads))
        if spreads
        else None
    )


def fold_values(evaluation: Evaluation, key: str) -> dict[str, float]:
    estimates = {name: fold.metrics.get(key) for name, fold in evaluation.folds.items()}
    return {
        name: estimate.value
        for name, estimate in estimates.items()
        if estimate and estimate.value is not None
    }


def _is_withheld(evaluation: Evaluation, key: str) -> bool:
    estimates = (fold.metrics.get(key) for fold in evaluation.folds.values())
    return any(estimate and estimate.reason == "withheld" for estimate in estimates)


def _spread_sentence(ctx: Context, evaluation: Evaluation, summary: FoldSummary, key: str) -> Text | None:
    """Returns the sentence on a metric's mean and range, or None if a fold's value is withheld."""
    if key not in summary.sd or _is_withheld(evaluation, key):
        return None
    values = fold_values(evaluation, key)
    ends = ctx.ends(key, values)
    for names, end in (("lowest", "low"), ("highest", "high")):
        tied = [name for name in values if ctx.value(key, values[name]) == str(ends[end])]
        ends[names] = ctx.t.listing(
            [ctx.t("folds.nth", name=fold) if fold.isdigit() else ctx.quoted(fold) for fold in tied]
        )
    return ctx.t(
        "folds.level" if ctx.level(key, values) else "folds.spread",
        metric=ctx.name(key),
        mean=ctx.value(key, summary.mean[key]),
        sd=ctx.value(key, summary.sd[key]),
        **ends,
        pooled=ctx.estimate(key, evaluation.metrics[key]),
    )


def repeats_sentence(ctx: Context, summary: FoldSummary) -> Text | None:
    if summary.repeats_from is None:
        return None
    return ctx.t(f"folds.repeats_{summary.repeats_from}", times=round(summary.repeats, 1))


def fold_table(
    ctx: Context, name: str, caption: Text, heads: Sequence[Text], columns: Sequence[FoldColumn]
) -> Table:
    """Returns a table with a row for each fold. The models of the columns must share their folds."""
    first = columns[0][0]
    rows: list[Line] = [
        (
            fold,
            ctx.count_cell(result.n),
            *(ctx.cell(key, model.folds[fold].metrics.get(key)) for model, key in columns),
        )
        for fold, result in ctx.at_most(list(first.folds.items()), _MOST_FOLDS)
    ]

    def summed(part: str) -> list[Cell]:
        cells = (ctx.cell(key, getattr(model.fold_summary, part).get(key)) for model, key in columns)
        return [Cell(ctx.t(f"folds.{part}")), Cell(), *cells]

    pooled = [ctx.cell(key, model.metrics[key]) for model, key in columns]
    footer = [summed("mean"), summed("sd"), [Cell(ctx.t("folds.pooled")), ctx.count_cell(first.n), *pooled]]
    lacking = any(len(fold_values(model, key)) < len(model.folds) for model, key in columns)
    withheld = any(_is_withheld(model, key) for model, key in columns)
    notes = (
        ctx.t("folds.note"),
        ctx.t("folds.withheld" if withheld else "folds.undefined") if lacking else None,
        ctx.cut("folds.cut", rows, first.folds),
    )
    return ctx.table(name, caption, ("folds.fold", "rows", *heads), rows, *notes, footer=footer)


def fold_lines(
    ctx: Context, key: str, models: Mapping[str, Evaluation], mean: float | None = None
) -> Plot | None:
    """Returns a line for each model, under its name. They must share their folds."""
    folds = list(next(iter(models.values())).folds)
    named = len(folds) * (max(map(len, folds)) + 1) <= _ROOM_FOR_NAMES
    places = {fold: place for place, fold in enumerate(folds, 0 if named else 1)}
    series = [
        Series("joined", [places[fold] for fold in values], list(values.values()), name, tone)
        for tone, (name, model) in enumerate(models.items())
        if (values := fold_values(model, key))
    ]
    if len(folds) < 2 or not series:
        return None
    if mean is not None:
        ends = places[folds[0]], places[folds[-1]]
        series.append(Series("guide", ends, (mean, mean), ctx.t.plain("folds.mean")))
    across = (
        Axis(ctx.t.plain("folds.fold"), ticks=folds) if named else Axis(ctx.t.plain("compare.folds.order"))
    )
    return Plot([Panel(across, metric_axis(ctx, key), series)])


def _line_chart(ctx: Context, evaluation: Evaluation, summary: FoldSummary, key: str) -> Iterator[Block]:
    if plot := fold_lines(ctx, key, {"": evaluation}, summary.mean.get(key)):
        yield ctx.say("folds.line", figure=ref("fold-lines"), metric=ctx.name(key))
        yield ctx.figure("fold-lines", "folds.line", plot, metric=ctx.name(key))


def _forest_plot(ctx: Context, evaluation: Evaluation, key: str) -> Iterator[Block]:
    pooled = evaluation.metrics[key]
    names = list(fold_values(evaluation, key))[:_MOST_DRAWN]
    if pooled.value is None or len(names) < 2:
        return
    estimates = [evaluation.folds[name].metrics[key] for name in names]
    covering = sum(row[1] <= pooled.value <= row[2] for row in map(point, estimates) if row)
    words = "folds.chart_all" if covering == len(names) else "folds.chart"
    yield ctx.say(words, figure=ref("fold-intervals"), covering=covering, shown=len(names))
    panel = interval_panel(key, ctx.title(key), [*estimates, pooled], pooled.value)
    labels = [ctx.t.plain("folds.numbered", name=name) if name.isdigit() else name for name in names]
    forest = Forest([*labels, ctx.t.plain("folds.pooled")], [panel])
    yield ctx.figure("fold-intervals", "folds.chart", forest, metric=ctx.name(key), shown=len(names))
