"""Paired differences in metrics of labels, and McNemar's test, from the two models' joint counts."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace

from reportgen.predictions import Codes, Floats
from reportgen.results.base import Estimate
from reportgen.results.comparison import McNemar, Pair, Verdict
from reportgen.settings.analysis import AnalysisSettings
from reportgen.stats import bootstrap
from reportgen.stats.cells import Cells, count_cells
from reportgen.stats.chunks import dot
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
from reportgen.tasks.classification.labels.tally import class_weights, label_sets, tally_of, with_pseudo_row
from reportgen.tasks.classification.labels.values import Values
from reportgen.tasks.classification.paired.influence import Classifier
from reportgen.tasks.task import Wanted

# One model's draws with one more wrong row, and with one more right row.
Nudged = tuple[Values, Values]


def with_label_differences(
    pair: Pair, a: Classifier, b: Classifier, wanted: Wanted, options: AnalysisSettings
) -> Pair:
    joint, first, second = _Joint(a, b, options), a.evaluation, b.evaluation
    found, all_valid = dict(pair.differences), not (first.invalid or second.invalid)
    # McNemar's test is a test of these.
    accuracies = ("accuracy", "error_rate", *same_as_accuracy(first.multilabel, all_valid))
    for key in pair.differences:
        if key in accuracies:
            low, high = joint.accuracy.limits
            limits = (-high, -low) if key == "error_rate" else (low, high)
            found[key] = difference(first.metrics[key], second.metrics[key], limits, "bonett_price")
        elif key in overall_keys(first.multilabel, options):
            found[key] = difference(
                first.metrics[key], second.metrics[key], joint.limits(key), "paired_bootstrap"
            )
        elif key in class_keys(options) and first.positive is not None:
            found[key] = joint.class_differences(key, [first.positive])[first.positive]
    keys = [key for key in wanted.per_class if key in class_keys(options)]
    columns = {key: joint.class_differences(key, list(pair.per_class)) for key in keys}
    per_class = {
        label: own | {key: columns[key][label] for key in keys} for label, own in pair.per_class.items()
    }
    if wanted.metric in accuracies:
        pair = replace(pair, verdict=Verdict("mcnemar", joint.mcnemar.p, 1))
    return replace(pair, differences=found, mcnemar=joint.mcnemar, per_class=per_class)


class _Joint:
    """The rows crossed by truth and both predictions. Both models' metrics come from the same draws."""

    def __init__(self, a: Classifier, b: Classifier, options: AnalysisSettings) -> None:
        self.models, self.design, self.seed = (a, b), a.design, options.seed
        self.cells, labels = _crossed(a, b)
        self.tallies = [
            tally_of(*own, len(rows.classes), options.beta, options.ordered, rows.true_classes_only)
            for own, rows in zip(labels, (a.predictions, b.predictions), strict=True)
        ]
        self._overall: list[list[Nudged]] = []
        self._by_class: list[list[Nudged]] = []
        self._count_outcomes(*(is_right(truth, predicted) for truth, predicted in labels))

    def _count_outcomes(self, right_a: Any, right_b: Any) -> None:
        def of_rows() -> Any:
            one, other = (is_right(*_labels(model)) for model in self.models)
            return 1.0 * one - other

        outcomes = (right_a & right_b, right_a & ~right_b, ~right_a & right_b, ~right_a & ~right_b)
        both, only_a, only_b, neither = (as_count(dot(self.cells.mass, cells)) for cells in outcomes)
        self.accuracy = test = paired_shares(self.cells, 1.0 * right_a - right_b, of_rows, self.design)
        scale = test.rows_per_mass
        effective = None if scale == 1 else (round(only_a * scale), round(only_b * scale))
        self.mcnemar = McNemar(both, only_a, only_b, neither, test.p, test.p, effective)

    def _draw(self) -> None:
        """Each model's draws in each scheme of resampling. They are made on first use, being costly."""
        if self._overall:
            return

        def count(amounts: Floats) -> dict[str, Any]:
            found = enumerate(tally.counts(amounts) for tally in self.tallies)
            return {f"{side}{name}": value for side, counts in found for name, value in counts.items()}

        size, cells = sum(tally.size for tally in self.tallies), self.cells
        for drawn in bootstrap.resample(cells, count, size, self.design, self.seed):
            overall, by_class = [], []
            for side, tally in enumerate(self.tallies):
                counts = {name[1:]: value for name, value in drawn.items() if name[0] == str(side)}
                weight = class_weights(tally(cells.mass), tally(cells.square)) * self.accuracy.inflation
                overall.append(with_pseudo_row(tally, counts, weight, self.seed))
                by_class.append(_with_row_for_each_class(tally.values(counts), weight, self.seed))
            self._overall.append(overall)
            self._by_class.append(by_class)

    def limits(self, key: str) -> tuple[Any, Any]:
        self._draw()
        return _envelope(self._overall, key, ..., ...)

    def class_differences(self, key: str, labels: Sequence[str]) -> dict[str, Estimate]:
        self._draw()
        first, second = (model.evaluation for model in self.models)
        places = ({label: code for code, label in enumerate(own.classes)} for own in (first, second))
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


def _envelope(schemes: list[list[Nudged]], key: str, in_a: Any, in_b: Any) -> tuple[Any, Any]:
    """The extra row is one that a gets wrong and b right for one limit, and the reverse for the other."""
    return bootstrap.envelope(
        *(
            one[key][in_a] - other[key][in_b]
            for a, b in schemes
            for one, other in zip(a, b[::-1], strict=True)
        )
    )


def _with_row_for_each_class(drawn: Values, weight: Floats, seed: int) -> Nudged:
    """In half of the draws the extra row belongs to the class, and in the other half it does not."""
    draws = drawn["tp"].shape[-1]
    extra = np.random.default_rng([seed, draws]).standard_exponential(draws)
    own = np.outer(weight, extra * (np.arange(draws) % 2))
    other = extra * (1 - np.arange(draws) % 2) * np.mean(weight)
    return worse_and_better(drawn, own, other)


def _labels(model: Classifier) -> tuple[Codes, Codes]:
    return model.predictions.truth, model.predictions.answers


def _crossed(a: Classifier, b: Classifier) -> tuple[Cells, list[tuple[Codes, Codes]]]:
    """The cells, and for each model their truth and prediction in its own codes."""
    (truth_a, predicted_a), (truth_b, predicted_b) = _labels(a), _labels(b)
    if truth_a.ndim == 2:
        sets, examples = label_sets(truth_a, predicted_a, predicted_b)
        labels = [(truth_a[examples], predicted_a[examples]), (truth_b[examples], predicted_b[examples])]
        return count_cells([sets], [len(examples)], a.design), labels
    own, other = a.predictions.classes, b.predictions.classes
    cells = count_cells(
        [truth_a, predicted_a, predicted_b], [len(own), len(own) + 1, len(other) + 1], a.design
    )
    truth, cell_a, cell_b = cells.codes
    codes = {label: code for code, label in enumerate(other)}
    return cells, [(truth, cell_a), (np.array([codes.get(label, 0) for label in own])[truth], cell_b)]
