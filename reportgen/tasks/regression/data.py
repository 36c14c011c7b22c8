"""A regression's rows."""

from collections.abc import Mapping
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from msgspec import field
from msgspec.structs import replace
from numpy.typing import NDArray

from reportgen.contract.metric import Metric
from reportgen.contract.rows import Column, Rows, take_rows
from reportgen.errors import InputError
from reportgen.frozen import Frozen
from reportgen.stats.arrays import Codes, Floats
from reportgen.tasks.regression.result import Regression


class Bounds(NamedTuple):
    """Each row's prediction interval."""

    level: float | None  # the share of the truth that it claims to hold, if that is known
    lower: Floats
    upper: Floats


class TrainingValues(Frozen, eq=False):
    """The values of the series before the test, in any order."""

    file: str
    keys: Codes  # each value's series and its time in seconds, as `keys_of` joins them
    values: Floats
    code_of_tested: Codes  # for each series of the test rows, its code here, or -1


class RegressionData(Rows[Regression]):
    """A regression's or a forecast's rows. Every value is finite."""

    parts_need_dates: ClassVar[bool] = True

    task: ClassVar[str] = "regression"
    truth: Floats
    predicted: Floats
    quantiles: Mapping[float, Floats] = field(default_factory=dict)  # by probability, rising
    unstated: Bounds | None = None  # an interval whose level is not known
    series: Column | None = None
    origins: Codes | None = None  # when each forecast was made, in seconds
    horizons: Codes | None = None  # or else how many steps ahead it looks
    training: TrainingValues | None = None

    @property
    def size(self) -> int:
        return len(self.truth)

    @property
    def is_divided(self) -> bool:
        """Whether their result also holds figures for groups, folds or periods."""
        return bool(self.groups or self.fold or (self.dates and self.dates.asked))

    def count(self, where: NDArray[np.bool_] | None = None) -> int:
        """Returns how many rows with any weight there are, or are marked, with their counts expanded."""
        counts = self.row_counts()
        if counts is None:
            return self.size if where is None else int(np.count_nonzero(where))
        return int(counts.sum() if where is None else counts[where].sum())

    @property
    def bounds(self) -> list[Bounds]:
        """The central prediction intervals, the widest last."""
        central = [
            Bounds(round(1 - 2 * below, 6), lower, self.quantiles[above])
            for below, lower in reversed(list(self.quantiles.items()))
            if below < 0.5 and (above := round(1 - below, 6)) in self.quantiles
        ]
        return [self.unstated] if self.unstated and not central else central

    def metric_inputs(self, metric: Metric) -> tuple[NDArray[Any], ...]:
        if metric.uses_scores:
            raise InputError("plugins.errors.needs_scores", name=metric.key)
        return self.truth, self.predicted

    def take(self, rows: Codes | slice) -> Self:
        unstated = self.unstated
        return replace(
            super().take(rows),
            truth=self.truth[rows],
            predicted=self.predicted[rows],
            quantiles={probability: values[rows] for probability, values in self.quantiles.items()},
            unstated=Bounds(None, unstated.lower[rows], unstated.upper[rows]) if unstated else None,
            series=self.series and self.series.take(rows),
            origins=take_rows(self.origins, rows),
            horizons=take_rows(self.horizons, rows),
        )
