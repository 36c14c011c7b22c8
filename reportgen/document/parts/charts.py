"""Panels that several figures are made of."""

from collections.abc import Iterable, Mapping, Sequence

from reportgen.charts.specs import Axis, Intervals, Panel, Series
from reportgen.contract.registry import METRICS
from reportgen.document.context import Context, point
from reportgen.language.rich import Text
from reportgen.results.base import Estimate


def interval_panel(
    key: str,
    title: Text,
    estimates: Iterable[Estimate | None],
    reference: float | None = None,
    limits: tuple[float, float] | None = None,
) -> Intervals:
    """Returns one metric of a forest plot, with a row for each estimate."""
    return Intervals(Axis(str(title), limits, METRICS[key].percent), [*map(point, estimates)], reference)


def histogram_panel(
    ctx: Context, across: Axis, edges: Sequence[float], counts: Mapping[str, Sequence[float]]
) -> Panel:
    """Returns a panel with a histogram for each legend, its counts as shares of their total."""
    series = [
        Series("histogram", edges, [count / sum(heights) for count in heights], legend, tone)
        for tone, (legend, heights) in enumerate(counts.items())
    ]
    return Panel(across, Axis(ctx.t.plain("report.scores.share_axis"), percent=True), series)
