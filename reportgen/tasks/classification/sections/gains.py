"""How well the score separates the classes, and what acting on the highest scores gains."""

from collections.abc import Iterator

from reportgen.charts.specs import Axis, Panel, Plot, Series
from reportgen.contract.expression import Expression
from reportgen.contract.registry import METRICS
from reportgen.document.context import Context, paragraph
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block, Figure, Formula, Table
from reportgen.document.parts.teaching.formulas import Derived, calculation, definition, worked
from reportgen.document.selecting import tagged
from reportgen.language.rich import ref
from reportgen.language.values import DECIMAL, PERCENT, THRESHOLD
from reportgen.tasks.classification.parts.classes import rates_note
from reportgen.tasks.classification.parts.scale import file_thresholds, worded
from reportgen.tasks.classification.results.evaluation import Classification
from reportgen.tasks.classification.results.thresholds import Decile, Thresholds

_KS_IN_COUNTS = Expression("abs(tp / positives - fp / negatives)")
_LIFT = Derived("lift", "lift", Expression("top_rate / base_rate"), DECIMAL, ("top_rate", "base_rate"))
_OF_A_BAND = ("rate", "lift", "taken", "found", "ks")


@section("gains", Classification)
def write(ctx: Context, evaluation: Classification) -> Iterator[Block]:
    if thresholds := file_thresholds(evaluation):
        yield ctx.heading("gains", "audit.gains.heading")
        yield from tagged("workings", _ks_subsection(ctx, evaluation, thresholds))
        yield from tagged("workings", _gini_subsection(ctx, evaluation))
        yield tagged("workings", ctx.heading("lift", "audit.gains.lift_heading", 2))
        yield from _lift_blocks(ctx, evaluation, thresholds)


def _ks_subsection(ctx: Context, evaluation: Classification, thresholds: Thresholds) -> Iterator[Block]:
    estimate, at = evaluation.metrics["ks"], thresholds.ks_threshold
    yield ctx.heading("ks", "audit.gains.ks_heading", 2)
    yield from ctx.teach("audit.gains.ks_teach", "brief")
    sides = {"positives": thresholds.positives, "negatives": thresholds.negatives}
    # A score that ranks the wrong way round has its widest gap at no operating point.
    widest = [point.cut for point in thresholds.points if point.cut and point.cut.threshold == at][:1]
    lines = (
        worked(ctx, "ks", _KS_IN_COUNTS, sides | {"tp": cut.tp, "fp": cut.fp}, estimate.value)
        for cut in widest
    )
    yield from calculation(ctx, "audit.gains.ks_worked", "ks", *lines)
    yield paragraph(ctx.reading("ks", estimate, "audit.gains.ks", threshold=ctx.number(THRESHOLD, at)))
    yield from ctx.teach("audit.gains.ks_misleads")


def _gini_subsection(ctx: Context, evaluation: Classification) -> Iterator[Block]:
    estimate, formula = evaluation.metrics["gini"], METRICS["gini"].formula
    auc = {"roc_auc": evaluation.metrics["roc_auc"].value}
    yield ctx.heading("gini", "audit.gains.gini_heading", 2)
    yield from ctx.teach("audit.gains.gini_teach", "brief")
    yield paragraph(ctx.reading("gini", estimate, "audit.gains.gini", formula=ref("formula-gini")))
    yield Formula([definition(ctx, "gini", formula)], "formula-gini")
    yield Formula([worked(ctx, "gini", formula, auc, estimate.value)])


def _lift_blocks(ctx: Context, evaluation: Classification, thresholds: Thresholds) -> Iterator[Block]:
    top, label = thresholds.deciles[0], ctx.quoted(thresholds.label)
    yield from ctx.teach(worded(evaluation, "audit.gains.lift_teach"), "brief")
    lift = ctx.t(
        worded(evaluation, "audit.gains.lift"),
        label=label,
        share=top.cumulative_share,
        gain=top.cumulative_gain.value,
        lift=ctx.estimate(DECIMAL, top.lift),
    )
    base_rate = thresholds.positives / (thresholds.positives + thresholds.negatives)
    values = {"top_rate": top.rate.value, "base_rate": base_rate}
    if not ctx.condensed:
        yield paragraph(ctx.t("audit.gains.drawn", figure=ref("gains-lift")), lift)
        yield _gains_figure(ctx, evaluation, thresholds)
        yield from _LIFT.calculation(ctx, "audit.gains.lift_worked", values, top.lift.value)
    first, last = (ctx.amount(PERCENT, band.rate.value) for band in (top, thresholds.deciles[-1]))
    sentence = "audit.gains.deciles" if len(thresholds.deciles) > 1 else "audit.gains.one_band"
    bands = ctx.t(sentence, table=ref("deciles"), label=label, first=first, last=last)
    yield paragraph(bands, lift if ctx.condensed else None)
    yield _deciles_table(ctx, evaluation, thresholds)
    yield from ctx.teach("audit.gains.lift_misleads")


def _gains_figure(ctx: Context, evaluation: Classification, thresholds: Thresholds) -> Figure:
    gains = thresholds.gains
    model, chance, taken, gain_axis, lift = (
        ctx.t.plain(f"audit.gains.{name}")
        for name in ("model", "random", worded(evaluation, "taken_axis"), "found_axis", "lift_axis")
    )
    across = Axis(taken, (0, 1), percent=True)
    gained = [
        Series("line", (0, *gains.share), (0, *gains.gain), model),
        Series("guide", (0, 1), (0, 1), chance),
    ]
    lifted = [Series("line", gains.share, gains.lift, model), Series("guide", (0, 1), (1, 1), chance)]
    panels = [
        Panel(across, Axis(gain_axis, (0, 1), percent=True), gained),
        Panel(across, Axis(lift, (0, max(gains.lift) * 1.08)), lifted),
    ]
    caption = ctx.t("audit.gains.figure", label=ctx.quoted(thresholds.label))
    return Figure("gains-lift", caption, ctx.t.plain("audit.gains.alt"), Plot(panels, square=True))


def _deciles_table(ctx: Context, evaluation: Classification, thresholds: Thresholds) -> Table:
    def sizes(band: Decile) -> list[float | None]:
        if evaluation.total_weight:
            return [band.rows, band.positive_rows, band.count]
        return [band.count, band.positives]

    rows = [
        [
            ctx.count_cell(number),
            ctx.cell(THRESHOLD, band.lowest_score),
            *map(ctx.count_cell, sizes(band)),
            ctx.cell(PERCENT, band.rate, interval=True),
            ctx.cell(DECIMAL, band.lift, interval=True),
            ctx.share_cell(band.cumulative_share),
            ctx.cell(PERCENT, band.cumulative_gain, interval=True),
            ctx.cell(DECIMAL, band.ks),
        ]
        for number, band in enumerate(thresholds.deciles, 1)
    ]
    counts = ["rows", "positives", "weight"] if evaluation.total_weight else ["rows", "positives"]
    names = "band", worded(evaluation, "lowest"), *counts, *_OF_A_BAND
    heads = (f"audit.gains.heads.{name}" for name in names)
    notes = ctx.t("audit.gains.note"), ctx.t("audit.gains.note_ties"), rates_note(ctx, evaluation)
    return ctx.table("deciles", worded(evaluation, "audit.gains.caption"), heads, rows, *notes)
