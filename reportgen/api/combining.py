"""`combine`: one document from the results of several experiments."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias, Unpack

from reportgen.api import outputs, run
from reportgen.api.options import AnyPath, SaveOptions
from reportgen.api.rendering import CombinedRendering
from reportgen.api.result import ComparisonResult, Presentable, Result
from reportgen.api.settings import make_options
from reportgen.errors import InputError
from reportgen.language.messages import errors_in_python
from reportgen.settings import CHANGE_THE_RESULT, Settings, flag
from reportgen.storage.stored import Stored, is_stored

Combinable: TypeAlias = Result[Any] | ComparisonResult[Any] | AnyPath


@dataclass(frozen=True, repr=False)
class CombinedResult(Presentable):
    """The results of several experiments, as one document."""

    parts: Sequence[Stored]  # the `data` of each result, in order
    headings: Sequence[str]  # empty: the parts are numbered
    settings: Settings
    inputs: Sequence[Path] = ()

    @property
    def passed(self) -> bool:
        """Whether every `require` gate of every part holds."""
        return all(gate.passed for part in self.parts for gate in part.gates)

    def _rendering(self, settings: Settings) -> CombinedRendering:
        return CombinedRendering(self.parts, self.headings, settings.presentation)

    def __repr__(self) -> str:
        return f"CombinedResult(parts={list(self.headings) or len(self.parts)})"


def combine(
    results: Sequence[Combinable] | Mapping[str, Combinable],
    *,
    heading: Sequence[str] | None = None,
    **options: Unpack[SaveOptions],
) -> CombinedResult:
    """Combines results of any tasks, or the paths of saved ones, into one document with a section for each.

    The sections are headed by `heading`, or else by the keys of a mapping. The options are those of `save`.
    """
    with errors_in_python(options.get("lang"), options.get("locales")):
        if too_late := [name for name in options if name in CHANGE_THE_RESULT]:
            raise InputError("combine.errors.one_result", option=flag(too_late[0]))
        if isinstance(results, Mapping):
            heading, results = heading or list(results), list(results.values())
        if isinstance(results, str) or not isinstance(results, Sequence):
            raise InputError("combine.errors.too_few")
        headings = [heading] if isinstance(heading, str) else heading or ()
        return combined(results, headings, make_options(options))


def combined(results: Sequence[Combinable], headings: Sequence[str], settings: Settings) -> CombinedResult:
    """Returns the combination, once its results, headings and outputs are checked."""
    if len(results) < 2:
        raise InputError("combine.errors.too_few")
    headings = [" ".join(str(heading).split()) for heading in headings]
    if headings and not len(set(filter(None, headings))) == len(headings) == len(results):
        raise InputError("combine.errors.headings", count=len(results))
    opened = [_opened(result) for result in results]
    inputs = [path for _, paths in opened for path in paths]
    outputs.check(settings.output, [*inputs, *settings.input_files])
    return CombinedResult([data for data, _ in opened], headings, settings, inputs)


def _opened(result: Combinable) -> tuple[Stored, Sequence[Path]]:
    """Returns a result's data, and the files that it was read from."""
    if isinstance(result, Result | ComparisonResult):
        return result.data, result.inputs
    if not isinstance(result, str | PathLike):
        raise InputError("combine.errors.not_a_result", kind=type(result).__name__)
    path = Path(result).expanduser()
    if path.exists() and not is_stored(path):
        raise InputError("combine.errors.not_saved", file=str(path))
    return run.open_saved(path), [path.absolute()]
