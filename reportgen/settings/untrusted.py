"""Paths that the user did not ask for, and how far they may reach."""

import os
from pathlib import Path

from reportgen.errors import InputError


class UntrustedPath(str):
    """A path from a `reportgen.toml` that was merely found, and may be anyone's, or a default name.

    It stays inside the current folder, and replaces only what reportgen wrote. The mark is on the value, so
    a path typed in its place is free.
    """


def confined(path: str | Path) -> Path:
    """Returns the real path, or refuses one outside the current folder or inside .git, which holds tokens."""
    here, real = Path.cwd().resolve(), Path(os.path.realpath(path))
    if not real.is_relative_to(here) or ".git" in map(str.lower, real.relative_to(here).parts):
        raise InputError("errors.out_of_reach", file=str(path))
    return real
