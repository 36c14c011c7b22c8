"""What a student had to edit in a finished chapter or paper, and no longer has to."""

import re
from collections import Counter
from functools import cache

import numpy as np
import pytest

import reportgen
from reportgen.document.build import build
from reportgen.document.combining.build import build_combined
from reportgen.document.model.blocks import Callout, Figure, Formula, Heading, Prose, Table
from reportgen.document.model.math import linear
from reportgen.document.parts.model_names import printed_name
from reportgen.errors import InputError
from reportgen.language.rich import sentences_of
from tests.document.test_intervals import stored
from tests.document.test_report import of_kind
from tests.document.written import words
from tests.settings import presentation

TRUTH = np.repeat([0, 1, 2, 3], 50)
LANGUAGES = pytest.mark.parametrize("lang", ["en", "id"])


def answers(wrong):
    """Predictions that take so many rows of class 0 for class 1, and one of class 2 for class 3."""
    predicted = TRUTH.copy()
    predicted[:wrong], predicted[100] = 1, 3
    return predicted


@cache
def architectures():
    history = {
        "loss": [0.9, 0.5, 0.2],
        "val_loss": [1.0, 0.8, 0.7],
        "accuracy": [0.6, 0.8, 0.98],
        "val_accuracy": [0.5, 0.7, 0.8],
    }
    results = {
        name: reportgen.evaluate(TRUTH, answers(wrong), id=np.arange(200), history=history)
        for name, wrong in {"VGG16": 30, "ResNet50": 4, "MobileNetV2": 9}.items()
    }
    return reportgen.compare(results).data


@cache
def sweep():
    return reportgen.compare(TRUTH, {f"k={k}": answers(k) for k in (3, 4, 5)}, name="KNN").data


def written(result, profile="thesis", **options):
    return build(result, presentation(profile=profile, **options))


def combined(*results, profile="thesis", **options):
    shown = presentation(profile=profile, **options)
    return build_combined([(result, shown) for result in results], [], shown)


def section(document, key):
    """The text under a heading of the first level."""
    texts, is_inside = [], False
    for block in document.blocks:
        if isinstance(block, Heading) and block.level == 1:
            is_inside = block.key == key
        elif is_inside and isinstance(block, Prose):
            texts.append(str(block.text))
    return " ".join(texts)


def repeated_sentences(document):
    texts = (block.text for block in document.blocks if isinstance(block, Prose | Callout))
    counts = Counter(str(sentence) for text in texts for sentence in sentences_of(text))
    return [sentence for sentence, count in counts.items() if count > 1 and len(sentence) > 50]


@LANGUAGES
@pytest.mark.parametrize("shape", ["binary", "three", "folds"])
def test_a_chapter_repeats_no_sentence(shape, lang):
    assert repeated_sentences(written(stored(shape), lang=lang)) == []


def test_a_combined_chapter_explains_a_figure_and_a_finding_once():
    text = words(combined(stored("binary"), stored("three"), sweep(), sweep()))
    assert text.count("The stronger a cell's colour") == text.count("Support is the number") == 1
    assert text.count("was picked by its result") == 2
    assert text.count("Part of its lead may be due to chance") == 1


@LANGUAGES
def test_the_theory_repeats_a_formula_only_on_request(lang):
    def recalls(**options):
        formulas = of_kind(written(stored("binary"), lang=lang, **options), Formula)
        return [linear(formula.lines[0]) for formula in formulas].count("Recall = TP / (TP + FN)")

    assert (recalls(), recalls(explain="full")) == (1, 2)
    assert not re.search(
        "as follows|sebagai berikut", section(written(stored("binary"), lang=lang), "theory")
    )


def test_the_methods_stand_in_the_appendix_or_after_the_formulas():
    results = stored("binary"), architectures()
    for document, home in (
        (combined(*results), "methods"),
        (combined(*results, profile="paper"), "measures"),
    ):
        for method in (
            "Wilson score intervals",
            "scores both models on the same draws",
            "in its mid-p form",
        ):
            assert method in section(document, home)
            assert words(document).count(method) == 1


def test_without_an_appendix_a_chapter_does_not_point_to_one():
    text = words(written(stored("binary"), skip="methods"))
    assert "Wilson score intervals" in text and "appendix" not in text.lower()


@LANGUAGES
def test_proper_names_of_models_have_no_quotation_marks(lang):
    assert "“ResNet50”" not in words(written(architectures(), lang=lang))
    assert "“ResNet50”" in words(written(architectures(), "standard", lang=lang))
    assert "“k=3”" in words(written(sweep(), lang=lang))


def test_an_image_study_says_what_its_models_share():
    document = written(architectures())
    assert section(document, "data").startswith("The models compared are VGG16, ResNet50 and MobileNetV2.")
    assert "misclassify 5, 10 and 31 of the 200 rows" in section(document, "matrices")
    assert "“0” taken for “1” (4, 9 and 30 rows)" in section(document, "matrices")
    assert "reaches about 18 percentage points" in section(document, "history")


def test_models_with_other_confusions_are_told_apart():
    other = np.where(np.arange(200) >= 190, 0, answers(2))
    document = written(reportgen.compare(TRUTH, {"One": answers(9), "Two": other}).data)
    assert "is the same" not in section(document, "matrices")


def test_the_best_model_has_its_averages_worked_out_from_the_matrix_above():
    document = written(architectures())
    keys = [block.key for block in document.blocks if isinstance(block, Table | Figure | Formula)]
    assert "formula-macro" in keys and not {"per-class", "confusion-matrix"} & set(keys)
    matrix = next(table for table in of_kind(document, Table) if table.key == "confusion-matrix-1")
    assert f"its confusion matrix in {matrix.label}." in section(document, "best")


def test_the_closing_summary_says_which_leads_are_significant():
    clear = reportgen.compare(TRUTH, {"One": answers(2), "Two": answers(45)}).data
    document = combined(clear, sweep())
    assert "In “Experiment 1”, the best model is significantly better" in section(document, "closing")
    assert "In “Experiment 2”, the best model is not significantly better" in section(document, "closing")
    assert "KNN, k=3" in words(document)


def test_a_paper_states_a_caution_once():
    assert words(written(sweep(), "paper")).lower().count("the best run was chosen on the test data") == 1


def test_a_metric_has_no_capital_within_a_sentence():
    assert "folds, accuracy averages" in words(written(stored("folds"), "paper"))


def test_the_closing_table_fits_a_column_of_a_paper():
    table = of_kind(combined(architectures(), sweep(), profile="paper"), Table)[-1]
    assert [str(row[0].beneath) for row in table.rows] == ["ResNet50", "KNN, k=3"]
    assert not any(cell.beneath for row in table.rows for cell in row[2:])


def test_a_later_experiment_reads_its_table_of_classes():
    blocks = combined(stored("three"), sweep()).blocks
    place = next(
        place for place, block in enumerate(blocks) if getattr(block, "key", "") == "part-2-per-class"
    )
    assert "F1 score is highest for" in str(blocks[place - 1].text)


def test_a_column_of_results_is_printed_as_its_model():
    assert [printed_name(name) for name in ("Hasil C4.5", "hasil_prediksi_knn")] == ["C4.5", "KNN"]


def test_clusters_that_cost_nothing_bring_no_effective_size():
    text = words(written(reportgen.evaluate(TRUTH, answers(9), cluster=np.arange(200)).data, "standard"))
    assert "as much information as 200" not in text


def test_two_columns_that_would_print_alike_keep_their_names():
    result = reportgen.compare(TRUTH, {"pred_svm": answers(3), "svm_pred": answers(9)}).data
    assert "“pred_svm” and “svm_pred”" in section(written(result), "data")


@pytest.mark.parametrize("margins", ["0.5", "4,3,3,9"])
def test_margins_that_leave_no_page_are_refused(margins):
    with pytest.raises(InputError, match=r"(?i)margin"):
        written(stored("binary"), margins=margins)


@pytest.mark.parametrize(
    ("lang", "named"), [("en", "By the paired t-test"), ("id", "Menurut uji t berpasangan")]
)
def test_a_test_without_a_heading_of_its_own_is_named(lang, named):
    assert named in section(written(stored("regressions"), lang=lang), "tests")
