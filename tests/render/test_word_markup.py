"""The runs of a Word document."""

from reportgen.render.word.markup import run


def test_no_line_breaks_before_the_last_letter_of_a_name():
    pieces = [piece.text or piece.tag for piece in run("ROUGE-L\nrata-rata")]
    assert pieces == ["ROUGE", "w:noBreakHyphen", "L", "w:br", "rata-rata"]
