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
    search, found = evaluation.slice_search, evaluation.slices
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
        _meaning(ctx, words, search),
        _outcome(ctx, words, search, found),
    )
    if not found:
        return
    yield Bullets([_sentence(ctx, words, number, own) for number, own in enumerate(found, 1)])
    yield ctx.say("slices.section.shown", table=ref("slice-rates"))
    yield tagged("details", _table(ctx, words, found, weighted=evaluation.total_weight is not None))
    chart = tagged("details", _figure(ctx, words, search, found))
    yield ctx.say("slices.section.drawn", figure=ref(chart.key))
    yield chart if len(found) > 1 else tagged("run_notes", chart)
    yield tagged(
        "details", Prose(ctx.t("slices.section.caution"), "body" if ctx.keeps("narrative") else "note")
    )


def _meaning(ctx: Context, words: str, search: SliceSearch) -> Text:
    """Which rows count as failures, and how many do."""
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


def _outcome(ctx: Context, words: str, search: SliceSearch, found: Sequence[Slice]) -> Text:
    if found:
        return ctx.t("slices.section.found", count=len(found))
    if search.rate == 0:
        return ctx.t("slices.section.nothing_fails")
    worth = "too_few" if search.detectable is None else "detectable"
    sizes = {"rows": search.rows, "detectable": search.detectable}
    return joined(
        [ctx.t("slices.section.none"), ctx.t(f"slices.section.{worth}", rate=ctx.t(f"{words}.rate"), **sizes)]
    )


def _sentence(ctx: Context, words: str, number: int, found: Slice) -> Text:
    figures = {"n": found.n, "rate": found.failures / found.n, "rest": found.rest, "share": found.share}
    key = f"{words}.{'slice' if found.within is None else 'slice_within'}"
    said = [ctx.t(key, number=number, conditions=conditions_in_words(ctx.t, found), **figures)]
    if found.wapes:
        said.append(ctx.t("slices.quantities.wapes", inside=found.wapes[0], outside=found.wapes[1]))
    elif found.mean_errors:
        said.append(
            ctx.t("slices.quantities.means", inside=found.mean_errors[0], outside=found.mean_errors[1])
        )
    if mix := found.commonest:
        kind = mix.answer
        if mix.truth is not None:
            kind = "taken_for" if mix.answer else "unanswered"
        extent = "all" if mix.rows == found.failures else "some"
        count = ctx.t(f"slices.commonest.{extent}", rows=mix.rows, failures=found.failures)
        said.append(ctx.t(f"slices.commonest.{kind}", truth=mix.truth, answer=mix.answer, count=count))
    return joined(said)


def _table(ctx: Context, words: str, found: Sequence[Slice], *, weighted: bool) -> Table:
    def row(number: int, own: Slice) -> Iterator[Cell]:
        yield text_cell(ctx.t("slices.section.name", number=number))
        yield from map(ctx.count_cell, (own.n, own.failures))
        yield ctx.cell(PERCENT, own.rate, interval=True)
        yield from map(ctx.share_cell, (own.rest, own.share))

    heads = (
        "slices.section.slice",
        "rows",
        f"{words}.failures",
        f"{words}.rate_head",
        "slices.section.rest",
        f"{words}.share",
    )
    rows = [list(row(number, own)) for number, own in enumerate(found, 1)]
    notes = (
        ctx.t("slices.section.intervals"),
        ctx.t("slices.section.within") if any(own.within is not None for own in found) else None,
        ctx.t("slices.section.overlap") if len(found) > 1 else None,
        ctx.t("slices.section.unweighted") if weighted else None,
    )
    return ctx.table("slice-rates", "slices.section.caption", heads, rows, *notes)


def _figure(ctx: Context, words: str, search: SliceSearch, found: Sequence[Slice]) -> Figure:
    labels = [ctx.t.plain("slices.section.name", number=number) for number in range(1, len(found) + 1)]
    axis = Axis(ctx.t.plain(f"{words}.rate_head"), (0, 1), percent=True)
    chart = Forest(labels, [Intervals(axis, [point(own.rate) for own in found], search.rate)])
    return ctx.figure(
        "slice-chart", "slices.section.chart", chart, rate=ctx.t(f"{words}.rate"), count=len(found)
    )
