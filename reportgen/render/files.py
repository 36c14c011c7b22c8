"""Writes files so that a failure or an interruption leaves what was there before."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path


def write_all(files: Mapping[Path, bytes]) -> None:
    """Writes all of the files or none: each is drafted beside its place, and then moved in."""
    # Through a link, to the file that it names.
    targets = {path: path.resolve() for path in files}
    with ExitStack() as cleanup, ExitStack() as undo:
        moves = []
        for path, target in targets.items():
            with errors_naming(path):
                cleanup.enter_context(no_empty_folders(target.parent))
                target.parent.mkdir(parents=True, exist_ok=True)
                draft, old = _temporary_path(target, cleanup), None
                draft.write_bytes(files[path])
                if target.exists():
                    shutil.copymode(target, draft)
                    shutil.copy2(target, old := _temporary_path(target, cleanup))
                moves.append((path, draft, old))
        for path, draft, old in moves:
            with errors_naming(path):
                undo.callback(_undo_move, draft, targets[path], old)
                draft.replace(targets[path])
        undo.pop_all()


def _temporary_path(target: Path, cleanup: ExitStack) -> Path:
    """Returns a temporary path beside `target`, which `cleanup` deletes."""
    spare = target.with_name(f".reportgen-{os.urandom(8).hex()}.tmp")
    cleanup.callback(spare.unlink, missing_ok=True)
    return spare


def _undo_move(draft: Path, target: Path, old: Path | None) -> None:
    """Undoes the move of `draft` to `target`, if it happened."""
    if draft.exists():  # it never moved in
        return
    if old:
        old.replace(target)
    else:
        target.unlink()


@contextmanager
def errors_naming(path: Path) -> Iterator[None]:
    """Makes an OSError name `path`; the system's names a draft, or nothing when the disk is full."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from None


@contextmanager
def no_empty_folders(folder: Path) -> Iterator[None]:
    """Removes the folder, and those above it, if they are made meanwhile and stay empty."""
    missing = [place for place in (folder, *folder.parents) if not place.exists()]
    try:
        yield
    finally:
        for place in missing:
            with suppress(OSError):
                place.rmdir()
