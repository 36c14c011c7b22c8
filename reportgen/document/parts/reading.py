"""How the input was read and weighted, for any task."""

from collections.abc import Iterator, Mapping

from reportgen.document.context import Context, paragraph
from reportgen.document.model.blocks import Block, Bullets
from reportgen.language.rich import Text, ref
from reportgen.language.values import COUNT
from reportgen.results.evaluation import Evaluation
from reportgen.results.source import Source

_MOST_COLUMN_NAMES = 12


def weighting(ctx: Context, evaluation: Evaluation) -> Iterator[Text]:
    """Yields the sentences on weights, clusters and the effective number of rows."""
    if evaluation.total_weight:
        yield ctx.t("inference.design.weights", n=evaluation.n, total=evaluation.total_weight)
    if evaluation.clusters:
        yield ctx.t("inference.design.clusters", n=evaluation.n, count=evaluation.clusters)
    if evaluation.effective_n and round(evaluation.effective_n) != evaluation.n:
        yield ctx.t("report.data.effective", n=evaluation.n, effective=round(evaluation.effective_n))
        if ctx.intervals != "none":
            yield ctx.t("inference.design.effective")


def as_read(
    ctx: Context, evaluation: Evaluation, source: Source, decided: Mapping[str, str | Text]
) -> Iterator[Block]:
    """Yields how the input was read. `decided` adds the task's rows, by keys under `report.reading`."""
    if ctx.is_chapter:
        yield paragraph(*ctx.notes(source))
        return
    items: dict[str, str | Text] = {}
    if source.files and not ctx.anonymous:
        items["file"] = ctx.t.listing([file.name for file in source.files])
    for role, names in source.columns.items():
        items[role] = ", ".join(names) if len(names) <= _MOST_COLUMN_NAMES else ctx.t.listing(names)
    items |= {**decided, "rows": ctx.number(COUNT, evaluation.n)}
    if source.rows_dropped:
        items["rows"] = ctx.t("report.reading.rows_dropped", n=evaluation.n, dropped=source.rows_dropped)

    yield ctx.heading("input", "report.reading.heading", 2)
    yield ctx.say("report.reading.intro", table=ref("reading"), n=evaluation.n)
    rows = (
        (ctx.worded(evaluation.task, f"report.reading.{key}"), value) for key, value in items.items() if value
    )
    heads = "report.reading.item", "report.reading.value"
    yield ctx.table("reading", "report.reading.caption", heads, rows, align="ll")
    if notes := ctx.notes(source):
        yield paragraph(*notes) if len(notes) < 3 else Bullets(notes)
