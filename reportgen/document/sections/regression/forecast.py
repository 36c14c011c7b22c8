"""Both series over time, and the model beside the last known value."""

from collections.abc import Iterator

from reportgen.charts.specs import Axis, Panel, Plot, Series
from reportgen.document.context import Context, paragraph
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block, Cell
from reportgen.document.parts.dates import date_axis
from reportgen.document.sections.regression.metrics import explained
from reportgen.document.sections.regression.summary import against_last_value
from reportgen.results.regression import Forecast, Reference, Regression
from reportgen.text.rich import ref


@section("forecast", Regression)
def write(ctx: Context, evaluation: Regression) -> Iterator[Block]:
    if (forecast := evaluation.forecast) is None:
        return
    blocks = [*_series(ctx, evaluation, forecast)]
    if forecast.last_value and ctx.profile.detail:
        blocks += _baselines(ctx, evaluation, forecast.last_value, forecast.within)
        blocks += () if ctx.condensed else explained(ctx, evaluation, "mase")
    if blocks:
        yield ctx.heading("forecast", "regression.forecast.heading")
        yield from blocks


def _series(ctx: Context, evaluation: Regression, forecast: Forecast) -> Iterator[Block]:
    points, single = evaluation.points, forecast.last_value and forecast.within is None
    drawn = points if points and points.complete and single else forecast.series
    if not drawn.times:
        return
    lines = [
        Series("line", drawn.times, values, ctx.t.plain(f"regression.heads.{name}"), tone)
        for tone, (name, values) in enumerate((("actual", drawn.truth), ("predicted", drawn.predicted)))
    ]
    averaged = len(drawn.times) < evaluation.n
    if ctx.profile.detail:
        yield ctx.heading("series", "regression.forecast.series_heading", 2)
    yield from ctx.teach("regression.forecast.series_teach")
    carried = forecast.autocorrelation
    yield paragraph(
        ctx.t("regression.forecast.series", figure=ref("time-series")),
        ctx.t("regression.forecast.averaged", rows=round(evaluation.n / len(drawn.times)))
        if averaged
        else None,
        None if carried is None else ctx.t("regression.forecast.autocorrelation", value=carried),
        None if forecast.last_value else ctx.t("regression.forecast.repeated"),
    )
    panel = Panel(date_axis(ctx), Axis(ctx.t.plain("report.heads.value")), lines)
    yield ctx.figure("time-series", "regression.forecast.series", Plot([panel]))


def _baselines(ctx: Context, evaluation: Regression, last: Reference, within: str | None) -> Iterator[Block]:
    keys = evaluation.headline
    rivals = {
        "model": {key: own.value for key, own in evaluation.metrics.items()},
        "last_value": last.metrics,
    }
    if evaluation.mean_baseline:
        rivals["mean"] = evaluation.mean_baseline.metrics
    rows = (
        [Cell(ctx.t(f"regression.forecast.{name}")), *(ctx.cell(key, values[key]) for key in keys)]
        for name, values in rivals.items()
    )
    yield ctx.heading("last-value", "regression.forecast.baselines_heading", 2)
    yield paragraph(
        ctx.t("regression.forecast.baselines", table=ref("baselines"), mae=evaluation.metrics["mae"].value),
        against_last_value(ctx, evaluation),
    )
    heads = [ctx.t("report.methods.method"), *map(ctx.symbol, keys)]
    notes = (
        ctx.t("regression.forecast.baselines_note"),
        None if within is None else ctx.t("regression.forecast.within", column=within),
    )
    yield ctx.table("baselines", "regression.forecast.baselines_caption", heads, rows, *notes)
