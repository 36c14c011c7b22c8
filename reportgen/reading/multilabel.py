"""Multilabel data: a 0/1 column per label, or a list of labels in a cell."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reportgen.errors import InputError
from reportgen.options import Options
from reportgen.predictions import Floats, Predictions, Scores
from reportgen.reading import cells, labels, limits, names, scoring
from reportgen.reading.assemble import Rows
from reportgen.reading.columns import Coded
from reportgen.reading.dataset import Dataset, Part
from reportgen.reading.labels import LabelColumn, Labels, some
from reportgen.reading.load import Slot, Want
from reportgen.reading.log import Log
from reportgen.reading.roles import Model, is_index
from reportgen.reading.score_columns import single
from reportgen.reading.table import Table

Flags = NDArray[np.int8]
Parts = tuple[Part, Part | None, list[Model]]
ByLabel = dict[str, int]  # label -> column; the label of a lone column of lists is ""
_TRUTH = -1  # stands where a slot names its model
_CUT = re.compile(r"[\s_.:=(-]+")
_ITEM = re.compile(r"""'([^']*)'|"([^"]*)\"""")


def is_label_lists(data: Any) -> bool:
    """Whether nested lists hold each row's labels, as opposed to a 0/1 flag or a score for each label."""
    if not isinstance(data, list | tuple) or not all(
        isinstance(row, list | tuple | set | frozenset) for row in data
    ):
        return False
    flags = all(
        isinstance(item, float | np.floating) or item in (0, 1) for row in data[:1000] for item in row
    )
    return (
        len(set(map(len, data))) > 1 or not flags or any(isinstance(row, set | frozenset) for row in data[:1])
    )


def find_parts(table: Table, truth_table: Table | None, options: Options, *, compare: bool) -> Parts:
    if len(options.pred) > 1 and not compare:
        raise InputError("reading.errors.several_models", file=table.file, models=list(options.pred))
    found = _by_role(table, options)
    holder = truth_table or table
    if options.truth is not None:
        truth = {"": holder.require(options.truth, "truth")}
    elif truth_table:
        of_truth = _by_role(truth_table, options)
        truth = of_truth["truth"] or of_truth["weak"] or of_truth[""]
    else:
        wanted = found["pred"] or found["score"]
        truth = (
            found["truth"]
            or found["weak"]
            or {label: column for label, column in found[""].items() if label in wanted}
        )
    scores = _labelled(table, [table.require(name, "score") for name in options.score]) or found["score"]
    preds = [{"": table.require(name, "pred")} for name in options.pred] or [found["pred"]]
    if truth_table and not (preds[0] or scores):
        preds = [found["weak"] or found["truth"] or found[""]]
    if not scores and any(
        table.is_continuous(column) or _is_scores(table, column) for column in preds[0].values()
    ):
        preds, scores = [{}], preds[0]
    if not truth or not (preds[0] or scores):
        raise InputError("reading.errors.no_multilabel", file=holder.file, columns=holder.described())
    truth_wants = _wants(holder, truth, _TRUTH)
    wants = {} if truth_table else truth_wants
    for index, pred in enumerate(preds):
        wants |= _wants(table, pred, index) | (_score_wants(table, scores, index) if len(preds) == 1 else {})
    models = [Model(table.name(pred[""]) if len(preds) > 1 else "", None, None) for pred in preds]
    return Part(table, wants), truth_table and Part(truth_table, truth_wants), models


def parts_of_columns(
    table: Table, truth: list[int], models: Mapping[str, tuple[list[int], list[int]]]
) -> Parts:
    """For data in memory, whose roles are known."""
    wants = _wants(table, _labelled(table, truth), _TRUTH)
    for index, (pred, scores) in enumerate(models.values()):
        wants |= _wants(table, _labelled(table, pred), index) | _score_wants(
            table, _labelled(table, scores), index
        )
    return Part(table, wants), None, [Model(name, None, None) for name in models]


def _is_scores(table: Table, column: int) -> bool:
    return table.is_vector(column) and any(map(cells.is_fractional, _items(table.values(column)[0])))


def _split(name: str) -> tuple[str, str]:
    """`true_cat`, `cat_pred` and `prob(cat)` as a role and a label."""
    kinds = ("truth", "pred", "score", "weak", "filler", "class_prefix")
    cuts = list(_CUT.finditer(name[:200]))
    readings = [(name[: cut.start()], name[cut.end() :]) for cut in reversed(cuts)]
    for heading, label in [
        (name, ""),
        *readings,
        *((name[cut.end() :], name[: cut.start()]) for cut in cuts),
    ]:
        role = "score" if names.consists_of(heading, "class_prefix") else names.parse(heading).role
        if role and names.consists_of(heading, *kinds):
            return role, label.removesuffix(")") if "(" not in label else label
    return "", name


def _labelled(table: Table, columns: Sequence[int]) -> ByLabel:
    """Unnamed columns are labelled by position."""
    if len(columns) == 1:
        return {"": columns[0]}
    found = {
        (_split(table.header[column])[1] or table.header[column] or f"#{position}"): column
        for position, column in enumerate(columns)
    }
    if len(found) < len(columns):
        raise InputError("reading.errors.same_column", file=table.file, column=table.name(columns[-1]))
    return found


def _by_role(table: Table, options: Options) -> dict[str, ByLabel]:
    sides = [options.id, options.count, options.weight, options.fold, options.cluster]
    taken = {
        table.find(name)
        for name in [*sides, *(part for entry in options.by for part in entry.split(","))]
        if name
    }
    by_role = defaultdict(list)
    for column, name in enumerate(table.header):
        if column not in taken and not is_index(table, column):
            by_role[_split(name)[0]].append(column)
    found: dict[str, ByLabel] = defaultdict(dict)
    for role, columns in by_role.items():
        # Among a column per label, text and other numbers are not labels.
        per_label = [column for column in columns if _is_per_label(table, column)]
        if len(per_label) > 1 or len(columns) == 1:
            found[role] = _labelled(table, per_label if len(per_label) > 1 else columns)
    return found


def _is_per_label(table: Table, column: int) -> bool:
    values = [cells.canonical(value).casefold() for value in table.values(column)]
    return table.is_continuous(column) or 0 < len(values) <= 1.1 * sum(
        value in ("0", "1", "true", "false") for value in values
    )


def _wants(table: Table, columns: ByLabel, model: int) -> dict[Slot, Want]:
    if "" in columns:
        return {Slot("list", model): Want(columns[""], "category")}
    return {Slot("flag", model, label): Want(column, "number") for label, column in columns.items()}


def _score_wants(table: Table, columns: ByLabel, model: int) -> dict[Slot, Want]:
    if "" in columns:
        width = single(table, columns[""]).width
        return {Slot("score", model): Want(columns[""], "vector", width)} if width else {}
    return {Slot("score", model, label): Want(column, "number") for label, column in columns.items()}


def _items(cell: str) -> list[str]:
    """The labels in `a,b`, `a;b`, `a|b`, `['a', 'b']` or `[1 3]`."""
    if cells.ITEM_SEPARATOR in cell:
        found = cell.split(cells.ITEM_SEPARATOR)
    elif inside := re.fullmatch(r"(?:set|array|tensor)?\(?[\[({](.*?)[\])}]\)?", cell):
        quoted = [single or double for single, double in _ITEM.findall(inside[1])]
        found = quoted or re.split(r"[,;|]" if re.search(r"[,;|]|[^\W\d]", inside[1]) else " ", inside[1])
    else:
        found = re.split(" " if re.fullmatch(r"[0-9 ]+", cell) else r"[,;|]", cell)
    return [
        labels.spelled(item.rstrip(".") if cells.number(item) is not None else item)
        for item in found
        if item.strip()
    ]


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
    items = [[] if cell in cells.MISSING else _items(cell) for cell in lists.values]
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


def assemble(datasets: Sequence[tuple[Dataset, list[Model]]], options: Options) -> list[Predictions]:
    if options.positive is not None:
        raise InputError("reading.errors.multilabel_positive")
    loaded = [Rows(dataset, dataset.load()) for dataset, _ in datasets]
    models = [
        _predictions(rows, index, model.name, options)
        for rows, (_, listed) in zip(loaded, datasets, strict=True)
        for index, model in enumerate(listed)
    ]
    classes = Labels({}, labels.listed_labels(options), Log()).in_order(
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


def _predictions(rows: Rows, index: int, name: str, options: Options) -> Predictions:
    sides, file, height = rows.sides, rows.dataset.file, rows.loaded.height
    log = rows.log + Log()
    truth, pred = _side(rows, _TRUTH), _side(rows, index)
    assert truth
    slots = [slot for slot in rows.loaded.data if slot[:2] == ("score", index)]
    raw = rows.raw_scores(slots, (), asked=True) if slots else None
    scored = (
        dict(
            zip(
                [slot.name for slot in slots]
                if len(slots) > 1
                else (f"#{n}" for n in range(len(raw.arrays))),
                raw.arrays,
                strict=True,
            )
        )
        if raw
        else {}
    )
    order = _order(truth, pred, list(scored), options)
    true, predicted, scored = (
        _named(found, order, file, log) for found in (truth.flags, pred.flags if pred else {}, scored)
    )
    if not true and not predicted:
        raise InputError("reading.errors.empty", file=file)
    written = [
        LabelColumn(file, "", Coded(list(found), np.arange(len(found))), None)
        for found in (true, predicted, scored)
    ]
    settled = labels.settle(written[:1], written[1:], options)
    log += settled.log
    true, predicted, scored = (_merged(found, settled) for found in (true, predicted, scored))
    classes = settled.in_order([*true, *predicted, *scored])
    for found, complete in ((true, not truth.listed), (predicted, pred and not pred.listed), (scored, raw)):
        if complete and len(found) < len(classes):
            raise InputError(
                "reading.errors.labels_differ", file=file, labels=some(set(classes) - set(found))
            )
    if true and predicted and not true.keys() & predicted.keys():
        raise InputError(
            "reading.errors.no_shared_label", file=file, truth=some(true), predicted=some(predicted)
        )
    scores, threshold = None, None
    if raw:
        scores = _scores([scored[label] for label in classes], scoring.kind_of(raw, options), log)
        threshold = scoring.checked_threshold(options, scores.kind)
        if threshold is None and pred is None:
            if scores.kind == "raw":
                raise InputError("reading.errors.need_threshold", file=file)
            threshold = scoring.HALF
        if threshold is not None:
            log.note("multilabel_replaced" if pred else "multilabel_predicted", threshold=threshold)
            predicted = {label: scores.by_class[code] >= threshold for code, label in enumerate(classes)}
    elif options.threshold is not None or pred is None:
        raise InputError("reading.errors.threshold_without_score", file=file)
    columns = {
        role: tuple(
            rows.dataset.column_name(slot)
            for slot in rows.loaded.data
            if slot.role in kinds and slot.model == model
        )
        for role, kinds, model in (
            ("truth", ("flag", "list"), _TRUTH),
            ("pred", ("flag", "list") * (threshold is None), index),
            ("score", ("score",), index),
        )
    }
    return Predictions(
        classes=tuple(classes),
        truth=_matrix(true, classes, height),
        predicted=_matrix(predicted, classes, height),
        scores=scores,
        multilabel=True,
        name=name,
        source=rows.source(columns, threshold, rows.digest(_label_sets(true, height), {}), log),
        findings=tuple(log.findings),
        **sides,
    )


def _order(truth: _Side, pred: _Side | None, scored: list[str], options: Options) -> list[str]:
    """The labels of unnamed columns: the truth's columns, or sorted as MultiLabelBinarizer has them."""
    listed = list(labels.listed_labels(options))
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


def _label_sets(truth: Mapping[str, NDArray[Any]], height: int) -> Coded:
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
