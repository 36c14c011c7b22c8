"""Times the Python API inside one process, after imports, and prints the seconds."""

import json
import statistics
import sys
import time
from pathlib import Path

import reportgen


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


def main(command, *arguments):
    reportgen.evaluate([0, 1], scores=[0.2, 0.7]).html()
    if command == "memory":
        from tests.benchmarks.inputs import binary

        truth, predicted, score = binary(int(arguments[0])).values()
        truth, predicted = truth.astype(int), predicted.astype(int)
        print(seconds(lambda: reportgen.evaluate(truth, predicted, scores=score)))
        print(seconds(lambda: scikit_learn(truth, predicted, score)))
    else:
        path, options = Path(arguments[0]), json.loads(arguments[1])
        call = reportgen.compare if command == "compare" else reportgen.evaluate
        print(seconds(lambda: call(path, **options).save()))


if __name__ == "__main__":
    main(*sys.argv[1:])
