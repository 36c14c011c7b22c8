"""Results for the groups of each `--by` column: their errors, their calibration and who is favoured."""

from collections.abc import Iterator, Mapping, Sequence

from reportgen.contract.expression import Expression
from reportgen.contract.registry import METRICS
from reportgen.document.context import Context, Heads, known, paragraph, rising
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block, Cell
from reportgen.document.parts.groups.grouping import Grouping, groupings
from reportgen.document.parts.groups.results import group_results, marked
from reportgen.document.parts.teaching.formulas import Derived
from reportgen.document.selecting import tagged
from reportgen.language.rich import ref
from reportgen.language.values import DECIMAL, PERCENT
from reportgen.tasks.classification.parts import examples
from reportgen.tasks.classification.parts.classes import counts_note, rates_note, total
from reportgen.tasks.classification.parts.risks import RISK_HEADS, risk_cells, size_cells, size_heads
from reportgen.tasks.classification.results.evaluation import Classification
from reportgen.tasks.classification.sections.score_bands import rates_by_band

_COLUMNS = {
    "positive": ("accuracy", "recall", "fpr", "precision", "f1", "roc_auc"),
    "classes": ("accuracy", "balanced_accuracy", "f1_macro", "roc_auc", "roc_auc_macro"),
    "multilabel": ("accuracy", "f1_micro", "f1_macro", "hamming_loss", "roc_auc_macro"),
    "scores": ("roc_auc", "average_precision", "roc_auc_macro", "average_precision_macro"),
}
_OF_RISKS = ("roc_auc", "observed_expected", "calibration_slope", "gini")
_RATES = ("own_rate", "reference_rate")
_IMPACT = Derived("impact", "impact_ratio", Expression("own_rate / reference_rate"), DECIMAL, _RATES)

Members = Mapping[str, Classification]


@section("groups", Classification)
def write(ctx: Context, evaluation: Classification) -> Iterator[Block]:
    columns_grouped = groupings(ctx, evaluation)
    if not columns_grouped:
        return
    selects = evaluation.shape == "positive" and evaluation.decides
    no_room = ["f1"] if ctx.room.paged else []
    if selects and ctx.room.narrow:
        no_room.append("roc_auc")
    columns = _OF_RISKS if evaluation.risks_only else _COLUMNS[evaluation.shape]
    keys = [key for key in columns if key in evaluation.metrics and key not in no_room]
    keys = [key for key in keys if METRICS[key].averaged not in keys]
    binary = evaluation.positive is not None and len(evaluation.classes) == 2
    yield from ctx.topic("groups", "audit.groups")
    yield from ctx.teach("audit.groups.teach_rates" if selects else None)
    yield from ctx.teach("audit.groups.misleads_rates" if selects else "audit.groups.misleads")
    for grouping in columns_grouped:
        members = evaluation.groups[grouping.column]
        selection = ref(f"{grouping.key}-selection")
        notes = [ctx.t("audit.groups.note_denominators", table=selection)] if selects else []
        if grouping.small:
            notes.append(ctx.t("audit.groups.note_small_binary" if binary else "audit.groups.note_small"))
        yield from group_results(ctx, grouping, keys, keys[1:4] if selects else keys[:3], *notes)
        yield from _calibration_table(
            ctx, grouping, members, [key for key in _OF_RISKS[1:3] if key not in keys]
        )
        yield from rates_by_band(ctx, evaluation, grouping)
        if selects and evaluation.positive is not None:
            yield from _selection_table(ctx, grouping, members, evaluation.positive)
        if evaluation.decides and grouping.disparity.favourable is not None:
            yield from _impact_ratio_blocks(
                ctx, grouping, grouping.disparity.favourable, first=grouping is columns_grouped[0]
            )


def _calibration_table(
    ctx: Context, grouping: Grouping, members: Members, keys: Sequence[str]
) -> Iterator[Block]:
    risk = next((member.risk for member in members.values() if member.risk), None)
    if risk is None:
        return
    keys = [key for key in keys if key == "observed_expected" or not ctx.room.narrow]

    def row(name: str) -> Iterator[Cell]:
        group, worse = members[name], grouping.disparity.groups[name].worse
        yield from (Cell(grouping.label(name)), *size_cells(ctx, group, risk.label), *risk_cells(ctx, group))
        yield from (
            marked(ctx.cell(key, group.metrics.get(key), interval=True), key in worse) for key in keys
        )

    key, label = f"{grouping.key}-calibration", ctx.quoted(risk.label)
    yield ctx.say("audit.groups.calibration", table=ref(key), label=label)
    caption = ctx.t("audit.groups.calibration_caption", column=ctx.quoted(grouping.column))
    heads: Heads = "audit.groups.group", *size_heads(grouping.whole), *RISK_HEADS, *map(ctx.symbol, keys)
    worse = ctx.t("audit.groups.note_worse") if any(key in keys for _, key in grouping.worse) else None
    notes = ctx.t("report.metrics.others_note"), rates_note(ctx, grouping.whole), worse
    yield ctx.table(key, caption, heads, map(row, grouping.rows), *notes)


def _selection_table(ctx: Context, grouping: Grouping, members: Members, label: str) -> Iterator[Block]:
    def row(name: str) -> Iterator[Cell]:
        group, counts = members[name], examples.counts(members[name].per_class[label])
        positives = counts["tp"] + counts["fn"]
        yield from (Cell(grouping.label(name)), ctx.count_cell(positives))
        yield from map(ctx.count_cell, (counts["fp"] + counts["tn"], counts["tp"] + counts["fp"]))
        yield ctx.share_cell(positives / total(group) if counts["n"] else None)
        yield ctx.cell("selection_rate", group.metrics["selection_rate"], interval=True)

    key = f"{grouping.key}-selection"
    yield ctx.say("audit.selection.intro", table=ref(key), label=ctx.quoted(label))
    columns = (f"audit.selection.{name}" for name in ("positives", "negatives", "selected", "share", "rate"))
    caption = ctx.t("audit.selection.caption", column=ctx.quoted(grouping.column))
    heads = "audit.groups.group", *columns
    notes = ctx.t("audit.selection.note"), counts_note(ctx, grouping.whole)
    yield ctx.table(key, caption, heads, map(row, grouping.rows), *notes)


def _impact_ratio_blocks(
    ctx: Context, grouping: Grouping, favourable: str, *, first: bool
) -> Iterator[Block]:
    standings, reference = grouping.disparity.groups, grouping.disparity.reference
    if reference is None:
        return
    key, label = f"{grouping.key}-impact", ctx.quoted(favourable)
    ratios = {
        name: standing.impact_ratio
        for name, standing in standings.items()
        if standing.impact_ratio and name != reference
    }
    order = rising({name: ratio.value for name, ratio in ratios.items() if not standings[name].small})
    rates = {
        name: standing.favourable_rate.value if standing.favourable_rate else None
        for name, standing in standings.items()
    }
    reading = None
    if order:
        reading = ctx.t(
            "audit.impact.reading_large" if grouping.small else "audit.impact.reading",
            lowest=grouping.named(order[0]),
            reference=grouping.named(reference),
            low=rates[order[0]],
            high=rates[reference],
            estimate=ctx.estimate(DECIMAL, ratios[order[0]]),
        )
    yield from ctx.teach("audit.impact.teach" if first else None, "brief")
    yield paragraph(ctx.t("audit.impact.intro", table=ref(key), label=label), reading)

    def row(name: str) -> list[Cell]:
        standing = standings[name]
        ratio, interval = ctx.cells(DECIMAL, standing.impact_ratio)
        last = Cell(ctx.t("audit.impact.reference")) if name == reference else interval
        return [Cell(grouping.label(name)), *ctx.cells(PERCENT, standing.favourable_rate), ratio, last]

    among_large = grouping.small and not standings[reference].small
    picked = "large" if among_large else "highest"
    if grouping.disparity.reference_given:
        picked = "given"
    caption = ctx.t("audit.impact.caption", column=ctx.quoted(grouping.column), label=label)
    heads = "audit.groups.group", "audit.impact.rate", "interval", "audit.impact.ratio", "interval"
    notes = ctx.t(f"audit.impact.note_{picked}"), ctx.t("audit.impact.note")
    yield ctx.table(key, caption, heads, map(row, grouping.rows), *notes)
    if first and order:
        values = {"own_rate": rates[order[0]], "reference_rate": rates[reference]}
        ratio, group = known(ratios[order[0]].value), grouping.named(order[0])
        yield from tagged(
            "workings", _IMPACT.calculation(ctx, "audit.impact.worked", values, ratio, group=group)
        )
