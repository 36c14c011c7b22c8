"""The comparison report, from the command line and on data of every shape."""

import json
import re
from functools import cache
from html import unescape

import numpy as np
import pytest
from msgspec.structs import replace

from reportgen.document.build import build
from reportgen.document.model.blocks import Figure, Formula, Heading, Prose, Table, spans_of
from reportgen.document.model.math import linear
from reportgen.language.rich import Text
from reportgen.settings.analysis import AnalysisSettings
from reportgen.study.comparison import compare_models
from reportgen.tasks.classification.data import ClassificationData, Scores
from tests.settings import presentation
from tests.study import rivals
from tests.study.samples import column, from_matrix


def each(models, **fields):
    return {name: replace(model, **fields) for name, model in models.items()}


def labelled(truth, *predictions, positive=None):
    return {
        f"m{i}": ClassificationData(("no", "yes"), np.array(truth), np.array(own), None, positive)
        for i, own in enumerate(predictions)
    }


def mixed(rng):
    a, b, c = rivals.binary(rng, 80, (1, 2, 3)).values()
    return {
        "labels": replace(a, scores=None),
        "raw": replace(b, scores=Scores("raw", b.scores.by_class)),
        "part": c.take(slice(60)),
    }


SHAPES = {
    "binary": lambda rng: rivals.binary(rng, 300, (1, 2), groups=(column(np.arange(300) % 3),)),
    "seven": lambda rng: rivals.binary(rng, 100, np.linspace(1, 2, 7)),
    "three-classes": lambda rng: rivals.multiclass(rng, 90, 3, (1, 2, 2)),
    "thirty-classes": lambda rng: rivals.multiclass(rng, 300, 30),
    "multilabel": lambda rng: rivals.multilabel(rng, 100, 4),
    "scores-only": lambda rng: each(rivals.binary(rng, 100), predicted=None),
    "weighted": lambda rng: rivals.binary(rng, 100, weights=rng.gamma(2, 1, 100)),
    "clustered": lambda rng: rivals.clustered(rng, 30, 3),
    "repeated": lambda rng: rivals.cross_validated(rng, 60, 3, 2),
    "one-fold": lambda rng: rivals.binary(rng, 40, fold=column(np.zeros(40, int))),
    "leave-one-out": lambda rng: rivals.binary(rng, 8, fold=column(np.arange(8))),
    "mixed": mixed,
    "matrices": lambda rng: {
        "a": from_matrix([[5, 1], [2, 7]]),
        "b": from_matrix([[5, 1, 0], [2, 7, 1], [0, 1, 4]]),
    },
    "one-row": lambda rng: labelled([1], [1], [0]),
    "no-positives": lambda rng: labelled([0, 0, 0], [0, 0, 0], [0, 0, 0], [0, 0, 0], positive=1),
    "perfect": lambda rng: rivals.binary(rng, 60, (12, 12)),
}


@cache
def compared(shape, metric=None):
    return compare_models(SHAPES[shape](np.random.default_rng(0)), AnalysisSettings(metric=metric))


def prose(comparison, **options):
    blocks = build(comparison, presentation(**options)).blocks
    return " ".join(str(block.text) for block in blocks if isinstance(block, Prose))


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(
    ("lang", "profile"),
    [("en", "standard"), ("id", "thesis"), ("en", "audit"), ("id", "brief"), ("en", "paper")],
)
def test_every_table_and_figure_is_whole_and_referred_to(shape, lang, profile):
    blocks = build(compared(shape), presentation(lang=lang, profile=profile)).blocks
    shown = [block for block in blocks if isinstance(block, Table | Figure) and block.label]
    referred = {span.ref for block in blocks if isinstance(block, Prose) for span in block.text}
    assert len({block.key for block in shown}) == len(shown)
    assert {block.key for block in shown} <= referred
    assert not {block.key for block in shown} & {block.key for block in blocks if isinstance(block, Heading)}
    for table in (block for block in shown if isinstance(block, Table)):
        assert {sum(cell.span for cell in row) for row in (*table.header, *table.rows, *table.footer)} == {
            len(table.align)
        }
    said = [span.text for span in spans_of(blocks)]
    said += [block.alt + repr(block.chart) for block in blocks if isinstance(block, Figure)]
    said += [linear(line) for block in blocks if isinstance(block, Formula) for line in block.lines]
    assert not re.search(r"\{\w+(:[^}]*)?\}|\b(nan|inf)\b", " ".join(said), re.IGNORECASE)
    assert all(span.text != span.ref for span in spans_of(blocks) if span.ref)


@pytest.mark.parametrize("shape", SHAPES)
def test_without_intervals_nothing_speaks_of_them_or_of_tests(shape):
    blocks = build(
        compared(shape),
        presentation(profile="thesis", intervals="none", explain="none", skip="data,findings"),
    ).blocks
    said = " ".join(str(Text([*spans_of([block])])) for block in blocks)
    assert not re.findall(
        r".{0,40}(?:interval|\bp [=<]|Holm|shown to (?!beat|rank)|McNemar|t-test).{0,20}", said
    )


def test_a_thesis_tests_a_difference_in_f1():
    text = prose(compared("binary"), profile="thesis", sections="summary")
    assert "more than chance" in text and "Bayesian bootstrap (Rubin, 1981)" in text


def test_a_thesis_gives_cross_validated_models_one_test():
    text = prose(compared("repeated"), profile="thesis", skip="methods,best")
    assert "corrected t-test" in text and "McNemar" not in text and "DeLong's test" not in text


def test_page_one_names_the_leader_and_says_that_the_lead_is_real():
    text = prose(compared("binary"), sections="summary")
    assert "“b” leads on F1 score" in text
    assert "more than chance would explain" in text


def test_no_difference_shown_is_not_called_the_same():
    text = prose(compared("weighted"), sections="summary")
    assert "cannot tell the two apart" in text
    assert "does not make them equally good" in text


def test_the_range_of_a_loss_is_read_the_right_way_round():
    comparison = compared("weighted", "log_loss")
    leader = comparison.ranking[0]
    gap = comparison.pairs[0].turned(comparison.pairs[0].differences["log_loss"], leader)
    assert f"as much as {-gap.low:.3f} better, or {gap.high:.3f} worse" in prose(
        comparison, sections="summary"
    )


def test_the_rows_fixed_and_broken_are_counted_from_the_leaders_side():
    a, b = (own.predicted == own.truth for own in SHAPES["binary"](np.random.default_rng(0)).values())
    sentence = f"from “a” to “b” would fix {np.sum(b & ~a)} rows and break {np.sum(a & ~b)}."
    assert sentence in prose(compared("binary"), sections="tests")


def saved(path):
    return json.loads(path.read_text())


def test_the_example_compares_three_models_over_five_folds(cli, examples, tmp_path):
    outcome = cli(
        "compare",
        examples / "three-models.csv",
        "--fold",
        "fold",
        "--id",
        "id",
        "-o",
        "c.json",
        "-o",
        "c.html",
    )
    assert outcome.status == 0
    result = saved(tmp_path / "c.json")
    assert [len(model["folds"]) for model in result["models"].values()] == [5, 5, 5]
    assert [(pair["pairing"], pair["verdict"]["test"]) for pair in result["pairs"]] == [
        ("table", "corrected_t")
    ] * 3
    assert "McNemar's test" in unescape((tmp_path / "c.html").read_text())


def test_a_gate_fails_a_model_that_is_worse_than_the_saved_one(cli, examples):
    data = examples / "three-models.csv"
    for name in ("svm", "knn"):
        assert cli("report", data, "--pred", f"pred_{name}", "--name", name, "-o", f"{name}.json").status == 0
    gate = ("--require", "diff.f1>=-0.01", "-o", "c.json")
    assert cli("compare", "svm.json", "knn.json", *gate).status == 1
    assert cli("compare", "knn.json", "svm.json", *gate).status == 0


def test_columns_of_one_sorted_table_need_no_assumption_but_two_files_do(cli, tmp_path):
    rows = [
        f"{truth},{truth if i % 3 else 'a'},{truth if i % 4 else 'c'}"
        for i, truth in enumerate("b" * 9 + "a" * 9)
    ]
    (tmp_path / "both.csv").write_text("\n".join(["y_true,pred_x,pred_y", *rows]))
    for index in (1, 2):
        (tmp_path / f"{index}.csv").write_text(
            "\n".join(["y_true,y_pred", *(f"{row[0]},{row.split(',')[index]}" for row in rows)])
        )
    for files, pairing in ((["both.csv"], "table"), (["1.csv", "2.csv"], "assumed")):
        assert cli("compare", *files, "-o", "c.json").status == 0
        assert saved(tmp_path / "c.json")["pairs"][0]["pairing"] == pairing


def test_scores_without_a_chosen_threshold_are_ranked_by_auc(cli, tmp_path):
    (tmp_path / "s.csv").write_text("y_true,one,two\n0,0.1,0.3\n1,0.8,0.4\n0,0.6,0.2\n1,0.7,0.9\n")
    for options, metric in (((), "roc_auc"), (("--threshold", "0.4"), "f1")):
        assert (
            cli("compare", "s.csv", "--score", "one", "--score", "two", *options, "-o", "c.json").status == 0
        )
        assert saved(tmp_path / "c.json")["metric"] == metric


def test_a_report_with_folds_has_a_row_for_each_and_their_summary():
    model = compared("repeated").models["a"]
    blocks = build(model, presentation(sections="folds")).blocks
    (table,) = (block for block in blocks if isinstance(block, Table))
    accuracies = [row[2].value for row in table.rows]
    assert len(accuracies) == 6
    expected = [np.mean(accuracies), np.std(accuracies, ddof=1), model.metrics["accuracy"].value]
    assert [row[2].value for row in table.footer] == pytest.approx(expected)
    assert "show 2 repeats" in prose(model, sections="folds")


def test_two_fold_columns_are_joined_and_show_the_repeats(cli, tmp_path):
    rows = [f"{repeat},{i % 3},{i % 2},{i // 2 % 2}" for repeat in (1, 2) for i in range(12)]
    (tmp_path / "cv.csv").write_text("\n".join(["repeat,fold,y_true,y_pred", *rows]))
    assert cli("report", "cv.csv", "--fold", "repeat,fold", "-o", "cv.json").status == 0
    result = saved(tmp_path / "cv.json")
    assert (len(result["folds"]), result["fold_summary"]["repeats"], result["effective_n"]) == (6, 2, 12)


def test_long_names_that_differ_in_the_middle_stay_apart_in_a_table():
    names = [f"{'x' * 30}_{part}_{'y' * 30}" for part in ("svm", "knn")]
    models = dict(zip(names, SHAPES["binary"](np.random.default_rng(0)).values(), strict=True))
    blocks = build(compare_models(models, AnalysisSettings()), presentation(sections="summary")).blocks
    (table,) = (block for block in blocks if isinstance(block, Table))
    assert len({str(row[0].text) for row in table.rows}) == 2
