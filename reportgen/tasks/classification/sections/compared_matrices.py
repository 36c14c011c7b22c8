"""The confusion matrices: side by side where they fit, and one after another where they do not."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from reportgen.document.context import Context, paragraph
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block, Cell, Figure, Table
from reportgen.document.parts.pairs.model_pair import in_parts, model_name
from reportgen.document.parts.scenarios import left_to_experiment
from reportgen.document.sections.comparison.leaderboard import which_models
from reportgen.language.rich import Text
from reportgen.results.comparison import Comparison
from reportgen.tasks.classification.parts.classes import total
from reportgen.tasks.classification.parts.confusion import confusion_block
from reportgen.tasks.classification.results.evaluation import Classification

_MOST_SIDE_BY_SIDE, _MOST_APART = 6, 4
_MOST_CLASSES_BESIDE = 4


@section("matrices", Comparison, task=Classification)
def write(ctx: Context, comparison: Comparison) -> Iterator[Block]:
    models = {name: comparison.models[name] for name in comparison.ranking if comparison.models[name].cells()}
    if not models or (len(models) > _MOST_SIDE_BY_SIDE and left_to_experiment(ctx, comparison)):
        return
    beside = _matrices_per_table(ctx, list(models.values()))
    if ctx.room.paged and not ctx.keeps("details"):  # a paper has room for one table
        names = list(models)[: min(max(beside, 1), _MOST_SIDE_BY_SIDE)]
    else:
        names = list(ctx.at_most(list(models), _MOST_SIDE_BY_SIDE if beside > 1 else _MOST_APART))
    # Two matrices in one table and the third in another would look unlike.
    are_apart = beside < 2 or (beside, len(names)) == (2, 3)
    parts = [[name] for name in names] if are_apart else in_parts(ctx, names, beside)
    matrices = [
        block for part in parts for block in _matrix_blocks(ctx, {name: models[name] for name in part})
    ]
    blocks = [replace(block, key=f"confusion-matrix-{index}") for index, block in enumerate(matrices, 1)]
    which = (
        ctx.t("compare.leader")
        if [*names] == [comparison.ranking[0]]
        else which_models(ctx, comparison, names)
    )
    described = {name: models[name] for name in names[:_MOST_APART]}
    shared = _shared_confusion(ctx, described)
    yield ctx.heading("matrices", "compare.matrices.heading", count=len(names))
    yield from ctx.teach("report.matrix.teach", "brief")
    yield paragraph(
        ctx.t("compare.matrices.intro", matrices=ctx.refs(blocks), models=which),
        *([shared] if shared else (_errors_sentence(ctx, name, model) for name, model in described.items())),
    )
    yield from blocks


def _matrices_per_table(ctx: Context, models: Sequence[Classification]) -> int:
    classes = models[0].classes
    if (
        not ctx.room.paged
        or len(classes) > _MOST_CLASSES_BESIDE
        or any(other.classes != classes for other in models)
    ):
        return 1
    # In characters: a cell holds a class's name, a count, and a share that may follow "TP".
    words = [word for label in classes for word in label.split()]
    counts = [ctx.numbers.count(count) for model in models for *_, count in model.cells()]
    needed = max(*map(len, (*words, *counts)), max(map(len, classes)) // 2, 9 if len(classes) == 2 else 6) + 1
    return (ctx.room.matrices_width // needed - 1) // (len(classes) + any(other.invalid for other in models))


def _matrix_blocks(ctx: Context, models: dict[str, Classification]) -> Sequence[Table | Figure]:
    def caption(*names: str) -> Text:
        return ctx.t("compare.matrices.caption", models=ctx.quoted_list(names), count=len(names))

    blocks = [confusion_block(ctx, model, "", caption(name)) for name, model in models.items()]
    tables = [block for block in blocks if isinstance(block, Table)]
    if len(tables) < max(2, len(blocks)):
        return blocks

    def spliced(rows: Sequence[Sequence[Cell]]) -> list[Cell]:
        """Returns one row heading, then each model's cells without their total."""
        return [rows[0][0], *(cell for row in rows for cell in row[1:-1])]

    widths = [len(table.align) - 2 for table in tables]
    header = [
        [Cell(), Cell(ctx.t("report.heads.predicted"), span=sum(widths))],
        [
            Cell(),
            *(Cell(model_name(ctx, name), span=width) for name, width in zip(models, widths, strict=True)),
        ],
        spliced([table.header[-1] for table in tables]),
    ]
    rows = [spliced(row) for row in zip(*(table.rows for table in tables), strict=True)]
    align = "l" + "c" * sum(widths)
    return [replace(tables[0], caption=caption(*models), header=header, rows=rows, align=align, chart=None)]


def _shared_confusion(ctx: Context, models: dict[str, Classification]) -> Text | None:
    """Returns one account of the models' mistakes, if they all have the same commonest confusion."""
    confusions, counts, mistakes = set(), [], []
    for model in models.values():
        wrong = sorted((cell for cell in model.cells() if cell[0] != cell[1]), key=lambda cell: -cell[2])
        has_commonest = len(wrong) > 1 and wrong[0][2] > wrong[1][2]
        if len(model.classes) < 3 or any(model.invalid) or not has_commonest:
            return None
        actual, predicted, count = wrong[0]
        confusions.add((model.classes[actual], model.classes[predicted], total(model)))
        counts.append(ctx.numbers.count(count))
        mistakes.append(ctx.numbers.count(sum(cell[2] for cell in wrong)))
    if len(models) < 2 or len(confusions) > 1:
        return None
    actual_class, predicted_class, size = confusions.pop()
    return ctx.t(
        "compare.matrices.shared",
        models=ctx.quoted_list(models),
        mistakes=ctx.t.listing(mistakes),
        total=size,
        actual=ctx.quoted(actual_class),
        predicted=ctx.quoted(predicted_class),
        counts=ctx.t.listing(counts),
    )


def _errors_sentence(ctx: Context, name: str, model: Classification) -> Text:
    wrong, invalid = [cell for cell in model.cells() if cell[0] != cell[1] and cell[2]], sum(model.invalid)
    quoted, mistakes = ctx.quoted(name), sum(cell[2] for cell in wrong) + invalid
    if invalid:
        return ctx.t(
            "compare.matrices.invalid", model=quoted, wrong=mistakes, total=total(model), count=invalid
        )
    if not wrong:
        return ctx.t("compare.matrices.flawless", model=quoted)
    if model.positive is not None and len(model.classes) == 2:
        result = model.per_class[model.positive]
        kind = "only_fn"
        if result.fp:
            kind = "binary" if result.fn else "only_fp"
        return ctx.t(f"compare.matrices.{kind}", model=quoted, fp=result.fp, fn=result.fn)
    actual, predicted, count = max(wrong, key=lambda cell: cell[2])
    is_tied = sum(cell[2] == count for cell in wrong) > 1
    if count > mistakes / 2:
        kind = "mainly"
    elif count <= mistakes / 4:
        kind = "scattered"
    else:
        kind = "among" if is_tied else "commonest"
    return ctx.t(
        f"compare.matrices.{kind}",
        model=quoted,
        wrong=mistakes,
        total=total(model),
        actual=ctx.quoted(model.classes[actual]),
        predicted=ctx.quoted(model.classes[predicted]),
        count=count,
    )
