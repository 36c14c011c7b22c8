"""What a result records about its run."""

import os
import platform
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, cast

import msgspec
import numpy as np
from msgspec.structs import asdict, replace

from reportgen.errors import InputError
from reportgen.results.comparison import Comparison
from reportgen.results.evaluation import FORMAT
from reportgen.results.source import Run
from reportgen.settings import Settings, flag
from reportgen.settings.analysis import AnalysisSettings
from reportgen.settings.reading import ReadingSettings
from reportgen.settings.run import Card, RunSettings
from reportgen.storage.stored import Stored
from reportgen.study.gates import parse_gates
from reportgen.version import __version__

_DEFAULTS = Settings()


def result_settings(reading: ReadingSettings, analysis: AnalysisSettings) -> dict[str, Any]:
    """Returns the settings that decide the numbers and are not at their defaults."""
    values = asdict(reading) | asdict(analysis)
    for option in ("truth_file", "train"):
        if values[option]:
            values[option] = Path(values[option]).name
    return {
        name: list(value) if isinstance(value, tuple) else value
        for name, value in values.items()
        if value != _DEFAULTS.value(name)
    }


def new_run(command: str, sources: Sequence[str | Path] | None, model: str, settings: Settings) -> Run:
    """Returns the record of a run. `sources` is None for data in memory, which has no command."""
    chosen = result_settings(settings.reading, settings.analysis)
    words = ["reportgen", command, *(Path(source).name for source in sources or ())]
    words += _words(chosen | _side_files(command, settings) | {"name": list(settings.run.name)})
    words += _words({"plugin": [Path(plugin).name for plugin in settings.run.plugin]})
    run = Run(
        model=model,
        time=_time(settings.run.time),
        seed=settings.analysis.seed,
        settings=chosen,
        command=() if sources is None else tuple(words),
        versions={"reportgen": __version__, "python": platform.python_version(), "numpy": np.__version__},
    )
    return with_run_settings(run, settings.run)


def with_later_options(run: Run, settings: Settings) -> Run:
    """Returns a saved run with the requirements and side files that were given on opening it again."""
    required = {"require": list(settings.analysis.require)} if settings.analysis.require else {}
    command = list(run.command)
    if len(command) > 1:
        options = required | _side_files(command[1], settings)
        # A baseline belongs to the requirements that were checked against it.
        for replaced in map(flag, [*options, "baseline"] if required else options):
            while replaced in command:
                at = command.index(replaced)
                del command[at : at + 2]
        command += _words(options)
    return replace(run, settings=run.settings | required, command=tuple(command))


def _side_files(command: str, settings: Settings) -> dict[str, Any]:
    """Returns the names of the other files that the result draws on, by option."""
    options = ["history", "search"]
    if command == "report" and any(gate.scope for gate in parse_gates(settings.analysis.require, ("diff",))):
        options.append("baseline")
    return {name: [Path(path).name for path in paths] for name in options if (paths := settings.paths(name))}


def _words(options: Mapping[str, Any]) -> list[str]:
    """Returns the options as they are typed."""
    words = []
    for name, value in options.items():
        for item in value if isinstance(value, list) else [value]:
            words += [flag(name)] if item is True else [flag(name), str(item)]
    return words


def with_run_settings(run: Run, settings: RunSettings) -> Run:
    """Returns the run with the names, time, tags and model card that the settings give."""
    tags = dict(run.tags)
    for tag in settings.tag:
        key, equals, value = tag.partition("=")
        if not key.strip():
            raise InputError("errors.bad_tag", value=tag)
        tags[key.strip()] = value.strip() if equals else ""
    return replace(
        run,
        time=_time(settings.time) if settings.time else run.time,
        dataset=settings.dataset or run.dataset,
        label=settings.run or run.label,
        tags=tags,
        card=run.card if settings.card == Card() else replace(settings.card, logo=""),
    )


def marked_reopened(saved: Stored, content: bytes) -> Stored:
    """Returns the result marked as opened from a file, with the format of that file's `content`."""
    version = msgspec.json.decode(content, type=_Versioned).format

    def marked(result: Any) -> Any:
        if not (run := result.run):
            return result
        first = run.first_format or (version if version < FORMAT else None)
        return replace(result, run=replace(run, reopened=True, first_format=first))

    if isinstance(saved, Comparison):
        saved = replace(saved, models={name: marked(model) for name, model in saved.models.items()})
    return cast(Stored, marked(saved))


class _Versioned(msgspec.Struct):
    format: int


def _time(given: str | None) -> str:
    """Returns the run's time in UTC: the one given, or else SOURCE_DATE_EPOCH, or else now."""
    epoch = os.environ.get("SOURCE_DATE_EPOCH")
    try:
        if given:
            time = datetime.fromisoformat(given)
        else:
            time = datetime.fromtimestamp(int(epoch), UTC) if epoch else datetime.now(UTC)
        return (time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)).isoformat(
            timespec="seconds"
        )
    except (ValueError, OverflowError, OSError):
        raise InputError("errors.bad_time", value=given or f"SOURCE_DATE_EPOCH={epoch}") from None
