"""How far apart the groups of one column are, and which are worse by more than chance."""

from collections.abc import Iterator
from dataclasses import replace

from reportgen.document.context import Context, paragraph, text_cell
from reportgen.document.model.blocks import Block, Cell, Table
from reportgen.document.sections.grouping import Grouping
from reportgen.results.base import Estimate
from reportgen.tasks.registry import METRICS
from reportgen.text.rich import Text, joined, literal, ref
from reportgen.text.terms import difference

_MOST_WORSE_ROWS = 20
_READ_OUT = ("recall", "fpr")


def heading(ctx: Context, key: str) -> Text:
    """Writing on group differences knows recall as the true positive rate."""
    return ctx.t("audit.groups.tpr") if key == "recall" else ctx.symbol(key)


def extremes(ctx: Context, grouping: Grouping) -> Text:
    """The two ends of each error rate, or else of the one metric that is compared."""
    found = grouping.disparity.gaps
    sentences = []
    for key in [key for key in _READ_OUT if key in found] or list(found)[:1]:
        gap = found[key]
        low, high = (grouping.members[name].metrics[key].value for name in (gap.lowest, gap.highest))
        sentences.append(
            ctx.t(
                "audit.gaps.level" if low == high else "audit.gaps.range",
                metric=ctx.name(key),
                low=ctx.value(key, low),
                high=ctx.value(key, high),
                lowest=grouping.named(gap.lowest),
                highest=grouping.named(gap.highest),
            )
        )
    if _small_left_out(grouping):
        sentences.append(ctx.t("audit.gaps.without_small"))
    return joined(sentences)


def blocks(ctx: Context, grouping: Grouping) -> Iterator[Block]:
    found, table = grouping.disparity.gaps, ref(f"{grouping.key}-gaps")
    clear = [ctx.name(key) for key, gap in found.items() if (gap.difference.low or 0) > 0]
    verdict = "none_clear" if not clear else "all_clear" if len(clear) == len(found) > 1 else "some_clear"
    yield paragraph(
        ctx.t("audit.gaps.intro", table=table), ctx.t(f"audit.gaps.{verdict}", metrics=ctx.t.listing(clear))
    )
    yield _widest(ctx, grouping)
    if worse := grouping.worse:
        groups = ctx.t.listing([*map(grouping.named, dict.fromkeys(name for name, _ in worse))])
        yield ctx.say("audit.gaps.worse", table=ref(f"{grouping.key}-worse"), groups=groups)
        yield _worse(ctx, grouping)
    else:
        yield ctx.say("audit.gaps.none_worse")


def _small_left_out(grouping: Grouping) -> bool:
    return 0 < len(grouping.small) <= len(grouping.members) - 2


def _gap_cells(grouping: Grouping, key: str, gap: Estimate, *, signed: bool = False) -> list[Cell]:
    low, high = (grouping.difference(key, limit, signed=True) for limit in (gap.low, gap.high))
    return [
        grouping.ctx.cell(difference(key, signed=signed), gap),
        text_cell(grouping.ctx.numbers.span(low, high)),
    ]


def _unit(ctx: Context, grouping: Grouping) -> str:
    in_points = all(METRICS[key].percent for key in grouping.disparity.gaps)
    return "audit.gaps.points" if in_points else "audit.gaps.gap"


def _widest(ctx: Context, grouping: Grouping) -> Table:
    rows = []
    for key, gap in grouping.disparity.gaps.items():
        row = [Cell(heading(ctx, key))]
        for name in (gap.highest, gap.lowest):
            value = ctx.value(key, grouping.members[name].metrics[key].value)
            row.append(replace(grouping.cell(name), beneath=literal(value)))
        rows.append(row + _gap_cells(grouping, key, gap.difference))
    header = ctx.heads("metric", "audit.gaps.highest", "audit.gaps.lowest", _unit(ctx, grouping), "interval")
    notes = [ctx.t("audit.gaps.note" if len(grouping.members) > 2 else "audit.gaps.note_two")]
    notes += [ctx.t("audit.gaps.without_small")] * _small_left_out(grouping)
    caption = ctx.t("audit.gaps.caption", column=ctx.quoted(grouping.column))
    return Table(f"{grouping.key}-gaps", caption, [header], rows, "lllrr", note=joined(notes))


def _worse(ctx: Context, grouping: Grouping) -> Table:
    worse = grouping.worse
    rows = [
        [
            grouping.cell(name),
            Cell(heading(ctx, key)),
            ctx.cell(key, grouping.members[name].metrics[key]),
            *_gap_cells(grouping, key, grouping.disparity.groups[name].gaps[key], signed=True),
        ]
        for name, key in ctx.at_most(worse, _MOST_WORSE_ROWS)
    ]
    header = ctx.heads("audit.groups.group", "metric", "value", _unit(ctx, grouping), "interval")
    notes = [ctx.t("audit.gaps.worse_note")]
    if len(rows) < len(worse):
        notes.append(ctx.t("audit.gaps.worse_cut", shown=len(rows), count=len(worse)))
    caption = ctx.t("audit.gaps.worse_caption", column=ctx.quoted(grouping.column))
    return Table(f"{grouping.key}-worse", caption, [header], rows, "llrrr", note=joined(notes))
