"""A forecast beside the naive ones: the verdict, the table of baselines, and the scaled errors."""

from collections.abc import Iterator, Mapping, Sequence

from reportgen.contract.registry import family_keys
from reportgen.document.context import Context, Heads, TableRows, paragraph, rising
from reportgen.document.model.blocks import Block, Cell
from reportgen.document.parts.teaching.explanation import definitions
from reportgen.document.parts.teaching.meanings import meaning_table
from reportgen.document.selecting import tagged
from reportgen.language.rich import Text, joined, ref
from reportgen.results.base import Estimate
from reportgen.tasks.regression.result import Forecast, Reference, Regression
from reportgen.tasks.regression.sections.bands import level_in_words
from reportgen.tasks.regression.sections.metrics import explained


def naive_verdict(ctx: Context, evaluation: Regression) -> Text | None:
    """Returns the sentence that says whether the model beats the naive forecast, and at what horizon."""
    forecast, naive = evaluation.forecast, evaluation.naive
    if forecast is None:
        return None
    if naive is None:
        return ctx.t("forecasts.verdict.none") if forecast.series_count else None
    relative = _relative_mae(evaluation, naive)
    if relative.value is None:
        return None
    outcome = ctx.t(
        f"forecasts.verdict.{_outcome(naive, relative.value)}",
        horizon=_horizon_words(ctx, "verdict", forecast),
        baseline=_naive_in_words(ctx, forecast),
    )
    rows = "on_some" if _skips_rows(evaluation, naive) else "on_all"
    ratio = ctx.estimate("relative_mae", relative)
    verdict = ctx.t(f"forecasts.verdict.{rows}", outcome=outcome, ratio=ratio, n=relative.n)
    return joined([verdict, lead_sentence(ctx, naive, "last")])


def compared_with_naive(ctx: Context, models: Mapping[str, Regression], forecast: Forecast) -> Iterator[Text]:
    """Yields what relative MAE divides by, which model has the lowest, and any horizon that is assumed."""
    yield ctx.t("forecasts.compared.relative", baseline=_naive_in_words(ctx, forecast))
    estimates = {
        name: model.metrics["relative_mae"]
        for name, model in models.items()
        if "relative_mae" in model.metrics
    }
    if ranked := rising({name: estimate.value for name, estimate in estimates.items()}):
        value = ctx.estimate("relative_mae", estimates[ranked[0]])
        yield ctx.t("forecasts.compared.lowest", model=ctx.quoted(ranked[0]), value=value)
    if forecast.assumed:
        yield _horizon_sentence(ctx, forecast)


def _naive_in_words(ctx: Context, forecast: Forecast) -> Text:
    """Returns the name of the naive forecast that the verdict rests on."""
    return ctx.t(f"forecasts.verdict.{_naive_kind(forecast)}", season=forecast.season)


def baseline_rows_note(ctx: Context, evaluation: Regression) -> Text | None:
    """Returns on how many rows the baseline was measured, if they are fewer than the model's."""
    baseline = evaluation.baseline
    if baseline is None or baseline.relative is None or not _skips_rows(evaluation, baseline):
        return None
    return ctx.t("forecasts.baselines.on_some", n=baseline.relative.n)


def lead_sentence(ctx: Context, baseline: Reference, kind: str) -> Text | None:
    """Returns the paired test's result, where the verdict rests on it and not on the interval."""
    if (lead := baseline.lead) is None:
        return None
    test, p = ctx.t(f"compare.test_names.{lead.test}"), ctx.t.p_value(lead.p, lead.test)
    return ctx.t(f"regression.summary.{kind}_lead", test=test, p=p)


def _relative_mae(evaluation: Regression, naive: Reference) -> Estimate:
    return naive.relative or evaluation.metrics["mase"]  # formats 1 and 2 judged by MASE


def _skips_rows(evaluation: Regression, naive: Reference) -> bool:
    """Whether the naive forecast has no value for some rows."""
    total = evaluation.total_weight or evaluation.n
    return naive.relative is not None and (naive.relative.n or total) < total


def _naive_kind(forecast: Forecast) -> str:
    return "season" if forecast.judged_by_season else "last"


def _outcome(naive: Reference, relative_mae: float) -> str:
    if naive.beaten:
        return "beats"
    if abs(relative_mae - 1) < 1e-9:
        return "ties"
    return "unproven" if relative_mae < 1 else "trails"


def _horizon_words(ctx: Context, table: str, forecast: Forecast) -> Text:
    """Returns the words, from that table of the catalogue, for the horizon that was given or assumed."""
    shortest, longest = forecast.steps_ahead
    kind = forecast.assumed or ("one_horizon" if shortest == longest else "horizons")
    return ctx.t(f"forecasts.{table}.{kind}", shortest=shortest, longest=longest)


def _horizon_sentence(ctx: Context, forecast: Forecast) -> Text:
    return tagged("reading_aids", _horizon_words(ctx, "baselines", forecast))


def against_baselines(ctx: Context, evaluation: Regression, forecast: Forecast) -> Iterator[Block]:
    """Yields the table of the model and its baselines, with the figures behind the verdict."""
    if forecast.naive is None:
        return
    keys = evaluation.headline
    naives = [baseline for baseline in (forecast.last_value, forecast.last_season) if baseline]
    methods = {"model": {key: estimate.value for key, estimate in evaluation.metrics.items()}}
    for baseline in filter(None, [*naives, evaluation.mean_baseline]):
        methods[evaluation.kind_of(baseline)] = baseline.metrics
    rows: TableRows = (
        [
            Cell(ctx.t(f"regression.forecast.{name}", season=forecast.season)),
            *(ctx.cell(key, values[key]) for key in keys),
        ]
        for name, values in methods.items()
    )
    yield ctx.heading("last-value", "regression.forecast.baselines_heading", 2)
    yield paragraph(
        ctx.t(
            "regression.forecast.baselines",
            table=ref("baselines"),
            mae=evaluation.metrics["mae"].value,
            naive=_naive_in_words(ctx, forecast),
            baseline=forecast.naive.metrics["mae"],
        ),
        tagged("details", _verdict_in_full(ctx, evaluation, forecast, forecast.naive)),
        _horizon_sentence(ctx, forecast) if ctx.keeps("details") else None,
        related_rows_sentence(ctx, forecast),
        tagged("details", ctx.t("forecasts.baselines.pooled_r2"))
        if forecast.within and "r2" in keys
        else None,
    )
    heads: Heads = [ctx.t("report.methods.method"), *map(ctx.symbol, keys)]
    is_partial = any(naive.relative is None or _skips_rows(evaluation, naive) for naive in naives)
    note = ctx.t("regression.forecast.baselines_note") if is_partial else None
    counts = (
        ctx.t(f"forecasts.baselines.{evaluation.kind_of(naive)}_rows", n=naive.relative.n)
        for naive in naives
        if naive.relative and _skips_rows(evaluation, naive)
    )
    yield ctx.table("baselines", "regression.forecast.baselines_caption", heads, rows, note, *counts)


def _verdict_in_full(
    ctx: Context, evaluation: Regression, forecast: Forecast, naive: Reference
) -> Text | None:
    relative = _relative_mae(evaluation, naive)
    if relative.value is None:
        return None
    words = f"regression.summary.{_naive_kind(forecast)}_{_outcome(naive, relative.value)}"
    verdict = ctx.t(words, baseline=naive.metrics["mae"], season=forecast.season)
    ratio = ctx.t(
        f"regression.summary.{'relative_on_some' if _skips_rows(evaluation, naive) else 'relative'}",
        ratio=ctx.estimate("relative_mae", relative),
        mae=naive.model_mae,
        n=relative.n,
    )
    return joined([verdict, ratio, lead_sentence(ctx, naive, "last")])


def related_rows_sentence(ctx: Context, forecast: Forecast) -> Text | None:
    """Returns the remark that intervals and tests allow for the series, if they do."""
    return ctx.t("forecasts.baselines.by_series") if forecast.by_series and ctx.intervals != "none" else None


def scale_sentence(ctx: Context, forecast: Forecast, keys: Sequence[str]) -> Text | None:
    """Returns what those of these metrics that are scaled are divided by."""
    if not (scaled := [key.upper() for key in ("mase", "rmsse", "msis") if key in keys]):
        return None
    words = f"forecasts.scaled.on_{'training' if forecast.scaled_on_training else 'test'}"
    return tagged("reading_aids", ctx.t(words, metrics=ctx.t.listing(scaled), lag=forecast.scale_lag))


def scaled_errors(ctx: Context, evaluation: Regression, forecast: Forecast) -> Iterator[Block]:
    """Yields the table of relative MAE, MASE, RMSSE and MSIS, and MASE worked out."""
    if "mase" not in evaluation.metrics:
        return
    keys = family_keys("series", among=evaluation.metrics)
    yield ctx.heading("scaled-errors", "forecasts.scaled.heading", 2)
    level = level_in_words(ctx, evaluation.level) if evaluation.level and "msis" in keys else None
    yield paragraph(
        ctx.t("forecasts.scaled.intro", table=ref("scaled")),
        ctx.t("forecasts.scaled.relative", baseline=_naive_in_words(ctx, forecast))
        if forecast.naive
        else None,
        scale_sentence(ctx, forecast, keys),
        ctx.t("forecasts.scaled.level", level=level) if level else None,
    )
    if ctx.keeps("theory_part"):
        rows: TableRows = ([ctx.title(key), *ctx.cells(key, evaluation.metrics[key])] for key in keys)
        yield ctx.table("scaled", "forecasts.scaled.table", ("metric", "value", "interval"), rows)
        yield from definitions(ctx, (key for key in keys if key != "mase"))
    else:
        estimates = {key: evaluation.metrics[key] for key in keys}
        yield meaning_table(ctx, "scaled", "forecasts.scaled.table", estimates)
    yield from tagged("details", tagged("workings", explained(ctx, evaluation, "mase")))
