"""The opening verdict and the closing summary of a combined document."""

import reportgen
from tests.document.written import labelled
from tests.render.documents import word_text


def test_the_closing_table_gives_macro_f1_where_there_is_no_positive_class(tmp_path):
    binary = reportgen.evaluate(*labelled("ab", 30, 0), positive="a")
    truth, predicted = labelled("abc", 20, 1)
    several = reportgen.compare(truth, {"A": predicted, "B": labelled("abc", 20, 2)[1]}, metric="accuracy")
    reportgen.combine({"Two": binary, "Three": several}, profile="thesis").save(tmp_path / "all.docx")
    closing = word_text(tmp_path / "all.docx").partition("Overall summary")[2].partition("Theoretical")[0]
    assert "Macro F1" in closing


def test_a_combined_pass_counts_the_concerns_of_its_parts(tmp_path):
    few = [reportgen.evaluate(*labelled("ab", 10, seed), require="accuracy>=0.1") for seed in range(2)]
    count = sum(finding.severity != "info" for result in few for finding in result.data.findings)
    reportgen.combine(few, profile="audit").save(tmp_path / "all.docx")
    text, said = (
        word_text(tmp_path / "all.docx"),
        f"still raised {['two', 'three', 'four'][count - 2]} concerns",
    )
    assert said in text.partition("This report covers")[0] and said in text.rpartition("Overall summary")[2]


def test_those_who_sign_the_whole_are_not_missing_from_a_parts_checklist(examples, tmp_path):
    signed = reportgen.evaluate(examples / "screening.csv", config=examples / "audit.toml")
    unsigned = reportgen.evaluate(*labelled("ab", 30, 0))
    reportgen.combine([signed, unsigned], profile="audit").save(tmp_path / "all.docx")
    assert word_text(tmp_path / "all.docx").count("Who is to sign\nSupplied") == 2
