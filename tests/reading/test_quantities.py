"""Regressions and forecasts: telling them from classes, their columns, and their numbers."""

import numpy as np
import pandas as pd
import pytest

from reportgen.errors import InputError
from reportgen.reading import read_data
from reportgen.settings.reading import ReadOptions
from tests.reading.views import notes

ROWS = "10.5,11.25\n12,11.5\n9.25,9\n14.5,13.75\n"
VALUES = ([10.5, 12, 9.25, 14.5], [11.25, 11.5, 9, 13.75])


def values(read):
    assert read.task == "regression"
    return read.truth.tolist(), read.predicted.tolist()


@pytest.mark.parametrize(
    "header",
    [
        "Actual,Predicted",
        "Suhu,Prediksi_Suhu", "y,yhat", "Close,Predictions", "Data Aktual,Hasil Peramalan",
        "true_score,pred_score", "sales,sales_forecast", "observed,ARIMA",
    ],
)  # fmt: skip
def test_usual_names_in_either_order(files, header):
    assert values(files.read(f"{header}\n{ROWS}")) == VALUES
    swapped = "".join(",".join(line.split(",")[::-1]) + "\n" for line in f"{header}\n{ROWS}".splitlines())
    assert values(files.read(swapped)) == VALUES


def test_bounds_errors_and_figures_below_are_passed_over(files):
    lines = (f"2026-01-0{day},{row},1,20,0.5\n" for day, row in enumerate(ROWS.split(), 1))
    text = "ds,y,yhat,yhat_lower,yhat_upper,prediction_error\n" + "".join(lines) + "RMSE,0.61\n"
    assert values(files.read(text)) == VALUES


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("1,5;1,25\n2,25;2\n3,75;4", ([1.5, 2.25, 3.75], [1.25, 2, 4])),
        ("Rp 1.250;Rp 1.300\nRp 12.500;Rp 11.000", ([1250, 12500], [1300, 11000])),
        ("1.250;1.243,5\n12.500;11.900", ([1250, 12500], [1243.5, 11900])),
        ("$1,250.50;$1,300\n$980;$1,000.25", ([1250.5, 980], [1300, 1000.25])),
        ("RM 3.90;RM 4.00\nRM 1,029.20;RM 980", ([3.9, 1029.2], [4, 980])),
        ("CHF12.50;CHF13.25\nCHF1'250.50;CHF1'300", ([12.5, 1250.5], [13.25, 1300])),
        ("R$ 1.250,50;R$ 1.300,00\nR$ 9,90;R$ 8,75", ([1250.5, 9.9], [1300, 8.75])),
        ("₱120;₱135\n₱98;₱91", ([120, 98], [135, 91])),
        ("999.000;998.500\n1.000.000;1.002.000", ([999000, 1e6], [998500, 1002000])),
    ],
)
def test_separators_and_currencies(files, rows, expected):
    assert values(files.read(f"Aktual;Prediksi\n{rows}\n")) == expected


@pytest.mark.parametrize("classes", [("PM2.5", "PM10"), ("RM001", "RM002"), ("E11.9", "E10.1")])
def test_classes_that_begin_like_a_currency_stay_classes(files, classes):
    rows = files.read("actual,predicted\n" + "{0},{0}\n{0},{1}\n{1},{1}\n".format(*classes) * 4)
    assert set(rows.classes) == set(classes)


def test_two_currencies_are_refused(files):
    assert files.error("actual,predicted\nRM 3.90,SGD 1.20\nRM 7.10,SGD 2.05\n")["code"] == "other_unit"


def test_an_unnamed_truth_of_few_whole_numbers_is_offered(files):
    rows = "".join(f"{20 + row % 9},{20.3 + row % 9 + row % 4 / 5:.1f}\n" for row in range(40))
    assert files.error(f"rooms,prediction\n{rows}")["readings"] == [
        {"truth": "rooms", "pred": ["prediction"]}
    ]


@pytest.mark.parametrize(("count", "is_dated"), [(45, True), (25, False)])
def test_compact_dates_need_no_name_unless_they_only_count_up(files, count, is_dated):
    days = enumerate(pd.date_range("2025-01-01", periods=count).strftime("%Y%m%d"))
    rows = files.read("nim,actual,predicted\n" + "".join(f"{day},{at}.5,{at}.25\n" for at, day in days))
    assert (rows.dates is not None) is is_dated


def test_an_unclear_separator_is_refused_by_name(files):
    text = "Aktual;Prediksi\n1.250;1.300\n12.500;11.000\n4.125;4.250\n"
    assert files.error(text) | {"file": ""} == {
        "code": "decimal",
        "column": "Aktual",
        "value": "1.250",
        "readings": [{"input_decimal": "point"}, {"input_decimal": "comma"}],
        "file": "",
    }
    assert values(files.read(text, input_decimal="comma"))[0] == [1250, 12500, 4125]
    assert values(files.read(text, input_decimal="point"))[0] == [1.25, 12.5, 4.125]


def test_whole_numbers(files):
    rng = np.random.default_rng(0)
    truth = rng.integers(0, 100, 600)

    def table(predicted, truth=truth):
        return pd.DataFrame({"y_true": truth, "y_pred": predicted}).to_csv(index=False)

    near = table(truth + rng.integers(-3, 4, 600))
    assert files.error(near)["code"] == "task"
    assert [files.read(near, task=task).task for task in ("regression", "classification")] == [
        "regression",
        "classification",
    ]
    assert (
        files.read(table(np.where(rng.random(600) < 0.3, truth, rng.permutation(truth)))).task
        == "classification"
    )
    assert files.read(table(truth + rng.normal(size=600))).task == "regression"
    assert files.read(table(truth * 1000 + rng.integers(1, 900, 600), truth * 1000)).task == "regression"


def test_a_narrow_band_of_whole_numbers_that_is_missed_by_one_is_a_question(files):
    rng = np.random.default_rng(0)
    degrees = rng.integers(26, 33, 200)
    near = np.clip(degrees + rng.choice([-1, 0, 0, 0, 1], 200), 26, 32)
    anywhere = np.where(rng.random(200) < 0.7, degrees, rng.permutation(degrees))
    assert files.error(table({"y_true": degrees, "y_pred": near}))["code"] == "task"
    assert files.read(table({"y_true": degrees, "y_pred": anywhere})).task == "classification"


def test_shares_are_a_regression_but_a_scale_of_half_grades_is_a_question(files):
    assert files.read("y_true,y_pred\n0.1,0.15\n0.9,0.7\n0.4,0.45\n").task == "regression"
    grades = "y_true,y_pred\n" + "0.5,0.5\n1,1.5\n1.5,1.5\n1.0,1\n" * 5
    assert files.error(grades)["code"] == "task"
    assert files.read(grades, task="classification").classes == ("0.5", "1", "1.5")


def test_a_forecast_may_begin_late_and_run_past_its_truth(files):
    read = files.read(f"Actual,Predicted\n8.5,\n{ROWS},15.5\n")
    assert (values(read), read.pending.predicted.tolist()) == (VALUES, [15.5])
    assert {"pending", "before_forecast"} <= set(notes(read))
    gap = f"Actual,Predicted\n{ROWS},15.5\n{ROWS}"
    assert files.error(gap) | {"file": ""} == {
        "code": "empty_cell",
        "line": 6,
        "column": "Actual",
        "file": "",
    }
    assert files.read(gap, drop_incomplete=True).source.rows_dropped == 1


def test_the_latest_rows_are_known_by_their_dates(files):
    lines = [
        f"{day} Januari 2026,{row}" for day, row in zip(range(9, 4, -1), [",1.5", *ROWS.split()], strict=True)
    ]
    read = files.read("Tanggal,Aktual,Prediksi\n" + "\n".join(lines))
    assert (values(read), str(read.dates.times[0]), read.dates.asked) == (
        VALUES,
        "2026-01-08T00:00:00",
        False,
    )


def test_a_year_that_repeats_is_a_feature(files):
    def dated(years):
        return files.read("year,y,pred\n" + "".join(map("{},{}\n".format, years, ROWS.split()))).dates

    assert dated([2020, 2021, 2022, 2023]) and not dated([2020, 2021, 2021, 2023])


def test_a_column_for_each_model(files):
    text = "id,observed,RF,SVR\n" + "".join(f"r{n},{row},1{n}.5\n" for n, row in enumerate(ROWS.split()))
    assert [model.name for model in files.models(text)] == files.error(text)["models"] == ["RF", "SVR"]


def test_a_truth_file_and_arrays_give_the_same_test_set(files):
    truth = str(files.write("t.txt", "\n".join(map(str, VALUES[0]))))
    joined = files.read("output\n" + "\n".join(map(str, VALUES[1])), truth_file=truth)
    arrays = read_data(np.float32(VALUES[0]), VALUES[1], None, ReadOptions(), {})
    assert values(joined) == values(arrays) == VALUES
    assert joined.source.fingerprint == arrays.source.fingerprint
    assert files.read(f"pred,y\n{ROWS}").source.fingerprint != arrays.source.fingerprint


def test_options_for_classes_are_refused(files):
    assert files.error(f"Actual,Predicted\n{ROWS}", threshold=0.0)["option"] == "--threshold"
    with pytest.raises(InputError, match="only_for_classes"):
        read_data(*VALUES, VALUES[1], ReadOptions(), {})


def test_a_truth_without_a_telling_name_is_only_suggested(files):
    rng = np.random.default_rng(0)
    price = rng.normal(50, 9, 40)
    frame = pd.DataFrame(
        {"area": rng.normal(900, 9, 40), "medv": price, "prediksi": price + rng.normal(size=40)}
    )
    assert files.error(frame.to_csv(index=False))["readings"] == [{"truth": "medv", "pred": ["prediksi"]}]
    assert "readings" not in files.error(frame.drop(columns="medv").to_csv(index=False))


@pytest.mark.parametrize(
    "text",
    [
        "actual_weight,label,y_pred\n61.5,1,1\n70.25,0,0\n82.75,0,1\n",
        "y_true,pred_0,pred_1,pred_2\n0,2.5,-1.5,0.5\n1,0.5,3.5,1.5\n2,-1.5,0.5,1.5\n2,0.5,0.5,1.5\n",
    ],
)
def test_classes_beside_continuous_columns_stay_classes(files, text):
    assert files.read(text).task == "classification"


_RNG = np.random.default_rng(1)
TRUE = _RNG.normal(100, 10, 40).round(2)
NEAR, OTHER = ((TRUE + _RNG.normal(size=40)).round(2) for _ in range(2))
FAR = _RNG.normal(900, 9, 40).round(2)


def table(columns):
    return pd.DataFrame(columns).to_csv(index=False)


@pytest.mark.parametrize(
    ("truth", "pred", "others"),
    [
        ("Penjualan", "Peramalan", {"Iklan": FAR, "MAD": abs(TRUE - NEAR)}),
        ("SalePrice", "Predicted", {"area": FAR}),
        ("Aktual", "DES", {"Level": OTHER, "Volume": FAR}),
        ("Observed", "Simulated", {}),
        ("Y", "Ŷ", {}),
        ("actual_time", "predicted_time", {"predicted_error": FAR}),
        ("Actual High", "Predicted High", {}),
        ("Aktual", "Prediksi", {"Akurasi Prediksi": OTHER, "Aktual - Prediksi": TRUE - NEAR}),
        ("y", "AutoARIMA", {"AutoARIMA-lo-95": NEAR - 3, "AutoARIMA-hi-95": NEAR + 3}),
        ("actual", "pred", {"pred_q10": NEAR - 1, "pred_max": NEAR + 1}),
        ("y_true", "y_pred", {"y_true_log": np.log(TRUE), "y_pred_log": np.log(NEAR)}),
        ("Actual", "Predicted", {"Actual_Direction": [0, 1] * 20, "Predicted_Direction": [1, 1, 0, 0] * 10}),
    ],
)
def test_the_two_columns_among_their_usual_neighbours(files, truth, pred, others):
    assert values(files.read(table(others | {pred: NEAR, truth: TRUE}))) == (list(TRUE), list(NEAR))


@pytest.mark.parametrize(
    "columns",
    [
        {"Sales": FAR, "Forecast": NEAR},
        {"Sales": TRUE, "Demand": OTHER, "Forecast": NEAR},
        {"Last Price": TRUE, "Forecast": NEAR},
        {"Actual": TRUE, "lag_1": NEAR},
    ],
)
def test_a_feature_is_taken_for_neither(files, columns):
    assert files.error(table(columns))["code"].startswith(("no_truth", "no_prediction", "truth"))


def test_no_model_is_lost_for_its_name(files):
    text = table({"Actual": TRUE, "Naive": NEAR, "Random Forest": OTHER, "Volume": FAR})
    assert [model.name for model in files.models(text)] == ["Naive", "Random Forest"]


def test_brackets_as_keras_leaves_them(files):
    wrapped = {"Actual": TRUE, "Predicted": NEAR}
    text = table({name: [f"[{value}]" for value in own] for name, own in wrapped.items()})
    assert values(files.read(text)) == (list(TRUE), list(NEAR))
    assert files.read("y_true,y_pred\n" + "[0],[1]\n[1],[1]\n[2],[2]\n" * 4).task == "classification"


def test_a_short_table_of_whole_numbers(files):
    truth = [120, 135, 128, 150, 142, 160, 155, 149]
    assert files.read(table({"Aktual": truth, "Prediksi": [141, 143] * 4})).task == "regression"
    numbered = {"y_true": [3, 917, 44, 502, 781, 260, 12, 655], "y_pred": [3, 8, 871, 77, 130, 990, 12, 41]}
    assert files.error(table(numbered))["code"] == "task"


def test_an_infinite_prediction_is_refused_by_its_line(files):
    error = files.error(f"Actual,Predicted\n{ROWS}9.5,inf\n{ROWS}")
    assert (error["code"], error["line"], error["column"]) == ("bad_number", 6, "Predicted")


def timed(files, head, times, **options):
    lines = map("{},{}\n".format, times, ROWS.split())
    return files.read(f"{head},Aktual,Prediksi\n" + "".join(lines), **options).dates


@pytest.mark.parametrize(
    ("head", "times", "last"),
    [
        ("Tahun,Bulan", ["2025,November", "2025,Desember", "2026,Januari", "2026,Februari"], "2026-02-01"),
        ("month,year", ["11,2025", "12,2025", "1,2026", "2,2026"], "2026-02-01"),
        (
            "Tanggal,Waktu",
            [f"2026-01-0{day},{hour}:30" for day in (1, 2) for hour in (8, 9)],
            "2026-01-02T09:30",
        ),
        ("Quarter", ["2025Q3", "2025Q4", "2026Q1", "2026Q2"], "2026-04-01"),
    ],
)
def test_dates_over_several_columns_or_by_quarter(files, head, times, last):
    assert timed(files, head, times).times[-1] == np.datetime64(last)


@pytest.mark.parametrize(
    ("head", "times"),
    [("Periode", [3, 4, 5, 6]), ("Bulan", ["Maret", "April", "Mei", "Juni"]), ("t", "3456")],
)
def test_numbered_periods_are_steps(files, head, times):
    found = timed(files, head, times)
    assert (found.numbered, found.times.view(np.int64).tolist()) == (True, [3, 4, 5, 6])


def test_other_numbers_are_steps_only_on_request(files):
    assert timed(files, "No", "1234") is timed(files, "day", "3152") is None
    asked = timed(files, "No", "3142", date="No")
    assert (asked.times.view(np.int64).tolist(), asked.asked) == ([3, 1, 4, 2], False)
    with pytest.raises(InputError, match="period_needs_date"):
        timed(files, "No", "1234", date="No", period="week")


def test_a_dash_is_an_empty_cell(files):
    assert values(files.read(f"Aktual,Prediksi\n8.5,-\n{ROWS}-,15.5\n")) == VALUES


@pytest.mark.parametrize(("usual", "odd"), [("%", ""), ("", "%")])
def test_a_column_with_and_without_percent_signs_is_refused(files, usual, odd):
    rows = [f"{4 + row},50{odd if row == 2 else usual};{4 + row},25{usual}" for row in range(6)]
    error = files.error("\n".join(["Aktual;Prediksi", f"0;0,5{usual}", *rows]))
    assert (error["code"], error["line"], error["value"]) == ("values.errors.mixed_percent", 5, f"6,50{odd}")


def test_many_numbered_classes_stay_classes_though_neighbours_are_alike(files):
    rng = np.random.default_rng(0)
    truth = np.arange(3000) % 300
    predicted = np.where(rng.random(3000) < 0.7, truth, np.clip(truth + rng.integers(-9, 10, 3000), 0, 299))
    assert files.read(table({"y_true": truth, "y_pred": predicted})).task == "classification"
    assert files.error(table({"y_true": truth + 500, "y_pred": predicted + 500}))["code"] == "task"


POINTS = "actual,predicted\n1.125,1.250\n2.375,2.500\n3.125,3.001\n"
COMMAS = "actual;predicted\n4,125;4,250\n5,375;5,500\n6,125;6,001\n"


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize(
    "parts",
    [
        (POINTS, COMMAS),
        (POINTS.replace("125", "12"), COMMAS),
        (POINTS, COMMAS.replace("125", "12")),
        (POINTS.replace("125", "12"), COMMAS.replace("125", "12")),
        (POINTS.replace(",", "\t"), COMMAS.replace(";", "\t")),
        (POINTS.replace("3.125", '"3,000.5"'), COMMAS),
    ],
)
def test_parts_with_different_decimal_marks_are_refused(files, parts, step):
    told = files.error(*parts[::step])
    assert told["code"] == "parts_decimals"
    assert (told["file"], told["other"]) == ("a.csv", "b.csv")[::step]


def test_one_part_settles_the_thousands_of_a_part_like_it(files):
    first = "actual;predicted\n1,250.5;1,300.5\n987.5;990.25\n"
    assert values(files.read(first, COMMAS))[0] == [1250.5, 987.5, 4125, 5375, 6125]
    small = first.replace("1,", "")
    assert values(files.read(small, COMMAS, input_decimal="point"))[0] == [250.5, 987.5, 4125, 5375, 6125]


def test_the_decimal_question_shows_the_cells_in_doubt(files):
    text = "actual,predicted\n" + "".join(f"{n},{n + 3}\n" for n in range(100, 900, 2)) + '"1,250","1,350"\n'
    with pytest.raises(InputError) as caught:
        files.read(text)
    assert caught.value.params["value"] == "1,250"
    assert [reading.examples["actual"] for reading in caught.value.readings] == [["1250"], ["1.25"]]


def test_mixed_decimals_are_shown_by_the_odd_cell(files):
    assert files.error("Actual;Predicted\n11,25;1,4\n2.5;2,4\n3,5;3,1\n")["value"] == "2.5"


@pytest.mark.parametrize(
    "header", ["\ufeffactual,predicted", '\ufeff"actual","predicted"', "actual\u00a0value,predicted  value"]
)
def test_a_repeated_header_is_skipped_whatever_unseen_marks_it_has(files, header):
    assert values(files.read(f"{header}\n{ROWS}" * 2)) == (VALUES[0] * 2, VALUES[1] * 2)
