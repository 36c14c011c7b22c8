"""Charts of one result's metrics over its periods, on a true time axis."""

from collections.abc import Iterator, Sequence
from datetime import date

from reportgen.document.context import paragraph, point
from reportgen.document.model.blocks import Block
from reportgen.site.drawing import Point, Scale, Trace, axis, chart, path, ticked
from reportgen.site.listing import Items
from reportgen.study.history import Entry
from reportgen.tasks.registry import METRICS
from reportgen.text.rich import joined

_MOST_PERIODS = 60
_MOST_METRICS = 2


def periods(items: Items, entry: Entry, keys: Sequence[str]) -> Iterator[Block]:
    ctx, result, timeline = items.ctx, entry.evaluation, entry.evaluation.timeline
    if not timeline or len(result.periods) < 2:
        return
    names = list(result.periods)[-_MOST_PERIODS:]
    days = {name: date.fromisoformat(timeline.spans[name].start).toordinal() for name in names}
    margin = (days[names[-1]] - days[names[0]]) / 20
    x = Scale(days[names[0]] - margin, days[names[-1]] + margin)
    cut = ctx.t("site.periods.latest", shown=len(names), total=len(result.periods))
    yield ctx.heading("periods", "site.periods.heading")
    yield paragraph(ctx.t("site.periods.intro"), cut if len(names) < len(result.periods) else None)
    fell = [timeline.decline.metric] if timeline.decline else []
    for key in list(dict.fromkeys([*fell, *keys]))[:_MOST_METRICS]:
        spans = {name: span for name in names if (span := point(result.periods[name].metrics.get(key)))}
        if not spans:
            continue
        y, levels = axis(ctx, (end for span in spans.values() for end in span), percent=METRICS[key].percent)
        line, low, high = (
            [(x(days[name]), y(span[part])) for name, span in spans.items()] for part in range(3)
        )
        drawn = Trace(line=path(line), band=path(low + high[::-1]) + "Z")
        for name, place in zip(spans, line, strict=True):
            label = joined([name, ctx.estimate(key, result.periods[name].metrics[key])], " · ")
            drawn.points.append(Point(*place, str(label), items.frame.file(entry.address) + "#periods"))
        caption = ctx.t("site.periods.caption", metric=ctx.name(key))
        yield chart(
            f"period-{key}", caption, [drawn], [(x(days[name]), name) for name in ticked(names)], levels
        )
