"""Files as models: which tables hold predictions, and how they are put together."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from msgspec import structs

from reportgen.errors import InputError
from reportgen.predictions import Predictions
from reportgen.reading import limits
from reportgen.reading.classes import matrix, multilabel
from reportgen.reading.classes.assemble import assemble, part_of, with_comparable_ids
from reportgen.reading.formats.inputs import Input, expanded
from reportgen.reading.formats.opening import open_tables
from reportgen.reading.formats.table import Table
from reportgen.reading.roles import multilabel_columns
from reportgen.reading.roles.finding import find_roles, find_truth
from reportgen.reading.roles.models import Model
from reportgen.reading.roles.search import label_of
from reportgen.reading.values import joins
from reportgen.reading.values.data import (
    COUNT,
    TRUTH,
    Part,
    Slot,
    Want,
)
from reportgen.reading.values.dataset import Dataset, Progress, distinct_names
from reportgen.settings.reading import ReadingOrder


@dataclass
class Found:
    """The columns to read from one table."""

    part: Part
    truth_part: Part | None
    models: list[Model]
    is_matrix: bool = False


def read_files(
    sources: Sequence[str | Path], options: ReadingOrder, progress: Progress | None, *, compare: bool
) -> list[Predictions]:
    if bool(sources) == (options.cells is not None):
        raise InputError("reading.errors.cells_and_file" if sources else "reading.errors.no_input")
    if not sources:
        return evaluate_found([[_matrix_found(matrix.typed_matrix(options))]], options, None, compare=compare)
    inputs = [[Input(part) for part in expanded(source)] for source in sources]
    truth_inputs = [Input(options.truth_file)] if options.truth_file else []
    pool = ThreadPoolExecutor(1)
    try:
        hashes = {
            source: pool.submit(source.described) for group in (*inputs, truth_inputs) for source in group
        }
        truth = _truth_table(truth_inputs[0], options) if truth_inputs else None
        sets = _data_sets(sources, inputs, truth, options, compare=compare)
        models = evaluate_found([found for _, found in sets], options, progress, compare=compare)
        used = [[*group, *truth_inputs] for group, found in sets for _ in found[0].models]
        return [
            replace(
                model,
                source=structs.replace(
                    model.source, files=tuple(hashes[source].result() for source in group)
                ),
            )
            for model, group in zip(models, used, strict=True)
        ]
    finally:
        pool.shutdown(cancel_futures=True)


def _data_sets(
    sources: Sequence[str | Path],
    inputs: list[list[Input]],
    truth: Table | None,
    options: ReadingOrder,
    *,
    compare: bool,
) -> list[tuple[list[Input], list[Found]]]:
    """The parts of each data set, with the files that they come from."""
    sets = []
    for group, name in zip(inputs, _file_names(sources, inputs), strict=True):
        per_file = [_found_in(one, truth, options, compare=compare) for one in group]
        # Spark writes a part for an empty partition too.
        if not any(per_file):
            raise InputError("reading.errors.empty", file=group[0].name)
        sheets = (
            [[found] for found in per_file[0]]
            if compare and len(group) == 1
            else [[found for some in per_file for found in some]]
        )
        for parts in sheets:
            sheet = getattr(parts[0].part.table, "sheet", "") if len(sheets) > 1 else ""
            alone = len(sources) == 1 and compare
            for index, model in enumerate(parts[0].models):
                pieces = [piece for piece in ("" if alone else name, sheet, model.name) if piece]
                parts[0].models[index] = replace(model, name=" ".join(pieces) or name)
            sets.append((group, parts))
    if compare:
        return sets
    return [([one for group, _ in sets for one in group], [found for _, parts in sets for found in parts])]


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
    tables = [table for table in tables if getattr(table, "sheet", None) in options.sheet] or tables
    if len(tables) != 1:
        raise InputError(
            "reading.errors.truth_sheets" if tables else "reading.errors.empty", file=source.name
        )
    return tables[0] if options.multilabel or options.truth else multilabel_columns.from_one_hot(tables[0])


def _found_in(source: Input, truth: Table | None, options: ReadingOrder, *, compare: bool) -> list[Found]:
    """What each sheet holds. Sheets without predictions are skipped."""
    tables = open_tables(source, options)
    found, faults = [], []
    for table in tables:
        try:
            found.append(find_in(table, truth, options, compare=compare))
        except InputError as fault:
            faults.append((len(table.sample), fault))
    telling = [
        fault
        for _, fault in faults
        if options.sheet or fault.code.endswith(("several_models", "several_truths"))
    ]
    if telling or (faults and not found):
        raise telling[0] if telling else max(faults, key=lambda entry: entry[0])[1]
    # A matrix beside the rows that it sums up is not a second model.
    found = [one for one in found if not one.is_matrix or options.matrix or options.sheet] or found
    if len(found) > 1 and not compare and not options.sheet:
        sheets = [getattr(one.part.table, "sheet", "") for one in found]
        raise InputError("reading.errors.several_sheets", file=source.name, sheets=sheets, first=sheets[0])
    return found


def find_in(table: Table, truth: Table | None, options: ReadingOrder, *, compare: bool) -> Found:
    if options.multilabel:
        return Found(*multilabel_columns.find_parts(table, truth, options, compare=compare))
    if counted := matrix.matrix_in(table, options):
        return _matrix_found(counted)
    if truth is None:
        roles = find_roles(table, options, None, compare=compare)
        return Found(part_of(table, roles), None, roles.models)
    if options.truth is None:
        joins.refuse_doubtful_header(table, truth)
    column = find_truth(truth, options, table)
    roles = find_roles(
        table, options, [label_of(truth, value) for value in truth.values(column)], compare=compare
    )
    return Found(part_of(table, roles), Part(truth, {TRUTH: Want(column, "label")}), roles.models)


def _matrix_found(table: Table) -> Found:
    wants = {TRUTH: Want(0, "label"), Slot("pred"): Want(1, "label"), COUNT: Want(2, "count")}
    return Found(Part(table, wants), None, [Model("", 1, None)], is_matrix=True)


def evaluate_found(
    sets: Sequence[Sequence[Found]],
    options: ReadingOrder,
    progress: Progress | None,
    *,
    compare: bool,
    countable: bool = True,
) -> list[Predictions]:
    """Reads each data set from its parts, and gives all their models in order."""
    if (count := sum(len(parts[0].models) for parts in sets)) > limits.MODELS:
        raise InputError("reading.errors.many_models", count=count, limit=limits.MODELS)
    total, done, datasets = sum(map(len, sets)), 0, []
    for parts in sets:
        dataset = Dataset(
            [found.part for found in parts],
            parts[0].truth_part,
            options,
            countable and not (compare or options.multilabel),
            _offset(progress, done, total),
        )
        datasets.append((dataset, parts[0].models))
        done += len(parts)
    models = multilabel.assemble(datasets, options) if options.multilabel else assemble(datasets, options)
    from_matrix = [parts[0].is_matrix for parts in sets for _ in parts[0].models]
    named = distinct_names([model.name or "model" for model in models])
    for index, (model, name, is_matrix) in enumerate(zip(models, named, from_matrix, strict=True)):
        source = structs.replace(model.source, columns={}) if is_matrix else model.source
        models[index] = replace(model, name=name, source=source)
    return with_comparable_ids(models)


def _offset(progress: Progress | None, before: int, total: int) -> Callable[[int, int], None] | None:
    return progress and (lambda done, _: progress(before + done, total))
