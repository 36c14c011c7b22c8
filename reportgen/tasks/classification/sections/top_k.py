"""How often the actual class is among the few with the highest scores."""

from collections.abc import Iterator

from reportgen.contract.registry import METRICS, family_keys
from reportgen.document.context import Context, Line, known
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block
from reportgen.language.rich import ref
from reportgen.tasks.classification.parts.classes import counts_note, total
from reportgen.tasks.classification.results.evaluation import Classification


@section("top_k", Classification)
def write(ctx: Context, evaluation: Classification) -> Iterator[Block]:
    keys = {k: key for key in family_keys("top_k", among=evaluation.metrics) if (k := METRICS[key].k)}
    if not keys:
        return
    classes, whole = len(evaluation.classes), total(evaluation)
    rows: list[Line] = []
    for k, key in keys.items():
        estimate = evaluation.metrics[key]
        hits = known(estimate.value) * whole
        counted = ctx.count_cell(hits if evaluation.total_weight else round(hits))
        rows.append((ctx.title(key), counted, *ctx.cells(key, estimate), ctx.share_cell(k / classes)))
    k, key = next(iter(keys.items()))
    estimate_text = ctx.estimate(key, evaluation.metrics[key])
    yield from ctx.topic("top-k", "audit.top_k")
    yield ctx.say("audit.top_k.reading", table=ref("top-k-accuracy"), k=k, estimate=estimate_text)
    heads = ("metric", "audit.top_k.hits", "value", "interval", "report.scores.chance")
    note = ctx.t("audit.top_k.note", total=whole, classes=classes)
    yield ctx.table("top-k-accuracy", "audit.top_k.caption", heads, rows, note, counts_note(ctx, evaluation))
    yield from ctx.teach("audit.top_k.misleads")
