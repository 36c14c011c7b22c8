"""Standard errors from each row's influence on an estimate, allowing for weights, clusters and dates."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from math import ceil, fsum, sqrt

import numpy as np

from reportgen.contract.rows import Dates
from reportgen.stats.arrays import Codes, Floats
from reportgen.stats.chunks import dot
from reportgen.stats.design import Design
from reportgen.stats.means import StandardError, cluster_error, series_error
from reportgen.tasks.regression.data import RegressionData
from reportgen.tasks.regression.row_errors import RowErrors, RowValues, sample_of

_MOST_DATES = 20_000
_FEWEST_DATES = 6
_FEWEST_SERIES = 20  # to stand as the units of an interval or a test


@dataclass(frozen=True)
class Uncertainty:
    errors: RowErrors
    dates: Dates | None
    horizon: int = 1  # how many dates ahead the forecasts look
    by_series: bool = False  # whether the design's clusters are the series
    one_window: bool = False  # whether each series was forecast once, so that its dates are no sample
    _denominator_totals: dict[RowValues, Floats] = field(default_factory=dict)  # by cluster

    @cached_property
    def date_codes(self) -> Codes | None:
        """Each row's date, numbered in order, or None for too few. Very many are numbered in runs."""
        if self.dates is None:
            return None
        times = self.dates.times.view(np.int64)
        distinct = np.unique(times[sample_of(len(times), 10 * _MOST_DATES)])
        if len(distinct) < _FEWEST_DATES:
            return None
        cuts = distinct[:: ceil(len(distinct) / _MOST_DATES)][1:]
        parts = self.errors.each_chunk(lambda at: np.searchsorted(cuts, times[at], "right").astype(np.int16))
        return np.concatenate(parts)

    @property
    def possible(self) -> bool:
        """Whether there are two independent observations to measure a spread by."""
        design = self.errors.design
        return design.kish > 1.5 and design.cluster_count != 1

    def of_estimate(self, influence: RowValues, denominator: RowValues | None = None) -> StandardError:
        """Returns the standard error of one model's estimate: the sample's, or the dates' if larger."""
        of_sample, of_dates = self._of_sample(influence, denominator), self._of_dates(influence)
        if of_dates is None or of_dates.margin <= of_sample.margin:
            return of_sample
        if not of_sample.value:
            return of_dates
        return of_sample.widened(of_dates.value / of_sample.value)._replace(freedom=of_dates.freedom)

    def of_difference(self, influence: RowValues) -> StandardError:
        """Returns the standard error of a difference in loss: the dates', unless clusters widen it."""
        of_dates = self._of_dates(influence)
        if of_dates is None:
            return self._of_sample(influence)
        if self.errors.design.independent:
            return of_dates
        return max(of_dates, self._of_sample(influence), key=lambda error: error.margin)

    def _of_sample(self, influence: RowValues, denominator: RowValues | None = None) -> StandardError:
        """Returns the standard error of independent rows or clusters, with the bias of a ratio."""
        design = self.errors.design
        of_units = self._of_rows if design.clusters is None else self._of_clusters
        error, covariance = of_units(influence, denominator)
        if denominator is not None and error.value:
            error = error._replace(ratio_bias=covariance / self.errors.total(denominator) / error.value)
        # Subjects may occur several times where no column says which rows those are.
        return error.widened(sqrt(design.repeats))

    def _of_rows(self, influence: RowValues, denominator: RowValues | None) -> tuple[StandardError, float]:
        """Returns the linearised standard error, as R's `survey`, and the covariance with the denominator."""
        design, counts = self.errors.design, self.errors.counts

        def moments(at: slice) -> tuple[float, float, float]:
            influences, weights = influence(at), design.weight_of(at)
            covariance = 0.0
            if denominator is not None:
                covariance = dot(design.weight_squared_of(at), influences * denominator(at))
            totals = influences if weights is None else influences * weights
            # A row with a count is so many independent rows, each with its share of the total.
            copies = None if counts is None else counts[at].astype(np.float64)
            if copies is not None:
                totals = totals / copies
            squares = totals**2
            return dot(copies, squares), dot(copies, squares * totals), covariance

        squares, cubes, covariance = map(fsum, zip(*self.errors.each_chunk(moments), strict=True))
        skewness = cubes / squares / sqrt(squares) if squares else 0.0
        variance = squares * design.n / (design.n - 1)
        return StandardError(sqrt(variance), design.n - 1, skewness=skewness), covariance

    def _of_clusters(
        self, influence: RowValues, denominator: RowValues | None
    ) -> tuple[StandardError, float]:
        """Returns the standard error between clusters, and the covariance with the denominator."""
        totals = self._cluster_totals(influence)
        if denominator is None:
            return cluster_error(totals), 0.0
        if denominator not in self._denominator_totals:
            self._denominator_totals[denominator] = self._cluster_totals(denominator)
        return cluster_error(totals), dot(totals, self._denominator_totals[denominator])

    def _cluster_totals(self, values: RowValues) -> Floats:
        clusters = self.errors.design.clusters
        assert clusters is not None
        return np.bincount(clusters, self.errors.array(self._weighted(values))).astype(np.float64, copy=False)

    def _of_dates(self, influence: RowValues) -> StandardError | None:
        """Returns the standard error of the dates' totals as a time series; None if they are no sample."""
        codes = None if self.one_window else self.date_codes
        if codes is None:
            return None
        weighted, count = self._weighted(influence), int(codes.max()) + 1
        parts = self.errors.each_chunk(lambda at: np.bincount(codes[at], weighted(at), count))
        return series_error(np.sum(parts, axis=0), self.horizon)

    def _weighted(self, values: RowValues) -> RowValues:
        weights = self.errors.design.weight
        return values if weights is None else lambda at: values(at) * weights[at]


def uncertainty_of(rows: RegressionData, design: Design) -> Uncertainty:
    """Returns the uncertainty of these rows. Where there are many series, each is one observation."""
    horizon = _dates_ahead(rows)
    lengths = np.bincount(rows.series.codes) if rows.series else np.zeros(0)
    count = np.count_nonzero(lengths)
    if rows.series is None or count < _FEWEST_SERIES or design.clusters is not None:
        return Uncertainty(RowErrors(rows, design), rows.dates, horizon)
    if count < rows.size:
        design = replace(design, clusters=(np.cumsum(lengths > 0) - 1)[rows.series.codes])
    one_window = bool(lengths.max() <= horizon)
    return Uncertainty(RowErrors(rows, design), rows.dates, horizon, by_series=True, one_window=one_window)


def _dates_ahead(rows: RegressionData) -> int:
    """Returns over how many of the tested dates one forecast reaches, which makes their errors related."""
    if rows.dates and rows.origins is not None:
        sample = sample_of(rows.size, _MOST_DATES)
        times, origins = rows.dates.times.view(np.int64)[sample], rows.origins[sample]
        dates = np.unique(times)
        reach = np.searchsorted(dates, times, "right") - np.searchsorted(dates, origins, "right")
        return int(reach.max(initial=1))
    if rows.horizons is not None:
        return int(rows.horizons.max(initial=1))
    return rows.size if rows.training else 1
