"""Requirements such as `f1_macro>=0.8`, `recall[Jahe]>=0.6`, `fpr[race=*]<0.3` and `accuracy.low>=70%`."""

import operator
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial
from math import inf, isclose
from typing import Any

from msgspec.structs import replace

from reportgen.errors import InputError, nearest
from reportgen.results.base import Estimate
from reportgen.results.evaluation import Evaluation
from reportgen.results.gates import GateResult
from reportgen.results.periods import LATEST, PERIOD
from reportgen.study.dropped import kept_share, with_dropped_rows
from reportgen.study.folds import allowing_for_folds
from reportgen.study.naming import found_in, named
from reportgen.tasks.registry import METRICS, find_key, nearest_key, task_of

_OPERATORS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
_GATE = r"""(?x)
    (?:(?P<scope>{scopes})\.)? (?P<metric>[\w-]+) (?:\[(?P<label>.*)\])? (?:\.(?P<bound>value|low|high))?
    \s* (?P<operator>[<>]=?) \s* (?P<limit>[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d\d?)?) \s* (?P<percent>%)?
"""
# The = of a class such as <=50K is part of it.
_PLACE = re.compile(r"(?:(?P<label>.*)\]\[)?(?P<column>[^=]*[^=<>])=(?P<part>.*)")
_EVERY = "*"
_FEWEST_KEPT = 0.5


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
    label, column, part = _brackets(label, key)
    if label is not None and not METRICS[key].per_class:
        raise InputError("analysis.errors.gate_not_per_class", gate=text, name=key)
    limit = float(match["limit"].replace(",", ".")) / (100 if match["percent"] else 1)
    low, high = METRICS[key].range
    # An error of 10 is likelier to mean 10% than 1,000%.
    lacks_percent = METRICS[key].percent and abs(limit) > 1 and not match["percent"]
    if lacks_percent or not (abs(limit) <= high - low if scope else low <= limit <= high):
        raise InputError("analysis.errors.gate_limit", gate=text, name=key)
    parts: dict[str, Any] = match.groupdict("value")
    if key == "psi" and parts["bound"] != "value":
        raise InputError("analysis.errors.gate_no_interval", gate=text, name=key)
    return GateResult(
        text, key, label, parts["bound"], parts["operator"], limit, None, False, scope, column, part
    )


def _brackets(inside: str | None, key: str) -> tuple[str | None, str | None, str | None]:
    """The class, column and part in [CLASS], [COLUMN=PART] or [CLASS][COLUMN=PART]. Column "" is unsaid."""
    is_contrast = METRICS[key].family == "contrast"
    if inside is None:
        return (None, "", _EVERY) if key == "impact_ratio" else (None, None, None)
    if place := _PLACE.fullmatch(inside):
        return place["label"], place["column"].strip(), place["part"].strip()
    return (None, "", inside.strip()) if is_contrast else (inside.strip(), None, None)


def check_model_gates(
    evaluation: Evaluation,
    gates: Sequence[GateResult],
    lookup: Callable[[GateResult], Estimate | None] | None = None,
) -> tuple[GateResult, ...]:
    """`lookup` stands in for the evaluation's own figures, as it does for differences."""
    # A requirement on `answered` says how many dropped rows are acceptable.
    unsaid = all(gate.metric != "answered" for gate in gates)
    mostly_dropped = unsaid and kept_share(evaluation) < _FEWEST_KEPT

    def judged(gate: GateResult) -> GateResult:
        each = check_gates(_placed(evaluation, gate), lookup or partial(estimate_for, evaluation))
        worst = replace(min(each, key=_room), across_folds=_across_folds(evaluation, gate))
        if mostly_dropped:
            return replace(worst, passed=False, reason="rows_dropped")
        if gate.metric == "impact_ratio" and not task_of(evaluation).is_telling(evaluation, gate.metric):
            return replace(worst, passed=False, reason="no_decisions")
        return worst

    return tuple(map(judged, gates))


def _room(gate: GateResult) -> float:
    """How far the value is on the right side of the limit."""
    if gate.value is None:
        return -inf
    return gate.value - gate.limit if gate.operator[0] == ">" else gate.limit - gate.value


def _columns(evaluation: Evaluation, key: str) -> dict[str, Mapping[str, Evaluation]]:
    """The measured parts of the rows that a gate on this metric can name, by column."""
    summary, timeline = evaluation.sample_summary, evaluation.timeline
    samples = {summary.column: evaluation.samples} if summary else {}
    periods = {timeline.column: evaluation.periods} if timeline else {}
    return dict(evaluation.groups) if key == "impact_ratio" else samples | periods | dict(evaluation.groups)


def _shifts(evaluation: Evaluation) -> dict[str, dict[str, float | None]]:
    """The PSI of each sample and period, by column. A reference has not moved from itself."""
    found = {}
    if summary := evaluation.sample_summary:
        found[summary.column] = {name: own.psi for name, own in summary.samples.items()}
        found[summary.column][summary.reference] = 0.0
    if timeline := evaluation.timeline:
        found[timeline.column] = {
            name: 0.0 if own.psi is None and name in timeline.reference else own.psi
            for name, own in timeline.spans.items()
        }
    return found


def _column_named(evaluation: Evaluation, asked: str, columns: Collection[str], setting: str) -> str:
    """Whatever the columns of samples and of dates are called, `sample` and `period` name them too."""
    meant = {"sample": evaluation.sample_summary, PERIOD: evaluation.timeline}.get(asked)
    return named(meant.column if meant and asked not in columns else asked, columns, "column", setting)


def _placed(evaluation: Evaluation, gate: GateResult) -> list[GateResult]:
    """The gate with its names as they are stored: once, or for `*` once for each part."""
    if gate.column is None or gate.part is None:
        return [gate]
    written = f"{gate.column}={gate.part}"
    if gate.label is None and written in task_of(evaluation).by_class(evaluation):
        return [replace(gate, label=written, column=None, part=None)]
    columns: Mapping[str, Collection[str]]
    columns = _shifts(evaluation) if gate.metric == "psi" else _columns(evaluation, gate.metric)
    setting, timeline = f"--require {gate.expression}", evaluation.timeline
    if gate.column == PERIOD and PERIOD not in columns and not timeline:
        raise InputError("analysis.errors.no_period", setting=setting)
    kind = "sample" if gate.metric == "psi" else "column"
    if not columns:
        raise InputError(f"analysis.errors.no_{kind}", setting=setting)
    if gate.column:
        column = _column_named(evaluation, gate.column, columns, setting)
        columns = {column: columns[column]}
    places = [(column, part) for column, parts in columns.items() for part in parts]
    if gate.part == _EVERY:
        each = [replace(gate, column=column, part=part, every=True) for column, part in places]
        if gate.metric == "psi" and timeline:
            # A period of very few rows has no PSI. A reference's 0 must not pass the gate on its own.
            return [own for own in each if own.column != timeline.column or _psi(evaluation, own)] or each
        return each
    if timeline and timeline.column in columns:
        if gate.part == LATEST:
            return [replace(gate, column=timeline.column, part=list(columns[timeline.column])[-1])]
        kind = PERIOD if len(columns) == 1 else kind
    name = named(gate.part, [part for _, part in places], "group" if kind == "column" else kind, setting)
    return [replace(gate, column=column, part=part) for column, part in places if part == name]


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


def _across_folds(evaluation: Evaluation, gate: GateResult) -> bool:
    return gate.bound != "value" and len(evaluation.folds) > 1


def estimate_for(evaluation: Evaluation, gate: GateResult) -> Estimate | None:
    """The lookup for one model. Thresholds tuned on this data are out of its reach."""
    found = pooled_estimate(evaluation, gate)
    if found is None or not _across_folds(evaluation, gate):
        return found
    return allowing_for_folds(found, evaluation, fold_values(evaluation, gate), METRICS[gate.metric].range)


def fold_values(evaluation: Evaluation, gate: GateResult) -> list[float | None]:
    """What each fold gives for the gate. Folds are not divided into groups."""
    label, by_class = gate.label and class_named(evaluation, gate), task_of(evaluation).by_class

    def value(fold: Evaluation) -> float | None:
        metrics = fold.metrics if label is None else by_class(fold).get(label, {})
        return metrics[gate.metric].value if gate.column is None and gate.metric in metrics else None

    return list(map(value, evaluation.folds.values()))


def _psi(evaluation: Evaluation, gate: GateResult) -> float | None:
    """With no part named, that of the headline sample, or else of the latest period."""
    shifts, summary = _shifts(evaluation), evaluation.sample_summary
    if not shifts:
        raise InputError("analysis.errors.no_sample", setting=f"--require {gate.expression}")
    if gate.column is not None:
        return shifts.get(gate.column, {}).get(gate.part or "")
    first = next(iter(shifts.values()))
    return first[summary.headline if summary else list(first)[-1]]


def pooled_estimate(evaluation: Evaluation, gate: GateResult) -> Estimate | None:
    if gate.metric == "psi":
        return Estimate(_psi(evaluation, gate))
    if gate.column is None:
        unstored = gate.metric == "answered" and gate.metric not in evaluation.metrics
        return with_dropped_rows(evaluation) if unstored else _of_rows(evaluation, gate)
    part = _columns(evaluation, gate.metric).get(gate.column, {}).get(gate.part or "")
    if part is None:
        return None
    if gate.metric != "impact_ratio":
        return _of_rows(part, gate)
    disparity = evaluation.disparities[gate.column]
    if disparity.favourable is None:
        raise InputError("analysis.errors.gate_needs_favourable", gate=gate.expression)
    ratio = disparity.groups[gate.part or ""].impact_ratio
    return Estimate(1.0, 1.0, 1.0) if ratio and ratio.value and gate.part == disparity.reference else ratio


def _of_rows(evaluation: Evaluation, gate: GateResult) -> Estimate | None:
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
    if (found := found_in(label, classes)) is None:
        suggestion = nearest(label, classes)
        raise InputError(
            "analysis.errors.gate_class", gate=gate.expression, name=label, suggestion=suggestion
        )
    return found
