"""A data set: a table, perhaps with the truth in a file of its own, read into aligned columns."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import polars as pl
from msgspec.structs import replace

from reportgen.contract.measures import measured_column
from reportgen.contract.registry import task_named
from reportgen.errors import InputError
from reportgen.reading import limits, names
from reportgen.reading.dates import NONE
from reportgen.reading.formats.table import Mask
from reportgen.reading.values import joins, row_keys
from reportgen.reading.values.columns import Coded
from reportgen.reading.values.data import (
    BOUND,
    CARRIED,
    CLUSTER,
    COUNT,
    DATE,
    FEATURE,
    FOLD,
    HORIZON,
    ID,
    IGNORED,
    INCOMPLETE,
    MEASURE,
    MONITORED,
    ORIGIN,
    PENDING,
    SAMPLE,
    SCENARIO,
    SERIES,
    SUBJECT,
    TRUTH,
    WEIGHT,
    ColumnRole,
    ColumnSpec,
    Data,
    Kind,
    Loaded,
    Part,
    merge_equal_rows,
    pruned,
    without_left_out,
)
from reportgen.reading.values.features import feature_columns, monitored_columns, unused_columns
from reportgen.reading.values.fingerprint import TruthFingerprint
from reportgen.reading.values.load import LoadRules, load
from reportgen.reading.values.profiles import FEW_VALUES, ColumnProfile
from reportgen.reading.values.samples import split_sample
from reportgen.settings.reading import ReadOptions
from reportgen.stats.arrays import Codes

# `--fold file` makes each file a fold, unless a column has that name.
_FOLD_PER_FILE = "file"


@dataclass
class Dataset:
    """The columns to load. To those of the truth and the models, it adds the ones that options name."""

    part: Part
    truth_part: Part | None
    options: ReadOptions
    ignored: frozenset[str]  # true labels, in lower case, whose rows are left out
    implied: Mapping[str, str]  # options that were not given, but found
    task: str
    by: list[tuple[str, ...]] = field(default_factory=list)  # the columns of each --by
    divisions: Data = field(default_factory=dict)  # once complete: which rows are pending, and in which run
    row_counts: dict[str, int] = field(default_factory=dict)  # once complete: rows used, and left out
    dropped_times: Codes | None = None  # once complete: the dates of the incomplete rows
    emptied_groups: bool = False  # once complete: whether some group had only incomplete rows
    unused: set[str] = field(default_factory=set)  # for drift: the columns that have no role
    unsearched: list[str] = field(default_factory=list)  # for slices: columns named as a model's output
    shared: list[row_keys.Shared] = field(default_factory=list)  # they check a join by position

    def __post_init__(self) -> None:
        options = self.options = replace(self.options, **self.implied)
        self._want_named_sides()
        self._want_groups()
        self._want_measures()
        if options.id is not None:
            for part in self.parts:
                for place, position in enumerate(row_keys.id_positions(part.scan.table, options.id)):
                    part.wants[ColumnRole(ID.role, place)] = ColumnSpec(part.columns[position], "key")
        elif self.truth_part:
            self.shared = row_keys.want_shared_columns(self.part, self.truth_part, options.feature)
        self._want_features()
        if self.wants(SAMPLE) and not (self.wants(ID) or self.wants(CLUSTER)):
            self._want_subjects()
        for entry in options.carry:
            for column in self._columns(entry, "carry"):
                self._want(ColumnRole(CARRIED, name=column.name), column, "key")

    @property
    def file(self) -> str:
        return self.part.scan.file

    @property
    def parts(self) -> list[Part]:
        return [self.part, self.truth_part] if self.truth_part else [self.part]

    @property
    def holds_quantities(self) -> bool:
        """Whether its truth is a regression's."""
        return any(spec.kind == "amount" for spec in self.parts[-1].wants.values())

    @property
    def _is_fold_per_file(self) -> bool:
        return self.options.fold == _FOLD_PER_FILE and self.part.scan.table.find(_FOLD_PER_FILE) is None

    def wants(self, slot: ColumnRole) -> bool:
        """Returns whether some column is to be loaded for this role."""
        return any(slot in part.wants for part in self.parts)

    def column(self, slot: ColumnRole) -> ColumnProfile:
        """Returns the column that is to be loaded for this role."""
        return next(part.wants[slot].column for part in self.parts if slot in part.wants)

    def column_name(self, slot: ColumnRole) -> str:
        """Returns the name of a role's column, or for a date or an id the names of all its parts."""
        if slot == FOLD and self._is_fold_per_file:
            return _FOLD_PER_FILE
        if slot == ID:
            return ",".join(
                spec.column.name for role, spec in self.part.wants.items() if role.role == ID.role
            )
        if slot.role != DATE.role:
            return self.column(slot).name
        specs = [spec for part in self.parts for other, spec in part.wants.items() if other.role == DATE.role]
        return ",".join(spec.column.name for spec in specs)

    def _column(self, name: str, option: str) -> ColumnProfile:
        """Returns the column of that name beside the predictions, or else in the truth file."""
        holder = next((part for part in self.parts if part.scan.table.find(name) is not None), self.part)
        return holder.columns[holder.scan.table.require(name, option)]

    def _columns(self, entry: str, option: str) -> list[ColumnProfile]:
        """Returns the columns that an option names: `a,b` is two, unless one has that name."""
        is_one = any(part.scan.table.find(entry) is not None for part in self.parts)
        return [self._column(name.strip(), option) for name in ([entry] if is_one else entry.split(","))]

    def _want(self, slot: ColumnRole, column: ColumnProfile, kind: Kind) -> None:
        """Plans to load the column for this role."""
        holder = self.part if column.scan is self.part.scan else self.parts[-1]
        holder.wants[slot] = ColumnSpec(column, kind)

    def _want_named_sides(self) -> None:
        """Plans the columns of the options that name one column, or several that are read as one."""
        options = self.options
        sample = options.sample and split_sample(self.part.scan.table, options.sample)[0]
        horizon = None if (options.horizon or "").isdecimal() else options.horizon
        single: list[tuple[ColumnRole, str | None, Kind]] = [
            (COUNT, options.count, "count"),
            (WEIGHT, options.weight, "number"),
            (ORIGIN, options.origin, "category"),
            (HORIZON, horizon, "number"),
            (CLUSTER, options.cluster, "key"),
            (SAMPLE, sample, "category"),
        ]
        for slot, name, kind in single:
            if name is not None:
                self._want(slot, self._column(name, slot.role), kind)
        fold = None if self._is_fold_per_file else options.fold
        several = {FOLD: fold, SCENARIO: options.scenario, DATE: options.date, SERIES: options.series}
        for slot, entry in several.items():
            if entry is not None:
                for position, column in enumerate(self._columns(entry, slot.role)):
                    self._want(ColumnRole(slot.role, position), column, "category")

    def _want_groups(self) -> None:
        """Plans the columns of --by. One of many fractions is loaded as numbers, to be binned."""
        for entry in dict.fromkeys(self.options.by):
            columns = self._columns(entry, "by")
            # Samples have a table of their own, and the headline sample would be their only group.
            if self.wants(SAMPLE) and columns == [self.column(SAMPLE)]:
                continue
            for column in columns:
                is_binned = column.is_fractional and not column.has_at_most(FEW_VALUES)
                is_binned = is_binned and column.stored.values.dtype.is_numeric()
                self._want(ColumnRole("by", name=column.name), column, "measure" if is_binned else "category")
            self.by.append(tuple(column.name for column in columns))

    def _want_measures(self) -> None:
        """Plans the columns of --measure, which can belong to only one model."""
        entries = self.options.measure
        if entries and any(slot.model for slot in self.part.wants if slot.role in ("pred", "score")):
            raise InputError("rows.errors.measure_of_several", file=self.file)
        for place, entry in enumerate(entries):
            self._want(ColumnRole(MEASURE, place), self._column(measured_column(entry), MEASURE), "number")

    def _want_features(self) -> None:
        """Plans the columns that are searched for slices, and those that are followed for drift."""
        searched = [column for entry in self.options.slice_by for column in self._columns(entry, "slice-by")]
        if self.options.slices and not searched:
            for part in self.parts:
                candidates = feature_columns(part, self.options)
                searched += candidates.searched
                self.unsearched += [column.name for column in candidates.outputs]
        parts = self.parts if self.options.drift else []
        monitored = [column for part in parts for column in monitored_columns(part, self.options)]
        unused = [column for part in parts for column in unused_columns(part, self.options)]
        self.unused = {column.name for column in (*unused, *monitored)}
        for role, columns in ((FEATURE, searched), (MONITORED, monitored)):
            for column in columns:
                if not self.wants(slot := ColumnRole(role, name=column.name)):
                    self._want(slot, column, "key")

    def _want_subjects(self) -> None:
        """Plans a `patient_id`, or else an `id`, to show whether samples overlap. A `store_id` may recur."""
        declared = {self.part.scan.table.find(name) for name in self.options.feature}
        ids = [
            column
            for column in self.part.columns
            if names.mentions(column.heading, "id") and column.position not in declared
        ]
        named = [column for column in ids if names.consists_of(column.heading, "id", "subject")]
        if named:
            column = max(named, key=lambda column: names.mentions(column.heading, "subject"))
            self._want(ColumnRole(SUBJECT, name=column.name), column, "key")

    def read_columns(self) -> None:
        """Reads all the planned columns, in one pass over each table."""
        for part in self.parts:
            part.scan.load(spec.column.position for spec in part.wants.values())

    def load(self, missing: Collection[str] = ()) -> Loaded:
        """Returns the planned columns, joined to any truth file. Labels in `missing` are read as empty."""
        options = self.options
        self.read_columns()
        amounts = [
            spec.column for part in self.parts for spec in part.wants.values() if spec.kind == "amount"
        ]
        rules = LoadRules(options, missing, self._may_be_empty(), self.ignored, amounts)
        loaded = load(self.part, rules, lines=options.keep_lines)
        self._check_parts(loaded)
        if self.truth_part:
            id_name = self.column_name(ID) if ID in loaded.data else None
            truth = load(self.truth_part, rules)
            joins.join(loaded, truth, self.file, self.truth_part.scan.file, id_name)
            is_named_alike = self.wants(TRUTH) and self.column(TRUTH).heading in self.part.scan.header
            row_keys.refuse_other_order(self.shared, [loaded.kept, truth.kept], may_be_targets=is_named_alike)
        if options.period and loaded.dates_are_steps:
            raise InputError("reading.errors.period_needs_date")
        return loaded

    def _may_be_empty(self) -> set[str]:
        """Returns the roles whose cells may be empty: the truth may be pending, or a forecast begin late."""
        if self.holds_quantities:
            return {"truth", "pred", BOUND}
        is_followed = self.options.date or (self.options.drift and self.options.sample)
        can_be_pending = is_followed and task_named(self.task).reader
        roles = {"truth"} if can_be_pending else set()
        return roles | {"pred"} if self.options.empty_is_wrong else roles

    def _check_parts(self, loaded: Loaded) -> None:
        """Makes each file a fold if that was asked for, and otherwise raises if two hold the same rows."""
        scan, options = self.part.scan, self.options
        if self._is_fold_per_file:
            folds = distinct_names([table.model for table in scan.tables])
            loaded.data[FOLD] = Coded(folds, joins.part_of_rows(scan.layout.part_ends)).pruned()
        elif len(scan.tables) > 1 and options.fold is None and options.scenario is None:
            joins.refuse_same_rows(self.part, loaded.data)
        if len(scan.tables) > 1:
            loaded.log.note("parts", count=len(scan.tables))

    def complete(self, loaded: Loaded, *, add_up: bool = False) -> Loaded:
        """Leaves out the rows that are marked as ignored or incomplete. `add_up` lets equal rows merge."""
        height = loaded.height
        is_incomplete = loaded.data.get(INCOMPLETE, False) & ~loaded.data.get(IGNORED, np.False_)
        incomplete = int(np.count_nonzero(is_incomplete))
        if incomplete:
            self._locate_dropped_rows(loaded.data, is_incomplete)
        loaded.data = without_left_out(loaded.data, loaded.left_out)
        if not loaded.height:
            code = "all_dropped" if loaded.left_out.total() else "empty"
            raise InputError(f"reading.errors.{code}", file=self.file)
        self._mark_pending(loaded.data)
        pending = int(np.count_nonzero(loaded.data.get(PENDING, False)))
        self.row_counts = {
            "used": loaded.height - pending,
            "pending": pending,
            "incomplete": incomplete,
            "ignored": self.part.scan.height - loaded.height - incomplete,
        }
        if loaded.height < height:
            loaded.data = pruned(loaded.data)
        if COUNT in loaded.data and loaded.data[COUNT].sum(dtype=float) > limits.COUNTED_ROWS:
            raise InputError("reading.errors.many_rows", file=self.file, limit=limits.COUNTED_ROWS)
        roles = (PENDING.role, SCENARIO.role)
        self.divisions = {slot: column for slot, column in loaded.data.items() if slot.role in roles}
        # Each run and each sample needs its rows in order, for a fingerprint of its own.
        if add_up and not (self.divisions or SAMPLE in loaded.data or self.truth_part):
            _add_up(loaded)
        return loaded

    def _locate_dropped_rows(self, data: Data, is_incomplete: Mask) -> None:
        """Sets `dropped_times` and `emptied_groups`, so that gates know of a part with no rows left."""
        if DATE in data:
            times = np.unique(data[DATE][is_incomplete])
            self.dropped_times = times[times != NONE]
        for listed in self.by:
            columns = {name: data[ColumnRole("by", name=name)] for name in listed}
            groups = pl.DataFrame({name: c.codes for name, c in columns.items() if isinstance(c, Coded)})
            if groups.width and groups.filter(~is_incomplete).n_unique() < groups.n_unique():
                self.emptied_groups = True

    def _mark_pending(self, data: Data) -> None:
        """Marks the rows without a true label. They borrow one until set aside, so that they can be read."""
        truth = data.get(TRUTH)
        if isinstance(truth, Coded) and "" in truth.values:
            pending = data[PENDING] = truth.rows_of("")
            if pending.all():
                raise InputError("reading.errors.all_dropped", file=self.file)
            borrowed = np.where(pending, truth.codes[np.argmin(pending)], truth.codes)
            data[TRUTH] = Coded(truth.values, borrowed).pruned()


def _add_up(loaded: Loaded) -> None:
    """Makes one row of all that are equal, if they hold nothing but labels and groups."""
    coded = {slot: column for slot, column in loaded.data.items() if slot != COUNT}
    if all(isinstance(column, Coded) for column in coded.values()):
        fingerprint = TruthFingerprint(coded[TRUTH].codes, loaded.data.get(COUNT), None)
        loaded.fingerprint = fingerprint, coded[TRUTH].values
        loaded.data = merge_equal_rows(coded, loaded.data.get(COUNT))


def distinct_names(wanted: Sequence[str]) -> list[str]:
    """Returns the names, with (1), (2) and so on after those that repeat."""
    return [
        name if wanted.count(name) == 1 else f"{name} ({wanted[:position].count(name) + 1})"
        for position, name in enumerate(wanted)
    ]
