"""Where, class by class, the two leading models differ."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from reportgen.charts.specs import Forest
from reportgen.document.context import Context, paragraph
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block
from reportgen.document.parts.charts import interval_panel
from reportgen.document.parts.pairs.breakdown import Part, breakdown, widest
from reportgen.document.parts.pairs.model_pair import ModelPair, model_pairs
from reportgen.document.parts.scenarios import in_print, left_to_experiment
from reportgen.document.sections.comparison.leaderboard import which_models
from reportgen.language.rich import Text, ref
from reportgen.results.base import Estimate
from reportgen.results.comparison import Comparison
from reportgen.tasks.classification.parts.classes import REPORTED, by_class, class_head
from reportgen.tasks.classification.results.evaluation import Classification
from reportgen.tasks.classification.sections.classes import class_report

_MOST_REPORTS = 6


@section("classes", Comparison, task=Classification)
def write(ctx: Context, comparison: Comparison) -> Iterator[Block]:
    model_pair = model_pairs(comparison)[0]
    if left_to_experiment(ctx, comparison):
        return
    differences = {label: model_pair.turned(gaps) for label, gaps in model_pair.pair.per_class.items()}
    key = "f1" if any("f1" in gaps for gaps in differences.values()) else "roc_auc"
    first, second = (comparison.models[name].per_class for name in (model_pair.first, model_pair.second))
    parts = {
        label: Part(
            first[label].rows or first[label].support,
            first[label].metrics[key],
            second[label].metrics[key],
            gaps[key],
        )
        for label, gaps in differences.items()
        if key in gaps
    }
    reported = key == "f1" and (ctx.keeps("class_reports") or ctx.unasked)
    if len(parts) < 2 or (model_pair.pair.identical and not reported):
        return
    head = class_head(comparison.models[model_pair.first])
    caption = ctx.t("compare.classes.caption", metric=ctx.name(key), **model_pair.names(ctx))
    yield ctx.heading("classes", "compare.classes.heading")
    if not model_pair.pair.identical:
        yield from breakdown(ctx, model_pair, key, parts, "per-class-differences", head, caption)
        if key == "f1" and not in_print(ctx):
            labels = widest(ctx, parts)
            yield from _forest_plot(ctx, model_pair, labels, [differences[label] for label in labels])
    if reported:
        yield from _class_reports(ctx, comparison)


def _class_reports(ctx: Context, comparison: Comparison) -> Iterator[Block]:
    """Yields each model's own classification report."""
    names = [
        name for name in ctx.at_most(comparison.ranking, _MOST_REPORTS) if comparison.models[name].has_labels
    ]
    tables = [
        replace(
            class_report(ctx, comparison.models[name]),
            key=f"per-class-{place}",
            caption=ctx.t("compare.classes.report_caption", model=ctx.quoted(name)),
        )
        for place, name in enumerate(names, 1)
    ]
    which = which_models(ctx, comparison, names)
    yield paragraph(
        ctx.t("compare.classes.reports", tables=ctx.refs(tables), models=which),
        *_weakest_classes(ctx, {name: comparison.models[name] for name in names}),
    )
    yield from tables


def _weakest_classes(ctx: Context, models: Mapping[str, Classification]) -> Iterator[Text]:
    """Yields which class has each model's lowest F1."""
    models_by_class: dict[Text, list[str]] = {}
    for name, model in models.items():
        if not ctx.level("f1", f1 := by_class(model, "f1")):
            models_by_class.setdefault(ctx.ends("f1", f1)["lowest"], []).append(name)
    for place, (label, names) in enumerate(models_by_class.items()):
        words = "compare.classes.weakest_again" if place else "compare.classes.weakest"
        yield ctx.t(words, label=label, models=ctx.quoted_list(names))


def _forest_plot(
    ctx: Context, model_pair: ModelPair, labels: Sequence[str], differences: Sequence[dict[str, Estimate]]
) -> Iterator[Block]:
    names = model_pair.names(ctx)
    panels = [
        interval_panel(key, ctx.title(key), (gaps.get(key) for gaps in differences), 0) for key in REPORTED
    ]
    yield ctx.say("compare.classes.chart", figure=ref("per-class-gaps"), **names)
    yield ctx.figure(
        "per-class-gaps", "compare.classes.chart", Forest(labels, panels), count=len(labels), **names
    )
