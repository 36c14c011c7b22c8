"""Questions that an examiner or a reviewer should have no cause to ask."""

import re
from functools import cache

import numpy as np
import pytest

import reportgen
from reportgen.document.model.blocks import Prose, spans_of
from tests import shapes
from tests.document.test_intervals import EVERY, document
from tests.document.test_report import of_kind
from tests.document.written import chapter, words


@cache
def troubled():
    """Overconfident, worse in one region, and worse from July."""
    random = np.random.default_rng(0)
    month, region = np.repeat(np.arange(1, 13), 200), random.choice(["east", "west", "north"], 2400)
    truth = random.random(2400) < 0.4
    wrong = random.random(2400) < 0.04 + 0.25 * (month > 6) + 0.25 * (region == "east")
    return reportgen.evaluate(
        truth * 1,
        scores=np.where(truth ^ wrong, 0.9, 0.02) + 0.08 * random.random(2400),
        threshold=0.5,
        date=[f"2026-{own:02}-15" for own in month],
        by={"region": region},
        slice_by={"region": region},
    )


@pytest.mark.parametrize("lang", ["en", "id"])
def test_without_intervals_no_finding_speaks_of_a_test(lang):
    tested = re.compile(r"signifikan|chance (?:explains|does not explain)|Holm|multiple comparisons")
    assert {"weak_slice", "worse_over_time", "group_worse"} <= {own.code for own in troubled().data.findings}
    assert tested.search(chapter(troubled(), lang=lang, intervals="all", explain="none"))
    assert not tested.findall(chapter(troubled(), lang=lang, intervals="none", explain="none"))


def test_a_chapter_speaks_of_calibration_only_if_it_shows_it():
    assert "dikalibrasi ulang" not in chapter(troubled())
    assert "dikalibrasi ulang" in chapter(troubled(), sections="calibration,findings")


def test_drift_is_explained_before_its_abbreviations_are_used():
    text = chapter(troubled(), sections="periods")
    assert text.index("(PSI)") + 1 == text.index("PSI") and text.index("(O/E)") + 1 == text.index("O/E")


@pytest.mark.parametrize("shape", ["folds", "classifiers", "regressions"])
def test_an_interval_is_defined_before_the_word_is_used(shape):
    text = words(document(shape, profile="thesis", lang="id"))
    first = re.search(r"[Ii]nterval|IK 95%", text)
    assert text[first.start() :].startswith("interval kepercayaan (IK) 95%, yaitu")


def test_a_perfect_model_is_read_without_hedges():
    text = chapter(reportgen.evaluate(list("abc") * 9, list("abc") * 9), explain="full")
    assert "Presisi bernilai 100,00% pada semua kelas. " in text
    assert text.index("K sebagai jumlah kelas") < text.index("Koefisien Kappa")


def test_the_appendix_names_every_metric_and_no_test_that_was_not_run():
    assert not re.search(r"\d lainnya digunakan", chapter(shapes.result("binary")))
    assert "terkoreksi" not in words(document("classifiers", profile="thesis", lang="id", intervals="all"))


def test_the_mean_error_of_a_least_squares_fit_is_nil():
    x = np.random.default_rng(3).normal(900, 300, 200)
    y = x + np.random.default_rng(4).normal(0, 50, 200)
    text = chapter(reportgen.evaluate(y, np.polyval(np.polyfit(x, y, 1), x)))
    assert "Rata-rata galat adalah 0 dengan" in text and "×10" not in text


def test_test_sets_that_are_alike_bring_no_stability_index_into_a_chapter():
    def has_psi(other):
        runs = {"a": (list("xy") * 30, list("xy") * 30), "b": (list(other) * 20, list(other[::-1]) * 20)}
        return "PSI" in chapter(reportgen.compare(runs))

    assert not has_psi("xy") and has_psi("xxxxxy")


def test_a_chapter_concludes_without_bold():
    def is_bold(profile):
        leads = (
            own for own in of_kind(document("classifiers", profile=profile), Prose) if own.role == "lead"
        )
        return any(span.bold for span in spans_of(leads))

    assert is_bold("standard") and not is_bold("thesis")


def test_an_audit_without_worked_examples_does_not_speak_of_them():
    assert "worked example" in words(document("binary"))
    assert "worked example" not in words(document("binary", profile="audit"))


@pytest.mark.parametrize("shape", EVERY)
def test_a_paper_speaks_of_samples_and_not_of_rows(shape):
    assert not re.findall(r"\b[Rr]ows?\b|Leaderboard|[Hh]eadline", words(document(shape, profile="paper")))
