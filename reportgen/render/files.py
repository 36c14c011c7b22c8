"""Writes files so that a failure or an interruption leaves what was there before."""

import os
from collections.abc import Mapping
from pathlib import Path


def write_all(files: Mapping[Path, bytes]) -> None:
    """Every file is staged beside its place before any is moved into it."""
    staged: dict[Path, Path] = {}
    try:
        for index, (path, data) in enumerate(files.items()):
            # Through a link, to the file that it names.
            target = path.resolve()
            target.parent.mkdir(parents=True, exist_ok=True)
            draft = target.with_name(f".reportgen-{os.getpid()}-{index}.tmp")
            staged[draft] = target
            try:
                draft.write_bytes(data)
            except OSError as error:
                raise type(error)(error.errno, error.strerror, str(path)) from None
            if target.exists():
                draft.chmod(target.stat().st_mode)
        for draft, target in staged.items():
            draft.replace(target)
    finally:
        for draft in staged:
            draft.unlink(missing_ok=True)
