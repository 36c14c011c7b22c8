"""How well scores rank rows: AUC and average precision, for each class and averaged."""

from functools import reduce
from math import sqrt
from operator import iadd
from typing import Any, NamedTuple

import numpy as np
from msgspec import field

from reportgen.frozen import Frozen
from reportgen.results.base import Estimate
from reportgen.stats.arrays import Floats
from reportgen.stats.chunks import dot, in_parallel
from reportgen.stats.design import Design
from reportgen.stats.distributions import Z
from reportgen.stats.intervals import (
    auc_limits,
    combined_limits,
    divide,
    estimate,
    logit_limits,
    spread,
    undefined,
)
from reportgen.tasks.classification.data import ClassificationData
from reportgen.tasks.classification.results.evaluation import Ranking
from reportgen.tasks.classification.scores import curves
from reportgen.tasks.classification.scores.areas import influence, placements, reweighted_placements, roc_auc
from reportgen.tasks.classification.scores.average_precision import (
    AveragePrecision,
    average_precision,
    mean_average_precision,
)
from reportgen.tasks.classification.scores.sweep import Sweep, sweep_of

MOST_CURVES = 12
# Each lane adds up the rows' influence over its own classes. Fixed, so that sums never depend on threads.
_LANES = 2
_AVERAGES = ("roc_auc_macro", "roc_auc_weighted", "roc_auc_ovo", "average_precision_macro")


class Ranked(Frozen):
    """The ranking metrics of some rows, overall and by class code."""

    overall: dict[str, Estimate] = field(default_factory=dict)
    per_class: dict[int, dict[str, Estimate]] = field(default_factory=dict)
    curves: dict[int, Ranking] = field(default_factory=dict)
    # For the class that stands for two-class data: its scores as the reader knows them.
    sweep: Sweep | None = None
    inflation: float = 1


def focus_class(predictions: ClassificationData) -> int | None:
    """Returns the class whose score stands for two-class data: the positive one, or else the last scored."""
    scores = predictions.scores
    if scores is None or not scores.by_class or predictions.multilabel or len(predictions.classes) > 2:
        return None
    return predictions.positive if predictions.positive in scores.by_class else max(scores.by_class)


def is_class(predictions: ClassificationData, code: int) -> Any:
    """Returns whether each row truly has this class or label."""
    return predictions.sets.holds(predictions.truth, code) if predictions.sets else predictions.truth == code


def class_sweep(predictions: ClassificationData, code: int, design: Design, keep_rows: bool = False) -> Sweep:
    """Returns the sweep of one class against the rest, in the order that ranking metrics use."""
    assert predictions.scores is not None
    score = predictions.scores.ranked_by.get(code, predictions.scores.by_class[code])
    return sweep_of(score, is_class(predictions, code), design, keep_rows)


class _ClassRanking(NamedTuple):
    """What one class's score shows."""

    metrics: dict[str, Estimate]
    inflation: float
    precision: AveragePrecision | None = None  # None: the class has no positive or no negative rows
    curves: Ranking | None = None
    shown: Sweep | None = None  # as `Ranked.sweep`


def rank(predictions: ClassificationData, design: Design, support: Floats, with_curves: bool) -> Ranked:
    """Returns AUC and average precision for each scored class, and their averages."""
    if predictions.scores is None or not predictions.scores.by_class:
        return Ranked()
    ranker = _Ranker(predictions, design, support, with_curves)
    codes = sorted(predictions.scores.by_class)
    lanes = [codes[lane::_LANES] for lane in range(min(_LANES, len(codes)))]
    of_lanes, sums = zip(*in_parallel(ranker.rank_classes, lanes, design.rows * len(codes)), strict=True)
    by_class: dict[int, _ClassRanking] = dict(sorted(item for lane in of_lanes for item in lane.items()))
    focus = _ClassRanking({}, design.repeats) if ranker.focus is None else by_class[ranker.focus]
    overall = dict(focus.metrics)
    if predictions.positive is None:
        overall.pop("average_precision", None)
    precisions = {code: ranking.precision for code, ranking in by_class.items() if ranking.precision}
    if ranker.averaged:
        aucs = {code: by_class[code].metrics["roc_auc"] for code in precisions}
        overall |= ranker.averages(aucs, list(precisions.values()), reduce(iadd, sums))
    elif focus.precision:
        # Both classes of a lone score have the same AUC, so every average of it is that AUC.
        overall |= dict.fromkeys(_AVERAGES, focus.metrics["roc_auc"])
        mean = mean_average_precision(list(precisions.values()))
        overall["average_precision_macro"] = mean.estimate(design.total)
    per_class = {code: ranking.metrics for code, ranking in by_class.items()}
    drawn = {code: ranking.curves for code, ranking in by_class.items() if ranking.curves}
    return Ranked(overall, per_class, drawn, focus.shown, focus.inflation)


class _Ranker:
    """Ranks the classes of one set of rows. Several threads may use it, since they only read it."""

    def __init__(
        self, predictions: ClassificationData, design: Design, support: Floats, with_curves: bool
    ) -> None:
        assert predictions.scores is not None
        self.predictions, self.design, self.support = predictions, design, support
        self.scores = scores = predictions.scores
        self.focus = focus_class(predictions)
        self.averaged = len(scores.by_class) > 1 or predictions.multilabel
        # Hand and Till's AUC needs a score for every class that occurs.
        occurring = support.nonzero()[0].tolist()
        self.pairwise = not predictions.multilabel and all(code in scores.by_class for code in occurring)
        self.drawn: list[int] = []
        if with_curves:
            by_size = sorted(scores.by_class, key=lambda code: (-support[code], code))
            self.drawn = sorted(by_size, key=lambda code: code != predictions.positive)[:MOST_CURVES]
        if self.averaged and self.pairwise:
            # Weighted so that each class adds up to 1, the rest stands for every other class at once.
            self.class_share = np.nan_to_num(divide(1, support))[predictions.truth]
            self.balanced = self.class_share if design.weight is None else self.class_share * design.weight

    def rank_classes(self, codes: list[int]) -> tuple[dict[int, _ClassRanking], Floats]:
        """Returns their rankings, and each row's summed influence on the macro, weighted and pairwise AUC."""
        sums = np.zeros((3, self.design.rows if self.averaged else 0))
        ranked: dict[int, _ClassRanking] = {}
        for code in codes:
            ranked |= self._rank_class(code, sums)
        return ranked, sums

    def _rank_class(self, code: int, sums: Floats) -> dict[int, _ClassRanking]:
        """Returns the ranking of this class, and of the other class too where two share a lone score."""
        design = self.design
        by_rows = self.averaged or design.clusters is not None
        sweep, inflation = class_sweep(self.predictions, code, design, by_rows), design.repeats
        if not sweep.two_sided:
            return {code: self._with_shown(_ClassRanking(_one_sided(sweep), inflation), code, sweep)}
        value, variance = roc_auc(sweep)
        if by_rows:
            placed = placements(sweep, design.rows)
            moved = influence(sweep, placed, value)
            inflation = design.inflation(lambda: moved * design.total)
        if self.averaged:
            self._add_influence(sums, sweep, placed, moved)
        limits = auc_limits(value, variance, sweep.positives.effective, sweep.negatives.effective, inflation)
        se = None if variance is None else sqrt(variance * inflation)
        auc = estimate(value, limits, "delong_newcombe", sweep.total, (0, 1), se)
        rankings = {code: self._with_shown(_two_sided(sweep, auc, inflation), code, sweep)}
        if code == self.focus and not self.averaged:
            with sweep.mirrored(design) as other:
                rankings[1 - code] = _two_sided(other, auc, inflation)
        return rankings

    def _add_influence(self, sums: Floats, sweep: Sweep, placed: Floats, moved: Floats) -> None:
        """Adds one class to the `sums` of `rank_classes`. It overwrites `placed` and `moved`."""
        macro, weighted, pairwise = sums
        macro += moved
        moved *= sweep.positives.total
        weighted += moved
        if self.pairwise:
            placed[sweep.positives.rows] = reweighted_placements(sweep, self.balanced)
            pairwise += placed

    def _with_shown(self, ranking: _ClassRanking, code: int, sweep: Sweep) -> _ClassRanking:
        """Returns the ranking with any curves, and the focus class's sweep of the scores as printed."""
        is_drawn, is_focus = code in self.drawn and sweep.two_sided, code == self.focus
        if not (is_drawn or is_focus):
            return ranking
        shown = sweep
        if code in self.scores.ranked_by:
            shown = sweep_of(self.scores.by_class[code], is_class(self.predictions, code), self.design)
        probability = self.scores.kind == "probability"
        drawn = curves.ranking(sweep, shown, probability, with_reach=not is_focus) if is_drawn else None
        return ranking._replace(curves=drawn, shown=shown if is_focus else None)

    def averages(
        self, by_class: dict[int, Estimate], precisions: list[AveragePrecision], sums: Floats
    ) -> dict[str, Estimate]:
        """Returns the averages over the classes that have an AUC, which is given `by_class`."""
        codes, (on_macro, on_weighted, on_pairwise) = list(by_class), sums
        if not codes:
            keys = [key for key in _AVERAGES if self.pairwise or key != "roc_auc_ovo"]
            return dict.fromkeys(keys, undefined("one_class", self.design.total))
        aucs, support = np.array([spread(auc) for auc in by_class.values()]), self.support[codes]
        equal, by_support = np.full(len(codes), 1 / len(codes)), support / support.sum()
        macro, weighted = float(aucs[:, 0].mean()), dot(by_support, aucs[:, 0])
        # The shares of the classes are estimates too.
        gaps = np.zeros(len(self.support))
        gaps[codes] = aucs[:, 0] - weighted
        if sets := self.predictions.sets:
            rows, labels = sets.items(self.predictions.truth)
            on_weighted += np.bincount(rows, gaps[labels], len(on_weighted))
        else:
            on_weighted += gaps[self.predictions.truth]
        averages = {
            "roc_auc_macro": self._average(macro, on_macro / len(codes), equal, aucs),
            "roc_auc_weighted": self._average(weighted, on_weighted / support.sum(), by_support, aucs),
        }
        if self.pairwise:
            averages["roc_auc_ovo"] = self._average(*self._hand_till(on_pairwise, len(codes)), equal, aucs)
        precision = mean_average_precision(precisions).estimate(float(support.sum()))
        return averages | {"average_precision_macro": precision}

    def _hand_till(self, placed: Floats, classes: int) -> tuple[float, Floats]:
        """Returns Hand and Till's one-against-one AUC, and each row's influence on it."""
        truth, pairs = self.predictions.truth, classes * (classes - 1)
        means = np.bincount(truth, placed * self.balanced)
        # Each pair of classes is counted from its positives and again from its negatives.
        return float(means.sum()) / (2 * pairs), (placed - means[truth]) * self.class_share / pairs

    def _average(self, value: float, moved: Floats, factors: Floats, aucs: Floats) -> Estimate:
        """Returns an average AUC with its interval, from each row's influence and each class's limits."""
        se = sqrt(self.design.variance(moved))
        low, high = logit_limits(value, se)
        # Rows show no variance where a class is ranked perfectly, but its own limits still do.
        lowest, highest = combined_limits(np.column_stack([factors, aucs]).tolist())
        shift = value - dot(factors, aucs[:, 0])
        limits = min(low, lowest + shift), max(high, highest + shift)
        return estimate(value, limits, "delong_average", self.design.total, (0, 1), se)


def gini_of(auc: Estimate) -> Estimate:
    """Returns the Gini coefficient, 2 * AUC - 1, with its interval."""
    if auc.value is None:
        return auc
    value, low, high = (2 * x - 1 for x in spread(auc))
    return Estimate(value, low, high, auc.method, auc.se and 2 * auc.se, auc.n)


def plain_delong(auc: Estimate | None, design: Design) -> Estimate | None:
    """Returns the symmetric interval that other programs give. None with weights or clusters."""
    if auc is None or auc.value is None or auc.se is None or design.weighted or not design.independent:
        return None
    limits = auc.value - Z * auc.se, auc.value + Z * auc.se
    return estimate(auc.value, limits, "plain_delong", design.total, (0, 1), auc.se)


def _two_sided(sweep: Sweep, auc: Estimate, inflation: float) -> _ClassRanking:
    """Returns the ranking of a class that has both positive and negative rows."""
    precision = average_precision(sweep, inflation)
    metrics = {"roc_auc": auc, "average_precision": precision.estimate(sweep.positives.total)}
    return _ClassRanking(metrics, inflation, precision)


def _one_sided(sweep: Sweep) -> dict[str, Estimate]:
    """Returns the undefined metrics of a class that has only positive or only negative rows."""
    positives = sweep.positives.total
    missing = undefined("no_negatives" if positives else "no_positives", positives)
    return {"roc_auc": undefined("one_class", sweep.total), "average_precision": missing}
