"""The evaluation of one model."""

from typing import Literal, final

from reportgen.results.audit import AtPrevalence, Calibration, Disparity, GateResult, Mistake, Thresholds
from reportgen.results.base import Count as Count
from reportgen.results.base import Estimate, Finding, Record
from reportgen.results.folds import FoldSummary
from reportgen.results.source import Run, Source

FORMAT = 1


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


class ClassResult(Record):
    support: Count
    metrics: dict[str, Estimate]
    # None when there are no predicted labels.
    tp: Count | None = None
    fp: Count | None = None
    fn: Count | None = None
    tn: Count | None = None
    ranking: Ranking | None = None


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
class Evaluation(Record):
    format: int
    n: int
    classes: tuple[str, ...]
    positive: str | None
    metrics: dict[str, Estimate]
    per_class: dict[str, ClassResult]
    findings: tuple[Finding, ...]
    # Rows are truth. Above 200 classes, only the non-zero cells are stored: (truth, predicted, count).
    confusion_matrix: tuple[tuple[Count, ...], ...] | None = None
    confusion_cells: tuple[tuple[int, int, Count], ...] | None = None
    baseline: Baseline | None = None
    score_kind: Literal["probability", "raw", "confidence"] | None = None
    effective_n: float | None = None  # set with weights or clusters
    total_weight: float | None = None  # set with weights: what the counts add up to, in place of n
    clusters: int | None = None
    multilabel: bool = False  # then there is no confusion matrix, and accuracy is subset accuracy
    beta: float | None = None
    chance_agreement: float | None = None  # kappa's p_e
    calibration: Calibration | None = None
    thresholds: Thresholds | None = None
    at_prevalence: AtPrevalence | None = None
    # Column -> value -> the evaluation of those rows, without curves, audit figures or findings.
    groups: dict[str, dict[str, "Evaluation"]] = {}
    disparities: dict[str, Disparity] = {}  # by column
    folds: dict[str, "Evaluation"] = {}
    fold_summary: FoldSummary | None = None
    mistakes: tuple[Mistake, ...] = ()
    gates: tuple[GateResult, ...] = ()
    source: Source | None = None
    run: Run | None = None

    def cells(self) -> tuple[tuple[int, int, Count], ...]:
        """The non-zero cells of the confusion matrix, however it is stored."""
        if self.confusion_matrix is None:
            return self.confusion_cells or ()
        rows = enumerate(self.confusion_matrix)
        return tuple((i, j, count) for i, row in rows for j, count in enumerate(row) if count)
