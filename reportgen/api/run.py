"""From files or rows to a result: what the commands and the Python functions share."""

import copy
import hashlib
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from msgspec.structs import replace

from reportgen.api import outputs, provenance
from reportgen.api.redaction import with_valid_text
from reportgen.api.result import ComparisonResult, Result
from reportgen.api.tasks import check_suits
from reportgen.api.training import Training, with_each_training
from reportgen.api.training import read_training as read_training
from reportgen.contract.registry import metric_key
from reportgen.errors import InputError
from reportgen.render.saved import decode_for_display
from reportgen.results.comparison import Comparison
from reportgen.results.evaluation import Evaluated, Evaluation
from reportgen.results.experiment import ALGORITHM
from reportgen.results.source import InputFile, Run
from reportgen.settings import Settings, flag
from reportgen.settings.analysis import AnalysisSettings
from reportgen.storage.stored import Stored, is_stored, models_of
from reportgen.study.gates import Baseline, check_gates, parse_gates

if TYPE_CHECKING:
    from reportgen.contract.rows import Rows

Progress = Callable[[int, int, str], None]
Entry: TypeAlias = "Rows[Any] | Evaluation"  # a model in a comparison
_MISTAKES_IN_A_FILE = 100
_MOST_ROWS_KEPT = 1_000_000


def report_files(
    sources: Sequence[Path],
    settings: Settings,
    progress: Progress | None = None,
    *,
    training: Mapping[str, Any] | None = None,
    keep_rows: bool = False,
) -> Result[Any] | ComparisonResult[Any]:
    """Returns the result of one model's files, or the result that a saved file holds."""
    check_settings(settings, sources)
    if saved := [source for source in sources if is_stored(source)]:
        if len(sources) > 1:
            raise InputError("errors.saved_among_parts", file=str(saved[0]))
        return report_saved(saved[0], settings, training or {})
    from reportgen.reading import read

    _wants_baseline(settings)  # refuses a bad requirement before a long read
    trained = read_training(settings, training or {})
    rows = read(sources, settings.read_options, progress=progress)
    return evaluate_rows(rows, sources, settings, trained, keep_rows=keep_rows)


def compare_files(
    sources: Sequence[Path],
    settings: Settings,
    progress: Progress | None = None,
    *,
    training: Mapping[str, Any] | None = None,
) -> ComparisonResult[Any]:
    """Returns the comparison of the models in prediction files, saved results or both."""
    from reportgen.reading import read, read_models

    check_settings(settings, sources, several=True)
    if not any(map(is_stored, sources)):
        return compare_entries(
            read_models(sources, settings.read_options, progress=progress),
            sources,
            settings,
            training=training,
        )
    models: list[Entry] = []
    for source in sources:
        models += (
            models_of(open_saved(source)).values()
            if is_stored(source)
            else [read([source], settings.read_options)]
        )
    return compare_entries(models, sources, settings, training=training)


def check_settings(settings: Settings, sources: Sequence[Path], *, several: bool = False) -> None:
    """Refuses bad outputs and settings before any data is read. `several` is for a comparison."""
    outputs.check(settings.output, [*sources, *settings.input_files])
    # A saved result may describe metrics that are not known yet.
    if settings.analysis.metric and not any(map(is_stored, sources)):
        metric_key(settings.analysis.metric)
    of_one_model = [name for name in ("slices", "slice_by") if settings.value(name)]
    if several and of_one_model:
        raise InputError("training.errors.one_model", option=flag(of_one_model[0]))


def _with_training(evaluation: Evaluated, training: Training) -> Evaluated:
    if not any(training):
        return evaluation
    from reportgen.study.training import with_training

    return with_training(evaluation, *training)


def _for_analysis(settings: Settings) -> AnalysisSettings:
    """Returns the analysis settings, keeping also the rows that an output needs but saving leaves out."""
    analysis = settings.analysis
    if settings.document.profile == "thesis":
        analysis = replace(analysis, keep_points=True)
    if settings.output.all_mistakes:
        return replace(analysis, mistakes=sys.maxsize)
    if (settings.output.mistakes_file or settings.output.carry) and not analysis.mistakes:
        return replace(analysis, mistakes=_MISTAKES_IN_A_FILE)
    return analysis


def _wants_baseline(settings: Settings) -> bool:
    """Whether any requirement on one model is a `diff.`. Then --baseline must be given."""
    differences = [gate for gate in parse_gates(settings.analysis.require, ("diff",)) if gate.scope]
    if differences and not settings.output.baseline:
        raise InputError("gates.errors.needs_baseline", gate=differences[0].expression)
    return bool(differences)


def _baseline(settings: Settings, name: str) -> Baseline | None:
    """Returns what the `diff.` requirements on the model `name` subtract, or None if there are none."""
    if not _wants_baseline(settings):
        return None
    path = Path(settings.output.baseline or "")
    content = path.read_bytes()
    saved = decode_for_display(content, str(path))
    file = InputFile(path.name, len(content), hashlib.sha256(content).hexdigest())
    if not isinstance(saved, Comparison):
        return Baseline(saved, file=file)
    if name not in saved.models:
        raise InputError("gates.errors.not_in_baseline", file=str(path), name=name, known=list(saved.models))
    return Baseline(saved.models[name], file=file)


def _inputs(sources: Sequence[Path] | None) -> list[Path]:
    return [source.absolute() for source in sources or ()]


def evaluate_rows(
    rows: "Rows[Any]",
    sources: Sequence[Path] | None,
    settings: Settings,
    training: Training,
    *,
    keep_rows: bool,
) -> Result[Any]:
    """Returns the result of one model's rows. `sources` is None for data in memory."""
    from reportgen.study.evaluate import evaluate_predictions

    check_suits(settings, rows.task)
    [name] = _checked_names(settings.run.name, 1) or [rows.name]
    run = provenance.new_run("report", sources, name, settings)
    rows = _with_extra_metrics(rows, settings)
    evaluation = evaluate_predictions(rows, _for_analysis(settings), _baseline(settings, name))
    evaluation = _with_training(replace(evaluation, run=run), training)
    # A copy, since the rows may share memory with arrays that the caller goes on to change.
    kept = copy.deepcopy(rows) if keep_rows and rows.size <= _MOST_ROWS_KEPT else None
    return Result(with_valid_text(evaluation), settings, _inputs(sources), kept)


def compare_entries(
    models: Sequence[Entry],
    sources: Sequence[Path] | None,
    settings: Settings,
    names: Sequence[str] = (),
    scenarios: Mapping[str, Mapping[str, str]] | None = None,
    training: Mapping[str, Any] | None = None,
) -> ComparisonResult[Any]:
    """Returns the comparison of the models.

    `names` are their names where the caller knows them, and `scenarios` gives their factors by those names.
    """
    from reportgen.study.comparison import compare_models

    if models:
        check_suits(settings, models[0].task)
    named = _name_models(models, names or _default_names(models, sources), settings.run.name, scenarios or {})
    entries = {
        name: model if isinstance(model, Evaluation) else _with_extra_metrics(model, settings)
        for name, model in named.items()
    }
    comparison: Comparison[Any] = compare_models(entries, _for_analysis(settings))
    comparison = with_each_training(comparison, settings, training or {})
    run = provenance.new_run("compare", sources, " / ".join(entries), settings)
    return ComparisonResult(with_valid_text(_with_run(comparison, run)), settings, _inputs(sources))


def _name_models(
    models: Sequence[Entry],
    default_names: Sequence[str],
    chosen_names: Sequence[str],
    scenarios: Mapping[str, Mapping[str, str]],
) -> dict[str, Entry]:
    """Returns the models by their final names, each with the factors and levels of its run."""
    from reportgen.study.comparison.scenarios import scenarios_of

    stated = {name: model.scenario for name, model in zip(default_names, models, strict=True)} | dict(
        scenarios
    )
    # A name such as "k=7" says what a run is, whatever it is to be called.
    implied = scenarios_of(stated)
    if len(chosen_names) == 1 and all(implied.values()):  # one name for all runs is their algorithm's
        names = default_names
        factors = [{ALGORITHM: chosen_names[0], **implied[name]} for name in default_names]
    else:
        names = _checked_names(chosen_names, len(models)) or default_names
        factors = [dict((stated if names == default_names else implied)[name]) for name in default_names]
    return dict(zip(names, map(_in_scenario, models, factors), strict=True))


def _with_run(comparison: Comparison[Any], run: Run) -> Comparison[Any]:
    """Returns the comparison and its models with their runs. A saved model keeps its name, as on a site."""
    models = dict(comparison.models)
    for name, model in models.items():
        if not (model.run and model.run.reopened):
            models[name] = replace(model, run=replace(model.run or run, model=name))
    any_saved = any(model.run.reopened for model in models.values())
    return replace(comparison, models=models, run=replace(run, reopened=any_saved))


def _with_extra_metrics(rows: "Rows[Any]", settings: Settings) -> "Rows[Any]":
    metrics = {metric.key: metric for metric in (*rows.extra_metrics, *settings.extra_metrics)}
    return replace(rows, extra_metrics=tuple(metrics.values()))


def _in_scenario(model: Entry, scenario: Mapping[str, str]) -> Entry:
    if isinstance(model, Evaluation):
        return replace(model, scenario=dict(scenario))
    return replace(model, scenario=scenario)


def _checked_names(names: Sequence[str], models: int) -> Sequence[str]:
    """Returns the user's names, or refuses them unless there is a different one for each model."""
    if names and not len(set(names)) == len(names) == models:
        raise InputError("errors.name_count", names=len(set(names)), models=models)
    return names


def _default_names(models: Sequence[Entry], sources: Sequence[Path] | None) -> list[str]:
    """Returns distinct names for the models: their own, their files', their folders', or else numbers."""
    stated = [
        (model.run.model if model.run else "") if isinstance(model, Evaluation) else model.name
        for model in models
    ]
    candidates = [stated]
    if sources and len(sources) == len(models):
        candidates += [[path.stem for path in sources], [path.absolute().parent.name for path in sources]]
    numbered = [f"{name} {index}".strip() for index, name in enumerate(stated, 1)]
    return next((names for names in candidates if all(names) and len(set(names)) == len(names)), numbered)


def open_saved(path: Path) -> Stored:
    """Returns the result in a saved file, marked as reopened."""
    content = path.read_bytes()
    return provenance.marked_reopened(decode_for_display(content, str(path)), content)


def report_saved(
    path: Path, settings: Settings, training: Mapping[str, Any]
) -> Result[Any] | ComparisonResult[Any]:
    """Returns a saved result with the gates, names and training files that the settings add.

    Refuses a setting that would change its figures, since that takes the data.
    """
    saved = open_saved(path)
    check_suits(settings, next(iter(models_of(saved).values())).task)
    _check_needs_no_data(saved, settings, str(path))
    require = settings.analysis.require
    run = saved.run and provenance.with_later_options(
        provenance.with_run_settings(saved.run, settings.run), settings
    )
    if isinstance(saved, Comparison):
        from reportgen.study.comparison import check_comparison_gates

        saved = with_each_training(saved, settings, training)
        gates = check_comparison_gates(saved, require) if require else saved.gates
        return ComparisonResult(replace(saved, run=run, gates=gates), settings, _inputs([path]))
    run = replace(run, model=settings.run.name[0]) if run and settings.run.name else run
    baseline = _baseline(settings, run.model if run else "")
    gates = check_gates(saved, parse_gates(require, ("diff",)), baseline) or saved.gates
    evaluation = _with_training(replace(saved, run=run, gates=gates), read_training(settings, training))
    return Result(with_valid_text(evaluation), settings, _inputs([path]))


def _check_needs_no_data(saved: Stored, settings: Settings, file: str) -> None:
    """Refuses a setting or a user's metric that the saved result was not computed with."""
    used = saved.run.settings if saved.run else {}
    changeable = ("require",) if isinstance(saved, Comparison) else ("require", "metric")
    for name, value in provenance.result_settings(settings.reading, settings.analysis).items():
        if name not in changeable and used.get(name) != value:
            raise InputError("errors.needs_data", option=flag(name), file=file)
    for metric in settings.extra_metrics:
        if any(metric.key not in model.metrics for model in models_of(saved).values()):
            raise InputError("errors.needs_data", option=metric.key, file=file)
