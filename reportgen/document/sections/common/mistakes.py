"""The worst rows of a task that scores each row. They are input rows, so they appear only on request."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from reportgen.document.context import Context
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block
from reportgen.document.views import view_of
from reportgen.language.rich import Text, joined, literal, ref
from reportgen.language.values import Unit
from reportgen.results.evaluation import ListedRow, RowScored
from reportgen.storage.saving import rows_asked

_MOST_ROWS = 200
_MOST_WORDS = 60  # of one text, on a page
_LEAD_IN = 8  # words before the first difference
# A word with the space after it. From Thai upwards, where scripts may have no spaces, a character is a word.
_WORD = re.compile(r"(?:[^\s\u0e00-\u0fff\u3000-\u9fff]{1,40}|\S)\s*")


@section("mistakes", RowScored)
def write(ctx: Context, evaluation: RowScored) -> Iterator[Block]:
    asked, key = rows_asked(evaluation), evaluation.row_metric
    if not (asked and key):
        return
    listed = evaluation.mistakes[:asked]
    yield ctx.heading("mistakes", "rows.mistakes.heading")
    if not listed:
        yield ctx.say("rows.mistakes.none", metric=ctx.name(key))
        return
    shown = ctx.at_most(listed, _MOST_ROWS)
    holds_words = view_of(evaluation).holds_words
    pairs = (
        _with_differences_bold(ctx, row) if holds_words else (literal(row.truth), literal(row.predicted))
        for row in shown
    )
    truths, predictions = zip(*pairs, strict=True)
    truth, prediction = ("reference", "answer") if holds_words else ("truth", "predicted")
    columns: dict[str, Sequence[str | Text]] = {
        "audit.mistakes.row": [ctx.number(Unit("raw"), row.row) for row in shown],
        "audit.mistakes.id": [row.id or "" for row in shown],
        f"rows.mistakes.{truth}": truths,
        f"rows.mistakes.{prediction}": predictions,
    }
    columns = {head: cells for head, cells in columns.items() if any(cells)}
    lines = zip(*columns.values(), (ctx.number(key, row.score) for row in shown), strict=True)
    notes = ctx.t("rows.mistakes.note") if holds_words and any(truths) else None, ctx.t("audit.mistakes.note")
    cut = ctx.cut("audit.mistakes.cut", shown, listed)
    heads: list[str | Text] = [*columns, ctx.symbol(key)]
    caption = ctx.t("rows.mistakes.caption", metric=ctx.name(key))
    yield ctx.say("rows.mistakes.shown", table=ref("mistake-rows"), count=len(shown), metric=ctx.name(key))
    yield ctx.table("mistake-rows", caption, heads, lines, *notes, cut, align="l" * len(columns))


def _with_differences_bold(ctx: Context, row: ListedRow) -> tuple[Text, Text]:
    """Returns the truth and the prediction, each with the words that the other lacks in bold."""
    if not ctx.room.paged:
        return literal(row.truth), literal(row.predicted)
    truth, predicted = (_WORD.findall(" ".join(text.split()) + " ") for text in (row.truth, row.predicted))
    same = next(
        (at for at, (one, other) in enumerate(zip(truth, predicted, strict=False)) if one != other), 0
    )
    start = max(same - _LEAD_IN, 0) if max(len(truth), len(predicted)) > _MOST_WORDS else 0
    shown = slice(start, start + _MOST_WORDS)
    matcher = SequenceMatcher(None, truth[shown], predicted[shown], autojunk=False)
    in_truth, in_predicted = [], []
    for kind, *ends in matcher.get_opcodes():
        is_bold = kind != "equal" and bool(truth)
        in_truth.append(_words_as_text(truth[shown][ends[0] : ends[1]], is_bold))
        in_predicted.append(_words_as_text(predicted[shown][ends[2] : ends[3]], is_bold))
    return _with_ellipses(in_truth, truth, shown), _with_ellipses(in_predicted, predicted, shown)


def _words_as_text(words: list[str], is_bold: bool) -> Text:
    text = literal("".join(words)) if words else Text()
    return text.bolded() if is_bold else text


def _with_ellipses(runs: list[Text], words: list[str], shown: slice) -> Text:
    before = literal("… ") if shown.start else None
    after = literal("…") if len(words) > shown.stop else None
    return joined([before, *runs, after], "")
