"""How the other columns moved from a reference, between periods or between samples."""

from typing import Literal

from reportgen.results.base import Record
from reportgen.results.slices import Condition


class Movement(Record):
    """One column in one period or sample, against the reference."""

    psi: float
    missing_share: float
    p: float  # allowing for every column, period and sample that was tested
    drifted: bool = False  # PSI is not small, and the change is beyond chance
    new_share: float = 0  # of the rows: those in a category that the reference lacks
    new_count: int = 0  # how many such categories there are
    new_categories: tuple[str, ...] = ()  # the commonest of those that may be named


class ShareChange(Record):
    """The condition whose share of the rows changed most."""

    condition: Condition
    before: float
    after: float


class FeatureDrift(Record):
    column: str
    missing_share: float  # in the reference
    parts: dict[str, Movement]  # by period or sample
    change: ShareChange | None = None  # in its `peak`, if it drifted

    @property
    def drifted_in(self) -> list[str]:
        return [name for name, movement in self.parts.items() if movement.drifted]

    @property
    def peak(self) -> str:
        """The part with the largest PSI, among those that drifted if any did."""
        return max(self.drifted_in or self.parts, key=lambda name: self.parts[name].psi)


class Drift(Record):
    between: Literal["period", "sample"]
    column: str  # of the dates, or of the samples
    reference: tuple[str, ...]
    reference_rows: int
    fewest_rows: int  # that each side of a comparison needs
    rows: dict[str, int]  # of each other period or sample, with or without a truth
    features: tuple[FeatureDrift, ...]  # those that drifted first, then by PSI; none if nothing was compared
    passed_over: int = 0  # columns: ids, times, free text and outputs

    @property
    def drifted(self) -> list[FeatureDrift]:
        return [feature for feature in self.features if feature.drifted_in]
