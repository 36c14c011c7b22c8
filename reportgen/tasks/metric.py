"""What is declared about a metric."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from reportgen.tasks.expression import Expression


@dataclass(frozen=True)
class Metric:
    """`formula` holds for any number of classes, and `two_class` is its simpler form for two."""

    key: str
    formula: Expression
    interval: str  # the usual method; an estimate's own `method` says which one it got
    higher_is_better: bool | None = True  # None: nearer to `target` is better, or neither way is
    range: tuple[float, float] = (0, 1)
    percent: bool = True
    target: float | None = None
    two_class: Expression | None = None
    reason: str = "no_rows"  # why it is undefined, when it is
    # Stands in for a formula that is only printed.
    function: Callable[[Mapping[str, Any]], Any] | None = None


def declare(key: str, formula: str, interval: str, two_class: str = "", **traits: Any) -> Metric:
    simpler = Expression(two_class) if two_class else None
    return Metric(key, Expression(formula), interval, two_class=simpler, **traits)
