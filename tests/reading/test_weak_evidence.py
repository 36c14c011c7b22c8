"""Where the evidence is weak, the reader gets it right or names the choice."""

import multiprocessing
import os

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn.metrics import roc_auc_score

import reportgen
from reportgen.errors import InputError
from reportgen.reading import limits
from tests.reading.views import findings, notes, pairs, scores

BODY = "1,1\n0,0\n1,0\n0,0\n" * 100


def rows(predictions):
    return sum(pairs(predictions).values())


def test_a_lone_score_headed_0_is_the_positive_classes(files):
    truth = str(files.write("t.csv", "y_true\n1\n0\n"))
    assert scores(files.read("0\n0.9\n0.2\n", truth_file=truth)) == {"1": [0.9, 0.2]}
    assert scores(files.read("y_true,0,1\n1,0.1,0.9\n0,0.8,0.2\n", score=("0",))) == {"1": [0.9, 0.2]}


@pytest.mark.parametrize("name", ["y_prob", "prob_xgboost"])
@pytest.mark.parametrize("answer", "01")
def test_constant_predictions_neither_flip_nor_drop_the_score(files, name, answer):
    assert scores(files.read(f"y_true,y_pred,{name}\n1,{answer},0.4\n0,{answer},0.1\n")) == {"1": [0.4, 0.1]}


def test_high_scores_beside_a_constant_no_may_be_confidence(files):
    assert files.error("y_true,y_pred,prob\n1,0,0.6\n0,0,0.9\n")["code"] == "unclear_kind"


@pytest.mark.parametrize("name", ["logit", "score"])
def test_two_raw_columns_rank_by_their_difference(files, name):
    rng = np.random.default_rng(0)
    truth, shared = rng.integers(0, 2, 80), rng.normal(0, 4, 80)
    margin = rng.normal(truth, 1)
    frame = pd.DataFrame({"label": truth, f"{name}_0": shared, f"{name}_1": shared + margin})
    assert reportgen.evaluate(frame).metrics["roc_auc"].value == pytest.approx(roc_auc_score(truth, margin))


def test_a_column_called_class_must_be_borne_out(files):
    assert rows(files.read("sex,class,y_pred\n" + "0,1,1\n1,0,0\n1,1,1\n0,1,0\n" * 10)) == 40
    assert files.error("class,y_pred\n" + "1,0\n2,1\n3,0\n1,1\n" * 10)["code"] == "no_truth"


def test_a_models_own_answer_is_no_truth_unless_confirmed(files):
    text = "Label,Score\n" + "".join(f"{int(n > 13)},{n / 20}\n" for n in range(20))
    assert files.error(text)["code"] == "label_is_score"
    assert rows(files.read(text, truth="Label")) == rows(files.read(text.replace("Label", "y_true"))) == 20


@pytest.mark.parametrize("last", ["0,0\n1,1\n", "Total,Total\n", "Average,a\n", "7,b\n"])
def test_last_rows_that_are_data(files, last):
    text = "y_true,y_pred\n" + "a,a\nb,a\n" * 200 + "Total,Average\nAverage,Total\n" + "a,b\n" * 50 + last
    assert rows(files.read(text)) == 452 + last.count("\n")


@pytest.mark.parametrize("last", ["400,400\n", "\n5,7\n"])
def test_last_rows_that_may_be_figures(files, last):
    body = "y_true,y_pred\n" + "a,a\nb,a\n" * 200
    assert files.error(body + last)["code"] == "summary"
    assert (
        rows(files.read(body + last, summary_rows="drop")) == rows(files.read(body + "Correct,200\n")) == 400
    )


@pytest.mark.parametrize(
    ("body", "header"),
    [
        (BODY, "actual,predicted"),
        (BODY, "a,knn"),
        (BODY.replace("1", "cat").replace("0", "dog"), "prediksi,aktual"),
    ],
)
def test_a_second_header(files, body, header):
    error = files.error(f"y_true,y_pred\n{body}{header}\n{body}")
    assert (error["code"], error["line"]) == ("second_header", 402)


def test_the_same_header_in_capitals_is_skipped(files):
    assert rows(files.read(f"y_true,y_pred\n{BODY}Y_TRUE,Y_PRED\n{BODY}")) == 800


def test_stray_quotes_swallow_no_rows(files):
    body = "1,1,x\n0,0,x\n" * 50
    text = f'y_true,y_pred,text\n{body}0,1,"Great he said\n{body}1,0,it was awful"\n{body}'
    assert rows(files.read(text.replace(",", "\t"))) == 302
    assert rows(files.read(text.replace(",", "\t").replace('awful"', "awful"))) == 302
    assert files.error(text) | {"file": ""} == {"code": "open_quote", "line": 102, "file": ""}
    assert rows(files.read(f'y_true,y_pred,text\n{body}0,1,"good\nwell, not, really"\n')) == 101


def test_weka_quotes_a_name_in_one_column_only(files):
    text = "inst#,actual,predicted,error,prediction\n1,1:'On time',1:On time,,0.9\n2,2:Late,2:Late,,0.8\n"
    assert pairs(files.read(text)) == {("On time", "On time"): 1, ("Late", "Late"): 1}


@pytest.mark.parametrize("stray", ["good.", "**good**", "'good'", "ｇｏｏｄ", "“Good.”"])
def test_stray_spellings_are_one_class(files, stray):
    read = files.read(f"y_true,y_pred\ngood,{stray}\ngood,{stray}\nbad,{stray}\n")
    assert pairs(read) == {("good", "good"): 2, ("bad", "good"): 1}
    assert findings(read)["strays_merged"] == {"changes": [f"{stray} → good"]}


def test_grades_and_listed_spellings_stay_apart(files):
    assert len(files.read("y_true,y_pred\nA,A\nA+,A+\nA-,A-\nA*,A*\n").classes) == 4
    assert files.read("y_true,y_pred\nNo,No\nNo.,No.\n", labels="No,No.").classes == ("No", "No.")


def test_ignored_labels(files):
    read = files.read("labels,predictions\n1,1\n-100,\n0,1\n-100,0\n")
    assert (pairs(read), read.source.rows_read, read.source.rows_dropped) == (
        {("1", "1"): 1, ("0", "1"): 1},
        4,
        0,
    )
    assert "ignored" in notes(read)
    assert "-100" in files.read("labels,predictions\n100,-100\n-100,0\n0,0\n", task="classification").classes
    assert rows(files.read("y_true,y_pred\na,a\nPAD,a\nb,b\n", ignore=("pad",))) == 2
    truth = str(files.write("t.txt", "1\n-100\n0\n"))
    assert pairs(files.read("pred\n1\n1\n0\n", truth_file=truth)) == {("1", "1"): 1, ("0", "0"): 1}


def test_stacked_tuning_candidates(files):
    def caret(settings):
        lines = (f"a,{'ab'[row % 2]},{row},{cp},Fold{row % 3}\n" for cp in settings for row in range(12))
        return "pred,obs,rowIndex,cp,Resample\n" + "".join(lines)

    assert files.error(caret([0.1, 0.2]), fold="Resample")["columns"] == ["cp"]
    assert rows(files.read(caret([0.1]), fold="Resample")) == 12


def test_a_feature_called_model_is_a_question(files):
    rng = np.random.default_rng(0)
    columns = {"model": rng.choice(["Avanza", "Jazz"], 200), "y_true": rng.integers(0, 2, 200), "y_pred": 1}
    text = pd.DataFrame(columns).to_csv(index=False)
    assert files.error(text)["readings"] == [{"scenario": "model"}, {"feature": ["model"]}]
    assert rows(files.read(text, feature=("model",))) == rows(files.read(text, by=("model",))) == 200


def test_counts_beside_a_group_are_asked_about(files):
    text = "y_true,y_pred,region,count\n" + "".join(
        f"{t},{p},{r},9\n" for t in "01" for p in "01" for r in "NS"
    )
    assert files.error(text)["code"] == "count"
    assert (
        rows(files.read(text, count="count")),
        rows(files.read(text, truth="y_true", pred=("y_pred",))),
    ) == (72, 8)


@pytest.mark.parametrize("cell", ["\"['B-PER', 'I-PER', 'O']\"", "B-PER I-PER O"])
@pytest.mark.parametrize("multilabel", [False, True])
def test_sequences_of_tags_are_refused(files, cell, multilabel):
    assert files.error(f"y_true,y_pred\n{cell},{cell}\n", multilabel=multilabel)["code"] == "tag_sequences"


def test_single_tags_are_called_tokens(files):
    assert "token_tags" in findings(files.read("y_true,y_pred\nB-PER,B-PER\nO,O\nI-PER,O\n"))


def test_series_in_another_order_are_not_matched_by_position():
    truth = pd.Series([1, 0, 1, 0], index=[3, 1, 0, 2])
    other = truth.sort_index()
    for call in ({"y_pred": other}, {"scores": other}, {"y_pred": truth, "by": {"g": other}}):
        with pytest.raises(InputError, match=r"reindex.*to_numpy"):
            reportgen.evaluate(truth, **call)
    assert (
        reportgen.evaluate(truth, pd.Series([1, 0, 1, 0], index=[7, 8, 9, 5])).metrics["accuracy"].value == 1
    )


def test_a_row_without_values_in_memory_is_incomplete():
    both = [1, np.nan, 0]
    with pytest.raises(InputError, match="line 2"):
        reportgen.evaluate(both, both)
    assert reportgen.evaluate(both, both, drop_incomplete=True).data.source.rows_dropped == 1


def test_arrays_follow_the_columns_of_a_one_hot_truth(files):
    truth = pd.DataFrame(np.eye(3, dtype=int)[[0, 1, 2, 0]], columns=["dog", "bird", "cat"])
    shares = truth.to_numpy() * 0.7 + 0.1
    assert reportgen.evaluate(truth, scores=shares).metrics["accuracy"].value == 1
    assert reportgen.evaluate(truth, truth.to_numpy()).metrics["accuracy"].value == 1
    np.save(files.folder / "p.npy", shares)
    read = files.read(files.folder / "p.npy", truth_file=str(files.write("t.csv", truth.to_csv(index=False))))
    assert read.truth.tolist() == read.predicted.tolist()


def test_sparse_multilabel():
    truth, predicted = sparse.csr_matrix([[1, 0, 1], [0, 1, 0]]), sparse.csr_array([[1, 0, 0], [0, 1, 0]])
    assert reportgen.evaluate(truth, predicted, multilabel=True).metrics["f1_micro"].value == 0.8


def accuracy(*data):
    return reportgen.evaluate(*data).metrics["accuracy"].value


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_process_can_evaluate(files):
    words = (["a", "b"] * 5000, ["a"] * 10000)
    jobs = [words, tuple(map(pl.Series, words)), (files.write("a.csv", f"y_true,y_pred\n{BODY}"),)]
    assert [accuracy(*job) for job in jobs] == [0.5, 0.5, 0.75]
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.starmap_async(accuracy, jobs).get(60) == [0.5, 0.5, 0.75]


def test_a_stray_cell_is_refused_but_far_formatting_is_not(files):
    book = openpyxl.Workbook()
    for row in (["y_true", "y_pred"], [1, 1], [0, 1]):
        book.active.append(row)
    book.active["ALL99001"].number_format = "0.00"
    book.save(files.folder / "a.xlsx")
    assert rows(files.read(files.folder / "a.xlsx")) == 2
    book.active["ALL99001"] = "x"
    book.save(files.folder / "a.xlsx")
    assert files.error(files.folder / "a.xlsx")["cell"] == "ALL99001"


def test_a_line_just_over_the_limit(files, monkeypatch):
    monkeypatch.setattr(limits, "LINE_BYTES", 1000)
    assert files.error(f"y_true,y_pred,text\n1,1,{'x' * 1000}\n0,0,x\n")["code"] == "long_line"
    assert rows(files.read(f"y_true,y_pred,text\n1,1,{'x' * 990}\n0,0,x\n")) == 2


@pytest.mark.parametrize("year", [{}, {"Year": 2025}])
def test_numbered_months_may_run_from_july_to_june(year):
    actual = np.arange(12) ** 2 + 100.5
    table = pd.DataFrame(
        {**year, "Month": np.roll(range(1, 13), 6), "Actual": actual, "Forecast": actual + 2}
    )
    assert reportgen.evaluate(table).metrics["mase"].value == pytest.approx(2 / np.diff(actual).mean())


def test_stars_that_go_with_the_predictions_are_not_their_score(files):
    stars = "1,1,5\n1,1,4\n0,0,1\n0,0,2\n1,1,2\n0,0,4\n1,1,5\n0,0,1\n" * 5
    read = files.read("y_true,y_pred,score\n" + stars)
    assert not scores(read) and "score_unused" in notes(read)


def test_a_column_that_may_be_a_baseline_is_named_but_not_compared(files):
    truth = np.arange(40) * 1.5 + 100
    table = pd.DataFrame({"actual": truth, "arima": truth + 1, "prophet": truth - 2, "last_week": truth - 9})
    models = files.models(table.to_csv(index=False))
    assert len(models) == 2 and findings(models[0])["not_compared"] == {"columns": ["last_week"]}


def test_a_short_table_of_small_counts_is_not_taken_for_classes(files):
    text = "Aktual,Prediksi\n12,13\n15,14\n14,14\n18,17\n11,12\n16,19\n"
    assert {"task": "regression"} in files.error(text)["readings"]


TAGS = "id,y_true,y_pred\n1,cat;dog,cat\n2,,dog\n3,,\n4,dog,dog\n"


def test_bare_separators_below_lists_of_labels_are_no_rows_if_rows_have_ids(files):
    assert len(files.read(TAGS + ",,\n,,\n", multilabel=True).truth) == 4


def test_lists_of_true_labels_that_are_all_empty_are_refused(files):
    assert files.error("y_true,y_pred\n,cat\n,dog\n", multilabel=True)["code"] == "empty_truth"


def test_a_stray_word_does_not_hide_the_scores_of_several_labels(files):
    text = "true_a,true_b,pred_a,pred_b,prob_a,prob_b\n1,0,1,0,high,0.1\n0,1,0,1,0.2,0.8\n1,1,1,0,0.7,0.4\n"
    assert files.error(text, multilabel=True)["line"] == 2


def test_the_quartiles_of_pandas_describe_are_not_taken_for_data(files):
    table = pd.DataFrame({"Actual": np.arange(30) ** 1.5 + 50, "Forecast": np.arange(30) ** 1.4 + 53})
    text = pd.concat([table, table.describe()]).to_csv()
    assert files.error(text)["code"] == "summary"
    assert files.read(text, summary_rows="drop").size == 30
