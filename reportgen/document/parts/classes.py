"""Which classes a page shows, when there are too many to show them all."""

from collections.abc import Sequence

from reportgen.document.context import Context
from reportgen.results.classification import Classification

_MOST_ROWS, _CUT_TO = 100, 40
_MOST_BRIEF_ROWS = 12


def total(evaluation: Classification) -> float:
    """What the counts add up to."""
    return evaluation.total_weight or evaluation.n


def value_of(evaluation: Classification, label: str, key: str) -> float | None:
    estimate = evaluation.per_class[label].metrics.get(key)
    return estimate.value if estimate else None


def ranked(evaluation: Classification, key: str) -> list[str]:
    """The classes for which a metric is defined, lowest value first."""
    values = {label: value_of(evaluation, label, key) for label in evaluation.per_class}
    return sorted(
        (label for label in values if values[label] is not None), key=lambda label: values[label] or 0
    )


def seen(evaluation: Classification) -> list[str]:
    """The classes that averages run over: those in the truth or the predictions."""
    results = evaluation.per_class.items()
    return [label for label, result in results if result.support or result.fp or evaluation.multilabel]


def table_rows(ctx: Context, evaluation: Classification, key: str) -> Sequence[str]:
    """Every class, or those that do worst on a metric."""
    most, cut_to = (_MOST_BRIEF_ROWS,) * 2 if ctx.brief else (_MOST_ROWS, _CUT_TO)
    if ctx.complete or len(evaluation.per_class) <= most:
        return list(evaluation.per_class)
    return ranked(evaluation, key)[:cut_to]
