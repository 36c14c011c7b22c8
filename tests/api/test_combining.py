"""Several results as one document."""

import re
from pathlib import Path

import pytest
from pypdf import PdfReader

import reportgen
from reportgen.cli.app import run
from tests.render.documents import word_text

EXAMPLES = Path(__file__).parents[2] / "examples"
TRUTH = ["a", "b", "b", "a", "b"] * 8


def with_errors(count, truth=TRUTH, **options):
    flipped = [{"a": "b", "b": "a"}[label] for label in truth[:count]]
    return reportgen.evaluate(truth, flipped + truth[count:], metric="accuracy", **options)


def markdown(combined, folder, **options):
    combined.save(folder / "all.md", **options)
    return (folder / "all.md").read_text("utf-8")


@pytest.fixture(scope="module")
def mixed():
    prices = [float(value) for value in range(10, 50)]
    return {
        "Good": with_errors(4),
        "Poor": with_errors(10),
        "Elsewhere": with_errors(1, TRUTH[:30]),
        "Both": reportgen.compare({"x": with_errors(6), "y": with_errors(8)}, metric="accuracy"),
        "Prices": reportgen.evaluate(prices, [price * 1.1 for price in prices], task="regression"),
    }


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with_errors(4, require="accuracy>=0.8").save("good.json")
    with_errors(10, require="accuracy>=0.8").save("poor.json")
    return ["good.json", "poor.json"]


def test_a_chapter_numbers_throughout_and_says_each_thing_once(mixed, tmp_path):
    text = markdown(reportgen.combine(mixed, profile="thesis", chapter=4), tmp_path)
    assert re.findall(r"^## (4\.\d .*)", text, re.M) == [
        *(f"4.{number} {heading}" for number, heading in enumerate(mixed, 1)),
        "4.6 Overall summary",
    ]
    tables = re.findall(r"^\*\*Table 4\.(\d+)\*\*", text, re.M)
    assert tables == [str(number) for number in range(1, len(tables) + 1)]
    formulas = re.findall(r"^(.*) \\qquad \(4\.\d+\)$", text, re.M)
    assert len(formulas) == len(set(formulas)) > 5
    for once in ("## References", "Wilson, E. B.", "Accuracy is the", "Appendix: "):
        assert text.count(once) == 1, once


def test_a_paper_gives_all_its_formulas_in_one_section(mixed, tmp_path):
    text = markdown(reportgen.combine(mixed, profile="paper"), tmp_path)
    assert text.count("Evaluation metrics") == text.count(r"\text{Accuracy} =") == text.count("{RMSE} =") == 1


def test_explained_in_full_a_later_part_works_by_the_first_formula(tmp_path):
    combined = reportgen.combine([with_errors(4), with_errors(10)], profile="thesis", explain="full")
    text = markdown(combined, tmp_path)
    assert text.count(r"\qquad (1)") == 1 and text.count("Equation (1)") == 2
    assert "= 90.00%" in text and "= 75.00%" in text


def test_an_audit_explains_a_metric_in_the_first_part_that_has_it(tmp_path):
    parts = [with_errors(4), with_errors(10, positive="a"), with_errors(6, positive="a")]
    text = markdown(reportgen.combine(parts, profile="audit"), tmp_path)
    assert text.count("The share of all predictions that are right") == 1
    assert text.count("The share of the rows outside a class that the model leaves") == 1


def test_only_results_of_one_test_set_are_compared(mixed, tmp_path):
    combined = reportgen.combine(mixed)
    table = combined.table("experiments")
    assert table["Test set"] == ["A", "A", "B", "A", "C"]
    assert table["Accuracy"] == pytest.approx([0.9, 0.75, 29 / 30, 0.85, None])
    closing = markdown(combined, tmp_path).partition("Overall summary")[2]
    assert re.findall(r"\*\*([\d.]+%)\*\*", closing) == ["90.00%"]
    assert "The best result on accuracy is that of “Good”" in closing


def test_another_positive_class_is_not_compared(tmp_path):
    combined = reportgen.combine([with_errors(4, positive="a"), with_errors(10, positive="b")])
    assert "so they are not ranked" in markdown(combined, tmp_path)


@pytest.mark.parametrize("profile", ["standard", "audit", "thesis", "paper", "brief"])
@pytest.mark.parametrize("lang", ["en", "id"])
def test_every_link_has_one_target(mixed, profile, lang):
    page = reportgen.combine({name: mixed[name] for name in ("Good", "Both", "Prices")}).html(
        profile=profile, lang=lang
    )
    ids = re.findall(r'<(?:h\d|div|figure)[^>]* id="([^"]+)"', page)
    assert len(ids) == len(set(ids))
    assert set(re.findall(r'class="ref" href="#([^"]+)"', page)) <= set(ids)


def test_a_failed_gate_shows_even_without_its_section(saved, capsys):
    assert run(["combine", *saved, "--skip", "gates", "-o", "all.docx", "-o", "all.tex"]) == 1
    assert "poor.json: " in capsys.readouterr().err
    assert "“Evaluation 2” fails one of its requirements." in word_text(Path("all.docx"))


def test_an_audit_attaches_each_result_and_verify_refuses_its_pages(saved, capsys):
    run(["combine", *saved, "--profile", "audit", "--sections", "provenance", "-o", "all.pdf"])
    attached = PdfReader("all.pdf").attachments
    assert [attached[f"result-{n}.json"] for n in (1, 2)] == [[Path(name).read_bytes()] for name in saved]
    assert run(["verify", "all.pdf", str(EXAMPLES / "latihan.csv")]) == 2
    assert "its pages cannot be verified" in capsys.readouterr().err


def test_outputs_of_the_settings_file_are_left_alone(saved):
    Path("reportgen.toml").write_text('output = ["one.html"]\nbadge = "badge.svg"\n')
    run(["combine", *saved, "--sections", "summary"])
    assert {path.name for path in Path().glob("*.html")} == {"combined.html"}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["good.json"], "two or more"),
        (["good.json", "absent.json"], "absent.json"),
        (["good.json", str(EXAMPLES / "latihan.csv")], "not a saved result"),
        (["good.json", "poor.json", "--heading", "A"], "2 different headings"),
        (["good.json", "poor.json", "--heading", "A", "--heading", "A"], "2 different headings"),
        (["good.json", "poor.json", "-o", "all.md", "-o", "all.json"], "no JSON form"),
        (["good.json", "poor.json", "-o", "good.json"], "good.json"),
        (["good.json", "poor.json", "--skip", "nothing"], "no section"),
    ],
)
def test_bad_input_writes_nothing(saved, words, message, capsys):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert run(["combine", *words]) == 2
    assert message in capsys.readouterr().err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
