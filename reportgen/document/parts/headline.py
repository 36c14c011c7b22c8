"""The headline metrics as one table, for page one, the terminal and a job summary."""

from collections.abc import Sequence

from msgspec.structs import replace

from reportgen.contract.registry import METRICS, find_key
from reportgen.document.context import Context, Heads, known
from reportgen.document.model.blocks import Cell, Table
from reportgen.document.model.rewriting import without_columns
from reportgen.document.views import view_of
from reportgen.language.rich import Text
from reportgen.results.base import Estimate
from reportgen.results.evaluation import Evaluation


def headline_table(
    ctx: Context, evaluation: Evaluation, keys: Sequence[str] = (), *, bars: bool = False
) -> Table:
    """Returns a table of value, interval and baseline, for `keys` or else the headline metrics."""
    floors = evaluation.baseline_values
    keys = keys or headline_keys(ctx, evaluation)
    rows = []
    for key in keys:
        estimate, floor = evaluation.metrics.get(key, Estimate(None)), floors.get(key)
        low, high = (known(estimate.low), known(estimate.high)) if ctx.shows(estimate) else (0.0, 0.0)
        on_scale = METRICS[key].range == (0, 1)
        bar = Cell(bar=(estimate.value, low, high, floor) if on_scale else None)
        rows.append([Cell(ctx.title(key)), *headline_cells(ctx, key, estimate), ctx.cell(key, floor), bar])
    heads: Heads = "metric", "value", "interval", "baseline", Text()
    notes = (
        ctx.t("report.summary.note"),
        view_of(evaluation).baseline_note(ctx, evaluation),
        undefined_baseline_note(ctx, evaluation, keys),
    )
    table = ctx.table("headline", "report.summary.caption", heads, rows, *notes, align="lrrrl")
    if not bars:
        table = without_columns(table, [4])
    if not floors:
        table = without_columns(table, [3])
    return table if ctx.profile.layout.columns > 1 else replace(table, role="headline")


def undefined_baseline_note(ctx: Context, evaluation: Evaluation, keys: Sequence[str]) -> Text | None:
    """Returns why the baseline has a dash for some of these metrics."""
    floors = evaluation.baseline_values
    undefined = [key for key in keys if key in floors and floors[key] is None]
    return (
        ctx.t("report.summary.note_undefined", metrics=ctx.names(undefined), count=len(undefined))
        if undefined
        else None
    )


def chosen_metric(ctx: Context, evaluation: Evaluation) -> str | None:
    """Returns the key of the metric that `--metric` names, now or when the result was made."""
    asked = ctx.metric or (evaluation.run and evaluation.run.settings.get("metric"))
    key = find_key(str(asked)) if asked else None
    return key if key in evaluation.metrics else None


def chosen_average(ctx: Context, evaluation: Evaluation) -> str:
    key = chosen_metric(ctx, evaluation)
    return METRICS[key].average if key else ""


def main_keys(ctx: Context, evaluation: Evaluation) -> list[str]:
    """Returns the headline, custom and chosen metrics, all averaged as the chosen one is."""
    average, chosen = chosen_average(ctx, evaluation), chosen_metric(ctx, evaluation)
    keys = []
    for key in evaluation.headline:
        averaged = f"{METRICS[key].base}_{average}"
        keys.append(averaged if averaged in evaluation.metrics else key)
    keys += evaluation.custom_metrics
    return list(dict.fromkeys([*keys, chosen] if chosen else keys))


def headline_keys(ctx: Context, evaluation: Evaluation) -> list[str]:
    """Returns the main metrics, plus the share of valid answers if some are not valid."""
    keys, answered = main_keys(ctx, evaluation), evaluation.metrics.get("answered")
    if answered and answered.value != 1 and "answered" not in keys:
        keys.append("answered")
    return keys


def headline_cells(ctx: Context, key: str, estimate: Estimate) -> list[Cell]:
    """Returns the value in bold, or the word for undefined, and the interval."""
    value = Cell(ctx.amount(key, estimate.value)).bolded(estimate.value is not None)
    return [value, Cell(ctx.interval(key, estimate))]


def positive_note(ctx: Context, evaluation: Evaluation) -> Text | None:
    label = view_of(evaluation).positive(evaluation)
    return None if label is None else ctx.t("compare.summary.positive", label=ctx.quoted(label))
