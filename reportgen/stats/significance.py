"""Tests on counts, and the correction for making many of them."""

from collections.abc import Callable, Mapping, Sequence
from math import exp, lgamma, log, sqrt
from statistics import fmean
from typing import NamedTuple, TypeVar

import numpy as np

from reportgen.results.base import Estimate
from reportgen.stats.arrays import Floats
from reportgen.stats.cells import Cells
from reportgen.stats.design import Design
from reportgen.stats.distributions import ALPHA, Z, beta_below
from reportgen.stats.intervals import Limits, effective_n_of

Name = TypeVar("Name")


class PairedShares(NamedTuple):
    """The difference in accuracy between two ways of answering, with McNemar's test."""

    gap: float
    limits: Limits
    p: float
    inflation: float
    rows_per_weight: float  # the effective rows in a unit of weight, where the two differ


def paired_shares(cells: Cells, signs: Floats, of_rows: Callable[[], Floats], design: Design) -> PairedShares:
    """Returns the difference in how often two ways of answering are right on the same rows.

    `signs` is 1 for the cells that only the first gets right, -1 for those that only the second does,
    and otherwise 0. `of_rows` gives the same for each row, which only clusters need.
    """
    first, second = (float(cells.weight[signs == sign].sum()) for sign in (1, -1))
    gap = (first - second) / design.total
    inflation = design.inflation(lambda: of_rows() - gap)
    # Only the rows where the two disagree bear on the test, so it is their weights that matter.
    squared = float(cells.weight_squared[signs != 0].sum())
    scale = ((first + second) / squared if squared else design.kish / design.total) / inflation
    fixed, broken = first * scale, second * scale
    limits = _bonett_price(fixed, broken, design.total * scale)
    return PairedShares(gap, limits, mcnemar_mid_p(fixed, broken), inflation, scale)


def mcnemar_mid_p(fixed: float, broken: float) -> float:
    """Returns the two-sided mid-p, from the rows that only one model gets right. Counts are rounded."""
    fewer, more = sorted((round(fixed), round(broken)))
    total = fewer + more
    if not total:
        return 1.0
    point = exp(_log_choose(total, fewer) - total * log(2))
    steps = _downwards(fewer, 0, total)
    return min(1.0, point * (1 + 2 * float(np.cumprod(steps / (total - steps + 1)).sum())))


def _bonett_price(fixed: float, broken: float, n: float) -> Limits:
    """Returns Bonett and Price's limits for a difference of two shares of the same rows."""
    gained, lost = (fixed + 1) / (n + 2), (broken + 1) / (n + 2)
    margin = Z * sqrt(max(0, gained + lost - (gained - lost) ** 2) / (n + 2))
    return max(-1, gained - lost - margin), min(1, gained - lost + margin)


def rows_under_null(shares: Mapping[Name, Estimate]) -> dict[Name, float]:
    """Returns how many independent rows each share counts for, in a test that the shares are equal.

    A weighted share whose heavy rows happen to agree is both extreme and, by its own variance, precise.
    So it counts for more than Kish's number only by the design effect that the shares show together.
    """
    rows = {name: effective_n_of(share) for name, share in shares.items()}
    kish = {name: share.kish_n for name, share in shares.items() if share.kish_n}
    if not kish:
        return rows
    design_effect = fmean([kish[name] / rows[name] for name in kish], weights=list(kish.values()))
    return rows | {name: min(rows[name], kish[name] / min(design_effect, 1)) for name in kish}


def fisher_mid_p(share: float, size: float, other_share: float, other_size: float) -> float:
    """Returns the one-sided mid-p of Fisher's test that a share is below the other, or 1 if it is not.

    Effective counts are rounded.
    """
    rows, other_rows = round(size), round(other_size)
    hits, other_hits = round(share * rows), round(other_share * other_rows)
    if hits * other_rows >= other_hits * rows:
        return 1.0
    all_hits = hits + other_hits
    ways = _log_choose(rows, hits) + _log_choose(other_rows, other_hits)
    point = exp(ways - _log_choose(rows + other_rows, all_hits))
    steps = _downwards(hits, max(0, all_hits - other_rows), rows)
    ratios = steps * (other_rows - all_hits + steps) / ((rows - steps + 1) * (all_hits - steps + 1))
    return min(1.0, point * (0.5 + float(ratios.cumprod().sum())))


def jeffreys_p(observed: float, rows: float, predicted: float) -> float:
    """Returns the one-sided p-value for a predicted share being too low, under Jeffreys' prior."""
    return beta_below(predicted, observed * rows + 0.5, (1 - observed) * rows + 0.5)


def rejected(p_values: Mapping[Name, float]) -> list[Name]:
    """Returns the tests of one family that are significant after Holm's correction."""
    return [name for name, p in zip(p_values, holm(list(p_values.values())), strict=True) if p < ALPHA]


def holm(p_values: Sequence[float]) -> list[float]:
    """Returns the p-values adjusted by Holm's method, in the order given."""
    adjusted, running = [1.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        running = max(running, min(1.0, (len(p_values) - rank) * p_values[index]))
        adjusted[index] = running
    return adjusted


def _downwards(start: int, end: int, trials: int) -> Floats:
    """Returns the counts of a lower tail that matter, falling: ten standard deviations of them."""
    return np.arange(start, max(end, start - 50 - int(5 * sqrt(trials))), -1, dtype=np.float64)


def _log_choose(total: int, chosen: int) -> float:
    return lgamma(total + 1) - lgamma(chosen + 1) - lgamma(total - chosen + 1)
