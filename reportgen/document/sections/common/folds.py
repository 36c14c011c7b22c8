"""Cross-validation: a row for each fold, their mean and spread, and the pooled result."""

from collections.abc import Iterator, Sequence

from reportgen.charts.specs import Forest
from reportgen.document.context import Context, Line, paragraph, point
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block, Cell, Table
from reportgen.document.parts.charts import interval_panel
from reportgen.results.evaluation import Evaluation
from reportgen.results.folds import FoldSummary
from reportgen.study.standing import default_metric
from reportgen.text.rich import Text, ref

_MOST_FOLDS = 50
_MOST_DRAWN = 30

# A column of a fold table: a model's result, and one of its metrics.
FoldColumn = tuple[Evaluation, str]


@section("folds", Evaluation)
def write(ctx: Context, evaluation: Evaluation) -> Iterator[Block]:
    summary = evaluation.fold_summary
    if summary is None:
        return
    asked = ctx.metric or ""
    key = asked if asked in summary.mean else default_metric(evaluation)
    keys = list(dict.fromkeys([*evaluation.headline, key]))
    yield from ctx.topic("folds", "folds")
    yield paragraph(
        ctx.t("folds.intro", table=ref("folds"), count=len(evaluation.folds)),
        _spread(ctx, evaluation, summary, key),
        repeats_sentence(ctx, summary),
    )
    heads = [ctx.symbol(key) for key in keys]
    yield fold_table(ctx, "folds", ctx.t("folds.caption"), heads, [(evaluation, key) for key in keys])
    yield from _chart(ctx, evaluation, key)
    yield from ctx.teach("folds.teach_spread")


def fold_values(evaluation: Evaluation, key: str) -> dict[str, float]:
    found = {name: fold.metrics.get(key) for name, fold in evaluation.folds.items()}
    return {name: own.value for name, own in found.items() if own and own.value is not None}


def _spread(ctx: Context, evaluation: Evaluation, summary: FoldSummary, key: str) -> Text | None:
    if key not in summary.sd:
        return None
    values = fold_values(evaluation, key)
    return ctx.t(
        "folds.level" if ctx.level(key, values) else "folds.spread",
        metric=ctx.name(key),
        mean=ctx.value(key, summary.mean[key]),
        sd=ctx.value(key, summary.sd[key]),
        **ctx.ends(key, values),
        pooled=ctx.estimate(key, evaluation.metrics[key]),
    )


def repeats_sentence(ctx: Context, summary: FoldSummary) -> Text | None:
    if summary.repeats_from is None:
        return None
    return ctx.t(f"folds.repeats_{summary.repeats_from}", times=round(summary.repeats, 1))


def fold_table(
    ctx: Context, name: str, caption: Text, heads: Sequence[Text], columns: Sequence[FoldColumn]
) -> Table:
    """The columns must share their folds."""
    first = columns[0][0]
    rows: list[Line] = [
        (
            fold,
            ctx.count_cell(own.n),
            *(ctx.cell(key, model.folds[fold].metrics.get(key)) for model, key in columns),
        )
        for fold, own in ctx.at_most(list(first.folds.items()), _MOST_FOLDS)
    ]

    def summed(part: str) -> list[Cell]:
        cells = (ctx.cell(key, getattr(model.fold_summary, part).get(key)) for model, key in columns)
        return [Cell(ctx.t(f"folds.{part}")), Cell(), *cells]

    pooled = [ctx.cell(key, model.metrics[key]) for model, key in columns]
    footer = [summed("mean"), summed("sd"), [Cell(ctx.t("folds.pooled")), ctx.count_cell(first.n), *pooled]]
    lacking = any(len(fold_values(model, key)) < len(model.folds) for model, key in columns)
    notes = (
        ctx.t("folds.note"),
        ctx.t("folds.undefined") if lacking else None,
        ctx.cut("folds.cut", rows, first.folds),
    )
    return ctx.table(name, caption, ("folds.fold", "rows", *heads), rows, *notes, footer=footer)


def _chart(ctx: Context, evaluation: Evaluation, key: str) -> Iterator[Block]:
    pooled = evaluation.metrics[key]
    names = list(fold_values(evaluation, key))[:_MOST_DRAWN]
    if pooled.value is None or len(names) < 2:
        return
    estimates = [evaluation.folds[name].metrics[key] for name in names]
    covering = sum(row[1] <= pooled.value <= row[2] for row in map(point, estimates) if row)
    yield ctx.say("folds.chart", figure=ref("fold-intervals"), covering=covering, shown=len(names))
    panel = interval_panel(key, ctx.title(key), [*estimates, pooled], pooled.value)
    labels = [ctx.t.plain("folds.numbered", name=name) if name.isdigit() else name for name in names]
    forest = Forest([*labels, ctx.t.plain("folds.pooled")], [panel])
    yield ctx.figure("fold-intervals", "folds.chart", forest, metric=ctx.name(key), shown=len(names))
