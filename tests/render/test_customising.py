import re

import pytest
from pypdf import PdfReader

import reportgen
from tests import shapes
from tests.render import documents

BRIEF = {"profile": "brief"}


def folder_of(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    return str(folder)


@pytest.mark.parametrize(
    ("kind", "template"),
    [
        ("html", "{{ document.title }}: {{ document.author }}"),
        ("md", "{{ document.title | md }}: {{ document.author | md }}"),
        ("tex", "<< document.title | tex >>: << document.author | tex >>"),
    ],
)
def test_a_template_overrides_the_built_in_one(tmp_path, kind, template):
    templates = folder_of(tmp_path / "house", {f"report.{kind}.j2": template})
    [path, *_] = shapes.result("three").save(
        tmp_path / f"a.{kind}", templates=templates, author="R&D", **BRIEF
    )
    assert path.read_text().strip() == "Model evaluation report: R" + ("&amp;D" if kind == "html" else r"\&D")


@pytest.mark.parametrize(
    ("kind", "template"), [("html", "{{ nothing }}"), ("md", "{% if %}"), ("tex", "<< nothing.here >>")]
)
def test_a_mistake_in_a_template_is_told_plainly(tmp_path, kind, template):
    templates = folder_of(tmp_path / "house", {f"report.{kind}.j2": template})
    with pytest.raises(reportgen.InputError, match="template"):
        shapes.result("three").save(tmp_path / f"a.{kind}", templates=templates, **BRIEF)
    assert not (tmp_path / f"a.{kind}").exists()


def test_a_house_style_reaches_the_page_and_the_pdf(tmp_path):
    folder_of(tmp_path, {"house.css": 'h1::after { content: " for the board"; }'})
    paths = tmp_path / "a.html", tmp_path / "a.pdf"
    shapes.result("three").save(*paths, css=str(tmp_path / "house.css"), **BRIEF)
    assert "h1::after" in paths[0].read_text()
    assert "report for the board" in documents.pdf_text(paths[1])


def test_a_third_language_is_a_folder_and_falls_back_to_english(tmp_path):
    files = {
        "de/common.toml": 'decimal = "comma"\nlocale = "de-DE"\ntable = "Tabelle {number}"',
        "de/report.toml": 'title = "Prüfbericht"',
    }
    paths = [tmp_path / f"a.{kind}" for kind in ("html", "md", "docx", "tex")]
    shapes.result("three").save(*paths, lang="de", locales=folder_of(tmp_path / "words", files), **BRIEF)
    accuracy = f"{shapes.result('three').metrics['accuracy'].value:.2%}".replace(".", ",")
    for text in (paths[0].read_text("utf-8"), paths[1].read_text("utf-8"), documents.word_text(paths[2])):
        assert all(words in text for words in ("Prüfbericht", "Tabelle 1", "Summary", accuracy))
    assert "de-DE" in documents.word_part(paths[2], "word/styles.xml").find(".//{*}lang").attrib.values()
    assert r"\def\tablename{Tabelle}" in paths[3].read_text("utf-8")


@pytest.mark.parametrize(("variant", "claim"), [("pdf/a-2b", b"pdfaid"), ("pdf/ua-1", b"pdfuaid")])
def test_a_pdf_for_a_portal_declares_its_standard_and_is_under_1_mb(tmp_path, variant, claim):
    [path] = shapes.result("binary").save(tmp_path / "a.pdf", pdf_variant=variant, lang="id")
    reader = PdfReader(path)
    assert claim in reader.xmp_metadata.stream.get_data()
    assert ("/StructTreeRoot" if "ua" in variant else "/OutputIntents") in reader.root_object
    assert path.stat().st_size < 1_000_000


def test_the_template_in_the_manual_keeps_only_the_tables(tmp_path, examples):
    [template] = re.findall(
        r"```jinja\n(.*?)```", (examples.parent / "docs/formats.md").read_text("utf-8"), re.S
    )
    templates = folder_of(tmp_path / "house", {"report.md.j2": template})
    [path, *_] = shapes.result("three").save(tmp_path / "a.md", templates=templates, **BRIEF)
    page = documents.markdown_html(path.read_text("utf-8"))
    assert page.count("<table>") >= 3 and "<h2>" not in page
