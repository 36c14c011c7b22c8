"""Data in memory, put into a table and read as a file's would be."""

from collections.abc import Mapping
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
import polars as pl
from msgspec import structs

from reportgen.contract.rows import Rows
from reportgen.errors import InputError
from reportgen.reading.assembling import Models, models_of, read_or_ask, told_apart
from reportgen.reading.classes import naming
from reportgen.reading.formats import arrays
from reportgen.reading.formats.arrays import Named
from reportgen.reading.formats.opening import with_folder
from reportgen.reading.formats.table import Table
from reportgen.reading.hashing import hashed
from reportgen.reading.roles.finding import plan_of_arrays
from reportgen.reading.roles.models import Plan
from reportgen.reading.roles.plan import extracted_plan, plan_of_table
from reportgen.reading.values.profiles import profiles_of
from reportgen.reading.values.scan import Scan
from reportgen.settings.reading import ReadOptions

_FILE = "data"


def read_frame(
    frame: Any, options: ReadOptions, columns: Mapping[str, Any], *, compare: bool
) -> list[Rows[Any]]:
    if not arrays.is_frame(frame):
        raise InputError("reading.errors.nothing_to_evaluate")
    _refuse_other_order({_FILE: frame, **columns})
    named = arrays.named_columns(frame, _FILE)
    options = _with_side_columns(named, columns, options)
    scan = Scan([with_folder(_table(named))])

    def attempt(options: ReadOptions, compare: bool) -> Models:
        plan = plan_of_table(scan, None, options, compare=compare)
        return told_apart(models_of([plan], options)[0])

    return hashed(read_or_ask(attempt, options, compare=compare))


def read_arrays(
    y_true: Any, models: Mapping[str, tuple[Any, Any]], options: ReadOptions, columns: Mapping[str, Any]
) -> list[Rows[Any]]:
    """`models` maps a name to its predictions and its scores, either of which may be None."""
    given = {
        f"{name} {role}".strip(): data
        for name, pair in models.items()
        for role, data in zip(("y_pred", "scores"), pair, strict=True)
    }
    _refuse_other_order({"y_true": y_true, **given, **columns})
    named: Named = []
    class_order: list[str] = []

    def add(data: Any, name: str, *, is_label: bool) -> list[int]:
        new = (
            []
            if data is None
            else _columns(data, name, is_label and not options.multilabel, options.multilabel, class_order)
        )
        named.extend(new)
        return list(range(len(named) - len(new), len(named)))

    if options.truth is not None and arrays.is_frame(y_true):
        named += arrays.named_columns(y_true, _FILE)
        truth = [_table(named).require(options.truth, "truth")]
    else:
        truth = add(y_true, "y_true", is_label=True)
    placed = {}
    for name, (y_pred, scores) in models.items():
        if y_pred is None and scores is None:
            raise InputError("reading.errors.nothing_to_evaluate")
        placed[name] = (
            add(y_pred, name or "y_pred", is_label=True),
            add(scores, name or "scores", is_label=False),
        )
    options = _with_side_columns(named, columns, options)
    scan = Scan([_table(named)])
    scan.table.class_order = class_order

    def attempt(options: ReadOptions, compare: bool) -> Models:
        planner = partial(_plan, truth=truth, placed=placed, options=options)
        replies = [position for predictions, _ in placed.values() for position in predictions]
        option = options.extract
        plan = planner(scan) if option is None else extracted_plan(planner, scan, replies, option)
        return told_apart(models_of([plan], options)[0])

    try:
        return hashed(read_or_ask(attempt, options, compare=len(models) > 1))
    except InputError as error:
        if error.code != "reading.errors.continuous_pred":
            raise
        raise InputError("reading.errors.continuous_array", **error.params) from None


def _plan(
    scan: Scan, truth: list[int], placed: Mapping[str, tuple[list[int], list[int]]], options: ReadOptions
) -> Plan:
    """`placed` has the positions of each model's predictions and of its scores."""
    columns = profiles_of(scan, naming.listed_labels(options))
    outputs = {
        name: ([columns[at] for at in predictions], [columns[at] for at in scores])
        for name, (predictions, scores) in placed.items()
    }
    return plan_of_arrays(columns, [columns[at] for at in truth], outputs, options)


def _refuse_other_order(given: Mapping[str, Any]) -> None:
    """pandas would match such series by their index, and NumPy by position: only the caller knows which."""
    indexes = {}
    for name, data in given.items():
        for one in data.values() if isinstance(data, Mapping) else [data]:
            index: Any = getattr(one, "index", None)
            if hasattr(index, "equals"):
                indexes[id(index)] = name, index
    for (first, one), (name, other) in combinations(indexes.values(), 2):
        if len(one) == len(other) and not one.equals(other) and one.is_unique and one.isin(other).all():
            raise InputError("reading.errors.index_order", name=name, first=first)
        if one.dtype == other.dtype and _is_time(one) and not one.equals(other) and one.isin(other).any():
            raise InputError("reading.errors.index_dates", name=name, first=first)


def _is_time(index: Any) -> bool:
    return hasattr(index, "year")


def _table(named: Named) -> Table:
    table = arrays.table_of(_FILE, "model", named)
    if not named or not len(named[0][1]):
        raise InputError("reading.errors.empty", file=_FILE)
    return table


def _columns(data: Any, name: str, is_label: bool, is_multilabel: bool, class_order: list[str]) -> Named:
    """`class_order` takes the columns of a one-hot frame, and lends them to later arrays."""
    if is_multilabel and _is_label_lists(data):
        return [(name, arrays.from_values(list(data)))]
    if not is_multilabel and _is_batches(data):
        raise InputError("reading.errors.batches", name=name)
    found = arrays.named_columns(data, name)
    if len(found) == 1:
        # A series keeps its own name where that may say whose score it is.
        own = found[0][0] or getattr(data, "name", None)
        return [(own if own and isinstance(own, str) and not is_label else name, found[0][1])]
    if is_label and found and found[0][0]:
        class_order[:] = class_order or [label for label, _ in found]
    elif is_label and len(found) == len(class_order):
        found = [(label, column) for label, (_, column) in zip(class_order, found, strict=True)]
    indices = arrays.class_indices(found) if is_label else None
    if not found or (is_label and indices is None):
        raise InputError("reading.errors.two_dimensional", name=name, width=len(found))
    return found if indices is None else [(name, indices)]


def _is_batches(data: Any) -> bool:
    """Arrays of which the last is shorter, as a loop over a data loader collects them."""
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


def _with_side_columns(named: Named, columns: Mapping[str, Any], options: ReadOptions) -> ReadOptions:
    """Adds the arrays to the table, and points the options at them."""

    def add(name: str, column: pl.Series) -> str:
        named.append((name, column))
        return f"#{len(named)}"

    changes: dict[str, Any] = {}
    for role, data in columns.items():
        if data is None:
            continue
        own = getattr(data, "name", None)
        name = (
            own
            if own and isinstance(own, str)
            else {"by": "group", "inputs": "X", "slice_by": "x"}.get(role, role)
        )
        if role == "scenario" and arrays.is_frame(data):
            changes[role] = ",".join(add(*column) for column in arrays.named_columns(data, role))
            continue
        if role in ("slice_by", "carry", "inputs"):
            found = arrays.named_columns(data, role)
            unnamed = (f"x{place}" if len(found) > 1 else name for place in range(1, len(found) + 1))
            changes[role] = tuple(
                add(own or other, column) for (own, column), other in zip(found, unnamed, strict=True)
            )
            continue
        if role != "by":
            changes[role] = add(name, arrays.series(data, role))
            continue
        groups = (
            arrays.named_columns(data, role) if arrays.is_frame(data) else [(name, arrays.series(data, role))]
        )
        # Options may intersect these arrays by name; those that they do not name are groups of their own.
        asked = {part.strip() for entry in options.by for part in entry.split(",")}
        positions = {name: add(name, column) for name, column in groups}
        changes["by"] = (
            *options.by,
            *(position for name, position in positions.items() if name not in asked),
        )
    return structs.replace(options, **changes)
