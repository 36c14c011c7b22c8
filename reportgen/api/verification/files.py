"""Which of the given files plays which part, whatever their order and their present names."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from reportgen.api.verification.claim import Claim, side_files
from reportgen.api.verification.differences import Difference
from reportgen.errors import InputError
from reportgen.reading.formats.inputs import Input, expanded
from reportgen.results.comparison import Comparison
from reportgen.results.source import InputFile
from reportgen.storage.stored import is_stored, models_of


class AssignedFiles(NamedTuple):
    sources: list[Path]  # in the order in which they were first read
    options: dict[str, Any]  # the paths of the truth file, the histories, the searches and the baseline
    hash_mismatches: list[Difference]  # files with a hash that the result does not hold


def assign_files(claim: Claim, paths: Sequence[Path], given: Collection[str]) -> AssignedFiles:
    """Matches the paths to the files that the result was made from.

    `given` are the options that the caller has filled in.
    """
    models = list(models_of(claim.result).values())
    several = isinstance(claim.result, Comparison)
    read = [model.source.files for model in models if model.source and model.source.files]
    parts: dict[str, InputFile] = {}
    if "truth_file" in claim.run.settings:
        parts["truth_file"] = read[0][-1] if read else InputFile("?", 0, "")
    parts |= {part: file for part, file in side_files(claim.result).items() if part.split()[0] not in given}
    data = [
        file for file in dict.fromkeys(file for files in read for file in files) if file not in parts.values()
    ]
    stored = [*data, *parts.values()]
    offered = [_describe_file(path) for path in paths]
    # A matrix typed with --cells needs no file of predictions.
    fewest_files = len(parts) if "cells" in claim.run.settings else len(parts) + 1
    places = _stored_positions(offered, stored)
    options: dict[str, Any] = {}
    for at, name in enumerate(parts, len(data)):
        if at not in places or len(paths) < fewest_files:
            raise InputError(
                "errors.verify.file_missing", file=claim.name, names=[file.name for file in stored]
            )
        option, _, number = name.partition(" ")
        path = paths[places.index(at)]
        options[option] = [*options.get(option, ()), path] if number else path
    ordered = sorted(zip(places, paths, strict=True), key=lambda entry: entry[0])
    sources = [path for at, path in ordered if not len(data) <= at < len(stored)]
    for path in filter(is_stored, sources):
        # A saved result proves nothing, unless it is what a comparison was made from.
        if not several or path.resolve() == Path(claim.name).resolve():
            raise InputError("errors.verify.not_data", file=str(path))
    strangers = [
        Difference(f"sha256:{file.name}", stored[at].sha256, file.sha256)
        for file, at in zip(offered, places, strict=True)
        if file and at < len(stored) and file.sha256 != stored[at].sha256
    ]
    return AssignedFiles(sources, options, strangers)


def _describe_file(path: Path) -> InputFile | None:
    """Returns a file's name, size and hash; of a folder, its first part's.

    None for a pipe, which can be read only once.
    """
    first = Path(expanded(path)[0])
    return Input(first).described() if first.is_file() else None


def _stored_positions(offered: Sequence[InputFile | None], stored: Sequence[InputFile]) -> list[int]:
    """Returns each file's place among the stored ones: by hash, else by name, else the next free one."""
    places: dict[int, int] = {}
    for keys in (("sha256", "name"), ("sha256",), ("name",)):
        for index, file in enumerate(offered):
            for at, stored_file in enumerate(stored if file else ()):
                free = index not in places and at not in places.values()
                if free and all(getattr(file, key) == getattr(stored_file, key) for key in keys):
                    places[index] = at
    left = (at for at in range(len(stored) + len(offered)) if at not in places.values())
    return [places[index] if index in places else next(left) for index in range(len(offered))]
