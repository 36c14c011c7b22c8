"""How far apart the groups of one column are, and which are worse by more than chance."""

from collections.abc import Iterable, Iterator

from reportgen.contract.registry import METRICS
from reportgen.document.context import Context, Line, paragraph
from reportgen.document.model.blocks import Block, Cell, Table
from reportgen.document.parts.groups.grouping import Grouping
from reportgen.document.selecting import tagged
from reportgen.document.views import view_of
from reportgen.language.rich import Text, joined, ref
from reportgen.language.terms import difference

_MOST_WORSE_ROWS = 20


def metric_head(ctx: Context, key: str) -> Text:
    """Returns a metric's column head. Writing on fairness calls recall the true positive rate."""
    return ctx.t("audit.groups.tpr") if key == "recall" else ctx.symbol(key)


def extremes(ctx: Context, grouping: Grouping) -> Text:
    """Returns the two ends of each error rate, or else of the one metric that is compared."""
    gaps = grouping.gaps
    sentences = []
    for key in [key for key in view_of(grouping.whole).error_rates if key in gaps] or list(gaps)[:1]:
        gap = gaps[key]
        low, high = (grouping.members[name].metrics[key].value for name in (gap.lowest, gap.highest))
        sentences.append(
            ctx.t(
                "audit.gaps.level" if ctx.value(key, low) == ctx.value(key, high) else "audit.gaps.range",
                metric=ctx.name(key),
                low=ctx.value(key, low),
                high=ctx.value(key, high),
                lowest=grouping.named(gap.lowest),
                highest=grouping.named(gap.highest),
            )
        )
    return joined([*sentences, _small_groups_note(ctx, grouping)])


def gap_blocks(ctx: Context, grouping: Grouping) -> Iterator[Block]:
    """Yields the widest gaps, and then the one conclusion, which comes from the tests alone."""
    yield ctx.say("audit.gaps.intro", table=ref(f"{grouping.key}-gaps"))
    yield _widest_gaps_table(ctx, grouping)
    if ctx.intervals == "none":
        return
    yield paragraph(*_conclusion_sentences(ctx, grouping))
    if grouping.worse:
        yield _worse_groups_table(ctx, grouping)


def _conclusion_sentences(ctx: Context, grouping: Grouping) -> Iterator[Text]:
    tested, worse = grouping.disparity.tested, grouping.worse
    above_zero = [key for key, gap in grouping.gaps.items() if (gap.difference.low or 0) > 0]
    if not above_zero and not worse:
        yield ctx.t("audit.gaps.none_clear")
    if any(key not in tested for key in above_zero):
        yield ctx.t("groups.differ", metrics=ctx.names(above_zero))
    if not tested:
        return
    yield ctx.t("groups.tested", others=_comparison_group(ctx, grouping), metrics=ctx.names(tested))
    if scaled := grouping.disparity.allowed_for_size:
        yield ctx.t("groups.allowed_for_size", metrics=ctx.names(scaled))
    if worse:
        groups = ctx.t.listing([*map(grouping.named, dict.fromkeys(name for name, _ in worse))])
        yield ctx.t(
            "audit.gaps.worse" if len(tested) > 1 else "audit.gaps.worse_on_it",
            table=ref(f"{grouping.key}-worse"),
            groups=groups,
        )
    else:
        yield ctx.t("audit.gaps.none_worse")
    explained = {*scaled, *(key for _, key in worse)}
    if unconfirmed := [key for key in above_zero if key in tested and key not in explained]:
        yield ctx.t("groups.unconfirmed", metrics=ctx.names(unconfirmed))


def _comparison_group(ctx: Context, grouping: Grouping) -> Text:
    """Returns what each group is set against."""
    reference = grouping.disparity.reference
    if reference is None or not grouping.disparity.reference_given:
        return ctx.t("audit.gaps.others")
    return ctx.t("audit.gaps.reference", group=grouping.named(reference))


def _small_groups_note(ctx: Context, grouping: Grouping) -> Text | None:
    return ctx.t("audit.gaps.without_small") if 0 < len(grouping.small) <= len(grouping.members) - 2 else None


def _gap_head(keys: Iterable[str]) -> str:
    in_points = all(METRICS[key].percent for key in keys)
    return "audit.gaps.points" if in_points else "audit.gaps.gap"


def _points_note(ctx: Context, keys: Iterable[str]) -> Text | None:
    mixed = len({METRICS[key].percent for key in keys}) > 1
    return ctx.t("audit.gaps.in_points") if mixed else None


def _widest_gaps_table(ctx: Context, grouping: Grouping) -> Table:
    def end(key: str, name: str) -> Cell:
        return Cell(grouping.label(name), ctx.number(key, grouping.members[name].metrics[key].value))

    rows = (
        (
            metric_head(ctx, key),
            end(key, gap.highest),
            end(key, gap.lowest),
            ctx.cell(difference(key, signed=False), gap.difference),
            ctx.interval(difference(key), gap.difference),
        )
        for key, gap in grouping.gaps.items()
    )
    return ctx.table(
        f"{grouping.key}-gaps",
        ctx.t("audit.gaps.caption", column=ctx.quoted(grouping.column)),
        ("metric", "audit.gaps.highest", "audit.gaps.lowest", _gap_head(grouping.gaps), "interval"),
        rows,
        ctx.t("audit.gaps.note" if len(grouping.members) > 2 else "audit.gaps.note_two"),
        _points_note(ctx, grouping.gaps),
        tagged("narrative", ctx.t("audit.gaps.oe")) if "observed_expected" in grouping.gaps else None,
        _small_groups_note(ctx, grouping),
        align="lll",
    )


def _worse_groups_table(ctx: Context, grouping: Grouping) -> Table:
    rows: list[Line] = [
        (
            grouping.label(name),
            metric_head(ctx, key),
            ctx.cell(key, grouping.members[name].metrics[key]),
            *ctx.cells(difference(key), grouping.disparity.groups[name].gaps[key]),
        )
        for name, key in ctx.at_most(grouping.worse, _MOST_WORSE_ROWS)
    ]
    caption = ctx.t(
        "audit.gaps.worse_caption",
        column=ctx.quoted(grouping.column),
        others=_comparison_group(ctx, grouping),
    )
    keys = {key for _, key in grouping.worse}
    heads = "audit.groups.group", "metric", "value", _gap_head(keys), "interval"
    notes = (
        ctx.t("audit.gaps.worse_note", others=_comparison_group(ctx, grouping)),
        _points_note(ctx, keys),
        ctx.cut("audit.gaps.worse_cut", rows, grouping.worse),
    )
    return ctx.table(f"{grouping.key}-worse", caption, heads, rows, *notes, align="ll")
