"""The Brier score and log loss, and how they stand against giving every row the class shares."""

from collections.abc import Callable
from functools import partial
from math import inf, log
from typing import NamedTuple

import numpy as np

from reportgen.results.base import Estimate
from reportgen.stats.arrays import Floats
from reportgen.stats.chunks import dot, in_parallel, spans
from reportgen.stats.design import Design
from reportgen.stats.intervals import estimate, gamma_limits, undefined
from reportgen.tasks.classification.data import ClassificationData
from reportgen.tasks.classification.scores.rowwise import row_losses


class Losses(NamedTuple):
    metrics: dict[str, Estimate]
    baseline: dict[str, float]
    clipped: int


class _Moments(NamedTuple):
    """The sums over rows that give one loss's mean and variance."""

    total: float  # of weight times loss
    first: float  # of weight_squared times loss
    second: float  # of weight_squared times loss squared
    plain_second: float  # of weight times loss squared


class _Sums(NamedTuple):
    """The sums over one chunk of rows."""

    moments: Floats  # the `_Moments` of the Brier score, the log loss, and the baseline's Brier score
    brier_by_baseline: float  # of weight_squared times both Brier scores
    worst_log_loss: float
    clipped: int


def has_probabilities(predictions: ClassificationData) -> bool:
    """Whether each row has a probability for every label, or for every class and they add up."""
    scores = predictions.scores
    if scores is None or scores.kind != "probability" or not scores.sums_to_one:
        return False
    classes = len(predictions.classes)
    return len(scores.by_class) == classes or (len(scores.by_class), classes) == (1, 2)


def measure_losses(predictions: ClassificationData, design: Design, support: Floats) -> Losses:
    """Returns the Brier score, log loss and Brier skill, and the baseline's two losses."""
    if not design.total:
        return Losses(dict.fromkeys(("brier", "log_loss", "brier_skill"), undefined("no_rows", 0)), {}, 0)
    share = support / (design.total if predictions.multilabel else support.sum())
    if predictions.multilabel:
        share[share > 1 - 1e-13] = 1  # the same weights, added in two orders, can differ in the last digit
    # The shares of the outcomes: of the classes, or of each label's yes and no.
    outcomes = np.array([share, 1 - share]).T if predictions.multilabel else share[None]
    worst_brier = 2 if outcomes.shape[1] > 2 else 1
    reference = partial(_reference, predictions, share)

    chunks = in_parallel(lambda rows: _sums(predictions, design, reference, rows), spans(design.rows))
    brier, log_loss, base = map(_Moments._make, np.add.reduce([chunk.moments for chunk in chunks]).tolist())

    def mean_loss(key: str, moments: _Moments, worst: float, limit: float) -> Estimate:
        mean, variance, rows = _mean_and_variance(moments, design)
        inflation = design.inflation(lambda: row_losses(predictions).by_key[key] - mean)
        limits = gamma_limits(mean, variance * inflation, worst * inflation / rows)
        return estimate(mean, limits, "gamma", design.total, (0, limit))

    # A model may be surer of a wrong answer than any row has shown, but the log loss has no worst case.
    worst_log_loss = max(
        log(outcomes.shape[1] * design.kish + 1), *(chunk.worst_log_loss for chunk in chunks)
    )
    metrics = {
        "brier": mean_loss("brier", brier, worst_brier, worst_brier),
        "log_loss": mean_loss("log_loss", log_loss, worst_log_loss, inf),
        "brier_skill": undefined("one_class", design.total),
    }
    if np.count_nonzero(outcomes) > len(outcomes):
        ratio = brier.total / base.total
        inflation = design.inflation(
            lambda: row_losses(predictions).by_key["brier"] - ratio * reference(slice(None))
        )
        products = sum(chunk.brier_by_baseline for chunk in chunks)
        spread = max(0, brier.second - 2 * ratio * products + ratio**2 * base.second)
        _, _, rows = _mean_and_variance(brier, design)
        worst_row = worst_brier * design.total / base.total * inflation / rows
        low, high = gamma_limits(ratio, spread / base.total**2 * inflation, worst_row)
        metrics["brier_skill"] = estimate(1 - ratio, (1 - high, 1 - low), "gamma", design.total)
    present = outcomes[outcomes > 0]
    baseline = {
        "brier": max(0.0, base.total / design.total),
        "log_loss": abs(dot(present, np.log(present))) / len(outcomes),
    }
    return Losses(metrics, baseline, sum(chunk.clipped for chunk in chunks))


def _mean_and_variance(moments: _Moments, design: Design) -> tuple[float, float, float]:
    """Returns a mean loss, its linearised variance, and how many unweighted rows would give that."""
    total, first, second, plain_second = moments
    mean = total / design.total
    variance = max(0, second - 2 * mean * first + mean**2 * design.total_weight_squared) / design.total**2
    row_variance = plain_second / design.total - mean**2
    varies = design.weighted and variance > 0 and row_variance > 1e-12 * mean**2
    return mean, variance, row_variance / variance if varies else design.kish


def _reference(predictions: ClassificationData, share: Floats, rows: slice) -> Floats:
    """Returns each row's Brier score if it were given the shares of the classes."""
    truth, gaps, squares = predictions.truth[rows], 1 - 2 * share, dot(share, share)
    if predictions.sets:
        places, labels = predictions.sets.items(truth)
        return (np.bincount(places, gaps[labels], len(truth)) + squares) / len(share)
    return ((gaps + squares) / (1 if len(share) > 2 else 2)).take(truth)


def _sums(
    predictions: ClassificationData, design: Design, reference: Callable[[slice], Floats], rows: slice
) -> _Sums:
    """Returns the sums over these rows. `reference` gives the baseline's Brier score of each."""
    weight, weight_squared = design.weight_of(rows), design.weight_squared_of(rows)
    by_key, clipped = row_losses(predictions, rows)
    losses = np.array([by_key["brier"], by_key["log_loss"], reference(rows)])

    def weighted_sums(factor: Floats | None) -> tuple[Floats, Floats]:
        """Returns the sum of each loss, and of each product of two."""
        scaled = losses if factor is None else losses * factor
        return scaled.sum(axis=1), np.einsum("ji,ki->jk", scaled, losses)

    total, plain_products = first, products = weighted_sums(weight)
    if design.weighted:
        first, products = weighted_sums(weight_squared)
    moments = np.array([total, first, products.diagonal(), plain_products.diagonal()]).T
    worst = float(losses[1].max(initial=0, where=True if weight is None else weight > 0))
    return _Sums(moments, float(products[0, 2]), worst, clipped)
