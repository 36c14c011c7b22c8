"""How often each test says that equally good models differ, on synthetic data.

    python -m tests.benchmarks.false_alarms [--runs 500] [WORD ...]

Each cell is the share of runs with an alarm: a p below 0.05 after Holm's correction, in any pair, or a
95% interval of the first pair that leaves out zero. Words keep the scenarios whose name holds one.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from unittest.mock import patch

import numpy as np
from msgspec.structs import replace

from reportgen.settings.analysis import AnalysisSettings
from reportgen.study.comparison import compare_models
from reportgen.study.parts import measure_by
from reportgen.tasks.classification.task import TASK
from tests.study import rivals

TESTS = {"Verdict": "verdict", "McNemar": "mcnemar", "DeLong": "delong", "Corrected t": "corrected_t"}
INTERVALS = {
    "Accuracy": ("accuracy",),
    "F1": ("f1", "f1_macro"),
    "AUC": ("roc_auc", "roc_auc_macro"),
    "AP": ("average_precision", "average_precision_macro"),
    "Log loss": ("log_loss",),
}
# Gates are the way to ask for the differences that are not among the headline figures.
OPTIONS = AnalysisSettings(require=("diff.log_loss<1", "diff.average_precision_macro<1"))
BINARY_OPTIONS = AnalysisSettings(require=("diff.log_loss<1", "diff.average_precision<1"))


def apart(rng):
    return {"a": rivals.binary(rng, 200)["a"], "b": rivals.binary(rng, 300)["b"]}


SCENARIOS = {
    "2 classes, 20 rows": lambda rng: rivals.binary(rng, 20),
    "2 classes, 40 rows": lambda rng: rivals.binary(rng, 40),
    "2 classes, 500 rows": lambda rng: rivals.binary(rng, 500),
    "2% positives, 500 rows": lambda rng: rivals.binary(rng, 500, (2.5, 2.5), 0.02),
    "3 classes, 60 rows": lambda rng: rivals.multiclass(rng, 60, 3),
    "10 classes, 200 rows": lambda rng: rivals.multiclass(rng, 200, 10),
    "4 labels, 200 rows": lambda rng: rivals.multilabel(rng, 200, 4),
    "Weights, 300 rows": lambda rng: rivals.binary(rng, 300, weights=rng.lognormal(0, 1, 300)),
    "60 clusters of 5": lambda rng: rivals.clustered(rng, 60, 5),
    "5 models, 300 rows": lambda rng: rivals.binary(rng, 300, (1.5,) * 5),
    "Unpaired, 200 and 300 rows": apart,
    "5 folds, 200 rows": lambda rng: rivals.cross_validated(rng, 200, 5),
    "10 folds, 200 rows": lambda rng: rivals.cross_validated(rng, 200, 10),
    "5 folds x 3, by name": lambda rng: rivals.cross_validated(rng, 200, 5, 3),
    "5 folds x 3, by id": lambda rng: rivals.cross_validated(rng, 200, 5, 3, ids=True),
    "Truly different, 500 rows": lambda rng: rivals.binary(rng, 500, (1.5, 1.1)),
}


def fold_values(*arguments):
    with patch("reportgen.stats.bootstrap.DRAWS", 4):
        return measure_by(*arguments)


# No test uses the audit figures or a single fold's intervals, and those take most of the time.
LIGHT = replace(TASK, measure_in_full=TASK.measure, checks=[])


@patch("reportgen.study.evaluate.measure_by", fold_values)
@patch("reportgen.tasks.classification.task.TASK", LIGHT)
def alarms(scenario, run):
    """For each column: whether it raised an alarm, or NaN where it does not apply."""
    models = SCENARIOS[scenario](np.random.default_rng([list(SCENARIOS).index(scenario), run]))
    pairs = compare_models(models, OPTIONS if models["a"].positive is None else BINARY_OPTIONS).pairs
    found = []
    for field in TESTS.values():
        tests = [test for pair in pairs if (test := getattr(pair, field))]
        found.append(any(test.p_holm < 0.05 for test in tests) if tests else np.nan)
    for keys in INTERVALS.values():
        gap = next((pairs[0].differences[key] for key in keys if key in pairs[0].differences), None)
        found.append(np.nan if gap is None or gap.low is None else not gap.low <= 0 <= gap.high)
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--runs", type=int, default=500)
    given = parser.parse_args()
    print("| Scenario |", " | ".join([*TESTS, *INTERVALS]), "|")
    print("|---|" + "--:|" * (len(TESTS) + len(INTERVALS)))
    with ProcessPoolExecutor() as pool:
        for name in SCENARIOS:
            if not given.words or any(word in name for word in given.words):
                runs = np.array(list(pool.map(partial(alarms, name), range(given.runs), chunksize=25)), float)
                cells = ("–" if np.isnan(column).all() else f"{np.nanmean(column):.1%}" for column in runs.T)
                print(f"| {name} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
