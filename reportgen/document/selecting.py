"""How a profile chooses blocks: a section tags what only some readers want, and `selected` drops the rest."""

from collections.abc import Iterable, Iterator
from typing import TypeVar, overload

from msgspec.structs import replace

from reportgen.document.context import Context
from reportgen.document.model.blocks import Block, Figure, Formula, Prose, Table
from reportgen.document.profiles import Content
from reportgen.language.rich import Span, Text, without_sentences

AnyBlock = TypeVar("AnyBlock", bound=Block)


@overload
def tagged(content: Content, item: Text) -> Text: ...
@overload
def tagged(content: Content, item: Text | None) -> Text | None: ...
@overload
def tagged(content: Content, item: AnyBlock) -> AnyBlock: ...
@overload
def tagged(content: Content, item: Iterable[Block]) -> Iterator[Block]: ...
def tagged(content: Content, item: Text | Block | Iterable[Block] | None) -> object:
    """Returns the block or blocks, marked as a kind of content that a profile may leave out.

    A whole sentence of a paragraph, or of a table's note, can be marked too.
    """
    if item is None:
        return None
    if isinstance(item, Text):
        return Text(span._replace(content=content) for span in item)
    if isinstance(item, Iterable):
        return (tagged(content, block) for block in item)
    return replace(item, contents=item.contents | {content})


def selected(ctx: Context, blocks: Iterable[Block]) -> list[Block]:
    """Returns the blocks and sentences that this document keeps.

    A sentence goes with the table, figure or formula that it refers to, and so needs no tag.
    """
    blocks = list(blocks)
    contents = ctx.contents
    kept = [block for block in blocks if block.contents <= contents]
    dropped_keys = _numbered_keys(blocks) - _numbered_keys(kept)

    def is_dropped(span: Span) -> bool:
        return span.ref in dropped_keys or bool(span.content and span.content not in contents)

    def pruned(text: Text) -> Text:
        if not any(map(is_dropped, text)):
            return text
        return without_sentences(text, lambda sentence: any(map(is_dropped, sentence)))

    chosen: list[Block] = []
    for block in kept:
        if isinstance(block, Table):
            chosen.append(replace(block, note=pruned(block.note)))
        elif not isinstance(block, Prose):
            chosen.append(block)
        elif text := pruned(block.text):
            chosen.append(replace(block, text=text))
    return chosen


def _numbered_keys(blocks: Iterable[Block]) -> set[str]:
    return {block.key for block in blocks if isinstance(block, Table | Figure | Formula) and block.key}
