"""The confusion matrix, the four outcomes and the largest confusions."""

import heapq
from collections.abc import Iterator

from reportgen.document.context import Context, Heads, Line, paragraph
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block, Bullets, Figure
from reportgen.document.selecting import tagged
from reportgen.language.rich import Text, literal, ref
from reportgen.tasks.classification.parts.classes import class_head, count_head, table_rows
from reportgen.tasks.classification.parts.confusion import confusion_block
from reportgen.tasks.classification.results.evaluation import Classification

_OUTCOMES = ("tp", "fp", "fn", "tn")
_MOST_CONFUSIONS = 8
_MOST_CLASSES_AT_A_GLANCE = 5
_MOST_CLASSES_WITHOUT_DETAIL = 12

Errors = list[tuple[int, int, int | float]]  # cells off the diagonal


@section("matrix", Classification)
def write(ctx: Context, evaluation: Classification) -> Iterator[Block]:
    has_details = ctx.keeps("details")
    stands_alone = not evaluation.multilabel and len(evaluation.classes) <= _MOST_CLASSES_WITHOUT_DETAIL
    drawn = ctx.keeps("charts") and not evaluation.multilabel
    is_shown = has_details or stands_alone or drawn
    if not (evaluation.decides and is_shown):
        return
    yield ctx.heading("matrix", "report.matrix.heading")
    cells = evaluation.cells()
    errors = [cell for cell in cells if cell[0] != cell[1]]
    # A small matrix shows its largest confusions at a glance.
    is_plain = ctx.abridged and len(evaluation.classes) <= _MOST_CLASSES_AT_A_GLANCE
    lists_confusions = has_details and len(evaluation.classes) > 2 and not is_plain
    if not evaluation.multilabel:
        yield from ctx.teach("report.matrix.teach", "brief")
        correct = sum(count for row, column, count in cells if row == column)
        wrong = sum(cell[2] for cell in errors) + sum(evaluation.invalid)
        intro = "all_wrong"
        if correct:
            intro = "intro" if wrong else "all_right"
        matrix = confusion_block(
            ctx, evaluation, "confusion-matrix", ctx.t("report.matrix.caption"), drawn=drawn
        )
        has_letters = ctx.condensed and not drawn and evaluation.positive is not None
        has_pattern = any(count > 1 for *_, count in errors)
        yield paragraph(
            ctx.t(f"report.matrix.{intro}", matrix=ref(matrix.key), correct=correct, wrong=wrong),
            tagged("reading_aids", ctx.t("report.matrix.shading")) if isinstance(matrix, Figure) else None,
            ctx.t("report.matrix.invalid", count=sum(evaluation.invalid)) if evaluation.invalid else None,
            ctx.t("report.matrix.letters") if has_letters else None,
            _commonest_confusion(ctx, evaluation, errors)
            if has_pattern and drawn and not lists_confusions
            else None,
        )
        yield matrix
    outcomes = tagged("details", _outcome_counts(ctx, evaluation))
    yield from outcomes if evaluation.multilabel else tagged("workings", outcomes)
    yield from tagged("details", ctx.teach("report.matrix.teach_errors"))
    if errors and lists_confusions:
        yield from _confusions_subsection(ctx, evaluation, errors)


def _outcome_counts(ctx: Context, evaluation: Classification) -> Iterator[Block]:
    labels = table_rows(ctx, evaluation, "f1")
    label = labels[0] if evaluation.positive is None else evaluation.positive
    others = [other for other in evaluation.classes if other != label]
    positive = ctx.quoted(label)
    if evaluation.multilabel:
        negative = ctx.t("report.matrix.without", label=positive)
    else:
        negative = ctx.quoted(others[0]) if len(others) == 1 else ctx.t("report.matrix.other")
    result = evaluation.per_class[label]
    answer = ctx.t("report.matrix.or_invalid", answer=negative) if evaluation.invalid else negative
    words = {"positive": positive, "negative": negative, "answer": answer}
    in_words = Bullets(
        [ctx.t(f"report.matrix.{name}", count=getattr(result, name), **words) for name in _OUTCOMES]
    )
    if evaluation.positive is not None:
        yield ctx.say("report.matrix.outcomes", positive=positive)
        yield in_words
        return
    yield ctx.say("report.matrix.each", table=ref("outcomes"), positive=positive)
    yield in_words
    rows: list[Line] = [
        (row_label, *(ctx.count_cell(getattr(evaluation.per_class[row_label], name)) for name in _OUTCOMES))
        for row_label in labels
    ]
    heads: Heads = class_head(evaluation), *(literal(name.upper()) for name in _OUTCOMES)
    cut = ctx.cut("report.classes.cut", labels, evaluation.classes)
    yield ctx.table("outcomes", "report.matrix.each_caption", heads, rows, cut)


def _largest_confusions(evaluation: Classification, errors: Errors) -> list[tuple[str, str, float, float]]:
    """Returns the actual class, the predicted one, the count, and its share of the actual class."""
    classes = evaluation.classes
    return [
        (classes[row], classes[column], count, count / evaluation.per_class[classes[row]].support)
        for row, column, count in heapq.nlargest(_MOST_CONFUSIONS, errors, key=lambda cell: cell[2])
    ]


def _commonest_confusion(ctx: Context, evaluation: Classification, errors: Errors) -> Text:
    (actual, predicted, count, share), *others = _largest_confusions(evaluation, errors)
    tied = others and others[0][2] == count
    return ctx.t(
        "report.matrix.confusions_tied" if tied else "report.matrix.confusions",
        actual=ctx.quoted(actual),
        predicted=ctx.quoted(predicted),
        count=count,
        share=share,
    )


def _confusions_subsection(ctx: Context, evaluation: Classification, errors: Errors) -> Iterator[Block]:
    wrong = sum(cell[2] for cell in errors) + sum(evaluation.invalid)
    largest = _largest_confusions(evaluation, errors)
    yield ctx.heading("largest-confusions", "report.matrix.confusions_heading", 2)
    yield paragraph(
        _commonest_confusion(ctx, evaluation, errors),
        ctx.t("report.matrix.confusions_table", table=ref("confusions")),
    )
    rows = (
        (actual, predicted, ctx.count_cell(count), ctx.share_cell(share), ctx.share_cell(count / wrong))
        for actual, predicted, count, share in largest
    )
    heads = "actual", "predicted", count_head(evaluation), "report.matrix.of_class", "report.matrix.of_errors"
    yield ctx.table("confusions", "report.matrix.confusions_caption", heads, rows, align="ll")
