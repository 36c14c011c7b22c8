"""Every metric of predicted labels, with its interval."""

from dataclasses import dataclass
from math import isnan, sqrt
from typing import Any

import numpy as np

from reportgen.predictions import Codes, Floats, Predictions
from reportgen.results.base import Estimate
from reportgen.settings.analysis import AnalysisSettings
from reportgen.stats import bootstrap
from reportgen.stats.cells import Cells, count_cells
from reportgen.stats.design import Design
from reportgen.stats.intervals import Limits, estimate, undefined
from reportgen.tasks.classification.labels.tables import share_estimates, table_estimates
from reportgen.tasks.classification.labels.tally import (
    Tally,
    class_weights,
    label_sets,
    tally_of,
    with_pseudo_row,
)
from reportgen.tasks.classification.labels.values import Values
from reportgen.tasks.registry import METRICS, family_keys

_BRIEF_PER_CLASS = ("precision", "recall", "f1")


@dataclass(frozen=True)
class Counted:
    """One model's labels as cells. `truth` and `predicted` are those of each cell."""

    cells: Cells
    truth: Codes
    predicted: Codes
    tally: Tally
    mass: Values
    square: Values
    inflation: float  # of the variance of accuracy


def is_right(truth: Codes, predicted: Codes) -> Any:
    """For each row. A set of labels is right only as a whole."""
    return truth == predicted if truth.ndim == 1 else (truth == predicted).all(axis=1)


def same_as_accuracy(multilabel: bool, all_valid: bool) -> tuple[str, ...]:
    """The metrics that are accuracy under another name, and must show the same interval."""
    recalls = ("recall_micro", "recall_weighted")
    return () if multilabel else (*recalls, "precision_micro", "f1_micro") if all_valid else recalls


def count_labels(predictions: Predictions, design: Design, options: AnalysisSettings) -> Counted:
    truth, predicted, classes = predictions.truth, predictions.predicted, len(predictions.classes)
    assert predicted is not None
    if predictions.multilabel:
        sets, examples = label_sets(truth, predicted)
        cells = count_cells([sets], [len(examples)], design)
        cell_truth, cell_predicted = truth[examples], predicted[examples]
    else:
        cells = count_cells([truth, predictions.answers], [classes, classes + 1], design)
        cell_truth, cell_predicted = cells.codes
    tally = tally_of(
        cell_truth, cell_predicted, classes, options.beta, options.ordered, predictions.true_classes_only
    )
    mass = tally(cells.mass)
    square = tally(cells.square) if design.weighted else mass
    inflation = design.inflation(lambda: is_right(truth, predicted) - mass["accuracy"])
    return Counted(cells, cell_truth, cell_predicted, tally, mass, square, inflation)


def class_keys(options: AnalysisSettings) -> list[str]:
    return _wanted(options, "class")


def overall_keys(multilabel: bool, options: AnalysisSettings) -> list[str]:
    return _wanted(options, "overall", "average", "multilabel" if multilabel else "single_label")


def _wanted(options: AnalysisSettings, *families: str) -> list[str]:
    needs = {key: METRICS[key].needs for key in family_keys(*families)}
    return [key for key, setting in needs.items() if not setting or getattr(options, setting)]


def label_estimates(
    counted: Counted, design: Design, options: AnalysisSettings, brief: bool = False
) -> tuple[dict[str, Estimate], list[dict[str, Estimate]]]:
    """The overall estimates, and those of each class. `brief` keeps to precision, recall and F1 for each."""
    cells, tally, mass, square = counted.cells, counted.tally, counted.mass, counted.square
    drawn = bootstrap.resample(cells, tally.counts, tally.size, design, options.seed)
    clustered = None if design.clusters is None else tally.values(drawn[1])
    keys = _BRIEF_PER_CLASS if brief else class_keys(options)
    per_class = table_estimates(keys, mass, square, options.seed, counted.inflation, clustered)

    weight = class_weights(mass, square) * counted.inflation
    nudged = [side for counts in drawn for side in with_pseudo_row(tally, counts, weight, options.seed)]
    multilabel, plain = counted.truth.ndim == 2, clustered or tally.values(drawn[0])
    overall: dict[str, Estimate] = {}
    for key in overall_keys(multilabel, options):
        metric, value = METRICS[key], float(mass[key])
        if metric.interval == "wilson":
            (overall[key],) = share_estimates(key, mass, square, counted.inflation, clustered)
        elif key in same_as_accuracy(multilabel, not mass["invalid"]):
            overall[key] = overall["accuracy"]
        elif isnan(value) or not design.total:
            overall[key] = undefined(metric.reason if design.total else "no_rows", design.total)
        else:
            limits = bootstrap.envelope(*(values[key] for values in nudged))
            if len(tally.seen) > 2 and (metric.family == "average" or key == "balanced_accuracy"):
                limits = _for_many_classes(value, limits, plain[key], counted, design)
            overall[key] = estimate(value, limits, "bootstrap", design.total, metric.range)
    return overall, per_class


def _for_many_classes(
    value: float, nudged: Limits, draws: Floats, counted: Counted, design: Design
) -> Limits:
    """Each small class adds a little bias and hides a little variance, and an average adds these up.

    The draws are centred as far from the value as the value is from the truth. So the limits are moved
    back to the value, and the one on the truth's side as far again, if a pseudo-row does not cover that.
    """
    support, centre = counted.mass["support"], float(draws.mean())
    rows = np.maximum(support[support > 0] ** 2 / counted.square["support"][support > 0] / design.repeats, 2)
    widening = sqrt(np.average((rows + 1) / (rows - 1), weights=1 / rows)) if len(rows) else 1
    low, high = (value + (limit - centre) * widening for limit in bootstrap.percentiles(draws))
    shift = value - centre
    return min(nudged[0] + shift, low + min(0, shift)), max(nudged[1] + shift, high + max(0, shift))


def class_support(predictions: Predictions, design: Design) -> Any:
    """The mass of each class, for when there are no predicted labels to count."""
    if predictions.multilabel:
        return np.einsum(
            "r,rk->k", np.ones(design.rows) if design.mass is None else design.mass, predictions.truth
        )
    cells = count_cells([predictions.truth], [len(predictions.classes)], design)
    return np.bincount(cells.codes[0], cells.mass, len(predictions.classes))
