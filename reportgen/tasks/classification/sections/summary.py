"""Page one: how good the model is, in a few sentences and one table."""

from collections.abc import Iterator

from reportgen.contract.registry import METRICS
from reportgen.document.context import Context, known, paragraph
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block
from reportgen.document.parts.headline import chosen_average, headline_table, main_keys
from reportgen.document.parts.verdict import headline_sample
from reportgen.document.sections.common.folds import over_folds
from reportgen.document.selecting import tagged
from reportgen.language.rich import Text, joined, ref
from reportgen.study.standing import estimate_of
from reportgen.tasks.classification.parts.classes import REPORTED, by_class, total, value_of
from reportgen.tasks.classification.parts.risks import benefit_sentence, side_of, threshold_origin
from reportgen.tasks.classification.results.evaluation import Classification
from reportgen.tasks.classification.view import against_baseline


@section("summary", Classification)
def write(ctx: Context, evaluation: Classification) -> Iterator[Block]:
    yield ctx.heading("summary", "report.summary.heading")
    sentences = _risk_sentences if evaluation.risks_only else _prediction_sentences
    yield paragraph(
        over_folds(ctx, evaluation),
        headline_sample(ctx, evaluation),
        *sentences(ctx, evaluation),
        lead=not ctx.condensed,
    )
    label = evaluation.positive
    of_positive = label is not None and not chosen_average(ctx, evaluation)
    sentence = "report.summary.table_positive" if of_positive else "report.summary.table"
    yield paragraph(
        ctx.t(sentence, table=ref("headline"), label=ctx.quoted(label or "")),
        threshold_origin(ctx, evaluation),
    )
    yield headline_table(ctx, evaluation, bars=ctx.keeps("table_bars"))


def _risk_sentences(ctx: Context, evaluation: Classification) -> Iterator[Text]:
    """Yields the summary of a model that only gives risks, which rests on no threshold."""
    metrics, risk = evaluation.metrics, evaluation.risk
    if risk:
        yield ctx.t(
            "report.summary.risks",
            n=evaluation.n,
            label=ctx.quoted(risk.label),
            predicted=risk.predicted,
            observed=risk.observed.value,
        )
    if (ratio := estimate_of(evaluation, "observed_expected")).value is not None:
        yield ctx.reading("observed_expected", ratio, f"report.summary.ratio_{side_of(ratio, 1)}")
    if (auc := estimate_of(evaluation, "roc_auc")).value is not None and "gini" in metrics:
        yield ctx.reading("roc_auc", auc, "report.summary.ranks", gini=metrics["gini"].value)
    if evaluation.thresholds and (curve := evaluation.thresholds.decision_curve):
        yield benefit_sentence(ctx, curve)


def _prediction_sentences(ctx: Context, evaluation: Classification) -> Iterator[Text]:
    metrics = evaluation.metrics
    if evaluation.has_labels:
        kind = "weighted" if evaluation.total_weight else "accuracy"
        if evaluation.multilabel:
            kind = "multilabel"
        yield ctx.t(
            f"report.summary.{kind}",
            n=evaluation.n,
            correct=sum(known(result.tp) for result in evaluation.per_class.values()),
            total=total(evaluation),
            accuracy=ctx.estimate("accuracy", metrics["accuracy"]),
        )
        is_said_above = ctx.keeps("narrative") and "metrics" in ctx.sections and not ctx.condensed
        yield from against_baseline(ctx, evaluation, recap=is_said_above)
        if evaluation.invalid:
            yield ctx.t("report.summary.invalid", count=sum(evaluation.invalid))
        yield from _averages_sentence(ctx, evaluation)
        yield from _class_sentences(ctx, evaluation)
    else:
        yield ctx.t("report.summary.ranking_only", n=evaluation.n)
    if evaluation.positive is not None and (auc := estimate_of(evaluation, "roc_auc").value) is not None:
        yield ctx.t("report.summary.auc", label=ctx.quoted(evaluation.positive), auc=auc)


def _averages_sentence(ctx: Context, evaluation: Classification) -> Iterator[Text]:
    """Yields the averages over the classes, if one was chosen or this is a chapter."""
    keys = [
        key for key in main_keys(ctx, evaluation) if METRICS[key].average and METRICS[key].base in REPORTED
    ]
    if keys:
        figures = [joined([ctx.name(key), ctx.amount(key, evaluation.metrics[key].value)]) for key in keys]
        sentence = ctx.t("report.summary.averages", figures=ctx.t.listing(figures))
        yield sentence if chosen_average(ctx, evaluation) else tagged("narrative", sentence)


def _class_sentences(ctx: Context, evaluation: Classification) -> Iterator[Text]:
    if (label := evaluation.positive) is not None:
        recall, precision = (value_of(evaluation, label, key) for key in ("recall", "precision"))
        if recall is not None and precision is not None:
            yield ctx.t(
                "report.summary.positive", label=ctx.quoted(label), recall=recall, precision=precision
            )
    elif not ctx.level("f1", f1 := by_class(evaluation, "f1")):
        ends = ctx.ends("f1", f1)
        yield ctx.t("report.summary.range", best=ends["highest"], worst=ends["lowest"], **ends)
