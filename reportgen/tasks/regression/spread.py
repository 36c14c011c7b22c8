"""How the truth, the predictions and the errors lie, in bins that show no row's own numbers."""

from itertools import pairwise
from math import ceil, floor, log, log10, nan, sqrt
from statistics import NormalDist

import numpy as np

from reportgen.stats.arrays import Codes, Floats
from reportgen.stats.design import Design
from reportgen.stats.intervals import as_counts, estimate
from reportgen.tasks.regression.data import RegressionData
from reportgen.tasks.regression.result import (
    Band,
    Distribution,
    Grid,
    Growth,
    Quantiles,
    Spread,
    Tail,
    Variable,
)
from reportgen.tasks.regression.row_errors import RowErrors, RowValues, quantiles, sample_of
from reportgen.tasks.regression.uncertainty import Uncertainty

_MOST_BINS = 60
_FEWEST_BINS = 8
_BANDS = 5
_MOST_QUANTILES = 100
# What only places a cut or a point of a chart is taken from at most this many rows.
_SAMPLE = 100_000
_FEWEST_FOR_SHAPE = 30


def spread_of(rows: RegressionData, uncertainty: Uncertainty, fewest: int) -> Spread:
    """Returns the distributions of the truth, the predictions and the errors, and how they go together."""
    errors = uncertainty.errors
    wanted = min(_MOST_BINS, max(_FEWEST_BINS, round(2 * sqrt(errors.design.n))))
    truth_bins, predicted_bins, error_bins = (
        _Bins(errors, values, wanted) for values in (errors.actual, errors.prediction, errors.error)
    )
    agreement = _cross_counts(errors, truth_bins, predicted_bins)
    residuals = _cross_counts(errors, predicted_bins, error_bins)
    truth = _variable(errors, truth_bins, agreement.sum(axis=1))
    predicted = _variable(errors, predicted_bins, agreement.sum(axis=0))
    error = _variable(errors, error_bins, residuals.sum(axis=0))
    sample, weights = _sample(rows, errors.design)
    band_cuts = quantiles(sample.truth.copy(), weights, np.arange(1, _BANDS) / _BANDS)
    has_tail = errors.design.kish >= _FEWEST_FOR_SHAPE and errors.sums.squared > 0
    return Spread(
        truth=truth,
        predicted=predicted,
        error=error,
        correlation=_correlation(errors, truth, predicted),
        over=errors.mean(lambda at: (errors.error(at) > 0).astype(float)),
        under=errors.mean(lambda at: (errors.error(at) < 0).astype(float)),
        zeros=rows.count(rows.truth == 0),
        agreement=_grid(truth_bins, predicted_bins, agreement),
        residuals=_grid(predicted_bins, error_bins, residuals),
        quantiles=_qq_points(sample.predicted - sample.truth, weights, error) if error.sd else None,
        bands=_bands(errors, truth_bins, band_cuts, fewest),
        growth=growth_of(rows, uncertainty),
        tail=_tail(rows, errors) if has_tail else None,
    )


def _correlation(errors: RowErrors, truth: Variable, predicted: Variable) -> float | None:
    if not (truth.sd and predicted.sd):
        return None
    covariance = errors.mean(
        lambda at: (errors.actual(at) - truth.mean) * (errors.prediction(at) - predicted.mean)
    )
    return max(-1, min(1, covariance / truth.sd / predicted.sd))


def _sample(rows: RegressionData, design: Design) -> tuple[RegressionData, Floats | None]:
    """Returns a sample of the rows and their weights, or all rows if the sample has no weight."""
    sample = sample_of(rows.size, _SAMPLE)
    weights = design.weight_of(sample)
    if weights is not None and not weights.any():
        return rows, design.weight
    return rows.take(sample), weights


def _without_noise(value: float) -> float:
    """Returns 0.3 for 0.30000000000000004."""
    return float(f"{value:.15g}")


class _Bins:
    """At most about `wanted` bins over some values, with a width of 1, 2 or 5 times a power of ten."""

    def __init__(self, errors: RowErrors, values: RowValues, wanted: int) -> None:
        low, high = errors.extent(values)
        span = high - low or abs(high) or 1
        narrowest = max(span / wanted, 1e-12 * max(-low, high), 1e-300)
        power = 10.0 ** floor(log10(narrowest))
        self.values = values
        self.width = next(step * power for step in (1, 2, 5, 10, 20) if step * power >= narrowest)
        self.first = floor(low / self.width + 1e-9)
        self.count = floor(high / self.width + 1e-9) - self.first + 1
        self.edges = tuple(
            _without_noise((self.first + place) * self.width) for place in range(self.count + 1)
        )

    def codes(self, at: slice) -> Codes:
        # The slack keeps 0.3 in the bin that starts at 0.3, which 0.3 / 0.1 falls just short of.
        places = np.floor(self.values(at) / self.width + 1e-9) - self.first
        return places.clip(0, self.count - 1).astype(np.int64)


def _cross_counts(errors: RowErrors, x: _Bins, y: _Bins) -> Floats:
    """Returns the weight of the rows in each pair of bins, with a row for each bin of x."""

    def count(at: slice) -> np.ndarray:
        cells = x.codes(at) * y.count + y.codes(at)
        return np.bincount(cells, errors.design.weight_of(at), x.count * y.count)

    return np.reshape(sum(errors.each_chunk(count)), (x.count, y.count))


def _grid(x: _Bins, y: _Bins, counts: Floats) -> Grid:
    across, up = np.nonzero(counts)
    cells = zip(across.tolist(), up.tolist(), as_counts(counts[across, up]), strict=True)
    return Grid(x.edges, y.edges, tuple(cells))


def _variable(errors: RowErrors, bins: _Bins, counts: Floats) -> Variable:
    mean = errors.exact_mean(bins.values)
    sd = sqrt(errors.mean(lambda at: (bins.values(at) - mean) ** 2))
    size = errors.mean(lambda at: np.abs(bins.values(at)))
    return Variable(mean, sd, size, Distribution(bins.edges, as_counts(counts)))


def _qq_points(errors: Floats, weights: Floats | None, whole: Variable) -> Quantiles:
    """Returns the standardised errors' quantiles beside a normal distribution's."""
    normal, count = NormalDist(), len(errors)
    places = np.arange(count)
    if count > _MOST_QUANTILES:
        # Evenly along the axis, so that the tails are shown; but no row twice.
        even = np.linspace(1, -1, _MOST_QUANTILES) * normal.inv_cdf(0.5 / count)
        places = np.unique([int(normal.cdf(z) * count) for z in even])
    levels = (places + 0.5) / count
    expected = np.array([normal.inv_cdf(level) for level in levels])
    observed = (quantiles(errors, weights, levels) - whole.mean) / whole.sd
    return Quantiles(tuple(expected.round(2).tolist()), tuple(observed.round(2).tolist()))


def _bands(errors: RowErrors, bins: _Bins, cuts: Floats, fewest: int) -> tuple[Band, ...]:
    """Returns MAE and bias between the truth's cuts. A band of under `fewest` rows joins the next."""
    inner = np.unique([_round_cut(cut, cuts, bins.width) for cut in cuts])
    edges = [bins.edges[0], *inner.tolist(), bins.edges[-1]]

    def codes(at: slice) -> Codes:
        return np.asarray((errors.actual(at) >= inner[:, None]).sum(axis=0))

    totals = errors.totals_by(codes, len(inner) + 1, errors.absolute, errors.error)
    starts = runs_of(totals[0], fewest)
    bounds = pairwise([*(edges[start] for start in starts), edges[-1]])
    merged = np.add.reduceat(totals, starts, axis=1).T.tolist()
    return tuple(
        Band(low, high, int(count), absolute / weight, error / weight)
        for (low, high), (count, weight, absolute, error) in zip(bounds, merged, strict=True)
    )


def _round_cut(cut: float, cuts: Floats, width: float) -> float:
    """Returns the cut rounded, by less than a quarter of its distance from the nearest other cut."""
    gaps = np.abs(cuts - cut)
    digits = ceil(-log10(min(gaps[gaps > 0], default=width) / 4))
    return _without_noise(round(float(cut), digits))


def runs_of(sizes: Floats, fewest: float) -> list[int]:
    """Returns where runs of neighbours start, so that each holds `fewest`. Any rest joins the last."""
    starts, held = [0], 0.0
    for place, size in enumerate(sizes.tolist(), 1):
        held += size
        if held >= fewest:
            starts.append(place)
            held = 0
    return starts[:-1] or [0]


def growth_of(rows: RegressionData, uncertainty: Uncertainty) -> Growth | None:
    """Returns how MAE grows with the size of the prediction.

    Not with that of the truth, at whose ends every model errs most.
    """
    errors = uncertainty.errors
    if errors.design.kish < _FEWEST_FOR_SHAPE:
        return None
    sample, weights = _sample(rows, errors.design)
    lower, upper = quantiles(np.abs(sample.predicted), weights, np.array([1, 2]) / 3)

    def part(low: float, high: float) -> tuple[RowValues, float, float]:
        """Returns the rows' influences, the MAE and the mean size, for predictions of this size."""

        def inside(at: slice) -> Floats:
            sizes = np.abs(errors.prediction(at))
            return ((low <= sizes) & (sizes <= high)).astype(float)

        weight = errors.total(inside)
        mae = errors.total(lambda at: inside(at) * errors.absolute(at)) / weight
        size = errors.total(lambda at: inside(at) * np.abs(errors.prediction(at))) / weight
        return lambda at: inside(at) * (errors.absolute(at) - mae) / weight, mae, size

    if lower == upper:
        return None
    of_small, small, small_size = part(0, lower)
    of_large, large, large_size = part(upper, np.inf)
    if not (small and large):
        return None
    ratio, limits = large / small, (nan, nan)
    if uncertainty.possible:
        margin = uncertainty.of_estimate(lambda at: of_large(at) / large - of_small(at) / small).margin
        limits = ratio * np.exp(-margin), ratio * np.exp(margin)
    exponent = log(ratio) / log(large_size / small_size) if 0 < small_size < large_size else None
    return Growth(small, large, estimate(ratio, limits, "student_t", errors.design.total), exponent)


def _tail(rows: RegressionData, errors: RowErrors) -> Tail:
    """Returns how much of the squared error the largest hundredth of the errors makes up."""
    level = 1 - max(0.01, 1 / errors.design.n)
    cut = quantiles(errors.array(errors.absolute), errors.design.weight, np.array([level]))[0]
    totals = errors.totals_by(lambda at: (errors.absolute(at) > cut).astype(np.intp), 2, errors.squared)
    (_, count), (weight_without, _), (squared_without, _) = totals.tolist()
    return Tail(int(count), 1 - squared_without / errors.sums.squared, sqrt(squared_without / weight_without))
