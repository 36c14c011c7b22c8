"""`evaluate`, `compare` and `load`."""

from collections.abc import Mapping, Sequence
from numbers import Number
from pathlib import Path
from typing import Any, Literal, Unpack, cast, overload

from msgspec.structs import replace

from reportgen.api import run
from reportgen.api.given import (
    Arguments,
    by_model,
    is_matrix,
    is_pair,
    is_path,
    is_table,
    parse_arguments,
    run_name,
)
from reportgen.api.options import CompareOptions, EvaluateOptions
from reportgen.api.result import ComparisonResult, Result
from reportgen.api.settings import make_options
from reportgen.errors import InputError
from reportgen.language.messages import errors_in_python
from reportgen.results.comparison import Comparison
from reportgen.results.evaluation import Evaluation
from reportgen.results.experiment import ALGORITHM
from reportgen.settings import Settings
from reportgen.storage.stored import is_stored
from reportgen.tasks.classification.results.evaluation import Classification
from reportgen.tasks.regression.result import Regression

_Scenarios = dict[str, dict[str, str]]  # each run's level of each factor


@overload
def evaluate(
    y_true: Any = None,
    y_pred: Any = None,
    *,
    scores: Any = None,
    task: Literal["regression"],
    **options: Unpack[EvaluateOptions],
) -> Result[Regression]: ...
@overload
def evaluate(
    y_true: Any = None,
    y_pred: Any = None,
    *,
    scores: Any = None,
    task: Literal["classification"],
    **options: Unpack[EvaluateOptions],
) -> Result[Classification]: ...
@overload
def evaluate(
    y_true: Any = None,
    y_pred: Any = None,
    *,
    scores: Any = None,
    task: str | None = None,
    **options: Unpack[EvaluateOptions],
) -> Result: ...
def evaluate(y_true: Any = None, y_pred: Any = None, *, scores: Any = None, **options: Any) -> Result[Any]:
    """Evaluates one model, from values in memory, a table, a confusion matrix, or a path or paths.

    The options are those of `reportgen report`, with `_` for `-`. `weight`, `count`, `by`, `fold`,
    `cluster`, `id`, `sample` and `date` take a column's name or its values. Bad input raises `InputError`.
    """
    with errors_in_python(options.get("lang"), options.get("locales")):
        return evaluate_given(
            y_true, y_pred, scores, parse_arguments(y_true, y_pred is scores is None, options)
        )


def evaluate_given(y_true: Any, y_pred: Any, scores: Any, given: Arguments) -> Result[Any]:
    """Does the work of `evaluate`, once its arguments are sorted out."""
    settings, alone = given.settings, y_pred is scores is None
    if given.sources or (settings.reading.cells and alone and (y_true is None or is_matrix(y_true))):
        result = run.report_files(given.sources, settings, training=given.training, keep_rows=True)
        if isinstance(result, ComparisonResult):
            raise InputError("errors.is_comparison", file=str(given.sources[0]))
        return result
    from reportgen.reading import read_data

    run.check_settings(settings, ())
    training = run.read_training(settings, given.training)
    rows = read_data(y_true, y_pred, scores, settings.read_options, given.columns)
    return run.evaluate_rows(rows, None, settings, training, keep_rows=True)


@overload
def compare(
    y_true: Any,
    y_pred: Any = None,
    *,
    scores: Any = None,
    task: Literal["regression"],
    **options: Unpack[CompareOptions],
) -> ComparisonResult[Regression]: ...
@overload
def compare(
    y_true: Any,
    y_pred: Any = None,
    *,
    scores: Any = None,
    task: Literal["classification"],
    **options: Unpack[CompareOptions],
) -> ComparisonResult[Classification]: ...
@overload
def compare(
    y_true: Any,
    y_pred: Any = None,
    *,
    scores: Any = None,
    task: str | None = None,
    **options: Unpack[CompareOptions],
) -> ComparisonResult: ...
def compare(y_true: Any, y_pred: Any = None, *, scores: Any = None, **options: Any) -> ComparisonResult[Any]:
    """Compares models: `y_pred` and `scores` map each model's name to its predictions and its scores.

    `y_true` may instead be a table or paths, as for `reportgen compare`; or a list or mapping of runs, each a
    result, a path, a table, a confusion matrix, or (y_true, y_pred) with its own test set. `history` and
    `search` map a model's name to its own, or list them in the order of the models.
    """
    with errors_in_python(options.get("lang"), options.get("locales")):
        return compare_given(y_true, y_pred, scores, options)


def compare_given(y_true: Any, y_pred: Any, scores: Any, options: Mapping[str, Any]) -> ComparisonResult[Any]:
    """Does the work of `compare`, and leaves the wording of errors to its caller."""
    from reportgen.reading import read_data_models

    alone = y_pred is scores is None
    runs = _runs(y_true) if alone else None
    keys = next((list(value) for value in (runs, y_pred, scores) if isinstance(value, Mapping)), [])
    scenarios = _scenarios(keys, options.get("scenario"))
    if scenarios:
        options = {**options, "scenario": None}
    if scenarios and all(isinstance(key, Number) for key in keys):
        scenarios, names = _named_sweep(scenarios, options.get("name"))
        options = {**options, "name": names}
    given = parse_arguments(y_true if runs is None else {}, alone, options)
    settings = given.settings
    if given.sources:
        return run.compare_files(given.sources, settings, training=given.training)
    run.check_settings(settings, (), several=True)
    models: Sequence[run.Entry]
    if runs is None:
        order = settings.read_options
        models = read_data_models(y_true, by_model(y_pred), by_model(scores), order, given.columns)
        return run.compare_entries(models, None, settings, scenarios=scenarios, training=given.training)
    values = list((by_model(runs) if keys else dict(enumerate(runs))).values())
    models = [_entry(value, given) for value in values]
    result = run.compare_entries(
        models, None, settings, [run_name(key) for key in keys], scenarios, given.training
    )
    inputs = [Path(value).expanduser().absolute() for value in values if is_path(value)]
    inputs += [path for value in values if isinstance(value, Result) for path in value.inputs]
    return ComparisonResult(_with_training(result.data, values), result.settings, inputs)


def _named_sweep(scenarios: _Scenarios, name: Any) -> tuple[_Scenarios, Any]:
    """Returns the scenarios and names of runs whose keys are numbers: "k=7", since "7" names nothing.

    A single `name` is the algorithm of them all, and a list of names stays as it is.
    """
    names = [f"{factor}={level}" for scenario in scenarios.values() for factor, level in scenario.items()]
    if isinstance(name, str):
        return {key: {ALGORITHM: name, **scenario} for key, scenario in scenarios.items()}, names
    return scenarios, names if name is None else name


def _with_training(comparison: Comparison[Any], values: Sequence[Any]) -> Comparison[Any]:
    """Returns the comparison with the history and search of each `Result` among `values`.

    Evaluating a result again from its rows loses them.
    """
    from reportgen.study.training import restored

    earlier = zip(comparison.models, values, strict=True)
    return restored(comparison, {name: value.data for name, value in earlier if isinstance(value, Result)})


def _runs(first: Any) -> Mapping[Any, Any] | Sequence[Any] | None:
    """Returns `first` if it is a mapping or list of runs; None for a table of columns or a list of paths."""

    def is_run(value: Any) -> bool:
        kinds = (is_path, is_table, is_matrix, is_pair)
        return isinstance(value, Result) or any(is_kind(value) for is_kind in kinds)

    if isinstance(first, Mapping):
        return first if first and all(map(is_run, first.values())) else None
    listed = isinstance(first, list | tuple) and all(map(is_run, first)) and not all(map(is_path, first))
    return list(first) if listed else None


def _scenarios(keys: Sequence[Any], factors: Any) -> _Scenarios:
    """Returns each run's factors and levels, where `factors` names what the keys or their parts are."""
    if factors is None or not keys:
        return {}
    names = [str(name).strip() for name in (factors.split(",") if isinstance(factors, str) else factors)]
    parts = [key if isinstance(key, tuple) else (key,) for key in keys]
    if len(set(names)) < len(names) or any(len(levels) != len(names) for levels in parts):
        raise InputError("errors.factor_count", names=names)
    return {run_name(levels): dict(zip(names, map(str, levels), strict=True)) for levels in parts}


def _entry(value: Any, given: Arguments) -> run.Entry:
    """Returns one run of a comparison as rows, or as an evaluation where its rows are not at hand."""
    from reportgen.reading import read, read_data

    settings = given.settings
    if isinstance(value, Result):
        # Its rows allow paired tests, if evaluating them again gives the same figures.
        harmless = {"metric": None, "require": (), "keep_points": False}
        same_figures = replace(value.settings.analysis, **harmless) == replace(settings.analysis, **harmless)
        if value.rows is None or not same_figures:
            return cast(Evaluation, value.data)
        return replace(value.rows, name=value.data.run.model if value.data.run else "")
    if _is_given_as_matrix(value, settings):
        return read([], make_options({"cells": value}, settings).read_options)
    if is_path(value):
        path = Path(value).expanduser()
        saved = run.open_saved(path) if is_stored(path) else read([path], settings.read_options)
        if isinstance(saved, Comparison):
            raise InputError("errors.is_comparison", file=str(path))
        return saved
    y_true, y_pred, scores = (value, None, None) if is_table(value) else (*value, None)[:3]
    return read_data(y_true, y_pred, scores, settings.read_options, given.columns)


def _is_given_as_matrix(value: Any, settings: Settings) -> bool:
    """Whether a run is a confusion matrix. Without `matrix=`, a tuple is (y_true, y_pred)."""
    if not settings.reading.matrix:
        return is_matrix(value) and not isinstance(value, tuple)
    return is_matrix(value) or (isinstance(value, str) and not Path(value).suffix)


def load(path: str | Path, **options: Unpack[EvaluateOptions]) -> Result | ComparisonResult:
    """Opens a saved JSON result."""
    with errors_in_python(options.get("lang"), options.get("locales")):
        given = parse_arguments(path, True, options)
        return run.report_saved(given.sources[0], given.settings, given.training)
