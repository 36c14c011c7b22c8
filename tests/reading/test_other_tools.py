"""Layouts that other tools and habits give: SAS's names, shifted targets, and repeated cross-validation."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score, roc_auc_score

import reportgen

RNG = np.random.default_rng(0)
TRUTH = RNG.integers(0, 2, 120)
SCORE = (1 / (1 + np.exp(-RNG.normal(2 * TRUTH - 1)))).round(5)
PREDICTED = (SCORE > 0.5).astype(int)
PRICES = (100 + RNG.normal(size=121).cumsum()).round(2)
TODAY, TOMORROW = PRICES[:-1], PRICES[1:]
FORECAST = TODAY + RNG.normal(0, 0.2, 120)


def csv(columns):
    return pd.DataFrame(columns).to_csv(index=False)


@pytest.mark.parametrize(
    "columns",
    [
        {"BAD": TRUTH, "F_BAD": TRUTH, "I_BAD": PREDICTED, "P_0": 1 - SCORE, "P_1": SCORE},
        {"BAD": TRUTH, "P_BAD1": SCORE, "P_BAD0": 1 - SCORE, "I_BAD": PREDICTED, "U_BAD": PREDICTED},
        {"BAD": TRUTH, "P_BAD1": SCORE, "P_BAD0": 1 - SCORE},
        {"remiss": TRUTH, "_FROM_": TRUTH, "_INTO_": PREDICTED, "IP_1": SCORE, "IP_0": 1 - SCORE},
    ],
)
def test_scored_tables_from_sas(columns):
    result = reportgen.evaluate(pd.DataFrame({"Obs": range(1, 121), **columns}))
    assert result.metrics["accuracy"].value == pytest.approx(accuracy_score(TRUTH, PREDICTED))
    assert result.metrics["roc_auc"].value == pytest.approx(roc_auc_score(TRUTH, SCORE))


def test_a_prediction_from_sas_is_known_by_its_residual(files):
    columns = {"Weight": TODAY, "P_Weight": FORECAST}
    read = files.read(csv(columns | {"R_Weight": TODAY - FORECAST}))
    assert read.source.columns == {"truth": ("Weight",), "pred": ("P_Weight",)}
    assert files.error(csv(columns))["code"] == "unnamed_pair"


def test_features_named_as_sas_would_name_outputs_stay_features(files):
    read = files.read(csv({"y_true": TRUTH, "y_pred": PREDICTED, "max": TRUTH[::-1], "I_max": TRUTH[::-1]}))
    assert read.source.columns == {"truth": ("y_true",), "pred": ("y_pred",)}


@pytest.mark.parametrize(
    ("name", "values"), [("Next_Day", TOMORROW + 0.001), ("Target", TOMORROW + 0.001), ("H1", TOMORROW)]
)
def test_a_forecast_may_be_of_a_later_value(files, name, values):
    error = files.error(csv({"Price": TODAY, name: values, "Predicted_Price": FORECAST}))
    assert error["readings"] == [{"truth": truth, "pred": ["Predicted_Price"]} for truth in ("Price", name)]


@pytest.mark.parametrize(("name", "values"), [("lag_1", TODAY), ("High", TODAY), ("Peer", TODAY + 0.001)])
def test_other_prices_are_no_rivals(files, name, values):
    read = files.read(csv({"Price": TOMORROW, name: values, "Predicted_Price": FORECAST}))
    assert read.truth.tolist() == TOMORROW.tolist()


def thrice(**columns):
    frame = pd.DataFrame({"y_true": np.tile(TRUTH, 3), "y_pred": np.tile(PREDICTED, 3), **columns})
    return reportgen.evaluate(frame).metrics["accuracy"].effective_n


def test_repeats_of_a_cross_validation_count_once():
    rows = np.arange(360)
    assert thrice(repeat=rows // 120, fold=rows % 5) == 120
    assert thrice(id=rows % 120, fold=rows // 24) == pytest.approx(120, rel=0.05)
    assert thrice(id=rows % 24, fold=rows // 24) is None  # each fold numbers its own rows


def test_pandas_repeated_index_is_no_model_of_a_forecast_frame(files):
    days = np.tile(pd.date_range("2026-01-02", periods=12).astype(str), 10)
    columns = {"unique_id": np.arange(120) // 12, "ds": days, "cutoff": "2026-01-01", "y": TODAY / 20}
    frame = pd.DataFrame(columns | {"A": FORECAST / 20, "B": TOMORROW / 20}, index=np.arange(120) % 12)
    assert [model.name for model in files.models(frame.to_csv())] == ["A", "B"]


def test_a_flag_that_only_marks_the_hits_is_no_second_model(files):
    read = files.read(csv({"y_true": TRUTH, "y_pred": PREDICTED, "pred_good": 1 * (TRUTH == PREDICTED)}))
    assert read.source.columns["pred"] == ("y_pred",)


def test_the_predictions_are_never_taken_for_the_flag_of_their_hits(files):
    columns = {"Churn": TRUTH, "Churn_hat": PREDICTED, "pred_good": 1 * (TRUTH == PREDICTED)}
    read = files.read(csv(columns | {"pred_is_true": TRUTH == PREDICTED}))
    assert read.source.columns["pred"] == ("Churn_hat",)


def test_two_columns_of_ids_are_no_truth_and_prediction(files):
    ids = {name: [f"K{n}" for n in RNG.permutation(120)] for name in ("barcode", "reference_no")}
    error = files.error(csv(ids | {"noted": TRUTH, "called": PREDICTED}))
    assert {"truth": "noted", "pred": ["called"]} in error["readings"]


def test_a_pair_is_offered_beside_a_feature_with_a_models_name(files):
    error = files.error(csv({"model_family": ["a", "b"] * 60, "Qa": TODAY, "Qb": FORECAST}))
    assert {"truth": "Qa", "pred": ["Qb"]} in error["readings"]


def test_a_set_called_development_may_be_a_department(files):
    text = csv({"set": ["Development", "Finance", "Legal"] * 40, "y_true": TRUTH, "y_pred": PREDICTED})
    assert {"feature": ["set"]} in files.error(text)["readings"]


def test_dates_are_known_by_their_values(files):
    days = pd.date_range("2026-01-01", periods=120).strftime("%d.%m.%Y")
    assert files.read(csv({"when": days, "actual": TODAY, "pred": FORECAST})).dates.name == "when"
