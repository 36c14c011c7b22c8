"""Each row's error and loss, and their weighted sums, computed a chunk of rows at a time."""

from collections.abc import Callable
from functools import cached_property
from math import fsum, nan
from typing import NamedTuple, TypeVar

import numpy as np

from reportgen.contract.rows import take_rows
from reportgen.errors import InputError
from reportgen.stats.arrays import Codes, Floats
from reportgen.stats.chunks import dot, in_parallel, spans
from reportgen.stats.design import Design
from reportgen.stats.intervals import as_count
from reportgen.tasks.regression.data import RegressionData
from reportgen.tasks.regression.result import Sums

# Returns one number for each row of a chunk.
RowValues = Callable[[slice], Floats]
Result = TypeVar("Result")

# The skewness of a squared error is a sixth power, which must not overflow.
_LARGEST = 1e48
_ROUNDING = 1e-13


class RowTerms(NamedTuple):
    """Each row's part in a metric that is the ratio of two weighted sums, or with no denominator a mean."""

    numerator: Floats
    denominator: Floats | None = None

    def take(self, rows: Codes) -> "RowTerms":
        return RowTerms(self.numerator[rows], take_rows(self.denominator, rows))


class RowErrors:
    """A model's rows. Its methods that take a slice are `RowValues`, which the others sum or summarise."""

    def __init__(self, rows: RegressionData, design: Design) -> None:
        self.truth, self.predicted, self.counts = rows.truth, rows.predicted, rows.counts
        self.design, self._row_counts = design, rows.row_counts
        self._totals: dict[RowValues, float] = {self.one: design.total}

    def each_chunk(self, work: Callable[[slice], Result]) -> list[Result]:
        return in_parallel(work, spans(self.design.rows), self.design.rows)

    def total(self, values: RowValues) -> float:
        """Returns the sum, with each row's count and weight."""
        if values not in self._totals:
            self._totals[values] = fsum(
                self.each_chunk(lambda at: dot(self.design.weight_of(at), values(at)))
            )
        return self._totals[values]

    def mean(self, values: RowValues) -> float:
        return self.total(values) / self.design.total

    def exact_mean(self, values: RowValues) -> float:
        """Returns the mean, which for a constant is that constant to the last digit."""
        low, high = self.extent(values)
        return low if low == high else self.mean(values)

    def extent(self, values: RowValues) -> tuple[float, float]:
        """Returns the minimum and the maximum, among the rows that have any weight."""

        def ends(at: slice) -> tuple[float, float]:
            weights = self.design.weight_of(at)
            counted = values(at) if weights is None else values(at)[weights > 0]
            return counted.min(initial=np.inf), counted.max(initial=-np.inf)

        lows, highs = zip(*self.each_chunk(ends), strict=True)
        return float(min(lows)), float(max(highs))

    def array(self, values: RowValues) -> Floats:
        """Returns the values of all rows in one array."""
        array = np.empty(self.design.rows)
        self.each_chunk(lambda at: np.copyto(array[at], values(at)))
        return array

    def totals_by(self, codes: Callable[[slice], Codes], size: int, *values: RowValues) -> Floats:
        """Returns a column for each code: its number of rows, its weight, and the sum of each of `values`."""

        def totals(at: slice) -> list[Floats]:
            chunk_codes, weights = codes(at), self.design.weight_of(at)
            weighted = (column(at) if weights is None else column(at) * weights for column in values)
            amounts = self._row_counts(at), weights, *weighted
            return [np.bincount(chunk_codes, amount, size).astype(np.float64) for amount in amounts]

        return np.asarray(np.sum(self.each_chunk(totals), axis=0))

    def influence(self, numerator: RowValues, denominator: RowValues) -> RowValues:
        """Returns how far one unit of each row's weight moves the ratio of two sums."""
        divisor = self.total(denominator)
        ratio = self.total(numerator) / divisor
        if denominator == self.one:
            return lambda at: (numerator(at) - ratio) / divisor
        return lambda at: (numerator(at) - ratio * denominator(at)) / divisor

    @cached_property
    def truth_mean(self) -> float:
        return self.exact_mean(self.actual)

    def one(self, at: slice) -> Floats:
        return np.ones(at.stop - at.start)

    def actual(self, at: slice) -> Floats:
        return self.truth[at]

    def prediction(self, at: slice) -> Floats:
        return self.predicted[at]

    def error(self, at: slice) -> Floats:
        return self.predicted[at] - self.truth[at]

    def absolute(self, at: slice) -> Floats:
        return np.abs(self.error(at))

    def squared(self, at: slice) -> Floats:
        return self.error(at) ** 2

    def absolute_truth(self, at: slice) -> Floats:
        return np.abs(self.truth[at])

    def variation(self, at: slice) -> Floats:
        return (self.truth[at] - self.truth_mean) ** 2

    def relative(self, at: slice) -> Floats:
        return _divide_or_zero(self.absolute(at), self.absolute_truth(at))

    def symmetric(self, at: slice) -> Floats:
        return _divide_or_zero(2 * self.absolute(at), self.absolute_truth(at) + np.abs(self.predicted[at]))

    @cached_property
    def sums(self) -> Sums:
        """The sums that the metrics are worked out from."""
        extremes = self.truth.min(), self.truth.max(), self.predicted.min(), self.predicted.max()
        if max(map(abs, extremes)) > _LARGEST:
            raise InputError("regression.errors.too_large", limit=_LARGEST)
        error, absolute = self.total(self.error), self.total(self.absolute)
        relative = self.total(self.relative) if self.extent(self.absolute_truth)[0] > 0 else nan
        return Sums(
            n=as_count(self.design.total),
            # Least squares leaves no bias but what rounding adds.
            error=error if abs(error) > _ROUNDING * absolute else 0.0,
            absolute=absolute,
            squared=self.total(self.squared),
            size=self.total(self.absolute_truth),
            variation=self.total(self.variation),
            symmetric=self.total(self.symmetric),
            relative=relative if relative < _LARGEST else None,
        )


def _divide_or_zero(numerator: Floats, denominator: Floats) -> Floats:
    return numerator / np.where(denominator > 0, denominator, np.inf)


def absolute_errors(rows: RegressionData) -> Floats:
    """Returns each row's absolute error."""
    errors = rows.predicted - rows.truth
    return np.abs(errors, out=errors)


def sample_of(size: int, most: int, seed: int = 0) -> Codes | slice:
    """Returns all the rows, or at most so many of them at random, in their own order."""
    if size <= most:
        return slice(None)
    return np.sort(np.random.default_rng(seed).choice(size, most, replace=False, shuffle=False))


def quantiles(values: Floats, weight: Floats | None, levels: Floats) -> Floats:
    """Returns weighted quantiles, midway between two values where a level falls between them.

    `values` is left in another order.
    """
    if weight is None:
        places = levels * len(values)
        below, above = np.ceil(places - 1e-9) - 1, np.floor(places + 1e-9)
        ends = np.array([below, above], np.int64).clip(0, len(values) - 1)
        values.sort()  # NumPy sorts sooner than it partitions at two places
        return np.asarray(values[ends].mean(axis=0))
    order = np.argsort(values)
    order = order[weight[order] > 0]
    running = np.cumsum(weight[order])
    slack = 1e-12 * running[-1]
    places = levels * running[-1]
    ends = np.searchsorted(running, [places - slack, places + slack]).clip(0, len(order) - 1)
    return np.asarray(values[order[ends]].mean(axis=0))
