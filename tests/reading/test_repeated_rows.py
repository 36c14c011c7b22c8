"""Tables that list each case several times, for the repeats of one run or for several runs."""

import numpy as np
import pandas as pd
import pytest

import reportgen

SIZE = 60


def listed_for(column, levels, *, amounts=False):
    """The same cases once for each level, with predictions of their own."""
    rng = np.random.default_rng(0)
    truth = rng.normal(50, 9, SIZE).round(2) if amounts else rng.integers(0, 2, SIZE)

    def predictions():
        return truth + rng.normal(0, 2, SIZE).round(2) if amounts else truth ^ (rng.random(SIZE) < 0.2)

    runs = [pd.DataFrame({"id": range(SIZE), column: level, "y_true": truth}) for level in levels]
    return pd.concat([run.assign(y_pred=predictions()) for run in runs], ignore_index=True)


def text(table):
    return table.to_csv(index=False)


@pytest.mark.parametrize("amounts", [False, True])
def test_runs_under_an_unknown_name_are_asked_about(files, amounts):
    asked = files.error(text(listed_for("pipeline", ["a", "b", "c"], amounts=amounts)))
    assert asked["readings"] == [{"scenario": "pipeline"}, {"feature": ["pipeline"]}]


def test_groups_of_a_balanced_design_are_no_runs(files):
    table = listed_for("clinic", ["a", "b"]).assign(id=range(2 * SIZE))
    assert files.read(text(table)).counts.sum() == 2 * SIZE


def test_the_advice_names_a_setting_that_only_one_model_varies(files):
    tuned = listed_for("depth", [3, 5]).assign(model="tree")
    table = pd.concat([tuned, listed_for("depth", [0]).assign(model="svm")])
    assert files.error(text(table))["readings"][0] == {"scenario": "depth,model"}


def test_repeats_of_the_same_ids_are_tied_together():
    table = listed_for("repeat", [1, 2, 3])
    found, told = reportgen.evaluate(table), reportgen.evaluate(table, cluster="id")
    assert found.metrics["accuracy"].value == pytest.approx((table.y_true == table.y_pred).mean())
    assert found.metrics["accuracy"] == told.metrics["accuracy"]


def test_repeats_without_ids_are_asked_about(files):
    table = listed_for("repeat", [1, 2, 3]).drop(columns="id")
    assert files.error(text(table))["readings"][0] == {"scenario": "repeat"}


def test_folds_and_repeats_are_known_by_their_values():
    table = listed_for("first", ["Repeat1", "Repeat2"]).rename(columns={"id": ".row"})
    table["second"] = [f"Fold{number % 3 + 1}" for number in table[".row"]]
    found, told = reportgen.evaluate(table), reportgen.evaluate(table, fold="first,second", id=".row")
    assert found.metrics["accuracy"] == told.metrics["accuracy"]


def test_an_iteration_that_counts_the_folds_is_no_repeat(files):
    table = listed_for("fold", [1]).assign(fold=np.arange(SIZE) % 3, iteration=np.arange(SIZE) % 3 + 1)
    assert files.read(text(table)).fold.name == "fold"


def test_steps_of_training_are_runs_and_those_of_a_forecast_are_not(files):
    checkpoints = listed_for("step", [100, 200]).drop(columns="id")
    assert files.error(text(checkpoints))["readings"][0] == {"scenario": "step"}
    assert files.read(text(listed_for("step", [1, 2], amounts=True))).size == 2 * SIZE
