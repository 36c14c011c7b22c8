"""The bytes of a saved result: what a JSON file holds, what a PDF attaches and what a report's hash is of."""

from hashlib import sha256
from typing import TypeVar

from msgspec.structs import replace

from reportgen.results.comparison import Comparison
from reportgen.results.evaluation import Evaluation
from reportgen.results.source import Run
from reportgen.results.stored import Stored, encoded

ATTACHMENT = "result.json"
Result = TypeVar("Result", bound=Evaluation | Comparison)


def saved_bytes(result: Stored) -> bytes:
    """Without rows that were not asked for, and the same whether the result was computed or reopened."""
    if isinstance(result, Comparison):
        asked = _lists_mistakes(result.run)
        models = {name: _as_saved(model, asked) for name, model in result.models.items()}
        return encoded(_as_computed(replace(result, models=models)))
    return encoded(_as_saved(result, False))


def result_hash(data: bytes) -> str:
    return sha256(data).hexdigest()


def _as_saved(model: Result, asked: bool) -> Result:
    """Mistakes that were found only for `--mistakes-file` stay out."""
    if getattr(model, "mistakes", ()) and not (asked or _lists_mistakes(model.run)):
        model = replace(model, mistakes=())
    return _as_computed(model)


def _as_computed(result: Result) -> Result:
    return replace(result, run=replace(result.run, reopened=False)) if result.run else result


def _lists_mistakes(run: Run | None) -> bool:
    return run is None or "mistakes" in run.settings
