"""What moving the threshold does, and at which thresholds acting on the model pays."""

from collections.abc import Iterator, Sequence
from typing import Literal

from reportgen.charts.specs import Axis, Panel, Plot, Series
from reportgen.contract.expression import Expression
from reportgen.document.context import Context, paragraph
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block, Figure
from reportgen.document.parts.teaching.formulas import Derived
from reportgen.document.selecting import tagged
from reportgen.language.rich import Text, ref
from reportgen.language.values import DECIMAL, THRESHOLD
from reportgen.tasks.classification.parts import cuts
from reportgen.tasks.classification.parts.classes import counts_note, total
from reportgen.tasks.classification.parts.risks import benefit_sentence, threshold_in_use
from reportgen.tasks.classification.parts.scale import file_thresholds, worded
from reportgen.tasks.classification.parts.slider import slider
from reportgen.tasks.classification.results.evaluation import Classification
from reportgen.tasks.classification.results.thresholds import Cut, DecisionCurve, Thresholds

_MOST_MARKED = 20  # thresholds; so few are drawn as points, since no score lies between them
_NET_BENEFIT = Derived("net-benefit", "net_benefit", Expression("tp / n - fp / n * (t / (1 - t))"), DECIMAL)


@section("thresholds", Classification)
def write(ctx: Context, evaluation: Classification) -> Iterator[Block]:
    thresholds = file_thresholds(evaluation)
    if thresholds is None or not (ctx.unasked or evaluation.risks_only):
        return
    used, shown = threshold_in_use(evaluation), _cuts_shown(ctx, thresholds)
    # The chart repeats the table, so a short audit gives its room to the decision curve.
    drawn = not (ctx.condensed and thresholds.decision_curve)
    yield ctx.heading("thresholds", "audit.thresholds.heading")
    yield from ctx.teach(worded(evaluation, "audit.thresholds.teach"), "brief")
    yield paragraph(
        ctx.t(
            "audit.thresholds.intro" if drawn else "audit.thresholds.intro_table",
            figure=ref("threshold-curves"),
            table=ref("threshold-table"),
            label=ctx.quoted(thresholds.label),
        ),
        _trade_off_sentence(ctx, shown[0], shown[-1]) if len(shown) > 1 else None,
    )
    if drawn:
        yield _rates_figure(ctx, thresholds, used)
    rows = [cuts.outcome(ctx, cut.threshold, cut) for cut in shown]
    notes = cuts.denominators(ctx, thresholds), ctx.cut("audit.thresholds.cut", shown, thresholds.table)
    weighted = counts_note(ctx, evaluation)
    yield ctx.table("threshold-table", "audit.thresholds.caption", cuts.heads(ctx), rows, *notes, weighted)
    halfway = evaluation.score_kind == "probability" and evaluation.decides
    usual = 0.5 if halfway else shown[len(shown) // 2].threshold
    yield slider(ctx, evaluation, thresholds, usual if used is None else used)
    if thresholds.decision_curve:
        yield from _decision_curve_subsection(ctx, evaluation, thresholds, thresholds.decision_curve)


def _cuts_shown(ctx: Context, thresholds: Thresholds) -> Sequence[Cut]:
    """Returns the table's thresholds, on a page without those that flag no row."""
    if not ctx.room.paged:
        return thresholds.table
    return [cut for cut in thresholds.table if cut.tp + cut.fp] or thresholds.table[:1]


def _trade_off_sentence(ctx: Context, first: Cut, last: Cut) -> Text | None:
    figures = {
        f"{key}_{end}": ctx.value(key, cut.metrics[key].value)
        for key in ("recall", "specificity")
        for end, cut in (("low", first), ("high", last))
    }
    if any(figures[f"{key}_low"] == figures[f"{key}_high"] for key in ("recall", "specificity")):
        return None
    low, high = (ctx.number(THRESHOLD, cut.threshold) for cut in (first, last))
    return ctx.t("audit.thresholds.reading", low=low, high=high, **figures)


def _rates_figure(ctx: Context, thresholds: Thresholds, used: float | None) -> Figure:
    sweep = thresholds.series
    kind: Literal["line", "joined"] = "line" if len(sweep.thresholds) > _MOST_MARKED else "joined"
    # Thresholds that flag no row would fill most of the chart of a model whose risks are small.
    flagging = [at for at, counts in enumerate(zip(sweep.tp, sweep.fp, strict=True)) if any(counts)]
    series = []
    for tone, key in enumerate(cuts.RATES):
        defined = {sweep.thresholds[at]: y for at in flagging if (y := sweep.metrics[key][at]) is not None}
        names = [ctx.value(THRESHOLD, threshold) for threshold in defined]
        title = str(ctx.title(key))
        series.append(Series(kind, list(defined), list(defined.values()), title, tone, x_names=names))
    if used is not None:
        series.append(Series("guide", (used, used), (0, 1), ctx.t.plain("audit.thresholds.in_use")))
    across = Axis(ctx.t.plain("audit.thresholds.axis", label=thresholds.label))
    panel = Panel(across, Axis(ctx.t.plain("report.heads.value"), (0, 1), percent=True), series)
    caption, alt = ctx.t("audit.thresholds.figure"), ctx.t.plain("audit.thresholds.alt")
    return Figure("threshold-curves", caption, alt, Plot([panel]))


def _decision_curve_subsection(
    ctx: Context, evaluation: Classification, thresholds: Thresholds, curve: DecisionCurve
) -> Iterator[Block]:
    yield from ctx.topic("decision", "audit.decision", 2)
    yield paragraph(ctx.t("audit.decision.drawn", figure=ref("decision-curve")), benefit_sentence(ctx, curve))
    yield _decision_chart(ctx, curve)
    benefits = dict(zip(curve.thresholds, curve.model, strict=True))
    # Near the prevalence, where neither acting on all nor acting on none is obviously right.
    prevalence = thresholds.positives / total(evaluation)
    candidates = [cut for cut in thresholds.table if cut.threshold in benefits and cut.tp + cut.fp]
    if cut := min(candidates, key=lambda cut: abs(cut.threshold - prevalence), default=None):
        values = {"tp": cut.tp, "fp": cut.fp, "n": total(evaluation), "t": cut.threshold}
        benefit = benefits[cut.threshold]
        yield from tagged(
            "workings", _NET_BENEFIT.calculation(ctx, "audit.decision.defined", values, benefit)
        )
        sentence = "audit.decision.reading" if benefit > 0 else "audit.decision.reading_harm"
        yield ctx.say(sentence, threshold=cut.threshold, cases=ctx.numbers.fixed(100 * benefit, 1))
    else:
        yield from tagged("workings", _NET_BENEFIT.calculation(ctx, "audit.decision.defined", None, None))
    yield from ctx.teach("audit.decision.misleads")


def _decision_chart(ctx: Context, curve: DecisionCurve) -> Figure:
    model, everyone, no_one, across, up = (
        ctx.t.plain(f"audit.decision.{name}") for name in ("model", "all", "none", "across", "up")
    )
    series = [
        Series("line", curve.thresholds, curve.model, model, low=curve.low, high=curve.high),
        Series("line", curve.thresholds, curve.treat_all, everyone, 1),
        Series("guide", (0, 1), (0, 0), no_one),
    ]
    # Both curves can fall without limit; only the part near and above zero informs a choice.
    top = max(*curve.model, *curve.treat_all, 0) or 0.01
    # Past the highest score the model acts on no one.
    acting = [at for at, benefit in zip(curve.thresholds, curve.model, strict=True) if benefit]
    panel = Panel(
        Axis(across, (0, min(1, 1.1 * max(acting, default=1))), percent=True),
        Axis(up, (-top / 4, top * 1.1)),
        series,
    )
    return Figure(
        "decision-curve", ctx.t("audit.decision.caption"), ctx.t.plain("audit.decision.alt"), Plot([panel])
    )
