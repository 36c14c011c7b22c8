"""A document as PDF: its HTML, printed by WeasyPrint, or by a browser where that cannot load."""

from functools import partial
from pathlib import Path

from msgspec.structs import replace

from reportgen.charts.fonts import SANS, sans_file, serif_file
from reportgen.document.model.blocks import Block, Document, Formula, Layout, Table
from reportgen.document.model.math import Row
from reportgen.language.width import ems
from reportgen.render.fitting import Measure, fitted_columns, inline_wide_terms
from reportgen.render.html import html
from reportgen.render.pdf import weasy
from reportgen.settings.page import PageSettings

_FORMULA_MARGINS, _EQUATION_NUMBER = 4.0, 3.0  # ems
_FACES = (("normal", 400), ("italic", 400), ("normal", 700), ("italic", 700))


def pdf(document: Document, settings: PageSettings) -> bytes:
    """Returns the document as the bytes of a PDF."""
    layout = document.layout
    fitted = replace(document, blocks=[_with_lines_that_fit(block, layout) for block in document.blocks])
    faces = _font_faces(document)
    extra = {
        "font_faces": [(*traits, file.as_uri()) for *traits, file in faces],
        "shrunk": partial(_shrunk_size, layout=layout),
    }
    source = html(fitted, settings, medium="pdf", extra=extra)
    fonts = [file for *_, file in faces]
    if printed := weasy.print_pdf(source, document, settings, fonts):
        return printed
    from reportgen.render.pdf import browser

    return browser.print_pdf(source, document, settings, fonts)


def _measure(layout: Layout) -> Measure:
    """Returns the function that measures text; the bundled faces are narrower than Arial."""
    return ems if layout.font else lambda text: 0.9 * ems(text)


def _with_lines_that_fit(block: Block, layout: Layout) -> Block:
    if not isinstance(block, Formula):
        return block
    margins = _FORMULA_MARGINS + _EQUATION_NUMBER if block.label else _FORMULA_MARGINS
    room = layout.text_width / layout.font_size - margins
    return replace(
        block, lines=[Row(tuple(inline_wide_terms(line, room, _measure(layout)))) for line in block.lines]
    )


def _shrunk_size(table: Table, layout: Layout) -> float | None:
    """Returns a smaller font size, in points, if the table's numbers would not fit the page."""
    usual = layout.font_size * (0.84 if len(table.align) > 7 else 0.93)
    sizes = [usual * 0.96**step for step in range(30)]
    # A headline has large figures and a bar, and a matrix has columns of one width.
    room = layout.text_width * {"headline": 0.7, "matrix": 0.85}.get(table.role, 0.97)
    size = fitted_columns(table, room, sizes, _measure(layout)).size
    return round(size, 2) if size < usual else None


def _font_faces(document: Document) -> list[tuple[str, str, int, Path]]:
    if document.layout.charts.serif:
        family, files = "STIXGeneral", map(serif_file, ("", "Italic", "Bol", "BolIta"))
    else:
        family, files = SANS, map(sans_file, ("Regular", "It", "Semibold", "SemiboldIt"))
    return [(family, style, weight, file) for (style, weight), file in zip(_FACES, files, strict=True)]
