"""The smooth calibration curve: a logistic regression on a natural cubic spline of the log-odds."""

import numpy as np

from reportgen.stats.arrays import Floats
from reportgen.stats.distributions import Z
from reportgen.tasks.classification.results.calibration import SmoothCurve
from reportgen.tasks.classification.scores.cuts import MANY_ROWS
from reportgen.tasks.classification.scores.logistic import Fitted, log_odds, newton, summarised
from reportgen.tasks.classification.scores.sweep import Sweep

# The rows of the rarer outcome that it takes, and the quantiles at which the knots then stand.
_KNOTS = {200: (0.05, 0.275, 0.5, 0.725, 0.95), 60: (0.05, 0.35, 0.65, 0.95), 20: (0.1, 0.5, 0.9)}
_POINTS = 30
_MOST_PASSES = 30


def smooth_curve(sweep: Sweep, inflation: float) -> SmoothCurve | None:
    """Returns the curve with its 95% band, or None if the rows or distinct scores are too few."""
    rarer = min(side.effective for side in sweep.sides) / inflation
    places = next((places for needed, places in _KNOTS.items() if rarer >= needed), None)
    if places is None or (summary := summarised(sweep)) is None:
        return None
    x, outcome, weight = summary
    # Both outcomes weigh alike in placing the knots, so that some lie where a rare one occurs.
    balanced = weight / np.where(outcome, sweep.positives.total, sweep.negatives.total)
    knots = np.unique(np.quantile(x, places, method="inverted_cdf", weights=balanced))
    if len(knots) < 3 or (fit := _fitted(_basis(x, knots), outcome, weight, sweep)) is None:
        return None
    tail = max(0.005, MANY_ROWS / sweep.effective)
    grid = _grid(np.quantile(x, [tail, 1 - tail], method="inverted_cdf", weights=weight))
    if len(grid) < 2:
        return None
    basis = _basis(log_odds(grid), knots)
    centre = np.einsum("j,ji->i", fit.coefficients, basis)
    margin = Z * np.sqrt(inflation * np.einsum("ji,jk,ki->i", basis, fit.sandwich, basis).clip(0))
    y, low, high = (tuple(_chance(centre + side * margin).round(6).tolist()) for side in (0, -1, 1))
    return SmoothCurve(tuple(grid.tolist()), y, low, high)


def _chance(x: Floats) -> Floats:
    """Returns the probabilities of these log-odds."""
    return np.asarray(1 / (1 + np.exp(-x.clip(-500, 500))))


def _grid(ends: Floats) -> Floats:
    """Returns rounded probabilities between two log-odds, so that none is a row's own."""
    low, high = ends.clip(-13, 13)
    by_odds = _chance(np.linspace(low, high, _POINTS))
    points = np.append(by_odds, np.linspace(by_odds[0], by_odds[-1], _POINTS))
    rounded = [float(f"{p:.2g}") if p < 0.5 else round(1 - float(f"{1 - p:.2g}"), 9) for p in points]
    return np.unique([p for p in rounded if 0 < p < 1])


def _basis(x: Floats, knots: Floats) -> Floats:
    """Returns the spline's terms by points. The curve is straight beyond the outer knots."""
    x, knots = ((values - knots[0]) / np.ptp(knots) for values in (x, knots))
    beyond = (x - knots[:, None]).clip(0)
    cubes = beyond * beyond * beyond
    bends = (cubes[:-1] - cubes[-1]) / (1 - knots[:-1, None])
    return np.vstack([np.ones(len(x)), x, bends[:-1] - bends[-1]])


def _fitted(basis: Floats, outcome: Floats, weight: Floats, sweep: Sweep) -> Fitted | None:
    """Returns the spline's fit, or None where the outcomes are separated."""
    positive_weight, negative_weight = (side.row_weight for side in sweep.sides)

    def sums(coefficients: Floats) -> Floats:
        fitted = _chance(np.einsum("j,ji->i", coefficients, basis))
        curvature = weight * fitted * (1 - fitted)
        # What a row's squared, weighted residual is expected to be, if the curve is right.
        meat = curvature * (positive_weight * (1 - fitted) + negative_weight * fitted)
        matrices = (np.einsum("ji,ki->jk", basis * factor, basis) for factor in (curvature, meat))
        return np.vstack([np.einsum("ji,i->j", basis, weight * (outcome - fitted)), *matrices])

    [fit] = newton(lambda trial: sums(trial[0])[None], np.zeros((1, len(basis))), _MOST_PASSES)
    return fit if fit and np.linalg.cond(fit.covariance) < 1e12 else None
