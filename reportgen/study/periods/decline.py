"""Whether a metric falls over the periods by more than chance, and where the fall begins."""

from collections.abc import Mapping, Sequence
from math import sqrt
from statistics import median
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from reportgen.contract.registry import METRICS
from reportgen.results.evaluation import Evaluation
from reportgen.results.periods import Decline
from reportgen.stats.distributions import ALPHA, Z, normal_tail
from reportgen.stats.intervals import spread
from reportgen.study.standing import estimate_of

_FEWEST_PERIODS = 2
_FEWEST_FOR_SCATTER = 6
# Smaller falls are real enough in a large log, but worry nobody: 2 points of a share, or 5% of an error.
_MATERIAL, _MATERIAL_SHARE = 0.02, 0.05
_MATERIAL_BIAS = 0.2  # of the standard deviation of single rows


class _Fall(NamedTuple):
    z: float
    tries: int
    decline: Decline


def decline_of(periods: Mapping[str, Evaluation], keys: Sequence[str]) -> Decline | None:
    """Returns the clearest fall in any of these metrics, if it is significant and large enough to matter.

    It tries a step and a steady slide from each period, and allows for having tried them all.
    """
    falls = [fall for key in keys if (fall := _steepest(periods, key))]
    material = [fall for fall in falls if _is_material(fall.decline, periods)]
    if not material:
        return None
    steepest = max(material, key=lambda fall: fall.z)
    # Two-sided, which leaves room for the skew of a small period's figures.
    p = 2 * normal_tail(steepest.z) * sum(fall.tries for fall in falls)
    return replace(steepest.decline, p=p) if p <= ALPHA else None


def _is_material(decline: Decline, periods: Mapping[str, Evaluation]) -> bool:
    """Whether the change is for the worse, and large enough to matter."""
    metric, change = METRICS[decline.metric], abs(decline.after - decline.before)
    if metric.higher_is_better is not None:
        return change >= (_MATERIAL if metric.range[1] <= 1 else _MATERIAL_SHARE * abs(decline.before))
    target = metric.target or 0
    further = abs(decline.after - target) - abs(decline.before - target)
    deviations = [(period.metrics[metric.key].se or 0) * sqrt(period.n) for period in periods.values()]
    return further > _MATERIAL_BIAS * median(deviations)


def _steepest(periods: Mapping[str, Evaluation], key: str) -> _Fall | None:
    """Returns the step or slide that best fits one metric's values, with its z statistic."""
    names = [name for name, period in periods.items() if estimate_of(period, key).low is not None]
    count = len(names)
    if count < _FEWEST_PERIODS:
        return None
    values, lows, highs = np.array([spread(periods[name].metrics[key]) for name in names]).T
    sizes = np.array([periods[name].effective_n or periods[name].n for name in names], np.float64)
    weights, variances = sizes / sizes.sum(), ((highs - lows) / (2 * Z)) ** 2
    higher_is_better = METRICS[key].higher_is_better
    worse = (values @ weights - values) * (1 if higher_is_better else -1)
    elapsed = np.maximum(np.arange(count) - np.arange(count - 1)[:, None], 0)  # since each possible start
    shapes = np.vstack([elapsed > 0, elapsed]).astype(np.float64)
    shapes -= (shapes @ weights)[:, None]
    rises = shapes @ (weights * worse)
    scores = rises / np.sqrt(shapes**2 @ weights)
    # A bias can worsen in either direction.
    best = int(np.argmax(np.abs(scores) if higher_is_better is None else scores))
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
    decline = Decline(key, names[start], before, after, periods[names[-1]].metrics[key], 1)
    z = float(rises[best]) / sqrt(max(variance, 1e-300))
    return _Fall(abs(z) if higher_is_better is None else z, len(shapes), decline)
