"""Each main metric worked with the reader's own numbers."""

from collections.abc import Sequence

from reportgen.document.context import Context
from reportgen.document.model.math import Math
from reportgen.document.parts.classes import total, value_of
from reportgen.document.parts.formulas import worked
from reportgen.results.classification import Classification, ClassResult
from reportgen.tasks.expression import Expression
from reportgen.tasks.registry import METRICS

# How many classes fit on top of one fraction, and how many are still worth a term each.
_MOST_IN_A_FRACTION = 5
_MOST_WEIGHTED_IN_A_FRACTION = 3
_MOST_TERMS = 12
_MOST_THESIS_TERMS = 30


def counts(result: ClassResult) -> dict[str, float]:
    cells: dict[str, float] = {name: getattr(result, name) for name in ("tp", "fp", "fn", "tn")}
    return cells | {"n": sum(cells.values())}


def for_class(ctx: Context, evaluation: Classification, key: str, label: str, *, subscript: bool) -> Math:
    values = counts(evaluation.per_class[label])
    result = value_of(evaluation, label, key)
    return worked(ctx, key, METRICS[key].formula, values, result, label=label if subscript else None)


def accuracy(ctx: Context, evaluation: Classification) -> Math:
    result = evaluation.metrics["accuracy"].value or 0.0
    rows = total(evaluation)
    hits = {f"tp{index}": of_class.tp or 0 for index, of_class in enumerate(evaluation.per_class.values())}
    if evaluation.multilabel or len(hits) > _MOST_IN_A_FRACTION:
        hits = {"correct": result * rows}
    return worked(ctx, "accuracy", Expression(f"({' + '.join(hits)}) / n"), hits | {"n": rows}, result)


def average(
    ctx: Context, evaluation: Classification, key: str, of: str, labels: Sequence[str], *, weighted: bool
) -> Math:
    """The mean of a per-class metric, term by term where the classes are few."""
    shares = [value_of(evaluation, label, of) or 0.0 for label in labels]
    weights = [evaluation.per_class[label].support if weighted else 1 for label in labels]
    values = {"total": sum(weights)} | {f"x{i}": x for i, x in enumerate(shares)}
    values |= {f"w{i}": weight for i, weight in enumerate(weights)}
    places = range(len(labels))
    if len(labels) > (_MOST_THESIS_TERMS if ctx.thesis else _MOST_TERMS):
        source = "summed / total"
        values["summed"] = sum(share * weight for share, weight in zip(shares, weights, strict=True))
    elif weighted and len(labels) <= _MOST_WEIGHTED_IN_A_FRACTION:
        source = f"({' + '.join(f'w{i} * x{i}' for i in places)}) / total"
    elif weighted:
        source = " + ".join(f"w{i} / total * x{i}" for i in places)
    elif len(labels) > _MOST_IN_A_FRACTION:
        source = " + ".join(f"x{i} / total" for i in places)
    else:
        source = f"({' + '.join(f'x{i}' for i in places)}) / total"
    percentages = tuple(f"x{i}" for i in places)
    return worked(ctx, key, Expression(source), values, evaluation.metrics[key].value, shares=percentages)


def micro(ctx: Context, evaluation: Classification, of: str) -> Math:
    results = evaluation.per_class.values()
    pooled = {name: sum(getattr(result, name) for result in results) for name in ("tp", "fp", "fn")}
    return worked(ctx, f"{of}_micro", METRICS[of].formula, pooled, evaluation.metrics[f"{of}_micro"].value)
