"""Files in which no name marks the count, the sample, the summary or the key, so that only values show it."""

import numpy as np
import pandas as pd
import pytest

from tests.reading.views import notes

RNG = np.random.default_rng(3)
TRUE = RNG.normal(100, 10, 40).round(2)
NEAR, OTHER = ((TRUE + RNG.normal(size=40)).round(2) for _ in range(2))
DAYS = pd.date_range("2026-01-01", periods=40)


def csv(columns):
    return pd.DataFrame(columns).to_csv(index=False)


def test_dates_in_another_order_stop_a_join_by_position(files):
    truth = str(files.write("t.csv", csv({"date": DAYS[::-1], "sales": TRUE[::-1]})))
    text = csv({"date": DAYS, "forecast": NEAR})
    assert files.error(text, truth_file=truth)["readings"] == [{"id": "date"}]
    assert files.read(text, truth_file=truth, id="date").truth.tolist() == TRUE.tolist()


def test_a_lone_whole_number_beside_each_pair_may_be_a_count(files):
    text = "actual,predicted,cases\na,a,40\na,b,5\nb,a,7\nb,b,31\n"
    assert files.error(text)["readings"] == [{"count": "cases"}, {"feature": ["cases"]}]


@pytest.mark.parametrize(
    ("train", "test"),
    [("1_Training", "2_Testing"), ("train.csv", "test.csv"), ("in-sample", "out-of-sample")],
)
def test_samples_as_tools_name_them(files, train, test):
    samples = files.read(csv({"Partition": [train, test] * 20, "actual": TRUE, "predicted": NEAR})).samples
    assert samples.column.values[samples.headline] == test


def test_any_word_among_row_numbers_is_no_row_of_data(files):
    text = csv({"No": range(1, 41), "Aktual": TRUE, "Prediksi": NEAR})
    assert files.read(text + f"Puncak,{TRUE.max()},{NEAR.max()}\n").size == 40
    assert files.error(text + "Jangkauan,41.5,43.25\n")["code"] == "summary"


@pytest.mark.parametrize("score", [RNG.integers(300, 850, 40), RNG.random(40).round(3)])
def test_a_data_sets_own_score_is_asked_about(files, score):
    assert files.error(csv({"credit_score": score, "target": [0, 1] * 20}))["code"] == "unnamed_prediction"


def test_sales_has_as_good_a_claim_as_target(files):
    assert files.error(csv({"Sales": TRUE, "Target": OTHER, "Forecast": NEAR}))["code"] == "truth"


def test_the_longer_stem_is_the_truth(files):
    read = files.read(csv({"Price": OTHER, "Sale_Price": TRUE, "Predicted_Sale_Price": NEAR}))
    assert read.source.columns["truth"] == ("Sale_Price",)


def test_two_unnamed_columns_that_go_together_are_offered_both_ways(files):
    readings = files.error(csv({"Qa": TRUE, "Qb": NEAR}))["readings"]
    assert readings == [{"truth": "Qa", "pred": ["Qb"]}, {"truth": "Qb", "pred": ["Qa"]}]


def test_a_prediction_on_another_scale_is_named(files):
    read = files.read(csv({"actual": TRUE, "pred": NEAR, "pred_scaled": NEAR / 1000}))
    assert read.predicted.tolist() == NEAR.tolist() and "passed_over" in notes(read)


def test_three_decimals_are_in_doubt_only_where_they_were_typed(files):
    rows = "43.506,44.125\n41.775,40.993\n45.251,45.017\n"
    assert files.read(f"actual,predicted\n{rows}").truth[0] == 43.506
    assert files.error(f"Aktual,Prediksi\n{rows}")["code"] == "decimal"
    cells = pd.DataFrame([row.split(",") for row in rows.split()], columns=["Aktual", "Prediksi"])
    cells.to_excel(files.folder / "typed.xlsx", index=False)
    cells.astype(float).to_excel(files.folder / "numbers.xlsx", index=False)
    assert files.error(files.folder / "typed.xlsx")["code"] == "decimal"
    assert files.read(files.folder / "numbers.xlsx").truth[0] == 43.506


def test_an_empty_column_gets_no_advice_to_drop_every_row(files):
    assert files.error("y_true,y_pred\na,\nb,\n")["code"] == "empty_column"


def near_counts(low, high):
    rng = np.random.default_rng(0)
    truth = rng.integers(low, high, 120)
    return truth, truth + rng.integers(-2, 3, 120)


def two_columns(header, one, other):
    return header + "\n" + "".join(f"{a},{b}\n" for a, b in zip(one, other, strict=True))


def test_whole_numbers_beyond_a_rating_scale_that_miss_narrowly_are_amounts(files):
    assert files.read(two_columns("actual,predicted", *near_counts(10, 21))).task == "regression"


def test_small_counts_that_seldom_agree_are_offered_as_the_truth(files):
    asked = files.error(two_columns("Units Sold,Predicted Units", *near_counts(2, 10)))
    assert asked["readings"][0]["truth"] == "Units Sold"


def test_two_names_of_the_truth_are_offered_either_way_round(files):
    asked = files.error("expected,actual\n" + "a,a\nb,b\nc,c\na,b\n" * 10)
    assert [reading["truth"] for reading in asked["readings"]] == ["expected", "actual"]


def test_a_column_called_correct_that_holds_the_classes_is_offered_as_the_truth(files):
    asked = files.error("correct,predicted\n" + "cat,cat\ndog,dog\ncat,dog\n" * 10)
    assert asked["readings"] == [{"truth": "correct", "pred": ["predicted"]}]


def test_a_forecast_of_the_next_value_is_not_scored_on_the_same_row_unasked(files):
    truth, predicted = near_counts(100, 200)
    text = two_columns("Close,Predicted_Next_Close", truth, predicted)
    assert files.error(text)["readings"] == [{"truth": "Close"}]
    assert files.read(text, truth="Close").size == files.read(text.replace("Close,", "Actual,")).size == 120


def test_a_difference_written_without_spaces_is_no_prediction(files):
    text = "Actual,Predicted,Actual-Predicted\n0.5,0.2,0.3\n-0.4,-0.1,-0.3\n0.1,0.3,-0.2\n"
    assert files.read(text).predicted.tolist() == [0.2, -0.1, 0.3]


@pytest.mark.parametrize(
    "names", ["gold_label,system_label", "truth,inference", "expected,got", "churn,est_churn"]
)
def test_p_hat_is_the_score_beside_any_pair(files, names):
    rows = files.read(f"{names},p_hat\n" + "1,1,0.9\n0,0,0.2\n1,0,0.4\n0,0,0.1\n1,1,0.7\n" * 5)
    assert rows.truth[:5].tolist() == [1, 0, 1, 0, 1] and rows.predicted[:5].tolist() == [1, 0, 0, 0, 1]
    assert rows.scores.by_class[1][:2].tolist() == [0.9, 0.2]


@pytest.mark.parametrize(
    ("truth", "pred"), [("y_actual", "y_model"), ("flow_actual", "flow_v2"), ("raw_flow", "predicted_flow")]
)
def test_a_model_that_does_not_follow_the_truth_is_still_offered(files, truth, pred):
    text = csv({truth: TRUE, pred: np.random.default_rng(1).permutation(TRUE) + 0.5})
    assert {"truth": truth, "pred": [pred]} in files.error(text)["readings"]
