"""Thresholds chosen by a rule, and what the predictions would be worth at another prevalence."""

from collections.abc import Iterator

from msgspec.structs import replace

from reportgen.contract.expression import Expression
from reportgen.document.context import Context, TableRows, paragraph
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block, Bullets, Table
from reportgen.document.parts.teaching.formulas import Derived
from reportgen.document.selecting import tagged
from reportgen.language.rich import Text, ref
from reportgen.language.values import COUNT, PERCENT, THRESHOLD
from reportgen.tasks.classification.parts import cuts
from reportgen.tasks.classification.parts.classes import counts_note, total
from reportgen.tasks.classification.parts.risks import threshold_in_use
from reportgen.tasks.classification.parts.scale import file_thresholds
from reportgen.tasks.classification.results.evaluation import Classification
from reportgen.tasks.classification.results.thresholds import AtPrevalence, OperatingPoint, Thresholds

_ALWAYS_COMPUTED = ("best_f1", "youden")
_COST = Derived("cost", "cost", Expression("cost_fp * fp + cost_fn * fn"), COUNT)
_BAYES = Expression("recall * prevalence / (recall * prevalence + fpr * (1 - prevalence))")
_PRECISION = Derived("prevalence", "precision", _BAYES, PERCENT, _BAYES.names)


@section("points", Classification)
def write(ctx: Context, evaluation: Classification) -> Iterator[Block]:
    if (thresholds := file_thresholds(evaluation)) and (points := _points_shown(ctx, evaluation, thresholds)):
        yield from _operating_points(ctx, evaluation, replace(thresholds, points=points))
    if evaluation.at_prevalence and evaluation.positive is not None and evaluation.decides:
        yield from _prevalence_section(ctx, evaluation, evaluation.at_prevalence, evaluation.positive)


def _points_shown(
    ctx: Context, evaluation: Classification, thresholds: Thresholds
) -> tuple[OperatingPoint, ...]:
    """Returns the operating points to show. Once a threshold is settled, only those asked for."""
    asked = tuple(point for point in thresholds.points if point.rule not in _ALWAYS_COMPUTED)
    if chosen := evaluation.chosen_threshold:
        return tuple(point for point in asked if point.rule != chosen.rule)
    source = evaluation.source
    if source and source.threshold_given:
        return asked
    # Predictions in the file are the author's own threshold.
    if source and "pred" in source.columns and ctx.condensed:
        return asked
    return thresholds.points if asked or ctx.unasked else ()


def _operating_points(ctx: Context, evaluation: Classification, thresholds: Thresholds) -> Iterator[Block]:
    yield from ctx.topic("points", "audit.points")
    yield ctx.say("audit.points.intro", table=ref("operating-points"), label=ctx.quoted(thresholds.label))
    yield ctx.narrowed(_points_table(ctx, evaluation, thresholds))
    if read_out := [
        point for point in thresholds.points if point.rule not in _ALWAYS_COMPUTED or not ctx.condensed
    ]:
        yield Bullets([_point_sentence(ctx, point) for point in read_out])
    for point in thresholds.points:
        if point.cut and point.cost is not None:
            values = {
                "fp": point.cut.fp,
                "fn": point.cut.fn,
                "cost_fp": point.cost_fp,
                "cost_fn": point.cost_fn,
            }
            yield from tagged(
                "workings", _COST.calculation(ctx, "audit.points.cost_worked", values, point.cost)
            )
    yield from ctx.teach("audit.points.misleads")


def _rule_name(ctx: Context, point: OperatingPoint) -> Text:
    return ctx.t(f"audit.points.rules.{point.rule}", target=point.target)


def _points_table(ctx: Context, evaluation: Classification, thresholds: Thresholds) -> Table:
    rows: TableRows = (
        (_rule_name(ctx, point), *cuts.outcome(ctx, cut.threshold, cut))
        for point in thresholds.points
        if (cut := point.cut)
    )
    footer: TableRows = []
    if evaluation.decides:
        used = threshold_in_use(evaluation)
        footer = [
            (ctx.t("audit.points.current"), *cuts.outcome(ctx, used, evaluation.per_class[thresholds.label]))
        ]
    heads = "audit.points.rule", *cuts.heads(ctx)
    notes = cuts.denominators(ctx, thresholds), counts_note(ctx, evaluation), ctx.t("audit.points.note")
    return ctx.table("operating-points", "audit.points.caption", heads, rows, *notes, footer=footer)


def _point_sentence(ctx: Context, point: OperatingPoint) -> Text:
    cut, rule = point.cut, _rule_name(ctx, point)
    if cut is None:
        return ctx.t("audit.points.unreachable", rule=rule)
    flags_nothing = point.rule == "cost" and not cut.tp + cut.fp
    return ctx.t(
        f"audit.points.{'cost_none' if flags_nothing else point.rule}",
        rule=rule,
        threshold=ctx.number(THRESHOLD, cut.threshold),
        fp=cut.fp,
        fn=cut.fn,
        cost_fp=point.cost_fp,
        cost_fn=point.cost_fn,
        **{key: ctx.value(key, estimate.value) for key, estimate in cut.metrics.items()},
    )


def _prevalence_section(
    ctx: Context, evaluation: Classification, moved: AtPrevalence, label: str
) -> Iterator[Block]:
    result = evaluation.per_class[label]
    here, there = result.support / total(evaluation), moved.prevalence
    yield from ctx.topic("prevalence", "audit.prevalence")
    yield ctx.say(
        "audit.prevalence.intro", table=ref("at-prevalence"), label=ctx.quoted(label), here=here, there=there
    )
    now, then = ctx.t("audit.prevalence.here", share=here), ctx.t("audit.prevalence.there", share=there)
    rows: TableRows = (
        (ctx.title(key), *ctx.cells(key, result.metrics[key]), *ctx.cells(key, estimate))
        for key, estimate in (("precision", moved.precision), ("npv", moved.npv))
    )
    negatives = total(evaluation) - result.support
    note = ctx.t("audit.prevalence.note", positives=result.support, negatives=negatives)
    heads = "metric", now, "interval", then, "interval"
    yield ctx.table(
        "at-prevalence", "audit.prevalence.caption", heads, rows, note, counts_note(ctx, evaluation)
    )
    if (precision := moved.precision.value) is not None:
        values = {key: result.metrics[key].value for key in ("recall", "fpr")} | {"prevalence": there}
        yield from tagged(
            "workings", _PRECISION.calculation(ctx, "audit.prevalence.worked", values, precision)
        )
    sentence = "audit.prevalence.reading"
    yield paragraph(ctx.reading("precision", moved.precision, sentence, label=ctx.quoted(label), there=there))
    yield from ctx.teach("audit.prevalence.misleads")
