"""What a Python caller's arguments stand for: files, columns, a matrix, or several runs."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from msgspec import field
from msgspec.structs import replace

from reportgen.api.settings import make_options
from reportgen.errors import InputError
from reportgen.frozen import Frozen
from reportgen.settings import Settings

COLUMN_ROLES = (
    "weight",
    "count",
    "by",
    "fold",
    "cluster",
    "id",
    "sample",
    "date",
    "series",
    "origin",
    "scenario",
    "slice_by",
    "carry",
)
_SEVERAL = ("by", "scenario", "slice_by", "carry")  # the roles that take several columns
_PRINTOUT = re.compile(r"\s*(array\()?\[\s*\[[\d\s.,\[\]]+\](, dtype=\w+)?\)?\s*")
TRAINING = ("history", "search")


class Arguments(Frozen):
    settings: Settings
    sources: list[Path] = field(default_factory=list)
    columns: dict[str, Any] = field(default_factory=dict)  # by role: those given as values, not by name
    training: dict[str, Any] = field(default_factory=dict)  # a history or a search that is no file


def is_path(value: Any) -> bool:
    return isinstance(value, str | os.PathLike) and not is_matrix(value)


def is_table(value: Any) -> bool:
    return isinstance(value, Mapping) or hasattr(value, "columns")


def is_matrix(value: Any) -> bool:
    """Whether it is a square array, a square list of lists, or either as Python prints it."""
    if isinstance(value, str):
        return bool(_PRINTOUT.fullmatch(value))
    if isinstance(value, list | tuple):
        return len(value) > 1 and all(_is_sequence(row) and len(row) == len(value) for row in value)
    shape: Sequence[int] = getattr(value, "shape", ())
    return not is_table(value) and len(shape) == 2 and shape[0] == shape[1]


def is_pair(value: Any) -> bool:
    """Whether it is (y_true, y_pred) or (y_true, y_pred, scores)."""
    return isinstance(value, tuple | list) and len(value) in (2, 3) and _is_sequence(value[0])


def _is_sequence(value: Any) -> bool:
    return isinstance(value, list | tuple) or bool(getattr(value, "shape", ()))


def paths_in(first: Any, alone: bool) -> list[Path]:
    """Returns the paths that the first argument names, if any.

    A list of strings is paths only when it comes `alone`, without predictions or scores.
    """
    if is_path(first):
        if not alone:
            raise InputError("errors.path_and_data")
        return [Path(first).expanduser()]
    if alone and isinstance(first, list | tuple) and all(map(is_path, first)):
        return [Path(path).expanduser() for path in first]
    return []


def parse_arguments(
    first: Any, alone: bool, keywords: Mapping[str, Any], base: Settings | None = None
) -> Arguments:
    """Returns a call's arguments sorted into settings, paths and values.

    `alone` means that no predictions or scores come with the first argument.
    """
    options, sources = dict(keywords), paths_in(first, alone)
    for name, meant in (("truth", "y_true"), ("pred", "y_pred"), ("score", "scores")):
        if options.get(name) is not None and not (sources or is_table(first)):
            raise InputError("errors.names_a_column", name=name, meant=meant)

    def is_name(role: str, value: Any) -> bool:
        if isinstance(value, list | tuple):
            return alone and role in _SEVERAL and all(isinstance(item, str) for item in value)
        return isinstance(value, str | None)

    columns = {role: options.pop(role) for role in COLUMN_ROLES if not is_name(role, options.get(role))}
    if sources and columns:
        raise InputError("errors.path_and_data")
    if alone and is_matrix(first):
        options["cells"] = first
    objects = [name for name in TRAINING if options.get(name) is not None and not _are_paths(options[name])]
    training = {name: options.pop(name) for name in objects}
    table = options.pop("train") if is_table(options.get("train")) else None
    return Arguments(replace(make_options(options, base), training_table=table), sources, columns, training)


def _are_paths(value: Any) -> bool:
    return is_path(value) or (isinstance(value, list | tuple) and bool(value) and all(map(is_path, value)))


def run_name(key: Any) -> str:
    """Returns the name of the run under this key of a mapping: "SVM / SMOTE" for a tuple."""
    return " / ".join(map(str, key)) if isinstance(key, tuple) else str(key)


def by_model(given: Any) -> dict[str, Any]:
    """Returns the columns of a mapping or a table by model name."""
    if given is None:
        return {}
    if not is_table(given):
        raise InputError("errors.not_by_model")
    keys = list(given if isinstance(given, Mapping) else given.columns)
    named = {run_name(key): given[key] for key in keys}
    if len(named) < len(keys):
        raise InputError("errors.same_names")
    return named
