"""Files whose names, headers or last rows suggest a wrong reading."""

import json

import pytest

from tests.reading.views import findings, pairs, scores

ROWS = ["1,1", "0,0", "1,0", "0,0"]
PAIRS = {("1", "1"): 1, ("0", "0"): 2, ("1", "0"): 1}


def table(header, *extra):
    return "\n".join([header, *map(",".join, zip(ROWS, *extra, strict=True))]) + "\n"


def with_truth(files, truth):
    return {"truth_file": str(files.write("t.csv", truth))}


def test_a_shuffled_unnamed_index_is_no_score_and_may_have_been_reset(files):
    truth = with_truth(files, ",label\n7,1\n2,0\n9,1\n4,0\n")
    assert pairs(files.read(",pred\n7,1\n2,0\n9,0\n4,0\n", **truth)) == PAIRS
    assert pairs(files.read(",pred\n0,1\n1,0\n2,0\n3,0\n", **truth)) == PAIRS


@pytest.mark.parametrize("name", ["true_positive", "is_true", "is_prediction_ok", "Prediksi Tepat"])
def test_a_verdict_is_passed_over(files, name):
    assert pairs(files.read(table(f"label,pred,{name}", "1101"))) == PAIRS


@pytest.mark.parametrize("name", ["has_reference", "real_estate", "manual"])
def test_a_feature_that_sounds_like_the_truth_is_asked_about(files, name):
    readings = files.error(table(f"label,pred,{name}", "0110"))["readings"]
    assert readings == [{"truth": "label", "pred": ["pred"]}, {"truth": name, "pred": ["pred"]}]


@pytest.mark.parametrize(
    "header",
    ["actual_status,predicted_status", "Status Gizi,Prediksi Status Gizi", "status_aktual,status_prediksi"],
)
def test_a_status_may_be_what_is_predicted(files, header):
    assert pairs(files.read(table(header))) == PAIRS


def test_no_model_is_dropped(files):
    text = "Aktual,KNN,SVM,C4.5,Usulan\na,a,a,a,b\nb,a,b,b,b\nb,b,b,a,a\n"
    named = ["KNN", "SVM", "C4.5", "Usulan"]
    assert [model.name for model in files.models(text)] == files.error(text)["models"] == named
    assert "not_compared" in findings(files.models(table("Aktual,KNN,SVM,Usulan", "1101", "0110"))[0])


@pytest.mark.parametrize(("mine", "theirs"), [("ID", "id"), ("image", "image"), ("Unnamed: 0", "")])
def test_keys_that_disagree_late_stop_a_join_by_position(files, mine, theirs):
    truth = with_truth(files, f"{theirs},label\n" + "".join(f"{n},{n % 2}\n" for n in range(400)))
    text = f"{mine},pred\n" + "".join(f"{n},{n % 2}\n" for n in [*range(398), 399, 398])
    assert files.error(text, **truth)["code"] == "order_differs"


def test_a_confidence_under_a_tuned_threshold(files):
    text = "y_true,y_pred,confidence\n1,1,0.95\n1,1,0.45\n0,0,0.99\n0,0,0.7\n"
    assert scores(files.read(text)) == {"1": [0.95, 0.45, 0.01, 0.3]}
    assert files.error(text.replace("0.7", "0.4"))["code"] == "score_unfollowed"


@pytest.mark.parametrize("name", ["0", "size", "total", "jumlah data", "count(1)"])
def test_tables_of_counts(files, name):
    text = f"y_true,y_pred,{name}\n0,0,50\n0,1,2\n1,0,3\n1,1,40\n"
    assert sum(pairs(files.read(text)).values()) == 95
    assert files.error(text.replace("50", "1.250"))["code"] == "bad_count"


def test_the_numbered_header_of_pandas(files):
    assert pairs(files.read("0\na\na\n", **with_truth(files, "0\na\nb\n"))) == {("a", "a"): 1, ("b", "a"): 1}
    assert pairs(files.read(table("0,1"), truth="0", pred=("1",))) == PAIRS
    text, truth = "0\n1\n0\n0\n0\n", with_truth(files, "0\n1\n0\n1\n0\n")
    assert files.error(text, **truth)["code"] == "zero_header"
    assert pairs(files.read(text, truth="0", **truth)) == PAIRS
    assert sum(pairs(files.read(text, truth="#1", **truth)).values()) == 5


@pytest.mark.parametrize(
    ("name", "high", "low"),
    [("score_norm", "Fraud", "Normal"), ("prob_not_spam", "ham", "spam"), ("prob_fold_0", "1", "0"),
     ("y_score", "X", "Y")],
)  # fmt: skip
def test_a_name_that_only_resembles_a_class(files, name, high, low):
    text = f"y_true,y_pred,{name}\n{high},{high},0.9\n{low},{low},0.2\n"
    assert scores(files.read(text)) == {high: [0.9, 0.2]}


def test_a_name_that_the_predictions_contradict(files):
    assert files.error("y_true,y_pred,prob_0\n1,1,0.9\n0,0,0.2\n")["code"] == "score_contradicted"


def test_numbered_models_are_not_classes(files):
    models = files.models("y_true,prob_model_0,prob_model_1\n1,0.9,0.7\n0,0.2,0.4\n")
    assert list(map(scores, models)) == [{"1": [0.9, 0.2]}, {"1": [0.7, 0.4]}]


@pytest.mark.parametrize("footer", ["Total,4\nCorrect,3", "Hits,3\nMisses,3", "\nTP,1\nFP,0", "F1,0.7"])
def test_figures_below_the_table(files, footer):
    text = f"y_true,y_pred\na,a\nb,b\na,b\nb,b\n{footer}\n"
    assert pairs(files.read(text)) == {("a", "a"): 1, ("b", "b"): 2, ("a", "b"): 1}


def test_unlabelled_sums(files):
    text = table("Aktual,Prediksi,No", "1234") + "7,5,\n"
    assert files.error(text)["code"] == "summary"
    assert pairs(files.read(text, summary_rows="drop")) == PAIRS


def test_logits_are_pointed_out(files):
    assert "maybe_logits" in findings(
        files.read("label,score_0,score_1,score_2\n1,3,4,-1\n0,6,5,0\n2,0,0,1\n")
    )


def test_a_first_row_of_rare_classes_is_not_lost(files):
    rows = "1,1\n2,2\n" * 200
    assert pairs(files.read(f"y_true,y_pred\nA,B\n{rows}A,A\n"))["A", "B"] == 1
    assert files.error(f"y_true,y_pred\nfoo,bar\n{rows}foo,foo\n")["code"] == "unit_is_class"


def test_a_metric_is_not_a_score(files):
    assert files.read(table("y_true,y_pred,f1_score", ["0.79"] * 4)).scores is None


def test_labels_parted_by_spaces(files):
    assert files.read("y_true,y_pred\ncat fox,cat\ndog,dog fox\n", multilabel=True).classes == (
        "cat",
        "dog",
        "fox",
    )


def test_wrapped_numbers(files):
    assert scores(files.read("y_true,prob\n1,tensor(0.54)\n0,tensor(0.2)\n")) == {"1": [0.54, 0.2]}
    cell = '"[np.float64(0.75), np.float64(0.25)]"'
    assert scores(files.read(f"y_true,probs\n0,{cell}\n1,{cell}\n"))["1"] == [0.25, 0.25]


def test_a_pipelines_best_label(files):
    listed = [{"label": n, "prediction": [{"label": f"LABEL_{n}", "score": 0.75}]} for n in (1, 0)]
    assert scores(files.read(json.dumps(listed))) == {"1": [0.75, 0.25]}
    text = "true_label,label,score\npos,POSITIVE,0.9\nneg,NEGATIVE,0.8\n"
    assert files.error(text)["code"] == "other_labels"


def test_orange_under_one_header_row(files):
    text = "iris,Tree,Tree (a),Tree (b)\na,a,0.9,0.1\nb,a,0.7,0.3\n"
    assert pairs(files.read(text)) == {("a", "a"): 1, ("b", "a"): 1}


def test_a_truth_file_of_0_1_columns(files):
    text = "cat,dog\n0.9,0.1\n0.6,0.4\n"
    one_hot = with_truth(files, "cat,dog\n1,0\n0,1\n")
    assert pairs(files.read(text, **one_hot)) == {("cat", "cat"): 1, ("dog", "cat"): 1}
    assert files.error(text, **with_truth(files, "cat,dog\n1,1\n0,1\n"))["code"] == "truth"


def test_a_threshold_needs_a_positive_class(files):
    text = "y_true,prob_ham,prob_spam\nham,0.9,0.1\nspam,0.2,0.8\n"
    assert files.error(text, threshold=0.3)["code"] == "threshold_positive"


def test_a_score_named_after_a_denial_is_asked_about(files):
    text = "y_true,prob_not_fraud\n1,0.1\n0,0.9\n1,0.3\n0,0.8\n"
    assert files.error(text)["column"] == "prob_not_fraud"
    assert pairs(files.read(text, labels="0=not_fraud,1=fraud")) == {("fraud",) * 2: 2, ("not_fraud",) * 2: 2}


def test_predictions_stand_beside_a_score_that_they_do_not_follow(files):
    read = files.read(table("y_true,y_pred,score", ["0.4", "0.9", "0.1", "0.45"]))
    assert pairs(read) == PAIRS and read.scores.by_class[1].tolist() == [0.4, 0.9, 0.1, 0.45]
    assert "not_half" in findings(read)


def test_a_feature_that_only_goes_with_the_predictions_is_not_their_score(files):
    rows = "0,0,0.1\n0,0,0.15\n1,0,0.2\n0,0,0.3\n1,1,0.25\n1,1,0.4\n0,1,0.45\n1,1,0.6\n"
    text = f"label,predicted_label,phone_score\n{rows}"
    assert files.read(text).scores is None
    assert files.read(text, score=("phone_score",)).scores is not None
    assert files.read(text.replace("0.25", "0.35")).scores is not None
    for name in ("score", "svm_score", "fraud_probability"):
        assert files.read(text.replace("phone_score", name)).scores is not None
