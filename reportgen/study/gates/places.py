"""Finds the groups, samples and periods that a gate names."""

from collections.abc import Collection, Mapping

from msgspec.structs import replace

from reportgen.contract.registry import task_of
from reportgen.errors import InputError
from reportgen.results.evaluation import Evaluation
from reportgen.results.gates import GateResult
from reportgen.results.periods import LATEST, PERIOD
from reportgen.study.gates.syntax import EVERY
from reportgen.study.gates.values import measured_parts, psi_by_part
from reportgen.study.naming import named


def resolve_parts(evaluation: Evaluation, gate: GateResult) -> list[GateResult]:
    """Returns the gate with its names as they are stored: once, or for `*` once for each part."""
    if gate.metric == "psi" and gate.column is None:
        gate = _with_default_part(evaluation, gate)
    if gate.column is None or gate.part is None:
        return [gate]
    written = f"{gate.column}={gate.part}"
    if gate.label is None and written in task_of(evaluation).classes.by_class(evaluation):
        return [replace(gate, label=written, column=None, part=None)]
    columns, timeline = _columns_named(evaluation, gate), evaluation.timeline
    places = [(column, part) for column, parts in columns.items() for part in parts]
    if gate.part == EVERY:
        if gate.metric == "psi":
            places = [place for place in places if not _is_bare_reference(evaluation, *place)] or places
        return [replace(gate, column=column, part=part, every=True) for column, part in places]
    kind = "sample" if gate.metric == "psi" else "group"
    if timeline and timeline.column in columns:
        if gate.part == LATEST:
            *_, last = columns[timeline.column]
            return [replace(gate, column=timeline.column, part=last, latest=True)]
        kind = PERIOD if len(columns) == 1 else kind
    if gate.column in evaluation.breakdowns and gate.part not in (steps := list(columns[gate.column])):
        raise InputError(
            "analysis.errors.unknown_step", setting=_as_typed(gate), first=steps[0], last=steps[-1]
        )
    name = named(gate.part, [part for _, part in places], kind, _as_typed(gate))
    return [replace(gate, column=column, part=part) for column, part in places if part == name]


def _as_typed(gate: GateResult) -> str:
    return f"--require {gate.expression}"


def _with_default_part(evaluation: Evaluation, gate: GateResult) -> GateResult:
    """Returns a bare `psi` gate, placed in the headline sample or else in the latest period."""
    if summary := evaluation.sample_summary:
        return replace(gate, column=summary.column, part=summary.headline)
    if timeline := evaluation.timeline:
        return replace(gate, column=timeline.column, part=LATEST)
    raise InputError("analysis.errors.no_sample", setting=_as_typed(gate))


def _columns_named(evaluation: Evaluation, gate: GateResult) -> Mapping[str, Collection[str]]:
    """Returns the parts of the column that the gate names, or of every column if it names none."""
    columns: Mapping[str, Collection[str]]
    columns = psi_by_part(evaluation) if gate.metric == "psi" else measured_parts(evaluation, gate.metric)
    if gate.column == PERIOD and PERIOD not in columns and not evaluation.timeline:
        raise InputError("analysis.errors.no_period", setting=_as_typed(gate))
    if not columns:
        kind = "sample" if gate.metric == "psi" else "column"
        raise InputError(f"analysis.errors.no_{kind}", setting=_as_typed(gate))
    if not gate.column:
        return columns
    # Whatever the columns of samples and of dates are called, `sample` and `period` name them too.
    aliased = {"sample": evaluation.sample_summary, PERIOD: evaluation.timeline}.get(gate.column)
    asked = aliased.column if aliased and gate.column not in columns else gate.column
    column = named(asked, columns, "column", _as_typed(gate))
    return {column: columns[column]}


def _is_bare_reference(evaluation: Evaluation, column: str, part: str) -> bool:
    """Returns whether PSI is measured against this part, and the part has no PSI itself."""
    summary, timeline = evaluation.sample_summary, evaluation.timeline
    if timeline and column == timeline.column:
        return part in timeline.reference and psi_by_part(evaluation)[column][part] is None
    return summary is not None and part == summary.reference
