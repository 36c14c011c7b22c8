"""A forecast over time and beside its baselines, and several forecasts side by side."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from math import ceil

from msgspec.structs import replace

from reportgen.charts.specs import Axis, Panel, Plot, Series
from reportgen.contract.registry import family_keys
from reportgen.document.context import Context, Heads, TableRows, paragraph
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block, Heading
from reportgen.document.parts.dates import date_axis, date_range, period_in_words
from reportgen.document.parts.teaching.explanation import sources_note
from reportgen.document.selecting import tagged
from reportgen.language.rich import Text, ref
from reportgen.results.comparison import Comparison
from reportgen.tasks.regression.result import Forecast, Points, Regression, Stretches, Trace
from reportgen.tasks.regression.sections.bands import level_in_words, prediction_intervals
from reportgen.tasks.regression.sections.baselines import (
    against_baselines,
    compared_with_naive,
    related_rows_sentence,
    scale_sentence,
    scaled_errors,
)
from reportgen.tasks.regression.sections.horizons import across_series, by_horizon, compared_by_horizon
from reportgen.tasks.regression.sections.wins import wins_table

_MOST_MODELS = 4
_MOST_DATES_ABREAST = 30

Drawn = Trace | Points | Stretches


@section("forecast", Regression)
def write(ctx: Context, evaluation: Regression) -> Iterator[Block]:
    if (forecast := evaluation.forecast) is None:
        yield from prediction_intervals(ctx, evaluation)
        return
    series = list(_series(ctx, evaluation, forecast))
    has_room = ctx.keeps("details") or ctx.is_chapter
    has_baselines = bool(forecast.naive or forecast.series_count)
    if not (evaluation.bands or (has_room and has_baselines)):
        yield from series
        return
    yield ctx.heading("forecast", "regression.forecast.heading")
    yield from (replace(block, level=2) if isinstance(block, Heading) else block for block in series)
    if has_room:
        yield from against_baselines(ctx, evaluation, forecast)
        yield from scaled_errors(ctx, evaluation, forecast)
        yield from by_horizon(ctx, evaluation)
        yield from across_series(ctx, forecast)
        yield from tagged("details", _worst_drawn(ctx, evaluation, forecast))
    yield from prediction_intervals(ctx, evaluation)
    yield from _fan(ctx, evaluation, forecast)


@section("forecast", Comparison, task=Regression)
def write_compared(ctx: Context, comparison: Comparison[Regression]) -> Iterator[Block]:
    yield from _compared_series(ctx, comparison)
    models = {name: comparison.models[name] for name in comparison.ranking}
    keys = family_keys("series", "bands", among={key for model in models.values() for key in model.metrics})
    if not keys:
        return
    if "msis" in keys:  # it is the interval score, scaled
        keys = [key for key in keys if key != "interval_score"]
    yield ctx.heading("forecast-metrics", "forecasts.compared.heading")
    sentences: list[Text | None] = [ctx.t("forecasts.compared.intro", table=ref("forecast-table"))]
    forecast = comparison.models[comparison.ranking[0]].forecast
    if forecast and forecast.series_count:
        if forecast.naive:
            sentences += compared_with_naive(ctx, models, forecast)
        sentences += [scale_sentence(ctx, forecast, keys), related_rows_sentence(ctx, forecast)]
    yield paragraph(*sentences)
    rows: TableRows = (
        [name, *(ctx.cell(key, model.metrics.get(key)) for key in keys)] for name, model in models.items()
    )
    heads: Heads = ["regression.forecast.model", *map(ctx.symbol, keys)]
    notes = *_claimed_levels(ctx, models), sources_note(ctx, keys)
    yield ctx.table("forecast-table", "forecasts.compared.table", heads, rows, *notes)
    yield from compared_by_horizon(ctx, dict(islice(models.items(), _MOST_MODELS)))
    yield from wins_table(ctx, comparison)


def _claimed_levels(ctx: Context, models: Mapping[str, Regression]) -> list[Text]:
    """Returns the level of the models' widest intervals, in one sentence if they all have the same."""
    levels = {name: level_in_words(ctx, model.level) for name, model in models.items() if model.level}
    if len(set(levels.values())) == 1:
        return [ctx.t("forecasts.compared.same_level", level=next(iter(levels.values())))]
    return [
        ctx.t("forecasts.compared.level", model=ctx.quoted(name), level=level)
        for name, level in levels.items()
    ]


def _compared_series(ctx: Context, comparison: Comparison[Regression]) -> Iterator[Block]:
    """Yields a chart over time of the best models that forecast the same series as the leader."""
    drawn = {name: _drawn(comparison.models[name]) for name in comparison.ranking}
    leader, first = comparison.models[comparison.ranking[0]], drawn[comparison.ranking[0]]
    alike = [name for name, line in drawn.items() if (line.times, line.truth) == (first.times, first.truth)]
    if leader.forecast is None or not first.times or len(alike) < 2:
        return
    shown = alike[:_MOST_MODELS]
    yield ctx.heading("forecasts", "regression.forecast.series_heading")
    yield paragraph(
        ctx.t("regression.forecast.compared", figure=ref("forecast-lines"), models=ctx.quoted_list(shown)),
        _averaged(ctx, leader, first),
    )
    chart = _chart(ctx, leader.forecast, first, {name: drawn[name].predicted for name in shown})
    yield ctx.figure("forecast-lines", "regression.forecast.compared", chart)


def _drawn(evaluation: Regression) -> Drawn:
    """Returns what is drawn over time: a single series' own values if all are held, or else the means."""
    points, forecast = evaluation.points, evaluation.forecast
    if forecast is None:
        return Stretches((), (), ())
    if forecast.series_count == 1 and evaluation.traces and evaluation.traces[0].complete:
        return evaluation.traces[0]
    is_single = forecast.last_value and forecast.within is None and not forecast.overlapping
    return points if points and points.complete and is_single else forecast.series


def _averaged(ctx: Context, evaluation: Regression, drawn: Drawn) -> Text | None:
    """Returns the sentence that says what a point stands for, unless it is one row."""
    if len(drawn.times) == evaluation.n:
        return None
    if isinstance(drawn, Trace):
        return ctx.t("forecasts.drawn.latest")
    if evaluation.forecast and evaluation.forecast.within:
        return ctx.t("forecasts.drawn.pooled", rows=round(evaluation.n / len(drawn.times)))
    return ctx.t("regression.forecast.averaged", rows=round(evaluation.n / len(drawn.times)))


def _chart(ctx: Context, forecast: Forecast, drawn: Drawn, models: Mapping[str, Sequence[float]]) -> Plot:
    named = [(ctx.t.plain("regression.heads.actual"), drawn.truth), *models.items()]
    dates = _dates_of_points(ctx, forecast, drawn)
    lines = [
        Series("line", drawn.times, values, name, tone, x_names=dates)
        for tone, (name, values) in enumerate(named)
    ]
    across, period = date_axis(ctx), ctx.t.plain("regression.heads.step")
    if forecast.grain == "step":
        across = Axis(period, whole=True)
    elif forecast.grain != "time":
        across = replace(across, label=period)
    up = Axis(ctx.t.plain("screen.chart.mean" if isinstance(drawn, Stretches) else "report.heads.value"))
    return Plot([Panel(across, up, lines)])


def _dates_of_points(ctx: Context, forecast: Forecast, drawn: Drawn) -> list[str]:
    """Returns the date of each row, or the dates that each mean was taken over."""
    if not isinstance(drawn, Stretches):
        return period_in_words(ctx, drawn.times, forecast.grain)
    if drawn.spans:
        return [date_range(ctx, first, last, forecast.grain) for first, last in drawn.spans]
    middles = period_in_words(ctx, drawn.times, forecast.grain)
    return [ctx.t.plain("screen.chart.around", date=middle) for middle in middles]


def _series(ctx: Context, evaluation: Regression, forecast: Forecast) -> Iterator[Block]:
    drawn, correlation = _drawn(evaluation), forecast.autocorrelation
    if not drawn.times:
        return
    yield ctx.heading("series", "regression.forecast.series_heading")
    yield from ctx.teach("regression.forecast.series_teach")
    yield paragraph(
        ctx.t("regression.forecast.series", figure=ref("time-series")),
        _averaged(ctx, evaluation, drawn),
        None if correlation is None else ctx.t("regression.forecast.autocorrelation", value=correlation),
        None if forecast.last_value or forecast.series_count else ctx.t("regression.forecast.repeated"),
    )
    chart = _chart(ctx, forecast, drawn, {ctx.t.plain("regression.heads.predicted"): drawn.predicted})
    yield ctx.figure("time-series", "regression.forecast.series", chart)


def _fan_panel(ctx: Context, forecast: Forecast, trace: Trace, label: str) -> Panel:
    """Returns the series with its forecast, and a shaded band for each prediction interval."""
    (panel,) = _chart(
        ctx, forecast, trace, {ctx.t.plain("regression.heads.predicted"): trace.predicted}
    ).panels
    actual, predicted = panel.series
    bands = [replace(predicted, label="", low=band.lower, high=band.upper) for band in trace.bands]
    return Panel(panel.x, Axis(label), [*bands, actual, predicted])


def _shading(ctx: Context, trace: Trace) -> Text | None:
    levels = [level_in_words(ctx, band.level) for band in trace.bands if band.level]
    return ctx.t("forecasts.drawn.shaded", levels=ctx.t.listing(levels)) if levels else None


def _fan(ctx: Context, evaluation: Regression, forecast: Forecast) -> Iterator[Block]:
    """Yields the fan chart of a single series that has prediction intervals."""
    if forecast.series_count != 1 or not evaluation.traces or not evaluation.traces[0].bands:
        return
    trace = evaluation.traces[0]
    latest = ctx.t("forecasts.drawn.latest") if forecast.overlapping else None
    yield paragraph(
        ctx.t("forecasts.drawn.fan", figure=ref("fan"), count=len(trace.times)), _shading(ctx, trace), latest
    )
    yield ctx.figure(
        "fan",
        "forecasts.drawn.fan",
        Plot([_fan_panel(ctx, forecast, trace, ctx.t.plain("report.heads.value"))]),
    )


def _worst_drawn(ctx: Context, evaluation: Regression, forecast: Forecast) -> Iterator[Block]:
    """Yields the series with the highest MASE and a typical one, two to a figure if they are short."""
    traces = evaluation.traces
    worst = [trace for trace in traces if not trace.is_median]
    if forecast.series_count < 2 or not worst:
        return
    figures, abreast = [], 2 if max(len(trace.times) for trace in traces) <= _MOST_DATES_ABREAST else 1
    for start in range(0, len(traces), abreast):
        drawn = traces[start : start + abreast]
        chart = Plot([_fan_panel(ctx, forecast, trace, trace.name) for trace in drawn])
        names = ctx.quoted_list(trace.name for trace in drawn)
        figures.append(ctx.figure(f"single-series-{start}", "forecasts.drawn.series", chart, names=names))
    words = "forecasts.drawn.worst_and_median" if traces[-1].is_median else "forecasts.drawn.worst"
    of_worst, median = ctx.refs(figures[: ceil(len(worst) / abreast)]), ctx.quoted(traces[-1].name)
    yield paragraph(
        ctx.t(words, count=len(worst), figures=of_worst, figure=ctx.refs(figures[-1:]), median=median),
        _shading(ctx, traces[0]),
        ctx.t("forecasts.drawn.latest") if forecast.overlapping else None,
    )
    yield from figures
