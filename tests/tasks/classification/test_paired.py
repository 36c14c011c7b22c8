"""The paired tests and intervals, against independent implementations."""

import numpy as np
import pytest
from msgspec.structs import replace
from scipy import stats
from scipy.stats import ttest_rel
from sklearn import metrics as sk
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import confint_proportions_2indep

from reportgen.contract.rows import Column, design_of
from reportgen.settings.analysis import AnalysisSettings
from reportgen.stats.differences import p_from_interval, unpaired_difference
from reportgen.stats.intervals import shares
from reportgen.storage.stored import decoded, encoded
from reportgen.study.comparison import compare_models
from reportgen.study.parts import measure
from reportgen.tasks.classification.data import ClassificationData, Scores
from reportgen.tasks.classification.paired.influence import influences
from tests.study import rivals
from tests.study.samples import column


def only_pair(models, **options):
    (pair,) = compare_models(models, AnalysisSettings(**options)).pairs
    return pair


def from_outcomes(both, only_a, only_b, neither):
    sizes = [both, only_a, only_b, neither]
    truth = np.arange(sum(sizes)) % 2
    return {
        name: ClassificationData(
            ("no", "yes"), truth, np.where(np.repeat(right, sizes), truth, 1 - truth), None, 1
        )
        for name, right in (("a", [1, 1, 0, 0]), ("b", [1, 0, 1, 0]))
    }


def naive_delong(truth, first, second):
    """The difference in AUC and its variance, from every pair of rows."""
    wins = [np.sign(score[truth][:, None] - score[~truth]) / 2 for score in (first, second)]
    gap = wins[0] - wins[1]
    return gap.mean(), sum(side.var(ddof=1) / len(side) for side in (gap.mean(axis=0), gap.mean(axis=1)))


def test_mcnemar_on_a_small_table():
    # Bentur et al. (2009), as in the R package contingencytables. By hand, p is (2 * 1 + 8) / 2**8.
    pair = only_pair(from_outcomes(1, 1, 7, 12), metric="accuracy")
    test = pair.mcnemar
    assert (test.both_right, test.only_a, test.only_b, test.both_wrong) == (1, 1, 7, 12)
    assert test.p == pytest.approx(10 / 256)
    assert (pair.verdict.test, pair.verdict.better) == ("mcnemar", "b")
    gap = pair.differences["accuracy"]
    assert (gap.low, gap.high) == pytest.approx((-0.508, -0.013), abs=5e-4)


@pytest.mark.parametrize(("only_a", "only_b"), [(0, 0), (0, 4), (9, 9), (30, 11), (400, 460)])
def test_mcnemar_matches_the_binomial(only_a, only_b):
    fewer, coin = min(only_a, only_b), stats.binom(only_a + only_b, 0.5)
    found = only_pair(from_outcomes(20, only_a, only_b, 5)).mcnemar.p
    assert found == pytest.approx(2 * coin.cdf(fewer) - coin.pmf(fewer))


@pytest.mark.parametrize("decimals", [1, 8])
def test_delong_matches_a_naive_one_with_and_without_ties(decimals):
    models = rivals.binary(np.random.default_rng(0), 150, (1.5, 1.1))
    scores = [model.scores.by_class[1].round(decimals) for model in models.values()]
    models = {
        name: replace(models[name], scores=Scores("raw", {1: score}))
        for name, score in zip("ab", scores, strict=True)
    }
    gap, variance = naive_delong(models["a"].truth == 1, *scores)
    pair = only_pair(models, metric="roc_auc")
    assert pair.delong.z == pytest.approx(gap / np.sqrt(variance))
    assert pair.delong.p == pytest.approx(2 * stats.norm.sf(abs(pair.delong.z)))
    assert pair.verdict.test == "delong"


def test_delong_is_left_out_with_few_positives():
    pair = only_pair(rivals.binary(np.random.default_rng(0), 100, prevalence=0.06), metric="roc_auc")
    assert pair.delong is None
    assert pair.differences["roc_auc"].method == "correlated"


@pytest.mark.parametrize(
    ("key", "oracle"),
    [
        ("average_precision", sk.average_precision_score),
        ("brier", sk.brier_score_loss),
        ("log_loss", sk.log_loss),
    ],
)
def test_a_rows_influence_is_the_slope_of_the_metric_in_its_weight(key, oracle):
    model = rivals.binary(np.random.default_rng(1), 30)["a"]
    score = model.scores.by_class[1].round(1).clip(0.05, 0.95)
    model = replace(model, scores=Scores("probability", {1: score}))
    found = influences(model, measure(model, AnalysisSettings()), design_of(model), [key])[key]
    base = oracle(model.truth, score)
    slopes = [(oracle(model.truth, score, sample_weight=1 + 1e-6 * row) - base) / 1e-6 for row in np.eye(30)]
    assert found == pytest.approx(slopes, abs=1e-6)


@pytest.mark.parametrize("classes", [2, 4])
def test_intervals_from_joint_counts_agree_with_resampling_rows(classes):
    rng = np.random.default_rng(2)
    models = (
        rivals.binary(rng, 2000, (1.5, 1.3)) if classes == 2 else rivals.multiclass(rng, 2000, 4, (2, 1.8))
    )
    truth = models["a"].truth

    def f1(predicted, rows):
        matrix = np.bincount(truth[rows] * classes + predicted[rows]).reshape(classes, classes)
        each = 2 * matrix.diagonal() / (matrix.sum(axis=0) + matrix.sum(axis=1))
        return each[1] if classes == 2 else each.mean()

    gaps = [
        f1(models["a"].predicted, rows) - f1(models["b"].predicted, rows)
        for rows in rng.integers(2000, size=(2000, 2000))
    ]
    found = only_pair(models).differences["f1" if classes == 2 else "f1_macro"]
    assert (found.low, found.high) == pytest.approx(np.percentile(gaps, [2.5, 97.5]), abs=np.std(gaps) / 3)


def test_an_unpaired_difference_of_shares_is_newcombes():
    found = unpaired_difference(*shares(np.array([56, 48]), np.array([70, 80]), np.array([70, 80])))
    assert (found.low, found.high) == pytest.approx(
        confint_proportions_2indep(56, 70, 48, 80, method="newcomb")
    )
    assert p_from_interval(found) < 0.05


def test_holm_covers_every_pair_of_each_test():
    pairs = compare_models(
        rivals.binary(np.random.default_rng(3), 200, (1.6, 1.5, 1.2, 0.9)), AnalysisSettings()
    ).pairs
    assert [(pair.a, pair.b) for pair in pairs] == [
        tuple(two) for two in ("ab", "ac", "ad", "bc", "bd", "cd")
    ]
    for field in ("mcnemar", "delong", "verdict"):
        tests = [getattr(pair, field) for pair in pairs]
        expected = multipletests([test.p for test in tests], method="holm")[1]
        assert [test.p_holm for test in tests] == pytest.approx(expected)


@pytest.mark.parametrize(("repeats", "ids"), [(1, False), (2, False), (2, True)])
def test_the_corrected_t_is_the_plain_one_with_a_wider_standard_error(repeats, ids):
    models = rivals.cross_validated(np.random.default_rng(4), 120, 4, repeats, ids)
    folds = 4 * repeats
    accuracies = [
        [
            sk.accuracy_score(own.truth[own.fold.codes == k], own.predicted[own.fold.codes == k])
            for k in range(folds)
        ]
        for own in models.values()
    ]
    t = stats.ttest_rel(*accuracies).statistic / np.sqrt(1 + folds * 30 / 90)
    pair = only_pair(models, metric="accuracy")
    assert pair.corrected_t.t == pytest.approx(t)
    assert pair.corrected_t.p == pair.verdict.p == pytest.approx(2 * stats.t.sf(abs(t), folds - 1))


def test_counts_stand_for_rows():
    rng = np.random.default_rng(5)
    models, counts = rivals.binary(rng, 80, (1.5, 1)), rng.integers(1, 5, 80)
    counted = only_pair(
        {name: replace(own, counts=counts, ids=np.arange(80)) for name, own in models.items()}
    )
    expanded = only_pair({name: own.take(np.repeat(np.arange(80), counts)) for name, own in models.items()})
    assert counted.mcnemar == expanded.mcnemar
    assert counted.delong.z == pytest.approx(expanded.delong.z)
    assert counted.differences["f1"].low == pytest.approx(expanded.differences["f1"].low)


def test_the_scale_of_the_weights_changes_nothing():
    models = rivals.binary(np.random.default_rng(6), 200, (1.5, 1))
    plain = only_pair(models)
    heavy = only_pair({name: replace(own, weights=np.full(200, 50.0)) for name, own in models.items()})
    assert heavy.mcnemar.effective == (plain.mcnemar.only_a, plain.mcnemar.only_b)
    assert (heavy.mcnemar.p, heavy.delong.z, heavy.verdict.p) == pytest.approx(
        (plain.mcnemar.p, plain.delong.z, plain.verdict.p)
    )


def test_copies_of_a_subject_are_no_new_evidence():
    models = rivals.binary(np.random.default_rng(7), 300, (1.5, 1.1))
    rows = np.repeat(np.arange(300), 5)
    once = only_pair(models)
    copied = only_pair(
        {name: replace(own.take(rows), cluster=Column("id", (), rows)) for name, own in models.items()}
    )
    assert copied.mcnemar.effective == pytest.approx((once.mcnemar.only_a, once.mcnemar.only_b), abs=1)
    assert copied.delong.z == pytest.approx(once.delong.z, rel=0.02)
    widths = [pair.differences["f1"].high - pair.differences["f1"].low for pair in (once, copied)]
    assert widths[1] == pytest.approx(widths[0], rel=0.12)


def test_a_groups_difference_is_that_of_its_own_rows():
    rng = np.random.default_rng(8)
    group = column(rng.integers(2, size=300))
    models = rivals.binary(rng, 300, (1.5, 1), groups=(group,))
    alone = only_pair({name: own.take(np.flatnonzero(group.codes == 1)) for name, own in models.items()})
    assert only_pair(models).groups["group"]["c1"] == alone.differences["f1"]


@pytest.mark.parametrize("metric", ["accuracy", "error_rate", "f1_macro", "roc_auc", "log_loss"])
def test_the_better_model_wins_in_either_order(metric):
    models = rivals.binary(np.random.default_rng(9), 600, (2, 1))
    forwards, backwards = (only_pair(own, metric=metric) for own in (models, dict(reversed(models.items()))))
    assert forwards.verdict.better == backwards.verdict.better == "a"
    one, other = forwards.differences[metric], backwards.turned(backwards.differences[metric], "a")
    assert (one.value, one.low, one.high) == pytest.approx((other.value, other.low, other.high), abs=0.005)


def test_identical_models_are_flagged_and_not_shown_to_differ():
    model = rivals.multilabel(np.random.default_rng(10), 100, 3)["a"]
    comparison = compare_models({"a": model, "b": model}, AnalysisSettings())
    (pair,) = comparison.pairs
    assert (pair.mcnemar.p, pair.verdict.p, pair.verdict.better) == (1, 1, None)
    assert all(gap.low <= gap.value == 0 <= gap.high for gap in pair.differences.values())
    assert "identical_results" in [finding.code for finding in comparison.findings]
    assert decoded(encoded(comparison), "saved") == comparison


@pytest.mark.parametrize("metric", ["log_loss", "brier"])
def test_losses_are_compared_by_the_paired_t_test(metric):
    models = rivals.binary(np.random.default_rng(3), 100, (1.5, 1.1))
    risks = [model.scores.by_class[1] for model in models.values()]
    misses = [np.abs(models["a"].truth - risk) for risk in risks]
    expected = ttest_rel(*(miss**2 if metric == "brier" else -np.log1p(-miss) for miss in misses))
    [pair] = compare_models(models, AnalysisSettings(metric=metric)).pairs
    gap = pair.differences[metric]
    assert (pair.verdict.test, pair.verdict.p) == ("paired_t", pytest.approx(expected.pvalue))
    assert (gap.low, gap.high) == pytest.approx(expected.confidence_interval())
