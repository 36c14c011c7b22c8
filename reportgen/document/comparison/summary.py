"""Page one: which model leads, by how much, and whether the data can tell."""

from collections.abc import Iterator, Sequence

from reportgen.document.comparison.duel import (
    Duel,
    difference_head,
    duels,
    is_clear,
    model_cells,
    p_cell,
    p_heads,
    p_in_words,
    signed,
    unsigned,
    with_unit,
)
from reportgen.document.context import Context, paragraph, text_cell
from reportgen.document.model.blocks import Block, Cell, Table
from reportgen.results.comparison import Comparison
from reportgen.tasks.registry import METRICS
from reportgen.text.rich import Text, joined, ref
from reportgen.text.terms import difference

_MOST_NAMED = 4


def section(ctx: Context, comparison: Comparison) -> Iterator[Block]:
    rivals = duels(comparison)[: len(comparison.ranking) - 1]
    yield ctx.heading("summary", "report.summary.heading")
    yield paragraph(*_lead(ctx, comparison, rivals[0]), *_field(ctx, rivals[1:]), lead=True)
    positive = rivals[0].models[0].positive
    yield paragraph(
        ctx.t(
            "compare.summary.table",
            table=ref("ranking"),
            count=len(comparison.ranking),
            metric=ctx.name(comparison.metric),
        ),
        None if positive is None else ctx.t("compare.summary.positive", label=ctx.quoted(positive)),
        None if METRICS[comparison.metric].higher_is_better else ctx.t("compare.summary.lower"),
        None if all(duel.pair.paired for duel in rivals) else ctx.t("compare.summary.unpaired"),
    )
    yield _ranking(ctx, comparison, rivals)


def _lead(ctx: Context, comparison: Comparison, duel: Duel) -> Iterator[Text]:
    key, names = comparison.metric, duel.names(ctx)
    metric, best, gap = ctx.name(key), duel.models[0].metrics[key], duel.differences[key].value
    if best.value is None:
        yield ctx.t("compare.summary.undefined", metric=metric, reason=ctx.reason(best))
        return
    yield ctx.t(
        f"compare.summary.{'alone' if gap is None else 'leads' if gap else 'level'}",
        metric=metric,
        estimate=ctx.estimate(key, best),
        gap=with_unit(ctx, key, unsigned(ctx, key, abs(gap or 0))),
        **names,
    )
    verdict = duel.pair.verdict
    if verdict is None:
        return
    test, p = ctx.t(f"compare.test_names.{verdict.test}"), p_in_words(ctx, comparison, verdict.p_holm)
    yield ctx.t(f"compare.summary.{'shown' if duel.shown else 'not_shown'}", test=test, p=p, **names)
    found = duel.tested(key)
    if verdict.test == "corrected_t" and (mean := signed(ctx, key, found.value)) != signed(ctx, key, gap):
        yield ctx.t("compare.summary.by_folds", gap=with_unit(ctx, key, mean))
    low, high = sorted(abs(end or 0) for end in (found.low, found.high))
    if duel.shown and is_clear(found):
        yield ctx.t(
            "compare.summary.range_shown",
            low=unsigned(ctx, key, low),
            high=with_unit(ctx, key, unsigned(ctx, key, high)),
        )
    elif not duel.shown and not is_clear(found):
        ends = [with_unit(ctx, key, unsigned(ctx, key, abs(end or 0))) for end in (found.low, found.high)]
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
        estimate = comparison.models[name].metrics[key]
        value = ctx.cell(key, estimate)
        text = value.text.bolded() if name == comparison.ranking[0] else value.text
        return [*model_cells(ctx, name), Cell(text), text_cell(ctx.interval(key, estimate))]

    rows = [[*own(comparison.ranking[0]), *[Cell(Text())] * 3]]
    for duel in rivals:
        gap = duel.pair.turned(duel.pair.differences[key], duel.second).value
        verdict = duel.pair.verdict
        words = "untested" if verdict is None else "worse" if duel.shown else "open"
        rows.append(
            [
                *own(duel.second),
                ctx.cell(difference(key), gap),
                p_cell(ctx, verdict.p_holm if verdict else None),
                Cell(ctx.t(f"compare.verdicts.{words}")),
            ]
        )
    header = ctx.heads(
        "compare.heads.model",
        ctx.symbol(key),
        "interval",
        difference_head(ctx, key),
        p_heads(ctx, comparison)[-1],
        "compare.heads.against_leader",
    )
    notes = [ctx.t("report.summary.note"), ctx.t("compare.summary.note")]
    notes += [ctx.t("compare.summary.note_holm", count=len(comparison.pairs))] * (len(rivals) > 1)
    caption = ctx.t("compare.summary.caption", metric=ctx.name(key))
    return Table("ranking", caption, [header], rows, "lrrrrl", note=joined(notes))
