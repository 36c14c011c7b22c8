"""Fingerprints of a classifier's truth and of its outputs."""

from functools import partial

import numpy as np

from reportgen.reading.values.columns import code_type, tally
from reportgen.reading.values.fingerprint import (
    STEP,
    add_by_code,
    digest_of,
    fingerprint_of,
    mixed,
    number_hashes,
    times_counts,
)
from reportgen.stats.arrays import Codes, Floats
from reportgen.stats.chunks import in_parallel, spans
from reportgen.tasks.classification.data import ClassificationData
from reportgen.tasks.classification.reader.multilabel import as_texts


def truth_fingerprint(rows: ClassificationData, *, keep_case: bool) -> str:
    """Returns what identifies the test set, however its classes are coded."""
    truth, labels = rows.truth, list(rows.classes)
    if rows.sets:
        sets = as_texts(rows.sets, truth, labels)
        truth, labels = sets.codes, sets.values
    return fingerprint_of(truth, labels if keep_case else [label.casefold() for label in labels], rows)


def prediction_fingerprints(rows: ClassificationData) -> dict[str, str]:
    """Returns hashes of the scores and of the labels. They ignore the classes' names and order."""
    fingerprints = {}
    if columns := _scores_as_given(rows):
        fingerprints["scores"] = digest_of(in_parallel(partial(_score_sum, rows=rows), columns, rows.size))
    if rows.predicted is not None and rows.source.threshold is None:  # or else an option made the labels
        fingerprints["labels"] = digest_of([_label_sum(rows.predicted, rows)])
    return fingerprints


def _scores_as_given(rows: ClassificationData) -> list[Floats]:
    """Returns the score columns, but for their sign, in a form that --positive and --score-kind keep."""
    scores = rows.scores
    if scores is None:
        return []
    if scores.confidence is not None:
        return [scores.confidence]
    columns = list((scores.by_class | scores.ranked_by).values())
    if any(note.code == "confidence_binary" for note in rows.source.notes):
        return [np.maximum(columns[0], 1 - columns[0])]
    may_be_logits = scores.kind == "raw" and len(columns) > 2 and not rows.multilabel
    if may_be_logits and any(column.min() < 0 or column.max() > 1 for column in columns):
        with np.errstate(over="ignore"):
            odds = np.exp(np.subtract(columns, np.max(columns, axis=0)))
        return list(odds / odds.sum(axis=0))
    return columns


def _score_sum(scores: Floats, rows: ClassificationData) -> int:
    """Returns a hash of which absolute scores occur in each true class."""
    sums = np.zeros(_code_count(rows), np.uint64)
    for span in spans(rows.size, STEP):
        add_by_code(sums, rows.truth[span], times_counts(number_hashes(np.abs(scores[span])), rows, span))
    return int(mixed(sums).sum())


def _label_sum(predicted: Codes, rows: ClassificationData) -> int:
    """Returns a hash of each class's false negatives, true positives and predictions."""
    size = _code_count(rows)
    outcomes = 2 * rows.truth.astype(code_type(2 * size)) + (rows.truth == predicted)
    misses, hits = tally(outcomes, 2 * size, rows.counts).reshape(size, 2).T
    hashes = np.zeros(size, np.uint64)
    for totals in (misses, hits, tally(predicted, size, rows.counts)):
        hashes = mixed(hashes + totals.astype(np.uint64))
    return int(hashes.sum())


def _code_count(rows: ClassificationData) -> int:
    """Returns how many codes the truth and the predictions can have."""
    return len(rows.sets) if rows.sets else len(rows.classes) + len(rows.invalid)
