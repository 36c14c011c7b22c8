"""Weights and measures as people write them."""

import numpy as np
import polars as pl
import pytest

import reportgen

RANDOM = np.random.default_rng(0)
TRUTH, PREDICTED = RANDOM.integers(0, 2, (2, 60))
AMOUNTS = RANDOM.integers(500, 3000, 60)
EXPECTED = {"weight": np.average(TRUTH == PREDICTED, weights=AMOUNTS), "measure": AMOUNTS.mean()}


def figure(tmp_path, option, cells, **options):
    pl.DataFrame({"y_true": TRUTH, "y_pred": PREDICTED, "cost": cells}).write_csv(tmp_path / "rows.csv")
    result = reportgen.evaluate(tmp_path / "rows.csv", **{option: "cost"}, **options)
    return result.metrics["cost" if option == "measure" else "accuracy"].value


@pytest.mark.parametrize("option", EXPECTED)
@pytest.mark.parametrize(("written", "mark"), [("Rp {:,}", "."), ("${:,}", ","), ("{} ms", "")])
def test_signs_and_units_change_nothing(tmp_path, option, written, mark):
    cells = [written.format(amount).replace(",", mark) for amount in AMOUNTS]
    assert figure(tmp_path, option, cells) == pytest.approx(EXPECTED[option])


@pytest.mark.parametrize("option", EXPECTED)
def test_points_that_may_part_thousands_are_a_question(tmp_path, option):
    cells = [f"{amount:,}".replace(",", ".") for amount in AMOUNTS]
    with pytest.raises(reportgen.Question):
        figure(tmp_path, option, cells)
    assert figure(tmp_path, option, cells, input_decimal="comma") == pytest.approx(EXPECTED[option])


@pytest.mark.parametrize("words", [("Y", "N"), ("✓", "✗"), ("Lulus", "Gagal")])
def test_a_verdict_is_a_share(tmp_path, words):
    cells = np.where(AMOUNTS > 1000, *words)
    assert figure(tmp_path, "measure", cells) == pytest.approx(np.mean(AMOUNTS > 1000))
