"""A table row for the outcome of one threshold, shared by the threshold table and the operating points."""

from reportgen.document.context import Context
from reportgen.document.model.blocks import Cell
from reportgen.language.rich import Text, literal
from reportgen.language.values import THRESHOLD
from reportgen.tasks.classification.results.evaluation import ClassResult
from reportgen.tasks.classification.results.thresholds import Cut, Thresholds

RATES = ("recall", "specificity", "precision", "f1")


def heads(ctx: Context) -> list[str | Text]:
    """Returns the column heads for the cells of `outcome`."""
    return ["audit.thresholds.threshold", literal("TP"), literal("FP"), *map(ctx.title, _rates(ctx))]


def outcome(ctx: Context, threshold: float | None, cut: Cut | ClassResult) -> list[Cell]:
    """Returns the cells of one threshold: its value, TP, FP and rates."""
    rates = (ctx.cell(key, cut.metrics[key], interval=True) for key in _rates(ctx))
    return [ctx.cell(THRESHOLD, threshold), ctx.count_cell(cut.tp), ctx.count_cell(cut.fp), *rates]


def denominators(ctx: Context, thresholds: Thresholds) -> Text:
    """Returns the note that gives the numbers of positive and negative rows."""
    return ctx.t(
        "audit.thresholds.note",
        label=ctx.quoted(thresholds.label),
        positives=thresholds.positives,
        negatives=thresholds.negatives,
    )


def _rates(ctx: Context) -> tuple[str, ...]:
    return tuple(key for key in RATES if key != "specificity" or not ctx.room.narrow)
