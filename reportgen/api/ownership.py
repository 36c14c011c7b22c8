"""Which files reportgen wrote, and so may replace without being asked to.

An HTML report is known by how it opens. Any other file is reportgen's while it has the hash that a ledger
in the current folder records, so a forged ledger can claim only a file whose content its author knew.
"""

import hashlib
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated

import msgspec

from reportgen.errors import InputError
from reportgen.settings.untrusted import confined

LEDGER = Path(".reportgen-files.json")
_Ledger = dict[str, Annotated[str, msgspec.Meta(pattern="^[0-9a-f]{64}$")]]
_REPORT = re.compile(
    rb'<!DOCTYPE html>\s*<html lang="[^"]*" class="\w+ screen">.{0,400}'
    rb"default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:",
    re.DOTALL,
)


def check_replaceable(paths: Iterable[Path]) -> None:
    """Refuses a path that holds a file which reportgen did not write."""
    for path in paths:
        if not confined(path).exists():
            continue
        data = path.read_bytes()
        if not _REPORT.match(data) and _ledger().get(_name(path)) != _hash(data):
            raise InputError("errors.not_ours", file=str(path))


def ledger_with(files: Mapping[Path, bytes]) -> dict[Path, bytes]:
    """Returns the ledger to write along with these files, by its path; nothing if they need none."""
    entries = {_name(path): _hash(data) for path, data in files.items() if not _REPORT.match(data)}
    if not entries:
        return {}
    return {LEDGER: msgspec.json.format(msgspec.json.encode(_ledger() | entries, order="sorted")) + b"\n"}


def _ledger() -> _Ledger:
    try:
        return msgspec.json.decode(LEDGER.read_bytes(), type=_Ledger) if confined(LEDGER).exists() else {}
    except (msgspec.DecodeError, UnicodeDecodeError):
        raise InputError("errors.bad_ledger", file=str(LEDGER)) from None


def _name(path: Path) -> str:
    name = confined(path).relative_to(Path.cwd().resolve()).as_posix()
    return name.encode(errors="backslashreplace").decode()


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
