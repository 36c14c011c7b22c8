"""What each threshold on a two-class score would do, and which one each rule would choose."""

from collections.abc import Callable
from math import isclose, isnan, sqrt
from typing import Any

import numpy as np
from msgspec.structs import replace

from reportgen.results.base import Estimate
from reportgen.settings.analysis import AnalysisSettings
from reportgen.stats import bootstrap
from reportgen.stats.arrays import Floats
from reportgen.stats.intervals import (
    as_count,
    as_counts,
    combined_limits,
    estimate,
    ratio_limits,
    spread,
    undefined,
    wilson,
)
from reportgen.tasks.classification.labels.tables import share_estimates, table_estimates
from reportgen.tasks.classification.labels.values import OUTCOMES, Values
from reportgen.tasks.classification.measure import Measured
from reportgen.tasks.classification.results.evaluation import Classification, ClassResult
from reportgen.tasks.classification.results.thresholds import (
    AtPrevalence,
    Cut,
    OperatingPoint,
    Rule,
    Thresholds,
    ThresholdSeries,
)
from reportgen.tasks.classification.scores import gains
from reportgen.tasks.classification.scores.bands import ScoredRows
from reportgen.tasks.classification.scores.cuts import coarse_scores, cut_above, cut_at, round_grid
from reportgen.tasks.classification.scores.group_rates import score_bands
from reportgen.tasks.classification.scores.ranking import focus_class
from reportgen.tasks.classification.scores.sweep import Steps, Sweep

_SERIES = ("precision", "recall", "specificity", "f1", "accuracy", "selection_rate")
_OF_A_CUT = (*_SERIES, "youden_j")
# The Kolmogorov distribution's 95th percentile.
_KOLMOGOROV = 1.358
_SLACK = 1e-12
_SMALL_RISKS = np.array([0.001, 0.002, 0.005, 0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.5])

Objective = Callable[[Steps], Floats]


def thresholds_of(
    evaluation: Classification, measured: Measured, options: AnalysisSettings
) -> tuple[Thresholds | None, dict[str, Estimate]]:
    """Returns the threshold tables and curves of a two-class score, and its KS statistic as a metric."""
    predictions = measured.predictions
    sweep, focus, inflation = measured.ranked.sweep, focus_class(predictions), measured.ranked.inflation
    if sweep is None or not sweep.two_sided or focus is None or predictions.scores is None:
        return None, {}
    probability = predictions.scores.kind == "probability"
    score, label = predictions.scores.by_class[focus], predictions.classes[focus]
    scored = ScoredRows(sweep, score, lambda: predictions.truth == focus, measured.design)
    best = _optima(sweep, _objectives(sweep, options))
    ks, ks_score = _ks(sweep, best["youden"], best.pop("reversed"), inflation)
    chosen = _chosen(sweep, best, probability)
    used = predictions.source.threshold
    in_use = [] if used is None or predictions.risks_only else [used]
    listed = np.unique([*_table_thresholds(sweep, probability), *in_use])
    cuts = _cuts(scored, np.append(listed, list(chosen.values())), measured, options.seed)
    cuts = [_as_evaluated(cut, evaluation.per_class[label]) for cut in cuts]
    by_group = predictions.groups and not probability
    by_rule = dict(zip(chosen, cuts[len(listed) :], strict=True))
    thresholds = Thresholds(
        label=label,
        positives=as_count(sweep.positives.total),
        negatives=as_count(sweep.negatives.total),
        series=_series(scored, probability, [cut.threshold for cut in cuts]),
        table=tuple(cuts[: len(listed)]),
        points=tuple(_point(rule, by_rule.get(rule), options) for rule in best),
        ks_threshold=cut_at(sweep, ks_score, probability),
        gains=gains.gains(sweep),
        deciles=gains.deciles(scored, probability),
        decision_curve=gains.decision_curve(sweep, inflation) if probability else None,
        bands=score_bands(predictions, scored, focus, options.min_group) if by_group else None,
    )
    return thresholds, {"ks": ks}


def asked_rules(options: AnalysisSettings) -> list[Rule]:
    """Returns the rules for choosing a threshold that the options ask for."""
    settings: dict[Rule, float | None] = {
        "cost": options.cost_fp or options.cost_fn,
        "min_recall": options.min_recall,
        "min_precision": options.min_precision,
    }
    return [rule for rule, value in settings.items() if value]


def operating_point(sweep: Sweep, rule: Rule, probability: bool, options: AnalysisSettings) -> OperatingPoint:
    """Returns the threshold that a rule chooses, with its counts and its metrics' values alone."""
    best = _optima(sweep, {rule: _objectives(sweep, options)[rule]})
    if (threshold := _chosen(sweep, best, probability).get(rule)) is None:
        return _point(rule, None, options)
    positives, negatives = sweep.sides
    tp, fp = positives.at_least(threshold), negatives.at_least(threshold)
    table = Values(tp=tp, fp=fp, fn=positives.total - tp, tn=negatives.total - fp, beta=1)
    metrics = {key: Estimate(None if isnan(table[key]) else float(table[key])) for key in _OF_A_CUT}
    tp, fp, fn, tn = (as_count(table[name]) for name in OUTCOMES)
    return _point(rule, Cut(threshold, tp, fp, fn, tn, metrics), options)


def _chosen(sweep: Sweep, best: dict[str, tuple[float, float]], probability: bool) -> dict[str, float]:
    """Returns the threshold of each rule that some threshold meets."""
    chosen = {
        rule: cut_at(sweep, score, probability) for rule, (merit, score) in best.items() if merit > -np.inf
    }
    if "cost" in best and best["cost"][0] < 0:
        chosen["cost"] = cut_above(sweep, sweep.extent[1], probability)
    return chosen


def _objectives(sweep: Sweep, options: AnalysisSettings) -> dict[str, Objective]:
    """Returns, by rule, the function of the counts that it makes as large as it can."""
    positives, negatives = sweep.positives.total, sweep.negatives.total
    rules: dict[str, Objective] = {
        "best_f1": lambda at: at.tp / (at.tp + at.fp + positives),
        "youden": lambda at: at.tp * negatives - at.fp * positives,
        # For KS: the widest gap of a score that ranks the wrong way round.
        "reversed": lambda at: at.fp_above * positives - at.tp_above * negatives,
    }
    if options.cost_fp or options.cost_fn:
        # The saving against predicting no positives at all.
        rules["cost"] = lambda at: at.tp * (options.cost_fn or 1) - at.fp * (options.cost_fp or 1)
    if options.min_recall:
        needed = options.min_recall * positives * (1 - _SLACK)
        rules["min_recall"] = lambda at: np.where(at.tp >= needed, at.tp / (at.tp + at.fp), -np.inf)
    if options.min_precision:
        share = options.min_precision * (1 - _SLACK)
        rules["min_precision"] = lambda at: np.where(at.tp >= share * (at.tp + at.fp), at.tp, -np.inf)
    return rules


def _optima(sweep: Sweep, rules: dict[str, Objective]) -> dict[str, tuple[float, float]]:
    """Returns each rule's largest objective, and the lowest score that it flags.

    Of equals the highest wins, except that of equally precise thresholds the lowest finds more.
    """
    signs = [-1 if rule == "min_recall" else 1 for rule in rules]

    def best(steps: Steps) -> list[tuple[float, float]]:
        optima = []
        for objective, sign in zip(rules.values(), signs, strict=True):
            merit = objective(steps)
            place = np.flatnonzero(merit == merit.max())[-1 if sign > 0 else 0]
            optima.append(
                (float(merit[place]), sign * float(sweep.positives.scores[steps.ranks.starts[place]]))
            )
        return optima

    optima = map(max, zip(*sweep.map_steps(best), strict=True))
    return {
        rule: (merit, sign * score) for rule, sign, (merit, score) in zip(rules, signs, optima, strict=True)
    }


def _point(rule: Any, cut: Cut | None, options: AnalysisSettings) -> OperatingPoint:
    """Returns a rule's cut with the costs or the target that it was chosen by."""
    if rule == "cost" and cut:
        cost_fp, cost_fn = options.cost_fp or 1.0, options.cost_fn or 1.0
        return OperatingPoint(rule, cut, None, cost_fp, cost_fn, cost_fp * cut.fp + cost_fn * cut.fn)
    targets = {"min_recall": options.min_recall, "min_precision": options.min_precision}
    return OperatingPoint(rule, cut, targets.get(rule))


def _cuts(scored: ScoredRows, thresholds: Floats, measured: Measured, seed: int) -> list[Cut]:
    """Returns the counts and the estimates at each threshold."""
    tables, draws = scored.tables(thresholds), None
    if clusters := tables.clusters:
        _, by_cluster = bootstrap.resample(
            clusters.cells, lambda amounts, _: clusters.counts(amounts), 0, scored.design, seed
        )
        draws = clusters.values(by_cluster)
    metrics = table_estimates(_OF_A_CUT, tables, seed, measured.ranked.inflation, draws)
    tp, fp, fn, tn = (as_counts(tables.weight[name]) for name in OUTCOMES)
    return list(map(Cut, thresholds.tolist(), tp, fp, fn, tn, metrics))


def _as_evaluated(cut: Cut, evaluated: ClassResult) -> Cut:
    """Returns the cut with the evaluation's own intervals, if it gives the evaluated predictions."""
    if evaluated.tp is None or evaluated.fp is None:
        return cut
    if not (isclose(cut.tp, evaluated.tp) and isclose(cut.fp, evaluated.fp)):
        return cut
    return replace(
        cut, metrics={key: evaluated.metrics.get(key, drawn) for key, drawn in cut.metrics.items()}
    )


def _table_thresholds(sweep: Sweep, probability: bool) -> list[float]:
    """Returns every grade of a coarse score, round probabilities if they part the rows, or the deciles."""
    scores, tenths = coarse_scores(sweep), np.arange(1, 10) / 10
    if scores is None:
        if probability and len(small := _small_risks(sweep)) > 3:
            return small
        if probability and len(set(sweep.positives.at_least(tenths) + sweep.negatives.at_least(tenths))) > 2:
            return list(tenths)
        scores = sweep.cutoffs(tenths)
    return [cut_at(sweep, score, probability) for score in scores.tolist()]


def _small_risks(sweep: Sweep) -> list[float]:
    """Returns the round risks that part the rows, where even the positive rows seldom reach a half."""
    if sweep.positives.at_least(0.5) > sweep.positives.total / 4:
        return []
    flagged = sum(side.at_least(_SMALL_RISKS) for side in sweep.sides) / sweep.total
    return list(_SMALL_RISKS[(flagged > 0.002) & (flagged < 0.95)])


def _series(scored: ScoredRows, probability: bool, included: list[float]) -> ThresholdSeries:
    """Returns the metrics at a fine grid of thresholds, for the chart and its slider."""
    hundredths: Any = np.arange(101) / 100 if probability else []
    thresholds = np.unique(
        [*hundredths, *round_grid(scored.sweep, 42 if probability else 92, probability), *included]
    )
    tables = scored.tables(thresholds)
    metrics = {key: tuple(None if isnan(x) else x for x in tables.weight[key].tolist()) for key in _SERIES}
    # F1 would need a bootstrap at every threshold.
    shares = share_estimates([key for key in _SERIES if key != "f1"], tables)
    limits = {key: tuple(map(_limits, estimates)) for key, estimates in shares.items()}
    tp, fp = as_counts(tables.weight["tp"]), as_counts(tables.weight["fp"])
    return ThresholdSeries(tuple(thresholds.tolist()), tp, fp, metrics, limits)


def _limits(share: Estimate) -> tuple[float, float] | None:
    return None if share.low is None or share.high is None else (round(share.low, 6), round(share.high, 6))


def _ks(
    sweep: Sweep, forward: tuple[float, float], backward: tuple[float, float], inflation: float
) -> tuple[Estimate, float]:
    """Returns the Kolmogorov-Smirnov statistic and its score, from the widest gap in each direction.

    Searching for the widest gap flatters it, so the lower limit is one that holds for all gaps.
    """
    positives, negatives = sweep.sides
    threshold, sign = forward[1], 1
    if backward[0] > max(forward[0], 0):
        threshold, sign = float(negatives.scores[np.searchsorted(negatives.scores, backward[1], "right")]), -1
    terms = []
    for factor, side in zip((sign, -sign), sweep.sides, strict=True):
        share = side.at_least(threshold) / side.total
        terms.append((factor, share, *wilson(share, side.effective / inflation)))
    value = abs(terms[0][1] - terms[1][1])
    low = value - _KOLMOGOROV * sqrt(inflation * (1 / positives.effective + 1 / negatives.effective))
    return estimate(value, (low, combined_limits(terms)[1]), "ks_band", sweep.total, (0, 1)), threshold


def at_prevalence(metrics: dict[str, Estimate], prevalence: float | None) -> AtPrevalence | None:
    """Returns the predictive values at another prevalence, if one is given."""
    if prevalence is None or "recall" not in metrics:
        return None
    odds = prevalence / (1 - prevalence)
    return AtPrevalence(
        prevalence,
        _predictive_value(metrics["recall"], metrics["fpr"], odds, "never_predicted"),
        _predictive_value(metrics["specificity"], metrics["fnr"], 1 / odds, "always_predicted"),
    )


def _predictive_value(right: Estimate, wrong: Estimate, odds: float, reason: str) -> Estimate:
    """Returns a predictive value by Bayes' rule, from the rates at which the classes get this answer."""
    if right.value is None or wrong.value is None:
        return undefined("one_class")
    if not right.value and not wrong.value:
        return undefined(reason)
    low, high = (odds / (odds + ratio) for ratio in ratio_limits(spread(wrong), spread(right))[::-1])
    value = odds * right.value / (odds * right.value + wrong.value)
    return estimate(value, (low, high), "combined", (right.n or 0) + (wrong.n or 0), (0, 1))
