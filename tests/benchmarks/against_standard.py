"""Classification intervals and tests beside the standard methods, on synthetic data.

    python -m tests.benchmarks.against_standard [--runs 200] [intervals] [tests] [folds] [grades]

intervals: coverage, that of a percentile bootstrap, and the median ratio of the two widths.
tests: false alarms and power, and those of a paired percentile bootstrap.
folds: the same for the corrected t-test and the ordinary one.
grades: the same for `grades_too_low` and a z-test with the linearised variance of O/E.
"""

import argparse
from collections import defaultdict
from unittest.mock import patch

import numpy as np
from msgspec.structs import replace
from scipy.stats import norm, ttest_1samp

from reportgen.contract.rows import Column
from reportgen.settings.analysis import AnalysisSettings
from reportgen.study.comparison import compare_models
from reportgen.study.evaluate import evaluate_predictions
from reportgen.tasks.classification.data import ClassificationData, Scores
from tests.benchmarks import coverage, false_alarms, percentile
from tests.study import rivals, samples

OF_TWO_CLASSES = (
    *("accuracy", "precision", "recall", "f1", "f1_macro", "kappa", "mcc", "roc_auc"),
    *("average_precision", "ks", "brier", "log_loss", "observed_expected", "calibration_slope", "ece"),
)
OF_MORE_CLASSES = ("accuracy", "f1_macro", "kappa", "mcc", "roc_auc_macro")
COMPARED = ("accuracy", "f1", "f1_macro", "roc_auc", "average_precision", "log_loss")


def undersampled(rng, n):
    """One row in 25 is positive. As many negatives are kept, each with a weight of 24."""
    data = samples.binary(rng, n, 0.5)
    odds = data.scores.by_class[1] / (1 - data.scores.by_class[1]) / 24
    scores = Scores("probability", {1: odds / (1 + odds)})
    return replace(data, scores=scores, predicted=(odds >= 0.1) * 1, weights=24.0 - 23 * data.truth)


def undersampled_rivals(rng, skills):
    models = rivals.binary(rng, 500, skills, 0.5)
    return {name: replace(model, weights=24.0 - 23 * model.truth) for name, model in models.items()}


def clustered_rivals(rng, skills):
    """100 subjects of 5 rows. A model's luck with a subject is shared by all its rows."""
    subject = np.repeat(np.arange(100), 5)
    models = {}
    for (name, model), skill in zip(rivals.binary(rng, 100, skills).items(), skills, strict=True):
        risk = model.scores.by_class[1][subject]
        evidence = np.log(risk / (1 - risk)) + 0.5 * skill * rng.standard_normal(500)
        models[name] = rivals.from_evidence(model.truth[subject], evidence, cluster=samples.column(subject))
    return models


SAMPLES = {
    "100 rows": (samples.binary, 100),
    "1,000 rows": (samples.binary, 1000),
    "4 classes, 200 rows": (lambda rng, n: samples.multiclass(rng, n, 4), 200),
    "Log-normal weights, 200 rows": (coverage.random_weights, 200),
    "Undersampled, 1,000 rows": (undersampled, 1000),
    "20 clusters of 25": (coverage.sites, 500),
}
PAIRS = {
    "100 rows": lambda rng, skills: rivals.binary(rng, 100, skills),
    "500 rows": lambda rng, skills: rivals.binary(rng, 500, skills),
    "Log-normal weights": lambda rng, skills: rivals.binary(
        rng, 500, skills, weights=rng.lognormal(0, 1, 500)
    ),
    "Undersampled": undersampled_rivals,
    "100 clusters of 5": clustered_rivals,
    "Unpaired": lambda rng, skills: {name: rivals.binary(rng, 500, skills)[name] for name in "ab"},
}


def print_table(corner, columns):
    """`columns` maps each heading to its cells, by the name of their row."""
    print(f"| {corner} | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for key in dict.fromkeys(key for cells in columns.values() for key in cells):
        print(f"| {key} | {' | '.join(cells.get(key, '') for cells in columns.values())} |")
    print(flush=True)


def interval_cells(make, rows, runs):
    rng = np.random.default_rng(0)
    large = replace(make(rng, 400_000), cluster=None)
    weights = np.ones(large.size) if large.weights is None else large.weights
    true, seen = percentile.metrics(large, weights[None]), defaultdict(list)
    for _ in range(runs):
        data = make(rng, rows)
        ours = evaluate_predictions(data, AnalysisSettings()).metrics
        draws = percentile.metrics(data, percentile.resampled_weights(rng, data))
        for key in OF_TWO_CLASSES if data.positive else OF_MORE_CLASSES:
            (low, high), own, [value] = percentile.limits(draws[key]), ours[key], true[key]
            if own.low is not None and high > low:
                ratio = (own.high - own.low) / (high - low)
                seen[key].append((own.low <= value <= own.high, low <= value <= high, ratio))
    cells = {}
    for key, outcomes in seen.items():
        held, held_by_bootstrap, ratios = np.transpose(outcomes)
        cells[f"`{key}`"] = f"{held.mean():.2f} ({held_by_bootstrap.mean():.2f}), {np.median(ratios):.2f}x"
    return cells


@patch("reportgen.tasks.classification.task.TASK", false_alarms.LIGHT)
def rejections(rng, models):
    """Returns, for each metric, whether our test and the bootstrap's say that the two models differ."""
    options = AnalysisSettings(require=tuple(f"diff.{key}<1" for key in COMPARED))
    [pair], (a, b) = compare_models(models, options).pairs, models.values()
    weights = percentile.resampled_weights(rng, a)
    of_a = percentile.metrics(a, weights)
    of_b = percentile.metrics(b, weights if pair.paired else percentile.resampled_weights(rng, b))
    named = {"accuracy": pair.mcnemar, "roc_auc": pair.delong}
    outcomes = []
    for key in COMPARED:
        gap, (low, high) = pair.differences[key], percentile.limits(of_a[key] - of_b[key])
        ours = named[key].p < 0.05 if named.get(key) else not gap.low <= 0 <= gap.high
        outcomes.append((ours, not low <= 0 <= high))
    return outcomes


def alarms_and_power(when_equal, when_different):
    (alarms, standard_alarms), (power, standard_power) = when_equal, when_different
    return f"{alarms:.2f} ({standard_alarms:.2f}); {power:.2f} ({standard_power:.2f})"


def comparison_cells(make, runs):
    rng = np.random.default_rng(0)
    equal, different = (
        np.mean([rejections(rng, make(rng, skills)) for _ in range(runs)], axis=0)
        for skills in ((1.5, 1.5), (1.5, 1.15))
    )
    return {
        f"`{key}`": alarms_and_power(*rates) for key, *rates in zip(COMPARED, equal, different, strict=True)
    }


@patch("reportgen.study.evaluate.measure_by", false_alarms.fold_values)
@patch("reportgen.tasks.classification.task.TASK", false_alarms.LIGHT)
def fold_rejections(rng, shifts):
    models = rivals.cross_validated(rng, 200, 5, shifts=shifts)
    unscored = {name: replace(model, scores=None) for name, model in models.items()}
    comparison = compare_models(unscored, AnalysisSettings(metric="accuracy"))
    a, b = (
        [fold.metrics["accuracy"].value for fold in own.folds.values()] for own in comparison.models.values()
    )
    return comparison.pairs[0].verdict.p < 0.05, ttest_1samp(np.subtract(a, b), 0).pvalue < 0.05


def grade_rejections(rng, understated):
    """Five grades of 2,000 loans each, with one good loan in 25 kept."""
    grade = np.arange(10_000) % 5
    risk = 0.004 * 2.0**grade * rng.uniform(0.7, 1.3, len(grade))
    default = rng.random(len(grade)) < understated * risk
    kept = default | (rng.random(len(grade)) < 1 / 25)
    grade, risk, default, weight = grade[kept], risk[kept], default[kept] * 1, 25.0 - 24 * default[kept]
    column = Column("grade", tuple("ABCDE"), grade)
    data = ClassificationData(
        ("0", "1"), default, None, Scores("probability", {1: risk}), 1, weights=weight, groups=(column,)
    )
    ours = evaluate_predictions(data, AnalysisSettings()).disparities["grade"].grades.too_low
    expected = np.bincount(grade, weight * risk)
    ratio = np.bincount(grade, weight * default) / expected
    se = np.sqrt(np.bincount(grade, (weight * (default - ratio[grade] * risk)) ** 2)) / expected
    return bool(ours), ((ratio - 1) > norm.isf(0.025 / 5) * se).any()


def one_cell(rejections_of, cases, runs):
    rng = np.random.default_rng(0)
    return alarms_and_power(
        *(np.mean([rejections_of(rng, case) for _ in range(runs)], axis=0) for case in cases)
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tables", nargs="*", default=["intervals", "tests", "folds", "grades"])
    parser.add_argument("--runs", type=int, default=200)
    options = parser.parse_args()
    tables, runs = options.tables, options.runs
    if "intervals" in tables:
        print_table("Metric", {name: interval_cells(*sample, runs) for name, sample in SAMPLES.items()})
    if "tests" in tables:
        print_table("Difference in", {name: comparison_cells(make, runs) for name, make in PAIRS.items()})
    if "folds" in tables:
        print("Corrected t-test:", one_cell(fold_rejections, [(0.4, 0.4), (0.55, 0.3)], runs))
    if "grades" in tables:
        print("Undersampled grades:", one_cell(grade_rejections, [1, 1.5], runs))


if __name__ == "__main__":
    main()
