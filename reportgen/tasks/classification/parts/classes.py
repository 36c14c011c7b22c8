"""Which classes a page shows, when there are too many to show them all."""

from collections.abc import Sequence

from reportgen.document.context import Context, rising
from reportgen.document.model.blocks import Cell
from reportgen.language.rich import Text
from reportgen.language.values import COUNT, PERCENT
from reportgen.results.evaluation import Evaluation
from reportgen.tasks.classification.results.evaluation import Classification

REPORTED = ("precision", "recall", "f1")  # the columns of a classification report


def total(evaluation: Classification) -> float:
    """Returns the number of rows, or the sum of their weights."""
    return evaluation.total_weight or evaluation.n


def count_head(evaluation: Evaluation) -> str:
    """Returns the heading of a column of counts, which with weights are their sums."""
    return "audit.weights.total" if evaluation.total_weight else "report.heads.rows"


def counts_note(ctx: Context, evaluation: Evaluation) -> Text | None:
    """Returns the note for a table whose counts are all sums of weights, if they are."""
    return ctx.t("audit.weights.note_counts") if evaluation.total_weight else None


def rates_note(ctx: Context, evaluation: Evaluation) -> Text | None:
    """Returns the note for a table that sets counts of rows beside weighted rates, if they are."""
    return ctx.t("audit.weights.note_rates") if evaluation.total_weight else None


def cases_cell(ctx: Context, evaluation: Classification, label: str) -> Cell:
    """Returns the rows of a class, over their share of all rows or of all the weight."""
    figures = evaluation.per_class[label]
    share = ctx.number(PERCENT, figures.support / total(evaluation)) if figures.support else Text()
    if evaluation.total_weight is None:
        return Cell(ctx.number(COUNT, figures.support), share)
    return Cell(ctx.number(COUNT, figures.rows), share and ctx.t("audit.weights.share", share=share))


def value_of(evaluation: Classification, label: str, key: str) -> float | None:
    """Returns one class's value of a metric, or None if it has none."""
    estimate = evaluation.per_class[label].metrics.get(key)
    return estimate.value if estimate else None


def by_class(evaluation: Classification, key: str) -> dict[str, float | None]:
    """Returns each class's value of a metric."""
    return {label: value_of(evaluation, label, key) for label in evaluation.per_class}


def ranked(evaluation: Classification, key: str) -> list[str]:
    """Returns the classes for which a metric is defined, lowest value first."""
    return rising(by_class(evaluation, key))


def class_head(evaluation: Classification) -> str:
    return "label" if evaluation.multilabel else "class"


def seen(evaluation: Classification) -> list[str]:
    """Returns the classes that averages run over: those in the truth or the predictions."""
    results = evaluation.per_class.items()
    return [label for label, result in results if result.support or result.fp or evaluation.multilabel]


def table_rows(ctx: Context, evaluation: Classification, key: str) -> Sequence[str]:
    """Returns every class, or those that do worst on a metric."""
    if len(evaluation.per_class) <= ctx.room.classes:
        return list(evaluation.per_class)
    return ranked(evaluation, key)[: ctx.room.weakest_classes]
