"""The requirements that were set with `--require`, and whether each is met."""

import re
from collections.abc import Iterator

from reportgen.document.context import Context, Line, paragraph
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block, Cell
from reportgen.document.parts.gates import gate_limit, gate_measure, gate_remarks, gate_subject, gate_value
from reportgen.language.rich import code, ref
from reportgen.results.comparison import Comparison
from reportgen.results.evaluation import Evaluation
from reportgen.results.gates import GateResult


@section("gates", Evaluation, Comparison)
def write(ctx: Context, result: Evaluation | Comparison) -> Iterator[Block]:
    gates = result.gates
    if not gates:
        return
    failed = sum(not gate.passed for gate in gates)
    if 0 < failed < len(gates):
        outcome = "failed_some"
    else:
        outcome = ("failed" if failed else "passed") + {1: "_one", 2: "_two"}.get(len(gates), "")
    yield ctx.heading("gates", "audit.gates.heading")
    yield paragraph(
        ctx.t(f"audit.gates.{outcome}", table=ref("requirements"), count=len(gates), failed=failed),
        *gate_remarks(ctx, gates),
        gate_subject(ctx, result),
    )
    heads = (f"audit.gates.{name}" for name in ("measure", "written", "limit", "value", "result"))
    yield ctx.table(
        "requirements",
        "audit.gates.caption",
        heads,
        (_gate_row(ctx, gate, result) for gate in gates),
        align="ll",
    )


def _gate_row(ctx: Context, gate: GateResult, result: Evaluation | Comparison) -> Line:
    outcome = (
        gate_value(ctx, gate, bare=True),
        ctx.t("audit.gates.pass" if gate.passed else "audit.gates.fail"),
    )
    cells = (Cell(text, failed=not gate.passed) for text in outcome)
    # A narrow column then breaks it at the operator, and not within the number.
    written = re.sub(r"\s*([<>]=?)\s*([^\]<>]+)$", r" \1 \2", gate.expression)
    return [gate_measure(ctx, gate, result), code(written), gate_limit(ctx, gate), *cells]
