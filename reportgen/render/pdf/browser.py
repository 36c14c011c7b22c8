"""Printing with an installed Edge or Chrome, for a computer without Pango."""

import base64
import io
import logging
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC
from functools import cache
from pathlib import Path

from pypdf import PdfWriter

from reportgen.document.model.blocks import Document
from reportgen.errors import InputError
from reportgen.language.catalogue import LOCALES, Catalogue
from reportgen.render.pdf import pango
from reportgen.settings.page import PageSettings

_ON_WINDOWS = ("Microsoft/Edge/Application/msedge.exe", "Google/Chrome/Application/chrome.exe")
_ON_MACOS = ("Google Chrome", "Microsoft Edge", "Chromium")
_ON_THE_PATH = ("google-chrome", "google-chrome-stable", "microsoft-edge", "chromium", "chromium-browser")
_FLAGS = (
    "--headless",
    "--disable-gpu",
    "--no-first-run",
    "--no-pdf-header-footer",
    "--generate-pdf-document-outline",
    # No prompt for the system's passwords, and no second process that would leave this one with no PDF.
    "--use-mock-keychain",
    "--password-store=basic",
    "--edge-skip-compat-layer-relaunch",
    # The browser's own services stay offline too.
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND",
)
# Ahead of whatever a template writes: no script, and nothing from the network or from another file.
_SECURITY_POLICY = (
    '<!DOCTYPE html><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" '
    "content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:\">"
)
_TIMEOUT = 180  # seconds


def print_pdf(source: str, document: Document, settings: PageSettings, fonts: Sequence[Path]) -> bytes:
    t = Catalogue(document.lang if (LOCALES / document.lang).is_dir() else "en")
    advice = pango.advice(t)
    if settings.pdf_variant:
        raise InputError("errors.variant_needs_pango", variant=settings.pdf_variant, install=advice)
    browsers, page = installed_browsers(), _self_contained(source, fonts)
    for browser in browsers:
        if pages := _print(browser, page):
            _warn_once(t.plain("errors.printed_by_browser", browser=Path(browser).stem, install=advice))
            return _with_metadata(pages, document)
    if browsers:
        raise InputError("errors.browser_failed", browsers=browsers, install=advice)
    raise InputError("errors.no_pango", install=advice)


def installed_browsers() -> list[str]:
    if chosen := os.getenv("REPORTGEN_BROWSER"):
        return [chosen]
    folders = filter(None, map(os.getenv, ("PROGRAMFILES(X86)", "PROGRAMFILES", "LOCALAPPDATA")))
    files = [Path(folder, program) for folder in folders for program in _ON_WINDOWS]
    files += [Path(f"/Applications/{name}.app/Contents/MacOS/{name}") for name in _ON_MACOS]
    # Windows would look in the current folder first, which may be someone else's.
    names = () if os.name == "nt" else _ON_THE_PATH
    return [*(str(file) for file in files if file.is_file()), *filter(None, map(shutil.which, names))]


def _self_contained(source: str, fonts: Sequence[Path]) -> str:
    """Returns the page with its fonts embedded, and barred from loading anything else."""
    for file in fonts:
        data = base64.b64encode(file.read_bytes()).decode()
        source = source.replace(file.as_uri(), f"data:font/ttf;base64,{data}")
    # The policy does not stop a refresh to another file. An entity spoils the attribute, but not text.
    return _SECURITY_POLICY + re.sub("(?i)(?<=http)-(?=equiv)", "&#45;", source)


def _print(browser: str, page: str) -> bytes | None:
    """Returns the PDF that the browser prints, or None if it fails."""
    with tempfile.TemporaryDirectory(prefix="reportgen-", ignore_cleanup_errors=True) as folder:
        source, target = Path(folder, "report.html"), Path(folder, "report.pdf")
        source.write_text(page, "utf-8")
        command = [browser, *_FLAGS, f"--user-data-dir={Path(folder, 'profile')}", f"--print-to-pdf={target}"]
        if hasattr(os, "geteuid") and os.geteuid() == 0:  # as root, it does not start with its sandbox
            command.append("--no-sandbox")
        nothing = subprocess.DEVNULL
        with suppress(OSError, subprocess.TimeoutExpired):
            subprocess.run(
                [*command, source.as_uri()], stdin=nothing, stdout=nothing, stderr=nothing, timeout=_TIMEOUT
            )
        pages = target.read_bytes() if target.exists() else b""
    return pages if pages.rstrip().endswith(b"%%EOF") else None


def _with_metadata(pages: bytes, document: Document) -> bytes:
    """Returns the PDF with the document's metadata in place of the browser's time and system."""
    writer = PdfWriter(clone_from=io.BytesIO(pages))
    metadata = {
        "/Title": str(document.title),
        "/Author": document.author,
        "/CreationDate": document.time and f"D:{document.time.astimezone(UTC):%Y%m%d%H%M%S}Z",
    }
    writer.metadata = {key: value for key, value in metadata.items() if value}
    for name, content in document.attachments.items():
        writer.add_attachment(name, content)
    file = io.BytesIO()
    writer.write(file)
    return file.getvalue()


@cache
def _warn_once(message: str) -> None:
    """Logs a warning once, though a site prints a PDF for each run."""
    logging.getLogger("reportgen").warning(message)
