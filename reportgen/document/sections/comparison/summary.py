"""Page one: which model leads, by how much, and whether the data can tell."""

from collections.abc import Iterator, Sequence

from reportgen.document.context import Context, known, paragraph
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block, Cell, Table
from reportgen.document.parts.headline import positive_note
from reportgen.document.parts.pairs.duel import (
    Duel,
    difference_head,
    duels,
    is_clear,
    model_name,
    p_heads,
    p_in_words,
)
from reportgen.results.comparison import Comparison
from reportgen.tasks.registry import METRICS
from reportgen.text.rich import Text, ref
from reportgen.text.terms import difference
from reportgen.text.values import P_VALUE

_MOST_NAMED = 4


@section("summary", Comparison)
def write(ctx: Context, comparison: Comparison) -> Iterator[Block]:
    rivals = duels(comparison)[: len(comparison.ranking) - 1]
    yield ctx.heading("summary", "report.summary.heading")
    yield paragraph(*_lead(ctx, comparison, rivals[0]), *_field(ctx, rivals[1:]), lead=True)
    yield paragraph(
        ctx.t(
            "compare.summary.table",
            table=ref("ranking"),
            count=len(comparison.ranking),
            metric=ctx.name(comparison.metric),
        ),
        positive_note(ctx, rivals[0].models[0]),
        None if METRICS[comparison.metric].higher_is_better else ctx.t("compare.summary.lower"),
        None if all(duel.pair.paired for duel in rivals) else ctx.t("compare.summary.unpaired"),
    )
    yield _ranking(ctx, comparison, rivals)


def _lead(ctx: Context, comparison: Comparison, duel: Duel) -> Iterator[Text]:
    key, names = comparison.metric, duel.names(ctx)
    size, signed = difference(key, signed=False), difference(key)
    metric, best, gap = ctx.name(key), duel.models[0].metrics[key], duel.differences[key].value
    if best.value is None:
        yield ctx.t("compare.summary.undefined", metric=metric, reason=ctx.reason(best))
        return
    yield ctx.t(
        f"compare.summary.{'alone' if gap is None else 'leads' if gap else 'level'}",
        metric=metric,
        estimate=ctx.estimate(key, best),
        gap=ctx.amount(size, gap and abs(gap)),
        **names,
    )
    verdict = duel.pair.verdict
    if verdict is None:
        return
    test, p = ctx.t(f"compare.test_names.{verdict.test}"), p_in_words(ctx, comparison, verdict.p_holm)
    yield ctx.t(f"compare.summary.{'shown' if duel.shown else 'not_shown'}", test=test, p=p, **names)
    found = duel.tested(key)
    if verdict.test == "corrected_t" and ctx.value(signed, found.value) != ctx.value(signed, gap):
        yield ctx.t("compare.summary.by_folds", gap=ctx.amount(signed, found.value))
    if duel.shown and is_clear(found):
        low, high = sorted(abs(known(end)) for end in (found.low, found.high))
        yield ctx.t("compare.summary.range_shown", low=ctx.number(size, low), high=ctx.amount(size, high))
    elif not duel.shown and not is_clear(found) and found.low is not None and found.high is not None:
        ends = [ctx.amount(size, abs(end)) for end in (found.low, found.high)]
        worse, better = ends if METRICS[key].higher_is_better else ends[::-1]
        yield ctx.t("compare.summary.range_open", worse=worse, better=better, **names)
    elif not duel.shown:
        yield ctx.t("compare.summary.not_the_same")


def _field(ctx: Context, others: Sequence[Duel]) -> Iterator[Text]:
    """The leader against the models below the runner-up: by name, unless there are many."""
    for shown, key in ((True, "beats"), (False, "not_beaten")):
        if found := [duel.second for duel in others if duel.pair.verdict and duel.shown == shown]:
            many = len(others) > _MOST_NAMED and len(found) > 1
            models = ctx.t("compare.summary.some", count=len(found)) if many else ctx.quoted_list(found)
            yield ctx.t(f"compare.summary.{key}", first=ctx.quoted(others[0].first), models=models)


def _ranking(ctx: Context, comparison: Comparison, rivals: Sequence[Duel]) -> Table:
    key = comparison.metric

    def own(name: str) -> list[Cell]:
        cells = ctx.cells(key, comparison.models[name].metrics[key], bold=name == comparison.ranking[0])
        return [Cell(model_name(ctx, name)), *cells]

    rows = [[*own(comparison.ranking[0]), *[Cell()] * 3]]
    for duel in rivals:
        gap, verdict = duel.pair.turned(duel.pair.differences[key], duel.second), duel.pair.verdict
        words = "untested" if verdict is None else "worse" if duel.shown else "open"
        figures = ctx.cell(difference(key), gap), ctx.cell(P_VALUE, verdict.p_holm if verdict else None)
        rows.append([*own(duel.second), *figures, Cell(ctx.t(f"compare.verdicts.{words}"))])
    tested = difference_head(ctx, key), p_heads(ctx, comparison)[-1], "compare.heads.against_leader"
    heads = "compare.heads.model", ctx.symbol(key), "interval", *tested
    notes = [ctx.t("report.summary.note"), ctx.t("compare.summary.note")]
    notes += [ctx.t("compare.summary.note_holm", count=len(comparison.pairs))] * (len(rivals) > 1)
    caption = ctx.t("compare.summary.caption", metric=ctx.name(key))
    return ctx.table("ranking", caption, heads, rows, *notes, align="lrrrrl")
