"""Every task and every metric in this process. `reportgen.tasks` enters the built-in ones."""

from collections.abc import Container, Iterable, Mapping, Sequence
from importlib import import_module
from typing import Any

from reportgen.contract.metric import Metric
from reportgen.contract.rows import Rows
from reportgen.contract.task import Role, Task
from reportgen.errors import InputError, nearest
from reportgen.results.evaluation import Evaluation

METRICS: dict[str, Metric] = {}
# A built-in task stands here as the name of its module, whose `TASK` is imported on first use.
_TASKS: dict[str, Task[Any, Any] | str] = {}
# Apart from the tasks themselves, so that finding a table's task imports little of the others.
_ROLE_MODULES: dict[str, str] = {}


def register_built_in(name: str, module: str, metrics: Iterable[Metric], *, roles: str = "") -> None:
    """Enters a built-in task. `roles` names a module of rules for its columns, in place of `Task.roles`."""
    _TASKS[name] = module
    if roles:
        _ROLE_MODULES[name] = roles
    METRICS.update({metric.key: metric for metric in metrics})


def built_in_tasks() -> list[str]:
    return [name for name, task in _TASKS.items() if isinstance(task, str)]


def role_modules() -> dict[str, str]:
    """Returns, by task, the module whose `ROLES` finds its columns. Only these tasks need no `--task`."""
    return dict(_ROLE_MODULES)


def task_names() -> list[str]:
    return list(_TASKS)


def task_outlines() -> dict[str, str | Sequence[Role]]:
    """Returns what another process needs to read for each task: its module, or a plug-in's roles."""
    return {name: task if isinstance(task, str) else task.roles for name, task in _TASKS.items()}


def register_outlines(outlines: Mapping[str, str | Sequence[Role]], roles: Mapping[str, str]) -> None:
    _ROLE_MODULES.update(roles)
    for name, outline in outlines.items():
        _TASKS[name] = outline if isinstance(outline, str) else Task(name, roles=outline)


def register_task(task: Task[Any, Any]) -> None:
    """Enters a plug-in's task and its metrics, in place of any earlier ones of their names."""
    _TASKS[task.name] = task
    register_metrics(task.metrics)


def register_metrics(metrics: Iterable[Metric]) -> None:
    """Enters users' own metrics. A built-in metric is never replaced."""
    for metric in metrics:
        if metric.key not in METRICS or METRICS[metric.key].is_custom:
            METRICS[metric.key] = metric


def register_described(results: Iterable[Evaluation]) -> None:
    """Enters the metrics that results describe. Refuses results that disagree on what one key means."""
    metrics: dict[str, Metric] = {}
    for result in results:
        for key, description in result.custom_metrics.items():
            metric, earlier = Metric.described(key, description), metrics.get(key)
            if earlier and _scale(earlier) != _scale(metric):
                raise InputError("plugins.errors.two_meanings", name=key)
            metrics[key] = metric
    register_metrics(metrics.values())


def _scale(metric: Metric) -> tuple[object, ...]:
    return metric.higher_is_better, metric.range, metric.target


def task_named(name: str) -> Task[Any, Any]:
    """Returns the task, or raises `InputError` if it is neither built in nor loaded."""
    if name not in _TASKS:
        raise InputError("plugins.errors.unknown_task", name=name, known=task_names())
    task = _TASKS[name]
    return import_module(task).TASK if isinstance(task, str) else task


def task_of(subject: Rows[Any] | Evaluation) -> Task[Any, Any]:
    """Returns its task. A result whose plug-in is not loaded gets one with the defaults."""
    return task_named(subject.task) if subject.task in _TASKS else Task(subject.task)


def default_keys(evaluation: Evaluation) -> Sequence[str]:
    """Returns the metrics that judge a model when the user names none, the best choice first."""
    keys = dict.fromkeys([*evaluation.headline, *evaluation.metrics])
    directed = [
        key for key in keys if key in evaluation.metrics and METRICS[key].higher_is_better is not None
    ]
    return task_of(evaluation).default_metrics or directed


def _names() -> dict[str, str]:
    """Returns each metric's key, under that key and under each alias."""
    aliases = {alias: key for key, metric in METRICS.items() for alias in metric.aliases}
    return aliases | {key: key for key in METRICS}


def _spelt(name: str) -> str:
    return name.strip().lower().replace("-", "_").replace(" ", "_")


def find_key(name: str) -> str | None:
    """The key of a metric as a user may type it, such as "AUROC" or "f1-score"."""
    return _names().get(_spelt(name))


def nearest_key(name: str) -> str:
    names = _names()
    return names[nearest(_spelt(name), names)]


def metric_key(name: str) -> str:
    """As `find_key`, but an unknown name is the user's error."""
    if key := find_key(name):
        return key
    raise InputError("errors.unknown_metric", name=name, nearest=nearest_key(name))


def family_keys(*families: str, among: Container[str] = METRICS) -> list[str]:
    """The metrics of these families, as declared. `among` is usually an evaluation's `metrics`."""
    return [key for key, metric in METRICS.items() if metric.family in families and key in among]


def taught_keys(evaluation: Evaluation) -> list[str]:
    """The main metrics, each of which a report explains and works out."""
    return [key for key, metric in METRICS.items() if evaluation.shape in metric.taught]


def other_keys(evaluation: Evaluation) -> list[str]:
    """The evaluation's metrics that are not taught and have no section of their own, in a table's order."""
    measured, taught = evaluation.metrics, taught_keys(evaluation)
    listed = [
        metric for key, metric in METRICS.items() if metric.listed and key in measured and key not in taught
    ]
    listed.sort(key=lambda metric: metric.order)
    built_in = [
        metric.key for metric in listed if not metric.is_custom and metric.redundant_with not in measured
    ]
    return [*built_in, *evaluation.custom_metrics]
