"""The commands, and how their failures become messages and exit codes."""

import sys
from collections.abc import Sequence
from inspect import Parameter
from pathlib import Path
from typing import Any

import typer

from reportgen.api.settings import errors_told
from reportgen.cli import BAD_INPUT, commands
from reportgen.cli.command import Command
from reportgen.cli.parameters import options, parameter, taking
from reportgen.errors import InputError, nearest
from reportgen.settings import GROUPS
from reportgen.text.catalogue import Catalogue
from reportgen.version import __version__

# The base of all usage errors, which Typer does not export.
_UsageError: Any = typer.BadParameter.__base__
_PARSING = {"standalone_mode": False, "help_option_names": ["-h", "--help"], "max_content_width": 110}
_MOST_USED = {
    "report": ("output", "lang", "profile", "truth", "pred", "score", "positive", "by", "require", "open"),
    "compare": ("output", "lang", "profile", "truth", "pred", "score", "name", "metric", "id", "open"),
}


def parameters(command: str, t: Catalogue) -> list[Parameter]:
    heading = t.plain("cli.headings.most_used" if command in _MOST_USED else "cli.headings.options")

    def argument(name: str, annotation: object, metavar: str) -> Parameter:
        text, panel = t.plain(f"cli.{command}.{name}"), t.plain("cli.headings.input")
        return parameter(
            name, annotation, typer.Argument(None, metavar=metavar, help=text, rich_help_panel=panel)
        )

    def own(name: str, annotation: object, *flags: str, metavar: str | None = None) -> Parameter:
        text = t.plain(f"cli.{command if f'cli.{command}.{name}' in t else 'shared'}.{name}")
        return parameter(
            name, annotation, typer.Option(None, *flags, help=text, metavar=metavar, rich_help_panel=heading)
        )

    def shared(*names: str) -> list[Parameter]:
        return options(names, t, heading)

    match command:
        case "explain":
            return [argument("metric", str | None, "METRIC"), *shared("lang", "locales")]
        case "init":
            return [own("output", str | None, "-o", "--output", metavar="FILE"), *shared("lang")]
        case "verify":
            return [argument("files", list[str] | None, "RESULT FILE..."), *shared("lang", "locales")]
        case "schema":
            return []
        case "site":
            return [
                argument("results", list[str] | None, "RESULTS..."),
                own("output", str | None, "-o", "--output", metavar="DIR"),
                own("lang", list[str] | None, "--lang", metavar="TEXT"),
                own("pdf", bool | None, "--pdf"),
                *shared(*commands.SITE_OPTIONS),
            ]
    first = _MOST_USED[command]
    declared = [argument("files", list[str] | None, "FILE..."), *shared(*first)]
    declared.append(own("quiet", bool | None, "-q", "--quiet"))
    for group, names in GROUPS.items():
        rest = (name for name in names if name not in first)
        declared += options(rest, t, t.plain(f"options.groups.{group}"))
    return declared


def _dispatch(arguments: Sequence[str], t: Catalogue) -> int:
    """Typer is given only the command that is run, since building the others would slow every start."""
    app = typer.Typer(
        help=_help("cli", t),
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    name, *rest = arguments or ["--help"]
    if name not in commands.ALL:
        for other, action in commands.ALL.items():
            app.command(other, help=t.plain(f"cli.{other}.help"))(taking(action, []))
        asks_help = {"-h", "--help"} & {name, *rest}
        return int(app(["--help"] if asks_help else [name, *rest], prog_name="reportgen", **_PARSING))
    declare = app.command(cls=Command, help=_help(f"cli.{name}", t))
    declare(taking(commands.ALL[name], parameters(name, t)))
    return int(app(rest, prog_name=f"reportgen {name}", **_PARSING))


def _help(key: str, t: Catalogue) -> str:
    # After \b, lines are kept as they are.
    examples = "\n\n\b\n" + t.plain(f"{key}.examples") if f"{key}.examples" in t else ""
    return t.plain(f"{key}.help") + examples


def typed(arguments: Sequence[str], flag: str) -> str | None:
    """An option's value, before parsing: help and usage errors need the language too."""
    words = [part for word in arguments for part in (word.split("=", 1) if word.startswith(flag) else [word])]
    return words[words.index(flag) + 1] if flag in words[:-1] else None


def run(arguments: Sequence[str]) -> int:
    lang, locales = typed(arguments, "--lang"), typed(arguments, "--locales")
    try:
        with errors_told(lang, locales):
            if list(arguments) == ["--version"]:
                print(f"reportgen {__version__}")
                return 0
            if arguments and arguments[0] not in commands.ALL and not arguments[0].startswith("-"):
                raise _no_command(arguments[0])
            try:
                return _dispatch(arguments, Catalogue(lang or "en", locales=locales))
            except _UsageError as error:
                raise _usage_error(
                    error, arguments[0] if arguments[0] in commands.ALL else "report"
                ) from None
    except InputError as error:
        print(error, file=sys.stderr)
        return BAD_INPUT


def _no_command(name: str) -> InputError:
    if Path(name).suffix:
        return InputError("errors.no_command", name=name)
    return InputError("errors.unknown_command", name=name, nearest=nearest(name, commands.ALL))


def _usage_error(error: Any, command: str) -> InputError:
    """Typer's own words are English only."""
    if isinstance(error, typer.BadParameter):
        return InputError("errors.extra_words", words=error.message, command=command)
    name = getattr(error, "option_name", None)
    if not name:
        return InputError("errors.usage", command=command, detail=error.format_message())
    if not hasattr(error, "possibilities"):
        return InputError("errors.option_value", name=name, command=command)
    if close := getattr(error, "possibilities", None):
        return InputError("errors.unknown_option", name=name, nearest=close[0])
    return InputError("errors.no_option", name=name, command=command)
