"""What acting on the highest scores gains: gains and lift, the decile table and the decision curve."""

from itertools import groupby

import numpy as np

from reportgen.results.base import Estimate
from reportgen.stats.arrays import Floats
from reportgen.stats.distributions import Z
from reportgen.stats.intervals import as_count, estimate, ratio_limits, spread
from reportgen.tasks.classification.labels.tables import share_estimates
from reportgen.tasks.classification.results.thresholds import Decile, DecisionCurve, Gains
from reportgen.tasks.classification.scores.bands import ScoredRows
from reportgen.tasks.classification.scores.cuts import bound_above, cut_at
from reportgen.tasks.classification.scores.sweep import Sweep

_FEWEST_ROWS = 10


def _falling_cutoffs(sweep: Sweep, parts: int) -> Floats:
    """Returns the scores that cut the rows into equal parts, falling. A cut never parts tied rows."""
    cutoffs = sweep.cutoffs(np.arange(1, parts + 1) / parts)
    cutoffs[-1] = sweep.extent[0]
    return np.unique(cutoffs)[::-1]


def gains(sweep: Sweep) -> Gains:
    """Returns the cumulative gain and lift at each hundredth of the rows, from the highest scores down."""
    cutoffs = _falling_cutoffs(sweep, 100)
    tp, fp = (side.at_least(cutoffs) for side in sweep.sides)
    share, gain = (tp + fp) / sweep.total, tp / sweep.positives.total
    return Gains(tuple(share.tolist()), tuple(gain.tolist()), tuple((gain / share).tolist()))


def deciles(scored: ScoredRows, probability: bool) -> tuple[Decile, ...]:
    """Returns the decile table, from the highest scores down. Ties may leave fewer than ten bands."""
    sweep = scored.sweep
    positives, negatives = sweep.sides
    lowest = _falling_cutoffs(sweep, 10)
    above = np.append(np.inf, lowest[:-1])
    starts = [np.searchsorted(side.scores, lowest) for side in sweep.sides]
    cumulative = scored.tables(lowest)
    tp, fp = cumulative.weight["tp"], cumulative.weight["fp"]
    recalls = share_estimates(["recall"], cumulative)["recall"]
    hits, count = np.diff([tp, tp + fp], prepend=0)
    rates, base_rate = scored.rates(lowest, above), scored.prevalence()
    rows, positive_rows = scored.row_counts(lowest, above) if scored.design.weighted else ([], [])
    highest = np.full(len(lowest), -np.inf)
    for side, start in zip(sweep.sides, starts, strict=True):
        ends = np.append(len(side), start[:-1])
        highest = np.maximum(highest, np.where(ends > start, side.scores[ends - 1], -np.inf))
    share, gain = (tp + fp) / sweep.total, tp / positives.total
    return tuple(
        Decile(
            lowest_score=cut_at(sweep, float(lowest[i]), probability),
            highest_score=bound_above(sweep, float(highest[i]), probability),
            count=as_count(count[i]),
            positives=as_count(hits[i]),
            rate=rates[i],
            lift=_lift(rates[i], base_rate),
            cumulative_share=float(share[i]),
            cumulative_gain=recalls[i],
            cumulative_lift=float(gain[i] / share[i]),
            ks=float(gain[i] - fp[i] / negatives.total),
            rows=rows[i] if rows else None,
            positive_rows=positive_rows[i] if rows else None,
        )
        for i in np.flatnonzero(count)
    )


def _lift(rate: Estimate, base_rate: Estimate) -> Estimate:
    """Returns a band's rate over the base rate."""
    top, bottom = spread(rate), spread(base_rate)
    return estimate(top[0] / bottom[0], ratio_limits(top, bottom), "combined", rate.n or 0)


def decision_curve(sweep: Sweep, inflation: float) -> DecisionCurve:
    """Returns Vickers and Elkin's net benefit, in which a false positive costs the threshold's odds."""
    positives, negatives = sweep.sides
    thresholds = np.arange(1, 100) / 100
    if positives.total < 0.02 * sweep.total:  # a rare outcome is acted on at thresholds below 1%
        thresholds = np.append(np.arange(1, 10) / 1000, thresholds)
    odds = thresholds / (1 - thresholds)
    tp, fp = (side.at_least(thresholds) / sweep.total for side in sweep.sides)
    model = tp - fp * odds
    low, high = _net_benefit_limits(sweep, thresholds, inflation)
    low, high = np.minimum(low, model), np.clip(high, model, 1)
    rows = sweep.effective / inflation
    treat_all = (positives.total - negatives.total * odds) / sweep.total
    # The lead over treating none rests on the flagged rows, and that over treating all on the others.
    supported = np.minimum(tp + fp, 1 - tp - fp) * rows > _FEWEST_ROWS - 1e-6
    ahead = zip(thresholds.tolist(), supported & (model > np.maximum(treat_all, 0) + 1e-12), strict=True)
    runs = [[threshold for threshold, _ in run] for better, run in groupby(ahead, lambda x: x[1]) if better]
    useful = max(((run[0], run[-1]) for run in runs), key=lambda ends: ends[1] - ends[0], default=None)
    at, benefit, lowest, highest, everyone = (
        tuple(x.tolist()) for x in (thresholds, model, low, high, treat_all)
    )
    return DecisionCurve(at, benefit, lowest, highest, everyone, useful)


def _net_benefit_limits(sweep: Sweep, thresholds: Floats, inflation: float) -> tuple[Floats, Floats]:
    """Returns normal limits from the linearised variance: a row gains 1, loses the odds or does neither.

    One more true and one more false positive, each of its side's weight, keep an empty tail honest.
    """
    odds = thresholds / (1 - thresholds)
    total, unflagged, weights, squares = sweep.total, 0.0, [], []
    for side in sweep.sides:
        start, extra = side.scores.searchsorted(thresholds), inflation * side.row_weight
        weights.append(side.weight_from(start) + extra)
        squares.append(inflation * side.weight_squared_from(start) + extra**2)
        unflagged += inflation * (side.total_weight_squared - side.weight_squared_from(start))
        total += extra
    centre = (weights[0] - weights[1] * odds) / total
    variance = squares[0] * (1 - centre) ** 2 + squares[1] * (odds + centre) ** 2 + unflagged * centre**2
    margin = Z * np.sqrt(variance) / total
    return centre - margin, centre + margin
