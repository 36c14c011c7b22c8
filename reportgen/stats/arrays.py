"""The kinds of array that statistics are computed on, and their runs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

# Any integer width: widen before multiplying.
Codes = NDArray[np.integer[Any]]
Floats = NDArray[np.float64]


def runs_in(codes: Codes) -> tuple[Codes, Codes]:
    """Returns where each run of equal codes starts, and its length."""
    is_start = np.ones(len(codes), bool)
    is_start[1:] = codes[1:] != codes[:-1]
    starts = np.flatnonzero(is_start)
    return starts, np.diff(starts, append=len(codes))
