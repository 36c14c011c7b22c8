"""Joins by several columns, and joins by position that a shared column belies."""

from datetime import datetime

import polars as pl
import pytest

import reportgen

ROWS = [
    (name, step, 100 * size + step * 1.5) for size, name in enumerate("abc", 1) for step in (11, 12, 13, 14)
]
BY_STEP = sorted(ROWS, key=lambda row: row[1])


def lines(header, rows, error=0):
    return header + "\n" + "".join(f"{name},{step},{value + error}\n" for name, step, value in rows)


def truth_file(files, text):
    return {"truth_file": str(files.write("truth.csv", text))}


def errors(rows):
    return set((rows.predicted - rows.truth).tolist())


@pytest.mark.parametrize("key", ["unique_id,ds", "item_id,timestamp", "shop,slot"])
def test_columns_that_are_a_key_only_together_are_offered_as_the_id(files, key):
    truth, text = truth_file(files, lines(f"{key},y", BY_STEP)), lines(f"{key},yhat", ROWS, 2)
    assert files.error(text, **truth)["readings"] == [{"id": key}]
    assert errors(files.read(text, id=key, **truth)) == {2}


def test_the_parts_of_an_id_are_still_the_series_and_the_date(files):
    truth = truth_file(files, lines("unique_id,ds,y", BY_STEP))
    rows = files.read(lines("unique_id,ds,yhat", ROWS, 2), id="unique_id,ds", **truth)
    assert (rows.series.name, rows.dates.name, rows.ids[0]) == ("unique_id", "ds", "a | 11")


def test_a_line_number_that_agrees_proves_nothing(files):
    def numbered(rows):
        return [(f"{line},{name}", step, value) for line, (name, step, value) in enumerate(rows)]

    truth = truth_file(files, lines(",unique_id,ds,y", numbered(BY_STEP)))
    text = lines(",unique_id,ds,yhat", numbered(ROWS), 2)
    assert files.error(text, **truth)["readings"] == [{"id": "unique_id,ds"}]


def test_dates_match_however_they_are_stored(files):
    text = lines("unique_id,ds,yhat", [(name, f"2024-01-{day}", value) for name, day, value in ROWS], 2)
    path = files.folder / "truth.parquet"
    for rows, options in ((ROWS, {}), (BY_STEP, {"id": "unique_id,ds"})):
        typed = [(name, datetime(2024, 1, day), value) for name, day, value in rows]
        pl.DataFrame(typed, ["unique_id", "ds", "y"], orient="row").write_parquet(path)
        assert errors(files.read(text, truth_file=str(path), **options)) == {2}
    assert files.error(text, truth_file=str(path))["readings"] == [{"id": "unique_id,ds"}]


def test_another_order_without_a_key_is_refused(files):
    truth = truth_file(files, "region,label\nn,a\nn,b\ns,a\ns,b\n")
    text = "region,pred\nn,a\ns,b\nn,a\ns,b\n"
    error = files.error(text, **truth)
    assert (error["code"], error["column"]) == ("rows_differ", "region")
    assert files.read(text, feature=("region",), **truth).source.rows_read == 4
    assert files.read("region,pred\n0,a\n0,b\n1,a\n1,b\n", **truth).source.rows_read == 4


def test_an_id_is_found_in_any_column_of_a_wide_file(files):
    truth = truth_file(files, "id,y\n" + "".join(f"{n},{n * 1.5}\n" for n in range(9)))
    header = "".join(f"x{n}," for n in range(150)) + "id,yhat\n"
    text = header + "".join(f"{'0,' * 150}{n},{n * 1.5 + 2}\n" for n in reversed(range(9)))
    assert files.error(text, **truth)["readings"] == [{"id": "id"}]
    assert errors(files.read(text, id="id", **truth)) == {2}


def test_models_are_paired_by_several_columns(files):
    paths = [
        files.write(
            f"{error}.csv", lines("unique_id,ds,y,yhat", [(n, f"{s},{y}", y) for n, s, y in rows], error)
        )
        for rows, error in ((ROWS, 1), (BY_STEP, 2))
    ]
    assert [pair.pairing for pair in reportgen.compare(paths, id="unique_id,ds").data.pairs] == ["id"]
