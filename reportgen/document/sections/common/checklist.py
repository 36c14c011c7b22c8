"""Which items of a model card this report computes, which the author supplied, and which are missing."""

from collections import Counter
from collections.abc import Iterator

from reportgen.document.context import Context, Line
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block
from reportgen.document.model.rewriting import without_columns
from reportgen.document.parts.groups.grouping import groupings
from reportgen.document.sections.common.card import PARTS, card_of, supplied
from reportgen.document.views import view_of
from reportgen.language.rich import ref
from reportgen.language.terms import DASH
from reportgen.results.evaluation import Evaluation

# The related items of the TRIPOD+AI checklist (Collins et al., BMJ 2024;385:e078378).
_TRIPOD = {
    "test_data": "20a",
    "samples": "20c, 21",
    "performance": "12e, 23a",
    "thresholds": "15",
    "calibration": "12e, 23a",
    "groups": "23a",
    "model": "12c, 22",
    "intended_use": "3b",
    "data": "5a",
    "limitations": "26",
}


@section("checklist", Evaluation)
def write(ctx: Context, evaluation: Evaluation) -> Iterator[Block]:
    statuses = _item_statuses(ctx, evaluation)
    tally = Counter(statuses.values())
    rows: list[Line] = [
        [
            ctx.t(f"audit.checklist.{item}.name"),
            _TRIPOD.get(item, DASH),
            ctx.t(f"audit.checklist.{status}"),
            ctx.worded(evaluation.task, f"audit.checklist.{item}.holds"),
        ]
        for item, status in statuses.items()
    ]
    yield ctx.heading("checklist", "audit.checklist.heading")
    yield ctx.say(
        "audit.checklist.intro",
        table=ref("model-card-checklist"),
        count=len(statuses),
        **{status: tally[status] for status in ("computed", "supplied", "missing")},
    )
    heads = (
        "report.reading.item",
        "audit.checklist.tripod",
        "audit.checklist.status",
        "audit.checklist.remark",
    )
    note = ctx.t("audit.checklist.note") if ctx.tripod else None
    table = ctx.table("model-card-checklist", "audit.checklist.caption", heads, rows, note, align="llll")
    yield table if ctx.tripod else without_columns(table, [1])


def _item_statuses(ctx: Context, evaluation: Evaluation) -> dict[str, str]:
    card = card_of(ctx, evaluation)
    given = {part: part in supplied(card) for part in PARTS} | {"requirements": bool(evaluation.gates)}
    if not ctx.anonymous:
        given["signers"] = any(name.strip() for name in (*card.signatures, *ctx.signers))
    shown = ctx.sections
    computed = {
        "test_data": "data" in shown,
        "samples": "samples" in shown and len(evaluation.samples) > 1,
        "performance": "summary" in shown,
    }
    computed |= view_of(evaluation).checklist(ctx, evaluation)
    computed |= {
        "groups": "groups" in shown and bool(groupings(ctx, evaluation)),
        "provenance": "provenance" in shown and bool(evaluation.source and evaluation.source.files),
    }
    return {
        item: status if present else "missing"
        for status, items in (("computed", computed), ("supplied", given))
        for item, present in items.items()
    }
