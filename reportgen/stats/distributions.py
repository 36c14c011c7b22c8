"""The quantiles and tail probabilities that intervals and tests need.

SciPy is imported where it is used, since loading it is slow and many reports do without it.
"""

from math import erfc, sqrt
from statistics import NormalDist

ALPHA = 0.05


def z_critical(alpha: float = ALPHA) -> float:
    """Returns the normal deviate of a two-sided test at this level."""
    return NormalDist().inv_cdf(1 - alpha / 2)


Z = z_critical()


def normal_tail(z: float) -> float:
    """Returns the probability of a standard normal value above z."""
    return erfc(z / sqrt(2)) / 2


def t_critical(freedom: float) -> float:
    """Returns the 97.5th percentile of Student's t with these degrees of freedom."""
    from scipy.special import stdtrit

    return float(stdtrit(freedom, 1 - ALPHA / 2))


def gamma_quantile(mean: float, variance: float, z: float) -> float:
    """Returns a gamma distribution's value at the percentile of the normal deviate z (Wilson-Hilferty)."""
    if mean <= 0:
        return 0.0
    spread = variance / (9 * mean**2)
    return mean * max(0, 1 - spread + z * sqrt(spread)) ** 3


def beta_below(x: float, a: float, b: float) -> float:
    """Returns the probability of a value under x in the beta distribution with shapes a and b."""
    from scipy.special import betainc

    return float(betainc(a, b, min(max(x, 0), 1)))
