"""95% intervals that have a closed form, and the estimates that carry them."""

from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import repeat
from math import exp, hypot, inf, isfinite, log, sqrt
from typing import Any

import numpy as np

from reportgen.results.base import Count, Estimate
from reportgen.stats.distributions import Z, gamma_quantile

Limits = tuple[float, float]
Spread = tuple[float, float, float]  # a value, and its lower and upper limit


def divide(top: Any, bottom: Any) -> Any:
    """Returns the quotient, which is NaN and never infinite where the denominator is zero."""
    zero = bottom == 0
    return np.divide(top, np.where(zero, np.nan, bottom) if np.count_nonzero(zero) else bottom)


def as_count(amount: float) -> Count:
    """Returns the amount as a whole number if it is one."""
    return int(amount) if amount == int(amount) else float(amount)


def as_counts(amounts: Any) -> tuple[Count, ...]:
    """Returns the amounts as whole numbers if all of them are, and otherwise as floats."""
    values = np.asarray(amounts, np.float64).tolist()
    are_whole = all(map(float.is_integer, values)) and max(values, default=0) <= 2**53
    return tuple(map(int, values) if are_whole else values)


def undefined(reason: str, n: float | None = None) -> Estimate:
    """Returns an estimate that has no value, for this reason."""
    return Estimate(None, n=None if n is None else as_count(n), reason=reason)


def estimate(
    value: float,
    limits: Limits,
    method: str,
    n: float,
    within: Limits = (-inf, inf),
    se: float | None = None,
    effective_n: float | None = None,
) -> Estimate:
    """Returns an estimate whose interval holds its value, with both kept `within` the metric's range."""
    (lowest, highest), (low, high) = within, limits
    value = float(min(max(value, lowest), highest))
    if not (isfinite(low) and isfinite(high)):
        return Estimate(value, n=as_count(n))
    low, high = float(max(min(low, value), lowest)), float(min(max(high, value), highest))
    return Estimate(value, low, high, method, se, as_count(n), effective_n)


def wilson(share: Any, n: Any, z: float = Z) -> tuple[Any, Any]:
    """Returns Wilson's score limits for a share of `n` rows, as numbers or as arrays."""
    centre = share * n + z * z / 2
    margin = z * (abs(share * (1 - share)) * n + z * z / 4) ** 0.5
    return (centre - margin) / (n + z * z), (centre + margin) / (n + z * z)


def effective_rows(hits: Any, total: Any, hit_weight_squared: Any, total_weight_squared: Any) -> Any:
    """Returns how many unweighted rows would give a weighted share its linearised variance.

    That is more than Kish's number where the rarer outcome has the lighter rows, as after undersampling.
    A share of 0 or 1 shows no variance, and gets Kish's number.
    """
    share = divide(hits, total)
    variance = hit_weight_squared * (1 - share) ** 2 + (total_weight_squared - hit_weight_squared) * share**2
    varies = (share > 0) & (share < 1 - 1e-14) & (variance > 0)
    rows = total**2 * np.where(varies, divide(share * (1 - share), variance), divide(1, total_weight_squared))
    # Beside far heavier rows, a sum of squares can be lost to rounding.
    return np.fmax(rows, 1)


def shares(
    hits: Any, total: Any, effective: Any, reason: str | Iterable[str] = "no_rows", kish: Any = None
) -> list[Estimate]:
    """Returns Wilson estimates of arrays of shares. `reason` is why one would be undefined, or why each."""
    hits, total, effective = np.broadcast_arrays(np.atleast_1d(hits), total, effective)
    values = divide(hits, total)
    # The same weights, added in two orders, can differ in the last digit.
    values[values > 1 - 1e-14] = 1
    low, high = wilson(values, effective)
    low, high = np.maximum(np.minimum(low, values), 0), np.minimum(np.maximum(high, values), 1)
    is_adjusted = np.abs(effective - total) > 1e-9 * total
    figures = zip(
        values.tolist(),
        low.tolist(),
        high.tolist(),
        as_counts(total),
        np.where(is_adjusted, effective, np.array(None)).tolist(),
        repeat(None) if kish is None else kish.tolist(),
        repeat(reason) if isinstance(reason, str) else reason,
        strict=False,
    )
    return [
        Estimate(value, lower, upper, "wilson", None, n, effective_n, None, kish_n) if n else _of_no_rows(why)
        for value, lower, upper, n, effective_n, kish_n, why in figures
    ]


@cache
def _of_no_rows(reason: str) -> Estimate:
    return undefined(reason, 0)


def effective_n_of(share: Estimate) -> float:
    """Returns the number of independent rows that a share rests on."""
    return share.effective_n or share.n or 0


def auc_limits(
    auc: float, variance: float | None, positives: float, negatives: float, inflation: float
) -> Limits:
    """Returns on each side the wider of DeLong's limit on the logit scale and Newcombe's score limit."""
    low, high = logit_limits(auc, sqrt((variance or 0) * inflation))
    lowest, highest = (_newcombe(auc, end, positives, negatives, inflation) for end in (0, 1))
    return min(low, lowest), max(high, highest)


@lru_cache(maxsize=1 << 14)  # small classes have few possible values
def _newcombe(auc: float, outside: float, positives: float, negatives: float, inflation: float) -> float:
    """Returns Newcombe's score limit between the AUC and `outside`, which is 0 or 1, by bisection."""
    inside = auc
    for _ in range(48):
        middle = (inside + outside) / 2
        if (auc - middle) ** 2 <= Z * Z * inflation * auc_variance_at(middle, positives, negatives):
            inside = middle
        else:
            outside = middle
    return inside


def auc_variance_at(auc: float, positives: float, negatives: float) -> float:
    """Returns Newcombe's variance of an AUC whose true value is given."""
    pairs = ((positives + negatives) / 2 - 1) * ((1 - auc) / (2 - auc) + auc / (1 + auc))
    return auc * (1 - auc) * (1 + pairs) / (positives * negatives)


def logit_limits(share: float, se: float) -> Limits:
    """Returns a share's normal limits on the logit scale."""
    if not 0 < share < 1:
        return share, share
    centre, margin = log(share / (1 - share)), min(Z * se / (share * (1 - share)), 100)
    return 1 / (1 + exp(margin - centre)), 1 / (1 + exp(-margin - centre))


def gamma_limits(mean: float, variance: float, worst_row: float) -> Limits:
    """Returns the limits of a mean of losses, to which one more row could add `worst_row`.

    The upper limit allows for half such a row, as Jeffreys' interval of a count does for half an event.
    """
    high = gamma_quantile(mean + worst_row / 2, variance + worst_row**2 / 2, Z)
    return gamma_quantile(mean, variance, -Z), high


def combined_limits(terms: Iterable[tuple[float, float, float, float]]) -> Limits:
    """Returns the limits of a sum of independent terms (factor, value, low, high), by Zou's MOVER."""
    total, down, up = 0.0, 0.0, 0.0
    for factor, value, low, high in terms:
        below, above = (value - low, high - value) if factor > 0 else (high - value, value - low)
        total, down, up = total + factor * value, hypot(down, factor * below), hypot(up, factor * above)
    return total - down, total + up


def ratio_limits(top: Spread, bottom: Spread, correlation: float = 0) -> Limits:
    """Returns the limits of one estimate over a positive one, by Donner and Zou's MOVER.

    They hold 0 just when the limits of `top` do.
    """
    (a, a_low, a_high), (b, b_low, b_high) = top, bottom
    if b_low <= 0:
        return (a_low / b_high if b_high else 0), inf

    def limit(a_end: float, side: int) -> float:
        """Returns the ratio r at which a - r * b is as far from 0 as its combined margin."""
        b_end = b_low if a_end * side > 0 else b_high
        a_margin, b_margin = abs(a_end - a), abs(b_end - b)
        square, constant = b**2 - b_margin**2, a**2 - a_margin**2
        middle = a * b - correlation * a_margin * b_margin
        root = side * sqrt(max(0, middle**2 - square * constant))
        # Two forms of one root of the quadratic, each used where it loses no digits.
        if middle * side > 0:
            return (middle + root) / square
        return constant / (middle - root) if constant else 0.0

    return limit(a_low, -1), limit(a_high, 1)


def spread(figure: Estimate) -> Spread:
    """Returns the value and limits of an estimate that has them."""
    assert figure.value is not None and figure.low is not None and figure.high is not None
    return figure.value, figure.low, figure.high
