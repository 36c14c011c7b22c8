"""The best run of an experiment, worked out as a report on one model would."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from msgspec.structs import replace

from reportgen.document.context import Context
from reportgen.document.declaring import section, sections_for
from reportgen.document.model.blocks import Block, Figure, Heading, Table
from reportgen.document.profiles import BEST_MODEL
from reportgen.document.sections.comparison.leaderboard import best_on
from reportgen.document.views import view_of
from reportgen.results.comparison import Comparison


@section("best", Comparison, reads_body=True)
def write(ctx: Context, comparison: Comparison, body: Sequence[Block]) -> Iterator[Block]:
    best = best_on(comparison, comparison.metric)
    if not best:
        return
    name = comparison.ranking[0]
    model, kind = comparison.models[name], "run" if comparison.experiment else "model"
    available = sections_for(model)
    sections = {key: available[key].blocks(ctx, model) for key in BEST_MODEL if key in available}
    if ctx.condensed and ctx.keeps("narrative"):  # an earlier part of the chapter has worked them out
        sections.pop("metrics", None)
    blocks = list(view_of(model).best_model_blocks(ctx, comparison, sections, body))
    if not blocks:
        return
    yield ctx.heading("best", f"experiment.best.heading_{kind}")
    yield ctx.say(
        f"experiment.best.{'tied' if len(best) > 1 else 'intro'}_{kind}",
        name=ctx.quoted(name),
        metric=ctx.name(comparison.metric),
        n=model.n,
        count=len(best),
    )
    for block, following in zip_longest(blocks, blocks[1:]):
        if isinstance(block, Table | Figure) and block.caption:  # in a list of tables, it stands alone
            caption = ctx.t(f"experiment.best.caption_{kind}", caption=block.caption, name=ctx.quoted(name))
            yield replace(block, caption=caption)
        elif not isinstance(block, Heading):
            yield block
        elif not isinstance(following, Heading):
            yield replace(block, key=f"best-{block.key}", level=2)
