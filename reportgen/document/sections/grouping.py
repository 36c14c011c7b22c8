"""The groups of one column: their names, and which of them a page has room for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from reportgen.document.context import Context
from reportgen.document.model.blocks import Cell
from reportgen.results.audit import Disparity
from reportgen.results.classification import Classification
from reportgen.tasks.registry import METRICS
from reportgen.text.rich import Text, literal
from reportgen.text.terms import DASH, shortened

_CROSS = " × "
_SMALL = "\u00a0†"


@dataclass(frozen=True)
class Grouping:
    ctx: Context
    key: str  # starts the keys of its tables and figure
    column: str
    whole: Classification
    members: Mapping[str, Classification]
    disparity: Disparity

    @property
    def small(self) -> list[str]:
        return [name for name, standing in self.disparity.groups.items() if standing.small]

    @property
    def worse(self) -> list[tuple[str, str]]:
        """Group and metric, the widest gap first."""
        standings = self.disparity.groups
        found = [(name, key) for name, standing in standings.items() for key in standing.worse]
        return sorted(found, key=lambda pair: -abs(standings[pair[0]].gaps[pair[1]].value or 0))

    def named(self, name: str) -> Text:
        """For a sentence."""
        return self.ctx.quoted(self._spelt(name)) if name else literal(self._spelt(name))

    def label(self, name: str) -> str:
        """For a table or a chart, marked when the group is small. Exports keep the bare name."""
        if self.ctx.complete:
            return self._spelt(name)
        return shortened(self._spelt(name)) + _SMALL * self.disparity.groups[name].small

    def _spelt(self, name: str) -> str:
        """With a word for an empty value, which in an intersection is read as a dash."""
        empty = self.ctx.t.plain("audit.groups.empty")
        if _CROSS not in self.column:
            return name or empty
        return _CROSS.join(empty if part == DASH else part for part in name.split(_CROSS))

    def cell(self, name: str) -> Cell:
        return Cell(literal(self.label(name)))

    def shown(self, limit: int) -> Sequence[str]:
        """All groups if they fit; else those found worse, the extremes and the largest."""
        if len(self.members) <= limit:
            return list(self.members)
        extremes = [name for gap in self.disparity.gaps.values() for name in (gap.lowest, gap.highest)]
        extremes += [] if self.disparity.reference is None else [self.disparity.reference]
        largest = sorted(self.members, key=lambda name: -self.members[name].n)
        wanted = dict.fromkeys([*(name for name, _ in self.worse), *extremes, *largest])
        kept = set(list(wanted)[:limit])
        return [name for name in self.members if name in kept]

    def difference(self, key: str, value: float | None, *, signed: bool = False) -> str:
        """Of shares, in percentage points."""
        if value is None:
            return self.ctx.value(key, None)
        numbers = self.ctx.numbers
        return "+" * (signed and value > 0) + (numbers.points if METRICS[key].percent else numbers.decimal)(
            value
        )
