"""One metric of the two leading models, taken apart by class or by group."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from reportgen.document.comparison.duel import (
    Duel,
    difference_cells,
    difference_head,
    is_clear,
    model_cells,
    signed,
    with_unit,
)
from reportgen.document.context import Context, paragraph, text_cell
from reportgen.document.model.blocks import Block, Table
from reportgen.results.base import Estimate
from reportgen.text.rich import Text, joined, ref

MOST_PARTS = 25


class Part(NamedTuple):
    size: float
    first: Estimate
    second: Estimate
    difference: Estimate


def widest(ctx: Context, parts: Mapping[str, Part], most: int = MOST_PARTS) -> list[str]:
    """Those with the widest differences, in their own order."""
    kept = set(ctx.at_most(sorted(parts, key=lambda name: -abs(parts[name].difference.value or 0)), most))
    return [name for name in parts if name in kept]


def breakdown(
    ctx: Context, duel: Duel, key: str, parts: Mapping[str, Part], table: str, head: Text, caption: Text
) -> Iterator[Block]:
    """`head` names the kind of part, and `table` is the table's key."""
    names, shown = duel.names(ctx), widest(ctx, parts)
    top = max(parts, key=lambda name: abs(parts[name].difference.value or 0))
    gap = parts[top].difference.value
    clear = [name for name, part in parts.items() if is_clear(part.difference)]
    yield paragraph(
        ctx.t("compare.parts.intro", table=ref(table), metric=ctx.name(key), **names),
        ctx.t("compare.parts.widest", name=ctx.quoted(top), gap=with_unit(ctx, key, signed(ctx, key, gap)))
        if gap
        else None,
        ctx.t("compare.parts.clear" if clear else "compare.parts.none_clear", names=ctx.quoted_list(clear)),
    )
    rows = [
        [
            text_cell(name),
            ctx.count_cell(parts[name].size),
            ctx.cell(key, parts[name].first),
            ctx.cell(key, parts[name].second),
            *difference_cells(ctx, key, parts[name].difference),
        ]
        for name in shown
    ]
    header = [*ctx.heads(head, "rows"), *model_cells(ctx, duel.first, duel.second)]
    header += ctx.heads(difference_head(ctx, key), "interval")
    notes = [ctx.t("compare.tests.note_bold"), ctx.t("compare.parts.note")]
    if not duel.pair.paired:
        notes.append(ctx.t("compare.parts.own_rows", **names))
    if len(shown) < len(parts):
        notes.append(ctx.t("compare.parts.cut", shown=len(shown), count=len(parts)))
    yield Table(table, caption, [header], rows, "lrrrrr", note=joined(notes))
