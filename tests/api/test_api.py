import subprocess
import sys

import matplotlib
import numpy as np
import pandas as pd
import polars as pl
import pytest
from matplotlib.figure import Figure
from msgspec.structs import replace
from sklearn.metrics import f1_score, roc_auc_score

import reportgen
from tests import shapes


@pytest.mark.parametrize("kind", [list, np.array, pd.Series, pl.Series])
def test_every_kind_of_column_gives_the_same_values(kind):
    data = shapes.binary()
    truth, scores = data["y_true"].tolist(), data["scores"].tolist()
    predicted = [int(score > 0.4) for score in scores]
    result = reportgen.evaluate(kind(truth), kind(predicted), scores=kind(scores))
    assert result.metrics["f1"].value == pytest.approx(f1_score(truth, predicted), abs=1e-12)
    assert result.metrics["roc_auc"].value == pytest.approx(roc_auc_score(truth, scores), abs=1e-12)


@pytest.mark.parametrize("read", [pd.read_csv, pl.read_csv, str])
@pytest.mark.parametrize("by", ["clinic", ["clinic"], ("clinic",)])
def test_a_table_or_a_path_takes_the_options_of_the_command(examples, read, by):
    result = reportgen.evaluate(read(examples / "screening.csv"), by=by, require="recall>=0.99")
    assert (result.n, result.passed) == (1200, False)
    assert set(result.data.groups["clinic"]) == {"city", "town", "rural"}


def test_groups_may_be_given_as_values():
    result = reportgen.evaluate([0, 1, 1, 0] * 3, [0, 1, 0, 0] * 3, by=["x", "x", "y", "y"] * 3)
    [groups] = result.data.groups.values()
    assert {name: group.metrics["accuracy"].value for name, group in groups.items()} == {"x": 1, "y": 0.5}


@pytest.mark.parametrize("shape", shapes.SHAPES)
def test_a_saved_result_loads_whole(tmp_path, shape):
    result = shapes.result(shape)
    result.save(tmp_path / "result.json")
    reopened = replace(result.data, run=replace(result.data.run, reopened=True))
    assert reportgen.load(tmp_path / "result.json").data == reopened


def test_compare_names_models_by_their_keys(tmp_path):
    truth = [0, 1] * 20
    comparison = reportgen.compare(truth, {"good": truth, "coin": [0, 0, 1, 1] * 10})
    assert {name: model.metrics["accuracy"].value for name, model in comparison.models.items()} == {
        "good": 1,
        "coin": 0.5,
    }
    comparison.save(tmp_path / "both.json")
    assert reportgen.load(tmp_path / "both.json").data.pairs == comparison.data.pairs


def test_figures_and_the_notebook_view_leave_matplotlib_alone():
    result = shapes.result("binary")
    usual = result.html()
    with matplotlib.rc_context({"font.size": 30, "axes.grid": True, "savefig.bbox": "tight"}):
        before = dict(matplotlib.rcParams.copy())
        figures = result.figures(lang="id")
        view = result._repr_html_()
        assert result.html() == usual
        assert dict(matplotlib.rcParams.copy()) == before
    assert isinstance(figures["roc-curve"], Figure) and "confusion-matrix" in figures
    assert view.startswith("<iframe sandbox") and "<style" not in view


def test_errors_are_value_errors_in_the_users_language():
    with pytest.raises(ValueError, match="Mungkin maksud Anda positive"):
        reportgen.evaluate([0, 1], [0, 1], lang="id", positif=1)
    with pytest.raises(reportgen.InputError, match="changes the result"):
        shapes.result("binary").save("never.html", threshold=0.3)


def test_importing_the_package_loads_nothing_else():
    script = "import sys, reportgen; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.split()
    loaded = {name for name in modules if name.startswith(("reportgen", "numpy"))}
    assert loaded == {"reportgen", "reportgen.version"}


def test_options_take_the_forms_that_python_users_have():
    result = reportgen.evaluate([0, 1, 1], [0, 1, 0], labels={1: "ya", 0: "tidak"}, tag={"commit": "abc"})
    assert (result.classes, result.data.run.tags) == (("ya", "tidak"), {"commit": "abc"})
    scores = [[0.8, 0.1, 0.1], [0.1, 0.1, 0.8]]
    assert reportgen.evaluate([0, 2], scores=scores, labels=np.arange(3)).classes == ("0", "1", "2")
    assert "margin: 3.0cm 3.0cm 3.0cm 4.0cm" in result.html(margins=(3, 3, 3, 4), sections=["summary"])
    assert reportgen.evaluate(cells="5 4; 1 4", matrix="truth-rows").n == 14
    table = pd.DataFrame({"a": [0, 1, 1], "b": [0, 1, 0]})
    assert list(reportgen.compare([0, 1, 1], table).models) == ["a", "b"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: reportgen.evaluate([0, 1], [0, 1], score=[0.1, 0.9]), "use “scores”"),
        (lambda: reportgen.evaluate([0, 1], y_score=[0.1, 0.9]), "scores"),
        (lambda: reportgen.compare([0, 1], [[0, 1], [1, 1]]), "mapping"),
    ],
)
def test_a_near_miss_is_refused_not_ignored(call, message):
    with pytest.raises(reportgen.InputError, match=message):
        call()
