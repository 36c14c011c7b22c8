"""`evaluate`, `compare` and `load`."""

import os
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from reportgen.api import outputs, provenance
from reportgen.api.redaction import readable
from reportgen.api.result import ComparisonResult, Result
from reportgen.api.settings import errors_told, make_options
from reportgen.errors import InputError
from reportgen.render.saved import showable
from reportgen.results.comparison import Comparison
from reportgen.results.evaluation import Evaluation
from reportgen.results.stored import Stored, is_stored
from reportgen.settings import Settings, flag
from reportgen.settings.analysis import AnalysisSettings
from reportgen.study.gates import check_gates, estimate_for, parse_gates
from reportgen.tasks.registry import metric_key

if TYPE_CHECKING:
    from reportgen.predictions import Rows

Progress = Callable[[int, int], None]
_COLUMN_ROLES = ("weight", "count", "by", "fold", "cluster", "id", "sample", "date", "scenario")
_MISTAKES_IN_A_FILE = 100


def evaluate(y_true: Any = None, y_pred: Any = None, *, scores: Any = None, **options: Any) -> Result:
    """Evaluates one model, from labels and scores in memory, from a table, or from a path or paths.

    The options are those of `reportgen report`, with `_` for `-`. `weight`, `count`, `by`, `fold`,
    `cluster`, `id`, `sample` and `date` take a column's name or its values.
    Bad input raises `InputError`.
    """
    with errors_told(options.get("lang"), options.get("locales")):
        sources, columns, settings = _given(y_true, y_pred is None and scores is None, options)
        if sources or (y_true is None and settings.reading.cells):
            result = report_files(sources, settings)
            if isinstance(result, ComparisonResult):
                raise InputError("errors.is_comparison", file=str(sources[0]))
            return result
        from reportgen.reading import read_data

        _check(settings, ())
        return _evaluated(read_data(y_true, y_pred, scores, settings.reading_order, columns), None, settings)


def compare(
    y_true: Any,
    y_pred: Mapping[str, Any] | None = None,
    *,
    scores: Mapping[str, Any] | None = None,
    **options: Any,
) -> ComparisonResult:
    """Compares models: `y_pred` and `scores` map each model's name to its labels and its scores.

    `y_true` may instead be a table, a path or a list of paths, as for `reportgen compare`.
    """
    with errors_told(options.get("lang"), options.get("locales")):
        sources, columns, settings = _given(y_true, y_pred is None and scores is None, options)
        if sources:
            return compare_files(sources, settings)
        from reportgen.reading import read_data_models

        _check(settings, ())
        return _compared(
            read_data_models(y_true, _by_model(y_pred), _by_model(scores), settings.reading_order, columns),
            None,
            settings,
        )


def load(path: str | Path, **options: Any) -> Result | ComparisonResult:
    """Opens a saved JSON result."""
    with errors_told(options.get("lang"), options.get("locales")):
        return _reopened(Path(path).expanduser(), make_options(options))


def report_files(
    sources: Sequence[Path], settings: Settings, progress: Progress | None = None
) -> Result | ComparisonResult:
    _check(settings, sources)
    if saved := [source for source in sources if is_stored(source)]:
        if len(sources) > 1:
            raise InputError("errors.saved_among_parts", file=str(saved[0]))
        return _reopened(saved[0], settings)
    from reportgen.reading import read

    parse_gates(settings.analysis.require)
    return _evaluated(read(sources, settings.reading_order, progress=progress), sources, settings)


def compare_files(
    sources: Sequence[Path], settings: Settings, progress: Progress | None = None
) -> ComparisonResult:
    from reportgen.reading import read_models

    _check(settings, sources)
    if not any(map(is_stored, sources)):
        return _compared(read_models(sources, settings.reading_order, progress=progress), sources, settings)
    models: list[Rows[Any] | Evaluation] = []
    for source in sources:
        if is_stored(source):
            saved = _opened(source)
            models += saved.models.values() if isinstance(saved, Comparison) else [saved]
        else:
            from reportgen.reading import read

            models.append(read([source], settings.reading_order))
    return _compared(models, sources, settings)


def _paths(given: Any, alone: bool) -> list[Path]:
    """A list of strings is a list of paths only when no labels or scores come with it."""
    if isinstance(given, str | os.PathLike):
        if not alone:
            raise InputError("errors.path_and_data")
        return [Path(given).expanduser()]
    if alone and isinstance(given, list | tuple) and all(isinstance(p, str | os.PathLike) for p in given):
        return [Path(path).expanduser() for path in given]
    return []


def _given(y_true: Any, alone: bool, options: dict[str, Any]) -> tuple[list[Path], dict[str, Any], Settings]:
    """The files, the columns given as values, and the options. Columns of a file or a table go by name."""
    sources = _paths(y_true, alone)
    is_table = isinstance(y_true, Mapping) or hasattr(y_true, "columns")
    for name, meant in (("truth", "y_true"), ("pred", "y_pred"), ("score", "scores")):
        if options.get(name) is not None and not (sources or is_table):
            raise InputError("errors.names_a_column", name=name, meant=meant)

    def is_name(role: str, value: Any) -> bool:
        if isinstance(value, list | tuple):
            return alone and role in ("by", "scenario") and all(isinstance(item, str) for item in value)
        return isinstance(value, str | None)

    columns = {role: options.pop(role) for role in _COLUMN_ROLES if not is_name(role, options.get(role))}
    if sources and columns:
        raise InputError("errors.path_and_data")
    return sources, columns, make_options(options)


def _by_model(given: Any) -> Mapping[str, Any]:
    if given is None or isinstance(given, Mapping):
        return given or {}
    if not hasattr(given, "columns"):
        raise InputError("errors.not_by_model")
    return {str(name): given[name] for name in given.columns}


def _check(settings: Settings, sources: Sequence[Path]) -> None:
    outputs.check(settings.output, [*sources, *settings.input_files])
    if settings.analysis.metric:
        metric_key(settings.analysis.metric)


def _for_analysis(settings: Settings) -> AnalysisSettings:
    if settings.output.mistakes_file and not settings.analysis.mistakes:
        return replace(settings.analysis, mistakes=_MISTAKES_IN_A_FILE)
    return settings.analysis


def _for_task(settings: Settings, task: str) -> Settings:
    """A thesis draws each point of a regression."""
    drawn = task == "regression" and settings.document.profile == "thesis"
    return settings.changed(keep_points=True) if drawn else settings


def _inputs(sources: Sequence[Path] | None) -> list[Path]:
    return [source.absolute() for source in sources or ()]


def _evaluated(predictions: "Rows[Any]", sources: Sequence[Path] | None, settings: Settings) -> Result:
    from reportgen.study.evaluate import evaluate_predictions

    settings = _for_task(settings, predictions.task)
    [name] = _counted(settings.run.name, 1) or [predictions.name]
    run = provenance.new_run("report", sources, name, settings)
    evaluation = replace(evaluate_predictions(predictions, _for_analysis(settings)), run=run)
    return Result(readable(evaluation), settings, _inputs(sources))


def _compared(
    models: "Sequence[Rows[Any] | Evaluation]", sources: Sequence[Path] | None, settings: Settings
) -> ComparisonResult:
    from reportgen.study.comparison import compare_models

    settings = _for_task(settings, models[0].task)
    names = _counted(settings.run.name, len(models)) or _own_names(models, sources)
    comparison: Comparison[Any] = compare_models(
        dict(zip(names, models, strict=True)), _for_analysis(settings)
    )
    run = provenance.new_run("compare", sources, " / ".join(names), settings)
    named = {
        name: replace(model, run=replace(model.run or run, model=name))
        for name, model in comparison.models.items()
    }
    return ComparisonResult(readable(replace(comparison, models=named, run=run)), settings, _inputs(sources))


def _counted(names: Sequence[str], models: int) -> Sequence[str]:
    if names and not len(set(names)) == len(names) == models:
        raise InputError("errors.name_count", names=len(set(names)), models=models)
    return names


def _own_names(models: "Sequence[Rows[Any] | Evaluation]", sources: Sequence[Path] | None) -> list[str]:
    own = [
        (model.run.model if model.run else "") if isinstance(model, Evaluation) else model.name
        for model in models
    ]
    candidates = [own]
    if sources and len(sources) == len(models):
        candidates += [[path.stem for path in sources], [path.absolute().parent.name for path in sources]]
    numbered = [f"{name} {index}".strip() for index, name in enumerate(own, 1)]
    return next((names for names in candidates if all(names) and len(set(names)) == len(names)), numbered)


def _opened(path: Path) -> Stored:
    return showable(path.read_bytes(), str(path))


def _reopened(path: Path, settings: Settings) -> Result | ComparisonResult:
    saved = _opened(path)
    used = saved.run.settings if saved.run else {}
    for name, value in provenance.deciding(settings.reading, settings.analysis).items():
        free = name == "require" or (name == "metric" and not isinstance(saved, Comparison))
        if not free and used.get(name) != value:
            raise InputError("errors.needs_data", option=flag(name), file=str(path))
    run = saved.run and provenance.described(saved.run, settings.run)
    require = settings.analysis.require
    if isinstance(saved, Comparison):
        from reportgen.study.comparison import check_comparison_gates

        gates = check_comparison_gates(saved, require) if require else saved.gates
        return ComparisonResult(replace(saved, run=run, gates=gates), settings, _inputs([path]))
    model: Any = saved
    gates = check_gates(parse_gates(require), partial(estimate_for, saved)) or saved.gates
    run = replace(run, model=settings.run.name[0]) if run and settings.run.name else run
    return Result(replace(model, run=run, gates=gates), settings, _inputs([path]))
