"""Page one: how good the model is, in a few sentences and one table."""

from collections.abc import Iterator

from reportgen.document.context import Context, known, paragraph
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block
from reportgen.document.parts.classes import ranked, total, value_of
from reportgen.document.parts.headline import baseline_answer, headline_table
from reportgen.results.classification import Classification
from reportgen.study.standing import estimate_of
from reportgen.text.rich import Text, ref


@section("summary", Classification)
def write(ctx: Context, evaluation: Classification) -> Iterator[Block]:
    yield ctx.heading("summary", "report.summary.heading")
    yield paragraph(*_sentences(ctx, evaluation), lead=True)
    if evaluation.positive is None:
        yield ctx.say("report.summary.table", table=ref("headline"))
    else:
        yield ctx.say(
            "report.summary.table_positive", table=ref("headline"), label=ctx.quoted(evaluation.positive)
        )
    yield headline_table(ctx, evaluation, bars=ctx.profile.bars)


def _sentences(ctx: Context, evaluation: Classification) -> Iterator[Text]:
    metrics = evaluation.metrics
    if evaluation.has_labels:
        kind = (
            "multilabel" if evaluation.multilabel else "weighted" if evaluation.total_weight else "accuracy"
        )
        yield ctx.t(
            f"report.summary.{kind}",
            n=evaluation.n,
            correct=sum(known(result.tp) for result in evaluation.per_class.values()),
            total=total(evaluation),
            accuracy=ctx.estimate("accuracy", metrics["accuracy"]),
        )
        yield from _against_baseline(ctx, evaluation)
        yield from _classes(ctx, evaluation)
    else:
        yield ctx.t("report.summary.ranking_only", n=evaluation.n)
    if evaluation.positive is not None and (auc := estimate_of(evaluation, "roc_auc").value) is not None:
        yield ctx.t("report.summary.auc", label=ctx.quoted(evaluation.positive), auc=auc)


def _against_baseline(ctx: Context, evaluation: Classification) -> Iterator[Text]:
    baseline = evaluation.baseline
    if baseline is None or baseline.gain is None or baseline.gain.value is None:
        return
    gain = baseline.gain.value
    outcome = (
        "beats" if baseline.beaten else "ties" if abs(gain) < 1e-12 else "unproven" if gain > 0 else "trails"
    )
    yield ctx.t(
        f"report.summary.{outcome}",
        label=baseline_answer(ctx, baseline.label),
        baseline=baseline.metrics["accuracy"],
        p=1.0 if baseline.p is None else baseline.p,
    )


def _classes(ctx: Context, evaluation: Classification) -> Iterator[Text]:
    if (label := evaluation.positive) is not None:
        recall, precision = (value_of(evaluation, label, key) for key in ("recall", "precision"))
        if recall is not None and precision is not None:
            yield ctx.t(
                "report.summary.positive", label=ctx.quoted(label), recall=recall, precision=precision
            )
    elif order := ranked(evaluation, "f1"):
        low, high = (known(value_of(evaluation, label, "f1")) for label in (order[0], order[-1]))
        if low < high:
            worst, best = ctx.quoted(order[0]), ctx.quoted(order[-1])
            yield ctx.t("report.summary.range", best=best, high=high, worst=worst, low=low)
