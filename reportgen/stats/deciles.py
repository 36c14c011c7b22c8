"""Two sets of numbers, counted in the deciles of the first."""

import numpy as np

from reportgen.predictions import Floats

TENTHS = np.arange(1, 10) / 10


def decile_cuts(values: Floats, mass: Floats | None) -> Floats:
    """Equal values stay together, so there may be fewer than ten bins."""
    return np.unique(np.quantile(values, TENTHS, method="inverted_cdf", weights=mass))


def in_deciles(
    before: Floats, after: Floats, mass_before: Floats | None = None, mass_after: Floats | None = None
) -> tuple[Floats, Floats]:
    cuts = decile_cuts(before, mass_before)
    old, new = (
        np.asarray(np.bincount(np.searchsorted(cuts, values), mass, len(cuts) + 1), np.float64)
        for values, mass in ((before, mass_before), (after, mass_after))
    )
    return old, new
