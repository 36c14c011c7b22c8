"""Whether probabilities mean what they say, and how often the true class is among the likeliest few."""

from collections.abc import Sequence
from math import inf, pi, sqrt
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from reportgen.results.base import Estimate
from reportgen.stats.arrays import Floats
from reportgen.stats.chunks import dot, in_parallel, spans
from reportgen.stats.deciles import TENTHS
from reportgen.stats.design import Design
from reportgen.stats.differences import p_from_interval
from reportgen.stats.distributions import Z
from reportgen.stats.intervals import (
    as_count,
    as_counts,
    effective_n_of,
    effective_rows,
    estimate,
    shares,
    spread,
    undefined,
    wilson,
)
from reportgen.stats.significance import jeffreys_p
from reportgen.tasks.classification.data import ClassificationData
from reportgen.tasks.classification.metrics.of_scores import TOP_K
from reportgen.tasks.classification.results.calibration import Calibration, CalibrationBin, Risk
from reportgen.tasks.classification.scores.bands import ScoredRows, band_rates
from reportgen.tasks.classification.scores.cuts import MANY_ROWS, bound_above
from reportgen.tasks.classification.scores.logistic import CalibrationFits, Fit, calibration_fits, log_odds
from reportgen.tasks.classification.scores.ranking import focus_class
from reportgen.tasks.classification.scores.rowwise import rank_of_truth, score_of
from reportgen.tasks.classification.scores.smooth import smooth_curve
from reportgen.tasks.classification.scores.sweep import Side, Sweep, sweep_of

_OFF_BY = 1.1
BINS = 10
_HISTOGRAM_BINS = 40
_CROWDED = 0.75


class Calibrated(NamedTuple):
    metrics: dict[str, Estimate]
    risk: Risk | None = None
    calibration: Calibration | None = None


class _Judged(NamedTuple):
    """The probabilities whose calibration is judged."""

    label: str | None  # whose they are; None for those of the predicted class
    scored: ScoredRows


class _Binned(NamedTuple):
    bins: tuple[CalibrationBin, ...]  # those that hold rows
    observed: Estimate  # the share of positive rows in all of them


def calibrate(
    parts: Sequence[tuple[ClassificationData, Design, Sweep | None]], in_full: bool
) -> list[Calibrated]:
    """Returns the calibration of each part, which is empty for one that has no probabilities to judge."""
    judged = {place: chosen for place, part in enumerate(parts) if (chosen := _judged(*part, in_full))}
    calibrated = {}
    if scored := [part.scored for part in judged.values()]:
        fits, binned = calibration_fits([part.sweep for part in scored]), _binned(scored, _equal_widths(BINS))
        for (place, part), its_fits, its_bins in zip(judged.items(), fits, binned, strict=True):
            calibrated[place] = _calibrated(part, its_fits, its_bins, in_full)
    return [calibrated.get(place) or Calibrated({}) for place in range(len(parts))]


def _judged(
    predictions: ClassificationData, design: Design, sweep: Sweep | None, in_full: bool
) -> _Judged | None:
    """Returns the positive class's probability with two classes, and the predicted class's with more.

    `sweep` is that of two-class data. Other data needs a sort of its own, which groups and folds are spared.
    """
    scores, focus = predictions.scores, focus_class(predictions)
    if scores is None or scores.kind == "raw" or predictions.multilabel or not design.total:
        return None
    if focus is not None and sweep is not None:
        scored = ScoredRows(sweep, scores.by_class[focus], lambda: predictions.truth == focus, design)
        return _Judged(predictions.classes[focus], scored)
    confidence, predicted = scores.confidence, predictions.predicted
    if focus is not None or predicted is None or not in_full:
        return None
    if confidence is None:
        answered = np.flatnonzero(np.bincount(predicted)[: len(predictions.classes)])
        if not set(answered) <= set(scores.by_class):
            return None
        chunks = in_parallel(lambda rows: score_of(scores.by_class, predicted, rows), spans(design.rows))
        confidence = np.concatenate(chunks)
    right = predictions.truth == predicted
    return _Judged(None, ScoredRows(sweep_of(confidence, right, design), confidence, lambda: right, design))


def _calibrated(judged: _Judged, fits: CalibrationFits, binned: _Binned, in_full: bool) -> Calibrated:
    """Returns one part's metrics of calibration and its risk; `in_full`, also what its chart shows."""
    (label, scored), (bins, observed) = judged, binned
    sweep, probability, outcome, design = scored.sweep, scored.score, scored.is_positive, scored.design

    def residuals(by_log_odds: bool) -> Any:
        missed = outcome() - probability
        if by_log_odds:
            missed *= log_odds(probability.clip(1e-6, 1 - 1e-6))
        return missed - dot(design.weight, missed) / design.total

    inflation = design.inflation(lambda: residuals(False))
    expected = sum(part.expected * part.count for part in bins)
    rate, mean = spread(observed)[0], expected / sweep.total
    # O/E is a ratio of two weighted sums, so the predicted risks have their part in its variance.
    ratio = rate / mean if mean else 0
    rows = design.effective_n(lambda: outcome() - probability * ratio) / inflation
    rows_of_ratio = rows / _unexplained_share(sweep, ratio)
    metrics = {
        "ece": _ece(bins, sweep.total),
        "calibration_slope": _wald(fits.slope, max(inflation, design.inflation(lambda: residuals(True)))),
        "calibration_intercept": _wald(fits.intercept, inflation),
        "observed_expected": _observed_expected(rate, rows_of_ratio, expected, sweep.total),
    }
    events = as_count(sweep.positives.total)
    # Only grades show the test, and a report without parts is quicker for not loading SciPy.
    p = None if in_full else jeffreys_p(rate, rows, mean)
    risk = None if label is None else Risk(label, events, mean, observed, p)
    if not in_full:
        return Calibrated(metrics, risk)
    deciles = _binned([scored], _equal_counts(sweep))[0].bins if _is_crowded(bins, sweep) else ()
    equal_counts = len(deciles) > 2
    starts = _bin_starts(_equal_widths(_HISTOGRAM_BINS))
    calibration = Calibration(
        label,
        BINS,
        _blurred(deciles if equal_counts else bins),
        as_counts(sum(-np.diff(side.at_least(starts)) for side in sweep.sides)),
        events,
        expected,
        equal_counts,
        smooth_curve(sweep, inflation),
    )
    return Calibrated(metrics, risk, calibration)


def _equal_widths(bins: int) -> list[float]:
    return [edge / bins for edge in range(bins + 1)]


def _equal_counts(sweep: Sweep) -> list[float]:
    """Returns the edges of bins that each hold a tenth of the rows."""
    inner = (bound_above(sweep, score, True) for score in sweep.cutoffs(TENTHS).tolist())
    return [0.0, *sorted({*inner, bound_above(sweep, sweep.extent[1], True)})]


def _is_crowded(bins: tuple[CalibrationBin, ...], sweep: Sweep) -> bool:
    """Whether one bin holds nearly all rows. A sure and right model fills one too, with one outcome."""
    fullest = max(bins, key=lambda part: part.count)
    positives = spread(fullest.observed)[0] * fullest.count
    mixed = positives >= sweep.positives.total / 4 and fullest.count - positives >= sweep.negatives.total / 4
    enough = sweep.two_sided and sweep.effective >= 10 * BINS
    return enough and mixed and fullest.count >= _CROWDED * sweep.total


def _bin_starts(edges: list[float]) -> Floats:
    """Returns the lowest score of each bin, then infinity. A bin holds its upper edge, as in scikit-learn."""
    return np.array([-np.inf, *np.nextafter(edges[1:-1], np.inf), np.inf])


def _binned(parts: Sequence[ScoredRows], edges: list[float]) -> list[_Binned]:
    """Returns each part's mean probability and observed share in the bins between these edges."""
    starts = _bin_starts(edges)
    low, high = starts[:-1], starts[1:]
    # One more band holds all the rows.
    rates = band_rates(parts, np.append(low, -np.inf), np.append(high, np.inf))
    binned = []
    for part, (*observed, overall) in zip(parts, rates, strict=True):
        positive, negative = (_probability_sums(side, starts) for side in part.sweep.sides)
        rows = part.row_counts(low, high)[0] if part.design.weighted else [None] * len(low)
        columns = zip(edges, edges[1:], (positive + negative).tolist(), observed, rows, strict=False)
        bins = tuple(
            CalibrationBin(lowest, highest, rate.n, expected / rate.n, rate, count)
            for lowest, highest, expected, rate, count in columns
            if rate.n
        )
        binned.append(_Binned(bins, overall))
    return binned


def _probability_sums(side: Side, starts: Floats) -> Floats:
    """Returns the weighted sum of one side's probabilities in each bin."""
    cuts = side.scores.searchsorted(starts)
    has_rows = cuts[:-1] < cuts[1:]
    terms = side.scores if side.weight is None else side.scores * side.weight
    sums = np.zeros(len(has_rows))
    sums[has_rows] = np.add.reduceat(terms, cuts[:-1][has_rows])
    return sums


def _blurred(bins: tuple[CalibrationBin, ...]) -> tuple[CalibrationBin, ...]:
    """Returns the bins with rounded means if any has few rows, whose scores exact means would give away."""
    few = [min(part.rows or part.count, part.observed.effective_n or inf) < MANY_ROWS - 1e-6 for part in bins]
    if not any(few):
        return bins
    return tuple(
        replace(part, expected=round(part.expected, 2) if small else float(f"{part.expected:.4g}"))
        for part, small in zip(bins, few, strict=True)
    )


def _ece(bins: tuple[CalibrationBin, ...], total: float) -> Estimate:
    """Returns the expected calibration error. Its lower limit takes off as much as noise alone could add."""
    value, errors = 0.0, []
    for part in bins:
        share, rows, observed = part.count / total, effective_n_of(part.observed), spread(part.observed)[0]
        value += share * abs(observed - part.expected)
        smoothed = (observed * rows + 2) / (rows + 4)
        errors.append(share * sqrt(smoothed * (1 - smoothed) / rows))
    se = sqrt(sum(error**2 for error in errors))
    noise = sqrt(2 / pi) * sum(errors) + Z * sqrt(1 - 2 / pi) * se
    return estimate(value, (value - noise, value + Z * se), "ece_bound", total, (0, 1))


def _wald(fit: Fit | None, inflation: float) -> Estimate:
    """Returns a fitted coefficient with its normal interval."""
    if fit is None:
        return undefined("no_fit")
    se = sqrt(fit.variance * inflation)
    return estimate(fit.value, (fit.value - Z * se, fit.value + Z * se), "wald", fit.n, se=se)


def _unexplained_share(sweep: Sweep, ratio: float) -> float:
    """Returns the variance of outcome - `ratio` * risk, over that of the outcome.

    That is how much smaller the linearised variance of O/E is than if the expected cases were fixed.
    """
    positives, negatives = sweep.sides
    residual_squares = 0.0
    for outcome, side in ((1, positives), (0, negatives)):
        for rows in spans(len(side)):
            weight = None if side.weight is None else side.weight[rows]
            residual_squares += dot(weight, (outcome - ratio * side.scores[rows]) ** 2)
    outcome_squares = positives.total * negatives.total / sweep.total
    # One more row that the risks miss: few rows may hold none, and would then show no variance.
    missed_row = min(side.row_weight for side in sweep.sides if side.total)
    return (residual_squares + missed_row) / (outcome_squares + missed_row)


def _observed_expected(rate: float, rows: float, expected: float, total: float) -> Estimate:
    """Returns O/E, with the Wilson limits of an observed `rate` in so many effective `rows`."""
    if expected < 1e-300:
        return undefined("none_expected", 0)
    value, low, high = (share * total / expected for share in (rate, *wilson(rate, rows)))
    return estimate(value, (low, high), "wilson_ratio", total, (0, inf))


def top_k(predictions: ClassificationData, design: Design) -> dict[str, Estimate]:
    """Returns the top-k accuracies, where three or more classes all have scores."""
    scores, classes = predictions.scores, len(predictions.classes)
    if scores is None or predictions.multilabel or len(scores.by_class) < max(classes, 3):
        return {}
    ranks = np.concatenate(
        in_parallel(lambda rows: rank_of_truth(scores.by_class, predictions.truth, rows), spans(design.rows))
    )

    def share(hit: Any) -> Estimate:
        hits = dot(design.weight, hit)
        rows = effective_rows(
            hits, design.total, dot(design.weight_squared, hit), design.total_weight_squared
        )
        return shares(hits, design.total, rows / design.inflation(lambda: hit - hits / design.total))[0]

    return {key: share(ranks < k) for k, key in TOP_K.items() if k < classes}


def is_off(ratio: Estimate) -> bool:
    """Whether O/E or the slope misses 1 by enough to matter, and its interval leaves 1 out."""
    if ratio.low is None:
        return False
    value, low, high = spread(ratio)
    return (value > _OFF_BY and low > 1) or (value < 1 / _OFF_BY and high < 1)


def miss_p(ratio: Estimate) -> float:
    """Returns the two-sided p-value of O/E or the slope against 1, or 1 for a miss too small to matter."""
    if not is_off(ratio):
        return 1.0
    value, low, high = spread(ratio)
    # A slope under 0 is a score that ranks the wrong way round, which has its own finding.
    return 1.0 if value < 0 else p_from_interval(Estimate(value - 1, low - 1, high - 1))
