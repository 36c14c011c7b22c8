from datetime import datetime

import numpy as np
import pandas as pd
import polars as pl
import pytest

from reportgen.errors import InputError, Question
from reportgen.language.catalogue import Catalogue
from reportgen.reading.dates import NONE, date_parts, is_dates, parse_dates


def parsed(values, order=None, name="date"):
    return parse_dates({name: pl.Series(list(values))}, order)


def shown(dates):
    assert not dates.numbered
    return [str(time).removesuffix("T00:00:00") for time in dates.seconds.view("M8[s]")]


def seconds(times):
    return times.to_numpy().astype("M8[s]").view(np.int64).tolist()


def orders(values, name="date"):
    with pytest.raises(Question) as raised:
        parsed(values, name=name)
    return [reading.options["date_order"] for reading in raised.value.readings]


@pytest.mark.parametrize(
    "cell",
    [
        "2026-08-17", "17/08/2026", "8/17/2026", "17-Aug-2026", "17-Aug-26", "Senin, 17 Agustus 2026",
        "Aug 17, 2026", "August 17th, 2026", "2026/8/17", "20260817", "17082026", "46251", "1786924800",
        "1786924800000", "2026-08-17T00:00:00+07:00", "17/08/2026 12:00 AM", "17 Agt 2026 pukul 00.00 WIB",
        "Mon Aug 17 00:00:00 +0000 2026", "2026-W34", "Minggu ke-34 2026", "2026-08-17 00:00",
        "2026-08-17 00:00:00.000", 20260817, 8172026, 46251.0, 2026081700, 202608170000, 20260817000000,
    ],
)  # fmt: skip
def test_one_day_as_people_save_it(cell):
    assert shown(parsed([cell, None])) == ["2026-08-17", "NaT"]


@pytest.mark.parametrize(
    "cell", ["2026-07", "Juli 2026", "07/2026", "202607", "2026-Q3", "Triwulan III 2026", "2026M07"]
)
def test_months_and_quarters(cell):
    assert shown(parsed([cell])) == ["2026-07-01"]


@pytest.mark.parametrize(
    "cell", ["soon", "", "NA", "Semester 2 2026", "2026H2", "2026-02-30", "Marketing 2026"]
)
def test_a_cell_that_is_no_date_has_none(cell):
    assert shown(parsed(["2026-01-31", cell])) == ["2026-01-31", "NaT"]


FORMATS = {
    "%d/%m/%Y": "day-first", "%m/%d/%Y": "month-first", "%d.%m.%y": "day-first", "%m-%d-%y": "month-first",
    "%y-%m-%d": "year-first", "%d%m%Y": "day-first", "%m%d%Y": "month-first", "%y%m%d": "year-first",
    "%d-%b-%y": "day-first", "%b %d, %Y": None, "%Y%m%d": None, "%d/%m/%y %H:%M": "day-first",
}  # fmt: skip


@pytest.mark.parametrize(("style", "order"), FORMATS.items())
def test_a_shuffled_column_is_read_rightly_or_asked_about(style, order):
    random = np.random.default_rng(21)
    for step in ["D", "B", "W", "MS", "ME", "QS", "YS"] * 4:
        start = pd.Timestamp("2001-01-01") + pd.Timedelta(days=random.integers(9000))
        times = pd.date_range(start, periods=random.integers(3, 40), freq=step)
        times = times[random.permutation(len(times))][random.integers(2) :]
        try:
            dates = parsed(times.strftime(style))
        except Question as question:
            assert {"date_order": order} in [reading.options for reading in question.readings]
            dates = parsed(times.strftime(style), order)
        assert dates.seconds.tolist() == seconds(times), times.strftime(style)


@pytest.mark.parametrize("style", FORMATS)
@pytest.mark.parametrize("step", ["D", "B", "W"])
def test_regular_steps_need_no_question(style, step):
    times = pd.date_range("2025-01-05", periods=60, freq=step)
    times = times.delete(9) if step == "B" else times  # a holiday
    assert parsed(times.strftime(style)).seconds.tolist() == seconds(times)


def test_what_the_values_cannot_settle_is_a_question():
    assert orders(f"01/{month:02}/2025" for month in range(1, 13)) == ["day-first", "month-first"]
    assert orders(["17.08.26", "20.08.26", "30.09.26"]) == ["day-first", "year-first"]
    assert orders(["Jan-25", "Feb-25", "Mar-25"]) == ["month-year", "month-first"]
    assert orders(["01-Oct", "01-Jan", "01-Apr", "01-Jul"]) == ["year-first", "day-first"]
    assert shown(parsed(["Jan-25", "Feb-25"], "month-year")) == ["2025-01-01", "2025-02-01"]
    assert shown(parsed(["Oct-24", "Nov-24", "Dec-24", "Jan-25"]))[2:] == ["2024-12-01", "2025-01-01"]


def test_three_dates_are_too_few_to_show_their_steps():
    # With the year first, these quarter ends would be nine months apart.
    assert orders(["31.03.08", "30.06.08", "31.12.08"]) == ["day-first", "year-first"]


@pytest.mark.parametrize("dtype", [int, float, str])
def test_five_digits_that_may_be_other_than_excel_days(dtype):
    monthly = list(map(dtype, [50125, 50225, 50325, 50425]))
    assert orders(monthly) == ["day-first", "month-first", "year-first", "excel"]
    assert shown(parsed(monthly, "day-first"))[-1] == "2025-04-05"
    assert shown(parsed(monthly, "excel"))[0] == "2037-03-26"
    assert shown(parsed(map(dtype, [20243, 20244, 20251, 20252])))[1:3] == ["2024-10-01", "2025-01-01"]
    consecutive = list(map(dtype, range(45658, 45670)))
    assert shown(parsed(consecutive))[0] == "2025-01-01"
    assert orders(consecutive, name="t") == ["excel", "numbered"]
    steps = parsed(consecutive, "numbered")
    assert (steps.numbered, steps.seconds[0]) == (True, 45658)
    assert parsed(map(dtype, range(85000, 85500))).numbered
    assert shown(parsed(map(dtype, [45658, 45689, 45717, 45748]), name="Period"))[-1] == "2025-04-01"


@pytest.mark.parametrize("lang", ["en", "id"])
@pytest.mark.parametrize(
    ("values", "order", "code"),
    [
        (["13/02/2026", "02/13/2026"], None, "mixed"),
        (["01/02/2026", "13/02/2026"], "month-first", "wrong_order"),
        (["01/02/2026"], None, "which_order"),
        (sorted(pd.date_range("2025-03-05", periods=365).strftime("%d-%b")), None, "no_year"),
    ],
)
def test_refusals_name_the_column(values, order, code, lang):
    with pytest.raises(InputError) as raised:
        parsed(values, order)
    assert raised.value.code == f"dates.errors.{code}"
    assert " date: " in Catalogue(lang).error(raised.value)


@pytest.mark.parametrize("style", ["%d-%b", "%b %d", "%d %B"])
@pytest.mark.parametrize("start", ["2025-01-05", "2024-12-20", "2024-02-20", "2023-12-01", "2025-02-20"])
@pytest.mark.parametrize(("periods", "days"), [(8, 1), (120, 1), (30, 7)])
def test_dates_without_a_year_keep_their_steps(style, start, periods, days):
    times = pd.date_range(start, periods=periods, freq=f"{days}D")
    dates = parsed(times.strftime(style)[::-1])
    assert dates.numbered
    assert set(np.diff(dates.seconds)) == {-days}
    assert all(note.code in Catalogue() for note in dates.notes)


@pytest.mark.parametrize("direction", [1, -1])
@pytest.mark.parametrize(("style", "periods", "step"), [("%B", 12, "MS"), ("%d-%b", 365, "D")])
def test_a_whole_year_begins_where_its_rows_do(style, periods, step, direction):
    fiscal_year = pd.date_range("2025-07-01", periods=periods, freq=step).strftime(style)
    assert set(np.diff(parsed(fiscal_year[::direction]).seconds)) == {direction}


def test_steps_and_month_names_are_numbered():
    for values, numbers in (
        ([3, 1, 2000, None], [3, 1, 2000, NONE]),
        (["1", "2", "x"], [1, 2, NONE]),
        (["Januari", "Feb.", "Maret"], [1, 2, 3]),
        (["Jan", "Nov", "Dec"], [13, 11, 12]),
    ):
        dates = parsed(values)
        assert (dates.numbered, dates.seconds.tolist()) == (True, numbers)
    assert parsed([1914, 1915], "numbered").seconds.tolist() == [1914, 1915]
    assert shown(parsed([2024, 2025])) == ["2024-01-01", "2025-01-01"]


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ({"Week": [52, 1], "Year": [2024, 2025]}, ["2024-12-23", "2024-12-30"]),
        ({"Year": [2024, 2025], "Week": [53, 1]}, ["2024-12-30", "2025-01-01"]),
        ({"Bulan": ["Mei", "Agustus"], "Tahun": [2025, 2025]}, ["2025-05-01", "2025-08-01"]),
        ({"Month": [1.0, None], "Day": [2, 3], "Year": [25, 25]}, ["2025-01-02", "NaT"]),
        ({"Tanggal": [1], "Bulan": [2], "Tahun": [2025], "Jam": [7]}, ["2025-02-01T07:00:00"]),
        ({"Tahun": [2025, 2025], "Triwulan": ["II", "TW 4"]}, ["2025-04-01", "2025-10-01"]),
        ({"Tahun": [2025], "Bulan": [3], "Minggu": [2]}, ["2025-03-08"]),
        ({"Date": ["31/01/2025"], "Time": ["08:30"]}, ["2025-01-31T08:30:00"]),
        ({"Year": [2025], "Month": [1], "Date": [datetime(2025, 1, 9)]}, ["2025-01-09"]),
    ],
)
def test_a_date_in_several_columns(table, expected):
    assert set(date_parts([*table, "Sales"])) == set(table)
    assert shown(parse_dates(pl.DataFrame(table).to_dict(), None)) == expected


def test_a_lone_part_is_no_date():
    assert date_parts(["Year", "Sales"]) == date_parts(["Month", "Week"]) == []


@pytest.mark.parametrize("typed", [True, False])
def test_one_zone_across_a_clock_change(typed):
    def read(times):
        values = pl.Series(times.tz_convert(None).to_numpy()).dt.replace_time_zone("UTC")
        values = values.dt.convert_time_zone("Europe/Berlin") if typed else pl.Series(list(map(str, times)))
        return parse_dates({"d": values}, None).seconds

    months = pd.date_range("2023-01-01", periods=30, freq="MS", tz="Europe/Berlin")
    assert read(months).tolist() == seconds(months.tz_localize(None))
    quarter_hours = pd.date_range("2024-10-26", "2024-11-02", freq="15min", tz="Europe/Berlin")
    times = read(quarter_hours[::-1])[::-1]
    assert (np.diff(times) > 0).all()
    assert (times // 3600 == np.array(seconds(quarter_hours.tz_localize(None))) // 3600).all()


def test_several_zones_become_utc():
    for values in (
        ["2026-01-01 07:00+07:00", "2026-01-01T00:00Z"],
        ["2026-01-01 07:00 WIB", "2026-01-01 08:00 WITA"],
    ):
        assert shown(parsed(values)) == ["2026-01-01"] * 2


def test_is_dates():
    for values in (["2026-01-31", None], ["05-Jan", "", "NA"], ["01/02/26"], [datetime(2026, 1, 1)]):
        assert is_dates(pl.Series(values))
    for values in (
        [20260131], ["20260131"], ["2000,5"], ["1.2025"], ["May"], ["Marketing 12"], ["10-20"], [""],
        ["2026-01-31"] * 50 + ["soon"], ["13/02/2026", "02/13/2026"], ["-2000"], ["$2000"], ["2000-2500"],
    ):  # fmt: skip
        assert not is_dates(pl.Series(values)), values
