"""The audit as it is handed in: its length, its footer and the result inside it."""

from hashlib import sha256
from pathlib import Path
from zipfile import ZipFile

import pytest
from pypdf import PdfReader

from tests import shapes

SHORT = {"profile": "audit", "sections": "summary,provenance"}


@pytest.mark.parametrize(("lang", "contents"), [("en", "Contents"), ("id", "Daftar Isi")])
def test_twelve_pages_that_each_name_the_attached_result(cli, examples, lang, contents):
    options = ["--by", "clinic", "--profile", "audit", "--lang", lang, "-o", "a.pdf", "-o", "a.json"]
    assert cli("report", examples / "screening.csv", *options).status == 0
    saved, reader = Path("a.json").read_bytes(), PdfReader("a.pdf")
    assert reader.attachments["result.json"] == [saved]
    pages = [page.extract_text() for page in reader.pages]
    assert len(pages) <= 12 and contents in pages[0]
    assert all(sha256(saved).hexdigest() in page and "Model: screening" in page for page in pages)


def test_reopening_is_told_and_keeps_the_hash(cli, examples):
    cli("report", examples / "rimpang.csv", "--profile", "audit", "-o", "a.json", "-o", "a.md")
    cli("report", "a.json", "--profile", "audit", "-o", "b.md", "-o", "b.docx")
    digest = sha256(Path("a.json").read_bytes()).hexdigest()
    first, again = (Path(name).read_text("utf-8") for name in ("a.md", "b.md"))
    assert digest in first and "not recomputed" not in first
    assert digest in again and "not recomputed" in again
    assert digest in ZipFile("b.docx").read("word/footer1.xml").decode()


@pytest.mark.parametrize(("variant", "attached"), [("pdf/a-2b", False), ("pdf/a-3b", True)])
def test_the_attachment_follows_the_variant(tmp_path, variant, attached):
    [path] = shapes.result("perfect").save(tmp_path / "a.pdf", pdf_variant=variant, **SHORT)
    reader = PdfReader(path)
    assert ("result.json" in reader.attachments) == attached
    assert ("PDF/A-2" in "".join(page.extract_text() for page in reader.pages)) != attached


def test_the_attachment_holds_no_unasked_row_and_no_hidden_name(cli):
    Path("bandung.csv").write_text("id,y_true,y_pred\nk1,a,a\nwitness,a,b\nk3,b,b\n")
    options = ["--id", "id", "--mistakes-file", "m.csv", "--anonymous", "--sections", "provenance"]
    assert cli("report", "bandung.csv", *options, "-o", "a.pdf").status == 0
    [attached] = PdfReader("a.pdf").attachments["result.json"]
    assert "witness" in Path("m.csv").read_text("utf-8")
    assert b"witness" not in attached and b"bandung" not in attached
