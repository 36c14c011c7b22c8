"""Printing with WeasyPrint, which the command line loads in a second process while it evaluates."""

import contextlib
import io
import logging
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import datetime
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from reportgen.errors import InputError
from reportgen.locks import TYPESETTING
from reportgen.settings.page import PageSettings
from reportgen.settings.untrusted import UntrustedPath, confined
from reportgen.worker import Preloader

if TYPE_CHECKING:
    from reportgen.document.model.blocks import Document

# WeasyPrint breaks a line after its first word when a run of text ends in a space that just overflows it.
_SPACE_BEFORE_A_TAG = re.compile(r"(?<=[^\s>]) (?=</?(?:a|b|bdi|i|code|span)\b)")


def print_pdf(
    source: str, document: "Document", settings: PageSettings, fonts: Sequence[Path]
) -> bytes | None:
    """Returns the HTML as a PDF, or None if WeasyPrint cannot load, as without the Pango library."""
    time = document.time or datetime(1970, 1, 1)  # or WeasyPrint would record the clock's
    return _WEASYPRINT.start(partial(_print, source, document.attachments, time, settings, fonts))()


def _print(
    source: str,
    attachments: Mapping[str, bytes],
    time: datetime,
    settings: PageSettings,
    fonts: Sequence[Path],
) -> bytes | None:
    if not _load():
        return None
    from weasyprint import HTML, Attachment

    source = _SPACE_BEFORE_A_TAG.sub("<span> </span>", source)
    base = Path(settings.css).absolute().as_uri() if settings.css else None
    untrusted = any(isinstance(path, UntrustedPath) for path in (settings.css, settings.templates))
    attached = [
        Attachment(
            file_obj=io.BytesIO(content), name=name, created=time, modified=time, relationship="Source"
        )
        for name, content in attachments.items()
    ]
    options = {"pdf_variant": settings.pdf_variant, "attachments": attached}
    with (
        TYPESETTING,
        _refusing_missing_glyphs(),
        _fetcher(untrusted, {file.as_uri() for file in fonts}) as fetcher,
        _font_configuration() as font_config,
    ):
        laid_out = HTML(string=source, base_url=base, url_fetcher=fetcher).render(font_config, **options)
        for page in laid_out.pages:
            # Everything inside a link gets a link of its own, which PDF/UA forbids since it has no tag.
            page.links = [(*link, box) for *link, box in page.links if box.link]
        written: bytes = laid_out.write_pdf(**options)
    return written


def _load() -> bool:
    """Imports WeasyPrint, and returns whether it could."""
    try:
        # Without Pango, WeasyPrint prints advice of its own before it fails.
        with TYPESETTING, contextlib.redirect_stdout(io.StringIO()):
            import_module("weasyprint")
    except OSError:
        return False
    return True


def _warm_up() -> None:
    """Prints one word, since the first page pays for setting up the fonts and Pango's types."""
    _print("<p>a</p>", {}, datetime(1970, 1, 1), PageSettings(), ())


_WEASYPRINT = Preloader("weasyprint", _warm_up)
printing_ahead = _WEASYPRINT.ahead


@contextlib.contextmanager
def _font_configuration() -> Iterator[Any]:
    """Yields WeasyPrint's store of fonts, and afterwards removes its temporary folder."""
    from weasyprint.text.fonts import FontConfiguration

    configuration = FontConfiguration()
    try:
        yield configuration
    finally:
        configuration.__del__()  # the command ends before the garbage collector would call this


@contextlib.contextmanager
def _fetcher(untrusted: bool, fonts: Collection[str]) -> Iterator[Any]:
    """Yields a URL fetcher for this machine's files; if `untrusted`, only those in the current folder."""
    from urllib.request import url2pathname

    from weasyprint import URLFetcher

    refusals: list[InputError] = []
    fetcher = URLFetcher(allowed_protocols={"data", "file"})
    fetch = fetcher.fetch

    def checked(url: str, headers: object = None) -> Any:
        parts = urlsplit(url)
        if parts.scheme == "data" or url in fonts:
            return fetch(url, headers)
        if parts.scheme != "file" or parts.netloc not in ("", "localhost"):
            raise ValueError(url)
        path = Path(url2pathname(parts.path))
        try:
            return fetch((confined(path) if untrusted else path).as_uri(), headers)
        except InputError as refusal:
            refusals.append(refusal)  # WeasyPrint would go on without a word
            raise

    fetcher.fetch = checked
    yield fetcher
    if refusals:
        raise refusals[0]


@contextlib.contextmanager
def _refusing_missing_glyphs() -> Iterator[None]:
    """Raises if a character had no font, since the PDF would silently show an empty box."""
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
