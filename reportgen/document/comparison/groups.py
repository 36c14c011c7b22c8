"""Whether the lead of the best model holds in every group."""

from collections.abc import Iterator

from reportgen.document.comparison.breakdown import Part, breakdown
from reportgen.document.comparison.duel import duels
from reportgen.document.context import Context
from reportgen.document.model.blocks import Block
from reportgen.results.comparison import Comparison


def section(ctx: Context, comparison: Comparison) -> Iterator[Block]:
    duel, key = duels(comparison)[0], comparison.metric
    if not duel.pair.groups:
        return
    yield ctx.heading("groups", "compare.groups.heading")
    yield from ctx.teach("compare.groups.teach", "brief")
    for index, (column, differences) in enumerate(duel.pair.groups.items(), 1):
        first, second = (model.groups[column] for model in duel.models)
        parts = {
            value or ctx.t.plain("audit.groups.empty"): Part(
                first[value].n, first[value].metrics[key], second[value].metrics[key], found
            )
            for value, found in duel.turned(differences).items()
        }
        caption = ctx.t(
            "compare.groups.caption", metric=ctx.name(key), column=ctx.quoted(column), **duel.names(ctx)
        )
        yield from breakdown(
            ctx, duel, key, parts, f"group-differences-{index}", ctx.t("audit.groups.group"), caption
        )
