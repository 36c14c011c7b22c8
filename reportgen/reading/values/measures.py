"""The columns of `--measure`, as numbers and as metrics."""

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from reportgen.contract.measures import measure_metrics
from reportgen.reading.values import columns
from reportgen.reading.values.data import MEASURE, ColumnRole, Data
from reportgen.stats.arrays import Floats

_VERDICTS = {
    **dict.fromkeys(("true", "yes", "pass", "passed", "correct", "ya", "benar", "lulus"), "1"),
    **dict.fromkeys(("false", "no", "fail", "failed", "incorrect", "wrong", "tidak", "salah", "gagal"), "0"),
}
_LARGEST = 1e100  # sums of squares of larger numbers would overflow


def scores_or_verdicts(values: pl.Series) -> Floats:
    """Returns the numbers, with 1 and 0 for words such as pass and fail, and NaN for anything else."""
    if values.dtype == pl.String:
        values = values.str.strip_chars().str.to_lowercase().replace(_VERDICTS)
    numbers = columns.numbers(values)
    return np.where(np.abs(numbers) < _LARGEST, numbers, np.nan)


def measure_fields(entries: tuple[str, ...], data: Data) -> dict[str, Any]:
    """Returns the fields of `Rows` that hold the measures. A column of zeros and ones is a share."""
    metrics, statistics = [], {}
    for place, metric in enumerate(measure_metrics(entries)):
        scores = statistics[metric.key] = data[ColumnRole(MEASURE, place)]
        is_flag = np.isin(scores, (0, 1)).all()
        metrics.append(replace(metric, printed="percent", interval="wilson") if is_flag else metric)
    return {"extra_metrics": tuple(metrics), "statistics": statistics}
