import numpy as np
import pytest
from scipy.special import expit, softmax

from tests.reading.views import findings, notes, pairs, positive, scores


def test_the_predictions_say_whose_score_it_is(files):
    text = "y_true,y_pred,score\nok,fraud,0.9\nfraud,ok,0.2\n"
    assert scores(files.read(text)) == {"fraud": [0.9, 0.2]}
    flipped = files.read(text, positive="ok")
    assert scores(flipped) == {"ok": [0.1, 0.8]}
    assert "complemented" in notes(flipped)
    assert scores(files.read("y_true,y_pred,score\n1,0,0.9\n0,1,0.2\n")) == {"1": [0.1, 0.8]}


def test_the_name_says_whose_score_it_is(files):
    assert positive(files.read("y_true,prob_dog\ncat,0.9\ndog,0.2\n")) == "dog"
    assert scores(files.read("y_true,p0\n1,0.9\n0,0.2\n")) == {"1": [0.1, 0.8]}


def test_the_truth_never_picks_the_direction(files):
    assert scores(files.read("y_true,score\n1,0.1\n0,0.9\n")) == {"1": [0.1, 0.9]}
    assert scores(files.read("y_true,score\n1,0.1\n0,0.9\n", positive="0")) == {"0": [0.9, 0.1]}
    assert files.error("y_true,score\ncat,0.9\ndog,0.1\n")["code"] == "need_positive"


def test_a_complement_keeps_the_order_of_tiny_probabilities(files):
    found = files.read("y_true,score\n1,1e-30\n0,1e-20\n1,0.9\n", positive="0").scores
    assert found.ranked_by[0][0] > found.ranked_by[0][1]


def test_thresholds(files):
    text = "y_true,y_pred,score\n1,1,0.5\n0,0,0.3\n1,1,0.9\n"
    assert files.read("y_true,score\n1,0.5\n0,0.49\n").predicted.tolist() == [1, 0]
    assert files.read(text).source.threshold is None
    replaced = files.read(text, threshold=0.9)
    assert (replaced.predicted.tolist(), replaced.source.threshold) == ([0, 0, 1], 0.9)
    assert "replaced" in notes(replaced)
    assert files.read(text, threshold=0.1, positive="0").predicted.tolist() == [0, 0, 0]
    assert files.error(text, threshold=50)["code"] == "bad_threshold"
    assert files.error("y_true,y_pred\n1,1\n0,0\n", threshold=0.5)["code"] == "threshold_without_score"


def test_raw_scores_only_rank_until_given_a_threshold(files):
    text = "y_true,score\n1,7\n0,-2\n1,5\n"
    assert files.read(text).predicted is None
    assert files.read(text).scores.kind == "raw"
    assert files.read(text, threshold=5).predicted.tolist() == [1, 0, 1]
    assert files.read(text, threshold=4, positive="0").predicted.tolist() == [1, 0, 1]
    assert files.error(text, score_kind="probability")["value"] == -2


def test_percentages_are_probabilities(files):
    assert scores(files.read("y_true,Probabilitas (%)\n1,91.5\n0,12\n")) == {"1": [0.915, 0.12]}
    assert files.error("y_true,score\n1,120%\n0,12%\n")["code"] == "not_probability"


def test_logits(files):
    found = files.read("y_true,score\n1,800\n1,900\n0,-1.5\n", score_kind="logit").scores
    np.testing.assert_allclose(found.by_class[1], expit([800, 900, -1.5]))
    assert found.ranked_by[1].tolist() == [800, 900, -1.5]
    text = "y_true,logit_a,logit_b,logit_c\na,900,1,2\nb,-1,3,0.5\nc,0,0,1\n"
    assert files.read(text.replace("logit", "score")).scores.kind == "raw"
    expected = softmax([[900, 1, 2], [-1, 3, 0.5], [0, 0, 1]], axis=1).T
    np.testing.assert_allclose(list(scores(files.read(text)).values()), expected)


def test_confidence_is_told_from_probability(files):
    text = "y_true,y_pred,probability\n1,1,0.9\n0,0,0.8\n0,1,0.6\n"
    assert scores(files.read(text)) == {"1": [0.9, 0.2, 0.6]}
    assert scores(files.read(text, score_kind="probability")) == {"1": [0.9, 0.8, 0.6]}
    assert scores(files.read("y_true,y_pred,confidence\n1,1,0.9\n0,0,0.2\n")) == {"1": [0.9, 0.2]}
    assert files.error("y_true,y_pred,score\n1,1,0.9\n0,0,0.6\n")["code"] == "unclear_kind"


def test_confidence_among_three_classes(files):
    found = files.read("y_true,y_pred,confidence\na,a,0.9\nb,c,0.4\n").scores
    assert (found.kind, found.by_class, found.confidence.tolist()) == ("confidence", {}, [0.9, 0.4])
    assert files.error("y_true,score\na,0.9\nb,0.4\nc,0.5\n")["code"] == "lone_score"
    text = "y_true,y_pred,confidence,p_a,p_b\na,a,0.9,0.9,0.1\nb,b,0.6,0.4,0.6\n"
    both = files.read(text, score_kind="confidence")
    assert (scores(both), both.positive) == ({"a": [0.9, 0.4], "b": [0.1, 0.6]}, None)


def test_predictions_stand_when_they_disagree_with_the_scores(files):
    predictions = files.read("y_true,y_pred,score\n1,1,0.35\n0,0,0.25\n1,1,0.9\n")
    assert predictions.predicted.tolist() == [1, 0, 1]
    assert findings(predictions) == {"other_threshold": {"rows": 1, "low": 0.25, "high": 0.35}}
    assert list(findings(files.read("y_true,y_pred,score\n1,1,0.3\n0,0,0.4\n1,1,0.9\n0,0,0.1\n"))) == [
        "not_half"
    ]
    assert not files.read("y_true,y_pred,score\n1,0,0.5\n0,0,0.1\n1,1,0.9\n").findings
    text = "y_true,y_pred,p_a,p_b,p_c\na,b,0.6,0.3,0.1\nb,b,0.4,0.4,0.2\nc,c,0.1,0.1,0.8\n"
    assert findings(files.read(text)) == {"not_arg_max": {"rows": 1}}


def test_sums_allow_for_rounding(files):
    header = "y_true,p_a,p_b,p_c\nb,0.1,0.8,0.1\nc,0.1,0.1,0.8\n"
    assert files.read(header + "a,0.34,0.33,0.34\n").scores.sums_to_one
    off = files.read(header + "a,0.54,0.33,0.34\n")
    assert not off.scores.sums_to_one and findings(off) == {"not_summing": {"rows": 1}}


def test_a_class_without_a_score_column(files):
    assert scores(files.read("y_true,p_a,p_b\na,0.9,0.1\nb,0.2,0.8\nc,0.5,0.5\n"))["c"] == [0, 0, 0]
    partial = files.read("y_true,y_pred,p_a,p_b\na,a,0.7,0.1\nb,b,0.2,0.5\nc,c,0.1,0.1\n")
    assert partial.scores is None and list(findings(partial)) == ["scores_lacking"]
    assert files.error("y_true,p_cat,p_hound\ncat,0.9,0.1\ndog,0.2,0.8\n")["code"] == "score_names"
    assert scores(files.read("y_true,p_cat,p_hound\ncat,0.9,0.1\ndog,0.2,0.8\n", labels="hound=dog"))[
        "dog"
    ] == [0.1, 0.8]


def listed(*rows):
    return "y_true,y_pred,probs\n" + "".join(f"{label},{label},[{row}]\n" for label, row in rows)


def test_unnamed_scores_follow_scikit_learn_whatever_the_display_order(files):
    numbers = listed((10, "0.1 0.2 0.7"), (2, "0.1 0.8 0.1"), (1, "0.6 0.3 0.1"))
    assert scores(files.read(numbers))["10"] == [0.7, 0.1, 0.1]
    assert scores(files.read(numbers, labels="10=a,2=b,1=c"))["a"] == [0.7, 0.1, 0.1]
    words = listed(("apple", "0.1 0.8 0.1"), ("Pear", "0.7 0.2 0.1"), ("fig", "0.1 0.3 0.6"))
    assert (
        scores(files.read(words))["Pear"]
        == scores(files.read(words, labels="fig,apple,Pear"))["Pear"]
        == [0.1, 0.7, 0.1]
    )


def test_unnamed_scores_are_checked(files):
    swapped = listed(
        ("a", "0.8 0.1 0.1"),
        ("a", "0.8 0.1 0.1"),
        ("a", "0.8 0.1 0.1"),
        ("b", "0.1 0.2 0.7"),
        ("c", "0.1 0.6 0.3"),
    )
    assert files.error(swapped)["code"] == "score_order_clash"
    assert pairs(files.read(swapped, labels="0=a,1=c,2=b"))["b", "b"] == 1
    assert files.error(listed(("a", "0.1 0.9"), ("b", "0.8 0.2")))["code"] == "score_order_clash"
    narrow = listed((0, "0.8 0.1 0.1"), (2, "0.1 0.2 0.7"))
    assert files.error(narrow)["code"] == "score_width"
    assert files.read(narrow, labels="0,1,2").classes == ("0", "1", "2")
    assert files.error(listed((0, "0.8 0.2"), (1, "0.1 0.2 0.7")))["line"] == 3


@pytest.mark.parametrize("labels", [("cat", "dog"), ("1", "2")])
def test_numbered_score_columns_need_something_to_decide_their_order(files, labels):
    rows = [(labels[0], "0.9,0.1"), (labels[1], "0.3,0.7")]
    assert (
        files.error("y_true,prob_0,prob_1\n" + "".join(f"{a},{p}\n" for a, p in rows))["code"]
        == "score_order_unknown"
    )
    confirmed = files.read("y_true,y_pred,prob_0,prob_1\n" + "".join(f"{a},{a},{p}\n" for a, p in rows))
    assert scores(confirmed)[labels[1]] == [0.1, 0.7]


BENIGN = "y_true,y_pred,prob_malignant,prob_benign\n1,1,0.9,0.1\n0,0,0.2,0.8\n1,0,0.4,0.6\n"


def test_predictions_pair_named_scores_with_numbered_classes(files):
    assert scores(files.read(BENIGN))["1"] == [0.9, 0.2, 0.4]


def test_named_scores_that_no_predictions_pair_are_a_question(files):
    text = BENIGN.replace("y_pred", "site")
    readings = files.error(text)["readings"]
    assert readings == [{"labels": "malignant=0,benign=1"}, {"labels": "malignant=1,benign=0"}]
    assert scores(files.read(text, **readings[1]))["malignant"] == [0.9, 0.2, 0.4]


def test_only_a_pairing_that_the_names_suggest_is_offered(files):
    rows = "H,0.6,0.3,0.1\nD,0.2,0.5,0.3\nA,0.1,0.2,0.7\n"
    for draw in ("odds_draw", "odds_tie"):
        named = ("odds_home", draw, "odds_away")
        text, options = f"result,{','.join(named)}\n{rows}", {"truth": "result", "score": named}
        [reading] = files.error(text, **options)["readings"]
        assert reading == {"labels": f"odds_home=H,{draw}=D,odds_away=A"}
        assert scores(files.read(text, **options, **reading))["H"] == [0.6, 0.2, 0.1]
    told = files.error(f"y_true,p_win,p_tie,p_loss\n{rows}")
    assert told["code"] == "score_names" and "readings" not in told
