"""Each metric, explained and worked out from its sums."""

from collections.abc import Iterator

from reportgen.contract.registry import METRICS
from reportgen.document.context import Context, paragraph
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block, Formula, Heading
from reportgen.document.parts.headline import main_keys
from reportgen.document.parts.teaching.explanation import advice, custom_definition, opening
from reportgen.document.parts.teaching.formulas import calculation, definition, worked
from reportgen.document.parts.teaching.meanings import meaning_table
from reportgen.language.rich import Text, cited, ref
from reportgen.results.comparison import Comparison
from reportgen.tasks.text.metrics import WORD_ORDERS, chrf_precision_recall, sacrebleu_score
from reportgen.tasks.text.result import SECONDARY, Overview, TextEvaluation


@section("metrics", TextEvaluation)
def write(ctx: Context, evaluation: TextEvaluation) -> Iterator[Block]:
    rest = () if ctx.abridged else evaluation.metrics
    shown = dict.fromkeys([*main_keys(ctx, evaluation), *SECONDARY[evaluation.kind], *rest])
    keys = sorted(shown, key=lambda key: METRICS[key].is_custom)  # the user's own come last
    yield ctx.heading("metrics", "report.metrics.heading")
    if ctx.condensed:
        estimates = {key: evaluation.metrics[key] for key in keys}
        yield ctx.say("plugins.table", table=ref("all-metrics"))
        yield meaning_table(
            ctx, "all-metrics", "plugins.caption", estimates, *signatures_of(ctx, evaluation, *keys)
        )
        return
    for key in keys:
        yield Heading(f"metric-{key}", ctx.entry(key, "heading") or ctx.title(key), 2)
        yield from opening(ctx, key)
        if evaluation.overview and key in evaluation.overview.sums:
            yield from _worked_example(ctx, evaluation, evaluation.overview, key)
        sentence = "plugins.value" if METRICS[key].is_custom else f"text.readings.{key}"
        value = ctx.reading(key, evaluation.metrics[key], sentence, metric=ctx.name(key))
        yield paragraph(value, *signatures_of(ctx, evaluation, key))
        yield from advice(ctx, key)


@section("measures", TextEvaluation, Comparison, task=TextEvaluation)
def write_measures(ctx: Context, result: TextEvaluation | Comparison[TextEvaluation]) -> Iterator[Block]:
    """Yields the formulas of the headline metrics, for a paper, which has no room to work them out."""
    first = next(iter(result.models.values())) if isinstance(result, Comparison) else result
    yield ctx.heading("measures", "report.measures.heading")
    for key in main_keys(ctx, first):
        if METRICS[key].is_custom:
            yield paragraph(custom_definition(ctx, key))
            continue
        sentence = ctx.t(f"text.formulas.{key}", metric=ctx.name(key), formula=ref(f"measure-{key}"))
        yield paragraph(cited(sentence, ctx.sources(key)), *signatures_of(ctx, first, key))
        yield Formula([definition(ctx, key, METRICS[key].formula)], f"measure-{key}")


def signatures_of(ctx: Context, evaluation: TextEvaluation, *keys: str) -> Iterator[Text]:
    """Yields a sentence with sacreBLEU's signature for each of these metrics that has one."""
    signatures = evaluation.overview.signatures if evaluation.overview else {}
    for key in keys:
        if key in signatures:
            # The spaces let a narrow column break the line.
            yield ctx.t("text.signature", metric=ctx.name(key), signature=signatures[key].replace("|", " | "))


def _worked_example(
    ctx: Context, evaluation: TextEvaluation, overview: Overview, key: str
) -> Iterator[Block]:
    """Yields the metric's formula, and the same with this result's sums filled in."""
    metric, sums = METRICS[key], overview.sums[key]
    values = _values(key, sums, evaluation.total_weight or evaluation.n)
    line = worked(ctx, key, metric.from_sums or metric.formula, values, evaluation.metrics[key].value)
    yield from calculation(ctx, f"text.formulas.{key}", key, line, metric=ctx.name(key))
    if key == "bleu" and not sums[-1]:
        yield ctx.say("text.too_short_for_bleu")


def _values(key: str, sums: tuple[float, ...], rows: float) -> dict[str, float]:
    """Returns the value of each letter in the metric's formula."""
    if key == "bleu":
        score = sacrebleu_score(*sums)
        return {"B": score.bp} | {f"p_{n + 1}": score.precisions[n] / 100 for n in range(WORD_ORDERS)}
    if key == "chrf":
        return dict(zip("PR", map(float, chrf_precision_recall(*sums)), strict=True))
    if key in ("wer", "cer"):
        return dict(zip("SDIR", sums, strict=True))
    return {"M": sums[0], "F": sums[0], "n": rows}
