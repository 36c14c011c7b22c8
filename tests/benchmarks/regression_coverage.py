"""Coverage and width of a regression's 95% intervals, beside a percentile bootstrap's.

    python -m tests.benchmarks.regression_coverage [RUNS]

All data is synthetic. The true values are those of one sample of two million rows. The bootstrap draws
whole clusters, and for dated rows blocks of neighbouring dates.
"""

import sys
from collections import defaultdict

import numpy as np

from reportgen.contract.rows import Column, design_of
from reportgen.settings.analysis import AnalysisSettings
from reportgen.tasks.regression.data import RegressionData
from reportgen.tasks.regression.forecast.measure import measure_forecast
from reportgen.tasks.regression.measure import measured as regression_of
from reportgen.tasks.regression.row_errors import RowErrors
from reportgen.tasks.regression.uncertainty import Uncertainty
from tests.tasks.regression.series import autoregression, days

KEYS = ("mae", "rmse", "r2", "mape", "smape", "wape", "bias", "percent_bias", "median_ae", "mase")
SIZES = (30, 100, 1000)
DRAWS = 300
CLUSTER_ROWS = 5


def normal(rng, n):
    return rng.normal(size=n)


def clustered(rng, n):
    """Half the variance is shared within a cluster."""
    return (rng.normal(size=n // CLUSTER_ROWS).repeat(CLUSTER_ROWS) + rng.normal(size=n)) / np.sqrt(2)


# Each kind of error, and the design of its rows.
ERRORS = {
    "normal": (normal, None),
    "exponential": (lambda rng, n: rng.exponential(size=n) - 1, None),
    "t, 5 df": (lambda rng, n: rng.standard_t(5, n), None),
    "lognormal": (lambda rng, n: (rng.lognormal(size=n) - np.exp(0.5)) / 2, None),
    "proportional, lognormal truth": (normal, "prices"),
    "weights": (normal, "weights"),
    "clusters of 5": (clustered, "cluster"),
    "dated": (normal, "dates"),
    "autocorrelation 0.5": (lambda rng, n: autoregression(rng, n, 0.5), "dates"),
    "autocorrelation 0.9": (lambda rng, n: autoregression(rng, n, 0.9), "dates"),
}


def design_columns(rng, design, n):
    if design == "weights":
        return {"weights": rng.lognormal(0, 0.7, n)}
    if design == "cluster":
        return {"cluster": Column("subject", (), np.arange(n) // CLUSTER_ROWS)}
    return {"dates": days(np.arange(n))} if design == "dates" else {}


def drawn(rng, kind, n):
    errors, design = kind
    if design == "prices":
        predicted = rng.lognormal(4, 0.7, n)
        return RegressionData(predicted * np.exp(0.3 * errors(rng, n)), predicted)
    truth = 100 + 10 * (autoregression(rng, n, 0.8) if design == "dates" else rng.normal(size=n))
    return RegressionData(truth, truth + 4 * errors(rng, n), **design_columns(rng, design, n))


def metrics_of(rows):
    uncertainty = Uncertainty(RowErrors(rows, design_of(rows)), rows.dates)
    result = regression_of(uncertainty, rows)
    if rows.dates:
        result = measure_forecast(rows, uncertainty, AnalysisSettings(season=1)).added_to(result)
    return result.metrics


def true_values(rng, kind, n=2_000_000):
    return {key: metric.value for key, metric in metrics_of(drawn(rng, kind, n)).items() if key in KEYS}


def bootstrap_weights(rng, rows):
    """How often each row is drawn in each resample, times its weight."""
    run = CLUSTER_ROWS if rows.cluster else round(rows.size ** (1 / 3)) if rows.dates else 1
    units = np.arange(rows.size) // run
    count = units[-1] + 1
    picks = rng.integers(count, size=(DRAWS, count)) + count * np.arange(DRAWS)[:, None]
    times = np.bincount(picks.ravel(), minlength=DRAWS * count).reshape(DRAWS, count)[:, units]
    return times * (1.0 if rows.weights is None else rows.weights)


def bootstrap_limits(rng, rows):
    weights = bootstrap_weights(rng, rows)
    weights /= weights.sum(axis=1, keepdims=True)
    truth, error = rows.truth, rows.predicted - rows.truth
    absolute, steps = np.abs(error), np.abs(np.diff(truth))

    def mean(values):
        return np.einsum("dr,r->d", weights, values)

    order = np.argsort(absolute)
    draws = {
        "mae": mean(absolute),
        "rmse": np.sqrt(mean(error**2)),
        "r2": 1 - mean(error**2) / (mean(truth**2) - mean(truth) ** 2),
        "mape": mean(absolute / truth),
        "smape": mean(2 * absolute / (truth + rows.predicted)),
        "wape": mean(absolute) / mean(truth),
        "bias": mean(error),
        "percent_bias": mean(error) / mean(truth),
        "median_ae": absolute[order][(weights[:, order].cumsum(axis=1) < 0.5).sum(axis=1)],
        "mase": mean(absolute) / mean(np.append(steps.mean(), steps)),
    }
    return dict(zip(draws, np.quantile(list(draws.values()), [0.025, 0.975], axis=1).T, strict=True))


def measured(rng, kind, true, n, runs):
    """For each metric: its coverage, the bootstrap's, and its median width over the bootstrap's."""
    outcomes = defaultdict(list)
    for _ in range(runs):
        rows = drawn(rng, kind, n)
        metrics, resampled = metrics_of(rows), bootstrap_limits(rng, rows)
        for key, value in true.items():
            ours, (low, high) = metrics[key], resampled[key]
            width = (ours.high - ours.low) / (high - low)
            outcomes[key].append((ours.low <= value <= ours.high, low <= value <= high, width))
    columns = {key: np.array(outcome).T for key, outcome in outcomes.items()}
    return {
        key: (ours.mean(), theirs.mean(), np.median(width)) for key, (ours, theirs, width) in columns.items()
    }


def main(runs):
    print("Each cell: coverage (the bootstrap's), and median width over the bootstrap's.\n")
    print("| Errors | Rows |", " | ".join(KEYS), "|\n|---|" + "--:|" * (len(KEYS) + 1))
    for name, kind in ERRORS.items():
        rng = np.random.default_rng(0)
        true = true_values(rng, kind)
        for n in SIZES:
            figures = measured(rng, kind, true, n, runs)
            cells = ["{:.2f} ({:.2f}) {:.2f}x".format(*figures[key]) if key in true else "" for key in KEYS]
            print(f"| {name} | {n:,} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 400)
