"""The classes of each test set in a comparison."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from reportgen.document.context import Context, paragraph, text_cell
from reportgen.document.model.blocks import Block, Cell
from reportgen.document.parts.pairs.model_pair import model_name
from reportgen.document.parts.scenarios import setting_name, setting_of
from reportgen.language.rich import ref
from reportgen.results.comparison import Comparison
from reportgen.tasks.classification.parts.classes import class_head, count_head, total
from reportgen.tasks.classification.results.evaluation import Classification

_MOST_TEST_SETS = 4
_MOST_CLASSES = 20


def _set_names(comparison: Comparison, test_sets: Sequence[Sequence[str]]) -> list[str]:
    """Returns a name for each test set: the level that decides it, or else a model tested on it."""
    for factor in comparison.experiment.factors if comparison.experiment else ():
        levels = [
            {setting_of(comparison.models[name].scenario, [factor]) for name in members}
            for members in test_sets
        ]
        names = [setting_name(min(settings), [factor]) for settings in levels if len(settings) == 1]
        if len(set(names) - {""}) == len(test_sets):
            return names
    return [members[0] for members in test_sets]


def class_distribution(ctx: Context, comparison: Comparison) -> Iterator[Block]:
    test_sets: dict[object, list[str]] = {}
    for name, model in comparison.models.items():
        supports = frozenset(
            (label, result.support) for label, result in model.per_class.items() if result.support
        )
        test_sets.setdefault(supports, []).append(name)
    named = dict(zip(_set_names(comparison, list(test_sets.values())), test_sets.values(), strict=True))
    models = {name: comparison.models[named[name][0]] for name in ctx.at_most(list(named), _MOST_TEST_SETS)}
    first = next(iter(models.values()))
    sizes = {
        label: result.support
        for model in reversed(models.values())
        for label, result in model.per_class.items()
        if result.support
    }
    if not sizes:
        return
    largest = sorted(sizes, key=lambda label: -sizes[label])
    kept = set(ctx.at_most(largest, _MOST_CLASSES))

    def cells(model: Classification, label: str) -> list[Cell]:
        support = model.per_class[label].support if label in model.per_class else 0
        return [ctx.count_cell(support), ctx.share_cell(support / total(model))]

    rows = [
        [text_cell(label), *(cell for model in models.values() for cell in cells(model, label))]
        for label in sizes
        if label in kept
    ]
    heads = class_head(first), *(count_head(first), "share") * len(models)
    table = ctx.table(
        "class-distribution", "report.data.caption", heads, rows, ctx.cut("compare.data.cut", kept, sizes)
    )
    names = [Cell(), *(Cell(model_name(ctx, name), span=2) for name in models)]
    top = [label for label in largest if sizes[label] == sizes[largest[0]]]
    kind = "classes_even" if len(top) == len(sizes) > 1 else "classes"
    if len(named) > 1:
        kind = "classes_each"
    yield paragraph(
        ctx.t(
            f"compare.data.{kind}",
            table=ref("class-distribution"),
            label=ctx.quoted_list(top),
            share=sizes[largest[0]] / total(first),
        ),
        ctx.cut("compare.data.cut_sets", models, named),
    )
    yield replace(table, header=[names, *table.header]) if len(models) > 1 else table
