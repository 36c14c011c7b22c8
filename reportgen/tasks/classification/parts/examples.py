"""Each main metric worked with the reader's own numbers."""

from collections.abc import Sequence

from reportgen.contract.expression import Expression
from reportgen.contract.registry import METRICS
from reportgen.document.context import Context, known
from reportgen.document.model.math import Math
from reportgen.document.parts.teaching.formulas import worked
from reportgen.language.values import PERCENT
from reportgen.tasks.classification.parts.classes import total, value_of
from reportgen.tasks.classification.results.evaluation import Classification, ClassResult

CHANCE_AGREEMENT = Expression("sum(support[k] * predicted[k]) / n**2")
# How many classes fit on top of one fraction.
_MOST_IN_A_FRACTION = 5
_MOST_WEIGHTED_IN_A_FRACTION = 3
MOST_WORKED_CLASSES = 5


def _most_terms(ctx: Context) -> int:
    """Returns the number of classes up to which a sum is written term by term."""
    return MOST_WORKED_CLASSES if ctx.abridged else ctx.room.worked_terms


def counts(result: ClassResult) -> dict[str, float]:
    """Returns a class's TP, FP, FN and TN, and their sum as `n`."""
    cells: dict[str, float] = {name: getattr(result, name) for name in ("tp", "fp", "fn", "tn")}
    return cells | {"n": sum(cells.values())}


def substituted(
    ctx: Context,
    evaluation: Classification,
    key: str,
    formula: Expression,
    label: str | None = None,
    written: str | None = None,
) -> Math:
    """Returns a formula worked out with the figures of the class `label`, or else of the whole.

    The subscript is the name of the class, unless another is `written`.
    """
    metrics = (evaluation if label is None else evaluation.per_class[label]).metrics
    values = {name: estimate.value for name, estimate in metrics.items()}
    values |= {"p_o": evaluation.metrics["accuracy"].value, "p_e": evaluation.chance_agreement}
    shares = [name for name in values if name not in METRICS or METRICS[name].percent]
    if (counted := evaluation.positive if label is None else label) is not None:
        values |= counts(evaluation.per_class[counted])
    return worked(ctx, key, formula, values, metrics[key].value, label=written or label, shares=shares)


def accuracy(ctx: Context, evaluation: Classification) -> Math:
    """Returns accuracy worked out from the diagonal of the matrix."""
    result, rows = known(evaluation.metrics["accuracy"].value), total(evaluation)
    hits = {f"tp{index}": of_class.tp for index, of_class in enumerate(evaluation.per_class.values())}
    if evaluation.multilabel or len(hits) > _MOST_IN_A_FRACTION:
        hits = {"correct": result * rows}
    return worked(ctx, "accuracy", Expression(f"({' + '.join(hits)}) / n"), hits | {"n": rows}, result)


def chance_agreement(ctx: Context, evaluation: Classification) -> Math:
    """Returns kappa's p_e, from the actual and the predicted total of each class."""
    margins = [
        (result.support, known(result.tp) + known(result.fp)) for result in evaluation.per_class.values()
    ]
    values = {
        f"{side}{i}": count for i, pair in enumerate(margins) for side, count in zip("ab", pair, strict=True)
    }
    products = [f"a{i} * b{i}" for i in range(len(margins))]
    if len(margins) > _most_terms(ctx):
        source, values = "summed / n**2", {"summed": sum(true * predicted for true, predicted in margins)}
    elif len(margins) > _MOST_WEIGHTED_IN_A_FRACTION:
        source = " + ".join(f"{product} / n**2" for product in products)
    else:
        source = f"({' + '.join(products)}) / n**2"
    values["n"] = total(evaluation)
    return worked(ctx, "p_e", Expression(source), values, evaluation.chance_agreement, unit=PERCENT)


def average(
    ctx: Context, evaluation: Classification, key: str, of: str, labels: Sequence[str], *, weighted: bool
) -> Math:
    """Returns the mean of a per-class metric, term by term where the classes are few."""
    # An average counts an undefined term as 0, as the note under the table of classes says.
    shares = [0.0 if (value := value_of(evaluation, label, of)) is None else value for label in labels]
    weights = [evaluation.per_class[label].support if weighted else 1 for label in labels]
    values = {"total": sum(weights)} | {f"x{i}": x for i, x in enumerate(shares)}
    values |= {f"w{i}": weight for i, weight in enumerate(weights)}
    places = range(len(labels))
    if len(labels) > _most_terms(ctx):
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
    """Returns a micro average worked out from the counts of all classes."""
    results = evaluation.per_class.values()
    pooled = {name: sum(getattr(result, name) for result in results) for name in ("tp", "fp", "fn")}
    return worked(ctx, f"{of}_micro", METRICS[of].formula, pooled, evaluation.metrics[f"{of}_micro"].value)
