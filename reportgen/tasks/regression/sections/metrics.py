"""The sums, and each metric worked out from them and read."""

from bisect import bisect
from collections.abc import Iterator, Sequence

from msgspec.structs import asdict

from reportgen.contract.registry import METRICS, other_keys, taught_keys
from reportgen.document.context import Context, paragraph
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block, Heading
from reportgen.document.parts.teaching.explanation import advice, opening, other_metrics
from reportgen.document.parts.teaching.formulas import calculation, worked
from reportgen.document.parts.teaching.meanings import meaning_table
from reportgen.document.selecting import tagged
from reportgen.document.views import view_of
from reportgen.language.rich import Text, joined, ref
from reportgen.language.values import Unit
from reportgen.results.base import Estimate
from reportgen.tasks.regression.result import Forecast, Regression, Sums

_FIGURES = 6  # as the `general` style prints a sum
_LEWIS = (0.1, 0.2, 0.5)


@section("metrics", Regression)
def write(ctx: Context, evaluation: Regression) -> Iterator[Block]:
    yield ctx.heading("metrics", "report.metrics.heading")
    taught, others = taught_keys(evaluation), other_keys(evaluation)
    if ctx.condensed or evaluation.sums is None:
        estimates = {key: evaluation.metrics[key] for key in (*taught, *others)}
        yield ctx.say("regression.worked.condensed", table=ref("all-metrics"))
        yield meaning_table(ctx, "all-metrics", "regression.worked.condensed_caption", estimates)
        return
    worked_others = [
        key for key in others if METRICS[key].from_sums and evaluation.metrics[key].value is not None
    ]
    if ctx.abridged:
        worked_others = [key for key in worked_others if key in (ctx.metric, *evaluation.headline)]
    yield from _sums(ctx, evaluation, evaluation.sums, [*taught, *worked_others])
    for key in taught:
        yield from explained(ctx, evaluation, key)
    yield from other_metrics(ctx, evaluation)
    for key in worked_others:
        yield from _worked(ctx, evaluation, key)


def _sums(ctx: Context, evaluation: Regression, sums: Sums, keys: Sequence[str]) -> Iterator[Block]:
    """Yields the table of the sums that these metrics are worked out from."""
    used = {name for key in keys if (formula := METRICS[key].from_sums) for name in formula.names}
    baseline = view_of(evaluation).baseline_note(ctx, evaluation)
    yield paragraph(ctx.t("regression.sums.intro", table=ref("sums")), baseline)
    rows = (
        (
            ctx.t(f"regression.sums.{name}.name"),
            ctx.t(f"regression.sums.{name}.symbol"),
            ctx.cell(Unit("general"), value),
        )
        for name, value in asdict(sums).items()
        if name in used
    )
    note = ctx.t("regression.sums.weighted") if evaluation.total_weight else None
    heads = "regression.heads.sum", "regression.heads.symbol", "value"
    yield ctx.table("sums", "regression.sums.caption", heads, rows, note, align="ll")


def explained(ctx: Context, evaluation: Regression, key: str) -> Iterator[Block]:
    yield Heading(f"metric-{key}", ctx.entry(key, "heading") or ctx.title(key), 2)
    yield from opening(ctx, key)
    yield from _worked(ctx, evaluation, key)
    yield paragraph(*_reading(ctx, evaluation, key))
    yield from advice(ctx, key)


def _worked(ctx: Context, evaluation: Regression, key: str) -> Iterator[Block]:
    formula, value, forecast = METRICS[key].from_sums, evaluation.metrics[key].value, evaluation.forecast
    lacks_scale = key == "mase" and not (forecast and forecast.steps)  # each of several series has its own
    if formula is None or value is None or evaluation.sums is None or lacks_scale:
        return calculation(ctx, "regression.worked.defined", key, metric=ctx.name(key))
    sums = asdict(evaluation.sums) | (
        {"steps": forecast.steps, "stepped": forecast.stepped} if forecast else {}
    )
    line = worked(ctx, key, formula, sums, value, figures=_FIGURES)
    return calculation(ctx, "report.metrics.worked", key, line, metric=ctx.name(key))


def _reading(ctx: Context, evaluation: Regression, key: str) -> Iterator[Text]:
    estimate, baseline = evaluation.metrics[key], evaluation.baseline
    if key == "mase" and evaluation.forecast:
        yield _mase_reading(ctx, estimate, evaluation.forecast)
        return
    value = estimate.value
    words = "r2_negative" if key == "r2" and (value or 0) < 0 else key
    yield ctx.reading(key, estimate, f"regression.worked.{words}", share=value)
    if value is None or baseline is None:
        return
    kind = evaluation.kind_of(baseline)
    if (floor := baseline.metrics.get(key)) is not None and (key, kind) != ("r2", "mean"):
        side = "above" if value > floor else "below"
        side = "level" if ctx.value(key, value) == ctx.value(key, floor) else side
        yield ctx.t(f"regression.worked.{side}_baseline", baseline=ctx.number(key, floor))
    if key == "mape":
        band = ctx.t.plain("regression.worked.lewis_bands").split("|")[bisect(_LEWIS, value)]
        yield tagged("narrative", ctx.t("regression.worked.lewis", mape=value, band=band))


def _mase_reading(ctx: Context, mase: Estimate, forecast: Forecast) -> Text:
    words = "mase_of_several" if forecast.series_count > 1 else "mase"
    data = ctx.t(f"forecasts.scaled.{'training' if forecast.scaled_on_training else 'test'}")
    reading = ctx.reading("mase", mase, f"regression.worked.{words}", data=data)
    scale = None
    if forecast.steps:
        total = ctx.number(Unit("general"), forecast.steps)
        scale = ctx.t("regression.worked.mase_scale", count=forecast.stepped, total=total)
    return joined([ctx.t("regression.worked.mase_symbols", data=data), scale, reading])
