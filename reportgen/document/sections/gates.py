"""The requirements that were set with `--require`, and whether each is met."""

from collections.abc import Iterator

from reportgen.document.context import Context, paragraph, text_cell
from reportgen.document.model.blocks import Block, Cell, Table
from reportgen.document.sections.workings import code
from reportgen.results.audit import GateResult
from reportgen.results.comparison import Comparison
from reportgen.results.stored import Stored
from reportgen.tasks.registry import METRICS
from reportgen.text.numbers import Numbers
from reportgen.text.rich import Term, Text, literal, ref

_SIGNS = {">=": "≥", "<=": "≤", ">": ">", "<": "<"}
_MOST_DIGITS = 12


def section(ctx: Context, result: Stored) -> Iterator[Block]:
    gates = result.gates
    if not gates:
        return
    failed = sum(not gate.passed for gate in gates)
    outcome = ("failed" if failed else "passed") + "_one" * (len(gates) == 1)
    yield ctx.heading("gates", "audit.gates.heading")
    yield paragraph(
        ctx.t(f"audit.gates.{outcome}", table=ref("requirements"), count=len(gates), failed=failed),
        ctx.t("audit.gates.undefined") if any(gate.value is None for gate in gates) else None,
        _subject(ctx, result) if isinstance(result, Comparison) else None,
    )
    header = ctx.heads(
        *(f"audit.gates.{name}" for name in ("measure", "written", "limit", "value", "result"))
    )
    rows = [_row(ctx, gate) for gate in gates]
    yield Table("requirements", ctx.t("audit.gates.caption"), [header], rows, "llrrr")


def _subject(ctx: Context, comparison: Comparison) -> Text:
    first, *_, last = map(ctx.quoted, comparison.models)
    differences = any(gate.scope for gate in comparison.gates)
    return ctx.t("audit.gates.on_both" if differences else "audit.gates.on_last", first=first, last=last)


def _row(ctx: Context, gate: GateResult) -> list[Cell]:
    numbers = _telling_apart(ctx.numbers, gate)
    value = ctx.t("common.undefined") if gate.value is None else _written(numbers, gate, gate.value)
    return [
        Cell(_measure(ctx, gate)),
        Cell(code(gate.expression)),
        Cell(literal(f"{_SIGNS[gate.operator]}\u00a0{_written(numbers, gate, gate.limit)}"), gate.limit),
        Cell(literal(value), gate.value),
        text_cell(ctx.t("audit.gates.pass" if gate.passed else "audit.gates.fail")),
    ]


def _measure(ctx: Context, gate: GateResult) -> Text:
    name = Text(ctx.name(gate.metric))
    if gate.label is not None:
        name = ctx.t("audit.gates.of_class", metric=name, label=ctx.quoted(gate.label))
    if gate.scope:
        name = ctx.t(
            "audit.gates.diff_points" if METRICS[gate.metric].percent else "audit.gates.diff", metric=name
        )
    if gate.bound != "value":
        name = ctx.t(f"audit.gates.{gate.bound}", metric=name)
    return Term(name).capitalised()


def _written(numbers: Numbers, gate: GateResult, value: float) -> str:
    if not METRICS[gate.metric].percent:
        return numbers.decimal(value)
    return numbers.points(value) if gate.scope else numbers.percent(value)


def _telling_apart(usual: Numbers, gate: GateResult) -> Numbers:
    """Adds decimals where a value just off its limit would print as the limit itself."""
    for digits in range(usual.digits, _MOST_DIGITS):
        numbers = Numbers(usual.comma, digits)
        if gate.value is None or _written(numbers, gate, gate.value) != _written(numbers, gate, gate.limit):
            return numbers
    return usual
