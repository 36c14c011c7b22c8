"""What is taken out of a result before it is written."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar, cast

import msgspec
from msgspec.structs import replace

from reportgen.contract.registry import task_of
from reportgen.results.base import Note
from reportgen.results.comparison import Comparison
from reportgen.results.coordinates import Coordinate
from reportgen.results.evaluation import Evaluation
from reportgen.results.experiment import Factor
from reportgen.settings import Presentation
from reportgen.settings.run import Card
from reportgen.storage.stored import Stored, converted, models_of
from reportgen.study.naming import letter_name, renamed, retold, swapped

Data = TypeVar("Data", bound=Evaluation | Comparison[Any])
_PATH = re.compile(
    r"""(?x) (?<![\w/\\.~-]) (?:
        (?: [A-Za-z][\w+]*://             # s3://
          | [A-Za-z]:[/\\] | \\\\\w       # a Windows drive or share
          | (?:~\w*|\.\.?)[/\\]           # ~/ or ../
          | /[\w.][^/'",]*(?<!\s)/        # /home/
        ) [^'",()\[\]{}<>]*               # to the next quote, comma or bracket, as names may hold spaces
        | (?:[\w.-]+[/\\]+)+ [\w.-]+\.[A-Za-z]\w+   # runs/best.pt
    )"""
)
_HOME = re.compile(r"(?i)(^|[/\\])(home|users|~\w*)[/\\]")


def with_valid_text(result: Data) -> Data:
    """Returns the result with U+FFFD for any bytes of a file name or an argument that are not text."""
    try:
        msgspec.json.encode(result)
    except UnicodeEncodeError:
        text = json.dumps(msgspec.to_builtins(result), ensure_ascii=False).encode("utf-8", "surrogateescape")
        return cast(Data, converted(json.loads(text.decode("utf-8", "replace"))))
    return result


def without_authorship(settings: Presentation) -> Presentation:
    """Returns the settings without what the author wrote or styled, since a name may stand in any of it."""
    return replace(
        settings,
        document=replace(settings.document, title=None, author=None),
        page=replace(settings.page, css=None, templates=None),
        card=Card(),
    )


def anonymised(result: Stored) -> Stored:
    """Returns the result without what could name its author.

    That is file names, paths, remarks quoted from the files, the command, the run's names and the card.
    """
    if isinstance(result, Comparison):
        return _without_paths(_anonymous_comparison(result))
    return _without_paths(_without_names(result, _numbered_files([result])))


def _without_paths(result: Stored) -> Stored:
    """Returns the result with a number in place of each path, in whichever of its texts one stands."""
    # A class such as /m/09x0r is what the results are about, and says nothing of their author.
    labels = (
        label for model in models_of(result).values() for label in task_of(model).classes.by_class(model)
    )
    kept = {label for label in labels if not _HOME.search(label)}
    numbers: dict[str, str] = {}

    def numbered(match: re.Match[str]) -> str:
        return match[0] if match[0] in kept else numbers.setdefault(match[0], f"#path{len(numbers) + 1}")

    def hidden(node: Any) -> Any:
        if isinstance(node, str):
            return _PATH.sub(numbered, node)
        if isinstance(node, dict):
            return {hidden(key): hidden(value) for key, value in node.items()}
        return [hidden(item) for item in node] if isinstance(node, list | tuple) else node

    tree = hidden(msgspec.to_builtins(result))
    return converted(tree) if numbers else result


def _anonymous_comparison(result: Comparison) -> Comparison:
    models = result.models.values()
    hidden: Comparison = _without_names(result, _numbered_files(models))
    if len({model.source.files for model in models if model.source}) < 2:
        return hidden
    if _named_after_files(result):
        hidden = renamed(hidden, {name: letter_name(at) for at, name in enumerate(result.models)})
    return _without_bare_levels(hidden)


def _named_after_files(result: Comparison) -> bool:
    """Whether the models take their names from their files, and not from the user."""
    if result.run and result.run.command:
        return "--name" not in result.run.command
    return any(
        file.name.startswith(name) and "." in file.name
        for name, model in result.models.items()
        for file in (model.source.files if model.source else ())
    )


def _without_bare_levels(result: Comparison) -> Comparison:
    """Returns the comparison with numbers for the levels that are only parts of file names.

    A level that was written as a setting, such as k=7, stays.
    """
    bare = dict.fromkeys(
        level
        for name, model in result.models.items()
        for factor, level in model.scenario.items()
        if factor.isdigit() and level not in name.split(" / ") and not name.startswith(f"{level} (")
    )
    numbers = {level: f"#{number}" for number, level in enumerate(bare, 1)}

    def hide(record: Any, *fields: str) -> Any:
        return replace(
            record, **{name: tuple(swapped(list(getattr(record, name)), numbers)) for name in fields}
        )

    def hide_in_factor(factor: Factor) -> Factor:
        effect = factor.effect and hide(factor.effect, "levels", "best", "worst", "step")
        return replace(hide(factor, "levels"), effect=effect) if factor.name.isdigit() else factor

    def hide_in_model(model: Evaluation) -> Evaluation:
        bare_levels = {
            key: numbers.get(level, level) for key, level in model.scenario.items() if key.isdigit()
        }
        return replace(model, scenario={**model.scenario, **bare_levels})

    experiment = result.experiment
    return replace(
        result,
        models={name: hide_in_model(model) for name, model in result.models.items()},
        experiment=experiment and replace(experiment, factors=tuple(map(hide_in_factor, experiment.factors))),
    )


def _numbered_files(models: Iterable[Evaluation]) -> dict[str, str]:
    names = dict.fromkeys(file.name for model in models if model.source for file in model.source.files)
    return {name: f"#{index}" for index, name in enumerate(names, 1)}


def _without_names(result: Any, files: Mapping[str, str]) -> Any:
    """Returns the result with `files` renamed as given, and without the names and command of its run."""
    gates = tuple(
        replace(gate, baseline=gate.baseline and replace(gate.baseline, name="#baseline"))
        for gate in result.gates
    )
    result = replace(result, findings=retold(result.findings, files), gates=gates)
    if run := result.run:
        kept = {name: swapped(value, files) for name, value in run.settings.items()}
        result = replace(
            result,
            run=replace(
                run, model="", time="", dataset="", label="", tags={}, settings=kept, command=(), card=Card()
            ),
        )
    if isinstance(result, Comparison):
        return replace(
            result, models={name: _without_names(model, files) for name, model in result.models.items()}
        )
    for name in ("history", "search"):
        if (training := getattr(result, name)) and training.file and training.file.name:
            result = replace(
                result, **{name: replace(training, file=replace(training.file, name=f"#{name}"))}
            )
    if not (source := result.source):
        return result
    inputs = tuple(replace(file, name=files[file.name]) for file in source.files)
    folds = result.folds
    if run and run.settings.get("fold") == "file":  # then they are named after the files
        folds = {
            str(number): replace(fold, coordinates=(Coordinate("file", str(number)),))
            for number, fold in enumerate(folds.values(), 1)
        }
    notes = tuple(map(_unquoted, retold(source.notes, files)))
    return replace(result, source=replace(source, files=inputs, notes=notes), folds=folds)


def _unquoted(note: Note) -> Note:
    """Returns the note without the remarks under a table, which often say who prepared it."""
    return replace(note, params=note.params | {"rows": ["…"]}) if note.code == "footer_rows" else note
