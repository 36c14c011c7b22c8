"""Gates in a comparison. The last model is the one on trial, and `diff.` sets it against the first."""

from collections.abc import Iterable
from typing import Any

from reportgen.results.audit import GateResult
from reportgen.results.base import Estimate
from reportgen.results.comparison import Comparison
from reportgen.stats.differences import unpaired_difference
from reportgen.study.gates import check_gates, class_named, estimate_for, parse_gates


def comparison_gates(texts: Iterable[str]) -> tuple[GateResult, ...]:
    return parse_gates(texts, scopes=("diff",))


def check_comparison_gates(comparison: Comparison[Any], texts: Iterable[str]) -> tuple[GateResult, ...]:
    first, *_, last = comparison.models
    old, new, pair = comparison.models[first], comparison.models[last], comparison.pair(first, last)

    def lookup(gate: GateResult) -> Estimate | None:
        own = estimate_for(new, gate)
        if not gate.scope or own is None:
            return own
        if (other := estimate_for(old, gate)) is None:
            return None
        stored = pair.differences if gate.label is None else pair.per_class.get(class_named(new, gate), {})
        # A saved comparison holds paired intervals only for the metrics that it was asked about.
        return (
            pair.turned(stored[gate.metric], last)
            if gate.metric in stored
            else unpaired_difference(own, other)
        )

    return check_gates(comparison_gates(texts), lookup)
