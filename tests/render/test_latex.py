import re
from io import BytesIO

import pytest
from pypdf import PdfReader

from reportgen.language.catalogue import built_in_sentences
from reportgen.render.latex.characters import escaped
from tests import shapes
from tests.render import documents
from tests.render.documents import compiled


@pytest.fixture
def pdflatex(program):
    return program("pdflatex")


def faults(log):
    overfull = [width for width in re.findall(r"Overfull \\hbox \(([\d.]+)pt", log) if float(width) > 3]
    return overfull + re.findall("undefined|multiply defined|Missing character|too large|No font for", log)


@pytest.mark.parametrize("result", [documents.special, documents.comparison])
def test_it_compiles_in_a_plain_article_with_special_characters(tmp_path, pdflatex, result):
    result().save(tmp_path / "bab 4_a.tex", lang="id", profile="thesis", chapter=4)
    log, text = compiled(pdflatex, tmp_path, "bab 4_a")
    assert faults(log) == []
    assert "Tabel 4.1:" in text and "Gambar 4.1:" in text
    assert ("a&b 5%" if result is documents.special else "50% #2") in text


def test_it_takes_a_chapter_of_a_book_from_another_folder(tmp_path, pdflatex):
    shapes.result("binary").save(tmp_path / "parts/results.tex", profile="audit", chapter=5)
    packages = "amsmath,booktabs,graphicx,colortbl,hyperref"
    log, text = compiled(pdflatex, tmp_path, "parts/results", packages=packages, kind="report", size=12)
    assert faults(log) == []
    assert "Chapter 5" in text and "Figure 5.1:" in text and "shaded" in text


def test_long_tables_continue_and_long_names_wrap(tmp_path, pdflatex):
    shapes.result("sixty").save(tmp_path / "a.tex", sections="classes")
    shapes.result("long-names").save(tmp_path / "b.tex", sections="data,matrix,metrics,classes")
    log, text = compiled(pdflatex, tmp_path, r"a}\input{b")
    assert faults(log) == []
    assert "1 (continued)" in text and "shaded" not in text


def test_a_script_that_pdflatex_lacks_is_named_with_a_warning(tmp_path, pdflatex):
    shapes.result("non-latin").save(tmp_path / "a.tex", profile="brief")
    log, text = compiled(pdflatex, tmp_path, "a")
    assert "No font for U+6674" in log and "[U+6674]" in text


def test_every_character_of_the_reports_own_text_has_a_glyph(tmp_path, pdflatex):
    own = {c for lang in ("en", "id") for c in "".join(built_in_sentences(lang).values())}
    characters = "".join(sorted(own)) + "−×≥βΣλΛ“”ₑ²\u2009·√ éïçšß"
    assert r"\rgchar" not in escaped(characters)
    (tmp_path / "a.tex").write_text(r"\def\rgbreak{\hspace{0pt}}\raggedright " + escaped(characters), "utf-8")
    assert faults(compiled(pdflatex, tmp_path, "a")[0]) == []


def test_tables_are_booktabs_figures_are_vectors_and_commas_are_decimal(tmp_path):
    fragment, *figures = shapes.result("three").save(tmp_path / "a.tex", lang="id")
    source = fragment.read_text("utf-8")
    assert r"\toprule" in source and r"\hline" not in source and r"\documentclass" not in source
    assert set(re.findall(r"\\rgfigure\{(.*?)\}", source)) == {path.name for path in figures}
    assert not any(PdfReader(BytesIO(path.read_bytes())).pages[0].images for path in figures)
    maths = "".join(re.findall(r"\\begin\{align\*\}.*?\\end", source, re.DOTALL))
    assert re.search(r"\d\{,\}\d\d\\%", maths) and not re.search(r"\d,\d", maths)
