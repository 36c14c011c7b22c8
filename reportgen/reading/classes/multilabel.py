"""From multilabel columns to `Predictions`."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reportgen.errors import InputError
from reportgen.predictions import Floats, Predictions, Scores
from reportgen.reading import cells, limits
from reportgen.reading.cells import some
from reportgen.reading.classes import naming, scoring
from reportgen.reading.classes.class_scores import RawScores, raw_scores
from reportgen.reading.classes.naming import LabelColumn, Labels
from reportgen.reading.log import Log
from reportgen.reading.roles.models import Model
from reportgen.reading.roles.multilabel_columns import TRUE_SIDE, are_spaced, label_items
from reportgen.reading.values.columns import Coded
from reportgen.reading.values.data import Loaded, Slot
from reportgen.reading.values.dataset import Dataset
from reportgen.reading.values.rows import Rows
from reportgen.settings.reading import ReadingOrder

Flags = NDArray[np.int8]
ByLabel = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class _Side:
    """The truth or one model's predictions: a 0/1 column for each label as it is written."""

    flags: dict[str, Flags]
    listed: bool  # read from lists, so that a label may never occur

    @property
    def unnamed(self) -> bool:
        return all(label.startswith("#") for label in self.flags) and not self.listed


def _side(rows: Rows, model: int) -> _Side | None:
    data = rows.loaded.data
    lists: Coded | None = data.get(Slot("list", model))
    if lists is None:
        flags = {slot.name: column for slot, column in data.items() if slot[:2] == ("flag", model)}
        return _Side(flags, listed=False) if flags else None
    spaced = are_spaced(
        {cell for slot, column in data.items() if slot.role == "list" for cell in column.values}
    )
    items = [[] if cell in cells.MISSING else label_items(cell, spaced=spaced) for cell in lists.values]
    if (
        len({len(row) for row in items}) == 1
        and all(set(row) <= {"0", "1"} for row in items)
        and any(len(set(row)) < len(row) for row in items)
    ):
        table = np.array(items).astype(np.int8)
        return _Side({f"#{index}": column[lists.codes] for index, column in enumerate(table.T)}, listed=False)
    holders = defaultdict(list)
    for code, row in enumerate(items):
        for label in row:
            holders[label].append(code)
    if len(holders) > limits.CLASSES or len(holders) * len(lists) > limits.MULTILABEL_CELLS:
        limit = min(limits.CLASSES, limits.MULTILABEL_CELLS // len(lists))
        raise InputError(
            "reading.errors.many_classes",
            file=rows.dataset.file,
            column=rows.dataset.column_name(Slot("list", model)),
            limit=limit,
        )
    return _Side(
        {
            label: np.isin(np.arange(len(items)), codes).view(np.int8)[lists.codes]
            for label, codes in holders.items()
        },
        listed=True,
    )


def assemble(
    datasets: Sequence[tuple[Dataset, Loaded, list[Model]]], options: ReadingOrder
) -> list[Predictions]:
    if options.positive is not None:
        raise InputError("reading.errors.multilabel_positive")
    if options.ignore:
        raise InputError("reading.errors.multilabel_ignore")
    loaded = [Rows(dataset, dataset.complete(one)) for dataset, one, _ in datasets]
    models = [
        _predictions(rows, index, model.name, options)
        for rows, (*_, listed) in zip(loaded, datasets, strict=True)
        for index, model in enumerate(listed)
    ]
    classes = Labels({}, naming.listed_labels(options), Log()).in_order(
        name for model in models for name in model.classes
    )
    return [_widened(model, classes) for model in models]


def _widened(model: Predictions, classes: list[str]) -> Predictions:
    """With empty columns for the labels that only another model predicts."""
    if model.scores or model.predicted is None or set(model.classes) == set(classes):
        return model
    truth, predicted = (
        _matrix(dict(zip(model.classes, flags.T, strict=True)), classes, len(flags))
        for flags in (model.truth, model.predicted)
    )
    return replace(model, classes=tuple(classes), truth=truth, predicted=predicted)


def _matrix(flags: Mapping[str, NDArray[Any]], classes: Sequence[str], height: int) -> Flags:
    matrix = np.zeros((height, len(classes)), dtype=np.int8, order="F")
    for index, name in enumerate(classes):
        matrix[:, index] = flags.get(name, 0)
    return matrix


def _named(columns: dict[str, Any], order: Sequence[str], file: str, log: Log) -> dict[str, Any]:
    """Unnamed columns take the labels in the order of the truth's."""
    if not columns or not all(label.startswith("#") for label in columns):
        return columns
    if len(columns) != len(order):
        raise InputError(
            "reading.errors.score_width", file=file, width=len(columns), count=len(order), labels=some(order)
        )
    if not all(map(str.isdigit, order)):
        log.note("label_order", labels=list(order[:20]))
    return dict(zip(order, columns.values(), strict=True))


def _predictions(rows: Rows, index: int, name: str, options: ReadingOrder) -> Predictions:
    sides, file, height = rows.sides, rows.dataset.file, rows.loaded.height
    log = rows.log + Log()
    truth, pred = _side(rows, TRUE_SIDE), _side(rows, index)
    assert truth
    raw, scored = _score_columns(rows, index)
    classes, true, predicted, scored = _aligned(truth, pred, scored, file, options, log)
    scores, threshold = None, None
    if raw:
        scores = _scores([scored[label] for label in classes], scoring.kind_of(raw, options), log)
        threshold = _threshold(scores, file, options, log, predicted=pred is not None)
        if threshold is not None:
            predicted = {label: scores.by_class[code] >= threshold for code, label in enumerate(classes)}
    elif options.threshold is not None or pred is None:
        raise InputError("reading.errors.threshold_without_score", file=file)
    columns = {
        "truth": _column_names(rows, TRUE_SIDE),
        "pred": _column_names(rows, index) if threshold is None else (),
        "score": tuple(raw.names) if raw else (),
    }
    return Predictions(
        classes=tuple(classes),
        truth=_matrix(true, classes, height),
        predicted=_matrix(predicted, classes, height),
        scores=scores,
        multilabel=True,
        name=name,
        source=rows.source(columns, threshold, rows.digest(label_sets(true, height), {}), log),
        findings=tuple(log.findings),
        **sides,
    )


def _column_names(rows: Rows, model: int) -> tuple[str, ...]:
    slots = [slot for slot in rows.loaded.data if slot.role in ("flag", "list") and slot.model == model]
    return tuple(map(rows.dataset.column_name, slots))


def _score_columns(rows: Rows, model: int) -> tuple[RawScores | None, ByLabel]:
    slots = [slot for slot in rows.loaded.data if slot[:2] == ("score", model)]
    if not slots:
        return None, {}
    raw = raw_scores(rows, slots, (), asked=True)
    named = [slot.name for slot in slots] if len(slots) > 1 else [f"#{n}" for n in range(len(raw.arrays))]
    return raw, dict(zip(named, raw.arrays, strict=True))


def _aligned(
    truth: _Side, pred: _Side | None, scored: ByLabel, file: str, options: ReadingOrder, log: Log
) -> tuple[list[str], ByLabel, ByLabel, ByLabel]:
    """The classes, and the truth, predictions and scores under their names."""
    order = _order(truth, pred, list(scored), options)
    sides = [_named(found, order, file, log) for found in (truth.flags, pred.flags if pred else {}, scored)]
    if not any(sides):
        raise InputError("reading.errors.empty", file=file)
    written = [LabelColumn(file, "", Coded(list(found), np.arange(len(found))), None) for found in sides]
    settled = naming.settle(written[:1], written[1:], options)
    log.notes += settled.log.notes
    log.findings += settled.log.findings
    true, predicted, scored = (_merged(found, settled) for found in sides)
    classes = settled.in_order([*true, *predicted, *scored])
    for found, complete in (
        (true, not truth.listed),
        (predicted, pred and not pred.listed),
        (scored, scored),
    ):
        if complete and (lacking := set(classes) - set(found)):
            raise InputError("reading.errors.labels_differ", file=file, labels=some(lacking))
    if true and predicted and not true.keys() & predicted.keys():
        raise InputError(
            "reading.errors.no_shared_label", file=file, truth=some(true), predicted=some(predicted)
        )
    return classes, true, predicted, scored


def _threshold(
    scores: Scores, file: str, options: ReadingOrder, log: Log, *, predicted: bool
) -> float | None:
    threshold = scoring.checked_threshold(options, scores.kind)
    if threshold is None and not predicted:
        if scores.kind == "raw":
            raise InputError("reading.errors.need_threshold", file=file)
        threshold = scoring.HALF
    if threshold is not None:
        log.note("multilabel_replaced" if predicted else "multilabel_predicted", threshold=threshold)
    return threshold


def _order(truth: _Side, pred: _Side | None, scored: list[str], options: ReadingOrder) -> list[str]:
    """The labels of unnamed columns: the truth's columns, or sorted as MultiLabelBinarizer has them."""
    listed = list(naming.listed_labels(options))
    if truth.unnamed:
        named = next(
            (
                found
                for found in (list(pred.flags) if pred and not pred.listed else [], scored)
                if found and found[0][0] != "#"
            ),
            None,
        )
        return named or (
            listed
            if len(listed) == len(truth.flags) and not all(map(str.isdigit, listed))
            else [label[1:] for label in truth.flags]
        )
    if not truth.listed:
        return list(truth.flags)
    seen = {*truth.flags, *(pred.flags if pred and pred.listed else ()), *listed}
    return sorted(seen, key=int if all(map(cells.is_plain_integer, seen)) else None)


def _merged(columns: Mapping[str, NDArray[Any]], settled: Labels) -> dict[str, NDArray[Any]]:
    merged: dict[str, NDArray[Any]] = {}
    for label, column in columns.items():
        name = settled.names[label]
        merged[name] = np.maximum(merged[name], column) if name in merged else column
    return merged


def _scores(arrays: list[Floats], kind: str, log: Log) -> Scores:
    by_class = dict(enumerate(arrays))
    if kind == "logit":
        log.note("sigmoid")
        return Scores(
            "probability", {code: scoring.sigmoid(logit) for code, logit in by_class.items()}, by_class
        )
    if kind == "raw":
        log.note("raw_scores")
    return Scores("raw" if kind == "raw" else "probability", by_class)


def label_sets(truth: Mapping[str, NDArray[Any]], height: int) -> Coded:
    """Each row's labels as one value, for the fingerprint."""
    held = sorted((name for name, flags in truth.items() if flags.any()), key=str.casefold)
    if not held:
        return Coded([""], np.zeros(height, dtype=np.int8))
    packed = np.ascontiguousarray(np.packbits(_matrix(truth, held, height), axis=1))
    sets, codes = np.unique(packed.view(f"V{packed.shape[1]}").ravel(), return_inverse=True)
    members = np.unpackbits(sets.view(np.uint8).reshape(len(sets), -1), axis=1)
    return Coded(
        [cells.ITEM_SEPARATOR.join(held[index] for index in np.flatnonzero(row)) for row in members], codes
    )
