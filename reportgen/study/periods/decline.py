"""Whether a metric falls over the periods by more than chance, and where the fall begins."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from reportgen.results.evaluation import Evaluation
from reportgen.results.periods import Decline
from reportgen.stats.distributions import ALPHA, Z, normal_tail
from reportgen.stats.intervals import spread
from reportgen.tasks.registry import METRICS

_FEWEST_PERIODS = 2
_FEWEST_FOR_SCATTER = 6
# Smaller falls are real enough in a large log, but worry nobody: 2 points of a share, or 5% of an error.
_MATERIAL, _MATERIAL_SHARE = 0.02, 0.05


class _Fall(NamedTuple):
    z: float
    tries: int
    decline: Decline


def decline_of(periods: Mapping[str, Evaluation], keys: Sequence[str]) -> Decline | None:
    """Tries a step and a steady slide from each period, and allows for having tried them all."""
    falls = [fall for key in keys if (fall := _steepest(periods, key))]
    if not falls:
        return None
    z, _, found = max(falls, key=lambda fall: fall.z)
    # Two-sided, which leaves room for the skew of a small period's figures.
    p = 2 * normal_tail(z) * sum(fall.tries for fall in falls)
    is_bounded = METRICS[found.metric].range[1] <= 1
    is_material = abs(found.after - found.before) >= (
        _MATERIAL if is_bounded else _MATERIAL_SHARE * abs(found.before)
    )
    if p > ALPHA or not is_material:
        return None
    return replace(found, p=p)


def _steepest(periods: Mapping[str, Evaluation], key: str) -> _Fall | None:
    names = [name for name, own in periods.items() if key in own.metrics and own.metrics[key].low is not None]
    count = len(names)
    if count < _FEWEST_PERIODS:
        return None
    values, lows, highs = np.array([spread(periods[name].metrics[key]) for name in names]).T
    sizes = np.array([periods[name].effective_n or periods[name].n for name in names], np.float64)
    weights, variances = sizes / sizes.sum(), ((highs - lows) / (2 * Z)) ** 2
    worse = (values @ weights - values) * (1 if METRICS[key].higher_is_better else -1)
    elapsed = np.maximum(np.arange(count) - np.arange(count - 1)[:, None], 0)  # since each possible start
    shapes = np.vstack([elapsed > 0, elapsed]).astype(np.float64)
    shapes -= (shapes @ weights)[:, None]
    rises = shapes @ (weights * worse)
    best = int(np.argmax(rises**2 / (shapes**2 @ weights) * np.sign(rises)))
    variance = float(shapes[best] ** 2 @ (weights**2 * variances))
    # Periods may differ by more than their intervals allow, without any trend.
    if count >= _FEWEST_FOR_SCATTER:
        residuals = worse - shapes[best] * rises[best] / (shapes[best] ** 2 @ weights)
        variance *= max(
            1, float(weights @ residuals**2 / max(weights @ variances, 1e-300)) * count / (count - 2)
        )
    start = best % (count - 1) + 1
    before, after = (
        float(np.average(values[part], weights=weights[part])) for part in (slice(start), slice(start, None))
    )
    found = Decline(key, names[start], before, after, periods[names[-1]].metrics[key], 1)
    return _Fall(float(rises[best]) / max(variance, 1e-300) ** 0.5, len(shapes), found)
