"""The appendix: how the intervals, differences and verdicts were obtained."""

from collections.abc import Iterator

from reportgen.document.context import Context
from reportgen.document.model.blocks import Block, Bullets
from reportgen.document.sections.methods import interval_methods
from reportgen.results.comparison import Comparison
from reportgen.stats.distributions import ALPHA

_OF_DIFFERENCES = ("bonett_price", "paired_bootstrap", "delong", "correlated", "combined")


def section(ctx: Context, comparison: Comparison) -> Iterator[Block]:
    pairs = comparison.pairs
    used = {found.method for pair in pairs for found in pair.differences.values()}
    rules = ["verdict", *(method for method in _OF_DIFFERENCES if method in used)]
    rules += ["from_interval"] * any(
        pair.verdict and pair.verdict.test.endswith("interval") for pair in pairs
    )
    rules += ["design"] * any(pair.paired and comparison.models[pair.a].effective_n for pair in pairs)
    items = [ctx.t(f"compare.methods.{rule}", alpha=ALPHA) for rule in rules]
    items += [ctx.t("report.methods.undefined"), ctx.t("report.methods.rounding")]
    if comparison.run and (version := comparison.run.versions.get("reportgen")):
        items.append(ctx.t("report.methods.software", version=version))
    yield ctx.heading("methods", "report.methods.heading")
    yield from interval_methods(ctx)
    yield Bullets(items)
