"""Paired differences in metrics of labels, and McNemar's test, from the two models' joint counts."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from msgspec.structs import replace

from reportgen.contract.registry import METRICS
from reportgen.contract.task import Wanted
from reportgen.results.base import Estimate
from reportgen.results.comparison import McNemar, Pair, Verdict
from reportgen.settings.analysis import AnalysisSettings
from reportgen.stats import bootstrap
from reportgen.stats.arrays import Floats
from reportgen.stats.cells import count_cells
from reportgen.stats.differences import difference
from reportgen.stats.intervals import as_count
from reportgen.stats.significance import paired_shares
from reportgen.tasks.classification.labels.estimates import (
    class_keys,
    is_right,
    overall_keys,
    same_as_accuracy,
)
from reportgen.tasks.classification.labels.tables import worse_and_better
from reportgen.tasks.classification.labels.tally import Tally, drawn_metrics
from reportgen.tasks.classification.labels.values import Values
from reportgen.tasks.classification.paired.influence import Classifier
from reportgen.tasks.classification.paired.joint import Joint

# One model's draws with one more wrong row, and with one more right row.
Nudged = tuple[Mapping[str, Floats], Mapping[str, Floats]]


def with_label_differences(
    pair: Pair, a: Classifier, b: Classifier, wanted: Wanted, options: AnalysisSettings
) -> Pair:
    """Returns the pair with paired differences in metrics of labels, and McNemar's test."""
    joint, first, second = _PairedDraws(a, b, wanted, options), a.evaluation, b.evaluation
    differences, all_valid = dict(pair.differences), not (first.invalid or second.invalid)
    # McNemar's test is a test of these.
    accuracies = ("accuracy", "error_rate", *same_as_accuracy(first.multilabel, all_valid))
    for key in pair.differences:
        if key in accuracies:
            low, high = joint.accuracy.limits
            limits = (-high, -low) if key == "error_rate" else (low, high)
            differences[key] = difference(first.metrics[key], second.metrics[key], limits, "bonett_price")
        elif key in overall_keys(first.multilabel, options):
            differences[key] = difference(
                first.metrics[key], second.metrics[key], joint.limits(key), "paired_bootstrap"
            )
        elif key in class_keys(options) and first.positive is not None:
            differences[key] = joint.class_differences(key, [first.positive])[first.positive]
    keys = [key for key in wanted.per_class if key in class_keys(options)]
    columns = {key: joint.class_differences(key, list(pair.per_class)) for key in keys}
    per_class = {
        label: unpaired | {key: columns[key][label] for key in keys}
        for label, unpaired in pair.per_class.items()
    }
    if wanted.metric in accuracies:
        pair = replace(pair, verdict=Verdict("mcnemar", joint.mcnemar.p, 1))
    return replace(pair, differences=differences, mcnemar=joint.mcnemar, per_class=per_class)


class _PairedDraws:
    """Two models' metrics from the same bootstrap draws, which are made on first use."""

    def __init__(self, a: Classifier, b: Classifier, wanted: Wanted, options: AnalysisSettings) -> None:
        self.models, self.options = (a, b), options
        overall = overall_keys(a.evaluation.multilabel, options)
        self.keys = [key for key in wanted.keys if key in overall and METRICS[key].interval == "bootstrap"]
        rights = [is_right(model.predictions.truth, model.predictions.answers) for model in self.models]
        cells = count_cells(rights, [2, 2], a.design)
        right_a, right_b = cells.codes
        neither, only_b, only_a, both = map(as_count, np.bincount(2 * right_a + right_b, cells.weight, 4))
        self.accuracy = test = paired_shares(
            cells, 1.0 * right_a - right_b, lambda: 1.0 * rights[0] - rights[1], a.design
        )
        scale = test.rows_per_weight
        effective = None if scale == 1 else (round(only_a * scale), round(only_b * scale))
        self.mcnemar = McNemar(both, only_a, only_b, neither, test.p, test.p, effective)

    @cached_property
    def _drawn(self) -> list[list[tuple[Tally, bootstrap.Counts, Floats]]]:
        joint = Joint(self.models, self.options)
        weights = [typical_weight * self.accuracy.inflation for typical_weight in joint.weights]
        return [list(zip(joint.tallies, scheme, weights, strict=True)) for scheme in joint.counts()]

    @cached_property
    def _overall(self) -> Sequence[Sequence[Nudged]]:
        a, b = self.models
        if a.draws and b.draws:
            return list(zip(a.draws, b.draws, strict=True))
        seed = [self.options.seed]
        return [
            [drawn_metrics(*model_draws, seed, self.keys)[1:] for model_draws in scheme]
            for scheme in self._drawn
        ]

    @cached_property
    def _by_class(self) -> Sequence[Sequence[Nudged]]:
        seed = self.options.seed
        return [
            [
                _with_row_for_each_class(tally.values(counts), typical_weight, seed)
                for tally, counts, typical_weight in scheme
            ]
            for scheme in self._drawn
        ]

    def limits(self, key: str) -> tuple[Any, Any]:
        """Returns the limits of the difference in an overall metric."""
        return _envelope(self._overall, key, ..., ...)

    def class_differences(self, key: str, labels: Sequence[str]) -> dict[str, Estimate]:
        """Returns the difference in a metric for each of these classes."""
        first, second = (model.evaluation for model in self.models)
        places = (
            {label: code for code, label in enumerate(evaluation.classes)} for evaluation in (first, second)
        )
        lows, highs = _envelope(
            self._by_class, key, *([codes[label] for label in labels] for codes in places)
        )
        return {
            label: difference(
                first.per_class[label].metrics[key],
                second.per_class[label].metrics[key],
                limits,
                "paired_bootstrap",
            )
            for label, limits in zip(labels, zip(lows, highs, strict=True), strict=True)
        }


def _envelope(schemes: Sequence[Sequence[Nudged]], key: str, in_a: Any, in_b: Any) -> tuple[Any, Any]:
    """Returns the limits of a minus b over all schemes.

    The extra row is one that a gets wrong and b right for one limit, and the reverse for the other.
    """
    return bootstrap.envelope(
        *(
            one[key][in_a] - other[key][in_b]
            for a, b in schemes
            for one, other in zip(a, b[::-1], strict=True)
        )
    )


def _with_row_for_each_class(drawn: Values, typical_weight: Floats, seed: int) -> Nudged:
    """Returns the draws with one more wrong row, and with one more right row.

    In half of the draws the extra row belongs to the class, and in the other half it does not.
    """
    draws = drawn["tp"].shape[-1]
    extra = np.random.default_rng([seed, draws]).standard_exponential(draws)
    in_class = np.outer(typical_weight, extra * (np.arange(draws) % 2))
    outside_class = extra * (1 - np.arange(draws) % 2) * np.mean(typical_weight)
    return worse_and_better(drawn, in_class, outside_class)
