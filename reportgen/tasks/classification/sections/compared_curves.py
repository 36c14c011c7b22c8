"""The models' ROC, precision-recall and calibration curves, drawn over each other."""

from collections.abc import Iterator, Mapping

from reportgen.charts.specs import Plot, Series
from reportgen.contract.registry import METRICS, family_keys
from reportgen.document.context import Context, known, paragraph
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block, Figure
from reportgen.document.sections.comparison.leaderboard import meanings, metric_tables, which_models, winners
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
    scored = {name: own for name in comparison.ranking if (own := comparison.models[name]).score_kind}
    present = {
        key for model in scored.values() for key, own in model.metrics.items() if own.value is not None
    }
    # One class's areas where a class speaks for the data, and else their means. Then the losses.
    ranking = (METRICS[key] for key in family_keys("ranking", among=present))
    keys = [own.key for own in ranking if (own.per_class if "roc_auc" in present else own.average == "macro")]
    losses = family_keys("loss", "calibration", among=present)
    with_calibration = ctx.unasked or not ctx.abridged or comparison.metric in losses
    if with_calibration:
        keys += [key for key in losses if METRICS[key].higher_is_better is False]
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
        yield from tagged("details", _calibration(ctx, drawn))


def _extremes(ctx: Context, key: str, values: Mapping[str, float | None]) -> Text | None:
    differ = any(value is not None for value in values.values()) and not ctx.level(key, values)
    return ctx.t("compare.curves.range", metric=ctx.symbol(key), **ctx.ends(key, values)) if differ else None


def _ranking_curves(ctx: Context, models: Models) -> Iterator[Block]:
    aucs: dict[str, dict[str, float]] = {}
    for name, model in models.items():
        for label, own in model.per_class.items():
            if own.ranking:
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
            _extremes(ctx, "roc_auc", aucs[label]),
        )
        alt = ctx.t.plain("compare.curves.alt", label=quoted, count=len(aucs[label]))
        yield Figure(
            key, ctx.t("compare.curves.figure_caption", label=quoted), alt, _plot(ctx, models, label)
        )


def _plot(ctx: Context, models: Models, label: str) -> Plot:
    curves, shares = [], []
    for tone, (name, model) in enumerate(models.items()):
        if (own := model.per_class.get(label)) and own.ranking:
            legend = curve_legend(ctx, name, "roc_auc", value_of(model, label, "roc_auc"))
            curves.append((tone, legend, own.ranking))
            shares.append(own.support / total(model))
    return Plot(
        [curve_panel(ctx, key, curves, shares[0]) for key in ("roc_auc", "average_precision")], square=True
    )


def _calibration(ctx: Context, models: Models) -> Iterator[Block]:
    found = {name: model.calibration for name, model in models.items() if model.calibration}
    if not found:
        return
    label = next(iter(found.values())).label
    series, thinned = [], False
    for tone, name in enumerate(models):
        if (own := found.get(name)) and own.label == label:
            bins = [part for part in own.bins if effective_n_of(part.observed) >= _FEWEST_IN_BIN] or own.bins
            thinned |= len(bins) < len(own.bins)
            x, y = [part.expected for part in bins], [known(part.observed.value) for part in bins]
            series.append(Series("joined", x, y, name, tone))
    subject = ctx.t(
        "compare.calibration.top" if label is None else "compare.calibration.of",
        label=ctx.quoted(label or ""),
    )
    yield from ctx.topic("calibration", "compare.calibration", 2)
    yield paragraph(
        ctx.t("compare.calibration.figure", figure=ref("calibration-curves"), subject=subject),
        _extremes(ctx, "ece", {name: models[name].metrics["ece"].value for name in found}),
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
