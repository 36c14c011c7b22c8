"""The appendix: how the intervals and figures were obtained."""

from collections.abc import Iterator

from reportgen.document.blocks import Block, Bullets, Cell, Table
from reportgen.document.context import Context, paragraph
from reportgen.results.evaluation import Evaluation
from reportgen.text.rich import Term, joined, ref
from reportgen.text.terms import split_average

_OWN_METHODS = ("bootstrap", "gamma")
_LEVEL = 0.05


def section(ctx: Context, evaluation: Evaluation) -> Iterator[Block]:
    uses: dict[str, dict[str, None]] = {}
    for metrics in (evaluation.metrics, *(result.metrics for result in evaluation.per_class.values())):
        for key, estimate in metrics.items():
            if estimate.method:
                uses.setdefault(estimate.method, {})[key] = None
    yield ctx.heading("methods", "report.methods.heading")
    own = ctx.t("report.methods.own") if any(method in uses for method in _OWN_METHODS) else None
    yield paragraph(ctx.t("report.methods.intervals", table=ref("interval-methods")), own)
    rows = [
        [Cell(Term(ctx.t(f"analysis.methods.{method}")).capitalised()), Cell(_used_for(ctx, list(keys)))]
        for method, keys in uses.items()
    ]
    header = ctx.heads("report.methods.method", "report.methods.used_for")
    yield Table("interval-methods", ctx.t("report.methods.caption"), [header], rows, "ll")

    rules = ["baseline", "undefined"] * ("accuracy" in evaluation.metrics)
    rules += ["scores"] * (evaluation.score_kind in ("probability", "raw")) + ["rounding"]
    version = evaluation.run.versions.get("reportgen", "") if evaluation.run else ""
    rules += ["software"] * bool(version)
    yield Bullets([ctx.t(f"report.methods.{rule}", alpha=_LEVEL, version=version) for rule in rules])


def _used_for(ctx: Context, keys: list[str]) -> Term:
    plain = [ctx.symbol(key) for key in keys if not split_average(key)[1]]
    averaged = dict.fromkeys(base for base, average in map(split_average, keys) if average)
    if averaged:
        plain.append(
            ctx.t("report.methods.averages", metrics=ctx.t.listing([ctx.symbol(key) for key in averaged]))
        )
    return Term(joined(plain, "; "))
