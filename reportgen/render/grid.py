"""A table's cells by their place, for the formats that draw no bars."""

from collections.abc import Sequence

from reportgen.document.model.blocks import Block, Cell, Document, Table, Widget
from reportgen.document.model.rewriting import placed, without_columns
from reportgen.language.rich import Text, joined


def spread(row: Sequence[Cell], columns: int) -> list[Cell]:
    """Returns one cell for each column; those that a span covers are empty."""
    cells = dict(placed(row))
    return [cells.get(column, Cell(Text())) for column in range(columns)]


def static_blocks(document: Document) -> list[Block]:
    """Returns the blocks without what only a browser can show: widgets, and columns of bars."""
    blocks = (block for block in document.blocks if not isinstance(block, Widget))
    return [_without_bars(block) if isinstance(block, Table) else block for block in blocks]


def _without_bars(table: Table) -> Table:
    cells = [pair for row in (*table.rows, *table.footer) for pair in placed(row)]
    bar_columns = {at for at, cell in cells if cell.bar} - {at for at, cell in cells if cell.text}
    return without_columns(table, bar_columns)


def unshaded_note(table: Table) -> Text:
    """Returns the table's note for a format that cannot shade cells."""
    return table.note if table.unshaded_note is None else table.unshaded_note


def single_header(table: Table) -> list[Text]:
    """Returns the header rows folded into one. A lone matrix names both of its axes in its corner."""
    stacks: list[list[Text]] = [[] for _ in table.align]
    for row in table.header:
        for at, cell in placed(row):
            for column in range(at, at + cell.span):
                stacks[column].append(joined([cell.text, cell.detail and f"({cell.detail})"]))
    if table.role == "matrix" and len(table.header) > 1 and sum(bool(c.text) for c in table.header[0]) == 1:
        corner = joined([stacks[0][-1], *(cell.text for cell in table.header[0])], " \\ ")
        return [corner, *(joined(stack[1:], ": ") for stack in stacks[1:])]
    return [joined(stack, ": ") for stack in stacks]
