"""A data set: one or more parts, perhaps with the truth in a file of its own, read into aligned columns."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from reportgen.errors import InputError
from reportgen.options import Options
from reportgen.reading import cells, limits, names
from reportgen.reading.columns import Coded
from reportgen.reading.labels import some
from reportgen.reading.load import (
    CLUSTER,
    COUNT,
    FOLD,
    ID,
    INCOMPLETE,
    TRUTH,
    WEIGHT,
    Loaded,
    Loader,
    Slot,
    Want,
    pruned,
    taken,
    without_incomplete,
)
from reportgen.reading.table import Kind, Table

Progress = Callable[[int, int], None]
Wants = dict[Slot, Want]
MOST_UNBINNED = 20
# `--fold file` makes each file a fold, unless a column has that name.
_FOLD_PER_FILE = "file"


@dataclass
class Part:
    table: Table
    wants: Wants


@dataclass
class Dataset:
    parts: list[Part]
    truth_part: Part | None
    options: Options
    countable: bool = False  # whether equal rows may be added up
    progress: Progress | None = None
    by: list[tuple[str, ...]] = field(default_factory=list)  # the columns of each --by
    _fold_per_file: bool = False

    def __post_init__(self) -> None:
        options = self.options
        first = self.parts[0].table
        self._fold_per_file = options.fold == _FOLD_PER_FILE and first.find(_FOLD_PER_FILE) is None
        roles: list[tuple[Slot, str | None, Kind]] = [
            (COUNT, options.count, "count"),
            (WEIGHT, options.weight, "number"),
            (FOLD, None if self._fold_per_file else options.fold, "category"),
            (CLUSTER, options.cluster, "key"),
        ]
        for slot, name, kind in roles:
            if name is not None:
                self._want(slot, name, kind)
        for entry in dict.fromkeys(options.by):
            listed = [entry] if self._holder(entry) else [name.strip() for name in entry.split(",")]
            self.by.append(tuple(map(self._want_group, listed)))
        for part in self._all_parts if options.id is not None else ():
            part.wants[ID] = Want(part.table.require(options.id or "", "id"), "key")
        for part in self.parts[1:]:
            if part.wants.keys() != self.parts[0].wants.keys():
                raise InputError("reading.errors.parts_differ", file=part.table.file, first=first.file)

    @property
    def file(self) -> str:
        return self.parts[0].table.file

    @property
    def _all_parts(self) -> list[Part]:
        return [*self.parts, *filter(None, [self.truth_part])]

    def place(self, slot: Slot) -> tuple[Table, int]:
        part = next(part for part in self._all_parts if slot in part.wants)
        return part.table, part.wants[slot].column

    def column_name(self, slot: Slot) -> str:
        if slot == FOLD and self._fold_per_file:
            return _FOLD_PER_FILE
        table, column = self.place(slot)
        return table.name(column)

    def _holder(self, name: str) -> list[Part]:
        """The parts in which a column is read: the predictions, else the truth file."""
        for parts in (self.parts, self._all_parts[len(self.parts) :]):
            if parts and parts[0].table.find(name) is not None:
                return parts
        return []

    def _want(self, slot: Slot, name: str, kind: Kind) -> None:
        for part in self._holder(name) or self.parts:
            part.wants[slot] = Want(part.table.require(name, slot.role), kind)

    def _want_group(self, name: str) -> str:
        table = (self._holder(name) or self.parts)[0].table
        column = table.require(name, "by")
        values = table.values(column)
        measured = len(set(values)) > MOST_UNBINNED and is_measure(table.name(column), values)
        self._want(Slot("by", name=table.name(column)), name, "measure" if measured else "category")
        return table.name(column)

    def load(self, missing: Collection[str] = ()) -> Loaded:
        """`missing` are labels to read as empty cells."""
        options = self.options
        lines = bool(options.mistakes or options.mistakes_file)
        only_codes = all(want.kind in ("label", "category", "count") for want in self.parts[0].wants.values())
        counted = self.countable and only_codes and not (lines or self.truth_part or self._fold_per_file)
        loaded = self._load_parts(
            Loader(drop=options.drop_incomplete, missing=missing, lines=lines, counted=counted)
        )
        if self.truth_part:
            loader = Loader(drop=options.drop_incomplete, missing=missing, lines=False, counted=False)
            loader.add(self.truth_part.table, self.truth_part.wants)
            self._join(loaded, loader.finish(self.truth_part.table.file))
        loaded.data, dropped, removed = without_incomplete(loaded.data)
        loaded.rows_dropped += dropped
        if not loaded.height:
            raise InputError(
                f"reading.errors.{'all_dropped' if loaded.rows_dropped else 'empty'}", file=self.file
            )
        if removed:
            loaded.data = pruned(loaded.data)
        if COUNT in loaded.data and loaded.data[COUNT].sum(dtype=float) > limits.COUNTED_ROWS:
            raise InputError("reading.errors.many_rows", file=self.file, limit=limits.COUNTED_ROWS)
        return loaded

    def _load_parts(self, loader: Loader) -> Loaded:
        guarded = len(self.parts) > 1 and self.options.fold is None
        truths: dict[object, Table] = {}
        ends, before = [], np.zeros(0, dtype=np.int64)
        for done, part in enumerate(self.parts, start=1):
            loader.add(part.table, part.wants)
            ends.append(loader.height)
            if guarded and TRUTH in part.wants and self.options.id is None:
                totals = loader.truth_totals()
                _refuse_same_truth(part, totals - np.pad(before, (0, len(totals) - len(before))), truths)
                before = totals
            if self.progress:
                self.progress(done, len(self.parts))
        loaded = loader.finish(self.file)
        tables = [part.table for part in self.parts]
        part_of_row = (
            np.repeat(np.arange(len(ends)), np.diff([0, *ends]))
            if ID in loaded.data or self._fold_per_file
            else None
        )
        if self._fold_per_file and part_of_row is not None:
            loaded.data[FOLD] = Coded(distinct_names([table.model for table in tables]), part_of_row).pruned()
        elif guarded:
            _refuse_same_ids(tables, loaded.data.get(ID), part_of_row)
        if len(tables) > 1:
            loaded.log.note("parts", count=len(tables))
        return loaded

    def _join(self, loaded: Loaded, truth: Loaded) -> None:
        assert self.truth_part
        table = self.truth_part.table
        files = {"file": self.file, "truth_file": table.file}
        if ID in loaded.data:
            rows = _rows_by_id(loaded.data[ID], truth.data.pop(ID), files, repeats=FOLD in loaded.data)
            truth.data = pruned(taken(truth.data, rows))
            loaded.log.note("joined_by_id", file=table.file, column=self.column_name(ID))
        else:
            if loaded.height != truth.height:
                raise InputError(
                    "reading.errors.lengths_differ", rows=loaded.height, truth_rows=truth.height, **files
                )
            if loaded.gaps and truth.gaps and loaded.gaps != truth.gaps:
                raise InputError("reading.errors.gaps_differ", **files)
            _refuse_other_order(self.parts[0].table, table)
            loaded.log.note("joined_by_position", file=table.file)
        if INCOMPLETE in truth.data:
            truth.data[INCOMPLETE] = truth.data[INCOMPLETE] | loaded.data[INCOMPLETE]
        loaded.data |= truth.data
        loaded.log += truth.log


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


def _refuse_same_truth(
    part: Part, totals: np.ndarray[tuple[int], np.dtype[np.int64]], seen: dict[object, Table]
) -> None:
    """Parts with the same opening rows and class totals are one test set, scored by several models."""
    opening = tuple(part.table.values(part.wants[TRUTH].column)[:200])
    key = opening, tuple(np.trim_zeros(totals, "b"))
    if np.count_nonzero(totals) > 1 and key in seen:
        raise InputError("reading.errors.same_rows", file=part.table.file, first=seen[key].file)
    seen[key] = part.table


def _id_column(table: Table) -> int | None:
    return next((column for column, name in enumerate(table.header) if names.consists_of(name, "id")), None)


def _refuse_same_ids(tables: Sequence[Table], ids: pl.Series | None, part_of_row: object) -> None:
    """By --id; without it, by the first values of a column called `id`."""
    if ids is not None:
        frame = pl.DataFrame({"id": ids, "part": part_of_row}).drop_nulls()
    else:
        found = [
            (index, table.values(column))
            for index, table in enumerate(tables)
            if (column := _id_column(table)) is not None
        ]
        rows = [(value, index) for index, values in found for value in values]
        frame = pl.DataFrame(rows, schema={"id": pl.String, "part": pl.Int64}, orient="row")
    spans = frame.group_by("id").agg(first=pl.min("part"), last=pl.max("part"))
    for _, first, last in spans.filter(pl.col("first") != pl.col("last")).sort("id").head(1).rows():
        raise InputError("reading.errors.same_rows", file=tables[last].file, first=tables[first].file)


def _refuse_other_order(predictions: Table, truth: Table) -> None:
    """Joining by position is wrong if both files have ids and those disagree."""
    for column, name in enumerate(predictions.header[:100]):
        if name in truth.header and names.mentions(name, "id"):
            mine, theirs = predictions.values(column), truth.values(truth.header.index(name))
            unique = len(set(mine)) == len(mine)
            if unique and any(
                cells.canonical(a) != cells.canonical(b) for a, b in zip(mine, theirs, strict=False)
            ):
                raise InputError(
                    "reading.errors.order_differs", file=predictions.file, truth_file=truth.file, column=name
                )


def _rows_by_id(
    ids: pl.Series, truth_ids: pl.Series, files: Mapping[str, str], *, repeats: bool
) -> np.ndarray[tuple[int], np.dtype[np.intp]]:
    """The truth's row for each prediction. A row without an id is already marked as incomplete."""
    common = pl.Int128 if ids.dtype.is_integer() and truth_ids.dtype.is_integer() else pl.String
    mine, theirs = (
        ids.cast(common).to_frame("id"),
        truth_ids.cast(common).to_frame("id").with_row_index("row"),
    )

    def refuse(code: str, faulty: pl.DataFrame, **named: str) -> None:
        found = faulty["id"].drop_nulls().unique(maintain_order=True)
        if len(found):
            raise InputError(
                f"reading.errors.{code}", count=len(found), ids=some(found.head(7).cast(pl.String)), **named
            )

    refuse("repeated_ids", theirs.filter(pl.col("id").is_duplicated()), file=files["truth_file"])
    if not repeats:
        refuse("repeated_ids", mine.filter(pl.col("id").is_duplicated()), file=files["file"])
    joined = mine.join(theirs, on="id", how="left", maintain_order="left")
    refuse("ids_without_truth", joined.filter(pl.col("row").is_null()), **files)
    if repeats or mine.height != theirs.height:
        refuse(
            "ids_without_prediction", theirs.join(mine, on="id", how="anti", maintain_order="left"), **files
        )
    return joined["row"].fill_null(0).to_numpy().astype(np.intp)
