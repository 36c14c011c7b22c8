"""How often each group is given the positive prediction: selection rate and impact ratio."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from reportgen.document.blocks import Block, Cell, Formula, Table
from reportgen.document.classes import total
from reportgen.document.context import Context, paragraph
from reportgen.document.sections.grouping import Grouping
from reportgen.document.sections.workings import decimal_cell, in_numbers, in_words, interval_of
from reportgen.metrics.expression import Expression
from reportgen.results.base import Estimate
from reportgen.results.evaluation import Evaluation
from reportgen.text.rich import joined, ref

_RATIO = Expression("own_rate / reference_rate")
_RATIO_IN_COUNTS = Expression("(selected / rows) / (reference_selected / reference_rows)")


def blocks(ctx: Context, grouping: Grouping, names: Sequence[str], *, with_formula: bool) -> Iterator[Block]:
    label, reference = grouping.whole.positive or "", grouping.disparity.reference
    gap = grouping.disparity.gaps.get("selection_rate")
    intro = ctx.t("audit.selection.intro", table=ref(f"{grouping.key}-selection"), label=ctx.quoted(label))
    ratio = grouping.disparity.groups[gap.lowest].impact_ratio if gap else None
    if gap is None or reference in (None, gap.lowest) or ratio is None or ratio.value is None:
        yield paragraph(intro)
        yield _table(ctx, grouping, names, label)
        return
    assert reference is not None
    own, top = grouping.members[gap.lowest], grouping.members[reference]
    answer = ctx.numbers.decimal(ratio.value)
    result = ctx.t(
        "audit.selection.reading",
        reference=grouping.named(reference),
        lowest=grouping.named(gap.lowest),
        high=ctx.value("selection_rate", top.metrics["selection_rate"].value),
        low=ctx.value("selection_rate", own.metrics["selection_rate"].value),
        estimate=ctx.t(
            "report.estimate", value=answer, interval=interval_of(ctx, ratio, ctx.numbers.decimal)
        ),
    )
    yield paragraph(intro, result)
    yield _table(ctx, grouping, names, label)
    if with_formula:
        values = {"selected": _selected(own, label), "rows": total(own)}
        values |= {"reference_selected": _selected(top, label), "reference_rows": total(top)}
        yield ctx.say(
            "audit.selection.worked", formula=ref("formula-impact"), group=grouping.named(gap.lowest)
        )
        yield Formula([in_words(ctx, "impact_ratio", _RATIO)], "formula-impact")
        yield Formula(
            [in_numbers(ctx, "impact_ratio", _RATIO_IN_COUNTS, ratio.value, ctx.numbers.decimal, **values)]
        )


def _selected(group: Evaluation, label: str) -> float:
    result = group.per_class[label]
    return (result.tp or 0) + (result.fp or 0)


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
        base_rate = ctx.numbers.percent(result.support / total(group))
        rows.append(
            [
                grouping.cell(name),
                replace(ctx.count_cell(result.support), detail=base_rate),
                ctx.count_cell((result.fp or 0) + (result.tn or 0)),
                ctx.count_cell(_selected(group, label)),
                ctx.cell("selection_rate", rate, interval=True),
                decimal_cell(ctx, ratio.value, detail),
            ]
        )
    columns = (f"audit.selection.{name}" for name in ("positives", "negatives", "selected", "rate", "ratio"))
    header: list[Cell] = ctx.heads("audit.groups.group", *columns)
    notes = [ctx.t("audit.selection.note", label=ctx.quoted(label))]
    if reference is not None:
        among_large = grouping.small and not grouping.disparity.groups[reference].small
        notes.append(ctx.t("audit.selection.note_large" if among_large else "audit.selection.note_reference"))
    caption = ctx.t("audit.selection.caption", column=ctx.quoted(grouping.column))
    return Table(f"{grouping.key}-selection", caption, [header], rows, "lrrrrr", note=joined(notes))
