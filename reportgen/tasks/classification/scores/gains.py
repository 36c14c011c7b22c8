"""What acting on the highest scores gains: gains and lift, the decile table and the decision curve."""

from itertools import groupby

import numpy as np

from reportgen.predictions import Floats
from reportgen.results.base import Estimate
from reportgen.results.thresholds import Decile, DecisionCurve, Gains
from reportgen.stats.distributions import Z
from reportgen.stats.intervals import as_count, effective_rows, estimate, ratio_limits, shares, spread
from reportgen.tasks.classification.scores.cuts import bound_above, cut_at
from reportgen.tasks.classification.scores.sweep import Sweep

_FEWEST_ROWS = 10


def _falling_cutoffs(sweep: Sweep, parts: int) -> Floats:
    """Rows with one score cannot be told apart, so a cut never falls among them."""
    cutoffs = sweep.cutoffs(np.arange(1, parts + 1) / parts)
    cutoffs[-1] = sweep.extent[0]
    return np.unique(cutoffs)[::-1]


def gains(sweep: Sweep) -> Gains:
    cutoffs = _falling_cutoffs(sweep, 100)
    tp, fp = (side.at_least(cutoffs) for side in sweep.sides)
    share, gain = (tp + fp) / sweep.total, tp / sweep.positives.total
    return Gains(tuple(share.tolist()), tuple(gain.tolist()), tuple((gain / share).tolist()))


def deciles(sweep: Sweep, inflation: float, probability: bool) -> tuple[Decile, ...]:
    positives, negatives = sweep.sides
    lowest = _falling_cutoffs(sweep, 10)
    starts = [np.searchsorted(side.scores, lowest) for side in sweep.sides]
    tp, fp = positives.mass_from(starts[0]), negatives.mass_from(starts[1])
    hit_square, miss_square = positives.square_from(starts[0]), negatives.square_from(starts[1])
    [base_rate] = shares(positives.total, sweep.total, sweep.effective / inflation)
    found = shares(tp, positives.total, positives.effective / inflation)
    hits, count, hit_square, square = np.diff([tp, tp + fp, hit_square, hit_square + miss_square], prepend=0)
    rates = shares(hits, count, effective_rows(hits, count, hit_square, square) / inflation)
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
            cumulative_gain=found[i],
            cumulative_lift=float(gain[i] / share[i]),
            ks=float(gain[i] - fp[i] / negatives.total),
        )
        for i in np.flatnonzero(count)
    )


def _lift(rate: Estimate, base_rate: Estimate) -> Estimate:
    top, bottom = spread(rate), spread(base_rate)
    return estimate(top[0] / bottom[0], ratio_limits(top, bottom), "combined", rate.n or 0)


def decision_curve(sweep: Sweep, inflation: float) -> DecisionCurve:
    """Vickers and Elkin's net benefit: a threshold's odds are what a false positive costs, in true ones."""
    positives, negatives = sweep.sides
    # A rare outcome is acted on at thresholds below 1%.
    rare = np.arange(1, 10 if positives.total < 0.02 * sweep.total else 1) / 1000
    thresholds = np.append(rare, np.arange(1, 100) / 100)
    odds = thresholds / (1 - thresholds)
    tp, fp = (side.at_least(thresholds) / sweep.total for side in sweep.sides)
    model = tp - fp * odds
    # Each row gains 1, loses the odds or does neither. One more row of each kind keeps an empty tail honest.
    rows = sweep.effective / inflation
    hit, miss = ((share * rows + 1) / (rows + 2) for share in (tp, fp))
    centre = hit - miss * odds
    margin = Z * np.sqrt((hit + miss * odds**2 - centre**2) / (rows + 2))
    low, high = np.minimum(centre - margin, model), np.maximum(centre + margin, model)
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
