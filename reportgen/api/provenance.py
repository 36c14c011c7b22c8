"""What a result records about its run."""

import os
import platform
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np
from msgspec.structs import replace

from reportgen import __version__
from reportgen.errors import InputError
from reportgen.results.source import Run
from reportgen.settings import GROUPS, Settings, flag
from reportgen.settings.run import Card

_DEFAULTS = Settings()


def settings(options: Settings) -> dict[str, Any]:
    """The options that decide the numbers, where they are not at their defaults."""
    chosen = {name: options.value(name) for name in (*GROUPS["reading"], *GROUPS["analysis"])}
    if options.reading.truth_file:
        chosen["truth_file"] = Path(options.reading.truth_file).name
    return {
        name: list(value) if isinstance(value, tuple) else value
        for name, value in chosen.items()
        if value != _DEFAULTS.value(name)
    }


def new_run(command: str, sources: Sequence[str | Path] | None, model: str, options: Settings) -> Run:
    """`sources` is None for data in memory, which no command can reproduce."""
    chosen = settings(options)
    words = ["reportgen", command, *(Path(source).name for source in sources or ())]
    for name, value in (chosen | {"name": list(options.run.name)}).items():
        for item in value if isinstance(value, list) else [value]:
            words += [flag(name)] if item is True else [flag(name), str(item)]
    run = Run(
        model=model,
        time=_time(options.run.time),
        seed=options.analysis.seed,
        settings=chosen,
        command=() if sources is None else tuple(words),
        versions={"reportgen": __version__, "python": platform.python_version(), "numpy": np.__version__},
    )
    return described(run, options)


def described(run: Run, options: Settings) -> Run:
    """The run with the names, time, tags and model card that the options give."""
    tags = dict(run.tags)
    for tag in options.run.tag:
        key, equals, value = tag.partition("=")
        if not key.strip():
            raise InputError("errors.bad_tag", value=tag)
        tags[key.strip()] = value.strip() if equals else ""
    return replace(
        run,
        time=_time(options.run.time) if options.run.time else run.time,
        dataset=options.run.dataset or run.dataset,
        label=options.run.run or run.label,
        tags=tags,
        card=run.card if options.run.card == Card() else replace(options.run.card, logo=""),
    )


def _time(given: str | None) -> str:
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
