"""The bytes of a saved result: what a JSON file holds, what a PDF attaches and what a report's hash is of."""

import sys
from hashlib import sha256
from typing import Any, TypeVar, cast

from msgspec.structs import replace

from reportgen.results.comparison import Comparison
from reportgen.results.evaluation import Evaluation
from reportgen.results.source import Run
from reportgen.results.storage.stored import Stored, encoded

ATTACHMENT = "result.json"
Result = TypeVar("Result", bound=Evaluation | Comparison)


def saved_bytes(result: Stored) -> bytes:
    """Without rows that were not asked for, and the same whether the result was computed or reopened."""
    if isinstance(result, Comparison):
        models = {name: _as_saved(model, result.run) for name, model in result.models.items()}
        return encoded(_as_computed(replace(result, models=models)))
    return encoded(_as_saved(result, None))


def result_hash(data: bytes) -> str:
    return sha256(data).hexdigest()


def rows_asked(model: Evaluation, *others: Run | None) -> int:
    """How many rows --mistakes lists. More may have been found for `--mistakes-file`."""
    if model.run is None:
        return sys.maxsize
    return max(cast(int, run.settings.get("mistakes", 0)) for run in (model.run, *others) if run)


def _as_saved(model: Result, comparison: Run | None) -> Result:
    own: Any = model
    asked = rows_asked(own, comparison)
    for name in ("mistakes", "first_rows"):
        if listed := getattr(own, name, ()):
            own = replace(own, **{name: tuple(replace(row, carried={}) for row in listed[:asked])})
    if getattr(own, "holds_rows", False) and not (asked or own.points):
        own = replace(own, holds_rows=False)
    return _as_computed(cast(Result, own))


def _as_computed(result: Result) -> Result:
    return replace(result, run=replace(result.run, reopened=False)) if result.run else result
