"""Calibration, thresholds and mistakes, against scikit-learn, SciPy and statsmodels."""

import numpy as np
import pytest
import statsmodels.api as sm
from msgspec.structs import replace
from scipy import special, stats
from sklearn import metrics as sk
from sklearn.calibration import calibration_curve

from reportgen.settings.analysis import AnalysisSettings
from reportgen.study.evaluate import evaluate_predictions
from reportgen.tasks.classification.data import ClassificationData, Scores
from tests.study import samples


@pytest.fixture(params=[(300, 1, False), (300, None, True), (5000, 3, True), (250_000, None, False)], ids=str)
def data(request):
    n, decimals, weighted = request.param
    rng = np.random.default_rng(n)
    return samples.binary(rng, n, decimals=decimals, weights=rng.lognormal(size=n) if weighted else None)


def columns(data):
    weights = np.ones(len(data.truth)) if data.weights is None else data.weights
    return data.truth, data.scores.by_class[1], weights


def table(data, threshold):
    truth, score, weights = columns(data)
    flagged = score >= threshold
    return [weights[(truth == actual) & (flagged == said)].sum() for said in (1, 0) for actual in (1, 0)]


def test_slope_and_intercept(data):
    metrics = evaluate_predictions(data, AnalysisSettings()).metrics
    truth, score, weights = columns(data)
    kept = (score > 0) & (score < 1)
    x, y = special.logit(score[kept]), truth[kept]
    settings = {"family": sm.families.Binomial(), "var_weights": weights[kept]}
    models = {
        "calibration_slope": sm.GLM(y, sm.add_constant(x), **settings),
        "calibration_intercept": sm.GLM(y, np.ones(len(y)), offset=x, **settings),
    }
    weight = min(np.average(weights, weights=weights * (truth == side)) for side in (0, 1))
    for key, model in models.items():
        fit = model.fit(tol=1e-12, cov_type="HC0")
        by_model = model.fit(tol=1e-12).bse[-1] * np.sqrt(weight)
        assert metrics[key].value == pytest.approx(fit.params[-1], abs=1e-8)
        assert metrics[key].se == pytest.approx(max(fit.bse[-1], by_model), rel=1e-4)
    assert metrics["observed_expected"].value == pytest.approx(weights @ truth / (weights @ score))


@pytest.mark.parametrize("stretch", [1e-4, 0.05, 6, -1])
def test_the_slope_is_found_however_bad_the_calibration(stretch):
    data = samples.binary(np.random.default_rng(0), 400, separation=1)
    distorted = special.expit(stretch * special.logit(data.scores.by_class[1]) - 3)
    plain, found = (
        evaluate_predictions(replace(data, scores=scores), AnalysisSettings()).metrics
        for scores in (data.scores, Scores("probability", {1: distorted}))
    )
    assert found["calibration_slope"].value * stretch == pytest.approx(
        plain["calibration_slope"].value, rel=1e-5
    )
    shifted = special.expit(special.logit(distorted) + found["calibration_intercept"].value)
    assert shifted.sum() == pytest.approx(data.truth.sum())


def assert_reliability(result, outcome, probability):
    observed, expected = calibration_curve(outcome, probability, n_bins=10)
    bins = result.calibration.bins
    assert [part.observed.value for part in bins] == pytest.approx(observed)
    if min(part.count for part in bins) >= 5:
        assert [part.expected for part in bins] == pytest.approx(expected)
    for part, mean in zip(bins, expected, strict=True):
        assert part.expected == pytest.approx(mean, abs=5e-5 if part.count >= 5 else 5e-3)
    ece = np.average(np.abs(observed - expected), weights=[part.count for part in bins])
    assert result.metrics["ece"].value == pytest.approx(ece)
    assert sum(result.calibration.histogram) == sum(part.count for part in bins) == len(outcome)


def test_reliability(data):
    assert_reliability(
        evaluate_predictions(replace(data, weights=None), AnalysisSettings()), *columns(data)[:2]
    )


@pytest.mark.parametrize("coarse", [False, True])
def test_top_label_and_top_k(coarse):
    data = samples.multiclass(np.random.default_rng(0), 500, 6, 1, coarse=coarse)
    scores = np.column_stack(list(data.scores.by_class.values()))
    result = evaluate_predictions(data, AnalysisSettings())
    assert_reliability(result, data.truth == data.predicted, scores.max(axis=1))
    for k in (2, 3, 5):
        expected = sk.top_k_accuracy_score(data.truth, scores, k=k)
        assert result.metrics[f"top_{k}_accuracy"].value == pytest.approx(expected)
    confident = evaluate_predictions(
        replace(data, scores=Scores("confidence", confidence=scores.max(axis=1))), AnalysisSettings()
    )
    assert confident.calibration == result.calibration and "roc_auc_macro" not in confident.metrics


def test_counts_at_thresholds_are_exact(data):
    found = evaluate_predictions(data, AnalysisSettings()).thresholds
    series = found.series
    assert len(series.thresholds) <= 205
    for i in range(0, len(series.thresholds), 17):
        assert [series.tp[i], series.fp[i]] == pytest.approx(table(data, series.thresholds[i])[:2])
    for cut in (*found.table, *(point.cut for point in found.points)):
        assert [cut.tp, cut.fp, cut.fn, cut.tn] == pytest.approx(table(data, cut.threshold), abs=1e-9)
    curve = found.decision_curve
    tp, fp, fn, tn = table(data, 0.2)
    at = curve.thresholds.index(0.2)
    expected = np.array([tp - fp / 4, tp + fn - (fp + tn) / 4]) / (tp + fp + fn + tn)
    assert [curve.model[at], curve.treat_all[at]] == pytest.approx(expected)


def test_operating_points_are_the_best(data):
    result = evaluate_predictions(data, AnalysisSettings(cost_fn=5, min_recall=0.9, min_precision=0.7))
    points = {point.rule: point for point in result.thresholds.points}
    truth, score, weights = columns(data)
    precision, recall, _ = sk.precision_recall_curve(truth, score, sample_weight=weights)
    fpr, tpr, _ = sk.roc_curve(truth, score, sample_weight=weights)
    expected = {
        ("best_f1", "f1"): (2 * precision * recall / (precision + recall + 1e-300)).max(),
        ("youden", "youden_j"): (tpr - fpr).max(),
        ("min_recall", "precision"): precision[recall >= 0.9].max(),
        ("min_precision", "recall"): recall[precision >= 0.7].max(),
    }
    assert {(rule, key): points[rule].cut.metrics[key].value for rule, key in expected} == pytest.approx(
        expected
    )
    assert points["cost"].cost == pytest.approx(
        (fpr * (weights @ (1 - truth)) + 5 * (1 - tpr) * (weights @ truth)).min()
    )


def test_an_unreachable_precision_and_a_cost_that_favours_doing_nothing():
    scores = Scores("raw", {1: np.array([1.0, 2, 3, 4])})
    data = ClassificationData(("a", "b"), np.array([0, 0, 1, 0]), None, scores, 1)
    points = evaluate_predictions(data, AnalysisSettings(cost_fp=9, min_precision=0.9)).thresholds.points
    cost, precision = points[2:]
    assert (cost.cut.tp, cost.cut.fp, cost.cost, precision.cut) == (0, 0, 1, None)


@pytest.mark.parametrize("sign", [1, -1])
def test_ks_and_gini(data, sign):
    truth, score, _ = columns(data)
    metrics = evaluate_predictions(
        replace(data, weights=None, scores=Scores("raw", {1: sign * score})), AnalysisSettings()
    ).metrics
    expected = stats.ks_2samp(score[truth == 1], score[truth == 0], method="asymp").statistic
    assert metrics["ks"].value == pytest.approx(expected)
    assert metrics["gini"].value == pytest.approx(2 * sk.roc_auc_score(truth, sign * score) - 1)


def test_deciles_partition_the_rows_and_keep_ties_together(data):
    truth, score, weights = columns(data)
    deciles = evaluate_predictions(data, AnalysisSettings()).thresholds.deciles
    for decile in deciles:
        inside = (score >= decile.lowest_score) & (score <= decile.highest_score)
        assert (decile.count, decile.positives) == pytest.approx(
            (weights @ inside, weights @ (inside * truth))
        )
        assert decile.lift.value == pytest.approx(decile.rate.value / np.average(truth, weights=weights))
    assert sum(decile.count for decile in deciles) == pytest.approx(weights.sum())
    if len(truth) == 250_000:
        assert [decile.count for decile in deciles] == [25_000] * 10


def test_thinned_curves_enclose_nearly_the_exact_areas(data):
    own = evaluate_predictions(data, AnalysisSettings()).per_class["yes"]
    roc, steps = own.ranking.roc, own.ranking.precision_recall
    assert (roc.x[0], roc.y[0], roc.x[-1], roc.y[-1]) == (0, 0, 1, 1) and len(roc.x) < 700
    assert np.trapezoid(roc.y, roc.x) == pytest.approx(own.metrics["roc_auc"].value, abs=1e-3)
    assert np.diff(steps.x) @ steps.y[1:] == pytest.approx(own.metrics["average_precision"].value, abs=3e-3)
    assert sum(own.ranking.histogram.positives) == pytest.approx(own.support)


def test_logits_rank_rows_whose_probabilities_have_rounded_to_one():
    logits = np.array([50.0, 60, 70, 80])
    scores = Scores("probability", {1: special.expit(logits)}, {1: logits})
    data = ClassificationData(("a", "b"), np.array([0, 0, 1, 1]), np.ones(4, int), scores, 1)
    assert evaluate_predictions(data, AnalysisSettings()).metrics["roc_auc"].value == 1


def test_two_score_columns_need_no_positive_class():
    data = samples.multiclass(np.random.default_rng(0), 200, 2)
    metrics, score = evaluate_predictions(data, AnalysisSettings()).metrics, data.scores.by_class[1]
    assert (
        metrics["roc_auc"].value == pytest.approx(sk.roc_auc_score(data.truth, score))
        and metrics["roc_auc"].se
    )
    assert metrics["brier"].value == pytest.approx(sk.brier_score_loss(data.truth, score))


def test_precision_at_another_prevalence():
    found = evaluate_predictions(
        samples.from_matrix([[95, 5], [10, 90]], 1), AnalysisSettings(prevalence=0.01)
    ).at_prevalence
    assert found.precision.value == pytest.approx(0.009 / (0.009 + 0.0495))
    assert found.npv.value == pytest.approx(0.9405 / (0.9405 + 0.001))
    assert 0.06 < found.precision.low < 0.09 and 0.27 < found.precision.high < 0.32


def test_mistakes_come_only_on_request_and_surest_first():
    scores = Scores("probability", {1: np.array([0.6, 0.1, 0.8, 0.9])})
    labels = np.array([0, 1, 0, 1]), np.array([1, 0, 1, 1])
    data = ClassificationData(
        ("a", "b"), *labels, scores, 1, ids=np.array(list("wxyz")), lines=np.arange(2, 6)
    )
    assert evaluate_predictions(data, AnalysisSettings()).mistakes == ()
    found = [
        (m.row, m.id, m.truth, m.predicted, m.score)
        for m in evaluate_predictions(data, AnalysisSettings(mistakes=2)).mistakes
    ]
    assert found == [(3, "x", "b", "a", 0.9), (4, "y", "a", "b", 0.8)]


def test_a_coarse_score_lists_every_grade_and_repeats_the_headline_interval():
    data = samples.binary(np.random.default_rng(0), 500)
    score = np.round(data.scores.by_class[1] * 9) / 9
    result = evaluate_predictions(replace(data, scores=Scores("probability", {1: score})), AnalysisSettings())
    cuts = result.thresholds.table
    assert [cut.tp + cut.fp for cut in cuts] == [np.sum(score >= grade) for grade in np.unique(score)]
    assert cuts[5].metrics["f1"] == result.metrics["f1"]
