"""What each row adds to the sums behind the metrics, worked out a chunk at a time."""

from collections.abc import Callable
from functools import cached_property
from math import fsum, isfinite, nan
from typing import Any

import numpy as np

from reportgen.errors import InputError
from reportgen.predictions import Codes, Floats, Quantities
from reportgen.results.regression import Sums
from reportgen.stats.chunks import dot, in_parallel, spans
from reportgen.stats.design import Design
from reportgen.stats.intervals import as_count
from reportgen.tasks.regression.metrics import DECLARED

# An amount for each row of a chunk.
Term = Callable[[slice], Floats]

# The variance of a squared error is a fourth power, which must not overflow.
_LARGEST = 1e60
_ROUNDING = 1e-13


class Terms:
    def __init__(self, rows: Quantities, design: Design) -> None:
        self.truth, self.predicted, self.design = rows.truth, rows.predicted, design
        self._totals: dict[Term, float] = {}

    def each_chunk(self, work: Callable[[slice], Any]) -> list[Any]:
        return in_parallel(work, spans(self.design.rows), self.design.rows)

    def total(self, term: Term) -> float:
        if term not in self._totals:
            self._totals[term] = fsum(self.each_chunk(lambda at: dot(self.design.mass_of(at), term(at))))
        return self._totals[term]

    def mean(self, term: Term) -> float:
        return self.total(term) / self.design.total

    def extent(self, term: Term) -> tuple[float, float]:
        """The least and the greatest, among the rows that have any weight."""

        def ends(at: slice) -> tuple[float, float]:
            mass = self.design.mass_of(at)
            own = term(at) if mass is None else term(at)[mass > 0]
            return own.min(initial=np.inf), own.max(initial=-np.inf)

        lows, highs = zip(*self.each_chunk(ends), strict=True)
        return float(min(lows)), float(max(highs))

    def whole(self, term: Term) -> Floats:
        found = np.empty(self.design.rows)
        self.each_chunk(lambda at: np.copyto(found[at], term(at)))
        return found

    def centre(self, term: Term) -> float:
        """The mean, which for a constant is that constant to the last digit."""
        low, high = self.extent(term)
        return low if low == high else self.mean(term)

    @cached_property
    def truth_mean(self) -> float:
        return self.centre(self.actual)

    def one(self, at: slice) -> Floats:
        return np.ones(at.stop - at.start)

    def actual(self, at: slice) -> Floats:
        return self.truth[at]

    def answer(self, at: slice) -> Floats:
        return self.predicted[at]

    def error(self, at: slice) -> Floats:
        return self.predicted[at] - self.truth[at]

    def absolute(self, at: slice) -> Floats:
        return np.abs(self.error(at))

    def squared(self, at: slice) -> Floats:
        return self.error(at) ** 2

    def size(self, at: slice) -> Floats:
        return np.abs(self.truth[at])

    def variation(self, at: slice) -> Floats:
        return (self.truth[at] - self.truth_mean) ** 2

    def relative(self, at: slice) -> Floats:
        return _share(self.absolute(at), self.size(at))

    def symmetric(self, at: slice) -> Floats:
        return _share(2 * self.absolute(at), self.size(at) + np.abs(self.predicted[at]))

    @property
    def fractions(self) -> dict[str, tuple[Term, Term]]:
        """The two terms whose sums' ratio is each metric, or for RMSE and R² what it follows from."""
        return {
            "mae": (self.absolute, self.one),
            "mse": (self.squared, self.one),
            "rmse": (self.squared, self.one),
            "mape": (self.relative, self.one),
            "smape": (self.symmetric, self.one),
            "bias": (self.error, self.one),
            "wape": (self.absolute, self.size),
            "r2": (self.squared, self.variation),
        }

    def influence(self, top: Term, bottom: Term) -> Term:
        """How far one unit of each row's mass moves the ratio of two sums."""
        divisor = self.total(bottom)
        ratio = self.total(top) / divisor
        return lambda at: (top(at) - ratio * bottom(at)) / divisor

    @cached_property
    def sums(self) -> Sums:
        if max(max(own.max(), -own.min()) for own in (self.truth, self.predicted)) > _LARGEST:
            raise InputError("regression.errors.too_large", limit=_LARGEST)
        error, absolute = self.total(self.error), self.total(self.absolute)
        relative = self.total(self.relative) if self.extent(self.size)[0] > 0 else nan
        return Sums(
            n=as_count(self.design.total),
            # Least squares leaves no bias but what rounding adds.
            error=error if abs(error) > _ROUNDING * absolute else 0.0,
            absolute=absolute,
            squared=self.total(self.squared),
            size=self.total(self.size),
            variation=self.total(self.variation),
            symmetric=self.total(self.symmetric),
            relative=relative if relative < _LARGEST else None,
        )

    def values(self, **more: float) -> dict[str, float | None]:
        """The metrics that these sums, and any `more`, are enough for."""
        known = {name: getattr(self.sums, name) for name in Sums.__struct_fields__} | more
        found = {
            metric.key: float(metric.from_sums.evaluate(known))
            for metric in DECLARED
            if metric.from_sums and known.keys() >= set(metric.from_sums.names)
        }
        return {key: value if isfinite(value) else None for key, value in found.items()}


def _share(top: Floats, bottom: Floats) -> Floats:
    """0 where there is nothing to divide by."""
    found: Floats = np.divide(top, bottom, out=np.zeros(len(top)), where=bottom > 0)
    return found


def row_losses(rows: Quantities) -> Floats:
    """Each row's absolute error, whose mean is the MAE."""
    losses = rows.predicted - rows.truth
    return np.abs(losses, out=losses)


def sample_of(size: int, most: int, seed: int = 0) -> Codes | slice:
    """All the rows, or so many of them at random, in their own order."""
    if size <= most:
        return slice(None)
    return np.sort(np.random.default_rng(seed).choice(size, most, replace=False, shuffle=False))


def quantiles(values: Floats, mass: Floats | None, levels: Floats) -> Floats:
    """Midway between two values where a level falls just between them. `values` is left in another order."""
    if mass is None:
        places = levels * len(values)
        below, above = np.ceil(places - 1e-9) - 1, np.floor(places + 1e-9)
        ends = np.array([below, above], np.int64).clip(0, len(values) - 1)
        values.partition(np.unique(ends))
        return np.asarray(values[ends].mean(axis=0))
    order = np.argsort(values)
    order = order[mass[order] > 0]
    running = np.cumsum(mass[order])
    slack = 1e-12 * running[-1]
    places = levels * running[-1]
    ends = np.searchsorted(running, [places - slack, places + slack]).clip(0, len(order) - 1)
    return np.asarray(values[order[ends]].mean(axis=0))
