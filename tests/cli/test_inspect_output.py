import pytest

TEXT = """Obs,Sales,Predicted_Sales,prediction_error,region
1,10.5,11.25,0.75,north

2,12,11.5,-0.5,south
3,9.25,,,south
4,14.5,13.75,-0.75,north
5,,15.5,,north
Total,46.25,52,,
"""


def test_every_column_and_every_row_is_accounted_for(cli, tmp_path):
    (path := tmp_path / "sales.csv").write_text(TEXT)
    shown = cli("inspect", path, "--drop-incomplete")
    lines = [" ".join(line.split()) for line in shown.out.splitlines()]
    assert shown.status == 0
    assert lines[2].startswith("1 Obs row counter unused: its type rules out")
    assert lines[3].startswith("2 Sales number truth")
    assert lines[4].startswith("3 Predicted_Sales number prediction")
    assert "unused: an error" in lines[5] and "unused: its name gives no role" in lines[6]
    assert lines[8:14] == [
        "Rows below the header: 7",
        "3 used",
        "1 with no true value yet",
        "1 incomplete",
        "1 blank",
        "1 summing up the others",
    ]


@pytest.mark.parametrize(("lang", "word"), [("en", "not settled"), ("id", "belum pasti")])
def test_an_open_question_follows_the_columns(cli, tmp_path, lang, word):
    (path := tmp_path / "two.csv").write_text("label,target,pred\na,a,a\nb,a,b\n")
    shown = cli("inspect", path, "--lang", lang)
    assert shown.status == 2 and shown.out.count(word) == 3
    assert "--truth label" in shown.err and "--truth target" in shown.err


def test_the_roles_of_several_models_are_shown_with_the_question(cli, tmp_path):
    (path := tmp_path / "two.csv").write_text("y_true,pred_knn,pred_svm\na,a,a\nb,a,b\n")
    shown = cli("inspect", path)
    assert shown.out.count("prediction") == 2 and "reportgen compare" in shown.err
