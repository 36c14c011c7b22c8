"""The results of each group of one column: a table, a chart, and the gaps."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from reportgen.charts.specs import Forest
from reportgen.document.context import Context, paragraph
from reportgen.document.model.blocks import Block, Cell, Table
from reportgen.document.parts.charts import interval_panel
from reportgen.document.parts.groups.gaps import extremes, gap_blocks, metric_head
from reportgen.document.parts.groups.grouping import Grouping
from reportgen.document.profiles import UNLIMITED
from reportgen.language.rich import Text, joined, ref
from reportgen.results.evaluation import Evaluation
from reportgen.results.groups import GroupStanding

_MOST_CHART_ROWS = 30
_MOST_NAMED = 4


def group_results(
    ctx: Context, grouping: Grouping, keys: Sequence[str], drawn: Sequence[str], *notes: Text | None
) -> Iterator[Block]:
    """Yields one column's subsection: a table of `keys` with `notes`, a chart of `drawn`, and gaps."""
    yield ctx.heading(grouping.key, "audit.groups.column_heading", 2, column=ctx.quoted(grouping.column))
    yield _introduction(ctx, grouping)
    yield ctx.narrowed(_groups_table(ctx, grouping, keys, notes))
    if grouping.gaps:
        yield from _forest_plot(ctx, grouping, drawn)
        yield from gap_blocks(ctx, grouping)


def marked(cell: Cell, worse: bool) -> Cell:
    """Returns the cell in bold and with a ‡, if its group is shown to do worse."""
    return replace(cell, text=joined(["‡", cell.text], "\u00a0")).bolded() if worse else cell


def _introduction(ctx: Context, grouping: Grouping) -> Block:
    members = grouping.members
    by_size = sorted(members, key=lambda name: members[name].n)
    smallest, largest = by_size[0], by_size[-1]
    if len(members) == 1:
        shape = "all_pooled" if members[smallest].pooled else "one"
    else:
        shape = "even" if members[smallest].n == members[largest].n else "uneven"
    return paragraph(
        ctx.t(
            f"audit.groups.{shape}",
            table=ref(f"{grouping.key}-metrics"),
            column=ctx.quoted(grouping.column),
            count=len(members),
            largest=grouping.named(largest),
            smallest=grouping.named(smallest),
            most=members[largest].n,
            fewest=members[smallest].n,
        ),
        ctx.t("audit.groups.has_empty", rows=members[""].n) if "" in members else None,
        *(
            ctx.t("audit.groups.has_pool", count=group.pooled, rows=group.n)
            for group in members.values()
            if group.pooled
        ),
        _small_groups_sentence(ctx, grouping) if grouping.small else None,
    )


def _small_groups_sentence(ctx: Context, grouping: Grouping) -> Text:
    small = grouping.small
    sentence = "audit.groups.small" if len(small) <= _MOST_NAMED else "audit.groups.many_small"
    return ctx.t(sentence, count=len(small), groups=ctx.t.listing([*map(grouping.named, small)]))


def _groups_table(
    ctx: Context, grouping: Grouping, keys: Sequence[str], notes: Sequence[Text | None]
) -> Table:
    # A page marks a small group's name; a spreadsheet has a column for it.
    flags = [] if ctx.room.paged else ["audit.groups.is_small"]

    def row(name: Text, group: Evaluation, standing: GroupStanding) -> list[Cell]:
        cells = [Cell(name), ctx.count_cell(group.n)]
        cells += (
            marked(ctx.cell(key, group.metrics.get(key), interval=True), key in standing.worse)
            for key in keys
        )
        return cells + [ctx.count_cell(int(standing.small)) for _ in flags]

    standings = grouping.disparity.groups
    rows = [row(grouping.label(name), grouping.members[name], standings[name]) for name in grouping.rows]
    undefined = any(cell.value is None for cells in rows for cell in cells[1:])
    return ctx.table(
        f"{grouping.key}-metrics",
        ctx.t("audit.groups.caption", column=ctx.quoted(grouping.column)),
        ("audit.groups.group", "rows", *(metric_head(ctx, key) for key in keys), *flags),
        rows,
        ctx.t("report.metrics.others_note"),
        *notes,
        ctx.t("audit.groups.note_worse") if any(key in keys for _, key in grouping.worse) else None,
        ctx.t("audit.groups.note_undefined") if undefined else None,
        ctx.cut("audit.groups.cut", rows, grouping.members),
        footer=[row(ctx.t("audit.groups.all"), grouping.whole, GroupStanding(small=False, gaps={}))],
    )


def _forest_plot(ctx: Context, grouping: Grouping, keys: Sequence[str]) -> Iterator[Block]:
    names, figure = grouping.shown(_MOST_CHART_ROWS), f"{grouping.key}-intervals"
    shown, whole = [grouping.members[name].metrics for name in names], grouping.whole.metrics
    panels = [
        interval_panel(key, metric_head(ctx, key), (metrics.get(key) for metrics in shown), whole[key].value)
        for key in keys
    ]
    yield paragraph(
        ctx.t("audit.groups.chart", figure=ref(figure)),
        ctx.cut("audit.groups.chart_cut", names, grouping.members),
        extremes(ctx, grouping),
    )
    forest = Forest([str(grouping.label(name, UNLIMITED)) for name in names], panels)
    words = {"column": ctx.quoted(grouping.column), "metrics": ctx.names(keys)}
    yield ctx.figure(figure, "audit.groups.chart", forest, count=len(names), **words)
