"""Finds the saved results that a site is made from, and opens them."""

import hashlib
import os
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from pathlib import Path

import msgspec

from reportgen.errors import InputError
from reportgen.frozen import Frozen
from reportgen.render.saved import decode_for_display
from reportgen.results.comparison import Comparison
from reportgen.results.evaluation import Evaluation
from reportgen.site.paths import run_page
from reportgen.storage.stored import Stored, models_of
from reportgen.study.history.releases import natural_order, run_order

_RESULT_KEYS = {"format", "per_class", "models"}


class Saved(Frozen):
    """One JSON file, which gets one report."""

    path: Path
    data: bytes
    digest: str
    result: Stored

    @property
    def models(self) -> dict[str, Evaluation]:
        """Its models by name. One without a name goes by that of the file."""
        stem = self.path.stem.encode(errors="replace").decode()
        return {name or stem: model for name, model in models_of(self.result).items()}

    @cached_property
    def page(self) -> str:
        name = "comparison" if isinstance(self.result, Comparison) else next(iter(models_of(self.result)))
        return run_page(name, self.digest)


def find_results(paths: Sequence[Path], site: Path, generated: Collection[Path]) -> list[Path]:
    """Returns the files given and the results in the folders given, without the site's `generated` copies."""
    files: list[Path] = []
    for path in paths:
        if not path.is_dir():
            files.append(path)
            continue
        # Naming the site's own runs folder asks for those copies.
        skipped = () if site.resolve() in path.resolve().parents else generated
        files += [file for file in _json_files(path) if file.resolve() not in skipped and _is_result(file)]
    if not files:
        raise InputError("site.errors.no_results", folders=[str(path) for path in paths])
    return files


def _json_files(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise error

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        files = (Path(parent, name) for name in sorted(names) if not name.startswith("."))
        yield from (file for file in files if file.suffix.lower() == ".json" and file.is_file())


def _is_result(file: Path) -> bool:
    """Returns whether a JSON file may be a result: flat metrics are not, but broken JSON may be."""
    try:
        keys = msgspec.json.decode(file.read_bytes(), type=dict[str, msgspec.Raw] | list[msgspec.Raw])
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return True
    return isinstance(keys, dict) and not _RESULT_KEYS.isdisjoint(keys)


def open_results(files: Sequence[Path]) -> list[Saved]:
    """Returns the distinct results, oldest first. Runs of the same time go by label, then by path."""
    results = sorted(map(_open_result, files), key=lambda saved: natural_order(str(saved.path.resolve())))
    unique: dict[str, Saved] = {}
    for saved in results:
        unique.setdefault(saved.digest, saved)
    return sorted(unique.values(), key=lambda saved: run_order(saved.result.run))


def _open_result(path: Path) -> Saved:
    data = path.read_bytes()
    return Saved(path, data, hashlib.sha256(data).hexdigest(), decode_for_display(data, str(path)))
