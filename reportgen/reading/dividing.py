"""Rows that were read together and must not be evaluated together: runs, samples, and rows without truth."""

from typing import Any

import numpy as np
from msgspec.structs import replace

from reportgen.contract.rows import Rows
from reportgen.errors import InputError
from reportgen.reading import limits
from reportgen.reading.declared import joined_by_id
from reportgen.reading.readers import reader_of
from reportgen.reading.values.columns import rows_in
from reportgen.reading.values.data import PENDING, SCENARIO
from reportgen.reading.values.dataset import Dataset
from reportgen.reading.values.groups import crossed_scenarios
from reportgen.results.base import Note


def runs_of(model: Rows[Any], dataset: Dataset, is_one_of_several: bool) -> list[Rows[Any]]:
    """Returns a model's finished rows: of each run of --scenario, or else all of them as one run."""
    runs = []
    for run in _divided(model, dataset):
        predictions = reader_of(model.task).prediction_fingerprints(run)
        name = f"{model.name} / {run.name}" if run.scenario and is_one_of_several else run.name
        run = replace(run, name=name, source=replace(run.source, predictions=predictions))
        runs.append(joined_by_id(run, dataset.file))
    return runs


def _divided(model: Rows[Any], dataset: Dataset) -> list[Rows[Any]]:
    """Returns the rows of each run, with those that have no truth yet set aside."""
    pending, keep_case = dataset.divisions.get(PENDING), dataset.options.keep_case
    if SCENARIO not in dataset.divisions:
        is_whole = pending is None and model.samples is None
        return [model if is_whole else _with_fingerprint(_without_pending(model, pending), keep_case)]
    column = crossed_scenarios(dataset, dataset.divisions)
    if len(column.values) > limits.MODELS:
        raise InputError("reading.errors.many_models", count=len(column.values), limit=limits.MODELS)
    order = np.argsort(column.codes, kind="stable")
    runs = []
    for code, rows in enumerate(np.split(order, np.cumsum(np.bincount(column.codes))[:-1])):
        scenario = {place.column: str(place.value) or "–" for place in column.coordinates_of(code)}
        run = _without_pending(model.take(rows), None if pending is None else pending[rows])
        source = run.source
        if source.rows_read == model.size:  # none were left out, so each run has just its own
            source = replace(source, rows_read=len(rows))
        run = replace(run, name=" / ".join(scenario.values()), scenario=scenario, source=source)
        runs.append(_with_fingerprint(run, keep_case))
    return runs


def _without_pending(model: Rows[Any], pending: Any) -> Rows[Any]:
    """Returns the model with the rows that have no truth yet moved to its `pending`."""
    if pending is None or not pending.any():
        return model
    count = rows_in(pending, model.counts)
    source = replace(model.source, notes=(*model.source.notes, Note("pending", {"rows": count})))
    if pending.all():
        raise InputError("reading.errors.all_dropped", file=model.name)
    return replace(
        model.take(np.flatnonzero(~pending)), pending=model.take(np.flatnonzero(pending)), source=source
    )


def _with_fingerprint(model: Rows[Any], keep_case: bool) -> Rows[Any]:
    """Returns the model with the fingerprint of the rows that its headline figures rest on."""
    tested = model
    if samples := model.samples:
        tested = model.take(np.flatnonzero(samples.column.codes == samples.headline))
        if not tested.size:
            raise InputError("reading.errors.all_dropped", file=model.name)
    fingerprint = reader_of(model.task).truth_fingerprint(tested, keep_case=keep_case)
    return replace(model, source=replace(model.source, fingerprint=fingerprint))
