"""Values agree with scikit-learn on random inputs with ties, absent classes and weights."""

import numpy as np
import pytest
from msgspec.structs import replace
from sklearn import metrics as sk

from reportgen.settings.analysis import AnalysisSettings
from reportgen.study.evaluate import evaluate_predictions
from tests.study import samples

pytestmark = pytest.mark.filterwarnings("ignore:::sklearn")
OPTIONS = AnalysisSettings(beta=2, ordered=True)


def weighted_sometimes(predictions, rng, seed):
    if seed % 2:
        return predictions
    weights = rng.lognormal(size=len(predictions.truth))
    weights[2:][rng.random(len(weights) - 2) < 0.1] = 0
    return replace(predictions, weights=weights)


def assert_values(found, expected):
    assert {key: found[key].value for key in expected} == pytest.approx(expected, abs=1e-9)


def averages(truth, predicted, weights, kinds):
    expected = {"accuracy": sk.accuracy_score(truth, predicted, sample_weight=weights)}
    for kind in kinds:
        values = sk.precision_recall_fscore_support(
            truth, predicted, average=kind, sample_weight=weights, zero_division=0
        )
        expected |= {
            f"{key}_{kind}": value for key, value in zip(("precision", "recall", "f1"), values, strict=False)
        }
    return expected


@pytest.mark.parametrize("seed", range(40))
def test_labels(seed):
    rng = np.random.default_rng(seed)
    classes = int(rng.integers(2, 9))
    data = samples.multiclass(rng, int(rng.integers(5, 80)), classes, 1, rng.dirichlet(np.ones(classes) / 2))
    data = weighted_sometimes(replace(data, scores=None), rng, seed)
    result = evaluate_predictions(data, OPTIONS)
    pair, weights = (data.truth, data.predicted), {"sample_weight": data.weights}
    every = {"labels": range(classes), **weights}
    expected = averages(*pair, data.weights, ("macro", "micro", "weighted"))
    expected["balanced_accuracy"] = sk.balanced_accuracy_score(*pair, **weights)
    expected["f_beta_macro"] = sk.fbeta_score(*pair, beta=2, average="macro", zero_division=0, **weights)
    expected["kappa"] = sk.cohen_kappa_score(*pair, **every)
    for kind in ("linear", "quadratic"):
        expected[f"kappa_{kind}"] = sk.cohen_kappa_score(*pair, weights=kind, **every)
    matrix = sk.confusion_matrix(*pair, **every)
    varied = min(np.count_nonzero(matrix.sum(axis=axis)) for axis in (0, 1)) > 1
    expected["mcc"] = sk.matthews_corrcoef(*pair, **weights) if varied else None
    assert_values(result.metrics, expected)
    np.testing.assert_allclose(result.confusion_matrix, matrix)
    per_class = sk.precision_recall_fscore_support(*pair, zero_division=np.nan, **every)
    tables = sk.multilabel_confusion_matrix(*pair, **every)
    for found, table, *values in zip(result.per_class.values(), tables, *per_class, strict=True):
        defined = [None if np.isnan(value) else value for value in values]
        assert_values(found.metrics, dict(zip(("precision", "recall", "f1"), defined, strict=False)))
        assert [found.tn, found.fp, found.fn, found.tp, found.support] == pytest.approx(
            [*table.flat, values[3]], abs=1e-9
        )


@pytest.mark.parametrize("seed", range(30))
def test_binary_scores(seed):
    rng = np.random.default_rng(seed)
    n = 300_000 if seed < 4 else int(rng.integers(40, 400))
    data = weighted_sometimes(samples.binary(rng, n, decimals=(None, 5, 1)[seed % 3]), rng, seed)
    scored, weights = (data.truth, data.scores.by_class[1]), {"sample_weight": data.weights}
    expected = {
        "roc_auc": sk.roc_auc_score(*scored, **weights),
        "average_precision": sk.average_precision_score(*scored, **weights),
        "brier": sk.brier_score_loss(*scored, **weights),
        # The same as d2_brier_score, which Colab's scikit-learn lacks.
        "brier_skill": sk.r2_score(*scored, **weights),
        "log_loss": sk.log_loss(*scored, **weights),
        "jaccard": sk.jaccard_score(data.truth, data.predicted, **weights),
        "f_beta": sk.fbeta_score(data.truth, data.predicted, beta=2, **weights),
    }
    ratios = sk.class_likelihood_ratios(data.truth, data.predicted, **weights)
    expected |= {
        key: None if np.isnan(x) else x for key, x in zip(("lr_positive", "lr_negative"), ratios, strict=True)
    }
    assert_values(evaluate_predictions(data, OPTIONS).metrics, expected)


@pytest.mark.parametrize("seed", range(16))
def test_multiclass_scores(seed):
    rng = np.random.default_rng(seed)
    classes = int(rng.integers(3, 8))
    data = weighted_sometimes(samples.multiclass(rng, 200, classes, 1, coarse=seed % 4 < 2), rng, seed)
    scored = data.truth, np.column_stack(list(data.scores.by_class.values()))
    weights = {"sample_weight": data.weights}
    expected = {
        "roc_auc_macro": sk.roc_auc_score(*scored, multi_class="ovr", **weights),
        "roc_auc_weighted": sk.roc_auc_score(*scored, multi_class="ovr", average="weighted", **weights),
        "average_precision_macro": sk.average_precision_score(*scored, **weights),
        "brier": sum(
            sk.brier_score_loss(data.truth == k, scored[1][:, k], **weights) for k in range(classes)
        ),
        "log_loss": sk.log_loss(*scored, **weights),
    }
    if data.weights is None:
        expected["roc_auc_ovo"] = sk.roc_auc_score(*scored, multi_class="ovo")
    assert_values(evaluate_predictions(data, OPTIONS).metrics, expected)


@pytest.mark.parametrize("seed", range(10))
def test_multilabel(seed):
    rng = np.random.default_rng(seed)
    data = weighted_sometimes(samples.multilabel(rng, 120, (2, 3, 6, 17, 40)[seed // 2]), rng, seed)
    truth, predicted = samples.flags(data, data.truth), samples.flags(data, data.predicted)
    scored = truth, np.column_stack(list(data.scores.by_class.values()))
    weights = {"sample_weight": data.weights}
    expected = averages(truth, predicted, data.weights, ("macro", "micro", "weighted", "samples"))
    expected |= {
        "hamming_loss": sk.hamming_loss(truth, predicted, **weights),
        "roc_auc_macro": sk.roc_auc_score(*scored, **weights),
        "roc_auc_weighted": sk.roc_auc_score(*scored, average="weighted", **weights),
        "average_precision_macro": sk.average_precision_score(*scored, **weights),
    }
    assert_values(evaluate_predictions(data, OPTIONS).metrics, expected)
