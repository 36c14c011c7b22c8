"""Command-line options, made from the declared `Settings` so that none is listed twice."""

from collections.abc import Callable, Iterable
from functools import cache
from inspect import Parameter, Signature
from typing import Any

import typer
from msgspec import inspect

from reportgen.api.settings import Field, fields
from reportgen.settings import INPUT_PATHS, OUTPUT_PATHS, flag
from reportgen.text.catalogue import Catalogue

_COLUMNS = (
    "truth",
    "pred",
    "score",
    "id",
    "count",
    "weight",
    "by",
    "fold",
    "cluster",
    "sample",
    "scenario",
    "date",
    "slice_by",
    "carry",
)
_FOLDERS = ("figures", "tables", "templates", "locales")
_fields = cache(fields)


def metavar(field: Field) -> str:
    if field.choices:
        return "|".join(field.choices)
    if field.name in (*INPUT_PATHS, *OUTPUT_PATHS):
        return "DIR" if field.name in _FOLDERS else "FILE"
    numeric = isinstance(field.kind, inspect.IntType | inspect.FloatType)
    return "COLUMN" if field.name in _COLUMNS else "N" if numeric else "TEXT"


def option(field: Field, t: Catalogue, heading: str) -> Parameter:
    """Values stay text here, and are checked with those from `reportgen.toml`, in the user's language."""
    names = ["-o"] * (field.name == "output") + [flag(field.name)]
    text = t.plain(f"options.{field.name}")
    if isinstance(field.kind, inspect.BoolType):
        switch = typer.Option(None, f"{names[0]}/--no-{names[0][2:]}", help=text, rich_help_panel=heading)
        return parameter(field.name, bool | None, switch)
    kind = list[str] | None if field.repeats else str | None
    declared = typer.Option(None, *names, help=text, metavar=metavar(field), rich_help_panel=heading)
    return parameter(field.name, kind, declared)


def options(names: Iterable[str], t: Catalogue, heading: str) -> list[Parameter]:
    known = _fields()
    return [option(known[name], t, heading) for name in names if name != "card"]


def parameter(name: str, annotation: Any, declaration: Any) -> Parameter:
    return Parameter(name, Parameter.KEYWORD_ONLY, default=declaration, annotation=annotation)


def taking(action: Callable[..., int], parameters: list[Parameter]) -> Callable[..., int]:
    """The action, with the signature that Typer reads its options from."""

    def command(**given: Any) -> int:
        return action(**{name: value for name, value in given.items() if value not in (None, [])})

    command.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    return command
