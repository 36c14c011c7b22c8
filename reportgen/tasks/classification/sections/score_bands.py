"""A score that is no probability: the observed rate in each of its bands, group by group."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from reportgen.charts.specs import Axis, Panel, Plot, Series
from reportgen.document.context import Context, known, paragraph
from reportgen.document.model.blocks import Block, Cell, Figure, Table
from reportgen.document.parts.groups.grouping import Grouping
from reportgen.document.parts.pairs.model_pair import in_parts
from reportgen.language.rich import Text, ref
from reportgen.language.values import PERCENT, THRESHOLD
from reportgen.tasks.classification.parts.classes import rates_note
from reportgen.tasks.classification.parts.scale import file_score, worded
from reportgen.tasks.classification.results.evaluation import Classification
from reportgen.tasks.classification.results.thresholds import BandRate

_MOST_GROUPS = 6
_GROUPS_IN_A_TABLE = 3

Rates = Sequence[BandRate | None]


def rates_by_band(ctx: Context, evaluation: Classification, grouping: Grouping) -> Iterator[Block]:
    thresholds = evaluation.thresholds
    if thresholds is None or thresholds.bands is None:
        return
    stored = thresholds.bands.groups.get(grouping.column, {})
    with_rates = [name for name in stored if name in grouping.members and any(stored[name])]
    if len(with_rates) < 2 or len(thresholds.bands.lowest_scores) < 2:
        return
    shown = ctx.at_most(with_rates, _MOST_GROUPS)
    scores = [file_score(evaluation, score) for score in thresholds.bands.lowest_scores]
    score_head = ctx.t(worded(evaluation, "audit.gains.heads.lowest"))
    tables = [
        _rates_table(
            ctx,
            grouping,
            f"{grouping.key}-bands-{number}",
            score_head,
            scores,
            {name: stored[name] for name in names},
        )
        for number, names in enumerate(in_parts(ctx, shown, _GROUPS_IN_A_TABLE), 1)
    ]
    # A small group's rates would only scatter the chart.
    drawn = {name: stored[name] for name in shown[:_MOST_GROUPS] if name not in grouping.small}
    figures = [_rates_figure(ctx, grouping, score_head, scores, drawn)] if len(drawn) > 1 else []
    yield paragraph(
        ctx.t("audit.bands.intro", tables=ctx.refs(tables), label=ctx.quoted(thresholds.label)),
        *(ctx.t("audit.bands.chart", figure=ref(figure.key)) for figure in figures),
        ctx.cut("audit.bands.cut", shown, grouping.members),
    )
    yield from tables
    yield from figures


def _rates_table(
    ctx: Context,
    grouping: Grouping,
    key: str,
    score_head: Text,
    scores: Sequence[float],
    groups: Mapping[str, Rates],
) -> Table:
    def cells(band: BandRate | None) -> list[Cell]:
        if band is None:
            return [ctx.count_cell(None), ctx.share_cell(None)]
        return [ctx.count_cell(band.rows), ctx.cell(PERCENT, band.rate, interval=True)]

    rows = [
        [ctx.cell(THRESHOLD, score), *(cell for rates in groups.values() for cell in cells(rates[place]))]
        for place, score in enumerate(scores)
    ]
    heads = [score_head, *("rows", "audit.grades.observed") * len(groups)]
    names = ctx.t.listing([*map(grouping.named, groups)])
    has_gaps = not all(band for rates in groups.values() for band in rates)
    table = ctx.table(
        key,
        ctx.t("audit.bands.caption", groups=names),
        heads,
        rows,
        ctx.t("report.metrics.others_note"),
        rates_note(ctx, grouping.whole),
        ctx.t("audit.bands.note_gaps") if has_gaps else None,
    )
    over = [Cell(), *(Cell(grouping.label(name), span=2) for name in groups)]
    return replace(table, header=[over, *table.header])


def _rates_figure(
    ctx: Context, grouping: Grouping, score_head: Text, scores: Sequence[float], groups: Mapping[str, Rates]
) -> Figure:
    series = []
    for tone, (name, rates) in enumerate(groups.items()):
        points = {place: known(band.rate.value) for place, band in enumerate(rates) if band}
        series.append(Series("joined", list(points), list(points.values()), str(grouping.label(name)), tone))
    across = Axis(str(score_head), ticks=[ctx.value(THRESHOLD, score) for score in scores])
    panel = Panel(across, Axis(ctx.t.plain("audit.grades.observed"), percent=True), series)
    column = ctx.quoted(grouping.column)
    return ctx.figure(f"{grouping.key}-bands-chart", "audit.bands.chart", Plot([panel]), column=column)
