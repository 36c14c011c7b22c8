"""What each factor of an experiment does to the metric, all else being equal."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import pairwise
from statistics import fmean
from typing import Literal

from msgspec.structs import replace

from reportgen.contract.registry import METRICS, task_of
from reportgen.results.evaluation import Evaluation
from reportgen.results.experiment import Dissent, Effect, Experiment, Factor
from reportgen.study.comparison.scenarios import alike_but_for, factors_of
from reportgen.study.standing import estimate_of

_TOLERANCE = 1e-12
_ONE_SIDED = ("precision", "recall")  # each ignores one kind of mistake, so they pull apart by design


def second_opinions(models: Collection[Evaluation], metric: str) -> list[str]:
    """Returns the other headline metrics that judge a model as a whole, and that all the models have."""

    def is_defined(key: str) -> bool:
        return all(estimate_of(model, key).value is not None for model in models)

    keys = [key for key in next(iter(models)).headline if key != metric and is_defined(key)]
    directed = [METRICS[key] for key in keys if METRICS[key].higher_is_better is not None]
    return [other.key for other in directed if other.base not in _ONE_SIDED]


def beats(model: Evaluation, rival: Evaluation, metric: str) -> bool:
    """Whether the model's value is the better one, by more than rounding error."""
    sign = 1 if METRICS[metric].higher_is_better else -1
    return _argmax_with_ties([sign * _value(model, metric), sign * _value(rival, metric)]) == [0]


def _value(model: Evaluation, metric: str) -> float:
    value = model.metrics[metric].value
    assert value is not None
    return value


def experiment_of(
    models: Mapping[str, Evaluation], metric: str, test_sets: Mapping[str, int]
) -> Experiment | None:
    """Returns the factors that vary between the models, each with its effect; None if none does."""
    factors = factors_of([model.scenario for model in models.values()])
    with_effects = tuple(
        replace(factor, effect=_effect(factor, models, metric, test_sets)) for factor in factors
    )
    return Experiment(with_effects, tuple(test_sets.values())) if with_effects else None


def _effect(
    factor: Factor, models: Mapping[str, Evaluation], metric: str, test_sets: Mapping[str, int]
) -> Effect | None:
    """Returns the metric's mean at each level of a factor, over settings that were run at all of them."""
    values = {
        name: value for name, model in models.items() if (value := model.metrics[metric].value) is not None
    }
    levels, settings = _balanced_runs(factor, {name: models[name] for name in values})
    if not settings:
        return None
    sign = 1 if METRICS[metric].higher_is_better else -1
    columns = list(zip(*settings, strict=True))
    means = [fmean(values[name] for name in column) for column in columns]
    winners = [_argmax_with_ties([sign * values[name] for name in setting]) for setting in settings]
    best, worst = (_argmax_with_ties([direction * mean for mean in means]) for direction in (sign, -sign))
    runs = [[models[name] for name in column] for column in columns]
    recall = _mean_recalls(runs)
    start, end = (0, 1) if len(levels) == 2 else (worst[0], best[0])
    changes = {label: by_level[end] - by_level[start] for label, by_level in recall.items()}
    moved = sorted((label for label in changes if abs(changes[label]) > _TOLERANCE), key=changes.__getitem__)
    return Effect(
        levels=levels,
        settings=len(settings),
        means=tuple(means),
        wins=tuple(winners.count([place]) for place in range(len(levels))),
        best=tuple(levels[place] for place in best),
        worst=tuple(levels[place] for place in worst),
        gap=max(means) - min(means),
        same_rows=all(len({test_sets[name] for name in setting}) == 1 for setting in settings),
        trend=_trend(means),
        step=(levels[start], levels[end]),
        recall=recall,
        helped=moved[-1] if moved and changes[moved[-1]] > 0 else None,
        hurt=moved[0] if moved and changes[moved[0]] < 0 else None,
        dissents=tuple(_dissents(runs, best[0], metric)) if len(best) == 1 and len(settings) > 1 else (),
    )


def _dissents(runs: Sequence[Sequence[Evaluation]], best: int, metric: str) -> Iterator[Dissent]:
    """Yields each other metric that prefers another level than the `best`, in most settings.

    `runs` holds each level's runs, setting by setting.
    """
    for key in second_opinions([run for level in runs for run in level], metric):
        sign = 1 if METRICS[key].higher_is_better else -1
        means = [fmean(_value(run, key) for run in level) for level in runs]
        leaders = _argmax_with_ties([sign * mean for mean in means])
        place = leaders[0]
        wins = sum(beats(run, rival, key) for run, rival in zip(runs[place], runs[best], strict=True))
        if best not in leaders and wins > len(runs[best]) / 2:
            yield Dissent(key, place, means[place], means[best], wins)


def _balanced_runs(
    factor: Factor, models: Mapping[str, Evaluation]
) -> tuple[tuple[str, ...], list[list[str]]]:
    """Returns the most levels that were run in one setting, and their runs in each setting that has all.

    A mean over unlike settings would credit a level with what the other factors did.
    """
    groups = alike_but_for(factor.name, {name: model.scenario for name, model in models.items()})
    runs = [{models[name].scenario[factor.name]: name for name in group} for group in groups]
    widest = max(runs, key=len, default={})
    levels = tuple(level for level in factor.levels if level in widest)
    complete = [
        [by_level[level] for level in levels] for by_level in runs if by_level.keys() == widest.keys()
    ]
    return levels, complete if len(levels) > 1 else []


def _trend(means: Sequence[float]) -> Literal["rising", "falling", "uneven"]:
    """Returns which way the means go from level to level, passing over ties."""
    rises = {
        after > before for before, after in pairwise(means) if len(_argmax_with_ties([before, after])) == 1
    }
    if len(rises) != 1:
        return "uneven"
    return "rising" if True in rises else "falling"


def _argmax_with_ties(values: Sequence[float]) -> list[int]:
    """Returns the positions of the highest value and its ties."""
    top = max(values)
    return [place for place, value in enumerate(values) if top - value <= _TOLERANCE * abs(top)]


def _mean_recalls(columns: Sequence[Sequence[Evaluation]]) -> dict[str, tuple[float, ...]]:
    """Returns each class's mean recall at each level, for the classes that have one in every run."""

    def recalls(model: Evaluation) -> dict[str, float]:
        by_class = task_of(model).classes.by_class(model)
        values = {
            label: metrics["recall"].value for label, metrics in by_class.items() if "recall" in metrics
        }
        return {label: value for label, value in values.items() if value is not None}

    levels = [[recalls(model) for model in column] for column in columns]
    return {
        label: tuple(fmean(run[label] for run in level) for level in levels)
        for label in levels[0][0]
        if all(label in run for level in levels for run in level)
    }
