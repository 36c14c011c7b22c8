"""Results for the groups of each `--by` column, and how often each gets the positive prediction."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from reportgen.document.context import Context, paragraph
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block, Cell, Table
from reportgen.document.parts import examples
from reportgen.document.parts.classes import total
from reportgen.document.parts.formulas import Derived
from reportgen.document.parts.groups.grouping import Grouping
from reportgen.document.parts.groups.results import group_results
from reportgen.results.classification import Classification
from reportgen.tasks.expression import Expression
from reportgen.text.rich import Text, ref
from reportgen.text.values import COUNT, DECIMAL, PERCENT

_COLUMNS = {
    "positive": ("accuracy", "recall", "fpr", "precision", "f1", "roc_auc"),
    "classes": ("accuracy", "balanced_accuracy", "f1_macro", "roc_auc", "roc_auc_macro"),
    "multilabel": ("accuracy", "f1_micro", "f1_macro", "hamming_loss", "roc_auc_macro"),
    "scores": ("roc_auc", "average_precision", "roc_auc_macro", "average_precision_macro"),
}
_RATES = ("own_rate", "reference_rate")
_IMPACT = Derived("impact", "impact_ratio", Expression("own_rate / reference_rate"), DECIMAL, _RATES)


@section("groups", Classification)
def write(ctx: Context, evaluation: Classification) -> Iterator[Block]:
    if not evaluation.groups:
        return
    selects = evaluation.shape == "positive"
    no_room = ["f1"] * ctx.room.paged + ["roc_auc"] * (selects and ctx.room.narrow)
    keys = [key for key in _COLUMNS[evaluation.shape] if key in evaluation.metrics and key not in no_room]
    binary = evaluation.positive is not None and len(evaluation.classes) == 2
    yield from ctx.topic("groups", "audit.groups")
    if selects:
        yield from ctx.teach("audit.groups.teach_rates")
        yield from ctx.teach("audit.selection.teach")
    yield from ctx.teach("audit.groups.misleads_rates" if selects else "audit.groups.misleads")
    for number, column in enumerate(evaluation.groups, 1):
        grouping = Grouping(ctx, f"groups-{number}", column, evaluation)
        notes = [ctx.t("audit.groups.note_denominators", table=ref(f"{grouping.key}-selection"))] * selects
        if grouping.small:
            notes.append(ctx.t("audit.groups.note_small_binary" if binary else "audit.groups.note_small"))
        yield from group_results(ctx, grouping, keys, keys[1:4] if selects else keys[:3], *notes)
        if selects and evaluation.positive is not None:
            yield from _selection(ctx, grouping, evaluation.groups[column], evaluation.positive, number == 1)


def _selection(
    ctx: Context, grouping: Grouping, members: Mapping[str, Classification], label: str, with_formula: bool
) -> Iterator[Block]:
    gap, reference = grouping.disparity.gaps.get("selection_rate"), grouping.disparity.reference
    ratio = grouping.disparity.groups[gap.lowest].impact_ratio if gap and gap.difference.value else None
    table = _selection_table(ctx, grouping, members, label)
    intro = ctx.t("audit.selection.intro", table=ref(table.key), label=ctx.quoted(label))
    if gap is None or reference is None or ratio is None or ratio.value is None:
        yield from (paragraph(intro), table)
        return
    low, high = (members[name].metrics["selection_rate"].value for name in (gap.lowest, reference))
    names = {"lowest": grouping.named(gap.lowest), "reference": grouping.named(reference)}
    result = ctx.t(
        "audit.selection.reading", high=high, low=low, estimate=ctx.estimate(DECIMAL, ratio), **names
    )
    yield paragraph(intro, result, ctx.t("audit.selection.picked") if len(members) > 2 else None)
    yield table
    if with_formula:
        values = {"own_rate": low, "reference_rate": high}
        yield from _IMPACT.calculation(
            ctx, "audit.selection.worked", values, ratio.value, group=names["lowest"]
        )


def _selection_table(
    ctx: Context, grouping: Grouping, members: Mapping[str, Classification], label: str
) -> Table:
    standings, reference = grouping.disparity.groups, grouping.disparity.reference

    def row(name: str) -> Iterator[Cell]:
        group, ratio = members[name], ctx.cell(DECIMAL, standings[name].impact_ratio, interval=True)
        support, own = group.per_class[label].support, examples.counts(group.per_class[label])
        yield Cell(grouping.label(name))
        yield Cell(
            ctx.number(COUNT, support), ctx.number(PERCENT, support / total(group)) if support else Text()
        )
        yield from map(ctx.count_cell, (own["fp"] + own["tn"], own["tp"] + own["fp"]))
        yield ctx.cell("selection_rate", group.metrics["selection_rate"], interval=True)
        yield replace(ratio, beneath=ctx.t("audit.selection.reference")) if name == reference else ratio

    columns = (f"audit.selection.{name}" for name in ("positives", "negatives", "selected", "rate", "ratio"))
    notes = [ctx.t("audit.selection.note", label=ctx.quoted(label))]
    if reference is not None:
        among_large = grouping.small and not standings[reference].small
        notes.append(ctx.t("audit.selection.note_large" if among_large else "audit.selection.note_reference"))
    caption = ctx.t("audit.selection.caption", column=ctx.quoted(grouping.column))
    heads = "audit.groups.group", *columns
    return ctx.table(f"{grouping.key}-selection", caption, heads, map(row, grouping.rows), *notes)
