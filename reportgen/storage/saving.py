"""The bytes of a saved result: what a JSON file holds, what a PDF attaches and what a report's hash is of."""

import sys
from hashlib import sha256
from typing import Any, TypeVar, cast

import msgspec
from msgspec.structs import replace

from reportgen.results.base import Record
from reportgen.results.comparison import Comparison
from reportgen.results.evaluation import Evaluated, Evaluation
from reportgen.results.source import Run
from reportgen.settings import Presentation
from reportgen.storage.stored import Stored, encoded

ATTACHMENT = "result.json"
PRINTING = "printing.json"
Result = TypeVar("Result", bound=Evaluation | Comparison)


class Printing(Record):
    """What `verify` needs, beside the result, to print a PDF's pages again."""

    presentation: Presentation
    logo: bytes | None = None
    reopened: bool = False


def attachments(result: Stored, presentation: Presentation, logo: bytes | None) -> dict[str, bytes]:
    """Returns the files that a PDF carries, by name. They name no file of the author's."""
    printing = Printing(with_paths(presentation), logo, bool(result.run and result.run.reopened))
    return {ATTACHMENT: saved_bytes(result), PRINTING: msgspec.json.encode(printing)}


def part_attachment(number: int) -> str:
    """Returns the name under which a combined PDF carries one of its results, counted from 1."""
    return f"result-{number}.json"


def with_paths(
    presentation: Presentation,
    *,
    locales: str | None = None,
    templates: str | None = None,
    css: str | None = None,
    logo: str = "",
) -> Presentation:
    """Returns the presentation with these paths in place of all its own."""
    return replace(
        presentation,
        document=replace(presentation.document, locales=locales),
        page=replace(presentation.page, templates=templates, css=css),
        card=replace(presentation.card, logo=logo),
    )


def saved_bytes(result: Stored) -> bytes:
    """Returns the JSON, without rows that were not asked for; the same for a computed or reopened result."""
    if isinstance(result, Comparison):
        models = {name: _without_unrequested_rows(model, result.run) for name, model in result.models.items()}
        return encoded(_not_reopened(replace(result, models=models)))
    return encoded(_without_unrequested_rows(result, None))


def result_hash(data: bytes) -> str:
    return sha256(data).hexdigest()


def rows_asked(model: Evaluation, *others: Run | None) -> int:
    """Returns how many rows --mistakes lists. More may have been kept for `--mistakes-file`."""
    if model.run is None:
        return sys.maxsize
    return max(cast(int, run.settings.get("mistakes", 0)) for run in (model.run, *others) if run)


def _points_asked(model: Evaluation, comparison: Run | None) -> bool:
    """Whether --keep-points was given. Points that were taken only to be drawn are never saved."""
    return any(run.settings.get("keep_points") for run in (model.run, comparison) if run)


def _without_unrequested_rows(model: Evaluated, comparison: Run | None) -> Evaluated:
    """Returns a model's result without the input rows that its options did not ask to keep."""
    saved = model.keeping_rows(rows_asked(model, comparison), points=_points_asked(model, comparison))
    return _not_reopened(saved)


def with_drawn_rows(saved: Any, fresh: Any) -> Any:
    """Returns a saved result with the series that were only drawn, from the same result computed again."""
    if isinstance(saved, Comparison):
        models = {name: with_drawn_rows(model, fresh.models[name]) for name, model in saved.models.items()}
        return replace(saved, models=models)
    return saved.with_drawn_rows(fresh)


def _not_reopened(result: Result) -> Result:
    return replace(result, run=replace(result.run, reopened=False)) if result.run else result
