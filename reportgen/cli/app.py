"""From the typed words to a command, and from its failures to messages and exit statuses."""

import sys
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import typer

from reportgen.cli import BAD_INPUT, commands
from reportgen.cli.parameters import Command, has_more_options, option_flags, parameters, with_signature
from reportgen.errors import InputError, nearest
from reportgen.language.catalogue import Catalogue
from reportgen.language.messages import error_messages
from reportgen.settings import OPTIONS
from reportgen.version import __version__

_HELP_FLAGS = ["-h", "--help", "--help-all"]
_PARSING = {"standalone_mode": False, "help_option_names": _HELP_FLAGS, "max_content_width": 110}
# The base of all usage errors, which Typer 0.27 does not export.
_UsageError: Any = typer.BadParameter.__base__


def run(arguments: Sequence[str]) -> int:
    """Runs the command line, and returns its exit status."""
    lang, locales = option_value(arguments, "--lang"), option_value(arguments, "--locales")
    name, *words = arguments or ["--help"]
    try:
        with error_messages(lang, locales):
            if list(arguments) == ["--version"]:
                print(f"reportgen {__version__}")
                return 0
            t = Catalogue(lang or "en", locales=locales)
            if name in commands.ALL:
                return _run_command(name, words, t)
            if not (name.startswith("-") and set(_HELP_FLAGS).intersection(arguments or [name])):
                raise _no_command(name)
            _show_commands(t, in_full="--help-all" in arguments)
            return 0
    except InputError as error:
        print(error, file=sys.stderr)
        return BAD_INPUT


def option_value(arguments: Sequence[str], flag: str) -> str | None:
    """Returns an option's value, before parsing: help and usage errors need the language too."""
    words = [part for word in arguments for part in (word.split("=", 1) if word.startswith(flag) else [word])]
    return words[words.index(flag) + 1] if flag in words[:-1] else None


def _run_command(name: str, words: Sequence[str], t: Catalogue) -> int:
    """Runs one command, and returns its exit status. Building the others too would slow every start."""
    some_hidden = has_more_options(name) and "--help-all" not in words
    app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
    app.command(
        name,
        cls=Command,
        help=_help(f"cli.{name}", t),
        epilog=t.plain("cli.more_options", command=name) if some_hidden else None,
    )(with_signature(commands.ALL[name], parameters(name, t, words)))
    try:
        return int(app(words, prog_name=f"reportgen {name}", **_PARSING))
    except _UsageError as error:
        raise _usage_error(error, name, t) from None


def _show_commands(t: Catalogue, *, in_full: bool) -> None:
    """Lists the commands; and `in_full`, every option of each."""
    app = typer.Typer(help=_help("cli", t), add_completion=False, rich_markup_mode=None)
    for name, action in commands.ALL.items():
        app.command(name, help=t.plain(f"cli.{name}.help"))(with_signature(action, []))
    app(["--help"], prog_name="reportgen", **_PARSING)
    if in_full:
        for name in commands.ALL:
            print()
            _run_command(name, ["--help-all"], t)


def _help(key: str, t: Catalogue) -> str:
    # After \b, lines are kept as they are.
    examples = "\n\n\b\n" + t.plain(f"{key}.examples") if f"{key}.examples" in t else ""
    return t.plain(f"{key}.help") + examples


def _no_command(word: str) -> InputError:
    if word.startswith("-"):
        return InputError("errors.option_first", name=word)
    if Path(word).suffix:
        return InputError("errors.no_command", name=word)
    return InputError("errors.unknown_command", name=word, nearest=nearest(word, commands.ALL))


def _usage_error(error: Any, command: str, t: Catalogue) -> InputError:
    """Returns Typer's complaint as one of ours, since its own words are English only."""
    name = getattr(error, "option_name", None)
    if not name:
        return InputError("errors.usage", command=command, detail=error.format_message())
    if not hasattr(error, "possibilities"):
        return InputError("errors.option_value", name=name, command=command)
    option = OPTIONS.get(name.removeprefix("--").replace("-", "_"))
    if option and option.only_for:
        return InputError("errors.other_command", name=name, command=command, other=option.only_for)
    if similar := get_close_matches(name, [*option_flags(command, t), *_HELP_FLAGS], n=1):
        return InputError("errors.unknown_option", name=name, nearest=similar[0])
    return InputError("errors.no_option", name=name, command=command)
