"""How much of the input a result speaks for, where rows were left out."""

from typing import cast

from reportgen.results.base import Estimate
from reportgen.results.evaluation import Evaluation
from reportgen.stats.intervals import effective_n_of, shares


def rows_missing(result: Evaluation) -> int:
    """Returns how many rows were dropped as incomplete, or came before the first prediction."""
    if result.source is None:
        return 0
    early = (cast(int, note.params["rows"]) for note in result.source.notes if note.code == "before_forecast")
    return result.source.rows_dropped + sum(early)


def with_dropped_rows(result: Evaluation) -> Estimate:
    """Returns the share that was answered, where a missing row counts as unanswered.

    Nothing says which sample a missing row was in, so all count against the headline sample.
    """
    answered = result.metrics.get("answered", Estimate(1, n=result.n))
    kept = result.n / (result.n + rows_missing(result))
    if answered.value is None or (kept == 1 and answered.low is not None):
        return answered
    total = answered.n or 0
    return shares(answered.value * total, round(total / kept, 9), effective_n_of(answered) / kept)[0]
