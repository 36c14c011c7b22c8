"""Gates in a comparison. The last model is the one on trial, and `diff.` sets it against the first."""

from collections.abc import Iterable
from typing import Any

from reportgen.results.base import Estimate
from reportgen.results.comparison import Comparison, Pair
from reportgen.results.evaluation import Evaluation
from reportgen.results.gates import GateResult
from reportgen.stats.differences import unpaired_difference
from reportgen.study.folds import allowing_for_folds
from reportgen.study.gates import (
    check_model_gates,
    class_named,
    estimate_for,
    fold_values,
    parse_gates,
    pooled_estimate,
)
from reportgen.tasks.registry import METRICS


def comparison_gates(texts: Iterable[str]) -> tuple[GateResult, ...]:
    return parse_gates(texts, scopes=("diff",))


def check_comparison_gates(comparison: Comparison[Any], texts: Iterable[str]) -> tuple[GateResult, ...]:
    first, *_, last = comparison.models
    old, new, pair = comparison.models[first], comparison.models[last], comparison.pair(first, last)

    def lookup(gate: GateResult) -> Estimate | None:
        if gate.metric == "psi" and gate.column is None and pair.shift:
            return Estimate(pair.shift.scores)
        return _difference(pair, last, new, old, gate) if gate.scope else estimate_for(new, gate)

    return check_model_gates(new, comparison_gates(texts), lookup)


def _difference(pair: Pair, name: str, new: Evaluation, old: Evaluation, gate: GateResult) -> Estimate | None:
    """The model `new`, which is called `name`, minus the other of the pair."""
    if (own := pooled_estimate(new, gate)) is None or (other := pooled_estimate(old, gate)) is None:
        return None
    stored = pair.differences if gate.label is None else pair.per_class.get(class_named(new, gate), {})
    # A saved comparison holds paired intervals only for the metrics that it was asked about.
    if gate.column is None and gate.metric in stored:
        found = pair.turned(stored[gate.metric], name)
    else:
        found = unpaired_difference(own, other)
    folded = max(new, old, key=lambda model: len(model.folds))
    if len(folded.folds) < 2:
        return found
    gaps: list[float | None] = [None] * len(folded.folds)
    if pair.paired and list(new.folds) == list(old.folds):
        both = zip(fold_values(new, gate), fold_values(old, gate), strict=True)
        gaps = [None if one is None or two is None else one - two for one, two in both]
    low, high = METRICS[gate.metric].range
    return allowing_for_folds(found, folded, gaps, (low - high, high - low))
