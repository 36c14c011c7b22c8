"""Standard errors from each row's influence on an estimate, allowing for weights, clusters and dates."""

from functools import cached_property
from math import ceil, fsum, sqrt
from typing import NamedTuple

import numpy as np
from msgspec import field
from msgspec.structs import replace

from reportgen.contract.rows import Dates
from reportgen.frozen import Frozen
from reportgen.stats.arrays import Codes, Floats
from reportgen.stats.chunks import dot, in_parallel, spans
from reportgen.stats.design import Design
from reportgen.stats.means import StandardError, cluster_error, series_error
from reportgen.tasks.regression.data import RegressionData
from reportgen.tasks.regression.row_errors import RowErrors, RowValues, sample_of

_MOST_PERIODS = 20_000
_FEWEST_DATES = 6
_FEWEST_ORIGINS = 3
_FEWEST_SERIES = 20  # to stand as the units of an interval or a test


class Timeline(NamedTuple):
    """The rows' dates or origins, whose totals make a time series."""

    codes: Codes  # of each row's period, in order
    horizon: int  # errors overlap, and so may be correlated, at any shorter lag


class Uncertainty(Frozen):
    """Gives the standard error of any estimate from these rows."""

    errors: RowErrors
    dates: Dates | None = None
    horizon: int = 1  # how many dates ahead the forecasts look
    origins: Timeline | None = None  # where each of several origins forecasts several dates
    by_series: bool = False  # whether the design's clusters are the series
    one_window: bool = False  # whether each series was forecast once, so that its dates are no sample
    _denominator_totals: dict[RowValues, Floats] = field(default_factory=dict)  # by cluster

    @cached_property
    def date_codes(self) -> Codes | None:
        """Each row's date, numbered in order, or None if there are too few dates."""
        return None if self.dates is None else _period_codes(self.dates.times.view(np.int64), _FEWEST_DATES)

    @property
    def _date_timeline(self) -> Timeline | None:
        return None if self.one_window or self.date_codes is None else Timeline(self.date_codes, self.horizon)

    @property
    def possible(self) -> bool:
        """Whether there are two independent observations to measure a spread by."""
        design = self.errors.design
        return design.kish > 1.5 and design.cluster_count != 1

    def of_estimate(self, influence: RowValues, denominator: RowValues | None = None) -> StandardError:
        """Returns the standard error of one model's estimate: the sample's, or that over time if larger."""
        of_sample = self._of_sample(influence, denominator)
        if (timeline := self.origins or self._date_timeline) is None:
            return of_sample
        over_time = self._over_time(influence, timeline)
        if over_time.margin <= of_sample.margin:
            return of_sample
        if not of_sample.value:
            return over_time
        return of_sample.widened(over_time.value / of_sample.value)._replace(freedom=over_time.freedom)

    def of_difference(self, influence: RowValues) -> StandardError:
        """Returns the standard error of a difference in loss: the dates', unless clusters widen it."""
        if (timeline := self._date_timeline) is None:
            return self._of_sample(influence)
        over_time = self._over_time(influence, timeline)
        if self.errors.design.independent:
            return over_time
        return max(over_time, self._of_sample(influence), key=lambda error: error.margin)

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

    def _over_time(self, influence: RowValues, timeline: Timeline) -> StandardError:
        """Returns the standard error that takes the periods' totals as a time series."""
        codes, horizon = timeline
        weighted, count = self._weighted(influence), int(codes.max()) + 1
        parts = self.errors.each_chunk(lambda at: np.bincount(codes[at], weighted(at), count))
        return series_error(np.sum(parts, axis=0), horizon)

    def _weighted(self, values: RowValues) -> RowValues:
        weights = self.errors.design.weight
        return values if weights is None else lambda at: values(at) * weights[at]


def uncertainty_of(rows: RegressionData, design: Design) -> Uncertainty:
    """Returns the uncertainty of these rows. Where there are many series, each is one observation."""
    horizon = _dates_ahead(rows)
    lengths = np.bincount(rows.series.codes) if rows.series else np.zeros(0)
    series_count = np.count_nonzero(lengths)
    by_series = bool(series_count >= _FEWEST_SERIES) and design.clusters is None
    if by_series and rows.series and series_count < rows.size:
        design = replace(design, clusters=(np.cumsum(lengths > 0) - 1)[rows.series.codes])
    one_window = by_series and bool(lengths.max() <= horizon)
    origins = None if one_window else _origin_timeline(rows)
    return Uncertainty(RowErrors(rows, design), rows.dates, horizon, origins, by_series, one_window)


def _period_codes(times: Codes, fewest: int) -> Codes | None:
    """Returns the times numbered in order, very many in runs; or None if under `fewest` are distinct."""
    distinct = np.unique(times[sample_of(len(times), 10 * _MOST_PERIODS)])
    if len(distinct) < fewest:
        return None
    cuts = distinct[:: ceil(len(distinct) / _MOST_PERIODS)][1:]
    parts = in_parallel(
        lambda at: np.searchsorted(cuts, times[at], "right").astype(np.int16), spans(len(times))
    )
    return np.concatenate(parts)


def _sampled_forecasts(dates: Dates, origins: Codes) -> tuple[Codes, Codes]:
    """Returns the origins and the dates of some of the rows."""
    sample = sample_of(len(origins), _MOST_PERIODS)
    return origins[sample], dates.times.view(np.int64)[sample]


def _dates_ahead(rows: RegressionData) -> int:
    """Returns over how many of the tested dates one forecast reaches, which makes their errors related."""
    if rows.dates and rows.origins is not None:
        origins, times = _sampled_forecasts(rows.dates, rows.origins)
        dates = np.unique(times)
        reach = np.searchsorted(dates, times, "right") - np.searchsorted(dates, origins, "right")
        return int(reach.max(initial=1))
    if rows.horizons is not None:
        return int(rows.horizons.max(initial=1))
    return rows.size if rows.training else 1


def _origin_timeline(rows: RegressionData) -> Timeline | None:
    """Returns the origins as periods, if each forecasts several dates: those rise and fall together."""
    if rows.dates is None or rows.origins is None:
        return None
    origins, times = _sampled_forecasts(rows.dates, rows.origins)
    distinct = np.unique(origins)
    if len(distinct) >= len(np.unique(times)):
        return None
    codes = _period_codes(rows.origins, _FEWEST_ORIGINS)
    overlap = np.searchsorted(distinct, times) - np.searchsorted(distinct, origins)
    return None if codes is None else Timeline(codes, int(overlap.max(initial=1)))
