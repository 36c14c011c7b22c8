"""How often a regression's 95% intervals hold the true value, and how often its paired test errs.

    python -m tests.benchmarks.regression_coverage [RUNS]

The true values are those of one synthetic sample of two million rows.
"""

import sys
from collections import Counter

import numpy as np

from reportgen.predictions import Quantities
from reportgen.stats.design import design_of
from reportgen.tasks.regression.terms import Terms
from reportgen.tasks.regression.uncertainty import Uncertainty
from tests.tasks.regression.series import autoregression, days, evaluated

KEYS = ("mae", "rmse", "r2", "mape", "smape", "wape", "bias", "median_ae", "mase")
SIZES = (30, 100, 1000, 10_000)
# The findings which say that the intervals may be too narrow.
CAVEATS = {"few_rows", "few_rows_dominate", "few_independent_errors", "related_neighbours"}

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
    "autocorrelated 0.5, no dates": (lambda rng, n: autoregression(rng, n, 0.5), False),
}


def drawn(rng, kind, n):
    errors, dated = kind
    truth = 100 + 10 * (autoregression(rng, n, 0.8) if dated else rng.normal(size=n))
    return Quantities(truth, truth + 4 * errors(rng, n), dates=days(np.arange(n)) if dated else None)


def result_of(rng, kind, n):
    rows = drawn(rng, kind, n)
    return evaluated(rows.truth, rows.predicted, dates=rows.dates)


def true_values(rng, kind, n=2_000_000):
    return {key: own.value for key, own in result_of(rng, kind, n).metrics.items() if key in KEYS}


def coverage(rng, kind, true, n, runs, warned=None):
    """`warned` receives, for each run, whether a finding casts doubt on its intervals."""
    held = Counter()
    for _ in range(runs):
        result = result_of(rng, kind, n)
        held.update(
            {key: int(result.metrics[key].low <= true[key] <= result.metrics[key].high) for key in true}
        )
        if warned is not None:
            warned.append(any(finding.code in CAVEATS for finding in result.findings))
    return {key: count / runs for key, count in held.items()}


def false_alarm(rng, kind, n):
    """Whether two models that are equally good are told apart on squared error."""
    rows = drawn(rng, kind, n)
    terms, other = Terms(rows, design_of(rows)), 4 * kind[0](rng, n)

    def gap(at):
        return terms.squared(at) - other[at] ** 2

    variance = Uncertainty(terms, rows.dates).variance(terms.influence(gap, terms.one))
    return abs(terms.mean(gap)) > variance.margin


def main(runs):
    print("| Errors | Rows |", " | ".join(KEYS), "| Warned | False alarms |")
    print("|---|" + "--:|" * (len(KEYS) + 3))
    for name, kind in ERRORS.items():
        rng = np.random.default_rng(0)
        true = true_values(rng, kind)
        for n in SIZES:
            warned = []
            held = coverage(rng, kind, true, n, runs, warned)
            alarms = np.mean([false_alarm(rng, kind, n) for _ in range(runs)])
            cells = [f"{held[key]:.3f}" if key in held else "" for key in KEYS]
            print(
                f"| {name} | {n:,} |",
                " | ".join(cells),
                f"| {np.mean(warned):.2f} | {alarms:.3f} |",
                flush=True,
            )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
