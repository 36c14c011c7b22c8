"""For `--intervals none`: takes out every interval and p-value, and all that speaks of them.

It goes by the typed values in the blocks, so it holds for every section of every task.
"""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from reportgen.charts.specs import Chart, Forest, Plot
from reportgen.document.context import Context
from reportgen.document.model.blocks import Block, Bullets, Figure, Heading, Prose, Table, spans_of
from reportgen.document.model.rewriting import placed, reworded, without_columns
from reportgen.language.rich import Span, Text, without_asides
from reportgen.language.values import Interval, Number, inferred


def allowed(ctx: Context, section: Sequence[Block]) -> list[Block]:
    """Returns one section's blocks, with `--intervals none` without any interval or p-value."""
    if ctx.intervals != "none":
        return list(section)
    forests = _needless_forests(section)
    kept = [block for block in section if not _referenced_keys(block) & forests]
    kept = [block for block in kept if not (isinstance(block, Figure) and block.key in forests)]
    return without_empty(
        reworded(_without_inference_marks(block), _without_inference_words) for block in kept
    )


def inferences(block: Block) -> Iterator[Interval | Number]:
    """Yields the intervals and p-values that a block prints."""
    return (value for span in spans_of([block]) if (value := inferred(span.source)))


def without_empty(blocks: Iterable[Block]) -> list[Block]:
    """Returns the blocks without empty paragraphs and lists, and headings with nothing beneath."""
    kept: list[Block] = []
    for block in reversed(list(blocks)):
        match block:
            case Prose(text=()) | Bullets(items=[]):
                continue
            case Heading() if not kept or (isinstance(kept[-1], Heading) and kept[-1].level <= block.level):
                continue
        kept.append(block)
    return kept[::-1]


def _referenced_keys(block: Block) -> set[str]:
    return {span.ref for span in spans_of([block]) if span.ref}


def _without_inference_words(text: Text) -> Text:
    text = without_asides(text, "inference")
    # An interval that is still there stands alone, as in a cell.
    return Text() if any(inferred(span.source) for span in text) else text


def _without_inference_marks(block: Block) -> Block:
    """Returns the block without the columns, bands and whiskers of intervals and p-values."""
    if isinstance(block, Figure):
        return replace(block, chart=_without_error_bars(block.chart))
    if isinstance(block, Table):
        return without_columns(block, _inference_columns(block) - {0})
    return block


def _inference_columns(table: Table) -> set[int]:
    """Returns the columns that are headed as intervals or p-values, or that hold no other value."""
    heads = (pair for row in table.header[-1:] for pair in placed(row))
    headed = {at for at, cell in heads if cell.text and all(span.aside for span in cell.text)}
    values: dict[int, list[Span]] = {}
    for at, cell in (pair for row in (*table.rows, *table.footer) for pair in placed(row)):
        values.setdefault(at, []).extend(span for span in cell.text if span.source)
    filled = {at for at, spans in values.items() if spans and all(inferred(span.source) for span in spans)}
    return headed | filled


def _without_error_bars(chart: Chart) -> Chart:
    if isinstance(chart, Forest):
        points = [
            replace(panel, rows=[row and (row[0], row[0], row[0]) for row in panel.rows])
            for panel in chart.panels
        ]
        return replace(chart, panels=points)
    if isinstance(chart, Plot):
        lines = [
            replace(panel, series=[replace(series, low=(), high=()) for series in panel.series])
            for panel in chart.panels
        ]
        return replace(chart, panels=lines)
    return chart


def _needless_forests(blocks: Sequence[Block]) -> set[str]:
    """Returns the keys of the forest plots whose paragraphs are about nothing else."""
    forests = {block.key for block in blocks if isinstance(block, Figure) and isinstance(block.chart, Forest)}
    needed = [
        refs
        for block in blocks
        if (refs := _referenced_keys(block)) - forests or not isinstance(block, Prose)
    ]
    return forests.difference(*needed)
