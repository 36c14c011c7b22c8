"""The comparison's metric, fold by fold."""

from collections.abc import Iterator, Sequence
from math import isclose

from reportgen.contract.registry import METRICS
from reportgen.document.context import Context, paragraph
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block
from reportgen.document.parts.pairs.model_pair import in_parts, model_name, model_pairs
from reportgen.document.sections.common.folds import fold_lines, fold_table, fold_values, repeats_sentence
from reportgen.document.sections.comparison.leaderboard import which_models
from reportgen.language.rich import Text, ref
from reportgen.results.comparison import Comparison

_MOST_COLUMNS = 5
_MOST_MODELS = 10
_MOST_LINES = 6


@section("folds", Comparison)
def write(ctx: Context, comparison: Comparison) -> Iterator[Block]:
    key, models = comparison.metric, comparison.models
    folded = [name for name in comparison.ranking if models[name].folds]
    if not folded:
        return
    # Only models whose folds have the same names and sizes can share a table.
    alike: dict[object, list[str]] = {}
    for name in (shown := ctx.at_most(folded, _MOST_MODELS)):
        alike.setdefault(tuple((fold, result.n) for fold, result in models[name].folds.items()), []).append(
            name
        )
    parts = [part for names in alike.values() for part in in_parts(ctx, names, _MOST_COLUMNS)]
    tables = [
        fold_table(
            ctx,
            f"folds-{index}",
            ctx.t("compare.folds.caption", metric=ctx.name(key), models=ctx.quoted_list(part)),
            [model_name(ctx, name) for name in part],
            [(models[name], key) for name in part],
        )
        for index, part in enumerate(parts, 1)
    ]
    summary = models[folded[0]].fold_summary
    yield from ctx.topic("cross-validation", "folds")
    yield paragraph(
        ctx.t("compare.folds.intro", tables=ctx.refs(tables), metric=ctx.name(key)),
        ctx.cut("compare.folds.cut", shown, folded),
        _spread_sentence(ctx, comparison, shown),
        repeats_sentence(ctx, summary) if summary else None,
    )
    yield from tables
    yield from _line_chart(ctx, comparison, next(iter(alike.values()))[:_MOST_LINES])
    yield from ctx.teach("folds.teach_spread")


def _spread_sentence(ctx: Context, comparison: Comparison, names: Sequence[str]) -> Text | None:
    """Returns the sentence on which model varies least from fold to fold, and which most."""
    key = comparison.metric
    deviations = {
        name: summary.sd.get(key) for name in names if (summary := comparison.models[name].fold_summary)
    }
    if ctx.level(key, deviations):
        return None
    return ctx.t("compare.folds.steadiest", **ctx.ends(key, deviations))


def _wins_sentence(ctx: Context, comparison: Comparison) -> Text | None:
    model_pair, key = model_pairs(comparison)[0], comparison.metric
    if model_pair.pair.corrected_t is None:
        return None
    one, other = (fold_values(model, key) for model in model_pair.models)
    gaps = [
        (one[fold] - other[fold]) * (1 if METRICS[key].higher_is_better else -1)
        for fold in one
        if not isclose(one[fold], other[fold])
    ]
    ahead, behind = sum(gap > 0 for gap in gaps), sum(gap < 0 for gap in gaps)
    kind = "never_ahead"
    if ahead:
        kind = "wins" if behind else "never_behind"
    return ctx.t(f"compare.folds.{kind}", ahead=ahead, behind=behind, count=len(one), **model_pair.names(ctx))


def _line_chart(ctx: Context, comparison: Comparison, names: Sequence[str]) -> Iterator[Block]:
    key = comparison.metric
    if plot := fold_lines(ctx, key, {name: comparison.models[name] for name in names}):
        models = which_models(ctx, comparison, [series.label for series in plot.panels[0].series])
        yield paragraph(
            ctx.t("compare.folds.chart", figure=ref("fold-lines"), models=models),
            _wins_sentence(ctx, comparison),
        )
        yield ctx.figure("fold-lines", "compare.folds.chart", plot, metric=ctx.name(key), models=models)
