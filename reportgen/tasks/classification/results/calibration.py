"""How well probabilities match what happened."""

from reportgen.results.base import Count, Estimate, Record


class CalibrationBin(Record):
    """The rows with a probability above `low`, up to and including `high`."""

    low: float
    high: float
    count: Count
    expected: float  # their mean probability; rounded if any bin has few rows
    observed: Estimate  # the share of them that are positive (top label: correct)
    rows: int | None = None  # set with weights, where `count` is their sum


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
    # The Jeffreys test of a part, such as a rating grade: one-sided, and small where the risk is too low.
    p: float | None = None
