"""The appendix: how the intervals and figures were obtained."""

from collections.abc import Iterator

from reportgen.document.context import Context, paragraph
from reportgen.document.model.blocks import Block, Bullets, Cell, Table
from reportgen.results.classification import Classification
from reportgen.text.rich import Term, Text, joined, ref

_OWN_METHODS = ("bootstrap", "gamma", "delong_average", "wilson_positives", "ece_bound", "ks_band")
_LEVEL = 0.05


def section(ctx: Context, evaluation: Classification) -> Iterator[Block]:
    yield ctx.heading("methods", "report.methods.heading")
    yield from interval_methods(ctx)
    rules = ["baseline", "undefined"] * ("accuracy" in evaluation.metrics)
    rules += ["scores"] * (evaluation.score_kind in ("probability", "raw")) + ["rounding"]
    version = evaluation.run.versions.get("reportgen", "") if evaluation.run else ""
    rules += ["software"] * bool(version)
    yield Bullets([ctx.t(f"report.methods.{rule}", alpha=_LEVEL, version=version) for rule in rules])


def interval_methods(ctx: Context) -> Iterator[Block]:
    """The method behind each interval that the document has printed."""
    if not ctx.methods:
        return
    own = ctx.t("report.methods.own") if any(method in ctx.methods for method in _OWN_METHODS) else None
    yield paragraph(ctx.t("report.methods.intervals", table=ref("interval-methods")), own)
    rows = [
        [Cell(Term(ctx.t(f"analysis.methods.{method}")).capitalised()), Cell(_used_for(ctx, list(keys)))]
        for method, keys in ctx.methods.items()
    ]
    header = ctx.heads("report.methods.method", "report.methods.used_for")
    yield Table("interval-methods", ctx.t("report.methods.caption"), [header], rows, "ll")


def _used_for(ctx: Context, keys: list[str]) -> Text:
    return Term(joined((ctx.name(key) for key in keys), ", ")).capitalised()
