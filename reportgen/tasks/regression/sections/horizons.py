"""Errors against steps ahead, and across many series."""

from collections.abc import Iterator, Mapping
from math import ceil

from reportgen.charts.specs import Axis, Panel, Plot, Series
from reportgen.document.context import Context, Heads, TableRows, known, paragraph
from reportgen.document.model.blocks import Block, Figure, Table
from reportgen.document.selecting import tagged
from reportgen.language.rich import ref
from reportgen.tasks.regression.result import MASE_BINS, AcrossSeries, Forecast, Regression
from reportgen.tasks.regression.sections.bands import level_in_words

_MOST_ROWS = 14


def _has_horizons(evaluation: Regression) -> bool:
    """Whether there are horizons to show. Those of one forecast of one series are only its dates."""
    forecast = evaluation.forecast
    return forecast is not None and len(evaluation.horizons) > 1 and evaluation.n > forecast.steps_ahead[1]


def by_horizon(ctx: Context, evaluation: Regression) -> Iterator[Block]:
    """Yields one model's table and chart of results against steps ahead."""
    if not _has_horizons(evaluation):
        return
    maes = {name: part.metrics["mae"].value or 0 for name, part in evaluation.horizons.items()}
    first, *_, last = maes
    peak = max(maes, key=maes.__getitem__)
    sentences = [
        ctx.t("forecasts.horizons.intro", table=ref("horizon-table")),
        ctx.t("forecasts.horizons.trend", figure=ref("horizon-chart"), first=maes[first], last=maes[last]),
    ]
    if maes[peak] > max(maes[first], maes[last]):
        sentences.append(ctx.t("forecasts.horizons.peak", horizon=_with_dash(peak), mae=maes[peak]))
    if evaluation.level:
        start, end = (evaluation.horizons[name].metrics["coverage"].value for name in (first, last))
        level = level_in_words(ctx, evaluation.level)
        sentences.append(ctx.t("forecasts.horizons.coverage", level=level, first=start, last=end))
    if all(ctx.shows(part.metrics["mae"]) for part in evaluation.horizons.values()):
        sentences.append(ctx.t("forecasts.horizons.shading", figure=ref("horizon-chart")))
    yield ctx.heading("horizons", "forecasts.horizons.heading", 2)
    yield paragraph(*sentences)
    yield tagged("details", _horizon_table(ctx, evaluation.horizons))
    yield _horizon_figure(ctx, "horizon-chart", {"": evaluation})


def compared_by_horizon(ctx: Context, models: Mapping[str, Regression]) -> Iterator[Block]:
    """Yields the chart of several models' results against steps ahead. The best model comes first."""
    models = {name: model for name, model in models.items() if _has_horizons(model)}
    if not models:
        return
    leader = next(iter(models))
    first, *_, last = (part.metrics["mae"].value for part in models[leader].horizons.values())
    yield ctx.say(
        "forecasts.compared.horizons",
        model=ctx.quoted(leader),
        first=first,
        last=last,
        figure=ref("horizon-lines"),
    )
    yield _horizon_figure(ctx, "horizon-lines", models)


def _with_dash(horizon: str) -> str:
    return horizon.replace("-", "–")


def _horizon_table(ctx: Context, horizons: Mapping[str, Regression]) -> Table:
    names = list(horizons)
    keys = [key for key in ("mae", "rmse", "relative_mae", "coverage") if key in horizons[names[0]].metrics]
    with_intervals = () if ctx.abridged else ("mae", "coverage")  # a chapter leaves them to the chart
    stride = ceil(len(names) / ctx.most(_MOST_ROWS))
    shown = list(dict.fromkeys([*names[::stride], names[-1]]))
    rows: TableRows = (
        [
            _with_dash(name),
            ctx.count_cell(horizons[name].n),
            *(ctx.cell(key, horizons[name].metrics.get(key), interval=key in with_intervals) for key in keys),
        ]
        for name in shown
    )
    heads: Heads = ["forecasts.heads.horizon", "forecasts.heads.rows", *map(ctx.symbol, keys)]
    has_intervals = with_intervals and ctx.shows(horizons[names[0]].metrics["mae"])
    notes = (
        ctx.t("forecasts.horizons.beneath") if has_intervals else None,
        ctx.cut("forecasts.horizons.cut", shown, names),
    )
    return ctx.table("horizon-table", "forecasts.horizons.table", heads, rows, *notes)


def _horizon_figure(ctx: Context, anchor: str, models: Mapping[str, Regression]) -> Figure:
    """Returns each model's MAE, and any coverage, against steps ahead. A lone model has its intervals."""
    keys = [key for key in ("mae", "coverage") if any(key in model.metrics for model in models.values())]
    panels = []
    for key in keys:
        lines = [
            _horizon_line(ctx, key, model, name, tone)
            for tone, (name, model) in enumerate(models.items())
            if key in model.metrics
        ]
        if key == "coverage":
            ends, label = (lines[0].x[0], lines[0].x[-1]), ctx.t.plain("forecasts.horizons.claimed")
            levels = sorted({model.level for model in models.values() if model.level})
            lines += [Series("guide", ends, (level, level), label) for level in levels]
        across = Axis(ctx.t.plain("forecasts.heads.horizon"), whole=True)
        panels.append(Panel(across, Axis(str(ctx.symbol(key)), percent=key == "coverage"), lines))
    return ctx.figure(anchor, "forecasts.horizons.chart", Plot(panels), metrics=ctx.names(keys))


def _horizon_line(ctx: Context, key: str, model: Regression, label: str, tone: int) -> Series:
    by_name = {name: part.metrics[key] for name, part in model.horizons.items() if key in part.metrics}
    by_name = {name: estimate for name, estimate in by_name.items() if estimate.value is not None}
    ranges = [list(map(int, name.split("-"))) for name in by_name]
    banded = list(by_name.values()) if not label and all(map(ctx.shows, by_name.values())) else []
    return Series(
        "line",
        [sum(ends) / len(ends) for ends in ranges],
        [known(estimate.value) for estimate in by_name.values()],
        label,
        tone,
        low=[known(estimate.low) for estimate in banded],
        high=[known(estimate.high) for estimate in banded],
        x_names=list(by_name),
    )


def across_series(ctx: Context, forecast: Forecast) -> Iterator[Block]:
    """Yields the share of series that beat the baseline, the distribution of MASE, and the worst series."""
    if (across := forecast.across) is None:
        return
    sentences = []
    if beating := across.beating:
        wins, share = round(known(beating.value) * known(beating.n)), ctx.estimate("coverage", beating)
        sentences.append(ctx.t("forecasts.across.beating", wins=wins, count=beating.n, share=share))
    if unscaled := forecast.series_count - across.scaled:
        sentences.append(ctx.t("forecasts.across.unscaled", count=unscaled))
    blocks: list[Block] = []
    if histogram := across.distribution:
        low, median, high = across.quartiles
        sentences.append(ctx.t("forecasts.across.spread", low=low, median=median, high=high))
        words = "open_end" if len(histogram.counts) == MASE_BINS else "histogram"
        sentences.append(ctx.t(f"forecasts.across.{words}", figure=ref("series-mase")))
        counts = Axis(ctx.t.plain("forecasts.heads.series_count"), whole=True)
        panel = Panel(
            Axis(str(ctx.symbol("mase"))), counts, [Series("histogram", histogram.edges, histogram.counts)]
        )
        blocks.append(ctx.figure("series-mase", "forecasts.across.chart", Plot([panel])))
    if across.worst:
        sentences.append(ctx.t("forecasts.across.worst", table=ref("worst-series")))
        blocks.append(_worst_table(ctx, across))
    if sentences:
        yield ctx.heading("across-series", "forecasts.across.heading", 2)
        yield paragraph(*sentences)
        yield from tagged("details", blocks)


def _worst_table(ctx: Context, across: AcrossSeries) -> Table:
    keys = "mae", "mase", "relative_mae"
    rows: TableRows = (
        [series.name, ctx.count_cell(series.n), *(ctx.cell(key, getattr(series, key)) for key in keys)]
        for series in across.worst
    )
    heads: Heads = ["forecasts.heads.series", "forecasts.heads.rows", *map(ctx.symbol, keys)]
    return ctx.table("worst-series", "forecasts.across.table", heads, rows)
