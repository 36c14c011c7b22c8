import csv
from io import StringIO

import openpyxl
import pytest
from PIL import Image
from pypdf import PdfReader
from sklearn.metrics import confusion_matrix, precision_score

import reportgen
from reportgen.render.spreadsheet import csv_bytes
from tests import shapes
from tests.render import documents

FORMULAS = ["=1+1", "+", "-2+3", "@SUM(A1)"]


def rows_of(path):
    return list(csv.reader(StringIO(path.read_text("utf-8-sig"))))


def sheet_of(path):
    return [list(row) for row in openpyxl.load_workbook(path).active.values]


@pytest.mark.parametrize("lang", ["en", "id"])
def test_tables_hold_plain_numbers_under_the_same_names_in_each_language(tmp_path, lang):
    data, result = shapes.SHAPES["three"](), shapes.result("three")
    result.save(tables=tmp_path, lang=lang)
    pair = data["y_true"], data["y_pred"]
    precisions = [float(row[1]) for row in rows_of(tmp_path / "per-class.csv")[1:4]]
    assert precisions == pytest.approx(precision_score(*pair, average=None), abs=1e-14)
    counts = [list(map(int, row[1:4])) for row in rows_of(tmp_path / "confusion-matrix.csv")[1:]]
    assert counts == confusion_matrix(*pair).tolist()
    shares = [list(map(float, row[1:])) for row in rows_of(tmp_path / "confusion-matrix-details.csv")[1:]]
    assert shares == pytest.approx(confusion_matrix(*pair, normalize="true"), abs=1e-14)
    header, first, *_ = rows_of(tmp_path / "headline.csv")
    accuracy = result.metrics["accuracy"]
    assert header[2].endswith("_low") and len(header) == 5
    assert list(map(float, first[1:4])) == [accuracy.value, accuracy.low, accuracy.high]


def test_a_workbook_shows_what_the_report_shows_and_keeps_the_exact_number(tmp_path):
    shapes.result("three").save(tables=tmp_path, table_format="xlsx", lang="id")
    cell = openpyxl.load_workbook(tmp_path / "headline.xlsx").active["B2"]
    assert cell.value == pytest.approx(shapes.result("three").metrics["accuracy"].value, abs=1e-15)
    assert cell.number_format == "0.00%"


def test_every_class_is_exported_when_the_page_shows_fewer(tmp_path):
    shapes.result("thousand").save(tables=tmp_path)
    assert set(shapes.result("thousand").classes) <= {row[0] for row in rows_of(tmp_path / "per-class.csv")}


def test_a_label_is_never_a_formula(tmp_path, program):
    result = reportgen.evaluate(**shapes.labelled(FORMULAS, 40))
    result.save(tables=tmp_path)
    result.save(tables=tmp_path, table_format="xlsx")
    [opened] = documents.converted(program("soffice"), "xlsx", tmp_path / "confusion-matrix.csv")
    for path in (opened, tmp_path / "confusion-matrix.xlsx"):
        assert not any(cell.data_type == "f" for row in openpyxl.load_workbook(path).active for cell in row)
    assert {name.removeprefix("'") for name in sheet_of(opened)[0][1:5]} == set(FORMULAS)
    assert set(sheet_of(tmp_path / "confusion-matrix.xlsx")[0][1:5]) == set(FORMULAS)


def test_csv_guards_only_what_a_spreadsheet_would_run():
    row = ["=A1", " =A1", "\tx", "+62", "+", "-1", "a,b", -0.5, None, float("nan"), 1200]
    assert csv_bytes([row]).decode() == "\ufeff'=A1,' =A1,'\tx,'+62,+,-1,\"a,b\",-0.5,,,1200\r\n"


def test_figures_come_as_300_dpi_png_svg_and_pdf_without_type_3_fonts(tmp_path):
    for kind in ("png", "svg", "pdf"):
        paths = shapes.result("binary").save(figures=tmp_path, figure_format=kind, sections="matrix,scores")
        assert {"confusion-matrix", "roc-curve"} <= {path.stem for path in paths}
    assert Image.open(tmp_path / "roc-curve.png").info["dpi"] == pytest.approx((300, 300), abs=0.01)
    assert "<svg" in (tmp_path / "roc-curve.svg").read_text()
    for path in paths:
        fonts = PdfReader(path).pages[0]["/Resources"]["/Font"].values()
        assert {font.get_object()["/Subtype"] for font in fonts} == {"/Type0"}


def test_a_gap_in_percentage_points_lies_inside_its_interval(tmp_path, examples):
    reportgen.evaluate(examples / "screening.csv", by="clinic").save(tables=tmp_path, lang="id")
    gaps = {row[0]: row for row in rows_of(tmp_path / "groups-1-gaps.csv")[1:]}
    assert all(float(low) < float(gap) < float(high) for *_, gap, low, high in gaps.values())
    for metric, scale in (("Akurasi", 100), ("AUC", 1)):
        _, _, highest, _, lowest, gap, *_ = gaps[metric]
        assert float(gap) == pytest.approx(scale * (float(highest) - float(lowest)))


@pytest.mark.parametrize("digits", [0, 2])
def test_exports_do_not_depend_on_how_numbers_are_printed(tmp_path, examples, digits):
    result = reportgen.evaluate(examples / "screening.csv", by="clinic", require="recall>=0.5")
    options = {"profile": "audit", "skip": "provenance"}
    exact = result.save(tables=tmp_path / "exact", digits=8, **options)
    rounded = result.save(tables=tmp_path / "rounded", digits=digits, **options)
    assert len(exact) > 15
    assert [rows_of(path) for path in exact] == [rows_of(path) for path in rounded]


def test_an_undefined_value_is_an_empty_cell(tmp_path):
    shapes.result("never-positive").save(tables=tmp_path)
    assert ["Precision", "", "", ""] in [row[:4] for row in rows_of(tmp_path / "headline.csv")]
