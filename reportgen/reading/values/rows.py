"""A data set once it is read: what all its models share."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from reportgen.contract.measures import measure_metrics
from reportgen.contract.rows import Feature
from reportgen.reading.formats.table import as_text
from reportgen.reading.log import Log
from reportgen.reading.values.columns import Coded
from reportgen.reading.values.data import (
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
    SAMPLE,
    SCENARIO,
    SERIES,
    WEIGHT,
    ColumnRole,
    Loaded,
)
from reportgen.reading.values.dataset import Dataset
from reportgen.reading.values.features import feature_of
from reportgen.reading.values.fingerprint import TruthFingerprint
from reportgen.reading.values.groups import side_columns
from reportgen.results.source import Source


@dataclass
class SharedColumns:
    """A loaded data set, with what all its models share."""

    dataset: Dataset
    loaded: Loaded

    @cached_property
    def log(self) -> Log:
        """The notes and findings on the files, their columns and the rows that were left out."""
        dataset, loaded = self.dataset, self.loaded
        log = sum((Log(part.scan.table.notes) + part.log for part in dataset.parts), Log()) + loaded.log
        log.notes = [note for index, note in enumerate(log.notes) if note not in log.notes[:index]]
        if dataset.ignored:
            log.note("ignored", rows=loaded.left_out[IGNORED], labels=sorted(dataset.ignored))
        if dropped := loaded.left_out[INCOMPLETE]:
            share = dropped / (dropped + loaded.rows)
            log.finding("rows_dropped", "warning" if share >= 0.01 else "info", rows=dropped, share=share)
        if dataset.wants(COUNT) and not dataset.part.scan.table.is_matrix:
            log.note("counted", column=dataset.column_name(COUNT))
        return log

    @cached_property
    def sides(self) -> dict[str, Any]:
        """The fields of `Rows` that hold the columns beside the truth and the predictions."""
        carried = {name: as_text(cells).fill_null("").to_numpy() for name, cells in self._in_role(CARRIED)}
        return side_columns(self.dataset, self.loaded, self.log) | {
            **self._measures(),
            "features": self._features(),
            "monitored": self._monitored(),
            "unused_columns": len(self.dataset.unused),
            "unsearched": tuple(self.dataset.unsearched),
            "carried": carried,
        }

    def _measures(self) -> dict[str, Any]:
        """Returns the fields of `Rows` for the columns of --measure. One of zeros and ones is a share."""
        metrics, statistics = [], {}
        for place, metric in enumerate(measure_metrics(self.dataset.options.measure)):
            scores = statistics[metric.key] = self.loaded.data[ColumnRole(MEASURE, place)]
            is_flag = np.isin(scores, (0, 1)).all()
            metrics.append(replace(metric, printed="percent", interval="wilson") if is_flag else metric)
        return {"extra_metrics": tuple(metrics), "statistics": statistics}

    def _in_role(self, role: str) -> list[tuple[str, Any]]:
        """Returns the name and the values of each column that has this role."""
        return [(slot.name, column) for slot, column in self.loaded.data.items() if slot.role == role]

    def _features(self) -> tuple[Feature, ...] | None:
        options = self.dataset.options
        if not (options.slices or options.slice_by):
            return None
        asked = bool(options.slice_by)
        features = (feature_of(name, column, asked=asked) for name, column in self._in_role(FEATURE))
        return tuple(filter(None, features))

    def _monitored(self) -> tuple[Feature, ...] | None:
        if not self.dataset.options.drift:
            return None
        features = (feature_of(name, column, asked=False) for name, column in self._in_role(MONITORED))
        return tuple(feature for feature in features if feature and not feature.is_length)

    def digest(self, truth: Coded, spellings: Mapping[str, str]) -> str:
        """Returns the fingerprint of the true labels, each as `spellings` writes it."""
        if self.loaded.fingerprint is None:
            fingerprint = TruthFingerprint(truth.codes, self.sides["counts"], self.sides["ids"])
            self.loaded.fingerprint = fingerprint, truth.values
        fingerprint, values = self.loaded.fingerprint
        labels = [spellings.get(value, value) for value in values]
        if not self.dataset.options.keep_case:  # the commonest spelling of a class depends on the model
            labels = [label.casefold() for label in labels]
        return fingerprint.digest(labels)

    def source(
        self, columns: dict[str, tuple[str, ...]], threshold: float | None, digest: str, log: Log
    ) -> Source:
        """Returns the record of how one model was read. `columns` are its own, by role."""
        dataset, loaded = self.dataset, self.loaded
        sides = (ID, COUNT, WEIGHT, CLUSTER, SAMPLE, DATE, ORIGIN, HORIZON)
        columns |= {slot.role: (dataset.column_name(slot),) for slot in sides if dataset.wants(slot)}
        for role in (FOLD.role, SCENARIO.role, SERIES.role):
            columns[role] = tuple(dataset.column_name(slot) for slot in loaded.data if slot.role == role)
        columns["by"] = tuple(dict.fromkeys(name for listed in dataset.by for name in listed))
        return Source(
            columns={role: named for role, named in columns.items() if named},
            rows_read=loaded.rows + loaded.left_out.total(),
            rows_dropped=loaded.left_out[INCOMPLETE],
            emptied_groups=dataset.emptied_groups,
            threshold=threshold,
            threshold_given=threshold is not None and dataset.options.threshold is not None,
            fingerprint=digest,
            notes=tuple(log.notes),
        )
