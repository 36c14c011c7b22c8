"""Coverage, width, false alarms and power for forecasts: python -m tests.benchmarks.forecast_intervals"""

import numpy as np

from reportgen.contract.rows import Column, design_of
from reportgen.settings.analysis import AnalysisSettings
from reportgen.tasks.regression.bands import bands_of
from reportgen.tasks.regression.checks import _is_too_narrow
from reportgen.tasks.regression.data import RegressionData
from reportgen.tasks.regression.forecast.measure import measure_forecast
from reportgen.tasks.regression.measure import measured
from reportgen.tasks.regression.uncertainty import uncertainty_of
from tests.tasks.regression.series import days

RUNS = 200
DESIGNS = ((1, 100, 1), (1, 200, 7), (30, 28, 7))  # series, dates, horizon
# Series, origins, dates forecast from each, dates between origins, and the share of variance in common.
BACKTESTS = (
    (1, 7, 30, 15, 0),
    (5, 4, 7, 7, 0),
    (30, 3, 14, 14, 0),
    (30, 3, 14, 14, 0.5),
    (30, 2, 14, 14, 0.5),
)
KEYS = ("relative_mae", "mase", "rmsse", "coverage", "interval_score", "pinball")


def result_of(rng, series, dates, horizon, error=0.7, width=1.0):
    """Random walks, and a model whose errors are like the last value's but `error` times as large."""
    walks = rng.normal(size=(2, series, dates + horizon)).cumsum(axis=2)
    truth = walks[0, :, horizon:].ravel()
    predicted = truth + error * (walks[1, :, horizon:] - walks[1, :, :-horizon]).ravel()
    margin = width * 1.2816 * error * np.sqrt(horizon)
    rows = RegressionData(
        truth,
        predicted,
        {0.1: predicted - margin, 0.9: predicted + margin},
        series=Column("series", tuple(map(str, range(series))), np.repeat(np.arange(series), dates)),
        horizons=np.full(len(truth), horizon),
        dates=days(np.tile(np.arange(dates), series)),
    )
    uncertainty = uncertainty_of(rows, design_of(rows))
    result = measure_forecast(rows, uncertainty, AnalysisSettings(season=1)).added_to(
        measured(uncertainty, rows)
    )
    return result, _is_too_narrow(bands_of(rows, uncertainty).intervals[0])


def backtest_mae(rng, series, windows, horizon, stride, common):
    """The last value's MAE on random walks, from several origins."""
    origins = np.repeat(np.arange(windows) * stride, horizon)
    dates = origins + np.tile(np.arange(1, horizon + 1), windows)
    steps = rng.normal(size=(series + 1, dates.max() + 1))
    walks = (np.sqrt(1 - common) * steps[1:] + np.sqrt(common) * steps[0]).cumsum(axis=1)
    rows = RegressionData(
        walks[:, dates].ravel(),
        walks[:, origins].ravel(),
        series=Column("series", tuple(map(str, range(series))), np.repeat(np.arange(series), len(dates))),
        origins=days(np.tile(origins, series)).times.view(np.int64),
        dates=days(np.tile(dates, series)),
    )
    return measured(uncertainty_of(rows, design_of(rows)), rows).metrics["mae"]


def coverage_and_width(estimates):
    value, low, high = np.array([(one.value, one.low, one.high) for one in estimates]).T
    covered = np.mean((low <= value.mean()) & (value.mean() <= high))
    return f"{covered:.2f}, {np.median(high - low) / (3.92 * value.std()):.2f}x"


def rates(results, alarms):
    beaten = np.mean([result.naive.beaten for result in results])
    return f"beats the baseline {beaten:.3f}, too narrow {np.mean(alarms):.3f}"


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    for design in DESIGNS:
        results, alarms = zip(*(result_of(rng, *design) for _ in range(RUNS)), strict=True)
        print(design, "a better model with an honest band:", rates(results, alarms))
        for key in KEYS:
            print(f"  {key}:", coverage_and_width([result.metrics[key] for result in results]))
        runs = [result_of(rng, *design, error=1, width=0.65) for _ in range(RUNS)]
        print("  no better, with a band that holds 60%:", rates(*zip(*runs, strict=True)))
    for design in BACKTESTS:
        print(design, "mae:", coverage_and_width([backtest_mae(rng, *design) for _ in range(RUNS)]))
