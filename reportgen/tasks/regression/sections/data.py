"""What the test data is like, and how the input was read."""

from collections.abc import Iterator

from reportgen.document.context import Context, paragraph
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block
from reportgen.document.parts.dates import period_in_words
from reportgen.document.parts.reading import as_read, weighting
from reportgen.document.selecting import tagged
from reportgen.language.rich import Text, ref
from reportgen.language.values import QUANTITY
from reportgen.results.comparison import Comparison
from reportgen.tasks.regression.result import Forecast, Regression


@section("data", Regression)
def write(ctx: Context, evaluation: Regression) -> Iterator[Block]:
    yield ctx.heading("data", "report.data.heading")
    yield paragraph(*_sentences(ctx, evaluation), *weighting(ctx, evaluation))
    if spread := evaluation.spread:
        variables = {"actual": spread.truth, "predicted": spread.predicted, "error": spread.error}
        # The bias is the mean error, cleared of floating-point noise.
        means = spread.truth.mean, spread.predicted.mean, evaluation.metrics["bias"].value
        rows = (
            (ctx.t(f"regression.heads.{name}"), ctx.cell(QUANTITY, mean), ctx.cell(QUANTITY, variable.sd))
            for (name, variable), mean in zip(variables.items(), means, strict=True)
        )
        heads = "regression.heads.quantity", "regression.heads.mean", "regression.heads.sd"
        yield ctx.table("description", "regression.data.caption", heads, rows, ctx.t("regression.data.note"))
    if source := evaluation.source:
        yield from as_read(ctx, evaluation, source, {})


def _sentences(ctx: Context, evaluation: Regression) -> Iterator[Text | None]:
    if forecast := evaluation.forecast:
        start, end = period_in_words(ctx, (forecast.start, forecast.end), forecast.grain)
        kind = "numbered" if forecast.grain == "step" else "dated"
        yield ctx.t(f"regression.data.{kind}", n=evaluation.n, start=start, end=end)
        yield from _backtest(ctx, forecast)
    else:
        yield ctx.t("regression.data.rows", n=evaluation.n)
    if spread := evaluation.spread:
        truth = spread.truth
        yield ctx.t("regression.data.spread", table=ref("description"), mean=truth.mean, sd=truth.sd)
    if evaluation.source and (training := evaluation.source.train):
        yield tagged("run_notes", ctx.t("forecasts.design.training", file=training.name))
    if evaluation.points:
        yield tagged("run_notes", ctx.t("regression.data.holds_rows", count=len(evaluation.points.truth)))
    elif evaluation.traces:
        yield tagged("run_notes", ctx.t("forecasts.drawn.disclosed"))


def compared_dates(ctx: Context, comparison: Comparison[Regression]) -> Iterator[Block]:
    """Yields the dates and the number of series of a comparison, if all of its models share them."""
    forecasts = [model.forecast for model in comparison.models.values()]
    extents = {f and (f.start, f.end, f.series_count, f.steps_ahead, f.origin_counts) for f in forecasts}
    forecast = forecasts[0]
    if forecast is None or len(extents) > 1:
        return
    start, end = period_in_words(ctx, (forecast.start, forecast.end), forecast.grain)
    kind = "numbered" if forecast.grain == "step" else "dated"
    yield paragraph(ctx.t(f"forecasts.compared.{kind}", start=start, end=end), *_backtest(ctx, forecast))


def _backtest(ctx: Context, forecast: Forecast) -> Iterator[Text]:
    """Yields how many series and origins there are, and how long a step is."""
    is_panel = forecast.series_count > 1
    if is_panel:
        words = "forecasts.design.staggered" if forecast.staggered else "regression.data.series"
        yield ctx.t(words, count=forecast.series_count)
    if forecast.origin_counts:
        fewest, most = forecast.origin_counts
        words = "origins_up_to" if fewest < most else "origins_each" if is_panel else "origins"
        yield ctx.t(f"forecasts.design.{words}", count=most, longest=forecast.steps_ahead[1])
    if spacing := forecast.spacing:
        yield ctx.t(
            "forecasts.design.step", length=ctx.t(f"forecasts.units.{spacing.unit}", count=spacing.count)
        )
