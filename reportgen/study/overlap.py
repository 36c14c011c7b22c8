"""Subjects of a held-out sample that the training sample also has."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reportgen.contract.registry import task_of
from reportgen.contract.rows import Rows
from reportgen.results.samples import Overlap
from reportgen.stats.design import id_numbers

# A row counter keeps at least this share of its numbers after incomplete rows are dropped.
_COUNTER_DENSITY = 0.8
_LAST_NUMBER = re.compile(r"(\d{1,18})\D*$")


def overlap_of(training: Rows[Any], sample: Rows[Any]) -> Overlap | None:
    """Returns the clusters that the two share, or else the ids. None where no column names the subjects."""
    later = _is_later(sample, training)
    of_clusters = None
    if training.cluster and sample.cluster:
        subjects = sample.cluster.codes
        shared = np.isin(_subject_keys(sample, subjects), _subject_keys(training, training.cluster.codes))
        of_clusters = Overlap("cluster", _count_distinct(subjects[shared]), _count_distinct(subjects), later)
        if of_clusters.shared:
            return of_clusters
    if training.ids is None or sample.ids is None:
        return of_clusters
    subjects = id_numbers(sample.ids)
    keys, training_keys = _subject_keys(sample, subjects), _subject_keys(training, id_numbers(training.ids))
    shared = np.isin(keys, training_keys)
    counters = shared.any() and _has_counter(sample, keys) and _has_counter(training, training_keys)
    if counters and not _are_copies(sample, keys, training, training_keys):
        return of_clusters or Overlap("counter", 0, _count_distinct(subjects), later)
    return Overlap("id", _count_distinct(subjects[shared]), _count_distinct(subjects), later)


def _count_distinct(values: NDArray[Any]) -> int:
    return len(np.unique(values))


def _subject_keys(rows: Rows[Any], subjects: NDArray[Any]) -> NDArray[Any]:
    """Returns a number for each subject in each fold, since a fold trains on the subjects of the others."""
    if rows.fold is None:
        return subjects
    folds = np.uint64(len(rows.fold.values))
    keys: NDArray[Any] = subjects.astype(np.uint64) * folds + rows.fold.codes.astype(np.uint64)
    return keys


def _is_later(sample: Rows[Any], training: Rows[Any]) -> bool:
    """Whether all of the sample is dated after all of the training rows."""
    if sample.dates is None or training.dates is None:
        return False
    return bool(sample.dates.times.min() > training.dates.times.max())


def _has_counter(rows: Rows[Any], keys: NDArray[Any]) -> bool:
    """Whether the ids only number the rows from the start, as 0, 1, 2 or img_1.png, img_2.png do."""
    ids = rows.ids
    if ids is None or _count_distinct(keys) < len(keys):
        return False
    size = np.bincount(rows.fold.codes).max() if rows.fold else rows.size
    highest = size / _COUNTER_DENSITY + 1
    if ids.dtype.kind != "U":
        return bool(ids.max() <= highest)
    numbers = map(_LAST_NUMBER.search, ids)
    return all(number and int(number[1]) <= highest for number in numbers)


def _are_copies(
    sample: Rows[Any], keys: NDArray[Any], training: Rows[Any], training_keys: NDArray[Any]
) -> bool:
    """Whether every two rows with one key have the same truth and the same answer."""
    _, rows, training_rows = np.intersect1d(keys, training_keys, assume_unique=True, return_indices=True)
    tracked = task_of(sample).monitoring.tracked
    held_out, trained = tracked(sample), tracked(training)
    agreements = [
        np.allclose(values[rows], training_values[training_rows], rtol=1e-4, atol=0)
        for values, training_values in ((held_out.truth, trained.truth), (held_out.answers, trained.answers))
        if values is not None and training_values is not None
    ]
    return bool(agreements) and all(agreements)
