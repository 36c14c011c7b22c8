"""The Brier score and log loss, and how they stand against giving every row the class shares."""

from dataclasses import dataclass
from math import log

import numpy as np

from reportgen.predictions import Floats, Predictions
from reportgen.results.base import Estimate
from reportgen.stats.chunks import dot, in_parallel, spans
from reportgen.stats.design import Design
from reportgen.stats.intervals import estimate, gamma_limits, undefined
from reportgen.tasks.classification.metrics.rowwise import losses


@dataclass(frozen=True)
class Losses:
    metrics: dict[str, Estimate]
    baseline: dict[str, float]
    clipped: int


def has_probabilities(predictions: Predictions) -> bool:
    """Whether each row has a probability for every class, and they add up."""
    scores = predictions.scores
    if scores is None or scores.kind != "probability" or predictions.multilabel or not scores.sums_to_one:
        return False
    classes = len(predictions.classes)
    return len(scores.by_class) == classes or (len(scores.by_class), classes) == (1, 2)


def measure_losses(predictions: Predictions, design: Design, support: Floats) -> Losses:
    if not design.total:
        return Losses(dict.fromkeys(("brier", "log_loss", "brier_skill"), undefined("no_rows", 0)), {}, 0)
    share = support / support.sum()
    worst_brier = 2 if len(share) > 2 else 1
    # The baseline's Brier score for a row of each class.
    reference = (1 - 2 * share + dot(share, share)) * worst_brier / 2

    def sums(rows: slice) -> list[float]:
        brier, log_loss, clipped = losses(predictions, rows)
        mass, square, base = (
            design.mass_of(rows),
            design.square_of(rows),
            reference.take(predictions.truth[rows]),
        )
        found = [clipped, float(log_loss.max(initial=0, where=True if mass is None else mass > 0))]
        for loss in (brier, log_loss, base):
            scaled = loss if square is None else loss * square
            found += [dot(mass, loss), dot(None, scaled), dot(scaled, loss)]
        return [*found, dot(scaled, brier)]

    parts = np.array(in_parallel(sums, spans(design.rows)))
    totals = parts.sum(axis=0)
    brier, log_loss, base = totals[2:11].reshape(3, 3).tolist()
    # A model may be surer of a wrong answer than any row has shown, but the log loss has no worst case.
    worst_log_loss = max(float(parts[:, 1].max()), log(len(share) * design.kish + 1))
    metrics = {
        "brier": _mean_loss(predictions, design, 0, brier, worst_brier),
        "log_loss": _mean_loss(predictions, design, 1, log_loss, worst_log_loss),
        "brier_skill": undefined("one_class", design.total),
    }
    if np.count_nonzero(share) > 1:
        ratio = brier[0] / base[0]
        inflation = design.inflation(lambda: losses(predictions)[0] - ratio * reference[predictions.truth])
        variance = max(0, brier[2] - 2 * ratio * totals[11] + ratio**2 * base[2]) / base[0] ** 2
        worst_row = worst_brier * design.total / base[0] * inflation / design.kish
        low, high = gamma_limits(ratio, variance * inflation, worst_row)
        metrics["brier_skill"] = estimate(1 - ratio, (1 - high, 1 - low), "gamma", design.total)
    present = share[share > 0]
    baseline = {"brier": max(0.0, base[0] / design.total), "log_loss": abs(dot(present, np.log(present)))}
    return Losses(metrics, baseline, int(totals[0]))


def _mean_loss(
    predictions: Predictions, design: Design, which: int, sums: list[float], worst: float
) -> Estimate:
    """`sums` are of mass times loss, square times loss, and square times loss squared."""
    mean = sums[0] / design.total
    variance = max(0, sums[2] - 2 * mean * sums[1] + mean**2 * design.total_square) / design.total**2
    inflation = design.inflation(lambda: losses(predictions)[:2][which] - mean)
    limits = gamma_limits(mean, variance * inflation, worst * inflation / design.kish)
    return estimate(mean, limits, "gamma", design.total, (0, np.inf if which else worst))
