"""What an audit adds. Single figures, such as `ece`, `ks` and `top_3_accuracy`, are among the metrics."""

from typing import Literal

from reportgen.results.base import Count, Estimate, Record


class CalibrationBin(Record):
    """The rows with a probability above `low`, up to and including `high`."""

    low: float
    high: float
    count: Count
    expected: float  # their mean probability; rounded if any bin has few rows
    observed: Estimate  # the share of them that are positive (top label: correct)


class Calibration(Record):
    # The class whose probability is judged. None: the top label, that is, the predicted class of each row.
    label: str | None
    bin_count: int  # bins of equal width; ECE uses the same
    bins: tuple[CalibrationBin, ...]  # those that hold rows
    histogram: tuple[Count, ...]  # rows in finer bins of equal width from 0 to 1
    observed: Count  # positive rows (top label: correct rows)
    expected: float  # the sum of the probabilities


class ThresholdSeries(Record):
    """Exact counts of the rows with score >= threshold, at up to about 200 rising thresholds."""

    thresholds: tuple[float, ...]
    tp: tuple[Count, ...]
    fp: tuple[Count, ...]
    # precision, recall, specificity, f1, accuracy and selection_rate; None where undefined.
    metrics: dict[str, tuple[float | None, ...]]


class Cut(Record):
    """The outcome of predicting positive where score >= threshold."""

    threshold: float
    tp: Count
    fp: Count
    fn: Count
    tn: Count
    metrics: dict[str, Estimate]  # as in the series, and youden_j


class OperatingPoint(Record):
    """A threshold chosen on this data, so its figures are optimistic."""

    rule: Literal["best_f1", "youden", "cost", "min_recall", "min_precision"]
    cut: Cut | None  # None: no threshold reaches the target
    target: float | None = None  # the required recall or precision
    cost_fp: float | None = None
    cost_fn: float | None = None
    cost: float | None = None  # cost_fp * fp + cost_fn * fn


class DecisionCurve(Record):
    """Net benefit per row. Treating no one has a net benefit of 0."""

    thresholds: tuple[float, ...]
    model: tuple[float, ...]
    low: tuple[float, ...]  # of the model, at each threshold on its own
    high: tuple[float, ...]
    treat_all: tuple[float, ...]
    # The longest run of thresholds where the model beats treating all and treating none.
    useful: tuple[float, float] | None = None


class Decile(Record):
    """A tenth of the rows, highest scores first. Tied scores stay together, so there may be fewer."""

    # Bounds that hold its rows and no others. They are scores only where many rows share one.
    lowest_score: float
    highest_score: float
    count: Count
    positives: Count
    rate: Estimate  # positives / count
    lift: Estimate
    cumulative_share: float  # of all rows
    cumulative_gain: Estimate  # of all positives
    cumulative_lift: float
    ks: float  # the share of positives minus the share of negatives, down to here


class Gains(Record):
    """Taking rows from the highest score down. The point (0, 0) is left out, since it has no lift."""

    share: tuple[float, ...]  # of all rows
    gain: tuple[float, ...]  # of all positives
    lift: tuple[float, ...]


class Thresholds(Record):
    label: str  # the class that counts as positive
    positives: Count
    negatives: Count
    series: ThresholdSeries
    table: tuple[Cut, ...]
    points: tuple[OperatingPoint, ...]
    ks_threshold: float
    gains: Gains
    deciles: tuple[Decile, ...]
    decision_curve: DecisionCurve | None = None  # needs probabilities


class AtPrevalence(Record):
    """What the same recall and specificity would give where the positive class has another share."""

    prevalence: float
    precision: Estimate
    npv: Estimate


class GroupStanding(Record):
    """One group beside the others. Its own metrics are in `Classification.groups`."""

    small: bool  # under 30 rows, or, with a positive class, under 10 positive or 10 negative rows
    gaps: dict[str, Estimate]  # by metric: this group minus all other rows
    worse: tuple[str, ...] = ()  # metrics on which it is worse, allowing for multiple comparisons
    impact_ratio: Estimate | None = None  # its selection rate over the reference group's


class Gap(Record):
    """The widest difference in one metric. Its interval allows for picking the two extreme groups."""

    highest: str
    lowest: str
    difference: Estimate


class Disparity(Record):
    """How the groups of one column differ.

    With a positive class the metrics compared are accuracy, selection_rate, recall, fpr and precision;
    with other labels, accuracy; without predicted labels, roc_auc.
    """

    groups: dict[str, GroupStanding]
    gaps: dict[str, Gap]  # by metric; among the groups that are not small, if there are two
    reference: str | None = None  # the group, not a small one, with the highest selection rate


class Mistake(Record):
    row: int  # the line in the file, or else the position counted from 1
    truth: str  # multilabel: the labels, joined by commas
    predicted: str
    # The probability given to the predicted class, or the raw score. None without scores.
    score: float | None = None
    id: str | None = None


class GateResult(Record):
    expression: str
    metric: str
    label: str | None  # the class, as in recall[Jahe]
    bound: Literal["value", "low", "high"]
    operator: Literal[">=", ">", "<=", "<"]
    limit: float
    value: float | None  # None: undefined, which fails
    passed: bool
    scope: str = ""  # the prefix, as in diff.f1_macro
