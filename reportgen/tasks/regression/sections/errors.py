"""Where the errors lie: against the truth, against the predictions, by themselves, and by size."""

from collections.abc import Iterator, Sequence

from reportgen.charts.specs import Axis, Panel, Plot, Series
from reportgen.document.context import Context, paragraph
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block
from reportgen.document.parts.charts import histogram_panel
from reportgen.document.selecting import tagged
from reportgen.language.rich import Text, ref
from reportgen.language.values import QUANTITY, STATISTIC, Unit
from reportgen.tasks.regression.result import Band, Grid, Regression, Spread

_FAR_OUT = 1.5  # times the outermost normal quantile, which normal errors hardly ever reach


@section("errors", Regression)
def write(ctx: Context, evaluation: Regression) -> Iterator[Block]:
    if (spread := evaluation.spread) is None:
        return
    yield ctx.heading("errors", "regression.charts.heading")
    yield from _scatter(ctx, evaluation, spread)
    # A paper on a forecast needs its room for horizons and baselines.
    if ctx.keeps("details") or (ctx.keeps("charts") and evaluation.forecast is None):
        yield from _distribution(ctx, spread, evaluation.metrics["bias"].value)
    yield from tagged("details", _by_size(ctx, spread.bands))


def _axis(ctx: Context, name: str, limits: tuple[float, float] | None = None) -> Axis:
    return Axis(ctx.t.plain(f"regression.axes.{name}"), limits)


def _cells(grid: Grid) -> Series:
    across, up = grid.x_edges, grid.y_edges
    return Series(
        "cells",
        [(across[x] + across[x + 1]) / 2 for x, _, _ in grid.cells],
        [(up[y] + up[y + 1]) / 2 for _, y, _ in grid.cells],
        counts=[count for _, _, count in grid.cells],
        cell=(across[1] - across[0], up[1] - up[0]),
    )


def _scatter(ctx: Context, evaluation: Regression, spread: Spread) -> Iterator[Block]:
    points, grid = evaluation.points, spread.agreement
    # Dots are all alike, so they would hide how much each row counts.
    if points and evaluation.total_weight is None:
        agreement = Series("dots", points.truth, points.predicted)
        residuals = Series("dots", points.predicted, points.errors)
        marks = ctx.t(
            f"regression.charts.{'dots' if points.complete else 'some_dots'}", count=len(points.truth)
        )
    else:
        agreement, residuals, marks = _cells(grid), _cells(spread.residuals), ctx.t("regression.charts.cells")
    ends = min(grid.x_edges[0], grid.y_edges[0]), max(grid.x_edges[-1], grid.y_edges[-1])
    perfect = ctx.t.plain("regression.charts.perfect")
    level = Series("guide", (grid.y_edges[0], grid.y_edges[-1]), (0, 0), perfect)
    panels = [
        Panel(
            _axis(ctx, "actual"), _axis(ctx, "predicted"), [agreement, Series("guide", ends, ends, perfect)]
        ),
        Panel(_axis(ctx, "predicted"), _axis(ctx, "error"), [residuals, level]),
    ]
    words = "regression.charts.scatter"
    if ctx.room.narrow and not ctx.keeps("details"):  # a paper's column has room for one panel
        words, panels = "regression.charts.agreement", panels[:1]
    yield tagged("details", ctx.heading("agreement", "regression.charts.scatter_heading", 2))
    yield from ctx.teach("regression.charts.scatter_teach")
    yield paragraph(
        ctx.t(words, figure=ref("predicted-actual")),
        marks,
        ctx.t("regression.charts.sides", over=spread.over, under=spread.under),
        None
        if spread.correlation is None
        else ctx.t("regression.charts.correlation", value=spread.correlation),
    )
    yield ctx.figure("predicted-actual", words, Plot(panels, square=len(panels) == 1))


def _distribution(ctx: Context, spread: Spread, bias: float | None) -> Iterator[Block]:
    if (quantiles := spread.quantiles) is None:
        return
    errors, ends = spread.error, (quantiles.normal[0], quantiles.normal[-1])
    histogram = histogram_panel(
        ctx, _axis(ctx, "error"), errors.distribution.edges, {"": errors.distribution.counts}
    )
    line = Series("guide", ends, ends, ctx.t.plain("regression.charts.normal"))
    dots = Series("dots", quantiles.normal, quantiles.errors)
    yield tagged("details", ctx.heading("error-distribution", "regression.charts.shape_heading", 2))
    yield from ctx.teach("regression.charts.shape_teach")
    low, high, normal = (
        ctx.number(STATISTIC, abs(z)) for z in (quantiles.errors[0], quantiles.errors[-1], ends[1])
    )
    farthest = max(map(abs, quantiles.errors))
    yield paragraph(
        ctx.t("regression.charts.shape", figure=ref("error-shape"), mean=bias, sd=errors.sd),
        ctx.t("regression.charts.tails", low=low, high=high, normal=normal),
        ctx.t("regression.charts.outlier") if farthest > _FAR_OUT * ends[1] else None,
    )
    panels = [histogram, Panel(_axis(ctx, "normal"), _axis(ctx, "standardised"), [dots, line])]
    yield ctx.figure("error-shape", "regression.charts.shape", Plot(panels))


def _by_size(ctx: Context, bands: Sequence[Band]) -> Iterator[Block]:
    if len(bands) < 3:
        return
    names = {band: _range(ctx, band, bands) for band in bands}
    best, *_, worst = sorted(bands, key=lambda band: band.mae)
    level = ctx.value("mae", best.mae) == ctx.value("mae", worst.mae)
    yield ctx.heading("error-by-size", "regression.charts.size_heading", 2)
    yield from ctx.teach("regression.charts.size_teach")
    yield paragraph(
        ctx.t("regression.charts.size", table=ref("error-bands")),
        None
        if level
        else ctx.t(
            "regression.charts.size_ends", high=worst.mae, worst=names[worst], low=best.mae, best=names[best]
        ),
        ctx.t("regression.charts.size_drawn", figure=ref("error-size")),
    )
    rows = (
        (
            names[band].capitalised(),
            ctx.count_cell(band.n),
            ctx.cell(QUANTITY, band.mae),
            ctx.cell(QUANTITY, band.bias),
        )
        for band in bands
    )
    heads = "regression.heads.actual", "rows", ctx.title("mae"), ctx.title("bias")
    yield ctx.table("error-bands", "regression.charts.bands_caption", heads, rows)
    middles = [(band.low + band.high) / 2 for band in bands]
    ranges = [str(names[band]) for band in bands]
    lines = [
        Series("joined", middles, [band.mae for band in bands], str(ctx.title("mae")), x_names=ranges),
        Series("joined", middles, [band.bias for band in bands], str(ctx.title("bias")), 1, x_names=ranges),
        Series("guide", (bands[0].low, bands[-1].high), (0, 0)),
    ]
    panel = Panel(_axis(ctx, "band"), Axis(ctx.t.plain("regression.heads.error")), lines)
    yield tagged("elaborations", ctx.figure("error-size", "regression.charts.size", Plot([panel])))


def _range(ctx: Context, band: Band, bands: Sequence[Band]) -> Text:
    kind = "below" if band is bands[0] else "from" if band is bands[-1] else "between"
    low, high = (ctx.value(Unit("exact"), end) for end in (band.low, band.high))
    return ctx.t(f"regression.charts.{kind}", low=low, high=high)
