"""Calibration, thresholds, operating points, gains and top-k, as the reader sees them."""

import re

import numpy as np
import pytest
from msgspec.structs import replace
from sklearn import metrics
from sklearn.calibration import calibration_curve

from reportgen.tasks.classification.data import ClassificationData, Scores
from tests.document.audited import audited, block, lines, rng, rows, sections, words
from tests.study import samples

BINARY = samples.binary(rng(), 600)
TRUTH, SCORE = BINARY.truth, BINARY.scores.by_class[1]
ASKED = {"cost_fp": 1.5, "cost_fn": 7, "min_recall": 0.9, "min_precision": 0.8, "prevalence": 0.02}


def scored(truth, score, kind="probability"):
    truth, score = np.array(truth), np.array(score, float)
    return ClassificationData(("no", "yes"), truth, (score >= 0.5) * 1, Scores(kind, {1: score}), 1)


def number(text):
    return float(text.replace(",", "").replace("−", "-").rstrip("%")) / (100 if "%" in text else 1)


@pytest.mark.parametrize(
    ("predictions", "expected"),
    [
        (BINARY, {"calibration", "thresholds", "points", "gains"}),
        (scored(TRUTH, SCORE * 9 - 4, "raw"), {"thresholds", "points", "gains"}),
        (samples.multiclass(rng(), 200, 4), {"calibration", "top-k"}),
        (samples.multilabel(rng(), 100, 3), set()),
        (samples.from_matrix([[5, 4], [1, 4]], 0), set()),
    ],
    ids=["probabilities", "raw", "multiclass", "multilabel", "labels"],
)
def test_sections_appear_when_the_data_allows(predictions, expected):
    optional = {"calibration", "thresholds", "points", "gains", "top-k"}
    assert set(sections(audited(predictions))) & optional == expected


def test_the_standard_report_has_only_what_was_asked_for():
    def extra(**options):
        usual = sections(audited(BINARY, profile="standard"))
        return [key for key in sections(audited(BINARY, profile="standard", **options)) if key not in usual]

    assert "points" not in sections(audited(BINARY, profile="standard"))
    assert extra(cost_fn=5) == extra(min_precision=0.5) == ["points"]
    assert extra(prevalence=0.1) == ["prevalence"]


@pytest.mark.parametrize("digits", [0, 2, 4])
@pytest.mark.parametrize("weighted", [False, True])
def test_worked_examples_check_out_from_their_printed_numbers(weighted, digits):
    random = rng(1)
    weights = {"weights": random.gamma(2, 0.7, 600)} if weighted else {}
    predictions = replace(BINARY, groups=(samples.column(random.integers(0, 3, 600)),), **weights)
    document = audited(
        predictions,
        digits=digits,
        explain="full",
        sections="calibration,thresholds,points,gains,groups",
        **ASKED,
    )
    worked = [line.split(" = ") for line in lines(document) if line.count(" = ") == 2 and "…" not in line]
    assert len(worked) == 8
    for name, working, answer in worked:
        python = re.sub(r"\|(.*?)\|", r"abs(\1)", working.translate(str.maketrans("×−", "*-", ",")))
        python = re.sub(r"([\d.]+)%", r"(\1 / 100)", python)
        step = 10 ** -len(answer.rstrip("%").partition(".")[2]) / (100 if "%" in answer else 1)
        assert abs(eval(python) - number(answer)) <= step / 2 + 1e-12, (name, working, answer)


def test_the_bins_are_those_of_scikit_learn():
    document = audited(BINARY)
    observed, stated = calibration_curve(TRUTH, SCORE, n_bins=10)
    table = rows(document, "calibration-bins")
    assert [number(row[2]) for row in table] == pytest.approx(stated, abs=5e-5)
    assert [number(row[3]) for row in table] == pytest.approx(observed, abs=5.1e-5)
    drawn = {own.kind: own for own in block(document, "reliability-diagram").chart.panels[0].series}
    assert drawn["points"].y == pytest.approx(observed)
    assert "10 bins of equal width" in words(document)


@pytest.mark.parametrize(
    ("stretch", "shift", "sentences"),
    [
        (1, 0, ["compatible with the ideal of 1", "compatible with the ideal of 0"]),
        (3, 0, ["vary more than the outcomes justify"]),
        (0.4, 0, ["more cautious"]),
        (1, 1.5, ["so the probabilities are too high overall", "expects more than it gets"]),
        (1, -1.5, ["so the probabilities are too low overall", "expects fewer than it gets"]),
    ],
)
def test_the_reading_follows_the_kind_of_miscalibration(stretch, shift, sentences):
    bent = 1 / (1 + np.exp(-stretch * np.log(SCORE / (1 - SCORE)) - shift))
    text = words(audited(scored(TRUTH, bent), sections="calibration", explain="full"))
    assert [sentence for sentence in sentences if sentence not in text] == []


@pytest.mark.parametrize("scale", [1, -37.7, 1e7])
def test_every_printed_threshold_gives_the_counts_beside_it(scale):
    score = SCORE * scale
    document = audited(scored(TRUTH, score, "probability" if scale == 1 else "raw"), **ASKED)
    printed = [row[1:4] for row in rows(document, "operating-points")] + rows(document, "threshold-table")
    assert len(printed) >= 13
    for threshold, tp, fp, *_ in printed:
        flagged = score >= number(threshold)
        assert (number(tp), number(fp)) == (TRUTH[flagged].sum(), (1 - TRUTH[flagged]).sum())


def test_operating_points_are_optimistic_in_both_languages():
    for lang, word in (("en", "optimistic"), ("id", "optimistis")):
        document = audited(BINARY, lang=lang, explain="none", sections="points")
        assert word in str(block(document, "operating-points").caption) and word in words(document)


def test_a_target_out_of_reach_and_a_cost_best_met_by_doing_nothing_are_told():
    document = audited(scored([0, 1, 0, 1, 0], [0.9, 0.8, 0.7, 0.2, 0.1]), min_precision=0.9, cost_fp=100)
    assert "Precision ≥ 90.00%. No threshold reaches this" in words(document)
    assert "never to predict the positive class" in words(document)


def test_precision_at_another_prevalence_follows_bayes_rule():
    document = audited(samples.from_matrix([[90, 10], [5, 95]], 0), prevalence=0.01)
    # 0.9 × 0.01 / (0.9 × 0.01 + 0.05 × 0.99), and 0.95 × 0.99 / (0.95 × 0.99 + 0.1 × 0.01)
    assert [row[3] for row in rows(document, "at-prevalence")] == ["15.38%", "99.89%"]


def test_deciles_add_up_and_end_at_everything():
    table = rows(audited(BINARY), "deciles")
    assert [number(row[2]) for row in table] == [60] * 10
    assert number(table[0][3]) == TRUTH[np.argsort(-SCORE)[:60]].sum()
    assert table[-1][6:] == ["100.00%", "100.00%", "0.000"]


def test_top_k_counts_are_those_of_scikit_learn():
    predictions = samples.multiclass(rng(), 300, 6, separation=1)
    scores = np.column_stack(list(predictions.scores.by_class.values()))
    hits = [metrics.top_k_accuracy_score(predictions.truth, scores, k=k, normalize=False) for k in (2, 3, 5)]
    table = rows(audited(predictions), "top-k-accuracy")
    assert [number(row[1]) for row in table] == hits
    assert [row[4] for row in table] == ["33.33%", "50.00%", "83.33%"]
