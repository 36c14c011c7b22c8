"""A document as PDF: its HTML, printed by WeasyPrint."""

import contextlib
import io
import logging
import platform
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from reportgen.charts.fonts import SANS, sans_file, serif_file
from reportgen.document.blocks import Document
from reportgen.errors import InputError
from reportgen.options import Options
from reportgen.render.html import html

_FACES = (("normal", 400), ("italic", 400), ("normal", 700), ("italic", 700))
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


def pdf(document: Document, options: Options) -> bytes:
    source = html(document, options, medium="pdf", extra={"font_faces": _font_faces(document)})
    weasyprint = load_weasyprint()
    page = weasyprint.HTML(
        string=source,
        base_url=Path(options.css).absolute().as_uri() if options.css else None,
        url_fetcher=weasyprint.URLFetcher(allowed_protocols={"data", "file"}),
    )
    with _refusing_empty_boxes():
        written: bytes = page.write_pdf(pdf_variant=options.pdf_variant)
    return written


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
