"""What the cells of a `--measure` column mean."""

import numpy as np
import polars as pl

from reportgen.reading.values import columns
from reportgen.stats.arrays import Floats

_VERDICTS = {
    **dict.fromkeys(("true", "yes", "pass", "passed", "correct", "ya", "benar", "lulus"), "1"),
    **dict.fromkeys(("false", "no", "fail", "failed", "incorrect", "wrong", "tidak", "salah", "gagal"), "0"),
}
_LARGEST_MEASURE = 1e100  # sums of squares of larger numbers would overflow


def scores_or_verdicts(values: pl.Series) -> Floats:
    """Returns the numbers, with 1 and 0 for words such as pass and fail, and NaN for anything else."""
    if values.dtype == pl.String:
        values = values.str.strip_chars().str.to_lowercase().replace(_VERDICTS)
    numbers = columns.numbers(values)
    return np.where(np.abs(numbers) < _LARGEST_MEASURE, numbers, np.nan)
