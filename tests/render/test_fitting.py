import pytest

from reportgen.document.context import text_cell
from reportgen.document.model.blocks import Table
from reportgen.document.model.math import Atom, Fraction, Row, linear
from reportgen.language.rich import Text
from reportgen.language.width import ems
from reportgen.render.fitting import break_formula, fitted_columns


def table(align, *texts):
    return Table("t", Text(), [], [list(map(text_cell, texts))], align)


def test_sentences_wrap_before_names_and_numbers_do():
    columns = fitted_columns(table("lrl", "Cohen's kappa", "12.46%–16.43%", "word " * 60), 400, [10, 8])
    assert columns.size == 10 and sum(columns.widths) == pytest.approx(40)
    assert columns.widths[:2] == columns.unwrapped[:2] and columns.widths[1] > ems("12.46%–16.43%")


def test_a_table_of_many_numbers_takes_a_smaller_size():
    assert fitted_columns(table("r" * 10, *["100.00%"] * 10), 400, [10, 8, 6]).size == 8


def test_a_fraction_wider_than_the_page_is_written_out_over_several_lines():
    terms = [part for k in range(10, 30) for part in (Atom("operator", "+"), Atom("number", f"{k}.25%"))][1:]
    mean = Fraction(Row(tuple(terms)), Atom("number", "20"))
    formula = Row((Atom("name", "Mean"), Atom("operator", "="), mean))
    lines = list(map(linear, break_formula(formula, 30)))
    assert len(lines) > 2 and max(map(ems, lines)) < 33
    assert "".join(lines) == linear(formula)
    assert break_formula(formula, 200) == [formula]


def test_a_heading_wraps_before_the_names_beneath_it_do():
    header = [list(map(text_cell, ("Class", "All rows", "Gap (points)")))]
    named = Table("t", Text(), header, [list(map(text_cell, ("Leaf blight disease", "110", "+2.57")))], "lrr")
    whole = fitted_columns(named, 1000, [10]).unwrapped
    assert fitted_columns(named, 10 * (sum(whole) - 3), [10]).widths[0] == whole[0]
