"""Whether classifiers answer the same question about the same rows."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from reportgen.errors import InputError
from reportgen.stats.arrays import Codes
from reportgen.tasks.classification.data import ClassificationData
from reportgen.tasks.classification.results.evaluation import Classification
from reportgen.tasks.classification.scores.ranking import is_class


def reconciled(
    models: Sequence[ClassificationData | Classification],
) -> list[ClassificationData | Classification]:
    """Returns the models with one positive class, and with macro averages over the same classes."""
    return _averaged_alike(_with_one_positive(models))


def _averaged_alike(
    models: list[ClassificationData | Classification],
) -> list[ClassificationData | Classification]:
    """Returns the models set to average over true classes only, if they predict different false ones.

    A class that is never true adds a 0 to macro averages, and must do so for all or none.
    """

    def never_true(model: ClassificationData | Classification) -> frozenset[str] | None:
        if isinstance(model, Classification):
            extra = (label for label, counts in model.per_class.items() if counts.fp and not counts.support)
            return frozenset(() if model.true_classes_only else extra) if model.has_labels else None
        if model.predicted is None:
            return None
        rows = model.samples.column.codes == model.samples.headline if model.samples else slice(None)
        size = len(model.classes)
        true, given = (
            np.bincount(codes[rows], minlength=size)[:size] > 0 for codes in (model.truth, model.predicted)
        )
        return frozenset(model.classes[code] for code in np.flatnonzero(given & ~true))

    if models[0].multilabel or len(set(map(never_true, models)) - {None}) < 2:
        return models
    return [
        model if isinstance(model, Classification) else replace(model, true_classes_only=True)
        for model in models
    ]


def _with_one_positive(
    models: Sequence[ClassificationData | Classification],
) -> list[ClassificationData | Classification]:
    """Returns the models with one positive class, so that F1 means one thing. Raises if they name two."""
    if len({model.multilabel for model in models}) > 1:
        raise InputError("compare.errors.mixed_multilabel")
    labels = {
        model.positive if isinstance(model, Classification) else model.classes[model.positive]
        for model in models
        if model.positive is not None
    }
    if len(labels) > 1:
        raise InputError("compare.errors.positives", labels=sorted(labels))

    def agreed(model: ClassificationData | Classification) -> ClassificationData | Classification:
        if isinstance(model, Classification) or model.positive is not None or not labels & set(model.classes):
            return model
        return replace(model, positive=model.classes.index(min(labels)))

    return list(map(agreed, models))


def same_truth(one: ClassificationData, other: ClassificationData) -> bool:
    """Whether every row has the same true class by name; codes shift if one model predicts more classes."""
    if one.truth.shape != other.truth.shape:
        return False
    if one.classes == other.classes and not one.sets:
        return np.array_equal(one.truth, other.truth)
    codes = {label: code for code, label in enumerate(other.classes)}
    as_other = np.array([codes.get(label, len(codes)) for label in one.classes])
    if one.sets and other.sets:
        ours, theirs = one.sets.renumbered(as_other).items(one.truth), other.sets.items(other.truth)
        return all(map(np.array_equal, ours, theirs))
    return np.array_equal(as_other[one.truth], other.truth)


def truth_is_sorted(predictions: ClassificationData) -> bool:
    """Whether the rows are sorted by their truth, so that equal truth does not show equal rows."""
    if not predictions.multilabel:
        return _is_sorted(predictions.truth)
    return all(_is_sorted(is_class(predictions, code)) for code in range(len(predictions.classes)))


def _is_sorted(truth: Codes) -> bool:
    """Whether the class changes from row to row far less often than in shuffled data."""
    sizes = np.bincount(truth)
    changes, shuffled = np.count_nonzero(truth[1:] != truth[:-1]), len(truth) - sizes @ sizes / len(truth)
    return bool(changes < np.count_nonzero(sizes) or changes < shuffled / 2)
