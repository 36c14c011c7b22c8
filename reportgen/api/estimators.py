"""`evaluate_model`: asks a model for its predictions, on a test set or fold by fold."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reportgen.api.calls import evaluate_given
from reportgen.api.given import COLUMN_ROLES, understood
from reportgen.api.keywords import errors_in_python
from reportgen.api.result import Result
from reportgen.errors import InputError, nearest

Array = NDArray[Any]


class _Answers(NamedTuple):
    predicted: Array | None
    scores: Array | dict[str, Array] | None = None  # by class, where the model names its classes
    score_kind: str | None = None


def evaluate_model(model: Any, X: Any, y: Any, cv: Any = None, **options: Any) -> Result[Any]:
    """Evaluates anything with `predict` on X and y. The options are those of `evaluate`.

    With `cv`, a number of folds or a scikit-learn splitter, a clone is fitted and tested on each fold.
    `by`, `weight` and the like take values, or the names of columns of X.
    """
    with errors_in_python(options.get("lang"), options.get("locales")):
        if not hasattr(model, "predict"):
            raise InputError("errors.model.no_predict", kind=type(model).__name__)
        if getattr(X, "shuffle", False) is True:
            raise InputError("errors.model.shuffled")
        named, crossed = _columns_named(X, options)
        options = {"name": _name(model), "task": _task(model)} | options | named
        if cv is None and hasattr(model, "cv_results_"):
            options.setdefault("search", model)
        given = understood(None, False, options)
        columns = given.columns
        if given.settings.reading.slices and "slice_by" not in columns:
            columns = columns | {"inputs": _as_columns(X)}
        if cv is None:
            answers = _answers(model, X, y)
        else:
            y, answers, columns = _cross_validated(model, X, y, cv, columns)
        reading = given.settings.reading
        settings = given.settings.changed(
            score_kind=reading.score_kind or answers.score_kind, by=crossed or reading.by
        )
        return evaluate_given(
            y, answers.predicted, answers.scores, replace(given, settings=settings, columns=columns)
        )


def _as_columns(X: Any) -> Any:
    shape = getattr(X, "shape", (0,) if isinstance(X, list | tuple) else ())
    if not 0 < len(shape) <= 2 or hasattr(X, "toarray"):
        raise InputError("slices.errors.no_columns")
    return X


def _final(model: Any) -> Any:
    """The estimator inside a search or at the end of a pipeline."""
    if hasattr(model, "cv_results_") or hasattr(model, "refit"):
        return _final(getattr(model, "best_estimator_", getattr(model, "estimator", None)))
    return _final(model.steps[-1][1]) if isinstance(getattr(model, "steps", None), list) else model


def _name(model: Any) -> str:
    return type(_final(model)).__name__


def _task(model: Any) -> str | None:
    tags = model.__sklearn_tags__() if hasattr(model, "__sklearn_tags__") else None
    kind = getattr(tags, "estimator_type", None) or getattr(model, "_estimator_type", "")
    return {"regressor": "regression", "classifier": "classification"}.get(str(kind))


def _columns_named(X: Any, options: Mapping[str, Any]) -> tuple[dict[str, Any], tuple[str, ...]]:
    """The values of the columns of X that options name, and the entries of `by`, which may cross them."""
    known = {str(name): name for name in getattr(X, "columns", ())}

    def column(name: str, role: str) -> Any:
        if name not in known:
            code = "no_column" if known else "no_names"
            raise InputError(
                f"errors.model.{code}", name=name, role=role, nearest=nearest(name, known or [""])
            )
        return X[known[name]]

    found = {
        role: column(options[role], role)
        for role in COLUMN_ROLES
        if role != "by" and isinstance(options.get(role), str)
    }
    for role in ("slice_by", "carry"):
        listed = options.get(role)
        if isinstance(listed, list | tuple) and len(listed) <= len(known):
            found[role] = {name: column(name, role) for name in listed}
    by = options.get("by")
    entries = [by] if isinstance(by, str) else by if isinstance(by, list | tuple) else []
    one_for_each_row = len(entries) > 1 and (len(entries),) == getattr(X, "shape", (len(entries),))[:1]
    if not entries or one_for_each_row or not all(isinstance(entry, str) for entry in entries):
        return found, ()
    names = [part.strip() for entry in entries for part in ([entry] if entry in known else entry.split(","))]
    return found | {"by": {name: column(name, "by") for name in names}}, tuple(entries)


def _answers(model: Any, X: Any, y: Any) -> _Answers:
    output = model.predict(X)
    predicted = np.asarray(getattr(output, "predictions", output))
    if hasattr(model, "predict_proba"):
        return _Answers(predicted, _by_class(model, model.predict_proba(X)))
    if hasattr(model, "decision_function") and not _is_one_against_one(model):
        return _Answers(predicted, _by_class(model, model.decision_function(X)), "raw")
    if predicted.ndim == 2 and predicted.shape[1] == 1:
        predicted = predicted[:, 0]
    if _task(model) or predicted.dtype.kind != "f" or not _are_scores(predicted, np.asarray(y)):
        return _Answers(predicted)
    return _Answers(None, predicted, "logit" if predicted.min() < 0 or predicted.max() > 1 else None)


def _are_scores(output: Array, truth: Array) -> bool:
    """A network's `predict` gives a score for each class, or for the second of two, or a quantity."""
    values = set(truth.ravel().tolist())
    if not output.size or any(isinstance(value, float) and not value.is_integer() for value in values):
        return False
    if output.ndim == 2:
        return truth.shape != output.shape or values <= {0, 1}
    return len(values) <= 2 and not set(output.tolist()) <= values


def _is_one_against_one(model: Any) -> bool:
    """Then the columns are pairs of classes, and say nothing of a single class."""
    return getattr(_final(model), "decision_function_shape", "") == "ovo" and len(model.classes_) > 2


def _by_class(model: Any, output: Any) -> Array | dict[str, Array]:
    if isinstance(output, list) and np.ndim(output[0]) == 2:  # one array for each label of a multilabel model
        return np.column_stack([own[:, -1] for own in output])
    scores, classes = np.asarray(output), list(getattr(model, "classes_", ()))
    if scores.ndim == 1 and len(classes) == 2:
        scores = np.column_stack([-scores / 2, scores / 2])  # ranked by their difference, the model's own
    if scores.ndim != 2 or scores.shape[1] != len(classes):
        return scores
    return {str(label): scores[:, at] for at, label in enumerate(classes)}


def _cross_validated(
    model: Any, X: Any, y: Any, cv: Any, columns: Mapping[str, Any]
) -> tuple[Any, _Answers, dict[str, Any]]:
    """The truth, the answers and the other columns of each fold's test rows, one fold after another."""
    try:
        from sklearn.base import clone
        from sklearn.utils import _safe_indexing as rows_of
    except ImportError:
        raise InputError("errors.model.needs_sklearn") from None
    if not hasattr(model, "get_params"):
        raise InputError("errors.model.no_clone", kind=type(model).__name__)
    if "fold" in columns:
        raise InputError("errors.model.two_folds")
    tests, answers = [], []
    for train, test in _splits(model, X, y, cv, columns.get("cluster")):
        fitted = clone(model)
        fitted.fit(rows_of(X, train), rows_of(y, train))
        tests.append(np.arange(len(y))[test])
        answers.append(_answers(fitted, rows_of(X, test), y))
    order = np.concatenate(tests)

    def taken(values: Any) -> Any:
        if isinstance(values, Mapping):
            return {name: taken(own) for name, own in values.items()}
        if len(values) != len(y):
            raise InputError("errors.model.lengths", found=len(values), rows=len(y))
        return rows_of(values, order)

    found = {role: taken(values) for role, values in columns.items()}
    found["fold"] = np.repeat(np.arange(1, len(tests) + 1), list(map(len, tests)))
    if len(np.unique(order)) < len(order):  # so that a row tested twice does not count as two
        found.setdefault("id", order)
    return taken(y), _joined(answers), found


def _splits(model: Any, X: Any, y: Any, cv: Any, clusters: Any) -> Iterator[tuple[Array, Array]]:
    """A number gives the folds of `cross_val_score`, but never parts the rows of one cluster."""
    from sklearn import model_selection as selection

    classifies = _task(model) == "classification" and np.ndim(y) == 1
    try:
        if isinstance(cv, int) and clusters is not None:
            cv = (selection.StratifiedGroupKFold if classifies else selection.GroupKFold)(cv)
        return iter(list(selection.check_cv(cv, y, classifier=classifies).split(X, y, clusters)))
    except ValueError as error:
        raise InputError("errors.model.bad_cv", detail=str(error)) from None


def _joined(folds: list[_Answers]) -> _Answers:
    first = folds[0]
    predicted = (
        None if first.predicted is None else np.concatenate([np.asarray(own.predicted) for own in folds])
    )
    if not isinstance(first.scores, dict):
        scores = None if first.scores is None else np.concatenate([np.asarray(own.scores) for own in folds])
        return _Answers(predicted, scores, first.score_kind)
    parts: list[Any] = [own.scores for own in folds]
    classes = list(dict.fromkeys(label for part in parts for label in part))
    # A class that a fold never saw has a probability of 0, but no raw score at all.
    if first.score_kind and any(len(part) < len(classes) for part in parts):
        return _Answers(predicted)
    by_class = {
        label: np.concatenate([part.get(label, np.zeros_like(next(iter(part.values())))) for part in parts])
        for label in classes
    }
    return _Answers(predicted, by_class, first.score_kind)
