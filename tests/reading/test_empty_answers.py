"""Blank lines in a file of answers that is matched to its references line by line."""

import pytest

import reportgen

LINES = ["the cat sat on mats", "a dog went home early", "we like green tea too", "it is raining in town"]


@pytest.mark.parametrize("blank", range(4))
@pytest.mark.parametrize("end", ["\n", "\n\n"])
@pytest.mark.parametrize("parted", [False, True])
def test_a_blank_line_is_an_empty_answer(files, blank, end, parted):
    def written(name, lines):
        return files.write(name, "\n".join([*lines[:2], *[""] * parted, *lines[2:]]) + end)

    answers = written("hyp.txt", ["" if row == blank else line for row, line in enumerate(LINES)])
    result = reportgen.evaluate(answers, truth_file=written("ref.txt", LINES), task="text").data
    assert (result.source.rows_read, result.metrics["wer"].value) == (4, 0.25)


def test_a_blank_line_does_not_make_up_for_missing_ones(files):
    answers, references = files.write("hyp.txt", f"{LINES[0]}\n\n{LINES[2]}\n"), "\n".join(LINES)
    error = files.error(answers, truth_file=str(files.write("ref.txt", references)), task="text")
    assert error["code"] == "lengths_differ"
