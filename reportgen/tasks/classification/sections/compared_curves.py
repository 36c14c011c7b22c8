"""The models' ROC, precision-recall and calibration curves, drawn over each other."""

from collections.abc import Iterator, Mapping

from reportgen.charts.specs import Plot, Series
from reportgen.contract.registry import METRICS, family_keys
from reportgen.document.context import Context, known, paragraph
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block, Figure
from reportgen.document.sections.comparison.leaderboard import (
    meanings,
    metric_tables,
    shown_keys,
    which_models,
    winners,
)
from reportgen.document.selecting import tagged
from reportgen.language.rich import Text, ref
from reportgen.results.comparison import Comparison
from reportgen.stats.intervals import effective_n_of
from reportgen.tasks.classification.parts.classes import total, value_of
from reportgen.tasks.classification.parts.curves import curve_legend, curve_panel, unit_panel
from reportgen.tasks.classification.results.evaluation import Classification

_MOST_MODELS = 6
_MOST_CLASSES = 3
_FEWEST_IN_BIN = 5

Models = Mapping[str, Classification]


@section("curves", Comparison, task=Classification)
def write(ctx: Context, comparison: Comparison) -> Iterator[Block]:
    ranked = {name: comparison.models[name] for name in comparison.ranking}
    scored = {name: model for name, model in ranked.items() if model.score_kind}
    estimates = (item for model in scored.values() for item in model.metrics.items())
    present = {key for key, estimate in estimates if estimate.value is not None}
    # One class's areas where a class speaks for the data, and else their means. Then the losses.
    areas = family_keys("ranking", among=present)
    if "roc_auc" in present:
        keys = [key for key in areas if METRICS[key].per_class]
    else:
        keys = [key for key in areas if METRICS[key].average == "macro"]
    losses = family_keys("loss", "calibration", among=present)
    with_calibration = ctx.unasked or not ctx.abridged or comparison.metric in losses
    if with_calibration:
        keys += [key for key in losses if METRICS[key].higher_is_better is False]
    if ctx.in_columns and "leaderboard" in ctx.sections:  # a paper prints no value in two tables
        keys = [key for key in keys if key not in shown_keys(ctx, comparison)] or keys
    if not keys:
        return
    drawn = dict(list(scored.items())[:_MOST_MODELS])
    tables = metric_tables(ctx, comparison, list(scored), keys, "curves")
    yield ctx.heading("scores", "report.scores.heading")
    yield paragraph(
        ctx.t("compare.curves.intro", tables=ctx.refs(tables), models=which_models(ctx, comparison, scored)),
        *winners(ctx, comparison, keys, list(scored)),
        ctx.cut("compare.curves.cut", drawn, scored),
    )
    yield from tables
    yield from meanings(ctx, keys)
    yield from _ranking_curves(ctx, drawn)
    if with_calibration:
        yield from tagged("details", _calibration_curves(ctx, drawn))


def _range_sentence(ctx: Context, key: str, values: Mapping[str, float | None]) -> Text | None:
    differ = any(value is not None for value in values.values()) and not ctx.level(key, values)
    return ctx.t("compare.curves.range", metric=ctx.symbol(key), **ctx.ends(key, values)) if differ else None


def _ranking_curves(ctx: Context, models: Models) -> Iterator[Block]:
    aucs: dict[str, dict[str, float]] = {}
    for name, model in models.items():
        for label, result in model.per_class.items():
            if result.ranking:
                aucs.setdefault(label, {})[name] = known(value_of(model, label, "roc_auc"))
    if not aucs:
        return
    leader = next(iter(models.values()))
    # The curves that most models have, and among those the ones furthest apart.
    labels = sorted(
        aucs, key=lambda label: (-len(aucs[label]), min(aucs[label].values()) - max(aucs[label].values()))
    )
    binary = len(leader.classes) == 2 and not leader.multilabel
    labels = (
        [leader.positive]
        if leader.positive in aucs
        else labels[: 1 if binary or ctx.abridged else _MOST_CLASSES]
    )
    yield from ctx.topic("ranking-curves", "compare.curves", 2)
    is_the_widest = len(labels) == 1 < len(aucs) and not binary and leader.positive not in aucs
    if 1 < len(labels) < len(leader.classes):
        yield ctx.say("compare.curves.some", shown=len(labels), count=len(leader.classes))
    for index, label in enumerate((label for label in aucs if label in labels), 1):
        key, quoted = f"overlaid-curves-{index}", ctx.quoted(label)
        yield paragraph(
            ctx.t("compare.curves.figure", figure=ref(key), label=quoted, count=len(aucs[label])),
            ctx.t("compare.curves.widest") if is_the_widest else None,
            _range_sentence(ctx, "roc_auc", aucs[label]),
        )
        alt = ctx.t.plain("compare.curves.alt", label=quoted, count=len(aucs[label]))
        yield Figure(
            key,
            ctx.t("compare.curves.figure_caption", label=quoted),
            alt,
            _roc_and_pr_plot(ctx, models, label),
        )


def _roc_and_pr_plot(ctx: Context, models: Models, label: str) -> Plot:
    curves, shares = [], []
    for tone, (name, model) in enumerate(models.items()):
        if (result := model.per_class.get(label)) and result.ranking:
            legend = curve_legend(ctx, name, "roc_auc", value_of(model, label, "roc_auc"))
            curves.append((tone, legend, result.ranking))
            shares.append(result.support / total(model))
    return Plot(
        [curve_panel(ctx, key, curves, shares[0]) for key in ("roc_auc", "average_precision")], square=True
    )


def _calibration_curves(ctx: Context, models: Models) -> Iterator[Block]:
    calibrations = {name: model.calibration for name, model in models.items() if model.calibration}
    if not calibrations:
        return
    label = next(iter(calibrations.values())).label
    series, thinned = [], False
    for tone, name in enumerate(models):
        if (calibration := calibrations.get(name)) and calibration.label == label:
            bins = [
                part for part in calibration.bins if effective_n_of(part.observed) >= _FEWEST_IN_BIN
            ] or calibration.bins
            thinned |= len(bins) < len(calibration.bins)
            x, y = [part.expected for part in bins], [known(part.observed.value) for part in bins]
            series.append(Series("joined", x, y, name, tone))
    subject = ctx.t(
        "compare.calibration.top" if label is None else "compare.calibration.of",
        label=ctx.quoted(label or ""),
    )
    yield from ctx.topic("calibration", "compare.calibration", 2)
    yield paragraph(
        ctx.t("compare.calibration.figure", figure=ref("calibration-curves"), subject=subject),
        _range_sentence(ctx, "ece", {name: models[name].metrics["ece"].value for name in calibrations}),
        ctx.t("compare.calibration.thinned", count=_FEWEST_IN_BIN) if thinned else None,
    )
    ideal = Series("guide", (0, 1), (0, 1), ctx.t.plain("compare.calibration.ideal"))
    panel = unit_panel(ctx.t("compare.calibration.x"), ctx.t("compare.calibration.y"), [*series, ideal])
    yield Figure(
        "calibration-curves",
        ctx.t("compare.calibration.caption", subject=subject),
        ctx.t.plain("compare.calibration.alt", count=len(series)),
        Plot([panel], square=True),
    )
