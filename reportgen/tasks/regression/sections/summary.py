"""Page one: how far off the model is, and whether it beats a guess."""

from collections.abc import Iterator

from reportgen.document.context import Context, paragraph
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block
from reportgen.document.parts.headline import headline_table, main_keys
from reportgen.document.parts.verdict import headline_sample
from reportgen.document.sections.common.folds import over_folds
from reportgen.language.rich import Text, ref
from reportgen.tasks.regression.result import Regression
from reportgen.tasks.regression.sections.bands import coverage_sentence
from reportgen.tasks.regression.sections.baselines import lead_sentence, naive_verdict


@section("summary", Regression)
def write(ctx: Context, evaluation: Regression) -> Iterator[Block]:
    yield ctx.heading("summary", "report.summary.heading")
    opening = over_folds(ctx, evaluation), headline_sample(ctx, evaluation)
    yield paragraph(*opening, *_sentences(ctx, evaluation), lead=not ctx.condensed)
    yield ctx.say("report.summary.table", table=ref("headline"))
    keys = main_keys(ctx, evaluation)
    keys += [key for key in ("relative_mae", "coverage") if key in evaluation.metrics and key not in keys]
    yield headline_table(ctx, evaluation, keys)


def _sentences(ctx: Context, evaluation: Regression) -> Iterator[Text | None]:
    metrics = evaluation.metrics
    kind = "weighted" if evaluation.total_weight else "mae"
    yield ctx.t(f"regression.summary.{kind}", n=evaluation.n, mae=ctx.estimate("mae", metrics["mae"]))
    percentage = "wape" if metrics["mape"].value is None else "mape"
    if metrics[percentage].value is not None:
        yield ctx.t(f"regression.summary.{percentage}", value=metrics[percentage].value)
    yield from _against_mean(ctx, evaluation)
    yield naive_verdict(ctx, evaluation)
    if evaluation.bands and evaluation.bands.intervals:
        yield coverage_sentence(ctx, evaluation.bands.intervals[-1])


def _against_mean(ctx: Context, evaluation: Regression) -> Iterator[Text | None]:
    r2, baseline, forecast = evaluation.metrics["r2"], evaluation.mean_baseline, evaluation.forecast
    if r2.value is None or baseline is None:
        return
    # Any model beats one mean for series of different sizes, and a trend widens the interval of R².
    says_little = not baseline.beaten or (forecast is not None and forecast.series_count > 1)
    if r2.value > 0 and says_little and evaluation.baseline is not baseline:
        return
    outcome = "beats" if baseline.beaten else "unproven" if r2.value > 1e-12 else "trails"
    yield ctx.t(f"regression.summary.mean_{outcome}", r2=ctx.estimate("r2", r2))
    yield lead_sentence(ctx, baseline, "mean")
