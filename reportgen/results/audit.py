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


class SmoothCurve(Record):
    """The observed share as a smooth function of the probability, with its 95% band at each point."""

    x: tuple[float, ...]  # rising; the highest and lowest scores, where rows are few, are left out
    y: tuple[float, ...]
    low: tuple[float, ...]
    high: tuple[float, ...]


class Calibration(Record):
    # The class whose probability is judged. None: the top label, that is, the predicted class of each row.
    label: str | None
    bin_count: int  # the bins of equal width that ECE uses
    bins: tuple[CalibrationBin, ...]  # those that hold rows
    histogram: tuple[Count, ...]  # rows in finer bins of equal width from 0 to 1
    observed: Count  # positive rows (top label: correct rows)
    expected: float  # the sum of the probabilities
    equal_counts: bool = False  # `bins` are deciles, since equal widths would put nearly all rows in one
    smooth: SmoothCurve | None = None  # None: too few rows of either outcome, or too few distinct scores


class Risk(Record):
    """How often the class that a two-class probability is about was expected, and how often it came."""

    label: str
    events: Count
    predicted: float  # the mean probability
    observed: Estimate  # the share of rows
    p: float  # the Jeffreys test, one-sided: small where the predicted risk is too low


class Grades(Record):
    """A column of groups that are rating grades. They are stored from the lowest risk to the highest."""

    too_low: tuple[str, ...] = ()  # grades that fail the Jeffreys test, after Holm's correction
    # Neighbours (safer, riskier) of which the safer has the higher observed rate, by any amount.
    reversals: tuple[tuple[str, str], ...] = ()
    # Any two grades for which that is more than chance, after Holm's correction.
    out_of_order: tuple[tuple[str, str], ...] = ()
    observed: dict[str, Estimate] = {}  # each group's share of positive rows


class ThresholdSeries(Record):
    """Exact counts of the rows with score >= threshold, at up to about 200 rising thresholds."""

    thresholds: tuple[float, ...]
    tp: tuple[Count, ...]
    fp: tuple[Count, ...]
    # precision, recall, specificity, f1, accuracy and selection_rate; None where undefined.
    metrics: dict[str, tuple[float | None, ...]]
    # The 95% limits of those that are shares of rows, to six decimals. Empty in a result of 0.1.0.
    limits: dict[str, tuple[tuple[float, float] | None, ...]] = {}


class Cut(Record):
    """The outcome of predicting positive where score >= threshold."""

    threshold: float
    tp: Count
    fp: Count
    fn: Count
    tn: Count
    metrics: dict[str, Estimate]  # as in the series, and youden_j


Rule = Literal["best_f1", "youden", "cost", "min_recall", "min_precision"]


class ChosenThreshold(Record):
    """A threshold that was chosen on one sample, and applied to them all."""

    sample: str
    rule: Rule
    threshold: float
    target: float | None = None  # the required recall or precision
    cost_fp: float | None = None
    cost_fn: float | None = None


class OperatingPoint(Record):
    """A threshold chosen on this data, so its figures are optimistic."""

    rule: Rule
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
    # The longest run of thresholds where the model beats treating all and treating none, and
    # which leave ten rows or more on each side.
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
    gaps: dict[str, Estimate]  # by metric: this group minus all other rows, or minus the given reference
    worse: tuple[str, ...] = ()  # metrics on which it is worse, allowing for multiple comparisons
    impact_ratio: Estimate | None = None  # its `favourable_rate` over the reference group's
    # The share that is predicted the favourable outcome. Where none was given, the ratio counts positives.
    favourable_rate: Estimate | None = None


class Gap(Record):
    """The widest difference in one metric. Its interval allows for picking the two extreme groups."""

    highest: str
    lowest: str
    difference: Estimate


class Disparity(Record):
    """How the groups of one column differ."""

    groups: dict[str, GroupStanding]
    gaps: dict[str, Gap]  # by metric; among the groups that are not small, if there are two
    reference: str | None = None  # as given, or else the group, not a small one, with the highest rate
    reference_given: bool = False
    favourable: str | None = None  # the class that impact ratios count, if one was given
    tested: tuple[str, ...] = ()  # the metrics on which a group could have been called worse
    grades: Grades | None = None


class Mistake(Record):
    row: int  # the line in the file, or else the position counted from 1
    truth: str  # multilabel: the labels, joined by commas
    predicted: str  # an invalid answer is given as it was written
    # The probability given to the predicted class, or the raw score. None without scores.
    score: float | None = None
    id: str | None = None
    carried: dict[str, str] = {}  # cells for the file of mistakes; never saved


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
    # As in recall[race=Asian] or psi[sample=oot]. For `*`, `part` becomes the one that does worst.
    column: str | None = None
    part: str | None = None
    every: bool = False  # it was `*`
    across_folds: bool = False  # the limit of the interval was widened to allow for the folds
    # Why it failed whatever its value. The words are `analysis.gates.REASON`.
    reason: Literal["rows_dropped", "no_decisions"] | None = None
