"""A data set once it is read: what all its models share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from reportgen.predictions import Floats
from reportgen.reading.classes.class_scores import RawScores
from reportgen.reading.classes.naming import LabelColumn
from reportgen.reading.log import Log
from reportgen.reading.values.columns import Coded
from reportgen.reading.values.data import (
    CLUSTER,
    COUNT,
    FOLD,
    ID,
    WEIGHT,
    Loaded,
    Slot,
)
from reportgen.reading.values.dataset import Dataset
from reportgen.reading.values.fingerprint import Fingerprint
from reportgen.reading.values.groups import side_columns
from reportgen.results.source import Source


@dataclass
class Rows:
    """A loaded data set, with what all its models share."""

    dataset: Dataset
    loaded: Loaded

    @cached_property
    def log(self) -> Log:
        dataset, loaded = self.dataset, self.loaded
        tables = [dataset.parts[0].table, *([dataset.truth_part.table] if dataset.truth_part else [])]
        log = sum((Log(table.notes, table.findings) for table in tables), Log()) + loaded.log
        log.notes = [note for index, note in enumerate(log.notes) if note not in log.notes[:index]]
        if dropped := loaded.rows_dropped:
            share = dropped / (dropped + loaded.rows)
            log.finding("rows_dropped", "warning" if share >= 0.01 else "info", rows=dropped, share=share)
        if dataset.wants(COUNT) and not any(note.code.startswith("matrix") for note in log.notes):
            log.note("counted", column=dataset.column_name(COUNT))
        return log

    @cached_property
    def sides(self) -> dict[str, Any]:
        return side_columns(self.dataset, self.loaded.data, self.log)

    def label_column(self, slot: Slot) -> LabelColumn:
        table, column = self.dataset.place(slot)
        return LabelColumn(
            table.file, table.name(column), self.loaded.data[slot], self.loaded.data.get(COUNT)
        )

    def raw_scores(self, slots: Sequence[Slot], classes: Sequence[str], *, asked: bool) -> RawScores:
        places = [self.dataset.place(slot) for slot in slots]
        arrays: list[Floats] = [self.loaded.data[slot] for slot in slots]
        table, column = places[0]
        in_cells, in_name = any("%" in cell for cell in table.values(column)), "%" in table.header[column]
        if arrays[0].ndim == 2:
            arrays = list(arrays[0].T)
        if in_name and not in_cells and max(array.max() for array in arrays) > 1:
            arrays = [np.round(array / 100, 15) for array in arrays]
        named = [table.name(column) for _, column in places]
        return RawScores(table.file, named, arrays, classes, in_cells or in_name, asked)

    def digest(self, truth: Coded, spellings: Mapping[str, str]) -> str:
        if self.loaded.fingerprint is None:
            fingerprint = Fingerprint()
            fingerprint.add(truth.codes, self.sides["counts"], self.sides["ids"])
            self.loaded.fingerprint = fingerprint, truth.values
        fingerprint, values = self.loaded.fingerprint
        named = [spellings.get(value, value) for value in values]
        # The commonest spelling of a class depends on the model, so case is left out.
        return fingerprint.digest(
            named if self.dataset.options.keep_case else [name.casefold() for name in named]
        )

    def source(
        self, columns: dict[str, tuple[str, ...]], threshold: float | None, digest: str, log: Log
    ) -> Source:
        dataset, loaded = self.dataset, self.loaded
        sides = (ID, COUNT, WEIGHT, CLUSTER)
        columns |= {slot.role: (dataset.column_name(slot),) for slot in sides if dataset.wants(slot)}
        columns["fold"] = tuple(dataset.column_name(slot) for slot in loaded.data if slot.role == FOLD.role)
        columns["by"] = tuple(dict.fromkeys(name for listed in dataset.by for name in listed))
        return Source(
            columns={role: named for role, named in columns.items() if named},
            rows_read=loaded.rows + loaded.rows_dropped,
            rows_dropped=loaded.rows_dropped,
            threshold=threshold,
            threshold_given=threshold is not None and dataset.options.threshold is not None,
            fingerprint=digest,
            notes=tuple(log.notes),
        )
