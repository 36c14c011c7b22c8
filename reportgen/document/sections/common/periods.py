"""When the model fails: its results period by period."""

from collections.abc import Iterator, Sequence

from reportgen.charts.specs import Plot
from reportgen.document.context import Context, paragraph, text_cell
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block, Cell, Figure, Table
from reportgen.document.parts import timeline as lines
from reportgen.document.parts.dates import dates_in_words
from reportgen.document.parts.headline import main_keys
from reportgen.document.selecting import tagged
from reportgen.document.views import view_of
from reportgen.language.rich import Text, ref
from reportgen.language.values import DECIMAL, QUANTITY
from reportgen.results.evaluation import Evaluation
from reportgen.results.periods import Timeline

_MOST_METRICS = 4
_MOST_PERIODS = 40  # in the table
_OE = "observed_expected"


@section("periods", Evaluation)
def write(ctx: Context, evaluation: Evaluation) -> Iterator[Block]:
    timeline = evaluation.timeline
    if timeline is None:
        return
    yield from ctx.topic("periods", "periods.section")
    if len(timeline.spans) < 2:
        yield ctx.say("periods.section.single", length=ctx.t(f"periods.lengths.{timeline.length}"))
        return
    fallen = [timeline.decline.metric] if timeline.decline else []
    wanted = dict.fromkeys([*fallen, *timeline.tested, *main_keys(ctx, evaluation)])
    keys = [key for key in wanted if key != _OE and _is_defined(evaluation, key)][:_MOST_METRICS]
    is_short = not ctx.keeps("details")
    figures = list(_metric_figures(ctx, evaluation, timeline, keys[:2] if is_short else keys))
    yield paragraph(
        _extent_sentence(ctx, timeline),
        _pending_sentence(ctx, timeline),
        ctx.t("periods.section.shown", refs=ctx.refs(figures)) if figures else None,
        _decline_sentence(ctx, timeline),
        tagged("run_notes", _drift_sentence(ctx, timeline)) if is_short else None,
    )
    yield from figures
    yield from tagged("details", _context_figures(ctx, evaluation, timeline))
    yield ctx.say("periods.section.listed", table=ref("period-metrics"))
    yield tagged("details", _periods_table(ctx, evaluation, timeline, keys))


def _is_defined(evaluation: Evaluation, key: str) -> bool:
    return any(
        key in period.metrics and period.metrics[key].value is not None
        for period in evaluation.periods.values()
    )


def _extent_sentence(ctx: Context, timeline: Timeline) -> Text:
    spans = list(timeline.spans.values())
    first, last = dates_in_words(ctx, map(lines.seconds, (spans[0].start, spans[-1].end)))
    length = ctx.t(f"periods.lengths.{timeline.length}")
    return ctx.t("periods.section.extent", count=len(spans), length=length, first=first, last=last)


def _pending_sentence(ctx: Context, timeline: Timeline) -> Text | None:
    rows = sum(span.pending for span in timeline.spans.values())
    return ctx.t("periods.section.pending", rows=rows) if rows else None


def _decline_sentence(ctx: Context, timeline: Timeline) -> Text | None:
    if (fall := timeline.decline) is None:
        return (
            ctx.t("periods.section.steady", metrics=ctx.names(timeline.tested)) if timeline.tested else None
        )
    return ctx.t(
        "periods.section.fall",
        metric=ctx.name(fall.metric),
        period=fall.since,
        before=ctx.amount(fall.metric, fall.before),
        after=ctx.amount(fall.metric, fall.after),
        latest=ctx.estimate(fall.metric, fall.latest),
    )


def _drift_sentence(ctx: Context, timeline: Timeline) -> Text | None:
    indices = [(name, span.psi) for name, span in timeline.spans.items() if span.psi is not None]
    if not indices or indices[-1][0] in timeline.reference:
        return None
    key = f"periods.section.{'drift_scores' if timeline.of_scores else 'drift'}"
    return ctx.t(
        key, period=indices[-1][0], psi=indices[-1][1], reference=lines.reference_in_words(ctx, timeline)
    )


def _metric_figures(
    ctx: Context, evaluation: Evaluation, timeline: Timeline, keys: Sequence[str]
) -> Iterator[Figure]:
    for start in range(0, len(keys), 2):
        pair = keys[start : start + 2]
        plot = Plot([lines.metric_panel(ctx, timeline, evaluation.periods, key) for key in pair])
        yield ctx.figure(
            f"period-{pair[0]}".replace("_", "-"), "periods.figures.metrics", plot, metrics=ctx.names(pair)
        )


def _context_figures(ctx: Context, evaluation: Evaluation, timeline: Timeline) -> Iterator[Block]:
    """Yields what else changed: the data, and the model's output."""
    truth = "classes" if view_of(evaluation).followed_classes(evaluation) else "mean"
    plot = Plot(list(lines.context_panels(ctx, evaluation, timeline)))
    if len(plot.panels) > 1:  # the table has the rows of each period
        yield ctx.say("periods.section.context", figure=ref("period-rows"))
        yield ctx.figure("period-rows", f"periods.figures.{truth}", plot)
    panels = {"psi": lines.drift_panel(ctx, timeline)}
    if _is_defined(evaluation, _OE):
        panels["oe"] = lines.metric_panel(ctx, timeline, evaluation.periods, _OE)
    if drawn := {name: panel for name, panel in panels.items() if panel}:
        about = {"figure": ref("period-drift"), "reference": lines.reference_in_words(ctx, timeline)}
        yield paragraph(
            *(ctx.t(f"periods.section.{name}", **about) for name in drawn), _drift_sentence(ctx, timeline)
        )
        yield ctx.figure("period-drift", f"periods.figures.{'_'.join(drawn)}", Plot(list(drawn.values())))


def _periods_table(ctx: Context, evaluation: Evaluation, timeline: Timeline, keys: Sequence[str]) -> Table:
    spans, periods = timeline.spans, evaluation.periods
    names = list(spans)[-ctx.most(_MOST_PERIODS) :]
    keys = list(ctx.at_most(keys, ctx.room.metric_columns // 2))
    if _is_defined(evaluation, _OE):
        keys.append(_OE)
    parts = [periods.get(name) for name in names]
    columns: dict[str | Text, list[Cell]] = {
        "periods.heads.period": [text_cell(f"{name}+" if spans[name].joined else name) for name in names],
        "rows": [ctx.count_cell(period.n if period else 0) for period in parts],
    }
    if any(spans[name].pending for name in names):
        columns["periods.heads.pending"] = [ctx.count_cell(spans[name].pending) for name in names]
    if len(labels := view_of(evaluation).followed_classes(evaluation)) == 1:
        shares = [
            ctx.share_cell(lines.class_share(period, labels[0]) if period else None) for period in parts
        ]
        columns[ctx.t("periods.heads.share_of", label=ctx.quoted(labels[0]))] = shares
    elif lines.has_mean_truth(timeline):
        columns["periods.heads.mean_truth"] = [ctx.cell(QUANTITY, spans[name].mean_truth) for name in names]
    for key in keys:
        columns[ctx.symbol(key)] = [
            ctx.cell(key, period.metrics.get(key) if period else None, interval=True) for period in parts
        ]
    has_psi = any(spans[name].psi is not None for name in names)
    if has_psi:
        head = f"periods.heads.{'psi_scores' if timeline.of_scores else 'psi'}"
        columns[head] = [ctx.cell(DECIMAL, spans[name].psi) for name in names]
    notes = (
        ctx.t("periods.table.intervals"),
        ctx.t("periods.table.psi", reference=lines.reference_in_words(ctx, timeline)) if has_psi else None,
        ctx.t("periods.table.joined") if any(spans[name].joined for name in names) else None,
        ctx.cut("periods.table.cut", names, spans),
    )
    return ctx.table(
        "period-metrics", "periods.table.caption", columns, zip(*columns.values(), strict=True), *notes
    )
