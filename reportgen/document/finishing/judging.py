"""Puts the verdict on the requirements under the title, and marks each figure that fails one."""

from collections.abc import Sequence

from msgspec.structs import replace

from reportgen.document.context import Context
from reportgen.document.model.blocks import Block, Callout, Cell, Table
from reportgen.document.parts.gates import gate_limit, gate_measure, gate_remarks, gate_subject, gate_value
from reportgen.document.parts.verdict import announced
from reportgen.language.rich import joined, ref
from reportgen.language.values import Interval, Number
from reportgen.results.comparison import Comparison
from reportgen.results.evaluation import Evaluation
from reportgen.results.gates import GateResult

_MOST_NAMED = 3


def judged(ctx: Context, result: Evaluation | Comparison, blocks: Sequence[Block]) -> list[Block]:
    """Returns the blocks under a verdict on the requirements, with the failing figures marked."""
    if not announced(ctx, result):
        return list(blocks)
    failed = [gate for gate in result.gates if not gate.passed]
    model = [*result.models][-1] if isinstance(result, Comparison) else None
    marked = (
        _with_failures_marked(block, failed, model) if isinstance(block, Table) else block for block in blocks
    )
    return [_verdict_callout(ctx, result, failed), *marked]


def _verdict_callout(ctx: Context, result: Evaluation | Comparison, failed: Sequence[GateResult]) -> Callout:
    count = len(result.gates)
    if len(failed) < count:
        outcome = "failed" if failed else "passed"
    else:
        outcome = "failed_all" if count > 1 else "failed_one"
    sentences = [gate_subject(ctx, result)]
    for gate in failed[:_MOST_NAMED]:
        if gate.reason:  # it fails whatever its value, which may well be within the limit
            sentences.append(gate_remarks(ctx, [gate])[-1])
        else:
            figures = {"value": gate_value(ctx, gate), "limit": gate_limit(ctx, gate)}
            sentences.append(ctx.t("screen.verdict.gate", measure=gate_measure(ctx, gate, result), **figures))
    if failed[_MOST_NAMED:]:
        sentences.append(ctx.t("screen.verdict.more", count=len(failed) - _MOST_NAMED))
    sentences.append(ctx.t("screen.verdict.table", table=ref("requirements")))
    concerns = sum(finding.severity != "info" for finding in result.findings)
    if concerns and not failed:
        sentences.append(ctx.t("report.concerns.despite_pass", count=concerns))
    return Callout(
        "critical" if failed else "info",
        ctx.t("audit.gates.fail" if failed else "audit.gates.pass"),
        ctx.t(f"screen.verdict.{outcome}", failed=len(failed), count=count),
        joined(sentences),
        verdict=True,
    )


def _with_failures_marked(table: Table, failed: Sequence[GateResult], model: str | None) -> Table:
    """Returns the table with a ✗ on each figure that fails a gate.

    A figure is known by its value, in the headline or in the row of its class, group or model.
    """
    rows = [list(row) for row in table.rows]
    for gate in failed:
        names = [name for name in (gate.label, gate.part, model) if name is not None]
        is_in_table = names or table.role == "headline"
        if gate.scope or gate.reason or not is_in_table:
            continue
        for row in rows:
            if names and names != [str(row[0].text)]:
                continue
            at = next((at for at, cell in enumerate(row) if _prints_gated_value(cell, gate)), None)
            if at is not None and not row[at].failed:
                row[at] = replace(row[at], text=joined(["✗", row[at].text], "\u00a0"), failed=True)
    return replace(table, rows=rows)


def _prints_gated_value(cell: Cell, gate: GateResult) -> bool:
    """Returns whether the cell prints the value, or the end of an interval, that the gate tests."""
    return any(
        (gate.bound, gate.value) in span.source._asdict().items()
        for span in (*cell.text, *cell.beneath)
        if isinstance(span.source, Number | Interval) and span.source.unit.metric == gate.metric
    )
