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
    TRUTH,
    Data,
    Loaded,
    Part,
    pruned,
    take_rows,
)
from reportgen.stats.arrays import Codes


def join(loaded: Loaded, truth: Loaded, file: str, truth_file: str, id_name: str | None) -> None:
    """Adds the truth file's columns to the predictions', by id or else by position."""
    files = {"file": file, "truth_file": truth_file}
    if id_name is not None:
        rows = rows_by_id(loaded.data[ID], truth.data.pop(ID), files, repeats=FOLD in loaded.data)
        truth.data = pruned(take_rows(truth.data, rows))
        loaded.log.note("joined_by_id", file=truth_file, column=id_name)
    else:
        if loaded.height != truth.height:
            raise InputError(
                "reading.errors.lengths_differ", rows=loaded.height, truth_rows=truth.height, **files
            )
        if loaded.gaps and truth.gaps and loaded.gaps != truth.gaps:
            raise InputError("reading.errors.gaps_differ", **files)
        loaded.log.note("joined_by_position", file=truth_file)
    if INCOMPLETE in truth.data:
        truth.data[INCOMPLETE] = truth.data[INCOMPLETE] | loaded.data[INCOMPLETE]
    loaded.data |= truth.data
    loaded.log += truth.log
    loaded.dates_are_steps |= truth.dates_are_steps


def share_incomplete(compared: Sequence[Loaded]) -> None:
    """Marks a row that one model lacks as incomplete in all that have the same rows, to keep them paired."""
    masks = [loaded.data.get(INCOMPLETE, np.False_) for loaded in compared]
    if len(compared) < 2 or not any(mask.any() for mask in masks):
        return
    all_keys = [_row_keys(loaded) for loaded in compared]
    for loaded, keys in zip(compared, all_keys, strict=True):
        for other_keys, mask in zip(all_keys, masks, strict=True):
            if keys.equals(other_keys):
                loaded.data[INCOMPLETE] = loaded.data[INCOMPLETE] | mask
            elif ID in loaded.data and keys.sort().equals(other_keys.sort()):
                is_lacking = keys.is_in(other_keys.filter(mask).implode()).fill_null(True)
                loaded.data[INCOMPLETE] = loaded.data[INCOMPLETE] | is_lacking.to_numpy()


def _row_keys(loaded: Loaded) -> pl.Series:
    """Returns what tells whether two data sets have the same rows: their ids, or else their truth."""
    if ID in loaded.data:
        return pl.Series(loaded.data[ID]).cast(pl.String)
    truth = loaded.data[TRUTH]
    if isinstance(truth, np.ndarray):
        return pl.Series(truth)
    return pl.Series([value.casefold() for value in truth.values]).gather(truth.codes)


def part_of_rows(ends: list[int]) -> Codes:
    """Returns the number of each row's file, from the row at which each file ends."""
    return np.repeat(np.arange(len(ends), dtype=np.int32), np.diff([0, *ends]))


def refuse_same_rows(part: Part, data: Data) -> None:
    """Asks if two parts share an id or have the very same truth, as one test set under two models does."""
    tables, ends = part.scan.tables, part.scan.layout.part_ends
    named = [column for column in part.columns if names.consists_of(column.heading, "id")]
    in_all = [column for column in named if all(column.heading in table.header for table in tables)]
    if ID in data or in_all:
        ids = data[ID] if ID in data else in_all[0].stored.series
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
    """Returns the question whether two files are models to compare, or folds."""
    readings = [Reading({}, command="compare"), Reading({"fold": "file"})]
    return Question("reading.questions.same_rows", readings, file=later.file, first=first.file)


def ask_about_zero_header(table: Table, truth: Table) -> None:
    """Asks whether the 0 that opens two files of numbered classes is pandas' header, or a row."""
    if _may_have_zero_header(table) and _may_have_zero_header(truth):
        readings = [Reading({"truth": "0"}), Reading({"truth": "#1"})]
        raise Question("reading.questions.zero_header", readings, file=table.file, truth_file=truth.file)


def _may_have_zero_header(table: Table) -> bool:
    may_be_from_pandas = re.search(r"\.(csv|xlsx)\b", table.file.lower()) is not None
    return may_be_from_pandas and table.head[:1] == [["0"]] and table.header == [""]


def rows_by_id(ids: pl.Series, truth_ids: pl.Series, files: Mapping[str, str], *, repeats: bool) -> Indices:
    """Returns the truth's row for each prediction. A row without an id is already marked as incomplete."""
    common = pl.Int128 if ids.dtype.is_integer() and truth_ids.dtype.is_integer() else pl.String
    predictions = ids.cast(common).to_frame("id")
    truth = truth_ids.cast(common).to_frame("id").with_row_index("row")
    _refuse_ids("repeated_ids", truth.filter(pl.col("id").is_duplicated()), file=files["truth_file"])
    if not repeats:
        _refuse_ids("repeated_ids", predictions.filter(pl.col("id").is_duplicated()), file=files["file"])
    joined = predictions.join(truth, on="id", how="left", maintain_order="left")
    _refuse_ids("ids_without_truth", joined.filter(pl.col("row").is_null()), **files)
    if repeats or predictions.height != truth.height:
        unpredicted = truth.join(predictions, on="id", how="anti", maintain_order="left")
        _refuse_ids("ids_without_prediction", unpredicted, **files)
    return joined["row"].fill_null(0).to_numpy().astype(np.intp)


def _refuse_ids(code: str, faulty: pl.DataFrame, **files: str) -> None:
    """Raises the error of this code, with a few of the ids, if any faulty row has one."""
    ids = faulty["id"].drop_nulls().unique(maintain_order=True)
    if len(ids):
        raise InputError(
            f"reading.errors.{code}", count=len(ids), ids=some(ids.head(7).cast(pl.String)), **files
        )
