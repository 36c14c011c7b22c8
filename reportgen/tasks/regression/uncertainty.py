"""How far an estimate could be off, from each row's influence on it. No rows are drawn again."""

from dataclasses import dataclass
from functools import cached_property
from math import ceil, fsum, log, sqrt
from typing import NamedTuple

import numpy as np

from reportgen.predictions import Codes, Dates, Floats
from reportgen.stats.chunks import dot
from reportgen.stats.distributions import Z, gamma_quantile, t_critical
from reportgen.stats.intervals import Limits
from reportgen.tasks.regression.terms import Term, Terms, sample_of

_MOST_BLOCKS = 4096
_FEWEST_BLOCKS = 6
# The most, as a share of the estimate, by which an unseen row is taken to outdo the worst that was seen.
_MOST_BEYOND = 0.5


class Variance(NamedTuple):
    value: float
    freedom: int

    @property
    def se(self) -> float:
        return sqrt(self.value)

    @property
    def margin(self) -> float:
        return t_critical(self.freedom) * self.se


@dataclass(frozen=True)
class Uncertainty:
    terms: Terms
    dates: Dates | None

    @cached_property
    def blocks(self) -> Codes | None:
        """Each row's date, numbered in order. Very many dates are numbered in runs, which needs no sort."""
        if self.dates is None:
            return None
        times = self.dates.times.view(np.int64)
        starts = np.unique(times[sample_of(len(times), 16 * _MOST_BLOCKS)])
        if len(starts) < _FEWEST_BLOCKS:
            return None
        cuts = starts[:: ceil(len(starts) / _MOST_BLOCKS)][1:]
        parts = self.terms.each_chunk(lambda at: np.searchsorted(cuts, times[at], "right").astype(np.int16))
        return np.concatenate(parts)

    @property
    def possible(self) -> bool:
        return self.terms.design.kish > 1.5

    def independent(self, influence: Term) -> float:
        """The variance, if no row had anything to do with another."""
        design = self.terms.design
        return fsum(self.terms.each_chunk(lambda at: dot(design.square_of(at), influence(at) ** 2)))

    def variance(self, influence: Term) -> Variance:
        """Whichever gives the widest interval: the rows with their clusters, or the dates in their order."""
        terms, design, blocks = self.terms, self.terms.design, self.blocks
        rows = max(design.kish, 2)
        inflation = design.inflation(lambda: terms.whole(lambda at: influence(at) * design.total))
        found = [Variance(self.independent(influence) * inflation * rows / (rows - 1), round(rows) - 1)]
        if blocks is not None:

            def by_block(at: slice) -> Floats:
                mass = design.mass_of(at)
                moved = influence(at) if mass is None else influence(at) * mass
                return np.bincount(blocks[at], moved, int(blocks[at].max()) + 1).astype(np.float64)

            series = np.zeros(_MOST_BLOCKS)
            parts = terms.each_chunk(by_block)
            for part in parts:
                series[: len(part)] += part
            found += _of_series(series[: max(map(len, parts))])
        return max(found, key=lambda own: own.margin)

    def reach(self, influence: Term) -> Limits:
        """How far down, and how far up, one row has moved the estimate."""
        design = self.terms.design
        mass, square = design.mass, design.square
        if not design.weighted or mass is None or square is None:
            return self.terms.extent(influence)
        return self.terms.extent(lambda at: influence(at) * square[at] / np.where(mass[at], mass[at], 1))

    def ratio(self, top: Term, bottom: Term) -> tuple[float, Limits, float]:
        """A ratio of two sums of amounts that are never negative, with its limits and standard error."""
        value, influence = self.terms.total(top) / self.terms.total(bottom), self.terms.influence(top, bottom)
        if not value:
            return 0.0, (0.0, 0.0), 0.0
        variance, (down, up) = self.variance(influence), self.reach(influence)
        spread, unseen = (variance.margin / Z / value) ** 2, _unseen(up / value, self.terms.design.kish)
        low = gamma_quantile(1, spread, -Z) / (1 - down / value)
        high = gamma_quantile(1 + unseen, spread + unseen**2, Z)
        return value, (value * low, value * high), variance.se

    def mean(self, term: Term) -> tuple[Limits, float]:
        """Student's limits, with the side of the longer tail moved out by as much as that tail is longer."""
        value, influence = self.terms.mean(term), self.terms.influence(term, self.terms.one)
        variance, lean = self.variance(influence), sum(self.reach(influence))
        return (value - variance.margin + min(lean, 0), value + variance.margin + max(lean, 0)), variance.se


def _unseen(worst: float, rows: float) -> float:
    """What one more row could add: twice the worst, or more where that outgrows a light tail's log(rows)."""
    heaviness = 1.5 * worst * rows / log(rows)
    return worst + min(max(1, heaviness) * worst, _MOST_BEYOND)


def autocorrelation(centred: Floats) -> float:
    """Of each value with the one before."""
    square = dot(centred, centred)
    return dot(centred[1:], centred[:-1]) / square if square else 0.0


def _of_series(series: Floats) -> list[Variance]:
    """Of the sum of a series with mean 0: as a first-order autoregression, and from its slowest waves."""
    count, found = len(series), autocorrelation(series)
    # A short series understates its own autocorrelation by about this much.
    carried = min(max(found + (1 + 4 * found) / count, 0), 1 - 4 / count)
    factor = (1 + carried) / (1 - carried)
    worth = max(count / factor, 3)
    waves = max(2, round(0.2 * count ** (2 / 3)))
    power = np.abs(np.fft.rfft(series)[1 : waves + 1]) ** 2
    return [
        Variance(dot(series, series) * factor * worth / (worth - 1), round(worth) - 1),
        Variance(float(power.mean()), 2 * waves),
    ]
