"""The saved result that is to be checked, from a JSON file or from inside a PDF."""

import io
import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from reportgen.errors import InputError
from reportgen.results.comparison import Comparison
from reportgen.results.source import Run
from reportgen.results.storage.migrations import migrated
from reportgen.results.storage.saving import ATTACHMENT, result_hash
from reportgen.results.storage.stored import Model, Stored, decoded


@dataclass(frozen=True)
class Claim:
    name: str
    result: Stored
    run: Run
    format: int  # in which its figures were first stored
    sha256: str
    in_pdf: bool

    @property
    def anonymous(self) -> bool:
        return not self.run.time

    @property
    def in_memory(self) -> bool | None:
        """Whether its data came from Python. An anonymous result does not tell."""
        return None if self.anonymous else not self.run.command


def claim_in(path: Path) -> Claim:
    content, name = path.read_bytes(), str(path)
    if in_pdf := content.startswith(b"%PDF"):
        content = _attachment(content, name)
    result = _as_it_stands(content, name)
    if result.run is None:
        raise InputError("errors.damaged_result", file=name, detail="$.run")
    first_format = result.run.first_format or msgspec.json.decode(content)["format"]
    return Claim(name, result, result.run, first_format, result_hash(content), in_pdf)


def _attachment(pdf: bytes, name: str) -> bytes:
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        found = PdfReader(io.BytesIO(pdf)).attachments.get(ATTACHMENT, [])
    except Exception:  # pypdf meets a damaged file with errors of every kind
        raise InputError("reading.errors.damaged", file=name, kind="PDF") from None
    if len(found) != 1:
        raise InputError("errors.verify.no_attachment", file=name)
    return found[0]


def _as_it_stands(content: bytes, name: str) -> Stored:
    """Even one whose parts no longer fit together, as after an edit: the edit is what is to be named."""
    try:
        return decoded(content, name)
    except InputError as damage:
        try:
            tree = migrated(msgspec.json.decode(content, type=dict))
            kind: Any = Comparison if "models" in tree else Model
            result: Stored = msgspec.convert(tree, kind)
        except (ValueError, RecursionError):
            raise damage from None
        if isinstance(result, Comparison) and not result.models:
            raise
        return result
