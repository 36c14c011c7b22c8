"""The metric that ranks models."""

from collections.abc import Mapping
from math import inf

from reportgen.errors import InputError
from reportgen.results.classification import Classification
from reportgen.settings.analysis import AnalysisSettings
from reportgen.tasks.registry import METRICS

_OF_LABELS = ("f1", "f1_macro")
_OF_SCORES = ("roc_auc", "roc_auc_macro")


def default_metric(evaluation: Classification) -> str:
    """F1 of the positive class, or macro F1 without one. Without predicted labels, the AUC."""
    return next(key for key in (*_OF_LABELS, *_OF_SCORES) if key in evaluation.metrics)


def check_direction(key: str | None) -> None:
    """Needs no data, so a slip is caught before the work starts."""
    if key and METRICS[key].higher_is_better is None:
        raise InputError("compare.errors.no_direction", name=key)


def shared_metric(models: Mapping[str, Classification], options: AnalysisSettings) -> str:
    """The one asked for, or the best default that every model has."""
    if key := options.metric:
        if lacking := [name for name, model in models.items() if key not in model.metrics]:
            suggestion = default_metric(models[lacking[0]])
            raise InputError("compare.errors.metric_missing", name=key, models=lacking, suggestion=suggestion)
        return key
    # Labels that come from a threshold which nobody chose say less than the scores do.
    only_scores = all(map(_given_as_scores, models.values()))
    keys = (*_OF_SCORES, *_OF_LABELS) if only_scores else (*_OF_LABELS, *_OF_SCORES)
    shared = [key for key in keys if all(key in model.metrics for model in models.values())]
    if not shared:
        raise InputError("compare.errors.nothing_shared")
    defined = (key for key in shared if all(m.metrics[key].value is not None for m in models.values()))
    return next(defined, shared[0])


def _given_as_scores(model: Classification) -> bool:
    source = model.source
    return source is not None and source.threshold is not None and not source.threshold_given


def best_first(models: Mapping[str, Classification], key: str) -> tuple[str, ...]:
    """Ties keep the order given, and an undefined value comes last."""

    def demerit(name: str) -> float:
        value = models[name].metrics[key].value
        return inf if value is None else round(-value if METRICS[key].higher_is_better else value, 12)

    return tuple(sorted(models, key=demerit))
