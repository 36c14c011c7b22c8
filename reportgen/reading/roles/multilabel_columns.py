"""Which columns hold multilabel data: a 0/1 column per label, or a list of labels in a cell."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from reportgen.errors import InputError
from reportgen.reading import cells, names
from reportgen.reading.classes import naming
from reportgen.reading.formats import arrays
from reportgen.reading.formats.table import Kind, Table
from reportgen.reading.roles.models import Model
from reportgen.reading.roles.score_columns import single
from reportgen.reading.values.columns import flags
from reportgen.reading.values.data import (
    Part,
    Slot,
    Want,
)
from reportgen.reading.values.sample import Sample
from reportgen.settings.reading import ReadingOrder

Parts = tuple[Part, Part | None, list[Model]]
ByLabel = dict[str, int]  # label -> column; the label of a lone column of lists is ""
TRUE_SIDE = -1  # stands where a slot names its model
_CUT = re.compile(r"[\s_.:=(-]+")
_ITEM = re.compile(r"""'([^']*)'|"([^"]*)\"""")


def is_label_lists(data: Any) -> bool:
    """Whether nested lists hold each row's labels, as opposed to a 0/1 flag or a score for each label."""
    if not isinstance(data, list | tuple) or not all(
        isinstance(row, list | tuple | set | frozenset) for row in data
    ):
        return False
    numeric = all(
        isinstance(item, float | np.floating) or item in (0, 1) for row in data[:1000] for item in row
    )
    return (
        len(set(map(len, data))) > 1
        or not numeric
        or any(isinstance(row, set | frozenset) for row in data[:1])
    )


def find_parts(sample: Sample, truth_sample: Sample | None, options: ReadingOrder, *, compare: bool) -> Parts:
    if len(options.pred) > 1 and not compare:
        raise InputError("reading.errors.several_models", file=sample.file, models=list(options.pred))
    found = _by_role(sample, options)
    holder = truth_sample or sample
    if options.truth is not None:
        truth = {"": holder.table.require(options.truth, "truth")}
    elif truth_sample:
        of_truth = _by_role(truth_sample, options)
        truth = of_truth["truth"] or of_truth["weak"] or of_truth[""]
    else:
        wanted = found["pred"] or found["score"]
        truth = (
            found["truth"]
            or found["weak"]
            or {label: column for label, column in found[""].items() if label in wanted}
        )
    scores = (
        _labelled(sample, [sample.table.require(name, "score") for name in options.score]) or found["score"]
    )
    preds = [{"": sample.table.require(name, "pred")} for name in options.pred] or [found["pred"]]
    if truth_sample and not (preds[0] or scores):
        preds = [found["weak"] or found["truth"] or found[""]]
    if not scores and any(
        sample.is_continuous(column) or _is_scores(sample, column) for column in preds[0].values()
    ):
        preds, scores = [{}], preds[0]
    if not truth:
        raise InputError("reading.errors.no_multilabel", file=holder.file, columns=holder.table.described())
    truth_wants = _wants(holder, truth, TRUE_SIDE)
    wants = {} if truth_sample else truth_wants
    for index, pred in enumerate(preds):
        wants |= _wants(sample, pred, index) | (
            _score_wants(sample, scores, index) if len(preds) == 1 else {}
        )
    if not any(slot.model != TRUE_SIDE for slot in wants):
        raise InputError("reading.errors.no_multilabel", file=sample.file, columns=sample.table.described())
    models = [Model(sample.name(pred[""]) if len(preds) > 1 else "", None, None) for pred in preds]
    return Part(sample, wants), Part(truth_sample, truth_wants) if truth_sample else None, models


def parts_of_columns(
    sample: Sample, truth: list[int], models: Mapping[str, tuple[list[int], list[int]]]
) -> Parts:
    """For data in memory, whose roles are known."""
    wants = _wants(sample, _labelled(sample, truth), TRUE_SIDE)
    for index, (pred, scores) in enumerate(models.values()):
        wants |= _wants(sample, _labelled(sample, pred), index) | _score_wants(
            sample, _labelled(sample, scores), index
        )
    return Part(sample, wants), None, [Model(name, None, None) for name in models]


def from_one_hot(table: Table) -> Table:
    """A truth file with one 1 in each row of its 0/1 columns, as its keys and a column of classes."""
    sample = Sample(table)
    keys = [column for column in range(len(sample.header)) if sample.is_index(column)]
    hot = [column for column in range(len(sample.header)) if column not in keys]
    if len(hot) < 2 or not all(
        sample.is_flag(column) and _split(sample.header[column]) != ("truth", "") for column in hot
    ):
        return table
    kinds: dict[int, Kind] = dict.fromkeys([*keys, *hot], "key")
    chunks = [
        pl.DataFrame({str(column): series for column, series in chunk.columns.items()})
        for chunk in table.chunks(kinds)
    ]
    frame = pl.concat(chunks, how="vertical_relaxed").filter(~pl.all_horizontal(pl.all().is_null()))
    read = {
        label.removeprefix("#"): flags(frame[str(column)]) for label, column in _labelled(sample, hot).items()
    }
    classes = arrays.class_indices([(label, pl.Series(ones)) for label, (ones, _) in read.items()])
    if classes is None or any(unfit.any() for _, unfit in read.values()):
        return table
    kept = [(sample.header[column], frame[str(column)]) for column in keys]
    found = arrays.table_of(table.file, table.model, [*kept, ("truth", classes)])
    found.class_order = list(read) if table.header[hot[0]] else []
    return found


def _is_scores(sample: Sample, column: int) -> bool:
    return sample.width(column) > 0 and any(map(cells.is_fractional, label_items(sample.values(column)[0])))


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


def _labelled(sample: Sample, columns: Sequence[int]) -> ByLabel:
    """Unnamed columns are labelled by position."""
    if len(columns) == 1:
        return {"": columns[0]}
    found = {
        (_split(sample.header[column])[1] or sample.header[column] or f"#{position}"): column
        for position, column in enumerate(columns)
    }
    if len(found) < len(columns):
        raise InputError("reading.errors.same_column", file=sample.file, column=sample.name(columns[-1]))
    return found


def _by_role(sample: Sample, options: ReadingOrder) -> dict[str, ByLabel]:
    sides = [options.id, options.count, options.weight, options.fold, options.cluster]
    taken = {
        sample.table.find(name)
        for name in [*sides, *(part for entry in options.by for part in entry.split(","))]
        if name
    }
    by_role = defaultdict(list)
    for column, name in enumerate(sample.header):
        if column not in taken and not sample.is_index(column):
            by_role[_split(name)[0]].append(column)
    found: dict[str, ByLabel] = defaultdict(dict)
    for role, columns in by_role.items():
        # Among a column per label, text and other numbers are not labels.
        per_label = [column for column in columns if _is_per_label(sample, column)]
        if len(per_label) > 1 or len(columns) == 1:
            found[role] = _labelled(sample, per_label if len(per_label) > 1 else columns)
    return found


def _is_per_label(sample: Sample, column: int) -> bool:
    values = [cells.canonical(value).casefold() for value in sample.first(column)]
    return sample.is_continuous(column) or 0 < len(values) <= 1.1 * sum(
        value in ("0", "1", "true", "false") for value in values
    )


def _wants(sample: Sample, columns: ByLabel, model: int) -> dict[Slot, Want]:
    if "" in columns:
        return {Slot("list", model): Want(columns[""], "category")}
    return {Slot("flag", model, label): Want(column, "number") for label, column in columns.items()}


def _score_wants(sample: Sample, columns: ByLabel, model: int) -> dict[Slot, Want]:
    if "" in columns:
        width = single(sample, columns[""]).width
        return {Slot("score", model): Want(columns[""], "vector", width)} if width else {}
    return {Slot("score", model, label): Want(column, "number") for label, column in columns.items()}


def are_spaced(lists: Collection[str]) -> bool:
    """Whether spaces part the labels, as on Kaggle: nothing else does, and words recur in other company."""
    if any(re.search(rf"[,;|\[({{{cells.ITEM_SEPARATOR}]", cell) for cell in lists):
        return False
    words = [word for cell in lists for word in set(cell.split())]
    return len(set(words)) < len(words)


def label_items(cell: str, *, spaced: bool = False) -> list[str]:
    """The labels in `a,b`, `a;b`, `a|b`, `['a', 'b']` or `[1 3]`; if `spaced`, in `a b`."""
    if cells.ITEM_SEPARATOR in cell:
        found = cell.split(cells.ITEM_SEPARATOR)
    elif inside := re.fullmatch(r"(?:set|array|tensor)?\(?[\[({](.*?)[\])}]\)?", cell):
        quoted = [single or double for single, double in _ITEM.findall(inside[1])]
        found = quoted or re.split(r"[,;|]" if re.search(r"[,;|]|[^\W\d]", inside[1]) else " ", inside[1])
    else:
        found = re.split(" " if spaced or re.fullmatch(r"[0-9 ]+", cell) else r"[,;|]", cell)
    return [
        naming.spelled(item.rstrip(".") if cells.number(item) is not None else item)
        for item in found
        if item.strip()
    ]
