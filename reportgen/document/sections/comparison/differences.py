"""Whether the differences are more than chance."""

from collections.abc import Iterator, Sequence

from reportgen.charts.specs import Forest
from reportgen.contract.registry import METRICS
from reportgen.document.context import Context, Heads, Line, none_some_or_all, paragraph
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block, Cell
from reportgen.document.parts.charts import interval_panel
from reportgen.document.parts.pairs import named_tests
from reportgen.document.parts.pairs.model_pair import (
    ModelPair,
    difference_cells,
    difference_head,
    holm_note,
    is_clear,
    model_pairs,
    p_heads,
    pairs_table,
)
from reportgen.document.parts.scenarios import in_print
from reportgen.document.sections.comparison.leaderboard import shown_keys
from reportgen.document.selecting import tagged
from reportgen.document.views import first_model, view_of
from reportgen.language.rich import Text, ref
from reportgen.language.terms import difference
from reportgen.language.values import P_VALUE
from reportgen.results.comparison import Comparison

_MOST_NAMED_PAIRS = 3


@section("tests", Comparison)
def write(ctx: Context, comparison: Comparison) -> Iterator[Block]:
    pairs = model_pairs(comparison)
    differing = [model_pair for model_pair in pairs if not model_pair.pair.identical]
    # Tests on the pooled rows would give one question a second, less careful answer.
    by_folds = in_print(ctx) and all(model_pair.pair.corrected_t for model_pair in differing)
    on_rows = [] if by_folds else [view_of(first_model(comparison)).named_tests, named_tests.mean_test]
    named = [*on_rows, named_tests.corrected_t]
    judged = [model_pair for model_pair in pairs if model_pair.verdict(ctx)]
    # The table of all pairs has every p-value that a verdict rests on.
    is_tabled = in_print(ctx) and ctx.abridged and len(judged) > 1
    if is_tabled and comparison.experiment:
        named = []
    yield ctx.heading("tests", "compare.tests.heading")
    yield from ctx.teach("compare.tests.teach_p", "brief")
    if any(model_pair.pair.paired for model_pair in pairs):
        yield from ctx.teach("compare.tests.teach_paired")
    yield paragraph(*_opening_sentences(ctx, comparison, pairs))
    if differing:
        if not by_folds:
            yield from _differences_table(ctx, comparison, differing[0])
        if not is_tabled:
            yield from _interval_tests(ctx, comparison, differing)
        for test in named:
            yield from test(ctx, comparison, differing)
        yield from _all_pairs_subsection(ctx, comparison, judged)


def _opening_sentences(ctx: Context, comparison: Comparison, pairs: Sequence[ModelPair]) -> Iterator[Text]:
    yield tagged("reading_aids", ctx.t("compare.tests.purpose"))
    if comparison.candidates:
        words = "chosen"
        if comparison.experiment:
            words = "chosen_runs" if len(comparison.experiment.factors) > 1 else "chosen_sweep"
        yield ctx.t(f"compare.tests.{words}", count=len(pairs))
    if note := holm_note(ctx, comparison):
        yield note if comparison.candidates else tagged("narrative", note)
    if pairs[0].pair.identical:
        yield ctx.t("compare.tests.identical", **pairs[0].names(ctx))


def _differences_table(ctx: Context, comparison: Comparison, model_pair: ModelPair) -> Iterator[Block]:
    differences, names = model_pair.differences, model_pair.names(ctx)
    keys = [key for key in shown_keys(ctx, comparison) if key in differences]
    clear = [key for key in keys if is_clear(ctx, differences[key])]
    bounded = [key for key in keys if ctx.shows(differences[key])]
    kind = f"{none_some_or_all(len(clear), len(bounded))}_clear"
    if bounded != keys and kind != "some_clear":  # "every interval" would seem to speak of every metric
        kind += "_named"
    metrics = {
        "metrics": ctx.names(clear or bounded),
        "others": ctx.names(key for key in bounded if key not in clear),
    }
    yield paragraph(
        ctx.t(
            f"compare.tests.{'paired' if model_pair.pair.paired else 'unpaired'}",
            table=ref("differences"),
            **names,
        ),
        ctx.t(f"compare.tests.{kind}", **metrics) if bounded else None,
        ctx.t("compare.tests.pooled") if model_pair.pair.corrected_t else None,
    )
    rows: list[Line] = [
        [
            ctx.symbol(key),
            *(ctx.cell(key, model.metrics[key]) for model in model_pair.models),
            *difference_cells(ctx, key, differences[key]),
        ]
        for key in keys
    ]
    heads = "metric", *model_pair.heads(ctx), "compare.heads.difference", "interval"
    notes = [ctx.t("compare.tests.note_points")] if any(METRICS[key].percent for key in keys) else []
    notes += [ctx.t("compare.tests.note_rounding"), ctx.t("compare.tests.note_bold")]
    yield ctx.table("differences", ctx.t("compare.tests.caption", **names), heads, rows, *notes)


def _interval_tests(ctx: Context, comparison: Comparison, pairs: Sequence[ModelPair]) -> Iterator[Block]:
    """Yields the tests that have no name of their own, each read out for the best pair that it decides."""
    key, metric = comparison.metric, ctx.name(comparison.metric)
    for test in ("paired_interval", "unpaired_interval"):
        decided = [
            (model_pair, ruling)
            for model_pair in pairs
            if (ruling := model_pair.verdict(ctx)) and ruling.test == test
        ]
        if not decided:
            continue
        model_pair, verdict = decided[0]
        estimate, unit = model_pair.differences[key], difference(key)
        gap, interval = ctx.amount(unit, estimate.value), ctx.interval(unit, estimate)
        is_resampled = estimate.method == "paired_resampled"
        yield ctx.heading(test.replace("_", "-"), f"compare.{test}.heading", 2)
        yield from ctx.teach("plugins.paired_teach" if is_resampled else f"compare.{test}.teach", "brief")
        yield paragraph(
            ctx.t("compare.tests.gap", metric=metric, gap=gap, interval=interval, **model_pair.names(ctx)),
            named_tests.reading(ctx, comparison, metric, model_pair, test, verdict.p, verdict.p_holm),
        )


def _all_pairs_subsection(
    ctx: Context, comparison: Comparison, pairs: Sequence[ModelPair]
) -> Iterator[Block]:
    if len(pairs) < 2:
        return
    key, metric = comparison.metric, ctx.name(comparison.metric)
    differing = sum(model_pair.shown for model_pair in pairs)
    kind = none_some_or_all(differing, len(pairs))
    yield from ctx.topic("pairs", "compare.pairs", 2)
    yield paragraph(
        ctx.t("compare.pairs.intro", table=ref("all-pairs"), metric=metric, tests=_tests_used(ctx, pairs)),
        ctx.t(f"compare.pairs.{kind}", differing=differing, count=len(pairs)),
        _differing_pairs(ctx, pairs),
    )

    def cells(model_pair: ModelPair) -> list[Cell]:
        if model_pair.pair.identical:
            return [Cell(ctx.t("compare.verdicts.identical")), Cell(), *[ctx.cell(P_VALUE, None)] * 2]
        verdict = model_pair.pair.verdict
        assert verdict
        return [
            *ctx.cells(difference(key), model_pair.tested(key), bold=model_pair.shown),
            *(ctx.p_cell(p, verdict.test) for p in (verdict.p, verdict.p_holm)),
        ]

    caption = ctx.t("compare.pairs.caption", metric=metric)
    heads: Heads = difference_head(ctx, key), "interval", *p_heads(ctx, comparison)
    folded = (
        ctx.t("compare.pairs.note_folds")
        if any(model_pair.pair.corrected_t for model_pair in pairs)
        else None
    )
    yield pairs_table(ctx, "all-pairs", caption, pairs, heads, cells, ctx.t("compare.pairs.note"), folded)
    if not in_print(ctx):
        yield from _forest_plot(
            ctx, key, [model_pair for model_pair in pairs if model_pair.first == pairs[0].first]
        )


def _tests_used(ctx: Context, pairs: Sequence[ModelPair]) -> Text:
    """Names the tests behind the verdicts, and says which pairs have the unpaired one if only some do."""
    verdicts = (model_pair.pair.verdict for model_pair in pairs)
    names = {verdict.test: ctx.t(f"compare.test_names.{verdict.test}") for verdict in verdicts if verdict}
    if len(names) > 1 and (unpaired := names.pop("unpaired_interval", None)):
        return ctx.t("compare.pairs.either", paired=ctx.t.listing(list(names.values())), unpaired=unpaired)
    return ctx.t.listing(list(names.values()))


def _differing_pairs(ctx: Context, pairs: Sequence[ModelPair]) -> Text | None:
    """Names the pairs that differ, if only a few do."""
    shown = [model_pair for model_pair in pairs if model_pair.shown]
    if not 0 < len(shown) <= _MOST_NAMED_PAIRS or len(shown) == len(pairs):
        return None
    named = [ctx.t("compare.pairs.pair", **model_pair.names(ctx)) for model_pair in shown]
    return ctx.t("compare.pairs.which", pairs=ctx.t.listing(named), count=len(named))


def _forest_plot(ctx: Context, key: str, rivals: Sequence[ModelPair]) -> Iterator[Block]:
    model, metric = ctx.quoted(rivals[0].first), ctx.name(key)
    gaps = [model_pair.tested(key) for model_pair in rivals]
    clear = sum(is_clear(ctx, gap) for gap in gaps)
    kind = none_some_or_all(clear, len(gaps))
    yield paragraph(
        ctx.t("compare.pairs.chart", figure=ref("lead-intervals"), model=model, others=len(gaps)),
        ctx.t(f"compare.pairs.clear_{kind}", count=clear, others=len(gaps)),
        ctx.t("compare.pairs.uncorrected")
        if clear > sum(model_pair.shown for model_pair in rivals)
        else None,
    )
    panel = interval_panel(key, ctx.t("compare.pairs.axis", model=model), gaps, 0)
    forest = Forest([model_pair.second for model_pair in rivals], [panel])
    yield ctx.figure("lead-intervals", "compare.pairs.chart", forest, model=model, metric=metric)
