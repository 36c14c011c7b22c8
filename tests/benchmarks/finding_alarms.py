"""False alarms and power of the findings about classifiers and training, beside a standard test's.

    python -m tests.benchmarks.finding_alarms [--runs 100] [--rows 1000] [WORD ...]

The data is synthetic. Words keep the scenarios whose code holds one; `folds` measures the gates on folds.
"""

import argparse
from collections.abc import Callable
from functools import lru_cache, partial
from itertools import combinations
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from scipy import stats
from scipy.special import expit, logit, ndtr

from reportgen.contract.rows import Column, Dates, Samples
from reportgen.results.training import Curves, History
from reportgen.settings.analysis import AnalysisSettings
from reportgen.stats import bootstrap
from reportgen.study.comparison import compare_models
from reportgen.study.evaluate import evaluate_predictions
from reportgen.study.training import interpreted
from reportgen.tasks.classification.data import ClassificationData, Scores
from tests.benchmarks.wald import Wald
from tests.study import rivals, samples

DESIGNS = ("plain", "weights", "clusters")
CLUSTER_ROWS, CORRELATION = 4, 0.5
KINDS = ("train", "test", "later")
GROUPS, GRADES, LABELS, DAYS = 4, 5, 3, 4
# Four metrics of each group are tested, all but O/E on one side, and the standard tests allow for as many.
GROUP_TESTS = 4 * GROUPS


class Draw:
    """A calibrated model with an AUC near 0.8 and a third of rows positive. Scenarios alter it."""

    def __init__(self, rng, n, design):
        self.rng, self.n = rng, n
        self.subject = np.arange(n) // (CLUSTER_ROWS if design == "clusters" else 1)
        self.fields = {
            "weights": rng.lognormal(0, 0.7, n) if design == "weights" else None,
            "cluster": Column("subject", (), self.subject) if design == "clusters" else None,
        }
        self.evidence = self.noise()
        self.risk = expit(1.5 * self.evidence - 1)
        self.truth = self.outcomes(self.risk)

    def noise(self):
        shared, single = self.rng.standard_normal((2, self.n))
        return np.sqrt(CORRELATION) * shared[self.subject] + np.sqrt(1 - CORRELATION) * single

    def outcomes(self, risk):
        return (ndtr(self.noise()) < risk).astype(np.int8)

    def blurred(self, correlation):
        """Risks with the same distribution, which follow the real ones less closely."""
        return expit(1.5 * (correlation * self.evidence + np.sqrt(1 - correlation**2) * self.noise()) - 1)

    def rows(self, score, truth=None, **fields):
        truth, scores = self.truth if truth is None else truth, Scores("probability", {1: score})
        return ClassificationData(
            ("no", "yes"), truth, (score >= 0.5) * 1, scores, 1, **self.fields, **fields
        )


def answers(draw, gain):
    """Labels whose accuracy is `gain` above that of always answering "no"."""
    truth = draw.outcomes(0.3)
    flagged = ndtr(draw.noise()) < np.where(truth, (0.14 + gain) / 0.3, 0.2)
    return replace(draw.rows(flagged * 1.0, truth), scores=None)


def ranking(draw, correlation):
    return replace(draw.rows(draw.risk), predicted=None, scores=Scores("raw", {1: draw.blurred(correlation)}))


def three_classes(draw, separation):
    truth = (3 * ndtr(draw.noise())).astype(np.int8)
    scores = {code: draw.noise() + (separation, 1, 1)[code] * (truth == code) for code in range(3)}
    predicted = np.argmax([*scores.values()], axis=0)
    return ClassificationData(samples.names(3), truth, predicted, Scores("raw", scores), **draw.fields)


def risks(draw, ratio=1, slope=1):
    return draw.rows(expit(logit(draw.risk) / slope) / ratio)


def labels(draw, ratio):
    true_risks = [draw.blurred(0) for _ in range(LABELS)]
    truth = np.column_stack([draw.outcomes(risk) for risk in true_risks]).astype(np.uint8)
    scores = dict(enumerate([true_risks[0] / ratio, *true_risks[1:]]))
    predicted = np.column_stack([*scores.values()]) >= 0.5
    return samples.from_flags(truth, predicted, Scores("probability", scores), **draw.fields)


def groups(draw, correlation=1, ratio=1, cut=0.5):
    """The first of four groups has the fault."""
    group = draw.subject % GROUPS
    score = np.where(group == 0, draw.blurred(correlation) / ratio, draw.risk)
    predicted = np.where(group == 0, score * ratio >= cut, draw.risk >= 0.5) * 1
    return replace(draw.rows(score, groups=(samples.column(group),)), predicted=predicted)


def impact(draw, ratio):
    group = draw.subject % 2
    predicted = draw.outcomes(np.where(group, 0.6, 0.6 * ratio))
    return replace(draw.rows(draw.risk, groups=(samples.column(group),)), predicted=predicted, scores=None)


def grades(draw, ratio=1, rates=None):
    grade = (GRADES * ndtr(draw.evidence)).astype(int)
    truth = None if rates is None else draw.outcomes(np.array(rates)[grade])
    return draw.rows(draw.risk / ratio, truth, groups=(samples.column(grade),))


def in_samples(draw, faulty=(), correlation=1, ratio=1, shift=0):
    """Training, test and later samples, of which those numbered in `faulty` have the fault."""
    sample = draw.subject % len(KINDS)
    changed = expit(logit(draw.blurred(correlation)) + shift) / ratio
    score = np.where(np.isin(sample, faulty), changed, draw.risk)
    return draw.rows(score, samples=Samples(Column("sample", KINDS, sample), KINDS, 1))


def in_days(draw, shift=0):
    """Four days, of which the first two are the reference. The scores of the last are shifted."""
    day = draw.subject % DAYS
    times = (np.datetime64("2026-01-01") + day).astype("datetime64[s]")
    score = expit(logit(draw.risk) + shift * (day == DAYS - 1))
    return draw.rows(score, dates=Dates("day", times, asked=True, period="day"))


# The standard tests: two-sided at 5%, counted in the finding's direction, with Bonferroni's correction.


def beats_baseline(test):
    right, baseline = test.rows.truth == test.rows.predicted, test.rows.truth == 0
    return test.above(test.mean(right * 1.0 - baseline))


def beats_chance(test):
    return test.above(test.auc(), 0.5)


def reversed_class(test):
    aucs = [test.auc(truth=test.rows.truth == code, score=score) for code, score in test.scores.items()]
    return any(test.above(-auc, -0.5, tests=len(aucs)) for auc in aucs)


def miscalibrated(test):
    return test.differs(test.observed_expected(), 1, tests=2) or test.differs(test.slope(), 1, tests=2)


def miscalibrated_label(test):
    truth = samples.flags(test.rows, test.rows.truth)
    ratios = [test.ratio(truth[:, code], score) for code, score in test.scores.items()]
    return any(test.differs(ratio, 1, tests=LABELS) for ratio in ratios)


def group_gaps(test, measure):
    members = [test.rows.groups[0].codes == code for code in range(GROUPS)]
    return [measure(~inside) - measure(inside) for inside in members]


def worse_recall(test):
    truth, predicted = test.rows.truth, test.rows.predicted
    gaps = group_gaps(test, lambda inside: test.mean(predicted, inside & (truth == 1)))
    return any(test.above(gap, tests=GROUP_TESTS / 2) for gap in gaps)


def worse_auc(test):
    return any(test.above(gap, tests=GROUP_TESTS / 2) for gap in group_gaps(test, test.auc))


def other_ratio(test):
    return any(test.differs(gap, tests=GROUP_TESTS) for gap in group_gaps(test, test.observed_expected))


def under_four_fifths(test):
    low, high = (test.mean(test.rows.predicted, test.rows.groups[0].codes == code) for code in (0, 1))
    return test.above(0.8 * high - low)


def underestimated_grade(test):
    ratios = [test.observed_expected(test.rows.groups[0].codes == code) for code in range(GRADES)]
    return any(test.above(ratio, 1, tests=GRADES) for ratio in ratios)


def swapped_grades(test):
    rates = [test.mean(test.rows.truth, test.rows.groups[0].codes == code) for code in range(GRADES)]
    pairs = [*combinations(rates, 2)]
    return any(test.above(safer - riskier, tests=len(pairs)) for safer, riskier in pairs)


def auc_falls(test, before):
    sample = test.rows.samples.column.codes
    return test.above(test.auc(sample == before) - test.auc(sample == before + 1))


def shifted_deciles(test):
    sample = test.rows.samples.column.codes
    decile = np.digitize(test.score, np.quantile(test.score[sample == 0], np.arange(1, 10) / 10))
    shares = [[test.mean(decile == at, sample == code) for at in range(9)] for code in range(len(KINDS))]
    return any(test.any_differs(np.subtract(later, shares[0]), tests=2) for later in shares[1:])


def drifted_deciles(test):
    day = np.unique(test.rows.dates.times, return_inverse=True)[1]
    reference, last = day < DAYS / 2, day == DAYS - 1
    decile = np.digitize(test.score, np.quantile(test.score[reference], np.arange(1, 10) / 10))
    gaps = [test.mean(decile == at, last) - test.mean(decile == at, reference) for at in range(9)]
    return test.any_differs(np.array(gaps))


def miscalibrated_later(test):
    return test.differs(test.observed_expected(test.rows.samples.column.codes == 2), 1)


class Scenario(NamedTuple):
    code: str
    fault: str
    sound: Callable
    faulty: Callable
    standard: Callable
    # For a finding that something is not shown: whether a result does show it.
    shown: Callable | None = None


SCENARIOS = [
    Scenario(
        "no_better_than_baseline",
        "Accuracy 5 points above the baseline",
        partial(answers, gain=0),
        partial(answers, gain=0.05),
        beats_baseline,
        shown=lambda result: result.baseline.beaten,
    ),
    Scenario(
        "auc_near_chance",
        "AUC 0.56",
        partial(ranking, correlation=0),
        partial(ranking, correlation=0.2),
        beats_chance,
        shown=lambda result: result.metrics["roc_auc"].low > 0.5,
    ),
    Scenario(
        "class_auc_below_half",
        "One class's AUC 0.43",
        partial(three_classes, separation=0),
        partial(three_classes, separation=-0.25),
        reversed_class,
    ),
    Scenario("miscalibrated", "O/E 1.15", risks, partial(risks, ratio=1.15), miscalibrated),
    Scenario("miscalibrated", "Slope 0.8", risks, partial(risks, slope=0.8), miscalibrated),
    Scenario(
        "labels_miscalibrated",
        "O/E 1.2 for one of three labels",
        partial(labels, ratio=1),
        partial(labels, ratio=1.2),
        miscalibrated_label,
    ),
    Scenario("group_worse", "Recall 0.36 against 0.53", groups, partial(groups, cut=0.63), worse_recall),
    Scenario(
        "group_ranked_worse", "AUC 0.69 against 0.82", groups, partial(groups, correlation=0.6), worse_auc
    ),
    Scenario("group_off_target", "O/E 1.4 against 1", groups, partial(groups, ratio=1.4), other_ratio),
    Scenario(
        "low_impact_ratio",
        "Ratio 0.65 (sound: 0.8)",
        partial(impact, ratio=0.8),
        partial(impact, ratio=0.65),
        under_four_fifths,
    ),
    Scenario(
        "grades_too_low", "O/E 1.15 in five grades", grades, partial(grades, ratio=1.15), underestimated_grade
    ),
    Scenario(
        "grades_out_of_order",
        "Rates of 45% and 30% swapped (sound: all equal)",
        partial(grades, rates=[0.3] * GRADES),
        partial(grades, rates=[0.1, 0.2, 0.45, 0.3, 0.6]),
        swapped_grades,
    ),
    Scenario(
        "overfitting",
        "AUC falls from 0.82 to 0.72",
        in_samples,
        partial(in_samples, faulty=(1, 2), correlation=0.7),
        partial(auc_falls, before=0),
    ),
    Scenario(
        "decay",
        "AUC falls from 0.82 to 0.72",
        in_samples,
        partial(in_samples, faulty=(2,), correlation=0.7),
        partial(auc_falls, before=1),
    ),
    Scenario(
        "scores_shifted", "PSI 0.15", in_samples, partial(in_samples, faulty=(2,), shift=0.6), shifted_deciles
    ),
    Scenario(
        "sample_miscalibrated",
        "O/E 1.25",
        in_samples,
        partial(in_samples, faulty=(2,), ratio=1.25),
        miscalibrated_later,
    ),
    Scenario("drifted_over_time", "PSI 0.35", in_days, partial(in_days, shift=0.9), drifted_deciles),
]


@lru_cache(2 * len(DESIGNS))
def evaluated(make, design, n, runs):
    """The rows of each run, and its result."""
    rng, outcomes = np.random.default_rng(0), []
    for _ in range(runs):
        rows = make(Draw(rng, n, design))
        options = AnalysisSettings(favourable="yes" if rows.groups else None)
        outcomes.append((rows, evaluate_predictions(rows, options)))
    return outcomes


def cell(scenario, make, design, n, runs):
    outcomes = evaluated(make, design, n, runs)

    def raised(result):
        return any(finding.code == scenario.code for finding in result.findings)

    ours = np.mean([(scenario.shown or raised)(result) for _, result in outcomes])
    standard = np.mean([scenario.standard(Wald(rows)) for rows, _ in outcomes])
    return f"{100 * ours:.0f} ({100 * standard:.0f})"


def history_cell(epochs, rise, runs):
    """A validation loss with 5% noise. The standard is Kendall's test of a trend after the lowest value."""
    rng, epoch = np.random.default_rng(0), np.arange(1, epochs + 1)
    curve = (0.4 + np.exp(-12 * epoch / epochs)) * (1 + rise * np.clip(2 * epoch / epochs - 1, 0, 1))
    ours = standard = 0
    for losses in curve * rng.lognormal(0, 0.05, (runs, epochs)):
        curves = Curves(tuple(zip(epoch, 1 / epoch, strict=True)), tuple(zip(epoch, losses, strict=True)))
        ours += interpreted(History(curves)).course == "rose"
        after = losses[losses.argmin() :]
        standard += (
            len(after) > 2
            and stats.kendalltau(epoch[: len(after)], after, alternative="greater").pvalue < 0.05
        )
    return f"{100 * ours / runs:.0f} ({100 * standard / runs:.0f})"


def fold_gate_alarms(runs):
    """Of two equally good models, trained in each of five folds: how often a gate proves either better."""
    rng = np.random.default_rng(0)
    options = AnalysisSettings(require=("diff.accuracy.low>0", "diff.accuracy.high<0"))
    found = (compare_models(rivals.cross_validated(rng, 200, 5), options).gates for _ in range(runs))
    return sum(any(gate.passed for gate in gates) for gates in found)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--rows", type=int, default=1000)
    given = parser.parse_args()
    bootstrap.DRAWS = 20  # none of these findings uses a draw

    def wanted(code):
        return not given.words or any(word in code for word in given.words)

    heads = [f"{figure}, {design}" for figure in ("False alarms", "Power") for design in DESIGNS]
    print("| Finding | Real effect |", " | ".join(heads), "|\n|---|---|" + "--:|" * len(heads))
    for scenario in SCENARIOS:
        if wanted(scenario.code):
            makers = scenario.sound, scenario.faulty
            cells = [
                cell(scenario, make, design, given.rows, given.runs) for make in makers for design in DESIGNS
            ]
            print(f"| `{scenario.code}` | {scenario.fault} |", " | ".join(cells), "|", flush=True)
    for epochs in (10, 30, 100) if wanted("validation_loss_rose") else ():
        alarms, power = (history_cell(epochs, rise, given.runs) for rise in (0, 0.25))
        print(f"| `validation_loss_rose` | A rise of 25%, {epochs} epochs | {alarms} | | | {power} | | |")
    if wanted("folds"):
        print(f"\nGates on a limit, with folds: {fold_gate_alarms(given.runs) / given.runs:.1%}")


if __name__ == "__main__":
    main()
