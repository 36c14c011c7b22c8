"""What an examiner expects of a thesis chapter, and an editor of a paper."""

import re

import pytest
from pypdf import PdfReader
from sklearn import metrics

import reportgen
from reportgen.charts.specs import Bars, Heatmap
from reportgen.document.build import build
from reportgen.document.model.blocks import Figure, Heading, Prose, Table, spans_of
from reportgen.language.rich import Text
from tests import shapes
from tests.document.test_intervals import OTHERS
from tests.document.test_report import document, formulas, of_kind, prose
from tests.settings import presentation


def keyed(built, key):
    return next(block for block in of_kind(built, Table | Figure) if block.key == key)


def test_the_chapter_ends_with_its_summary_and_the_other_parts_follow_unnumbered():
    parts = [own for own in of_kind(document("three", profile="thesis"), Heading) if own.level == 1]
    assert [own.key for own in parts[-4:]] == ["summary", "theory", "methods", "references"]
    assert [bool(own.number) for own in parts[-4:]] == [True, False, False, False]


@pytest.mark.parametrize("lang", ["en", "id"])
@pytest.mark.parametrize("shape", ["binary", "three", "multilabel"])
def test_theory_is_cited_prose_without_questions(shape, lang):
    built = document(shape, profile="thesis", lang=lang)
    theory = [block.text for block in of_kind(built, Prose) if block.role == "teaching"]
    assert not [str(text) for text in theory if "?" in str(text) or text[0].bold]
    assert sum(bool(re.search(r", \d{4}\)", str(text))) for text in theory) > len(theory) / 2


@pytest.mark.parametrize("profile", ["thesis", "paper"])
@pytest.mark.parametrize("shape", [shape for shape in shapes.SHAPES if shape not in ("sixty", "thousand")])
def test_there_is_no_console_talk(shape, profile):
    words = str(Text(spans_of(document(shape, profile=profile, lang="id").blocks)))
    assert not re.findall(r"--\w+|JSON|y_true|y_pred|#\d|[Ss]ebanyak 0 |dan 0 data", words)


def test_the_model_and_the_data_are_named_but_a_file_is_not(examples):
    def opening(**options):
        result = reportgen.evaluate(examples / "rimpang.csv", **options)
        return prose(build(result.data, presentation(profile="thesis")))

    assert "the ResNet model on the “Rhizomes” data set" in opening(name="ResNet", dataset="Rhizomes")
    assert "rimpang" not in opening()


def test_the_familiar_figures_show_the_counts_and_scores_of_scikit_learn():
    data, built = shapes.SHAPES["three"](), document("three", profile="thesis", explain="full")
    truth, predicted = data["y_true"], data["y_pred"]
    matrix, counts, scores = (
        keyed(built, key).chart for key in ("confusion-matrix", "class-counts", "per-class-bars")
    )
    assert (type(matrix), type(counts), type(scores)) == (Heatmap, Bars, Bars)
    assert isinstance(keyed(built, "confusion-matrix"), Figure)
    expected = metrics.confusion_matrix(truth, predicted, labels=matrix.labels)
    assert {(i, j): int(text) for i, j, _, text in matrix.cells} == {
        (i, j): expected[i, j] for i in range(3) for j in range(3)
    }
    *shares, support = metrics.precision_recall_fscore_support(truth, predicted, labels=scores.groups)
    assert list(counts.series[0].values) == list(support)
    assert [own.values for own in scores.series] == [pytest.approx(list(own)) for own in shares]


@pytest.mark.parametrize("shape", ["binary", "three"])
def test_a_weighted_metric_makes_the_whole_headline_weighted(shape):
    built = document(shape, metric="f1_weighted", profile="thesis")
    names = [str(row[0].text) for row in keyed(built, "headline").rows]
    assert names[1:4] == ["Weighted precision", "Weighted recall", "Weighted F1 score"]
    assert not [name for name in names if "Macro" in name]
    assert "The headline uses the weighted average" in prose(built) and "as the positive class." not in prose(
        built
    )


def test_chance_agreement_is_derived_from_the_margins():
    result = reportgen.evaluate(list("aaabbbcccc"), list("aabbbcccca"))
    lines = formulas(build(result.data, presentation()))
    assert "p[e] = (3 × 3 + 3 × 3 + 4 × 4) / 10^2 = 34.00%" in lines
    assert "Kappa = (70.00% − 34.00%) / (1 − 34.00%) = 0.545" in lines


def test_f1_falls_back_on_counts_where_precision_is_undefined():
    built = document("never-positive")
    assert "F1 = (2 × 0) / (2 × 0 + 0 + 2) = 0.00%" in formulas(built)
    assert "the equivalent form" in prose(built)


def test_terms_are_defined_before_they_are_used():
    words = prose(document("three", profile="thesis"))
    assert words.index("95% confidence interval (CI): a range") < words.index("95% CI")
    assert words.index("The baseline beside it is") == words.lower().index("the baseline")
    assert "N is the number of test rows" in words


def test_no_name_is_cut_in_a_sentence_or_an_equation():
    built = document("long-names", profile="thesis", explain="full")
    assert "…" not in prose(built) + "".join(formulas(built))
    assert f"1 is “{shapes.LONG}0”" in prose(built)
    names = ["Bacterial leaf blight, early stage", "Bacterial leaf blight, late stage", "Healthy"]
    lines = formulas(build(reportgen.evaluate(names * 2, names * 2).data, presentation()))
    assert f"Recall[{names[0]}] = 2 / (2 + 0) = 100.00%" in lines


@pytest.mark.parametrize("result", [lambda: shapes.result("three"), OTHERS["classifiers"]])
def test_a_paper_takes_two_to_four_pages(tmp_path, result):
    result().save(tmp_path / "a.pdf", profile="paper", lang="id")
    assert 2 <= len(PdfReader(tmp_path / "a.pdf").pages) <= 4
