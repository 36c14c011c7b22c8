"""Results that look alike, and must not be set against each other or worded alike."""

import numpy as np
import polars as pl
import pytest

import reportgen

STEPS = np.arange(1, 85)
TRUTH = np.sin(STEPS / 9) + 5


def codes(result):
    return {finding.code: finding.params.get("variant") for finding in result.data.findings}


@pytest.mark.parametrize(("ahead", "is_fair"), [(7, True), (1, False)])
def test_a_nearer_horizon_passes_no_gate_on_a_difference(tmp_path, ahead, is_fair):
    for name, steps, error in (("old", 7, 0.3), ("new", ahead, 0.1)):
        table = {"unique_id": "a", "ds": STEPS + 10, "cutoff": STEPS + 10 - steps, "y": TRUTH}
        pl.DataFrame(table | {"forecast": TRUTH + error * np.cos(STEPS)}).write_csv(tmp_path / f"{name}.csv")
    result = reportgen.compare([tmp_path / "old.csv", tmp_path / "new.csv"], require="diff.mae<=0")
    assert result.data.gates[0].passed is is_fair
    assert ("different_conditions" not in codes(result)) is is_fair


def test_results_with_and_without_ids_are_not_said_to_differ(examples, tmp_path):
    saved = [tmp_path / "plain.json", tmp_path / "keyed.json"]
    for path, column in zip(saved, (None, "id"), strict=True):
        reportgen.evaluate(examples / "screening.csv", id=column, name=path.stem).save(path)
    assert codes(reportgen.compare(saved))["different_test_sets"] == "ids"


def test_a_model_of_risks_has_no_f1_in_a_closing_table(examples, tmp_path):
    risks = reportgen.evaluate(examples / "credit.csv", truth="default", score="pd", sample="sample")
    labels = reportgen.evaluate(examples / "screening.csv")
    reportgen.combine({"Risks": risks, "Labels": labels}).save(tmp_path / "both.md")
    row = next(line for line in (tmp_path / "both.md").read_text("utf-8").splitlines() if "| Risks |" in line)
    assert "%" not in row and "| – |" in row


def test_a_ranking_has_worst_rows_but_no_wrong_ones_or_words(examples, tmp_path):
    options = {"plugin": str(examples / "ranking_plugin.py"), "pred": "score_neural"}
    reportgen.evaluate(examples / "search.csv", slices=True, mistakes=3, **options).save(tmp_path / "r.md")
    text = (tmp_path / "r.md").read_text("utf-8")
    assert "rows are among the worst" in text and "| Actual | Predicted |" in text
    assert "are wrong" not in text and "Bold marks" not in text
