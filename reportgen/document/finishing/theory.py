"""Moves teaching text out of a results chapter, into a part of its own."""

from collections.abc import Iterator, Sequence
from itertools import dropwhile

from msgspec.structs import replace

from reportgen.document.context import Context
from reportgen.document.model.blocks import Block, Formula, Heading, Prose
from reportgen.language.rich import Text


def theory_apart(ctx: Context, blocks: Sequence[Block]) -> Iterator[Block]:
    """Yields the blocks with their teaching text gathered, by topic, just before the appendix."""
    chapter: list[Block] = []
    topics: dict[Text, list[Block]] = {}  # by heading, since several experiments may add to one
    pieces: list[Block] = []
    heading = None
    for block in blocks:
        if not (isinstance(block, Prose | Formula) and block.role == "teaching"):
            heading = block if isinstance(block, Heading) else heading
            chapter.append(block)
            continue
        piece = replace(block, text=_without_lead_in(block.text)) if isinstance(block, Prose) else block
        if piece not in pieces:
            pieces.append(piece)
            opening = [replace(heading, key=f"theory-{heading.key}", level=2)] if heading else []
            topics.setdefault(heading.text if heading else Text(), [*opening]).append(piece)
    appendix = (
        at for at, other in enumerate(chapter) if isinstance(other, Heading) and other.key == "methods"
    )
    end = next(appendix, len(chapter))
    yield from chapter[:end]
    if topics:
        yield ctx.heading("theory", "report.theory")
        yield from (block for topic in topics.values() for block in topic)
    yield from chapter[end:]


def _without_lead_in(text: Text) -> Text:
    """Returns the text without its opening bold question or title, which suits no thesis."""
    rest = list(dropwhile(lambda span: span.bold, text))
    lead_in = str(Text(text[: len(text) - len(rest)]))
    if not (rest and lead_in.endswith((".", "?"))):
        return text
    return Text(
        span for span in (rest[0]._replace(text=rest[0].text.lstrip()), *rest[1:]) if span.text or span.source
    )
