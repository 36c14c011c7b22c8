"""The metrics at each number of steps ahead."""

import numpy as np
from msgspec.structs import replace

from reportgen.contract.rows import Column, design_of
from reportgen.stats.arrays import Codes, Floats
from reportgen.stats.chunks import in_parallel
from reportgen.study.parts import bare, rows_by
from reportgen.tasks.regression.data import RegressionData
from reportgen.tasks.regression.measure import estimate_from_terms, measured
from reportgen.tasks.regression.result import Regression
from reportgen.tasks.regression.row_errors import RowTerms, absolute_errors
from reportgen.tasks.regression.spread import runs_of
from reportgen.tasks.regression.uncertainty import uncertainty_of

_MOST_HORIZONS = 400


def by_horizon(
    rows: RegressionData, horizons: Codes, terms: dict[str, RowTerms], fewest: int, repeats: float
) -> dict[str, Regression]:
    """Returns the usual metrics, and those with these terms, at each of the rows' horizons."""
    if (column := _horizon_column(rows, horizons, fewest)) is None:
        return {}
    whole = replace(bare(rows), horizons=horizons)

    def measure_part(places: Codes) -> Regression:
        places = places.astype(np.intp)
        part = whole.take(places)
        uncertainty = uncertainty_of(part, design_of(part, repeats))
        result = measured(uncertainty, part)
        added = {key: estimate_from_terms(uncertainty, key, terms[key].take(places)) for key in terms}
        return replace(result, metrics=result.metrics | added)

    results = in_parallel(measure_part, list(rows_by(column).values()), rows.size)
    return dict(zip(column.values, results, strict=True))


def mase_terms(rows: RegressionData, row_scales: Floats) -> dict[str, RowTerms]:
    """Returns the terms of a MASE that holds for any part of the rows, since it takes the scales as given."""
    scaled = absolute_errors(rows) / row_scales
    has_scale = np.isfinite(scaled)
    if not has_scale.any():
        return {}
    return {"mase": RowTerms(np.where(has_scale, scaled, 0), has_scale.astype(np.float64))}


def _horizon_column(rows: RegressionData, horizons: Codes, fewest: float) -> Column | None:
    """Returns the horizons, with neighbours of too few rows joined as in "1-5"; None if none may be shown."""
    steps = np.unique(horizons)
    step_codes = np.searchsorted(steps, horizons)
    counts = np.bincount(step_codes, rows.row_counts()).astype(np.float64)
    if len(steps) > _MOST_HORIZONS:
        fewest = max(fewest, counts.sum() / _MOST_HORIZONS)
    starts = runs_of(counts, fewest)
    # Runs of dates, taken from groups or periods that nearly match them, could leave a single row.
    if counts.sum() < fewest or (len(starts) < len(steps) and rows.is_divided):
        return None
    runs = np.split(steps, starts[1:])
    names = tuple(str(run[0]) if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in runs)
    run_of_step = np.repeat(np.arange(len(runs)), [len(run) for run in runs])
    return Column("horizon", names, run_of_step[step_codes])
