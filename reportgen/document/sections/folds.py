"""Cross-validation: a row for each fold, their mean and spread, and the pooled result."""

from collections.abc import Iterator, Mapping, Sequence

from reportgen.charts.specs import Axis, Forest, Intervals
from reportgen.document.context import Context, paragraph, point, text_cell
from reportgen.document.model.blocks import Block, Cell, Figure, Table
from reportgen.results.classification import Classification
from reportgen.results.folds import FoldSummary
from reportgen.results.headline import headline_keys
from reportgen.study.comparison.metric import default_metric
from reportgen.tasks.registry import METRICS
from reportgen.text.rich import Text, joined, ref

MOST_FOLDS = 50
_MOST_DRAWN = 30

# A column of a fold table: a model's result, and one of its metrics.
FoldColumn = tuple[Classification, str]


def section(ctx: Context, evaluation: Classification) -> Iterator[Block]:
    summary = evaluation.fold_summary
    if summary is None:
        return
    asked = ctx.options.metric or ""
    key = asked if asked in summary.mean else default_metric(evaluation)
    keys = list(dict.fromkeys([*headline_keys(evaluation), key]))
    yield ctx.heading("folds", "folds.heading")
    yield from ctx.teach("folds.teach", "brief")
    yield paragraph(
        ctx.t("folds.intro", table=ref("folds"), count=len(evaluation.folds)),
        _spread(ctx, evaluation, summary, key),
        repeats_sentence(ctx, summary),
    )
    heads = [ctx.symbol(key) for key in keys]
    yield fold_table(ctx, "folds", ctx.t("folds.caption"), heads, [(evaluation, key) for key in keys])
    yield from _chart(ctx, evaluation, key)
    yield from ctx.teach("folds.teach_spread")


def fold_values(evaluation: Classification, key: str) -> dict[str, float]:
    found = {name: fold.metrics.get(key) for name, fold in evaluation.folds.items()}
    return {name: own.value for name, own in found.items() if own and own.value is not None}


def _spread(ctx: Context, evaluation: Classification, summary: FoldSummary, key: str) -> Text | None:
    if key not in summary.sd:
        return None
    values = fold_values(evaluation, key)
    lowest, *_, highest = sorted(values, key=values.__getitem__)
    return ctx.t(
        "folds.spread" if values[lowest] < values[highest] else "folds.level",
        metric=ctx.name(key),
        mean=ctx.value(key, summary.mean[key]),
        sd=ctx.value(key, summary.sd[key]),
        low=ctx.value(key, values[lowest]),
        high=ctx.value(key, values[highest]),
        lowest=ctx.quoted(lowest),
        highest=ctx.quoted(highest),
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
    shown = ctx.at_most(list(first.folds), MOST_FOLDS)
    rows = [
        [
            text_cell(fold),
            ctx.count_cell(first.folds[fold].n),
            *(ctx.cell(key, model.folds[fold].metrics.get(key)) for model, key in columns),
        ]
        for fold in shown
    ]

    def summed(part: str) -> list[Cell]:
        found: list[Mapping[str, float]] = [getattr(model.fold_summary, part) for model, _ in columns]
        cells = (ctx.cell(key, values.get(key)) for values, (_, key) in zip(found, columns, strict=True))
        return [Cell(ctx.t(f"folds.{part}")), Cell(Text()), *cells]

    pooled = [ctx.cell(key, model.metrics[key]) for model, key in columns]
    footer = [summed("mean"), summed("sd"), [Cell(ctx.t("folds.pooled")), ctx.count_cell(first.n), *pooled]]
    notes = [ctx.t("folds.note")]
    if any(len(fold_values(model, key)) < len(model.folds) for model, key in columns):
        notes.append(ctx.t("folds.undefined"))
    if len(shown) < len(first.folds):
        notes.append(ctx.t("folds.cut", shown=len(shown), count=len(first.folds)))
    header = ctx.heads("folds.fold", "rows", *heads)
    return Table(name, caption, [header], rows, "l" + "r" * (len(header) - 1), footer, joined(notes))


def _chart(ctx: Context, evaluation: Classification, key: str) -> Iterator[Block]:
    pooled = evaluation.metrics[key]
    names = list(fold_values(evaluation, key))[:_MOST_DRAWN]
    if pooled.value is None or len(names) < 2:
        return
    points = [point(evaluation.folds[name].metrics[key]) for name in names]
    covering = sum(row[1] <= pooled.value <= row[2] for row in points if row)
    metric = ctx.name(key)
    yield ctx.say("folds.chart", figure=ref("fold-intervals"), covering=covering, shown=len(names))
    panel = Intervals(
        Axis(str(ctx.title(key)), None, METRICS[key].percent), [*points, point(pooled)], pooled.value
    )
    labels = [ctx.t.plain("folds.numbered", name=name) if name.isdigit() else name for name in names]
    yield Figure(
        "fold-intervals",
        ctx.t("folds.chart_caption", metric=metric),
        ctx.t.plain("folds.chart_alt", metric=metric, shown=len(names)),
        Forest([*labels, ctx.t.plain("folds.pooled")], [panel]),
    )
