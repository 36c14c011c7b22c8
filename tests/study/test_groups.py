import numpy as np
import pytest
from fairlearn import metrics as fair
from msgspec.structs import replace
from sklearn.metrics import precision_score, roc_auc_score
from statsmodels.stats.proportion import confint_proportions_2indep

from reportgen.settings.analysis import AnalysisSettings
from reportgen.study.evaluate import evaluate_predictions
from tests.benchmarks.group_alarms import KINDS, alarms, kind_of_data
from tests.study import samples


@pytest.mark.parametrize("weighted", [False, True])
def test_values_match_fairlearn(weighted):
    rng = np.random.default_rng(0)
    codes, weights = rng.integers(4, size=2000), rng.uniform(0.5, 2, 2000) if weighted else None
    data = samples.binary(rng, 2000, weights=weights, groups=(samples.column(codes),))
    result = evaluate_predictions(data, AnalysisSettings())
    oracles = {
        "selection_rate": fair.selection_rate,
        "recall": fair.true_positive_rate,
        "fpr": fair.false_positive_rate,
        "precision": precision_score,
    }
    frame = fair.MetricFrame(
        metrics=oracles,
        y_true=data.truth,
        y_pred=data.predicted,
        sensitive_features=codes,
        sample_params={key: {"sample_weight": weights} for key in oracles},
    )
    groups, disparity = result.groups["group"].values(), result.disparities["group"]
    for key in oracles:
        assert [group.metrics[key].value for group in groups] == pytest.approx(frame.by_group[key].tolist())
        assert disparity.gaps[key].difference.value == pytest.approx(frame.difference()[key])
    lowest = min(standing.impact_ratio.value for standing in disparity.groups.values())
    assert lowest == pytest.approx(frame.ratio()["selection_rate"])
    first = data.take(np.flatnonzero(codes == 0))
    auc = roc_auc_score(first.truth, first.scores.by_class[1], sample_weight=first.weights)
    assert result.groups["group"]["c0"].metrics["roc_auc"].value == pytest.approx(auc)


def test_a_gap_has_newcombes_interval():
    truth, predicted = np.ones(6, int), np.array([1, 0] * 3)
    counts, column = np.array([56, 14, 40, 30, 8, 2]), samples.column([0, 0, 1, 1, 2, 2])
    data = samples.ClassificationData(("a", "b"), truth, predicted, None, 1, counts=counts, groups=(column,))
    gap = evaluate_predictions(data, AnalysisSettings()).disparities["group"].groups["c0"].gaps["recall"]
    assert (gap.low, gap.high) == pytest.approx(confint_proportions_2indep(56, 70, 48, 80, method="newcomb"))


@pytest.mark.parametrize("kind", KINDS)
def test_random_groups_are_seldom_called_worse(kind, monkeypatch):
    monkeypatch.setattr("reportgen.stats.bootstrap.DRAWS", 20)  # the tests use no draws
    assert alarms(kind, 100) <= 8


@pytest.mark.parametrize("kind", ["binary", "multiclass", "scores"])
def test_a_group_that_is_really_worse_is_named(kind):
    rng = np.random.default_rng(0)
    codes, data = rng.choice(5, 3000, p=[0.3, 0.3, 0.1, 0.295, 0.005]), kind_of_data(kind, rng, 3000)
    truth = np.where(codes == 2, rng.permutation(data.truth), data.truth)
    result = evaluate_predictions(
        replace(data, truth=truth, groups=(samples.column(codes),)), AnalysisSettings()
    )
    named = {
        tuple(finding.params["groups"]) for finding in result.findings if finding.code.startswith("group_")
    }
    assert named == {("c2",)}
    assert [standing.small for standing in result.disparities["group"].groups.values()] == [False] * 4 + [
        True
    ]


def recall_standing(*groups):
    """Returns the first group's standing. A group is (rows, weight) of its hits and then of its misses."""
    counts, weights = np.reshape(groups, (-1, 2)).T
    data = samples.ClassificationData(
        ("a", "b"),
        np.ones(len(counts), int),
        np.tile([1, 0], len(groups)),
        positive=1,
        counts=counts.astype(int),
        weights=weights.astype(float),
        groups=(samples.column(np.arange(len(counts)) // 2),),
    )
    return evaluate_predictions(data, AnalysisSettings()).disparities["group"].groups["c0"]


def test_one_heavy_miss_does_not_make_a_weighted_group_worse():
    assert not recall_standing([(8, 1), (1, 40)], [(100, 2), (100, 2)]).worse


def test_undersampled_misses_keep_the_power_of_their_design():
    assert recall_standing([(30, 1), (70, 24)], [(100, 1), (70, 24)]).worse == ("recall",)
