"""The sentences of the sections on a regression."""

import re

import numpy as np
import pytest

import reportgen
from reportgen.document.build import build
from tests.document.written import chapter, words
from tests.settings import presentation


@pytest.mark.parametrize("lang", ["en", "id"])
def test_a_regression_is_not_described_in_the_words_of_classification(lang):
    random = np.random.default_rng(0)
    truth = random.normal(50, 10, 100)
    result = reportgen.evaluate(truth, truth + random.normal(0, 3, 100), fold=np.arange(100) % 5)
    text = words(build(result.data, presentation(lang=lang, explain="full")))
    assert not re.findall(r"\b(?:F1|AUC|labels?|class|classes|kelas)\b", text)


@pytest.mark.parametrize(("noise", "error", "r2"), [(1, "lower", "higher"), (30, "higher", "lower")])
def test_each_metric_is_set_against_a_baseline_that_was_named_before(noise, error, r2):
    random = np.random.default_rng(0)
    truth = 500 + random.normal(0, 10, 100).cumsum()
    dates = (np.datetime64("2026-01-01") + np.arange(100)).astype(str)
    result = reportgen.evaluate(truth, truth + random.normal(0, noise, 100), date=dates)
    text = chapter(result, lang="en", sections="metrics")
    assert re.findall(r"That is (\w+) than the baseline's", text) == [error] * 4 + [r2]
    assert text.index("The baseline ") < text.index("That is ")


def test_an_error_is_called_far_out_only_if_it_is():
    random = np.random.default_rng(0)
    truth, errors = random.normal(50, 10, 200), random.normal(0, 1, 200)
    assert "jauh melampaui" not in chapter(reportgen.evaluate(truth, truth + errors))
    errors[0] = -12
    assert "jauh melampaui" in chapter(reportgen.evaluate(truth, truth + errors))
