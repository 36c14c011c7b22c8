"""The summary of a comparison."""

import reportgen
from tests.document.written import answers, tables


def test_a_paper_on_two_models_gives_their_figures_in_one_table():
    references, first = answers(0.1, 1)
    models = {"A": first, "B": answers(0.3, 2)[1], "C": answers(0.4, 3)[1]}
    assert "ranking" in tables(reportgen.compare(references, models, task="text"), profile="paper")
    del models["C"]
    assert tables(reportgen.compare(references, models, task="text"), profile="paper") == ["leaderboard"]
