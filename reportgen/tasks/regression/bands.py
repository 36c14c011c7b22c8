"""Prediction intervals and quantiles: their scores on each row, and how often they hold the truth."""

from itertools import pairwise
from math import nan

import numpy as np

from reportgen.results.base import Estimate
from reportgen.stats.arrays import Floats
from reportgen.stats.distributions import Z
from reportgen.stats.intervals import estimate, wilson
from reportgen.tasks.regression.data import Bounds, RegressionData
from reportgen.tasks.regression.result import BandFigures, Bands, QuantileFigures
from reportgen.tasks.regression.row_errors import RowTerms
from reportgen.tasks.regression.uncertainty import Uncertainty


def interval_scores(truth: Floats, bounds: Bounds) -> Floats:
    """Returns each row's width plus its penalty for a miss: Winkler's score."""
    level, lower, upper = bounds
    assert level is not None
    misses = np.maximum(lower - truth, 0) + np.maximum(truth - upper, 0)
    return np.asarray(upper - lower + 2 / (1 - level) * misses)


def pinball_losses(truth: Floats, quantile: Floats, probability: float) -> Floats:
    excess = truth - quantile
    return np.asarray(excess * (probability - (excess < 0)))


def _is_covered(truth: Floats, bounds: Bounds) -> Floats:
    return ((bounds.lower <= truth) & (truth <= bounds.upper)).astype(np.float64)


def band_terms(rows: RegressionData) -> dict[str, RowTerms]:
    """Returns the terms of coverage and the interval score, for the widest interval, and of pinball loss."""
    by_row = {}
    if bounds := rows.bounds:
        by_row["coverage"] = _is_covered(rows.truth, bounds[-1])
        if bounds[-1].level:
            by_row["interval_score"] = interval_scores(rows.truth, bounds[-1])
    if rows.quantiles:
        total = np.zeros(rows.size)
        for probability, quantile in rows.quantiles.items():
            total += pinball_losses(rows.truth, quantile, probability)
        by_row["pinball"] = total / len(rows.quantiles)
    return {key: RowTerms(values) for key, values in by_row.items()}


def share_estimate(uncertainty: Uncertainty, hits: Floats) -> Estimate:
    """Returns a share with Wilson's interval, on the number of independent rows that its error implies."""
    errors, design = uncertainty.errors, uncertainty.errors.design

    def is_hit(at: slice) -> Floats:
        return hits[at]

    share = errors.mean(is_hit)
    if not uncertainty.possible:
        return estimate(share, (nan, nan), "wilson", design.total, (0, 1))
    margin = uncertainty.of_estimate(errors.influence(is_hit, errors.one)).margin
    if 1e-9 < share < 1 - 1e-9 and margin:
        effective = min(design.kish, share * (1 - share) * (Z / margin) ** 2)
    else:  # nothing shows how alike related rows are, so they are taken to be copies
        effective = design.cluster_count or max(1, design.kish / design.repeats / uncertainty.horizon)
    return estimate(
        share, wilson(share, effective), "wilson", design.total, (0, 1), effective_n=float(effective)
    )


def bands_of(rows: RegressionData, uncertainty: Uncertainty) -> Bands | None:
    """Returns the figures of each interval and each quantile, or None if the rows have neither."""
    if not (rows.quantiles or rows.unstated):
        return None
    truth, weights = rows.truth, uncertainty.errors.design.weight

    def mean(values: Floats) -> float:
        return float(np.average(values, weights=weights))

    intervals = tuple(
        BandFigures(
            bounds.level,
            share_estimate(uncertainty, _is_covered(truth, bounds)),
            below=mean((truth < bounds.lower).astype(np.float64)),
            above=mean((truth > bounds.upper).astype(np.float64)),
            width=mean(bounds.upper - bounds.lower),
            score=mean(interval_scores(truth, bounds)) if bounds.level else None,
        )
        for bounds in rows.bounds
    )
    quantiles = tuple(
        QuantileFigures(
            probability,
            share_estimate(uncertainty, (truth <= quantile).astype(np.float64)),
            mean(pinball_losses(truth, quantile, probability)),
        )
        for probability, quantile in rows.quantiles.items()
    )
    neighbours = [*pairwise(rows.quantiles.values()), *((one.lower, one.upper) for one in rows.bounds)]
    is_crossed = np.zeros(rows.size, dtype=bool)
    for lower, upper in neighbours:
        is_crossed |= lower > upper
    return Bands(intervals, quantiles, mean(is_crossed.astype(np.float64)))
