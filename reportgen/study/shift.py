"""How far the truth and the scores have moved between two results, from what they store."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from reportgen.contract.registry import task_of
from reportgen.contract.task import Binned
from reportgen.results.comparison import Shift
from reportgen.results.evaluation import Evaluation
from reportgen.stats.arrays import Floats


def psi_band(psi: float) -> Literal["small", "moderate", "large"]:
    """Returns the conventional reading of a population stability index (PSI)."""
    return "small" if psi < 0.1 else "moderate" if psi < 0.25 else "large"


def shift(before: Evaluation, after: Evaluation) -> Shift | None:
    """Returns the PSI of the truth and of the scores, or None if the task stores no distributions."""
    distributions = task_of(before).monitoring.distributions
    return shift_of(*distributions(before, after), before.n, after.n) if distributions else None


def shift_of(truth: Binned, scores: Sequence[Binned], rows_before: int, rows_after: int) -> Shift:
    """Returns the PSI of the truth, and the mean PSI of any scores, from their counts in shared bins."""
    of_truth, *of_scores = (stability_index(*binned, rows_before, rows_after) for binned in (truth, *scores))
    return Shift(of_truth, sum(of_scores) / len(of_scores) if of_scores else None)


def stability_index(
    before: Sequence[float] | Floats, after: Sequence[float] | Floats, rows_before: int, rows_after: int
) -> float:
    """Returns the PSI of two sets of counts. An empty bin counts as half a row, but never as the fuller."""
    old, new = (np.asarray(counts, float) / (sum(counts) or 1) for counts in (before, after))
    used = (old > 0) | (new > 0)
    old, new = old[used], new[used]
    old, new = (
        np.where(shares > 0, shares, np.minimum(0.5 / rows, other))
        for shares, other, rows in ((old, new, rows_before), (new, old, rows_after))
    )
    return float(np.sum((new - old) * np.log(new / old)))
