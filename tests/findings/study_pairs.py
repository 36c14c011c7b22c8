"""Findings about samples, training histories and comparisons."""

from functools import partial

import numpy as np
from msgspec.structs import replace

import reportgen
from reportgen.contract.rows import Column, Samples
from reportgen.settings.analysis import AnalysisSettings
from reportgen.study.comparison import compare_models
from reportgen.tasks.classification.data import Scores
from tests.findings.classification_pairs import HALVES, NOISE, RISKS, ROWS, SCORE, judged
from tests.study import rivals
from tests.study.samples import column, from_matrix

BLURRED = (SCORE + NOISE) / 2
NUMBERS = np.arange(ROWS)
A, B = rivals.binary(np.random.default_rng(0), 200).values()
BY_TRUTH = np.argsort(A.truth)
IDS = np.arange(200)


def sampled(kinds=("train", "test"), first=SCORE, second=SCORE, headline=1, ids=None, **options):
    """Alternate rows are in two samples, each with its own score."""
    samples = Samples(Column("sample", kinds, HALVES), kinds, headline)
    scores = Scores("probability", {1: np.where(HALVES, second, first)})
    return judged(replace(RISKS, samples=samples, scores=scores, ids=ids), **options)


def trained(loss, val_loss):
    return partial(reportgen.evaluate, A.truth, A.predicted, history={"loss": loss, "val_loss": val_loss})


def compared(a, b):
    return partial(compare_models, {"a": a, "b": b}, AnalysisSettings())


def in_folds(model, step):
    return replace(model, fold=column(IDS // step % 4))


def runs(column, **options):
    table = {"y_true": np.tile(A.truth, 2), "y_pred": np.append(A.predicted, B.predicted)}
    return partial(reportgen.compare, table | {column: np.repeat(["1", "3"], 200)}, **options)


def at_horizons(**horizons):
    table = {"period": IDS, "actual": np.sin(IDS / 9) + 5, "forecast": np.sin(IDS / 9 + 0.1) + 5}
    return lambda: reportgen.compare(
        {name: reportgen.evaluate(table, horizon=horizon) for name, horizon in horizons.items()}
    )


LATER = ("test", "later")
PAIRS = {
    "samples_overlap": (sampled(ids=5000 + NUMBERS // 2), sampled(ids=5000 + NUMBERS)),
    "ids_restart": (sampled(ids=NUMBERS // 2), sampled(ids=NUMBERS)),
    "training_sample": (sampled(headline=0), sampled(headline=1)),
    "overfitting": (sampled(second=BLURRED), sampled(first=BLURRED)),
    "decay": (sampled(LATER, second=BLURRED, headline=0), sampled(LATER, first=BLURRED, headline=0)),
    "scores_shifted": (sampled(second=SCORE**2), sampled(second=SCORE**1.1)),
    "sample_miscalibrated": (
        sampled(LATER, second=0.6 * SCORE, headline=0),
        sampled(first=0.6 * SCORE),
    ),
    "threshold_chosen_here": (sampled(threshold_from="test"), sampled(threshold_from="train")),
    "validation_loss_rose": (
        trained([0.9, 0.5, 0.3, 0.2, 0.1], [0.95, 0.6, 0.65, 0.75, 0.9]),
        trained([0.9, 0.5, 0.6, 0.7, 0.8], [0.95, 0.6, 0.65, 0.75, 0.9]),
    ),
    "training_diverged": (trained([0.9, 0.5, np.nan], [1, 0.6, 0.6]), trained([0.9, 0.5, 5], [1, 0.6, 0.6])),
    "chosen_on_test_data": (runs("depth", scenario="depth"), compared(A, B)),
    "different_truth": (
        compared(replace(A, ids=IDS), replace(B, ids=IDS, truth=np.roll(B.truth, 1))),
        compared(replace(A, ids=IDS), replace(B, ids=IDS)),
    ),
    "different_test_sets": (compared(A, B.take(slice(150))), compared(A, B)),
    "different_conditions": (at_horizons(a=1, b=7), at_horizons(a=7, b=7)),
    "pairing_assumed": (compared(A.take(BY_TRUTH), B.take(BY_TRUTH)), compared(A, B)),
    "no_rows_to_pair": (
        compared(from_matrix([[30, 5], [5, 30]]), from_matrix([[31, 4], [5, 30]])),
        compared(A, B),
    ),
    "metrics_disagree": (
        compared(from_matrix([[88, 2], [9, 1]]), from_matrix([[78, 12], [2, 8]])),
        compared(from_matrix([[88, 2], [1, 9]]), from_matrix([[78, 12], [2, 8]])),
    ),
    "identical_results": (compared(A, A), compared(A, B)),
    "no_fold_test": (compared(in_folds(A, 1), in_folds(B, 2)), compared(in_folds(A, 1), in_folds(B, 1))),
}
