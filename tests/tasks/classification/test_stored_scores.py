"""A stored result holds no row's own score."""

import re

import numpy as np
import pytest
from msgspec.structs import replace

from reportgen.settings.analysis import AnalysisSettings
from reportgen.storage.stored import encoded
from reportgen.study.evaluate import evaluate_predictions
from reportgen.tasks.classification.data import Scores
from reportgen.tasks.classification.scores.cuts import roundest
from tests.study import samples

OPTIONS = AnalysisSettings(cost_fp=50, min_recall=1, min_precision=0.8)


def stored_scores(data, scores):
    numbers = np.array(
        re.findall(rb"[:,\[] ?(-?\d[\d.e+-]*)", encoded(evaluate_predictions(data, OPTIONS))), float
    )
    assert len(numbers) > 100
    return [score for score in scores if np.isclose(numbers, score, rtol=1e-10, atol=0).any()]


@pytest.mark.parametrize("scale", [None, 37.3, -1e7])
@pytest.mark.parametrize("n", [4, 11, 40, 400])
def test_with_two_classes(n, scale):
    rng = np.random.default_rng(n)
    parts = {
        "groups": (samples.column(np.minimum(np.arange(n), 2)),),
        "fold": samples.column(np.minimum(np.arange(n), 1)),
    }
    data = replace(samples.binary(rng, n, **parts), truth=np.arange(n) % 2)
    score = data.scores.by_class[1]
    if scale:
        score = score * scale
        data = replace(data, scores=Scores("raw", {1: score}))
    assert stored_scores(data, [*score, *(1 - score), *(1 - score) ** 2, *score**2]) == []


def test_with_more_classes():
    data = samples.multiclass(np.random.default_rng(0), 30, 3, 1)
    assert stored_scores(data, np.concatenate(list(data.scores.by_class.values()))) == []


def test_a_threshold_is_not_a_score_cut_short():
    data = samples.binary(np.random.default_rng(0), 200, decimals=6)
    thresholds = evaluate_predictions(data, OPTIONS).thresholds.series.thresholds
    assert not set(thresholds) & set(data.scores.by_class[1])
    assert np.mean([round(threshold, 3) == threshold for threshold in thresholds]) > 0.9


def test_grades_that_many_rows_share_are_kept():
    data = samples.binary(np.random.default_rng(0), 500)
    grades = np.append(np.round(data.scores.by_class[1][1:] * 3), 7.25)
    found = evaluate_predictions(replace(data, scores=Scores("raw", {1: grades})), OPTIONS).thresholds
    assert [cut.threshold for cut in found.table] == [0, 1, 2, 3, 5]


@pytest.mark.parametrize(
    "low, high, expected",
    [
        (0.4312, 0.4313, 0.43125),
        (0.48, 0.5001, 0.5),
        (0.5, 0.52, 0.51),
        (-3, 8, 0),
        (-712, -680, -700),
        (1e-9, 3e-9, 2e-9),
        (0.99, 1, 0.995),
        (1, 1 + 2**-52, 1 + 2**-52),
    ],
)
def test_the_roundest_number_between_two(low, high, expected):
    assert roundest(low, high) == expected
