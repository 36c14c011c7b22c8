"""The metric that ranks models."""

from collections.abc import Mapping

from reportgen.errors import InputError
from reportgen.results.classification import Classification
from reportgen.settings.analysis import AnalysisSettings
from reportgen.study.standing import best_first, default_metric
from reportgen.tasks.registry import METRICS, metric_key

__all__ = ["best_first", "check_direction", "default_metric", "shared_metric"]

_OF_LABELS = ("f1", "f1_macro")
_OF_SCORES = ("roc_auc", "roc_auc_macro")


def check_direction(key: str | None) -> None:
    """Needs no data, so a slip is caught before the work starts."""
    if key and METRICS[metric_key(key)].higher_is_better is None:
        raise InputError("compare.errors.no_direction", name=key)


def shared_metric(models: Mapping[str, Classification], options: AnalysisSettings) -> str:
    """The one asked for, or the best default that every model has."""
    if options.metric:
        key = metric_key(options.metric)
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
