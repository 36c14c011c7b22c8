"""What is taken out of a result before it is written."""

from collections.abc import Mapping
from string import ascii_uppercase
from typing import Any, TypeVar

from msgspec.structs import replace

from reportgen.results.base import Finding, Note
from reportgen.results.comparison import Comparison
from reportgen.results.evaluation import Evaluation
from reportgen.results.source import Run

Data = TypeVar("Data", Evaluation, Comparison)
Told = TypeVar("Told", Finding, Note)
_MODEL_PARAMS = ("a", "b", "model", "models", "of_models")


def without_rows(result: Data) -> Data:
    """Mistakes that were found only for `--mistakes-file` stay out of the saved result."""
    if result.run is None or "mistakes" in result.run.settings:
        return result
    if isinstance(result, Comparison):
        return replace(result, models={name: without_rows(model) for name, model in result.models.items()})
    return replace(result, mistakes=())


def anonymised(result: Data) -> Data:
    """Without file names, the command, the names of the run, and who signs."""
    models = result.models.values() if isinstance(result, Comparison) else [result]
    sources = [model.source for model in models if model.source]
    files = dict.fromkeys(file.name for source in sources for file in source.files)
    # Models from different files are named after those files, unless the user named them.
    named_by_user = result.run and "--name" in result.run.command
    hidden = _without_names(result, {name: f"#{index}" for index, name in enumerate(files, 1)})
    if isinstance(hidden, Comparison):
        return hidden if named_by_user or len({source.files for source in sources}) < 2 else _lettered(hidden)
    return hidden


def _swapped(value: Any, names: Mapping[str, str]) -> Any:
    return [names.get(item, item) for item in value] if isinstance(value, list) else names.get(value, value)


def _retold(
    items: tuple[Told, ...], names: Mapping[str, str], only: tuple[str, ...] = ()
) -> tuple[Told, ...]:
    return tuple(
        replace(item, params=item.params | {key: _swapped(item.params[key], names) for key in keys})
        for item in items
        for keys in [item.params.keys() & (only or item.params)]
    )


def _lettered(result: Comparison) -> Comparison:
    letters = dict(zip(result.models, ascii_uppercase, strict=False))
    pairs = (
        replace(
            pair,
            a=letters[pair.a],
            b=letters[pair.b],
            verdict=pair.verdict and replace(pair.verdict, better=_swapped(pair.verdict.better, letters)),
        )
        for pair in result.pairs
    )
    return replace(
        result,
        models={letters[name]: model for name, model in result.models.items()},
        ranking=tuple(letters[name] for name in result.ranking),
        pairs=tuple(pairs),
        findings=_retold(result.findings, letters, _MODEL_PARAMS),
    )


def _without_names(result: Data, files: Mapping[str, str]) -> Data:
    result = replace(result, findings=_retold(result.findings, files))
    if run := result.run:
        kept = {name: _swapped(value, files) for name, value in run.settings.items()}
        card = replace(run.card, signatures=())
        result = replace(
            result, run=Run("", run.time, seed=run.seed, settings=kept, versions=run.versions, card=card)
        )
    if isinstance(result, Comparison):
        return replace(
            result, models={name: _without_names(model, files) for name, model in result.models.items()}
        )
    if not (source := result.source):
        return result
    inputs = tuple(replace(file, name=files[file.name]) for file in source.files)
    return replace(result, source=replace(source, files=inputs, notes=_retold(source.notes, files)))
