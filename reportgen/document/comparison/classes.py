"""Where, class by class, the two leading models differ."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from reportgen.charts.specs import Axis, Forest, Intervals
from reportgen.document.comparison.breakdown import Part, breakdown, widest
from reportgen.document.comparison.duel import Duel, duels
from reportgen.document.context import Context, point
from reportgen.document.model.blocks import Block, Figure, Table
from reportgen.document.sections import classes
from reportgen.document.sections.workings import in_full
from reportgen.results.base import Estimate
from reportgen.results.comparison import Comparison
from reportgen.text.rich import ref

_KEYS = ("precision", "recall", "f1")
_MOST_REPORTS = 6


def section(ctx: Context, comparison: Comparison) -> Iterator[Block]:
    duel = duels(comparison)[0]
    differences = {label: duel.turned(found) for label, found in duel.pair.per_class.items()}
    key = "f1" if any("f1" in found for found in differences.values()) else "roc_auc"
    first, second = (model.per_class for model in duel.models)
    parts = {
        label: Part(first[label].support, first[label].metrics[key], second[label].metrics[key], found[key])
        for label, found in differences.items()
        if key in found
    }
    if len(parts) < 2:
        return
    head = ctx.t(f"report.heads.{'label' if duel.models[0].multilabel else 'class'}")
    caption = ctx.t("compare.classes.caption", metric=ctx.name(key), **duel.names(ctx))
    yield ctx.heading("classes", "compare.classes.heading")
    yield from breakdown(ctx, duel, key, parts, "per-class-differences", head, caption)
    if key == "f1":
        labels = widest(ctx, parts)
        yield from _chart(ctx, duel, labels, [differences[label] for label in labels])
        if ctx.thesis or in_full(ctx):
            yield from _reports(ctx, comparison)


def _reports(ctx: Context, comparison: Comparison) -> Iterator[Block]:
    """Each model's own classification report."""
    tables = [
        replace(
            next(block for block in classes.section(ctx, model) if isinstance(block, Table)),
            key=f"per-class-{place}",
            caption=ctx.t("compare.classes.report_caption", model=ctx.quoted(name)),
        )
        for place, name in enumerate(ctx.at_most(comparison.ranking, _MOST_REPORTS), 1)
        if "accuracy" in (model := comparison.models[name]).metrics
    ]
    yield ctx.say("compare.classes.reports", tables=ctx.t.listing([ref(table.key) for table in tables]))
    yield from tables


def _chart(
    ctx: Context, duel: Duel, labels: Sequence[str], found: Sequence[dict[str, Estimate]]
) -> Iterator[Block]:
    names = duel.names(ctx)
    panels = [
        Intervals(Axis(str(ctx.title(key)), None, True), [point(own.get(key)) for own in found], 0)
        for key in _KEYS
    ]
    yield ctx.say("compare.classes.chart", figure=ref("per-class-gaps"), **names)
    yield Figure(
        "per-class-gaps",
        ctx.t("compare.classes.chart_caption", **names),
        ctx.t.plain("compare.classes.chart_alt", count=len(labels)),
        Forest(labels, panels),
    )
