"""Where the JSON of a saved result and that of a new one differ."""

import math
import re
import shlex
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from itertools import zip_longest
from typing import Any, NamedTuple

from reportgen.storage.migrations import Tree

Keys = tuple[str | int, ...]  # from the root to a value

_ABSENT = object()
# No data can confirm these fields of a run. Every other value is compared.
UNVERIFIABLE_FIELDS = ("model", "time", "dataset", "label", "tags", "card", "versions")
# Sums come out a little differently on another processor.
_RELATIVE, _ABSOLUTE = 1e-9, 1e-12
# These are fitted step by step, and their limits are known only as well as the last step.
_FITTED, _FITTED_TOLERANCE = {"calibration_slope", "calibration_intercept"}, 1e-4
# The order of their keys has a meaning: the first model is the baseline, and the last period the latest.
_ORDERED = {"models", "periods", "spans"}
_IN_EVERY_FORMAT = re.compile(r"sha256:.*|(models\.[^.]*\.)?(n|confusion_matrix\W.*|metrics\.\w+\.value)")


class Difference(NamedTuple):
    """None stands for a value that one side lacks. A file is named by the path `sha256:NAME`."""

    path: str
    saved: Any
    found: Any

    @property
    def is_file(self) -> bool:
        return self.path.startswith("sha256:")

    @property
    def in_every_format(self) -> bool:
        """Whether it is in a stored hash, count or overall metric, which no change of method explains."""
        return self.saved is not None and bool(_IN_EVERY_FORMAT.fullmatch(self.path))


class TreeComparer:
    """Lists the differences between two results, and counts the values that it compared.

    `file_names` maps the present name of each input to its saved one.
    `skipped` are keys of a model's result, such as ("source",), that cannot be compared.
    """

    def __init__(self, file_names: Mapping[str, str], skipped: Collection[Keys]) -> None:
        self._file_names = file_names
        self._skipped = {*skipped, *(("run", field) for field in UNVERIFIABLE_FIELDS)}
        self.checked = 0

    def differences(self, saved: Tree, fresh: Tree) -> list[Difference]:
        """Returns the differences. Files with another hash come first, each once."""
        differences = list(self._compare(saved, fresh, ()))
        files = dict.fromkeys(difference for difference in differences if difference.is_file)
        return [*files, *(difference for difference in differences if not difference.is_file)]

    def _compare(self, saved: Any, fresh: Any, keys: Keys) -> Iterator[Difference]:
        """Yields each difference between two JSON values, which stand under these keys."""
        in_model = keys[2:] if keys[:1] == ("models",) else keys
        if in_model in self._skipped:
            return
        if in_model == ("run", "command") and _ABSENT not in (saved, fresh):
            yield from self._compare_commands(saved, fresh, keys)
        elif in_model in (("findings",), ("source", "notes")):
            yield from self._compare_in_order(_by_code(saved), _by_code(fresh), keys)
        elif isinstance(saved, dict) and isinstance(fresh, dict):
            if fresh.keys() == {"name", "size", "sha256"}:
                yield from self._compare_files(saved, fresh, keys)
            elif keys and keys[-1] in _ORDERED:
                yield from self._compare_in_order(saved, fresh, keys)
            else:
                yield from self._compare_by_key(saved, fresh, keys)
        elif isinstance(saved, list) and isinstance(fresh, list):
            for index, (saved_item, fresh_item) in enumerate(zip_longest(saved, fresh, fillvalue=_ABSENT)):
                yield from self._compare(saved_item, fresh_item, (*keys, index))
        else:
            self.checked += 1
            if not self._equal(saved, fresh, keys):
                yield Difference(_path(keys), _brief(saved), _brief(fresh))

    def _compare_by_key(self, saved: Tree, fresh: Tree, keys: Keys) -> Iterator[Difference]:
        for key in saved | fresh:
            yield from self._compare(saved.get(key, _ABSENT), fresh.get(key, _ABSENT), (*keys, key))

    def _compare_in_order(self, saved: Tree, fresh: Tree, keys: Keys) -> Iterator[Difference]:
        yield from self._compare_by_key(saved, fresh, keys)
        if saved.keys() == fresh.keys() and list(saved) != list(fresh):
            yield Difference(_path(keys), ", ".join(saved), ", ".join(fresh))

    def _compare_files(self, saved: Tree, fresh: Tree, keys: Keys) -> Iterator[Difference]:
        """Yields the differences of two files' records, whose hashes count and whose names do not."""
        if saved.get("sha256") != fresh["sha256"]:
            name = fresh["name"] or _path(keys)
            yield Difference(f"sha256:{name}", saved.get("sha256"), fresh["sha256"])
        else:
            yield from self._compare_by_key(saved, fresh | {"name": saved.get("name")}, keys)

    def _compare_commands(self, saved: list[str], fresh: list[str], keys: Keys) -> Iterator[Difference]:
        self.checked += 1
        fresh = [self._file_names.get(word, word) for word in fresh]
        if _arguments(saved) != _arguments(fresh):
            yield Difference(_path(keys), shlex.join(saved), shlex.join(fresh))

    def _equal(self, saved: Any, fresh: Any, keys: Keys) -> bool:
        """Whether two values agree, allowing for rounding and for files that were renamed."""
        if isinstance(fresh, float) and isinstance(saved, int | float):
            if _FITTED.intersection(keys[-2:-1]):
                return math.isclose(saved, fresh, rel_tol=_FITTED_TOLERANCE, abs_tol=_FITTED_TOLERANCE)
            return math.isclose(saved, fresh, rel_tol=_RELATIVE, abs_tol=_ABSOLUTE)
        if isinstance(fresh, str):
            return saved in (fresh, self._file_names.get(fresh, fresh))
        return bool(saved == fresh)


def _arguments(command: list[str]) -> dict[str, list[str]]:
    """Returns the words after each option. Those before the first option are under ""."""
    arguments: dict[str, list[str]] = {"": []}
    option = ""
    for word in command:
        if word.startswith("--"):
            option = word
        # A pipe is "-" in a command, and "stdin" among the files.
        arguments.setdefault(option, []).append("stdin" if word == "-" else word)
    return arguments


def _by_code(items: Any) -> Tree:
    """Returns findings or notes by their code, so that a removed one does not displace the others."""
    seen: Counter[str] = Counter()
    by_code = {}
    for item in () if items is _ABSENT else items:
        code = item["code"]
        seen[code] += 1
        by_code[code if seen[code] == 1 else f"{code}[{seen[code]}]"] = item
    return by_code


def _path(keys: Keys) -> str:
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys).removeprefix(".")


def _brief(value: Any) -> Any:
    """Returns a value as a message shows it: a record by its most telling field."""
    if value is _ABSENT:
        return None
    if value is None:
        return "null"
    if isinstance(value, dict):
        return next((value[key] for key in ("code", "expression", "name", "value") if key in value), "{…}")
    return [_brief(item) for item in value] if isinstance(value, list) else value
