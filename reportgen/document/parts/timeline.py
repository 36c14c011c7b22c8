"""A result's periods as lines on a time axis."""

from collections.abc import Callable, Iterator, Mapping
from datetime import date

from reportgen.charts.specs import Axis, Panel, Series
from reportgen.contract.registry import METRICS, task_of
from reportgen.document.context import Context, point
from reportgen.document.parts.dates import date_axis, date_range
from reportgen.document.views import view_of
from reportgen.language.rich import Text, literal
from reportgen.results.evaluation import Evaluation
from reportgen.results.periods import Span, Timeline

_MOST_MARKED = 40  # periods; more are a plain line
_LONGEST_AXIS_TITLE = 28


def seconds(day: str) -> int:
    """Returns an ISO date as seconds since 1970, the unit of a time axis."""
    return (date.fromisoformat(day) - date(1970, 1, 1)).days * 86_400


def class_share(period: Evaluation, label: str) -> float | None:
    total = period.n if period.total_weight is None else period.total_weight
    return task_of(period).classes.supports(period)[label] / total if total else None


def has_mean_truth(timeline: Timeline) -> bool:
    return any(span.mean_truth is not None for span in timeline.spans.values())


def metric_panel(ctx: Context, timeline: Timeline, periods: Mapping[str, Evaluation], key: str) -> Panel:
    points = {name: limits for name, period in periods.items() if (limits := point(period.metrics.get(key)))}
    times = [_middle_time(timeline.spans[name]) for name in points]
    values, lows, highs = ([row[part] for row in points.values()] for part in range(3))
    dates = [_date_range_of(ctx, timeline.spans[name]) for name in points]
    series = [
        Series("line" if len(times) > 1 else "points", times, values, low=lows, high=highs, x_names=dates)
    ]
    if (target := METRICS[key].target) is not None and times:
        series.append(Series("guide", [times[0], times[-1]], [target] * 2))
    if (fall := timeline.decline) and fall.metric == key:
        series.append(Series("marker", [seconds(timeline.spans[fall.since].start)], [], fall.since))
    title = str(ctx.title(key))
    title = title if len(title) <= _LONGEST_AXIS_TITLE else str(ctx.symbol(key))
    return Panel(date_axis(ctx), Axis(title, percent=METRICS[key].percent), series)


def context_panels(ctx: Context, evaluation: Evaluation, timeline: Timeline) -> Iterator[Panel]:
    """Yields the rows of each period, and what their truth was."""
    periods, spans = evaluation.periods, timeline.spans
    sizes = {name: span.pending + (periods[name].n if name in periods else 0) for name, span in spans.items()}
    axis = Axis(ctx.t.plain("report.heads.rows"), (0, 1.05 * max(sizes.values())), whole=True)
    yield Panel(date_axis(ctx), axis, [period_line(ctx, timeline, sizes.get)])
    if labels := view_of(evaluation).followed_classes(evaluation):
        alone = len(labels) == 1
        shares = {
            label: {name: class_share(period, label) for name, period in periods.items()} for label in labels
        }
        lines = [
            period_line(ctx, timeline, shares[label].get, "" if alone else label, tone)
            for tone, label in enumerate(labels)
        ]
        title = ctx.t.plain(
            f"periods.heads.{'share_of' if alone else 'class_share'}", label=ctx.quoted(labels[0])
        )
        top = max([0.01, *(1.1 * share for line in lines for share in line.y)])
        yield Panel(date_axis(ctx), Axis(title, (0, min(top, 1)), percent=True), lines)
    elif has_mean_truth(timeline):
        means = period_line(ctx, timeline, lambda name: spans[name].mean_truth)
        yield Panel(date_axis(ctx), Axis(ctx.t.plain("periods.heads.mean_truth")), [means])


def drift_panel(ctx: Context, timeline: Timeline) -> Panel | None:
    answers = ctx.t.plain(f"periods.heads.{'psi_scores' if timeline.of_scores else 'psi'}")
    lines = [
        period_line(ctx, timeline, lambda name: timeline.spans[name].psi, answers),
        period_line(
            ctx,
            timeline,
            lambda name: timeline.spans[name].truth_psi,
            ctx.t.plain("periods.heads.truth_psi"),
            1,
        ),
    ]
    drawn = [line for line in lines if line.x]
    top = max([0.3, *(1.05 * value for line in drawn for value in line.y)])
    return Panel(date_axis(ctx), Axis("PSI", (0, top)), drawn) if drawn else None


def reference_in_words(ctx: Context, timeline: Timeline) -> Text:
    """Returns the periods that PSI is measured against, as a range or a list."""
    names = timeline.reference
    if len(names) > 2 and names == tuple(timeline.spans)[: len(names)]:
        return ctx.t("periods.section.range", first=names[0], last=names[-1])
    return ctx.t.listing(list(map(literal, names)))


def period_line(
    ctx: Context, timeline: Timeline, value_of: Callable[[str], float | None], label: str = "", tone: int = 0
) -> Series:
    """Returns a line through the periods for which `value_of` gives a value."""
    values = {name: value for name in timeline.spans if (value := value_of(name)) is not None}
    spans = [timeline.spans[name] for name in values]
    return Series(
        "joined" if len(spans) <= _MOST_MARKED else "line",
        [_middle_time(span) for span in spans],
        list(values.values()),
        label,
        tone,
        x_names=[_date_range_of(ctx, span) for span in spans],
    )


def _date_range_of(ctx: Context, span: Span) -> str:
    return date_range(ctx, seconds(span.start), seconds(span.end))


def _middle_time(span: Span) -> float:
    return (seconds(span.start) + seconds(span.end)) / 2
