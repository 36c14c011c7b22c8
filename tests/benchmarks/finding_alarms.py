"""How often each finding about risks, groups and samples is raised where nothing is wrong.

    python -m tests.benchmarks.finding_alarms [--runs 1000] [WORD ...]

The data is synthetic: a calibrated model, groups assigned at random and samples of one population.
Words keep the scenarios whose name holds one.
"""

import argparse
from collections import Counter
from dataclasses import replace
from functools import partial

import numpy as np

from reportgen.predictions import Column, Samples
from reportgen.settings.analysis import AnalysisSettings
from reportgen.stats import bootstrap
from reportgen.study.comparison import compare_models
from reportgen.study.evaluate import evaluate_predictions
from tests.analysis import samples
from tests.analysis.comparison import rivals

KINDS = ("train", "validation", "test", "later")


def alone(rng, n, prevalence):
    return samples.binary(rng, n, prevalence, 1.0)


def in_groups(rng, n, prevalence):
    column = samples.column(rng.choice(5, n, p=[0.5, 0.25, 0.15, 0.08, 0.02]))
    return replace(alone(rng, n, prevalence), groups=(column,))


def in_grades(rng, n, prevalence):
    data = alone(rng, n, prevalence)
    score = data.scores.by_class[1]
    return replace(
        data, groups=(samples.column(np.digitize(score, np.quantile(score, np.arange(1, 7) / 7))),)
    )


def flat_grades(rng, n, prevalence):
    """Every grade has the same real risk: the hardest case in which none is out of order."""
    return replace(in_grades(rng, n, prevalence), truth=(rng.random(n) < prevalence).astype(np.int8))


def in_samples(rng, n, prevalence):
    column = Column("sample", KINDS, np.arange(4 * n) % 4)
    return replace(alone(rng, 4 * n, prevalence), samples=Samples(column, KINDS, 2))


OF_GROUPS = ("group_worse", "group_ranked_worse", "group_off_target", "low_impact_ratio")
SCENARIOS = {
    "One sample": (alone, ("miscalibrated",)),
    "Five groups": (in_groups, OF_GROUPS),
    "Seven grades": (in_grades, ("grades_too_low",)),
    "Seven grades of one risk": (flat_grades, ("grades_out_of_order",)),
    "Four samples": (in_samples, ("overfitting", "decay", "scores_shifted", "sample_miscalibrated")),
}
SIZES = ((200, 0.3), (1000, 0.3), (300, 0.05), (3000, 0.05))


def alarms(make, runs):
    rng, options = np.random.default_rng(0), AnalysisSettings(favourable="no")
    found = (evaluate_predictions(make(rng), options).findings for _ in range(runs))
    return Counter(code for findings in found for code in {finding.code for finding in findings})


def fold_gate_alarms(runs):
    """Of two equally good models, trained in each of five folds: how often a gate proves either better."""
    rng = np.random.default_rng(0)
    options = AnalysisSettings(require=("diff.accuracy.low>0", "diff.accuracy.high<0"))
    found = (compare_models(rivals.cross_validated(rng, 200, 5), options).gates for _ in range(runs))
    return sum(any(gate.passed for gate in gates) for gates in found)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--runs", type=int, default=1000)
    given = parser.parse_args()
    bootstrap.DRAWS = 20  # none of these findings uses a draw
    print("| Finding | Data |", " | ".join(f"{n:,} rows, {share:.0%} positive" for n, share in SIZES), "|")
    print("|---|---|" + "--:|" * len(SIZES))
    for name, (make, codes) in SCENARIOS.items():
        if not given.words or any(word in name for word in given.words):
            counts = [alarms(partial(make, n=n, prevalence=share), given.runs) for n, share in SIZES]
            for code in codes:
                cells = (f"{count[code] / given.runs:.1%}" for count in counts)
                print(f"| `{code}` | {name} |", " | ".join(cells), "|", flush=True)
    if not given.words or "folds" in given.words:
        print(f"\nGates on a limit, with folds: {fold_gate_alarms(given.runs) / given.runs:.1%}")


if __name__ == "__main__":
    main()
