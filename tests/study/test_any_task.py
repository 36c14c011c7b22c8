"""Groups, folds, checks, gates and comparisons work for a task that has no classes."""

import numpy as np
import pytest
from msgspec.structs import replace
from scipy import stats

from reportgen.contract import registry
from reportgen.contract.metric import declare
from reportgen.contract.rows import Rows
from reportgen.contract.task import ComparisonRules, GroupMetrics, GroupRules, Task
from reportgen.errors import InputError
from reportgen.results.base import Estimate
from reportgen.results.evaluation import FORMAT, Evaluation
from reportgen.settings.analysis import AnalysisSettings
from reportgen.study.comparison import compare_models
from reportgen.study.evaluate import evaluate_predictions
from tests.study import samples

ROWS = np.arange(600)


class Distance(Evaluation, kw_only=True, tag="distance"):
    shape = "numbers"
    headline = ("distance",)


class Distances(Rows):
    task = "distance"
    values: np.ndarray

    @property
    def size(self):
        return len(self.values)

    def take(self, rows):
        return replace(super().take(rows), values=self.values[rows])


def measure(rows, design, options):
    mean, se = rows.values.mean(), stats.sem(rows.values)
    found = Estimate(mean, mean - 1.96 * se, mean + 1.96 * se, "wald", se, design.n)
    return Distance(format=FORMAT, n=design.n, metrics={"distance": found}, findings=())


@pytest.fixture(autouse=True)
def distance_task(monkeypatch):
    task = Task(
        "distance",
        measure=measure,
        groups=GroupRules(group_metrics=lambda whole: GroupMetrics(("distance",), ("distance",))),
        comparison=ComparisonRules(same_truth=lambda one, other: True, truth_is_sorted=lambda rows: False),
    )
    traits = {"higher_is_better": False, "range": (0, np.inf), "printed": "decimal"}
    metric = declare("distance", "sum(d[i]) / n", task="distance", family="errors", interval="wald", **traits)
    registry.register_task(task)
    monkeypatch.setitem(registry.METRICS, "distance", metric)


def model(scale):
    values = np.random.default_rng(scale).gamma(4, scale, len(ROWS)) * np.where(ROWS % 3 == 1, 2, 1)
    return Distances(values, groups=(samples.column(ROWS % 3),), fold=samples.column(ROWS // 120))


def test_one_model():
    rows = model(5)
    result = evaluate_predictions(rows, AnalysisSettings(require=("distance<30", "distance.high<20")))
    assert [gate.passed for gate in result.gates] == [True, False]
    assert result.fold_summary.mean["distance"] == pytest.approx(rows.values.mean())
    (finding,) = result.findings
    assert finding.params["groups"] == ["c1"]
    assert finding.params["rest"] == pytest.approx(rows.values[ROWS % 3 != 1].mean())


def test_a_comparison():
    options = AnalysisSettings(require=("diff.distance<0",))
    comparison = compare_models({"far": model(5), "near": model(3)}, options)
    (pair,) = comparison.pairs
    assert comparison.ranking == ("near", "far") and comparison.gates[0].passed
    assert (pair.verdict.test, pair.verdict.better) == ("corrected_t", "near")
    assert list(pair.groups["group"]) == ["c0", "c1", "c2"]


def test_tasks_are_not_mixed():
    with pytest.raises(InputError, match="mixed_tasks"):
        compare_models({"a": model(3), "b": samples.from_matrix([[1, 2], [3, 4]])}, AnalysisSettings())
