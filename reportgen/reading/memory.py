"""Data in memory, put into a table and read as a file's would be."""

from collections.abc import Mapping
from typing import Any

import polars as pl
from msgspec import structs

from reportgen.errors import InputError
from reportgen.predictions import Predictions
from reportgen.reading.classes import naming
from reportgen.reading.classes.assemble import part_of
from reportgen.reading.files import Found, evaluate_found, find_in
from reportgen.reading.formats import arrays
from reportgen.reading.formats.arrays import Named
from reportgen.reading.formats.table import Table
from reportgen.reading.roles import multilabel_columns, score_columns
from reportgen.reading.roles.finding import Roles
from reportgen.reading.roles.models import Model
from reportgen.reading.roles.score_columns import ScoreColumns
from reportgen.settings.reading import ReadingOrder

_FILE = "data"


def read_frame(
    frame: Any, options: ReadingOrder, columns: Mapping[str, Any], *, compare: bool
) -> list[Predictions]:
    if not arrays.is_frame(frame):
        raise InputError("reading.errors.nothing_to_evaluate")
    named = arrays.named_columns(frame, _FILE)
    options = _with_side_columns(named, columns, options)
    found = find_in(_table(named), None, options, compare=compare)
    return evaluate_found([[found]], options, None, compare=compare, countable=False)


def read_arrays(
    y_true: Any, models: Mapping[str, tuple[Any, Any]], options: ReadingOrder, columns: Mapping[str, Any]
) -> list[Predictions]:
    """`models` maps a name to its predictions and its scores, either of which may be None."""
    named: Named = []

    def add(data: Any, name: str, *, is_label: bool) -> list[int]:
        new = (
            []
            if data is None
            else _columns(data, name, is_label and not options.multilabel, options.multilabel)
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
    table = _table(named)
    if options.multilabel:
        found = Found(*multilabel_columns.parts_of_columns(table, truth, placed))
    else:
        listed = [
            Model(name, pred[0] if pred else None, _scores(table, scores, truth[0], options))
            for name, (pred, scores) in placed.items()
        ]
        found = Found(part_of(table, Roles(truth[0], listed, [])), None, listed)
    return evaluate_found([[found]], options, None, compare=len(models) > 1, countable=False)


def _table(named: Named) -> Table:
    table = arrays.table_of(_FILE, "model", named)
    if not named or not len(named[0][1]):
        raise InputError("reading.errors.empty", file=_FILE)
    return table


def _columns(data: Any, name: str, is_label: bool, is_multilabel: bool) -> Named:
    if is_multilabel and multilabel_columns.is_label_lists(data):
        return [(name, arrays.from_values(list(data)))]
    found = arrays.named_columns(data, name)
    if len(found) == 1:
        # A series keeps its own name where that may say whose score it is.
        own = found[0][0] or getattr(data, "name", None)
        return [(own if own and isinstance(own, str) and not is_label else name, found[0][1])]
    indices = arrays.class_indices(found) if is_label else None
    if not found or (is_label and indices is None):
        raise InputError("reading.errors.two_dimensional", name=name, width=len(found))
    return found if indices is None else [(name, indices)]


def _scores(table: Table, columns: list[int], truth: int, options: ReadingOrder) -> ScoreColumns | None:
    if not columns:
        return None
    seen = [naming.spelled(value) for value in table.values(truth)]
    finder = naming.Finder({label: label for label in seen} | naming.listed_labels(options))
    found = score_columns.asked_for(table, columns, finder)
    return found or ScoreColumns(
        tuple(columns), tuple(table.header[column] for column in columns), asked=True
    )


def _with_side_columns(named: Named, columns: Mapping[str, Any], options: ReadingOrder) -> ReadingOrder:
    """Adds the arrays to the table, and points the options at them."""

    def add(name: str, column: pl.Series) -> str:
        named.append((name, column))
        return f"#{len(named)}"

    changes: dict[str, Any] = {}
    for role, data in columns.items():
        if data is None:
            continue
        own = getattr(data, "name", None)
        name = own if own and isinstance(own, str) else {"by": "group"}.get(role, role)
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
