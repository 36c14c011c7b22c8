"""Prints the seconds that `evaluate` takes on arrays, and that scikit-learn takes for the same values."""

import statistics
import sys
import time
from functools import partial

import reportgen
from tests.benchmarks.inputs import binary


def seconds(call):
    """The median of three runs, or one run if that is slow."""
    times = []
    while len(times) < 3 and sum(times) < 10:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def scikit_learn(truth, predicted, score):
    from sklearn import metrics

    for of_labels in (
        metrics.confusion_matrix,
        metrics.classification_report,
        metrics.balanced_accuracy_score,
        metrics.matthews_corrcoef,
        metrics.cohen_kappa_score,
    ):
        of_labels(truth, predicted)
    for of_scores in (
        metrics.roc_auc_score,
        metrics.average_precision_score,
        metrics.brier_score_loss,
        metrics.log_loss,
    ):
        of_scores(truth, score)


if __name__ == "__main__":
    for rows in (100, int(sys.argv[1])):  # the first round loads the libraries of both
        truth, predicted, score = binary(rows).values()
        truth, predicted = truth.astype(int), predicted.astype(int)
        ours = seconds(partial(reportgen.evaluate, truth, predicted, scores=score))
        theirs = seconds(partial(scikit_learn, truth, predicted, score))
    print(ours, theirs)
