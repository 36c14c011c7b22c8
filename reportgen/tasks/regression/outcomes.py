"""A regression's single rows, for finding where and when it fails."""

import numpy as np

from reportgen.predictions import Codes, Floats, Quantities
from reportgen.stats.deciles import TENTHS
from reportgen.tasks.outcomes import Failures

_LARGE = 0.8  # the errors above this quantile


def failures(rows: Quantities) -> Failures:
    """Rows are set against others with a like prediction, since errors often grow with size."""
    errors = np.abs(rows.predicted - rows.truth)
    large = float(np.quantile(errors, _LARGE, method="inverted_cdf", weights=rows.counts))
    # Rounded, so that it is no row's own error.
    large = float(f"{large:.3g}")
    sizes, over = _deciles(rows.predicted), (rows.predicted > rows.truth).view(np.int8)
    echoes = _deciles(rows.truth), sizes
    return Failures(errors > large, sizes, (), over, ("under", "over"), echoes, errors, large)


def _deciles(values: Floats) -> Codes:
    return np.searchsorted(np.quantile(values, TENTHS), values).astype(np.int8)
