"""The title, the lists and each block, as paragraphs and tables."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from reportgen.charts.draw import picture
from reportgen.document.model.blocks import (
    Block,
    Bullets,
    Callout,
    Document,
    Figure,
    Formula,
    Heading,
    Prose,
    Table,
)
from reportgen.render.grid import static_blocks
from reportgen.render.word.equations import equation
from reportgen.render.word.markup import Child, border, flatten, paragraph, run, twips, w
from reportgen.render.word.package import FOOTER, Package
from reportgen.render.word.page import CM, Page
from reportgen.render.word.references import References
from reportgen.render.word.tables import table, will_continue

_PROSE_STYLES = {
    "body": "BodyText",
    "lead": "Lead",
    "note": "Note",
    "code": "Code",
    "teaching": "Teaching",
    "reference": "Bibliography",
}
_LAST_KEPT = 3  # paragraphs, so that the last page never holds a line or two
_USUAL_FIGURE = 0.27  # of the page, which it leaves empty when it has to move to the next
_TALLEST_FIGURE = 0.85  # of the page, which leaves room for its caption


class Body:
    def __init__(self, document: Document, page: Page, package: Package) -> None:
        self._document = document
        self._page = page
        self._package = package
        self._blocks = static_blocks(document)
        self._references = References(self._blocks)

    def elements(self) -> Iterator[Element]:
        layout, blocks = self._document.layout, self._blocks
        verdict = [self._finding(self._document.verdict)] if self._document.verdict else []
        blocks = blocks[len(verdict) :]
        parts = [self._title(), verdict, self._lists() if layout.lists or layout.contents else None]
        content = list(flatten(map(self._block, blocks, [*blocks[1:], None])))
        if content and (layout.cover or layout.lists):
            _start_page(content[0])
        for element in content[-_LAST_KEPT:-1]:
            _keep_with_next(element)
        previous = ""
        for element in flatten([parts, content]):
            # Word would join two tables that touch.
            if element.tag == previous == "w:tbl":
                yield paragraph("TableGap")
            yield element
            previous = element.tag
        if previous == "w:tbl":
            yield paragraph("TableGap")

    def _title(self) -> list[Element]:
        document, page, cover = self._document, self._page, self._document.layout.cover
        lines = []
        if document.logo:
            box = (8 * CM, 4 * CM) if cover else (4 * CM, 1.5 * CM)
            lines.append(paragraph("Subtitle", self._package.drawing(document.logo, "Logo", *box)))
        if document.kicker:
            lines.append(paragraph("Chapter", run(document.kicker)))
        lines.append(paragraph("Title", map(run, document.title)))
        if document.byline:
            lines.append(paragraph("Subtitle", run(("\n" if cover else "  ·  ").join(document.byline))))
        if cover:
            lines[0][0].append(w("spacing", before=twips(page.height / 4), after=twips(page.size)))
            if document.byline:
                lines[-1][0].append(w("spacing", before=twips(2 * CM)))
        elif not page.thesis:
            lines[-1][0].append(w("pBdr", border("bottom", 1.5, page.colour("accent"), 7)))
        if page.columns > 1:
            lines[-1][0].append(page.section(FOOTER, title=True))
        return lines

    def _lists(self) -> list[Element]:
        blocks, words = self._blocks, self._document.words
        depth = 1 if self._document.layout.contents else 2
        headings = [b for b in blocks if isinstance(b, Heading) and b.level <= depth]
        lists = (
            ("contents", self._references.listing(headings, depth)),
            ("tables", self._references.listing([b for b in blocks if isinstance(b, Table) and b.label])),
            ("figures", self._references.listing([b for b in blocks if isinstance(b, Figure)])),
        )
        elements = []
        for name, listing in lists if self._document.layout.lists else lists[:1]:
            if entries := list(listing):
                elements += [paragraph("TOCHeading", run(words[name])), *entries]
        if elements and self._document.layout.cover:
            _start_page(elements[0])
        return elements

    def _block(self, block: Block, following: Block | None) -> Child:
        text = self._references.text
        match block:
            case Heading():
                unnumbered = [w("numPr", w("numId", val=0)), w("ind", left=0, firstLine=0)]
                capitals = None
                if self._page.thesis and block.level == 1 and not block.number:  # a part after the chapter
                    unnumbered.insert(1, w("spacing", before=twips(2.5 * self._page.size)))
                    unnumbered.append(w("jc", val="center"))
                    capitals = w("caps")
                words = self._references.bookmarked(block, text(block.text, properties=capitals))
                return paragraph(
                    f"Heading{block.level}", words, properties=None if block.number else unnumbered
                )
            case Prose():
                leads_in = isinstance(following, Formula) or str(block.text).endswith(":")
                return paragraph(_PROSE_STYLES[block.role], text(block.text), keep=leads_in)
            case Bullets():
                return [paragraph("ListBullet", text(item)) for item in block.items]
            case Callout():
                return self._finding(block)
            case Table():
                below = paragraph("Note", text(block.note)) if block.note else paragraph("TableGap")
                return [self._table(block), below]
            case Figure():
                return self._figure(block)
            case Formula():
                keep = bool(block.label) and isinstance(following, Formula) and not following.label
                return equation(block, self._page, self._references, keep=keep)
        return None

    def _finding(self, block: Callout) -> Element:
        severity, text = block.severity.title(), self._references.text
        opening: Child
        if self._page.thesis:
            stop = "" if str(block.title).endswith(tuple(".?!")) else "."
            opening = [text(block.title.bolded()), run(f"{stop} ")]
        else:
            opening = [
                text(block.label, f"Severity{severity}"),
                run("\u2002"),
                text(block.title.bolded()),
                run("\n"),
            ]
        return paragraph(f"Finding{severity}", opening, text(block.text))

    def _table(self, block: Table) -> Child:
        """Returns a table, with its caption and note.

        Word repeats header rows unchanged, so the first page hides "(continued)" under a white strip. The
        hidden words can still be searched and copied, so only a table that is sure to continue has them.
        """
        page, references = self._page, self._references
        if not block.label or not will_continue(block, page):
            return [self._caption(block, keep=True) if block.label else None, table(block, page, references)]
        word = self._document.words["continued"]
        strip = self._package.blank(page.width, page.continued_height - 0.5)
        return [
            self._caption(block, keep=True, properties=w("spacing", after=0)),
            paragraph("TableCover", strip),
            table(block, page, references, [references.mention(block), run(f" ({word})")]),
        ]

    def _figure(self, block: Figure) -> Child:
        page = self._page
        png = picture(block.chart, page.layout.charts, "png")
        drawing = self._package.drawing(
            png, block.alt, page.width, page.height * _TALLEST_FIGURE, page.height * _USUAL_FIGURE
        )
        below = [w("spacing", before=twips(0.3 * page.size), after=twips(page.size)), w("jc", val="center")]
        return [paragraph("Figure", drawing), self._caption(block, properties=below)]

    def _caption(self, block: Table | Figure, *, keep: bool = False, properties: Child = None) -> Element:
        content = [self._references.label(block), run(" "), self._references.text(block.caption)]
        return paragraph("Caption", content, keep=keep, properties=properties)


def _start_page(element: Element) -> None:
    """Starts a new page at the element, by a property, since a page break can leave an empty page."""
    properties = next(element.iter("w:pPr"))
    place = sum(child.tag in ("w:pStyle", "w:keepNext") for child in properties)
    properties.insert(place, w("pageBreakBefore"))


def _keep_with_next(element: Element) -> None:
    if element.tag == "w:p" and all(child.tag != "w:keepNext" for child in element[0]):
        element[0].insert(1, w("keepNext"))
