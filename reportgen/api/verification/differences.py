"""Where a saved result and a new one differ, by JSON path."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import zip_longest
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import asdict

from reportgen.api.verification.claim import Claim
from reportgen.results.base import Estimate, Finding, Note
from reportgen.results.calibration import Calibration
from reportgen.results.classification import Ranking
from reportgen.results.comparison import Shift
from reportgen.results.groups import Disparity
from reportgen.results.source import InputFile, Run, Source
from reportgen.results.storage.saving import saved_bytes
from reportgen.results.storage.stored import Stored, decoded, models_of
from reportgen.results.thresholds import Thresholds

# Sums come out a little differently on another processor.
_RELATIVE, _ABSOLUTE = 1e-9, 1e-12
# These are fitted step by step, and their limits are known only as well as the last step.
_FITTED, _OF_A_FIT = (".calibration_slope.", ".calibration_intercept."), 1e-4
# Format 1 cut curves, thresholds and bins elsewhere, and had other rules for these.
_CHANGED_SINCE_FORMAT_1 = (Ranking, Thresholds, Calibration, Disparity, Shift, Finding, Note)


class Difference(NamedTuple):
    """None stands for a value that one side lacks. A file is named by the path `sha256:NAME`."""

    path: str
    saved: Any
    found: Any


class Found(NamedTuple):
    differences: list[Difference]  # other files come first
    checked: int


def differences(claim: Claim, fresh: Stored, *, with_source: bool) -> Found:
    pairs = zip(_files(claim.result), _files(fresh), strict=False)
    walk = _Walk(claim.format == 1, with_source, {now.name: was.name for was, now in pairs})
    found = list(walk.between(claim.result, decoded(saved_bytes(fresh), claim.name), ""))
    files = dict.fromkeys(own for own in found if own.path.startswith("sha256:"))
    return Found([*files, *(own for own in found if not own.path.startswith("sha256:"))], walk.checked)


def _files(result: Stored) -> list[InputFile]:
    return [file for model in models_of(result).values() if model.source for file in model.source.files]


class _Walk:
    def __init__(self, format_1: bool, with_source: bool, file_names: Mapping[str, str]) -> None:
        self._format_1, self._with_source, self._file_names = format_1, with_source, file_names
        self.checked = 0

    def between(self, saved: Any, found: Any, path: str) -> Iterator[Difference]:
        if self._is_passed_over(saved, found, path):
            return
        if isinstance(saved, InputFile) and isinstance(found, InputFile):
            self.checked += 1
            if (saved.sha256, saved.size) != (found.sha256, found.size):
                yield Difference(f"sha256:{found.name or saved.name or path}", saved.sha256, found.sha256)
        elif self._format_1 and _is_no_longer_drawn(saved, found):
            yield from self.between(saved.value, found.value, f"{path}.value")
        elif isinstance(saved, Struct) and type(saved) is type(found):
            yield from self._by_key(_fields(saved), _fields(found), path)
        elif isinstance(saved, Mapping) and isinstance(found, Mapping):
            yield from self._by_key(saved, found, path)
        elif isinstance(saved, tuple | list) and isinstance(found, tuple | list):
            if any(isinstance(item, Finding | Note) for item in (*saved[:1], *found[:1])):
                yield from self._by_key(_by_code(saved), _by_code(found), path)
                return
            for at, (one, other) in enumerate(zip_longest(saved, found)):
                yield from self.between(one, other, f"{path}[{at}]")
        else:
            self.checked += 1
            if not self._same(saved, found, path):
                yield Difference(path or "task", _brief(saved), _brief(found))

    def _by_key(self, saved: Mapping[str, Any], found: Mapping[str, Any], path: str) -> Iterator[Difference]:
        for key in {**saved, **found}:
            yield from self.between(saved.get(key), found.get(key), f"{path}.{key}".lstrip("."))

    def _is_passed_over(self, saved: Any, found: Any, path: str) -> bool:
        if saved is found is None or (isinstance(saved, Source) and not self._with_source):
            return True
        if not self._format_1:
            return False
        not_stored_then = saved is None or saved is False or saved in ((), {}, "")
        return not_stored_then or isinstance(saved, _CHANGED_SINCE_FORMAT_1)

    def _same(self, saved: Any, found: Any, path: str) -> bool:
        if isinstance(saved, float) and isinstance(found, float) and any(key in path for key in _FITTED):
            return math.isclose(saved, found, rel_tol=_OF_A_FIT, abs_tol=_OF_A_FIT)
        if isinstance(saved, int | float) and isinstance(found, int | float):
            whole = isinstance(saved, int) and isinstance(found, int)
            return (
                saved == found if whole else math.isclose(saved, found, rel_tol=_RELATIVE, abs_tol=_ABSOLUTE)
            )
        return saved == found or (isinstance(found, str) and self._file_names.get(found, found) == saved)


def _is_no_longer_drawn(saved: Any, found: Any) -> bool:
    """Format 1 drew a bootstrap interval for every group and fold, however many there were."""
    drawn = isinstance(saved, Estimate) and saved.method in ("bootstrap", "paired_bootstrap")
    return drawn and isinstance(found, Estimate) and found.low is None


def _fields(record: Struct) -> dict[str, Any]:
    """Of a run, only the seed bears on the figures and is not itself a setting that was just used."""
    return {"seed": record.seed} if isinstance(record, Run) else asdict(record)


def _by_code(items: Any) -> dict[str, Any]:
    """So that one finding that was taken out does not displace all the others."""
    seen: Counter[str] = Counter()
    found = {}
    for item in items:
        seen[item.code] += 1
        found[item.code if seen[item.code] == 1 else f"{item.code}[{seen[item.code]}]"] = item
    return found


def _brief(value: Any) -> Any:
    if isinstance(value, Struct):
        names = ("code", "expression", "name", "value", "task")
        return next((getattr(value, name) for name in names if hasattr(value, name)), "{…}")
    return value
