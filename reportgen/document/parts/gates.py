"""A gate's value and limit, written alike in the report, the terminal, a job summary and the site."""

from collections.abc import Sequence

from reportgen.contract.registry import METRICS
from reportgen.language.numbers import Numbers
from reportgen.language.rich import Span, Text, code, joined
from reportgen.language.terms import Terms, difference, unit_of
from reportgen.language.values import Number, Unit
from reportgen.results.comparison import Comparison
from reportgen.results.evaluation import Evaluation
from reportgen.results.gates import GateResult
from reportgen.study.standing import on_trial

_SIGNS = {">=": "≥", "<=": "≤", ">": ">", "<": "<"}
_MOST_DIGITS = 12


def gate_value(terms: Terms, gate: GateResult, *, bare: bool = False) -> Text:
    """Returns the measured value, such as "68.29%". `bare` leaves out "percentage points"."""
    if gate.value is None:
        return terms.amount(gate.metric, None)
    number = _written(terms.numbers, gate, gate.value)
    return terms.t("compare.points", number=number) if _unit(gate).style == "points" and not bare else number


def gate_limit(terms: Terms, gate: GateResult) -> Text:
    return joined([_SIGNS[gate.operator], _written(terms.numbers, gate, gate.limit)], "\u00a0")


def gate_measure(terms: Terms, gate: GateResult, result: Evaluation | Comparison | None = None) -> Text:
    """Returns what a gate measures, in words. A group's name is looked up in `result`."""
    name = Text(terms.name(gate.metric))
    if gate.label is not None:
        sentence = (
            "drift.gates.of_column" if METRICS[gate.metric].family == "drift" else "audit.gates.of_class"
        )
        name = terms.t(sentence, metric=name, label=terms.quoted(gate.label))
    if gate.column is not None and gate.part is not None:
        model = result.models[on_trial(result)] if isinstance(result, Comparison) else result
        members = model.groups.get(gate.column, {}) if model else {}
        part = terms.group(gate.part, members[gate.part]) if gate.part in members else gate.part
        sentence = "audit.gates.of_worst" if gate.every else "audit.gates.of_part"
        if gate.latest:
            sentence = "gates.of_latest"
        elif gate.every and model and model.timeline and gate.column == model.timeline.column:
            sentence = "gates.of_worst_period"
        name = terms.t(sentence, metric=name, column=terms.quoted(gate.column), part=terms.quoted(part))
    if gate.scope:
        sentence = "audit.gates.diff_points" if METRICS[gate.metric].percent else "audit.gates.diff"
        name = terms.t(sentence, metric=name)
    if gate.bound != "value":
        name = terms.t(f"audit.gates.{gate.bound}", metric=name)
    return name.capitalised()


def gate_remarks(terms: Terms, gates: Sequence[GateResult]) -> list[Text]:
    """Returns what the figures beside the gates leave unexplained."""
    remarks = []
    if any(gate.value is None for gate in gates):
        remarks.append(terms.t("audit.gates.undefined"))
    if any(gate.across_folds for gate in gates):
        remarks.append(terms.t("audit.gates.across_folds"))
    for reason in dict.fromkeys(gate.reason for gate in gates if gate.reason):
        failed = [code(gate.expression) for gate in gates if gate.reason == reason]
        why = terms.t(f"gates.reasons.{reason}")
        remarks.append(terms.t("gates.lacking", gates=terms.t.listing(failed), count=len(failed), reason=why))
    return remarks


def gate_remedies(terms: Terms, gates: Sequence[GateResult]) -> list[Text]:
    """Returns how to supply a gate's missing evidence. It is for the terminal, not the report."""
    reasons = dict.fromkeys(gate.reason for gate in gates if gate.reason)
    return [terms.t(f"gates.remedies.{reason}") for reason in reasons]


def gate_outcome(terms: Terms, gate: GateResult, result: Evaluation | Comparison) -> Text:
    """Returns the value, after what was measured if the gate leaves open which group or period decided it."""
    measure = gate_measure(terms, gate, result) if gate.every or gate.latest else None
    return joined([measure, gate_value(terms, gate)], ": ")


def gate_lines(terms: Terms, result: Evaluation | Comparison, *, quiet: bool) -> list[str]:
    """Returns the terminal's lines on failed gates and, unless `quiet`, on each passed `latest`."""
    lines = []
    for gate in result.gates:
        if gate.passed and (quiet or not gate.latest):
            continue
        outcome = gate_outcome(terms, gate, result)
        if gate.passed:
            lines.append(terms.t.plain("gates.passed", gate=gate.expression, outcome=outcome))
        elif gate.every or gate.latest:
            lines.append(terms.t.plain("gates.failed", gate=gate.expression, outcome=outcome))
        else:
            lines.append(terms.t.plain("cli.gate_failed", gate=gate.expression, value=outcome))
    failed = [gate for gate in result.gates if not gate.passed]
    return [*lines, *map(str, gate_remarks(terms, failed) + gate_remedies(terms, failed))]


def gate_subject(terms: Terms, result: Evaluation | Comparison) -> Text | None:
    """Returns which of several models the gates are about, or which saved result a difference is from."""
    if not isinstance(result, Comparison):
        file = next((gate.baseline for gate in result.gates if gate.baseline), None)
        return terms.t("gates.on_baseline", file=terms.quoted(file.name)) if file else None
    first, *_, last = map(terms.quoted, result.models)
    differences = any(gate.scope for gate in result.gates)
    return terms.t("audit.gates.on_both" if differences else "audit.gates.on_last", first=first, last=last)


def _unit(gate: GateResult) -> Unit:
    return difference(gate.metric, signed=False) if gate.scope else unit_of(gate.metric)


def _written(usual: Numbers, gate: GateResult, value: float) -> Text:
    """Returns the value as text, with more decimals where it would otherwise print as its limit."""
    unit = _unit(gate)
    finer = (Numbers(usual.comma, digits) for digits in range(usual.digits, _MOST_DIGITS))
    apart = (
        n for n in finer if gate.value is None or n.written(gate.value, unit) != n.written(gate.limit, unit)
    )
    return Text([Span(next(apart, usual).written(value, unit), source=Number(value, unit))])
