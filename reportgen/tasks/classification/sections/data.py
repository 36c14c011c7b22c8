"""The class distribution, and how the input was read."""

from collections.abc import Iterator

from msgspec.structs import replace

from reportgen.charts.specs import Axis, Bars, BarSeries
from reportgen.document.context import Context, known, paragraph, text_cell
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block, Cell, Figure, Table
from reportgen.document.model.rewriting import without_columns
from reportgen.document.parts.reading import as_read, weighting
from reportgen.language.rich import Text, ref
from reportgen.language.values import THRESHOLD
from reportgen.tasks.classification.parts.classes import class_head, count_head, total
from reportgen.tasks.classification.parts.risks import threshold_in_use
from reportgen.tasks.classification.results.evaluation import Classification, ClassResult

_MOST_ROWS = 20


@section("data", Classification)
def write(ctx: Context, evaluation: Classification) -> Iterator[Block]:
    yield ctx.heading("data", "report.data.heading")
    support = {label: result.support for label, result in evaluation.per_class.items()}
    by_size = sorted(support, key=support.__getitem__, reverse=True)
    shown = _table_and_chart(ctx, evaluation, by_size)
    yield paragraph(
        _distribution_sentence(ctx, evaluation, [label for label in by_size if support[label]] or by_size),
        ctx.t("report.data.bars", figure=ref("class-counts")) if shown[1:] else None,
        ctx.t("report.data.folded", count=len(evaluation.folds)) if evaluation.folds else None,
        *weighting(ctx, evaluation),
    )
    yield from shown
    if source := evaluation.source:
        yield from as_read(ctx, evaluation, source, dict(_positive_and_threshold(ctx, evaluation)))


def _table_and_chart(ctx: Context, evaluation: Classification, by_size: list[str]) -> list[Table | Figure]:
    """Returns the class distribution as a table, as a bar chart, or as both."""
    table, bars = _distribution_table(ctx, evaluation, by_size), _bar_chart(ctx, evaluation, by_size)
    if bars is None or not ctx.keeps("charts"):
        return [replace(table, chart=bars)]
    if not ctx.keeps("details"):  # a paper has room for one of the two
        is_drawn = ctx.room.paged and len(by_size) > 2  # two bars would only repeat the sentence
        return [ctx.figure(table.key, "report.data.bars", bars) if is_drawn else replace(table, chart=bars)]
    is_even = len({result.support for result in evaluation.per_class.values()}) == 1
    if ctx.abridged and (ctx.condensed or is_even):
        return [replace(table, chart=bars)]
    return [table, ctx.figure("class-counts", "report.data.bars", bars)]


def _distribution_sentence(ctx: Context, evaluation: Classification, present: list[str]) -> Text:
    high, low = (
        evaluation.per_class[label].support / total(evaluation) for label in (present[0], present[-1])
    )
    if evaluation.multilabel:
        kind = "multilabel"
    elif len(present) == 1:
        kind = "one"
    elif high == low:
        kind = "even"
    else:
        kind = "two" if len(present) == 2 else "uneven"

    def as_large_as(label: str) -> Text:
        results = evaluation.per_class
        return ctx.quoted_list(other for other in present if results[other].support == results[label].support)

    return ctx.t(
        f"report.data.{kind}",
        table=ref("class-distribution"),
        n=evaluation.n,
        classes=len(evaluation.classes if evaluation.multilabel else present),
        label=ctx.quoted(present[0]),
        largest=as_large_as(present[0]),
        smallest=as_large_as(present[-1]),
        high=high,
        low=low,
    )


def _distribution_table(ctx: Context, evaluation: Classification, by_size: list[str]) -> Table:
    labels, note, half = list(evaluation.per_class), None, _MOST_ROWS // 2
    if len(labels) > ctx.most(_MOST_ROWS):
        labels = by_size[:half] + by_size[-half:]
        note = ctx.t("report.data.cut", shown=half, classes=len(by_size))
    largest = evaluation.per_class[by_size[0]].support or 1

    def row(label: str, result: ClassResult) -> Iterator[Cell]:
        yield text_cell(label)
        if evaluation.total_weight:
            yield ctx.count_cell(result.rows)
        yield from (ctx.count_cell(result.support), ctx.share_cell(result.support / total(evaluation)))
        if evaluation.decides:
            yield ctx.count_cell(known(result.tp) + known(result.fp))
        yield Cell(bar=(None, 0, result.support / largest, None))

    predicted = ["report.data.predicted"] if evaluation.decides else []
    counts = ["rows", count_head(evaluation)] if evaluation.total_weight else ["rows"]
    heads: list[str | Text] = [class_head(evaluation), *counts, "share", *predicted, Text()]
    weighted = ctx.t("audit.weights.note_classes") if evaluation.total_weight else None
    rows = (row(label, evaluation.per_class[label]) for label in labels)
    table = ctx.table("class-distribution", "report.data.caption", heads, rows, note, weighted)
    return table if ctx.keeps("table_bars") else without_columns(table, [len(heads) - 1])


def _bar_chart(ctx: Context, evaluation: Classification, by_size: list[str]) -> Bars | None:
    if not 1 < len(by_size) <= _MOST_ROWS:
        return None
    counts = [result.support for result in evaluation.per_class.values()]
    series = BarSeries("", counts, [*map(ctx.numbers.count, counts)])
    axis = Axis(ctx.t.plain(count_head(evaluation)), whole=not evaluation.total_weight)
    return Bars(
        list(evaluation.per_class), [series], axis, ctx.t.plain(f"report.heads.{class_head(evaluation)}")
    )


def _positive_and_threshold(ctx: Context, evaluation: Classification) -> Iterator[tuple[str, str | Text]]:
    if evaluation.positive is not None:
        yield "positive", evaluation.positive
    elif len(evaluation.classes) == 2 and not evaluation.multilabel:
        yield "positive", ctx.t("report.reading.no_positive")
    if (threshold := threshold_in_use(evaluation)) is not None:
        yield "threshold", ctx.number(THRESHOLD, threshold)
