"""What is said of the gaps between groups."""

import reportgen
from tests.document.written import answers, chapter


def test_the_sentence_on_gaps_names_every_metric_whose_interval_is_above_zero():
    references, good = answers(0.1, 1)
    mixed = [*good[:60], *answers(0.5, 2)[1][60:]]
    result = reportgen.evaluate(references, mixed, task="text", by={"half": ["a"] * 60 + ["b"] * 60})
    assert "lies above zero for ROUGE-L and WER." in chapter(result, lang="en")
