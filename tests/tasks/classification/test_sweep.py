import numpy as np
import pytest

from reportgen.stats.design import Design
from reportgen.tasks.classification.scores.areas import placements, roc_auc
from reportgen.tasks.classification.scores.sweep import sweep_of


@pytest.mark.parametrize("seed", range(10))
def test_placements_and_variance_match_delongs_definition(seed):
    rng = np.random.default_rng(seed)
    positive = rng.random(80) < 0.4
    score = (rng.standard_normal(80) + positive).round(seed % 3)
    wins = (1 + np.sign(score[positive, None] - score[~positive])) / 2
    sweep = sweep_of(score, positive, Design(80, 80), keep_rows=True)
    placed = placements(sweep, 80)
    np.testing.assert_allclose(placed[positive], wins.mean(axis=1))
    np.testing.assert_allclose(placed[~positive], wins.mean(axis=0))
    variance = sum(np.var(side, ddof=1) / len(side) for side in (placed[positive], placed[~positive]))
    assert roc_auc(sweep)[1] == pytest.approx(variance)


@pytest.mark.parametrize("decimals", [0, 3])
def test_cutoffs_are_quantiles_from_the_top(decimals):
    rng = np.random.default_rng(0)
    score, shares = rng.standard_normal(137).round(decimals), np.arange(1, 11) / 10
    found = sweep_of(score, rng.random(137) < 0.2, Design(137, 137)).cutoffs(shares)
    np.testing.assert_equal(found, -np.quantile(-score, shares, method="inverted_cdf"))
