"""Gates on `--drift`, such as `feature_psi<0.25` and `missing_share[income][period=*]<5%`."""

from collections.abc import Iterator
from math import inf

from msgspec.structs import replace

from reportgen.contract.expression import Expression
from reportgen.contract.metric import Metric
from reportgen.errors import InputError
from reportgen.results.drift import Drift
from reportgen.results.evaluation import Evaluation, Printed
from reportgen.results.gates import GateResult
from reportgen.results.periods import LATEST
from reportgen.study.gates.syntax import EVERY
from reportgen.study.naming import named

_PSI = "sum((share[b] - reference_share[b]) * ln(share[b] / reference_share[b]))"


def _metric(key: str, formula: str, printed: Printed, highest: float) -> Metric:
    """Returns a metric of drift. It is `per_class`, since a gate names a column where it would a class."""
    return Metric(
        key,
        formula=Expression(formula),
        family="drift",
        interval="",
        higher_is_better=False,
        printed=printed,
        range=(0, highest),
        per_class=True,
        listed=False,
    )


DECLARED = (
    _metric("feature_psi", _PSI, "decimal", inf),
    _metric("missing_share", "missing / n", "percent", 1),
    _metric("new_share", "new / n", "percent", 1),
)


def drift_values(evaluation: Evaluation, gate: GateResult) -> list[tuple[GateResult, float | None]]:
    """Returns the gate for each column and part that it names, with its value there.

    Unless it says otherwise, those are every column, in every sample and the latest period.
    The value is None where too few rows, or none, were compared.
    """
    setting = f"--require {gate.expression}"
    if not evaluation.drift or gate.scope:
        raise InputError("drift.errors.gate_needs_drift", setting=setting)
    drifts = evaluation.drift
    if gate.column is not None:
        by_name = {name: drift for drift in drifts for name in (drift.between, drift.column)}
        drifts = (by_name[named(gate.column, by_name, "column", setting)],)
    field = gate.metric.removeprefix("feature_")  # of `Movement`
    values: list[tuple[GateResult, float | None]] = []
    for drift in drifts:
        features = {feature.column: feature for feature in drift.features}
        if gate.label not in (None, EVERY) and features:
            column = named(gate.label or "", features, "column", setting)
            features = {column: features[column]}
        for placed in _places(evaluation, drift, gate, setting):
            by_column = [
                (replace(placed, label=name), getattr(feature.parts[placed.part], field))
                for name, feature in features.items()
                if placed.part in feature.parts
            ]
            values += by_column or [(placed, None)]
    return values or [(gate, None)]


def _places(evaluation: Evaluation, drift: Drift, gate: GateResult, setting: str) -> Iterator[GateResult]:
    """Yields the gate for each period or sample that it names."""
    timeline = evaluation.timeline if drift.between == "period" else None
    part, gate = gate.part or (LATEST if timeline else EVERY), replace(gate, column=drift.column)
    if part == EVERY:
        yield from (replace(gate, part=name, every=True) for name in drift.rows)
    elif part == LATEST and timeline:
        yield replace(gate, part=list(timeline.spans)[-1], latest=True)
    else:
        yield replace(gate, part=named(part, [*drift.reference, *drift.rows], drift.between, setting))
