"""ROC and precision-recall curves, and the distribution of the scores."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from reportgen.charts.specs import Axis, Panel, Plot, Series
from reportgen.document import teaching
from reportgen.document.context import Context, paragraph, text_cell
from reportgen.document.model.blocks import Block, Figure, Formula, Table
from reportgen.document.parts.classes import ranked, table_rows, total, value_of
from reportgen.document.parts.formulas import definition, worked
from reportgen.results.classification import Classification, Histogram, Ranking
from reportgen.tasks.expression import Expression
from reportgen.tasks.registry import METRICS
from reportgen.text.rich import Text, ref
from reportgen.text.terms import shortened

_AREAS = ("roc_auc", "average_precision")
_MOST_CURVES = 10
_AUC_BANDS = (0.5, 0.6, 0.7, 0.8, 0.9)
_PAIRS = Expression("in_order / (positives * negatives)")


def section(ctx: Context, evaluation: Classification) -> Iterator[Block]:
    scored = ranked(evaluation, "roc_auc")
    rankings = {label: ranking for label in scored if (ranking := evaluation.per_class[label].ranking)}
    if evaluation.positive in rankings:
        rankings = {evaluation.positive: rankings[evaluation.positive]}
    if not rankings:
        return
    weakest = list(rankings)[:_MOST_CURVES]
    drawn = {label: rankings[label] for label in evaluation.classes if label in weakest}
    yield ctx.heading("scores", "report.scores.heading")
    yield from _roc(ctx, evaluation, drawn)
    yield from _precision_recall(ctx, evaluation, drawn)
    if len(drawn) > 1:
        yield from _table(ctx, evaluation)
    yield from _spread(ctx, {label: rankings[label].histogram for label in weakest[:2]})


def _result(ctx: Context, evaluation: Classification, key: str, name: str, labels: Sequence[str]) -> Text:
    """The sentence that introduces a chart: one class's area, or the range over the classes."""
    figure = ref(f"{name}-curve")
    if len(labels) == 1:
        result = evaluation.per_class[labels[0]]
        estimate = ctx.estimate(key, result.metrics[key])
        chance = result.support / total(evaluation)
        return ctx.t(
            f"report.scores.{name}",
            figure=figure,
            label=ctx.quoted(labels[0]),
            estimate=estimate,
            chance=chance,
        )
    order = ranked(evaluation, key)
    low, high = (ctx.value(key, value_of(evaluation, label, key)) for label in (order[0], order[-1]))
    worst, best = ctx.quoted(order[0]), ctx.quoted(order[-1])
    sentences = [
        ctx.t(f"report.scores.{name}_many", figure=figure, low=low, high=high, worst=worst, best=best)
    ]
    if mean := evaluation.metrics.get(f"{key}_macro"):
        sentences.append(
            ctx.t(
                "report.scores.mean",
                metric=ctx.name(f"{key}_macro"),
                estimate=ctx.estimate(f"{key}_macro", mean),
            )
        )
    if len(labels) < len(order):
        sentences.append(ctx.t("report.scores.some", shown=len(labels), classes=len(order)))
    return paragraph(*sentences).text


def _figure(
    ctx: Context, evaluation: Classification, key: str, name: str, drawn: dict[str, Ranking]
) -> Figure:
    roc = key == "roc_auc"
    labels = list(drawn)
    series, points, areas = [], [], []
    for tone, (label, ranking) in enumerate(drawn.items()):
        curve = ranking.roc if roc else ranking.precision_recall
        area = ctx.value(key, value_of(evaluation, label, key))
        areas.append(
            ctx.t.plain(
                "report.scores.curve",
                label=ctx.quoted(shortened(label, 30)),
                symbol=ctx.symbol(key),
                value=area,
            )
        )
        series.append(Series("line" if roc else "steps", curve.x, curve.y, areas[-1], tone))
        x, y = (
            value_of(evaluation, label, metric)
            for metric in (("fpr", "recall") if roc else ("recall", "precision"))
        )
        if x is not None and y is not None:
            legend = ctx.t.plain("report.scores.operating_point") if len(labels) == 1 else ""
            points.append(Series("points", [x], [y], legend, tone if len(labels) > 1 else 1))
    share = evaluation.per_class[labels[0]].support / total(evaluation)
    if roc or len(labels) == 1:
        points.append(
            Series("guide", (0, 1), (0, 1) if roc else (share, share), ctx.t.plain("report.scores.chance"))
        )
    titles = (
        [ctx.t("report.scores.fpr_axis"), ctx.t("report.scores.tpr_axis")]
        if roc
        else map(ctx.title, ("recall", "precision"))
    )
    x_axis, y_axis = (Axis(str(title), (0, 1)) for title in titles)
    caption = ctx.t(f"report.scores.{name}{'_many' * (len(labels) > 1)}_caption", label=ctx.quoted(labels[0]))
    alt = ctx.t.plain(f"report.scores.{name}_alt", values="; ".join(areas))
    return Figure(f"{name}-curve", caption, alt, Plot([Panel(x_axis, y_axis, series + points)], square=True))


def _roc(ctx: Context, evaluation: Classification, drawn: dict[str, Ranking]) -> Iterator[Block]:
    label, many = next(iter(drawn)), len(drawn) > 1
    recall, fpr = (value_of(evaluation, label, key) for key in ("recall", "fpr"))
    point = None
    if recall is not None and fpr is not None:
        point = ctx.t("report.scores.points" if many else "report.scores.point", recall=recall, fpr=fpr)
    yield ctx.heading("roc", "report.scores.roc_heading", 2)
    yield from teaching.opening(ctx, "roc_auc")
    auc = value_of(evaluation, label, "roc_auc") or 0.0
    overall = (evaluation.metrics["roc_auc_macro"].value or 0.0) if many else auc
    yield paragraph(_result(ctx, evaluation, "roc_auc", "roc", list(drawn)), point, _verbal(ctx, overall))

    positives = evaluation.per_class[label].support
    negatives = total(evaluation) - positives
    in_order = auc * positives * negatives
    values = {"in_order": in_order if evaluation.total_weight else round(2 * in_order) / 2}
    values |= {"positives": positives, "negatives": negatives}
    yield _figure(ctx, evaluation, "roc_auc", "roc", drawn)
    sentence = "report.scores.roc_many_worked" if many else "report.scores.roc_worked"
    yield ctx.say(sentence, formula=ref("formula-roc_auc"), label=ctx.quoted(label))
    yield Formula([definition(ctx, "roc_auc", METRICS["roc_auc"].formula)], "formula-roc_auc")
    yield Formula([worked(ctx, "roc_auc", _PAIRS, values, auc, label=label if many else None)])
    yield from teaching.advice(ctx, "roc_auc")


def _verbal(ctx: Context, auc: float) -> Text | None:
    if not ctx.options.document.auc_scale:
        return None
    scale = f"report.scales.{ctx.options.document.auc_scale}"
    # The band is that of the printed figure, or 0.8996 would read "0.900 is good".
    band = ctx.t.plain(f"{scale}.bands").split("|")[bisect_right(_AUC_BANDS, round(auc, ctx.numbers.places))]
    return ctx.t("report.scores.scale", scale=ctx.t(f"{scale}.name"), auc=auc, band=band)


def _precision_recall(ctx: Context, evaluation: Classification, drawn: dict[str, Ranking]) -> Iterator[Block]:
    key = "average_precision"
    yield ctx.heading("precision-recall", "report.scores.pr_heading", 2)
    yield from teaching.opening(ctx, key)
    yield paragraph(
        _result(ctx, evaluation, key, "pr", list(drawn)),
        ctx.t("report.scores.pr_worked", formula=ref(f"formula-{key}")),
    )
    yield Formula([definition(ctx, key, METRICS[key].formula)], f"formula-{key}")
    yield _figure(ctx, evaluation, key, "pr", drawn)
    yield from teaching.advice(ctx, key)


def _table(ctx: Context, evaluation: Classification) -> Iterator[Block]:
    labels = table_rows(ctx, evaluation, "roc_auc")
    rows = []
    for label in labels:
        result = evaluation.per_class[label]
        row = [text_cell(label)]
        for key in _AREAS:
            estimate = result.metrics.get(key)
            row += [ctx.cell(key, estimate), text_cell(ctx.interval(key, estimate) if estimate else "")]
        rows.append([*row, ctx.count_cell(result.support)])
    auc, precision = map(ctx.symbol, _AREAS)
    header = ctx.heads(
        "label" if evaluation.multilabel else "class", auc, "interval", precision, "interval", "support"
    )
    count = len(evaluation.classes)
    note = (
        ctx.t("report.scores.table_cut", shown=len(labels), classes=count) if len(labels) < count else Text()
    )
    yield ctx.say("report.scores.table", table=ref("per-class-scores"))
    yield Table("per-class-scores", ctx.t("report.scores.table_caption"), [header], rows, "lrrrrr", note=note)


def _peak(ctx: Context, edges: Sequence[float], counts: Sequence[float]) -> Text:
    tallest = counts.index(max(counts))
    low, high = edges[tallest : tallest + 2]
    if high - low == 1 and low % 1 == 0.5:  # whole-number scores have a bar each
        return ctx.t("report.scores.peak_at", value=low + 0.5)
    return ctx.t("report.scores.peak_between", low=low, high=high)


def _spread(ctx: Context, histograms: dict[str, Histogram]) -> Iterator[Block]:
    label, first = next(iter(histograms.items()))
    yield ctx.heading("spread", "report.scores.spread_heading", 2)
    yield ctx.say(
        "report.scores.spread_many" if len(histograms) > 1 else "report.scores.spread",
        figure=ref("score-distribution"),
        label=ctx.quoted(label),
        shown=len(histograms),
        positive_peak=_peak(ctx, first.edges, first.positives),
        negative_peak=_peak(ctx, first.edges, first.negatives),
    )
    panels = []
    for name, histogram in histograms.items():
        parts = (("own", histogram.positives), ("rest", histogram.negatives))
        series = [
            Series(
                "histogram",
                histogram.edges,
                [count / sum(counts) for count in counts],
                ctx.t.plain(f"report.scores.{part}"),
                tone,
            )
            for tone, (part, counts) in enumerate(parts)
        ]
        x_axis = Axis(ctx.t.plain("report.scores.score_axis", label=ctx.quoted(shortened(name, 20))))
        panels.append(Panel(x_axis, Axis(ctx.t.plain("report.scores.share_axis"), percent=True), series))
    alt = ctx.t.plain("report.scores.spread_alt", label=ctx.quoted_list(histograms))
    yield Figure("score-distribution", ctx.t("report.scores.spread_caption"), alt, Plot(panels))
    yield from ctx.teach("report.scores.spread_teach", "brief")
