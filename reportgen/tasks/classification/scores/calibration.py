"""Whether probabilities mean what they say, and how often the true class is among the likeliest few."""

from collections.abc import Callable
from itertools import pairwise
from math import pi, sqrt
from typing import Any

import numpy as np
from msgspec.structs import replace

from reportgen.predictions import Floats, Predictions
from reportgen.results.audit import Calibration, CalibrationBin
from reportgen.results.base import Estimate
from reportgen.stats.chunks import dot, in_parallel, spans
from reportgen.stats.design import Design
from reportgen.stats.distributions import Z
from reportgen.stats.intervals import (
    as_count,
    as_counts,
    effective_rows,
    estimate,
    shares,
    spread,
    undefined,
    worth,
)
from reportgen.tasks.classification.measure import Measured
from reportgen.tasks.classification.metrics.of_scores import TOP_K
from reportgen.tasks.classification.scores.cuts import MANY_ROWS
from reportgen.tasks.classification.scores.logistic import Fit, calibration_fits, log_odds
from reportgen.tasks.classification.scores.ranking import focus_class
from reportgen.tasks.classification.scores.rowwise import rank_of_truth, score_of
from reportgen.tasks.classification.scores.sweep import Side, Sweep, sweep_of

BINS = 10
_HISTOGRAM_BINS = 40


def calibrate(predictions: Predictions, measured: Measured) -> tuple[Calibration | None, dict[str, Estimate]]:
    """Of the positive class's probability with two classes, and of the predicted class's with more."""
    scores, design, focus = predictions.scores, measured.design, focus_class(predictions)
    if scores is None or scores.kind == "raw" or predictions.multilabel:
        return None, {}
    if focus is not None and measured.ranked.sweep is not None:
        label, sweep = predictions.classes[focus], measured.ranked.sweep
        return _calibration(label, sweep, scores.by_class[focus], lambda: predictions.truth == focus, design)
    confidence, predicted = scores.confidence, predictions.predicted
    if focus is not None or predicted is None:
        return None, {}
    if confidence is None:
        if not set(np.flatnonzero(np.bincount(predicted))) <= set(scores.by_class):
            return None, {}
        parts = in_parallel(lambda rows: score_of(scores.by_class, predicted, rows), spans(design.rows))
        confidence = np.concatenate(parts)
    right = predictions.truth == predicted
    return _calibration(None, sweep_of(confidence, right, design), confidence, lambda: right, design)


def _calibration(
    label: str | None, sweep: Sweep, probability: Floats, outcome: Callable[[], Any], design: Design
) -> tuple[Calibration, dict[str, Estimate]]:
    def residuals(by_log_odds: bool) -> Any:
        missed = outcome() - probability
        if by_log_odds:
            missed *= log_odds(probability.clip(1e-6, 1 - 1e-6))
        return missed - dot(design.mass, missed) / design.total

    inflation = design.inflation(lambda: residuals(False))
    bins = _bins(sweep, inflation)
    expected = sum(part.expected * part.count for part in bins)
    slope, intercept = calibration_fits(sweep)
    metrics = {
        "ece": _ece(bins, sweep.total),
        "calibration_slope": _wald(slope, max(inflation, design.inflation(lambda: residuals(True)))),
        "calibration_intercept": _wald(intercept, inflation),
        "observed_expected": _observed_expected(sweep, expected, inflation),
    }
    histogram = sum(-np.diff(side.mass_from(_cuts(side, _HISTOGRAM_BINS))) for side in sweep.sides)
    return Calibration(
        label,
        BINS,
        _blurred(bins, inflation),
        as_counts(histogram),
        as_count(sweep.positives.total),
        expected,
    ), metrics


def _cuts(side: Side, bins: int) -> Any:
    """Where each bin starts. A bin holds its upper edge, as in scikit-learn."""
    return np.concatenate(
        [[0], np.searchsorted(side.scores, np.arange(1, bins) / bins, "right"), [len(side)]]
    )


def _bins(sweep: Sweep, inflation: float) -> tuple[CalibrationBin, ...]:
    def sums(side: Side) -> Floats:
        cuts = _cuts(side, BINS)
        parts = [slice(*ends) for ends in pairwise(cuts)]
        scores = [dot(None if side.mass is None else side.mass[part], side.scores[part]) for part in parts]
        return np.array([-np.diff(side.mass_from(cuts)), -np.diff(side.square_from(cuts)), scores])

    positives = sums(sweep.positives)
    mass, square, expected = positives + sums(sweep.negatives)
    observed = shares(
        positives[0], mass, effective_rows(positives[0], mass, positives[1], square) / inflation
    )
    return tuple(
        CalibrationBin(i / BINS, (i + 1) / BINS, as_count(mass[i]), float(expected[i] / mass[i]), observed[i])
        for i in range(BINS)
        if mass[i]
    )


def _blurred(bins: tuple[CalibrationBin, ...], inflation: float) -> tuple[CalibrationBin, ...]:
    """The mean of a few rows is as good as their scores, and the others' exact means would leave it over."""
    few = [worth(part.observed) * inflation < MANY_ROWS - 1e-6 for part in bins]
    if not any(few):
        return bins
    return tuple(
        replace(part, expected=round(part.expected, 2) if small else float(f"{part.expected:.4g}"))
        for part, small in zip(bins, few, strict=True)
    )


def _ece(bins: tuple[CalibrationBin, ...], total: float) -> Estimate:
    """Noise alone gives an ECE above zero, so the lower limit takes off as much as noise could add."""
    value, errors = 0.0, []
    for part in bins:
        share, rows, observed = part.count / total, worth(part.observed), spread(part.observed)[0]
        value += share * abs(observed - part.expected)
        smoothed = (observed * rows + 2) / (rows + 4)
        errors.append(share * sqrt(smoothed * (1 - smoothed) / rows))
    se = sqrt(sum(error**2 for error in errors))
    noise = sqrt(2 / pi) * sum(errors) + Z * sqrt(1 - 2 / pi) * se
    return estimate(value, (value - noise, value + Z * se), "ece_bound", total, (0, 1))


def _wald(fit: Fit | None, inflation: float) -> Estimate:
    if fit is None:
        return undefined("no_fit")
    se = sqrt(fit.variance * inflation)
    return estimate(fit.value, (fit.value - Z * se, fit.value + Z * se), "wald", fit.n, se=se)


def _observed_expected(sweep: Sweep, expected: float, inflation: float) -> Estimate:
    if expected < 1e-300:
        return undefined("none_expected", 0)
    positives, negatives = sweep.sides
    square = positives.total_square + negatives.total_square
    rows = effective_rows(positives.total, sweep.total, positives.total_square, square) / inflation
    value, low, high = (
        x * sweep.total / expected for x in spread(*shares(positives.total, sweep.total, rows))
    )
    return estimate(value, (low, high), "wilson", sweep.total)


def top_k(predictions: Predictions, design: Design) -> dict[str, Estimate]:
    scores, classes = predictions.scores, len(predictions.classes)
    if scores is None or predictions.multilabel or len(scores.by_class) < max(classes, 3):
        return {}
    ranks = np.concatenate(
        in_parallel(lambda rows: rank_of_truth(scores.by_class, predictions.truth, rows), spans(design.rows))
    )

    def share(hit: Any) -> Estimate:
        hits = dot(design.mass, hit)
        rows = effective_rows(hits, design.total, dot(design.square, hit), design.total_square)
        return shares(hits, design.total, rows / design.inflation(lambda: hit - hits / design.total))[0]

    return {key: share(ranks < k) for k, key in TOP_K.items() if k < classes}
