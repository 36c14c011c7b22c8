"""Only the ratios of sampling weights matter to a result."""

import numpy as np
import pytest

import reportgen

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

rng = np.random.default_rng(0)
TRUTH, WEIGHTS = rng.integers(2, size=300), rng.gamma(2, 1, 300)
SCORES = np.clip(rng.normal(0.3 + 0.4 * TRUTH, 0.2), 0.01, 0.99)


def figures(weights):
    result = reportgen.evaluate(TRUTH, scores=SCORES, weight=weights)
    estimates = [(metric.value, metric.low, metric.high) for metric in result.metrics.values()]
    rows = [band.rows for band in (*result.data.calibration.bins, *result.data.thresholds.deciles)]
    return [*np.ravel(estimates), *rows]


@pytest.mark.parametrize("scale", [1e9, 1e-30, 1e-45, 1e-100, 1e-200, 1e-300])
def test_the_scale_of_the_weights_changes_no_estimate(scale):
    assert figures(WEIGHTS * scale) == pytest.approx(figures(WEIGHTS), rel=1e-7)


def test_a_weight_whose_square_underflows_counts_as_none():
    is_tiny = np.arange(300) % 3 == 0
    expected = figures(np.where(is_tiny, 0, WEIGHTS))
    assert figures(np.where(is_tiny, 1e-200, WEIGHTS)) == pytest.approx(expected, rel=1e-7)
