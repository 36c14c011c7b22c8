"""A gate's value and limit, written alike in the report, the terminal, a job summary and the site."""

from reportgen.results.audit import GateResult
from reportgen.text.numbers import Numbers
from reportgen.text.rich import Span, Text, joined
from reportgen.text.terms import Terms, difference, unit_of
from reportgen.text.values import Number, Unit

_SIGNS = {">=": "≥", "<=": "≤", ">": ">", "<": "<"}
_MOST_DIGITS = 12


def gate_value(terms: Terms, gate: GateResult, *, bare: bool = False) -> Text:
    """ "68.29%". `bare` leaves out the words "percentage points", for a row that has them already."""
    if gate.value is None:
        return terms.amount(gate.metric, None)
    number = _written(terms.numbers, gate, gate.value)
    return terms.t("compare.points", number=number) if _unit(gate).style == "points" and not bare else number


def gate_limit(terms: Terms, gate: GateResult) -> Text:
    return joined([_SIGNS[gate.operator], _written(terms.numbers, gate, gate.limit)], "\u00a0")


def _unit(gate: GateResult) -> Unit:
    return difference(gate.metric, signed=False) if gate.scope else unit_of(gate.metric)


def _written(usual: Numbers, gate: GateResult, value: float) -> Text:
    """With more decimals where a value just off its limit would print as the limit itself."""
    unit = _unit(gate)
    finer = (Numbers(usual.comma, digits) for digits in range(usual.digits, _MOST_DIGITS))
    apart = (
        n for n in finer if gate.value is None or n.written(gate.value, unit) != n.written(gate.limit, unit)
    )
    return Text([Span(next(apart, usual).written(value, unit), source=Number(value, unit))])
