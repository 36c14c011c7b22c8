"""How often the intervals of text metrics hold the true value: python -m tests.benchmarks.text_coverage"""

import numpy as np
import polars as pl

import reportgen
from tests.benchmarks.inputs import sentences

RUNS, ROWS, POPULATION = 400, 100, 20_000


def metrics(table):
    return reportgen.evaluate(table, task="text").data.metrics


def main():
    population = pl.DataFrame(sentences(POPULATION))
    truth = {key: estimate.value for key, estimate in metrics(population).items()}
    runs = [metrics(population.sample(ROWS, with_replacement=True, seed=seed)) for seed in range(RUNS)]
    print("| Metric | Coverage | Median width |\n|---|--:|--:|")
    for key, value in truth.items():
        low, high = np.array([(run[key].low, run[key].high) for run in runs]).T
        print(f"| `{key}` | {np.mean((low <= value) & (value <= high)):.3f} | {np.median(high - low):.3f} |")


if __name__ == "__main__":
    main()
