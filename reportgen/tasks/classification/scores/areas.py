"""ROC AUC with DeLong's variance, and each row's share in it."""

import numpy as np

from reportgen.stats.arrays import Floats
from reportgen.stats.chunks import dot
from reportgen.tasks.classification.scores.sweep import Side, Steps, Sweep


def roc_auc(sweep: Sweep) -> tuple[float, float | None]:
    """Returns the AUC of a two-sided sweep and DeLong's variance, which is None if a side has one row."""
    positives, negatives = sweep.sides
    sums = map(sum, zip(*sweep.map_steps(lambda steps: _sums(sweep, steps)), strict=True))
    outranked, positive_first, positive_second, negative_first, negative_second = sums
    auc = min(1.0, max(0.0, 1 - outranked / (positives.total * negatives.total)))
    if min(positives.effective, negatives.effective) <= 1 + 1e-9:
        return auc, None
    of_positives = _variance(positives, negatives.total, 1 - auc, positive_first, positive_second)
    return auc, of_positives + _variance(negatives, positives.total, auc, negative_first, negative_second)


def _sums(sweep: Sweep, steps: Steps) -> tuple[float, ...]:
    """Returns, for one run of steps, the weight of misordered pairs and two moments of each side's ranks."""
    positives, negatives = sweep.sides
    has_ties = steps.fp is not steps.fp_above
    gained = weight_squared = steps.tp - steps.tp_above
    if positives.weight_squared is not positives.weight:
        weight_squared = -np.diff(positives.weight_squared_from(steps.ranks.starts))
    ahead = (steps.fp + steps.fp_above) / 2 if has_ties else steps.fp
    weighted_ahead = weight_squared * ahead
    # A step lifts the placement of each negative below it by `gained`, and of each tied one by half that.
    below = negatives.total_weight_squared - negatives.weight_squared_from(steps.ranks.left)
    lifted = below * gained
    first, second = dot(None, lifted), dot(lifted, steps.tp + steps.tp_above)
    if has_ties:
        up_to = negatives.total_weight_squared - negatives.weight_squared_from(steps.ranks.right)
        tied = (up_to - below) * gained
        first += dot(None, tied) / 2
        second += dot(tied, steps.tp_above + gained / 4)
    return dot(gained, ahead), dot(None, weighted_ahead), dot(weighted_ahead, ahead), first, second


def _variance(side: Side, scale: float, mean: float, first: float, second: float) -> float:
    """Returns one side's part of the variance, from the moments of its placements times `scale`."""
    spread = second / scale**2 - 2 * mean * first / scale + mean**2 * side.total_weight_squared
    return max(0.0, spread) / side.total**2 * side.effective / (side.effective - 1)


def placements(sweep: Sweep, rows: int) -> Floats:
    """Returns DeLong's placements: the share of the other side that each row is ranked rightly against.

    Either side's mean is the AUC. The sweep must have kept its rows; a row of no weight gets 0.
    """
    positives, negatives = sweep.sides
    steps = sweep.all_steps
    starts, left, right = steps.ranks
    placed = np.zeros(rows)
    beaten = 1 - (steps.fp + steps.fp_above) / (2 * negatives.total)
    placed[positives.rows] = beaten.repeat(starts[1:] - starts[:-1])
    # Negatives come in runs of one placement: below a step, tied with it, below the next, and so on.
    ends, levels = np.zeros(2 * len(left) + 2, np.intp), np.zeros(2 * len(left) + 1)
    ends[1:-1:2], ends[2::2], ends[-1] = left, right, len(negatives)
    levels[:-1:2], levels[1::2] = steps.tp, (steps.tp + steps.tp_above) / 2
    placed[negatives.rows] = (levels / positives.total).repeat(ends[1:] - ends[:-1])
    return placed


def influence(sweep: Sweep, placed: Floats, auc: float) -> Floats:
    """Returns how far one unit of each row's weight moves the AUC."""
    positives, negatives = sweep.sides
    moved = placed - auc
    moved /= negatives.total
    moved[positives.rows] *= negatives.total / positives.total
    return moved


def reweighted_placements(sweep: Sweep, weight: Floats) -> Floats:
    """Returns for each sorted positive the `weight` of the negatives that it beats. Ties count half."""
    starts, left, right = sweep.all_steps.ranks
    below = np.zeros(len(sweep.negatives) + 1)
    weight[sweep.negatives.rows].cumsum(out=below[1:])
    return ((below[left] + below[right]) / 2).repeat(starts[1:] - starts[:-1])
