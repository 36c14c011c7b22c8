"""A refusal says what the file seems to be, and suggests only commands that run and make sense."""

import gzip
import json
import shlex

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import classification_report

RNG = np.random.default_rng(0)
TRUTH = RNG.integers(0, 2, 200)
SCORE = (1 / (1 + np.exp(-RNG.normal(2 * TRUTH - 1)))).round(4)
PRED = (SCORE >= 0.5).astype(int)
NOISE = RNG.integers(0, 2, 200)
REPORT = classification_report(TRUTH, PRED, output_dict=True)


def csv(columns):
    return pd.DataFrame(columns).to_csv(index=False)


@pytest.mark.parametrize(
    "columns",
    [
        {"id": range(200), "churned": TRUTH, "prediction": PRED},
        {"went bad": TRUTH, "probability": SCORE},
        {"a": TRUTH, "b": NOISE, "prediction": PRED},
        {"y_true": TRUTH, "mine": PRED},
        {"y_true": TRUTH, "risk $": SCORE},
        {"class": NOISE, "survived": TRUTH, "y_pred": PRED},
    ],
)
def test_a_suggested_command_runs_and_reads_the_right_columns(files, cli, columns):
    refused = cli("report", files.write("my data/a.csv", csv(columns)))
    command, *_ = (line for line in refused.err.splitlines() if line.startswith("  reportgen "))
    assert cli(*shlex.split(command)[1:], "-o", "a.json").status == 0
    result = json.loads((files.folder / "a.json").read_text())
    assert result["metrics"]["accuracy"]["value"] == np.mean(TRUTH == PRED)


@pytest.mark.parametrize(
    "columns",
    [
        {"id": range(200), "price": SCORE * 900, "prediction": PRED},
        {"smoker": NOISE, "prediction": PRED},
        {"sex": TRUTH, "prediction": PRED},
        {"flagged": PRED, "probability": SCORE},
        {"flagged": PRED, "prediction": PRED},
        {"id": range(200), "price": SCORE * 900},
    ],
)
def test_a_file_without_truth_gets_no_command(files, columns):
    error = files.error(csv(columns))
    assert error["code"] in ("no_truth", "no_roles")


@pytest.mark.parametrize(
    ("name", "content", "code"),
    [
        ("a.csv", pd.DataFrame(REPORT).T.to_csv(), "is_report"),
        ("a.csv", pd.DataFrame(REPORT).to_csv(), "is_report"),
        ("a.json", json.dumps(REPORT), "is_report"),
        ("a.txt", classification_report(TRUTH, PRED), "is_report"),
        ("a.csv", "Model,Akurasi,Presisi\nSVM,0.9,0.8\nKNN,0.8,0.7\n", "is_report"),
        ("a.csv", "epoch,accuracy,loss,val_loss\n0,0.5,1.2,1.3\n1,0.6,0.9,1.0\n", "is_history"),
        ("a.csv", "param_C,mean_test_score,rank_test_score\n1,0.9,1\n2,0.8,2\n", "is_search"),
        ("a.csv", "0,1,2\n41,3,0\n0,38,1\n5,2,44\n", "is_matrix"),
        ("a.csv", "cat,dog\n41,3\n2,38\n", "is_matrix"),
        ("a.txt", "41 3\n2 38\n", "is_matrix"),
        ("a.RData", b"RDX3\nX\n", "r_file"),
        ("a", gzip.compress(b"X\n\0\0\0\3\0\4"), "r_file"),
        ("a.csv", b"\x89HDF\r\n", "saved_object"),
        ("a.sav", b"$FL2@(#)", "statistics_file"),
        ("a.bin", b"\1\2\0\0\0\0\3" * 9, "wrong_type"),
        ("a.csv", "version https://git-lfs.github.com/spec/v1\n", "lfs_pointer"),
    ],
)
def test_other_files_are_named_for_what_they_are(files, name, content, code):
    assert files.error(files.write(name, content))["code"] == code


def test_one_column_is_not_both_the_truth_and_the_score(files):
    assert files.error("x,z\n1,0\n0,1\n", truth="x", score=("x",))["code"] == "same_column"


def test_a_confusion_matrix_is_no_regression(files):
    text = ",pred 0,pred 1\ntrue 0,5,1\ntrue 1,2,7\n"
    assert files.error(text, task="regression")["code"] == "only_for_classes"


def test_compared_models_need_a_score_each(files):
    text = "y_true,a,b,c,s,t\n1,1,1,0,0.9,0.8\n0,0,1,0,0.2,0.6\n"
    assert (
        files.error(text, compare=True, pred=("a", "b", "c"), score=("s", "t"))["code"] == "unpaired_scores"
    )
