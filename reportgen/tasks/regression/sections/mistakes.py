"""The first rows and the largest errors. They are input rows, so they appear only on request."""

from collections.abc import Iterator, Sequence

from reportgen.document.context import Context, paragraph
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block, Table
from reportgen.document.parts.dates import dates_in_words
from reportgen.language.rich import Text, ref
from reportgen.language.values import PERCENT, QUANTITY, Unit
from reportgen.storage.saving import rows_asked
from reportgen.tasks.regression.result import Regression, Row

_MOST_ROWS = 200


@section("mistakes", Regression)
def write(ctx: Context, evaluation: Regression) -> Iterator[Block]:
    asked = rows_asked(evaluation)
    first, largest = evaluation.first_rows[:asked], evaluation.mistakes[:asked]
    if not first:
        return
    yield ctx.heading("mistakes", "regression.rows.heading")
    yield ctx.say("regression.rows.first", table=ref("first-rows"), count=len(first))
    yield _table(ctx, "first-rows", "regression.rows.first_caption", first)
    if not largest:
        yield ctx.say("audit.mistakes.none")
        return
    shown = ctx.at_most(largest, _MOST_ROWS)
    top = shown[0]
    worst = ctx.t("regression.rows.worst", row=top.row, actual=top.truth, predicted=top.predicted)
    if len(first) == evaluation.n:  # a second table would hold the same rows
        yield paragraph(worst)
        return
    yield from ctx.teach("regression.rows.teach")
    yield paragraph(ctx.t("regression.rows.largest", table=ref("mistake-rows"), count=len(shown)), worst)
    cut = ctx.cut("audit.mistakes.cut", shown, largest)
    yield _table(ctx, "mistake-rows", "regression.rows.largest_caption", shown, cut)


def _table(ctx: Context, key: str, caption: str, rows: Sequence[Row], note: Text | None = None) -> Table:
    columns: dict[str, Sequence[str | Text]] = {
        "audit.mistakes.row": [ctx.number(Unit("raw"), row.row) for row in rows]
    }
    if rows[0].id is not None:
        columns["audit.mistakes.id"] = [row.id or "" for row in rows]
    if rows[0].step is not None:
        columns["regression.heads.step"] = [ctx.number(Unit("raw"), row.step) for row in rows]
    if rows[0].time is not None:
        columns["regression.heads.date"] = dates_in_words(ctx, (row.time or 0 for row in rows), short=True)
    align = "l" * len(columns)
    columns["regression.heads.actual"] = [ctx.number(QUANTITY, row.truth) for row in rows]
    columns["regression.heads.predicted"] = [ctx.number(QUANTITY, row.predicted) for row in rows]
    columns["regression.heads.error"] = [ctx.number(QUANTITY, row.error) for row in rows]
    columns["regression.heads.squared"] = [ctx.number(QUANTITY, row.squared) for row in rows]
    columns["regression.heads.relative"] = [ctx.number(PERCENT, row.relative) for row in rows]
    notes = ctx.t("regression.rows.note"), ctx.t("audit.mistakes.note"), note
    return ctx.table(key, caption, columns, zip(*columns.values(), strict=True), *notes, align=align)
