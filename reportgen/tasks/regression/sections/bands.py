"""Prediction intervals and quantiles: what they claim, and what they hold."""

from collections.abc import Iterator, Sequence

from reportgen.charts.specs import Axis, Panel, Plot, Series
from reportgen.document.context import Context, TableRows, known, paragraph
from reportgen.document.model.blocks import Block
from reportgen.document.selecting import tagged
from reportgen.language.rich import Text, ref
from reportgen.results.base import Estimate
from reportgen.tasks.regression.result import BandFigures, Bands, Regression


def level_in_words(ctx: Context, level: float) -> str:
    """Returns a level as it was given, such as 80%."""
    return f"{ctx.numbers.exact(round(100 * level, 4))}%"


def coverage_sentence(ctx: Context, band: BandFigures) -> Text:
    coverage = ctx.estimate("coverage", band.coverage)
    if band.level is None:
        return ctx.t("forecasts.bands.unstated", coverage=coverage)
    return ctx.t("forecasts.bands.holds", level=level_in_words(ctx, band.level), coverage=coverage)


def prediction_intervals(ctx: Context, evaluation: Regression) -> Iterator[Block]:
    if (bands := evaluation.bands) is None:
        return
    yield ctx.heading("prediction-intervals", "forecasts.bands.heading", 2 if evaluation.forecast else 1)
    yield from ctx.teach("forecasts.bands.teach", "brief")
    if bands.intervals:
        yield from _intervals(ctx, bands)
    if bands.quantiles:
        yield from tagged("details", _quantiles(ctx, bands, evaluation.metrics["pinball"]))


def _quantiles(ctx: Context, bands: Bands, pinball: Estimate) -> Iterator[Block]:
    furthest = max(
        bands.quantiles, key=lambda quantile: abs(known(quantile.under.value) - quantile.probability)
    )
    quantile = level_in_words(ctx, furthest.probability)
    yield from ctx.teach("forecasts.bands.pinball_teach", "brief")
    yield paragraph(
        ctx.t("forecasts.bands.as_quantiles") if bands.intervals else None,
        ctx.t("forecasts.bands.quantiles", figure=ref("quantile-calibration")),
        ctx.t("forecasts.bands.furthest", quantile=quantile, share=furthest.under.value),
        ctx.t("forecasts.bands.pinball", pinball=ctx.estimate("pinball", pinball)),
    )
    figure = ctx.figure("quantile-calibration", "forecasts.bands.chart", _calibration(ctx, bands))
    # The table of the intervals holds the same shares.
    yield tagged("elaborations", figure) if bands.intervals else figure


def _side(band: BandFigures) -> str | None:
    """Returns where the coverage lies from the level that is claimed, if that can be judged."""
    level, coverage = band.level, band.coverage
    if level is None or coverage.low is None or coverage.high is None:
        return None
    return "under" if coverage.high < level else "over" if coverage.low > level else "near"


def _against_levels(ctx: Context, intervals: Sequence[BandFigures]) -> Iterator[Text]:
    """Yields a sentence for the intervals that hold too little, too much, or what they claim."""
    for side in dict.fromkeys(map(_side, intervals)):
        alike = [band for band in intervals if _side(band) == side]
        if side is None:
            yield coverage_sentence(ctx, alike[-1])
            continue
        levels = ctx.t.listing([level_in_words(ctx, known(band.level)) for band in alike])
        shares = ctx.t.listing([ctx.number("coverage", band.coverage.value) for band in alike])
        yield ctx.t(f"forecasts.bands.{side}", levels=levels, shares=shares, count=len(alike))


def _intervals(ctx: Context, bands: Bands) -> Iterator[Block]:
    yield paragraph(
        ctx.t("forecasts.bands.intro", table=ref("interval-levels")), *_against_levels(ctx, bands.intervals)
    )
    rows: TableRows = (
        [
            level_in_words(ctx, band.level) if band.level else "–",
            ctx.cell("coverage", band.coverage, interval=True),
            ctx.share_cell(band.below),
            ctx.share_cell(band.above),
            ctx.cell("interval_score", band.width),
            ctx.cell("interval_score", band.score),
        ]
        for band in bands.intervals
    )
    level, below, above, width = (f"forecasts.heads.{name}" for name in ("level", "below", "above", "width"))
    heads = level, ctx.symbol("coverage"), below, above, width, ctx.symbol("interval_score")
    yield ctx.table("interval-levels", "forecasts.bands.table", heads, rows, ctx.t("forecasts.bands.note"))


def _calibration(ctx: Context, bands: Bands) -> Plot:
    shares = [quantile.under for quantile in bands.quantiles]
    with_limits = shares if all(map(ctx.shows, shares)) else []
    observed = Series(
        "points",
        [quantile.probability for quantile in bands.quantiles],
        [known(share.value) for share in shares],
        low=[known(share.low) for share in with_limits],
        high=[known(share.high) for share in with_limits],
    )
    across, up = (
        Axis(ctx.t.plain(f"forecasts.heads.{name}"), (0, 1), percent=True) for name in ("quantile", "under")
    )
    return Plot([Panel(across, up, [Series("guide", (0, 1), (0, 1)), observed])], square=True)
