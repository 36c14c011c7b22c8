"""What tolerant reading costs a clean CSV: `python -m tests.benchmarks.reading_overhead [ROWS]`.

The bare read is Polars with a known schema, plus the coding of labels that any evaluation needs. `read`
also finds the header and the roles, checks every row, hashes the file and fingerprints the truth.
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl

import reportgen.tasks  # noqa: F401  (the reader needs the tasks declared)
from reportgen.reading import read
from reportgen.settings.reading import ReadOptions

RUNS = 5


def bare(path):
    labels = pl.Categorical(pl.Categories.random())
    frame = pl.read_csv(path, schema={"y_true": labels, "y_pred": labels, "score": pl.Float64})
    rank = np.argsort(np.argsort(labels.categories.to_series().to_list())).astype(np.int8)
    return [rank[frame[name].to_physical().to_numpy()] for name in ("y_true", "y_pred")], frame[
        "score"
    ].to_numpy()


def tolerant(path):
    return read([path], ReadOptions())


def write(path, rows, classes):
    rng = np.random.default_rng(0)
    truth = (rng.random(rows) < 0.3).astype(np.int8)
    score = (1 / (1 + np.exp(-rng.normal(2.0 * truth - 1)))).round(6)
    labels = pl.Series(classes)
    columns = {"y_true": labels.gather(truth), "y_pred": labels.gather((score >= 0.5).astype(np.int8))}
    pl.DataFrame(columns | {"score": score}).write_csv(path)


def seconds(function, path):
    start = time.perf_counter(), time.process_time()
    function(path)
    return time.perf_counter() - start[0], time.process_time() - start[1]


def main(rows):
    print("\n| Labels | Time | Bare Polars | `read` | Ratio |\n|---|---|--:|--:|--:|")
    for classes in (["0", "1"], ["negative", "positive"]):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "clean.csv")
            write(path, rows, classes)
            runs = [[seconds(function, path) for function in (bare, tolerant)] for _ in range(RUNS)]
        for clock, (base, ours) in zip(("wall", "CPU"), np.median(runs, axis=0).T, strict=True):
            print(f"| {'/'.join(classes)} | {clock} | {base:.2f} s | {ours:.2f} s | {ours / base:.2f} |")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 10_000_000)
