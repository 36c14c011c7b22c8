"""Paired differences in metrics of scores, and DeLong's test."""

from math import sqrt

from msgspec.structs import replace

from reportgen.results.base import Estimate
from reportgen.results.comparison import DeLong
from reportgen.stats.differences import (
    correlated_difference,
    difference,
    two_sided,
    unpaired_difference,
)
from reportgen.stats.distributions import Z
from reportgen.tasks.classification.groups import rows_of
from reportgen.tasks.classification.paired.influence import Classifier, class_shares

AUCS = ("roc_auc", "roc_auc_macro")
# With fewer rows on either side, DeLong's normal approximation raises too many false alarms.
FEWEST_FOR_DELONG = 10
_NO_SPREAD = 1e-12


def score_differences(a: Classifier, b: Classifier) -> dict[str, Estimate]:
    return {key: _difference(a, b, key) for key in a.influence if key in b.influence}


def _difference(a: Classifier, b: Classifier, key: str) -> Estimate:
    first, second = a.evaluation.metrics[key], b.evaluation.metrics[key]
    se = sqrt(a.design.variance(a.influence[key] - b.influence[key]))
    if key in AUCS and se > _NO_SPREAD and _enough_rows(a, key):
        centre = (first.value or 0) - (second.value or 0)
        return replace(difference(first, second, (centre - Z * se, centre + Z * se), "delong"), se=se)
    one, other = (model.design.variance(model.influence[key]) for model in (a, b))
    if min(one, other) < _NO_SPREAD**2:
        return unpaired_difference(first, second)
    return correlated_difference(first, second, (one + other - se**2) / (2 * sqrt(one * other)))


def _enough_rows(model: Classifier, key: str) -> bool:
    evaluation = model.evaluation
    codes = class_shares(model.predictions, evaluation, key)
    sizes = [rows_of(evaluation, evaluation.classes[code]) for code in codes]
    repeats = evaluation.fold_summary.repeats if evaluation.fold_summary else 1
    return min(min(sizes), evaluation.n - max(sizes)) / repeats >= FEWEST_FOR_DELONG


def delong(differences: dict[str, Estimate], metric: str) -> DeLong | None:
    """Of the comparison's metric if that is an AUC. The p-value is adjusted later."""
    for key in sorted(AUCS, key=lambda key: key != metric):
        found = differences.get(key)
        if found and found.value is not None and found.se:
            z = found.value / found.se
            return DeLong(key, found.se, z, two_sided(z), two_sided(z))
    return None
