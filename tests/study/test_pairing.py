import numpy as np
import pytest
from msgspec.structs import replace
from sklearn.metrics import f1_score

from reportgen.errors import InputError
from reportgen.settings.analysis import AnalysisSettings
from reportgen.study.comparison import check_comparison_gates, compare_models
from reportgen.study.evaluate import evaluate_predictions
from reportgen.tasks.classification.data import ClassificationData, Scores
from tests.study import rivals
from tests.study.samples import column, from_matrix

OPTIONS = AnalysisSettings()


@pytest.fixture
def models():
    return rivals.binary(np.random.default_rng(0), 200, (1.2, 1.8))


def codes(comparison):
    return [finding.code for finding in comparison.findings]


@pytest.mark.parametrize("ids", [np.arange(200), np.array([f"row-{i}" for i in range(200)])])
def test_ids_pair_shuffled_rows(models, ids):
    (plain,) = compare_models(models, OPTIONS).pairs
    a, b = (replace(model, ids=ids) for model in models.values())
    (pair,) = compare_models({"a": a, "b": b.take(np.random.default_rng(1).permutation(200))}, OPTIONS).pairs
    assert (plain.pairing, pair.pairing) == ("position", "id")
    assert pair.mcnemar == plain.mcnemar
    assert pair.delong.z == pytest.approx(plain.delong.z)


def test_sorted_truth_is_only_assumed_to_pair(models):
    order = np.argsort(models["a"].truth)
    comparison = compare_models({name: model.take(order) for name, model in models.items()}, OPTIONS)
    assert comparison.pairs[0].pairing == "assumed"
    assert "pairing_assumed" in codes(comparison)


def test_another_test_set_is_unpaired_while_the_rest_stay_paired(models):
    other = rivals.binary(np.random.default_rng(2), 300, prevalence=0.5)["a"]
    comparison = compare_models({"a": models["a"], "c": other, "b": models["b"]}, OPTIONS)
    assert [pair.pairing for pair in comparison.pairs] == ["other_rows", "position", "other_rows"]
    apart = comparison.pair("a", "c")
    assert (apart.mcnemar, apart.delong, apart.verdict.test) == (None, None, "unpaired_interval")
    assert apart.shift.classes == pytest.approx(0.2 * np.log(0.5 / 0.3) + 0.2 * np.log(0.7 / 0.5))
    assert "different_test_sets" in codes(comparison)


def test_the_same_ids_with_another_truth_are_not_paired(models):
    a, b = (replace(model, ids=np.arange(200)) for model in models.values())
    comparison = compare_models({"a": a, "b": replace(b, truth=np.roll(b.truth, 1))}, OPTIONS)
    assert comparison.pairs[0].mcnemar is None
    assert "different_truth" in codes(comparison)


def test_matrices_and_saved_results_have_no_rows_to_pair(models):
    matrices = {"a": from_matrix([[30, 5], [5, 30]]), "b": from_matrix([[30, 5], [5, 30]])}
    saved = {"a": evaluate_predictions(models["a"], OPTIONS), "b": models["b"]}
    for given in (matrices, saved):
        comparison = compare_models(given, OPTIONS)
        assert (comparison.pairs[0].pairing, comparison.pairs[0].mcnemar) == ("no_rows", None)
        assert "no_rows_to_pair" in codes(comparison)


def test_a_class_that_only_one_model_predicts_does_not_shift_the_other():
    rng = np.random.default_rng(3)
    truth, first, second = rng.integers(1, 3, 90), rng.integers(1, 3, 90), rng.integers(0, 3, 90)
    given = {
        "a": ClassificationData(("y", "z"), truth - 1, first - 1),
        "b": ClassificationData(("x", "y", "z"), truth, second),
    }
    (pair,) = compare_models(given, OPTIONS).pairs
    assert pair.mcnemar.only_b == np.sum((second == truth) & (first != truth))
    gap = pair.per_class["z"]["f1"]
    assert gap.value == pytest.approx(f1_score(truth == 2, first == 2) - f1_score(truth == 2, second == 2))
    assert gap.low < gap.value < gap.high


def test_different_folds_get_no_test_across_folds(models):
    given = {
        name: replace(own, fold=column(np.arange(200) // step % 4))
        for step, (name, own) in enumerate(models.items(), 1)
    }
    comparison = compare_models(given, OPTIONS)
    assert (comparison.pairs[0].corrected_t, comparison.pairs[0].verdict.test) == (None, "paired_interval")
    assert "no_fold_test" in codes(comparison)


def test_a_model_without_a_positive_class_takes_the_others(models):
    comparison = compare_models(
        {"a": replace(models["a"], positive=None, scores=None), "b": models["b"]}, OPTIONS
    )
    assert (comparison.metric, comparison.models["a"].positive) == ("f1", "yes")


def test_a_finding_is_given_once_and_names_the_models_that_it_is_about(models):
    few = {name: model.take(slice(60)) for name, model in models.items()}
    few["c"] = replace(few["a"], predicted=np.zeros(60, int))
    findings = {finding.code: finding for finding in compare_models(few, OPTIONS).findings}
    assert findings["never_predicted"].params["of_models"] == ["c"]
    assert "of_models" not in findings["few_rows"].params


def test_gates_are_on_the_last_model_and_differences_are_last_minus_first(models):
    texts = ("f1>=0", "diff.f1>=0", "diff.mcc.low>=-1", "diff.specificity[yes].high<=1", "diff.accuracy<0")
    comparison = compare_models(models, AnalysisSettings(require=texts))
    old, new = (model.metrics for model in comparison.models.values())
    (pair,) = comparison.pairs
    assert [gate.passed for gate in comparison.gates] == [True, True, True, True, False]
    assert [gate.value for gate in comparison.gates[:4]] == pytest.approx(
        [
            new["f1"].value,
            new["f1"].value - old["f1"].value,
            -pair.differences["mcc"].high,
            -pair.per_class["yes"]["specificity"].low,
        ]
    )
    (later,) = check_comparison_gates(comparison, ["diff.kappa>0"])
    assert later.value == pytest.approx(new["kappa"].value - old["kappa"].value)


def test_what_cannot_be_compared_is_refused(models):
    a, b = models.values()
    labels, ranks = (
        replace(a, scores=None),
        replace(b, predicted=None, scores=Scores("raw", b.scores.by_class)),
    )
    cases = [
        ("model_count", {"a": a}, OPTIONS),
        ("model_count", {str(i): a for i in range(201)}, OPTIONS),
        ("no_direction", models, AnalysisSettings(metric="selection_rate")),
        ("metric_missing", {"a": labels, "b": b}, AnalysisSettings(metric="roc_auc")),
        ("nothing_shared", {"a": labels, "b": ranks}, OPTIONS),
        ("positives", {"a": replace(labels, positive=0), "b": b}, OPTIONS),
        ("mixed_multilabel", {"a": a, "b": rivals.multilabel(np.random.default_rng(0), 9, 2)["a"]}, OPTIONS),
    ]
    for code, given, options in cases:
        with pytest.raises(InputError, match=code):
            compare_models(given, options)


def test_the_same_rows_with_other_weights_are_not_paired(models):
    weights = np.random.default_rng(3).uniform(0.5, 2, 200)
    a, b = (replace(model, weights=weights) for model in models.values())
    assert compare_models({"a": a, "b": b}, OPTIONS).pairs[0].paired
    assert not compare_models({"a": a, "b": replace(b, weights=weights[::-1])}, OPTIONS).pairs[0].paired
