"""The payload of a classifier's evaluation."""

from collections.abc import Mapping
from typing import Any, Literal, Self, final

from msgspec.structs import replace

from reportgen.results.base import Count, Estimate, Record
from reportgen.results.evaluation import Evaluation, first_listed
from reportgen.tasks.classification.results.calibration import Calibration, Risk
from reportgen.tasks.classification.results.multilabel import LabelCalibration, LabelThresholds
from reportgen.tasks.classification.results.thresholds import (
    AtPrevalence,
    ChosenThreshold,
    Mistake,
    Thresholds,
)

# Labels with a positive class, labels whose classes count alike, several labels a row, or no labels at all.
Shape = Literal["positive", "classes", "multilabel", "scores"]
HEADLINES: dict[Shape, tuple[str, ...]] = {
    "positive": ("accuracy", "precision", "recall", "f1", "balanced_accuracy", "roc_auc"),
    "classes": ("accuracy", "precision_macro", "recall_macro", "f1_macro", "roc_auc_macro"),
    "multilabel": ("accuracy", "f1_macro", "f1_micro", "hamming_loss", "roc_auc_macro"),
    "scores": ("roc_auc", "average_precision", "roc_auc_macro", "average_precision_macro"),
}
_OF_RISKS = ("roc_auc", "gini", "observed_expected", "calibration_slope", "brier")


def shape_of(multilabel: bool, has_positive: bool) -> Shape:
    """Of data with predicted labels."""
    return "multilabel" if multilabel else "positive" if has_positive else "classes"


class Curve(Record):
    """A curve thinned to what a pixel can show. Metrics never come from it."""

    x: tuple[float, ...]
    y: tuple[float, ...]


class Histogram(Record):
    """One class's score, among the rows of that class and among the others."""

    edges: tuple[float, ...]
    positives: tuple[Count, ...]
    negatives: tuple[Count, ...]


class Ranking(Record):
    """What one class's score shows, one against the rest."""

    roc: Curve  # x is the false positive rate, y the true positive rate
    precision_recall: Curve  # x is recall, rising; precision y[i] holds from x[i - 1] to x[i]
    histogram: Histogram
    # The share of all rows at or above round thresholds, for PSI. Two-class data has `thresholds` instead.
    reach: Curve | None = None


class ClassResult(Record):
    support: Count
    metrics: dict[str, Estimate]
    # None when there are no predicted labels.
    tp: Count | None = None
    fp: Count | None = None
    fn: Count | None = None
    tn: Count | None = None
    ranking: Ranking | None = None
    rows: int | None = None  # set with weights, where `support` is their sum


class Baseline(Record):
    """Always answering the commonest class; with scores, giving every row the class shares.

    For multilabel data, `label` is the commonest set of labels, joined by commas; it may be empty.
    """

    label: str
    metrics: dict[str, float | None]
    # The model's accuracy minus the baseline's, on the same rows. None without predicted labels.
    gain: Estimate | None = None
    p: float | None = None
    beaten: bool | None = None


@final
class Classification(Evaluation, kw_only=True, tag="classification"):
    classes: tuple[str, ...]
    positive: str | None
    per_class: dict[str, ClassResult]
    # Rows are truth. Above 200 classes, only the non-zero cells are stored: (truth, predicted, count).
    confusion_matrix: tuple[tuple[Count, ...], ...] | None = None
    confusion_cells: tuple[tuple[int, int, Count], ...] | None = None
    # The matrix's column "no valid answer", for each true class. Empty where every answer is valid.
    invalid: tuple[Count, ...] = ()
    baseline: Baseline | None = None
    score_kind: Literal["probability", "raw", "confidence"] | None = None
    multilabel: bool = False  # then there is no confusion matrix, and accuracy is subset accuracy
    # Averages leave out classes that are only predicted, because a compared model predicts other ones.
    true_classes_only: bool = False
    beta: float | None = None
    chance_agreement: float | None = None  # kappa's p_e
    clipped: int = 0  # rows that gave their true class a probability of 0
    calibration: Calibration | None = None
    risk: Risk | None = None  # groups and other parts have it too
    prevalence: Estimate | None = None  # in place of `risk`, for a two-class score that is no probability
    # The labels come from a cut at 0.5 that nobody chose and that is plainly no operating point.
    risks_only: bool = False
    plain_delong: Estimate | None = None  # the AUC with the interval that pROC gives
    chosen_threshold: ChosenThreshold | None = None
    thresholds: Thresholds | None = None
    label_calibration: LabelCalibration | None = None  # of multilabel data, as is the next
    label_thresholds: tuple[LabelThresholds, ...] = ()
    at_prevalence: AtPrevalence | None = None
    mistakes: tuple[Mistake, ...] = ()
    groups: Mapping[str, Mapping[str, "Classification"]] = {}
    folds: Mapping[str, "Classification"] = {}
    samples: Mapping[str, "Classification"] = {}
    periods: Mapping[str, "Classification"] = {}

    @property
    def has_labels(self) -> bool:
        """False where the model gave only raw scores, so that nothing was predicted."""
        return next(iter(self.per_class.values())).tp is not None

    @property
    def decides(self) -> bool:
        """Whether there are labels that conclusions may rest on."""
        return self.has_labels and not self.risks_only

    @property
    def preferred(self) -> tuple[str, ...]:
        return ("roc_auc",) if self.risks_only else ()

    @property
    def shape(self) -> Shape:
        return shape_of(self.multilabel, self.positive is not None) if self.has_labels else "scores"

    @property
    def headline(self) -> list[str]:
        keys = _OF_RISKS if self.risks_only else HEADLINES[self.shape]
        measured = [key for key in keys if key in self.metrics]
        # Where one class's score speaks for the data, the averages over classes add nothing.
        if self.shape == "scores" and "roc_auc" in measured:
            return [key for key in measured if not key.endswith("_macro")]
        return measured

    def cells(self) -> tuple[tuple[int, int, Count], ...]:
        """The non-zero cells of the confusion matrix, however it is stored."""
        if self.confusion_matrix is None:
            return self.confusion_cells or ()
        rows = enumerate(self.confusion_matrix)
        return tuple((i, j, count) for i, row in rows for j, count in enumerate(row) if count)

    @property
    def baseline_values(self) -> Mapping[str, float | None]:
        return self.baseline.metrics if self.baseline else {}

    @property
    def has_mistakes(self) -> bool:
        return any(counts.fp or counts.fn for counts in self.per_class.values())

    def mistake_records(self) -> list[tuple[dict[str, Any], dict[str, str]]]:
        is_negated = self.source is not None and self.source.low_is_positive
        records = []
        for mistake in self.mistakes:
            score = 0 - mistake.score if is_negated and mistake.score is not None else mistake.score
            cells = {"row": mistake.row, "id": mistake.id, "score": score}
            records.append(
                (cells | {"actual": mistake.truth, "predicted": mistake.predicted}, mistake.carried)
            )
        return records

    def keeping_rows(self, listed: int, *, points: bool) -> Self:
        return replace(self, mistakes=first_listed(self.mistakes, listed))
