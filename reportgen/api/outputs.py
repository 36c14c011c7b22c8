"""Where the outputs go: checked before the work starts, and again before anything is written."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from reportgen.api import ownership
from reportgen.api.rendering import FORMATS, DocumentOutputs
from reportgen.errors import InputError
from reportgen.render.files import write_all
from reportgen.settings import OUTPUT_PATHS, Settings
from reportgen.settings.output import OutputSettings
from reportgen.settings.untrusted import UntrustedPath, confined

_FOLDERS = ("figures", "tables")


def check(settings: OutputSettings, inputs: Sequence[Path]) -> None:
    """Refuses now what would otherwise fail after a long run."""
    for path in map(Path, settings.output):
        if path.suffix.lower() not in FORMATS:
            raise InputError("errors.unknown_format", file=str(path), known=FORMATS)
    if settings.bibliography and Path(settings.bibliography).suffix.lower() not in (".ris", ".bib"):
        raise InputError("references.not_a_bibliography", file=settings.bibliography)
    for _, name in _output_paths(settings):
        if isinstance(name, UntrustedPath):
            confined(name)
    files = [name for option, name in _output_paths(settings) if option not in _FOLDERS]
    _check_files(map(Path, files), inputs)
    ownership.check_replaceable(Path(name) for name in files if isinstance(name, UntrustedPath))
    for folder in (Path(name) for option, name in _output_paths(settings) if option in _FOLDERS):
        _check_folder(folder, folder)
        if folder.resolve() in (Path(name).resolve() for name in files):
            raise InputError("errors.written_twice", file=str(folder))


def save(rendering: DocumentOutputs, all_settings: Settings, sources: Sequence[Path]) -> list[Path]:
    """Writes every output that the settings name, never over an input, and returns the paths."""
    settings, inputs = all_settings.output, [*sources, *all_settings.input_files]
    check(settings, inputs)
    files: list[tuple[Path, bytes]] = []
    untrusted: dict[Path, bytes] = {}
    for option, name in _output_paths(settings):
        made = rendering.files(option, Path(name), settings)
        files += made.items()
        if isinstance(name, UntrustedPath):
            untrusted |= made
    paths = [path for path, _ in files]
    _check_files(paths, inputs)
    ownership.check_replaceable(untrusted)
    write_all(dict(files) | ownership.ledger_with(untrusted))
    return paths


def _output_paths(settings: OutputSettings) -> Iterator[tuple[str, str]]:
    """Yields each output option that is set, with each of its distinct paths."""
    for option in OUTPUT_PATHS:
        value = getattr(settings, option)
        names = dict.fromkeys(value) if isinstance(value, tuple) else [value]
        yield from ((option, name) for name in names if name)


def _check_files(paths: Iterable[Path], inputs: Sequence[Path]) -> None:
    """Refuses a path that is an input, is no plain file, is named twice or cannot be written."""
    read = [path for path in inputs if path.exists()]
    folders = {path.resolve() for path in inputs if path.is_dir()}
    taken: set[Path] = set()
    for path in paths:
        target = Path(os.path.realpath(path))
        # Only a loop of links is still a link.
        if target.is_symlink() or (path.exists() and not path.is_file()):
            raise InputError("errors.not_a_file", file=str(path))
        if path.exists() and any(path.samefile(source) for source in read):
            raise InputError("errors.over_input", file=str(path))
        # It would overwrite a part of the data set, or be read as one next time.
        if target.parent in folders and not target.name.startswith(("_", ".")):
            raise InputError("errors.among_parts", file=str(path))
        if target in taken:
            raise InputError("errors.written_twice", file=str(path))
        taken.add(target)
        _check_folder(target.parent, path)
        if path.exists() and not os.access(path, os.W_OK):
            raise InputError("errors.unwritable", file=str(path))


def _check_folder(folder: Path, wanted: Path) -> None:
    """Refuses the `wanted` path if its folder can neither be written to nor made."""
    nearest = next(filter(os.path.lexists, (folder.absolute(), *folder.absolute().parents)))
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise InputError("errors.unwritable", file=str(wanted))
