"""How often a group assigned at random is called worse: python -m tests.benchmarks.group_alarms"""

import numpy as np
from msgspec.structs import replace

from reportgen.settings.analysis import AnalysisSettings
from reportgen.stats import bootstrap
from reportgen.study.evaluate import evaluate_predictions
from reportgen.study.groups import disparities
from reportgen.study.parts import measure_by
from reportgen.tasks.classification.data import Scores
from tests.study import samples

KINDS = ("binary", "weighted", "multiclass", "scores")
RUNS = 1000


def kind_of_data(kind, rng, n):
    if kind == "multiclass":
        return replace(samples.multiclass(rng, n, 3), scores=None)
    data = samples.binary(rng, n, weights=rng.lognormal(size=n) if kind == "weighted" else None)
    if kind == "scores":
        return replace(data, predicted=None, scores=Scores("raw", data.scores.by_class))
    return replace(data, scores=None)


def alarms(kind, runs):
    rng, count = np.random.default_rng(0), 0
    whole = evaluate_predictions(kind_of_data(kind, rng, 600), AnalysisSettings())
    for _ in range(runs):
        column = samples.column(rng.choice(5, 600, p=[0.5, 0.25, 0.15, 0.08, 0.02]))
        groups = {"group": measure_by(kind_of_data(kind, rng, 600), column, AnalysisSettings())}
        count += any(
            standing.worse
            for standing in disparities(whole, groups, AnalysisSettings(), {})["group"].groups.values()
        )
    return count


if __name__ == "__main__":
    bootstrap.DRAWS = 20  # the tests between groups use no draws
    for kind in KINDS:
        print(f"{kind}: {alarms(kind, RUNS) / RUNS:.1%} of {RUNS} runs")
