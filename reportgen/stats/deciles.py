"""Two sets of numbers, counted in the deciles of the first."""

import numpy as np

from reportgen.stats.arrays import Floats

TENTHS = np.arange(1, 10) / 10


def decile_cuts(values: Floats, weight: Floats | None) -> Floats:
    """Returns the distinct deciles. Equal values stay together, so there may be fewer than nine."""
    return np.unique(np.quantile(values, TENTHS, method="inverted_cdf", weights=weight))


def in_deciles(
    before: Floats, after: Floats, weight_before: Floats | None = None, weight_after: Floats | None = None
) -> tuple[Floats, Floats]:
    """Returns the weight of both sets of numbers in each decile of the first."""
    cuts = decile_cuts(before, weight_before)
    old, new = (
        np.asarray(np.bincount(np.searchsorted(cuts, values), weight, len(cuts) + 1), np.float64)
        for values, weight in ((before, weight_before), (after, weight_after))
    )
    return old, new
