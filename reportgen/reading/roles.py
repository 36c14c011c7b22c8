"""Which column is the truth and which are each model's: by name, confirmed by the sample's values."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from reportgen.errors import InputError
from reportgen.options import Options
from reportgen.reading import cells, labels, names, score_columns
from reportgen.reading.models import Model, Pairing
from reportgen.reading.table import Table, vector_items
from reportgen.results.base import Finding, Note

_WIDEST_COUNTED = 6
_WHOLE = re.compile(r"[0-9]+([.,]0+|([., ][0-9]{3})*)")
_BITS = {"true": "1", "false": "0"}


@dataclass(frozen=True)
class Roles:
    truth: int | None  # None when it is in another file
    models: list[Model]
    notes: list[Note]
    count: int | None = None


def label_of(table: Table, cell: str) -> str:
    """Weka writes `2:Y` for its second class, Y, and Keras `[0, 1, 0]` for class 1."""
    label = cells.clean(cell)
    items = [cells.number(item) for item in vector_items(label)] if label[-1:] in "]01" else []
    if len(items) > 1 and set(items) == {0, 1} and items.count(1) == 1:
        return str(items.index(1))
    return cells.canonical(re.sub(r"^[0-9]+:", "", label) if table.is_weka else label)


def find_roles(table: Table, options: Options, truth_labels: list[str] | None, *, compare: bool) -> Roles:
    """`truth_labels` is a sample of the truth when that is in another file."""
    return _Search(table, options, truth_labels, compare).roles()


def find_truth(table: Table, options: Options, predictions: Table) -> int:
    """The truth's column in a file of its own."""
    if options.truth is not None:
        return table.require(options.truth, "truth")
    search = _Search(table, options, None, compare=False)
    usable = [column for column in search.free if not table.is_index(column)]
    twins = [
        column for column in usable if table.header[column] and table.header[column] in predictions.header
    ]
    for found in (search.named("truth"), search.named("weak"), usable, twins):
        if len(found := search.without_twins(found)) == 1:
            return found[0]
    raise _unclear(table, "many_flags" if sum(map(table.is_flag, usable)) > 1 else "which_truth")


def _holds_counts(table: Table, column: int) -> bool:
    """Thousands separators pass here, and are refused by line when the column is read."""
    name, values = table.header[column], table.values(column)
    if not (names.mentions(name, "count") and names.consists_of(name, "count", "filler") and values):
        return False
    whole = all(map(_WHOLE.fullmatch, values)) or (
        table.is_numeric(column) and not table.is_continuous(column)
    )
    return whole and not (column == 0 and table.is_index(column))


def _count_column(table: Table, free: list[int], label_columns: set[int]) -> int | None:
    """A column such as R's Freq, in a table that has each combination of its other values once."""
    count = next((column for column in free if _holds_counts(table, column)), None)
    if count is None:
        return None
    others = {column for column, name in enumerate(table.header) if name and column != count}
    combinations = {
        tuple(cell for column, cell in enumerate(row) if column in others) for row in table.sample
    }
    if len(combinations) < len(table.sample) or len(others) > _WIDEST_COUNTED:
        return None
    if others <= label_columns:
        return count
    table.findings.append(Finding("maybe_counted", "warning", {"column": table.name(count)}))
    return None


def _unclear(table: Table, code: str, truth: int | None = None, pred: int | None = None) -> InputError:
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


class _Search:
    def __init__(self, table: Table, options: Options, truth_labels: list[str] | None, compare: bool) -> None:
        self.table, self.options, self.compare = table, options, compare
        self.outside_truth = truth_labels
        self.listed = labels.listed_labels(options)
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

    def roles(self) -> Roles:
        table, options = self.table, self.options
        preds = [table.require(name, "pred") for name in options.pred]
        scores = [table.require(name, "score") for name in options.score]
        truth = None
        if options.truth is not None and self.outside_truth is None:
            truth = table.require(options.truth, "truth")
        if truth in (*preds, *scores):
            raise InputError("reading.errors.same_column", file=table.file, column=table.name(truth or 0))
        self.free = [column for column in self.free if column not in (truth, *preds, *scores)]
        if truth is None and self.outside_truth is None:
            truth = table.target if table.target in self.free else self._truth(preds)
            self.free.remove(truth)
        seen = [*(self.outside_truth or ()), *self._sample(truth), *self._sample(preds[0] if preds else None)]
        finder = labels.Finder({label: label for label in seen} | self.listed)
        found = [] if scores else score_columns.families(table, self.free, finder, len(set(seen)))
        self.free = sorted(set(self.free).difference(*(family.columns for family in found)))
        tags = {family.tag for family in found if family.tag}
        preds = preds or self._predictions(truth, tags, scored=bool(scores or found))
        self.free = [column for column in self.free if column not in preds]
        pairing = Pairing(table, options, finder, self.compare, self.notes)
        if scores:
            models = pairing.asked(preds, scores)
        else:
            found += score_columns.singles(table, self.free, finder, predicted=bool(preds))
            if not (found or preds) and truth is None:
                found = score_columns.unnamed(table, self.free)
            if not (found or preds):
                raise _unclear(table, "no_prediction", truth)
            models = pairing.found(preds, found)
            self._refuse_pipeline_output(truth, models[0])
        if len(models) > 1 and not self.compare:
            raise InputError(
                "reading.errors.several_models", file=table.file, models=[model.name for model in models]
            )
        count = None if options.count or truth is None else _count_column(table, self.free, {truth, *preds})
        return Roles(truth, models, self.notes, count)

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

    def _sample(self, column: int | None) -> list[str]:
        values = dict.fromkeys(self.table.values(column) if column is not None else ())
        return [label_of(self.table, value) for value in values]

    def _comparable(self, sample: Sequence[str]) -> set[str]:
        lower = (self.listed.get(label, label).casefold().removeprefix("label_") for label in sample)
        return {_BITS.get(label, label) for label in lower}

    def _labels(self, column: int | None) -> set[str]:
        if column is None:
            return self._comparable(self.outside_truth or ())
        if column not in self._label_sets:
            self._label_sets[column] = self._comparable(self._sample(column))
        return self._label_sets[column]

    def _shares(self, column: int, other: int | None) -> bool:
        """Whether two columns draw on the same labels."""
        if other is not None and self.table.is_continuous(column) != self.table.is_continuous(other):
            return False
        mine, theirs = self._labels(column), self._labels(other)
        if labels.pair_positive(mine | theirs):
            return bool(mine and theirs)
        fractional = any(cells.is_fractional(label) for label in mine ^ theirs)
        return 2 * len(mine & theirs) >= min(len(mine), len(theirs)) > 0 and not fractional

    def _only_match(self, other: int | None) -> list[int]:
        """Columns that hold the other's labels, if those are too particular for chance: not 0/1 or yes/no."""
        known = self._labels(other)
        if len(known) < 2 or labels.pair_positive(known) or cells.mostly_numbers(known):
            return []
        return [column for column in self.free if self._shares(column, other)]

    def _truth(self, asked: list[int]) -> int:
        table = self.table
        preds = asked or self._likely_predictions()
        targets = {table.tag(column) for column in preds or self.named("score")} - {()}
        by_target = [
            column
            for column in self.free
            if column not in preds and table.tag(column) in targets
            and names.parse(table.header[column]).role != "score"
        ]  # fmt: skip
        tiers = [self.named("truth"), by_target, self.named("weak")]
        confirmed = [
            [column for column in tier if any(self._shares(column, pred) for pred in preds)] for tier in tiers
        ]
        for tier in (*confirmed, *tiers) if any(tiers) else self._truth_by_values(preds):
            found = self.without_twins(tier)
            if len(found) > 1:
                plain = [column for column in found if not table.tag(column)]
                found = plain or found
            if len(found) > 1:
                per_label = all(table.is_flag(column) and table.tag(column) in targets for column in found)
                code = "many_flags" if per_label else "several_truths"
                raise _unclear(table, code, found[0], preds[0] if preds else None)
            if found:
                if rivals := self._rival_truths(found[0], preds, targets):
                    raise _unclear(table, "several_truths", rivals[0], preds[0] if preds else None)
                if not any(found[0] in named for named in tiers):
                    self.notes.append(Note("truth_by_values", {"column": table.name(found[0])}))
                return found[0]
        raise _unclear(table, "no_truth", pred=preds[0] if preds else None)

    def _likely_predictions(self) -> list[int]:
        """Before the truth is known: by name, or as Orange's `Tree` beside its scores in `Tree (setosa)`."""
        table = self.table
        if named := [column for column in self.named("pred") if not table.is_continuous(column)]:
            return named
        stems = {
            name.partition(" (")[0]
            for name in table.header
            if " (" in name and not names.mentions(name, "truth")
        }
        return [
            column
            for column in self.free
            if (table.header[column] in stems and names.parse(table.header[column]).role in ("", "model"))
            or (
                names.mentions(table.header[column], "pred")
                and any(self._predicts(column, other) for other in self.free[:200])
            )
            if not table.is_continuous(column)
        ]

    def _predicts(self, column: int, truth: int | None) -> bool:
        """Whether a column is named after this very truth, as `status_prediksi` after `status_aktual`."""
        table = self.table
        if truth is None or not table.tag(truth) or table.tag(column) != table.tag(truth):
            return False
        named = names.mentions(table.header[column], "pred") and not names.mentions(
            table.header[truth], "pred"
        )
        return named and self._shares(column, truth)

    def _extra_words(self, column: int) -> names.Words:
        """What a name says beside its role, and beside any model."""
        return names.without(self.table.tag(column), "weak", "model")

    def _rival_truths(self, truth: int, preds: list[int], targets: set[names.Words]) -> list[int]:
        """A 0/1 column such as `real_estate` or `manual` may be a feature, and another column the truth."""
        table, name = self.table, self.table.header[truth]
        worded, everyday = bool(self._extra_words(truth)), names.mentions(name, "everyday")
        if names.parse(name).role != "truth" or table.tag(truth) in targets or not (worded or everyday):
            return []
        # With nothing else to evaluate, a column such as `label` is the prediction.
        if not (table.is_flag(truth) and (preds or self.named("score") or self.named("model"))):
            return []
        rivals = [column for column in self.named("weak") if not self._extra_words(column)]
        rivals += self.named("") if worded and everyday else []
        return [
            column
            for column in rivals
            if column not in preds and self._labels(column) <= self._labels(truth) | {"0", "1"}
            and self._shares(column, truth) and table.values(column) != table.values(truth)
        ]  # fmt: skip

    def _truth_by_values(self, preds: list[int]) -> Iterator[list[int]]:
        """The target that a score is named after; columns with the predictions' labels; or the scores'."""
        table = self.table
        scored = {table.tag(column) for column in self.named("score")} - {()}
        targets = [column for column in self.named("") if table.tag(column) in scored]
        yield [column for column in targets if preds and self._shares(column, preds[0])]
        yield [column for column in self._only_match(preds[0]) if column not in preds] if preds else []
        continuous = [table.header[column] for column in self.free if table.is_continuous(column)]
        readings = [label for name in continuous for _, label in names.class_readings(name)]
        classes = self._comparable([*continuous, *readings])
        found = [column for column in self.free if column not in preds and self._labels(column)]
        yield [column for column in found if len(continuous) > 1 and self._labels(column) <= classes]

    def _predictions(self, truth: int | None, tags: set[names.Words], *, scored: bool) -> list[int]:
        table = self.table
        tagged = [column for column in self.free if table.tag(column) in tags and self._shares(column, truth)]
        tagged += [column for column in self.free if self._predicts(column, truth)]
        named = sorted({column for column in (*self.named("pred"), *tagged) if not table.is_vector(column)})
        weaker = [*self.named("weak"), *self.named("model"), *(self.named("truth") if truth is None else ())]
        fitting = [
            column for column in weaker if self._shares(column, truth) and not self._copies(column, truth)
        ]
        if sharing := [column for column in named if self._shares(column, truth)]:
            # A 0/1 column such as `prediction_flagged` has no better claim than a plain `label`.
            if (
                truth is not None
                and not tagged
                and all(table.is_flag(one) and self._extra_words(one) for one in sharing)
            ):
                sharing += [column for column in fitting if not table.tag(column)]
            return self._with_peers(self.without_twins(sharing), truth)
        if discrete := [column for column in named if not table.is_continuous(column)]:
            return self.without_twins(discrete)
        if fitting:
            return self._with_peers(self.without_twins(fitting), truth)
        if scored or self.named("score"):
            # A confidence belongs to a prediction, even one whose labels are not the truth's.
            confident = not scored and all(self._is_high(column) for column in self.named("score"))
            others = [
                column
                for column in self.named("weak")
                if not (table.tag(column) or self._shares(column, truth))
            ]
            return others[:1] if confident else []
        if by_value := self._only_match(truth):
            self.notes += [Note("pred_by_values", {"column": table.name(column)}) for column in by_value]
            return by_value
        if truth is not None:
            return named
        usable = [column for column in self.free if not table.is_index(column)]
        sharing = [
            column for column in usable if self._shares(column, None) and not table.is_continuous(column)
        ]
        if len(usable) == 1:
            return [
                column
                for column in usable
                if sharing or not (table.is_continuous(column) or table.is_vector(column))
            ]
        return sharing if len(sharing) == 1 and table.header[sharing[0]] else []

    def _is_algorithm(self, column: int) -> bool:
        return names.mentions(self.table.header[column], "algorithm")

    def _copies(self, column: int, truth: int | None) -> bool:
        """Whether a column is the truth again, as opposed to a model without mistakes."""
        same = truth is not None and self.table.values(column) == self.table.values(truth)
        return same and not self._is_algorithm(column)

    def _with_peers(self, preds: list[int], truth: int | None) -> list[int]:
        """Beside columns that are named after models, others with the same labels are models too."""
        table = self.table
        side_by_side = all(map(table.tag, preds) if self.compare else map(self._is_algorithm, preds))
        if not (side_by_side or self.compare):
            return preds
        taken = {table.tag(column) for column in preds}
        alike = [
            column
            for column in (*self.named("model"), *self.named(""))
            if table.tag(column) not in taken and not names.mentions(table.header[column], "never", "verdict")
            and self._shares(column, truth) and not table.is_index(column)
        ]  # fmt: skip
        peers = [column for column in alike if self._is_algorithm(column)]
        if side_by_side:
            particular = self._only_match(truth)
            unnamed = [
                column
                for column in alike
                if column not in peers and (self.compare or not self._copies(column, truth))
            ]
            by_value = [column for column in unnamed if column in particular]
            self.notes += [Note("pred_by_values", {"column": table.name(column)}) for column in by_value]
            peers += by_value
            left = [
                table.name(one)
                for one in unnamed
                if one not in by_value and self._labels(one) <= self._labels(truth)
            ]
            if left and self.compare and len(preds) + len(peers) > 1:
                table.findings.append(Finding("not_compared", "info", {"columns": labels.some(left)}))
        return sorted([*preds, *peers])

    def _is_high(self, column: int) -> bool:
        return all(0.5 <= (cells.number(value) or 0) <= 1 for value in self.table.values(column))

    def _refuse_pipeline_output(self, truth: int | None, model: Model) -> None:
        """A Hugging Face pipeline's `label` and `score` are a prediction and its confidence."""
        table, options, scores = self.table, self.options, model.scores
        if truth is None or model.pred is not None or scores is None or len(scores.columns) > 1:
            return
        guessed = not (options.truth or options.score_kind) and options.threshold is None
        weak = names.parse(table.header[truth]).role == "weak" and len(self._labels(truth)) > 1
        if guessed and weak and self._is_high(scores.columns[0]):
            raise _unclear(table, "label_is_prediction", pred=truth)
