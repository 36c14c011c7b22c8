"""The table of main results."""

import reportgen
from tests.document.written import chapter, labelled


def test_a_dash_for_the_baseline_is_explained():
    note = "the baseline's precision is undefined"
    truth, predicted = labelled("ab", [20, 60], 0)
    models = {"A": predicted, "B": labelled("ab", [20, 60], 1)[1]}
    assert note in chapter(reportgen.evaluate(truth, predicted, positive="a"), lang="en")
    assert note in chapter(reportgen.compare(truth, models, positive="a"), lang="en")
    assert note not in chapter(reportgen.evaluate(truth, predicted, positive="b"), lang="en")
