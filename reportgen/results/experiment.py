"""An experiment: runs that differ in the values of some factors."""

from reportgen.results.base import Record


class Effect(Record):
    """A factor's levels side by side, over the settings of the other factors in which each of them was run.

    The means describe these runs. They are not tests.
    """

    levels: tuple[str, ...]
    settings: int
    means: tuple[float, ...]  # of the comparison's metric
    wins: tuple[int, ...]  # the settings in which a level alone is the best
    best: tuple[str, ...]  # the levels with the best mean, and with the worst: all of them if none differs
    worst: tuple[str, ...]
    gap: float  # between those two means, never negative
    same_rows: bool  # within each setting, every level has the same test set
    recall: dict[str, tuple[float, ...]] = {}  # class -> its mean recall at each level


class Factor(Record):
    name: str  # its position, "1" or "2", where it was given no name
    levels: tuple[str, ...]  # numbers and ratios in rising order, and others as first met
    positions: tuple[float, ...] = ()  # of numbers their values; of ratios the first part's percentage
    effect: Effect | None = None  # None: no two runs differ in this factor alone


class Experiment(Record):
    factors: tuple[Factor, ...]  # those that vary
    test_sets: tuple[int, ...]  # for each model in order: which test set it had, counted from 0
