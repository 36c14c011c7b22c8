"""Thresholds chosen by a rule, and what the predictions would be worth at another prevalence."""

from collections.abc import Iterator, Sequence

from reportgen.document.context import Context, paragraph, text_cell
from reportgen.document.model.blocks import Block, Bullets, Cell, Formula, Table
from reportgen.document.parts.classes import total
from reportgen.document.sections import cuts
from reportgen.document.sections.workings import (
    in_full,
    in_numbers,
    in_words,
    narrowed,
    threshold_cell,
    threshold_text,
)
from reportgen.results.audit import AtPrevalence, OperatingPoint, Thresholds
from reportgen.results.classification import Classification
from reportgen.tasks.expression import Expression
from reportgen.text.rich import Text, joined, ref
from reportgen.text.terms import DASH

_ALWAYS_COMPUTED = ("best_f1", "youden")
_COST = Expression("cost_fp * fp + cost_fn * fn")
_BAYES = Expression("recall * prevalence / (recall * prevalence + fpr * (1 - prevalence))")


def section(ctx: Context, evaluation: Classification) -> Iterator[Block]:
    thresholds = evaluation.thresholds
    if thresholds and (
        in_full(ctx) or any(point.rule not in _ALWAYS_COMPUTED for point in thresholds.points)
    ):
        yield from _operating_points(ctx, evaluation, thresholds)
    if evaluation.at_prevalence and evaluation.positive is not None:
        yield from _prevalence(ctx, evaluation, evaluation.at_prevalence, evaluation.positive)


def _operating_points(ctx: Context, evaluation: Classification, thresholds: Thresholds) -> Iterator[Block]:
    yield ctx.heading("points", "audit.points.heading")
    yield from ctx.teach("audit.points.teach", "brief")
    yield ctx.say("audit.points.intro", table=ref("operating-points"), label=ctx.quoted(thresholds.label))
    yield narrowed(ctx, _table(ctx, evaluation, thresholds))
    yield Bullets([_sentence(ctx, point) for point in thresholds.points])
    for point in thresholds.points:
        if point.cut and point.cost is not None:
            values = {"fp": point.cut.fp, "fn": point.cut.fn}
            values |= {"cost_fp": point.cost_fp or 0, "cost_fn": point.cost_fn or 0}
            yield ctx.say("audit.points.cost_worked", formula=ref("formula-cost"))
            yield Formula([in_words(ctx, "cost", _COST)], "formula-cost")
            yield Formula([in_numbers(ctx, "cost", _COST, values, point.cost, ctx.numbers.count)])
    yield from ctx.teach("audit.points.misleads")


def _rule(ctx: Context, point: OperatingPoint) -> Text:
    return ctx.t(f"audit.points.rules.{point.rule}", target=point.target or 0.0)


def _table(ctx: Context, evaluation: Classification, thresholds: Thresholds) -> Table:
    rows = [
        [
            Cell(_rule(ctx, point)),
            threshold_cell(ctx, cut.threshold),
            *cuts.outcome(ctx, cut.tp, cut.fp, cut.metrics),
        ]
        for point in thresholds.points
        if (cut := point.cut)
    ]
    footer: Sequence[Sequence[Cell]] = ()
    own = evaluation.per_class[thresholds.label]
    if own.tp is not None and own.fp is not None:
        used = evaluation.source.threshold if evaluation.source else None
        at = text_cell(DASH) if used is None else threshold_cell(ctx, used)
        footer = [[Cell(ctx.t("audit.points.current")), at, *cuts.outcome(ctx, own.tp, own.fp, own.metrics)]]
    header = [*ctx.heads("audit.points.rule"), *cuts.header(ctx)]
    note = joined([cuts.denominators(ctx, thresholds), ctx.t("audit.points.note")])
    align = "l" + "r" * (len(header) - 1)
    return Table("operating-points", ctx.t("audit.points.caption"), [header], rows, align, footer, note)


def _sentence(ctx: Context, point: OperatingPoint) -> Text:
    cut, rule = point.cut, _rule(ctx, point)
    if cut is None:
        return ctx.t("audit.points.unreachable", rule=rule)
    flags_nothing = point.rule == "cost" and not cut.tp + cut.fp
    return ctx.t(
        f"audit.points.{'cost_none' if flags_nothing else point.rule}",
        rule=rule,
        threshold=threshold_text(ctx, cut.threshold),
        fp=cut.fp,
        fn=cut.fn,
        cost_fp=point.cost_fp or 0,
        cost_fn=point.cost_fn or 0,
        **{key: ctx.value(key, estimate.value) for key, estimate in cut.metrics.items()},
    )


def _prevalence(ctx: Context, evaluation: Classification, moved: AtPrevalence, label: str) -> Iterator[Block]:
    own = evaluation.per_class[label]
    here, there = own.support / total(evaluation), moved.prevalence
    yield ctx.heading("prevalence", "audit.prevalence.heading")
    yield from ctx.teach("audit.prevalence.teach", "brief")
    yield ctx.say(
        "audit.prevalence.intro", table=ref("at-prevalence"), label=ctx.quoted(label), here=here, there=there
    )
    header = ctx.heads(
        "metric",
        ctx.t("audit.prevalence.here", share=here),
        "interval",
        ctx.t("audit.prevalence.there", share=there),
        "interval",
    )
    rows = []
    for key, estimate in (("precision", moved.precision), ("npv", moved.npv)):
        row = [Cell(ctx.title(key))]
        for shown in (own.metrics[key], estimate):
            row += [ctx.cell(key, shown), text_cell(ctx.interval(key, shown))]
        rows.append(row)
    negatives = total(evaluation) - own.support
    note = ctx.t("audit.prevalence.note", positives=own.support, negatives=negatives)
    yield Table("at-prevalence", ctx.t("audit.prevalence.caption"), [header], rows, "lrrrr", note=note)
    if (precision := moved.precision.value) is not None:
        values = {key: own.metrics[key].value or 0.0 for key in ("recall", "fpr")} | {"prevalence": there}
        yield ctx.say("audit.prevalence.worked", formula=ref("formula-prevalence"))
        yield Formula([in_words(ctx, "precision", _BAYES)], "formula-prevalence")
        yield Formula([in_numbers(ctx, "precision", _BAYES, values, precision, ctx.numbers.percent)])
    yield paragraph(
        ctx.reading(
            "precision",
            moved.precision,
            "audit.prevalence.reading",
            label=ctx.quoted(label),
            there=there,
        )
    )
    yield from ctx.teach("audit.prevalence.misleads")
