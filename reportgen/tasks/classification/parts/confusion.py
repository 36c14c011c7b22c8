"""A confusion matrix as a table where one fits the page, and as a picture otherwise."""

from reportgen.charts.specs import Heatmap, classes_per_square
from reportgen.document.context import Context, text_cell
from reportgen.document.model.blocks import Cell, Figure, Table
from reportgen.language.rich import Text, joined
from reportgen.language.values import COUNT, PERCENT
from reportgen.tasks.classification.results.evaluation import Classification

_MOST_TABLE_CLASSES = 12
_MOST_EXPORTED_CLASSES = 200
_MOST_WITH_SHARES = 5
_MOST_WITH_ZEROS = 20


def confusion_block(
    ctx: Context, evaluation: Classification, key: str, caption: Text, *, drawn: bool = False
) -> Table | Figure:
    """Returns the matrix as a table if it fits, and as a heatmap if not or if `drawn` on a page."""
    classes = evaluation.classes
    counts = {(row, column): count for row, column, count in evaluation.cells()}
    if len(classes) <= _MOST_WITH_ZEROS:
        counts = {(row, column): 0 for row in range(len(classes)) for column in range(len(classes))} | counts
    counts |= {(row, len(classes)): count for row, count in enumerate(evaluation.invalid)}
    answers = _column_names(ctx, evaluation)
    supports = [evaluation.per_class[label].support for label in classes]
    block = classes_per_square(len(answers))
    heatmap = Heatmap(
        answers,
        [(i, j, count / (supports[i] or 1), ctx.numbers.count(count)) for (i, j), count in counts.items()],
        ctx.t.plain("report.heads.actual"),
        ctx.t.plain("report.heads.predicted"),
        ctx.t.plain("screen.chart.block_share" if block > 1 else "screen.page.row_share", size=block),
    )
    # In characters, beside the column of class names.
    room = ctx.room.matrix_width // (len(answers) + 1)
    fits = len(classes) <= _MOST_TABLE_CLASSES and len(ctx.numbers.count(max(supports))) + 1 <= room
    is_exported = not ctx.room.paged and len(classes) <= _MOST_EXPORTED_CLASSES
    if is_exported or (fits and not drawn):
        longest_word = max(len(word) for label in classes for word in label.split())
        by_number = ctx.room.paged and (longest_word + 1 > room or max(map(len, classes)) > 3 * room)
        return _matrix_table(ctx, evaluation, key, caption, heatmap, counts, by_number)
    correct = sum(count for (row, column), count in counts.items() if row == column)
    alt = ctx.t.plain(
        "report.matrix.alt", classes=len(classes), correct=correct, wrong=sum(supports) - correct
    )
    return Figure(key, caption, alt, heatmap)


def _column_names(ctx: Context, evaluation: Classification) -> list[str]:
    """Returns the names of the columns."""
    return [*evaluation.classes, *([ctx.t.plain("analysis.answers.invalid")] if evaluation.invalid else [])]


def _matrix_table(
    ctx: Context,
    evaluation: Classification,
    key: str,
    caption: Text,
    heatmap: Heatmap,
    counts: dict[tuple[int, int], int | float],
    by_number: bool,
) -> Table:
    classes, answers = evaluation.classes, _column_names(ctx, evaluation)
    rows = []
    for i, label in enumerate(classes):
        support = evaluation.per_class[label].support
        row = [text_cell(f"{i + 1}. {label}" if by_number else label)]
        for j, predicted in enumerate(answers):
            count = counts.get((i, j), 0)
            share = count / (support or 1)
            shown = ctx.number(PERCENT, share) if support and len(classes) <= _MOST_WITH_SHARES else None
            binary = evaluation.positive is not None and len(answers) == 2
            letters = ("T" if i == j else "F") + ("P" if predicted == evaluation.positive else "N")
            outcome = letters if binary else None
            row.append(
                Cell(ctx.number(COUNT, count), joined([outcome, shown], " · "), shade=share).bolded(i == j)
            )
        rows.append([*row, ctx.count_cell(support)])
    names = [text_cell(str(j + 1) if by_number else label) for j, label in enumerate(classes)]
    names += map(text_cell, answers[len(classes) :])
    header = [
        [Cell(), Cell(ctx.t("report.heads.predicted"), span=len(answers)), Cell()],
        [*ctx.heads("actual"), *names, *ctx.heads("total")],
    ]
    legend = ctx.t("report.matrix.numbered") if by_number else Text()
    note, align = joined([ctx.t("report.matrix.note"), legend]), "l" + "c" * len(answers) + "r"
    return Table(key, caption, header, rows, align, (), note, "matrix", heatmap, unshaded_note=legend)
