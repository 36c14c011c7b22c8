"""Data in memory, put into a table and read as a file's would be."""

from collections.abc import Mapping
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
import polars as pl
from msgspec.structs import replace

from reportgen.errors import InputError
from reportgen.reading.assembling import Models, models_of, read_or_ask, with_distinct_names
from reportgen.reading.classes import naming
from reportgen.reading.formats import arrays
from reportgen.reading.formats.arrays import Named
from reportgen.reading.formats.opening import with_folder
from reportgen.reading.formats.table import Table
from reportgen.reading.hashing import with_data_hash
from reportgen.reading.roles.finding import plan_of_arrays
from reportgen.reading.roles.models import Plan
from reportgen.reading.roles.plan import extracted_plan, plan_of_table
from reportgen.reading.values.profiles import profiles_of
from reportgen.reading.values.scan import Scan
from reportgen.settings.reading import ReadOptions

_FILE = "data"
_MANY_COLUMNS = ("slice_by", "carry", "inputs")  # options that take a whole matrix
_DEFAULT_NAMES = {"by": "group", "inputs": "X", "slice_by": "x"}


def read_frame(frame: Any, options: ReadOptions, columns: Mapping[str, Any], *, compare: bool) -> Models:
    """Returns the rows of each model in a data frame. `columns` holds arrays for other roles, by option."""
    if not arrays.is_frame(frame):
        raise InputError("reading.errors.nothing_to_evaluate")
    _refuse_other_order({_FILE: frame, **columns})
    table = _TableBuilder(options.multilabel)
    table.add(arrays.named_columns(frame, _FILE))
    options = _with_side_columns(table, columns, options)
    scan = Scan([with_folder(table.build())])

    def attempt(options: ReadOptions, compare: bool) -> Models:
        plan = plan_of_table(scan, None, options, compare=compare)
        return with_distinct_names(models_of([plan], options)[0])

    return with_data_hash(read_or_ask(attempt, options, compare=compare))


def read_arrays(
    y_true: Any, models: Mapping[str, tuple[Any, Any]], options: ReadOptions, columns: Mapping[str, Any]
) -> Models:
    """Returns each model's rows. `models` maps a name to its predictions and scores; one may be None."""
    outputs: dict[str, Any] = {}
    for name, (y_pred, scores) in models.items():
        outputs |= {f"{name} y_pred".strip(): y_pred, f"{name} scores".strip(): scores}
    _refuse_other_order({"y_true": y_true, **outputs, **columns})
    table = _TableBuilder(options.multilabel)
    if options.truth is not None and arrays.is_frame(y_true):
        table.add(arrays.named_columns(y_true, _FILE))
        truth = [table.build().require(options.truth, "truth")]
    else:
        truth = table.add_array(y_true, "y_true", holds_labels=True)
    placed = {}
    for name, (y_pred, scores) in models.items():
        if y_pred is None and scores is None:
            raise InputError("reading.errors.nothing_to_evaluate")
        placed[name] = (
            table.add_array(y_pred, name or "y_pred", holds_labels=True),
            table.add_array(scores, name or "scores", holds_labels=False),
        )
    options = _with_side_columns(table, columns, options)
    scan = Scan([table.build()])

    def attempt(options: ReadOptions, compare: bool) -> Models:
        planner = partial(_plan, truth=truth, placed=placed, options=options)
        replies = [position for predictions, _ in placed.values() for position in predictions]
        option = options.extract
        plan = planner(scan) if option is None else extracted_plan(planner, scan, replies, option)
        return with_distinct_names(models_of([plan], options)[0])

    try:
        return with_data_hash(read_or_ask(attempt, options, compare=len(models) > 1))
    except InputError as error:
        if error.code != "reading.errors.continuous_pred":
            raise
        raise InputError("reading.errors.continuous_array", **error.params) from None


def _plan(
    scan: Scan, truth: list[int], placed: Mapping[str, tuple[list[int], list[int]]], options: ReadOptions
) -> Plan:
    """Returns the plan for columns of known roles. `placed` has each model's predictions and scores."""
    columns = profiles_of(scan, naming.listed_labels(options))
    outputs = {
        name: ([columns[at] for at in predictions], [columns[at] for at in scores])
        for name, (predictions, scores) in placed.items()
    }
    return plan_of_arrays(columns, [columns[at] for at in truth], outputs, options)


def _refuse_other_order(given: Mapping[str, Any]) -> None:
    """Raises if pandas would match the arguments' rows in another way, by index, than their positions do."""
    indexes = {}
    for name, data in given.items():
        for column in data.values() if isinstance(data, Mapping) else [data]:
            index: Any = getattr(column, "index", None)
            if hasattr(index, "equals"):
                indexes[id(index)] = name, index
    for (first, index), (name, other) in combinations(indexes.values(), 2):
        if index.equals(other):
            continue
        if len(index) == len(other) and index.is_unique and index.isin(other).all():
            raise InputError("reading.errors.index_order", name=name, first=first)
        are_times = index.dtype == other.dtype and hasattr(index, "year")
        if are_times and index.isin(other).any():
            raise InputError("reading.errors.index_dates", name=name, first=first)


class _TableBuilder:
    """Collects arrays as the columns of one table."""

    def __init__(self, is_multilabel: bool) -> None:
        self._is_multilabel = is_multilabel
        self._columns: Named = []
        self._class_order: list[str] = []  # the columns of the first one-hot frame, which later arrays follow

    def add(self, columns: Named) -> list[int]:
        """Adds the columns, and returns their positions."""
        start = len(self._columns)
        self._columns += columns
        return list(range(start, len(self._columns)))

    def add_array(self, data: Any, name: str, *, holds_labels: bool) -> list[int]:
        """Adds the truth, predictions or scores, and returns the positions of their columns."""
        if data is None:
            return []
        if self._is_multilabel and _is_label_lists(data):
            return self.add([(name, arrays.from_values(list(data)))])
        if not self._is_multilabel and _is_batches(data):
            raise InputError("reading.errors.batches", name=name)
        columns = arrays.named_columns(data, name)
        is_one_label = holds_labels and not self._is_multilabel
        if len(columns) == 1:
            # A series keeps its name where that may say whose score it is.
            heading, values = columns[0]
            return self.add([(name if is_one_label else heading or _name_of(data) or name, values)])
        if not columns:
            raise InputError("reading.errors.two_dimensional", name=name, width=0)
        return self.add([(name, self._from_one_hot(columns, name))] if is_one_label else columns)

    def _from_one_hot(self, columns: Named, name: str) -> pl.Series:
        """Returns each row's class. Raises if the columns are not one-hot."""
        if columns[0][0]:
            self._class_order = self._class_order or [label for label, _ in columns]
        elif len(columns) == len(self._class_order):
            columns = [(label, flags) for label, (_, flags) in zip(self._class_order, columns, strict=True)]
        classes = arrays.class_indices(columns)
        if classes is None:
            raise InputError("reading.errors.two_dimensional", name=name, width=len(columns))
        return classes

    def build(self) -> Table:
        table = arrays.table_of(_FILE, "model", self._columns)
        if not self._columns or not len(self._columns[0][1]):
            raise InputError("reading.errors.empty", file=_FILE)
        table.class_order = self._class_order
        return table


def _name_of(data: Any) -> str:
    """Returns the name of a series, or ""."""
    name = getattr(data, "name", None)
    return name if isinstance(name, str) else ""


def _is_batches(data: Any) -> bool:
    """Returns whether it lists arrays of which the last is shorter, as a data loader's batches are."""
    ends = [data[0], data[-1]] if isinstance(data, list) and data else []
    return len({shape[0] for end in ends if (shape := getattr(end, "shape", ()))}) > 1


def _is_label_lists(data: Any) -> bool:
    """Returns whether nested lists hold each row's labels, and not a flag or a score for each label."""
    if not isinstance(data, list | tuple):
        return False
    if not all(isinstance(row, list | tuple | set | frozenset) for row in data):
        return False
    if len(set(map(len, data))) > 1 or any(isinstance(row, set | frozenset) for row in data[:1]):
        return True
    return not all(
        isinstance(item, float | np.floating) or item in (0, 1) for row in data[:1000] for item in row
    )


def _with_side_columns(table: _TableBuilder, columns: Mapping[str, Any], options: ReadOptions) -> ReadOptions:
    """Adds each option's arrays to the table, and returns the options with their positions, such as #3."""
    changes: dict[str, Any] = {}
    for role, data in columns.items():
        if data is None:
            continue
        named = _side_columns(role, data)
        positions = [f"#{position + 1}" for position in table.add(named)]
        if role == "by":
            # Options may cross these arrays by name; those that they do not name are groups of their own.
            crossed = {part.strip() for entry in options.by for part in entry.split(",")}
            by_name = dict(zip((name for name, _ in named), positions, strict=True))
            changes[role] = (*options.by, *(by_name[name] for name in by_name if name not in crossed))
        else:
            changes[role] = tuple(positions) if role in _MANY_COLUMNS else ",".join(positions)
    return replace(options, **changes)


def _side_columns(role: str, data: Any) -> Named:
    """Returns the columns of one option's array or frame, each with a name."""
    name = _name_of(data) or _DEFAULT_NAMES.get(role, role)
    if role in ("by", "scenario") and arrays.is_frame(data):
        return arrays.named_columns(data, role)
    if role not in _MANY_COLUMNS:
        return [(name, arrays.series(data, role))]
    columns = arrays.named_columns(data, role)
    defaults = [name] if len(columns) == 1 else [f"x{place + 1}" for place in range(len(columns))]
    return [
        (heading or default, values) for (heading, values), default in zip(columns, defaults, strict=True)
    ]
