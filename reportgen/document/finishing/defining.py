"""Defines each kind of interval and each test where it first appears."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from reportgen.document.context import Context, paragraph
from reportgen.document.finishing.withholding import inferences
from reportgen.document.model.blocks import Block, Prose
from reportgen.text.rich import Text, cite, joined
from reportgen.text.values import Interval, Number
from reportgen.text.works import PUBLISHED


def with_definitions(ctx: Context, blocks: Sequence[Block]) -> Iterator[Block]:
    """At the end of the paragraph that first prints it, or in one before the table or figure."""
    told: set[str] = set()
    for block in blocks:
        found = list(inferences(ctx, block))
        definitions = {name: text for own in found for name, text in _definitions(ctx, own, found, told)}
        new = joined(definitions.values())
        if new and isinstance(block, Prose):
            block = replace(block, text=joined([block.text, new]))
        elif new:
            yield paragraph(new)
        yield block


def _definitions(
    ctx: Context, value: Interval | Number, fellows: Sequence[Interval | Number], told: set[str]
) -> Iterator[tuple[str, Text]]:
    kind, method = "interval" if isinstance(value, Interval) else "p", value.method
    if kind not in told:
        told.add(kind)
        yield kind, ctx.t(f"inference.{kind}")
    if not method or method in told:
        return
    told.add(method)
    if method in PUBLISHED:
        yield method, ctx.t(f"inference.defined.{method}", source=cite(*PUBLISHED[method]))
    elif isinstance(value, Interval) and (name := ctx.method(method)):
        keys = dict.fromkeys(own.unit.metric for own in fellows if own.method == method and own.unit.metric)
        yield (
            method,
            ctx.t("inference.named" if keys else "inference.unnamed", metrics=ctx.names(keys), method=name),
        )
