"""A requirement, and whether it holds."""

from typing import Literal

from reportgen.results.base import Record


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
