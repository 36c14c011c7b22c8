"""Defines each kind of interval and each test where it first appears."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from reportgen.document.context import Context, paragraph
from reportgen.document.finishing.withholding import inferences
from reportgen.document.model.blocks import Block, Heading, Prose
from reportgen.text.rich import Text, cite, joined
from reportgen.text.values import Interval, Number
from reportgen.text.works import PUBLISHED


def with_definitions(ctx: Context, blocks: Sequence[Block]) -> list[Block]:
    """Before it is used where that reads well: after a paper's formulas, or in the paragraph that
    opens the section. Otherwise in the paragraph that first prints it, or that introduces its table.
    """
    done: list[Block] = []
    told: set[str] = set()
    section = ""
    opening = measures = None
    for block in blocks:
        previous = done[-1] if done else None
        if isinstance(block, Heading) and block.level == 1:
            if section == "measures":
                measures = len(done)
                done.append(paragraph())
            section, opening = block.key, None
        elif _is_paragraph(block) and isinstance(previous, Heading) and previous.level == 1:
            opening = len(done)
        found = list(inferences(ctx, block))
        new = joined(text for own in found for text in _definitions(ctx, own, found, told))
        if new and opening is None and measures is None and not any(map(_is_paragraph, (block, previous))):
            done.append(paragraph())
        done.append(block)
        if new:
            nearest = len(done) - (1 if _is_paragraph(block) else 2)
            at = next(own for own in (measures, opening, nearest) if own is not None)
            home = done[at]
            assert isinstance(home, Prose)
            done[at] = replace(home, text=joined([home.text, new]))
    return [block for block in done if not isinstance(block, Prose) or block.text]


def _is_paragraph(block: Block | None) -> bool:
    return isinstance(block, Prose) and block.role in ("body", "lead")


def _definitions(
    ctx: Context, value: Interval | Number, fellows: Sequence[Interval | Number], told: set[str]
) -> Iterator[Text]:
    kind, method = "interval" if isinstance(value, Interval) else "p", value.method
    if kind not in told:
        told.add(kind)
        yield ctx.t(f"inference.{kind}")
    if not method or method in told:
        return
    told.add(method)
    if method in PUBLISHED:
        yield ctx.t(f"inference.defined.{method}", source=cite(*PUBLISHED[method]))
    elif isinstance(value, Interval) and (name := ctx.method(method)):
        keys = dict.fromkeys(own.unit.metric for own in fellows if own.method == method and own.unit.metric)
        yield ctx.t("inference.named" if keys else "inference.unnamed", metrics=ctx.names(keys), method=name)
