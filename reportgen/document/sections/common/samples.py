"""The same metrics on the training, validation, test and later samples."""

from collections.abc import Iterator

from reportgen.document.context import Context, Heads, Line
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block
from reportgen.results.evaluation import Evaluation
from reportgen.text.rich import ref


@section("samples", Evaluation)
def write(ctx: Context, evaluation: Evaluation) -> Iterator[Block]:
    samples = evaluation.samples
    if not samples:
        return
    yield from ctx.topic("samples", "audit.samples")
    yield ctx.say("audit.samples.intro", table=ref("sample-metrics"), count=len(samples))
    keys = ctx.at_most(evaluation.headline, ctx.room.metric_columns)
    rows: list[Line] = [
        (name, ctx.count_cell(own.n), *(ctx.cell(key, own.metrics.get(key), interval=True) for key in keys))
        for name, own in samples.items()
    ]
    heads: Heads = "audit.samples.sample", "rows", *map(ctx.symbol, keys)
    yield ctx.table(
        "sample-metrics", "audit.samples.caption", heads, rows, ctx.t("report.metrics.others_note")
    )
