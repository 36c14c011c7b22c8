"""How often a regression's 95% intervals hold the true value, and how often its paired test errs.

    python tests/benchmarks/regression_coverage.py [RUNS]

The true values are those of one sample of two million rows.
"""

import sys

import numpy as np
from scipy.signal import lfilter

from reportgen.predictions import Dates, Quantities
from reportgen.settings.analysis import AnalysisSettings
from reportgen.stats.design import design_of
from reportgen.study.evaluate import measure
from reportgen.tasks.regression.forecast import forecast_of
from reportgen.tasks.regression.measure import measured
from reportgen.tasks.regression.terms import Terms
from reportgen.tasks.regression.uncertainty import Uncertainty

KEYS = ("mae", "rmse", "r2", "mape", "smape", "wape", "bias", "median_ae", "mase")
SIZES = (30, 100, 1000, 10_000)


def autoregression(rng, n, carried):
    noise = rng.normal(size=n)
    noise[1:] *= np.sqrt(1 - carried**2)
    return lfilter([1], [1, -carried], noise)


# Each kind of error, and whether its rows have dates.
ERRORS = {
    "normal": (lambda rng, n: rng.normal(size=n), False),
    "skewed (exponential)": (lambda rng, n: rng.exponential(size=n) - 1, False),
    "skewed (lognormal)": (lambda rng, n: (rng.lognormal(size=n) - np.exp(0.5)) / 2, False),
    "heavy (t, 5)": (lambda rng, n: rng.standard_t(5, n), False),
    "heavy (t, 3)": (lambda rng, n: rng.standard_t(3, n), False),
    "dated, independent": (lambda rng, n: rng.normal(size=n), True),
    "autocorrelated 0.5": (lambda rng, n: autoregression(rng, n, 0.5), True),
    "autocorrelated 0.9": (lambda rng, n: autoregression(rng, n, 0.9), True),
}


def drawn(rng, n, errors, dated):
    truth = 100 + 10 * (autoregression(rng, n, 0.8) if dated else rng.normal(size=n))
    dates = Dates("date", (np.arange(n) * 3600).astype("datetime64[s]"), False) if dated else None
    return Quantities(truth, truth + 4 * errors(rng, n), dates=dates)


def metrics_of(rows):
    if rows.dates is None:
        return measure(rows, AnalysisSettings()).metrics
    uncertainty = Uncertainty(Terms(rows, design_of(rows)), rows.dates)
    return measured(uncertainty).metrics | forecast_of(rows, rows.dates, uncertainty, 5)[1]


def false_alarm(rng, rows, errors):
    """Whether a second model, just as good, is told apart from the first on squared error."""
    terms, other = Terms(rows, design_of(rows)), 4 * errors(rng, rows.size)

    def gap(at):
        return terms.squared(at) - other[at] ** 2

    return (
        abs(terms.mean(gap)) > Uncertainty(terms, rows.dates).variance(terms.influence(gap, terms.one)).margin
    )


def main(runs):
    print("| Errors | Rows |", " | ".join(KEYS), "| False alarms |")
    print("|---|" + "--:|" * (len(KEYS) + 2))
    for name, (errors, dated) in ERRORS.items():
        rng = np.random.default_rng(0)
        true = metrics_of(drawn(rng, 2_000_000, errors, dated))
        for n in SIZES:
            count, held, alarms = runs if n < 10_000 else runs // 2, dict.fromkeys(true, 0), 0
            for _ in range(count):
                rows = drawn(rng, n, errors, dated)
                alarms += false_alarm(rng, rows, errors)
                for key, own in metrics_of(rows).items():
                    held[key] += own.low is not None and own.low <= true[key].value <= own.high
            cells = [f"{held[key] / count:.2f}" if key in held else "" for key in KEYS]
            print(f"| {name} | {n:,} |", " | ".join(cells), f"| {alarms / count:.2f} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
