"""What a chapter leaves out, what it says in its place, and what a paper never says."""

import re
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import accuracy_score, f1_score

import reportgen
from reportgen.document.build import build
from reportgen.document.model.blocks import Figure, Formula, Table
from reportgen.document.parts.model_names import printed_name
from reportgen.language.catalogue import Catalogue, built_in_sentences
from tests import shapes
from tests.document.test_report import formulas, of_kind
from tests.document.written import chapter, words
from tests.settings import presentation

RIMPANG = Path(__file__).parents[2] / "examples" / "rimpang.csv"
TRUTH = np.repeat([0, 1, 2], [160, 20, 20])


def built(result, **options):
    return build(result.data, presentation(**{"profile": "thesis"} | options))


def keys(document, *kinds):
    return {block.key for kind in kinds for block in of_kind(document, kind)}


def answers(*right):
    """Predictions that get so many rows of each class right, and take the rest for the next class."""
    place = np.concatenate([np.arange(160), np.arange(20), np.arange(20)])
    return np.where(place < np.array(right)[TRUTH], TRUTH, (TRUTH + 1) % 3)


@cache
def oversampled():
    runs = {}
    for step, algorithm in enumerate(["SVM", "KNN", "NB"]):
        runs[algorithm, "none"] = answers(159 - step, 6, 6)
        runs[algorithm, "SMOTE"] = answers(135 - step, 16, 16)
    return runs, reportgen.compare(TRUTH, runs, scenario="Algorithm,Sampling", metric="accuracy")


@cache
def scored():
    random = np.random.default_rng(0)
    truth = random.integers(0, 2, 300)
    scores = {name: 1 / (1 + np.exp(1 - random.normal(2 * truth))) for name in ("pred_svm", "pred_knn")}
    return reportgen.compare(truth, {name: (s > 0.5) * 1 for name, s in scores.items()}, scores=scores)


def test_a_chapter_works_out_the_three_averages_and_tabulates_kappa():
    result = reportgen.evaluate(RIMPANG)
    usual, full = keys(built(result), Formula), keys(built(result, explain="full"), Formula)
    assert {"formula-macro", "formula-weighted", "formula-micro"} <= usual
    assert full - usual == {"formula-balanced_accuracy", "formula-chance", "formula-kappa"}
    assert "0,643" in chapter(result)


def test_five_classes_are_worked_out():
    lines = formulas(built(shapes.result("ten"), lang="id"))
    assert sum(line.startswith("Presisi[kelas") for line in lines) == 5


def test_explain_full_restores_the_arithmetic_of_tests_calibration_and_the_second_matrix():
    usual, full = (keys(built(scored(), explain=depth), Formula, Table, Figure) for depth in (None, "full"))
    assert {"formula-mcnemar", "formula-delong", "calibration-curves", "confusion-matrix"} <= full - usual
    assert {"mcnemar-table", "confusion-matrix-1"} <= usual


def test_a_factor_that_the_metrics_disagree_on_is_said_to_be_one():
    runs, result = oversampled()
    (dissent,) = result.data.experiment.factors[1].effect.dissents
    smote = [predicted for (_, sampling), predicted in runs.items() if sampling == "SMOTE"]
    assert accuracy_score(TRUTH, smote[0]) < accuracy_score(TRUTH, runs["SVM", "none"])
    assert dissent.mean == pytest.approx(np.mean([f1_score(TRUTH, run, average="macro") for run in smote]))
    assert (dissent.metric, dissent.wins) == ("f1_macro", 3)
    text = chapter(result, lang="en")
    assert (
        "mean macro F1 score is better with “SMOTE”" in text and "The metrics disagree about Sampling" in text
    )
    assert not result.data.experiment.factors[0].effect.dissents


def test_a_warning_has_the_figures_of_the_best_model_that_raises_it():
    result = reportgen.compare(TRUTH, {"worst": answers(160, 1, 1), "best": answers(160, 4, 4)})
    named = [finding.params["of_models"] for finding in result.findings if "of_models" in finding.params]
    assert ["best", "worst"] in named and ["worst", "best"] not in named


def test_a_sweep_names_its_algorithm():
    runs = {k: answers(150 + k, 10, 10) for k in (1, 3, 5)}
    by_option = reportgen.compare(TRUTH, runs, scenario="k", name="KNN")
    by_names = reportgen.compare(TRUTH, {f"KNN (k={k})": run for k, run in runs.items()})
    assert all("Pada seluruh skenario digunakan KNN." in chapter(result) for result in (by_option, by_names))
    assert list(by_option.data.models) == ["k=1", "k=3", "k=5"]


def test_a_table_of_some_runs_says_how_they_were_chosen():
    assert "the best five of the six runs by accuracy" in chapter(
        oversampled()[1], lang="en", profile="standard"
    )


@pytest.mark.parametrize(
    ("column", "name"),
    [
        ("pred_svm", "SVM"),
        ("y_pred_random_forest", "Random Forest"),
        ("resnet50_pred", "ResNet50"),
        ("Prediksi MobileNetV2", "MobileNetV2"),
        ("pred_1", "pred_1"),
        ("predator", "predator"),
        ("svm_v2", "svm_v2"),
    ],
)
def test_a_column_is_printed_as_its_model(column, name):
    assert printed_name(column) == name


@pytest.mark.parametrize("lang", ["en", "id"])
def test_a_paper_neither_teaches_nor_advises(lang):
    result = reportgen.evaluate([1, 1, 1, 0, 0], scores=[0.9, 0.8, 0, 0.2, 0], threshold=0.5)
    lecture = (
        r"probability of a difference|adalah peluang|needs improving|would give|perlu diperbaiki|ditambah\."
    )
    assert re.search(lecture, chapter(result, lang=lang))
    assert not re.search(lecture, chapter(result, lang=lang, profile="paper"))


def test_advice_goes_as_whole_sentences():
    text = Catalogue(wordings=["paper"]).plain("findings.few_rows.text", n=5, step=0.2)
    assert text.endswith("of accuracy. The intervals too are rough at this size.")


@pytest.mark.parametrize("lang", ["en", "id"])
def test_advice_is_marked_as_whole_later_sentences(lang):
    marked = [text for text in built_in_sentences(lang).values() if "<<" in text or ">>" in text]
    unmarked = [re.sub(r"(?<=[.\]]) <<[^<>]+\.>>", "", text) for text in marked]
    assert marked and not [text for text in unmarked if "<<" in text or ">>" in text]


def test_a_paper_defines_only_the_metrics_that_it_reports():
    assert keys(built(oversampled()[1], profile="paper"), Formula) == {"measure-accuracy", "measure-f1"}


def test_a_threshold_is_printed_one_way():
    data = shapes.SHAPES["binary"]()
    scores = np.random.default_rng(0).random(len(data["y_true"]))
    result = reportgen.evaluate(data["y_true"], scores=scores, threshold=0.123456789)
    assert set(re.findall(r"0\.12345\d{1,4}", words(built(result, profile="audit")))) == {"0.123456789"}
