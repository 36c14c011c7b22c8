"""The confusion matrix, the four outcomes and the largest confusions."""

import heapq
from collections.abc import Iterator

from reportgen.document.confusion import confusion_block
from reportgen.document.context import Context, text_cell
from reportgen.document.model.blocks import Block, Bullets, Table
from reportgen.document.parts.classes import table_rows
from reportgen.results.classification import Classification
from reportgen.text.rich import Text, literal, ref

_OUTCOMES = ("tp", "fp", "fn", "tn")
_MOST_CONFUSIONS = 8
_MOST_CLASSES_IN_A_BRIEF = 12


def section(ctx: Context, evaluation: Classification) -> Iterator[Block]:
    fits_a_brief = not evaluation.multilabel and len(evaluation.classes) <= _MOST_CLASSES_IN_A_BRIEF
    if "accuracy" not in evaluation.metrics or (ctx.brief and not fits_a_brief):
        return
    yield ctx.heading("matrix", "report.matrix.heading")
    cells = evaluation.cells()
    errors = [cell for cell in cells if cell[0] != cell[1]]
    if not evaluation.multilabel:
        yield from ctx.teach("report.matrix.teach", "brief")
        correct = sum(count for row, column, count in cells if row == column)
        wrong = sum(cell[2] for cell in errors)
        yield ctx.say("report.matrix.intro", matrix=ref("confusion-matrix"), correct=correct, wrong=wrong)
        yield confusion_block(ctx, evaluation, "confusion-matrix", ctx.t("report.matrix.caption"))
    if ctx.brief:
        return
    yield from _outcomes(ctx, evaluation)
    yield from ctx.teach("report.matrix.teach_errors")
    if errors and len(evaluation.classes) > 2:
        yield from _confusions(ctx, evaluation, errors)


def _outcomes(ctx: Context, evaluation: Classification) -> Iterator[Block]:
    labels = table_rows(ctx, evaluation, "f1")
    label = labels[0] if evaluation.positive is None else evaluation.positive
    others = [other for other in evaluation.classes if other != label]
    positive = ctx.quoted(label)
    if evaluation.multilabel:
        negative = ctx.t("report.matrix.without", label=positive)
    else:
        negative = ctx.quoted(others[0]) if len(others) == 1 else ctx.t("report.matrix.other")
    result = evaluation.per_class[label]
    in_words = Bullets(
        [
            ctx.t(f"report.matrix.{name}", count=getattr(result, name), positive=positive, negative=negative)
            for name in _OUTCOMES
        ]
    )
    if evaluation.positive is not None:
        yield ctx.say("report.matrix.outcomes", positive=positive)
        yield in_words
        return
    yield ctx.say("report.matrix.each", table=ref("outcomes"), positive=positive)
    yield in_words
    rows = [
        [
            text_cell(label),
            *(ctx.count_cell(getattr(evaluation.per_class[label], name)) for name in _OUTCOMES),
        ]
        for label in labels
    ]
    header = ctx.heads(
        "label" if evaluation.multilabel else "class", *(literal(name.upper()) for name in _OUTCOMES)
    )
    count = len(evaluation.classes)
    note = ctx.t("report.classes.cut", shown=len(labels), classes=count) if len(labels) < count else Text()
    yield Table("outcomes", ctx.t("report.matrix.each_caption"), [header], rows, "lrrrr", note=note)


def _confusions(
    ctx: Context, evaluation: Classification, errors: list[tuple[int, int, int | float]]
) -> Iterator[Block]:
    classes = evaluation.classes
    wrong = sum(cell[2] for cell in errors)
    largest = [
        (classes[row], classes[column], count, count / evaluation.per_class[classes[row]].support)
        for row, column, count in heapq.nlargest(_MOST_CONFUSIONS, errors, key=lambda cell: cell[2])
    ]
    actual, predicted, count, share = largest[0]
    tied = len(largest) > 1 and largest[1][2] == count
    yield ctx.heading("largest-confusions", "report.matrix.confusions_heading", 2)
    yield ctx.say(
        "report.matrix.confusions_tied" if tied else "report.matrix.confusions",
        actual=ctx.quoted(actual),
        predicted=ctx.quoted(predicted),
        count=count,
        share=share,
        table=ref("confusions"),
    )
    rows = [
        [
            text_cell(actual),
            text_cell(predicted),
            ctx.count_cell(count),
            *map(ctx.share_cell, (share, count / wrong)),
        ]
        for actual, predicted, count, share in largest
    ]
    header = ctx.heads("actual", "predicted", "rows", "report.matrix.of_class", "report.matrix.of_errors")
    yield Table("confusions", ctx.t("report.matrix.confusions_caption"), [header], rows, "llrrr")
