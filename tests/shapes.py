"""Results of every shape that a report must cope with, from synthetic data."""

from functools import cache

import numpy as np

import reportgen

LONG = "Infeksi saluran pernapasan akut bagian atas dengan komplikasi tingkat "
MARKUP = ["<script>alert(1)</script>", "a&b *c* $x$ {n}", "_d\"'</style>"]


def labelled(names, rows, *, scored=False, seed=0):
    random = np.random.default_rng(seed)
    names = np.array(names)
    truth = random.permutation(np.arange(rows) % len(names))
    odds = np.exp(random.normal(np.eye(len(names))[truth] * (1 + np.log(len(names)) / 2), 1))
    scores = dict(zip(names.tolist(), (odds / odds.sum(axis=1, keepdims=True)).T, strict=True))
    return {
        "y_true": names[truth],
        "y_pred": names[odds.argmax(axis=1)],
        "scores": scores if scored else None,
    }


def binary(rows=300, seed=0):
    random = np.random.default_rng(seed)
    truth = (random.random(rows) < 0.3) * 1
    return {"y_true": truth, "scores": 1 / (1 + np.exp(1 - random.normal(2 * truth, 1)))}


def multilabel():
    random = np.random.default_rng(0)
    truth = (random.random((200, 4)) < 0.3) * 1
    scores = 1 / (1 + np.exp(1 - random.normal(2 * truth, 1)))
    return {"y_true": truth, "y_pred": (scores >= 0.5) * 1, "scores": scores, "multilabel": True}


SHAPES = {
    "binary": binary,
    "weighted": lambda: binary() | {"weight": np.random.default_rng(1).gamma(2, 0.7, 300)},
    "raw-score": lambda: binary() | {"scores": binary()["scores"] * 40 - 7},
    "one-row": lambda: {"y_true": ["a"], "y_pred": ["a"]},
    "one-class": lambda: {"y_true": ["kucing"] * 5, "y_pred": ["kucing"] * 5},
    "no-positives": lambda: {"y_true": [0] * 5, "scores": [0.1, 0.2, 0.3, 0.2, 0.4]},
    "never-positive": lambda: {"y_true": [0, 0, 1, 0, 1], "y_pred": [0] * 5},
    "perfect": lambda: {"y_true": [0, 1] * 40, "scores": [0.0, 1.0] * 40},
    "constant-score": lambda: {"y_true": [0, 1, 0, 0] * 5, "scores": [0.25] * 20},
    "two-alike": lambda: labelled(["kucing", "anjing"], 80, scored=True),
    "three": lambda: labelled(["Jahe", "Kunyit", "Lengkuas"], 90, scored=True),
    "ten": lambda: labelled([f"kelas {k}" for k in range(10)], 20_000, scored=True),
    "sixty": lambda: labelled([f"sku_{k:02}" for k in range(60)], 900, scored=True),
    "thousand": lambda: labelled([f"n{k:04}" for k in range(1000)], 5000),
    "long-names": lambda: labelled([LONG + str(k) for k in range(5)] + ["x" * 120], 200, scored=True),
    "non-latin": lambda: labelled(["晴天", "туман", "مطر", "बादल", "눈"], 100, scored=True),
    "markup": lambda: labelled(MARKUP, 60, scored=True),
    "multilabel": multilabel,
}


@cache
def result(shape):
    return reportgen.evaluate(**SHAPES[shape](), time="2026-03-31")
