"""How often each 95% interval holds the true value, on synthetic data.

    python -m tests.benchmarks.coverage [--runs 250] [WORD ...]

A scenario's true values are those of one very large sample of it. Each cell is the lowest coverage
among the metrics of that family. The last column is the share of runs whose report warns that its
intervals are rough. Words keep only the scenarios whose name holds one of them.
"""

import argparse
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
from msgspec.structs import replace

from reportgen.settings.analysis import AnalysisSettings
from reportgen.study.evaluate import evaluate_predictions
from reportgen.tasks.classification.data import Scores
from tests.study import samples

OPTIONS = AnalysisSettings(ordered=True, prevalence=0.05)
WARNINGS = {"rare_classes", "few_clusters", "few_effective_rows", "few_rows"}
FAMILIES = {
    "Shares": "accuracy precision recall specificity npv top_2_accuracy",
    "F1, J, ratios": "f1 g_mean youden_j lr_positive lr_negative diagnostic_odds_ratio",
    "Averages": "balanced_accuracy precision_macro f1_macro f1_weighted precision_weighted f1_samples",
    "MCC, kappa": "mcc kappa kappa_linear kappa_quadratic",
    "AUC, KS": "roc_auc roc_auc_macro roc_auc_weighted roc_auc_ovo ks",
    "AP": "average_precision average_precision_macro",
    "Losses": "brier log_loss brier_skill hamming_loss",
    "Calibration": "ece calibration_slope calibration_intercept observed_expected",
    "Contrasts": "baseline_gain precision_at_prevalence group_gap widest_gap impact_ratio",
}


def overconfident(rng, n):
    data = samples.binary(rng, n)
    score = data.scores.by_class[1]
    return replace(data, scores=Scores("probability", {1: score**2 / (score**2 + (1 - score) ** 2)}))


def labels_only(rng, n, classes):
    truth = rng.integers(classes, size=n)
    predicted = np.where(rng.random(n) < 0.7, truth, (truth + rng.geometric(0.3, n)) % classes)
    return samples.ClassificationData(samples.names(classes), truth, predicted)


def groups(rng, n):
    """Four groups that differ in how readily the model says yes."""
    data, codes = samples.binary(rng, n), rng.choice(4, n, p=[0.4, 0.3, 0.2, 0.1])
    predicted = (data.scores.by_class[1] >= np.array([0.3, 0.5, 0.5, 0.55])[codes]).astype(np.int8)
    return replace(data, predicted=predicted, scores=None, groups=(samples.column(codes),))


def random_weights(rng, n):
    return samples.binary(rng, n, weights=rng.lognormal(0, 1, n))


def case_control(rng, n):
    """Half of the rows are positive, and weights bring that down to one in eleven."""
    data = samples.binary(rng, n, 0.5)
    odds = data.scores.by_class[1] / (1 - data.scores.by_class[1]) / 10
    scores = Scores("probability", {1: odds / (1 + odds)})
    return replace(data, scores=scores, predicted=(odds >= 1).astype(np.int8), weights=10.0 - 9 * data.truth)


def copies(rng, n, make):
    subjects = np.repeat(np.arange(n // 5), 5)
    return replace(make(rng, n // 5).take(subjects), cluster=samples.column(subjects))


def sites(rng, n):
    """Clusters of 25 rows that differ in prevalence and in how well the model does."""
    site = np.arange(n) // 25
    truth = (rng.random(n) < rng.beta(2, 3, n // 25)[site]).astype(np.int8)
    evidence = rng.standard_normal(n) + rng.normal(1.5, 0.7, n // 25)[site] * (truth - 0.5)
    scores = Scores("probability", {1: 1 / (1 + np.exp(0.4 - 1.3 * evidence))})
    predicted = (scores.by_class[1] >= 0.5).astype(np.int8)
    return samples.ClassificationData(
        ("no", "yes"), truth, predicted, scores, 1, cluster=samples.column(site)
    )


LONG_TAIL = 1 / np.arange(1, 21) ** 1.3
SCENARIOS = {
    "2 classes": (partial(samples.binary, prevalence=0.5), (14, 50, 200, 2000)),
    "2 classes, 10% positive": (partial(samples.binary, prevalence=0.1), (50, 200, 2000)),
    "2 classes, near perfect": (partial(samples.binary, separation=4), (14, 50, 200, 2000)),
    "2 classes, overconfident": (overconfident, (50, 2000)),
    "4 classes": (partial(samples.multiclass, classes=4), (14, 50, 200, 2000)),
    "4 classes, near perfect": (partial(samples.multiclass, classes=4, separation=4), (50, 200)),
    "10 classes": (partial(samples.multiclass, classes=10), (50, 200, 2000)),
    "20 classes, long tail": (
        partial(samples.multiclass, classes=20, shares=LONG_TAIL / LONG_TAIL.sum()),
        (200, 2000),
    ),
    "40 classes": (partial(samples.multiclass, classes=40, separation=2.5), (800,)),
    "200 classes, labels only": (partial(labels_only, classes=200), (4000,)),
    "5 labels a row": (partial(samples.multilabel, classes=5), (50, 500)),
    "4 groups": (groups, (400, 2000)),
    "log-normal weights": (random_weights, (200, 2000)),
    "case-control weights": (case_control, (200, 2000)),
    "5 copies of each row": (partial(copies, make=samples.binary), (250, 2000)),
    "5 copies, 4 classes": (partial(copies, make=partial(samples.multiclass, classes=4)), (1000,)),
    "clusters of 25 rows": (sites, (200, 500, 2000)),
}


def estimates(result):
    found = result.metrics | {"baseline_gain": result.baseline.gain}
    if result.at_prevalence:
        found["precision_at_prevalence"] = result.at_prevalence.precision
    for disparity in result.disparities.values():
        last, widest = disparity.groups["c3"], disparity.gaps["fpr"].difference
        found |= {"group_gap": last.gaps["recall"], "impact_ratio": last.impact_ratio, "widest_gap": widest}
    return found


def coverage(name, runs):
    """For each size of a scenario: each metric's coverage, and the share of runs with a warning."""
    make, sizes = SCENARIOS[name]
    rng = np.random.default_rng(0)
    true = estimates(evaluate_predictions(replace(make(rng, 1_000_000), cluster=None), OPTIONS))
    for n in sizes:
        held, warned = defaultdict(list), []
        for _ in range(runs):
            result = evaluate_predictions(make(rng, n), OPTIONS)
            warned.append(any(finding.code in WARNINGS for finding in result.findings))
            for key, found in estimates(result).items():
                if found.low is not None:
                    held[key].append(found.low <= true[key].value <= found.high)
        # A metric that is seldom defined has too few runs to judge.
        yield n, {key: np.mean(hits) for key, hits in held.items() if len(hits) > runs / 2}, np.mean(warned)


def rows(name, runs, named):
    lines = []
    for n, covered, warned in coverage(name, runs):
        cells = []
        for keys in FAMILIES.values():
            lowest, key = min(
                ((covered[key], key) for key in keys.split() if key in covered), default=(0, "")
            )
            culprit = f" {key}" if named and lowest < 0.92 else ""
            cells.append(f"{lowest:.2f}{culprit}" if key else "")
        lines.append(f"| {name} | {n:,} | {' | '.join(cells)} | {warned:.0%} |")
    return "\n".join(lines)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--runs", type=int, default=250)
    parser.add_argument("--named", action="store_true", help="name the metric behind a low figure")
    options = parser.parse_args()
    names = [name for name in SCENARIOS if any(word in name for word in options.words or [""])]
    print(
        f"| Data | Rows | {' | '.join(FAMILIES)} | Warned |\n|---|{'--:|' * (len(FAMILIES) + 2)}", flush=True
    )
    with ProcessPoolExecutor() as pool:
        for table in pool.map(partial(rows, runs=options.runs, named=options.named), names):
            print(table, flush=True)


if __name__ == "__main__":
    main()
