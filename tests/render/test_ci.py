import json
import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from sklearn.metrics import f1_score

import reportgen
from reportgen.render.ci import badge, flat_metrics, summary
from tests import shapes
from tests.settings import presentation
from tests.site.saving import evaluated

TRUTH = np.arange(200) % 2


def compared(names=("old", "new"), wrong=(60, 10), **options):
    guesses = [np.where(np.arange(200) < count, 1 - TRUTH, TRUTH) for count in wrong]
    return reportgen.compare(TRUTH, dict(zip(names, guesses, strict=True)), **options).data


def line(text, start):
    return next(row for row in text.splitlines() if row.startswith(start))


def badge_text(result, **options):
    return [
        node.text
        for node in ElementTree.fromstring(badge(result, presentation(**options))).findall(".//{*}text")
    ]


def test_the_summary_gives_changes_gates_and_findings():
    result = evaluated(wrong=90, require=("accuracy>=0.9", "recall>0.1")).data
    text = summary(result, evaluated(wrong=20).data, presentation())
    assert line(text, "| Accuracy").endswith("| **55.00%** | 48.08%–61.74% | 90.00% | −35.00 pp **worse** |")
    assert "1 of 2 failed" in text
    assert line(text, "- ✗").endswith("=0.9 (55.00%)")
    assert "baseline" in text.split("**Findings**")[1]


def test_a_change_within_the_noise_gets_no_verdict():
    text = summary(evaluated(wrong=18).data, evaluated(wrong=20).data, presentation(lang="id"))
    assert line(text, "| Akurasi").endswith("| 90,00% | +1,00 poin |")


def test_no_change_is_shown_against_another_test_set():
    text = summary(evaluated().data, evaluated(test_set=1).data, presentation())
    assert "same test set" in text
    assert "Change" not in text and " pp" not in text


def test_the_summary_of_a_comparison():
    text = summary(compared(), compared(("new", "gone"), (20, 0)), presentation())
    assert line(text, "| new").endswith("| 90.00% | +5.00 pp |")
    assert line(text, "| old").endswith("| – | – |")
    assert "“new” is ahead of “old”" in text
    assert "does not show" in summary(compared(wrong=(11, 10)), None, presentation())
    assert "no model of the same name" in summary(evaluated().data, compared(), presentation())


def test_names_stay_text():
    name = "a|b <img src=x> [c](d)\n# e"
    result = compared((name, "other"), (0, 50), tag=f"x={name}")
    text = summary(result, None, presentation())
    assert not re.search(r"(?<!\\)(<img|\[c)|^# e", text, re.M)
    assert {len(re.findall(r"(?<!\\)\|", row)) for row in text.splitlines() if row.startswith("|")} == {4}
    assert badge_text(result)[0].startswith("a|b <img src=x>")


@pytest.mark.parametrize("shape", shapes.SHAPES)
def test_every_shape_of_result(shape):
    result = shapes.result(shape).data
    numbers = json.loads(flat_metrics(result), parse_constant=pytest.fail)
    assert all(type(value) in (int, float) for value in numbers.values())
    # MLflow's rule for a metric's name.
    assert all(re.fullmatch(r"[\w.\- ]{1,250}", key) for key in numbers)
    # DVC reads a dot as nesting, so no number may also be a parent.
    assert not {key.rpartition(".")[0] for key in numbers} & numbers.keys()
    assert sum(key.endswith(".support") for key in numbers) == len(result.classes)
    for lang in ("en", "id"):
        assert len(summary(result, result, presentation(lang=lang))) < 4000
        assert len(badge_text(result, lang=lang)) == 2


def test_flat_metrics_hold_the_values():
    truth, guess = ["<=50K", ">=50K", "ok"] * 9, ["<=50K", "ok", "ok"] * 9
    result = reportgen.evaluate(truth, guess, by=["x"] * 27, require="accuracy>0.9").data
    numbers = json.loads(flat_metrics(result))
    assert numbers["f1_macro"] == pytest.approx(f1_score(truth, guess, average="macro"))
    assert numbers["accuracy_low"] < numbers["accuracy"] < numbers["accuracy_high"]
    assert (numbers["n"], numbers["class.ok.precision"], numbers["gates_failed"]) == (27, 0.5, 1)
    assert sorted(value for key, value in numbers.items() if re.match(r"class.*\.recall", key)) == [0, 1, 1]
    assert sum(key.startswith("class.") and key.endswith(".precision") for key in numbers) == 2
    both = json.loads(flat_metrics(compared()))
    assert (both["model.new.accuracy"], both["diff.old.new.accuracy"]) == pytest.approx((0.95, -0.25))


def test_the_badge_shows_the_metric_and_the_gates():
    assert badge_text(evaluated().data, metric="accuracy") == ["Accuracy", "90.00%"]
    assert badge_text(evaluated(metric="accuracy", require="mcc>0.9").data, lang="id") == [
        "Akurasi",
        "90,00% ✗",
    ]
    assert badge_text(compared(metric="error_rate", require="mcc>0.5")) == ["new · Error rate", "5.00% ✓"]


def test_the_badge_of_a_comparison_names_the_model_that_its_gates_judge():
    failed = compared(wrong=(10, 60), metric="accuracy", require="diff.accuracy>=0")
    assert badge_text(failed) == ["new · Accuracy", "70.00% ✗"]
    assert badge_text(compared(wrong=(10, 60), metric="accuracy")) == ["old · Accuracy", "95.00%"]


def test_the_command_writes_all_three(cli, examples):
    cli("report", examples / "screening.csv", "-o", "main.json")
    files = ("--summary", "summary.md", "--flat-metrics", "flat.json", "--badge", "badge.svg")
    outcome = cli("report", examples / "screening.csv", "-o", "new.json", "--baseline", "main.json", *files)
    assert outcome.status == 0
    assert "| 0.00 pp |" in Path("summary.md").read_text("utf-8")
    assert json.loads(Path("flat.json").read_text())["n"] == 1200
    assert Path("badge.svg").read_text("utf-8").startswith("<svg")
