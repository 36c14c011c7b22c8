"""How the truth, the predictions and the errors lie, in bins that show no row's own numbers."""

from itertools import pairwise
from math import ceil, floor, log10, sqrt
from statistics import NormalDist

import numpy as np

from reportgen.predictions import Codes, Floats, Quantities
from reportgen.results.regression import Band, Distribution, Grid, Growth, Quantiles, Spread, Tail, Variable
from reportgen.stats.intervals import as_counts, estimate
from reportgen.tasks.regression.terms import Term, Terms, quantiles, sample_of
from reportgen.tasks.regression.uncertainty import Uncertainty

_MOST_BINS = 60
_FEWEST_BINS = 8
_BANDS = 5
_MOST_QUANTILES = 100
# What only places a cut or a point of a chart is taken from at most this many rows.
_SAMPLE = 100_000
_FEWEST_FOR_SHAPE = 30


def spread_of(rows: Quantities, uncertainty: Uncertainty, fewest: int) -> Spread:
    terms = uncertainty.terms
    bins = min(_MOST_BINS, max(_FEWEST_BINS, round(2 * sqrt(terms.design.n))))
    actual, answer, error = (_Bins(terms, own, bins) for own in (terms.actual, terms.answer, terms.error))
    agreement, residuals = _crossed(terms, actual, answer), _crossed(terms, answer, error)
    truth = _variable(terms, actual, agreement.sum(axis=1))
    predicted = _variable(terms, answer, agreement.sum(axis=0))
    errors = _variable(terms, error, residuals.sum(axis=0))
    product = terms.mean(lambda at: (terms.actual(at) - truth.mean) * (terms.answer(at) - predicted.mean))
    sample = sample_of(rows.size, _SAMPLE)
    mass = terms.design.mass_of(sample)
    if mass is not None and not mass.any():
        sample, mass = slice(None), terms.design.mass
    few, enough = rows.take(sample), terms.design.kish >= _FEWEST_FOR_SHAPE
    return Spread(
        truth=truth,
        predicted=predicted,
        error=errors,
        correlation=max(-1, min(1, product / truth.sd / predicted.sd)) if truth.sd and predicted.sd else None,
        over=terms.mean(lambda at: (terms.error(at) > 0).astype(float)),
        under=terms.mean(lambda at: (terms.error(at) < 0).astype(float)),
        zeros=_rows_where(rows, rows.truth == 0),
        agreement=_grid(actual, answer, agreement),
        residuals=_grid(answer, error, residuals),
        quantiles=_quantiles(few.predicted - few.truth, mass, errors) if errors.sd else None,
        bands=_bands(rows, terms, actual, quantiles(few.truth.copy(), mass, _cuts(_BANDS)), fewest),
        growth=_growth(uncertainty, *quantiles(np.abs(few.predicted), mass, _cuts(3))) if enough else None,
        tail=_tail(rows, terms) if enough and terms.sums.squared else None,
    )


def _cuts(parts: int) -> Floats:
    return np.arange(1, parts) / parts


def head_counts(rows: Quantities, at: slice) -> Floats:
    heads = rows.heads(at)
    return np.ones(at.stop - at.start) if heads is None else heads.astype(np.float64)


def _rows_where(rows: Quantities, chosen: np.ndarray) -> int:
    found = rows.take(np.flatnonzero(chosen))
    return int(head_counts(found, slice(0, found.size)).sum())


def _tidy(value: float) -> float:
    return float(f"{value:.15g}")


class _Bins:
    """At most about `wanted` bins over a term, with a width of 1, 2 or 5 times a power of ten."""

    def __init__(self, terms: Terms, term: Term, wanted: int) -> None:
        low, high = terms.extent(term)
        least = max((high - low or abs(high) or 1) / wanted, 1e-12 * max(-low, high), 1e-300)
        power = 10.0 ** floor(log10(least))
        self.term, self.width = (
            term,
            next(step * power for step in (1, 2, 5, 10, 20) if step * power >= least),
        )
        self.first = floor(low / self.width + 1e-9)
        self.count = floor(high / self.width + 1e-9) - self.first + 1
        self.edges = tuple(_tidy((self.first + place) * self.width) for place in range(self.count + 1))

    def codes(self, at: slice) -> Codes:
        # The slack keeps 0.3 in the bin that starts at 0.3, which 0.3 / 0.1 falls just short of.
        places = np.floor(self.term(at) / self.width + 1e-9) - self.first
        return places.clip(0, self.count - 1).astype(np.int64)


def _crossed(terms: Terms, x: _Bins, y: _Bins) -> Floats:
    def count(at: slice) -> np.ndarray:
        return np.bincount(x.codes(at) * y.count + y.codes(at), terms.design.mass_of(at), x.count * y.count)

    return np.reshape(sum(terms.each_chunk(count)), (x.count, y.count))


def _grid(x: _Bins, y: _Bins, counts: Floats) -> Grid:
    across, up = np.nonzero(counts)
    cells = zip(across.tolist(), up.tolist(), as_counts(counts[across, up]), strict=True)
    return Grid(x.edges, y.edges, tuple(cells))


def _variable(terms: Terms, bins: _Bins, counts: Floats) -> Variable:
    term, mean = bins.term, terms.centre(bins.term)
    sd, size = sqrt(terms.mean(lambda at: (term(at) - mean) ** 2)), terms.mean(lambda at: np.abs(term(at)))
    return Variable(mean, sd, size, Distribution(bins.edges, as_counts(counts)))


def _quantiles(errors: Floats, mass: Floats | None, whole: Variable) -> Quantiles:
    normal, count = NormalDist(), len(errors)
    places = np.arange(count)
    if count > _MOST_QUANTILES:
        # Evenly along the axis, so that the tails are shown; but no row twice.
        even = np.linspace(1, -1, _MOST_QUANTILES) * normal.inv_cdf(0.5 / count)
        places = np.unique([int(normal.cdf(z) * count) for z in even])
    levels = (places + 0.5) / count
    expected, found = np.array([normal.inv_cdf(level) for level in levels]), quantiles(errors, mass, levels)
    return Quantiles(*(tuple(own.round(2).tolist()) for own in (expected, (found - whole.mean) / whole.sd)))


def _bands(rows: Quantities, terms: Terms, bins: _Bins, cuts: Floats, fewest: int) -> tuple[Band, ...]:
    """About equal parts of the rows. One with under `fewest` joins the next."""
    inner = np.unique([_round_between(cuts, place, bins.width) for place in range(len(cuts))])

    def count(at: slice) -> Floats:
        codes, mass = np.searchsorted(inner, terms.actual(at), "right"), terms.design.mass_of(at)
        amounts = (
            own if mass is None else own * mass
            for own in (terms.one(at), terms.absolute(at), terms.error(at))
        )
        return np.array(
            [np.bincount(codes, own, len(inner) + 1) for own in (head_counts(rows, at), *amounts)]
        )

    totals, edges = np.sum(terms.each_chunk(count), axis=0), [bins.edges[0], *inner.tolist(), bins.edges[-1]]
    starts = runs_of(totals[0], fewest)
    bounds = pairwise([*(edges[start] for start in starts), edges[-1]])
    merged = np.add.reduceat(totals, starts, axis=1).T.tolist()
    return tuple(
        Band(low, high, int(heads), absolute / mass, error / mass)
        for (low, high), (heads, mass, absolute, error) in zip(bounds, merged, strict=True)
    )


def _round_between(cuts: Floats, place: int, width: float) -> float:
    """A cut, moved to a round number that is near beside its distance from the other cuts."""
    gaps = np.abs(cuts - cuts[place])
    digits = ceil(-log10(min(gaps[gaps > 0], default=width) / 4))
    return _tidy(round(float(cuts[place]), digits))


def runs_of(sizes: Floats, fewest: float) -> list[int]:
    """Where runs of neighbours start, so that each holds `fewest`. What is left over joins the last."""
    starts, held = [0], 0.0
    for place, size in enumerate(sizes.tolist(), 1):
        held += size
        if held >= fewest:
            starts.append(place)
            held = 0
    return starts[:-1] or [0]


def _growth(uncertainty: Uncertainty, lower: float, upper: float) -> Growth | None:
    """By the size of the prediction: by that of the truth, every model errs most at the ends."""
    terms = uncertainty.terms

    def part(low: float, high: float) -> tuple[Term, float]:
        """A term whose sum is the MAE of the rows with predictions of this size, and that MAE."""

        def inside(at: slice) -> Floats:
            sizes = np.abs(terms.answer(at))
            return ((low <= sizes) & (sizes <= high)).astype(float)

        mass = terms.total(inside)
        mae = terms.total(lambda at: inside(at) * terms.absolute(at)) / mass
        return lambda at: inside(at) * (terms.absolute(at) - mae) / mass, mae

    if lower == upper:
        return None
    (of_small, small), (of_large, large) = part(0, lower), part(upper, np.inf)
    if not (small and large):
        return None
    margin = uncertainty.variance(lambda at: of_large(at) / large - of_small(at) / small).margin
    limits = large / small * np.exp(-margin), large / small * np.exp(margin)
    return Growth(small, large, estimate(large / small, limits, "student", terms.design.total))


def _tail(rows: Quantities, terms: Terms) -> Tail:
    design = terms.design
    level = 1 - max(0.01, 1 / design.n)
    cut = quantiles(terms.whole(terms.absolute), design.mass, np.array([level]))[0]
    kept = terms.total(lambda at: (terms.absolute(at) <= cut).astype(float))
    rest = terms.total(lambda at: terms.squared(at) * (terms.absolute(at) <= cut))
    count = sum(terms.each_chunk(lambda at: head_counts(rows, at)[terms.absolute(at) > cut].sum()))
    return Tail(int(count), 1 - rest / terms.sums.squared, sqrt(rest / kept))
