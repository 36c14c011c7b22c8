"""The reader of a task that only declares its roles."""

from typing import Any
from zlib import crc32

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from reportgen.contract.registry import task_named
from reportgen.contract.rows import ColumnData, Rows
from reportgen.contract.task import id_role, other_roles
from reportgen.errors import InputError
from reportgen.reading.formats.table import as_text
from reportgen.reading.readers import LoadedPlans, class_option
from reportgen.reading.values.data import TRUTH, ColumnRole
from reportgen.reading.values.fingerprint import fingerprint_of, values_fingerprint
from reportgen.reading.values.joins import share_incomplete
from reportgen.reading.values.rows import SharedColumns
from reportgen.results.base import Note
from reportgen.results.source import JOINED
from reportgen.settings.reading import ReadOptions
from reportgen.stats.arrays import Floats


def assemble(read: LoadedPlans, options: ReadOptions, *, add_up: bool) -> list[ColumnData]:
    task = task_named(read[0][0].task)
    if option := class_option(options):
        raise InputError("plugins.errors.not_for_task", option=option, task=task.name)
    others = {role.name: ColumnRole("declared", name=role.name) for role in other_roles(task)}
    share_incomplete([loaded for _, loaded, _ in read])
    assembled = []
    for dataset, loaded, models in read:
        shared = SharedColumns(dataset, dataset.complete(loaded))
        for index, model in enumerate(models):
            slots = {"truth": TRUTH, "pred": ColumnRole("pred", index)} | others
            columns = {role: _as_array(loaded.data[slot]) for role, slot in slots.items()}
            rows = ColumnData(columns, task=task.name, name=model.name, **shared.sides)
            named: dict[str, tuple[str, ...]] = {
                role: (dataset.column_name(slots[role]),) for role in ("truth", "pred")
            }
            source = shared.source(named, None, truth_fingerprint(rows, keep_case=True), shared.log)
            assembled.append(replace(rows, source=source, findings=tuple(shared.log.findings)))
    return assembled


def _as_array(column: Any) -> NDArray[Any]:
    """Returns numbers as floats, and texts as Python strings."""
    return column if isinstance(column, np.ndarray) else as_text(column).to_numpy()


def _as_numbers(values: NDArray[Any]) -> Floats:
    """Returns texts as hashes, which are small enough for a fingerprint to keep whole."""
    if values.dtype.kind == "f":
        return values
    return np.array([crc32(text.encode()) >> 8 for text in values], np.float64)


def truth_fingerprint(rows: ColumnData, *, keep_case: bool) -> str:
    return fingerprint_of(_as_numbers(rows.columns["truth"]), [""], rows)


def prediction_fingerprints(rows: ColumnData) -> dict[str, str]:
    truth, predicted = (_as_numbers(rows.columns[role]) for role in ("truth", "pred"))
    return {"values": values_fingerprint(truth, predicted, rows)}


def joined_by_id(rows: Rows[Any], file: str) -> Rows[Any]:
    """Returns one row for each id in each fold and sample, if the task has the role `id`."""
    if not (isinstance(rows, ColumnData) and id_role(task_named(rows.task))):
        return rows
    assert rows.ids is not None
    divisions = [column.codes for column in (rows.fold, rows.samples and rows.samples.column) if column]
    keys = np.array([*divisions, np.unique(rows.ids, return_inverse=True)[1]])
    order = np.lexsort(keys)
    starts = np.flatnonzero(np.diff(keys[:, order], prepend=-1).any(axis=0))
    [id_name] = rows.source.columns["id"]
    firsts = np.repeat(order[starts], np.diff(starts, append=rows.size))
    for role, values in _side_values(rows):
        if not np.array_equal(values[order], values[firsts]):
            raise InputError("plugins.errors.varies", file=file, column=id_name, role=role)
    columns = {
        role: np.fromiter(np.split(values[order], starts[1:]), object, len(starts))
        for role, values in rows.columns.items()
    }
    note = Note(JOINED, {"column": id_name, "lines": rows.size, "n": len(starts)})
    source = replace(rows.source, notes=(*rows.source.notes, note))
    return replace(rows.take(order[starts]), columns=columns, source=source)


def _side_values(rows: Rows[Any]) -> list[tuple[str, NDArray[Any]]]:
    """Returns the name and the values of each column that has to hold for a joined row as a whole."""
    sides: list[tuple[str, Any]] = [("--count", rows.counts), ("--weight", rows.weights)]
    sides += [(column.name, column.codes) for column in (*rows.groups, rows.cluster) if column]
    sides += rows.statistics.items()
    if rows.dates:
        sides.append((rows.dates.name, rows.dates.times))
    return [(name, values) for name, values in sides if values is not None]
