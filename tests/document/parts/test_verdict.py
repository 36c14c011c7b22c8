"""The sentences that name what stands against a result."""

import numpy as np
import pytest

import reportgen
from tests.document.written import chapter, labelled


def test_a_chapter_does_not_hold_a_rivals_fault_against_the_winner():
    truth, predicted = labelled("ab", 200, 0)
    text = chapter(reportgen.compare(truth, {"Good": predicted, "Lazy": ["a"] * 400}), sections="summary")
    assert "Hasil Lazy " in text and "Hasil ini" not in text


def test_a_chapter_gives_the_cautions_on_the_whole_and_then_those_on_some_runs():
    runs = {f"k={k}": labelled("ab", size, k) for k, size in ((1, 200), (3, 200), (5, 20))}
    text = chapter(reportgen.compare(runs), sections="summary")
    assert text.index("Hasil ini perlu") < text.index(". Pada “k=5”, data uji sedikit.")


@pytest.mark.parametrize(("lang", "clause"), [("en", "the model is worse than"), ("id", "model lebih buruk")])
def test_a_findings_title_reads_as_a_clause(lang, clause):
    truth = np.random.default_rng(0).normal(50, 5, 200)
    assert clause in chapter(reportgen.evaluate(truth, 100 - truth), sections="summary", lang=lang)


def test_the_cautions_in_one_sentence_are_lettered():
    runs = {f"k={k}": labelled("ab", 20, k) for k in range(1, 9)}
    text = chapter(reportgen.compare(runs), sections="summary")
    assert "karena (a)\u00a0skenario terbaik dipilih berdasarkan data uji, (b)\u00a0" in text
