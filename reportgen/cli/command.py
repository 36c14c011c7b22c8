"""How Typer parses a command's words and lays out its help."""

import glob
import os
from collections import defaultdict
from typing import Any

import typer
from typer.core import TyperCommand


class Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Values stay as typed. Typer would load Pydantic to convert them, which slows every start."""
        values, extra, _ = self.make_parser(ctx).parse_args(args)
        if values.pop("help", False):
            print(ctx.get_help())
            raise typer.Exit
        if extra:
            raise typer.BadParameter(" ".join(extra))
        for parameter in self.params:
            if parameter.nargs == -1 and (name := parameter.name):
                values[name] = [file for word in values.get(name) or () for file in _matching(word)]
        ctx.params = values
        return []

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        inputs = (own.metavar for own in self.params if own.param_type_name == "argument")
        return [*filter(None, inputs), "[OPTIONS]"]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        """Under their headings, in the order in which they were declared."""
        sections = defaultdict(list)
        for parameter in self.params:
            declared: Any = parameter
            takes_value = declared.metavar and not getattr(declared, "is_flag", False)
            flags = ", ".join(name for name in declared.opts if name.startswith("-"))
            usage = f"{flags} {declared.metavar}".strip() if takes_value else flags
            sections[declared.rich_help_panel].append((usage, declared.help))
        for heading, rows in sections.items():
            with formatter.section(heading):
                formatter.write_dl(rows, col_max=24)


def _matching(word: str) -> list[str]:
    """The files that a wildcard names, since cmd and PowerShell leave that to the program."""
    if os.path.lexists(word):
        return [word]
    # Brackets are common in file names, and no wildcard on Windows.
    return sorted(glob.glob(word.replace("[", "[[]"))) or [word]  # noqa: PTH207 (Path.glob takes no absolute pattern)
