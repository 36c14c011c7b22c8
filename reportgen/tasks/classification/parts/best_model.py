"""What is left to show of the best classifier, after a comparison has shown all of them."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import dropwhile

from reportgen.document.context import Context
from reportgen.document.model.blocks import Block, Figure, Heading, Prose, Table, spans_of
from reportgen.language.rich import ref
from reportgen.results.comparison import Comparison

_MATRIX, _COMPARED_MATRIX = "confusion-matrix", "confusion-matrix-1"


def best_model_blocks(
    ctx: Context, comparison: Comparison, sections: Mapping[str, list[Block]], body: Sequence[Block]
) -> Iterator[Block]:
    """Yields the best model's sections without the matrix, classes and curves that the `body` has."""
    sections = dict(sections)
    if not (comparison.experiment or ctx.unasked):
        sections["scores"] = []
        has_averages = comparison.models[comparison.ranking[0]].positive is None
        sections["classes"] = _averages(sections["classes"]) if has_averages else []
    if ctx.abridged and any(_is_about(block, _COMPARED_MATRIX) for block in body):
        sections["matrix"] = _without_matrix(ctx, sections["matrix"])
    for blocks in sections.values():
        yield from blocks


def _averages(classes: Sequence[Block]) -> list[Block]:
    """Returns the subsection that works out the averages over the classes, if there is one."""
    return list(
        dropwhile(lambda block: not (isinstance(block, Heading) and block.key == "averages"), classes)
    )


def _without_matrix(ctx: Context, section: Sequence[Block]) -> list[Block]:
    """Returns the section with a reference to the comparison's matrix in place of its own."""
    kept = [block for block in section if not _is_about(block, _MATRIX)]
    if not any(isinstance(block, Prose) and block.role == "body" for block in kept):
        return []
    heading, *rest = kept
    return [heading, ctx.say("compare.matrices.of_best", matrix=ref(_COMPARED_MATRIX)), *rest]


def _is_about(block: Block, key: str) -> bool:
    """Returns whether the block is the table or figure with that key, or refers to it."""
    if isinstance(block, Table | Figure):
        return block.key == key
    return any(span.ref == key for span in spans_of([block]))
