"""Everything about one model, whatever its task."""

import dataclasses
from functools import partial

import numpy as np
from msgspec.structs import replace

from reportgen.predictions import Codes, Column, Rows
from reportgen.results.evaluation import Evaluated
from reportgen.settings.analysis import AnalysisSettings
from reportgen.stats.chunks import in_parallel
from reportgen.stats.design import design_of
from reportgen.study.checks import CHECKS
from reportgen.study.folds import repeats_of, summarise, unseen_repeats
from reportgen.study.gates import check_gates, estimate_for, parse_gates
from reportgen.study.groups import disparities
from reportgen.study.pooling import with_small_groups_pooled, withheld
from reportgen.tasks.checks import Case, findings_of
from reportgen.tasks.registry import task_of


def evaluate_predictions(rows: Rows[Evaluated], options: AnalysisSettings) -> Evaluated:
    """With folds, the figures at the top are those of all the folds' rows together."""
    task, gates, repeats = task_of(rows), parse_gates(options.require), repeats_of(rows)
    rows, unseen = with_small_groups_pooled(rows, options.min_group), unseen_repeats(rows, repeats)
    result: Evaluated = task.measure_in_full(rows, design_of(rows, unseen), options)
    groups = {column.name: measure_by(rows, column, options, unseen) for column in rows.groups}
    result = replace(result, groups=groups, disparities=disparities(result, groups), source=rows.source)
    if rows.fold:
        folds = measure_by(rows, rows.fold, options)
        kept = {name: withheld(fold, options.min_group) for name, fold in folds.items()}
        result = replace(result, folds=kept, fold_summary=summarise(folds, repeats))
    findings = findings_of(Case(result, rows, options), [*CHECKS, *task.checks])
    return replace(result, findings=findings, gates=check_gates(gates, partial(estimate_for, result)))


def measure(rows: Rows[Evaluated], options: AnalysisSettings, repeats: float = 1) -> Evaluated:
    """Metrics with intervals, and no more. `repeats` is as in `Design`."""
    result: Evaluated = task_of(rows).measure(rows, design_of(rows, repeats), options)
    return result


def measure_by(
    rows: Rows[Evaluated], column: Column, options: AnalysisSettings, repeats: float = 1
) -> dict[str, Evaluated]:
    """`measure` for the rows of each value of a column, in its display order."""
    whole = dataclasses.replace(rows, groups=(), lines=None, ids=rows.ids if rows.fold else None)
    # A stable sort of narrow integers is a radix sort.
    order = np.argsort(column.codes.astype(np.min_scalar_type(len(column.values))), kind="stable")
    parts: list[Codes] = np.split(order, np.cumsum(np.bincount(column.codes))[:-1])
    codes = [code for code, part in enumerate(parts) if len(part)]

    def measured(code: int) -> Evaluated:
        found = measure(whole.take(parts[code]), options, repeats)
        return replace(found, coordinates=column.coordinates_of(code))

    found = in_parallel(measured, codes, len(order))
    return {column.values[code]: own for code, own in zip(codes, found, strict=True)}
