"""The sentences of the sections on a regression."""

import re

import numpy as np
import pytest

import reportgen
from reportgen.document.build import build
from tests.document.written import words
from tests.settings import presentation


@pytest.mark.parametrize("lang", ["en", "id"])
def test_a_regression_is_not_described_in_the_words_of_classification(lang):
    random = np.random.default_rng(0)
    truth = random.normal(50, 10, 100)
    result = reportgen.evaluate(truth, truth + random.normal(0, 3, 100), fold=np.arange(100) % 5)
    text = words(build(result.data, presentation(lang=lang, explain="full")))
    assert not re.findall(r"\b(?:F1|AUC|labels?|class|classes|kelas)\b", text)
