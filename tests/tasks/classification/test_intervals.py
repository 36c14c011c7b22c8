"""Intervals against oracles. Their coverage is measured by tests/benchmarks/coverage.py."""

import numpy as np
import pytest
from msgspec.structs import replace
from scipy import stats
from sklearn import metrics as sk
from sklearn.dummy import DummyClassifier
from statsmodels.stats.proportion import proportion_confint

from reportgen.settings.analysis import AnalysisSettings
from reportgen.study.evaluate import evaluate_predictions
from reportgen.study.parts import measure
from tests.study import samples


def widths(result):
    return {key: found.high - found.low for key, found in result.metrics.items()}


@pytest.mark.parametrize("hits, n", [(81, 263), (0, 20), (29, 29), (1, 10**9)])
def test_wilson(hits, n):
    recall = measure(samples.from_matrix([[5, 5], [n - hits, hits]], 1), AnalysisSettings()).metrics["recall"]
    assert (recall.low, recall.high) == pytest.approx(proportion_confint(hits, n, method="wilson"))
    assert (recall.n, recall.method) == (n, "wilson")


def test_a_perfect_result_on_few_rows_keeps_its_doubt():
    result = evaluate_predictions(
        samples.binary(np.random.default_rng(0), 20, 0.5, separation=7), AnalysisSettings()
    )
    for key in ("f1", "f1_macro", "mcc", "kappa", "roc_auc", "average_precision"):
        assert result.metrics[key].value == 1 and 0.5 < result.metrics[key].low < 0.9, key


@pytest.mark.parametrize("classes", [4, 3000])
def test_the_bootstrap_agrees_with_the_normal_interval_on_ample_data(classes):
    rng = np.random.default_rng(0)
    truth = rng.integers(classes, size=100_000)
    predicted = np.where(rng.random(len(truth)) < 0.7, truth, rng.integers(classes, size=len(truth)))
    found = widths(
        measure(samples.ClassificationData(samples.names(classes), truth, predicted), AnalysisSettings())
    )
    # With classes of one size, kappa is accuracy on another scale.
    assert found["kappa"] == pytest.approx(found["accuracy"] / (1 - 1 / classes), rel=0.15)


def test_multiclass_auc_errors_match_the_jackknife():
    data = samples.multiclass(np.random.default_rng(0), 150, 3, 1, shares=[0.5, 0.3, 0.2])
    unlabelled = replace(data, predicted=None)
    left_out = [
        measure(unlabelled.take(np.delete(np.arange(150), row)), AnalysisSettings()).metrics
        for row in range(150)
    ]
    metrics = measure(data, AnalysisSettings()).metrics
    for key in ("roc_auc_macro", "roc_auc_weighted", "roc_auc_ovo"):
        assert metrics[key].se == pytest.approx(np.std([x[key].value for x in left_out]) * 149**0.5, rel=0.04)


def test_weights_use_kishs_effective_rows():
    weights = np.tile([1.0, 9], 100)
    data = samples.ClassificationData(
        ("a", "b"), np.zeros(200, int), (np.arange(200) < 40).astype(int), weights=weights
    )
    result, kish = measure(data, AnalysisSettings()), weights.sum() ** 2 / (weights**2).sum()
    accuracy = result.metrics["accuracy"]
    assert (result.n, result.total_weight, result.effective_n) == (200, 1000, pytest.approx(kish))
    assert (accuracy.low, accuracy.high) == pytest.approx(
        proportion_confint(0.8 * kish, kish, method="wilson")
    )


@pytest.mark.parametrize("subjects", [400, 3000])
@pytest.mark.parametrize("how", ["cluster", "folds", "repeats"])
def test_copies_of_rows_add_no_certainty(how, subjects):
    data, ids = samples.binary(np.random.default_rng(0), subjects), np.tile(np.arange(subjects), 5)
    copied = data.take(ids)
    if how == "cluster":
        copied = replace(copied, cluster=samples.column(ids))
    elif how == "folds":
        copied = replace(copied, ids=ids, fold=samples.column(np.arange(len(ids)) // (subjects // 2)))
    else:
        names = tuple(f"Fold1.Rep{repeat}" for repeat in range(5))
        copied = replace(copied, fold=samples.Column("fold", names, np.arange(len(ids)) // subjects))
    result = evaluate_predictions(copied, AnalysisSettings())
    assert widths(result) == pytest.approx(widths(evaluate_predictions(data, AnalysisSettings())), rel=0.2)
    assert result.effective_n == pytest.approx(subjects, rel=0.02)


def test_the_baseline_is_scikit_learns_dummy():
    data = samples.binary(np.random.default_rng(0), 120, 0.6, separation=1)
    dummy = DummyClassifier().fit(data.truth[:, None], data.truth)
    always, prior = dummy.predict(data.truth[:, None]), dummy.predict_proba(data.truth[:, None])[:, 1]
    expected = {
        "accuracy": sk.accuracy_score(data.truth, always),
        "f1": sk.f1_score(data.truth, always),
        "f1_macro": sk.f1_score(data.truth, always, average="macro"),
        "mcc": None,
        "kappa": 0,
        "roc_auc": sk.roc_auc_score(data.truth, prior),
        "average_precision": sk.average_precision_score(data.truth, prior),
        "brier": sk.brier_score_loss(data.truth, prior),
        "log_loss": sk.log_loss(data.truth, prior),
    }
    baseline = evaluate_predictions(data, AnalysisSettings()).baseline
    assert {key: baseline.metrics[key] for key in expected} == pytest.approx(expected)
    broken, fixed = (np.sum((data.predicted == 0) & (data.truth == actual)) for actual in (1, 0))
    law, fewer = stats.binom(fixed + broken, 0.5), min(fixed, broken)
    assert baseline.p == pytest.approx(2 * law.cdf(fewer) - law.pmf(fewer))
    assert (baseline.label, baseline.gain.value) == ("yes", pytest.approx((fixed - broken) / 120))
