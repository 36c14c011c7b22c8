"""The rows of each value of a column, such as groups, folds or periods, measured one beside the other."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
from msgspec.structs import replace

from reportgen.contract.registry import metric_key, task_of
from reportgen.contract.rows import BootstrapBudget, Column, Predicted, Rows, design_of
from reportgen.results.evaluation import Evaluated
from reportgen.settings.analysis import AnalysisSettings
from reportgen.stats.arrays import Codes
from reportgen.stats.chunks import CHUNK, batches, in_parallel, spans
from reportgen.study.computing import with_computed_metrics
from reportgen.study.gates import parse_gates


def measure(rows: Rows[Evaluated], options: AnalysisSettings, repeats: float = 1) -> Evaluated:
    """Returns metrics with intervals, and no more. `repeats` is as in `Design`."""
    return _measure_each([rows], options, repeats)[0]


def _measure_each(
    parts: Sequence[Rows[Evaluated]], options: AnalysisSettings, repeats: float
) -> list[Evaluated]:
    """Returns `measure` for each of some parts, all at once if their task can do that."""
    task, designed = task_of(parts[0]), [(rows, design_of(rows, repeats)) for rows in parts]
    if task.measure_parts:
        results = task.measure_parts(designed, options)
    else:
        results = [task.measure(rows, design, options) for rows, design in designed]
    return [
        with_computed_metrics(result, rows, design, options.seed)
        for result, (rows, design) in zip(results, designed, strict=True)
    ]


def measure_by(
    rows: Rows[Evaluated], column: Column, options: AnalysisSettings, repeats: float = 1
) -> dict[str, Evaluated]:
    """Returns `measure` for the rows of each value of a column, in its display order."""
    parts = rows_by(column)
    whole = sharing_budget(bare(rows), len(parts), options)
    if rows.budget.size > 1:  # a comparison prints less about the parts of its models
        budget = replace(whole.budget, shown="none" if column is rows.fold else "ranking")
        whole = replace(whole, budget=budget)
    codes = list(parts)

    def measured(batch: slice) -> list[Evaluated]:
        taken = [whole.take(parts[code].astype(np.intp)) for code in codes[batch]]
        return _measure_each(taken, options, repeats)

    results = chain.from_iterable(in_parallel(measured, batches(len(codes), rows.size), rows.size))
    return {
        column.values[code]: replace(result, coordinates=column.coordinates_of(code))
        for code, result in zip(codes, results, strict=True)
    }


def rows_by(column: Column) -> dict[int, Codes]:
    """Returns the rows of each code that has any."""
    count, width = len(column.values), np.min_scalar_type(len(column.codes))

    def divided(rows: slice) -> list[Codes]:
        # A stable sort of narrow integers is a radix sort.
        codes = column.codes[rows].astype(np.min_scalar_type(count))
        order = (np.argsort(codes, kind="stable") + rows.start).astype(width)
        return np.split(order, np.bincount(codes, minlength=count).cumsum()[:-1])

    parts = map(np.concatenate, zip(*in_parallel(divided, spans(len(column.codes), 8 * CHUNK)), strict=True))
    return {code: part for code, part in enumerate(parts) if len(part)}


def bare(rows: Predicted) -> Predicted:
    """Returns the rows without the columns that no part has a use for."""
    unused: dict[str, Any] = {
        "groups": (),
        "samples": None,
        "lines": None,
        "features": None,
        "monitored": None,
        "carried": {},
    }
    if not rows.parts_need_dates:
        unused["dates"] = None
    return replace(rows, ids=rows.ids if rows.fold else None, **unused)


def sharing_budget(rows: Predicted, size: int, options: AnalysisSettings) -> Predicted:
    """Returns the rows as one of `size` sets that share a bootstrap budget, within any shared already."""
    asked = {gate.metric for gate in parse_gates(options.require, ("diff",))}
    asked |= {metric_key(options.metric)} if options.metric else set()
    return replace(rows, budget=BootstrapBudget(rows.budget.size * size, rows.budget.asked | asked))
