"""The Bayesian bootstrap, on cells instead of rows, so that its cost does not grow with the data."""

from collections.abc import Callable
from typing import Any

import numpy as np

from reportgen.stats.arrays import Floats
from reportgen.stats.cells import Cells, row_weight
from reportgen.stats.chunks import in_parallel, spans
from reportgen.stats.design import Design
from reportgen.stats.distributions import ALPHA, Z, t_critical

DRAWS = 2000
# Very many cells get fewer draws. Too few for percentiles, those give a mean and a standard deviation.
ENOUGH_FOR_PERCENTILES = 500
_FEWEST_DRAWS = 100
# How many numbers the draws of all the parts or models may handle: a few seconds' worth.
_SHARED_BUDGET = 100_000_000
_BATCH = 500_000

Counts = dict[Any, Any]


def draw_count(size: int, siblings: int = 1) -> int:
    """Returns how many draws to make when each handles `size` numbers, for one of so many `siblings`."""
    alone = DRAWS if size <= 1000 else min(400, max(_FEWEST_DRAWS, 20_000_000 // size))
    return min(alone, max(_FEWEST_DRAWS, _SHARED_BUDGET // (size * siblings)))


def draw_weights(weight: Floats, weight_squared: Floats, draws: int, seed: int | list[int]) -> Floats:
    """Returns gamma draws of the cells' weight, on a new last axis, with variance `weight_squared`.

    The cells of each table lie on the last axis. Every table starts from the seed, so that the same counts
    show the same interval wherever they are.
    """
    # A cell of less than a twentieth of a row would give draws that underflow to zero.
    typical_weight = row_weight(weight, np.minimum(weight_squared, 20 * weight**2), 1)
    tables = np.atleast_2d(weight / typical_weight)
    rng, drawn = np.random.default_rng(seed), np.empty((*tables.shape, draws))
    start = rng.bit_generator.state
    for shapes, of_table in zip(tables, drawn, strict=True):
        rng.bit_generator.state = start
        if draws < _FEWEST_DRAWS:
            rng.standard_gamma(shapes[:, None], out=of_table)
        else:  # the same numbers, twice as fast
            for shape, of_cell in zip(shapes.tolist(), of_table, strict=True):
                rng.standard_gamma(shape, out=of_cell)
    return np.asarray(drawn.reshape(*weight.shape, draws) * typical_weight[..., None])


def resample(
    cells: Cells, count: Callable[[Floats, int], Counts], size: int, design: Design, seed: int
) -> list[Counts]:
    """Returns what `count` makes of draws of the cells' weight: by rows, and then by any clusters.

    `count` gets batches of cells by draws, with the number of each one's first draw. `size` is
    about how many numbers it handles for each draw.
    """
    schemes = (False,) if design.clusters is None else (False, True)
    return [_resample(cells, count, size, clustered, design, seed) for clustered in schemes]


def _resample(
    cells: Cells,
    count: Callable[[Floats, int], Counts],
    size: int,
    clustered: bool,
    design: Design,
    seed: int,
) -> Counts:
    """Returns one scheme's counts for `resample`, with the draws on their last axis."""
    from_clusters, repeats = cells.from_clusters if clustered else None, design.repeats
    size += len(cells.weight) if from_clusters is None else len(from_clusters.sources)

    def batch(draws: slice) -> Counts:
        seeds, wanted = [seed, draws.start], draws.stop - draws.start
        if from_clusters is None:
            return count(
                draw_weights(cells.weight, cells.weight_squared * repeats, wanted, seeds), draws.start
            )
        rng = np.random.default_rng(seeds)
        weights = rng.standard_gamma(_cluster_shape(cells, repeats), (cells.cluster_count, wanted))
        return count(from_clusters(weights / weights.mean(axis=0)), draws.start)

    batches = in_parallel(batch, spans(draw_count(size, design.siblings), max(1, _BATCH // size)))
    if len(batches) == 1:
        return batches[0]
    return {name: _joined([part.pop(name) for part in batches]) for name in list(batches[0])}


def _joined(batches: list[Floats]) -> Floats:
    """Returns the batches joined, with the longer axis contiguous, which NumPy's loops need to be quick."""
    shape = (*batches[0].shape[:-1], sum(batch.shape[-1] for batch in batches))
    return np.concatenate(batches, -1, np.empty(shape, order="F" if shape[0] > shape[-1] else "C"))


def _cluster_shape(cells: Cells, repeats: float) -> float:
    """Returns the gamma shape of a cluster's weight: below 1, so that few spread as wide as Student's t."""
    count = max(cells.cluster_count, 2)
    wanted = repeats * (t_critical(count - 1) / Z) ** 2 / (count - 1)
    return max(1 / wanted - 1, 0.5) / count


def percentiles(draws: Floats) -> tuple[Any, Any]:
    """Returns the 95% limits of the draws on the last axis."""
    count = draws.shape[-1]
    if count < ENOUGH_FOR_PERCENTILES:
        mean, margin = draws.mean(axis=-1), t_critical(count - 1) * draws.std(axis=-1, ddof=1)
        return mean - margin, mean + margin
    ordered, tail = np.sort(draws, axis=-1), int(count * ALPHA / 2) - 1
    return ordered[..., tail], ordered[..., -1 - tail]


def envelope(*draws: Floats) -> tuple[Any, Any]:
    """Returns the widest limits that any of the sets of draws gives."""
    lows, highs = zip(*map(percentiles, draws), strict=True)
    return np.fmin.reduce(lows), np.fmax.reduce(highs)
