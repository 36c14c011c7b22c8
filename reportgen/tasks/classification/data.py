"""A classifier's rows: labels as codes, and any scores."""

import re
from typing import Any, ClassVar, Literal, Self

import numpy as np
from msgspec import field
from msgspec.structs import replace
from numpy.typing import NDArray

from reportgen.contract.metric import Metric
from reportgen.contract.rows import Rows, take_rows
from reportgen.errors import InputError
from reportgen.frozen import Frozen
from reportgen.stats.arrays import Codes, Floats
from reportgen.tasks.classification.label_sets import LabelSets
from reportgen.tasks.classification.results.evaluation import Classification
from reportgen.tasks.classification.results.thresholds import ChosenThreshold

_WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,17}")


class Scores(Frozen):
    """Finite scores, higher meaning more likely.

    `by_class` maps a class's code to its score. A lone binary score is stored as the positive class's.
    It is empty for `confidence`, which is the probability of the predicted class among three or more.
    """

    kind: Literal["probability", "raw", "confidence"]
    by_class: dict[int, Floats] = field(default_factory=dict)
    # The order of rows, where the probability has lost it to rounding (a sigmoid of logits, 1 - p).
    ranked_by: dict[int, Floats] = field(default_factory=dict)
    confidence: Floats | None = None
    # False when a row's probabilities do not sum to 1: then there is no log loss or Brier score.
    sums_to_one: bool = True

    def take(self, rows: Codes | slice) -> Self:
        return replace(
            self,
            by_class={code: score[rows] for code, score in self.by_class.items()},
            ranked_by={code: score[rows] for code, score in self.ranked_by.items()},
            confidence=take_rows(self.confidence, rows),
        )


class ClassificationData(Rows[Classification]):
    """Labels are codes into `classes`. For multilabel data they are codes into `sets`.

    `classes` is in display order. It holds those seen in truth or predictions, and also any class
    that only a score column or the positive class names.
    """

    task: ClassVar[str] = "classification"

    classes: tuple[str, ...]
    truth: Codes
    predicted: Codes | None = None  # None: a raw score without a threshold
    scores: Scores | None = None
    positive: int | None = None
    sets: LabelSets | None = None
    # Answers that name no class. In `predicted` their codes follow those of the classes.
    invalid: tuple[str, ...] = ()
    rescuing_option: str = ""  # an `--extract` that would make most of them valid
    # As in `Classification`. The study settles them, so that every part of the rows is judged alike.
    true_classes_only: bool = False
    risks_only: bool = False
    chosen_threshold: ChosenThreshold | None = None

    @property
    def size(self) -> int:
        return len(self.truth)

    @property
    def multilabel(self) -> bool:
        return self.sets is not None

    @property
    def answers(self) -> Codes:
        """The predicted labels, with one code for all invalid answers."""
        assert self.predicted is not None
        return np.minimum(self.predicted, len(self.classes)) if self.invalid else self.predicted

    def metric_inputs(self, metric: Metric) -> tuple[NDArray[Any], ...]:
        """Returns the arguments as scikit-learn takes them. Multilabel data has a 0/1 column per label."""
        if metric.uses_scores:
            return self._truth_and_scores(metric)
        if self.predicted is None:
            raise InputError("plugins.errors.needs_labels", name=metric.key)
        return self._labels(self.truth), self._labels(self.predicted)

    def _labels(self, codes: Codes) -> NDArray[Any]:
        """Returns each row's label: a whole number if all the classes are, and otherwise text."""
        if self.sets is not None:
            flags = [self.sets.holds(codes, label) for label in range(len(self.classes))]
            return np.column_stack(flags).astype(np.int64)
        labels = [*self.classes, *self.invalid]
        are_whole = all(_WHOLE_NUMBER.fullmatch(label) for label in labels)
        return np.array(labels, np.int64 if are_whole else None)[codes]

    def _truth_and_scores(self, metric: Metric) -> tuple[NDArray[Any], ...]:
        """Returns 0/1 and the positive class's score; or else class numbers and a column for each class."""
        scores = self.scores.by_class if self.scores else {}
        if self.positive is not None and self.positive in scores:
            return (self.truth == self.positive).astype(np.int64), scores[self.positive]
        if len(scores) < len(self.classes):
            raise InputError("plugins.errors.needs_scores", name=metric.key)
        truth = self._labels(self.truth) if self.multilabel else self.truth.astype(np.int64)
        return truth, np.column_stack([scores[code] for code in range(len(self.classes))])

    def take(self, rows: Codes | slice) -> Self:
        return replace(
            super().take(rows),
            truth=self.truth[rows],
            predicted=take_rows(self.predicted, rows),
            scores=self.scores and self.scores.take(rows),
        )
