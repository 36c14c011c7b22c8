"""What a run prints: the headline figures on stdout, and findings and failed gates on stderr."""

import sys
from collections.abc import Sequence
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table

from reportgen.document.context import Context
from reportgen.document.finishing.withholding import allowed
from reportgen.document.model import blocks
from reportgen.document.parts.gates import gate_lines
from reportgen.document.parts.headline import headline_keys, headline_table
from reportgen.document.parts.verdict import concerns
from reportgen.document.sections.comparison.summary import verdict
from reportgen.document.views import view_of
from reportgen.language.rich import literal
from reportgen.results.comparison import Comparison
from reportgen.results.evaluation import Evaluation
from reportgen.results.source import Source
from reportgen.settings import Presentation
from reportgen.storage.stored import Stored, models_of


def plain_console() -> Console:
    return Console(markup=False, highlight=False, emoji=False, width=None if sys.stdout.isatty() else 100)


def show(result: Stored, settings: Presentation, written: Sequence[Path], *, quiet: bool) -> None:
    first = next(iter(models_of(result).values()))
    ctx = Context(settings, shape=first.wording)
    if not quiet:
        if isinstance(result, Comparison):
            _show_comparison(ctx, result)
        else:
            _show_evaluation(ctx, result)
        _show_findings(ctx, result)
        print(ctx.t.plain("cli.wrote", files=[str(path) for path in written]))
    for line in gate_lines(ctx, result, quiet=quiet):
        print(line, file=sys.stderr)


def _show_evaluation(ctx: Context, evaluation: Evaluation) -> None:
    print(_as_read(ctx, evaluation))
    plain_console().print(_headline_table(ctx, evaluation))
    for sentence in view_of(evaluation).terminal_lines(ctx, evaluation):
        print(sentence)


def _show_comparison(ctx: Context, comparison: Comparison) -> None:
    plain_console().print(_models_table(ctx, comparison))
    for block in allowed(ctx, [verdict(ctx, comparison)]):
        assert isinstance(block, blocks.Prose)
        print(block.text)


def _show_findings(ctx: Context, result: Stored) -> None:
    """Names the concerns on stdout, and explains each finding on stderr."""
    if named := concerns(ctx, result, result.findings):
        print(named)
    sys.stdout.flush()
    for finding in result.findings:
        label = ctx.t(f"report.findings.{finding.severity}")
        for callout in allowed(ctx, [blocks.Callout(finding.severity, label, *ctx.finding(finding, result))]):
            assert isinstance(callout, blocks.Callout)
            print(f"{callout.label}: {callout.title}. {callout.text}", file=sys.stderr)


def _as_read(ctx: Context, evaluation: Evaluation) -> str:
    """Returns lines on which columns and rows were read, and on what the reader decided."""
    source = evaluation.source or Source()
    lines = [
        f"{ctx.worded(evaluation.task, f'report.reading.{role}')}: {ctx.t.listing(names)}"
        for role, names in source.columns.items()
        if names
    ]
    if (positive := view_of(evaluation).positive(evaluation)) is not None:
        lines.append(f"{ctx.t('report.reading.positive')}: {literal(positive)}")
    lines.append(f"{ctx.t('report.reading.rows')}: {ctx.numbers.count(evaluation.n)}")
    return "\n".join([*lines, *map(str, ctx.notes(source))])


def _table(heads: Sequence[object], rows: Sequence[Sequence[object]]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for index, head in enumerate(heads):
        table.add_column(str(head), justify="right" if index else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(str, row))
    return table


def _headline_table(ctx: Context, evaluation: Evaluation) -> Table:
    [table] = allowed(ctx, [headline_table(ctx, evaluation)])
    assert isinstance(table, blocks.Table)
    heads, *rows = ([cell.text for cell in row] for row in (*table.header, *table.rows))
    return _table(heads, rows)


def _models_table(ctx: Context, comparison: Comparison) -> Table:
    keys = list(
        dict.fromkeys(key for model in comparison.models.values() for key in headline_keys(ctx, model))
    )
    rows = [
        (literal(name), *(ctx.cell(key, model.metrics.get(key)).text for key in keys))
        for name, model in comparison.models.items()
    ]
    return _table(["", *map(ctx.symbol, keys)], rows)
