"""Training, test and other samples of one model, which are never pooled."""

from collections.abc import Mapping
from typing import Any, get_args

import numpy as np
from msgspec.structs import replace

from reportgen.contract.registry import default_keys, task_of
from reportgen.contract.rows import Predicted, Rows
from reportgen.errors import InputError
from reportgen.results.coordinates import SampleKind
from reportgen.results.evaluation import Evaluation
from reportgen.results.samples import SampleStanding, SampleSummary
from reportgen.settings.analysis import AnalysisSettings
from reportgen.stats.differences import unpaired_difference
from reportgen.study.naming import named
from reportgen.study.overlap import overlap_of
from reportgen.study.pooling import with_small_groups_pooled
from reportgen.study.shift import shift_of


def headline_rows(rows: Predicted, options: AnalysisSettings) -> Predicted:
    """Returns the rows that a result is about, as they are measured. Models are paired on these."""
    return settled(rows, options)[1]


def settled(rows: Predicted, options: AnalysisSettings) -> tuple[Predicted, Predicted]:
    """Returns all the rows and those of the headline sample, with any threshold that a sample chooses."""
    task = task_of(rows)
    if options.threshold_from is not None:
        if task.samples.with_threshold_from is None:
            raise InputError("analysis.errors.threshold_needs_score")
        codes = _sample_codes(rows)
        name = named(options.threshold_from, codes, "sample", f"--threshold-from {options.threshold_from}")
        rows = task.samples.with_threshold_from(rows, _sample_rows(rows, codes[name]), name, options)
    if rows.samples and options.mistakes and rows.lines is None:
        rows = replace(rows, lines=np.arange(1, rows.size + 1))
    headline = _sample_rows(rows, rows.samples.headline) if rows.samples else rows
    if rows.samples and headline.weights is not None and not headline.weights.any():
        name = rows.samples.column.values[rows.samples.headline]
        raise InputError("report.errors.weightless_sample", name=name)
    headline = task.samples.settled(replace(headline, pending=rows.pending), headline)
    whole = task.samples.settled(rows, headline) if rows.samples else headline
    return whole, with_small_groups_pooled(headline, options.min_group)


def _sample_codes(rows: Rows[Any]) -> dict[str, int]:
    """Returns the code of each sample that has rows, by name."""
    if rows.samples is None:
        return {}
    column = rows.samples.column
    return {column.values[code]: code for code in np.flatnonzero(np.bincount(column.codes)).tolist()}


def _sample_rows(rows: Predicted, code: int) -> Predicted:
    assert rows.samples is not None
    return rows.take(np.flatnonzero(rows.samples.column.codes == code))


def _training_rows(rows: Predicted) -> Predicted | None:
    """Returns the rows of every training sample. None if there are none, or nothing names their subjects."""
    assert rows.samples is not None
    if rows.ids is None and rows.cluster is None:
        return None
    is_training = np.array([kind == "train" for kind in rows.samples.kinds])[rows.samples.column.codes]
    return rows.take(np.flatnonzero(is_training)) if is_training.any() else None


def summary_of(rows: Rows[Any], measured: Mapping[str, Evaluation]) -> SampleSummary:
    """Returns how each sample compares with the reference: its shift, change and overlap."""
    if rows.samples and rows.samples.ids is not None:
        rows = replace(rows, ids=rows.samples.ids)
    assert rows.samples is not None
    task, column, codes = task_of(rows), rows.samples.column, _sample_codes(rows)
    kinds = {name: rows.samples.kinds[codes[name]] for name in measured}
    reference = min(kinds, key=lambda name: get_args(SampleKind).index(kinds[name]))
    headline = column.values[rows.samples.headline]
    keys = [
        key
        for key in (*task.samples.steady_metrics, *default_keys(measured[headline]))
        if key in measured[headline].metrics
    ]
    metric = next((key for key in keys if measured[headline].metrics[key].value is not None), keys[0])
    reference_rows, before = _sample_rows(rows, codes[reference]), measured[reference]

    training = _training_rows(rows)

    def standing(name: str, result: Evaluation) -> SampleStanding:
        if name == reference or 0 in (result.total_weight, before.total_weight):
            return SampleStanding(kinds[name])
        sample = _sample_rows(rows, codes[name])
        shift = None
        if task.samples.binned:
            shift = shift_of(*task.samples.binned(reference_rows, sample), before.n, result.n)
        new, old = result.metrics.get(metric), before.metrics.get(metric)
        return SampleStanding(
            kinds[name],
            psi=shift.scores if shift else None,
            truth_psi=shift.classes if shift else None,
            change=unpaired_difference(new, old) if new and old else None,
            overlap=overlap_of(training, sample) if training and kinds[name] != "train" else None,
        )

    standings = {name: standing(name, result) for name, result in measured.items()}
    return SampleSummary(column.name, headline, reference, metric, standings)
