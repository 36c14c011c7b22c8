"""Differences between two estimates, from their own intervals."""

from math import sqrt

from reportgen.results.base import Estimate
from reportgen.stats.distributions import Z, normal_tail
from reportgen.stats.intervals import Limits, spread

_NOISE = 1e-12


def difference(a: Estimate, b: Estimate, limits: Limits | None, method: str) -> Estimate:
    """Returns `a` minus `b`, with these limits widened to hold it."""
    if a.value is None or b.value is None:
        return Estimate(None, reason=a.reason or b.reason)
    value = a.value - b.value if abs(a.value - b.value) > _NOISE * _size(a, b) else 0.0
    if limits is None or not limits[0] <= limits[1]:
        return Estimate(value)
    return Estimate(value, float(min(limits[0], value)), float(max(limits[1], value)), method)


def _size(*estimates: Estimate) -> float:
    """Returns the scale of some estimates, which for a quantity may be far from 1."""
    return max(abs(end or 0) for figure in estimates for end in (figure.value, figure.low, figure.high))


def unpaired_difference(a: Estimate, b: Estimate) -> Estimate:
    """Returns `a` minus `b` for independent samples. On shared rows the interval is too wide."""
    return difference(a, b, _recovered(a, b, 0), "combined")


def correlated_difference(a: Estimate, b: Estimate, correlation: float) -> Estimate:
    """Returns `a` minus `b`, where the two estimates have this correlation."""
    return difference(a, b, _recovered(a, b, correlation), "correlated")


def _recovered(a: Estimate, b: Estimate, correlation: float) -> Limits | None:
    """Returns Zou and Donner's MOVER limits, which for two independent shares are Newcombe's hybrid ones."""
    if a.low is None or b.low is None:
        return None
    (first, first_low, first_high), (second, second_low, second_high) = spread(a), spread(b)

    def margin(one: float, other: float) -> float:
        return sqrt(max(0, one**2 + other**2 - 2 * correlation * one * other))

    return (
        first - second - margin(first - first_low, second_high - second),
        first - second + margin(first_high - first, second - second_low),
    )


def two_sided(z: float) -> float:
    """Returns the two-sided p-value of a normal deviate."""
    return 2 * normal_tail(abs(z))


def p_from_interval(gap: Estimate) -> float:
    """Returns a two-sided p-value against 0, which is under 0.05 just when 0 is outside the interval."""
    value, low, high = spread(gap)
    margin = value - low if value > 0 else high - value
    return two_sided(Z * value / max(margin, _NOISE * abs(value), 1e-300))
