"""Each command's arguments and options, as Typer takes them, and the layout of its help."""

import glob
import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from inspect import Parameter, Signature
from typing import Any

import typer
from typer.core import TyperCommand

from reportgen.errors import InputError
from reportgen.language.catalogue import Catalogue
from reportgen.settings import GROUPS, OPTIONS, flag
from reportgen.settings.base import Option

# What `--help` shows. `--help-all` adds the other settings, by group.
_MOST_USED = {
    "report": ("output", "lang", "profile", "truth", "pred", "score", "positive", "by", "require", "open"),
    "compare": ("output", "lang", "profile", "truth", "pred", "score", "name", "metric", "id", "open"),
    "combine": ("lang", "profile", "chapter", "title", "open"),
    "inspect": ("lang", "task", "truth", "pred", "score", "sheet", "date"),
}
_SITE_OPTIONS = (
    *("title", "metric", "profile", "explain", "digits"),
    *("decimal", "paper", "templates", "css", "locales"),
)


def parameters(command: str, t: Catalogue, typed: Sequence[str] = ("--help-all",)) -> list[Parameter]:
    """Returns the command's parameters: the most used ones, and those others that the `typed` words name.

    Typer builds a validator for each parameter, which for all hundred would take a twentieth of a run.
    """
    heading = t.plain("cli.headings.most_used" if command in _MOST_USED else "cli.headings.options")

    def argument(name: str, annotation: object, metavar: str) -> Parameter:
        text, panel = t.plain(f"cli.{command}.{name}"), t.plain("cli.headings.input")
        return _parameter(
            name, annotation, typer.Argument(None, metavar=metavar, help=text, rich_help_panel=panel)
        )

    def option(key: str, annotation: object, *flags: str, metavar: str | None = None) -> Parameter:
        """Returns an option that is no setting. Its help is at `key`, whose last part is its name."""
        declared = typer.Option(None, *flags, help=t.plain(key), metavar=metavar, rich_help_panel=heading)
        return _parameter(key.rpartition(".")[2], annotation, declared)

    def settings(*names: str) -> list[Parameter]:
        return [_setting(OPTIONS[name], t, heading) for name in names]

    match command:
        case "explain":
            return [argument("metric", str | None, "METRIC"), *settings("lang", "locales", "plugin")]
        case "init":
            output = option("cli.init.output", str | None, "-o", "--output", metavar="FILE")
            return [output, *settings("lang")]
        case "verify":
            files = argument("files", list[str] | None, "RESULT FILE...")
            return [files, *settings("lang", "locales", "css", "templates", "plugin")]
        case "schema":
            return []
        case "site":
            return [
                argument("files", list[str] | None, "RESULTS..."),
                option("cli.site.output", str | None, "-o", "--output", metavar="DIR"),
                option("cli.site.lang", list[str] | None, "--lang", metavar="TEXT"),
                option("cli.site.pdf", bool | None, "--pdf"),
                *settings(*_SITE_OPTIONS),
            ]
    most_used = _MOST_USED[command]
    others = [name for name in _settings_of(command) if name not in most_used]
    declared = [argument("files", list[str] | None, "FILE..."), *settings(*most_used)]
    if command == "combine":
        declared.insert(1, option("cli.combine.output", list[str] | None, "-o", "--output", metavar="FILE"))
        declared.append(option("cli.combine.heading", list[str] | None, "--heading", metavar="TEXT"))
    if command != "inspect":
        declared.append(option("cli.shared.quiet", bool | None, "-q", "--quiet"))
    if "--help-all" in typed:
        return [*declared, *_by_group(others, t, hidden=False)]
    flags = {word.partition("=")[0] for word in typed}
    named = [name for name in others if flags & {flag(name), flag(f"no_{name}")}]
    return [*declared, *_by_group(named, t, hidden=True)]


def has_more_options(command: str) -> bool:
    """Whether `--help-all` shows options that `--help` does not."""
    return command in _MOST_USED


def option_flags(command: str, t: Catalogue) -> list[str]:
    """Returns every flag that the command takes."""
    declarations = (getattr(parameter.default, "param_decls", ()) for parameter in parameters(command, t))
    return [name for names in declarations for pair in names or () for name in pair.split("/")]


def _settings_of(command: str) -> list[str]:
    """Returns the names of the settings that a command takes."""
    if command == "combine":
        exports = ("figures", "figure_format", "tables", "table_format", "bibliography")
        return [*GROUPS["document"], *GROUPS["page"], *exports, "plugin", "config"]
    if command == "inspect":
        return [*GROUPS["reading"], "ordered", "plugin", "lang", "locales", "config"]
    return [name for name, option in OPTIONS.items() if option.suits(command) and name != "card"]


def _by_group(names: list[str], t: Catalogue, *, hidden: bool) -> Iterable[Parameter]:
    for group, members in GROUPS.items():
        heading = t.plain(f"options.groups.{group}")
        yield from (_setting(OPTIONS[name], t, heading, hidden=hidden) for name in members if name in names)


def metavar(option: Option) -> str:
    """Returns the word that stands for the option's value in help."""
    if option.choices:
        return "|".join(option.choices)
    if option.is_path:
        return "DIR" if option.names.endswith("folder") else "FILE"
    if option.is_number:
        return "N"
    return "COLUMN" if option.names == "column" else "TEXT"


def _setting(option: Option, t: Catalogue, heading: str, *, hidden: bool = False) -> Parameter:
    """Values stay text here, and are checked with those from `reportgen.toml`, in the user's language."""
    text = "" if hidden else t.plain(f"options.{option.name}")
    annotation: object
    if option.is_switch:
        annotation, flags = bool | None, [f"{flag(option.name)}/{flag('no_' + option.name)}"]
    else:
        annotation = list[str] | None if option.repeats else str | None
        flags = ["-o", "--output"] if option.name == "output" else [flag(option.name)]
    value = None if option.is_switch else metavar(option)
    declared = typer.Option(None, *flags, help=text, metavar=value, rich_help_panel=heading, hidden=hidden)
    return _parameter(option.name, annotation, declared)


def _parameter(name: str, annotation: Any, declaration: Any) -> Parameter:
    return Parameter(name, Parameter.KEYWORD_ONLY, default=declaration, annotation=annotation)


def with_signature(action: Callable[..., int], parameters: list[Parameter]) -> Callable[..., int]:
    """Returns a function that Typer reads the parameters from, and that passes on those that were typed."""

    def command(**values: Any) -> int:
        given = {name: value for name, value in values.items() if value not in (None, [])}
        if "files" in given:
            given["files"] = [file for word in given["files"] for file in _matching(word)]
        return action(**given)

    command.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    return command


def _matching(word: str) -> list[str]:
    """Returns the files that a wildcard names, since cmd and PowerShell leave that to the program."""
    if os.path.lexists(word):
        return [word]
    # Brackets are common in file names, and no wildcard on Windows.
    return sorted(glob.glob(word.replace("[", "[[]"))) or [word]  # noqa: PTH207 (Path.glob takes no absolute pattern)


class Command(TyperCommand):
    """Speaks the user's language where Typer would speak English: in help, and of words left over."""

    allow_extra_args = True

    def invoke(self, ctx: Any) -> Any:
        if ctx.args:
            raise InputError("errors.extra_words", words=" ".join(ctx.args), command=self.name or "")
        return super().invoke(ctx)

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        inputs = (param.metavar for param in self.params if param.param_type_name == "argument")
        return [*filter(None, inputs), "[OPTIONS]"]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections = defaultdict(list)
        declared: list[Any] = self.params
        for param in declared:
            if not param.hidden:
                flags = ", ".join(name for name in param.opts if name.startswith("-"))
                sections[param.rich_help_panel].append((f"{flags} {param.metavar or ''}".strip(), param.help))
        for heading, rows in sections.items():
            with formatter.section(heading):
                formatter.write_dl(rows, col_max=24)
