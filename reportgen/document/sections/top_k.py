"""How often the actual class is among the few with the highest scores."""

from collections.abc import Iterator

from reportgen.document.context import Context, text_cell
from reportgen.document.model.blocks import Block, Cell, Table
from reportgen.document.parts.classes import total
from reportgen.results.classification import Classification
from reportgen.tasks.classification.metrics.scores import TOP_K
from reportgen.text.rich import ref


def section(ctx: Context, evaluation: Classification) -> Iterator[Block]:
    found = {k: key for k, key in TOP_K.items() if key in evaluation.metrics}
    if not found:
        return
    classes, whole = len(evaluation.classes), total(evaluation)
    rows = []
    for k, key in found.items():
        estimate = evaluation.metrics[key]
        hits = (estimate.value or 0.0) * whole
        rows.append(
            [
                Cell(ctx.title(key)),
                ctx.count_cell(hits if evaluation.total_weight else round(hits)),
                ctx.cell(key, estimate),
                text_cell(ctx.interval(key, estimate)),
                ctx.share_cell(k / classes),
            ]
        )
    k, key = next(iter(found.items()))
    estimate_text = ctx.estimate(key, evaluation.metrics[key])
    yield ctx.heading("top-k", "audit.top_k.heading")
    yield from ctx.teach("audit.top_k.teach", "brief")
    yield ctx.say("audit.top_k.reading", table=ref("top-k-accuracy"), k=k, estimate=estimate_text)
    header = ctx.heads("metric", "audit.top_k.hits", "value", "interval", "report.scores.chance")
    note = ctx.t("audit.top_k.note", total=whole, classes=classes)
    yield Table("top-k-accuracy", ctx.t("audit.top_k.caption"), [header], rows, "lrrrr", note=note)
    yield from ctx.teach("audit.top_k.misleads")
