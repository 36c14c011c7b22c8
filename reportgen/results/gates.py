"""A requirement, and whether it holds."""

from typing import Literal

from reportgen.results.base import Record
from reportgen.results.source import InputFile

# Why a gate failed whatever its value. The words are `gates.reasons.REASON`.
Reason = Literal[
    "rows_dropped", "other_rows", "periods_joined", "groups_pooled", "part_emptied", "no_decisions"
]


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
    reason: Reason | None = None
    latest: bool = False  # it was `latest`, and `part` is the period that was judged
    baseline: InputFile | None = None  # the saved result that a `diff.` gate on one model subtracts

    @property
    def lacks_evidence(self) -> bool:
        """Whether it failed for want of a value that speaks for the rows asked about."""
        return self.value is None or self.reason is not None
