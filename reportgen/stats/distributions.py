"""The few quantiles that intervals need. Importing SciPy for them would take longer than a whole report."""

from math import erfc, exp, lgamma, log, log1p, sqrt
from statistics import NormalDist

ALPHA = 0.05


def z_critical(alpha: float = ALPHA) -> float:
    return NormalDist().inv_cdf(1 - alpha / 2)


Z = z_critical()


def normal_tail(z: float) -> float:
    """The probability of a value above z."""
    return erfc(z / sqrt(2)) / 2


# Student's 97.5th percentiles for 1 to 30 degrees of freedom, where the series below is not yet exact.
_T_TABLE = (
    *(12.7062047362, 4.3026527297, 3.1824463053, 2.7764451052, 2.5705818356, 2.4469118511),
    *(2.3646242516, 2.3060041352, 2.2621571628, 2.2281388520, 2.2009851601, 2.1788128297),
    *(2.1603686565, 2.1447866879, 2.1314495456, 2.1199052992, 2.1098155778, 2.1009220402),
    *(2.0930240544, 2.0859634473, 2.0796138447, 2.0738730679, 2.0686576104, 2.0638985616),
    *(2.0595385528, 2.0555294386, 2.0518305165, 2.0484071418, 2.0452296421, 2.0422724563),
)


def t_critical(freedom: int) -> float:
    """Student's 97.5th percentile, to seven decimals or more. The series is Cornish and Fisher's."""
    if freedom <= len(_T_TABLE):
        return _T_TABLE[freedom - 1]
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


def beta_below(x: float, a: float, b: float) -> float:
    """The beta distribution's probability of a value under x, from its continued fraction."""
    if not 0 < x < 1:
        return float(x >= 1)
    if x > (a + 1) / (a + b + 2):
        return 1 - _beta_tail(1 - x, b, a)
    return _beta_tail(x, a, b)


def _beta_tail(x: float, a: float, b: float) -> float:
    upper, lower = 1.0, 1 / (1 - (a + b) * x / (a + 1))
    fraction = lower
    for m in range(1, 200 + int(sqrt(a + b))):
        for top, place in ((m * (b - m), a + 2 * m), (-(a + m) * (a + b + m), a + 2 * m + 1)):
            term = top * x / (place * (place - 1))
            upper, lower = (1 + term / upper) or 1e-300, 1 / ((1 + term * lower) or 1e-300)
            fraction *= upper * lower
        if abs(upper * lower - 1) < 1e-14:
            break
    scale = lgamma(a + b) - lgamma(a) - lgamma(b) + a * log(x) + b * log1p(-x)
    return min(1.0, exp(scale) * fraction / a)
