"""Where the model fails: the slices that a search of the other columns found."""

from collections.abc import Iterator, Sequence

from reportgen.charts.specs import Axis, Forest, Intervals
from reportgen.document.context import Context, paragraph, point, text_cell
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block, Bullets, Cell, Figure, Prose, Table
from reportgen.document.selecting import tagged
from reportgen.language.rich import Text, joined, ref
from reportgen.language.slices import conditions_in_words
from reportgen.language.values import PERCENT
from reportgen.results.evaluation import Evaluation
from reportgen.results.slices import Slice, SliceSearch


@section("slices", Evaluation)
def write(ctx: Context, evaluation: Evaluation) -> Iterator[Block]:
    search, slices = evaluation.slice_search, evaluation.slices
    if search is None:
        return
    words = "slices.classes" if search.large_error is None else "slices.quantities"
    words = "rows.slices" if search.metric else words
    yield from ctx.topic("slices", "slices.section")
    dropped = ctx.t(
        "slices.section.dropped", columns=ctx.quoted_list(search.dropped), count=len(search.dropped)
    )
    if not search.columns:
        yield paragraph(ctx.t("slices.section.no_columns"), dropped if search.dropped else None)
        return
    yield paragraph(
        ctx.t("slices.section.searched", count=len(search.columns), columns=ctx.quoted_list(search.columns)),
        dropped if search.dropped else None,
        _failure_definition(ctx, words, search),
        _outcome_sentence(ctx, words, search, slices),
    )
    if not slices:
        return
    yield Bullets(
        [_slice_description(ctx, words, number, weak_slice) for number, weak_slice in enumerate(slices, 1)]
    )
    yield ctx.say("slices.section.shown", table=ref("slice-rates"))
    yield tagged("details", _slices_table(ctx, words, slices, weighted=evaluation.total_weight is not None))
    chart = tagged("details", _forest_plot(ctx, words, search, slices))
    yield ctx.say("slices.section.drawn", figure=ref(chart.key))
    yield chart if len(slices) > 1 else tagged("run_notes", chart)
    yield tagged(
        "details", Prose(ctx.t("slices.section.caution"), "body" if ctx.keeps("narrative") else "note")
    )


def _failure_definition(ctx: Context, words: str, search: SliceSearch) -> Text:
    """Returns which rows count as failures, and how many do."""
    if search.metric:
        worst_from = ctx.amount(search.metric, search.worst_from)
        sentence = "alike" if search.worst_from is None else "meaning"
        return ctx.t(
            f"{words}.{sentence}", metric=ctx.name(search.metric), limit=worst_from, rate=search.rate
        )
    limit, scaling = search.large_error, search.scaling
    if limit is None or scaling is None:
        return ctx.t(f"{words}.meaning", rate=search.rate, limit=limit)
    doubled = limit * 2**scaling.exponent
    return ctx.t(f"{words}.scaled", rate=search.rate, limit=limit, size=scaling.size, doubled=doubled)


def _outcome_sentence(ctx: Context, words: str, search: SliceSearch, slices: Sequence[Slice]) -> Text:
    if slices:
        return ctx.t("slices.section.found", count=len(slices))
    if search.rate == 0:
        return ctx.t("slices.section.nothing_fails")
    power = "too_few" if search.detectable is None else "detectable"
    sizes = {"rows": search.rows, "detectable": search.detectable}
    return joined(
        [ctx.t("slices.section.none"), ctx.t(f"slices.section.{power}", rate=ctx.t(f"{words}.rate"), **sizes)]
    )


def _slice_description(ctx: Context, words: str, number: int, weak_slice: Slice) -> Text:
    figures = {
        "n": weak_slice.n,
        "rate": weak_slice.failures / weak_slice.n,
        "rest": weak_slice.rest,
        "share": weak_slice.share,
    }
    key = f"{words}.{'slice' if weak_slice.within is None else 'slice_within'}"
    sentences = [ctx.t(key, number=number, conditions=conditions_in_words(ctx.t, weak_slice), **figures)]
    if weak_slice.wapes:
        sentences.append(
            ctx.t("slices.quantities.wapes", inside=weak_slice.wapes[0], outside=weak_slice.wapes[1])
        )
    elif weak_slice.mean_errors:
        sentences.append(
            ctx.t(
                "slices.quantities.means", inside=weak_slice.mean_errors[0], outside=weak_slice.mean_errors[1]
            )
        )
    if mix := weak_slice.commonest:
        kind = mix.answer
        if mix.truth is not None:
            kind = "taken_for" if mix.answer else "unanswered"
        extent = "all" if mix.rows == weak_slice.failures else "some"
        count = ctx.t(f"slices.commonest.{extent}", rows=mix.rows, failures=weak_slice.failures)
        sentences.append(ctx.t(f"slices.commonest.{kind}", truth=mix.truth, answer=mix.answer, count=count))
    return joined(sentences)


def _slices_table(ctx: Context, words: str, slices: Sequence[Slice], *, weighted: bool) -> Table:
    def row(number: int, weak_slice: Slice) -> Iterator[Cell]:
        yield text_cell(ctx.t("slices.section.name", number=number))
        yield from map(ctx.count_cell, (weak_slice.n, weak_slice.failures))
        yield ctx.cell(PERCENT, weak_slice.rate, interval=True)
        yield from map(ctx.share_cell, (weak_slice.rest, weak_slice.share))

    heads = (
        "slices.section.slice",
        "rows",
        f"{words}.failures",
        f"{words}.rate_head",
        "slices.section.rest",
        f"{words}.share",
    )
    rows = [list(row(number, weak_slice)) for number, weak_slice in enumerate(slices, 1)]
    notes = (
        ctx.t("slices.section.intervals"),
        ctx.t("slices.section.within")
        if any(weak_slice.within is not None for weak_slice in slices)
        else None,
        ctx.t("slices.section.overlap") if len(slices) > 1 else None,
        ctx.t("slices.section.unweighted") if weighted else None,
    )
    return ctx.table("slice-rates", "slices.section.caption", heads, rows, *notes)


def _forest_plot(ctx: Context, words: str, search: SliceSearch, slices: Sequence[Slice]) -> Figure:
    labels = [ctx.t.plain("slices.section.name", number=number) for number in range(1, len(slices) + 1)]
    axis = Axis(ctx.t.plain(f"{words}.rate_head"), (0, 1), percent=True)
    chart = Forest(labels, [Intervals(axis, [point(weak_slice.rate) for weak_slice in slices], search.rate)])
    return ctx.figure(
        "slice-chart", "slices.section.chart", chart, rate=ctx.t(f"{words}.rate"), count=len(slices)
    )
