"""Every other column, between the samples and between the periods of a result."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from reportgen.contract.checks import Case, Checks
from reportgen.contract.rows import Column, Feature, Rows, take_rows
from reportgen.errors import InputError
from reportgen.results.base import Finding, Params
from reportgen.results.drift import Drift, FeatureDrift
from reportgen.results.evaluation import Evaluation
from reportgen.stats.arrays import Codes
from reportgen.stats.chunks import in_parallel
from reportgen.stats.design import id_numbers
from reportgen.study.drift.homogeneity import Side
from reportgen.study.drift.movement import Comparison, feature_drift
from reportgen.study.parts import rows_by
from reportgen.study.periods.calendar import Calendar
from reportgen.study.periods.drift import FEWEST_ROWS
from reportgen.study.shift import psi_band

CHECKS = Checks()


class _Division(NamedTuple):
    """Rows with and without a truth, end to end, divided into samples or periods."""

    between: Literal["period", "sample"]
    pieces: list[Rows[Any]]
    column: Column
    reference: tuple[str, ...]


def drift_of(
    whole: Rows[Any],
    headline: Rows[Any],
    calendar: Calendar | None,
    result: Evaluation,
    repeats: float,
    min_group: int,
) -> tuple[Drift, ...]:
    """Returns the drift between the samples of `whole`, and between the periods of its `headline` sample."""
    if whole.monitored is None:
        return ()
    divisions = []
    if whole.samples and (summary := result.sample_summary):
        pieces = _with_pending(whole)
        codes = np.concatenate([piece.samples.column.codes for piece in pieces if piece.samples])
        column = replace(whole.samples.column, codes=codes)
        divisions.append(_Division("sample", pieces, column, (summary.reference,)))
    if calendar and (timeline := result.timeline):
        pieces = _with_pending(headline)
        codes = np.concatenate([calendar.codes, calendar.pending_codes])
        column = Column(timeline.column, tuple(timeline.spans), codes)
        divisions.append(_Division("period", pieces, column, timeline.reference))
    if not divisions:
        raise InputError("drift.errors.nothing_to_compare")
    fewest = max(FEWEST_ROWS, min_group)
    sides = [_sides(division) for division in divisions]
    compared = [
        {name: part for name, part in parts.items() if min(part.n, reference.n) >= fewest}
        for reference, parts in sides
    ]
    tests = len(whole.monitored) * sum(map(len, compared))
    return tuple(
        Drift(
            division.between,
            division.column.name,
            division.reference,
            reference.n,
            fewest,
            rows={name: part.n for name, part in parts.items()},
            features=_ranked(division.pieces, Comparison(reference, large, tests, repeats, min_group)),
            passed_over=whole.unused_columns - len(whole.monitored),
        )
        for division, (reference, parts), large in zip(divisions, sides, compared, strict=True)
    )


def _with_pending(rows: Rows[Any]) -> list[Rows[Any]]:
    """Returns the rows, and then those that have no truth yet if there are any."""
    return [rows] if rows.pending is None else [rows, rows.pending]


def _joined(arrays: Sequence[NDArray[Any] | None]) -> NDArray[Any] | None:
    """Returns the arrays end to end, or None if there are none."""
    present = [array for array in arrays if array is not None]
    return np.concatenate(present) if present else None


def _subjects(rows: Rows[Any]) -> NDArray[Any] | None:
    """Returns a number for each row's cluster or id, if a column gives those."""
    if rows.cluster:
        return rows.cluster.codes
    return id_numbers(rows.ids) if rows.ids is not None and rows.fold else None


def _sides(division: _Division) -> tuple[Side, dict[str, Side]]:
    """Returns the reference, and each other sample or period. Rows of no weight are in none."""
    pieces, names = division.pieces, division.column.values
    counts = _joined([piece.counts for piece in pieces])
    weights = _joined([piece.weights for piece in pieces])
    subjects = _joined([_subjects(piece) for piece in pieces])

    def side(rows: Codes) -> Side:
        rows = rows if weights is None else rows[weights[rows] > 0]
        clusters = None if subjects is None else np.unique(subjects[rows], return_inverse=True)[1]
        row_counts = None if counts is None else counts[rows].astype(np.float64)
        return Side(rows, row_counts, take_rows(weights, rows), clusters)

    parts = {names[code]: rows for code, rows in rows_by(division.column).items()}
    reference = np.concatenate([parts.pop(name) for name in division.reference])
    return side(reference), {name: side(rows) for name, rows in parts.items()}


def _ranked(pieces: Sequence[Rows[Any]], comparison: Comparison) -> tuple[FeatureDrift, ...]:
    """Returns each column's drift: those that drifted first, and then by their largest PSI."""
    if not comparison.parts:
        return ()
    columns = list(zip(*(piece.monitored or () for piece in pieces), strict=True))
    drifts = in_parallel(
        lambda column: feature_drift(_end_to_end(column), comparison), columns, pieces[0].size
    )
    return tuple(sorted(drifts, key=lambda drift: (not drift.drifted_in, -drift.parts[drift.peak].psi)))


def _end_to_end(pieces: Sequence[Feature]) -> Feature:
    """Returns one column's values in all the pieces of rows, joined."""
    first, values = pieces[0], [piece.values for piece in pieces]
    joined: NDArray[Any] = np.concatenate([one.codes if isinstance(one, Column) else one for one in values])
    if isinstance(first.values, Column):
        return replace(first, values=replace(first.values, codes=joined))
    return replace(first, values=joined)


@CHECKS.declare("features_drifted", topic="data", applies=lambda result: result.drift)
def _features_drifted(case: Case[Evaluation]) -> Iterator[Finding]:
    """Yields one finding for all the columns, with the figures of the one that moved most."""
    drifted = [(drift, feature) for drift in case.result.drift for feature in drift.drifted]
    if not drifted:
        return
    drifted.sort(key=lambda pair: -pair[1].parts[pair[1].peak].psi)
    drift, worst = drifted[0]
    columns, psi = list(dict.fromkeys(feature.column for _, feature in drifted)), worst.parts[worst.peak].psi
    params: Params = {"columns": columns, "count": len(columns), "feature": worst.column}
    params |= {"part": worst.peak, "psi": psi, "variant": drift.between}
    yield Finding("features_drifted", "warning" if psi_band(psi) == "large" else "info", params)
