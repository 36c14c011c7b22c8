"""Decides gates. One passes only if its value holds, and rests on all the rows that it speaks for."""

import operator
from collections.abc import Sequence
from math import inf, isclose

from msgspec.structs import replace

from reportgen.contract.registry import METRICS, task_of
from reportgen.results.base import Estimate
from reportgen.results.evaluation import Evaluation
from reportgen.results.gates import GateResult, Reason
from reportgen.study.dropped import rows_missing
from reportgen.study.gates.drift import drift_values
from reportgen.study.gates.places import resolve_parts
from reportgen.study.gates.values import Baseline, across_folds, difference_for, estimate_for
from reportgen.study.standing import comparable, measured_alike

_OPERATORS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}


def check_gates(
    evaluation: Evaluation, gates: Sequence[GateResult], baseline: Baseline | None = None
) -> tuple[GateResult, ...]:
    """Returns the gates with their values and outcomes. Those with `diff.` need the `baseline`."""
    allowances = [gate for gate in gates if _is_allowance(gate)]

    def lacks_rows(model: Evaluation) -> bool:
        if not rows_missing(model):
            return False
        allowed = [_with_value(gate, estimate_for(model, gate)).passed for gate in allowances]
        return not (allowed and all(allowed))

    def checked(gate: GateResult) -> GateResult:
        models = [evaluation, baseline.evaluation] if baseline and gate.scope else [evaluation]
        parts = (_failed_if_merged(part, models) for part in _check_each_part(evaluation, gate, baseline))
        worst = min(parts, key=_worst_first_key)
        if gate not in allowances and any(map(lacks_rows, models)):
            return _failed(worst, "rows_dropped")
        if any(_names_an_emptied_part(model, worst) for model in models):
            return _failed(worst, "part_emptied")
        if baseline and gate.scope and not _same_test_set(evaluation, baseline):
            return _failed(worst, "other_rows")
        if gate.metric == "impact_ratio" and not task_of(evaluation).is_telling(evaluation, gate.metric):
            return _failed(worst, "no_decisions")
        return worst

    return tuple(map(checked, gates))


def _is_allowance(gate: GateResult) -> bool:
    """Returns whether the gate limits the share of rows without a prediction, as `answered>=0.99` does."""
    on_all_rows = gate.column is None and not gate.scope
    return gate.metric == "answered" and on_all_rows and gate.operator in (">=", ">")


def _check_each_part(evaluation: Evaluation, gate: GateResult, baseline: Baseline | None) -> list[GateResult]:
    """Returns the gate, decided for each part that it names."""
    if METRICS[gate.metric].family == "drift":
        return [_with_value(part, Estimate(value)) for part, value in drift_values(evaluation, gate)]
    shift = baseline.pair.shift if baseline and baseline.pair else None
    if shift and gate.metric == "psi" and gate.column is None:
        return [_with_value(gate, Estimate(shift.scores))]
    gate = replace(gate, across_folds=across_folds(evaluation, gate))
    parts = resolve_parts(evaluation, gate)
    if not gate.scope:
        return [_with_value(part, estimate_for(evaluation, part)) for part in parts]
    assert baseline is not None
    parts = [replace(part, baseline=baseline.file) for part in parts]
    return [_with_value(part, difference_for(evaluation, baseline, part)) for part in parts]


def _with_value(gate: GateResult, estimate: Estimate | None) -> GateResult:
    """Returns the gate with its value and outcome. An undefined or missing value fails."""
    value = getattr(estimate, gate.bound, None)
    if value is None:
        return gate
    # A value on the limit is on it, even if arithmetic left it a last digit short.
    compared = gate.limit if isclose(value, gate.limit, rel_tol=1e-14) else value
    return replace(gate, value=value, passed=_OPERATORS[gate.operator](compared, gate.limit))


def _failed(gate: GateResult, reason: Reason) -> GateResult:
    return replace(gate, passed=False, reason=reason)


def _worst_first_key(gate: GateResult) -> tuple[bool, float]:
    """Returns a key that sorts failures first, and then by the margin on the right side of the limit."""
    if gate.value is None:
        return False, -inf
    return gate.passed, gate.value - gate.limit if gate.operator[0] == ">" else gate.limit - gate.value


def _failed_if_merged(gate: GateResult, models: Sequence[Evaluation]) -> GateResult:
    """Returns the gate as failed if its part was merged with others for privacy, and so has no figure."""
    if gate.column is None or gate.part is None:
        return gate
    for model in models:
        group, timeline = model.groups.get(gate.column, {}).get(gate.part), model.timeline
        span = timeline.spans.get(gate.part) if timeline and gate.column == timeline.column else None
        if group and group.pooled:
            return _failed(gate, "groups_pooled")
        if not group and span and span.joined:
            return _failed(gate, "periods_joined")
    return gate


def _names_an_emptied_part(model: Evaluation, gate: GateResult) -> bool:
    """Returns whether `*` or `latest` would take in a group or a period of which no row is left."""
    if model.timeline and gate.column == model.timeline.column:
        emptied = model.timeline.emptied
        return bool(gate.every and emptied) or (gate.latest and emptied == "latest")
    return gate.every and bool(model.source and model.source.emptied_groups)


def _same_test_set(evaluation: Evaluation, baseline: Baseline) -> bool:
    """Returns whether the model and its baseline were measured on the same rows."""
    if baseline.pair and baseline.pair.pairing != "no_rows":
        return baseline.pair.paired and measured_alike(evaluation, baseline.evaluation)
    return comparable(evaluation, baseline.evaluation) and evaluation.n == baseline.evaluation.n
