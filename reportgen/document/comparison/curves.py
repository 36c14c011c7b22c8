"""The models' ROC, precision-recall and calibration curves, drawn over each other."""

from collections.abc import Iterator, Mapping, Sequence

from reportgen.charts.specs import Axis, Panel, Plot, Series
from reportgen.document.comparison.leaderboard import meanings, metric_tables, winners
from reportgen.document.context import Context, paragraph
from reportgen.document.model.blocks import Block, Figure
from reportgen.document.parts.classes import total, value_of
from reportgen.results.classification import Classification
from reportgen.results.comparison import Comparison
from reportgen.stats.intervals import worth
from reportgen.text.rich import Text, ref
from reportgen.text.terms import shortened

_MOST_MODELS = 6
_MOST_CLASSES = 3
_FEWEST_IN_BIN = 5
_OF_ONE_CLASS = ("roc_auc", "average_precision")
_OF_ALL_CLASSES = ("roc_auc_macro", "average_precision_macro")
_OF_PROBABILITIES = ("brier", "log_loss", "ece")

Models = Mapping[str, Classification]


def section(ctx: Context, comparison: Comparison) -> Iterator[Block]:
    scored = {name: own for name in comparison.ranking if (own := comparison.models[name]).score_kind}
    present = {
        key for model in scored.values() for key, own in model.metrics.items() if own.value is not None
    }
    areas = _OF_ONE_CLASS if "roc_auc" in present else _OF_ALL_CLASSES
    keys = [key for key in (*areas, *_OF_PROBABILITIES) if key in present]
    if not keys:
        return
    drawn = dict(list(scored.items())[:_MOST_MODELS])
    tables = metric_tables(ctx, comparison, list(scored), keys, "curves")
    yield ctx.heading("curves", "report.scores.heading")
    yield paragraph(
        ctx.t("compare.curves.intro", tables=ctx.t.listing([ref(table.key) for table in tables])),
        *winners(ctx, comparison, keys),
        ctx.t("compare.curves.cut", shown=len(drawn)) if len(drawn) < len(scored) else None,
    )
    yield from tables
    yield from meanings(ctx, keys)
    yield from _ranking_curves(ctx, drawn)
    yield from _calibration(ctx, drawn)


def _extremes(ctx: Context, key: str, values: Mapping[str, float | None]) -> Text | None:
    known = {name: value for name, value in values.items() if value is not None}
    if len(set(known.values())) < 2:
        return None
    lowest, *_, highest = sorted(known, key=known.__getitem__)
    return ctx.t(
        "compare.curves.range",
        metric=ctx.symbol(key),
        low=ctx.value(key, known[lowest]),
        high=ctx.value(key, known[highest]),
        lowest=ctx.quoted(lowest),
        highest=ctx.quoted(highest),
    )


def _ranking_curves(ctx: Context, models: Models) -> Iterator[Block]:
    aucs: dict[str, dict[str, float]] = {}
    for name, model in models.items():
        for label, own in model.per_class.items():
            if own.ranking:
                aucs.setdefault(label, {})[name] = value_of(model, label, "roc_auc") or 0.0
    if not aucs:
        return
    leader = next(iter(models.values()))
    # The curves that most models have, and among those the ones furthest apart.
    labels = sorted(
        aucs, key=lambda label: (-len(aucs[label]), min(aucs[label].values()) - max(aucs[label].values()))
    )
    binary = len(leader.classes) == 2 and not leader.multilabel
    labels = [leader.positive] if leader.positive in aucs else labels[: 1 if binary else _MOST_CLASSES]
    yield ctx.heading("ranking-curves", "compare.curves.heading", 2)
    yield from ctx.teach("compare.curves.teach", "brief")
    if 1 < len(labels) < len(leader.classes):
        yield ctx.say("compare.curves.some", shown=len(labels), count=len(leader.classes))
    for index, label in enumerate((label for label in aucs if label in labels), 1):
        key, quoted = f"overlaid-curves-{index}", ctx.quoted(label)
        yield paragraph(
            ctx.t("compare.curves.figure", figure=ref(key), label=quoted),
            _extremes(ctx, "roc_auc", aucs[label]),
        )
        alt = ctx.t.plain("compare.curves.alt", label=quoted, count=len(aucs[label]))
        yield Figure(
            key, ctx.t("compare.curves.figure_caption", label=quoted), alt, _plot(ctx, models, label)
        )


def _plot(ctx: Context, models: Models, label: str) -> Plot:
    roc, precision, shares = [], [], []
    for tone, (name, model) in enumerate(models.items()):
        if (own := model.per_class.get(label)) and (curves := own.ranking):
            area = ctx.value("roc_auc", value_of(model, label, "roc_auc"))
            legend = ctx.t.plain(
                "report.scores.curve", label=shortened(name, 30), symbol=ctx.symbol("roc_auc"), value=area
            )
            roc.append(Series("line", curves.roc.x, curves.roc.y, legend, tone))
            precision.append(
                Series("steps", curves.precision_recall.x, curves.precision_recall.y, legend, tone)
            )
            shares.append(own.support / total(model))
    chance = ctx.t.plain("report.scores.chance")
    roc.append(Series("guide", (0, 1), (0, 1), chance))
    precision.append(Series("guide", (0, 1), (shares[0], shares[0]), chance))
    axes = _unit_axes(
        [
            ctx.t("report.scores.fpr_axis"),
            ctx.t("report.scores.tpr_axis"),
            ctx.title("recall"),
            ctx.title("precision"),
        ]
    )
    return Plot([Panel(axes[0], axes[1], roc), Panel(axes[2], axes[3], precision)], square=True)


def _unit_axes(titles: Sequence[Text]) -> list[Axis]:
    return [Axis(str(title), (0, 1)) for title in titles]


def _calibration(ctx: Context, models: Models) -> Iterator[Block]:
    found = {name: model.calibration for name, model in models.items() if model.calibration}
    if not found:
        return
    label = next(iter(found.values())).label
    series, thinned = [], False
    for tone, name in enumerate(models):
        if (own := found.get(name)) and own.label == label:
            bins = [part for part in own.bins if worth(part.observed) >= _FEWEST_IN_BIN] or own.bins
            thinned |= len(bins) < len(own.bins)
            x, y = [part.expected for part in bins], [part.observed.value or 0.0 for part in bins]
            series.append(Series("joined", x, y, shortened(name, 30), tone))
    subject = ctx.t(
        "compare.calibration.top" if label is None else "compare.calibration.of",
        label=ctx.quoted(label or ""),
    )
    yield ctx.heading("calibration", "compare.calibration.heading", 2)
    yield from ctx.teach("compare.calibration.teach", "brief")
    yield paragraph(
        ctx.t("compare.calibration.figure", figure=ref("calibration-curves"), subject=subject),
        _extremes(ctx, "ece", {name: models[name].metrics["ece"].value for name in found}),
        ctx.t("compare.calibration.thinned", count=_FEWEST_IN_BIN) if thinned else None,
    )
    x_axis, y_axis = _unit_axes([ctx.t("compare.calibration.x"), ctx.t("compare.calibration.y")])
    ideal = Series("guide", (0, 1), (0, 1), ctx.t.plain("compare.calibration.ideal"))
    yield Figure(
        "calibration-curves",
        ctx.t("compare.calibration.caption", subject=subject),
        ctx.t.plain("compare.calibration.alt", count=len(series)),
        Plot([Panel(x_axis, y_axis, [*series, ideal])], square=True),
    )
