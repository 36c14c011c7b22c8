"""Whether the lead of the best model holds in every group."""

from collections.abc import Iterator

from reportgen.document.context import Context
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block
from reportgen.document.parts.pairs.breakdown import Part, breakdown
from reportgen.document.parts.pairs.model_pair import model_pairs
from reportgen.results.comparison import Comparison


@section("groups", Comparison)
def write(ctx: Context, comparison: Comparison) -> Iterator[Block]:
    model_pair, key = model_pairs(comparison)[0], comparison.metric
    if not model_pair.pair.groups or model_pair.pair.identical:
        return
    yield from ctx.topic("groups", "compare.groups")
    for index, (column, differences) in enumerate(model_pair.pair.groups.items(), 1):
        first, second = (model.groups[column] for model in model_pair.models)
        parts = {
            ctx.group(value, first[value]): Part(
                first[value].n, first[value].metrics[key], second[value].metrics[key], gap
            )
            for value, gap in model_pair.turned(differences).items()
        }
        caption = ctx.t(
            "compare.groups.caption", metric=ctx.name(key), column=ctx.quoted(column), **model_pair.names(ctx)
        )
        yield from breakdown(
            ctx, model_pair, key, parts, f"group-differences-{index}", "audit.groups.group", caption
        )
