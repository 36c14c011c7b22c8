"""ROC and precision-recall curves, and the distribution of the scores."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from reportgen.charts.specs import Axis, Panel, Plot, Series
from reportgen.contract.expression import Expression
from reportgen.contract.registry import METRICS, family_keys
from reportgen.document.context import Context, known, paragraph, text_cell
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block, Cell, Figure, Formula
from reportgen.document.parts.charts import histogram_panel
from reportgen.document.parts.teaching.explanation import advice, opening
from reportgen.document.parts.teaching.formulas import calculation, definition, fits_a_subscript, worked
from reportgen.document.parts.teaching.meanings import meaning_table
from reportgen.document.selecting import tagged
from reportgen.language.catalogue import Filling
from reportgen.language.rich import Text, joined, ref
from reportgen.tasks.classification.parts.classes import (
    by_class,
    class_head,
    ranked,
    table_rows,
    total,
    value_of,
)
from reportgen.tasks.classification.parts.curves import curve_legend, curve_panel
from reportgen.tasks.classification.parts.scale import file_histogram
from reportgen.tasks.classification.results.evaluation import Classification, ClassResult, Histogram, Ranking

_MOST_CURVES = 10
_AUC_BANDS = (0.5, 0.6, 0.7, 0.8, 0.9)
_PAIRS = Expression("in_order / (positives * negatives)")


@section("scores", Classification)
def write(ctx: Context, evaluation: Classification) -> Iterator[Block]:
    scored = ranked(evaluation, "roc_auc")
    rankings = {label: ranking for label in scored if (ranking := evaluation.per_class[label].ranking)}
    if evaluation.positive in rankings:
        rankings = {evaluation.positive: rankings[evaluation.positive]}
    if not rankings:
        return
    weakest = list(rankings)[:_MOST_CURVES]
    drawn = {label: rankings[label] for label in evaluation.classes if label in weakest}
    yield ctx.heading("scores", "report.scores.heading")
    if not ctx.keeps("details"):
        yield from _curves_alone(ctx, evaluation, drawn)
        return
    if ctx.condensed:
        yield from _curves_with_table(ctx, evaluation, drawn)
    else:
        yield from _roc_subsection(ctx, evaluation, drawn)
        yield from _precision_recall_subsection(ctx, evaluation, drawn)
    if len(drawn) > 1:
        yield from _areas_table(ctx, evaluation)
    yield from _score_distribution(
        ctx, {label: file_histogram(evaluation, rankings[label].histogram) for label in weakest[:2]}
    )


def _curves_alone(ctx: Context, evaluation: Classification, drawn: dict[str, Ranking]) -> Iterator[Block]:
    for key, name in (("roc_auc", "roc"), ("average_precision", "pr")):
        yield paragraph(
            _curve_sentence(ctx, evaluation, key, name, list(drawn)),
            _operating_point_sentence(ctx, evaluation, drawn) if name == "roc" else None,
        )
        yield _curve_figure(ctx, evaluation, key, name, drawn)


def _curves_with_table(
    ctx: Context, evaluation: Classification, drawn: dict[str, Ranking]
) -> Iterator[Block]:
    """Yields both curves in one figure, and their areas in one table."""
    metrics = evaluation.metrics
    keys = [
        key for key in family_keys("ranking", among=metrics) if METRICS[key].redundant_with not in metrics
    ]
    keys = [key for key in keys if METRICS[key].averaged not in metrics]
    if ctx.abridged:  # a chapter defines no others
        keys = [key for key in keys if METRICS[key].base in ("roc_auc", "average_precision")]
    overall = next((metrics[key].value for key in ("roc_auc", "roc_auc_macro") if key in metrics), None)
    yield paragraph(
        ctx.t("report.scores.together", figure=ref("score-curves"), table=ref("ranking-metrics")),
        _operating_point_sentence(ctx, evaluation, drawn),
        ctx.cut("report.scores.some", drawn, ranked(evaluation, "roc_auc")) if len(drawn) > 1 else None,
        _verbal_scale_sentence(ctx, overall),
    )
    estimates = {key: metrics[key] for key in keys}
    yield meaning_table(ctx, "ranking-metrics", "report.scores.ranking_caption", estimates)
    legends = {label: str(ctx.quoted(label)) for label in drawn}
    panels = [_curves_panel(ctx, evaluation, key, drawn, legends) for key in ("roc_auc", "average_precision")]
    yield ctx.figure("score-curves", "report.scores.together", Plot(panels, square=True))


def _operating_point_sentence(
    ctx: Context, evaluation: Classification, drawn: dict[str, Ranking]
) -> Text | None:
    recall, fpr = (value_of(evaluation, next(iter(drawn)), key) for key in ("recall", "fpr"))
    if recall is None or fpr is None or not evaluation.decides:
        return None
    return ctx.t("report.scores.points" if len(drawn) > 1 else "report.scores.point", recall=recall, fpr=fpr)


def _curve_sentence(
    ctx: Context, evaluation: Classification, key: str, name: str, labels: Sequence[str]
) -> Text:
    """Returns the sentence that introduces a chart: one class's area, or the range over the classes."""
    figure, sentence = ref(f"{name}-curve"), f"report.scores.{name}"
    if len(labels) == 1:
        result, label = evaluation.per_class[labels[0]], ctx.quoted(labels[0])
        estimate, chance = ctx.estimate(key, result.metrics[key]), result.support / total(evaluation)
        return ctx.t(sentence, figure=figure, label=label, estimate=estimate, chance=chance)
    ends, macro = ctx.ends(key, by_class(evaluation, key)), f"{key}_macro"
    spread = "level" if ctx.level(key, by_class(evaluation, key)) else "many"
    sentences = [
        ctx.t(f"{sentence}_{spread}", figure=figure, worst=ends["lowest"], best=ends["highest"], **ends)
    ]
    if mean := evaluation.metrics.get(macro):
        sentences.append(
            ctx.t("report.scores.mean", metric=ctx.name(macro), estimate=ctx.estimate(macro, mean))
        )
    return joined([*sentences, ctx.cut("report.scores.some", labels, ranked(evaluation, key))])


def _curves_panel(
    ctx: Context, evaluation: Classification, key: str, drawn: dict[str, Ranking], legends: dict[str, str]
) -> Panel:
    many = len(drawn) > 1
    axes = ("fpr", "recall") if key == "roc_auc" else ("recall", "precision")
    curves, marks = [], []
    for tone, (label, ranking) in enumerate(drawn.items()):
        curves.append((tone, legends[label], ranking))
        x, y = (value_of(evaluation, label, metric) for metric in axes)
        if x is not None and y is not None and evaluation.decides:
            legend = "" if many else ctx.t.plain("report.scores.operating_point")
            marks.append(Series("points", [x], [y], legend, tone if many else 1))
    share = None if many else evaluation.per_class[next(iter(drawn))].support / total(evaluation)
    return curve_panel(ctx, key, curves, share, marks)


def _curve_figure(
    ctx: Context, evaluation: Classification, key: str, name: str, drawn: dict[str, Ranking]
) -> Figure:
    legends = {
        label: curve_legend(ctx, ctx.quoted(label), key, value_of(evaluation, label, key)) for label in drawn
    }
    words = f"report.scores.{name}_many" if len(drawn) > 1 else f"report.scores.{name}"
    caption = ctx.t(f"{words}_caption", label=ctx.quoted(next(iter(drawn))))
    alt = ctx.t.plain(f"report.scores.{name}_alt", values="; ".join(legends.values()))
    return Figure(
        f"{name}-curve",
        caption,
        alt,
        Plot([_curves_panel(ctx, evaluation, key, drawn, legends)], square=True),
    )


def _roc_subsection(ctx: Context, evaluation: Classification, drawn: dict[str, Ranking]) -> Iterator[Block]:
    label, many = next(iter(drawn)), len(drawn) > 1
    yield ctx.heading("roc", "report.scores.roc_heading", 2)
    yield from opening(ctx, "roc_auc")
    auc = known(value_of(evaluation, label, "roc_auc"))
    overall = evaluation.metrics["roc_auc_macro"].value if many else auc
    yield paragraph(
        _curve_sentence(ctx, evaluation, "roc_auc", "roc", list(drawn)),
        _operating_point_sentence(ctx, evaluation, drawn),
        _verbal_scale_sentence(ctx, overall),
    )

    positives = evaluation.per_class[label].support
    negatives = total(evaluation) - positives
    in_order = auc * positives * negatives
    values = {"in_order": in_order if evaluation.total_weight else round(2 * in_order) / 2}
    values |= {"positives": positives, "negatives": negatives}
    yield _curve_figure(ctx, evaluation, "roc_auc", "roc", drawn)
    sentence = "report.scores.roc_many_worked" if many else "report.scores.roc_worked"
    line = worked(
        ctx, "roc_auc", _PAIRS, values, auc, label=label if many and fits_a_subscript(label) else None
    )
    yield from calculation(ctx, sentence, "roc_auc", line, label=ctx.quoted(label))
    yield from advice(ctx, "roc_auc")


def _verbal_scale_sentence(ctx: Context, auc: float | None) -> Text | None:
    if auc is None or not ctx.auc_scale:
        return None
    scale = f"report.scales.{ctx.auc_scale}"
    # The band is that of the printed figure, or 0.8996 would read "0.900 is good".
    band = ctx.t.plain(f"{scale}.bands").split("|")[bisect_right(_AUC_BANDS, round(auc, ctx.numbers.places))]
    return ctx.t("report.scores.scale", scale=ctx.t(f"{scale}.name"), auc=auc, band=band)


def _precision_recall_subsection(
    ctx: Context, evaluation: Classification, drawn: dict[str, Ranking]
) -> Iterator[Block]:
    key = "average_precision"
    yield ctx.heading("precision-recall", "report.scores.pr_heading", 2)
    yield from opening(ctx, key)
    yield paragraph(
        _curve_sentence(ctx, evaluation, key, "pr", list(drawn)),
        ctx.t("report.scores.pr_worked", formula=ref(f"formula-{key}")),
    )
    yield Formula([definition(ctx, key, METRICS[key].formula)], f"formula-{key}")
    yield _curve_figure(ctx, evaluation, key, "pr", drawn)
    yield from advice(ctx, key)


def _areas_table(ctx: Context, evaluation: Classification) -> Iterator[Block]:
    results, keys = evaluation.per_class, [key for key in family_keys("ranking") if METRICS[key].per_class]

    def row(label: str, result: ClassResult) -> list[Cell]:
        areas = (cell for key in keys for cell in ctx.cells(key, result.metrics.get(key)))
        return [text_cell(label), *areas, ctx.count_cell(result.support)]

    rows = [row(label, results[label]) for label in table_rows(ctx, evaluation, "roc_auc")]
    heads = (
        class_head(evaluation),
        *(head for key in keys for head in (ctx.symbol(key), "interval")),
        "support",
    )
    cut = ctx.cut("report.scores.table_cut", rows, results)
    yield ctx.say("report.scores.table", table=ref("per-class-scores"))
    yield ctx.table("per-class-scores", "report.scores.table_caption", heads, rows, cut)


def _peak_in_words(ctx: Context, edges: Sequence[float], counts: Sequence[float]) -> Text:
    tallest = counts.index(max(counts))
    low, high = edges[tallest : tallest + 2]
    if high - low == 1 and low % 1 == 0.5:  # whole-number scores have a bar each
        return ctx.t("report.scores.peak_at", value=low + 0.5)
    return ctx.t("report.scores.peak_between", low=low, high=high)


def _score_distribution(ctx: Context, histograms: dict[str, Histogram]) -> Iterator[Block]:
    label, first = next(iter(histograms.items()))
    yield tagged("workings", ctx.heading("spread", "report.scores.spread_heading", 2))
    own_peak, other_peak = (
        _peak_in_words(ctx, first.edges, side) for side in (first.positives, first.negatives)
    )
    words: dict[str, Filling] = {
        "figure": ref("score-distribution"),
        "label": ctx.quoted(label),
        "shown": len(histograms),
    }
    peaks = "report.scores.same_peak" if own_peak == other_peak else "report.scores.peaks"
    yield paragraph(
        ctx.t("report.scores.spread_many" if len(histograms) > 1 else "report.scores.spread", **words),
        ctx.t(peaks, label=ctx.quoted(label), positive_peak=own_peak, negative_peak=other_peak),
    )
    panels = []
    of_class, rest = ctx.t.plain("report.scores.own"), ctx.t.plain("report.scores.rest")
    for name, bins in histograms.items():
        across = Axis(ctx.t.plain("report.scores.score_axis", label=ctx.quoted(name)))
        panels.append(
            histogram_panel(ctx, across, bins.edges, {of_class: bins.positives, rest: bins.negatives})
        )
    yield ctx.figure(
        "score-distribution", "report.scores.spread", Plot(panels), label=ctx.quoted_list(histograms)
    )
    yield from ctx.teach("report.scores.spread_teach", "full" if ctx.condensed else "brief")
