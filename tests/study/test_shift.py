import numpy as np
import pytest
from msgspec.structs import replace
from scipy.stats import entropy

from reportgen.settings.analysis import AnalysisSettings
from reportgen.study.evaluate import evaluate_predictions
from reportgen.study.shift import shift, stability_index
from reportgen.tasks.classification.data import Scores
from tests.study import samples


def psi(before, after):
    """The PSI is the sum of the two Kullback-Leibler divergences."""
    return entropy(before, after) + entropy(after, before)


def decile_psi(before, after):
    edges = [-np.inf, *np.quantile(before, np.arange(1, 10) / 10), np.inf]
    return psi(*(np.histogram(own, edges)[0] for own in (before, after)))


def test_the_stored_counts_give_the_psi_of_the_rows():
    rng = np.random.default_rng(0)
    sets = samples.binary(rng, 2000, 0.3), samples.binary(rng, 3000, 0.5)
    found = shift(*(evaluate_predictions(own, AnalysisSettings()) for own in sets))
    assert found.classes == pytest.approx(psi(*(np.bincount(own.truth) for own in sets)))
    assert found.scores == pytest.approx(decile_psi(*(own.scores.by_class[1] for own in sets)), rel=0.03)


def test_a_shift_among_small_scores_is_seen():
    rng = np.random.default_rng(2)
    scores = [rng.lognormal(mean, 0.6, 4000) for mean in (-5.5, -4.7)]
    sets = [replace(samples.binary(rng, 4000), scores=Scores("probability", {1: own})) for own in scores]
    found = shift(*(evaluate_predictions(own, AnalysisSettings()) for own in sets))
    assert found.scores == pytest.approx(decile_psi(*scores), rel=0.05)


def test_with_more_classes_each_score_has_its_own_deciles():
    rng = np.random.default_rng(3)
    sets = [samples.multiclass(rng, 4000, 4, separation) for separation in (3, 4)]
    found = shift(*(evaluate_predictions(own, AnalysisSettings()) for own in sets))
    each = [decile_psi(*(own.scores.by_class[code] for own in sets)) for code in range(4)]
    assert found.scores == pytest.approx(np.mean(each), rel=0.2)


def test_raw_scores_are_compared_on_one_scale():
    rng = np.random.default_rng(1)
    data = samples.binary(rng, 5000)
    before, again, moved = (
        evaluate_predictions(
            replace(data, scores=Scores("raw", {1: rng.normal(mean, 1, 5000)})), AnalysisSettings()
        )
        for mean in (0, 0, 1)
    )
    assert shift(before, again).scores < 0.03
    # Two unit normals one apart have a PSI of 1.
    assert shift(before, moved).scores == pytest.approx(1, abs=0.15)
    assert shift(before, evaluate_predictions(data, AnalysisSettings())).scores is None


def test_an_empty_bin_counts_as_half_a_row():
    assert stability_index([100, 0], [80, 20], 100, 100) == pytest.approx(
        0.2 * np.log(1 / 0.8) + 0.195 * np.log(0.2 / 0.005)
    )
    assert stability_index([100, 0], [999_999, 1], 100, 10**6) == pytest.approx(0, abs=1e-9)
