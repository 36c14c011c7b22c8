"""How well scores rank rows: AUC and average precision, for each class and averaged."""

from dataclasses import dataclass, field
from functools import partial
from math import sqrt
from typing import Any

import numpy as np

from reportgen.predictions import Floats, Predictions
from reportgen.results.base import Estimate
from reportgen.results.classification import Ranking
from reportgen.stats.chunks import dot, in_parallel
from reportgen.stats.design import Design
from reportgen.stats.intervals import (
    auc_limits,
    combined_limits,
    divide,
    estimate,
    logit_limits,
    spread,
    undefined,
    wilson,
)
from reportgen.tasks.classification import curves
from reportgen.tasks.classification.metrics.ranking import areas, influence, placements, reweighted_placements
from reportgen.tasks.classification.metrics.sweep import Sweep, sweep_of

MOST_CURVES = 12
# Each lane adds up the rows' influence over its own classes. Fixed, so that sums never depend on threads.
_LANES = 2
_BIAS_POINTS = 250
_AVERAGES = ("roc_auc_macro", "roc_auc_weighted", "roc_auc_ovo", "average_precision_macro")


@dataclass
class Ranked:
    overall: dict[str, Estimate] = field(default_factory=dict)
    per_class: dict[int, dict[str, Estimate]] = field(default_factory=dict)
    curves: dict[int, Ranking] = field(default_factory=dict)
    # For the class that stands for two-class data: its scores as the reader knows them.
    sweep: Sweep | None = None
    inflation: float = 1


def focus_class(predictions: Predictions) -> int | None:
    """The class whose score speaks for two-class data: the positive one, or else the last with a score."""
    scores = predictions.scores
    if scores is None or not scores.by_class or predictions.multilabel or len(predictions.classes) > 2:
        return None
    return predictions.positive if predictions.positive in scores.by_class else max(scores.by_class)


def is_class(predictions: Predictions, code: int) -> Any:
    return predictions.truth[:, code] != 0 if predictions.multilabel else predictions.truth == code


def class_sweep(predictions: Predictions, code: int, design: Design, keep_rows: bool = False) -> Sweep:
    """One class against the rest, in the order that ranking metrics use."""
    assert predictions.scores is not None
    score = predictions.scores.ranked_by.get(code, predictions.scores.by_class[code])
    return sweep_of(score, is_class(predictions, code), design, keep_rows)


def rank(predictions: Predictions, design: Design, support: Floats, with_curves: bool) -> Ranked:
    if predictions.scores is None or not predictions.scores.by_class:
        return Ranked()
    ranker = _Ranker(predictions, design, support, with_curves)
    codes = sorted(predictions.scores.by_class)
    lanes = [codes[lane::_LANES] for lane in range(min(_LANES, len(codes)))]
    sums = in_parallel(ranker.rank_classes, lanes, design.rows * len(codes))
    found = ranker.found
    if ranker.focus is not None:
        own = found.per_class[ranker.focus]
        found.overall = {"roc_auc": own["roc_auc"]} if predictions.positive is None else dict(own)
    if ranker.averaged:
        found.overall |= ranker.averages(sum(sums[1:], sums[0]))
    elif ranker.focus is not None and found.per_class[ranker.focus]["roc_auc"].value is not None:
        found.overall |= ranker.lone_averages(ranker.focus)
    return found


class _Ranker:
    def __init__(self, predictions: Predictions, design: Design, support: Floats, with_curves: bool) -> None:
        assert predictions.scores is not None
        self.predictions, self.design, self.support = predictions, design, support
        self.scores = scores = predictions.scores
        self.focus = focus_class(predictions)
        self.found = Ranked(inflation=design.repeats)
        self.precisions: dict[int, _Precision] = {}
        self.averaged = len(scores.by_class) > 1 or predictions.multilabel
        # Hand and Till's AUC needs a score for every class that occurs.
        self.pairwise = not predictions.multilabel and set(np.flatnonzero(support)) <= set(scores.by_class)
        largest = sorted(
            scores.by_class, key=lambda code: (code != predictions.positive, -support[code], code)
        )
        self.drawn = set(largest[:MOST_CURVES] if with_curves else ())
        if self.averaged and self.pairwise:
            # Weighted so that each class adds up to 1, the rest stands for every other class at once.
            self.class_share = np.nan_to_num(divide(1, support))[predictions.truth]
            self.balanced = self.class_share if design.mass is None else self.class_share * design.mass

    def rank_classes(self, codes: list[int]) -> Any:
        """Returns each row's summed influence on the macro, weighted and pairwise AUC."""
        design = self.design
        sums = np.zeros((3, design.rows if self.averaged else 0))
        by_rows = self.averaged or design.clusters is not None
        for code in codes:
            sweep = class_sweep(self.predictions, code, design, by_rows)
            if not sweep.two_sided:
                self.found.per_class[code] = _one_sided(sweep)
                continue
            found, inflation = areas(sweep), design.repeats
            if by_rows:
                placed = placements(sweep, design.rows)
                moved = influence(sweep, placed, found.roc_auc)
                inflation = design.inflation(partial(np.multiply, moved, design.total))
            if self.averaged:
                self._add_influence(sums, sweep, placed, moved)
            self.precisions[code] = _precision(sweep, found.average_precision, inflation)
            self.found.per_class[code] = {
                "roc_auc": _auc(sweep, found.roc_auc, found.variance, inflation),
                "average_precision": self.precisions[code].estimate(sweep.positives.total),
            }
            if code == self.focus:
                self.found.inflation = inflation
                if not self.averaged:
                    self._rank_other(code, sweep.mirrored(design), inflation)
            if code in self.drawn:
                self._draw(code, sweep)
        return sums

    def _rank_other(self, code: int, sweep: Sweep, inflation: float) -> None:
        """A lone score ranks the other of two classes as well, in reverse."""
        self.precisions[1 - code] = _precision(sweep, areas(sweep).average_precision, inflation)
        self.found.per_class[1 - code] = {
            "roc_auc": self.found.per_class[code]["roc_auc"],
            "average_precision": self.precisions[1 - code].estimate(sweep.positives.total),
        }

    def lone_averages(self, code: int) -> dict[str, Estimate]:
        """Both classes have the same AUC, so every average of it is that AUC."""
        precision = _mean_precision(list(self.precisions.values())).estimate(self.design.total)
        return dict.fromkeys(_AVERAGES, self.found.per_class[code]["roc_auc"]) | {
            "average_precision_macro": precision
        }

    def _add_influence(self, sums: Floats, sweep: Sweep, placed: Floats, moved: Floats) -> None:
        sums[0] += moved
        moved *= sweep.positives.total
        sums[1] += moved
        if self.pairwise:
            placed[sweep.positives.rows] = reweighted_placements(sweep, self.balanced)
            sums[2] += placed

    def _draw(self, code: int, sweep: Sweep) -> None:
        shown = sweep
        if code in self.scores.ranked_by:
            shown = sweep_of(self.scores.by_class[code], is_class(self.predictions, code), self.design)
        self.found.curves[code] = curves.ranking(sweep, shown, self.scores.kind == "probability")
        if code == self.focus:
            self.found.sweep = shown

    def averages(self, sums: Floats) -> dict[str, Estimate]:
        """Over the classes that have both positive and negative rows."""
        per_class, design = self.found.per_class, self.design
        codes = [code for code in sorted(per_class) if per_class[code]["roc_auc"].value is not None]
        keys = [key for key in _AVERAGES if self.pairwise or key != "roc_auc_ovo"]
        if not codes:
            return dict.fromkeys(keys, undefined("one_class", design.total))
        aucs = np.array([spread(per_class[code]["roc_auc"]) for code in codes])
        support = self.support[codes]
        equal, by_support = np.full(len(codes), 1 / len(codes)), support / support.sum()
        macro, weighted = float(aucs[:, 0].mean()), dot(by_support, aucs[:, 0])
        # The shares of the classes are estimates too.
        gaps = np.zeros(len(self.support))
        gaps[codes] = aucs[:, 0] - weighted
        truth = self.predictions.truth
        sums[1] += np.einsum("rk,k->r", truth, gaps) if self.predictions.multilabel else gaps[truth]
        found = {
            "roc_auc_macro": self._average(macro, sums[0] / len(codes), equal, aucs),
            "roc_auc_weighted": self._average(weighted, sums[1] / support.sum(), by_support, aucs),
        }
        if self.pairwise:
            found["roc_auc_ovo"] = self._average(*self._hand_till(sums[2], len(codes)), equal, aucs)
        precision = _mean_precision([self.precisions[code] for code in codes])
        found["average_precision_macro"] = precision.estimate(float(support.sum()))
        return found

    def _hand_till(self, placed: Floats, classes: int) -> tuple[float, Floats]:
        truth, pairs = self.predictions.truth, classes * (classes - 1)
        means = np.bincount(truth, placed * self.balanced)
        # Each pair of classes is counted from its positives and again from its negatives.
        return float(means.sum()) / (2 * pairs), (placed - means[truth]) * self.class_share / pairs

    def _average(self, value: float, moved: Floats, factors: Floats, aucs: Floats) -> Estimate:
        design = self.design
        se = sqrt(dot(design.square, moved**2) * design.inflation(lambda: moved * design.total))
        low, high = logit_limits(value, se)
        # Rows show no variance where a class is ranked perfectly, but its own limits still do.
        lowest, highest = combined_limits(np.column_stack([factors, aucs]).tolist())
        shift = value - dot(factors, aucs[:, 0])
        limits = min(low, lowest + shift), max(high, highest + shift)
        return estimate(value, limits, "delong_average", design.total, (0, 1), se)


def _one_sided(sweep: Sweep) -> dict[str, Estimate]:
    missing = undefined("no_negatives" if len(sweep.positives) else "no_positives", sweep.positives.total)
    return {"roc_auc": undefined("one_class", sweep.total), "average_precision": missing}


def _auc(sweep: Sweep, auc: float, variance: float | None, inflation: float) -> Estimate:
    limits = auc_limits(auc, variance, sweep.positives.effective, sweep.negatives.effective, inflation)
    se = None if variance is None else sqrt(variance * inflation)
    return estimate(auc, limits, "delong_newcombe", sweep.total, (0, 1), se)


@dataclass(frozen=True)
class _Precision:
    """An average precision, the rows that it is worth as a share, and how much it flatters."""

    value: float
    rows: float
    bias: float

    def estimate(self, n: float) -> Estimate:
        limits = wilson(max(0, self.value - self.bias), self.rows)[0], wilson(self.value, self.rows)[1]
        return estimate(self.value, limits, "wilson_positives", n, (0, 1))


def _precision(sweep: Sweep, value: float, inflation: float) -> _Precision:
    positives, negatives = sweep.sides
    own, other = (side.total_square / side.total for side in sweep.sides)
    # Where negatives weigh more than positives, each false positive moves the precision further.
    rows = positives.total / max(own, (1 - value) * own + value * other) / inflation
    # Each positive is counted in the precision at its own score, which matters when there are few.
    thresholds = positives.quantiles(_BIAS_POINTS)
    tp, fp = positives.at_least(thresholds), negatives.at_least(thresholds)
    bias = dot(-np.diff(tp, append=0), own * fp / (tp + fp) ** 2) / positives.total
    return _Precision(value, rows, bias * inflation)


def _mean_precision(classes: list[_Precision]) -> _Precision:
    value, spread_per_row, bias = np.mean([(own.value, 1 / own.rows, own.bias) for own in classes], axis=0)
    # A row that is ranked wrongly counts against two classes, so they are worth half as many.
    return _Precision(value, max(1, len(classes) / 2) / spread_per_row, bias)
