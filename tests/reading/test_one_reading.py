"""Random files whose right reading is known: each is read rightly, or asked about with the right answer."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from msgspec.structs import replace

from reportgen.errors import Question
from reportgen.reading import read
from reportgen.settings.reading import ReadOptions

NAMES = [
    ("y_true", "y_pred"), ("Aktual", "Prediksi"), ("target", "prediction"), ("obs", "pred"),
    ("gold", "output"),
    ("{}", "Predicted_{}"), ("{}_asli", "{}_prediksi"), ("actual {}", "forecast {}"), ("{}", "{}_pred_lstm"),
]  # fmt: skip
CLASSES = [[0, 1], ["no", "yes"], [1, 2, 3, 4], ["low", "average", "high"], ["Max", "Ali", "Sari"]]
DECOYS = {
    "Obs": lambda rng, n: np.arange(1, n + 1),
    "reference": lambda rng, n: [f"R-{number}" for number in rng.permutation(n)],
    "y": lambda rng, n: rng.normal(5, 1, n).round(2),
    "class": lambda rng, n: rng.integers(1, 4, n),
    "credit_score": lambda rng, n: rng.integers(300, 850, n),
    "count": lambda rng, n: rng.integers(1, 9, n),
    "confidence": lambda rng, n: rng.choice(["low", "high"], n),
    "division": lambda rng, n: rng.choice(["Training", "Testing"], n),
    "prediction_time": lambda rng, n: rng.exponential(0.01, n).round(4),
    "model": lambda rng, n: ["v2"] * n,
}
WRITERS = {
    "comma.csv": lambda table, path: table.to_csv(path, index=False),
    "indexed.csv": lambda table, path: table.to_csv(path),
    "semicolon.csv": lambda table, path: table.to_csv(path, index=False, sep=";", decimal=","),
    "tab.tsv": lambda table, path: table.to_csv(path, index=False, sep="\t"),
}


def pick(rng, choices):
    return list(choices)[rng.integers(len(choices))]


def true_and_predicted(rng, size):
    if rng.random() < 0.5:
        labels = np.array(pick(rng, CLASSES))
        truth = rng.choice(labels, size)
        return "classification", truth, np.where(rng.random(size) < 0.7, truth, rng.choice(labels, size))
    level, digits = pick(rng, [(3, 1), (30, 0), (2, 3), (900, 2), (70_000, 0)])
    truth = level * rng.lognormal(0, 0.2, size)
    return (
        "regression",
        truth.round(digits),
        (truth * rng.normal(1, 0.05, size)).round(digits + rng.integers(2)),
    )


def random_table(rng):
    size = pick(rng, [30, 120, 700])
    task, truth, predicted = true_and_predicted(rng, size)
    true_name, pred_name = (name.format("grade") for name in pick(rng, NAMES))
    table = pd.DataFrame({true_name: truth, pred_name: predicted})
    for name in rng.choice(list(DECOYS), rng.integers(4), replace=False):
        if name.lower() not in table.columns.str.lower():
            table.insert(rng.integers(table.shape[1] + 1), name, DECOYS[name](rng, size))
    table = table.sort_values(pick(rng, table.columns), ascending=rng.random() < 0.5)
    sides = table.columns.drop([true_name, pred_name])
    if task == "regression" and len(sides) and rng.random() < 0.3:
        word, how = pick(rng, [("Total", "sum"), ("Mean", "mean"), ("Min", "min")])
        row = pd.DataFrame([{sides[0]: word, **table[[true_name, pred_name]].agg(how).round(4)}])
        place = rng.integers(size + 1)
        table = pd.concat([table[:place], row, table[place:]])
    return table, task, Counter(zip(truth.tolist(), predicted.tolist(), strict=True))


def is_right(rows, task, expected):
    if rows.task != task or rows.samples:
        return False
    if task == "regression":
        return Counter(zip(rows.truth.tolist(), rows.predicted.tolist(), strict=True)) == expected
    counts = np.ones(rows.size, int) if rows.counts is None else rows.counts
    pairs = Counter()
    for true, predicted, count in zip(rows.truth, rows.predicted, counts, strict=True):
        pairs[rows.classes[true], rows.classes[predicted]] += count
    return rows.scores is None and pairs == {(str(a), str(b)): count for (a, b), count in expected.items()}


def answered(reading):
    options = {
        name: tuple(value) if isinstance(value, list) else value for name, value in reading.options.items()
    }
    return replace(ReadOptions(), **options)


@pytest.mark.parametrize("seed", range(3))
def test_a_file_is_read_rightly_or_asked_about(tmp_path, seed):
    rng, asked = np.random.default_rng(seed), 0
    for number in range(50):
        table, task, expected = random_table(rng)
        form = pick(rng, WRITERS)
        WRITERS[form](table, path := tmp_path / f"{number}-{form}")
        try:
            assert is_right(read([path], ReadOptions()), task, expected), path
        except Question as question:
            asked += 1
            answers = [
                read([path], answered(reading)) for reading in question.readings if not reading.command
            ]
            assert any(is_right(rows, task, expected) for rows in answers), path
    assert asked <= 15
