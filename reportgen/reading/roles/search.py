"""What the sample shows about a table's columns, while their roles are being found."""

from collections import Counter
from collections.abc import Sequence

from reportgen.reading import cells, names
from reportgen.reading.classes import naming
from reportgen.reading.log import Log
from reportgen.reading.values.sample import Sample
from reportgen.reading.values.samples import split_sample
from reportgen.settings.reading import ReadingOrder

_BITS = {"true": "1", "false": "0"}


class Search:
    def __init__(
        self, sample: Sample, options: ReadingOrder, truth_labels: list[str] | None, compare: bool
    ) -> None:
        self.sample, self.options, self.compare = sample, options, compare
        self.outside_truth = truth_labels
        self.listed = naming.listed_labels(options)
        self.log = Log()
        self._label_sets: dict[int, set[str]] = {}
        others = [
            options.id,
            options.count,
            options.weight,
            options.cluster,
            options.date,
            *(options.fold or "").split(","),
            *(options.scenario or "").split(","),
            options.sample and split_sample(sample.table, options.sample)[0],
        ]
        taken = {sample.table.find(name) for name in others if name}
        self.free = [column for column in range(len(sample.header)) if column not in taken]

    def named(self, role: str) -> list[int]:
        return [column for column in self.free if names.parse(self.sample.header[column]).role == role]

    def without_twins(self, columns: list[int]) -> list[int]:
        """Names win over their ids (`true_label`, `true_id`), and a copy of a column is dropped."""
        sample, kept = self.sample, list[int]()
        for column in sorted(columns, key=sample.is_numeric):
            if not any(self._is_twin(column, other) for other in kept):
                kept.append(column)
        return sorted(kept)

    def _is_twin(self, column: int, other: int) -> bool:
        sample = self.sample
        if sample.tag(column) != sample.tag(other):
            return False
        if sample.is_numeric(column) == sample.is_numeric(other):
            return sample.same(column, other)
        return bool(sample.one_to_one(column, other))

    def spelled(self, column: int | None) -> list[str]:
        values = self.sample.values(column) if column is not None else ()
        return [self.sample.table.label(value) for value in values]

    def comparable(self, sample: Sequence[str]) -> set[str]:
        lower = (
            cells.without_strays(self.listed.get(label, label)).casefold().removeprefix("label_")
            for label in sample
        )
        return {_BITS.get(label, label) for label in lower}

    def labels(self, column: int | None) -> set[str]:
        if column is None:
            return self.comparable(self.outside_truth or ())
        if column not in self._label_sets:
            self._label_sets[column] = self.comparable(self.spelled(column))
        return self._label_sets[column]

    def shares(self, column: int, other: int | None) -> bool:
        """Whether two columns draw on the same labels."""
        if other is not None and self.sample.is_continuous(column) != self.sample.is_continuous(other):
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
        sample = self.sample
        if truth is None or not sample.tag(truth) or sample.tag(column) != sample.tag(truth):
            return False
        named = names.mentions(sample.header[column], "pred") and not names.mentions(
            sample.header[truth], "pred"
        )
        return named and self.shares(column, truth)

    def agreement(self, one: int, other: int) -> float:
        """Cohen's kappa between two columns of labels: 0 by chance, and 1 where they always agree."""
        pairs, sizes = Counter[tuple[str, ...]](), (Counter[str](), Counter[str]())
        for labels, rows in self.sample.crossed(one, other).items():
            a, b = (min(self.comparable([label])) for label in labels)
            pairs[a, b] += rows
            sizes[0][a] += rows
            sizes[1][b] += rows
        total = pairs.total()
        by_chance = sum(rows * sizes[1][label] for label, rows in sizes[0].items())
        agreed = total * sum(pairs[label, label] for label in sizes[0])
        return (agreed - by_chance) / (total**2 - by_chance) if by_chance < total**2 else 0

    def extra_words(self, column: int) -> names.Words:
        """What a name says beside its role, and beside any model."""
        return names.without(self.sample.tag(column), "weak", "model")

    def is_high(self, column: int) -> bool:
        return self.sample.is_numeric(column) and self.sample.all_within(column, 0.5, 1)
