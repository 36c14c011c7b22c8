"""`evaluate_model`: asks a model for its predictions, on a test set or fold by fold."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple, Unpack, overload

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from reportgen.api import run
from reportgen.api.given import COLUMN_ROLES, parse_arguments
from reportgen.api.options import EvaluateOptions
from reportgen.api.result import Result
from reportgen.errors import InputError, nearest
from reportgen.language.messages import errors_in_python
from reportgen.tasks.classification.results.evaluation import Classification
from reportgen.tasks.regression.result import Regression

Array = NDArray[Any]
Scores = Array | dict[str, Array]  # by class, where the model names its classes
Splits = list[tuple[Array, Array]]  # the positions of each fold's training rows and test rows


class _Outputs(NamedTuple):
    """What a model gives for some rows."""

    predicted: Array | None
    scores: Scores | None = None
    score_kind: str | None = None


@overload
def evaluate_model(
    model: Any,
    X: Any,
    y: Any,
    cv: Any = None,
    *,
    task: Literal["regression"],
    **options: Unpack[EvaluateOptions],
) -> Result[Regression]: ...
@overload
def evaluate_model(
    model: Any,
    X: Any,
    y: Any,
    cv: Any = None,
    *,
    task: Literal["classification"],
    **options: Unpack[EvaluateOptions],
) -> Result[Classification]: ...
@overload
def evaluate_model(
    model: Any, X: Any, y: Any, cv: Any = None, *, task: str | None = None, **options: Unpack[EvaluateOptions]
) -> Result: ...
def evaluate_model(model: Any, X: Any, y: Any, cv: Any = None, **options: Any) -> Result[Any]:
    """Evaluates anything with `predict` on X and y. The options are those of `evaluate`.

    With `cv`, a number of folds or a scikit-learn splitter, a clone is fitted and tested on each fold.
    `by`, `weight` and the like take values, or the names of columns of X.
    """
    from reportgen.reading import read_data

    with errors_in_python(options.get("lang"), options.get("locales")):
        _check_model(model, X)
        defaults = {"name": type(_final_estimator(model)).__name__, "task": _task(model)}
        options = {name: value for name, value in options.items() if value is not None}
        if cv is None and _is_fitted_search(model):
            defaults["search"] = model
        by = _names_in_by(X, options.get("by"))
        given = parse_arguments(None, False, defaults | options | _named_columns(X, options, by))
        settings, columns = given.settings, dict(given.columns)
        if (settings.reading.slices or settings.reading.drift) and "slice_by" not in columns:
            columns["inputs"] = _as_table(X)
        _check_row_order(X if hasattr(X, "iloc") else y, {"y": y} | columns)
        run.check_settings(settings, ())
        training = run.read_training(settings, given.training)

        if cv is None:
            outputs, test_to_train = _predict(model, X, y), None
        else:
            splits = _splits(model, X, y, cv, columns)
            outputs = _predict_folds(model, X, y, splits)
            y, columns = _test_rows(y, columns, splits)
            test_to_train = sum(len(test) for _, test in splits) / sum(len(train) for train, _ in splits)

        settings = settings.changed(
            score_kind=settings.reading.score_kind or outputs.score_kind, by=by or settings.reading.by
        )
        rows = read_data(y, outputs.predicted, outputs.scores, settings.read_options, columns)
        rows = replace(rows, test_to_train=test_to_train)
        return run.evaluate_rows(rows, None, settings, training, keep_rows=True)


def _check_model(model: Any, X: Any) -> None:
    if not hasattr(model, "predict"):
        raise InputError("errors.model.no_predict", kind=type(model).__name__)
    if getattr(X, "shuffle", False) is True:
        raise InputError("errors.model.shuffled")


def _check_row_order(reference: Any, given: Mapping[str, Any]) -> None:
    """Refuses pandas data with the index of `reference` in another order, since it matches in two ways."""
    index = getattr(reference, "index", None)
    for name, values in given.items():
        other = getattr(values, "index", None)
        if isinstance(values, Mapping):
            _check_row_order(reference, values)
        elif _is_reordered(index, other):
            raise InputError("estimators.index_order", name=name)


def _is_reordered(index: Any, other: Any) -> bool:
    """Whether both are pandas indexes, with the same labels in another order."""
    if not (hasattr(index, "equals") and hasattr(other, "equals")) or len(index) != len(other):
        return False
    return not index.equals(other) and bool(index.isin(other).all() and other.isin(index).all())


def _as_table(X: Any) -> Any:
    """Returns X, or refuses it if it has no columns that can be searched for slices."""
    dimensions = 1 if isinstance(X, list | tuple) else len(getattr(X, "shape", ()))
    is_sparse = hasattr(X, "toarray")
    if dimensions not in (1, 2) or is_sparse:
        raise InputError("slices.errors.no_columns")
    return X


def _is_fitted_search(model: Any) -> bool:
    """Whether it is a fitted parameter search. `RFECV` and `RidgeCV` have `cv_results_`, but are none."""
    results = getattr(model, "cv_results_", None)
    return isinstance(results, Mapping) and "params" in results


def _final_estimator(model: Any) -> Any:
    """Returns the estimator inside a search or at the end of a pipeline."""
    if hasattr(model, "refit") and hasattr(model, "estimator"):
        return _final_estimator(getattr(model, "best_estimator_", model.estimator))
    if isinstance(getattr(model, "steps", None), list):
        return _final_estimator(model.steps[-1][1])
    return model


def _task(model: Any) -> str | None:
    """Returns "classification" or "regression", or None for a model that does not say which it is."""
    tags = model.__sklearn_tags__() if hasattr(model, "__sklearn_tags__") else None
    kind = getattr(tags, "estimator_type", None) or getattr(model, "_estimator_type", "")
    return {"regressor": "regression", "classifier": "classification"}.get(str(kind))


def _names_in_by(X: Any, by: Any) -> tuple[str, ...]:
    """Returns the entries of `by` if they name columns, as "age" or "age,sex" do; none if it holds values."""
    if isinstance(by, str):
        return (by,)
    if not isinstance(by, list | tuple) or not all(isinstance(entry, str) for entry in by):
        return ()
    row_count = X.shape[0] if hasattr(X, "shape") else len(by)
    return () if 1 < len(by) == row_count else tuple(by)


def _named_columns(X: Any, options: Mapping[str, Any], by: tuple[str, ...]) -> dict[str, Any]:
    """Returns the options that name columns of X, with those columns' values in place of the names."""
    labels = {str(label): label for label in getattr(X, "columns", ())}

    def column(name: str, role: str) -> Any:
        if name in labels:
            return X[labels[name]]
        if labels:
            raise InputError("errors.model.no_column", name=name, role=role, nearest=nearest(name, labels))
        raise InputError("errors.model.no_names", name=name, role=role)

    columns = {}
    for role in COLUMN_ROLES:
        value = options.get(role)
        if role == "by" and by:
            crossed = [[entry] if entry in labels else entry.split(",") for entry in by]
            columns[role] = {name.strip(): column(name.strip(), role) for names in crossed for name in names}
        elif isinstance(value, str):
            columns[role] = column(value, role)
        elif role in ("slice_by", "carry") and isinstance(value, list | tuple) and len(value) <= len(labels):
            columns[role] = {name: column(name, role) for name in value}
    return columns


def _predict(model: Any, X: Any, y: Any) -> _Outputs:
    """Returns the predictions, with scores from `predict_proba`, `decision_function` or `predict` itself."""
    output = model.predict(X)
    predicted = np.asarray(getattr(output, "predictions", output))
    if predicted.ndim == 2 and predicted.shape[1] == 1:
        predicted = predicted[:, 0]
    as_scores = _label_scores if predicted.ndim == 2 else _class_scores
    if hasattr(model, "predict_proba"):
        return _Outputs(predicted, as_scores(model, model.predict_proba(X)))
    if hasattr(model, "decision_function") and not _is_one_against_one(model):
        return _Outputs(predicted, as_scores(model, model.decision_function(X)), "raw")
    if _task(model) is None and _are_scores(predicted, np.asarray(y)):
        are_logits = predicted.min() < 0 or predicted.max() > 1
        return _Outputs(None, predicted, "logit" if are_logits else None)
    return _Outputs(predicted)


def _are_scores(output: Array, truth: Array) -> bool:
    """Whether a network's output is scores of classes, as opposed to labels or quantities."""
    if output.dtype.kind != "f" or not output.size:
        return False
    values = set(truth.ravel().tolist())
    if any(isinstance(value, float) and not value.is_integer() for value in values):
        return False
    if output.ndim == 2:
        return truth.shape != output.shape or values <= {0, 1}
    return len(values) <= 2 and not set(output.tolist()) <= values


def _is_one_against_one(model: Any) -> bool:
    """Whether the columns of its `decision_function` are pairs of classes, and so no class's score."""
    shape = getattr(_final_estimator(model), "decision_function_shape", "")
    return shape == "ovo" and len(model.classes_) > 2


def _class_scores(model: Any, output: Any) -> Scores:
    """Returns each class's scores by its name, or the bare array if the model does not name its columns."""
    scores, classes = np.asarray(output), list(getattr(model, "classes_", ()))
    if scores.ndim == 1 and len(classes) == 2:
        scores = np.column_stack([-scores / 2, scores / 2])  # their difference is the model's score
    if scores.ndim != 2 or scores.shape[1] != len(classes):
        return scores
    return {str(label): column for label, column in zip(classes, scores.T, strict=True)}


def _label_scores(model: Any, output: Any) -> Scores:
    """Returns a column for each label of a multilabel model: the score that the label applies."""
    if not isinstance(output, list) or np.ndim(output[0]) != 2:
        return np.asarray(output)
    # One array for each label, with a column for each of its values that was seen in training.
    columns = []
    for index, probabilities in enumerate(output):
        never_applied = probabilities.shape[1] == 1 and model.classes_[index][0] != 1
        columns.append(np.zeros(len(probabilities)) if never_applied else probabilities[:, -1])
    return np.column_stack(columns)


def _splits(model: Any, X: Any, y: Any, cv: Any, columns: Mapping[str, Any]) -> Splits:
    """Returns each fold's training and test rows.

    A number gives the folds of `cross_val_score`, except that the rows of one cluster stay together.
    """
    try:
        from sklearn.model_selection import GroupKFold, StratifiedGroupKFold, check_cv
        from sklearn.utils.multiclass import type_of_target
    except ImportError:
        raise InputError("errors.model.needs_sklearn") from None
    if not hasattr(model, "get_params"):
        raise InputError("errors.model.no_clone", kind=type(model).__name__)
    if "fold" in columns:
        raise InputError("errors.model.two_folds")
    clusters, positions = columns.get("cluster"), np.arange(len(y))
    try:
        stratify = _task(model) == "classification" and type_of_target(y) in ("binary", "multiclass")
        if isinstance(cv, int | np.integer) and clusters is not None:
            cv = StratifiedGroupKFold(cv) if stratify else GroupKFold(cv)
        splitter = check_cv(cv, y, classifier=stratify)
        return [(positions[train], positions[test]) for train, test in splitter.split(X, y, clusters)]
    except ValueError as error:
        raise InputError("errors.model.bad_cv", detail=str(error)) from None


def _predict_folds(model: Any, X: Any, y: Any, splits: Splits) -> _Outputs:
    """Returns the outputs for each fold's test rows, one fold after another."""
    from sklearn.model_selection import cross_validate

    folds: list[_Outputs] = []

    def keep_outputs(fitted: Any, X_test: Any, _y_test: Any) -> float:
        folds.append(_predict(fitted, X_test, y))
        return 0.0

    # As a scorer, so that scikit-learn clones, fits and cuts X, a precomputed kernel too, in its own way.
    cross_validate(model, X, y, cv=splits, scoring=keep_outputs, n_jobs=1, error_score="raise")
    predicted = [fold.predicted for fold in folds if fold.predicted is not None]
    scores, score_kind = _joined_scores(folds), folds[0].score_kind
    return _Outputs(
        np.concatenate(predicted) if predicted else None, scores, None if scores is None else score_kind
    )


def _joined_scores(folds: list[_Outputs]) -> Scores | None:
    """Returns the folds' scores end to end, or None if some are missing.

    A class that a fold never saw has a probability of 0 there, but no raw score at all.
    """
    scores: list[Any] = [fold.scores for fold in folds]
    if any(fold is None for fold in scores):
        return None
    if not isinstance(scores[0], dict):
        return np.concatenate(scores)
    classes = list(dict.fromkeys(label for fold in scores for label in fold))
    if folds[0].score_kind and any(len(fold) < len(classes) for fold in scores):
        return None
    columns: dict[str, list[Array]] = {label: [] for label in classes}
    for fold in scores:
        zeros = np.zeros_like(next(iter(fold.values())))
        for label in classes:
            columns[label].append(fold.get(label, zeros))
    return {label: np.concatenate(parts) for label, parts in columns.items()}


def _test_rows(y: Any, columns: Mapping[str, Any], splits: Splits) -> tuple[Any, dict[str, Any]]:
    """Returns the truth and the other columns in the order of `_predict_folds`, with a fold column."""
    order = np.concatenate([test for _, test in splits])

    def take(values: Any) -> Any:
        if isinstance(values, Mapping):
            return {name: take(column) for name, column in values.items()}
        if len(values) != len(y):
            raise InputError("errors.model.lengths", found=len(values), rows=len(y))
        if isinstance(values, list | tuple | range):
            return [values[position] for position in order]
        return (
            values.take(order) if hasattr(values, "iloc") or hasattr(values, "to_pylist") else values[order]
        )

    taken = take(columns)
    taken["fold"] = np.repeat(np.arange(1, len(splits) + 1), [len(test) for _, test in splits])
    if len(np.unique(order)) < len(order):  # so that a row tested twice does not count as two
        taken.setdefault("id", order)
    return take(y), taken
