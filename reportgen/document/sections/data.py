"""The class distribution, and how the input was read."""

from collections.abc import Iterator

from reportgen.document.context import Context, paragraph, text_cell
from reportgen.document.model.blocks import Block, Bullets, Cell, Table
from reportgen.document.parts.classes import total
from reportgen.results.classification import Classification
from reportgen.results.source import Source
from reportgen.text.rich import Text, joined, ref

_MOST_ROWS = 20
_MOST_COLUMN_NAMES = 12


def section(ctx: Context, evaluation: Classification) -> Iterator[Block]:
    yield ctx.heading("data", "report.data.heading")
    support = {label: result.support for label, result in evaluation.per_class.items()}
    by_size = sorted(support, key=support.__getitem__, reverse=True)
    effective = evaluation.effective_n
    yield paragraph(
        _shape(ctx, evaluation, [label for label in by_size if support[label]] or by_size),
        ctx.t("report.data.weighted") if evaluation.total_weight else None,
        ctx.t("report.data.effective", n=evaluation.n, effective=round(effective)) if effective else None,
    )
    yield _distribution(ctx, evaluation, by_size)
    if evaluation.source:
        yield from _reading(ctx, evaluation, evaluation.source)


def _shape(ctx: Context, evaluation: Classification, present: list[str]) -> Text:
    high, low = (
        evaluation.per_class[label].support / total(evaluation) for label in (present[0], present[-1])
    )
    kind = "multilabel" if evaluation.multilabel else "one" if len(present) == 1 else "uneven"
    return ctx.t(
        f"report.data.{'even' if kind == 'uneven' and high == low else kind}",
        table=ref("class-distribution"),
        n=evaluation.n,
        classes=len(evaluation.classes if evaluation.multilabel else present),
        label=ctx.quoted(present[0]),
        largest=ctx.quoted(present[0]),
        smallest=ctx.quoted(present[-1]),
        high=high,
        low=low,
    )


def _distribution(ctx: Context, evaluation: Classification, by_size: list[str]) -> Table:
    labels, note = list(evaluation.per_class), Text()
    if len(labels) > _MOST_ROWS and not ctx.complete:
        half = _MOST_ROWS // 2
        labels = by_size[:half] + by_size[-half:]
        note = ctx.t("report.data.cut", shown=half, classes=len(by_size))
    labelled = "accuracy" in evaluation.metrics
    largest = evaluation.per_class[by_size[0]].support or 1
    rows = []
    for label in labels:
        result = evaluation.per_class[label]
        row = [
            text_cell(label),
            ctx.count_cell(result.support),
            ctx.share_cell(result.support / total(evaluation)),
        ]
        row += [ctx.count_cell((result.tp or 0) + (result.fp or 0))] * labelled
        row += [Cell(Text(), bar=(None, 0, result.support / largest, None))] * (not ctx.thesis)
        rows.append(row)
    header = ctx.heads("label" if evaluation.multilabel else "class", "rows", "share")
    header += ctx.heads("report.data.predicted") * labelled + [Cell(Text())] * (not ctx.thesis)
    align = "l" + "r" * (len(header) - 1)
    return Table("class-distribution", ctx.t("report.data.caption"), [header], rows, align, note=note)


def _reading(ctx: Context, evaluation: Classification, source: Source) -> Iterator[Block]:
    items: dict[str, str | Text] = {}
    if source.files and not ctx.options.document.anonymous:
        items["file"] = ctx.t.listing([file.name for file in source.files])
    for role, names in source.columns.items():
        items[role] = ", ".join(names) if len(names) <= _MOST_COLUMN_NAMES else ctx.t.listing(names)
    if evaluation.positive is not None:
        items["positive"] = evaluation.positive
    elif len(evaluation.classes) == 2 and not evaluation.multilabel:
        items["positive"] = ctx.t("report.reading.no_positive")
    if source.threshold is not None:
        items["threshold"] = ctx.numbers.general(source.threshold)
    items["rows"] = ctx.numbers.count(evaluation.n)
    if source.rows_dropped:
        items["rows"] = ctx.t("report.reading.rows_dropped", n=evaluation.n, dropped=source.rows_dropped)

    yield ctx.heading("input", "report.reading.heading", 2)
    yield ctx.say("report.reading.intro", table=ref("reading"), n=evaluation.n)
    rows = [[Cell(ctx.t(f"report.reading.{key}")), text_cell(value)] for key, value in items.items() if value]
    header = ctx.heads("report.reading.item", "report.reading.value")
    yield Table("reading", ctx.t("report.reading.caption"), [header], rows, "ll")
    if notes := ctx.notes(source):
        yield paragraph(joined(notes)) if len(notes) < 3 else Bullets(notes)
