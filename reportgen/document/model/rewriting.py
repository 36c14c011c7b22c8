"""Changes that are made to finished blocks, of whatever kind."""

from collections.abc import Callable, Collection, Iterator, Sequence

from msgspec.structs import replace

from reportgen.document.model.blocks import Block, Bullets, Callout, Cell, Figure, Heading, Prose, Table
from reportgen.language.rich import Text


def reworded(block: Block, change: Callable[[Text], Text]) -> Block:
    """Returns the block with each of its texts passed through `change`."""

    def cell(old: Cell) -> Cell:
        text, beneath = change(old.text), change(old.beneath)
        return (
            old if text is old.text and beneath is old.beneath else replace(old, text=text, beneath=beneath)
        )

    match block:
        case Heading() | Prose():
            return replace(block, text=change(block.text))
        case Bullets():
            return Bullets([*filter(None, map(change, block.items))])
        case Callout():
            return replace(block, title=change(block.title), text=change(block.text))
        case Figure():
            return replace(block, caption=change(block.caption))
        case Table():
            header, rows, footer = (
                [[*map(cell, row)] for row in part] for part in (block.header, block.rows, block.footer)
            )
            return replace(
                block,
                caption=change(block.caption),
                header=header,
                rows=rows,
                footer=footer,
                note=change(block.note),
                unshaded_note=block.unshaded_note and change(block.unshaded_note),
            )
    return block


def placed(row: Sequence[Cell]) -> Iterator[tuple[int, Cell]]:
    """Yields each cell with the first column that it covers."""
    column = 0
    for cell in row:
        yield column, cell
        column += cell.span


def without_columns(table: Table, columns: Collection[int]) -> Table:
    if not columns:
        return table

    def narrowed(row: Sequence[Cell]) -> list[Cell]:
        spans = ((cell, sum(n not in columns for n in range(at, at + cell.span))) for at, cell in placed(row))
        return [replace(cell, span=span) for cell, span in spans if span]

    header, rows, footer = (list(map(narrowed, part)) for part in (table.header, table.rows, table.footer))
    align = "".join(side for at, side in enumerate(table.align) if at not in columns)
    return replace(table, header=header, rows=rows, footer=footer, align=align)
