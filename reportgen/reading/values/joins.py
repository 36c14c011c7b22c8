"""Putting files together: truth beside predictions, parts end to end, and models on the same rows."""

import hashlib
import re
from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from reportgen.errors import InputError, Question, Reading
from reportgen.reading import names
from reportgen.reading.cells import some
from reportgen.reading.formats.table import Indices, Table
from reportgen.reading.values.columns import Coded
from reportgen.reading.values.data import (
    FOLD,
    ID,
    INCOMPLETE,
    ORDER,
    TRUTH,
    ColumnRole,
    ColumnSpec,
    Data,
    Loaded,
    Part,
    pruned,
    taken,
)
from reportgen.reading.values.profiles import ColumnProfile, loaded
from reportgen.stats.arrays import Codes

_KEYS_CHECKED = 3


def join(loaded: Loaded, truth: Loaded, file: str, truth_file: str, id_name: str | None) -> None:
    """Adds the truth file's columns to the predictions', by id or else by position."""
    files = {"file": file, "truth_file": truth_file}
    if id_name is not None:
        rows = rows_by_id(loaded.data[ID], truth.data.pop(ID), files, repeats=FOLD in loaded.data)
        truth.data = pruned(taken(truth.data, rows))
        loaded.log.note("joined_by_id", file=truth_file, column=id_name)
    else:
        if loaded.height != truth.height:
            raise InputError(
                "reading.errors.lengths_differ", rows=loaded.height, truth_rows=truth.height, **files
            )
        if loaded.gaps and truth.gaps and loaded.gaps != truth.gaps:
            raise InputError("reading.errors.gaps_differ", **files)
        for slot in [slot for slot in loaded.data if slot.role == ORDER]:
            _refuse_other_order(loaded.data.pop(slot), truth.data.pop(slot), slot.name, files)
        loaded.log.note("joined_by_position", file=truth_file)
    if INCOMPLETE in truth.data:
        truth.data[INCOMPLETE] = truth.data[INCOMPLETE] | loaded.data[INCOMPLETE]
    loaded.data |= truth.data
    loaded.log += truth.log
    loaded.dates_are_steps |= truth.dates_are_steps


def share_incomplete(compared: Sequence[Loaded]) -> None:
    """A row that one model lacks is left out for all that have the same rows, so that they stay paired."""
    if len(compared) < 2 or not any(
        INCOMPLETE in one.data and one.data[INCOMPLETE].any() for one in compared
    ):
        return
    keys = [_row_keys(one) for one in compared]
    masks = [one.data[INCOMPLETE] for one in compared]
    for one, own in zip(compared, keys, strict=True):
        for other, mask in zip(keys, masks, strict=True):
            if own.equals(other):
                one.data[INCOMPLETE] = one.data[INCOMPLETE] | mask
            elif ID in one.data and own.sort().equals(other.sort()):
                one.data[INCOMPLETE] = (
                    one.data[INCOMPLETE] | own.is_in(other.filter(mask).implode()).fill_null(True).to_numpy()
                )


def _row_keys(loaded: Loaded) -> pl.Series:
    if ID in loaded.data:
        return pl.Series(loaded.data[ID]).cast(pl.String)
    truth = loaded.data[TRUTH]
    if isinstance(truth, np.ndarray):
        return pl.Series(truth)
    return pl.Series([value.casefold() for value in truth.values]).gather(truth.codes)


def part_of_rows(ends: list[int]) -> Codes:
    return np.repeat(np.arange(len(ends), dtype=np.int32), np.diff([0, *ends]))


def refuse_same_rows(part: Part, data: Data) -> None:
    """Parts that share an id, or have the very same truth, are one test set scored by several models."""
    tables, ends = part.scan.tables, part.scan.layout.part_ends
    named = [column for column in part.columns if names.consists_of(column.heading, "id")]
    in_all = [column for column in named if all(column.heading in table.header for table in tables)]
    ids = data[ID] if ID in data else in_all[0].stored.series if in_all else None
    if ids is not None:
        frame = pl.DataFrame({"id": ids, "part": part_of_rows(ends)}).drop_nulls()
        spans = frame.group_by("id").agg(first=pl.min("part"), last=pl.max("part"))
        shared = spans.filter(pl.col("first") != pl.col("last")).sort("id")
        if shared.height:
            raise _same_rows(tables[shared["first"][0]], tables[shared["last"][0]])
    if ID in data or not isinstance(truth := data.get(TRUTH), Coded):
        return
    seen: dict[bytes, Table] = {}
    for table, codes in zip(tables, np.split(truth.codes, ends[:-1]), strict=True):
        digest = hashlib.sha1(np.ascontiguousarray(codes).data, usedforsecurity=False).digest()
        if digest in seen and len(codes) and codes.min() < codes.max():
            raise _same_rows(seen[digest], table)
        seen[digest] = table


def _same_rows(first: Table, later: Table) -> Question:
    readings = [Reading({}, command="compare"), Reading({"fold": "file"})]
    return Question("reading.questions.same_rows", readings, file=later.file, first=first.file)


def want_shared_keys(part: Part, truth: Part) -> None:
    """Has the keys that both files share loaded too, so that a join by position can be checked."""
    mine, theirs = _unused_by_name(part), _unused_by_name(truth)
    shared = [name for name in mine if name in theirs]
    for side in (mine, theirs):
        loaded(side[name] for name in shared)
    keys = [name for name in shared if _is_key(mine[name]) and _is_key(theirs[name])]
    keys.sort(key=lambda name: not names.mentions(mine[name].heading, "id"))
    for name in keys[:_KEYS_CHECKED]:
        slot = ColumnRole(ORDER, name=mine[name].name)
        part.wants[slot], truth.wants[slot] = ColumnSpec(mine[name], "key"), ColumnSpec(theirs[name], "key")


def _unused_by_name(part: Part) -> dict[str, ColumnProfile]:
    used = {spec.column for spec in part.wants.values() if spec.kind not in ("key", "category")}
    return {
        "" if column.is_row_names else names.compact(column.heading): column
        for column in part.columns[:100]
        if column not in used and (column.heading or column.is_row_names) and column.may_be_unique
    }


def _is_key(column: ColumnProfile) -> bool:
    return (column.is_unique or column.is_id) and not (column.is_fractional or column.list_length)


def _refuse_other_order(mine: pl.Series, theirs: pl.Series, name: str, files: Mapping[str, str]) -> None:
    """Ids and dates must agree row by row. Any other key may have been reset, and tells only if shuffled."""
    if not (mine.dtype.is_integer() and theirs.dtype.is_integer()):
        mine, theirs = mine.cast(pl.String), theirs.cast(pl.String)
    if (mine != theirs).any() and (
        names.mentions(name, "id", "date") or (mine.sort() == theirs.sort()).all()
    ):
        raise Question(
            "reading.questions.order_differs",
            [Reading({"id": "#1" if name == "Unnamed: 0" else name})],
            column=name,
            **files,
        )


def ask_about_zero_header(table: Table, truth: Table) -> None:
    """Over numbered classes, the header 0 that pandas writes looks like a row."""
    if all(
        one.head[:1] == [["0"]] and one.header == [""] and re.search(r"\.(csv|xlsx)\b", one.file.lower())
        for one in (table, truth)
    ):
        readings = [Reading({"truth": "0"}), Reading({"truth": "#1"})]
        raise Question("reading.questions.zero_header", readings, file=table.file, truth_file=truth.file)


def rows_by_id(ids: pl.Series, truth_ids: pl.Series, files: Mapping[str, str], *, repeats: bool) -> Indices:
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
