"""The calibration slope and intercept: logistic regressions of the outcome on its log-odds.

Arrays hold one regression on each place of their first axis, so that many small ones are fitted at once.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from reportgen.frozen import Frozen
from reportgen.stats.arrays import Floats
from reportgen.stats.chunks import in_parallel, spans
from reportgen.tasks.classification.scores.sweep import Side, Sweep

_SUMMARY_BINS = 4096
# Newton's method doubles its correct digits with each step, so the step after this one would be about 1e-9.
_TOLERANCE = 3e-5
_FEW_PASSES, _MOST_PASSES = 8, 100


class Fitted(NamedTuple):
    coefficients: Floats
    covariance: Floats  # the inverse of the information
    sandwich: Floats


class Fit(Frozen):
    value: float
    variance: float
    n: float


class CalibrationFits(NamedTuple):
    """The calibration slope and intercept, each None where it has no finite estimate."""

    slope: Fit | None = None
    intercept: Fit | None = None  # with the slope held at 1


class _Rows(NamedTuple):
    outcome: Any  # 0 or 1, for all the rows or for each
    probability: Floats
    weight: Floats | None
    weight_squared: Floats | None = None


def log_odds(probability: Any) -> Any:
    return np.log(probability / (1 - probability))


def calibration_fits(sweeps: Sequence[Sweep]) -> list[CalibrationFits]:
    """Returns the fits of each sweep. Probabilities of exactly 0 or 1 have no log-odds, and are left out."""
    # Regressions are padded to one length, so those of like size go together.
    by_size: dict[int, dict[int, _Regression]] = defaultdict(dict)
    for place, sweep in enumerate(sweeps):
        regression = _Regression(sweep)
        if all(regression.sizes):
            by_size[sum(regression.sizes).bit_length()][place] = regression
    fits: dict[int, CalibrationFits] = {}
    for batch in by_size.values():
        fits |= zip(batch, _fitted_together(list(batch.values())), strict=True)
    return [fits.get(place, CalibrationFits()) for place in range(len(sweeps))]


class _Regression:
    """The rows of one sweep that have log-odds: those with a probability strictly between 0 and 1."""

    def __init__(self, sweep: Sweep) -> None:
        self.sides = sweep.sides
        self.kept = [slice(*side.scores.searchsorted([1e-300, 1]).tolist()) for side in sweep.sides]
        self.sizes = [kept.stop - kept.start for kept in self.kept]
        self.is_long = sum(self.sizes) > 2 * _SUMMARY_BINS

    def chunks(self) -> list[_Rows]:
        """Returns all the rows, in pieces that each have one outcome."""
        chunks = []
        for outcome, side, kept in zip((1, 0), self.sides, self.kept, strict=True):
            for span in spans(kept.stop - kept.start):
                rows = slice(kept.start + span.start, kept.start + span.stop)
                weight = None if side.weight is None else side.weight[rows]
                weight_squared = None if side.weight_squared is None else side.weight_squared[rows]
                chunks.append(_Rows(outcome, side.scores[rows], weight, weight_squared))
        return chunks

    def summary(self) -> list[_Rows]:
        """Returns the rows, or narrow bins of them where they are many."""
        return list(map(_summary, (1, 0), self.sides, self.kept)) if self.is_long else self.chunks()

    @property
    def overlaps(self) -> bool:
        """Whether no threshold parts the outcomes, which would make the slope infinite."""
        positive, negative = (side.scores[kept] for side, kept in zip(self.sides, self.kept, strict=True))
        return bool(positive[0] < negative[-1] and negative[0] < positive[-1])

    def last_coefficient(self, fitted: Fitted | None, total: float) -> Fit | None:
        """Returns a fit's last coefficient with its larger variance, as the sandwich can fall short."""
        if fitted is None:
            return None
        typical_weight = min(side.row_weight for side in self.sides)
        variance = max(fitted.covariance[-1, -1] * typical_weight, fitted.sandwich[-1, -1])
        return Fit(float(fitted.coefficients[-1]), float(variance), total)


def _fitted_together(regressions: Sequence[_Regression]) -> list[CalibrationFits]:
    """Returns the slope and intercept of regressions of like size, from one padded array."""
    outcome, probability, weight, _ = padded = _padded([regression.summary() for regression in regressions])
    hits, misses = (weight * outcome).sum(axis=1), (weight * (1 - outcome)).sum(axis=1)
    totals, base = hits + misses, np.log(hits / misses)
    centres = (weight * log_odds(probability)).sum(axis=1) / totals

    def fits(places: list[int], calibrated: Floats, safe: Floats) -> dict[int, Fit | None]:
        def run(chosen: list[int], start: Floats, passes: int) -> dict[int, Fitted | None]:
            sums_at = partial(_sums, centres[chosen], rows=_Rows(*padded[:, chosen]))
            return dict(zip(chosen, newton(sums_at, start[chosen], passes), strict=True))

        # Most models are nearly calibrated, so that is the quicker start.
        fitted = run(places, calibrated, _FEW_PASSES)
        fitted |= run([place for place in places if fitted[place] is None], safe, _MOST_PASSES)
        for place, rough in fitted.items():
            if regressions[place].is_long:  # the summary came so near that one pass usually finishes the fit
                start = safe[place] if rough is None else rough.coefficients
                sums_at = partial(_summed, centres[[place]], regressions[place].chunks())
                [fitted[place]] = newton(sums_at, start[None])
        return {
            place: regressions[place].last_coefficient(fitted[place], float(totals[place]))
            for place in places
        }

    places, zeros = list(range(len(regressions))), np.zeros(len(regressions))
    sloped = [place for place in places if regressions[place].overlaps]
    slopes = fits(sloped, np.column_stack([centres, zeros + 1]), np.column_stack([base, zeros]))
    intercepts = fits(places, zeros[:, None], (base - centres)[:, None])
    return [CalibrationFits(slopes.get(place), intercepts[place]) for place in places]


def _padded(regressions: Sequence[Sequence[_Rows]]) -> Floats:
    """Returns the fields of `_Rows` by regressions by rows, filled up with rows of no weight."""
    width = max(sum(len(rows.probability) for rows in pieces) for pieces in regressions)
    padded = np.zeros((len(_Rows._fields), len(regressions), width))
    padded[1] = 0.5  # any probability that has log-odds
    for place, pieces in enumerate(regressions):
        start = 0
        for rows in pieces:
            end = start + len(rows.probability)
            for field, values in zip(padded, rows, strict=True):
                field[place, start:end] = 1 if values is None else values
            start = end
    return padded


def summarised(sweep: Sweep) -> tuple[Floats, Floats, Floats] | None:
    """Returns the log-odds, outcome and weight of narrow bins of rows; None unless both outcomes have any."""
    regression = _Regression(sweep)
    if not all(regression.sizes):
        return None
    parts = list(map(_summary, (1, 0), sweep.sides, regression.kept))
    return (
        log_odds(np.concatenate([part.probability for part in parts])),
        np.repeat([1.0, 0.0], [len(part.probability) for part in parts]),
        np.concatenate([np.asarray(part.weight) for part in parts]),
    )


def _summary(outcome: int, side: Side, kept: slice) -> _Rows:
    """Returns narrow bins of log-odds, each standing at the middle of its own rows."""
    lowest, highest = log_odds(side.scores[[kept.start, kept.stop - 1]])
    edges = np.linspace(lowest, highest, _SUMMARY_BINS)[1:-1]
    inside = np.searchsorted(side.scores, 1 / (1 + np.exp(-edges))).clip(kept.start, kept.stop)
    cuts = np.concatenate([[kept.start], inside, [kept.stop]])
    cuts = cuts[np.diff(cuts, prepend=-1) > 0]
    return _Rows(
        outcome, (side.scores[cuts[:-1]] + side.scores[cuts[1:] - 1]) / 2, -np.diff(side.weight_from(cuts))
    )


def newton(
    sums_at: Callable[[Floats], Floats], start: Floats, passes: int = _MOST_PASSES
) -> list[Fitted | None]:
    """Returns a logistic regression for each row of `start`, or None for one that does not converge.

    For each, `sums_at` gives the gradient, the rows of the information matrix, and those of the meat.
    """
    count, size = start.shape
    fits: list[Fitted | None] = [None] * count
    point, step, rise, running = start, np.zeros(start.shape), np.zeros(count), np.ones(count, bool)
    for _ in range(passes):
        if not running.any():
            break
        trial = point + step
        sums = sums_at(trial)
        gradient, information, meat = sums[:, 0], sums[:, 1 : 1 + size], sums[:, 1 + size :]
        # A step that went far past the summit is tried again at half its length.
        taken = running & ((gradient * step).sum(axis=1) >= -rise / 2) & (np.linalg.det(information) > 0)
        covariance = np.linalg.inv(np.where(taken[:, None, None], information, np.eye(size)))
        point = np.where(taken[:, None], trial, point)
        step = np.where(taken[:, None], np.einsum("fjk,fk->fj", covariance, gradient), step / 2)
        rise = np.where(taken, (gradient * step).sum(axis=1), rise / 2)
        converged = taken & (np.abs(step) < _TOLERANCE * np.maximum(1, np.abs(point))).all(axis=1)
        for place in np.flatnonzero(converged).tolist():
            sandwich = covariance[place] @ meat[place] @ covariance[place]
            fits[place] = Fitted(point[place] + step[place], covariance[place], sandwich)
        running &= ~converged
    return fits


def _summed(centres: Floats, chunks: Sequence[_Rows], coefficients: Floats) -> Floats:
    """Returns `_sums` over all the chunks of one long regression."""
    size = sum(len(rows.probability) for rows in chunks)
    return np.asarray(np.add.reduce(in_parallel(partial(_sums, centres, coefficients), chunks, size)))


def _sums(centres: Floats, coefficients: Floats, rows: _Rows) -> Floats:
    """Returns what `newton` asks for. With one coefficient, that is the intercept and the slope is 1."""
    constant, has_slope = coefficients[:, :1], coefficients.shape[1] == 2
    with np.errstate(over="ignore"):
        if has_slope:
            x = log_odds(rows.probability) - centres[:, None]
            odds_against = np.exp(-constant - coefficients[:, 1:] * x)
        else:
            odds_against = (1 / rows.probability - 1) * np.exp(-constant)
    fitted = 1 / (1 + odds_against)
    residual, curvature, meat = terms = np.empty((3, *fitted.shape))
    np.subtract(rows.outcome, fitted, out=residual)
    np.subtract(fitted, fitted * fitted, out=curvature)
    np.square(residual, out=meat)
    if rows.weight_squared is not None:
        meat *= rows.weight_squared
    if rows.weight is not None:
        terms[:2] *= rows.weight
    plain = terms.sum(axis=2)
    if not has_slope:
        return np.asarray(plain.T[:, :, None])
    once, twice = np.einsum("tfi,fi->tf", terms, x), np.einsum("tfi,fi->tf", terms[1:], x * x)
    sums = plain[0], once[0], plain[1], once[1], once[1], twice[0], plain[2], once[2], once[2], twice[1]
    return np.array(sums).T.reshape(-1, 5, 2)
