"""Totals and means go wherever they stand, and rows that merely share their words stay."""

import numpy as np
import pandas as pd
import pytest

RNG = np.random.default_rng(0)
ACTUAL = RNG.normal(500, 60, 24).round(1)
FRAME = pd.DataFrame(
    {
        "store": [f"S{n}" for n in range(24)],
        "actual": ACTUAL,
        "predicted": (ACTUAL + RNG.normal(0, 9, 24)).round(1),
    }
)


def summary(word, rows, how):
    return pd.DataFrame([{"store": word, **rows[["actual", "predicted"]].agg(how).round(2)}])


def csv(*parts):
    return pd.concat(parts).to_csv(index=False)


@pytest.mark.parametrize("place", [0, 11, 24])
@pytest.mark.parametrize(
    ("word", "how"),
    [("Total", "sum"), ("TOTAL 2026", "sum"), ("Rata-rata", "mean"), ("Max", "max"), ("Std", "std")],
)
def test_a_summary_goes_wherever_it_stands(files, word, how, place):
    read = files.read(csv(FRAME[:place], summary(word, FRAME, how), FRAME[place:]))
    assert read.truth.tolist() == ACTUAL.tolist()


@pytest.mark.parametrize(("word", "how"), [("Subtotal", "sum"), ("{} Total", "sum"), ("Average", "mean")])
def test_subtotals_go(files, word, how):
    parts = {"North": FRAME[:10], "South": FRAME[10:]}
    pieces = [
        piece for name, rows in parts.items() for piece in (rows, summary(word.format(name), rows, how))
    ]
    assert files.read(csv(*pieces, summary("Grand Total", FRAME, "sum"))).truth.tolist() == ACTUAL.tolist()


@pytest.mark.parametrize("values", [["Good", "Average", "Poor"], ["mean", "max"], [5, 10, "all"]])
def test_a_category_that_is_such_a_word_stays(files, values):
    assert files.read(csv(FRAME.assign(store=np.resize(values, 24)))).size == 24


def test_a_name_that_only_opens_with_such_a_word_stays(files):
    assert files.read(csv(FRAME).replace("S23", "Total Recall")).size == 24


def test_a_lone_word_that_the_values_do_not_bear_out_is_a_question(files):
    text = csv(FRAME).replace("S7,", "Max,")
    assert files.error(text)["line"] == 9
    assert [files.read(text, summary_rows=answer).size for answer in ("keep", "drop")] == [24, 23]


def test_a_median_under_an_unknown_word_is_a_question(files):
    assert files.error(csv(FRAME.assign(week=3), summary("Tengah", FRAME, "median")))["line"] == 26


def test_a_median_is_a_question_when_a_word_stands_among_dates(files):
    rows = [f"2025-01-{day:02},{day * day + 0.5},{day * day + 2.5}" for day in range(1, 11)]
    assert files.error("\n".join(["date,actual,predicted", *rows, "Tengah,31,33"]))["line"] == 12


def test_a_total_goes_though_a_category_has_its_word(files):
    text = csv(FRAME.assign(repair=["Total", "Partial"] * 12), summary("Sum", FRAME, "sum"))
    assert files.read(text, summary_rows="keep").truth.tolist() == ACTUAL.tolist()


def test_a_title_with_a_comma_is_no_header(files):
    text = "Validation output, March\n\n" + csv(FRAME).replace("actual,predicted", "gt_rent,rent_preds")
    assert files.read(text).size == 24


def test_a_mean_without_a_word_is_a_question(files):
    assert files.error(csv(FRAME, summary("", FRAME, "mean")))["line"] == 26


@pytest.mark.parametrize(
    "text",
    [
        "actual,predicted\n" + "1.5,1.25\n2.5,error\n3.5,3.25\n" * 4,
        "review,label,prediction\n" + "fine,a,a\nbad,b,b\n" * 4 + "All good,a,\nfine,a,a\n",
        "review,label,prediction\n" + "fine,a,a\nbad,b,b\n" * 4 + "Wrong size,b,\n",
    ],
)
def test_a_missing_prediction_never_passes_for_a_summary(files, text):
    assert files.error(text)["code"] in ("bad_number", "empty_answer")


def test_a_median_is_a_question_when_its_word_is_the_only_lone_one(files):
    rows = pd.DataFrame(
        {"store": ["A", "B"] * 12, "actual": [27, 28, 29] * 8, "predicted": [26.5, 28, 28] * 8}
    )
    assert files.error(csv(rows, summary("Tengah", rows, "median")))["line"] == 26
    assert files.read(csv(rows, summary("A", rows, "median"))).size == 25


def test_a_median_can_go_while_a_category_called_total_stays(files):
    text = csv(FRAME.assign(store=["Total", "Partial"] * 12), summary("Tengah", FRAME, "median"))
    assert {"summary_rows": "drop-single"} in files.error(text)["readings"]
    assert files.read(text, summary_rows="drop-single").truth.tolist() == ACTUAL.tolist()


def test_a_mean_goes_from_a_table_of_measures(files):
    rows = pd.DataFrame({"question": ["Max speed?", "The total?", *"abcdefgh"], "judge": [5, 4, 3, 4, 5] * 2})
    text = csv(rows[:6], pd.DataFrame([{"question": "AVERAGE", "judge": 4.2}]), rows[6:])
    assert files.read(text, measure=("judge",)).size == 10


def test_extremes_under_an_unknown_word_are_a_question(files):
    assert files.error(csv(FRAME, summary("Peak", FRAME, "max")))["line"] == 26
    assert files.read(csv(FRAME, summary("S24", FRAME, "max"))).size == 25


@pytest.mark.parametrize("name", ["r2", "F1", "Max Mart"])
@pytest.mark.parametrize(("word", "how"), [("{} Total", "sum"), ("Average", "mean")])
def test_an_id_with_such_a_word_is_among_the_rows_that_are_summed(files, name, word, how):
    frame = FRAME.replace("S2", name)
    parts = {"North": frame[:10], "South": frame[10:]}
    pieces = [(rows, summary(word.format(region), rows, how)) for region, rows in parts.items()]
    assert files.read(csv(*pieces[0], *pieces[1])).truth.tolist() == ACTUAL.tolist()
    assert files.read(*(csv(*piece) for piece in pieces)).truth.tolist() == ACTUAL.tolist()


SAID = ["the cat sat on the mat", "a dog went home early", "we like green tea a lot", "it rains in the city"]
SPOKEN = pd.DataFrame(
    {
        "file": [f"{n}.wav" for n in range(4)],
        "reference": SAID,
        "hypothesis": [text.replace("the", "a") for text in SAID],
        "wer": [0.333, 0, 0, 0.2],
    }
)


@pytest.mark.parametrize("row", ["AVERAGE,-,-,0.133", "Total,,,0.136", "Speaker 1 mean,-,-,0.133"])
def test_a_summary_goes_from_a_table_of_texts(files, row):
    assert files.read(f"{csv(SPOKEN)}{row}\n").size == 4


@pytest.mark.parametrize("row", ["Average,,0.133", "Average,-,0.136", "Mean,0.133,"])
def test_such_a_word_in_place_of_the_last_reference_is_asked_about(files, row):
    text = f"{csv(SPOKEN.drop(columns='file'))}{row}\n"
    assert files.error(text)["line"] == 6
    assert [files.read(text, summary_rows=answer).size for answer in ("drop", "keep")] == [4, 5]


@pytest.mark.parametrize(
    "row", ["4.wav,average,average,0", "4.wav,total,,1", "4.wav,a sum,total,1", "Total,so it is,,0.133"]
)
def test_a_text_that_is_such_a_word_stays(files, row):
    assert files.read(f"{csv(SPOKEN)}{row}\n").size == 5
