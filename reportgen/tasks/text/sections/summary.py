"""Page one, and the description of the data."""

from collections.abc import Iterator

from reportgen.document.context import Context, paragraph
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block
from reportgen.document.parts.headline import chosen_metric, headline_table, main_keys
from reportgen.document.parts.reading import as_read, weighting
from reportgen.document.parts.verdict import headline_sample
from reportgen.document.sections.common.folds import over_folds
from reportgen.document.selecting import tagged
from reportgen.language.rich import Text, ref
from reportgen.tasks.text.result import SECONDARY, TextEvaluation


@section("summary", TextEvaluation)
def write_summary(ctx: Context, evaluation: TextEvaluation) -> Iterator[Block]:
    yield ctx.heading("summary", "report.summary.heading")
    opening = over_folds(ctx, evaluation), headline_sample(ctx, evaluation)
    yield paragraph(*opening, *_sentences(ctx, evaluation), lead=not ctx.condensed)
    yield ctx.say("report.summary.table", table=ref("headline"))
    yield headline_table(ctx, evaluation)
    others = [key for key in SECONDARY[evaluation.kind] if key not in main_keys(ctx, evaluation)]
    if others and "measures" in ctx.profile.one_model:  # a paper, which gives them nowhere else
        yield paragraph(*(_in_words(ctx, evaluation, key) for key in others))


def _sentences(ctx: Context, evaluation: TextEvaluation) -> Iterator[Text]:
    """Yields the two leading metrics and the user's own in words, and what they cannot show."""
    first = chosen_metric(ctx, evaluation) or evaluation.lead
    values = {key: estimate.value for key, estimate in evaluation.metrics.items()}
    others = [key for key in evaluation.headline if values[key] != values[first]]
    for key in dict.fromkeys([first, *others[:1], *evaluation.custom_metrics]):
        yield _in_words(ctx, evaluation, key)
    if evaluation.overview:
        yield tagged("run_notes", ctx.t("text.summary.size", n=evaluation.n))
        yield ctx.t("text.summary.overlap")
    else:
        yield ctx.t("text.summary.unreferenced", n=evaluation.n)


def _in_words(ctx: Context, evaluation: TextEvaluation, key: str) -> Text:
    """Returns the sentence that gives one metric's value."""
    sentence = "custom" if key in evaluation.custom_metrics else key
    return ctx.reading(key, evaluation.metrics[key], f"text.summary.{sentence}", metric=ctx.name(key))


@section("data", TextEvaluation)
def write_data(ctx: Context, evaluation: TextEvaluation) -> Iterator[Block]:
    yield ctx.heading("data", "report.data.heading")
    yield paragraph(
        ctx.t("plugins.data", n=evaluation.n), *_references(ctx, evaluation), *weighting(ctx, evaluation)
    )
    if evaluation.source:
        yield from as_read(ctx, evaluation, evaluation.source, {})


def _references(ctx: Context, evaluation: TextEvaluation) -> Iterator[Text]:
    """Yields sentences on the references' length, script and number."""
    overview = evaluation.overview
    if overview is None:
        return
    rows = evaluation.total_weight or evaluation.n
    words, characters = (round(overview.sums[key][-1] / rows) for key in ("wer", "cer"))
    if overview.splits_characters:
        yield ctx.t("text.data.unspaced", characters=characters)
    else:
        yield ctx.t("text.data.lengths", words=words, characters=characters)
    if overview.most_references > 1:
        yield ctx.t("text.data.several", most=overview.most_references)
