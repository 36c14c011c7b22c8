"""No slice, fold or band of a score shows a few people, even when other figures are taken from it."""

import numpy as np
import pytest

import reportgen
from reportgen.contract.rows import Column
from reportgen.study.slices.conditions import may_identify

NAMES = ("Budi", "Siti", "Agus")


@pytest.mark.parametrize(("header", "expected"), [
    ("operator", True), ("Petugas", True), ("checkedBy", True), ("diperiksa_oleh", True),
    ("customer_type", False), ("hobby", False), ("city", False),
])  # fmt: skip
def test_a_header_for_people_hides_their_first_names(header, expected):
    assert may_identify(Column(header, NAMES, np.arange(3))) is expected


@pytest.mark.parametrize("option", ["by", "fold"])
@pytest.mark.parametrize(("in_part", "shown"), [(199, 199), (203, 203), (195, 200), (200, 200)])
def test_a_slice_never_differs_from_a_part_by_a_few_rows(option, in_part, shown):
    rng = np.random.default_rng(1)
    truth, age = rng.integers(2, size=2000), rng.integers(30, 70, 2000)
    age[:200] = rng.integers(18, 30, 200)
    wrong = rng.random(2000) < np.where(age < 30, 0.5, 0.08)
    clinic = ["campus"] * in_part + rng.choice(["city", "town"], 2000 - in_part).tolist()
    table = {"y_true": truth, "y_pred": truth ^ wrong, "age": age, "clinic": clinic}
    [weak] = reportgen.evaluate(table, slice_by="age", **{option: "clinic"}).data.slices
    assert (weak.n, weak.failures) == (shown, wrong[:shown].sum())


def test_a_lone_small_band_of_a_group_is_hidden_with_the_next_smallest():
    rng = np.random.default_rng(0)
    score = np.concatenate([np.repeat([1, 2, 3, 4], [1, 30, 40, 50]), np.repeat([1, 2, 3, 4], 40)])
    table = {"y_true": rng.random(281) < score / 5, "score": score, "site": ["a"] * 121 + ["b"] * 160}
    bands = reportgen.evaluate(table, by="site").data.thresholds.bands.groups["site"]
    assert [band and band.rows for band in bands["a"]] == [None, None, 40, 50]
    assert [band.rows for band in bands["b"]] == [40] * 4


def test_a_fold_of_a_few_rows_stores_no_mean_probability():
    rng = np.random.default_rng(0)
    fold = np.repeat(["small", "second", "third"], [2, 100, 100])
    folds = reportgen.evaluate(np.arange(202) % 2, scores=rng.random(202), fold=fold).data.folds
    assert folds["small"].risk is None
    assert folds["third"].risk is not None
