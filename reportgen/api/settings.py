"""Options from keywords, the command line and `reportgen.toml`, checked the same way for all three."""

import math
import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec
from msgspec import inspect

from reportgen.api.plugins import with_plugins
from reportgen.contract.measures import measure_metrics
from reportgen.contract.registry import register_metrics
from reportgen.errors import InputError, nearest
from reportgen.settings import INPUT_PATHS, OPTIONS, OUTPUT_PATHS, Settings, flag
from reportgen.settings.base import Option, options_of
from reportgen.settings.run import Card
from reportgen.settings.untrusted import UntrustedPath, confined

_LISTS_IN_TEXT = ("labels", "margins", "sections", "skip", "scenario")
_FORMER_CHOICES = {("intervals", "published"): "all"}  # released settings files hold them
# Templates are not listed: each is checked when it is loaded.
_READ_FROM_FOLDERS = {"locales": "*/*.toml", "truth_file": "*", "train": "*"}


def make_options(given: Mapping[str, Any], base: Settings | None = None) -> Settings:
    """Returns checked settings. `given` wins over the file that its `config` names, and that over `base`.

    Loads the plug-ins that they name.
    """
    options = {name: value for name, value in given.items() if value is not None}
    extra_metrics = options.pop("extra_metrics", ())
    values = _checked(options, OPTIONS, "")
    if config := values.get("config"):
        values = _from_file(Path(config), str) | values
    settings = (base or Settings()).changed(**values)
    _check_inputs(settings)
    register_metrics(measure_metrics(settings.reading.measure))
    if extra_metrics or values.get("plugin") or values.get("task"):
        return with_plugins(settings, values.get("plugin", ()), extra_metrics)
    return settings


def discovered_settings(file: str) -> Settings:
    """Returns the settings of a file that nobody named. It may be someone else's, so it is not trusted."""
    confined(file)
    values = _from_file(Path(file), UntrustedPath)
    if values.get("plugin"):
        raise InputError("plugins.errors.found_settings", file=file)
    return Settings().changed(**values | {"config": file, "open": False})


def _from_file(path: Path, path_type: type[str]) -> dict[str, Any]:
    """Returns the checked options of a TOML file, with each path as a `path_type`."""
    try:
        table = tomllib.loads(path.read_text("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise InputError("errors.bad_toml", file=str(path), detail=str(error)) from None
    values = _checked({key.replace("-", "_"): value for key, value in table.items()}, OPTIONS, str(path))

    def beside(name: str) -> str:
        """Returns a path as seen from the file's folder, so that it means the same from anywhere."""
        return name and path_type(path.parent / name)

    for name in values.keys() & {*INPUT_PATHS, *OUTPUT_PATHS}:
        value = values[name]
        values[name] = tuple(map(beside, value)) if isinstance(value, tuple) else beside(value)
    if plugins := values.get("plugin"):
        values["plugin"] = tuple(beside(name) if name.endswith(".py") else name for name in plugins)
    if card := values.get("card"):
        values["card"] = msgspec.structs.replace(card, logo=beside(card.logo))
    return values


def _check_inputs(settings: Settings) -> None:
    """Refuses an input path that does not exist, or an untrusted one that leads out of this folder."""
    paths = [(name, path) for name in INPUT_PATHS for path in settings.paths(name)]
    for name, path in (*paths, ("logo", settings.run.card.logo)):
        if isinstance(path, UntrustedPath):
            confined(path)
            if pattern := _READ_FROM_FOLDERS.get(name):
                for file in Path(path).glob(pattern):
                    confined(file)
        if not path or name in ("truth_file", "train", "logo"):  # those have checks of their own
            continue
        exists = Path.is_dir if OPTIONS[name].names == "input folder" else Path.is_file
        if not exists(Path(path)):
            raise InputError("errors.option_path", option=flag(name), file=path)


def _checked(values: Mapping[str, Any], known: Mapping[str, Option], file: str) -> dict[str, Any]:
    """Returns the values in their declared types. `file` is the settings file that they came from, if any."""
    checked: dict[str, Any] = {}
    for name, value in values.items():
        if name not in known:
            raise _unknown_option(name, known, file)
        option = known[name]
        if name == "card" and isinstance(value, Mapping):
            checked[name] = Card(**_checked(value, options_of(Card), file))
            continue
        if option.repeats and isinstance(value, Mapping):
            value = _assignments(value)
        items = list(value) if option.repeats and isinstance(value, list | tuple) else [value]
        try:
            normalised = [_normalised(item, option) for item in items]
            converted = msgspec.convert(
                {name: normalised if option.repeats else normalised[0]}, option.group, strict=False
            )
        except ValueError:
            raise _bad_value(option, value, f"{file}: {name}" if file else flag(name)) from None
        checked[name] = getattr(converted, name)
    return checked


def _unknown_option(name: str, known: Mapping[str, Option], file: str) -> InputError:
    meant = "scores" if name == "y_score" else nearest(name, [*known, *OPTIONS])
    if meant == name:
        return InputError("errors.misplaced_key", name=name, file=file)
    code = "errors.unknown_key" if file else "errors.unknown_option"
    return InputError(code, name=name, nearest=meant, file=file)


def _assignments(table: Mapping[Any, Any]) -> list[str]:
    return [f"{key}={value}" for key, value in table.items()]


def _normalised(value: Any, option: Option) -> Any:
    """Returns a value in the form that its option declares: "1" for the label 1, 0.5 for 0,5, a4 for A4."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if option.usual and isinstance(value, str):
        return value.lower()
    if option.is_path and isinstance(value, str | os.PathLike):
        if "\0" in str(value):
            raise ValueError(value)
        return os.path.expanduser(value)  # noqa: PTH111 (unlike Path.expanduser, it never raises)
    has_rows = isinstance(value, list | tuple) and all(hasattr(row, "__len__") for row in value)
    if option.name == "cells" and has_rows:
        return "; ".join(row if isinstance(row, str) else " ".join(map(str, row)) for row in value)
    if option.name in _LISTS_IN_TEXT and isinstance(value, Mapping | list | tuple):
        return ",".join(_assignments(value) if isinstance(value, Mapping) else map(str, value))
    if isinstance(option.value_type, inspect.StrType) and not isinstance(value, Mapping | list | tuple):
        return str(value)
    if isinstance(option.value_type, inspect.FloatType) and isinstance(value, str | float):
        text = str(value).strip().replace(",", ".")
        number = float(text[:-1]) / 100 if text.endswith("%") else float(text)
        if not math.isfinite(number):
            raise ValueError(value)
        return number
    if option.choices and isinstance(value, str):
        return _FORMER_CHOICES.get((option.name, value.lower()), value.lower())
    return value


def _bad_value(option: Option, value: Any, typed: str) -> InputError:
    kind = option.value_type
    if option.choices:
        return InputError("errors.bad_choice", option=typed, value=str(value), choices=option.choices)
    if isinstance(kind, inspect.IntType | inspect.FloatType):
        bounds = ((">", kind.gt), ("≥", kind.ge), ("<", kind.lt), ("≤", kind.le))
        limits = ", ".join(f"{sign} {limit:g}" for sign, limit in bounds if limit is not None)
        code = "errors.bad_whole_number" if isinstance(kind, inspect.IntType) else "errors.bad_number"
        return InputError(code, option=typed, value=str(value), limits=f" ({limits})" if limits else "")
    code = "errors.bad_switch" if option.is_switch else "errors.bad_value"
    return InputError(code, option=typed, value=str(value))
