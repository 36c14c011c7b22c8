"""Requirements such as `f1_macro>=0.8`, `recall[Jahe]>=0.6` and `accuracy.low>=70%`."""

import operator
import re
from collections.abc import Callable, Iterable, Sequence
from math import isclose
from typing import Any

from msgspec.structs import replace

from reportgen.errors import InputError, nearest
from reportgen.results.audit import GateResult
from reportgen.results.base import Estimate
from reportgen.results.evaluation import Evaluation
from reportgen.tasks.registry import METRICS, find_key, nearest_key, task_of

_OPERATORS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
_GATE = r"""(?x)
    (?:(?P<scope>{scopes})\.)? (?P<metric>[\w-]+) (?:\[(?P<label>.*)\])? (?:\.(?P<bound>value|low|high))?
    \s* (?P<operator>[<>]=?) \s* (?P<limit>[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d\d?)?) \s* (?P<percent>%)?
"""


def parse_gates(texts: Iterable[str], scopes: Sequence[str] = ()) -> tuple[GateResult, ...]:
    """Gates that fail until checked. `scopes` are the prefixes allowed, as "diff". It needs no data."""
    pattern = re.compile(_GATE.format(scopes="|".join(map(re.escape, scopes)) or "(?!)"))
    return tuple(_parse(text.strip(), pattern) for text in texts)


def _parse(text: str, pattern: re.Pattern[str]) -> GateResult:
    match = pattern.fullmatch(text)
    if match is None:
        raise InputError("analysis.errors.gate_syntax", gate=text)
    key, label, scope = find_key(match["metric"]), match["label"], match["scope"] or ""
    if key is None:
        suggestion = nearest_key(match["metric"])
        raise InputError(
            "analysis.errors.gate_metric", gate=text, name=match["metric"], suggestion=suggestion
        )
    if label is not None and not METRICS[key].per_class:
        raise InputError("analysis.errors.gate_not_per_class", gate=text, name=key)
    limit = float(match["limit"].replace(",", ".")) / (100 if match["percent"] else 1)
    low, high = METRICS[key].range
    if not (abs(limit) <= high - low if scope else low <= limit <= high):
        raise InputError("analysis.errors.gate_limit", gate=text, name=key)
    parts: dict[str, Any] = match.groupdict("value")
    return GateResult(
        text, key, label and label.strip(), parts["bound"], parts["operator"], limit, None, False, scope
    )


def check_gates(
    gates: Iterable[GateResult], lookup: Callable[[GateResult], Estimate | None]
) -> tuple[GateResult, ...]:
    """A value that is undefined, or that this data cannot give, fails."""
    return tuple(_checked(gate, getattr(lookup(gate), gate.bound, None)) for gate in gates)


def _checked(gate: GateResult, value: float | None) -> GateResult:
    if value is None:
        return gate
    # A value on the limit is on it, even if arithmetic left it a last digit short.
    compared = gate.limit if isclose(value, gate.limit, rel_tol=1e-14) else value
    return replace(gate, value=value, passed=_OPERATORS[gate.operator](compared, gate.limit))


def estimate_for(evaluation: Evaluation, gate: GateResult) -> Estimate | None:
    """The lookup for one model. Thresholds tuned on this data are out of its reach."""
    by_class = task_of(evaluation).by_class(evaluation)
    if gate.label is not None:
        return by_class[class_named(evaluation, gate)].get(gate.metric) if by_class else None
    example = next(iter(by_class), None)
    if gate.metric not in evaluation.metrics and example is not None and gate.metric in by_class[example]:
        average = f"{gate.metric}_macro"
        suggestions = [f"{gate.metric}[{example}]", *([average] if average in evaluation.metrics else [])]
        raise InputError("analysis.errors.gate_needs_class", gate=gate.expression, suggestions=suggestions)
    return evaluation.metrics.get(gate.metric)


def class_named(evaluation: Evaluation, gate: GateResult) -> str:
    label, classes = gate.label or "", task_of(evaluation).by_class(evaluation)
    if label in classes:
        return label
    alike = [name for name in classes if name.casefold() == label.casefold()]
    if len(alike) != 1:
        suggestion = nearest(label, classes)
        raise InputError(
            "analysis.errors.gate_class", gate=gate.expression, name=label, suggestion=suggestion
        )
    return alike[0]
