"""A document as PDF: its HTML, printed by WeasyPrint."""

import contextlib
import io
import logging
import platform
import re
import shutil
from collections.abc import Collection, Iterator
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from reportgen.charts.fonts import SANS, sans_file, serif_file
from reportgen.document.model.blocks import Block, Document, Formula, Layout, Table
from reportgen.document.model.math import Row
from reportgen.errors import InputError
from reportgen.locks import TYPESETTING
from reportgen.render.fitting import Measure, fitted_columns, loosened
from reportgen.render.html import html
from reportgen.results.saving import ATTACHMENT
from reportgen.settings.page import PageSettings
from reportgen.settings.unasked import Unasked, confined
from reportgen.text.width import ems

_FORMULA_MARGINS, _EQUATION_NUMBER = 4.0, 3.0  # ems
_FACES = (("normal", 400), ("italic", 400), ("normal", 700), ("italic", 700))
# WeasyPrint breaks a line after its first word when a run of text ends in a space that just overflows it.
_SPACE_BEFORE_A_TAG = re.compile(r"(?<=[^\s>]) (?=</?(?:a|b|bdi|i|code|span)\b)")
_PANGO = {
    "Darwin": "brew install pango",
    "Windows": "pacman -S mingw-w64-x86_64-pango   (MSYS2)",
    "apt-get": "sudo apt-get install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0",
    "dnf": "sudo dnf install pango",
    "pacman": "sudo pacman -S pango",
    "apk": "apk add pango",
    "zypper": "sudo zypper install libpango-1_0-0",
}


def load_weasyprint() -> Any:
    try:
        # Without Pango, WeasyPrint prints advice of its own before it fails.
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
            import weasyprint
    except OSError:
        known = (line for tool, line in _PANGO.items() if tool == platform.system() or shutil.which(tool))
        raise InputError("errors.no_pango", install=next(known, _PANGO["apt-get"])) from None
    return weasyprint


def pdf(document: Document, settings: PageSettings) -> bytes:
    layout = document.layout
    fitted = replace(document, blocks=[_with_lines_that_fit(block, layout) for block in document.blocks])
    faces = _font_faces(document)
    extra = {"font_faces": faces, "shrunk": partial(_shrunk_size, layout=layout)}
    source = _SPACE_BEFORE_A_TAG.sub("<span> </span>", html(fitted, settings, medium="pdf", extra=extra))
    base = Path(settings.css).absolute().as_uri() if settings.css else None
    unasked = any(isinstance(path, Unasked) for path in (settings.css, settings.templates))
    with TYPESETTING, _refusing_empty_boxes(), _fetcher(unasked, {url for *_, url in faces}) as fetcher:
        page = load_weasyprint().HTML(string=source, base_url=base, url_fetcher=fetcher)
        written: bytes = page.write_pdf(pdf_variant=settings.pdf_variant, attachments=_attachments(document))
    return written


def _attachments(document: Document) -> list[Any]:
    if document.attachment is None:
        return []
    time = document.time or datetime(1970, 1, 1)  # or WeasyPrint would record the clock's
    traits = {"name": ATTACHMENT, "created": time, "modified": time, "relationship": "Source"}
    return [load_weasyprint().Attachment(file_obj=io.BytesIO(document.attachment), **traits)]


@contextlib.contextmanager
def _fetcher(unasked: bool, fonts: Collection[str]) -> Iterator[Any]:
    """Opens only this machine's files, and for `unasked` styles only those in the current folder."""
    from urllib.request import url2pathname

    refusals: list[InputError] = []
    fetcher = load_weasyprint().URLFetcher(allowed_protocols={"data", "file"})
    fetch = fetcher.fetch

    def checked(url: str, headers: object = None) -> Any:
        parts = urlsplit(url)
        if parts.scheme == "data" or url in fonts:
            return fetch(url, headers)
        if parts.scheme != "file" or parts.netloc not in ("", "localhost"):
            raise ValueError(url)
        path = Path(url2pathname(parts.path))
        try:
            return fetch((confined(path) if unasked else path).as_uri(), headers)
        except InputError as refusal:
            refusals.append(refusal)  # WeasyPrint would go on without a word
            raise

    fetcher.fetch = checked
    yield fetcher
    if refusals:
        raise refusals[0]


def _measure(layout: Layout) -> Measure:
    """The bundled faces are narrower than the Arial that `ems` goes by."""
    return ems if layout.font else lambda text: 0.9 * ems(text)


def _with_lines_that_fit(block: Block, layout: Layout) -> Block:
    if not isinstance(block, Formula):
        return block
    room = layout.text_width / layout.font_size - (_FORMULA_MARGINS + _EQUATION_NUMBER * bool(block.label))
    return replace(block, lines=[Row(tuple(loosened(line, room, _measure(layout)))) for line in block.lines])


def _shrunk_size(table: Table, layout: Layout) -> float | None:
    """In points, for a table whose numbers would not fit the page at the style sheet's size."""
    usual = layout.font_size * (0.84 if len(table.align) > 7 else 0.93)
    sizes = [usual * 0.96**step for step in range(30)]
    # A headline has large figures and a bar, and a matrix has columns of one width.
    room = layout.text_width * {"headline": 0.7, "matrix": 0.85}.get(table.role, 0.97)
    size = fitted_columns(table, room, sizes, _measure(layout)).size
    return round(size, 2) if size < usual else None


def _font_faces(document: Document) -> list[tuple[str, str, int, str]]:
    if document.layout.charts.serif:
        family, files = "STIXGeneral", map(serif_file, ("", "Italic", "Bol", "BolIta"))
    else:
        family, files = SANS, map(sans_file, ("Regular", "It", "Semibold", "SemiboldIt"))
    return [
        (family, style, weight, file.as_uri()) for (style, weight), file in zip(_FACES, files, strict=True)
    ]


@contextlib.contextmanager
def _refusing_empty_boxes() -> Iterator[None]:
    """A class name printed as empty boxes would make the PDF wrong without anyone being told."""
    missing: list[str] = []

    def watch(record: logging.LogRecord) -> bool:
        if ".notdef" in str(record.msg) and isinstance(record.args, tuple):
            missing.append(str(record.args[0]))
        return False

    logger = logging.getLogger("weasyprint")
    logger.addFilter(watch)
    try:
        yield
    finally:
        logger.removeFilter(watch)
    if missing:
        raise InputError("errors.no_font", characters=list(dict.fromkeys(missing)))
