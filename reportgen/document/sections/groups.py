"""Results for the groups of each `--by` column, and the gaps between them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from reportgen.charts.specs import Axis, Forest, Intervals
from reportgen.document.context import Context, paragraph, point
from reportgen.document.model.blocks import Block, Cell, Figure, Table
from reportgen.document.sections import gaps, selection
from reportgen.document.sections.grouping import Grouping
from reportgen.document.sections.workings import narrowed
from reportgen.results.classification import Classification
from reportgen.tasks.registry import METRICS
from reportgen.text.rich import Text, joined, literal, ref
from reportgen.text.terms import shortened

_MOST_ROWS, _CUT_TO = 60, 30
_MOST_CHART_ROWS = 30
_MOST_NAMED = 4


def section(ctx: Context, evaluation: Classification) -> Iterator[Block]:
    if not evaluation.groups:
        return
    selects = "selection_rate" in evaluation.metrics
    yield ctx.heading("groups", "audit.groups.heading")
    yield from ctx.teach("audit.groups.teach", "brief")
    if selects:
        yield from ctx.teach("audit.groups.teach_rates")
        yield from ctx.teach("audit.selection.teach")
    yield from ctx.teach("audit.groups.misleads_rates" if selects else "audit.groups.misleads")
    for number, (column, members) in enumerate(evaluation.groups.items(), 1):
        grouping = Grouping(
            ctx, f"groups-{number}", column, evaluation, members, evaluation.disparities[column]
        )
        fit = ctx.complete or len(members) <= _MOST_ROWS
        names = list(members) if fit else grouping.shown(_CUT_TO)
        yield ctx.heading(grouping.key, "audit.groups.column_heading", 2, column=ctx.quoted(column))
        yield _introduction(ctx, grouping)
        yield narrowed(ctx, _table(ctx, grouping, names))
        if grouping.disparity.gaps:
            yield from _forest(ctx, grouping)
            yield from gaps.blocks(ctx, grouping)
        if selects:
            yield from selection.blocks(ctx, grouping, names, with_formula=number == 1)


def _introduction(ctx: Context, grouping: Grouping) -> Block:
    members = grouping.members
    by_size = sorted(members, key=lambda name: members[name].n)
    smallest, largest = by_size[0], by_size[-1]
    shape = "one" if len(members) == 1 else "even" if members[smallest].n == members[largest].n else "uneven"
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
        _small(ctx, grouping) if grouping.small else None,
    )


def _small(ctx: Context, grouping: Grouping) -> Text:
    small = grouping.small
    sentence = "audit.groups.small" if len(small) <= _MOST_NAMED else "audit.groups.many_small"
    return ctx.t(sentence, count=len(small), groups=ctx.t.listing([*map(grouping.named, small)]))


def _keys(ctx: Context, whole: Classification) -> list[str]:
    if "recall" in whole.metrics:
        narrow = ctx.thesis and not ctx.complete
        keys = ["accuracy", "recall", "fpr", "precision", *["f1"] * ctx.complete, *["roc_auc"] * (not narrow)]
    elif whole.multilabel:
        keys = ["accuracy", "f1_micro", "f1_macro", "hamming_loss", "roc_auc_macro"]
    elif "accuracy" in whole.metrics:
        keys = ["accuracy", "balanced_accuracy", "f1_macro", "roc_auc", "roc_auc_macro"]
    else:
        keys = ["roc_auc", "average_precision", "roc_auc_macro", "average_precision_macro"]
    return [key for key in keys if key in whole.metrics]


def _table(ctx: Context, grouping: Grouping, names: Sequence[str]) -> Table:
    whole, keys = grouping.whole, _keys(ctx, grouping.whole)

    def figures(group: Classification, worse: Sequence[str] = ()) -> Iterator[Cell]:
        yield ctx.count_cell(group.n)
        for key in keys:
            cell = ctx.cell(key, group.metrics.get(key), interval=True)
            yield replace(cell, text=joined(["‡", cell.text], "\u00a0").bolded()) if key in worse else cell

    standings = grouping.disparity.groups
    rows = [[grouping.cell(name), *figures(grouping.members[name], standings[name].worse)] for name in names]
    footer = [[Cell(ctx.t("audit.groups.all")), *figures(whole)]]
    header = ctx.heads("audit.groups.group", "rows", *(gaps.heading(ctx, key) for key in keys))
    if ctx.complete:
        header += ctx.heads("audit.groups.is_small")
        for row, small in zip(
            rows + footer, [*(standings[name].small for name in names), False], strict=True
        ):
            row.append(ctx.count_cell(int(small)))
    caption = ctx.t("audit.groups.caption", column=ctx.quoted(grouping.column))
    align = "l" + "r" * (len(header) - 1)
    undefined = any(cell.value is None for row in rows for cell in row[1:])
    note = _note(ctx, grouping, len(names), undefined=undefined)
    return Table(f"{grouping.key}-metrics", caption, [header], rows, align, footer, note)


def _note(ctx: Context, grouping: Grouping, shown: int, *, undefined: bool) -> Text:
    whole = grouping.whole
    notes = [ctx.t("report.metrics.others_note")]
    if "selection_rate" in whole.metrics:
        notes.append(ctx.t("audit.groups.note_denominators", table=ref(f"{grouping.key}-selection")))
    if grouping.small:
        two_classes = whole.positive is not None and len(whole.classes) == 2
        notes.append(ctx.t("audit.groups.note_small_binary" if two_classes else "audit.groups.note_small"))
    if grouping.worse:
        notes.append(ctx.t("audit.groups.note_worse"))
    if undefined:
        notes.append(ctx.t("audit.groups.note_undefined"))
    if shown < len(grouping.members):
        notes.append(ctx.t("audit.groups.cut", shown=shown, count=len(grouping.members)))
    return joined(notes)


def _forest(ctx: Context, grouping: Grouping) -> Iterator[Block]:
    whole, names = grouping.whole, grouping.shown(_MOST_CHART_ROWS)
    keys = ["recall", "fpr", "precision"] if "recall" in whole.metrics else _keys(ctx, whole)[:3]
    panels = [
        Intervals(
            Axis(str(gaps.heading(ctx, key)), None, METRICS[key].percent),
            [point(grouping.members[name].metrics.get(key)) for name in names],
            whole.metrics[key].value,
        )
        for key in keys
    ]
    key = f"{grouping.key}-intervals"
    cut = len(names) < len(grouping.members)
    yield paragraph(
        ctx.t("audit.groups.chart", figure=ref(key)),
        ctx.t("audit.groups.chart_cut", shown=len(names), count=len(grouping.members)) if cut else None,
        gaps.extremes(ctx, grouping),
    )
    metrics, column = ctx.t.listing([ctx.name(key) for key in keys]), ctx.quoted(grouping.column)
    caption = ctx.t("audit.groups.chart_caption", column=column)
    alt = ctx.t.plain("audit.groups.chart_alt", metrics=metrics, count=len(names))
    labels = [shortened(str(literal(grouping.label(name))), 36) for name in names]
    yield Figure(key, caption, alt, Forest(labels, panels))
