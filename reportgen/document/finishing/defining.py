"""Has a chapter define its intervals and tests, and say each general thing once."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from reportgen.document.context import Context, paragraph
from reportgen.document.finishing.withholding import inferences
from reportgen.document.model.blocks import Block, Callout, Heading, Prose
from reportgen.language.rich import Text, cite, joined, sentences_of
from reportgen.language.values import Interval, Number
from reportgen.language.works import PUBLISHED


def with_definitions(ctx: Context, blocks: Sequence[Block], section_level: int) -> list[Block]:
    """Returns the blocks with paragraphs that define each kind of interval and test that they print.

    A paper has them all after its formulas. A thesis says what an interval and a p-value are in the
    first section that prints one, and names the methods in its appendix.
    """
    headings = {
        place: block.key
        for place, block in enumerate(blocks)
        if isinstance(block, Heading) and block.level <= section_level
    }
    start_of = {key: place for place, key in headings.items()}
    printed = [(place, value) for place, block in enumerate(blocks) for value in inferences(block)]
    tests = {value.method for _, value in printed if isinstance(value, Number)}
    inserted: dict[tuple[int, str], list[Text]] = {}  # paragraphs, by the place of the block after them
    for term, kind in (("interval", Interval), ("p", Number)):
        uses = [(place, value) for place, value in printed if isinstance(value, kind)]
        if not uses:
            continue
        if "measures" in start_of:
            following = (place for place in headings if place > start_of["measures"])
            term_place = methods_place = next(following, len(blocks))
        else:
            first_use = max((place for place in headings if place < uses[0][0]), default=-1)
            term_place = _after_opening(blocks, first_use)
            methods_place = _after_opening(blocks, start_of.get("methods", first_use))
        inserted[term_place, term] = [ctx.t(f"inference.{term}")]
        if term == "interval" and methods_place != term_place:
            inserted[term_place, term].append(ctx.t("inference.see_appendix"))
        # A test that has an interval too is defined with the tests.
        values = [value for _, value in uses if term == "p" or value.method not in tests]
        inserted.setdefault((methods_place, term), []).extend(_methods(ctx, values))
    defined = list(blocks)
    for (place, _), sentences in sorted(inserted.items(), reverse=True):
        if sentences:
            defined.insert(place, paragraph(*sentences))
    return defined


def _after_opening(blocks: Sequence[Block], heading: int) -> int:
    """Returns the place after a heading, or after its first paragraph if that gives no result."""
    first = blocks[heading + 1] if heading + 1 < len(blocks) else None
    if not isinstance(first, Prose) or any(inferences(first)) or any(span.ref for span in first.text):
        return heading + 1
    return heading + 2


def _methods(ctx: Context, values: Sequence[Interval | Number]) -> Iterator[Text]:
    """Yields a sentence on each method behind these intervals or p-values."""
    for method in dict.fromkeys(value.method for value in values if value.method):
        alike = [value for value in values if value.method == method]
        if method in PUBLISHED:
            yield ctx.t(f"inference.defined.{method}", source=cite(*PUBLISHED[method]))
        elif isinstance(alike[0], Interval) and (name := ctx.method(method)):
            keys = dict.fromkeys(value.unit.metric for value in alike if value.unit.metric)
            yield ctx.t(
                "inference.named" if keys else "inference.unnamed", metrics=ctx.names(keys), method=name
            )


def without_repeats(blocks: Sequence[Block]) -> Iterator[Block]:
    """Yields the blocks without the reading aids, and the explanations of findings, that came before."""
    earlier: set[Text] = set()
    for block in blocks:
        if not isinstance(block, Prose | Callout):
            yield block
            continue
        sentences = sentences_of(block.text)
        if isinstance(block, Callout):
            general = sentences[1:]
        else:
            general = [text for text in sentences if any(span.content == "reading_aids" for span in text)]
        if repeated := earlier.intersection(general):
            block = replace(block, text=joined(text for text in sentences if text not in repeated))
        earlier.update(general)
        if block.text:
            yield block
