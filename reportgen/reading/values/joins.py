"""Putting files together: truth beside predictions, parts end to end, and models on the same rows."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from reportgen.errors import InputError
from reportgen.predictions import Codes
from reportgen.reading import names
from reportgen.reading.cells import some
from reportgen.reading.formats.table import Rows, Table
from reportgen.reading.values.data import (
    FOLD,
    ID,
    INCOMPLETE,
    ORDER,
    TRUTH,
    Loaded,
    Part,
    Slot,
    Want,
    pruned,
    taken,
)

_KEYS_CHECKED = 3


def join(loaded: Loaded, truth: Loaded, table: Table, truth_table: Table, id_name: str | None) -> None:
    """Adds the truth file's columns to the predictions', by id or else by position."""
    files = {"file": table.file, "truth_file": truth_table.file}
    if id_name is not None:
        rows = _rows_by_id(loaded.data[ID], truth.data.pop(ID), files, repeats=FOLD in loaded.data)
        truth.data = pruned(taken(truth.data, rows))
        loaded.log.note("joined_by_id", file=truth_table.file, column=id_name)
    else:
        if loaded.height != truth.height:
            raise InputError(
                "reading.errors.lengths_differ", rows=loaded.height, truth_rows=truth.height, **files
            )
        if loaded.gaps and truth.gaps and loaded.gaps != truth.gaps:
            raise InputError("reading.errors.gaps_differ", **files)
        for slot in [slot for slot in loaded.data if slot.role == ORDER]:
            _refuse_other_order(loaded.data.pop(slot), truth.data.pop(slot), slot.name, files)
        loaded.log.note("joined_by_position", file=truth_table.file)
    if INCOMPLETE in truth.data:
        truth.data[INCOMPLETE] = truth.data[INCOMPLETE] | loaded.data[INCOMPLETE]
    loaded.data |= truth.data
    loaded.log += truth.log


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


def refuse_same_truth(part: Part, totals: Mapping[int, int], seen: dict[object, Table]) -> None:
    """Parts with the same opening rows and class totals are one test set, scored by several models."""
    opening = tuple(part.table.first_values(part.wants[TRUTH].column)[:200])
    key = opening, frozenset(totals.items())
    if len(totals) > 1 and key in seen:
        raise InputError("reading.errors.same_rows", file=part.table.file, first=seen[key].file)
    seen[key] = part.table


def _id_column(table: Table) -> int | None:
    return next((column for column, name in enumerate(table.header) if names.consists_of(name, "id")), None)


def refuse_same_ids(tables: Sequence[Table], ids: pl.Series | None, ends: list[int]) -> None:
    """By --id; without it, by the first values of a column called `id`."""
    if ids is not None:
        frame = pl.DataFrame({"id": ids, "part": part_of_rows(ends)}).drop_nulls()
    else:
        found = [
            (index, table.first_values(column))
            for index, table in enumerate(tables)
            if (column := _id_column(table)) is not None
        ]
        rows = [(value, index) for index, values in found for value in values]
        frame = pl.DataFrame(rows, schema={"id": pl.String, "part": pl.Int64}, orient="row")
    spans = frame.group_by("id").agg(first=pl.min("part"), last=pl.max("part"))
    for _, first, last in spans.filter(pl.col("first") != pl.col("last")).sort("id").head(1).rows():
        raise InputError("reading.errors.same_rows", file=tables[last].file, first=tables[first].file)


def want_shared_keys(parts: Sequence[Part], truth: Part) -> None:
    """Has the keys that all the files share read too, so that a join by position can be checked."""
    keys = [_keys(part) for part in (*parts, truth)]
    shared = [key for key in keys[0] if all(key in others for others in keys)]
    shared.sort(key=lambda key: not names.mentions(parts[0].table.header[keys[0][key]], "id"))
    for key in shared[:_KEYS_CHECKED]:
        slot = Slot(ORDER, name=parts[0].table.name(keys[0][key]))
        for part, columns in zip((*parts, truth), keys, strict=True):
            part.wants[slot] = Want(columns[key], "key")


def _keys(part: Part) -> dict[str, int]:
    """The unused columns whose values tell the rows apart, by name."""
    sample, used = part.sample, {want.column for want in part.wants.values() if want.kind != "key"}
    return {
        "" if sample.is_row_names(column) else names.compact(name): column
        for column, name in enumerate(sample.header[:100])
        if column not in used and (name or sample.is_row_names(column)) and sample.is_unique(column)
    }


def _refuse_other_order(mine: pl.Series, theirs: pl.Series, name: str, files: Mapping[str, str]) -> None:
    """Ids must agree row by row. Any other key may have been reset, and tells only if it is shuffled."""
    if not (mine.dtype.is_integer() and theirs.dtype.is_integer()):
        mine, theirs = mine.cast(pl.String), theirs.cast(pl.String)
    if (mine != theirs).any() and (names.mentions(name, "id") or (mine.sort() == theirs.sort()).all()):
        raise InputError("reading.errors.order_differs", column=name, **files)


def refuse_doubtful_header(table: Table, truth: Table) -> None:
    """Over numbered classes, the header 0 that pandas writes looks like a row."""
    if all(
        one.head[:1] == [["0"]] and one.header == [""] and re.search(r"\.(csv|xlsx)\b", one.file.lower())
        for one in (table, truth)
    ):
        raise InputError("reading.errors.zero_header", file=table.file, truth_file=truth.file)


def _rows_by_id(ids: pl.Series, truth_ids: pl.Series, files: Mapping[str, str], *, repeats: bool) -> Rows:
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
