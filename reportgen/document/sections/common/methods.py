"""The appendix: how the intervals, differences and verdicts were obtained."""

from collections.abc import Iterator, Sequence

from reportgen.contract.registry import METRICS
from reportgen.document.context import Context, paragraph
from reportgen.document.declaring import section
from reportgen.document.finishing.withholding import inferences
from reportgen.document.model.blocks import Block, Bullets, Formula, printed_metrics, spans_of
from reportgen.document.parts.headline import main_keys
from reportgen.document.parts.teaching.explanation import custom_definition
from reportgen.document.parts.teaching.formulas import definition, textbook_formula
from reportgen.document.views import first_model, view_of
from reportgen.language.rich import cite, joined, ref
from reportgen.language.values import Interval
from reportgen.language.works import OWN_METHODS, PUBLISHED
from reportgen.results.comparison import Comparison
from reportgen.results.evaluation import Evaluation
from reportgen.stats.distributions import ALPHA

_SYMBOLS = ("tp", "correct", "K", "y", "ybar")  # each has a sentence that explains it and its like
_OF_DIFFERENCES = ("bonett_price", "paired_bootstrap", "delong", "correlated", "combined")


@section("methods", Evaluation, Comparison, reads_body=True)
def write(ctx: Context, result: Evaluation | Comparison, body: Sequence[Block]) -> Iterator[Block]:
    version = result.run.versions.get("reportgen") if result.run else None
    rules = [*_rule_keys(ctx, result, body), "report.methods.rounding"]
    if any(isinstance(block, Formula) for block in body):
        rules.append("report.methods.worked")
    if version:
        rules.append("report.methods.software")
    if result.run and result.run.reopened and "provenance" not in ctx.sections:
        rules.append("report.methods.reopened")
    yield ctx.heading("methods", "report.methods.heading")
    yield from _interval_methods(ctx, body)
    # A chapter's wording of a rule is empty where the method's definition says it all.
    yield Bullets([text for rule in rules if (text := ctx.t(rule, alpha=ALPHA, version=version))])


@section("measures", Evaluation, Comparison, reads_body=True)
def write_measures(ctx: Context, result: Evaluation | Comparison, body: Sequence[Block]) -> Iterator[Block]:
    """Yields the formulas of the headline metrics that a paper reports. It has no room to work them out."""

    return measures(ctx, reported_keys(ctx, first_model(result), body))


def reported_keys(ctx: Context, evaluation: Evaluation, body: Sequence[Block]) -> list[str]:
    """Returns the headline metrics that the blocks print, or all of them if they print none."""
    printed = printed_metrics(body)
    return [key for key in main_keys(ctx, evaluation) if key in printed] or main_keys(ctx, evaluation)


def measures(ctx: Context, headline: Sequence[str]) -> Iterator[Block]:
    """Yields the section that names these metrics and gives their formulas."""
    keys = list(dict.fromkeys(METRICS[key].base for key in headline))
    written = [
        key for key in keys if METRICS[key].taught or (METRICS[key].is_custom and METRICS[key].formula)
    ]
    built_in = [key for key in written if not METRICS[key].is_custom]
    symbols = {name for key in built_in for name in textbook_formula(key).names}
    averages = dict.fromkeys(METRICS[key].average for key in headline if METRICS[key].average)
    labels = [ref(f"measure-{key}") for key in written]
    yield ctx.heading("measures", "report.measures.heading")
    yield paragraph(
        ctx.t("report.measures.intro", metrics=ctx.names(keys), source=ctx.sources(*keys)),
        ctx.t("report.measures.formulas", first=labels[0], last=labels[-1]) if len(labels) > 1 else None,
        ctx.t("compare.one_formula", formula=labels[0]) if len(labels) == 1 else None,
        *(ctx.t(f"report.measures.{name}") for name in _SYMBOLS if name in symbols),
        *(ctx.t(f"report.measures.{average}") for average in averages),
        *(custom_definition(ctx, key) for key in keys if METRICS[key].is_custom),
    )
    for key in written:
        yield Formula([definition(ctx, key, textbook_formula(key))], f"measure-{key}")


def _interval_methods(ctx: Context, body: Sequence[Block]) -> Iterator[Block]:
    """Yields the method behind each interval of a metric that the document prints."""
    used: dict[str, dict[str, None]] = {}
    for span in spans_of(body):
        if isinstance(value := span.source, Interval) and value.method and value.unit.metric:
            used.setdefault(value.method, {})[value.unit.metric] = None
    if not used:
        return
    methods = {name: joined([ctx.method(name), cite(*PUBLISHED.get(name, ()))], "") for name in used}
    on_constructions = ctx.t("report.methods.own") if OWN_METHODS & used.keys() else None
    if ctx.abridged:  # `with_definitions` names each method after this paragraph
        yield ctx.say("report.methods.intervals")
        return
    if ctx.is_chapter:
        # A table here would take a number from the chapter.
        listed = (
            ctx.t("report.methods.used", method=methods[name], metrics=ctx.names(keys, whole=True))
            for name, keys in used.items()
        )
        yield paragraph(ctx.t("report.methods.intervals"), *listed, on_constructions)
        return
    yield paragraph(
        ctx.t("report.methods.intervals"),
        ctx.t("report.methods.table", table=ref("interval-methods")),
        on_constructions,
    )
    heads = "report.methods.method", "report.methods.used_for"
    lines = (
        (methods[name].capitalised(), joined(map(ctx.name, keys), ", ").capitalised())
        for name, keys in used.items()
    )
    yield ctx.table("interval-methods", "report.methods.caption", heads, lines, align="ll")


def _rule_keys(ctx: Context, result: Evaluation | Comparison, body: Sequence[Block]) -> Iterator[str]:
    if not isinstance(result, Comparison):
        yield from view_of(result).rules(ctx, result)
        return
    has_tests = ctx.intervals != "none"
    used = {value.method for block in body for value in inferences(block)}
    if has_tests and any(pair.verdict for pair in result.pairs):
        yield "compare.methods.verdict"
        yield f"compare.methods.{'folds' if 'corrected_t' in used else 'no_folds'}"
    yield from (f"compare.methods.{method}" for method in _OF_DIFFERENCES if method in used)
    if "paired_resampled" in used:
        yield "plugins.paired_rule"
    if has_tests and any(pair.verdict and pair.verdict.test.endswith("interval") for pair in result.pairs):
        yield "compare.methods.from_interval"
    if has_tests and any(pair.paired and result.models[pair.a].effective_n for pair in result.pairs):
        yield "compare.methods.design"
    yield from view_of(first_model(result)).comparison_rules()
