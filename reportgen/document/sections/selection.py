"""How often each group is given the positive prediction: selection rate and impact ratio."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from reportgen.document.context import Context, paragraph
from reportgen.document.model.blocks import Block, Formula, Table
from reportgen.document.parts.classes import total
from reportgen.document.sections.grouping import Grouping
from reportgen.document.sections.workings import decimal_cell, in_numbers, in_words, interval_of
from reportgen.results.base import Estimate
from reportgen.tasks.expression import Expression
from reportgen.text.rich import joined, literal, ref

_RATIO = Expression("own_rate / reference_rate")


def blocks(ctx: Context, grouping: Grouping, names: Sequence[str], *, with_formula: bool) -> Iterator[Block]:
    label, disparity = grouping.whole.positive or "", grouping.disparity
    gap, reference = disparity.gaps.get("selection_rate"), disparity.reference
    ratio = disparity.groups[gap.lowest].impact_ratio if gap and gap.difference.value else None
    intro = ctx.t("audit.selection.intro", table=ref(f"{grouping.key}-selection"), label=ctx.quoted(label))
    table = _table(ctx, grouping, names, label)
    if gap is None or reference is None or ratio is None or ratio.value is None:
        yield from (paragraph(intro), table)
        return
    low, high = (
        grouping.members[name].metrics["selection_rate"].value or 0.0 for name in (gap.lowest, reference)
    )
    write, lowest = ctx.numbers.decimal, grouping.named(gap.lowest)
    estimate = ctx.t("report.estimate", value=write(ratio.value), interval=interval_of(ctx, ratio, write))
    result = ctx.t(
        "audit.selection.reading",
        reference=grouping.named(reference),
        lowest=lowest,
        high=high,
        low=low,
        estimate=estimate,
    )
    picked = ctx.t("audit.selection.picked") if len(grouping.members) > 2 else None
    yield from (paragraph(intro, result, picked), table)
    if with_formula:
        values = {"own_rate": low, "reference_rate": high}
        yield ctx.say("audit.selection.worked", formula=ref("formula-impact"), group=lowest)
        yield Formula([in_words(ctx, "impact_ratio", _RATIO)], "formula-impact")
        yield Formula([in_numbers(ctx, "impact_ratio", _RATIO, values, ratio.value, write)])


def _table(ctx: Context, grouping: Grouping, names: Sequence[str], label: str) -> Table:
    reference = grouping.disparity.reference
    rows = []
    for name in names:
        group = grouping.members[name]
        result, rate = group.per_class[label], group.metrics["selection_rate"]
        ratio = grouping.disparity.groups[name].impact_ratio or Estimate(None)
        detail = (
            ctx.t.plain("audit.selection.reference")
            if name == reference
            else interval_of(ctx, ratio, ctx.numbers.decimal)
        )
        base_rate = ctx.numbers.percent(result.support / total(group)) if result.support else ""
        rows.append(
            [
                grouping.cell(name),
                replace(ctx.count_cell(result.support), beneath=literal(base_rate)),
                ctx.count_cell((result.fp or 0) + (result.tn or 0)),
                ctx.count_cell((result.tp or 0) + (result.fp or 0)),
                ctx.cell("selection_rate", rate, interval=True),
                decimal_cell(ctx, ratio.value, detail),
            ]
        )
    columns = (f"audit.selection.{name}" for name in ("positives", "negatives", "selected", "rate", "ratio"))
    header = ctx.heads("audit.groups.group", *columns)
    notes = [ctx.t("audit.selection.note", label=ctx.quoted(label))]
    if reference is not None:
        among_large = grouping.small and not grouping.disparity.groups[reference].small
        notes.append(ctx.t("audit.selection.note_large" if among_large else "audit.selection.note_reference"))
    caption = ctx.t("audit.selection.caption", column=ctx.quoted(grouping.column))
    return Table(f"{grouping.key}-selection", caption, [header], rows, "lrrrrr", note=joined(notes))
