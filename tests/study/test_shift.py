from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import entropy

from reportgen.predictions import Scores
from reportgen.settings.analysis import AnalysisSettings
from reportgen.study.evaluate import evaluate_predictions
from reportgen.study.shift import shift, stability_index
from tests.analysis import samples


def psi(before, after):
    """The PSI is the sum of the two Kullback-Leibler divergences."""
    return entropy(before, after) + entropy(after, before)


def test_the_stored_counts_give_the_psi_of_the_rows():
    rng = np.random.default_rng(0)
    sets = samples.binary(rng, 2000, 0.3), samples.binary(rng, 3000, 0.5)
    found = shift(*(evaluate_predictions(own, AnalysisSettings()) for own in sets))
    assert found.classes == pytest.approx(psi(*(np.bincount(own.truth) for own in sets)))
    assert found.scores == pytest.approx(
        psi(*(np.histogram(own.scores.by_class[1], 10, (0, 1))[0] for own in sets))
    )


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
