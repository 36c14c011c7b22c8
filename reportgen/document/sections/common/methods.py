"""The appendix: how the intervals, differences and verdicts were obtained."""

from collections.abc import Iterator, Sequence

from reportgen.document.context import Context, paragraph
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block, Bullets, spans_of
from reportgen.results.classification import Classification
from reportgen.results.comparison import Comparison
from reportgen.results.evaluation import Evaluation
from reportgen.results.regression import Regression
from reportgen.stats.distributions import ALPHA
from reportgen.text.rich import cite, joined, ref
from reportgen.text.values import Interval
from reportgen.text.works import OWN_METHODS, PUBLISHED

_OF_DIFFERENCES = ("bonett_price", "paired_bootstrap", "delong", "correlated", "combined")


@section("methods", Evaluation, Comparison, reads_body=True)
def write(ctx: Context, result: Evaluation | Comparison, body: Sequence[Block]) -> Iterator[Block]:
    version = result.run.versions.get("reportgen") if result.run else None
    rules = [*_rules(result), "report.methods.rounding", *["report.methods.software"] * bool(version)]
    if result.run and result.run.reopened and "provenance" not in ctx.sections:
        rules.append("report.methods.reopened")
    yield ctx.heading("methods", "report.methods.heading")
    yield from _intervals(ctx, body)
    yield Bullets([ctx.t(rule, alpha=ALPHA, version=version) for rule in rules])


def _intervals(ctx: Context, body: Sequence[Block]) -> Iterator[Block]:
    """The method behind each interval of a metric that the document prints."""
    used: dict[str, dict[str, None]] = {}
    for span in spans_of(body):
        if isinstance(found := span.source, Interval) and found.method and found.unit.metric:
            used.setdefault(found.method, {})[found.unit.metric] = None
    if not used:
        return
    own = ctx.t("report.methods.own") if OWN_METHODS & used.keys() else None
    yield paragraph(ctx.t("report.methods.intervals", table=ref("interval-methods")), own)
    rows = (
        (
            joined([ctx.method(method).capitalised(), cite(*PUBLISHED.get(method, ()))], ""),
            joined(map(ctx.name, keys), ", ").capitalised(),
        )
        for method, keys in used.items()
    )
    heads = "report.methods.method", "report.methods.used_for"
    yield ctx.table("interval-methods", "report.methods.caption", heads, rows, align="ll")


def _rules(result: Evaluation | Comparison) -> Iterator[str]:
    if isinstance(result, Classification):
        if result.decides:
            yield from ("report.methods.baseline", "report.methods.undefined")
        if result.score_kind in ("probability", "raw"):
            yield "report.methods.scores"
    elif isinstance(result, Regression):
        yield from (
            f"regression.rules.{rule}" for rule in ("sign", "baseline", *["dates"] * bool(result.forecast))
        )
    elif isinstance(result, Comparison):
        used = {found.method for pair in result.pairs for found in pair.differences.values()}
        yield "compare.methods.verdict"
        yield from (f"compare.methods.{method}" for method in _OF_DIFFERENCES if method in used)
        if any(pair.verdict and pair.verdict.test.endswith("interval") for pair in result.pairs):
            yield "compare.methods.from_interval"
        if any(pair.paired and result.models[pair.a].effective_n for pair in result.pairs):
            yield "compare.methods.design"
        if any(isinstance(model, Classification) for model in result.models.values()):
            yield "report.methods.undefined"
