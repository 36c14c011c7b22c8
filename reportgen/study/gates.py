"""Requirements such as `f1_macro>=0.8`, `recall[Jahe]>=0.6` and `accuracy.low>=70%`."""

import operator
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from math import isclose
from typing import Any

from reportgen.errors import InputError, nearest
from reportgen.results.audit import GateResult
from reportgen.results.base import Estimate
from reportgen.results.classification import Classification
from reportgen.tasks.registry import METRICS, find_key, nearest_key

_OPERATORS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
_GATE = r"""(?x)
    (?:(?P<scope>{scopes})\.)? (?P<metric>[\w-]+) (?:\[(?P<label>.*)\])? (?:\.(?P<bound>value|low|high))?
    \s* (?P<operator>[<>]=?) \s* (?P<limit>[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d\d?)?) \s* (?P<percent>%)?
"""


@dataclass(frozen=True)
class Gate:
    expression: str
    scope: str  # "" for the model's own metrics
    metric: str
    label: str | None
    bound: Any
    operator: Any
    limit: float


def parse_gates(texts: Iterable[str], scopes: Sequence[str] = ()) -> tuple[Gate, ...]:
    """Needs no data, so a slip is caught before any is read. `scopes` are the prefixes allowed, as "diff"."""
    pattern = re.compile(_GATE.format(scopes="|".join(map(re.escape, scopes)) or "(?!)"))
    return tuple(_parse(text.strip(), pattern) for text in texts)


def _parse(text: str, pattern: re.Pattern[str]) -> Gate:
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
    return Gate(
        text, scope, key, label and label.strip(), match["bound"] or "value", match["operator"], limit
    )


def check_gates(gates: Iterable[Gate], lookup: Callable[[Gate], Estimate | None]) -> tuple[GateResult, ...]:
    """A value that is undefined, or that this data cannot give, fails."""
    results = []
    for gate in gates:
        found = lookup(gate)
        value: Any = None if found is None else getattr(found, gate.bound)
        # A value on the limit is on it, even if arithmetic left it a last digit short.
        compared = gate.limit if value is not None and isclose(value, gate.limit, rel_tol=1e-14) else value
        passed = value is not None and _OPERATORS[gate.operator](compared, gate.limit)
        results.append(
            GateResult(
                gate.expression,
                gate.metric,
                gate.label,
                gate.bound,
                gate.operator,
                gate.limit,
                value,
                passed,
                gate.scope,
            )
        )
    return tuple(results)


def estimate_for(evaluation: Classification, gate: Gate) -> Estimate | None:
    """The lookup for one model. Thresholds tuned on this data are out of its reach."""
    if gate.label is not None:
        return evaluation.per_class[class_named(evaluation, gate)].metrics.get(gate.metric)
    example, result = next(iter(evaluation.per_class.items()))
    if gate.metric not in evaluation.metrics and gate.metric in result.metrics:
        average = f"{gate.metric}_macro"
        suggestions = [f"{gate.metric}[{example}]", *([average] if average in evaluation.metrics else [])]
        raise InputError("analysis.errors.gate_needs_class", gate=gate.expression, suggestions=suggestions)
    return evaluation.metrics.get(gate.metric)


def class_named(evaluation: Classification, gate: Gate) -> str:
    label = gate.label or ""
    if label in evaluation.per_class:
        return label
    alike = [name for name in evaluation.classes if name.casefold() == label.casefold()]
    if len(alike) != 1:
        suggestion = nearest(label, evaluation.classes)
        raise InputError(
            "analysis.errors.gate_class", gate=gate.expression, name=label, suggestion=suggestion
        )
    return alike[0]
