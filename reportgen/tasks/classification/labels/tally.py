"""From cells of labels to the counts that formulas name, for the data and for each draw of it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from reportgen.frozen import Frozen
from reportgen.stats import bootstrap
from reportgen.stats.arrays import Codes, Floats
from reportgen.stats.cells import Incidence, row_weight
from reportgen.stats.chunks import in_parallel, spans
from reportgen.tasks.classification.label_sets import LabelSets
from reportgen.tasks.classification.labels.values import Values

# How many numbers an array may hold and stay in the processor's cache.
_BLOCK = 1 << 15


class Tally(Frozen):
    """Turns an amount for each cell, counted or drawn, into the counts that formulas name."""

    by_class: dict[str, Incidence]  # tp, fp and fn
    # What one row of each cell adds to a total. The totals of _CREDITS grow by 1 for a row that is right.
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
        return Values(counts, K=len(self.seen), beta=self.beta)

    def __call__(self, amounts: Floats) -> Values:
        return self.values(self.counts(amounts))


_CREDITS = ("correct", "row_precision", "row_recall", "row_f1")


def tally_of(
    truth: Codes,
    predicted: Codes,
    classes: int,
    beta: float | None = None,
    ordered: bool = False,
    true_classes_only: bool = False,
    sets: LabelSets | None = None,
) -> Tally:
    """Returns the tally of cells with these labels, which are codes of classes or of `sets` of them.

    A predicted code past the classes is an invalid answer: a false negative, and no class's false positive.
    """
    if sets is not None:
        return _multilabel_tally(truth, predicted, sets, classes, beta or 1)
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


def _multilabel_tally(truth: Codes, predicted: Codes, sets: LabelSets, classes: int, beta: float) -> Tally:
    """Returns the tally of cells whose codes are sets of labels."""
    true, given = (cells * classes + labels for cells, labels in map(sets.items, (truth, predicted)))
    is_given, is_true = _among(true, given), _among(given, true)
    by_class, rows = {}, Values()
    for name, items in {"tp": true[is_given], "fp": given[~is_true], "fn": true[~is_given]}.items():
        cells, labels = np.divmod(items, classes)
        by_class[name] = Incidence(labels, cells, classes)
        rows[name] = np.bincount(cells, minlength=len(truth))
    per_cell = {"n": np.ones(len(truth)), "correct": (rows["fp"] + rows["fn"] == 0).astype(np.float64)}
    per_cell |= {f"row_{key}": np.nan_to_num(rows[key]) for key in ("precision", "recall", "f1")}
    return Tally(by_class, per_cell, np.arange(classes), beta)


def _among(items: Codes, rising: Codes) -> Any:
    """Returns whether each item is in a sorted array, faster than `np.isin`."""
    return np.append(rising, -1)[np.searchsorted(rising, items)] == items


class Drawn(NamedTuple):
    """The draws of some metrics: as they are, with one more row that is wrong, and with one that is right."""

    plain: dict[str, Floats]
    worse: dict[str, Floats]
    better: dict[str, Floats]


def drawn_metrics(
    tally: Tally, counts: bootstrap.Counts, typical_weight: Floats, seed: Sequence[int], keys: Sequence[str]
) -> Drawn:
    """Returns these metrics for each draw of the counts, and again with one more wrong or right row.

    Without the extra row, data with no error of some kind would claim that there can be none.
    `typical_weight` is the weight of a row of each class.
    """
    rng, draws, seen = np.random.default_rng([*seed, bootstrap.DRAWS]), len(counts["n"]), tally.seen
    occurs = counts["tp"].any(axis=1) | counts["fn"].any(axis=1)
    true = np.flatnonzero(occurs[seen])
    place = rng.choice(true if len(true) else len(seen), draws)
    truth, mistaken = seen[place], seen[(place + rng.integers(1, max(len(seen), 2), draws)) % len(seen)]
    extra = rng.standard_exponential(draws) * typical_weight[truth]
    # Classes that never occur add nothing, unless they stand between others on a scale.
    occurs[truth] = occurs[mistaken] = True
    kept = np.flatnonzero(occurs | counts["fp"].any(axis=1) | ("distance" in counts))
    truth, mistaken = np.searchsorted(kept, truth), np.searchsorted(kept, mistaken)

    def block(part: slice) -> Floats:
        in_block = {name: x[part] if x.ndim == 1 else _block(x[:, part], kept) for name, x in counts.items()}
        sides = in_block, *_with_row(in_block, truth[part], mistaken[part], extra[part], len(seen) > 1)
        return np.array([[values[key] for key in keys] for values in map(tally.values, sides)])

    metrics = np.concatenate(
        in_parallel(block, spans(draws, max(2, _BLOCK // len(kept))), draws * len(kept) // 8), -1
    )
    return Drawn(*(dict(zip(keys, side, strict=True)) for side in metrics))


def _block(draws: Floats, classes: Codes) -> Floats:
    """Returns the draws of these classes, with the longer axis contiguous, as in `bootstrap.resample`."""
    return draws.T.take(classes, axis=1).T if len(classes) > draws.shape[1] else draws[classes]


def _with_row(
    counts: bootstrap.Counts, truth: Codes, mistaken: Codes, extra: Floats, can_confuse: bool
) -> tuple[bootstrap.Counts, bootstrap.Counts]:
    """Returns the drawn counts with an `extra` row of class `truth`: once `mistaken`, and once right."""

    def added(name: str, classes: Codes) -> Floats:
        grown: Floats = counts[name].copy("K")
        grown[classes, np.arange(len(extra))] += extra
        return grown

    wrong = {"fn": added("fn", truth)} | ({"fp": added("fp", mistaken)} if can_confuse else {})
    if "distance" in counts:
        gap = np.abs(truth - mistaken)
        wrong["distance"] = counts["distance"] + extra * gap
        wrong["squared_distance"] = counts["squared_distance"] + extra * gap**2
    right = {"tp": added("tp", truth)} | {name: counts[name] + extra for name in _CREDITS if name in counts}
    grown = counts | {"n": counts["n"] + extra}
    return grown | wrong, grown | right


def class_weights(weight: Values, weight_squared: Values) -> Floats:
    """Returns the typical weight of a row of each class."""
    weights: Floats = row_weight(
        weight["support"], weight_squared["support"], row_weight(weight["n"], weight_squared["n"], 1)
    )
    return weights
