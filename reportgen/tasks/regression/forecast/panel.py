"""Many series side by side: the spread of their errors, the worst of them, and two models' wins."""

import numpy as np

from reportgen.results.comparison import SeriesWins
from reportgen.stats.arrays import Floats
from reportgen.stats.distributions import beta_below
from reportgen.stats.intervals import divide, estimate, wilson
from reportgen.tasks.regression.data import RegressionData
from reportgen.tasks.regression.forecast.scaled import Scales, series_means
from reportgen.tasks.regression.result import MASE_BINS, AcrossSeries, Distribution, SeriesFigures
from reportgen.tasks.regression.row_errors import absolute_errors

_MOST_WORST = 5
_BIN_WIDTHS = np.outer(10.0 ** np.arange(-2, 13), (1, 2.5, 5)).ravel()


def across_series(
    rows: RegressionData, scales: Scales, relative: tuple[Floats, Floats] | None, fewest: int
) -> tuple[AcrossSeries, list[int]]:
    """Returns the summary, and the codes of the series with a MASE and `fewest` rows, the worst first."""
    assert rows.series is not None
    series, size = rows.series.codes, len(scales.absolute)
    maes = series_means(absolute_errors(rows), series, rows.weights, size)
    mases = maes / scales.absolute
    ratios, beating = np.full(size, np.nan), None
    if relative is not None:
        model, baseline = (series_means(errors, series, rows.weights, size) for errors in relative)
        ratios = divide(model, baseline)
        if compared := int((model + baseline > 0).sum()):
            share = int((model < baseline).sum()) / compared
            beating = estimate(share, wilson(share, compared), "wilson", compared, (0, 1))
    counts = np.bincount(series, rows.row_counts(), size).astype(np.int64)
    showable = np.flatnonzero(np.isfinite(mases) & (counts >= fewest))
    ranked = showable[np.argsort(-mases[showable], kind="stable")]
    worst = ranked[:_MOST_WORST]
    # Taken from the whole, the listed series must not leave a few rows on their own.
    if 0 < counts.sum() - counts[worst].sum() < fewest:
        worst = worst[:-1]
    figures = tuple(
        SeriesFigures(
            rows.series.values[code],
            int(counts[code]),
            float(maes[code]),
            float(mases[code]),
            float(ratios[code]) if np.isfinite(ratios[code]) else None,
        )
        for code in worst
    )
    defined = mases[np.isfinite(mases)]
    if len(defined) < max(fewest, _MOST_WORST + 1):
        return AcrossSeries(len(defined), beating, figures), ranked.tolist()
    quartiles = tuple(float(f"{value:.3g}") for value in np.quantile(defined, (0.25, 0.5, 0.75)))
    return AcrossSeries(len(defined), beating, figures, quartiles, _histogram(defined)), ranked.tolist()


def _histogram(mases: Floats) -> Distribution:
    """Returns counts in bins of a round width. The last bin also holds all that lie beyond it."""
    place = np.searchsorted(_BIN_WIDTHS, np.quantile(mases, 0.95) / (MASE_BINS - 1))
    width = float(_BIN_WIDTHS[min(int(place), len(_BIN_WIDTHS) - 1)])
    counts = np.bincount(np.minimum(mases / width, MASE_BINS - 1).astype(np.int64))
    edges = np.round(width * np.arange(len(counts) + 1), 3)
    return Distribution(tuple(edges.tolist()), tuple(counts.tolist()))


def wins_between(one: RegressionData, other: RegressionData) -> SeriesWins | None:
    """Returns on how many of several series each model has the lower MAE, with the exact sign test."""
    if one.series is None or np.ptp(one.series.codes) == 0:
        return None
    series, size = one.series.codes, len(one.series.values)
    first, second = (series_means(absolute_errors(rows), series, rows.weights, size) for rows in (one, other))
    wins, losses = int((first < second).sum()), int((first > second).sum())
    fewer, more = sorted((wins, losses))
    p = min(1.0, 2 * beta_below(0.5, more, fewer + 1)) if more else 1.0
    return SeriesWins(wins, losses, int((first == second).sum()), p)
