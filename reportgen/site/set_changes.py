"""What moved when a model was first run on another test set."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from operator import add

from reportgen.document.context import Context, paragraph, text_cell
from reportgen.document.model.blocks import Block, Heading, Table
from reportgen.document.parts.classes import total
from reportgen.render.ci.wording import short_amount
from reportgen.results.classification import Classification
from reportgen.results.evaluation import Evaluation
from reportgen.results.regression import Regression
from reportgen.site.drawing import Scale, Trace, axis, chart, path
from reportgen.site.listing import Item, Items, Tile, tiles
from reportgen.study.history import Entry
from reportgen.study.shift import psi_band, shift
from reportgen.text.names import shortened
from reportgen.text.rich import literal, ref
from reportgen.text.terms import DASH
from reportgen.text.values import Unit

_MOST_CHANGES = 5
_MOST_CLASSES = 10
_TONES = {"small": "", "moderate": "warn", "large": "bad"}


def set_changes(items: Items, runs: Sequence[Entry]) -> Iterator[Block]:
    """The latest first."""
    ctx = items.ctx
    pairs = [(before, after) for before, after in pairwise(runs) if after.across_sets]
    changes = [pair for pair in reversed(pairs) if _has_shift(*(entry.evaluation for entry in pair))]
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


def _has_shift(old: Evaluation, new: Evaluation) -> bool:
    """A regression of a few rows keeps no distributions."""
    return old.task == new.task and all(one.spread for one in (old, new) if isinstance(one, Regression))


def _change(items: Items, before: Entry, after: Entry) -> Iterator[Block]:
    ctx, key = items.ctx, f"shares-{after.test_set}"
    names = {"before": items.set_name(before), "after": items.set_name(after)}
    yield Heading(f"change-{after.test_set}", ctx.t("site.shift.title", **names), 2)
    run = ctx.quoted(items.run_name(after))
    old, new = before.evaluation, after.evaluation
    moved = shift(old, new)
    if not (isinstance(old, Classification) and isinstance(new, Classification)):
        yield ctx.say("site.shift.sizes", run=run, old=old.n, new=new.n)
        yield _indices(ctx, truth=moved.classes, predictions=moved.scores)
        return
    yield ctx.say("site.shift.text", run=run, table=ref(key), old=old.n, new=new.n)
    yield _indices(ctx, classes=moved.classes, scores=moved.scores)
    sides = dict(zip(names.values(), (old, new), strict=True))
    yield _class_shares(ctx, key, sides)
    yield from _scores(ctx, f"scores-{after.test_set}", sides) if moved.scores is not None else ()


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
                text_cell(shortened(label, among=labels)),
                ctx.share_cell(old.get(label, 0)),
                ctx.share_cell(new.get(label, 0)),
                text_cell(short_amount(ctx, Unit("points", signed=True), gaps[label])),
            ]
            for label in labels
        ],
        "lrrr",
    )


def _scores(ctx: Context, key: str, sides: Mapping[str, Classification]) -> Iterator[Block]:
    """The positive class's score, or else the probability of the predicted class."""
    steps = {}
    label = next(iter(sides.values())).positive
    for name, side in sides.items():
        if label is not None and side.positive == label and (ranking := side.per_class[label].ranking):
            bins = ranking.histogram
            edges, counts = bins.edges, tuple(map(add, bins.positives, bins.negatives))
        elif label is None and side.calibration and side.calibration.label is None:
            counts = side.calibration.histogram
            edges = tuple(index / len(counts) for index in range(len(counts) + 1))
        else:
            return
        tops = zip(pairwise(edges), counts, strict=True)
        corners = [(edge, count / sum(counts)) for ends, count in tops for edge in ends]
        steps[name] = [(edges[0], 0.0), *corners, (edges[-1], 0.0)]
    score = (
        ctx.t("site.shift.confidence")
        if label is None
        else ctx.t("site.shift.score", label=ctx.quoted(label))
    )
    scores, shares = zip(*(corner for corners in steps.values() for corner in corners), strict=True)
    (upright, ticks), (y, levels) = axis(ctx, scores, percent=False), axis(ctx, shares, percent=True)
    x = Scale(upright.end, upright.start)
    outlines = {name: path((x(at), y(share)) for at, share in corners) for name, corners in steps.items()}
    traces = [Trace(name, outline, outline) for name, outline in outlines.items()]
    caption = ctx.t("site.shift.spread", score=score)
    yield chart(key, caption, traces, [(100 - at, name) for at, name in ticks], levels)


def _indices(ctx: Context, **indices: float | None) -> Block:
    return tiles([Tile(ctx.t(f"site.shift.{name}"), [_index(ctx, psi)]) for name, psi in indices.items()])


def _index(ctx: Context, psi: float | None) -> Item:
    if psi is None:
        return Item(literal(DASH), ctx.t("site.shift.no_scores"))
    band = psi_band(psi)
    return Item(ctx.number(Unit("decimal"), psi), ctx.t(f"site.shift.{band}"), tone=_TONES[band])


def _shares(evaluation: Classification) -> dict[str, float]:
    rows = total(evaluation) or 1
    return {label: result.support / rows for label, result in evaluation.per_class.items()}
