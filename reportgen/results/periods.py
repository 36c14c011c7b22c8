"""When a model fails: its results, period by period."""

from datetime import datetime, timedelta
from typing import Literal

from reportgen.results.base import Count, Estimate, Record
from reportgen.settings.reading import Period

# What gates and --reference call the column of periods, whatever its own name, and the last period.
PERIOD, LATEST = "period", "latest"


class Span(Record):
    """One period. Its metrics are in `Evaluation.periods`, if any of its rows has a truth."""

    start: str  # its first day, as an ISO date
    end: str  # its last day
    pending: Count = 0  # rows that have no truth yet
    joined: bool = False  # it takes in periods that had too few rows to be shown alone
    psi: float | None = None  # of the model's answers, pending ones too, against the reference
    truth_psi: float | None = None
    mean_truth: float | None = None  # of quantities


class Decline(Record):
    metric: str
    since: str  # the first period that is worse
    before: float  # the mean over the periods before it
    after: float  # and from it on
    latest: Estimate
    p: float  # allowing for every period and metric that was tried


class Timeline(Record):
    column: str
    length: Period
    spans: dict[str, Span]  # in order
    reference: tuple[str, ...]  # the periods that PSI is against
    of_scores: bool = False  # whether the answers in PSI are scores, as opposed to predictions
    tested: tuple[str, ...] = ()  # the metrics that were tested for a decline
    decline: Decline | None = None
    # Where there are periods that have no metrics, because all their rows were dropped.
    emptied: Literal["earlier", "latest"] | None = None


# The coarsest that describes every date. A `step` is a numbered period, whose number stands in for seconds.
Grain = Literal["step", "year", "month", "time"]


def moment(seconds: int) -> datetime:
    """Returns a stored time, which is counted in seconds from 1970 on the file's own clock."""
    return datetime(1970, 1, 1) + timedelta(seconds=seconds)
