"""Tables with three rules, a header that repeats on each page, and rows that stay whole."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

from reportgen.charts.palette import shade
from reportgen.document.model.blocks import Cell, Table
from reportgen.document.model.rewriting import placed
from reportgen.frozen import Frozen
from reportgen.render.fitting import DETAIL_SCALE, Columns, fitted_columns, gutter, table_height
from reportgen.render.word.markup import Child, border, fill, flag, font_size, paragraph, run, twips, w
from reportgen.render.word.page import Page
from reportgen.render.word.references import References

_SIDES = {"l": "left", "c": "center", "r": "right"}
_TALLEST_KEPT = 0.25  # of the page: with its caption and note, it then leaves at most a third empty
_FULL_PAGE = 0.85  # of the page, which leaves room for a caption and a note
_MIN_ROWS_TO_SPLIT = 6  # rows
_SMALLEST = 6  # points
_SIGNATURE_HEIGHT = 42  # points


def table_element(widths: Sequence[int], padding: int, rows: Child, title: str = "") -> Element:
    """Returns a fixed-layout table around `rows`; widths and padding are in twips."""
    properties = w(
        "tblPr",
        w("tblW", w=sum(widths), type="dxa"),
        w("tblLayout", type="fixed"),
        w("tblCellMar", (w(side, w=padding, type="dxa") for side in ("left", "right"))),
        w("tblCaption", val=title[:255]) if title else None,
    )
    return w("tbl", properties, w("tblGrid", (w("gridCol", w=width) for width in widths)), rows)


def _columns(block: Table, page: Page) -> Columns:
    sizes = [half / 2 for half in range(round(page.table_size * 2), _SMALLEST * 2 - 1, -1)]
    return fitted_columns(block, page.width, sizes)


def will_continue(block: Table, page: Page) -> bool:
    """Whether it runs over a page wherever it starts."""
    return table_height(block, _columns(block, page)) > _FULL_PAGE * page.height


def _may_continue(block: Table, page: Page) -> bool:
    """Whether it may run over a page, since moving it whole could leave too much of one empty.

    Campus guides want a table whole if a page can hold it.
    """
    if page.thesis:
        return will_continue(block, page)
    tall = table_height(block, _columns(block, page)) > _TALLEST_KEPT * page.height
    return tall and len(block.rows) >= _MIN_ROWS_TO_SPLIT


def table(block: Table, page: Page, references: References, continued: Child = None) -> Element:
    """Returns a Word table. `continued` is the text of a first header row, for the pages after the first."""
    columns = _columns(block, page)
    widths = [twips(width * columns.size) for width in columns.widths]
    writer = _Rows(block, page, references, widths, columns.size, _may_continue(block, page))
    rows = (
        writer.row(index, cells) for index, cells in enumerate((*block.header, *block.rows, *block.footer))
    )
    above = writer.spanning_row(continued) if continued else None
    return table_element(widths, twips(columns.padding * columns.size / 2), [above, rows], str(block.caption))


class _Rows(Frozen):
    table: Table
    page: Page
    references: References
    widths: Sequence[int]
    size: float
    may_split: bool

    def spanning_row(self, content: Child) -> Element:
        exact = w("trHeight", val=twips(self.page.continued_height), hRule="exact")
        whole = w("tcPr", w("tcW", w=sum(self.widths), type="dxa"), w("gridSpan", val=len(self.widths)))
        cell = w("tc", whole, paragraph("TableContinued", content))
        return w("tr", w("trPr", w("cantSplit"), exact, w("tblHeader")), cell)

    def row(self, index: int, cells: Sequence[Cell]) -> Element:
        head = index < len(self.table.header)
        tall = self.table.role == "signature" and not head
        least = w("trHeight", val=twips(_SIGNATURE_HEIGHT)) if tall else None
        rules, keep = self._borders(index), self._keeps_with_next(index)
        return w(
            "tr",
            w("trPr", w("cantSplit"), least, flag("tblHeader", head)),
            (self._cell(cell, at, head, rules, keep) for at, cell in placed(cells)),
        )

    def _keeps_with_next(self, index: int) -> bool:
        """Whether a row stays with the next.

        A short table stays on one page, and a long one leaves no row alone at either end.
        """
        table = self.table
        body = index - len(table.header)
        if body == len(table.rows) + len(table.footer) - 1:
            return bool(table.note)
        return not self.may_split or not 0 < body < len(table.rows) - 2

    def _borders(self, index: int) -> Element | None:
        table, ink, rule = self.table, self.page.colour("ink"), self.page.colour("rule")
        below = index + 1 - len(table.header)
        if table.role == "signature":
            return w("tcBorders", border("bottom", 0.5, rule)) if below > 0 else None
        last = below == len(table.rows) + len(table.footer)
        edges = w("tcBorders", None if index else border("top", 1, ink))
        if last or below in (0, len(table.rows)):
            edges.append(border("bottom", 1, ink) if last else border("bottom", 0.5, rule))
        return edges if len(edges) else None

    def _cell(self, cell: Cell, at: int, head: bool, rules: Element | None, keep: bool) -> Element:
        table, page = self.table, self.page
        paper, ink = (c[1:].upper() for c in shade(cell.shade or 0, page.layout.charts.ink_only))
        low = head or table.role == "signature"
        properties = w(
            "tcPr",
            w("tcW", w=sum(self.widths[at : at + cell.span]), type="dxa"),
            w("gridSpan", val=cell.span) if cell.span > 1 else None,
            rules,
            fill(paper) if cell.shade else None,
            w("vAlign", val="bottom" if low else "center") if low or table.role == "matrix" else None,
        )
        colour = w("color", val=ink) if cell.shade else None
        colour = w("color", val=page.colour("critical")) if cell.failed else colour
        size = font_size(self.size) if self.size != page.table_size else None
        headline = table.role == "headline" and any(span.bold for span in cell.text)
        content = list(self.references.text(cell.text, "Accent" if headline else "", [colour, size]))
        if cell.detail:
            muted = colour if cell.shade else w("color", val=page.colour("muted"))
            content.append(run(f"\n{cell.detail}", "", [muted, font_size(self.size * DETAIL_SCALE)]))
        side = w("jc", val="center" if head and cell.span > 1 else _SIDES[table.align[at]])
        indent = w("ind", left=twips(gap * self.size)) if (gap := gutter(table, at)) else None
        style = "TableHeading" if head else "TableText"
        return w("tc", properties, paragraph(style, content, keep=keep, properties=[indent, side]))
