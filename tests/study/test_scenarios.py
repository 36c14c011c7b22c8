"""Scenarios from names, each factor's effect, and which pairs are tested."""

import json

import numpy as np
import pytest
from msgspec.structs import replace
from sklearn.metrics import f1_score, recall_score
from statsmodels.stats.multitest import multipletests

from reportgen.settings.analysis import AnalysisSettings
from reportgen.storage.stored import decoded, encoded
from reportgen.study.comparison import check_comparison_gates, compare_models
from reportgen.study.comparison.scenarios import factors_of, scenarios_of
from tests.study import rivals

OPTIONS = AnalysisSettings()
GRID = [f"model={model}, smote={smote}" for model in ("nb", "svm", "knn") for smote in ("yes", "no")]


def runs(names, seed=0, n=120):
    rng = np.random.default_rng(seed)
    return dict(zip(names, rivals.binary(rng, n, rng.uniform(1, 2, len(names))).values(), strict=True))


@pytest.mark.parametrize(
    ("name", "scenario"),
    [
        ("k=7", {"k": "7"}),
        ("kernel=rbf, C=10", {"kernel": "rbf", "C": "10"}),
        ("C=0,5; max depth = 3", {"C": "0,5", "max depth": "3"}),
        ("lr=0.1_batch_size=32", {"lr": "0.1", "batch_size": "32"}),
        ("layers=(64, 32), act=leaky_relu", {"layers": "(64, 32)", "act": "leaky_relu"}),
        ("SVM (kernel=rbf, C=1)", {"1": "SVM", "kernel": "rbf", "C": "1"}),
        ("KNN / k=3", {"1": "KNN", "k": "3"}),
        ("score>=0.5", {}),
        ("random forest", {}),
        ("old / new", {}),
    ],
)
def test_a_name_gives_its_settings(name, scenario):
    assert scenarios_of({name: {}, "other": {}}) == {name: scenario, "other": {}}


def test_bare_parts_count_in_a_grid_and_a_run_keeps_its_own_scenario():
    found = scenarios_of({"SVM / 80:20": {}, "SVM / 70:30": {}, "k=1 / x": {"depth": "2"}})
    assert list(found.values()) == [{"1": "SVM", "2": "80:20"}, {"1": "SVM", "2": "70:30"}, {"depth": "2"}]


@pytest.mark.parametrize(
    ("given", "levels", "ordered"),
    [
        ("10 9 1e-3 0,5", "1e-3 0,5 9 10", True),
        ("90:10 3:1 70:30 80:10:10", "70:30 3:1 80:10:10 90:10", True),
        ("Ya Tidak", "Tidak Ya", False),
        ("5 auto 1", "5 auto 1", False),
        ("1 1.0", "1 1.0", False),
    ],
)
def test_levels_stand_in_their_own_order(given, levels, ordered):
    (factor,) = factors_of([{"x": level, "fixed": "a"} for level in given.split()])
    assert (factor.levels, factor.ordered) == (tuple(levels.split()), ordered)


def test_an_effect_is_the_mean_over_matching_settings():
    models = runs([*GRID, "model=tree, smote=yes"])
    effect = compare_models(models, OPTIONS).experiment.factors[1].effect
    assert (effect.levels, effect.settings) == (("no", "yes"), 3)
    columns = [[models[name] for name in GRID if name.endswith(level)] for level in effect.levels]
    f1 = np.array([[f1_score(own.truth, own.predicted) for own in column] for column in columns])
    recall = np.mean(
        [[recall_score(own.truth, own.predicted) for own in column] for column in columns], axis=1
    )
    assert effect.means == pytest.approx(f1.mean(axis=1))
    assert effect.wins == (np.sum(f1[0] > f1[1]), np.sum(f1[1] > f1[0]))
    assert effect.recall["yes"] == pytest.approx(recall)


def test_factors_that_only_change_together_have_no_effect():
    experiment = compare_models(runs(["a=1, b=1", "a=2, b=2"]), OPTIONS).experiment
    assert [factor.effect for factor in experiment.factors] == [None, None]


def test_few_pairs_are_tested_and_corrected_for_all_that_could_have_been():
    comparison = compare_models(runs([f"k={k}" for k in range(12)], n=2000), OPTIONS)
    assert {frozenset((pair.a, pair.b)) for pair in comparison.pairs} == {
        frozenset((comparison.ranking[0], name)) for name in comparison.ranking[1:4]
    }
    expected = multipletests([pair.verdict.p for pair in comparison.pairs] + [1] * 63, method="holm")[1]
    assert [pair.verdict.p_holm for pair in comparison.pairs] == pytest.approx(expected[:3])
    assert decoded(encoded(comparison), "saved") == comparison


@pytest.mark.parametrize(("count", "pairs", "chosen"), [(7, 21, False), (21, 5, True)])
def test_a_plain_comparison_keeps_every_pair_unless_it_is_large(count, pairs, chosen):
    comparison = compare_models(runs([f"m{i}" for i in range(count)], n=30), OPTIONS)
    assert (comparison.experiment, len(comparison.pairs)) == (None, pairs)
    assert ("chosen_on_test_data" in [finding.code for finding in comparison.findings]) == chosen


def test_a_gate_on_a_difference_works_whichever_pairs_were_tested():
    models, gate = runs(GRID, seed=1), ("diff.f1>=-1",)
    gated = compare_models(models, AnalysisSettings(require=gate))
    assert gated.pair(GRID[0], GRID[-1]).paired
    (later,) = check_comparison_gates(compare_models(models, OPTIONS), gate)
    assert later.value == pytest.approx(gated.gates[0].value)


def test_runs_are_paired_only_where_they_share_rows(cli, examples, tmp_path):
    table = examples / "skenario.csv"
    assert cli("compare", table, "--scenario", "Algoritma,Rasio,Oversampling", "-o", "c.json").status == 0
    result = json.loads((tmp_path / "c.json").read_text())
    ratio = {name: model["scenario"]["Rasio"] for name, model in result["models"].items()}
    assert len(ratio) == 18
    assert len(result["pairs"]) <= 6
    for pair in result["pairs"]:
        assert pair["pairing"] == ("position" if ratio[pair["a"]] == ratio[pair["b"]] else "other_rows")
    assert {"chosen_on_test_data", "different_test_sets"} <= {own["code"] for own in result["findings"]}


def test_runs_of_one_table_with_their_rows_in_another_order_are_not_paired(cli, tmp_path):
    rows = [f"{run},{truth},a" for run, order in (("x", "abbab"), ("y", "babba")) for truth in order]
    (tmp_path / "t.csv").write_text("\n".join(["run,y_true,y_pred", *rows]))
    assert cli("compare", "t.csv", "--scenario", "run", "-o", "c.json").status == 0
    assert json.loads((tmp_path / "c.json").read_text())["pairs"][0]["pairing"] == "other_rows"


def test_each_set_of_identical_models_is_named_apart():
    a, b = runs("ab").values()
    comparison = compare_models({"a": a, "b": b, "c": replace(a), "d": replace(b)}, OPTIONS)
    found = [own.params["models"] for own in comparison.findings if own.code == "identical_results"]
    assert found == [["a", "c"], ["b", "d"]]
