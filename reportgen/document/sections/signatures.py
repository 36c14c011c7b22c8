"""Room to sign, for each person or role that the model card names."""

from collections.abc import Iterator

from reportgen.document.context import Context, text_cell
from reportgen.document.model.blocks import Block, Cell, Table
from reportgen.document.sections.card import card_of
from reportgen.results.stored import Stored
from reportgen.text.rich import Text


def section(ctx: Context, result: Stored) -> Iterator[Block]:
    signers = [name for name in card_of(ctx, result).signatures if name.strip()]
    if not signers or ctx.options.document.anonymous:
        return
    yield ctx.heading("signatures", "audit.signatures.heading")
    header = ctx.heads(*(f"audit.signatures.{name}" for name in ("signer", "signature", "date")))
    rows = [[text_cell(name), Cell(Text()), Cell(Text())] for name in signers]
    yield Table("signature-block", Text(), [header], rows, "lll", role="signature")
