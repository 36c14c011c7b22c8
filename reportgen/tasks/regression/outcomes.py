"""A regression's single rows, for finding where and when it fails."""

import numpy as np

from reportgen.contract.rows import design_of
from reportgen.contract.task import Failures
from reportgen.results.slices import Scaling
from reportgen.stats.arrays import Codes, Floats
from reportgen.tasks.regression.data import RegressionData
from reportgen.tasks.regression.result import is_rounding
from reportgen.tasks.regression.row_errors import RowErrors, absolute_errors
from reportgen.tasks.regression.spread import growth_of
from reportgen.tasks.regression.uncertainty import Uncertainty

_LARGE = 0.8  # the errors above this quantile


def failures(rows: RegressionData) -> Failures:
    """Returns which rows have the largest errors for their size, and the strata to compare them in."""
    errors, scaling = absolute_errors(rows), _scaling(rows)
    scaled = errors if scaling is None else errors / _scales(rows, scaling)
    level = 1 if is_rounding(errors.max(), rows.truth.std()) else _LARGE
    large = _rounded(np.quantile(scaled, level, method="inverted_cdf", weights=rows.counts))
    predicted_deciles = _bands(rows.predicted, 10)
    return Failures(
        failed=(scaled > large) & (level < 1),
        # Scaled errors need only wide strata, in which a slice of small or large rows has others to meet.
        strata=predicted_deciles if scaling is None else _bands(rows.predicted, 4),
        answers=(rows.predicted > rows.truth).view(np.int8),
        answer_names=("under", "over"),
        echoes=(_bands(rows.truth, 10),),
        predictions=predicted_deciles,
        errors=errors,
        sizes=None if scaling is None else np.abs(rows.truth),
        large_error=large,
        scaling=scaling,
    )


def _scaling(rows: RegressionData) -> Scaling | None:
    """Returns how errors grow with the prediction, or None where they hardly do."""
    growth = growth_of(rows, Uncertainty(RowErrors(rows, design_of(rows))))
    if growth is None or growth.exponent is None or not growth.is_relative:
        return None
    size = np.average(np.abs(rows.predicted), weights=rows.counts)
    return Scaling(_rounded(size), round(min(growth.exponent, 1), 2))


def _scales(rows: RegressionData, scaling: Scaling) -> Floats:
    """Returns each row's expected error, as a multiple of that for a prediction of the mean size."""
    sizes = np.abs(rows.predicted)
    scales: Floats = (np.maximum(sizes, sizes[sizes > 0].min()) / scaling.size) ** scaling.exponent
    return scales


def _rounded(value: float) -> float:
    """Returns the value to three figures, so that it is no row's own number."""
    return float(f"{value:.3g}")


def _bands(values: Floats, count: int) -> Codes:
    """Returns each value's place among so many bands of equal size."""
    return np.searchsorted(np.quantile(values, np.arange(1, count) / count), values).astype(np.int8)
