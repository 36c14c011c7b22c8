"""Every metric of predicted labels, with its interval."""

from collections.abc import Container, Mapping, Sequence
from math import isnan, nan, sqrt
from typing import Any, NamedTuple

import numpy as np

from reportgen.contract.registry import METRICS, family_keys
from reportgen.frozen import Frozen
from reportgen.results.base import Estimate
from reportgen.settings.analysis import AnalysisSettings
from reportgen.stats import bootstrap
from reportgen.stats.arrays import Codes, Floats
from reportgen.stats.cells import Cells, count_cells
from reportgen.stats.design import Design
from reportgen.stats.intervals import Limits, estimate, undefined
from reportgen.tasks.classification.data import ClassificationData
from reportgen.tasks.classification.labels.tables import (
    ClusterCounts,
    Tables,
    share_estimates,
    table_estimates,
)
from reportgen.tasks.classification.labels.tally import (
    Tally,
    class_weights,
    drawn_metrics,
    tally_of,
)
from reportgen.tasks.classification.labels.values import Values


class Keys(NamedTuple):
    """The metrics to work out. Those `without_draws` get no bootstrap interval."""

    overall: Sequence[str]
    per_class: Sequence[str]
    without_draws: Container[str] = ()


class Counted(Frozen):
    """One model's labels as cells. `truth` and `predicted` are those of each cell."""

    design: Design
    cells: Cells
    truth: Codes
    predicted: Codes
    tally: Tally
    weight: Values
    weight_squared: Values
    inflation: float  # of the variance of accuracy


class LabelEstimates(NamedTuple):
    overall: dict[str, Estimate]
    per_class: list[dict[str, Estimate]]


def is_right(truth: Codes, predicted: Codes) -> Any:
    """Returns whether each row is right. A set of labels is right only as a whole."""
    return truth == predicted


def same_as_accuracy(multilabel: bool, all_valid: bool) -> tuple[str, ...]:
    """Returns the metrics that are accuracy under another name, and must show the same interval."""
    recalls = ("recall_micro", "recall_weighted")
    if multilabel:
        return ()
    return (*recalls, "precision_micro", "f1_micro") if all_valid else recalls


def code_count(predictions: ClassificationData) -> int:
    """Returns how many codes labels may have: one for each set or class, and one for invalid answers."""
    return len(predictions.sets or predictions.classes) + 1


def tally_for(
    predictions: ClassificationData, truth: Codes, predicted: Codes, options: AnalysisSettings
) -> Tally:
    """Returns the `Tally` of cells with these codes, under the data's classes and the options."""
    classes, true_only = len(predictions.classes), predictions.true_classes_only
    return tally_of(truth, predicted, classes, options.beta, options.ordered, true_only, predictions.sets)


def count_labels(predictions: ClassificationData, design: Design, options: AnalysisSettings) -> Counted:
    """Returns the cross-tabulation of truth and answers, with the counts that formulas name."""
    truth, predicted = predictions.truth, predictions.answers
    cells = count_cells([truth, predicted], [code_count(predictions)] * 2, design)
    cell_truth, cell_predicted = cells.codes
    tally = tally_for(predictions, cell_truth, cell_predicted, options)
    weight = tally(cells.weight)
    weight_squared = tally(cells.weight_squared) if design.weighted else weight
    inflation = design.inflation(lambda: is_right(truth, predicted) - weight["accuracy"])
    return Counted(design, cells, cell_truth, cell_predicted, tally, weight, weight_squared, inflation)


def class_keys(options: AnalysisSettings) -> list[str]:
    """Returns the metrics that each class gets under these options."""
    return _wanted(options, "class")


def overall_keys(multilabel: bool, options: AnalysisSettings) -> list[str]:
    """Returns the metrics of labels over all classes under these options."""
    return _wanted(options, "overall", "average", "multilabel" if multilabel else "single_label")


def _wanted(options: AnalysisSettings, *families: str) -> list[str]:
    needs = {key: METRICS[key].needs for key in family_keys(*families)}
    return [key for key, setting in needs.items() if not setting or getattr(options, setting)]


def label_estimates(parts: Sequence[Counted], keys: Keys, seed: int) -> list[LabelEstimates]:
    """Returns the estimates of each part, such as a group, from one array with the parts on its last axis.

    The parts share their classes and their kind of design. One that has clusters must come alone.
    """
    first = parts[0]
    design, tally = first.design, first.tally
    weight = _stacked([part.weight for part in parts], tally)
    squared = _stacked([part.weight_squared for part in parts], tally) if design.weighted else weight
    clusters = cluster_draws = schemes = None
    if design.clusters is not None:
        clusters = ClusterCounts(first.cells, tally.counts, tally.values)
        schemes = _drawn_counts(first, seed)
        cluster_draws = tally.values(schemes[-1])
    tables = Tables(weight, squared, design, clusters)
    by_class = table_estimates(
        keys.per_class, tables, seed, first.inflation, cluster_draws, keys.without_draws
    )
    shares = share_estimates([key for key in keys.overall if METRICS[key].interval == "wilson"], tables)
    others = {key: weight[key].tolist() for key in keys.overall if key not in shares}

    def estimates_of(place: int, part: Counted) -> LabelEstimates:
        overall = {key: column[place] for key, column in shares.items()}
        alike = same_as_accuracy("row_f1" in part.weight, not weight["invalid"][place])
        overall |= dict.fromkeys(alike, overall["accuracy"])
        values = {key: column[place] for key, column in others.items() if key not in alike}
        drawn = {
            key: value for key, value in values.items() if key not in keys.without_draws and not isnan(value)
        }
        limits = {}
        if drawn and part.design.total:
            limits = _limits(drawn, schemes or _drawn_counts(part, seed), part, seed)
        overall |= {key: _estimate(key, values[key], limits.get(key), part.design.total) for key in values}
        return LabelEstimates({key: overall[key] for key in keys.overall}, by_class[place :: len(parts)])

    return [estimates_of(place, part) for place, part in enumerate(parts)]


def _stacked(parts: Sequence[Values], tally: Tally) -> Values:
    """Returns the parts' counts side by side, on a new last axis."""
    names = {*tally.by_class, *tally.per_cell, "invalid", "K"}
    counts = {name: np.array([part.get(name, 0) for part in parts], np.float64).T for name in names}
    return Values(counts, beta=tally.beta)


def _drawn_counts(counted: Counted, seed: int) -> list[bootstrap.Counts]:
    """Returns bootstrap draws of the counts: by rows, and then by any clusters."""
    tally = counted.tally
    return bootstrap.resample(
        counted.cells, lambda amounts, _: tally.counts(amounts), tally.size, counted.design, seed
    )


def _estimate(key: str, value: float, limits: Limits | None, total: float) -> Estimate:
    metric = METRICS[key]
    if isnan(value) or not total:
        return undefined(metric.reason if total else "no_rows", total)
    return estimate(value, limits or (nan, nan), "bootstrap", total, metric.range)


def _limits(
    values: Mapping[str, float], schemes: list[bootstrap.Counts], counted: Counted, seed: int
) -> dict[str, Limits]:
    """Returns the bootstrap limits of these overall metrics, from the draws of each scheme."""
    typical_weight = class_weights(counted.weight, counted.weight_squared) * counted.inflation
    drawn = [drawn_metrics(counted.tally, counts, typical_weight, [seed], list(values)) for counts in schemes]
    limits = {}
    for key, value in values.items():
        nudged = (side[key] for scheme in drawn for side in (scheme.worse, scheme.better))
        limits[key] = bootstrap.envelope(*nudged)
        if len(counted.tally.seen) > 2 and (METRICS[key].family == "average" or key == "balanced_accuracy"):
            limits[key] = _for_many_classes(value, limits[key], drawn[-1].plain[key], counted)
    return limits


def _for_many_classes(value: float, nudged: Limits, draws: Floats, counted: Counted) -> Limits:
    """Returns an average's limits, widened for the bias and the hidden variance of its small classes.

    The draws are centred as far from the value as the value is from the truth. So the limits are moved
    back to the value, and the one on the truth's side as far again, if a pseudo-row does not cover that.
    """
    support, centre = counted.weight["support"], float(draws.mean())
    rows = np.maximum(
        support[support > 0] ** 2 / counted.weight_squared["support"][support > 0] / counted.design.repeats, 2
    )
    widening = sqrt(np.average((rows + 1) / (rows - 1), weights=1 / rows)) if len(rows) else 1
    low, high = (value + (limit - centre) * widening for limit in bootstrap.percentiles(draws))
    shift = value - centre
    return min(nudged[0] + shift, low + min(0, shift)), max(nudged[1] + shift, high + max(0, shift))


def class_support(predictions: ClassificationData, design: Design) -> Any:
    """Returns the weight of each true class, for when there are no predicted labels to count."""
    cells = count_cells([predictions.truth], [code_count(predictions)], design)
    places, labels = predictions.sets.items(cells.codes[0]) if predictions.sets else (..., cells.codes[0])
    return np.bincount(labels, cells.weight[places], len(predictions.classes))
