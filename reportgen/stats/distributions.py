"""The few quantiles that intervals need. Importing SciPy for them would take longer than a whole report."""

from math import erfc, sqrt
from statistics import NormalDist

ALPHA = 0.05


def z_critical(alpha: float = ALPHA) -> float:
    return NormalDist().inv_cdf(1 - alpha / 2)


Z = z_critical()


def normal_tail(z: float) -> float:
    """The probability of a value above z."""
    return erfc(z / sqrt(2)) / 2


def t_critical(freedom: int) -> float:
    """Student's 97.5th percentile, by the Cornish-Fisher series: within 0.2% from three degrees up."""
    if freedom < 3:
        return 12.7062 if freedom < 2 else 4.3027
    terms = (
        (Z**3 + Z) / 4,
        (5 * Z**5 + 16 * Z**3 + 3 * Z) / 96,
        (3 * Z**7 + 19 * Z**5 + 17 * Z**3 - 15 * Z) / 384,
        (79 * Z**9 + 776 * Z**7 + 1482 * Z**5 - 1920 * Z**3 - 945 * Z) / 92160,
    )
    return Z + sum(term / float(freedom) ** power for power, term in enumerate(terms, 1))


def gamma_quantile(mean: float, variance: float, z: float) -> float:
    """At the percentile of the normal deviate z, by Wilson and Hilferty's cube root."""
    if mean <= 0:
        return 0.0
    spread = variance / (9 * mean**2)
    return mean * max(0, 1 - spread + z * sqrt(spread)) ** 3
