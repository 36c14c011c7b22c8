"""Cross-validation: how often each row was tested, and how the metrics spread across the folds."""

import re
from collections.abc import Mapping, Sequence
from math import sqrt
from statistics import fmean
from typing import Any, Literal, NamedTuple

import numpy as np

from reportgen.contract.rows import Column, Rows
from reportgen.results.base import Estimate
from reportgen.results.comparison import CorrectedT
from reportgen.results.evaluation import Evaluation
from reportgen.results.folds import FoldSummary
from reportgen.stats.design import id_numbers
from reportgen.stats.distributions import t_critical
from reportgen.stats.intervals import Limits, estimate
from reportgen.stats.means import StandardError, student_limits

_NUMBERED = re.compile(r"([^\W\d_]*)[\W_]*(\d+)")
_REPEAT = re.compile(r"(?i)rep|run|ulang|seed|iter|trial|^r\b")
_FOLD = re.compile(r"(?i)fold|lipat|split|^[fk]\b")
_NO_SPREAD = 1e-12  # against the size of the values


class Repeats(NamedTuple):
    times: float = 1
    source: Literal["ids", "names"] | None = None
    test_to_train: float | None = None


def repeats_of(predictions: Rows[Any]) -> Repeats:
    """Returns how often each subject was tested, from the ids or else from the folds' names."""
    fold, ids = predictions.fold, predictions.ids
    if fold is None:
        return Repeats()
    if ids is not None and (np.diff(np.sort(numbers := id_numbers(ids))) == 0).any():
        distinct, subjects = np.unique(numbers, return_inverse=True)
        tests = len(np.unique(subjects * len(fold.values) + fold.codes))
        if tests > len(distinct):
            return Repeats(tests / len(distinct), "ids", predictions.test_to_train)
    times = _named_repeats(fold)
    return Repeats(times, "names" if times > 1 else None, predictions.test_to_train)


def unseen_repeats(predictions: Rows[Any], repeats: Repeats) -> float:
    """Returns what the number of rows must be divided by, where no clusters tie the repeats together."""
    return repeats.times if repeats.source == "names" and predictions.cluster is None else 1


def _named_repeats(fold: Column) -> int:
    """Returns the number of repeats that names such as Fold1.Rep2, or two fold columns, show."""
    columns = [coordinate.column for coordinate in fold.coordinates_of(0)]
    if len(columns) == 2:
        parts = [[str(coordinate.value) for coordinate in place] for place in fold.coordinates]
        words = [f"{column} {value}" for column, value in zip(columns, parts[0], strict=True)]
    else:
        matches = [_NUMBERED.findall(value) for value in fold.values]
        words, parts = [word for word, _ in matches[0]], [[number for _, number in name] for name in matches]
    if any(len(name) != 2 for name in parts):
        return 1
    sizes = [len(set(part)) for part in zip(*parts, strict=True)]
    for place, word in enumerate(words):
        if _REPEAT.search(word):
            return sizes[place]
    for place, word in enumerate(words):
        if _FOLD.search(word) and not _FOLD.search(words[1 - place]):
            return sizes[1 - place]
    # Of two columns with unknown names either may be the repeat, and the larger is the safer guess.
    return max(sizes) if len(columns) == 2 else 1


def ratio_of_test_to_train(evaluation: Evaluation) -> float | None:
    """Returns a fold's test rows over its training rows: the splitter's ratio, or else that of k-fold.

    None where every fold tests all the subjects, so that none is left to train on.
    """
    summary = evaluation.fold_summary
    if summary and summary.test_to_train is not None:
        return summary.test_to_train
    # A fold tests 1/k of the subjects and trains on the rest, however often the whole is repeated.
    k = len(evaluation.folds) / (summary.repeats if summary else 1)
    return 1 / (k - 1) if k > 1 + 1e-9 else None


def allowing_for_folds(
    pooled: Estimate, evaluation: Evaluation, values: Sequence[float | None], within: Limits
) -> Estimate:
    """Returns the pooled interval, widened to hold Nadeau and Bengio's from the `values` of the folds.

    Where some fold has no value, it grows by as much as their correction adds to the variance.
    """
    if pooled.value is None or pooled.low is None or pooled.high is None:
        return pooled
    value, known = pooled.value, [fold_value for fold_value in values if fold_value is not None]
    ratio = ratio_of_test_to_train(evaluation) or 1
    if len(known) == len(values):
        margin = t_critical(len(known) - 1) * _deviation(known) * sqrt(1 / len(known) + ratio)
        centres = value, fmean(known)
        limits = min(pooled.low, min(centres) - margin), max(pooled.high, max(centres) + margin)
    else:
        growth = sqrt(2 + ratio)
        limits = value - (value - pooled.low) * growth, value + (pooled.high - value) * growth
    return estimate(value, limits, "corrected_t", pooled.n or 0, within)


def summarise(folds: Mapping[str, Evaluation], repeats: Repeats) -> FoldSummary:
    """Returns each metric's mean and standard deviation across the folds."""
    values: dict[str, list[float]] = {}
    for fold in folds.values():
        for key, fold_estimate in fold.metrics.items():
            if fold_estimate.value is not None:
                values.setdefault(key, []).append(fold_estimate.value)
    return FoldSummary(
        {key: fmean(by_fold) for key, by_fold in values.items()},
        {key: _deviation(by_fold) for key, by_fold in values.items() if len(by_fold) > 1},
        *repeats,
    )


def _deviation(values: Sequence[float]) -> float:
    """Returns the sample standard deviation, which is exactly 0 for equal values."""
    return float(np.std(np.subtract(values, values[0]), ddof=1))


def corrected_t(a: Evaluation, b: Evaluation, key: str) -> CorrectedT | None:
    """Returns the test of two models with the same folds.

    None where a fold lacks the metric or the differences do not vary.
    """
    differences, size = [], 0.0
    for name, fold in a.folds.items():
        one, other = (side.metrics.get(key, Estimate(None)).value for side in (fold, b.folds[name]))
        if one is None or other is None:
            return None
        differences.append(one - other)
        size = max(size, abs(one), abs(other))
    folds = len(differences)
    ratio = ratio_of_test_to_train(a)
    if ratio is None or folds < 2 or (sd := _deviation(differences)) <= _NO_SPREAD * size:
        return None
    mean = fmean(differences)
    se = sd * sqrt(1 / folds + ratio)
    error = StandardError(se, folds - 1)
    p = error.p_value(mean)
    return CorrectedT(
        folds, ratio, Estimate(mean, *student_limits(mean, error), "corrected_t", se), sd, mean / se, p, p
    )
