"""Paired differences in metrics of scores, with DeLong's test and the paired t-test."""

from math import sqrt

import numpy as np
from msgspec.structs import replace

from reportgen.results.base import Estimate
from reportgen.results.comparison import DeLong, MeanTest
from reportgen.stats.chunks import dot
from reportgen.stats.differences import (
    correlated_difference,
    difference,
    two_sided,
    unpaired_difference,
)
from reportgen.stats.distributions import Z
from reportgen.stats.means import StandardError, cluster_error, student_limits
from reportgen.tasks.classification.groups import rows_of
from reportgen.tasks.classification.paired.influence import LOSSES, Classifier, class_shares

AUCS = ("roc_auc", "roc_auc_macro")
# With fewer rows on either side, DeLong's normal approximation raises too many false alarms.
FEWEST_FOR_DELONG = 10
_NO_SPREAD = 1e-12


def score_differences(a: Classifier, b: Classifier) -> dict[str, Estimate]:
    """Returns a minus b in each metric of scores for which both have the rows' influence."""
    return {key: _difference(a, b, key) for key in a.influence if key in b.influence}


def _difference(a: Classifier, b: Classifier, key: str) -> Estimate:
    """Returns a minus b in one metric, with the paired interval that suits the metric."""
    first, second = a.evaluation.metrics[key], b.evaluation.metrics[key]
    if key in LOSSES and (error := _loss_error(a, b, key)):
        limits = student_limits((first.value or 0) - (second.value or 0), error)
        return replace(difference(first, second, limits, "paired_t"), se=error.value)
    se = sqrt(a.design.variance(a.influence[key] - b.influence[key]))
    if key in AUCS and se > _NO_SPREAD and _enough_rows(a, key):
        centre = (first.value or 0) - (second.value or 0)
        return replace(difference(first, second, (centre - Z * se, centre + Z * se), "delong"), se=se)
    one, other = (model.design.variance(model.influence[key]) for model in (a, b))
    if min(one, other) < _NO_SPREAD**2:
        return unpaired_difference(first, second)
    return correlated_difference(first, second, (one + other - se**2) / (2 * sqrt(one * other)))


def _loss_error(a: Classifier, b: Classifier, key: str) -> StandardError | None:
    """Returns the standard error of a difference in mean loss, or None if the rows show no spread."""
    design, gaps = a.design, a.influence[key] - b.influence[key]
    rows = design.kish / design.repeats
    if design.cluster_count == 1 or rows < 2:
        return None
    if design.clusters is None:
        variance = dot(design.weight_squared, gaps**2) * design.repeats * rows / (rows - 1)
        error = StandardError(sqrt(variance), round(rows) - 1)
    else:
        weighted = gaps if design.weight is None else gaps * design.weight
        error = cluster_error(np.bincount(design.clusters, weighted).astype(np.float64))
    return error if error.value > _NO_SPREAD else None


def loss_test(a: Classifier, b: Classifier, key: str) -> MeanTest | None:
    """Returns the paired t-test of a loss that both models have. The p-value is adjusted later."""
    if key not in LOSSES or key not in a.influence.keys() & b.influence.keys():
        return None
    if (error := _loss_error(a, b, key)) is None:
        return None
    mean = (a.evaluation.metrics[key].value or 0) - (b.evaluation.metrics[key].value or 0)
    p = error.p_value(mean)
    return MeanTest("paired_t", key, (key,), mean, error.value, mean / error.value, error.freedom, p, p)


def _enough_rows(model: Classifier, key: str) -> bool:
    """Whether every class and its rest have enough rows for DeLong's approximation."""
    evaluation = model.evaluation
    codes = class_shares(model.predictions, evaluation, key)
    sizes = [rows_of(evaluation, evaluation.classes[code]) for code in codes]
    repeats = evaluation.fold_summary.repeats if evaluation.fold_summary else 1
    return min(min(sizes), evaluation.n - max(sizes)) / repeats >= FEWEST_FOR_DELONG


def delong(differences: dict[str, Estimate], metric: str) -> DeLong | None:
    """Returns DeLong's test, of the comparison's metric if that is an AUC. The p-value is adjusted later."""
    for key in sorted(AUCS, key=lambda key: key != metric):
        gap = differences.get(key)
        if gap and gap.value is not None and gap.se:
            z = gap.value / gap.se
            return DeLong(key, gap.se, z, two_sided(z), two_sided(z))
    return None
