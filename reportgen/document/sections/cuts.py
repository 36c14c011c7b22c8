"""A table row for the outcome of one threshold, shared by the threshold table and the operating points."""

from collections.abc import Mapping

from reportgen.document.context import Context
from reportgen.document.model.blocks import Cell
from reportgen.results.audit import Thresholds
from reportgen.results.base import Estimate
from reportgen.text.rich import Text, literal

RATES = ("recall", "specificity", "precision", "f1")


def header(ctx: Context) -> list[Cell]:
    return ctx.heads("audit.thresholds.threshold", literal("TP"), literal("FP"), *map(ctx.title, _rates(ctx)))


def outcome(ctx: Context, tp: float, fp: float, metrics: Mapping[str, Estimate]) -> list[Cell]:
    rates = (ctx.cell(key, metrics[key], interval=True) for key in _rates(ctx))
    return [ctx.count_cell(tp), ctx.count_cell(fp), *rates]


def denominators(ctx: Context, thresholds: Thresholds) -> Text:
    return ctx.t(
        "audit.thresholds.note",
        label=ctx.quoted(thresholds.label),
        positives=thresholds.positives,
        negatives=thresholds.negatives,
    )


def _rates(ctx: Context) -> tuple[str, ...]:
    """A thesis page is too narrow for specificity as well."""
    return tuple(key for key in RATES if key != "specificity" or not ctx.thesis or ctx.complete)
