"""Writes the two reference pages from the code: python docs/generate.py"""

from pathlib import Path

from reportgen.api.settings import fields
from reportgen.cli import BAD_INPUT, GATE_FAILED, INTERNAL_ERROR, INTERRUPTED, commands
from reportgen.cli.app import parameters
from reportgen.cli.parameters import metavar
from reportgen.document.context import Context
from reportgen.document.model.math import linear
from reportgen.document.parts.teaching.formulas import definition
from reportgen.document.profiles import PROFILES
from reportgen.settings import GROUPS, Presentation, flag
from reportgen.settings.run import Card
from reportgen.tasks.registry import METRICS

NOTICE = "<!-- Written by docs/generate.py. Change the code or the locale files, not this page. -->"
STATUSES = {
    0: "Done.",
    GATE_FAILED: "A `--require` gate failed (the report is still written), or `verify` found a difference.",
    BAD_INPUT: "Bad input or usage. Nothing is written.",
    INTERNAL_ERROR: "A fault in reportgen, not in your data. Please report it with the lines that it prints.",
    INTERRUPTED: "Interrupted with Ctrl-C. No file is left half written.",
}
ctx = Context(Presentation())


def table(heads, rows):
    lines = [heads, ["---"] * len(heads), *rows]
    return "\n".join(
        "| " + " | ".join(str(cell).replace("|", "\\|") for cell in line) + " |" for line in lines
    )


def option_row(field):
    switch = isinstance(field.default, bool)
    return f"`{flag(field.name)}{'' if switch else ' ' + metavar(field)}`", ctx.t(f"options.{field.name}")


def own_rows(command, shared=()):
    for parameter in parameters(command, ctx.t):
        if parameter.name not in shared:
            declared = parameter.default
            words = [", ".join(getattr(declared, "param_decls", None) or ()), declared.metavar]
            yield f"`{' '.join(filter(None, words))}`", declared.help


def cli_page():
    known = fields()
    parts = [
        "# Command line",
        NOTICE,
        "Every command and option. `reportgen COMMAND --help` prints the same, with the most used first.",
        f"```sh\n{ctx.t.plain('cli.report.examples')}\n```",
        table(
            ["Command", "Job"], [(f"`reportgen {name}`", ctx.t(f"cli.{name}.help")) for name in commands.ALL]
        ),
        "The summary goes to stdout; findings, progress and errors go to stderr.",
        table(["Exit status", "Meaning"], STATUSES.items()),
        "## `report` and `compare`",
        "Each option in the groups below is also a key of `reportgen.toml` and a keyword of the"
        " [Python API](python.md), with `_` for `-`. The command line wins over the file, and every switch"
        " has a `--no-` form for that purpose.",
        table(["Argument", "Meaning"], own_rows("report", known)),
    ]
    for group, names in GROUPS.items():
        rows = [option_row(known[name]) for name in names if name != "card"]
        parts += [f"### {ctx.t(f'options.groups.{group}')}", table(["Option", "Meaning"], rows)]
    card = [(f"`{name}`", ctx.t(f"options.card.{name}")) for name in fields(Card)]
    parts += ["### The `[card]` table of `reportgen.toml`", table(["Key", "Meaning"], card)]
    profiles = [
        (f"`{name}`", ", ".join(own.one_model), ", ".join(own.comparison)) for name, own in PROFILES.items()
    ]
    parts += [
        "### Sections",
        "These are the names for `--sections` and `--skip`. A section appears only when the data allows it.",
        table(["Profile", "`report`", "`compare`"], profiles),
    ]
    for command in ("verify", "site", "explain", "init"):
        parts += [f"## `{command}`", table(["Argument", "Meaning"], own_rows(command))]
    return parts


def metrics_page():
    better = {True: "higher", False: "lower", None: "neither"}
    rows = [
        (
            f"`{key}`",
            ", ".join(f"`{alias}`" for alias in metric.aliases),
            f"{ctx.title(key)}. {ctx.about(key)}",
            f"`{linear(definition(ctx, key, metric.formula)).partition(' = ')[2]}`",
            better[metric.higher_is_better] if metric.target is None else f"near {metric.target:g}",
        )
        for key, metric in METRICS.items()
    ]
    return [
        "# Metrics",
        NOTICE,
        "These keys name the metrics in saved results, `--require`, `--metric` and `reportgen explain`."
        " The last three take the other names too."
        " In the formulas, `k` runs over the `K` classes, `i` over the `N` rows, `t` over thresholds and"
        " `b` over bins. [Methods](methods.md) covers their intervals.",
        table(["Key", "Other names", "Meaning", "Formula", "Better"], rows),
    ]


def pages():
    return {"cli.md": "\n\n".join(cli_page()) + "\n", "metrics.md": "\n\n".join(metrics_page()) + "\n"}


if __name__ == "__main__":
    for name, text in pages().items():
        Path(__file__).with_name(name).write_text(text, encoding="utf-8")
