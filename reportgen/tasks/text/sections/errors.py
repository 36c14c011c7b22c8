"""How the rows' scores are spread, how they go with length, and which edits the answers need."""

from collections.abc import Iterator

from reportgen.charts.specs import Axis, Forest, Intervals, Panel, Plot, Series
from reportgen.document.context import Context, Line, paragraph, point
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block
from reportgen.document.selecting import tagged
from reportgen.language.rich import ref
from reportgen.stats.intervals import as_count
from reportgen.tasks.text.result import SCORE_BINS, LengthBand, Overview, TextEvaluation

_EDITS = ("substitutions", "deletions", "insertions")


@section("errors", TextEvaluation)
def write(ctx: Context, evaluation: TextEvaluation) -> Iterator[Block]:
    overview = evaluation.overview
    if overview is None:
        return
    yield from ctx.topic("errors", "text.spread")
    yield from _spread(ctx, overview)
    if overview.by_length:
        yield from tagged("details", _by_length(ctx, evaluation, overview))
    if any(overview.sums["cer"][:-1]):
        yield from tagged("details", _edits(ctx, overview))


def _spread(ctx: Context, overview: Overview) -> Iterator[Block]:
    """Yields the histogram of the rows' scores."""
    shares, metric = overview.histogram, ctx.name(overview.drawn)
    edges = [step / SCORE_BINS for step in range(SCORE_BINS + 1)]
    across = Axis(str(ctx.title(overview.drawn)), (0, 1), percent=True)
    up = Axis(ctx.t.plain("text.spread.share"), percent=True)
    yield ctx.say(
        "text.spread.shown", figure=ref("row-scores"), metric=metric, high=shares[-1], low=sum(shares[:5])
    )
    chart = Plot([Panel(across, up, [Series("histogram", edges, shares)])])
    yield ctx.figure("row-scores", "text.spread.chart", chart, metric=metric)


def _by_length(ctx: Context, evaluation: TextEvaluation, overview: Overview) -> Iterator[Block]:
    """Yields the chart of the mean score in each band of the references' length."""
    key, bands = overview.drawn, overview.by_length

    def label(band: LengthBand) -> str:
        ends = dict.fromkeys(map(ctx.numbers.exact, (band.shortest, band.longest)))
        return ctx.t.plain("text.length.band", span="–".join(ends), n=band.n)

    whole, points = evaluation.metrics[key].value, [point(band.score) for band in bands]
    are_alike = whole is not None and all(row and row[1] <= whole <= row[2] for row in points)
    yield paragraph(
        ctx.t(
            "text.length.shown",
            figure=ref("score-by-length"),
            metric=ctx.name(key),
            first=ctx.amount(key, bands[0].score.value),
            last=ctx.amount(key, bands[-1].score.value),
        ),
        ctx.t("text.length.alike") if are_alike and ctx.shows(bands[0].score) else None,
    )
    axis = Axis(str(ctx.title(key)), percent=True)
    panel = Intervals(axis, points, whole)
    chart = Forest(list(map(label, bands)), [panel])
    yield ctx.figure("score-by-length", "text.length.chart", chart, metric=ctx.name(key))


def _edits(ctx: Context, overview: Overview) -> Iterator[Block]:
    """Yields the table of substitutions, deletions and insertions."""
    keys = ["cer"] if overview.splits_characters else ["wer", "cer"]

    def row(name: str) -> Line:
        yield ctx.t(f"text.edits.{name}")
        for key in keys:
            *edits, length = overview.sums[key]
            count = sum(edits) if name == "total" else edits[_EDITS.index(name)]
            yield ctx.count_cell(as_count(count))
            yield ctx.share_cell(count / length if length else None)

    characters = overview.sums["cer"][:-1]
    commonest = _EDITS[characters.index(max(characters))]
    yield paragraph(
        ctx.t("text.edits.shown", table=ref("edits")),
        ctx.t(f"text.edits.most_{commonest}", count=max(characters), total=sum(characters)),
    )
    heads = ["text.edits.kind", *(f"text.edits.{key}_{part}" for key in keys for part in ("count", "share"))]
    yield ctx.table("edits", "text.edits.caption", heads, map(row, _EDITS), footer=[row("total")])
