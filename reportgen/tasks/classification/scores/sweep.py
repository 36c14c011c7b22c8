"""One class's score, sorted once. Every curve, ranking metric and threshold is read from it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from reportgen.frozen import Frozen
from reportgen.stats.arrays import Codes, Floats
from reportgen.stats.chunks import CHUNK, in_parallel, spans
from reportgen.stats.design import Design
from reportgen.tasks.classification.label_sets import ranges

Result = TypeVar("Result")
_FEW_ROWS = 500  # too few to gain from a quicker sort


class Side:
    """The scores of the positive rows, or of the negative ones, rising."""

    def __init__(self, scores: Floats, design: Design, rows: Codes | None = None) -> None:
        self.scores, self.rows, self._counts = scores, rows, design.counts
        self.weight = self.weight_squared = None if rows is None else design.weight_of(rows)
        self._top_weight = self._top_weight_squared = _running_from_top(self.weight)
        if design.weighted and rows is not None:
            self.weight_squared = design.weight_squared_of(rows)
            self._top_weight_squared = _running_from_top(self.weight_squared)
        self.total = float(self.weight_from(0))
        self.total_weight_squared = float(self.weight_squared_from(0))
        self.effective = self.total**2 / self.total_weight_squared if self.total else 0.0

    def __len__(self) -> int:
        return len(self.scores)

    @property
    def row_weight(self) -> float:
        """The typical weight of a row."""
        return self.total_weight_squared / self.total

    def weight_from(self, index: Any) -> Any:
        """Returns the weight of the rows from this index up."""
        return self._from(self._top_weight, index)

    def weight_squared_from(self, index: Any) -> Any:
        return self._from(self._top_weight_squared, index)

    def at_least(self, thresholds: Any) -> Any:
        """Returns the weight of the rows with score >= each threshold."""
        return self.weight_from(self.scores.searchsorted(thresholds))

    def above(self, thresholds: Any) -> Any:
        """Returns the weight of the rows with score > each threshold."""
        return self.weight_from(self.scores.searchsorted(thresholds, "right"))

    def rows_between(self, low: Floats, high: Floats) -> Codes:
        """Returns the number of rows with low <= score < high, with counts expanded but without weights."""
        start, end = self.scores.searchsorted(low), self.scores.searchsorted(high)
        if self._counts is None:
            return end - start
        running = np.append(0, np.cumsum(self._counts[self.rows]))
        return np.asarray(running[end] - running[start])

    def quantiles(self, parts: int) -> Floats:
        """Returns the distinct scores that cut the weight into equal parts, with both ends, rising."""
        if self._top_weight is None and len(self) <= parts:
            return self.scores[_run_starts(self.scores)[:-1]]
        targets = np.arange(parts + 1) * self.total / parts
        taken = np.ceil(targets) if self._top_weight is None else self._top_weight.searchsorted(targets)
        return np.unique(self.scores[len(self) - taken.clip(1, len(self)).astype(np.int64)])

    def _from(self, running: Floats | None, index: Any) -> Any:
        return float(len(self.scores)) - index if running is None else running[len(self.scores) - index]


def _run_starts(rising: Floats) -> Codes:
    """Returns where each run of equal values starts, and then where the last one ends."""
    is_start = np.ones(len(rising) + 1, bool)
    np.not_equal(rising[1:], rising[:-1], out=is_start[1:-1])
    return is_start.nonzero()[0]


def _running_from_top(amounts: Floats | None) -> Floats | None:
    """Returns the sums of the last 0, 1, 2 ... amounts."""
    if amounts is None:
        return None
    running = np.zeros(len(amounts) + 1)
    np.cumsum(amounts[::-1], out=running[1:])
    return running


class Ranks(NamedTuple):
    """For a run of distinct positive scores: where each starts, and the negatives that tie with it."""

    starts: Codes  # among the positives, with one more entry for the end
    left: Codes  # the first negative that is not below it
    right: Codes  # the first negative above it


class Steps:
    """The counts at each distinct positive score, rising. Nothing between two of them can be optimal."""

    def __init__(self, sweep: "Sweep", ranks: Ranks) -> None:
        self.ranks = ranks
        reached = sweep.positives.weight_from(ranks.starts)
        self.tp: Floats = reached[:-1]  # score >= threshold
        self.tp_above: Floats = reached[1:]  # score > threshold
        self.fp: Floats = sweep.negatives.weight_from(ranks.left)
        self.fp_above: Floats = (
            self.fp if ranks.right is ranks.left else sweep.negatives.weight_from(ranks.right)
        )


class Sweep(Frozen):
    """The sorted scores of a class's rows, and of all the others."""

    positives: Side
    negatives: Side

    @property
    def sides(self) -> tuple[Side, Side]:
        return self.positives, self.negatives

    @property
    def two_sided(self) -> bool:
        return len(self.positives) > 0 and len(self.negatives) > 0

    @property
    def total(self) -> float:
        return self.positives.total + self.negatives.total

    @property
    def effective(self) -> float:
        """Kish's effective number of rows."""
        return self.total**2 / (self.positives.total_weight_squared + self.negatives.total_weight_squared)

    @property
    def extent(self) -> tuple[float, float]:
        """The lowest and the highest score."""
        ends = [float(side.scores[end]) for side in self.sides if len(side) for end in (0, -1)]
        return min(ends), max(ends)

    @contextmanager
    def mirrored(self, design: Design) -> Iterator["Sweep"]:
        """Yields the other class's sweep, in which the scores are negated.

        It borrows this sweep's memory in place of a new sort, so this one is of no use meanwhile.
        """
        in_parallel(_turn, self.sides, design.rows)
        negatives, positives = (
            Side(side.scores, design, None if side.rows is None else side.rows[::-1]) for side in self.sides
        )
        yield Sweep(positives, negatives)
        in_parallel(_turn, self.sides, design.rows)

    def map_steps(self, work: Callable[[Steps], Result]) -> list[Result]:
        """Returns `work` of each run of steps, from the lowest scores up."""
        return in_parallel(lambda ranks: work(Steps(self, ranks)), self._ranks)

    @cached_property
    def all_steps(self) -> Steps:
        """All the runs of steps as one."""
        starts, left, right = zip(*self._ranks, strict=True)
        joined = np.concatenate([*(run[:-1] for run in starts), starts[-1][-1:]])
        return Steps(self, Ranks(joined, np.concatenate(left), np.concatenate(right)))

    def cutoffs(self, shares: Floats) -> Floats:
        """Returns for each share the highest score at or above which the rows make up that share."""
        targets = shares * self.total * (1 - 1e-12)
        cutoffs = np.full(len(shares), -np.inf)
        for side in self.sides:
            # Bisection for the number of this side's scores that are low enough.
            low, high = np.zeros(len(shares), np.int64), np.full(len(shares), len(side))
            for _ in range(len(side).bit_length()):
                middle = (low + high + 1) // 2
                scores = side.scores[middle - 1]
                enough = self.positives.at_least(scores) + self.negatives.at_least(scores) >= targets
                low, high = np.where(enough, middle, low), np.where(enough, high, np.maximum(middle - 1, low))
            cutoffs = np.maximum(cutoffs, np.where(low > 0, side.scores[low - 1], -np.inf))
        return cutoffs

    @cached_property
    def _ranks(self) -> list[Ranks]:
        scores = self.positives.scores
        cuts = sorted({*scores.searchsorted(scores[::CHUNK]).tolist(), len(scores)})
        return in_parallel(self._rank, list(pairwise(cuts)))

    def _rank(self, run: tuple[int, int]) -> Ranks:
        """Returns the ranks of the positives from one index up to another."""
        scores, negatives = self.positives.scores[run[0] : run[1]], self.negatives.scores
        starts = _run_starts(scores)
        distinct = scores[starts[:-1]]
        # Searching only the negatives in this run's range keeps the search inside the cache.
        offset = int(negatives.searchsorted(distinct[0]))
        near = negatives[offset : negatives.searchsorted(distinct[-1], "right") + 1]
        width: type[np.integer[Any]] = np.int32 if len(self.positives) + len(negatives) < 2**31 else np.int64
        places = near.searchsorted(distinct)
        left = right = (places + offset).astype(width)
        if len(near) and len(tied := (near.take(places, mode="clip") == distinct).nonzero()[0]):
            right = left.copy()
            right[tied] = near.searchsorted(distinct[tied], "right") + offset
        return Ranks((starts + run[0]).astype(width), left, right)


def _turn(side: Side) -> None:
    """Negates the scores and reverses their order, in place."""
    front, back = side.scores, side.scores[::-1]
    for part in spans((len(side) + 1) // 2):
        front[part], back[part] = -back[part], -front[part]


def sweep_of(score: Floats, positive: NDArray[np.bool_], design: Design, keep_rows: bool = False) -> Sweep:
    """Returns the sorted scores. `keep_rows` also keeps the row of each, which sorts slower."""

    def side(wanted: bool) -> Side:
        if design.weight is None and not keep_rows:
            scores = _picked(score, positive, wanted)
            scores.sort()
            return Side(scores, design)
        chosen = positive == wanted
        rows = np.flatnonzero(chosen if design.weight is None else chosen & (design.weight > 0))
        order, scores = _ordered(score, rows)
        return Side(scores, design, order)

    return Sweep(*in_parallel(side, (True, False), len(score)))


def _picked(score: Floats, positive: NDArray[np.bool_], wanted: bool) -> Floats:
    """Returns `score[positive == wanted]`, but faster, and without an index as long as the data."""
    count = int(np.count_nonzero(positive))
    picked, filled = np.empty(count if wanted else len(score) - count), 0
    for rows in spans(len(score)):
        part = score[rows].compress(positive[rows] == wanted)
        picked[filled : filled + len(part)] = part
        filled += len(part)
    return picked


def _ordered(score: Floats, rows: Codes) -> tuple[Codes, Floats]:
    """Returns rising `rows` in the order of their scores, and those scores.

    As a stable `argsort`, but faster: a plain sort of the leading bits, with the row in the rest.
    """
    scores = score[rows]
    if len(rows) < _FEW_ROWS:
        places = scores.argsort(kind="stable")
        return rows[places], scores[places]
    row_bits = (1 << len(score).bit_length()) - 1
    scores += 0.0  # makes -0.0 equal to 0.0
    keys = scores.view(np.int64)
    if keys.min() < 0:
        keys ^= (keys >> 63) & np.iinfo(np.int64).max  # negative floats sort backwards as integers
    keys &= ~row_bits
    keys |= rows
    keys.sort()
    order = keys & row_bits
    scores = score[order]
    # Only runs of scores that share their leading bits can be out of order.
    if len(leading := np.unique(keys[:-1][scores[1:] < scores[:-1]] & ~row_bits)):
        starts, ends = np.searchsorted(keys, leading), np.searchsorted(keys, leading | row_bits, "right")
        runs = ranges(starts, ends - starts)
        exact = runs[np.argsort(scores[runs], kind="stable")]
        order[runs], scores[runs] = order[exact], scores[exact]
    return order, scores
