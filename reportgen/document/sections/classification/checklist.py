"""Which items of a model card this report computes, which the author supplied, and which are missing."""

from collections import Counter
from collections.abc import Iterator

from reportgen.document.context import Context
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block
from reportgen.document.sections.common.card import PARTS, card_of, supplied
from reportgen.results.classification import Classification
from reportgen.text.rich import ref


@section("checklist", Classification)
def write(ctx: Context, evaluation: Classification) -> Iterator[Block]:
    statuses = _statuses(ctx, evaluation)
    tally = Counter(statuses.values())
    rows = [
        [
            ctx.t(f"audit.checklist.{item}.name"),
            ctx.t(f"audit.checklist.{status}"),
            ctx.t(f"audit.checklist.{item}.{'needs' if status == 'missing' else 'holds'}"),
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
    heads = ("report.reading.item", "audit.checklist.status", "audit.checklist.remark")
    yield ctx.table("model-card-checklist", "audit.checklist.caption", heads, rows, align="lll")


def _statuses(ctx: Context, evaluation: Classification) -> dict[str, str]:
    card = card_of(ctx, evaluation)
    given = {part: part in supplied(card) for part in PARTS} | {"requirements": bool(evaluation.gates)}
    if not ctx.anonymous:
        given["signers"] = any(name.strip() for name in card.signatures)
    found = {
        "test_data": True,
        "performance": True,
        "thresholds": evaluation.thresholds is not None,
        "calibration": evaluation.calibration is not None,
        "groups": bool(evaluation.groups),
        "provenance": bool(evaluation.source and evaluation.source.files),
    }
    return {
        item: status if present else "missing"
        for status, items in (("computed", found), ("supplied", given))
        for item, present in items.items()
    }
