"""The groups of one column: their names, and which of them a page has room for."""

from collections.abc import Mapping, Sequence

from reportgen.contract.registry import task_of
from reportgen.document.context import Context, known
from reportgen.frozen import Frozen
from reportgen.language.names import LONGEST_NAME, shortened
from reportgen.language.rich import Text, literal, standing_for
from reportgen.results.evaluation import Evaluation
from reportgen.results.groups import Disparity, Gap

_MOST_ROWS, _CUT_TO = 60, 30
_SMALL = "\u00a0†"


class Grouping(Frozen):
    ctx: Context
    key: str  # starts the keys of its tables and figure
    column: str
    whole: Evaluation

    @property
    def members(self) -> Mapping[str, Evaluation]:
        return self.whole.groups[self.column]

    @property
    def disparity(self) -> Disparity:
        return self.whole.disparities[self.column]

    @property
    def gaps(self) -> dict[str, Gap]:
        """Without those that rest on a cut which nobody chose."""
        is_telling = task_of(self.whole).is_telling
        return {key: gap for key, gap in self.disparity.gaps.items() if is_telling(self.whole, key)}

    @property
    def small(self) -> list[str]:
        return [name for name, standing in self.disparity.groups.items() if standing.small]

    @property
    def worse(self) -> list[tuple[str, str]]:
        """Group and metric, the widest gap first."""
        standings = self.disparity.groups
        pairs = [(name, key) for name, standing in standings.items() for key in standing.worse]
        return sorted(pairs, key=lambda pair: -abs(known(standings[pair[0]].gaps[pair[1]].value)))

    def named(self, name: str) -> Text:
        """Returns a group's name for a sentence, quoted if it comes from the data."""
        spelt = self.ctx.group(name, self.members[name])
        return self.ctx.quoted(spelt) if name else literal(spelt)

    def label(self, name: str, length: int = LONGEST_NAME) -> Text:
        """Returns a group's name for a table or a chart, on a page with a † if the group is small."""
        spelt, small = self.ctx.group(name, self.members[name]), self.disparity.groups[name].small
        others = (self.ctx.group(*member) for member in self.members.items())
        if not self.ctx.room.paged:
            return literal(spelt)
        mark = _SMALL if small else ""
        return standing_for(shortened(spelt, length, others) + mark, spelt + mark)

    @property
    def rows(self) -> Sequence[str]:
        """The groups that a table shows."""
        return list(self.members) if len(self.members) <= self.ctx.most(_MOST_ROWS) else self.shown(_CUT_TO)

    def shown(self, limit: int) -> Sequence[str]:
        """Returns all groups if they fit; else those shown to be worse, the extremes and the largest."""
        if len(self.members) <= limit:
            return list(self.members)
        extremes = [name for gap in self.gaps.values() for name in (gap.lowest, gap.highest)]
        extremes += [] if self.disparity.reference is None else [self.disparity.reference]
        largest = sorted(self.members, key=lambda name: -self.members[name].n)
        wanted = dict.fromkeys([*(name for name, _ in self.worse), *extremes, *largest])
        kept = set(list(wanted)[:limit])
        return [name for name in self.members if name in kept]


def groupings(ctx: Context, whole: Evaluation) -> list[Grouping]:
    """Returns a `Grouping` for each `--by` column that is no rating scale."""
    return [grouping for grouping in _all_groupings(ctx, whole) if grouping.disparity.grades is None]


def scales(ctx: Context, whole: Evaluation) -> list[Grouping]:
    """Returns a `Grouping` for each `--by` column that is a rating scale."""
    return [grouping for grouping in _all_groupings(ctx, whole) if grouping.disparity.grades is not None]


def _all_groupings(ctx: Context, whole: Evaluation) -> list[Grouping]:
    return [Grouping(ctx, f"groups-{number}", column, whole) for number, column in enumerate(whole.groups, 1)]
