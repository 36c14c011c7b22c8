"""Files as models: which tables hold predictions, and how they are put together."""

import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from msgspec import structs

from reportgen.errors import InputError
from reportgen.predictions import Rows
from reportgen.reading.classes import matrix
from reportgen.reading.confirming import Plans, read_planned
from reportgen.reading.formats.inputs import Input, expanded
from reportgen.reading.formats.opening import open_tables
from reportgen.reading.formats.table import Table
from reportgen.reading.roles import multilabel_columns
from reportgen.reading.roles.plan import Plan, matrix_plan, plan_for
from reportgen.reading.values.dataset import Progress
from reportgen.reading.values.sample import Sample
from reportgen.settings.reading import ReadingOrder

_HOLDS_PREDICTIONS = re.compile("several_models|several_truths|stacked|maybe_counted")


def read_files(
    sources: Sequence[str | Path], options: ReadingOrder, progress: Progress | None, *, compare: bool
) -> list[Rows[Any]]:
    if bool(sources) == (options.cells is not None):
        raise InputError("reading.errors.cells_and_file" if sources else "reading.errors.no_input")
    if not sources:
        typed = matrix.typed_matrix(options)
        return read_planned(lambda: [[matrix_plan(typed)]], [], options, countable=not compare)[1]
    inputs = [[Input(part) for part in expanded(source)] for source in sources]
    truth_inputs = [Input(options.truth_file)] if options.truth_file else []
    pool = ThreadPoolExecutor(1)
    try:
        hashes = {one: pool.submit(one.described) for group in (*inputs, truth_inputs) for one in group}
        truth = [Sample(_truth_table(one, options)) for one in truth_inputs]
        samples = {one: list(map(Sample, open_tables(one, options))) for group in inputs for one in group}
        opened = _Opened(
            inputs, _file_names(sources, inputs), samples, next(iter(truth), None), options, compare
        )
        everything = [*truth, *(sample for found in samples.values() for sample in found)]
        plans, models = read_planned(opened.plans, everything, options, progress, countable=not compare)
        files = [
            tuple(hashes[one].result() for one in (*opened.inputs_of(parts), *truth_inputs))
            for parts in plans
        ]
        return [
            replace(model, source=structs.replace(model.source, files=used))
            for model, used in zip(models, files, strict=True)
        ]
    finally:
        pool.shutdown(cancel_futures=True)


@dataclass(frozen=True)
class _Opened:
    inputs: list[list[Input]]  # for each source, its parts
    names: list[str]
    samples: dict[Input, list[Sample]]  # one for each sheet
    truth: Sample | None
    options: ReadingOrder
    compare: bool

    def plans(self) -> Plans:
        sets = [parts for source in range(len(self.inputs)) for parts in self._sets(source)]
        return sets if self.compare else [[plan for parts in sets for plan in parts]]

    def inputs_of(self, parts: list[Plan]) -> list[Input]:
        return (
            self.inputs[parts[0].source] if self.compare else [one for group in self.inputs for one in group]
        )

    def _sets(self, source: int) -> Plans:
        """The data sets of one source: its sheets if they are compared, or else all its parts as one."""
        group, name = self.inputs[source], self.names[source]
        per_file = [self._sheets(one) for one in group]
        # Spark writes a part for an empty partition too.
        if not any(per_file):
            raise InputError("reading.errors.empty", file=group[0].name)
        plans = [replace(plan, source=source) for some in per_file for plan in some]
        sets = [[plan] for plan in plans] if self.compare and len(group) == 1 else [plans]
        for first, *_ in sets:
            sheet = first.part.table.sheet if len(sets) > 1 else ""
            alone = len(self.inputs) == 1 and self.compare
            first.models = [
                replace(
                    model, name=" ".join(filter(None, ("" if alone else name, sheet, model.name))) or name
                )
                for model in first.models
            ]
        return sets

    def _sheets(self, source: Input) -> list[Plan]:
        """What each sheet holds. Sheets without predictions are skipped."""
        options, found, faults = self.options, [], []
        for sample in self.samples[source]:
            try:
                found.append(plan_for(sample, self.truth, options, compare=self.compare))
            except InputError as fault:
                faults.append((len(sample.rows), fault))
        telling = [fault for _, fault in faults if options.sheet or _HOLDS_PREDICTIONS.search(fault.code)]
        if telling or (faults and not found):
            raise telling[0] if telling else max(faults, key=lambda entry: entry[0])[1]
        # A matrix beside the rows that it sums up is not a second model.
        found = [plan for plan in found if not plan.is_matrix or options.matrix or options.sheet] or found
        if len(found) > 1 and not self.compare and not options.sheet:
            sheets = [plan.part.table.sheet for plan in found]
            raise InputError(
                "reading.errors.several_sheets", file=source.name, sheets=sheets, first=sheets[0]
            )
        return found


def _file_names(sources: Sequence[str | Path], inputs: list[list[Input]]) -> list[str]:
    """The stems, or the folders where the stems are the same: knn/pred.csv, svm/pred.csv."""
    paths = [Path(source).absolute() for source in sources]
    stems = [
        group[0].stem if group[0].path == Path(source) else path.name
        for source, path, group in zip(sources, paths, inputs, strict=True)
    ]
    folders = [path.parent.name for path in paths]
    return folders if len(set(stems)) < len(stems) == len(set(folders)) else stems


def _truth_table(source: Input, options: ReadingOrder) -> Table:
    tables = open_tables(source, structs.replace(options, sheet=(), pred=(), score=()), truth_only=True)
    tables = [table for table in tables if table.sheet in options.sheet] or tables
    if len(tables) != 1:
        raise InputError(
            "reading.errors.truth_sheets" if tables else "reading.errors.empty", file=source.name
        )
    return tables[0] if options.multilabel or options.truth else multilabel_columns.from_one_hot(tables[0])
