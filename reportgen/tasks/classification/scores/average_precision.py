"""Average precision and its interval, for one class and for a mean over classes."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from reportgen.results.base import Estimate
from reportgen.stats.chunks import dot
from reportgen.stats.intervals import estimate, wilson
from reportgen.tasks.classification.scores.sweep import Sweep

_BIAS_POINTS = 250


class AveragePrecision(NamedTuple):
    value: float
    effective_n: float  # as if it were a share of so many rows
    bias: float  # how far it is expected to lie above the true value

    def estimate(self, n: float) -> Estimate:
        """Returns it with Wilson's limits, the lower of which allows for the bias."""
        low = wilson(max(0, self.value - self.bias), self.effective_n)[0]
        high = wilson(self.value, self.effective_n)[1]
        return estimate(self.value, (low, high), "wilson_positives", n, (0, 1))


def average_precision(sweep: Sweep, inflation: float) -> AveragePrecision:
    """Returns the average precision of a two-sided sweep."""
    positives, negatives = sweep.sides
    sums = sweep.map_steps(lambda steps: dot(steps.tp - steps.tp_above, steps.tp / (steps.tp + steps.fp)))
    value = min(1.0, sum(sums) / positives.total)
    # Where negatives weigh more than positives, each false positive moves the precision further.
    row_weight = max(positives.row_weight, (1 - value) * positives.row_weight + value * negatives.row_weight)
    # Each positive is counted in the precision at its own score, which matters when there are few.
    thresholds = positives.quantiles(_BIAS_POINTS)
    tp, fp = positives.at_least(thresholds), negatives.at_least(thresholds)
    gained = tp - np.concatenate([tp[1:], [0]])
    bias = dot(gained, positives.row_weight * fp / (tp + fp) ** 2) / positives.total
    return AveragePrecision(value, positives.total / row_weight / inflation, bias * inflation)


def mean_average_precision(classes: Sequence[AveragePrecision]) -> AveragePrecision:
    values, sizes, biases = zip(*classes, strict=True)
    # A row that is ranked wrongly counts against two classes, so they count as half as many.
    effective_n = max(1, len(classes) / 2) / fmean([1 / size for size in sizes])
    return AveragePrecision(fmean(values), effective_n, fmean(biases))
