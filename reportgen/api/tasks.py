"""Which settings of the analysis and the document belong to one task. The reader checks its own."""

from reportgen.contract.registry import METRICS, metric_key
from reportgen.errors import InputError
from reportgen.settings import Settings, flag
from reportgen.study.gates import parse_gates

_ONLY_FOR = {
    "classification": (
        *("beta", "ordered", "cost_fp", "cost_fn", "min_recall", "min_precision"),
        *("threshold_from", "prevalence", "favourable", "auc_scale"),
    ),
    "regression": ("keep_points", "series", "origin", "horizon", "season", "train", "level"),
    "text": (),
}
_OF_ANY_TASK = ("psi", "answered")
_DEFAULTS = Settings()


def check_suits(settings: Settings, task: str) -> None:
    """Refuses an option, a metric or a gate that belongs to another task."""
    for owner in _ONLY_FOR:
        if owner == task or not (given := _given_for(owner, settings)):
            continue
        if {owner, task} == {"classification", "regression"}:  # a file of one is easily read as the other
            raise InputError(f"errors.only_for_{owner}", option=given[0])
        raise InputError("plugins.errors.not_for_task", option=given[0], task=task)


def _given_for(task: str, settings: Settings) -> list[str]:
    """Returns the settings that only this task takes, as they are typed."""
    given = [flag(name) for name in _ONLY_FOR[task] if settings.value(name) != _DEFAULTS.value(name)]
    if (metric := settings.analysis.metric) and METRICS[metric_key(metric)].task == task:
        given.append(f"{flag('metric')} {metric}")
    for gate in parse_gates(settings.analysis.require, scopes=("diff",)):
        if METRICS[gate.metric].task == task and gate.metric not in _OF_ANY_TASK:
            given.append(f'{flag("require")} "{gate.expression}"')
    return given
