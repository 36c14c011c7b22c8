"""From cells of labels to the counts that formulas name, for the data and for each draw of it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from reportgen.predictions import Codes, Floats
from reportgen.stats import bootstrap
from reportgen.stats.cells import Incidence, row_weight
from reportgen.tasks.classification.labels.values import Values


def label_sets(*arrays: Codes) -> tuple[Codes, Codes]:
    """Number the distinct rows of some 0/1 arrays, side by side: each row's number, and a row for each."""
    packed = np.hstack([np.packbits(array, axis=1) for array in arrays])
    words = np.ascontiguousarray(np.pad(packed, ((0, 0), (0, -packed.shape[1] % 4)))).view(">u4")
    numbers = np.zeros(len(words), np.int64)
    for word in words.T:
        _, numbers = np.unique(numbers << 32 | word, return_inverse=True)
    examples = np.empty(numbers.max() + 1, np.int64)
    examples[numbers] = np.arange(len(numbers))
    return numbers, examples


@dataclass(frozen=True)
class Tally:
    """Turns an amount for each cell, counted or drawn, into the counts that formulas name."""

    by_class: dict[str, Incidence]  # tp, fp and fn
    # What one row of each cell adds to a total. The totals of MERITS grow by 1 for a row that is right.
    per_cell: dict[str, Floats]
    seen: Codes  # the classes that averages run over
    beta: float = 1

    @property
    def size(self) -> int:
        """About how many numbers it handles for each draw."""
        return sum(max(len(add.sources), add.size) for add in self.by_class.values()) // 2

    def counts(self, amounts: Floats) -> dict[str, Any]:
        totals = {name: np.einsum("c,c...->...", row, amounts) for name, row in self.per_cell.items()}
        return totals | {name: add(amounts) for name, add in self.by_class.items()}

    def values(self, counts: dict[str, Any]) -> Values:
        tn = counts["n"] - counts["tp"] - counts["fp"] - counts["fn"]
        # Sums of weights leave rounding noise where the answer is zero.
        tn[tn < 1e-13 * counts["n"]] = 0
        return Values(counts, tn=tn, K=len(self.seen), beta=self.beta)

    def __call__(self, amounts: Floats) -> Values:
        return self.values(self.counts(amounts))


MERITS = ("correct", "row_precision", "row_recall", "row_f1")


def tally_of(
    truth: Codes,
    predicted: Codes,
    classes: int,
    beta: float | None = None,
    ordered: bool = False,
    true_classes_only: bool = False,
) -> Tally:
    """From the labels of each cell: codes, or for multilabel data 0/1 arrays of cells by classes.

    A predicted code past the classes is an invalid answer: a false negative, and no class's false positive.
    """
    if truth.ndim == 2:
        return _multilabel_tally(truth.astype(bool), predicted.astype(bool), beta or 1)
    correct, valid = truth == predicted, predicted < classes
    right, wrong, confused = map(np.flatnonzero, (correct, ~correct, ~correct & valid))
    by_class = {
        "tp": Incidence(truth[right], right, classes),
        "fp": Incidence(predicted[confused], confused, classes),
        "fn": Incidence(truth[wrong], wrong, classes),
    }
    per_cell = {"n": np.ones(len(truth)), "correct": correct.astype(np.float64)}
    if not valid.all():
        per_cell["invalid"] = (~valid).astype(np.float64)
    if ordered:
        distance = np.where(valid, np.abs(truth.astype(np.float64) - predicted), classes - 1)
        per_cell |= {"distance": distance, "squared_distance": distance**2}
    seen = np.flatnonzero(np.bincount(truth if true_classes_only else np.append(truth, predicted[valid])))
    return Tally(by_class, per_cell, seen, beta or 1)


def _multilabel_tally(truth: Any, predicted: Any, beta: float) -> Tally:
    classes = truth.shape[1]
    outcomes = {"tp": truth & predicted, "fp": ~truth & predicted, "fn": truth & ~predicted}
    by_class = {}
    for name, found in outcomes.items():
        labels, cells = np.nonzero(found.T)
        by_class[name] = Incidence(labels, cells, classes)
    rows = Values({name: found.sum(axis=1) for name, found in outcomes.items()})
    per_cell = {"n": np.ones(len(truth)), "correct": (rows["fp"] + rows["fn"] == 0).astype(np.float64)}
    per_cell |= {f"row_{key}": np.nan_to_num(rows[key]) for key in ("precision", "recall", "f1")}
    return Tally(by_class, per_cell, np.arange(classes), beta)


def with_pseudo_row(
    tally: Tally, counts: bootstrap.Counts, weight: Floats, seed: int
) -> tuple[Values, Values]:
    """The draws with one more row that is wrong, and with one more that is right.

    Without it, data with no error of some kind would claim that there can be none. `weight` is the
    weight of a row of each class.
    """
    rng, draws, seen = np.random.default_rng([seed, bootstrap.DRAWS]), len(counts["n"]), tally.seen
    true = np.flatnonzero((counts["tp"] + counts["fn"])[seen].any(axis=1))
    place = rng.choice(true if len(true) else len(seen), draws)
    truth, mistaken = seen[place], seen[(place + rng.integers(1, max(len(seen), 2), draws)) % len(seen)]
    extra = rng.standard_exponential(draws) * weight[truth]

    def added(name: str, classes: Any) -> Floats:
        grown: Floats = counts[name].copy()
        grown[classes, np.arange(draws)] += extra
        return grown

    wrong = {"fn": added("fn", truth)} | ({"fp": added("fp", mistaken)} if len(seen) > 1 else {})
    if "distance" in counts:
        gap = np.abs(truth - mistaken)
        wrong["distance"] = counts["distance"] + extra * gap
        wrong["squared_distance"] = counts["squared_distance"] + extra * gap**2
    right = {"tp": added("tp", truth)} | {name: counts[name] + extra for name in MERITS if name in counts}
    grown = counts | {"n": counts["n"] + extra}
    return tally.values(grown | wrong), tally.values(grown | right)


def class_weights(mass: Values, square: Values) -> Floats:
    """The typical weight of a row of each class."""
    weights: Floats = row_weight(mass["support"], square["support"], row_weight(mass["n"], square["n"], 1))
    return weights
