"""Metrics explained in general terms, for the report and for `reportgen explain`."""

from collections.abc import Iterable, Iterator, Sequence

from reportgen.contract.registry import METRICS, other_keys
from reportgen.document.context import Context
from reportgen.document.model.blocks import Block, Cell, Formula, Prose
from reportgen.document.parts.teaching.formulas import definition, textbook_formula
from reportgen.document.selecting import tagged
from reportgen.language.rich import Text, cite, cited, joined, ref
from reportgen.results.base import Estimate
from reportgen.results.evaluation import Evaluation


def opening(ctx: Context, key: str) -> Iterator[Prose | Formula]:
    """Yields the question that a metric answers and what it is, or for a thesis its cited definition."""
    if not ctx.keeps("theory_part"):
        question = ctx.entry(key, "question")
        yield from ctx.teach(
            joined([question.bolded(), _definition_sentence(ctx, key)]) if question else ctx.about(key),
            "brief",
        )
    elif not (theory := ctx.entry(key, "theory")):
        yield from ctx.teach(cited(_definition_sentence(ctx, key), ctx.sources(key)), "brief")
    elif ctx.depth != "none":
        # The chapter has the formula already, so only `--explain full` gives it again.
        lead_in = tagged("elaborations", ctx.entry(key, "theory_formula"))
        formula = Formula([definition(ctx, key, textbook_formula(key))], role="teaching")
        yield Prose(joined([theory, lead_in]), "teaching")
        yield tagged("elaborations", formula) if lead_in else formula


def custom_definition(ctx: Context, key: str) -> Text:
    """Returns a user's metric with its explanation, whose grammar cannot be fitted into a sentence."""
    return ctx.t("plugins.definition", metric=ctx.name(key), text=ctx.about(key))


def _definition_sentence(ctx: Context, key: str) -> Text:
    if METRICS[key].is_custom:
        return custom_definition(ctx, key)
    opener, *rest = ctx.about(key)
    # An abbreviation keeps its capitals.
    start = opener.text if opener.text[1:2].isupper() else opener.text[0].lower() + opener.text[1:]
    text = Text((opener._replace(text=start), *rest))
    return ctx.t("metrics.lead.definition", metric=ctx.name(key), text=text)


def advice(ctx: Context, key: str) -> Iterator[Prose]:
    """Yields when to use a metric, when it misleads, and anything more."""
    if ctx.keeps("theory_part") and (discussion := ctx.entry(key, "discussion")):
        yield from ctx.teach(discussion)
        return
    for part in ("use", "misleads"):
        if text := ctx.entry(key, part):
            yield from ctx.teach(ctx.t(f"metrics.lead.{part}", text=text))
    yield from ctx.teach(ctx.entry(key, "more"))


def sources_note(ctx: Context, keys: Iterable[str]) -> Text | None:
    source = ctx.sources(*keys)
    return ctx.t("report.metrics.sources", source=source) if source and ctx.citations != "none" else None


def explanation(ctx: Context, key: str) -> Iterator[Prose | Formula]:
    """Yields all that is taught about a metric, for `reportgen explain`."""
    metric = METRICS[key]
    yield from (block for block in opening(ctx, metric.base) if isinstance(block, Prose))
    if metric.average:
        yield from ctx.teach(ctx.about(key))
    if formulas := [formula for formula in (metric.two_class, metric.formula) if formula]:
        yield Formula([definition(ctx, key, formula) for formula in formulas])
    yield from advice(ctx, metric.base)


def other_metrics(
    ctx: Context, evaluation: Evaluation, *notes: Text | None, also: Sequence[str] = ()
) -> Iterator[Block]:
    """Yields a table of the metrics that have no section of their own, `also` first, with a line on each."""
    keys, metrics = [*also, *other_keys(evaluation)], evaluation.metrics
    explained = ctx.depth != "none" and not ctx.keeps("theory_part")
    is_defined_apart = ctx.depth != "none" and not explained

    def row(key: str, estimate: Estimate) -> list[Cell | Text]:
        if estimate.value is not None:
            remark = ctx.about(key) if explained else ctx.interval(key, estimate)
        elif explained:
            remark = ctx.t("report.metrics.undefined_because", reason=ctx.reason(estimate))
        else:
            remark = ctx.amount(key, None)
        return [ctx.title(key), ctx.cell(key, estimate, interval=explained), remark]

    yield ctx.heading("metric-others", "report.metrics.others_heading", 2)
    first = ctx.estimate(keys[0], metrics[keys[0]])
    yield ctx.say(
        "report.metrics.others", table=ref("other-metrics"), metric=ctx.name(keys[0]), estimate=first
    )
    yield ctx.table(
        "other-metrics",
        "report.metrics.others_caption",
        ("metric", "value", "meaning" if explained else "interval"),
        (row(key, metrics[key]) for key in keys),
        ctx.t("report.metrics.others_note") if explained else None,
        *notes,
        None if is_defined_apart else sources_note(ctx, keys),
        align="lrl" if explained else "l",
    )
    if is_defined_apart:
        yield from definitions(ctx, keys)


def definitions(ctx: Context, keys: Iterable[str]) -> Iterator[Prose]:
    """Yields a cited sentence on each metric, for a thesis's theory part."""
    for key in keys:
        yield from ctx.teach(cited(_definition_sentence(ctx, key), cite(*METRICS[key].sources)), "brief")
