import csv
import re
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

import reportgen
from reportgen.contract.rows import Column
from reportgen.document.build import build
from reportgen.document.model.blocks import Callout, Figure, Table
from reportgen.tasks.classification.data import ClassificationData
from tests.document.audited import audited, block, rng, rows, words
from tests.settings import presentation
from tests.study import samples


def tallied(groups):
    """From each group's TN, FP, FN and TP."""
    counts = np.array(list(groups.values())).ravel()
    cell = np.repeat(np.arange(len(counts)), counts)
    column = Column("race", tuple(groups), cell // 4)
    return ClassificationData(("0", "1"), cell // 2 % 2, cell % 2, None, 1, groups=(column,))


# The contingency tables of ProPublica's analysis of COMPAS, with a small group and a nameless one made up.
PUBLISHED = {"Black": (990, 805, 532, 1369), "White": (1139, 349, 461, 505)}
WITH_OTHERS = PUBLISHED | {"Few": (0, 0, 1, 9), "": (30, 15, 15, 30)}


def in_groups(count, rows=4000, make=samples.binary):
    return replace(make(rng(), rows), groups=(samples.column(np.arange(rows) % count),))


def test_the_published_false_positive_rates_and_their_gap():
    document = audited(tallied(PUBLISHED))
    assert [row[4] for row in rows(document, "groups-1-metrics")] == ["‡ 44.85%", "23.45%"]
    assert ["FPR", "Black", "White", "21.39"] in [r[:4] for r in rows(document, "groups-1-gaps")]
    assert rows(document, "groups-1-selection")[1] == ["White", "966", "1,488", "854", "39.36%", "34.80%"]
    assert "mpact ratio" not in repr(document.blocks)
    assert [row[:4] for row in rows(document, "groups-1-worse")] == [
        ["Black", "FPR", "44.85%", "+21.39"],
        ["White", "Recall (TPR)", "52.28%", "−19.74"],
    ]


def test_small_groups_are_marked_and_the_empty_one_is_named():
    for lang, empty in (("en", "(empty)"), ("id", "(kosong)")):
        document = audited(tallied(WITH_OTHERS), lang=lang)
        table = rows(document, "groups-1-metrics")
        assert {row[0] for row in table} == {"Black", "White", "Few †", empty}
        assert next(row for row in table if row[0] == "Few †")[4] == "–"
        assert empty in block(document, "groups-1-intervals").chart.labels


def test_an_empty_value_is_named_inside_an_intersection(cli):
    Path("p.csv").write_text("y_true,y_pred,sex,site\n1,1,F,a\n0,1,,a\n0,0,F,\n")
    Path("reportgen.toml").write_text("min_group = 1")
    cli("report", "p.csv", "--by", "sex,site", "--sections", "groups", "--tables", "t", "-o", "r.json")
    exported = list(csv.reader(Path("t/groups-1-metrics.csv").read_text("utf-8-sig").splitlines()))
    assert {row[0]: row[-1] for row in exported[1:]} == {
        "F × a": "1",
        "(empty) × a": "1",
        "F × (empty)": "1",
        "All rows": "0",
    }


def test_a_thesis_puts_the_row_count_under_the_name():
    table = block(audited(tallied(PUBLISHED), profile="thesis"), "groups-1-metrics")
    assert [row[0].detail for row in (*table.header, *table.rows)] == ["Rows", "3,696", "2,454"]


@pytest.mark.parametrize("lang", ["en", "id"])
def test_no_verdict_is_given(lang):
    text = words(audited(tallied(WITH_OTHERS), lang=lang, sections="groups"))
    assert not re.search(r"\b(un)?fair\b|complian|discriminat|\badil\b|diskriminatif", text, re.I)


@pytest.mark.parametrize(("count", "in_table", "in_chart"), [(2, 2, 2), (50, 50, 30), (120, 30, 30)])
def test_many_groups_are_cut_on_the_page_but_not_in_exports(count, in_table, in_chart):
    predictions = in_groups(count)
    document = audited(predictions, sections="groups")
    assert len(rows(document, "groups-1-metrics")) == len(rows(document, "groups-1-selection")) == in_table
    assert len(block(document, "groups-1-intervals").chart.labels) == in_chart
    assert ("Shown are 30 of the 120 groups" in words(document)) == (count == 120)
    assert len(rows(audited(predictions, sections="groups", complete=True), "groups-1-metrics")) == count


def test_a_group_found_worse_is_never_cut():
    groups = {f"g{i}": (45, 5, 5, 45) for i in range(100)} | {"last": (20, 20, 20, 20)}
    document = audited(tallied(groups), sections="groups")
    assert rows(document, "groups-1-metrics")[-1][0] == "last"
    assert "last" in block(document, "groups-1-intervals").chart.labels


KINDS = {
    "one-group": in_groups(1, 100),
    "multiclass": in_groups(3, 300, lambda random, n: samples.multiclass(random, n, 4)),
    "multiclass-positive": replace(in_groups(3, 300, lambda r, n: samples.multiclass(r, n, 4)), positive=1),
    "multilabel": in_groups(3, 300, lambda random, n: samples.multilabel(random, n, 3)),
    "scores-only": replace(in_groups(3, 300), predicted=None),
    "weightless-group": replace(in_groups(3, 300), weights=(np.arange(300) % 3) * 1.5),
    "never-selected": tallied({"a": (40, 0, 20, 0), "b": (50, 0, 30, 0)}),
    "no-positives": tallied({"a": (40, 3, 0, 0), "b": (50, 9, 0, 0)}),
    "alike": tallied({"a": (40, 10, 10, 40), "b": (40, 10, 10, 40)}),
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("lang", ["en", "id"])
def test_every_kind_of_data_gives_whole_tables_that_are_referred_to(kind, lang):
    document = audited(KINDS[kind], lang=lang, sections="groups")
    text = words(document)
    assert not re.search(r"\{\w+|\bnan\b|None", text)
    shown = [block for block in document.blocks if isinstance(block, Table | Figure)]
    assert shown and all(block.label in text for block in shown)
    for table in (item for item in shown if isinstance(item, Table)):
        assert {len(row) for row in (*table.header, *table.rows, *table.footer)} == {len(table.align)}


def grouped(by, lang, wrong=()):
    size = len(next(iter(by.values())))
    truth = np.arange(size) % 2
    predicted = np.where(np.isin(np.arange(size), wrong), 1 - truth, truth)
    frame = {"y_true": truth, "y_pred": predicted, **by}
    return build(reportgen.evaluate(frame, by=[",".join(by)]).data, presentation(lang=lang))


def test_bins_get_the_decimal_mark_of_the_language_in_tables_and_findings():
    by = {"dose": np.arange(400) / 4 + 0.5}
    for lang, first in (("en", "0.5 – 25.25"), ("id", "0,5 – 25,25")):
        document = grouped(by, lang, wrong=range(60))
        assert rows(document, "groups-1-metrics")[0][0] == first
        assert any(f"“{first}”" in str(own.text) for own in document.blocks if isinstance(own, Callout))


def test_a_value_that_looks_like_a_crossing_or_a_dash_is_kept_whole():
    document = grouped({"size": ["2 × –", "–"] * 40, "site": ["a"] * 80}, "en")
    assert {row[0].removesuffix(" †") for row in rows(document, "groups-1-metrics")} == {"2 × – × a", "– × a"}


@pytest.mark.parametrize(
    ("lang", "name", "sentence"),
    [
        ("en", "small groups, pooled", "2 groups with 6 rows"),
        ("id", "gabungan kelompok kecil", "2 kelompok yang"),
    ],
)
def test_a_pool_is_named_and_explained(lang, name, sentence):
    document = grouped({"site": ["a"] * 40 + ["b"] * 3 + ["c"] * 3}, lang)
    assert [row[:2] for row in rows(document, "groups-1-metrics")] == [["a", "40"], [f"{name} †", "6"]]
    assert sentence in words(document)
