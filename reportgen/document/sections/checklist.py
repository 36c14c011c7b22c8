"""Which items of a model card this report computes, which the author supplied, and which are missing."""

from collections import Counter
from collections.abc import Iterator

from reportgen.document.context import Context
from reportgen.document.model.blocks import Block, Cell, Table
from reportgen.document.sections.card import PARTS, card_of, supplied
from reportgen.results.classification import Classification
from reportgen.text.rich import ref


def section(ctx: Context, evaluation: Classification) -> Iterator[Block]:
    statuses = _statuses(ctx, evaluation)
    tally = Counter(statuses.values())
    rows = [
        [
            Cell(ctx.t(f"audit.checklist.{item}.name")),
            Cell(ctx.t(f"audit.checklist.{status}")),
            Cell(ctx.t(f"audit.checklist.{item}.{'needs' if status == 'missing' else 'holds'}")),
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
    header = ctx.heads("report.reading.item", "audit.checklist.status", "audit.checklist.remark")
    yield Table("model-card-checklist", ctx.t("audit.checklist.caption"), [header], rows, "lll")


def _statuses(ctx: Context, evaluation: Classification) -> dict[str, str]:
    card = card_of(ctx, evaluation)
    given = {part: part in supplied(card) for part in PARTS} | {"requirements": bool(evaluation.gates)}
    if not ctx.options.document.anonymous:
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
