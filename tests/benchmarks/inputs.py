"""Writes one synthetic input: python -m tests.benchmarks.inputs FUNCTION-ARGUMENT-ARGUMENT.EXTENSION

The first argument is the number of rows, or of series.
A word before the extension, as in `.7.parquet`, only seeds it.
"""

import gzip
import sys
import zlib
from pathlib import Path
from string import ascii_lowercase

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


def named(prefix, codes):
    return pl.Series([f"{prefix}{k}" for k in range(codes.max() + 1)]).gather(codes)


def answers(truth, count, right=0.8):
    return np.where(random.random(len(truth)) < right, truth, random.integers(0, count, len(truth)))


def labels(rows, count=10):
    truth = random.integers(0, count, rows)
    return {"y_true": named("class ", truth), "y_pred": named("class ", answers(truth, count))}


def groups(rows, count, class_count, with_scores=False):
    made = labels(rows, class_count)
    if with_scores:
        made = binary(rows) if class_count == 2 else classes(rows, class_count)
    return made | {"site": named("site ", random.integers(0, count, rows))}


def extras(rows):
    sites = pl.Series([f"site {k}" for k in range(50)])
    return binary(rows) | {
        "site": sites.gather(random.integers(0, 50, rows)),
        "split": random.integers(1, 11, rows),
        "w": random.gamma(4, 0.25, rows),
        "subject": random.integers(0, rows // 5, rows),
    }


def models(rows, count=5, folds=0):
    columns = {"y_true": binary(rows)["y_true"]}
    for k, name in enumerate(ascii_lowercase[:count]):
        columns[f"pred_m{name}"], columns[f"score_m{name}"] = scored(columns["y_true"], 1.4 + k / count / 4)
    return columns | ({"split": random.integers(1, folds + 1, rows)} if folds else {})


def rivals(rows, count, class_count, folds=0):
    truth = random.integers(0, class_count, rows)
    columns = {"y_true": named("class ", truth)}
    for k in range(count):
        columns[f"pred_m{k}"] = named("class ", answers(truth, class_count, 0.7 + k / count / 5))
    return columns | ({"split": random.integers(1, folds + 1, rows)} if folds else {})


def scenarios(rows, count):
    """A long table of runs on one test set, with ten algorithms."""
    truth, run = np.tile(binary(rows // count)["y_true"], count), np.arange(rows) // (rows // count)
    predicted, score = scored(truth, 1.2 + run / count / 2)
    settings = {"algorithm": named("algorithm ", run % 10), "depth": run // 10 + 1}
    return settings | {"y_true": truth, "y_pred": predicted, "score": score}


def multilabel(rows, count=10):
    columns = {}
    for k in range(count):
        columns |= dict(zip((f"true_t{k}", f"pred_t{k}", f"score_t{k}"), binary(rows).values(), strict=True))
    return columns


def lists(rows, count):
    """One to five labels a row, of which four in five are predicted."""
    row = np.repeat(np.arange(rows), random.integers(1, 6, rows))
    truth = random.integers(0, count, len(row))
    items = {"row": row, "y_true": named("tag", truth), "y_pred": named("tag", answers(truth, count))}
    joined = pl.DataFrame(items).group_by("row", maintain_order=True).agg(pl.all().str.join(";"))
    return joined.drop("row").to_dict()


def wide(rows, count=200):
    return binary(rows) | {f"x{k}": random.random(rows).round(3) for k in range(count)}


def samples(rows):
    return binary(rows) | {"part": random.choice(["train", "train", "validation", "test"], rows)}


def regression(rows):
    truth = random.normal(100, 15, rows)
    return {"y_true": truth, "y_pred": truth + random.normal(0, 5, rows)}


def forecast(rows):
    times = pl.Series(np.datetime64("2010-01-01", "ms") + 60_000 * np.arange(rows))
    return {"date": times.dt.strftime("%Y-%m-%d %H:%M:%S")} | regression(rows)


def dated(rows):
    """Over 365 days, in no order."""
    days = np.datetime64("2026-01-01") + random.integers(0, 365, rows)
    return binary(rows) | {"day": days}


def features(rows):
    """Ten other columns, and one slice of the rows on which the model guesses."""
    columns = {f"x{k}": random.normal(50, 15, rows).round(1) for k in range(6)}
    columns |= {f"kind{k}": named("kind ", random.integers(0, 3 + 4 * k, rows)) for k in range(4)}
    weak = (columns["x0"] < 38) & (columns["kind0"] == "kind 1").to_numpy()
    truth = binary(rows)["y_true"]
    predicted, score = scored(truth, np.where(weak, 0.3, 1.6))
    return {"y_true": truth, "y_pred": predicted, "score": score} | columns


def sentences(rows, words=20):
    """References from a Zipf vocabulary, and answers with about a fifth of the words changed or left out."""
    lengths = random.integers(2, 10, 5000)
    vocabulary = np.array(["".join(random.choice(list(ascii_lowercase), length)) for length in lengths])
    shares = 1 / np.arange(1, len(vocabulary) + 1)
    truth, others = random.choice(vocabulary, (2, rows, 2 * words), p=shares / shares.sum())
    predicted = np.where(random.random(truth.shape) < 0.15, others, truth)
    is_in_truth = np.arange(2 * words) < random.integers(words // 2, 3 * words // 2 + 1, (rows, 1))
    is_in_answer = is_in_truth & (random.random(truth.shape) > 0.05)

    def joined(table, is_kept):
        return [" ".join(row[kept]).capitalize() + "." for row, kept in zip(table, is_kept, strict=True)]

    return {"y_true": joined(truth, is_in_truth), "y_pred": joined(predicted, is_in_answer)}


def drifting(rows):
    """The ten other columns over 365 days, in whose second half `x1` is higher."""
    columns, days = features(rows), random.integers(0, 365, rows)
    return columns | {"x1": columns["x1"] + 15 * (days > 180), "day": np.datetime64("2026-01-01") + days}


def sites(rows, count, group_count):
    return models(rows, count) | {"site": named("site ", random.integers(0, group_count, rows))}


def sales(series, days, first_day):
    """Daily counts, and their means: those of a series are the same in its history and its test."""
    means = np.repeat(np.random.default_rng(0).lognormal(1, 1, series), days)
    dates = np.datetime64("2024-01-01", "us") + np.timedelta64(1, "D") * (first_day + np.arange(days))
    ids = named("item_", np.repeat(np.arange(series), days))
    return {"unique_id": ids, "ds": np.tile(dates, series), "y": random.poisson(means).astype(float)}, means


def history(series):
    return sales(series, 365, 0)[0]


def panel(series):
    """Forecasts of the 28 days after `history`, with an 80% interval."""
    columns, means = sales(series, 28, 365)
    forecast = means * random.lognormal(0, 0.1, len(means))
    margin = 1.28 * np.sqrt(forecast)
    return columns | {"ETS": forecast, "ETS-lo-80": forecast - margin, "ETS-hi-80": forecast + margin}


def truth(rows):
    return {"y_true": binary(rows)["y_true"]}


def write(path):
    kind, *sizes = path.name.partition(".")[0].split("-")
    table = pl.DataFrame(globals()[kind](*map(int, sizes)))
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
