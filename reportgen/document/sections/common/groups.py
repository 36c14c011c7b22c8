"""Results for the groups of each `--by` column, for a task that has nothing of its own to add."""

from collections.abc import Iterator

from reportgen.document.context import Context
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block
from reportgen.document.parts.groups.grouping import groupings
from reportgen.document.parts.groups.results import group_results
from reportgen.document.parts.headline import main_keys
from reportgen.results.evaluation import Evaluation

_MOST_DRAWN = 3


@section("groups", Evaluation)
def write(ctx: Context, evaluation: Evaluation) -> Iterator[Block]:
    if not evaluation.groups:
        return
    yield from ctx.topic("groups", "audit.groups")
    yield from ctx.teach("audit.groups.misleads")
    for grouping in groupings(ctx, evaluation):
        wanted = dict.fromkeys([*grouping.disparity.gaps, *main_keys(ctx, evaluation)])
        keys = ctx.at_most(list(wanted), ctx.room.metric_columns - 1)
        small = ctx.t("audit.groups.note_small") if grouping.small else None
        yield from group_results(ctx, grouping, keys, keys[:_MOST_DRAWN], small)
