"""Whether the differences are more than chance."""

from collections.abc import Iterator, Sequence

from reportgen.charts.specs import Axis, Forest, Intervals
from reportgen.document.comparison import named_tests
from reportgen.document.comparison.duel import (
    Duel,
    difference_cells,
    difference_head,
    duels,
    is_clear,
    model_cells,
    on_page,
    p_cell,
    p_heads,
    with_unit,
)
from reportgen.document.comparison.leaderboard import shown_keys
from reportgen.document.context import Context, paragraph, point
from reportgen.document.model.blocks import Block, Cell, Figure, Table
from reportgen.results.comparison import Comparison
from reportgen.tasks.registry import METRICS
from reportgen.text.rich import joined, ref


def section(ctx: Context, comparison: Comparison) -> Iterator[Block]:
    found = duels(comparison)
    yield ctx.heading("tests", "compare.tests.heading")
    yield from ctx.teach("compare.tests.teach_p", "brief")
    if any(duel.pair.paired for duel in found):
        yield from ctx.teach("compare.tests.teach_paired")
    yield from _leading_two(ctx, comparison, found[0])
    yield from _from_interval(ctx, comparison, found)
    yield from named_tests.mcnemar(ctx, comparison, found)
    yield from named_tests.delong(ctx, comparison, found)
    yield from named_tests.corrected_t(ctx, comparison, found)
    if len(found) > 1:
        yield from _every_pair(ctx, comparison, [duel for duel in found if duel.pair.verdict])


def _leading_two(ctx: Context, comparison: Comparison, duel: Duel) -> Iterator[Block]:
    differences, names = duel.differences, duel.names(ctx)
    keys = [key for key in shown_keys(comparison) if key in differences]
    clear = [ctx.name(key) for key in keys if is_clear(differences[key])]
    kind = "none_clear" if not clear else "all_clear" if len(clear) == len(keys) else "some_clear"
    yield paragraph(
        ctx.t(
            f"compare.tests.{'paired' if duel.pair.paired else 'unpaired'}", table=ref("differences"), **names
        ),
        ctx.t(f"compare.tests.{kind}", metrics=ctx.t.listing(clear)),
        ctx.t("compare.tests.pooled") if duel.pair.corrected_t else None,
    )
    rows = [
        [
            Cell(ctx.symbol(key)),
            *(ctx.cell(key, model.metrics[key]) for model in duel.models),
            *difference_cells(ctx, key, differences[key]),
        ]
        for key in keys
    ]
    header = [*ctx.heads("metric"), *model_cells(ctx, duel.first, duel.second)]
    header += ctx.heads("compare.heads.difference", "interval")
    notes = [ctx.t("compare.tests.note_points")] * any(METRICS[key].percent for key in keys)
    notes += [ctx.t("compare.tests.note_rounding"), ctx.t("compare.tests.note_bold")]
    yield Table(
        "differences", ctx.t("compare.tests.caption", **names), [header], rows, "lrrrr", note=joined(notes)
    )


def _from_interval(ctx: Context, comparison: Comparison, found: Sequence[Duel]) -> Iterator[Block]:
    """The tests that have no name of their own, each read out for the best pair that it decides."""
    key, metric = comparison.metric, ctx.name(comparison.metric)
    for test in ("paired_interval", "unpaired_interval"):
        decided = [(duel, own) for duel in found if (own := duel.pair.verdict) and own.test == test]
        for duel, verdict in decided[:1]:
            gap = duel.differences[key]
            value, interval = (cell.text for cell in difference_cells(ctx, key, gap, bold=False))
            yield ctx.heading(test.replace("_", "-"), f"compare.{test}.heading", 2)
            yield from ctx.teach(f"compare.{test}.teach", "brief")
            yield paragraph(
                ctx.t(
                    "compare.tests.gap",
                    metric=metric,
                    gap=with_unit(ctx, key, str(value)),
                    interval=interval,
                    **duel.names(ctx),
                ),
                named_tests.reading(ctx, comparison, metric, duel, verdict.p_holm),
            )


def _every_pair(ctx: Context, comparison: Comparison, found: Sequence[Duel]) -> Iterator[Block]:
    if not found:
        return
    key, metric = comparison.metric, ctx.name(comparison.metric)
    shown, cut = on_page(ctx, found)
    verdicts = [duel.pair.verdict for duel in found if duel.pair.verdict]
    tests = ctx.t.listing(
        [ctx.t(f"compare.test_names.{test}") for test in dict.fromkeys(v.test for v in verdicts)]
    )
    differing = sum(duel.shown for duel in found)
    kind = "none" if not differing else "all" if differing == len(found) else "some"
    yield ctx.heading("pairs", "compare.pairs.heading", 2)
    yield from ctx.teach("compare.pairs.teach", "brief")
    yield paragraph(
        ctx.t("compare.pairs.intro", table=ref("all-pairs"), metric=metric, tests=tests),
        ctx.t(f"compare.pairs.{kind}", differing=differing, count=len(found)),
    )
    rows = [
        [
            *model_cells(ctx, duel.first, duel.second),
            *difference_cells(ctx, key, duel.tested(key), bold=duel.shown),
            p_cell(ctx, verdict.p),
            p_cell(ctx, verdict.p_holm),
        ]
        for duel in shown
        if (verdict := duel.pair.verdict)
    ]
    header = ctx.heads(
        "compare.heads.a", "compare.heads.b", difference_head(ctx, key), "interval", *p_heads(ctx, comparison)
    )
    folded = ctx.t("compare.pairs.note_folds") if any(duel.pair.corrected_t for duel in shown) else ""
    note = joined([ctx.t("compare.pairs.note"), folded, cut])
    yield Table(
        "all-pairs", ctx.t("compare.pairs.caption", metric=metric), [header], rows, "llrrrr", note=note
    )
    yield from _gaps(ctx, key, [duel for duel in found if duel.first == found[0].first])


def _gaps(ctx: Context, key: str, rivals: Sequence[Duel]) -> Iterator[Block]:
    model, metric = ctx.quoted(rivals[0].first), ctx.name(key)
    gaps = [duel.tested(key) for duel in rivals]
    yield ctx.say(
        "compare.pairs.chart",
        figure=ref("lead-intervals"),
        model=model,
        count=sum(map(is_clear, gaps)),
        others=len(gaps),
    )
    axis = Axis(ctx.t.plain("compare.pairs.axis", model=model), None, METRICS[key].percent)
    yield Figure(
        "lead-intervals",
        ctx.t("compare.pairs.chart_caption", model=model, metric=metric),
        ctx.t.plain("compare.pairs.chart_alt", model=model, metric=metric),
        Forest([duel.second for duel in rivals], [Intervals(axis, [point(gap) for gap in gaps], 0)]),
    )
