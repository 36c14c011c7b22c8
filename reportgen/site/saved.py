"""Finds the saved results that a site is made from, and opens them."""

import hashlib
import os
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from reportgen.errors import InputError
from reportgen.results.classification import Classification
from reportgen.results.source import Run
from reportgen.results.stored import Stored, blaming, decoded, models_of
from reportgen.site.paths import run_page
from reportgen.study.comparison import default_metric

_RESULT_KEYS = {"format", "per_class", "models"}
_LONG_AGO = datetime.min.replace(tzinfo=UTC)


@dataclass(frozen=True)
class Saved:
    """One JSON file, which gets one report."""

    path: Path
    data: bytes
    digest: str
    result: Stored
    time: datetime | None

    @property
    def models(self) -> dict[str, Classification]:
        """A result without a model name goes by the name of its file."""
        stem = self.path.stem.encode(errors="replace").decode()
        return {name or stem: model for name, model in models_of(self.result).items()}

    @property
    def page(self) -> str:
        name = next(iter(models_of(self.result))) if isinstance(self.result, Classification) else "comparison"
        return run_page(name, self.digest)


def find(paths: Sequence[Path], site: Path, made: Collection[Path]) -> list[Path]:
    """Folders are searched to any depth, but not for the copies that the site itself has `made`."""
    found: list[Path] = []
    for path in paths:
        if not path.is_dir():
            found.append(path)
            continue
        # Naming the site's own runs folder asks for those copies.
        skipped = () if site.resolve() in path.resolve().parents else made
        found += [file for file in _json_files(path) if file.resolve() not in skipped and _is_result(file)]
    if not found:
        raise InputError("site.errors.no_results", folders=[str(path) for path in paths])
    return found


def _json_files(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise error

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        files = (Path(parent, name) for name in sorted(names) if not name.startswith("."))
        yield from (file for file in files if file.suffix.lower() == ".json" and file.is_file())


def _is_result(file: Path) -> bool:
    """Other JSON, such as flat metrics, is passed over. Broken JSON may be a result, so it is not."""
    try:
        keys = msgspec.json.decode(file.read_bytes(), type=dict[str, msgspec.Raw] | list[msgspec.Raw])
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return True
    return isinstance(keys, dict) and not _RESULT_KEYS.isdisjoint(keys)


def opened(files: Sequence[Path]) -> list[Saved]:
    """Oldest first, and copies only once. Runs of the same time go by label, then by path."""
    results = sorted(map(_opened, files), key=lambda saved: _natural(str(saved.path.resolve())))
    unique: dict[str, Saved] = {}
    for saved in results:
        unique.setdefault(saved.digest, saved)
    return sorted(unique.values(), key=lambda saved: order(saved.time, saved.result.run))


def _opened(path: Path) -> Saved:
    data = path.read_bytes()
    result = decoded(data, str(path))
    with blaming(path):
        # The site's own pages rest on this metric, and could not say whose it was that is missing.
        for model in models_of(result).values():
            default_metric(model)
        return Saved(path, data, hashlib.sha256(data).hexdigest(), result, time_of(result.run))


def time_of(run: Run | None) -> datetime | None:
    return run.moment if run else None


def order(time: datetime | None, run: Run | None) -> tuple[datetime, str]:
    return time or _LONG_AGO, _natural(run.label if run else "")


def _natural(text: str) -> str:
    """Sorts run-9 before run-10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), text)
