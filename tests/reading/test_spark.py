"""Needs PySpark and Java: `pytest -m spark`. PYSPARK_PYTHON may name another Python that has PySpark."""

import os
import subprocess
import sys

import numpy as np
import polars as pl
import pytest

import reportgen

pytestmark = pytest.mark.spark


def test_counts_from_spark_give_the_report_of_the_rows(tmp_path, examples):
    rng = np.random.default_rng(0)
    truth = rng.random(200_000) < 0.2
    score = 1 / (1 + np.exp(-rng.normal(2 * truth - 1.5)))
    region = rng.choice(["east", "north", "west"], len(truth))
    rows = pl.DataFrame(
        {"y_true": truth.astype(int), "y_pred": (score >= 0.5).astype(int), "score": score, "region": region}
    )
    rows.write_parquet(tmp_path / "rows.parquet")

    local = {
        "SPARK_LOCAL_IP": "127.0.0.1",
        "PYSPARK_SUBMIT_ARGS": "--master local[2] --conf spark.ui.enabled=false pyspark-shell",
    }
    python = os.environ.get("PYSPARK_PYTHON", sys.executable)
    arguments = ["rows.parquet", "counts", "--by", "region", "--decimals", "3"]
    subprocess.run(
        [python, examples / "spark_counts.py", *arguments], cwd=tmp_path, env=os.environ | local, check=True
    )

    exact = reportgen.evaluate(tmp_path / "rows.parquet", by="region").data
    counted = reportgen.evaluate(tmp_path / "counts", count="count", by="region").data
    assert (counted.n, counted.confusion_matrix) == (exact.n, exact.confusion_matrix)
    for key in ("accuracy", "f1", "mcc", "kappa", "f1_macro"):
        assert counted.metrics[key] == exact.metrics[key]
        assert counted.groups["region"]["west"].metrics.get(key) == exact.groups["region"][
            "west"
        ].metrics.get(key)

    # The bound in docs/scale.md: half the share of positive-negative pairs that rounding ties.
    bins = np.round(score * 1000).astype(int)
    shares = [
        np.bincount(bins[truth == side], minlength=1001) / np.sum(truth == side) for side in (True, False)
    ]
    assert abs(counted.metrics["roc_auc"].value - exact.metrics["roc_auc"].value) <= shares[0] @ shares[1] / 2
