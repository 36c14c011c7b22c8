"""The requirements that were set with `--require`, and whether each is met."""

from collections.abc import Iterator

from reportgen.document.context import Context, paragraph
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block
from reportgen.document.parts.gates import gate_limit, gate_measure, gate_remarks, gate_value
from reportgen.results.audit import GateResult
from reportgen.results.comparison import Comparison
from reportgen.results.evaluation import Evaluation
from reportgen.text.rich import Text, code, ref


@section("gates", Evaluation, Comparison)
def write(ctx: Context, result: Evaluation | Comparison) -> Iterator[Block]:
    gates = result.gates
    if not gates:
        return
    failed = sum(not gate.passed for gate in gates)
    outcome = "failed_some" if 0 < failed < len(gates) else "failed" if failed else "passed"
    outcome += {1: "_one", 2: "_two"}.get(len(gates), "") * (outcome != "failed_some")
    yield ctx.heading("gates", "audit.gates.heading")
    yield paragraph(
        ctx.t(f"audit.gates.{outcome}", table=ref("requirements"), count=len(gates), failed=failed),
        *gate_remarks(ctx, gates),
        _subject(ctx, result) if isinstance(result, Comparison) else None,
    )
    heads = (f"audit.gates.{name}" for name in ("measure", "written", "limit", "value", "result"))
    yield ctx.table(
        "requirements", "audit.gates.caption", heads, (_row(ctx, gate, result) for gate in gates), align="ll"
    )


def _subject(ctx: Context, comparison: Comparison) -> Text:
    first, *_, last = map(ctx.quoted, comparison.models)
    differences = any(gate.scope for gate in comparison.gates)
    return ctx.t("audit.gates.on_both" if differences else "audit.gates.on_last", first=first, last=last)


def _row(ctx: Context, gate: GateResult, result: Evaluation | Comparison) -> list[Text]:
    figures = gate_limit(ctx, gate), gate_value(ctx, gate, bare=True)
    outcome = ctx.t("audit.gates.pass" if gate.passed else "audit.gates.fail")
    return [gate_measure(ctx, gate, result), code(gate.expression), *figures, outcome]
