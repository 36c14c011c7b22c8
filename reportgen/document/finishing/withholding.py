"""Takes out the intervals and p-values that `--intervals` does not allow, and all that speaks of them.

It goes by the typed values in the blocks, so it holds for every section of every task.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from reportgen.charts.specs import Chart, Forest, Plot, Series
from reportgen.document.context import Band, Context, Whiskers
from reportgen.document.model.blocks import Block, Bullets, Figure, Heading, Prose, Table, spans_of
from reportgen.document.model.rewriting import placed, reworded, without_columns
from reportgen.text.rich import Span, Text, joined, without_asides
from reportgen.text.values import Interval, Number, inferred

Row = tuple[float, float, float] | None


def allowed(ctx: Context, section: Sequence[Block]) -> list[Block]:
    """One section's blocks, as `ctx.intervals` allows them."""
    if ctx.intervals == "all":
        return list(section)
    blocks = [_bare(ctx, block) for block in section]
    keyed = {block.key: block for block in blocks if isinstance(block, Table | Figure)}
    printing = {key for key, block in keyed.items() if any(inferences(ctx, block))}
    anywhere = any(any(inferences(ctx, block)) for block in blocks)
    gone = _emptied_forests(ctx, section)

    def spoken_of(block: Block) -> bool:
        """Whether there is anything left for its remarks on intervals to be about."""
        named = {block.key} if isinstance(block, Table | Figure) else _refs(block) & keyed.keys()
        return bool(named & printing) or any(inferences(ctx, block)) if named else anywhere

    kept = (
        _worded(ctx, block, spoken_of(block))
        for block in blocks
        if not (isinstance(block, Figure) and block.key in gone) and not _refs(block) & gone
    )
    return without_empty(kept)


def inferences(ctx: Context, block: Block) -> Iterator[Interval | Number]:
    """The intervals and p-values of a block that may be printed, in its words and in its chart."""
    found = [own for span in spans_of([block]) if (own := inferred(span.source))]
    if isinstance(block, Figure):
        found += (own.interval for own in _drawn(block.chart))
    return (own for own in found if ctx.prints(own.method))


def without_empty(blocks: Iterable[Block]) -> list[Block]:
    """Without paragraphs and lists that have lost their words, and headings that have lost their part."""
    kept: list[Block] = []
    for block in reversed(list(blocks)):
        match block:
            case Prose(text=()) | Bullets(items=[]):
                continue
            case Heading() if not kept or (isinstance(kept[-1], Heading) and kept[-1].level <= block.level):
                continue
        kept.append(block)
    return kept[::-1]


def _withheld(ctx: Context, span: Span) -> bool:
    found = inferred(span.source)
    return found is not None and not ctx.prints(found.method)


def _refs(block: Block) -> set[str]:
    return {span.ref for span in spans_of([block]) if span.ref}


def _worded(ctx: Context, block: Block, remarks: bool) -> Block:
    def dropped(aside: Sequence[Span]) -> bool:
        values = [span for span in aside if inferred(span.source)]
        return any(_withheld(ctx, span) for span in values) if values else not remarks

    def changed(text: Text) -> Text:
        text = without_asides(text, "inference", dropped)
        # What is still there stands bare, as in a cell.
        return Text() if any(_withheld(ctx, span) for span in text) else text

    return reworded(block, changed)


def _bare(ctx: Context, block: Block) -> Block:
    """Without the columns, bands and whiskers of what is withheld."""
    if isinstance(block, Figure):
        return replace(block, chart=_chart(ctx, block.chart))
    if not isinstance(block, Table):
        return block
    columns: dict[int, list[Span]] = {at: [] for at in range(len(block.align))}
    for at, cell in (pair for row in (*block.rows, *block.footer) for pair in placed(row)):
        columns.setdefault(at, []).extend(cell.text)
    heads = (pair for row in block.header[-1:] for pair in placed(row))
    of_intervals = {at for at, cell in heads if cell.text and all(span.aside for span in cell.text)}

    def emptied(at: int, spans: Sequence[Span]) -> bool:
        values = [span for span in spans if span.source]
        if at in of_intervals:
            return not any(inferred(span.source) and not _withheld(ctx, span) for span in values)
        return bool(values) and all(_withheld(ctx, span) for span in values)

    table = without_columns(block, {at for at, spans in columns.items() if at and emptied(at, spans)})
    if any(inferences(ctx, table)) and any(_withheld(ctx, span) for span in spans_of([table])):
        return replace(table, note=joined([table.note, ctx.t("inference.partial")]))
    return table


def _drawn(chart: Chart) -> list[Whiskers | Band]:
    if isinstance(chart, Forest):
        return [row for panel in chart.panels for row in panel.rows if isinstance(row, Whiskers)]
    series = [own for panel in chart.panels for own in panel.series] if isinstance(chart, Plot) else []
    return [own.low if isinstance(own.low, Band) else Band(own.low) for own in series if len(own.low)]


def _chart(ctx: Context, chart: Chart) -> Chart:
    def row(own: Row) -> Row:
        return (own[0],) * 3 if isinstance(own, Whiskers) and not ctx.prints(own.method) else own

    def series(own: Series) -> Series:
        method = own.low.method if isinstance(own.low, Band) else None
        return own if ctx.prints(method) else replace(own, low=(), high=())

    if isinstance(chart, Forest):
        return replace(chart, panels=[replace(own, rows=[*map(row, own.rows)]) for own in chart.panels])
    if isinstance(chart, Plot):
        return replace(
            chart, panels=[replace(own, series=[*map(series, own.series)]) for own in chart.panels]
        )
    return chart


def _emptied_forests(ctx: Context, blocks: Sequence[Block]) -> set[str]:
    """A forest plot is there for its intervals, unless its paragraph is about something else too."""
    forests = (block for block in blocks if isinstance(block, Figure) and isinstance(block.chart, Forest))
    emptied = {own.key for own in forests if _drawn(own.chart) and not any(inferences(ctx, own))}
    needed = [refs for block in blocks if (refs := _refs(block)) - emptied or not isinstance(block, Prose)]
    return emptied.difference(*needed)
