"""Each sentence of a comparison that makes a claim is checked against the rows, on many small random sets."""

import re
from functools import cache
from itertools import product

import numpy as np
import pytest
from msgspec.structs import replace

from reportgen.document.build import build
from reportgen.document.model.blocks import Figure, Prose, Table, spans_of
from reportgen.language.catalogue import Catalogue
from reportgen.settings.analysis import AnalysisSettings
from reportgen.storage.stored import decoded, encoded
from reportgen.study.comparison import compare_models
from reportgen.tasks.classification.data import ClassificationData
from reportgen.tasks.regression.data import RegressionData
from tests.settings import presentation
from tests.study.samples import column

DESIGNS = (
    ["a", "b"],
    ["a", "b", "c"],
    list("abcdefgh"),
    ["k=3", "k=1", "k=2"],
    [f"k={k}" for k in range(1, 9)],
    ["smote=yes", "smote=no"],
    [f"model={model}, smote={smote}" for model, smote in product("xyz", ("no", "yes"))],
    [f"k={k}, smote={smote}" for k, smote in product((1, 2, 3), ("no", "yes"))],
    ["KNN / k=1", "KNN / k=3", "SVM / C=1", "SVM / C=10", "plain"],
)
SEEDS = range(72)


@cache
def case(seed):
    """Few rows, copies and extreme skills, so that ties and zeros are common."""
    rng = np.random.default_rng(seed)
    n, classes = rng.choice([6, 12, 90]), rng.choice([2, 3])
    truth = rng.permutation(np.arange(n) % classes)
    fields = {"fold": column(rng.permutation(np.arange(n) % 3))} if seed % 4 == 1 else {}
    models = {}
    for name in DESIGNS[seed % len(DESIGNS)]:
        if models and rng.random() < 0.2:
            models[name] = replace(list(models.values())[-1])
        elif seed % 5 == 4:
            noise = rng.normal(0, rng.choice([0.5, 3]), n)
            models[name] = RegressionData(10.0 + truth, 10 + truth + noise, **fields)
        else:
            right = rng.random(n) < rng.choice([0.2, 0.8, 0.9, 1])
            predicted = np.where(right, truth, rng.integers(classes, size=n))
            positive = 1 if classes == 2 else None
            models[name] = ClassificationData(
                tuple("pqr"[:classes]), truth, predicted, positive=positive, **fields
            )
    metric = "mae" if seed % 5 == 4 else "accuracy"
    return models, compare_models(models, AnalysisSettings(metric=metric))


def bare(name):
    return str(name).strip("“”").split("\u00a0")[-1]


def names(listing):
    return {bare(name) for name in re.findall(r"“[^”]*”|\w+\u00a0=\u00a0\w+", str(listing))}


class Truths:
    """What each sentence asserts, worked out from the rows alone."""

    def __init__(self, models, comparison):
        self.models, self.comparison = models, comparison
        self.merit = {name: round(self.row_merits(own).mean(), 10) for name, own in models.items()}
        self.top, self.bottom = max(self.merit.values()), min(self.merit.values())

    @staticmethod
    def row_merits(own):
        return (
            -abs(own.truth - own.predicted)
            if isinstance(own, RegressionData)
            else 1.0 * (own.truth == own.predicted)
        )

    def gaps(self, p):
        return self.row_merits(self.models[bare(p["first"])]) - self.row_merits(
            self.models[bare(p["second"])]
        )

    def fold_gaps(self, p):
        codes = self.models[bare(p["first"])].fold.codes
        return np.array([self.gaps(p)[codes == fold].sum() for fold in range(3)]).round(10)

    def verdicts(self, p):
        return [
            self.comparison.pair(bare(p["first"]), name).verdict
            for name in names(p.get("models") or p["second"])
        ]

    def cells(self, p):
        own = self.models[bare(p["model"])]
        wrong = own.truth != own.predicted
        return sorted(
            np.unique(own.truth[wrong] * 3 + own.predicted[wrong], return_counts=True)[1], reverse=True
        )

    def outcomes(self, p):
        own = self.models[bare(p["model"])]
        return np.sum(own.predicted > own.truth), np.sum(own.predicted < own.truth)

    def levels(self, p):
        """The merits at each level of a factor, in the order of the other factors."""
        found = {}
        for name in sorted(self.models):
            if level := self.comparison.models[name].scenario.get(str(p["factor"])):
                found.setdefault(level, []).append(self.merit[name])
        return {level: np.array(found[level]) for level in sorted(found)}

    def means(self, p):
        return {level: round(merits.mean(), 8) for level, merits in self.levels(p).items()}

    def steps(self, p):
        sign = -1 if self.comparison.metric == "mae" else 1
        return set(np.sign(np.diff([*self.means(p).values()])) * sign) - {0}

    def wins(self, p):
        levels = self.levels(p)
        best = levels.pop(bare(p["best"]))
        return best > np.max([*levels.values()], axis=0)

    def ends(self, p):
        means = self.means(p)
        ends = ({level for level in means if means[level] == end(means.values())} for end in (max, min))
        return [*ends] == [names(p["best"]), names(p["worst"])]

    def gain(self, p):
        return self.means(p)[bare(p["new"])] - self.means(p)[bare(p["old"])]

    def having(self, merit):
        return {name for name in self.merit if self.merit[name] == merit}

    def differing(self):
        return sum(bool(pair.verdict and pair.verdict.better) for pair in self.comparison.pairs)


CLAIMS = {
    "compare.summary.leads": lambda t, p: t.having(t.top) == names(p["first"]),
    "compare.summary.level": lambda t, p: t.having(t.top) >= names(p["first"]) | names(p["second"]),
    "compare.summary.identical": lambda t, p: not t.gaps(p).any(),
    "compare.summary.shown": lambda t, p: t.gaps(p).sum() > 0 and t.verdicts(p)[0].p_holm < 0.05,
    "compare.summary.not_shown": lambda t, p: t.verdicts(p)[0].p_holm >= 0.05,
    "compare.summary.beats": lambda t, p: all(own.p_holm < 0.05 for own in t.verdicts(p)),
    "compare.summary.not_beaten": lambda t, p: not any(own.better for own in t.verdicts(p)),
    "compare.tests.identical": lambda t, p: not t.gaps(p).any(),
    "compare.tests.corrected": lambda t, p: p["p_holm"] > p["p"],
    "compare.tests.others_some": lambda t, p: 0 < p["differing"] < p["count"],
    "compare.pairs.none": lambda t, p: t.differing() == 0,
    "compare.pairs.some": lambda t, p: 0 < t.differing() == p["differing"] < len(t.comparison.pairs),
    "compare.pairs.clear_some": lambda t, p: 0 < p["count"] < p["others"],
    "compare.mcnemar.both": lambda t, p: (
        (p["fixed"], p["broken"]) == (sum(t.gaps(p) > 0), sum(t.gaps(p) < 0))
    ),
    "compare.mcnemar.fixes": lambda t, p: t.gaps(p).min() >= 0 < t.gaps(p).sum() == p["fixed"],
    "compare.folds.wins": lambda t, p: (
        (p["ahead"], p["behind"]) == (sum(t.fold_gaps(p) > 0), sum(t.fold_gaps(p) < 0))
    ),
    "compare.folds.never_behind": lambda t, p: t.fold_gaps(p).min() >= 0,
    "compare.matrices.flawless": lambda t, p: not t.cells(p),
    "compare.matrices.binary": lambda t, p: (p["fp"], p["fn"]) == t.outcomes(p) and all(t.outcomes(p)),
    "compare.matrices.only_fp": lambda t, p: (p["fp"], 0) == t.outcomes(p),
    "compare.matrices.only_fn": lambda t, p: (0, p["fn"]) == t.outcomes(p),
    "compare.matrices.commonest": lambda t, p: p["count"] == t.cells(p)[0] > [*t.cells(p), 0][1],
    "compare.matrices.mainly": lambda t, p: p["count"] == t.cells(p)[0] > sum(t.cells(p)) / 2,
    "compare.matrices.scattered": lambda t, p: p["count"] == t.cells(p)[0] <= sum(t.cells(p)) / 4,
    "compare.best_runs": lambda t, p: p["count"] < p["total"] == len(t.models),
    "experiment.runs.best": lambda t, p: names(p["runs"]) == t.having(t.top),
    "experiment.runs.worst": lambda t, p: names(p["runs"]) == t.having(t.bottom) and t.bottom < t.top,
    "experiment.effect.many_mean": Truths.ends,
    "experiment.effect.helps": lambda t, p: t.gain(p) > 0,
    "experiment.effect.helps_mean": lambda t, p: t.gain(p) > 0,
    "experiment.effect.harms": lambda t, p: t.gain(p) < 0,
    "experiment.effect.harms_mean": lambda t, p: t.gain(p) < 0,
    "experiment.effect.always": lambda t, p: t.wins(p).all(),
    "experiment.effect.sometimes": lambda t, p: 0 < t.wins(p).sum() == p["wins"] < p["settings"],
    "experiment.effect.rising": lambda t, p: t.steps(p) == {1},
    "experiment.effect.rising_mean": lambda t, p: t.steps(p) == {1},
    "experiment.effect.falling_mean": lambda t, p: t.steps(p) == {-1},
    "experiment.effect.uneven_mean": lambda t, p: t.steps(p) == {1, -1},
    "compare.summary.level_many": lambda t, p: set(names(p["models"])) <= set(t.having(t.top)),
    "experiment.effect.uneven": lambda t, p: t.steps(p) == {1, -1},
    "experiment.effect.raised": lambda t, p: p["after"] > p["before"],
    "experiment.effect.lowered": lambda t, p: p["after"] < p["before"],
    "experiment.best.intro_run": lambda t, p: t.having(t.top) == names(p["name"]),
    "experiment.best.tied_run": lambda t, p: len(t.having(t.top)) == p["count"] > 1,
}


def test_each_claim_is_true_wherever_it_is_made(monkeypatch):
    said, made, write = [], set(), Catalogue.__call__

    def recorded(self, key, /, **params):
        said.append((key, params))
        return write(self, key, **params)

    monkeypatch.setattr(Catalogue, "__call__", recorded)
    for seed in SEEDS:
        truths = Truths(*case(seed))
        said.clear()
        for profile in ("standard", "thesis"):
            build(truths.comparison, presentation(profile=profile))
        for key, params in said:
            # The test's own reading of a ragged design knows no unnamed factor.
            key = f"{key}_mean" if key == "experiment.effect.falling" else key  # too rare on its own
            if key in CLAIMS and str(params.get("factor")) != "Factor 1":
                assert CLAIMS[key](truths, params), (seed, key, params)
                made.add(key)
    assert made == CLAIMS.keys()


@pytest.mark.parametrize("seed", SEEDS[:36])
def test_a_chapter_is_whole_and_has_no_empty_counts_or_console_talk(seed):
    comparison = case(seed)[1]
    assert decoded(encoded(comparison), "saved") == comparison
    blocks = build(comparison, presentation(profile="thesis", lang="id", skip="best")).blocks
    text = "".join(span.text for span in spans_of(blocks))
    assert not re.search(
        r"(?i)(sebanyak|pada) 0 (prediksi|dari|fold|pasangan)|JSON|--\w|\{\w+\}|\bnan\b", text
    )
    blocks = build(comparison, presentation(profile="thesis")).blocks
    shown = [block.key for block in blocks if isinstance(block, Table | Figure) and block.label]
    assert len(set(shown)) == len(shown)
    assert set(shown) <= {span.ref for block in blocks if isinstance(block, Prose) for span in block.text}


def test_with_folds_the_summary_opens_with_the_mean_and_the_standard_deviation():
    models, comparison = case(1)
    own = models[comparison.ranking[0]]
    shares = [100 * np.mean((own.truth == own.predicted)[own.fold.codes == fold]) for fold in range(3)]
    opening = str(build(comparison, presentation(sections="summary")).blocks[2].text)  # after the findings
    assert opening.startswith(
        f"Over three folds, “{comparison.ranking[0]}” has a mean accuracy of {np.mean(shares):.2f}%, "
        f"with a standard deviation of {np.std(shares, ddof=1):.2f}%."
    )
