"""Standard errors, intervals and tests for a mean, or for an estimate that is linearised into one."""

from math import copysign, sqrt
from typing import Literal, NamedTuple

import numpy as np

from reportgen.stats.arrays import Floats
from reportgen.stats.chunks import dot
from reportgen.stats.distributions import beta_below, t_critical
from reportgen.stats.intervals import Limits

# The test that an estimate over its standard error makes, when the estimate is a difference in loss.
MeanTestName = Literal["paired_t", "diebold_mariano", "fixed_m"]

# The normal's 90th percentile. Missing an autocorrelation costs more than suspecting one wrongly.
_AUTOCORRELATED_Z = 1.28


class StandardError(NamedTuple):
    value: float
    freedom: int
    test: MeanTestName = "paired_t"
    skewness: float = 0.0  # of the estimate: that of n independent rows, over the root of n
    # Of a ratio: its covariance with the relative size of its denominator, over its standard error.
    ratio_bias: float = 0.0

    def widened(self, factor: float) -> "StandardError":
        """Returns the error as from factor² times fewer rows, whose mean is more skewed and biased too."""
        # Neither can pass 1, which it reaches when one row makes up the whole sum.
        skewness, bias = (max(-1, min(1, term * factor)) for term in (self.skewness, self.ratio_bias))
        return self._replace(value=self.value * factor, skewness=skewness, ratio_bias=bias)

    @property
    def margin(self) -> float:
        """Half the width of Student's 95% interval."""
        return t_critical(self.freedom) * self.value

    def p_value(self, estimate: float) -> float:
        """Returns the two-sided p-value of Student's t for a true value of 0."""
        t = estimate / self.value
        return beta_below(self.freedom / (self.freedom + t**2), self.freedom / 2, 0.5)


def student_limits(estimate: float, error: StandardError) -> Limits:
    """Returns Student's 95% limits."""
    return estimate - error.margin, estimate + error.margin


def hall_limits(estimate: float, error: StandardError) -> Limits:
    """Returns Student's 95% limits, corrected for skewness by Hall's (1992) transformation."""
    # A ratio's standard error moves with its estimate, which skews t even where the rows are symmetric.
    a, b = error.skewness / 3 - error.ratio_bias, error.skewness / 6

    def limit(t: float) -> float:
        cube = 1 + 3 * a * (t - b)
        root = copysign(abs(cube) ** (1 / 3), cube)
        # This is (root - 1) / a, in a form that also holds without skewness.
        return estimate - error.value * 3 * (t - b) / (root**2 + root + 1)

    t = t_critical(error.freedom)
    return limit(t), limit(-t)


def cluster_error(totals: Floats) -> StandardError:
    """Returns the standard error of a sum of two or more independent, centred totals, as in R's `survey`."""
    count, squares = len(totals), dot(totals, totals)
    if not squares:
        return StandardError(0.0, count - 1)
    scaled = totals / sqrt(squares)
    return StandardError(sqrt(squares * count / (count - 1)), count - 1, skewness=dot(scaled, scaled**2))


def autocorrelation(centred: Floats, lag: int = 1) -> float:
    """Returns the correlation of each value with the one `lag` places before; 0 for a constant series."""
    squares = dot(centred, centred)
    return dot(centred[lag:], centred[:-lag]) / squares if squares else 0.0


def series_error(centred: Floats, horizon: int = 1) -> StandardError:
    """Returns the standard error of a series' sum: Diebold and Mariano's, or fixed-m if that is too small.

    Errors of forecasts `horizon` steps ahead overlap, so they may be correlated at any shorter lag.
    """
    count = len(centred)
    if horizon >= count:
        return fixed_m_error(centred)
    # Bartlett's standard error of the first autocorrelation that the horizon does not explain.
    explained = sum(autocorrelation(centred, lag) ** 2 for lag in range(1, horizon))
    if autocorrelation(centred, horizon) > _AUTOCORRELATED_Z * sqrt((1 + 2 * explained) / count):
        return fixed_m_error(centred)
    return diebold_mariano_error(centred, horizon)


def diebold_mariano_error(centred: Floats, horizon: int = 1) -> StandardError:
    """Returns the standard error of a series' sum with Harvey, Leybourne and Newbold's correction."""
    count = len(centred)
    inflation = 1 + 2 * sum(autocorrelation(centred, lag) for lag in range(1, horizon))
    if inflation <= 0:
        return diebold_mariano_error(centred)  # as R does with a negative variance
    correction = (count + 1 - 2 * horizon + horizon * (horizon - 1) / count) / count
    return StandardError(sqrt(dot(centred, centred) * inflation / correction), count - 1, "diebold_mariano")


def fixed_m_error(centred: Floats) -> StandardError:
    """Returns the standard error of a series' sum from m periodogram ordinates (Coroneo and Iacone)."""
    m = int(len(centred) ** (1 / 3) + 1e-9)  # the cube root of 1,000 falls just short of 10
    ordinates = np.abs(np.fft.rfft(centred)[1 : m + 1]) ** 2
    return StandardError(sqrt(ordinates.mean()), 2 * m, "fixed_m")
