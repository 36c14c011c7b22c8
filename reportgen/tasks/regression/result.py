"""The payload of a regression's or a forecast's evaluation. An error is predicted minus actual."""

from collections.abc import Mapping
from typing import Any, Literal, Self, final

from msgspec.structs import replace

from reportgen.results.base import Count, Estimate, Record
from reportgen.results.evaluation import Evaluation, first_listed
from reportgen.results.periods import Grain, moment

_RELATIVE_EXPONENT = 1 / 3  # below the 1/2 of counts, and clear of the 0 of constant errors
_ROUNDING_SHARE = 0.001
MASE_BINS = 12  # at most; the last of so many holds all higher values too

# What is taken as given where nothing says when the forecasts were made.
CalendarUnit = Literal["second", "minute", "hour", "day", "weekday", "week", "month", "year"]
Assumption = Literal["one_step", "training_end"]


def is_rounding(largest_error: float, truth_sd: float) -> bool:
    """Whether even the largest error is so small, beside the truth's spread, that no pattern matters."""
    return largest_error <= _ROUNDING_SHARE * truth_sd


class Sums(Record):
    """Over the rows, each times its count and weight: what the metrics are worked out from."""

    n: Count
    error: float
    absolute: float
    squared: float
    size: float  # of the absolute truth
    variation: float  # of the truth's squared distance from its mean
    symmetric: float  # of the absolute error over the mean of the absolute truth and prediction
    relative: float | None  # of the absolute error over the absolute truth; None if any truth is 0


class Distribution(Record):
    """Rows in bins of one round width. A bin holds its lower edge."""

    edges: tuple[float, ...]
    counts: tuple[Count, ...]


class Variable(Record):
    mean: float
    sd: float  # about the mean of these rows, dividing by their number
    size: float  # the mean absolute value
    distribution: Distribution


class Grid(Record):
    """A scatter of rows, counted in cells: (bin of x, bin of y, count), for those that hold any."""

    x_edges: tuple[float, ...]
    y_edges: tuple[float, ...]
    cells: tuple[tuple[int, int, Count], ...]


class Quantiles(Record):
    """A Q-Q plot: the errors in standard deviations from their mean, rounded, beside a normal's."""

    normal: tuple[float, ...]
    errors: tuple[float, ...]


class Band(Record):
    """The rows whose truth is from `low` up to, but not including, `high`. The bounds are round."""

    low: float
    high: float
    n: int
    mae: float
    bias: float


class Growth(Record):
    """The MAE of the third of the rows with the smallest predictions, and of that with the largest."""

    small: float
    large: float
    ratio: Estimate
    exponent: float | None = None  # MAE goes as size to this power: 0 is constant, 1 proportional

    @property
    def is_relative(self) -> bool:
        """Whether errors are shown to grow with size, and so fast that they are better judged in percent."""
        return (self.ratio.low or 0) > 1 and (self.exponent or 0) > _RELATIVE_EXPONENT


class Tail(Record):
    """The hundredth of the rows with the largest errors, or the largest alone."""

    rows: int
    share: float  # of the sum of squared errors
    rmse_without: float


class Spread(Record):
    """How the rows lie. It is left out where they are fewer than `min_group`."""

    truth: Variable
    predicted: Variable
    error: Variable
    correlation: float | None
    over: float  # the share of the rows that are predicted too high
    under: float
    zeros: int  # rows whose truth is 0
    agreement: Grid  # predicted (y) against actual (x)
    residuals: Grid  # error (y) against predicted (x)
    quantiles: Quantiles | None
    bands: tuple[Band, ...]
    growth: Growth | None
    tail: Tail | None


class Lead(Record):
    """A paired test of a model's losses against a baseline's."""

    test: Literal["paired_t", "diebold_mariano", "fixed_m"]
    p: float


class Reference(Record):
    """A baseline. It is `beaten` where the interval of R², or `relative`, lies wholly on the model's side.

    A few large errors can stretch that interval past the baseline. Then a significant `lead` beats it too.
    """

    metrics: dict[str, float | None]
    beaten: bool
    lead: Lead | None = None
    # Of a naive forecast, on the rows that it has a value for. Formats 1 and 2 judged by MASE.
    relative: Estimate | None = None  # the model's MAE over the baseline's
    model_mae: float | None = None


class Stretches(Record):
    """The means of consecutive dates' rows, at least `min_group` to each. Times are seconds from 1970."""

    times: tuple[int, ...]
    truth: tuple[float, ...]
    predicted: tuple[float, ...]
    spans: tuple[tuple[int, int], ...] = ()  # the first and last time of each; formats 1 and 2 have none


class Lag(Record):
    """The shift at which the predictions come closest to earlier truths, and the MAE against those."""

    steps: int
    mae: float


class SeriesFigures(Record):
    name: str
    n: int
    mae: float
    mase: float
    relative_mae: float | None


class AcrossSeries(Record):
    scaled: int  # the series that have a MASE
    beating: Estimate | None  # the share of series with a lower MAE than their baseline's
    worst: tuple[SeriesFigures, ...]  # by MASE, of those with `min_group` rows
    quartiles: tuple[float, ...] = ()  # of MASE, rounded
    distribution: Distribution | None = None  # of MASE


class Spacing(Record):
    """The time from one date of a series to the next."""

    count: int
    unit: CalendarUnit


class Forecast(Record):
    """What dates add. All after `series` need one row for each series, date and origin."""

    start: int  # seconds from 1970, or the number of a step
    end: int
    series: Stretches
    last_value: Reference | None = None
    steps: float | None = None  # of a single series: the sum of the naive errors that scale MASE
    stepped: Count | None = None  # the errors in that sum
    lag: Lag | None = None
    autocorrelation: float | None = None  # of each error with the one before
    within: str | None = None  # the column that tells several series apart
    grain: Grain = "time"
    series_count: int = 0  # 0 where the rows form no series, and in formats 1 and 2
    assumed: Assumption | None = "one_step"
    steps_ahead: tuple[int, int] = (1, 1)  # the shortest and the longest horizon
    overlapping: bool = False  # whether a date is forecast from several origins
    last_season: Reference | None = None
    season: int = 1  # the steps in that baseline's season
    judged_by_season: bool = False
    scale_lag: int = 1  # of the naive errors that scale MASE, RMSSE and MSIS
    scaled_on_training: bool = False
    by_series: bool = False  # whether intervals and tests take the series as their units
    by_origin: bool = False  # whether intervals also take the origins as theirs
    across: AcrossSeries | None = None
    spacing: Spacing | None = None  # unless the periods are only numbered, or the dates are irregular
    origin_counts: tuple[int, int] | None = None  # the fewest and the most of a series, if a column has them
    staggered: bool = False  # whether the series are tested on dates too different to be averaged by date

    @property
    def naive(self) -> Reference | None:
        """The baseline that the verdict rests on."""
        return self.last_season if self.judged_by_season else self.last_value


class BandFigures(Record):
    """One prediction interval. `below` and `above` are the shares of the truth that fall outside it."""

    level: float | None  # the share that it claims to hold
    coverage: Estimate
    below: float
    above: float
    width: float
    score: float | None


class QuantileFigures(Record):
    probability: float
    under: Estimate  # the share of the truth at or under the quantile
    pinball: float


class Bands(Record):
    intervals: tuple[BandFigures, ...]  # the widest last
    quantiles: tuple[QuantileFigures, ...]
    crossed: float  # the share of the rows on which a lower quantile lies above a higher one


class DrawnBand(Record):
    level: float | None
    lower: tuple[float, ...]
    upper: tuple[float, ...]


class Trace(Record):
    """One series value by value, with the latest forecast of each date."""

    name: str
    times: tuple[int, ...]
    truth: tuple[float, ...]
    predicted: tuple[float, ...]
    bands: tuple[DrawnBand, ...]
    complete: bool  # or else only its last dates
    is_median: bool = False  # drawn as a typical series, and not for its high MASE


class Points(Record):
    """Rows of the input, in date order where they have dates. A sample, where they are fewer than all."""

    truth: tuple[float, ...]
    predicted: tuple[float, ...]
    complete: bool
    times: tuple[int, ...] = ()

    @property
    def errors(self) -> list[float]:
        return [answer - truth for answer, truth in zip(self.predicted, self.truth, strict=True)]


class Row(Record):
    row: int  # the line in the file, or else the position counted from 1
    truth: float
    predicted: float
    error: float
    id: str | None = None
    time: int | None = None
    step: int | None = None  # in place of a time, where periods are only numbered
    carried: dict[str, str] = {}  # cells for the file of mistakes; never saved

    @property
    def squared(self) -> float:
        return self.error**2

    @property
    def relative(self) -> float | None:
        return abs(self.error / self.truth) if self.truth else None


@final
class Regression(Evaluation, kw_only=True, tag="regression"):
    sums: Sums | None = None
    spread: Spread | None = None
    mean_baseline: Reference | None = None
    forecast: Forecast | None = None
    horizons: Mapping[str, "Regression"] = {}  # by steps ahead, as "7" or "1-5"
    bands: Bands | None = None
    traces: tuple[Trace, ...] = ()  # drawn, but saved only with --keep-points
    holds_rows: bool = False  # whether any of the next three is filled
    points: Points | None = None
    mistakes: tuple[Row, ...] = ()  # the largest errors first
    first_rows: tuple[Row, ...] = ()
    groups: Mapping[str, Mapping[str, "Regression"]] = {}
    folds: Mapping[str, "Regression"] = {}
    samples: Mapping[str, "Regression"] = {}
    periods: Mapping[str, "Regression"] = {}

    @property
    def shape(self) -> Literal["quantities"]:
        return "quantities"

    @property
    def wording(self) -> str:
        return "scaled_on_test" if self.forecast and not self.forecast.scaled_on_training else self.shape

    @property
    def headline(self) -> list[str]:
        has_mape = "mape" in self.metrics and self.metrics["mape"].reason != "zero_truth"
        return ["mae", "rmse", "mape" if has_mape else "wape", "r2"]

    @property
    def errors_are_relative(self) -> bool:
        """Whether errors grow with size enough that groups, slices and periods are judged in percent."""
        growth = self.spread.growth if self.spread else None
        return growth is not None and growth.is_relative

    @property
    def errors_are_rounding(self) -> bool:
        largest = self.metrics["max_error"].value or 0
        return self.spread is not None and is_rounding(largest, self.spread.truth.sd)

    @property
    def breakdowns(self) -> Mapping[str, Mapping[str, Evaluation]]:
        return {"horizon": self.horizons} if self.horizons else {}

    @property
    def naive(self) -> Reference | None:
        return self.forecast.naive if self.forecast else None

    @property
    def level(self) -> float | None:
        """The share of the truth that the widest prediction interval claims to hold, if that is known."""
        return self.bands.intervals[-1].level if self.bands and self.bands.intervals else None

    @property
    def baselines(self) -> list[Reference]:
        return [baseline for baseline in (self.naive, self.mean_baseline) if baseline]

    @property
    def baseline(self) -> Reference | None:
        """The one to show beside the metrics: the naive forecast, unless the mean has the smaller errors."""
        return min(self.baselines, key=lambda baseline: baseline.metrics["mae"] or 0, default=None)

    def kind_of(self, baseline: Reference) -> Literal["mean", "last_value", "last_season"]:
        if baseline is self.mean_baseline:
            return "mean"
        return "last_season" if self.forecast and baseline is self.forecast.last_season else "last_value"

    @property
    def baseline_values(self) -> Mapping[str, float | None]:
        return self.baseline.metrics if self.baseline else {}

    @property
    def has_mistakes(self) -> bool:
        return bool(self.metrics["mae"].value)

    def mistake_records(self) -> list[tuple[dict[str, Any], dict[str, str]]]:
        records = []
        for row in self.mistakes:
            date = None if row.time is None else moment(row.time).isoformat(" ").removesuffix(" 00:00:00")
            cells = {"row": row.row, "id": row.id, "date": date, "period": row.step, "error": row.error}
            records.append((cells | {"actual": row.truth, "predicted": row.predicted}, row.carried))
        return records

    def keeping_rows(self, listed: int, *, points: bool) -> Self:
        return replace(
            self,
            mistakes=first_listed(self.mistakes, listed),
            first_rows=first_listed(self.first_rows, listed),
            points=self.points if points else None,
            traces=self.traces if points else (),
            holds_rows=self.holds_rows and bool(listed or (points and self.points)),
        )

    def with_drawn_rows(self, fresh: Self) -> Self:
        return replace(self, traces=fresh.traces or self.traces)
