"""Options from keywords, the command line and `reportgen.toml`, checked the same way for all three."""

import os
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec import inspect

from reportgen.errors import InputError, nearest
from reportgen.settings import GROUP_TYPES, INPUT_FOLDERS, INPUT_PATHS, OUTPUT_PATHS, Settings, flag
from reportgen.settings.run import Card
from reportgen.settings.unasked import Unasked, confined
from reportgen.text.catalogue import Catalogue

_LISTS_IN_TEXT = ("labels", "margins", "sections", "skip", "scenario")
# Templates are not listed: each is checked when it is loaded.
_READ_FROM_FOLDERS = {"locales": "*/*.toml", "truth_file": "*"}


class Field(NamedTuple):
    name: str
    group: type[msgspec.Struct]
    kind: inspect.Type  # of one value
    repeats: bool
    default: Any

    @property
    def choices(self) -> list[str]:
        return (
            [str(value) for value in self.kind.values] if isinstance(self.kind, inspect.LiteralType) else []
        )


def fields(struct: type[msgspec.Struct] = Settings) -> dict[str, Field]:
    if struct is Settings:
        return {name: field for group in GROUP_TYPES.values() for name, field in fields(group).items()}
    found = {}
    info = inspect.type_info(struct)
    assert isinstance(info, inspect.StructType)
    for field in info.fields:
        kind = field.type.types[0] if isinstance(field.type, inspect.UnionType) else field.type
        one = kind.item_type if isinstance(kind, inspect.VarTupleType) else kind
        found[field.name] = Field(field.name, struct, one, one is not kind, field.default)
    return found


def make_options(given: Mapping[str, Any], base: Settings | None = None) -> Settings:
    """`given` wins over the file that its `config` names, and that over `base`."""
    values = _checked({name: value for name, value in given.items() if value is not None}, Settings, "")
    from_file = _from_file(Path(values["config"]), str) if values.get("config") else {}
    settings = (base or Settings()).changed(**from_file | values)
    _check_inputs(settings)
    return settings


def found_settings(file: str) -> Settings:
    """From a file in the current folder that nobody named, and that may be someone else's."""
    confined(file)
    return Settings().changed(**_from_file(Path(file), Unasked) | {"config": file, "open": False})


def _from_file(path: Path, marked: type[str]) -> dict[str, Any]:
    try:
        table = tomllib.loads(path.read_text("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise InputError("errors.bad_toml", file=str(path), detail=str(error)) from None
    values = _checked({key.replace("-", "_"): value for key, value in table.items()}, Settings, str(path))

    def beside(name: str) -> str:
        """Paths are relative to the file, so that it means the same from any folder."""
        return name and marked(path.parent / name)

    for name in values.keys() & {*INPUT_PATHS, *OUTPUT_PATHS}:
        value = values[name]
        values[name] = tuple(map(beside, value)) if isinstance(value, tuple) else beside(value)
    if card := values.get("card"):
        values["card"] = msgspec.structs.replace(card, logo=beside(card.logo))
    return values


def _check_inputs(settings: Settings) -> None:
    paths = {name: settings.value(name) for name in INPUT_PATHS} | {"logo": settings.run.card.logo}
    for name, path in paths.items():
        if isinstance(path, Unasked):
            confined(path)
            for file in Path(path).glob(_READ_FROM_FOLDERS[name]) if name in _READ_FROM_FOLDERS else ():
                confined(file)
        exists = Path.is_dir if name in INPUT_FOLDERS else Path.is_file
        # The truth and the logo have checks of their own.
        if path and name not in ("truth_file", "logo") and not exists(Path(path)):
            raise InputError("errors.option_path", option=flag(name), file=path)


def _checked(values: Mapping[str, Any], struct: type[msgspec.Struct], file: str) -> dict[str, Any]:
    known = fields(struct)
    checked: dict[str, Any] = {}
    for name, value in values.items():
        if name not in known:
            meant = "scores" if name == "y_score" else nearest(name, [*known, *fields()])
            code = "misplaced_key" if meant == name else "unknown_key" if file else "unknown_option"
            raise InputError(f"errors.{code}", name=name, nearest=meant, file=file)
        field = known[name]
        if name == "card" and isinstance(value, Mapping):
            checked[name] = Card(**_checked(value, Card, file))
            continue
        if field.repeats and isinstance(value, Mapping):
            value = _assignments(value)
        items = list(value) if field.repeats and isinstance(value, list | tuple) else [value]
        try:
            plain = [_plain(item, field) for item in items]
            converted = msgspec.convert(
                {name: plain if field.repeats else plain[0]}, field.group, strict=False
            )
        except ValueError:
            raise _refusal(field, value, f"{file}: {name}" if file else flag(name)) from None
        checked[name] = getattr(converted, name)
    return checked


def _assignments(table: Mapping[Any, Any]) -> list[str]:
    return [f"{key}={value}" for key, value in table.items()]


def _plain(value: Any, field: Field) -> Any:
    """Forgives how people write values: 1 for the label "1", a Path, 0,5 for 0.5, A4 for a4."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if field.name in (*INPUT_PATHS, *OUTPUT_PATHS, "logo") and isinstance(value, str | os.PathLike):
        if "\0" in str(value):
            raise ValueError(value)
        return os.path.expanduser(value)  # noqa: PTH111 (unlike Path.expanduser, it never raises)
    if (
        field.name == "cells"
        and isinstance(value, list | tuple)
        and all(hasattr(row, "__len__") for row in value)
    ):
        return "; ".join(row if isinstance(row, str) else " ".join(map(str, row)) for row in value)
    if field.name in _LISTS_IN_TEXT and isinstance(value, Mapping | list | tuple):
        return ",".join(_assignments(value) if isinstance(value, Mapping) else map(str, value))
    if isinstance(field.kind, inspect.StrType) and not isinstance(value, Mapping | list | tuple):
        return str(value)
    if isinstance(field.kind, inspect.FloatType) and isinstance(value, str | float):
        text = str(value).strip().replace(",", ".")
        number = float(text[:-1]) / 100 if text.endswith("%") else float(text)
        if number - number != 0:
            raise ValueError(value)
        return number
    return value.lower() if field.choices and isinstance(value, str) else value


def _refusal(field: Field, value: Any, option: str) -> InputError:
    kind = field.kind
    if field.choices:
        return InputError("errors.bad_choice", option=option, value=str(value), choices=field.choices)
    if isinstance(kind, inspect.IntType | inspect.FloatType):
        bounds = ((">", kind.gt), ("≥", kind.ge), ("<", kind.lt), ("≤", kind.le))
        limits = ", ".join(f"{sign} {limit:g}" for sign, limit in bounds if limit is not None)
        code = "errors.bad_whole_number" if isinstance(kind, inspect.IntType) else "errors.bad_number"
        return InputError(code, option=option, value=str(value), limits=f" ({limits})" if limits else "")
    code = "errors.bad_switch" if isinstance(kind, inspect.BoolType) else "errors.bad_value"
    return InputError(code, option=option, value=str(value))


@contextmanager
def errors_told(lang: object, locales: object = None) -> Iterator[None]:
    """Gives each `InputError` its message, in the user's language, and makes one of a file error."""
    try:
        try:
            yield
        except OSError as error:
            code = {FileNotFoundError: "not_found", PermissionError: "no_permission"}.get(
                type(error), "file_error"
            )
            name = str(error.filename2 or error.filename or "")
            detail = error.strerror or str(error)
            raise InputError(f"errors.{code if name else 'system_error'}", file=name, detail=detail) from None
    except InputError as error:
        if error.args == (error.code,):
            try:
                message = Catalogue(str(lang or "en"), locales=str(locales) if locales else None).error(error)
            except InputError:
                message = Catalogue().error(error)
            error.args = (message,)
        raise
