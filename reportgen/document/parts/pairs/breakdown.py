"""One metric of the two leading models, taken apart by class or by group."""

from collections.abc import Iterator, Mapping
from math import isclose
from typing import NamedTuple

from reportgen.document.context import Context, Line, paragraph, rising
from reportgen.document.model.blocks import Block
from reportgen.document.parts.pairs.model_pair import (
    ModelPair,
    cut_short,
    difference_cells,
    difference_head,
    is_clear,
)
from reportgen.language.rich import Text, ref
from reportgen.language.terms import difference
from reportgen.results.base import Estimate

_MOST_PARTS = 25


class Part(NamedTuple):
    size: float
    first: Estimate
    second: Estimate
    difference: Estimate


def _by_width(parts: Mapping[str, Part]) -> list[str]:
    """Returns the parts' names, the widest difference first and those that are undefined last."""
    widths = {
        name: None if (gap := part.difference.value) is None else -abs(gap) for name, part in parts.items()
    }
    return list(dict.fromkeys([*rising(widths), *parts]))


def widest(ctx: Context, parts: Mapping[str, Part]) -> list[str]:
    """Returns the names of the parts with the widest differences, in their given order."""
    kept = set(ctx.at_most(_by_width(parts), _MOST_PARTS))
    return [name for name in parts if name in kept]


def breakdown(
    ctx: Context,
    model_pair: ModelPair,
    key: str,
    parts: Mapping[str, Part],
    table: str,
    head: str,
    caption: Text,
) -> Iterator[Block]:
    """Yields a paragraph and a table on two models' difference in each class or group.

    `head` names the kind of part, and `table` is the table's key.
    """
    names, shown = model_pair.names(ctx), widest(ctx, parts)
    top = _by_width(parts)[0]
    gap = parts[top].difference.value
    clear = [name for name, part in parts.items() if is_clear(ctx, part.difference)]
    alike = [name for name, part in parts.items() if gap and isclose(part.difference.value or 0, gap)]
    unit = difference(key)
    yield paragraph(
        ctx.t("compare.parts.intro", table=ref(table), metric=ctx.name(key), **names),
        ctx.t("compare.parts.widest", name=ctx.quoted_list(alike), gap=ctx.amount(unit, gap))
        if gap
        else None,
        ctx.t("compare.parts.clear" if clear else "compare.parts.none_clear", names=ctx.quoted_list(clear))
        if any(ctx.shows(part.difference) for part in parts.values())
        else None,
    )
    rows: list[Line] = [
        [
            name,
            ctx.count_cell(parts[name].size),
            ctx.cell(key, parts[name].first),
            ctx.cell(key, parts[name].second),
            *difference_cells(ctx, key, parts[name].difference),
        ]
        for name in shown
    ]
    heads = head, "rows", *model_pair.heads(ctx), difference_head(ctx, key), "interval"
    notes = [ctx.t(f"compare.{note}") for note in ("tests.note_rounding", "tests.note_bold", "parts.note")]
    if not model_pair.pair.paired:
        notes.append(ctx.t("compare.parts.own_rows", **names))
    yield ctx.table(table, caption, heads, rows, *notes, cut_short(ctx, "compare.parts.cut", shown, parts))
