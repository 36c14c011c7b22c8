"""What moved when a model was first run on another test set."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from reportgen.contract.registry import task_of
from reportgen.contract.task import ClassViews
from reportgen.document.context import Context, paragraph, text_cell
from reportgen.document.model.blocks import Block, Heading, Table
from reportgen.language.names import shortened
from reportgen.language.rich import literal, ref
from reportgen.language.terms import DASH
from reportgen.language.values import Unit
from reportgen.render.ci.wording import short_amount
from reportgen.results.evaluation import Evaluation
from reportgen.site.drawing import Scale, Trace, axis, chart, path
from reportgen.site.listing import Item, Items, Tile, shown_of, tiles
from reportgen.study.history.releases import Entry, by_test_set
from reportgen.study.shift import psi_band, shift

_MOST_CHANGES = 5
_MOST_CLASSES = 10
_TONES = {"small": "", "moderate": "warn", "large": "bad"}


def set_changes(items: Items, runs: Sequence[Entry]) -> Iterator[Block]:
    """Yields a section on how the data moved at each new test set, the latest first."""
    ctx = items.ctx
    first_uses = {entries[0] for entries in by_test_set(runs).values()}
    pairs = [(before, after) for before, after in pairwise(runs) if after in first_uses]
    changes = [pair for pair in reversed(pairs) if _has_shift(*(entry.evaluation for entry in pair))]
    if not changes:
        return
    yield ctx.heading("test-sets", "site.shift.heading")
    shown = changes[:_MOST_CHANGES]
    yield paragraph(ctx.t("site.shift.intro"), shown_of(ctx, "site.shift.more", shown, changes))
    for before, after in shown:
        yield from _change_blocks(items, before, after)


def _has_shift(old: Evaluation, new: Evaluation) -> bool:
    """Returns whether two results are of one task, and both store how their truth is distributed."""
    distributions = task_of(old).monitoring.distributions
    if old.task != new.task or distributions is None:
        return False
    truth, _ = distributions(old, new)
    return all(map(len, truth))


def _change_blocks(items: Items, before: Entry, after: Entry) -> Iterator[Block]:
    """Yields the heading, PSI tiles, class shares and score chart of one change of test set."""
    ctx, key = items.ctx, f"shares-{after.test_set}"
    names = {"before": items.set_name(before), "after": items.set_name(after)}
    yield Heading(f"change-{after.test_set}", ctx.t("site.shift.title", **names), 2)
    run = ctx.quoted(items.run_name(after))
    old, new = before.evaluation, after.evaluation
    moved = shift(old, new)
    assert moved is not None
    old_classes, new_classes = (task_of(result).classes.class_views(result) for result in (old, new))
    if old_classes is None or new_classes is None:
        yield ctx.say("site.shift.sizes", run=run, old=old.n, new=new.n)
        yield _psi_tiles(ctx, truth=moved.classes, predictions=moved.scores)
        return
    yield ctx.say("site.shift.text", run=run, table=ref(key), old=old.n, new=new.n)
    yield _psi_tiles(ctx, classes=moved.classes, scores=moved.scores)
    sides = {names["before"]: old_classes, names["after"]: new_classes}
    yield _class_shares(ctx, key, sides)
    if moved.scores is not None:
        yield from _score_chart(ctx, f"scores-{after.test_set}", sides)


def _class_shares(ctx: Context, key: str, sides: Mapping[str, ClassViews]) -> Table:
    """Returns a table of the classes whose share of the rows moved most."""
    old, new = (side.shares for side in sides.values())
    gaps = {label: new.get(label, 0) - old.get(label, 0) for label in (*old, *new)}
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


def _score_chart(ctx: Context, key: str, sides: Mapping[str, ClassViews]) -> Iterator[Block]:
    """Yields a chart of both test sets' scores, if they are scores of the same thing."""
    histograms = {name: side.scores for name, side in sides.items() if side.scores}
    labels = {histogram.label for histogram in histograms.values()}
    if len(histograms) < len(sides) or len(labels) > 1:
        return
    (label,) = labels
    steps = {}
    for name, (_, edges, counts) in histograms.items():
        tops = zip(pairwise(edges), counts, strict=True)
        corners = [(edge, count / sum(counts)) for ends, count in tops for edge in ends]
        steps[name] = [(edges[0], 0.0), *corners, (edges[-1], 0.0)]
    score = ctx.t("site.shift.confidence")
    if label is not None:
        score = ctx.t("site.shift.score", label=ctx.quoted(label))
    scores, shares = zip(*(corner for corners in steps.values() for corner in corners), strict=True)
    vertical, ticks = axis(ctx, scores, percent=False)
    y, levels = axis(ctx, shares, percent=True)
    x = Scale(vertical.end, vertical.start)  # a vertical scale runs downwards
    outlines = {name: path((x(at), y(share)) for at, share in corners) for name, corners in steps.items()}
    traces = [Trace(name, outline, outline) for name, outline in outlines.items()]
    caption = ctx.t("site.shift.spread", score=score)
    yield chart(key, caption, traces, [(100 - at, name) for at, name in ticks], levels)


def _psi_tiles(ctx: Context, **indices: float | None) -> Block:
    return tiles([Tile(ctx.t(f"site.shift.{name}"), [_psi_item(ctx, psi)]) for name, psi in indices.items()])


def _psi_item(ctx: Context, psi: float | None) -> Item:
    if psi is None:
        return Item(literal(DASH), ctx.t("site.shift.no_scores"))
    band = psi_band(psi)
    return Item(ctx.number(Unit("decimal"), psi), ctx.t(f"site.shift.{band}"), tone=_TONES[band])
