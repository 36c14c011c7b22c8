"""Which models were tested on the same rows, and those rows in one order."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from reportgen.contract.registry import task_of
from reportgen.contract.rows import Column, Rows
from reportgen.frozen import Frozen
from reportgen.results.comparison import Paired, Pairing, Unpaired
from reportgen.results.evaluation import Evaluation
from reportgen.results.source import Source
from reportgen.stats.arrays import Codes
from reportgen.stats.design import id_numbers


class Matched(Frozen):
    """The models, grouped by test set. `rows` are in one order for all the models of a set."""

    rows: dict[str, Rows[Any]]
    models: Mapping[str, Rows[Any] | Evaluation]
    first_alike: dict[str, str]  # the first model with each test set stands for it

    def pairing(self, a: str, b: str) -> Pairing:
        """Returns how two models' rows are paired, or why they are not."""
        if a in self.rows and self.first_alike[a] == self.first_alike.get(b):
            return _pairing_method(self.rows[a], self.rows[b])
        return _unpaired_reason(self.models[a], self.models[b])

    def test_sets(self) -> dict[str, int]:
        """Returns each model's test set, numbered as first met.

        Models without rows share one if nothing shows that theirs differ.
        """
        firsts: list[str] = []
        numbers = {}
        for name in self.models:
            alike = (
                earlier
                for earlier in firsts
                if self.pairing(earlier, name) not in ("other_rows", "other_truth")
            )
            if (first := next(alike, name)) == name:
                firsts.append(name)
            numbers[name] = firsts.index(first)
        return numbers


def match(models: Mapping[str, Rows[Any] | Evaluation]) -> Matched:
    """Groups the models by test set, and puts the rows of each group in one order."""
    rows = {name: model for name, model in models.items() if isinstance(model, Rows)}
    first_alike: dict[str, str] = {}
    for name, model_rows in rows.items():
        for first in dict.fromkeys(first_alike.values()):
            if aligned := _aligned(model_rows, rows[first]):
                rows[name], first_alike[name] = aligned, first
                break
        first_alike.setdefault(name, name)
    return Matched(rows, models, first_alike)


def _aligned(rows: Rows[Any], first: Rows[Any]) -> Rows[Any] | None:
    """Returns `rows` in the order of `first`, or None unless the two hold the same rows."""
    if _from_same_table(rows, first):
        return rows
    if rows.size != first.size:
        return None
    if rows.ids is not None and first.ids is not None:
        if not (np.array_equal(rows.ids, first.ids) and same_column(rows.fold, first.fold)):
            order = np.empty(len(rows.ids), np.int64)
            order[_id_order(first)] = _id_order(rows)
            rows = rows.take(order)
        if not _equal(rows.ids, first.ids):
            return None
    elif rows.counts is not None or first.counts is not None:
        return None
    alike = task_of(rows).comparison.same_truth(rows, first) and _equal(rows.counts, first.counts)
    return rows if alike and _equal(rows.weights, first.weights) else None


def _from_same_table(a: Rows[Any], b: Rows[Any]) -> bool:
    """Whether both were read from the same sheet of the same files, or from one set of arrays."""

    def place(source: Source) -> object:
        return source.files, source.fingerprint, [note for note in source.notes if note.code == "sheet"]

    # The runs of a long table are other rows of it.
    stacked = "scenario" in a.source.columns
    return (
        bool(a.source.fingerprint and a.source.files) and not stacked and place(a.source) == place(b.source)
    )


def _id_order(predictions: Rows[Any]) -> Codes:
    """Returns the order that sorts the rows by id, and then by fold."""
    assert predictions.ids is not None
    fold, ids = predictions.fold, id_numbers(predictions.ids)
    return np.lexsort((ids,) if fold is None else (fold.codes, ids))


def _equal(one: Any, other: Any) -> bool:
    return one is other or np.array_equal(one, other)


def same_column(one: Column | None, other: Column | None) -> bool:
    """Whether two columns, either of which may be absent, are equal."""
    if one is None or other is None:
        return one is other
    return one.values == other.values and _equal(one.codes, other.codes)


def _pairing_method(a: Rows[Any], b: Rows[Any]) -> Paired:
    """Returns what shows that two models' rows are the same."""
    if _from_same_table(a, b):
        return "table"
    if a.ids is not None and b.ids is not None:
        return "id"
    one_truth_file = bool(set(a.source.files[1:]) & set(b.source.files[1:]))
    return "assumed" if task_of(a).comparison.truth_is_sorted(a) and not one_truth_file else "position"


def _unpaired_reason(a: Rows[Any] | Evaluation, b: Rows[Any] | Evaluation) -> Unpaired:
    """Returns why two models cannot be paired row by row."""
    if isinstance(a, Rows) and isinstance(b, Rows):
        if a.ids is not None and b.ids is not None:
            same_ids = len(a.ids) == len(b.ids) and np.array_equal(np.sort(a.ids), np.sort(b.ids))
            return "other_truth" if same_ids else "other_rows"
        if a.counts is None and b.counts is None:
            return "other_rows"
    fingerprints = [model.source.fingerprint if model.source else "" for model in (a, b)]
    return "no_rows" if fingerprints[0] == fingerprints[1] else "other_rows"
