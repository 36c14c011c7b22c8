"""A data set: one or more parts, perhaps with the truth in a file of its own, read into aligned columns."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from msgspec.structs import replace

from reportgen.errors import InputError
from reportgen.reading import cells, limits, names
from reportgen.reading.formats.table import Kind, Table
from reportgen.reading.values import dates, joins
from reportgen.reading.values.columns import Coded
from reportgen.reading.values.data import (
    CARRIED,
    CLUSTER,
    COUNT,
    DATE,
    FEATURE,
    FOLD,
    ID,
    PENDING,
    SAMPLE,
    SCENARIO,
    TRUTH,
    WEIGHT,
    Data,
    Loaded,
    Part,
    Slot,
    Want,
    pruned,
    without_unwanted,
)
from reportgen.reading.values.feature_columns import feature_columns
from reportgen.reading.values.load import Loader, Rules
from reportgen.reading.values.samples import split_sample
from reportgen.settings.reading import ReadingOrder

Progress = Callable[[int, int], None]

MOST_UNBINNED = 20
# `--fold file` makes each file a fold, unless a column has that name.
_FOLD_PER_FILE = "file"


@dataclass
class Dataset:
    parts: list[Part]
    truth_part: Part | None
    options: ReadingOrder
    countable: bool = False  # whether equal rows may be added up
    progress: Progress | None = None
    ignored: frozenset[str] = frozenset()  # true labels, in lower case, whose rows are left out
    found: Mapping[str, str] = field(default_factory=dict)  # options that were not given, but found
    by: list[tuple[str, ...]] = field(default_factory=list)  # the columns of each --by
    divisions: Data = field(default_factory=dict)  # once complete: which rows are pending, and in which run
    unsearched: list[str] = field(default_factory=list)  # for slices: columns named as a model's output
    _fold_per_file: bool = False

    def __post_init__(self) -> None:
        options = self.options = replace(self.options, **self.found)
        first = self.parts[0].table
        self._fold_per_file = options.fold == _FOLD_PER_FILE and first.find(_FOLD_PER_FILE) is None
        roles: list[tuple[Slot, str | None, Kind]] = [
            (COUNT, options.count, "count"),
            (WEIGHT, options.weight, "number"),
            (CLUSTER, options.cluster, "key"),
        ]
        for slot, name, kind in roles:
            if name is not None:
                self._want(slot, name, kind)
        if options.fold is not None and not self._fold_per_file:
            for position, name in enumerate(self._listed(options.fold)):
                self._want(Slot(FOLD.role, position), name, "category")
        for position, name in enumerate(self._listed(options.scenario) if options.scenario else ()):
            self._want(Slot(SCENARIO.role, position), name, "category")
        if options.sample is not None:
            self._want(SAMPLE, split_sample(first, options.sample)[0], "category")
        if options.date is not None:
            self._want_date(options.date)
        # Samples have a table of their own, and the headline sample would be their only group.
        entries = [one for one in dict.fromkeys(options.by) if not self._is_sample(one)]
        self.by = [tuple(map(self._want_group, self._listed(entry))) for entry in entries]
        for part in self._all_parts if options.id is not None else ():
            part.wants[ID] = Want(part.table.require(options.id or "", "id"), "key")
        if self.truth_part and options.id is None:
            joins.want_shared_keys(self.parts, self.truth_part)
        self._want_features()
        for name in (name for entry in options.carry for name in self._listed(entry)):
            self._want_as_it_comes(CARRIED, name, "carry")
        for part in self.parts[1:]:
            if _kinds(part) != _kinds(self.parts[0]):
                raise InputError("reading.errors.parts_differ", file=part.table.file, first=first.file)

    @property
    def file(self) -> str:
        return self.parts[0].table.file

    @property
    def holds_quantities(self) -> bool:
        return (self.truth_part or self.parts[0]).holds_quantities

    @property
    def _may_be_empty(self) -> set[str]:
        """The latest rows may have no truth yet, and a forecast may begin late."""
        if self.holds_quantities:
            return {"truth", "pred"}
        return {
            role
            for role, allowed in (("truth", self.options.date), ("pred", self.options.empty_is_wrong))
            if allowed
        }

    @property
    def _all_parts(self) -> list[Part]:
        return [*self.parts, *filter(None, [self.truth_part])]

    def wants(self, slot: Slot) -> bool:
        return any(slot in part.wants for part in self._all_parts)

    def place(self, slot: Slot) -> tuple[Table, int]:
        part = next(part for part in self._all_parts if slot in part.wants)
        return part.table, part.wants[slot].column

    def column_name(self, slot: Slot) -> str:
        if slot == FOLD and self._fold_per_file:
            return _FOLD_PER_FILE
        places = map(self.place, self._date_parts if slot == DATE else [slot])
        return ",".join(table.name(column) for table, column in places)

    def _holder(self, name: str) -> list[Part]:
        """The parts in which a column is read: the predictions, else the truth file."""
        for parts in (self.parts, self._all_parts[len(self.parts) :]):
            if parts and parts[0].table.find(name) is not None:
                return parts
        return []

    def _listed(self, entry: str) -> list[str]:
        """`a,b` is two columns, unless one has that name."""
        return [entry] if self._holder(entry) else [name.strip() for name in entry.split(",")]

    def _want(self, slot: Slot, name: str, kind: Kind) -> None:
        for part in self._holder(name) or self.parts:
            part.wants[slot] = Want(part.table.require(name, slot.role), kind)

    def _want_features(self) -> None:
        for name in (name for entry in self.options.slice_by for name in self._listed(entry)):
            self._want_as_it_comes(FEATURE, name, "slice-by")
        if self.options.slice_by or not self.options.slices:
            return
        for parts in filter(None, (self.parts, self._all_parts[len(self.parts) :])):
            table, found = parts[0].table, feature_columns(parts[0], self.options)
            self.unsearched += map(table.name, found.outputs)
            for column in found.searched:
                slot, name = Slot(FEATURE, name=table.name(column)), table.header[column]
                if not self.wants(slot) and all(name in part.table.header for part in parts):
                    kind: Kind = "measure" if parts[0].sample.is_numeric(column) else "key"
                    for part in parts:
                        own = column if part is parts[0] else part.table.header.index(name)
                        part.wants[slot] = Want(own, kind)

    def _want_as_it_comes(self, role: str, name: str, option: str) -> None:
        parts = self._holder(name) or self.parts
        slot = Slot(role, name=parts[0].table.name(parts[0].table.require(name, option)))
        for part in parts:
            part.wants[slot] = Want(part.table.require(name, option), "key")

    def _is_sample(self, name: str) -> bool:
        return self.wants(SAMPLE) and self.place(SAMPLE)[0].find(name) == self.place(SAMPLE)[1]

    def _want_date(self, name: str) -> None:
        if len(listed := self._listed(name)) > 1:
            for position, one in enumerate(listed):
                self._want(Slot(DATE.role, position), one, "category")
            return
        parts = self._holder(name) or self.parts
        places = [(part, part.table.require(name, "date")) for part in parts]
        first = [cell for part, column in places for cell in part.sample.first(column)]
        form = dates.ISO if all(map(dates.PLAIN.fullmatch, first)) else dates.ANY_FORM
        if form != dates.ISO and self.holds_quantities and dates.are_steps(first):
            if self.options.period:
                raise InputError("reading.errors.period_needs_date")
            form = dates.NUMBERED
        for part, column in places:
            part.wants[DATE] = Want(column, "date", form)

    @property
    def _date_parts(self) -> list[Slot]:
        return sorted({slot for part in self._all_parts for slot in part.wants if slot.role == DATE.role})

    @property
    def has_steps(self) -> bool:
        """Whether its dates are only the numbers of its periods."""
        return any(part.wants[DATE].width == dates.NUMBERED for part in self._all_parts if DATE in part.wants)

    def _want_group(self, name: str) -> str:
        sample = (self._holder(name) or self.parts)[0].sample
        table, column = sample.table, sample.table.require(name, "by")
        values = sample.values(column)
        measured = len(values) > MOST_UNBINNED and is_measure(table.name(column), values)
        self._want(Slot("by", name=table.name(column)), name, "measure" if measured else "category")
        return table.name(column)

    @property
    def reading(self) -> object:
        """Equal for data sets that give the same columns when they are loaded."""
        return [(part.table.file, part.wants) for part in self._all_parts], self.ignored

    def load(self, missing: Collection[str] = (), *, lines: bool = False) -> Loaded:
        """`missing` are labels to read as empty cells."""
        options = self.options
        rules, lines = (
            Rules(options.drop_incomplete, missing, self._may_be_empty, self.ignored),
            lines or options.keep_lines,
        )
        only_codes = all(want.kind in ("label", "category", "count") for want in self.parts[0].wants.values())
        divided = options.sample or options.scenario  # each part needs its own fingerprint
        counted = (
            self.countable and only_codes and not (lines or self.truth_part or self._fold_per_file or divided)
        )
        loaded = self._load_parts(Loader(rules, lines=lines, counted=counted))
        if self.truth_part:
            loader = Loader(rules)
            loader.add(self.truth_part)
            table, id_name = self.truth_part.table, self.column_name(ID) if ID in loaded.data else None
            joins.join(loaded, loader.finish(table.file), self.parts[0].table, table, id_name)
        if len(self._date_parts) > 1:
            loaded.data[DATE] = dates.of_parts([loaded.data.pop(slot) for slot in self._date_parts])
        return loaded

    def complete(self, loaded: Loaded) -> Loaded:
        """Leaves out the rows that are marked as ignored or incomplete."""
        height = loaded.height
        loaded.data = without_unwanted(loaded.data, loaded.left_out)
        if not loaded.height:
            raise InputError(
                f"reading.errors.{'all_dropped' if loaded.left_out.total() else 'empty'}", file=self.file
            )
        truth = loaded.data.get(TRUTH)
        if isinstance(truth, Coded) and "" in truth.values:
            # Such rows borrow a label until they are set aside, so that their answers are read as any others.
            pending = loaded.data[PENDING] = truth.codes == truth.values.index("")
            if pending.all():
                raise InputError("reading.errors.all_dropped", file=self.file)
            borrowed = np.where(pending, truth.codes[np.argmin(pending)], truth.codes)
            loaded.data[TRUTH] = Coded(truth.values, borrowed).pruned()
        if loaded.height < height:
            loaded.data = pruned(loaded.data)
        if COUNT in loaded.data and loaded.data[COUNT].sum(dtype=float) > limits.COUNTED_ROWS:
            raise InputError("reading.errors.many_rows", file=self.file, limit=limits.COUNTED_ROWS)
        roles = (PENDING.role, SCENARIO.role)
        self.divisions = {slot: column for slot, column in loaded.data.items() if slot.role in roles}
        return loaded

    def _load_parts(self, loader: Loader) -> Loaded:
        guarded = len(self.parts) > 1 and self.options.fold is None and self.options.scenario is None
        truths: dict[object, Table] = {}
        ends = []
        for done, part in enumerate(self.parts, start=1):
            labelled = TRUTH in part.wants and not self.holds_quantities
            totals = Counter[int]() if guarded and labelled and self.options.id is None else None
            loader.add(part, totals)
            ends.append(loader.height)
            if totals:
                joins.refuse_same_truth(part, totals, truths)
            if self.progress:
                self.progress(done, len(self.parts))
        loaded = loader.finish(self.file)
        tables = [part.table for part in self.parts]
        if self._fold_per_file:
            folds = distinct_names([table.model for table in tables])
            loaded.data[FOLD] = Coded(folds, joins.part_of_rows(ends)).pruned()
        elif guarded:
            joins.refuse_same_ids(tables, loaded.data.get(ID), ends)
        if len(tables) > 1:
            loaded.log.note("parts", count=len(tables))
        return loaded


def _kinds(part: Part) -> dict[Slot, Kind]:
    return {slot: want.kind for slot, want in part.wants.items()}


def is_measure(name: str, values: Sequence[str]) -> bool:
    """Whether a column of groups holds quantities, as opposed to codes such as 007 or a `site_id`."""
    numeric = all(
        cells.number(value) is not None and not (value[0] == "0" and value[1:2].isdigit()) for value in values
    )
    return numeric and not (names.mentions(name, "code") and not any(map(cells.is_fractional, values)))


def distinct_names(wanted: Sequence[str]) -> list[str]:
    return [
        name if wanted.count(name) == 1 else f"{name} ({wanted[:position].count(name) + 1})"
        for position, name in enumerate(wanted)
    ]
