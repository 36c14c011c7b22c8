from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

from reportgen.language.catalogue import built_in_sentences
from reportgen.results.base import Finding
from reportgen.settings.analysis import AnalysisSettings
from reportgen.study.checks import CHECKS as COMMON
from reportgen.study.evaluate import evaluate_predictions
from reportgen.tasks.classification.checks import CHECKS
from reportgen.tasks.classification.data import Scores
from tests.study import samples


def codes(data, **options):
    return [finding.code for finding in evaluate_predictions(data, AnalysisSettings(**options)).findings]


def calibrated_labels(rng, n, count):
    labels = [samples.binary(rng, n) for _ in range(count)]
    truth, predicted = (
        np.column_stack([getattr(own, side) for own in labels]) for side in ("truth", "predicted")
    )
    scores = Scores("probability", {code: own.scores.by_class[1] for code, own in enumerate(labels)})
    return samples.from_flags(truth.astype(np.uint8), predicted.astype(bool), scores)


@pytest.mark.parametrize("seed", range(5))
def test_a_healthy_model_has_none(seed):
    rng = np.random.default_rng(seed)
    for data in (
        samples.binary(rng, 2000),
        samples.multiclass(rng, 2000, 5),
        calibrated_labels(rng, 2000, 4),
    ):
        assert codes(data) == []


@pytest.mark.parametrize(
    "matrix, expected",
    [
        (
            [[9950, 0], [50, 0]],
            ["accuracy_paradox", "never_predicted", "no_better_than_baseline", "undefined_values"],
        ),
        ([[9940, 10], [40, 10]], ["accuracy_paradox"]),
        ([[9500, 450], [5, 45]], ["accuracy_undersells"]),
        ([[9945, 5], [5, 45]], ["imbalance"]),
        ([[4, 1], [4, 5]], ["no_better_than_baseline", "few_rows"]),
        ([[100, 0], [0, 100]], ["suspiciously_perfect"]),
        ([[200, 0], [0, 0]], ["single_class", "undefined_values"]),
        ([[90, 10, 1], [10, 90, 0], [0, 0, 0]], ["never_true"]),
        ([[90, 10, 0], [10, 90, 0], [0, 1, 2]], ["rare_classes", "imbalance"]),
    ],
)
def test_labels(matrix, expected):
    assert codes(samples.from_matrix(matrix, 1 if len(matrix) == 2 else None)) == expected


def test_scores():
    data = samples.binary(np.random.default_rng(0), 2000)
    score = data.scores.by_class[1]
    assert codes(replace(data, scores=Scores("raw", {1: -score}))) == ["auc_below_half"]
    assert codes(replace(data, scores=Scores("probability", {1: score**3}))) == ["miscalibrated"]
    assert codes(replace(data, predicted=None, scores=Scores("raw", {1: 0 * score}))) == ["auc_near_chance"]
    certain = np.where(np.arange(2000) < 2, 1 - data.truth, score)
    (finding,) = evaluate_predictions(
        replace(data, scores=Scores("probability", {1: certain})), AnalysisSettings()
    ).findings
    assert (finding.code, finding.params) == ("clipped_probabilities", {"count": 2})


def test_repeated_ids_unless_they_are_allowed_for():
    data = samples.binary(np.random.default_rng(0), 2000, ids=np.arange(2000) // 2)
    assert codes(data) == codes(replace(data, ids=data.ids.astype(str))) == ["repeated_ids"]
    assert codes(replace(data, ids=np.arange(2000).astype(str))) == []
    assert codes(replace(data, cluster=samples.column(data.ids))) == []
    assert codes(replace(data, fold=samples.column(np.arange(2000) % 2))) == []


def test_unusable_settings_and_the_readers_findings_take_their_place():
    data = samples.from_matrix([[90, 10], [10, 90]], findings=(Finding("from_reader", "warning"),))
    assert codes(data, cost_fp=2, prevalence=0.1) == ["from_reader", "no_thresholds", "no_prevalence"]


def test_every_declared_code_has_its_words_and_is_documented():
    declared = {code for check in (*COMMON, *CHECKS) for code in check.codes}
    root = Path(__file__).parents[3]
    assert declared == {key.split(".")[1] for key in built_in_sentences("en") if key.startswith("findings.")}
    assert [
        code for code in declared if f"`{code}`" not in (root / "docs/findings.md").read_text("utf-8")
    ] == []
