"""The commands, and how their failures become messages and exit codes."""

import sys
from collections.abc import Sequence
from inspect import Parameter
from pathlib import Path

import typer
from typer.exceptions import TyperException

from reportgen import __version__
from reportgen.api.settings import errors_told, fields
from reportgen.cli import BAD_INPUT, commands
from reportgen.cli.parameters import options, parameter, taking
from reportgen.errors import InputError, nearest
from reportgen.text.catalogue import Catalogue


def parameters(command: str, t: Catalogue) -> list[Parameter]:
    def argument(name: str, annotation: object, metavar: str) -> Parameter:
        return parameter(
            name, annotation, typer.Argument(None, metavar=metavar, help=t.plain(f"cli.{command}.{name}"))
        )

    def own(name: str, annotation: object, *flags: str, metavar: str | None = None) -> Parameter:
        text = t.plain(f"cli.{command if f'cli.{command}.{name}' in t else 'shared'}.{name}")
        return parameter(name, annotation, typer.Option(None, *flags, help=text, metavar=metavar))

    match command:
        case "explain":
            return [argument("metric", str | None, "METRIC"), *options(("lang", "locales"), t)]
        case "init":
            return [own("output", str | None, "-o", "--output", metavar="FILE"), *options(("lang",), t)]
        case "verify":
            return [argument("files", list[str] | None, "RESULT FILE..."), *options(("lang", "locales"), t)]
        case "schema":
            return []
        case "site":
            return [
                argument("results", list[str] | None, "RESULTS..."),
                own("output", str | None, "-o", "--output", metavar="DIR"),
                own("lang", list[str] | None, "--lang", metavar="TEXT"),
                own("pdf", bool | None, "--pdf"),
                *options(commands.SITE_OPTIONS, t),
            ]
    first = ("output", "lang", "profile")
    return [
        argument("files", list[str] | None, "FILE..."),
        *options(dict.fromkeys((*first, *fields())), t),
        own("quiet", bool | None, "-q", "--quiet"),
    ]


def _app(t: Catalogue, arguments: Sequence[str]) -> typer.Typer:
    app = typer.Typer(
        help=t.plain("cli.help"),
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    for name, action in commands.ALL.items():
        # Building the options of a command that is not being run would slow every start.
        wanted = parameters(name, t) if name in arguments[:1] else []
        app.command(name, help=t.plain(f"cli.{name}.help"))(taking(action, wanted))
    return app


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
            app = _app(Catalogue(lang or "en", locales=locales), arguments)
            try:
                return int(app(list(arguments) or ["--help"], prog_name="reportgen", standalone_mode=False))
            except TyperException as error:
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


def _usage_error(error: TyperException, command: str) -> InputError:
    """Typer's own words are English only."""
    name = getattr(error, "option_name", None)
    if not name:
        return InputError("errors.usage", command=command, detail=error.format_message())
    if not hasattr(error, "possibilities"):
        return InputError("errors.option_value", name=name, command=command)
    if close := getattr(error, "possibilities", None):
        return InputError("errors.unknown_option", name=name, nearest=close[0])
    return InputError("errors.no_option", name=name, command=command)
