"""Writes the two reference pages and the Python keywords' types from the code: python docs/generate.py"""

from pathlib import Path

from msgspec import inspect

import reportgen.tasks  # noqa: F401 (enters the built-in tasks)
from reportgen.api.given import TRAINING
from reportgen.cli import BAD_INPUT, GATE_FAILED, INTERNAL_ERROR, INTERRUPTED, commands
from reportgen.cli.parameters import metavar, parameters
from reportgen.contract.registry import METRICS
from reportgen.document.context import Context
from reportgen.document.model.math import linear
from reportgen.document.parts.teaching.formulas import definition
from reportgen.document.profiles import PROFILES
from reportgen.settings import CHANGE_THE_RESULT, GROUPS, OPTIONS, Presentation, flag
from reportgen.settings.base import options_of
from reportgen.settings.run import Card

ROOT = Path(__file__).parents[1]
NOTICE = "<!-- Written by docs/generate.py. Change the code or the locale files, not this page. -->"
STATUSES = {
    0: "Done.",
    GATE_FAILED: "A `--require` gate failed (the report is still written), or `verify` found a difference.",
    BAD_INPUT: "Bad input or usage, or a question without an answer. Nothing is written.",
    INTERNAL_ERROR: "A fault in reportgen, not in your data. Please report it with the lines that it prints.",
    INTERRUPTED: "Interrupted with Ctrl-C. No file is left half written.",
}
ctx = Context(Presentation())


def table(heads, rows):
    lines = [heads, ["---"] * len(heads), *rows]
    return "\n".join(
        "| " + " | ".join(str(cell).replace("|", "\\|") for cell in line) + " |" for line in lines
    )


def option_row(option):
    usage = flag(option.name) if option.is_switch else f"{flag(option.name)} {metavar(option)}"
    only = f" Only in `{option.only_for}`." if option.only_for else ""
    return f"`{usage}`", f"{ctx.t(f'options.{option.name}')}{only}"


def argument_rows(command, shared=()):
    for parameter in parameters(command, ctx.t):
        if parameter.name not in shared:
            declared = parameter.default
            words = [", ".join(getattr(declared, "param_decls", None) or ()), declared.metavar]
            yield f"`{' '.join(filter(None, words))}`", declared.help


def cli_page():
    parts = [
        "# Command line",
        NOTICE,
        "Every command and option. `reportgen COMMAND --help` prints the most used, and `--help-all` all.",
        f"```sh\n{ctx.t.plain('cli.report.examples')}\n```",
        table(
            ["Command", "Job"], [(f"`reportgen {name}`", ctx.t(f"cli.{name}.help")) for name in commands.ALL]
        ),
        "The summary goes to stdout; findings, progress and errors go to stderr.",
        table(["Exit status", "Meaning"], STATUSES.items()),
        "## Questions",
        "If a file can be read in several ways, reportgen asks which you mean. On a terminal, you pick a"
        " number from a menu, and it prints the command that skips the question next time.",
        "In a script, or with piped data, it exits with status 2 instead. It prints a ready command for each"
        " reading, as a line of stderr that starts with `reportgen` after its indent.",
        "## `report` and `compare`",
        "Each option in the groups below is also a key of `reportgen.toml` and a keyword of the"
        " [Python API](python.md), with `_` for `-`. The command line wins over the file, and every switch"
        " has a `--no-` form for that purpose.",
        table(["Argument", "Meaning"], argument_rows("report", OPTIONS)),
    ]
    for group, names in GROUPS.items():
        rows = [option_row(OPTIONS[name]) for name in names if name != "card"]
        parts += [f"### {ctx.t(f'options.groups.{group}')}", table(["Option", "Meaning"], rows)]
    card = [(f"`{name}`", ctx.t(f"options.card.{name}")) for name in options_of(Card)]
    parts += ["### The `[card]` table of `reportgen.toml`", table(["Key", "Meaning"], card)]
    profiles = [
        (f"`{name}`", ", ".join(profile.one_model), ", ".join(profile.comparison))
        for name, profile in PROFILES.items()
    ]
    parts += [
        "### Sections",
        "These are the names for `--sections` and `--skip`. A section appears only when the data allows it.",
        table(["Profile", "`report`", "`compare`"], profiles),
    ]
    parts += [
        "## `combine`",
        f"{ctx.t('cli.combine.help')} It takes `--heading TEXT` for each result, the options for the document"
        " and its page, `-o`, `--figures`, `--tables`, `--bibliography`, `--plugin` and `--config`. See"
        " [One document from several results](combine.md).",
        "## `inspect`",
        f"{ctx.t('cli.inspect.help')} It takes the options for [reading the input](#reading-the-input),"
        " `--ordered`, `--lang`, `--locales` and `--config`, and writes no report. If a question is open, it"
        " prints the commands that answer it, and exits with status 2.",
    ]
    for command in ("verify", "site", "explain", "init"):
        parts += [f"## `{command}`", table(["Argument", "Meaning"], argument_rows(command))]
    return parts


def metric_row(metric):
    better = {True: "higher", False: "lower", None: "neither"}
    return (
        ", ".join(f"`{name}`" for name in (metric.key, *metric.aliases)),
        f"{ctx.title(metric.key)}. {ctx.about(metric.key)}",
        f"`{linear(definition(ctx, metric.key, metric.formula)).partition(' = ')[2]}`",
        better[metric.higher_is_better] if metric.target is None else f"near {metric.target:g}",
    )


def metrics_page():
    return [
        "# Metrics",
        NOTICE,
        "The first name of each metric is its key in saved results. `--require`, `--metric` and"
        " `reportgen explain` take any of its names. In the formulas, `k` runs over the `K` classes, `i` over"
        " the `N` rows, `t` over thresholds and `b` over bins. [Methods](methods.md) covers their intervals.",
        table(["Names", "Meaning", "Formula", "Better"], map(metric_row, METRICS.values())),
    ]


KEYWORDS_OPENING = '''"""The keywords of the Python functions, for type checkers. docs/cli.md explains them.

Written by docs/generate.py from `reportgen.settings`: change that, not this file.
"""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal, TypedDict

if TYPE_CHECKING:
    from reportgen.contract.metric import Metric

AnyPath = str | PathLike[str]'''


def keyword_type(option):
    if option.names in ("column", "values") or option.name in TRAINING:
        return "Any"
    if option.name == "card":
        return "Mapping[str, Any] | None"
    if option.choices:
        one = "Literal[" + ", ".join(f'"{choice}"' for choice in option.choices) + "]"
    elif option.is_path or option.name == "plugin":
        one = "AnyPath"
    else:
        simple = {inspect.BoolType: "bool", inspect.IntType: "int", inspect.FloatType: "float"}
        one = simple.get(type(option.value_type), "str")
    return f"{one} | Sequence[{one}] | None" if option.repeats else f"{one} | None"


def keywords_module():
    """Returns the source of api/options.py. `task` is left out, since it picks among overloads."""
    classes = {
        "save": ["class SaveOptions(TypedDict, total=False):"],
        "": [
            "class _SharedOptions(SaveOptions, total=False):",
            '    extra_metrics: "Sequence[Metric] | None"',
        ],
        "report": ["class EvaluateOptions(_SharedOptions, total=False):"],
        "compare": ["class CompareOptions(_SharedOptions, total=False):"],
    }
    for name, option in OPTIONS.items():
        if name != "task":
            lines = classes[option.only_for if name in CHANGE_THE_RESULT else "save"]
            lines.append(f"    {name}: {keyword_type(option)}")
    return "\n\n\n".join([KEYWORDS_OPENING, *map("\n".join, classes.values())])


def files():
    """Returns the text of each generated file, by its path."""
    return {
        ROOT / "docs/cli.md": "\n\n".join(cli_page()) + "\n",
        ROOT / "docs/metrics.md": "\n\n".join(metrics_page()) + "\n",
        ROOT / "reportgen/api/options.py": keywords_module() + "\n",
    }


if __name__ == "__main__":
    for path, text in files().items():
        path.write_text(text, encoding="utf-8")
