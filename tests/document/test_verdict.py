"""The verdict under the title, and the marks on the figures that fail."""

from zipfile import ZipFile

import reportgen
from reportgen.document.build import build
from reportgen.document.model.blocks import Table
from tests import shapes
from tests.settings import presentation

DATA = shapes.labelled(["a", "b", "c"], 90)


def document(*gates, **options):
    return build(reportgen.evaluate(**DATA, require=list(gates)).data, presentation(**options))


def marked(built):
    tables = (block for block in built.blocks if isinstance(block, Table) and block.key != "requirements")
    return {
        (table.key, str(row[0].text), at)
        for table in tables
        for row in table.rows
        for at, cell in enumerate(row)
        if cell.failed and str(cell.text).startswith("✗")
    }


def test_only_the_figures_that_fail_are_named_and_marked():
    built = document("accuracy.low>=0.99", "recall[b]>=0.99", "f1_macro>=0.01")
    assert str(built.verdict.title) == "The results fail two of the three requirements"
    assert "Recall of “b”" in str(built.verdict.text) and "F1" not in str(built.verdict.text)
    assert marked(built) == {("headline", "Accuracy", 2), ("per-class", "b", 2)}


def test_a_pass_is_said_too_but_not_in_a_thesis_or_without_requirements():
    passed = document("accuracy>=0.01")
    assert (passed.verdict.severity, marked(passed)) == ("info", set())
    assert document().verdict is None and document("accuracy>=0.99", profile="thesis").verdict is None


def test_it_comes_first_in_every_format_and_leaves_exported_figures_alone(tmp_path):
    result = reportgen.evaluate(**DATA, require="accuracy>=0.99")
    paths = [tmp_path / f"a.{kind}" for kind in ("md", "tex", "docx")]
    result.save(*paths, profile="audit", sections="summary,gates")
    word = ZipFile(paths[2]).read("word/document.xml").decode()
    for text in (paths[0].read_text("utf-8"), paths[1].read_text("utf-8"), word):
        assert text.index("The requirement is not met") < text.index("Summary")
    assert "✗" not in str(result.table("headline"))
