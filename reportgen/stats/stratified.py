"""The exact test that some rows hold more than their share of failures, stratum by stratum."""

from math import exp, log, sqrt
from statistics import NormalDist

import numpy as np

from reportgen.stats.arrays import Floats
from reportgen.stats.distributions import normal_tail

_REACH = 12  # standard deviations; the chance beyond is nil


def excess_p(
    failures: float, drawn: Floats, failing: Floats, sizes: Floats, design_effect: float = 1
) -> float:
    """Returns the chance of at least so many `failures`, when `drawn` rows come from strata of `sizes`.

    Far out in the tail, where the exact figure no longer matters, it gives Bernstein's upper bound.
    As in Rao and Scott's correction, the chi-squared of that chance is divided by the `design_effect`.
    """
    used = drawn > 0
    drawn, failing, sizes = drawn[used], failing[used], sizes[used]
    rates = failing / sizes
    excess = failures - float(drawn @ rates)
    if excess <= 0:
        return 1.0
    log_bound = -(excess**2) / (2 * (float(drawn @ (rates * (1 - rates))) + excess / 3))
    bound = exp(log_bound / design_effect)
    if log_bound < log(1e-15):
        return bound
    lowest, chances = 0, np.ones(1)
    for stratum in zip(drawn.tolist(), failing.tolist(), sizes.tolist(), strict=True):
        start, in_stratum = _hypergeometric(*stratum)
        chances = np.convolve(chances, in_stratum)
        first, last = np.flatnonzero(chances > 1e-30)[[0, -1]]
        lowest, chances = lowest + start + int(first), chances[first : last + 1]
    p = float(chances[max(0, round(failures) - lowest) :].sum()) + 1e-25
    if design_effect > 1 and p < 0.5:
        p = normal_tail(-NormalDist().inv_cdf(p) / sqrt(design_effect))
    return min(bound, p)


def _hypergeometric(drawn: float, failing: float, size: float) -> tuple[int, Floats]:
    """Returns the fewest failures that are not negligible, and the chance of each number from there."""
    mean, reach = (
        drawn * failing / size,
        _REACH * (sqrt(min(drawn, size - drawn) * failing * (size - failing)) / size + 3),
    )
    start = int(max(0, drawn + failing - size, mean - reach))
    steps = np.arange(start, int(min(drawn, failing, mean + reach)), dtype=np.float64)
    ratios = (failing - steps) * (drawn - steps) / ((steps + 1) * (size - failing - drawn + steps + 1))
    logs = np.append(0, np.cumsum(np.log(ratios)))
    chances = np.exp(logs - logs.max())
    return start, chances / chances.sum()
