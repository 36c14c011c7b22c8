"""Loads the plug-ins that the user names, and checks users' own metrics and tasks."""

import re
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from runpy import run_path
from typing import Any

import msgspec
from msgspec.structs import replace

from reportgen.contract.expression import Expression
from reportgen.contract.metric import Metric
from reportgen.contract.registry import (
    METRICS,
    built_in_tasks,
    find_key,
    register_metrics,
    register_task,
    task_named,
    task_names,
)
from reportgen.contract.task import Role, Task
from reportgen.errors import InputError
from reportgen.results.evaluation import KEY_PATTERN, MetricDescription
from reportgen.settings import Settings

ENTRY_POINTS = "reportgen.plugins"


def with_plugins(settings: Settings, plugins: Sequence[str], extra_metrics: Any) -> Settings:
    """Returns the settings with the plug-ins' metrics and `extra_metrics`, and enters the plug-ins' tasks.

    A lone task is the one to evaluate. An unknown `task` is looked for among the installed plug-ins.
    """
    loaded = [_declarations(name) for name in plugins]
    tasks = [task for _, declared in loaded for task in declared]
    name = settings.reading.task or (tasks[0].name if len(tasks) == 1 else None)
    if name and name not in (*task_names(), *(task.name for task in tasks)):
        installed = (task for plugin in _installed() for task in _declarations(plugin)[1])
        tasks += [task for task in installed if task.name == name]
    for task in tasks:
        _check_task(task)
        register_task(task)
    if name is None and tasks:
        raise InputError("plugins.errors.which_task", known=[task.name for task in tasks])
    metrics = [*(metric for declared, _ in loaded for metric in declared), *_listed(extra_metrics, Metric)]
    of_task = task_named(name).metrics if name else ()
    _check_metrics([*(metric for metric in of_task if metric.is_custom), *metrics])
    register_metrics(metrics)
    return replace(settings.changed(task=name), extra_metrics=tuple(metrics) or settings.extra_metrics)


def _installed() -> dict[str, str]:
    """Returns the module of each installed plug-in, by its name."""
    from importlib.metadata import entry_points

    return {entry.name: entry.module for entry in entry_points(group=ENTRY_POINTS)}


def _declarations(name: str) -> tuple[list[Metric], list[Task[Any, Any]]]:
    """Runs a file, an installed plug-in or a module, and returns its `METRICS` and its `TASKS`."""
    try:
        if name.endswith(".py"):
            names = run_path(str(Path(name).expanduser()), run_name="reportgen_plugin")
        else:
            names = vars(import_module(_installed().get(name, name)))
    except (Exception, SystemExit) as error:
        detail = f"{type(error).__name__}: {error}"
        raise InputError("plugins.errors.not_loaded", name=name, detail=detail) from error
    metrics, tasks = _listed(names.get("METRICS", ()), Metric), _listed(names.get("TASKS", ()), Task)
    if not (metrics or tasks):
        raise InputError("plugins.errors.empty", name=name)
    return metrics, tasks


def _listed(given: Any, kind: type) -> list[Any]:
    items = list(given) if isinstance(given, list | tuple) else [given]
    for item in items:
        if not isinstance(item, kind):
            raise InputError("plugins.errors.wrong_type", kind=kind.__name__, given=type(item).__name__)
    return items


def _check_task(task: Task[Any, Any]) -> None:
    if not re.fullmatch(KEY_PATTERN, str(task.name)):
        raise InputError("plugins.errors.bad_key", name=str(task.name))
    if task.name in built_in_tasks():
        raise InputError("plugins.errors.taken", name=task.name)
    metrics = _listed(task.metrics, Metric)
    _check_metrics(metrics)
    has_roles = {"truth", "pred"} <= {role.name for role in _listed(task.roles, Role)}
    if not (has_roles and metrics and metrics[0].higher_is_better is not None):
        raise InputError("plugins.errors.bad_task", name=task.name)


def _check_metrics(metrics: Sequence[Metric]) -> None:
    keys = [metric.key for metric in metrics]
    for metric in metrics:
        if not re.fullmatch(KEY_PATTERN, str(metric.key)):
            raise InputError("plugins.errors.bad_key", name=str(metric.key))
        known = find_key(metric.key)
        if keys.count(metric.key) > 1 or (known and not METRICS[known].is_custom):
            raise InputError("plugins.errors.taken", name=metric.key)
        if callable(metric.function) == callable(metric.per_row):
            raise InputError("plugins.errors.no_computation", name=metric.key)
        if fault := _fault(metric):
            raise InputError("plugins.errors.bad_metric", name=metric.key, detail=fault)


def _fault(metric: Metric) -> str:
    """Returns which of the metric's fields a result could not store or show, or nothing."""
    if not isinstance(metric.formula, Expression) or (metric.formula and not metric.formula.is_printable):
        return "formula"
    try:
        msgspec.convert(msgspec.to_builtins(metric.description()), MetricDescription)
    except (TypeError, ValueError) as error:
        return str(error)
    return ""
