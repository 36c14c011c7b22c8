"""From multilabel columns to `ClassificationData`."""

from collections.abc import Iterable, Sequence
from itertools import compress
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from reportgen.errors import InputError
from reportgen.frozen import Frozen
from reportgen.reading import cells, limits
from reportgen.reading.cells import some
from reportgen.reading.classes import naming
from reportgen.reading.log import Log
from reportgen.reading.readers import LoadedPlans
from reportgen.reading.values.columns import Coded
from reportgen.reading.values.data import ColumnRole
from reportgen.reading.values.rows import SharedColumns
from reportgen.settings.reading import ReadOptions
from reportgen.stats.arrays import Codes, Floats
from reportgen.tasks.classification.data import ClassificationData, Scores
from reportgen.tasks.classification.label_sets import LabelSets, united
from reportgen.tasks.classification.reader import label_names, scoring
from reportgen.tasks.classification.reader.class_scores import RawScores, raw_scores
from reportgen.tasks.classification.reader.label_names import LabelColumn, Labels
from reportgen.tasks.classification.roles.multilabel import TRUE_SIDE, are_spaced, label_items

ByLabel = dict[str, NDArray[Any]]


class _LabelRows(Frozen):
    """The truth or one model's predictions: each row's code in `sets`, whose labels are as written."""

    labels: list[str]
    sets: LabelSets
    codes: Codes
    listed: bool = False  # read from lists, so that a label may never occur

    @property
    def unnamed(self) -> bool:
        return all(label.startswith("#") for label in self.labels) and not self.listed

    def among(self, classes: Sequence[str]) -> tuple[LabelSets, Codes]:
        """Returns the sets with their labels numbered as these classes are, and each row's code."""
        place = {label: code for code, label in enumerate(classes)}
        return self.sets.renumbered(np.array([place[label] for label in self.labels], np.int32)), self.codes


def _of_flags(flags: ByLabel) -> _LabelRows:
    """Returns the rows' sets of labels, from a 0/1 column for each label."""
    return _LabelRows(list(flags), *LabelSets.from_flags(list(flags.values())))


def _label_rows(rows: SharedColumns, model: int) -> _LabelRows | None:
    """Returns the truth or a model's predictions, from lists or 0/1 columns; None if it has neither."""
    data = rows.loaded.data
    lists: Coded | None = data.get(ColumnRole("list", model))
    if lists is None:
        flags = {slot.name: column for slot, column in data.items() if slot[:2] == ("flag", model)}
        return _of_flags(flags) if flags else None
    spaced = are_spaced(
        {cell for slot, column in data.items() if slot.role == "list" for cell in column.values}
    )
    items = [[] if cell in cells.MISSING else label_items(cell, spaced=spaced) for cell in lists.values]
    are_bits = len(set(map(len, items))) == 1 and all(set(row) <= {"0", "1"} for row in items)
    if are_bits and any(len(set(row)) < len(row) for row in items):  # flags, as in [0, 1, 1]
        sets, codes = LabelSets.from_flags(list(np.array(items).astype(np.int8).T))
        return _LabelRows([f"#{index}" for index in range(len(items[0]))], sets, codes[lists.codes])
    code_of: dict[str, int] = {}
    labels = np.array([code_of.setdefault(label, len(code_of)) for row in items for label in row], np.int32)
    if len(code_of) > limits.CLASSES:
        name = rows.dataset.column_name(ColumnRole("list", model))
        raise InputError(
            "reading.errors.many_classes", file=rows.dataset.file, column=name, limit=limits.CLASSES
        )
    owners = np.repeat(np.arange(len(items)), [len(row) for row in items])
    return _LabelRows(
        list(code_of), LabelSets.from_items(owners, labels, len(items)), lists.codes, listed=True
    )


def assemble(datasets: LoadedPlans, options: ReadOptions) -> list[ClassificationData]:
    """Returns the rows of every model of every data set, in order."""
    if options.positive is not None:
        raise InputError("reading.errors.multilabel_positive")
    if options.ignore:
        raise InputError("reading.errors.multilabel_ignore")
    loaded = [SharedColumns(dataset, dataset.complete(one)) for dataset, one, _ in datasets]
    models = [
        _model_rows(rows, index, model.name, options)
        for rows, (*_, listed) in zip(loaded, datasets, strict=True)
        for index, model in enumerate(listed)
    ]
    classes = Labels({}, naming.listed_labels(options), Log()).in_order(
        name for model in models for name in model.classes
    )
    return [_with_classes(model, classes) for model in models]


def _with_classes(model: ClassificationData, classes: list[str]) -> ClassificationData:
    """Returns the model with the labels added that only another model predicts."""
    if model.scores or model.sets is None or set(model.classes) == set(classes):
        return model
    truth, predicted = (
        _LabelRows(list(model.classes), model.sets, codes).among(classes)
        for codes in (model.truth, model.answers)
    )
    sets, (true, answers) = united([truth, predicted])
    return replace(model, classes=tuple(classes), truth=true, predicted=answers, sets=sets)


def _named_by_position(labels: list[str], order: Sequence[str], file: str, log: Log) -> list[str]:
    """Returns the labels of columns, of which unnamed ones take those of `order`."""
    if not labels or not all(label.startswith("#") for label in labels):
        return labels
    if len(labels) != len(order):
        raise InputError(
            "reading.errors.score_width", file=file, width=len(labels), count=len(order), labels=some(order)
        )
    if not all(map(str.isdigit, order)):
        log.note("label_order", labels=list(order[:20]))
    return list(order)


def _model_rows(rows: SharedColumns, index: int, name: str, options: ReadOptions) -> ClassificationData:
    """Returns one model's rows, with predictions made from its scores if need be."""
    sides, file = rows.sides, rows.dataset.file
    log = rows.log + Log()
    truth, pred = _label_rows(rows, TRUE_SIDE), _label_rows(rows, index)
    assert truth
    raw, scored = _score_columns(rows, index)
    classes, truth, pred, scored = _aligned(truth, pred, scored, file, options, log)
    scores, threshold = None, None
    if raw:
        scores = _scores([scored[label] for label in classes], scoring.kind_of(raw, options), log)
        threshold = _threshold(scores, file, options, log, predicted=pred is not None)
        if threshold is not None:
            pred = _of_flags(
                {label: scores.by_class[code] >= threshold for code, label in enumerate(classes)}
            )
    elif options.threshold is not None or pred is None:
        raise InputError("reading.errors.threshold_without_score", file=file)
    assert pred
    sets, (true, predicted) = united([truth.among(classes), pred.among(classes)])
    columns = {
        "truth": _column_names(rows, TRUE_SIDE),
        "pred": _column_names(rows, index) if threshold is None else (),
        "score": tuple(raw.names) if raw else (),
    }
    return ClassificationData(
        classes=tuple(classes),
        truth=true,
        predicted=predicted,
        scores=scores,
        sets=sets,
        name=name,
        source=rows.source(columns, threshold, rows.digest(as_texts(sets, true, classes), {}), log),
        findings=tuple(log.findings),
        **sides,
    )


def _column_names(rows: SharedColumns, model: int) -> tuple[str, ...]:
    slots = [slot for slot in rows.loaded.data if slot.role in ("flag", "list") and slot.model == model]
    return tuple(map(rows.dataset.column_name, slots))


def _score_columns(rows: SharedColumns, model: int) -> tuple[RawScores | None, ByLabel]:
    """Returns a model's scores as they were read, and by label. Unnamed ones are #0, #1 and so on."""
    slots = [slot for slot in rows.loaded.data if slot[:2] == ("score", model)]
    if not slots:
        return None, {}
    raw = raw_scores(rows, slots, (), asked=True)
    named = [slot.name for slot in slots] if len(slots) > 1 else [f"#{n}" for n in range(len(raw.arrays))]
    return raw, dict(zip(named, raw.arrays, strict=True))


def _aligned(
    truth: _LabelRows, pred: _LabelRows | None, scored: ByLabel, file: str, options: ReadOptions, log: Log
) -> tuple[list[str], _LabelRows, _LabelRows | None, ByLabel]:
    """Returns the classes, and the truth, predictions and scores under their names."""
    order = _column_order(truth, pred, list(scored), options)
    given = truth.labels, pred.labels if pred else [], list(scored)
    sides = [_named_by_position(labels, order, file, log) for labels in given]
    if not any(sides):
        raise InputError("reading.errors.empty", file=file)
    written = [LabelColumn(file, "", Coded(labels, np.arange(len(labels))), None) for labels in sides]
    settled = label_names.settle_labels(written[:1], written[1:], options)
    log.notes += settled.log.notes
    log.findings += settled.log.findings
    true, predicted, of_scores = ([settled.names[label] for label in labels] for labels in sides)
    classes = settled.in_order(dict.fromkeys([*true, *predicted, *of_scores]))
    # Where there is a column for each label, none may be missing.
    have_columns = not truth.listed, pred and not pred.listed, scored
    for labels in compress((true, predicted, of_scores), have_columns):
        if lacking := set(classes) - set(labels):
            raise InputError("reading.errors.labels_differ", file=file, labels=some(lacking))
    if true and predicted and set(true).isdisjoint(predicted):
        raise InputError(
            "reading.errors.no_shared_label", file=file, truth=some(true), predicted=some(predicted)
        )
    merged = _merged(of_scores, scored.values())
    return classes, replace(truth, labels=true), pred and replace(pred, labels=predicted), merged


def _threshold(scores: Scores, file: str, options: ReadOptions, log: Log, *, predicted: bool) -> float | None:
    """Returns where to cut the scores, or None if the file's own predictions stand."""
    threshold = scoring.checked_threshold(options, scores.kind)
    if threshold is None and not predicted:
        if scores.kind == "raw":
            raise InputError("reading.errors.need_threshold", file=file)
        threshold = scoring.HALF
    if threshold is not None:
        log.note("multilabel_replaced" if predicted else "multilabel_predicted", threshold=threshold)
    return threshold


def _column_order(
    truth: _LabelRows, pred: _LabelRows | None, scored: list[str], options: ReadOptions
) -> list[str]:
    """Returns the labels of unnamed columns: the truth's, or sorted as MultiLabelBinarizer has them."""
    listed = list(naming.listed_labels(options))
    if truth.unnamed:
        for labels in (pred.labels if pred and not pred.listed else [], scored):
            if labels and not labels[0].startswith("#"):
                return labels
        lists_names = len(listed) == len(truth.labels) and not all(map(str.isdigit, listed))
        return listed if lists_names else [label.removeprefix("#") for label in truth.labels]
    if not truth.listed:
        return truth.labels
    seen = {*truth.labels, *(pred.labels if pred and pred.listed else ()), *listed}
    return sorted(seen, key=int if all(map(cells.is_plain_integer, seen)) else None)


def _merged(names: Sequence[str], columns: Iterable[NDArray[Any]]) -> ByLabel:
    """Returns the columns by name. Of several with one name, each row takes the highest."""
    merged: ByLabel = {}
    for name, column in zip(names, columns, strict=True):
        merged[name] = np.maximum(merged[name], column) if name in merged else column
    return merged


def _scores(arrays: list[Floats], kind: str, log: Log) -> Scores:
    """Returns each label's scores, with logits as probabilities."""
    by_class = dict(enumerate(arrays))
    if kind == "logit":
        log.note("sigmoid")
        return Scores(
            "probability", {code: scoring.sigmoid(logit) for code, logit in by_class.items()}, by_class
        )
    if kind == "raw":
        log.note("raw_scores")
    return Scores("raw" if kind == "raw" else "probability", by_class)


def as_texts(sets: LabelSets, codes: Codes, classes: Sequence[str]) -> Coded:
    """Returns each row's labels as one value, for the fingerprint."""
    order = sorted(range(len(classes)), key=lambda code: classes[code].casefold())
    names = [classes[code] for code in order]
    return Coded(sets.renumbered(np.argsort(order)).texts(names, cells.ITEM_SEPARATOR), codes)
