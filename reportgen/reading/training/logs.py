"""A small table of any format, or its like in memory, as columns of text."""

import hashlib
import json
import math
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from reportgen.errors import InputError
from reportgen.frozen import Frozen
from reportgen.reading import cells
from reportgen.reading.forks import where_polars_runs
from reportgen.reading.formats.inputs import Input
from reportgen.reading.formats.opening import open_tables
from reportgen.reading.formats.table import Table, as_text
from reportgen.results.source import InputFile
from reportgen.settings.reading import ReadOptions

MOST_CELLS = 2_000_000
_MOST_JSON_BYTES = 64 << 20
_NOT_FINITE = ("nan", "inf", "-inf", "infinity", "-infinity")
Columns = dict[str, list[str]]


class TrainingLog(Frozen):
    """The columns of a training history or of a search, as text."""

    name: str  # as messages name it
    columns: Columns
    file: InputFile | None = None

    def numbers(self, column: str) -> list[float | None]:
        """Returns a column's numbers, with None for an empty cell and NaN for what is not finite."""
        return [self._number(text, column, row) for row, text in enumerate(self.columns[column], 1)]

    def _number(self, text: str, column: str, row: int) -> float | None:
        if text.lower() in _NOT_FINITE:
            return math.nan
        if not cells.present([text]):
            return None
        if (value := cells.number(text)) is None:
            value_shown = cells.shortened(text)
            raise InputError(
                "training.errors.number", file=self.name, column=column, row=row, value=value_shown
            )
        return value if abs(value) < 1e100 else math.nan

    def refusal(self, code: str) -> InputError:
        """Returns the error of this code, which lists the columns."""
        return InputError(f"training.errors.{code}", file=self.name, columns=list(self.columns) or ["–"])


def log_of(
    given: Any, option: str, encoding: str | None, fits: Callable[[Iterable[str]], bool]
) -> TrainingLog:
    """Returns a file or an object as a log. `fits` tells the wanted sheet of a workbook by its header."""
    if isinstance(given, str | os.PathLike):
        return where_polars_runs(partial(_from_file, Path(given), encoding, fits))
    columns = _from_tree(given, option)
    content = json.dumps(columns).encode()
    return TrainingLog(option, columns, InputFile("", len(content), hashlib.sha256(content).hexdigest()))


def _from_file(path: Path, encoding: str | None, fits: Callable[[Iterable[str]], bool]) -> TrainingLog:
    source = Input(path)
    if source.suffix == ".json":
        return TrainingLog(source.name, _from_tree(_parse_json(source), source.name), source.described())
    try:
        tables = open_tables(source, ReadOptions(encoding=encoding))
    except InputError as error:  # whose advice is about predictions
        if error.code != "reading.errors.empty":
            raise
        tables = []
    if not tables:
        raise InputError("training.errors.empty", file=source.name)
    table = next((table for table in tables if fits(table.header)), tables[0])
    return TrainingLog(source.name, _from_table(table), source.described())


def _parse_json(source: Input) -> Any:
    with source.opened() as stream:
        content = stream.read(_MOST_JSON_BYTES + 1)
    if len(content) > _MOST_JSON_BYTES:
        raise InputError("training.errors.too_large", file=source.name, limit=MOST_CELLS)
    try:
        return json.loads(content)  # which, unlike msgspec, takes the NaN that Python writes
    except (ValueError, RecursionError):
        raise source.damaged("JSON") from None


def _from_table(table: Table) -> Columns:
    width = len(table.header)
    rows: list[tuple[str, ...]] = []
    for chunk in table.chunks(range(width), as_text=True):
        _check_size((len(rows) + chunk.height) * width, table.file)
        texts = ([cells.clean(cell or "") for cell in as_text(chunk.columns[at])] for at in range(width))
        rows += zip(*texts, strict=True)
    header = tuple(table.header[:width])
    rows = [row for row in rows if "".join(row).strip("`") and row != header]  # or a fence, if pasted
    return {name: [row[at] for row in rows] for at, name in enumerate(header) if name}


def _from_tree(tree: Any, name: str) -> Columns:
    """Returns the columns of a mapping, a frame or a list of records, also inside a Trainer or History."""
    first_epoch = _first_epoch(tree)
    tree = _unwrapped(tree)
    if isinstance(tree, list | tuple) and tree and all(_is_stage(_unwrapped(stage)) for stage in tree):
        return _concatenate_stages([_from_tree(stage, name) for stage in tree])
    if hasattr(tree, "columns"):
        # pandas has only NaN for an empty cell.
        tree = {key: [None if v != v else v for v in tree[key].to_list()] for key in tree.columns}
    if isinstance(tree, list | tuple) and all(isinstance(record, Mapping) for record in tree):
        keys = dict.fromkeys(key for record in tree for key in record)
        _check_size(len(keys) * len(tree), name)
        tree = {key: [record.get(key) for record in tree] for key in keys}
    if not isinstance(tree, Mapping):
        raise InputError("training.errors.not_a_table", file=name)
    lists = {}
    for key, column in tree.items():
        values = column.tolist() if hasattr(column, "tolist") else column
        if isinstance(values, list | tuple | Mapping):
            lists[cells.clean(str(key))] = list(values.values() if isinstance(values, Mapping) else values)
    height = max(map(len, lists.values()), default=0)
    _check_size(height * len(lists), name)
    if 0 < len(lists.get("val_loss", ())) < height:
        lists |= _at_validated_epochs(lists, range(first_epoch, first_epoch + height), name)
    if any(0 < len(values) < height for key, values in lists.items() if "loss" in key or "mean_test" in key):
        lengths = [f"{key}: {len(values)}" for key, values in lists.items()]
        raise InputError("reading.errors.column_lengths", file=name, lengths=lengths)
    if first_epoch > 1:  # capitalised, since Keras's own `epoch` counts from 0
        lists["Epoch"] = list(range(first_epoch, first_epoch + height))
    return {key: list(map(_text, values)) for key, values in lists.items() if len(values) == height}


def _first_epoch(tree: Any) -> int:
    """Returns the first epoch, counted from 1. Only Keras's History tells of a later one."""
    epochs = getattr(tree, "epoch", None)
    return epochs[0] + 1 if isinstance(epochs, list) and epochs else 1


def _at_validated_epochs(lists: Mapping[str, list[Any]], epochs: range, name: str) -> dict[str, list[Any]]:
    """Returns the validation columns with a cell for every epoch.

    With `validation_freq=k`, Keras keeps a value for every k-th epoch only, and does not record k.
    """
    count = len(lists["val_loss"])
    frequencies = [k for k in range(2, epochs.stop) if epochs[-1] // k - (epochs[0] - 1) // k == count]
    if count == 1 or len(frequencies) != 1:
        raise InputError("history.errors.validated_when", file=name, epochs=len(epochs), count=count)
    validated = [epoch for epoch in epochs if epoch % frequencies[0] == 0]
    return {
        key: list(map(dict(zip(validated, values, strict=True)).get, epochs))
        for key, values in lists.items()
        if key.startswith("val_") and len(values) == count
    }


def _unwrapped(tree: Any) -> Any:
    """Returns the log inside a Trainer, a History or a fitted search."""
    for key in ("state", "log_history", "history", "cv_results_"):
        tree = tree.get(key, tree) if isinstance(tree, Mapping) else getattr(tree, key, tree)
    return tree


def _is_stage(tree: Any) -> bool:
    """Returns whether it is the history of one call of `fit`."""
    return isinstance(tree, Mapping) and isinstance(tree.get("loss"), list)


def _concatenate_stages(stages: Sequence[Columns]) -> Columns:
    """Joins the logs of several calls of `fit`, such as training and fine-tuning."""
    stages = [stage | {"epoch": [str(at + 1) for at in range(len(stage["loss"]))]} for stage in stages]
    names = dict.fromkeys(name for stage in stages for name in stage)
    return {
        name: [cell for stage in stages for cell in stage.get(name, [""] * len(stage["loss"]))]
        for name in names
    }


def _text(value: Any) -> str:
    value = value.tolist() if hasattr(value, "tolist") else value
    return "" if value is None else cells.clean(str(value))


def _check_size(size: int, name: str) -> None:
    if size > MOST_CELLS:
        raise InputError("training.errors.too_large", file=name, limit=MOST_CELLS)
