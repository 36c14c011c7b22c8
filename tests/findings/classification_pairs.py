"""Findings about a classifier's labels, scores, groups and settings."""

import numpy as np
from msgspec.structs import replace

from reportgen.results.source import Source
from reportgen.settings.analysis import AnalysisSettings
from reportgen.study.evaluate import evaluate_predictions
from reportgen.tasks.classification.data import Scores
from tests.study import samples

ROWS = 1500
HALVES = np.arange(ROWS) % 2
RISKS = samples.binary(np.random.default_rng(0), ROWS)
SCORE = RISKS.scores.by_class[1]
NOISE = np.random.default_rng(1).random(ROWS)
CLASSES = samples.multiclass(np.random.default_rng(0), 300, 3)
LABELS = (np.random.default_rng(0).random((ROWS, 2)) < 0.3).astype(np.uint8)
BY_HALF = {"groups": (samples.column(HALVES),)}
BY_GRADE = {"groups": (samples.column(np.digitize(SCORE, [0.1, 0.3, 0.6])),)}
SOUND = [[90, 10], [10, 90]]


def judged(rows, **options):
    return lambda: evaluate_predictions(rows, AnalysisSettings(**options))


def matrix(counts, **options):
    return judged(samples.from_matrix(counts, 1 if len(counts) == 2 else None), **options)


def risks(score=SCORE, **fields):
    return replace(RISKS, scores=Scores("probability", {1: score}), **fields)


def ranking(score):
    return replace(RISKS, predicted=None, scores=Scores("raw", {1: score}))


def class_scores(changed):
    return replace(CLASSES, scores=Scores("raw", CLASSES.scores.by_class | changed))


def label_risks(second):
    truth = np.column_stack([RISKS.truth, RISKS.truth]).astype(np.uint8)
    return samples.from_flags(truth, truth ^ LABELS, Scores("probability", {0: SCORE, 1: second}))


def worse_in_one_half(values, worse):
    return np.where(HALVES, worse, values)


PAIRS = {
    "single_class": (matrix([[190, 10], [0, 0]]), matrix([[190, 10], [0, 1]])),
    "accuracy_paradox": (matrix([[940, 10], [30, 20]]), matrix([[940, 10], [20, 30]])),
    "no_better_than_baseline": (matrix([[55, 45], [45, 55]]), matrix([[65, 35], [35, 65]])),
    "no_better_than_common_labels": (
        judged(samples.from_flags(LABELS, LABELS[::-1])),
        judged(samples.from_flags(LABELS, np.where(NOISE[:, None] < 0.3, LABELS[::-1], LABELS))),
    ),
    "accuracy_undersells": (matrix([[860, 90], [5, 45]]), matrix([[940, 10], [5, 45]])),
    "imbalance": (matrix([[390, 20], [10, 90]]), matrix([[370, 20], [10, 90]])),
    "suspiciously_perfect": (matrix([[100, 0], [0, 100]]), matrix([[99, 1], [0, 100]])),
    "never_predicted": (matrix([[100, 0], [100, 0]]), matrix([[100, 0], [99, 1]])),
    "never_true": (matrix([[90, 9, 1], [9, 90, 0], [0, 0, 0]]), matrix([[90, 9, 1], [9, 90, 0], [1, 0, 0]])),
    "rare_classes": (matrix([[190, 10], [2, 7]]), matrix([[190, 10], [2, 8]])),
    "few_rows": (matrix([[45, 5], [5, 44]]), matrix([[45, 5], [5, 45]])),
    "undefined_values": (matrix([[100, 0], [100, 0]]), matrix([[100, 0], [10, 90]])),
    "invalid_answers": (
        judged(replace(CLASSES, invalid=("?",), predicted=np.append(CLASSES.predicted[1:], 3), scores=None)),
        judged(CLASSES),
    ),
    "auc_below_half": (judged(ranking(-SCORE)), judged(ranking(SCORE))),
    "auc_near_chance": (judged(ranking(0 * SCORE)), judged(ranking(SCORE + 3 * NOISE))),
    "class_auc_below_half": (
        judged(class_scores({2: -CLASSES.scores.by_class[2]})),
        judged(class_scores({})),
    ),
    "left_out_of_auc": (
        judged(replace(class_scores({3: NOISE[:300]}), classes=samples.names(4))),
        judged(class_scores({})),
    ),
    "clipped_probabilities": (
        judged(risks(np.where(NOISE < 0.01, 1 - RISKS.truth, SCORE))),
        judged(risks(np.where(NOISE < 0.01, RISKS.truth, SCORE))),
    ),
    "miscalibrated": (judged(risks(0.7 * SCORE)), judged(risks(0.97 * SCORE))),
    "labels_miscalibrated": (judged(label_risks(0.7 * SCORE)), judged(label_risks(0.97 * SCORE))),
    "group_worse": (
        judged(risks(predicted=worse_in_one_half(RISKS.predicted, SCORE > 0.7) * 1, **BY_HALF)),
        judged(risks(**BY_HALF)),
    ),
    "group_ranked_worse": (
        judged(risks(worse_in_one_half(SCORE, (SCORE + NOISE) / 2), **BY_HALF)),
        judged(risks((SCORE + NOISE) / 2, **BY_HALF)),
    ),
    "group_off_target": (
        judged(risks(worse_in_one_half(SCORE, 0.6 * SCORE), **BY_HALF)),
        judged(risks(0.6 * SCORE, **BY_HALF)),
    ),
    "low_impact_ratio": (
        judged(risks(predicted=(worse_in_one_half(0.8, 0.5) > NOISE) * 1, **BY_HALF), favourable="yes"),
        judged(risks(predicted=(worse_in_one_half(0.8, 0.7) > NOISE) * 1, **BY_HALF), favourable="yes"),
    ),
    "grades_too_low": (judged(risks(0.7 * SCORE, **BY_GRADE)), judged(risks(SCORE**0.7, **BY_GRADE))),
    "grades_out_of_order": (judged(risks(1 - SCORE, **BY_GRADE)), judged(risks(**BY_GRADE))),
    "few_clusters": (
        judged(risks(cluster=samples.column(np.arange(ROWS) % 19))),
        judged(risks(cluster=samples.column(np.arange(ROWS) % 20))),
    ),
    "few_effective_rows": (judged(risks(weights=NOISE**60)), judged(risks(weights=NOISE))),
    "repeated_ids": (judged(risks(ids=np.arange(ROWS) // 2)), judged(risks(ids=np.arange(ROWS)))),
    "no_thresholds": (matrix(SOUND, cost_fp=2), judged(RISKS, cost_fp=2)),
    "no_prevalence": (judged(ranking(SCORE), prevalence=0.1), matrix(SOUND, prevalence=0.1)),
    "no_groups": (judged(RISKS, favourable="yes"), judged(risks(**BY_HALF), favourable="yes")),
    "no_impact_ratios": (
        judged(
            risks(SCORE / 2, predicted=0 * HALVES, source=Source(threshold=0.5), **BY_HALF), favourable="yes"
        ),
        judged(risks(**BY_HALF), favourable="yes"),
    ),
}
