"""The errors that the model was surest of. They are input rows, so they appear only on request."""

from collections.abc import Iterator

from reportgen.document.context import Context, paragraph
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block
from reportgen.language.rich import Text, ref
from reportgen.language.values import PERCENT, Unit
from reportgen.storage.saving import rows_asked
from reportgen.tasks.classification.parts.scale import file_score
from reportgen.tasks.classification.results.evaluation import Classification
from reportgen.tasks.classification.results.thresholds import Mistake

_MOST_ROWS = 200


@section("mistakes", Classification)
def write(ctx: Context, evaluation: Classification) -> Iterator[Block]:
    asked = rows_asked(evaluation)
    listed = evaluation.mistakes[:asked]
    is_asked = asked and evaluation.has_labels
    if not is_asked or not (listed or evaluation.run):
        return
    scored = any(mistake.score is not None for mistake in listed)
    kind = "scored" if scored else "unscored"
    yield ctx.heading("mistakes", f"audit.mistakes.{kind}_heading")
    if not listed:
        yield ctx.say("audit.mistakes.none")
        return
    shown = ctx.at_most(listed, _MOST_ROWS)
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
        ctx.t("audit.mistakes.at_half") if evaluation.risks_only else None,
    )
    named, raw = first.id is not None, evaluation.score_kind == "raw"
    score = f"audit.mistakes.{'score' if raw else 'confidence'}"
    names = ["audit.mistakes.row", *(["audit.mistakes.id"] if named else []), "actual", "predicted"]
    heads = [*names, score] if scored else names
    notes = [ctx.t("audit.mistakes.note"), ctx.cut("audit.mistakes.cut", shown, listed)]
    if scored and not raw:
        notes.insert(
            1, ctx.t(f"audit.mistakes.note_{'multilabel' if evaluation.multilabel else 'confidence'}")
        )
    rows = (_mistake_row(ctx, evaluation, mistake, Unit("general") if raw else PERCENT) for mistake in shown)
    yield ctx.table(
        "mistake-rows", f"audit.mistakes.{kind}_caption", heads, rows, *notes, align="l" * len(names)
    )


def _mistake_row(
    ctx: Context, evaluation: Classification, mistake: Mistake, unit: Unit
) -> Iterator[str | Text]:
    yield ctx.number(Unit("raw"), mistake.row)
    if mistake.id is not None:
        yield mistake.id
    yield from (labels or ctx.t("audit.mistakes.no_label") for labels in (mistake.truth, mistake.predicted))
    if mistake.score is not None:
        yield ctx.number(unit, file_score(evaluation, mistake.score))
