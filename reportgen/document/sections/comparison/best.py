"""The best run of an experiment, worked out as a report on one model would."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from reportgen.document.context import Context
from reportgen.document.declaring import section, sections_for
from reportgen.document.model.blocks import Block, Figure, Heading, Table, spans_of
from reportgen.document.sections.comparison.leaderboard import best_on
from reportgen.results.comparison import Comparison

_WORKED = ("matrix", "metrics", "classes", "scores", "errors", "forecast")
_COMPARED = ("classes", "scores")  # outside an experiment, each model has had these already


@section("best", Comparison, reads_body=True)
def write(ctx: Context, comparison: Comparison, body: Sequence[Block]) -> Iterator[Block]:
    best = best_on(comparison, comparison.metric)
    if not best:
        return
    name = comparison.ranking[0]
    model, kind = comparison.models[name], "run" if comparison.experiment else "model"
    available = sections_for(model)
    worked = [own for own in _WORKED if comparison.experiment or ctx.unasked or own not in _COMPARED]
    if ctx.condensed and ctx.keeps("narrative"):  # an earlier part of the chapter has worked them out
        worked.remove("metrics")
    blocks = [block for own in worked if own in available for block in available[own].blocks(ctx, model)]
    if ctx.abridged and any(_is_about(block, "confusion-matrix-1") for block in body):
        blocks = [block for block in blocks if not _is_about(block, "confusion-matrix")]
    yield ctx.heading("best", f"experiment.best.heading_{kind}")
    yield ctx.say(
        f"experiment.best.{'tied' if len(best) > 1 else 'intro'}_{kind}",
        name=ctx.quoted(name),
        metric=ctx.name(comparison.metric),
        n=model.n,
        count=len(best),
    )
    for block, following in zip_longest(blocks, blocks[1:]):
        if not isinstance(block, Heading):
            yield block
        elif not isinstance(following, Heading):
            yield replace(block, key=f"best-{block.key}", level=2)


def _is_about(block: Block, key: str) -> bool:
    """Whether the block is the table or figure with that key, or refers to it."""
    if isinstance(block, Table | Figure):
        return block.key == key
    return any(span.ref == key for span in spans_of([block]))
