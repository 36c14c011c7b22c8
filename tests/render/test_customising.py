import re

import numpy as np
import pytest
from jinja2.exceptions import SecurityError
from pypdf import PdfReader

import reportgen
from reportgen.render.templating import environment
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
    ("kind", "template"),
    [("html", "{{ nothing }}"), ("md", "{% if %}"), ("tex", "<< nothing.here >>"), ("html", "{{ 1 / 0 }}")],
)
def test_a_mistake_in_a_template_is_told_plainly(tmp_path, kind, template):
    templates = folder_of(tmp_path / "house", {f"report.{kind}.j2": template})
    with pytest.raises(reportgen.InputError, match="template"):
        shapes.result("three").save(tmp_path / f"a.{kind}", templates=templates, **BRIEF)
    assert not (tmp_path / f"a.{kind}").exists()


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("report.html.j2", ("report", "r.json", "-o", "a.html")),
        ("report.html.j2", ("report", "r.json", "-o", "a.pdf")),
        ("report.md.j2", ("report", "r.json", "-o", "a.md")),
        ("report.tex.j2", ("report", "r.json", "-o", "a.tex")),
        ("badge.svg.j2", ("report", "r.json", "-o", "a.json", "--badge", "a.svg")),
        ("site/page.html.j2", ("site", "r.json")),
    ],
)
def test_no_template_reaches_python(cli, tmp_path, name, arguments):
    reportgen.evaluate([0, 1, 1], [0, 1, 0]).save("r.json")
    reach = "cycler.__init__.__globals__"
    folder_of(tmp_path / "house", {name: f"<< {reach} >>" if "tex" in name else f"{{{{ {reach} }}}}"})
    status, _, err = cli(*arguments, "--templates", "house", "--profile", "brief")
    assert status == 2 and "unsafe" in err


def test_a_template_cannot_write_through_a_number_or_a_path(tmp_path):
    file = tmp_path / "made"
    for source in ("{{ number.tofile(name) }}", "{{ path.touch() }}"):
        with pytest.raises(SecurityError):
            environment().from_string(source).render(number=np.float64(1), path=file, name=str(file))
    assert not file.exists()


def test_a_style_sheet_is_never_run_as_a_template(tmp_path):
    templates = folder_of(tmp_path, {"report.css": "/* {{ 6 * 7 }} */"})
    assert "{{ 6 * 7 }}" in shapes.result("three").html(templates=templates, **BRIEF)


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
