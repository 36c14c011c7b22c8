"""What the sample shows about a table's columns, while their roles are being found."""

import re
import shlex
from collections.abc import Sequence

from reportgen.errors import InputError
from reportgen.reading import cells, names
from reportgen.reading.classes import naming
from reportgen.reading.formats.table import Table, vector_items
from reportgen.results.base import Note
from reportgen.settings.reading import ReadingOrder

_BITS = {"true": "1", "false": "0"}


def label_of(table: Table, cell: str) -> str:
    """Weka writes `2:Y` for its second class, Y, and Keras `[0, 1, 0]` for class 1."""
    label = cells.clean(cell)
    items = [cells.number(item) for item in vector_items(label)] if label[-1:] in "]01" else []
    if len(items) > 1 and set(items) == {0, 1} and items.count(1) == 1:
        return str(items.index(1))
    return cells.canonical(re.sub(r"^[0-9]+:", "", label) if table.is_weka else label)


def unclear(table: Table, code: str, truth: int | None = None, pred: int | None = None) -> InputError:
    """Lists the columns and a command to run, filled in as far as it is known."""
    free = [
        column for column in range(len(table.header)) if column not in (truth, pred) and table.values(column)
    ]
    labelled = {value for column in (truth, pred) if column is not None for value in table.values(column)}
    free.sort(
        key=lambda column: (
            table.is_continuous(column),
            len(labelled.symmetric_difference(table.values(column))) if labelled else 0,
            len(set(table.values(column))) > 0.8 * len(table.sample),
        )
    )
    guesses = [free.pop(0) if known is None and free else known for known in (truth, pred)]
    shown = ["COLUMN" if column is None else shlex.quote(table.name(column)) for column in guesses]
    second = "--score" if guesses[1] is not None and table.is_continuous(guesses[1]) else "--pred"
    file, _, sheet = table.file.partition(" [")
    words = ["reportgen", "report", file, *(["--sheet", sheet[:-1]] if sheet else [])]
    command = f"{shlex.join(words)} --truth {shown[0]} {second} {shown[1]}"
    return InputError(f"reading.errors.{code}", file=table.file, columns=table.described(), command=command)


class Search:
    def __init__(
        self, table: Table, options: ReadingOrder, truth_labels: list[str] | None, compare: bool
    ) -> None:
        self.table, self.options, self.compare = table, options, compare
        self.outside_truth = truth_labels
        self.listed = naming.listed_labels(options)
        self.notes: list[Note] = []
        self._label_sets: dict[int, set[str]] = {}
        others = [
            options.id,
            options.count,
            options.weight,
            options.cluster,
            *(options.fold or "").split(","),
        ]
        taken = {table.find(name) for name in others if name}
        self.free = [column for column in range(len(table.header)) if column not in taken]

    def named(self, role: str) -> list[int]:
        return [column for column in self.free if names.parse(self.table.header[column]).role == role]

    def without_twins(self, columns: list[int]) -> list[int]:
        """Names win over their ids (`true_label`, `true_id`), and a copy of a column is dropped."""
        table, kept = self.table, list[int]()
        for column in sorted(columns, key=table.is_numeric):
            if not any(self._is_twin(column, other) for other in kept):
                kept.append(column)
        return sorted(kept)

    def _is_twin(self, column: int, other: int) -> bool:
        table = self.table
        if table.tag(column) != table.tag(other):
            return False
        pairs = set(zip(table.values(column), table.values(other), strict=False))
        copy = table.values(column) == table.values(other)
        one_to_one = len(pairs) == len(set(table.values(column))) == len(set(table.values(other)))
        return copy or (one_to_one and table.is_numeric(column) != table.is_numeric(other))

    def sample(self, column: int | None) -> list[str]:
        values = dict.fromkeys(self.table.values(column) if column is not None else ())
        return [label_of(self.table, value) for value in values]

    def comparable(self, sample: Sequence[str]) -> set[str]:
        lower = (self.listed.get(label, label).casefold().removeprefix("label_") for label in sample)
        return {_BITS.get(label, label) for label in lower}

    def labels(self, column: int | None) -> set[str]:
        if column is None:
            return self.comparable(self.outside_truth or ())
        if column not in self._label_sets:
            self._label_sets[column] = self.comparable(self.sample(column))
        return self._label_sets[column]

    def shares(self, column: int, other: int | None) -> bool:
        """Whether two columns draw on the same labels."""
        if other is not None and self.table.is_continuous(column) != self.table.is_continuous(other):
            return False
        mine, theirs = self.labels(column), self.labels(other)
        if naming.pair_positive(mine | theirs):
            return bool(mine and theirs)
        fractional = any(cells.is_fractional(label) for label in mine ^ theirs)
        return 2 * len(mine & theirs) >= min(len(mine), len(theirs)) > 0 and not fractional

    def only_match(self, other: int | None) -> list[int]:
        """Columns that hold the other's labels, if those are too particular for chance: not 0/1 or yes/no."""
        known = self.labels(other)
        if len(known) < 2 or naming.pair_positive(known) or cells.mostly_numbers(known):
            return []
        return [column for column in self.free if self.shares(column, other)]

    def predicts(self, column: int, truth: int | None) -> bool:
        """Whether a column is named after this very truth, as `status_prediksi` after `status_aktual`."""
        table = self.table
        if truth is None or not table.tag(truth) or table.tag(column) != table.tag(truth):
            return False
        named = names.mentions(table.header[column], "pred") and not names.mentions(
            table.header[truth], "pred"
        )
        return named and self.shares(column, truth)

    def extra_words(self, column: int) -> names.Words:
        """What a name says beside its role, and beside any model."""
        return names.without(self.table.tag(column), "weak", "model")

    def is_high(self, column: int) -> bool:
        return all(0.5 <= (cells.number(value) or 0) <= 1 for value in self.table.values(column))
