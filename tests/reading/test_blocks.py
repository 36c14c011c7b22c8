"""Long files are read a block at a time, and a column may change its type or its values between blocks."""

import numpy as np
import polars as pl
import pytest

from reportgen.reading.formats import delimited
from reportgen.reading.formats.inputs import Input
from reportgen.reading.formats.opening import open_tables
from reportgen.reading.values.features import feature_of
from reportgen.reading.values.scan import Scan
from reportgen.reading.values.stored import ColumnBuilder, StoredColumn
from reportgen.settings.reading import ReadOptions
from tests.reading.views import pairs


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 5000)


@pytest.mark.parametrize(
    "pieces",
    [
        [["a", "b"] * 5, ["c", "a", None] * 5],
        [[1, 2] * 5, list(range(300)) * 2, [7] * 4],
        [[1, 2] * 5, ["1", "x"] * 5],
        [[1, 2] * 5, [0.5, 1.5], [3] * 4],
        [list("abcdef") * 3, list("fedxyz") * 3, [2] * 4],
    ],
)
def test_joined_pieces_keep_every_cell(pieces):
    builder = ColumnBuilder()
    for piece in pieces:
        builder.add(StoredColumn.of(pl.Series(piece), like=builder.first))
    column, cells = builder.column(), [cell for piece in pieces for cell in piece]
    if column.values.dtype == pl.String:
        cells = [cell if cell is None else str(cell) for cell in cells]
    assert column.series.to_list() == cells
    assert column.codes is None or column.values.is_unique().all()


@pytest.mark.parametrize("row", [0, 400, 1249, 1250, 1251, 3999])
def test_a_row_that_is_too_long_is_refused_wherever_it_stands(files, small_blocks, row):
    lines = ["0,1", "1,1"] * 2000
    lines[row] = "1,1,1"
    error = files.error("\n".join(["y_true,y_pred", *lines, ""]))
    assert (error["code"], error["line"]) == ("ragged", row + 2)


@pytest.mark.parametrize("label", ["x^", "\nb"])
def test_a_block_may_open_with_anything(files, small_blocks, label):
    rows = files.read("y_true,y_pred\n" + f"{label},a\n" * 3000 + "a,a\n")
    assert pairs(rows) == {(label.strip(), "a"): 3000, ("a", "a"): 1}


def test_a_long_reply_without_an_answer_is_an_invalid_answer(files):
    rows = files.read(f"y_true,y_pred\na,So: a\nb,So: b\nb,So: a\na,{'hmm ' * 500}\n", extract=r"So: (\w)")
    assert rows.classes == ("a", "b")
    assert len(rows.invalid) == 1


@pytest.mark.parametrize(
    ("name", "low", "is_feature"),
    [
        ("account_no", 0, False),
        ("No Rekening", 0, False),
        ("phone", 8 * 10**9, False),
        ("no_of_visits", 0, True),
    ],
)
def test_serial_numbers_are_no_features(name, low, is_feature):
    assert (feature_of(name, pl.Series(low + 7 * np.arange(50)), asked=False) is not None) == is_feature


@pytest.mark.parametrize("passes", [[range(300), [0]], [[0], range(300)]])
def test_passes_over_few_and_over_many_columns_skip_the_same_rows(tmp_path, monkeypatch, passes):
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 50_000)
    lines = [",".join([f"{row}.5"] * 301) + "\n" * (1 + (row % 7 == 0)) for row in range(400)]
    path = tmp_path / "wide.csv"
    path.write_text(",".join(f"c{column}" for column in range(301)) + "\n" + "".join(lines))
    scan = Scan(open_tables(Input(str(path)), ReadOptions()))
    for columns in passes:
        scan.load(column + len(scan.loaded) for column in columns)
    expected = [row + 0.5 for row in range(400)]
    assert scan.column(0).series.to_list() == scan.column(300).series.to_list() == expected
