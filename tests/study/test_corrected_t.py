"""The corrected t-test's ratio of test rows to training rows, and the range of a difference."""

import numpy as np
import pytest
from msgspec.structs import replace
from scipy.stats import t

import reportgen
from reportgen.settings.analysis import AnalysisSettings
from reportgen.study.comparison import compare_models
from tests.study import rivals


@pytest.mark.parametrize(("given", "ratio"), [(None, 1 / 4), (3 / 7, 3 / 7)])
def test_the_ratio_is_the_splitters_or_else_that_of_k_fold(given, ratio):
    models = rivals.cross_validated(np.random.default_rng(0), 200, 5)
    models = {name: replace(model, test_to_train=given) for name, model in models.items()}
    comparison = compare_models(models, AnalysisSettings(metric="accuracy"))
    a, b = (
        [fold.metrics["accuracy"].value for fold in own.folds.values()] for own in comparison.models.values()
    )
    gaps = np.subtract(a, b)
    statistic = gaps.mean() / np.sqrt(gaps.var(ddof=1) * (1 / 5 + ratio))
    assert comparison.pairs[0].corrected_t.p == pytest.approx(2 * t.sf(abs(statistic), 4))


def test_a_difference_in_accuracy_stays_within_one():
    truth, fold = np.arange(40) % 2, np.arange(40) // 20
    worse = np.where(np.arange(40) < 12, 1 - truth, truth)
    [pair] = reportgen.compare(truth, {"a": truth, "b": worse}, fold=fold, metric="accuracy").data.pairs
    assert (pair.corrected_t.difference.low, pair.corrected_t.difference.high) == (-1, 1)


def test_no_model_wins_where_the_folds_and_the_pooled_rows_disagree():
    fold = np.repeat(np.arange(31), [20] * 30 + [5000])
    row = np.arange(len(fold))
    truth = row % 2
    # The first is better in thirty small folds, and the second in the large one.
    wrong = {"a": (fold == 30) & (row % 20 == 0), "b": (fold < 30) & (row % 5 == 0)}
    answers = {name: truth ^ is_wrong for name, is_wrong in wrong.items()}
    [pair] = reportgen.compare(truth, answers, fold=fold, metric="accuracy").data.pairs
    assert pair.differences["accuracy"].value < 0 < pair.corrected_t.t
    assert pair.verdict.p_holm < 0.05
    assert pair.verdict.better is None
