"""Thresholds that part the rows as their scores would, without giving any row's own score away."""

from decimal import ROUND_FLOOR, Context, Decimal
from itertools import pairwise
from math import floor

import numpy as np

from reportgen.stats.arrays import Floats
from reportgen.stats.deciles import TENTHS
from reportgen.tasks.classification.scores.sweep import Side, Sweep

# A score that this many rows share is a grade, and no single row's.
MANY_ROWS = 5
_FEW_GRADES = 12
_PRINTED = Context(prec=6, rounding=ROUND_FLOOR)


def roundest(low: float, high: float) -> float:
    """Returns the shortest decimal strictly between two numbers, or `high` if no float lies there."""
    if low < 0 < high:
        return 0.0
    middle, coarsest = Decimal(low / 2 + high / 2), Decimal(max(abs(low), abs(high))).adjusted()
    units = (Decimal(10) ** (coarsest - finer) for finer in range(18))
    candidates = (float(round(middle / unit) * unit) for unit in units)
    return next((number for number in candidates if low < number < high), high)


def cut_at(sweep: Sweep, score: float, probability: bool) -> float:
    """Returns a threshold that the rows with this score reach, and no lower ones."""
    lower = [side.scores[place - 1] for side in sweep.sides if (place := np.searchsorted(side.scores, score))]
    if _is_grade(sweep, score):
        # Rounded down to the digits that a report prints, so that the counts belong to the threshold shown.
        printed = float(_PRINTED.create_decimal(repr(score)) if abs(score) < 1e6 else floor(score))
        return printed if not lower or printed > max(lower) else score
    if lower:
        return roundest(float(max(lower)), score)
    return 0.0 if probability else roundest(score - _margin(sweep), score)


def cut_above(sweep: Sweep, score: float, probability: bool) -> float:
    """Returns a threshold that only higher scores reach."""
    places = [(side, np.searchsorted(side.scores, score, "right")) for side in sweep.sides]
    if higher := [side.scores[place] for side, place in places if place < len(side)]:
        return roundest(score, float(min(higher)))
    return 1.0 if probability and score < 1 else roundest(score, score + _margin(sweep))


def bound_above(sweep: Sweep, score: float, probability: bool) -> float:
    """Returns the upper end of a band whose highest score this is."""
    is_end = _is_grade(sweep, score) or (probability and score == 1)
    return score if is_end else cut_above(sweep, score, probability)


def coarse_scores(sweep: Sweep) -> Floats | None:
    """Returns every value of a score that has only a few, rising. None for a finer score."""
    scores = np.union1d(*(side.quantiles(1000) for side in sweep.sides))
    return scores if len(scores) <= _FEW_GRADES else None


def band_starts(sweep: Sweep) -> Floats:
    """Returns the lowest score of each band, rising: every value of a coarse score, or else the deciles."""
    scores = coarse_scores(sweep)
    return np.union1d(sweep.cutoffs(TENTHS), sweep.extent[0]) if scores is None else scores


def round_grid(sweep: Sweep, parts: int, probability: bool) -> list[float]:
    """Returns thresholds that cut each side into at most so many `parts`: grades, or round numbers."""
    # Each side has its own marks, so that a rare class is followed as closely as a common one.
    sizes = [int(np.clip(side.effective / MANY_ROWS + 1e-9, 1, parts)) for side in sweep.sides]
    marks = np.union1d(*map(Side.quantiles, sweep.sides, sizes)).tolist()
    grid = [
        cut_at(sweep, high, probability) if _is_grade(sweep, high) else roundest(low, high)
        for low, high in pairwise(marks)
    ]
    return [cut_at(sweep, marks[0], probability), *grid]


def _is_grade(sweep: Sweep, score: float) -> bool:
    """Whether so many rows share this score that it is no single row's."""
    weight = weight_squared = 0.0
    for side in sweep.sides:
        start, end = np.searchsorted(side.scores, score), np.searchsorted(side.scores, score, "right")
        weight += side.weight_from(start) - side.weight_from(end)
        weight_squared += side.weight_squared_from(start) - side.weight_squared_from(end)
    return bool(weight_squared > 0 and weight**2 / weight_squared > MANY_ROWS - 1e-6)


def _margin(sweep: Sweep) -> float:
    """Returns how far a threshold may lie beyond all the scores."""
    low, high = sweep.extent
    return max(high - low, abs(high) * 1e-9) / 20 if high > low else max(abs(high), 1)
