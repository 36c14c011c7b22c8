"""The model card: the author's own words about the model, which are not checked, and who signs."""

import re
from collections.abc import Iterator
from itertools import groupby

from msgspec.structs import replace

from reportgen.document.context import Context
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block, Bullets, Prose
from reportgen.language.rich import Text, literal
from reportgen.results.comparison import Comparison
from reportgen.results.evaluation import Evaluation
from reportgen.settings.run import Card

PARTS = ("model", "intended_use", "data", "limitations")
_BREAK = re.compile(r"\n\s*\n|\n(?=\s*- )")


def card_of(ctx: Context, result: Evaluation | Comparison) -> Card:
    """Returns the model card of the settings, or else the one saved with the result."""
    return result.run.card if result.run and ctx.card == Card() else ctx.card


def supplied(card: Card) -> dict[str, str]:
    """Returns the parts of the card that the author has filled in."""
    return {part: text for part in PARTS if (text := getattr(card, part).strip())}


@section("card", Evaluation, Comparison)
def write(ctx: Context, result: Evaluation | Comparison) -> Iterator[Block]:
    parts = supplied(card_of(ctx, result))
    if not parts:
        return
    yield ctx.heading("card", "audit.card.heading")
    yield ctx.say("audit.card.intro")
    for part, text in parts.items():
        yield ctx.heading(f"card-{part}", f"audit.card.{part}", 2)
        yield from _paragraphs(text)


def _paragraphs(text: str) -> Iterator[Block]:
    """Yields the text as blocks. A blank line starts a paragraph, and "- " a bullet."""
    pieces = filter(None, (" ".join(piece.split()) for piece in _BREAK.split(text)))
    for listed, run in groupby(pieces, lambda piece: piece.startswith("- ")):
        if listed:
            yield Bullets([literal(piece.removeprefix("- ")) for piece in run])
        else:
            yield from (Prose(literal(piece)) for piece in run)


@section("signatures", Evaluation, Comparison)
def write_signatures(ctx: Context, result: Evaluation | Comparison) -> Iterator[Block]:
    """Yields room to sign for each person or role that the card names. An audit always has it."""
    signers: list[str | Text] = [name for name in card_of(ctx, result).signatures if name.strip()]
    if ctx.keeps("sign_off") and not signers:
        signers = [ctx.t("audit.signatures.author"), ctx.t("audit.signatures.reviewer")]
    if not signers or ctx.anonymous:
        return
    yield ctx.heading("signatures", "audit.signatures.heading")
    heads = (f"audit.signatures.{name}" for name in ("signer", "signature", "date"))
    table = ctx.table("signature-block", Text(), heads, ((name, "", "") for name in signers), align="lll")
    yield replace(table, role="signature")
