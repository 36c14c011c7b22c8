"""Writes one synthetic input: python -m tests.benchmarks.inputs KIND-SIZE.EXTENSION"""

import gzip
import sys
import zlib
from pathlib import Path

import numpy as np
import polars as pl

# Seeded by the file name, so that the parts of a data set differ.
random = np.random.default_rng(zlib.crc32(Path(sys.argv[-1]).name.encode()))


def scored(truth, skill=1.6):
    score = 1 / (1 + np.exp(0.85 - skill * random.normal(skill * (truth - 0.5), 1)))
    return (score >= 0.5).astype(np.int8), score


def binary(rows):
    truth = (random.random(rows) < 0.3).astype(np.int8)
    predicted, score = scored(truth)
    return {"y_true": truth, "y_pred": predicted, "score": score}


def classes(rows, count):
    truth = random.integers(0, count, rows)
    logits = random.normal(size=(rows, count))
    logits[np.arange(rows), truth] += 1 + np.log(count) / 2
    odds = np.exp(2 * logits)
    probabilities = odds / odds.sum(axis=1, keepdims=True)
    names = pl.Series([f"c{k}" for k in range(count)])
    columns = {"y_true": names.gather(truth), "y_pred": names.gather(probabilities.argmax(axis=1))}
    return columns | {f"p_{name}": probabilities[:, k] for k, name in enumerate(names)}


def labels(rows):
    truth = random.integers(0, 10, rows)
    names = pl.Series([f"class {k}" for k in range(10)])
    predicted = np.where(random.random(rows) < 0.8, truth, random.integers(0, 10, rows))
    return {"y_true": names.gather(truth), "y_pred": names.gather(predicted)}


def extras(rows):
    sites = pl.Series([f"site {k}" for k in range(50)])
    return binary(rows) | {
        "site": sites.gather(random.integers(0, 50, rows)),
        "split": random.integers(1, 11, rows),
        "w": random.gamma(4, 0.25, rows),
        "subject": random.integers(0, rows // 5, rows),
    }


def models(rows):
    columns = {"y_true": binary(rows)["y_true"]}
    for k, name in enumerate("abcde"):
        columns[f"pred_{name}"], columns[f"score_{name}"] = scored(columns["y_true"], 1.4 + k / 20)
    return columns


def multilabel(rows):
    columns = {}
    for name in "abcdefghij":
        made = binary(rows)
        columns |= {
            f"true_{name}": made["y_true"],
            f"pred_{name}": made["y_pred"],
            f"score_{name}": made["score"],
        }
    return columns


KINDS = {
    "binary": binary,
    "ten": lambda rows: classes(rows, 10),
    "thousand": lambda rows: classes(rows, 1000),
    "labels": labels,
    "wide": lambda rows: binary(rows) | {f"x{k}": random.random(rows).round(3) for k in range(200)},
    "extras": extras,
    "models": models,
    "multilabel": multilabel,
    "truth": lambda rows: {"y_true": binary(rows)["y_true"]},
}


def write(path):
    kind, rows = path.name.partition(".")[0].split("-")[:2]
    table = pl.DataFrame(KINDS[kind](int(rows)))
    writers = {
        ".csv": table.write_csv,
        ".parquet": table.write_parquet,
        ".json": table.write_json,
        ".jsonl": table.write_ndjson,
        ".xlsx": table.write_excel,
        ".ods": lambda path: table.to_pandas().to_excel(path, index=False, engine="odf"),
        ".gz": lambda path: path.write_bytes(gzip.compress(table.write_csv().encode(), 1)),
        ".npy": lambda path: np.save(path, table[:, -1].to_numpy()),
        ".txt": lambda path: table.write_csv(path, include_header=False),
    }
    writers[path.suffix](path)


if __name__ == "__main__":
    write(Path(sys.argv[1]))
