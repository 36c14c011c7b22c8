"""The sentences of the sections on a classifier."""

import re

import numpy as np

import reportgen
from reportgen.charts.specs import Bars
from reportgen.document.build import build
from reportgen.document.model.blocks import Figure, Table
from tests import shapes
from tests.document.test_report import of_kind
from tests.document.written import chapter, labelled, words
from tests.settings import presentation


def test_classes_of_one_size_have_no_majority_and_one_average():
    text = chapter(reportgen.evaluate(*labelled("abc", 20, 0)))
    assert "Karena jumlah data setiap kelas sama" in text
    assert not re.search("kelas mayoritas|relatif seimbang", text)
    assert "setiap kelas sama," not in chapter(reportgen.evaluate(*labelled("abc", [20, 20, 21], 0)))


def test_the_reports_of_several_models_name_each_ones_weakest_class():
    truth = np.repeat(list("abc"), 20)

    def missing(label, count):
        predicted = truth.copy()
        predicted[np.flatnonzero(truth == label)[:count]] = "c"
        return predicted

    models = {"One": missing("a", 4), "Two": missing("a", 8), "Three": missing("b", 12)}
    text = chapter(reportgen.compare(truth, models), lang="en")
    assert "For One and Two, the F1 score is lowest on “a”. For Three, the weakest class is “b”." in text


def test_a_paper_draws_no_bars_of_what_it_has_printed():
    built = build(shapes.result("binary").data, presentation(profile="paper"))
    assert not [block for block in of_kind(built, Figure) if isinstance(block.chart, Bars)]


def test_a_paper_says_that_its_models_were_cross_validated_and_tabulates_auc_once(examples):
    result = reportgen.compare(examples / "three-models.csv", fold="fold", id="id")
    built = build(result.data, presentation(profile="paper"))
    assert words(built).index("five folds of a cross-validation") < words(built).index("Evaluation metrics")
    assert sum("AUC" in [str(cell.text) for cell in table.header[-1]] for table in of_kind(built, Table)) == 1
