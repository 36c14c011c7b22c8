"""The errors that the model was surest of. They are input rows, so they appear only on request."""

from collections.abc import Iterator

from reportgen.document.context import Context, paragraph, text_cell
from reportgen.document.model.blocks import Block, Cell, Table
from reportgen.results.audit import Mistake
from reportgen.results.classification import Classification
from reportgen.text.rich import Text, joined, literal, ref
from reportgen.text.values import Unit

_MOST_ROWS = 200


def section(ctx: Context, evaluation: Classification) -> Iterator[Block]:
    asked = "mistakes" in evaluation.run.settings if evaluation.run else bool(evaluation.mistakes)
    if not asked or "accuracy" not in evaluation.metrics:
        return
    scored = any(mistake.score is not None for mistake in evaluation.mistakes)
    kind = "scored" if scored else "unscored"
    yield ctx.heading("mistakes", f"audit.mistakes.{kind}_heading")
    if not evaluation.mistakes:
        yield ctx.say("audit.mistakes.none")
        return
    shown = ctx.at_most(evaluation.mistakes, _MOST_ROWS)
    first = shown[0]
    yield from ctx.teach("audit.mistakes.teach" if scored else None)
    yield paragraph(
        ctx.t(f"audit.mistakes.{kind}", table=ref("mistake-rows"), count=len(shown)),
        ctx.t(
            "audit.mistakes.first",
            row=first.row,
            actual=ctx.quoted(first.truth) if first.truth else ctx.t("audit.mistakes.no_label"),
            predicted=ctx.quoted(first.predicted) if first.predicted else ctx.t("audit.mistakes.no_label"),
        ),
    )
    named = first.id is not None
    score = "score" if evaluation.score_kind == "raw" else "confidence"
    header = ctx.heads("audit.mistakes.row", *["audit.mistakes.id"] * named, "actual", "predicted")
    header += ctx.heads(f"audit.mistakes.{score}") * scored
    notes = [ctx.t("audit.mistakes.note")]
    if scored and score == "confidence":
        notes.append(
            ctx.t("audit.mistakes.note_" + ("multilabel" if evaluation.multilabel else "confidence"))
        )
    if len(shown) < len(evaluation.mistakes):
        notes.append(ctx.t("audit.mistakes.cut", shown=len(shown), count=len(evaluation.mistakes)))
    yield Table(
        "mistake-rows",
        ctx.t(f"audit.mistakes.{kind}_caption"),
        [header],
        [_row(ctx, mistake, raw=score == "score") for mistake in shown],
        "l" * (3 + named) + "r" * scored,
        note=joined(notes),
    )


def _row(ctx: Context, mistake: Mistake, *, raw: bool) -> list[Cell]:
    def labels(text: str) -> Text:
        return literal(text) or ctx.t("audit.mistakes.no_label")

    row = [ctx.cell(Unit("raw"), mistake.row)]
    if mistake.id is not None:
        row.append(text_cell(mistake.id))
    row += [Cell(labels(mistake.truth)), Cell(labels(mistake.predicted))]
    if (score := mistake.score) is not None:
        row.append(ctx.cell(Unit("general"), score) if raw else ctx.share_cell(score))
    return row
