"""The metrics of some rows, with their intervals: the part that reports, groups and folds share."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from reportgen.contract.rows import design_of
from reportgen.errors import InputError
from reportgen.results.base import Estimate
from reportgen.results.evaluation import FORMAT
from reportgen.settings.analysis import AnalysisSettings
from reportgen.stats.arrays import Floats
from reportgen.stats.design import Design
from reportgen.stats.intervals import as_count, as_counts
from reportgen.tasks.classification.data import ClassificationData
from reportgen.tasks.classification.labels.estimates import (
    Counted,
    Keys,
    LabelEstimates,
    class_keys,
    class_support,
    count_labels,
    label_estimates,
    overall_keys,
)
from reportgen.tasks.classification.labels.values import OUTCOMES
from reportgen.tasks.classification.results.evaluation import HEADLINES, Classification, ClassResult, shape_of
from reportgen.tasks.classification.scores.bands import ScoredRows
from reportgen.tasks.classification.scores.calibration import Calibrated, calibrate
from reportgen.tasks.classification.scores.losses import Losses, has_probabilities, measure_losses
from reportgen.tasks.classification.scores.ranking import Ranked, focus_class, gini_of, rank

RANKING_BY_LABELS = ("f1", "f1_macro")  # what ranks models, unless another metric is asked for
_LARGEST_MATRIX = 200
# With more classes, a group or fold keeps less about each, so that results stay small.
_MANY_CLASSES = 12
_BRIEF_PER_CLASS = ("precision", "recall", "f1")
# With more classes among all the parts, or among whole models, only the intervals that are used are drawn.
_MOST_IN_FULL, _MOST_OF_MODELS_IN_FULL = 600, 5000
# Of the classes of all models and parts: about a gigabyte.
_MOST_ESTIMATES = 3_000_000

Part = tuple[ClassificationData, Design]


class Measured(NamedTuple):
    """The intermediate results that an evaluation, and the rest of a full report, is built from."""

    predictions: ClassificationData
    design: Design
    support: Floats
    counted: Counted | None
    ranked: Ranked
    losses: Losses | None


def measure_parts(parts: Sequence[Part], options: AnalysisSettings) -> list[Classification]:
    """Returns metrics with intervals, but no curves or baseline, for some groups, folds or periods."""
    return [evaluation for evaluation, _ in measure_with_workings(parts, options, in_full=False)]


def measure_with_workings(
    parts: Sequence[Part], options: AnalysisSettings, in_full: bool
) -> list[tuple[Classification, Measured]]:
    """Returns each part's evaluation. Labels and calibration fits are worked out for all parts at once."""
    workings = [_workings(predictions, design, options, in_full) for predictions, design in parts]
    labels = _label_estimates(workings, options, in_full)
    swept = [(part.predictions, part.design, part.ranked.sweep) for part in workings]
    return [
        (_evaluation(part, of_labels, calibrated, options, in_full), part)
        for part, of_labels, calibrated in zip(workings, labels, calibrate(swept, in_full), strict=True)
    ]


def _workings(
    predictions: ClassificationData, design: Design, options: AnalysisSettings, in_full: bool
) -> Measured:
    """Returns the label counts, rankings and losses of one part."""
    counted = None if predictions.predicted is None else count_labels(predictions, design, options)
    support = counted.weight["support"] if counted else class_support(predictions, design)
    ranked = rank(predictions, design, support, in_full)
    losses = measure_losses(predictions, design, support) if has_probabilities(predictions) else None
    return Measured(predictions, design, support, counted, ranked, losses)


def _label_estimates(
    parts: Sequence[Measured], options: AnalysisSettings, in_full: bool
) -> list[LabelEstimates]:
    """Returns each part's estimates of labels, which are empty where the model predicts none."""
    predictions, counts = parts[0].predictions, [part.counted for part in parts if part.counted]
    if not counts:
        return [LabelEstimates({}, [{} for _ in predictions.classes]) for _ in parts]
    keys = _keys(predictions, options, in_full)
    has_clusters = any(part.design.clusters is not None for part in parts)
    batches = [[counted] for counted in counts] if has_clusters else [counts]
    return [estimates for batch in batches for estimates in label_estimates(batch, keys, options.seed)]


def _is_brief(predictions: ClassificationData, options: AnalysisSettings, in_full: bool) -> bool:
    """Whether this is a part with so many classes that it keeps less about each."""
    singles_one_out = predictions.positive is not None or options.favourable
    return not in_full and not singles_one_out and len(predictions.classes) > _MANY_CLASSES


def _evaluation(
    workings: Measured,
    labels: LabelEstimates,
    calibrated: Calibrated,
    options: AnalysisSettings,
    in_full: bool,
) -> Classification:
    """Returns one part's estimates of labels and of scores, put together as a result."""
    predictions, design, support, counted, ranked, losses = workings
    classes, positive = predictions.classes, predictions.positive
    brief = _is_brief(predictions, options, in_full)
    metrics, per_class = labels
    for code, of_scores in ranked.per_class.items():
        per_class[code] |= of_scores
    metrics |= ({} if positive is None else per_class[positive]) | ranked.overall
    metrics |= losses.metrics if losses else {}
    if ranked.sweep and "roc_auc" in metrics:
        metrics["gini"] = gini_of(metrics["roc_auc"])
    adjusted = design.weighted or not design.independent
    single_label = counted if not predictions.multilabel and design.total else None
    class_rows = _class_rows(predictions) if design.weighted else [None] * len(classes)
    class_results = _class_results(support, class_rows, per_class, counted, ranked)
    return Classification(
        format=FORMAT,
        n=design.n,
        classes=classes,
        positive=None if positive is None else classes[positive],
        metrics=metrics | calibrated.metrics,
        per_class=dict(zip(classes, class_results, strict=True)),
        findings=(),
        score_kind=predictions.scores.kind if predictions.scores else None,
        effective_n=design.kish / (counted.inflation if counted else ranked.inflation) if adjusted else None,
        total_weight=as_count(design.total) if design.weighted else None,
        clusters=design.cluster_count or None,
        multilabel=predictions.multilabel,
        true_classes_only=predictions.true_classes_only,
        beta=options.beta,
        calibration=calibrated.calibration,
        # The mean probability of a few rows is as good as their scores.
        risk=calibrated.risk if design.n >= options.min_group else None,
        prevalence=_prevalence(predictions, design, ranked),
        risks_only=predictions.risks_only,
        chance_agreement=float(single_label.weight["p_e"]) if single_label else None,
        **(_matrix(single_label, len(classes), brief) if single_label else {}),
    )


def _keys(predictions: ClassificationData, options: AnalysisSettings, in_full: bool) -> Keys:
    """Returns the metrics of labels to work out, and those that very many parts leave without draws."""
    brief = _is_brief(predictions, options, in_full)
    overall, budget = overall_keys(predictions.multilabel, options), predictions.budget
    per_class, classes = _BRIEF_PER_CLASS if brief else class_keys(options), len(predictions.classes)
    if budget.size > (limit := _MOST_ESTIMATES // (classes * len(per_class))):
        raise InputError("scale.errors.crowd", count=budget.size, classes=classes, limit=limit)
    if budget.size == 1 or budget.size * classes <= (_MOST_OF_MODELS_IN_FULL if in_full else _MOST_IN_FULL):
        return Keys(overall, per_class)
    if in_full:
        used = {*_BRIEF_PER_CLASS, *budget.asked} if predictions.positive is None else set(per_class)
        return Keys(overall, per_class, {*per_class} - used)
    used = set(HEADLINES[shape_of(predictions.multilabel, predictions.positive is not None)])
    if budget.shown == "none":
        used = set()
    elif budget.shown == "ranking" and budget.size * classes > _MOST_OF_MODELS_IN_FULL:
        used = used.intersection(RANKING_BY_LABELS) | budget.asked
    else:
        used |= {"balanced_accuracy", *budget.asked}
    return Keys(overall, per_class, {*overall, *per_class} - used)


def _class_rows(predictions: ClassificationData) -> list[int | None]:
    """Returns the number of rows of each class, whatever their weights."""
    unweighted = design_of(replace(predictions, weights=None, cluster=None, fold=None))
    return [round(rows) for rows in class_support(predictions, unweighted).tolist()]


def _prevalence(predictions: ClassificationData, design: Design, ranked: Ranked) -> Estimate | None:
    """Returns the positive class's share beside a raw score, which has no `Risk` to hold it."""
    scores, focus = predictions.scores, focus_class(predictions)
    if scores is None or scores.kind != "raw" or focus is None or ranked.sweep is None:
        return None
    scored = ScoredRows(ranked.sweep, scores.by_class[focus], lambda: predictions.truth == focus, design)
    return scored.prevalence()


def _class_results(
    support: Floats,
    rows: Sequence[int | None],
    metrics: list[dict[str, Estimate]],
    counted: Counted | None,
    ranked: Ranked,
) -> list[ClassResult]:
    """Returns each class's counts, metrics and curves."""
    outcomes = {name: as_counts(counted.weight[name]) for name in OUTCOMES} if counted else {}
    return [
        ClassResult(
            size,
            metrics[code],
            ranking=ranked.curves.get(code),
            rows=rows[code],
            **{name: counts[code] for name, counts in outcomes.items()},
        )
        for code, size in enumerate(as_counts(support))
    ]


def _matrix(counted: Counted, classes: int, brief: bool) -> dict[str, Any]:
    """Returns the result's fields for the confusion matrix, which is sparse if it is large or `brief`."""
    weight, valid = counted.cells.weight, counted.predicted < classes
    unanswered = np.bincount(counted.truth[~valid], weight[~valid], classes)
    invalid_field = {"invalid": as_counts(unanswered) if unanswered.any() else ()}
    held = valid & (weight > 0)
    truth, predicted, weight = counted.truth[held], counted.predicted[held], weight[held]
    if brief or classes > _LARGEST_MATRIX:
        cells = tuple(zip(truth.tolist(), predicted.tolist(), as_counts(weight), strict=True))
        return {**invalid_field, "confusion_cells": cells}
    matrix = np.zeros((classes, classes))
    matrix[truth, predicted] = weight
    return {**invalid_field, "confusion_matrix": tuple(map(as_counts, matrix))}
