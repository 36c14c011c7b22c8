"""The interval of a difference holds the true one, also where one model is far better."""

import numpy as np
import pytest
from scipy.optimize import brentq

import reportgen
from reportgen.stats.intervals import ratio_limits

SPREAD, GOOD, POOR = 150, 5, 100  # standard deviations of the truth and of the two models' errors
TRUE_GAPS = {
    "rmse": GOOD - POOR,
    "mae": (GOOD - POOR) * np.sqrt(2 / np.pi),
    "r2": (POOR**2 - GOOD**2) / SPREAD**2,
}


def compared(seed, good):
    rng = np.random.default_rng(seed)
    truth = rng.normal(1000, SPREAD, 60)
    models = {"good": truth + rng.normal(0, good, 60), "poor": truth + rng.normal(0, POOR, 60)}
    return reportgen.compare(truth, models).data.pairs[0]


def test_a_wide_gap_is_covered():
    gaps = [compared(seed, GOOD).differences for seed in range(60)]
    for key, true in TRUE_GAPS.items():
        assert np.mean([gap[key].low <= true <= gap[key].high for gap in gaps]) >= 0.88, key


def test_the_interval_of_r2_excludes_zero_just_when_the_test_does():
    pairs = [compared(seed, 80) for seed in range(20)]
    excludes = [pair.differences["r2"].low > 0 for pair in pairs]
    assert excludes == [pair.mean_test.p < 0.05 for pair in pairs] and len(set(excludes)) == 2


@pytest.mark.parametrize("correlation", [-0.6, 0, 0.8])
@pytest.mark.parametrize("value", [-5, -1, 0, 1, 5])
def test_with_symmetric_limits_the_ratio_has_fiellers(value, correlation):
    def excess(ratio):
        return (value - ratio * 4) ** 2 - (2**2 + ratio**2 - 2 * correlation * ratio * 2)

    expected = brentq(excess, -100, value / 4), brentq(excess, value / 4, 100)
    assert ratio_limits((value, value - 2, value + 2), (4, 3, 5), correlation) == pytest.approx(expected)
