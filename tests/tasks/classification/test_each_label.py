"""Multilabel scores: calibration, losses and thresholds, against scikit-learn and statsmodels."""

import numpy as np
import pytest
import statsmodels.api as sm
from msgspec.structs import replace
from sklearn import metrics as sk
from sklearn.calibration import calibration_curve

from reportgen.settings.analysis import AnalysisSettings
from reportgen.study.evaluate import evaluate_predictions
from reportgen.tasks.classification.data import Scores
from tests.study import samples


def calibrated(rng, n, labels):
    """Synthetic labels that occur exactly as often as their probabilities say."""
    chance = 1 / (1 + np.exp(-rng.normal(np.linspace(-3, 0, labels), 1.5, (n, labels))))
    return rng.random((n, labels)) < chance, chance


def evaluated(truth, chance, weights=None, kind="probability", **options):
    data = samples.from_flags(truth, chance >= 0.5, Scores(kind, dict(enumerate(chance.T))), weights=weights)
    return evaluate_predictions(data, AnalysisSettings(**options))


@pytest.mark.parametrize("weighted", [False, True])
def test_losses_and_calibration(weighted):
    rng = np.random.default_rng(1)
    truth, chance = calibrated(rng, 400, 4)
    weights = rng.gamma(2, 1, 400) if weighted else None
    result = evaluated(truth, chance, weights)
    for key, loss in (("brier", sk.brier_score_loss), ("log_loss", sk.log_loss)):
        each = [loss(y, p, sample_weight=weights) for y, p in zip(truth.T, chance.T, strict=True)]
        assert [own.metrics[key].value for own in result.per_class.values()] == pytest.approx(each)
        assert result.metrics[key].low < result.metrics[key].value == pytest.approx(np.mean(each))
        floor = [
            loss(y, np.full(400, np.average(y, weights=weights)), sample_weight=weights) for y in truth.T
        ]
        assert result.baseline.metrics[key] == pytest.approx(np.mean(floor))
    for own, y, p in zip(result.per_class.values(), truth.T, chance.T, strict=True):
        design = sm.add_constant(np.log(p / (1 - p)))
        fit = sm.GLM(y * 1.0, design, sm.families.Binomial(), var_weights=weights).fit()
        assert own.metrics["calibration_slope"].value == pytest.approx(fit.params[1], rel=1e-6)
        ratio = np.average(y, weights=weights) / np.average(p, weights=weights)
        assert own.metrics["observed_expected"].value == pytest.approx(ratio)


def test_the_bins_are_those_of_scikit_learn():
    truth, chance = calibrated(np.random.default_rng(2), 3000, 3)
    result = evaluated(truth, chance)
    errors = []
    for bins, y, p in zip(result.label_calibration.bins.values(), truth.T, chance.T, strict=True):
        observed, stated = calibration_curve(y, p, n_bins=10)
        assert [part.observed.value for part in bins] == pytest.approx(observed)
        errors.append(np.average(abs(observed - stated), weights=[part.count for part in bins]))
    assert result.metrics["ece"].value == pytest.approx(np.mean(errors))


@pytest.mark.parametrize("kind", ["probability", "raw"])
def test_each_threshold_is_the_best_one(kind):
    truth, chance = calibrated(np.random.default_rng(3), 300, 4)
    truth[:, 0] = False
    result = evaluated(truth, chance, kind=kind, min_recall=0.9)
    best, finding = result.label_thresholds
    assert list(best.cuts) == list(finding.cuts) == ["c1", "c2", "c3"]
    tuned = chance >= 0.5
    for code in (1, 2, 3):
        y, p, label = truth[:, code], chance[:, code], f"c{code}"
        precision, recall, _ = sk.precision_recall_curve(y, p)
        tuned[:, code] = p >= best.cuts[label].threshold
        most = np.max(2 * precision * recall / np.maximum(precision + recall, 1e-9))
        assert sk.f1_score(y, tuned[:, code]) == pytest.approx(most) == best.cuts[label].metrics["f1"]
        found = sk.precision_score(y, p >= finding.cuts[label].threshold)
        assert found == pytest.approx(precision[recall >= 0.9].max())
    assert best.f1_macro == pytest.approx(sk.f1_score(truth, tuned, average="macro", zero_division=0))
    assert (result.label_calibration is None) == ("brier" not in result.metrics) == (kind == "raw")


def test_only_the_labels_that_are_off_are_named():
    truth, chance = calibrated(np.random.default_rng(4), 4000, 12)
    assert "labels_miscalibrated" not in [finding.code for finding in evaluated(truth, chance).findings]
    odds = chance / (1 - chance)
    odds[:, 2], odds[:, 5], odds[:, 11] = odds[:, 2] * 3, odds[:, 5] / 3, odds[:, 11] ** 2
    result = evaluated(truth, odds / (1 + odds))
    found = result.label_calibration
    assert (found.too_high, found.too_low, found.off_slope) == (("c2",), ("c5",), ("c11",))
    assert {own.code: own.params for own in result.findings}["labels_miscalibrated"] == {
        "classes": ["c2", "c5", "c11"]
    }


def test_groups_have_losses_and_a_gate_can_name_a_label():
    rng = np.random.default_rng(5)
    data = samples.multilabel(rng, 200, 3)
    codes = rng.integers(0, 2, 200)
    data = replace(data, groups=(samples.column(codes),))
    result = evaluate_predictions(data, AnalysisSettings(require=("brier[c1]<0.01", "log_loss<5")))
    truth, chance = samples.flags(data, data.truth), np.column_stack(list(data.scores.by_class.values()))
    squares = (truth - chance) ** 2
    assert result.groups["group"]["c1"].metrics["brier"].value == pytest.approx(squares[codes == 1].mean())
    assert [gate.passed for gate in result.gates] == [False, True]
    assert result.gates[0].value == pytest.approx(squares[:, 1].mean())


def test_a_required_recall_is_exceeded_where_that_costs_no_precision():
    chance = np.linspace(0.01, 0.99, 40)[:, None].repeat(2, axis=1)
    cut = evaluated(chance > 0.3, chance, min_recall=0.5).label_thresholds[1].cuts["c0"]
    assert (cut.fp, cut.fn) == (0, 0)
