"""The estimate that a gate is about: one model's, or its difference from a baseline's."""

from collections.abc import Mapping
from typing import NamedTuple

from reportgen.contract.registry import METRICS, task_of
from reportgen.errors import InputError, nearest
from reportgen.results.base import Estimate
from reportgen.results.comparison import Pair
from reportgen.results.evaluation import Evaluation
from reportgen.results.gates import GateResult
from reportgen.results.source import InputFile
from reportgen.stats.differences import unpaired_difference
from reportgen.study.dropped import with_dropped_rows
from reportgen.study.folds import allowing_for_folds
from reportgen.study.naming import found_in


class Baseline(NamedTuple):
    """The model that `diff.` gates subtract."""

    evaluation: Evaluation
    pair: Pair | None = None  # in a comparison: the baseline as `a`, and the model on trial as `b`
    file: InputFile | None = None  # with --baseline


def estimate_for(evaluation: Evaluation, gate: GateResult) -> Estimate | None:
    """Returns the model's estimate for the gate, or None. It is never at a threshold tuned on this data."""
    estimate = _pooled_estimate(evaluation, gate)
    if estimate is None or not across_folds(evaluation, gate):
        return estimate
    values = _fold_values(evaluation, gate)
    return allowing_for_folds(estimate, evaluation, values, METRICS[gate.metric].range)


def difference_for(evaluation: Evaluation, baseline: Baseline, gate: GateResult) -> Estimate | None:
    """Returns the model's estimate minus the baseline's, or None if either has none."""
    earlier, pair = baseline.evaluation, baseline.pair
    new, old = _pooled_estimate(evaluation, gate), _pooled_estimate(earlier, gate)
    if new is None or old is None:
        return None
    difference = _stored_difference(evaluation, pair, gate) or unpaired_difference(new, old)
    folded = max(evaluation, earlier, key=lambda model: len(model.folds))
    if len(folded.folds) < 2:
        return difference
    gaps: list[float | None] = [None] * len(folded.folds)
    if pair and pair.paired and list(evaluation.folds) == list(earlier.folds):
        both = zip(_fold_values(evaluation, gate), _fold_values(earlier, gate), strict=True)
        gaps = [None if one is None or two is None else one - two for one, two in both]
    low, high = METRICS[gate.metric].range
    return allowing_for_folds(difference, folded, gaps, (low - high, high - low))


def _stored_difference(evaluation: Evaluation, pair: Pair | None, gate: GateResult) -> Estimate | None:
    """Returns the paired difference. A comparison holds one only for the metrics that it was asked about."""
    if pair is None or gate.column is not None:
        return None
    stored = pair.differences
    if gate.label is not None:
        stored = pair.per_class.get(_class_named(evaluation, gate), {})
    return pair.turned(stored[gate.metric], pair.b) if gate.metric in stored else None


def across_folds(evaluation: Evaluation, gate: GateResult) -> bool:
    """Returns whether the gate is on a limit of an interval that has to allow for folds."""
    return gate.bound != "value" and len(evaluation.folds) > 1


def _fold_values(evaluation: Evaluation, gate: GateResult) -> list[float | None]:
    """Returns what each fold gives for the gate. Folds are not divided into groups."""
    label, by_class = gate.label and _class_named(evaluation, gate), task_of(evaluation).classes.by_class

    def value(fold: Evaluation) -> float | None:
        metrics = fold.metrics if label is None else by_class(fold).get(label, {})
        return metrics[gate.metric].value if gate.column is None and gate.metric in metrics else None

    return list(map(value, evaluation.folds.values()))


def measured_parts(evaluation: Evaluation, key: str) -> dict[str, Mapping[str, Evaluation]]:
    """Returns the measured parts of the rows that a gate on this metric can name, by column."""
    summary, timeline = evaluation.sample_summary, evaluation.timeline
    samples = {summary.column: evaluation.samples} if summary else {}
    periods = {timeline.column: evaluation.periods} if timeline else {}
    if key == "impact_ratio":
        return dict(evaluation.groups)
    return {**evaluation.breakdowns, **samples, **periods, **evaluation.groups}


def psi_by_part(evaluation: Evaluation) -> dict[str, dict[str, float | None]]:
    """Returns the PSI by column and sample or period; None for a lone reference, or for few rows."""
    by_column = {}
    if summary := evaluation.sample_summary:
        by_column[summary.column] = {name: sample.psi for name, sample in summary.samples.items()}
    if timeline := evaluation.timeline:
        by_column[timeline.column] = {
            name: None if timeline.reference == (name,) else span.psi for name, span in timeline.spans.items()
        }
    return by_column


def _pooled_estimate(evaluation: Evaluation, gate: GateResult) -> Estimate | None:
    """Returns the estimate from the rows of all folds together."""
    if gate.metric == "psi":
        return Estimate(psi_by_part(evaluation).get(gate.column or "", {}).get(gate.part or ""))
    if gate.column is None:
        unstored = gate.metric == "answered" and gate.metric not in evaluation.metrics
        return with_dropped_rows(evaluation) if unstored else _stored_estimate(evaluation, gate)
    part = measured_parts(evaluation, gate.metric).get(gate.column, {}).get(gate.part or "")
    if part is None:
        return None
    if gate.metric != "impact_ratio":
        return _stored_estimate(part, gate)
    disparity = evaluation.disparities[gate.column]
    if disparity.favourable is None:
        raise InputError("analysis.errors.gate_needs_favourable", gate=gate.expression)
    ratio = disparity.groups[gate.part or ""].impact_ratio
    if gate.part == disparity.reference and ratio and ratio.value:
        return Estimate(1.0, 1.0, 1.0)
    return ratio


def _stored_estimate(evaluation: Evaluation, gate: GateResult) -> Estimate | None:
    """Returns the stored estimate, overall or of the gate's class. Raises if it needs a class."""
    by_class = task_of(evaluation).classes.by_class(evaluation)
    if gate.label is not None:
        return by_class[_class_named(evaluation, gate)].get(gate.metric) if by_class else None
    example = next(iter(by_class), None)
    if gate.metric not in evaluation.metrics and example is not None and gate.metric in by_class[example]:
        average = f"{gate.metric}_macro"
        suggestions = [f"{gate.metric}[{example}]", *([average] if average in evaluation.metrics else [])]
        raise InputError("analysis.errors.gate_needs_class", gate=gate.expression, suggestions=suggestions)
    return evaluation.metrics.get(gate.metric)


def _class_named(evaluation: Evaluation, gate: GateResult) -> str:
    """Returns the stored name of the gate's class, or raises with a suggestion."""
    label, classes = gate.label or "", task_of(evaluation).classes.by_class(evaluation)
    if (name := found_in(label, classes)) is None:
        suggestion = nearest(label, classes)
        raise InputError(
            "analysis.errors.gate_class", gate=gate.expression, name=label, suggestion=suggestion
        )
    return name
