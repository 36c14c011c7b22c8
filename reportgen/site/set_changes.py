"""What moved when a model was first run on another test set."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from operator import add

from reportgen.charts.specs import Axis, Panel, Plot, Series
from reportgen.document.context import Context, paragraph, text_cell
from reportgen.document.model.blocks import Block, Figure, Heading, Table
from reportgen.document.parts.classes import total
from reportgen.render.ci.standing import signed
from reportgen.results.classification import Classification
from reportgen.site.history import Entry
from reportgen.site.listing import Item, Items, Tile, tiles
from reportgen.study.shift import shift
from reportgen.text.rich import ref
from reportgen.text.terms import DASH, shortened

_MOST_CHANGES = 5
_MOST_CLASSES = 10


def set_changes(items: Items, runs: Sequence[Entry]) -> Iterator[Block]:
    """The latest first."""
    ctx = items.ctx
    changes = [(before, after) for before, after in pairwise(runs) if after.previous is None][::-1]
    if not changes:
        return
    yield ctx.heading("test-sets", "site.shift.heading")
    yield paragraph(
        ctx.t("site.shift.intro"),
        ctx.t("site.shift.more", shown=_MOST_CHANGES, total=len(changes))
        if changes[_MOST_CHANGES:]
        else None,
    )
    for before, after in changes[:_MOST_CHANGES]:
        yield from _change(items, before, after)


def _change(items: Items, before: Entry, after: Entry) -> Iterator[Block]:
    ctx, key = items.ctx, f"shares-{after.number}"
    names = {"before": items.set_name(before), "after": items.set_name(after)}
    yield Heading(f"change-{after.number}", ctx.t("site.shift.title", **names), 2)
    run = ctx.quoted(items.run_name(after))
    rows = {"old": before.evaluation.n, "new": after.evaluation.n}
    yield ctx.say("site.shift.text", run=run, table=ref(key), **rows)
    moved = shift(before.evaluation, after.evaluation)
    indices = {"classes": moved.classes, "scores": moved.scores}
    yield tiles([Tile(ctx.t(f"site.shift.{name}"), [_index(ctx, psi)]) for name, psi in indices.items()])
    sides = dict(zip(names.values(), (before.evaluation, after.evaluation), strict=True))
    yield _class_shares(ctx, key, sides)
    yield from _scores(ctx, f"scores-{after.number}", sides) if moved.scores is not None else ()


def _class_shares(ctx: Context, key: str, sides: Mapping[str, Classification]) -> Table:
    old, new = map(_shares, sides.values())
    gaps = {label: new.get(label, 0) - old.get(label, 0) for label in old | new}
    labels = sorted(gaps, key=lambda label: -round(abs(gaps[label]), 12))[:_MOST_CLASSES]
    return Table(
        key,
        ctx.t("site.shift.caption" if len(labels) == len(gaps) else "site.shift.caption_most"),
        [[*ctx.heads("class"), *map(text_cell, sides), *ctx.heads("site.heads.change")]],
        [
            [
                text_cell(shortened(label)),
                ctx.share_cell(old.get(label, 0)),
                ctx.share_cell(new.get(label, 0)),
                text_cell(signed(ctx, gaps[label], percent=True)),
            ]
            for label in labels
        ],
        "lrrr",
    )


def _scores(ctx: Context, key: str, sides: Mapping[str, Classification]) -> Iterator[Figure]:
    """The positive class's score, or else the probability of the predicted class."""
    series = []
    label = next(iter(sides.values())).positive
    for tone, (name, side) in enumerate(sides.items()):
        if label is not None and side.positive == label and (ranking := side.per_class[label].ranking):
            bins = ranking.histogram
            edges, counts = bins.edges, tuple(map(add, bins.positives, bins.negatives))
        elif label is None and side.calibration and side.calibration.label is None:
            counts = side.calibration.histogram
            edges = tuple(index / len(counts) for index in range(len(counts) + 1))
        else:
            return
        series.append(Series("histogram", edges, [count / sum(counts) for count in counts], name, tone))
    score = (
        ctx.t("site.shift.confidence")
        if label is None
        else ctx.t("site.shift.score", label=ctx.quoted(label))
    )
    panel = Panel(Axis(str(score)), Axis(ctx.t.plain("site.shift.share"), percent=True), series)
    yield Figure(
        key, ctx.t("site.shift.spread"), ctx.t.plain("site.shift.alt", sets=list(sides)), Plot([panel])
    )


def _index(ctx: Context, psi: float | None) -> Item:
    if psi is None:
        return Item(DASH, ctx.t("site.shift.no_scores"))
    size, tone = ("small", "") if psi < 0.1 else ("moderate", "warn") if psi < 0.25 else ("large", "bad")
    return Item(ctx.numbers.decimal(psi), ctx.t(f"site.shift.{size}"), tone=tone)


def _shares(evaluation: Classification) -> dict[str, float]:
    rows = total(evaluation) or 1
    return {label: result.support / rows for label, result in evaluation.per_class.items()}
