"""Checks the pages of a PDF by printing its attached result again."""

import io
import logging
import tempfile
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from reportgen.api.rendering import Rendering
from reportgen.api.verification.differences import Difference
from reportgen.errors import InputError
from reportgen.render.saved import decode_for_display
from reportgen.settings import Settings
from reportgen.settings.output import OutputSettings
from reportgen.storage.saving import (
    ATTACHMENT,
    PRINTING,
    Printing,
    part_attachment,
    with_drawn_rows,
    with_paths,
)
from reportgen.storage.stored import Stored

_WORDS_QUOTED = 8


class Page(NamedTuple):
    words: list[str]
    # Either can cover the text with other figures. Links and digital signatures are not counted.
    images: int
    annotations: int


class Pdf(NamedTuple):
    result: bytes
    printing: bytes | None
    pages: list[Page]


def read_pdf(content: bytes, name: str) -> Pdf:
    """Returns a PDF's attached result and settings, and what its pages show."""
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        reader = PdfReader(io.BytesIO(content))
        results, printings = (reader.attachments.get(file, []) for file in (ATTACHMENT, PRINTING))
        pages = [_read_page(page) for page in reader.pages] if results else []
        combined = part_attachment(1) in reader.attachments
    except Exception:  # pypdf meets a damaged file with errors of every kind
        raise InputError("reading.errors.damaged", file=name, kind="PDF") from None
    if combined:
        raise InputError("combine.errors.verify", file=name, first=part_attachment(1))
    if len(results) != 1:
        raise InputError("errors.verify.no_attachment", file=name)
    return Pdf(results[0], printings[0] if printings else None, pages)


def _read_page(page: Any) -> Page:
    annotations = [annotation.get_object() for annotation in page.annotations or ()]
    added = [
        entry for entry in annotations if entry.get("/Subtype") != "/Link" and entry.get("/FT") != "/Sig"
    ]
    return Page(page.extract_text().split(), len(page.images), len(added))


def page_differences(pdf: Pdf, name: str, settings: Settings, fresh: Stored) -> list[Difference]:
    """Returns the first difference on each page. Styles, templates and locales come from `settings`."""
    if pdf.printing is None:
        return [Difference(PRINTING, None, "{…}")]
    expected = read_pdf(_printed_again(pdf.result, pdf.printing, name, settings, fresh), name)
    differences = []
    for number, (page, expected_page) in enumerate(zip_longest(pdf.pages, expected.pages), 1):
        if page is None or expected_page is None:
            differences.append(Difference("pages", len(pdf.pages), len(expected.pages)))
            break
        differences += _on_page(page, expected_page, f"pages[{number}]")
    return differences


def _printed_again(
    content: bytes, printed_with: bytes, name: str, settings: Settings, fresh: Stored
) -> bytes:
    """Returns the PDF that the attached result and settings give here."""
    try:
        printing = msgspec.json.decode(printed_with, type=Printing)
    except ValueError as error:
        raise InputError("errors.damaged_result", file=name, detail=f"{PRINTING}: {error}") from None
    result = decode_for_display(content, name)
    if not printing.reopened:
        result = with_drawn_rows(result, fresh)
    if result.run:
        result = replace(result, run=replace(result.run, reopened=printing.reopened))
    with tempfile.TemporaryDirectory(prefix="reportgen-") as folder:
        logo, output = Path(folder, "logo.png"), Path(folder, "report.pdf")
        logo.write_bytes(printing.logo or b"")
        # A PDF may be anyone's, so it names no file to read.
        presentation = with_paths(
            printing.presentation,
            locales=settings.document.locales,
            templates=settings.page.templates,
            css=settings.page.css,
            logo=str(logo) if printing.logo else "",
        )
        return Rendering(result, presentation).files("output", output, OutputSettings())[output]


def _on_page(page: Page, expected: Page, path: str) -> Iterator[Difference]:
    if page.words != expected.words:
        pairs = zip_longest(page.words, expected.words)
        start = next(index for index, (word, expected_word) in enumerate(pairs) if word != expected_word)
        yield Difference(path, _quote(page.words[start:]), _quote(expected.words[start:]))
    if page.images != expected.images:
        yield Difference(f"{path}.images", page.images, expected.images)
    if page.annotations != expected.annotations:
        yield Difference(f"{path}.annotations", page.annotations, expected.annotations)


def _quote(words: list[str]) -> str | None:
    return f"“{' '.join(words[:_WORDS_QUOTED])}”" if words else None
