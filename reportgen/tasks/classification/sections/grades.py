"""A rating scale: each grade's predicted risk against what happened, and whether the grades rank in order."""

from collections.abc import Iterator, Mapping, Sequence

from reportgen.charts.specs import Axis, Panel, Plot, Series
from reportgen.document.context import Context, paragraph, point
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block, Cell, Figure
from reportgen.document.parts.groups.grouping import Grouping, scales
from reportgen.document.parts.groups.results import marked
from reportgen.language.rich import Text, ref
from reportgen.language.values import PERCENT
from reportgen.results.groups import Grades
from reportgen.tasks.classification.parts.classes import rates_note
from reportgen.tasks.classification.parts.risks import RISK_HEADS, risk_cells, size_cells, size_heads
from reportgen.tasks.classification.results.calibration import Risk
from reportgen.tasks.classification.results.evaluation import Classification

_MOST_DRAWN = 12


@section("grades", Classification)
def write(ctx: Context, evaluation: Classification) -> Iterator[Block]:
    rating_scales = scales(ctx, evaluation)
    label = evaluation.risk.label if evaluation.risk else evaluation.positive
    if not rating_scales or label is None:
        return
    yield from ctx.topic("grades", "audit.grades")
    for scale in rating_scales:
        yield from _rating_scale_blocks(ctx, scale, evaluation.groups[scale.column], label)


def _rating_scale_blocks(
    ctx: Context, scale: Grouping, members: Mapping[str, Classification], label: str
) -> Iterator[Block]:
    grades, key = scale.disparity.grades or Grades(), f"{scale.key}-grades"
    risks = {name: grade.risk for name, grade in members.items() if grade.risk}
    too_low = ctx.t.listing([*map(scale.named, grades.too_low)])
    column, drawn = ctx.quoted(scale.column), 1 < len(risks) <= _MOST_DRAWN
    yield paragraph(
        ctx.t("audit.grades.intro", table=ref(key), column=column, label=ctx.quoted(label)),
        ctx.t("audit.grades.chart", figure=ref(f"{key}-chart")) if drawn else None,
        ctx.t(f"audit.grades.{'too_low' if too_low else 'none_too_low'}", grades=too_low) if risks else None,
        _order_sentence(ctx, scale, grades),
    )

    def row(name: str) -> Iterator[Cell]:
        yield from (Cell(scale.label(name)), *size_cells(ctx, members[name], label))
        if risks:
            yield from risk_cells(ctx, members[name])
            p = risks[name].p if name in risks else None
            yield marked(ctx.p_cell(p, "jeffreys"), name in grades.too_low)
        else:
            yield ctx.cell(PERCENT, grades.observed.get(name), interval=True)

    columns = (*RISK_HEADS, "audit.grades.p") if risks else ("audit.grades.observed",)
    heads = "audit.grades.grade", *size_heads(scale.whole), *columns
    caption = ctx.t("audit.grades.caption" if risks else "audit.grades.caption_raw", column=column)
    notes = (
        ctx.t("audit.grades.note" if risks else "audit.grades.note_raw"),
        rates_note(ctx, scale.whole),
        ctx.t("audit.grades.note_failed") if too_low and ctx.intervals != "none" else None,
        ctx.t("audit.groups.note_small_binary") if scale.small else None,
        ctx.cut("audit.groups.cut", scale.rows, members),
    )
    yield ctx.table(key, caption, heads, map(row, scale.rows), *notes)
    if drawn:
        yield _risk_figure(ctx, scale, f"{key}-chart", risks)


def _order_sentence(ctx: Context, scale: Grouping, grades: Grades) -> Text:
    def listed(pairs: Sequence[tuple[str, str]]) -> Text:
        named = (map(scale.named, pair) for pair in pairs)
        return ctx.t.listing([ctx.t("audit.grades.pair", safer=one, riskier=other) for one, other in named])

    if grades.out_of_order:
        return ctx.t("audit.grades.out_of_order", pairs=listed(grades.out_of_order))
    if grades.reversals:
        return ctx.t("audit.grades.reversals", pairs=listed(grades.reversals))
    return ctx.t("audit.grades.in_order")


def _risk_figure(ctx: Context, scale: Grouping, key: str, risks: Mapping[str, Risk]) -> Figure:
    predicted, observed = (ctx.t.plain(f"audit.grades.{name}") for name in ("predicted", "observed"))
    seen = [(at, *limits) for at, risk in enumerate(risks.values()) if (limits := point(risk.observed))]
    x, y, low, high = map(list, zip(*seen, strict=True))
    series = [
        Series("points", x, y, observed, low=low, high=high),
        Series("joined", range(len(risks)), [risk.predicted for risk in risks.values()], predicted, 1),
    ]
    ticks = [ctx.group(name, scale.members[name]) for name in risks]
    panel = Panel(Axis(scale.column, ticks=ticks), Axis(percent=True), series)
    return ctx.figure(key, "audit.grades.chart", Plot([panel]), column=ctx.quoted(scale.column))
