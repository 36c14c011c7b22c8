"""What holds for every format at once."""

import re
from io import BytesIO
from zipfile import ZipFile

import pytest
from PIL import Image
from pypdf import PdfReader
from sklearn import metrics

from tests import shapes
from tests.render import documents

PAGES = ("html", "pdf", "docx", "tex", "md")
READERS = {
    "html": lambda path: documents.html_text(path.read_text("utf-8")),
    "pdf": documents.pdf_text,
    "docx": documents.word_text,
    "tex": lambda path: path.read_text("utf-8").replace("{,}", ",").replace("\\%", "%"),
    "md": lambda path: documents.html_text(documents.markdown_html(path.read_text("utf-8"))),
}


@pytest.fixture
def blank_pictures(monkeypatch):
    """Drawing takes most of the time, and other tests look at it."""
    file = BytesIO()
    Image.new("1", (9, 9)).save(file, "PNG")
    for module in ("reportgen.render.word.body", "reportgen.charts.draw"):
        monkeypatch.setattr(f"{module}.picture", lambda *_: file.getvalue())


def read(path):
    return READERS[path.suffix[1:]](path)


def everything_in(path):
    data = path.read_bytes()
    if path.suffix == ".pdf":
        reader = PdfReader(path)
        xmp = reader.xmp_metadata.stream.get_data() if reader.xmp_metadata else b""
        return data + xmp + f"{reader.metadata} {read(path)}".encode()
    if path.suffix in (".docx", ".xlsx"):
        with ZipFile(BytesIO(data)) as archive:
            return b"".join(map(archive.read, archive.namelist()))
    return data


def test_every_format_shows_the_same_numbers(tmp_path):
    data = shapes.SHAPES["three"]()
    paths = [tmp_path / f"a.{kind}" for kind in PAGES]
    shapes.result("three").save(*paths, tables=tmp_path / "tables", lang="id")
    shown = {path.suffix: set(re.findall(r"\d+,\d\d%|\b0,\d{3}\b", read(path))) for path in paths}
    assert len(shown[".html"]) > 50
    assert shown == dict.fromkeys(shown, shown[".html"])

    pair = data["y_true"], data["y_pred"]
    expected = [metrics.accuracy_score(*pair), *metrics.f1_score(*pair, average=None)]
    assert {f"{value:.2%}".replace(".", ",") for value in expected} <= shown[".html"]
    exported = re.findall(r"0\.\d+", (tmp_path / "tables/per-class.csv").read_text("utf-8"))
    percentages = {f"{float(value):.2%}".replace(".", ",") for value in exported}
    assert len(percentages) > 5 and percentages <= shown[".html"]


@pytest.mark.parametrize("result", [documents.special, documents.comparison])
@pytest.mark.parametrize(
    ("profile", "lang"), [("standard", "id"), ("audit", "en"), ("thesis", "en"), ("brief", "id")]
)
@pytest.mark.usefixtures("blank_pictures")
def test_each_profile_has_the_same_tables_in_each_format(tmp_path, result, profile, lang):
    paths = [tmp_path / f"a.{kind}" for kind in ("docx", "md", "tex")]
    result().save(*paths, tables=tmp_path / "tables", profile=profile, lang=lang)
    word, markdown, latex = map(read, paths)
    captions = [
        set(re.findall(r"^Tab(?:le|el) (\d+) [A-Z]", text, re.MULTILINE)) for text in (word, markdown)
    ]
    tables = re.findall(r"\\begin\{table\}.*\n\\caption.*\\label\{a:(.*?)\}", latex)
    assert captions[0] == captions[1] >= {str(number) for number in range(1, len(tables) + 1)} > set()
    assert set(tables) <= {path.stem for path in (tmp_path / "tables").iterdir()}


def test_the_same_result_gives_the_same_bytes(tmp_path, monkeypatch):
    def written(folder, now):
        monkeypatch.setattr("time.time", lambda: now)
        paths = [folder / f"a.{kind}" for kind in ("docx", "tex", "md")]
        files = shapes.result("three").save(*paths, tables=folder, table_format="xlsx", sections="classes")
        return [path.read_bytes() for path in files]

    assert written(tmp_path / "first", 1.7e9) == written(tmp_path / "second", 1.8e9)


@pytest.mark.parametrize(("command", "example"), [("report", "rimpang"), ("compare", "three-models")])
def test_anonymous_leaves_no_author_file_name_or_date_in_any_file(cli, examples, tmp_path, command, example):
    (tmp_path / "rahasia.csv").write_bytes((examples / f"{example}.csv").read_bytes())
    outputs = [part for kind in (*PAGES, "json") for part in ("-o", f"out/a.{kind}")]
    exports = ["--tables", "out/t", "--table-format", "xlsx", "--figures", "out/f", "--figure-format", "svg"]
    options = ["--author", "Penulisnya", "--profile", "audit", "--pdf-variant", "pdf/a-3b", "--anonymous"]
    options += ["--sections", "summary,findings,data,classes,provenance,methods"]
    assert cli(command, "rahasia.csv", *outputs, *exports, *options).status == 0
    files = [path for path in (tmp_path / "out").rglob("*") if path.is_file()]
    assert len(files) > 10
    for path in files:
        secrets = b"rahasia|Penulisnya" + b"|2023-11-14|November 2023|D:2023" * (path.suffix != ".json")
        assert not re.findall(secrets, everything_in(path)), path.name
