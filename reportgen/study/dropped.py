"""How much of the input a result speaks for, where incomplete rows were dropped."""

from reportgen.results.base import Estimate
from reportgen.results.evaluation import Evaluation
from reportgen.stats.intervals import shares, worth


def kept_share(result: Evaluation) -> float:
    kept = sum(sample.n for sample in result.samples.values()) or result.n
    return kept / (kept + (result.source.rows_dropped if result.source else 0))


def with_dropped_rows(result: Evaluation) -> Estimate:
    """The share that was answered, where a dropped row counts as unanswered."""
    own, kept = result.metrics.get("answered", Estimate(1, n=result.n)), kept_share(result)
    if own.value is None or (kept == 1 and own.low is not None):
        return own
    total = own.n or 0
    return shares(own.value * total, round(total / kept, 9), worth(own) / kept)[0]
