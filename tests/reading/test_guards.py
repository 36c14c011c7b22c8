"""Input that the loader must refuse, each with the error that names its fault."""

import pytest

from reportgen.reading import limits

PAIRS = "y_true,y_pred\na,a\nb,a\nb,b\n"
SCORED = "y_true,y_pred,score\n0,0,0.2\n1,0,0.4\n1,1,0.9\n0,1,0.6\n"
LISTS = "y_true,y_pred\na;b,a\nb,b\na,a;b\n"


@pytest.mark.parametrize(
    ("code", "content", "options"),
    [
        ("many_rows", "y_true,y_pred,n\na,a,900000000000000\nb,a,900000000000000\n", {"count": "n"}),
        ("long_id", f"id,y_true,y_pred\n{'x' * 300},a,a\ny,b,a\n", {"id": "id"}),
        ("same_name", "g,g,y_true,y_pred\n1,2,a,a\n2,1,b,a\n", {"by": ("g",)}),
        ("all_dropped", "y_true,y_pred\na,\n,b\n", {"drop_incomplete": True}),
        ("bad_vector", 'y_true,score\n0,"[0.8, 0.2]"\n1,"[0.3, 0.7]"\n1,"[0.3]"\n', {}),
        ("mixed_decimals", "Actual;Predicted\n1,5;1,4\n2.5;2,4\n3,5;3,1\n", {}),
        ("values.errors.no_numbers", "actual,predicted\n1:35,1:30\n2:10,2:05\n", {"task": "regression"}),
        ("steps_need_forecast", "t,y_true,y_pred\n1,a,a\n2,b,a\n", {"date": "t"}),
        ("kind_without_score", PAIRS, {"score_kind": "logit"}),
        ("answers.low_needs_one_score", PAIRS, {"low_is_positive": True}),
        ("confidence_alone", "y_true,score\n0,0.6\n1,0.9\n", {"score_kind": "confidence"}),
        ("score_denies", "y_true,prob_not_churn\n0,0.8\n1,0.3\n1,0.6\n", {}),
        ("multilabel_positive", LISTS, {"multilabel": True, "positive": "a"}),
        ("multilabel_ignore", LISTS, {"multilabel": True, "ignore": ("a",)}),
        ("no_shared_label", "y_true,y_pred\na;b,c\nb,d\n", {"multilabel": True}),
        (
            "values.errors.many_samples",
            "s,y_true,y_pred\n" + "".join(f"s{row},a,a\ns{row},b,a\n" for row in range(21)),
            {"sample": "s"},
        ),
    ],
)
def test_refusal(files, code, content, options):
    assert files.error(content, **options)["code"] == code


def test_too_many_columns(files, monkeypatch):
    monkeypatch.setattr(limits, "COLUMNS", 2)
    assert files.error(SCORED)["code"] == "many_columns"


def test_too_many_models(files, monkeypatch):
    monkeypatch.setattr(limits, "MODELS", 1)
    assert files.error(PAIRS, PAIRS, compare=True)["code"] == "many_models"


def test_classes_are_not_compared_with_quantities(files):
    classes = "y_true,y_pred\n1,1\n2,1\n3,3\n2,2\n"
    error = files.error(classes, "y_true,y_pred\n1.5,1.2\n2.25,2.4\n3.1,3.3\n4.7,4.1\n", compare=True)
    assert (error["code"], error["readings"]) == ("mixed_tasks", [{"task": "regression"}])
