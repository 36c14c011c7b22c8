"""Fills in the citations, and lists the works that they name."""

from collections.abc import Sequence

from reportgen.document.context import Context
from reportgen.document.model.blocks import Block, Prose, spans_of
from reportgen.document.model.rewriting import reworded
from reportgen.language.references import STYLES
from reportgen.language.rich import Span, Text
from reportgen.language.values import Citation


def cited_in(blocks: Sequence[Block]) -> list[str]:
    """Returns the keys of the works, in the order of their first mention."""
    sources = (span.source for span in spans_of(blocks))
    return list(
        dict.fromkeys(key for source in sources if isinstance(source, Citation) for key in source.works)
    )


def with_references(ctx: Context, blocks: Sequence[Block], cited: Sequence[str]) -> list[Block]:
    """Returns the blocks with their citations written out, followed by the reference list."""
    if not cited:
        return list(blocks)
    style = STYLES[ctx.citations](ctx.t, cited) if ctx.citations in STYLES else None

    def written(span: Span) -> list[Span]:
        if not isinstance(span.source, Citation):
            return [span]
        return [Span(" "), Span(style.citation(span.source.works), source=span.source)] if style else []

    def filled(text: Text) -> Text:
        if not any(isinstance(span.source, Citation) for span in text):
            return text
        return Text(piece for span in text for piece in written(span))

    done = [reworded(block, filled) for block in blocks]
    if style:
        done.append(ctx.heading("references", "references.heading"))
        done += (Prose(style.entry(key), "reference") for key in style.order)
    return done
