"""What the types cannot say: that a stored result has every part that its other parts rely on.

Each function gives JSON paths, and whether all is well there. Later conditions rest on earlier ones.
"""

from collections.abc import Iterator
from datetime import date
from typing import Any

from reportgen.contract.expression import Expression
from reportgen.contract.registry import METRICS, default_keys, task_of
from reportgen.results.comparison import Comparison
from reportgen.results.drift import Drift
from reportgen.results.evaluation import Evaluation, RowScored

Conditions = Iterator[tuple[str, object]]


def first_invalid_path(result: Evaluation | Comparison[Any]) -> str | None:
    """Returns the JSON path of the first part that is missing or does not fit, or None."""
    conditions = (
        _comparison_conditions(result)
        if isinstance(result, Comparison)
        else _evaluation_conditions(result, "$", True)
    )
    return next((path for path, holds in conditions if not holds), None)


def _comparison_conditions(result: Comparison[Any]) -> Conditions:
    names = sorted(result.models)
    yield "$.models", len(names) > 1
    for name, model in result.models.items():
        yield from _evaluation_conditions(model, f"$.models.{name}", True)
        yield "$.metric", result.metric in model.metrics
    yield "$.ranking", sorted(result.ranking) == names
    all_pairs = [[one, other] for one in names for other in names if one < other]
    stored_pairs = sorted(sorted((pair.a, pair.b)) for pair in result.pairs)
    yield (
        "$.pairs",
        sorted(result.ranking[:2]) in stored_pairs and all(pair in all_pairs for pair in stored_pairs),
    )
    yield "$.pairs", result.candidates or stored_pairs == all_pairs
    if experiment := result.experiment:
        yield "$.experiment", experiment.factors and len(experiment.test_sets) == len(names)
        for factor in experiment.factors:
            levels_run = {model.scenario.get(factor.name) for model in result.models.values()} - {None, ""}
            yield "$.experiment", levels_run and levels_run == set(factor.levels)
            if effect := factor.effect:
                levels = set(effect.levels)
                yield (
                    "$.experiment",
                    same_length(effect.levels, effect.means, effect.wins, *effect.recall.values()),
                )
                yield "$.experiment", effect.best and effect.worst
                yield "$.experiment", {*effect.best, *effect.worst, *effect.step} <= levels
                yield "$.experiment", {effect.helped, effect.hurt} <= {None, *effect.recall}
    for pair in result.pairs:
        both = result.models[pair.a], result.models[pair.b]
        tested = {result.metric, *([pair.delong.metric] if pair.delong else [])}
        yield "$.pairs.differences", tested <= pair.differences.keys()
        for model in both:
            yield "$.pairs.differences", pair.differences.keys() <= model.metrics.keys()
            yield "$.pairs.corrected_t", not pair.corrected_t or len(model.folds) == pair.corrected_t.folds
            for column, members in pair.groups.items():
                yield "$.pairs.groups", members and members.keys() <= model.groups.get(column, {}).keys()


def _evaluation_conditions(result: Evaluation, path: str, in_full: bool) -> Conditions:
    """Yields the conditions of a result and its parts. A group, fold or period is not `in_full`."""
    yield f"{path}.n", result.n > 0
    task = task_of(result)
    yield f"{path}.task", isinstance(result, task.result)
    yield from task.validate(result, path, in_full)
    # Only a built-in task can know of a metric that this release lacks.
    yield f"{path}.metrics", task.default_metrics or result.metrics.keys() <= METRICS.keys()
    yield f"{path}.metrics", default_keys(result) and result.custom_metrics.keys() <= result.metrics.keys()
    formulas = [Expression(metric.formula) for metric in result.custom_metrics.values() if metric.formula]
    yield f"{path}.custom_metrics", all(formula.is_printable for formula in formulas)
    yield f"{path}.metrics", result.headline
    if isinstance(result, RowScored):
        yield f"{path}.row_metric", result.row_metric in {"", *result.metrics}
    if result.slice_search:
        yield f"{path}.slice_search", result.slice_search.metric in {"", *result.metrics}
    yield f"{path}.coordinates", in_full or result.coordinates
    yield f"{path}.fold_summary", bool(result.folds) == bool(result.fold_summary)
    if summary := result.fold_summary:
        estimates = [item for fold in result.folds.values() for item in fold.metrics.items()]
        defined = {key for key, estimate in estimates if estimate.value is not None}
        withheld = {key for key, estimate in estimates if estimate.reason == "withheld"}
        yield f"{path}.fold_summary", summary.mean.keys() >= defined - withheld
    yield f"{path}.disparities", result.groups.keys() == result.disparities.keys()
    for column, members in result.groups.items():
        disparity = result.disparities[column]
        named = {name for gap in disparity.gaps.values() for name in (gap.highest, gap.lowest)}
        yield f"{path}.disparities", members and members.keys() == disparity.groups.keys() >= named
        yield f"{path}.disparities", disparity.reference in (None, *members)
        yield (
            f"{path}.disparities",
            all(group.gaps.keys() >= set(group.worse) for group in disparity.groups.values()),
        )
    if result.timeline or result.periods:
        yield f"{path}.timeline", _is_whole_timeline(result)
    yield f"{path}.slices", all(result.slice_search and subset.conditions for subset in result.slices)
    yield f"{path}.drift", all(_is_whole_drift(drift, result) for drift in result.drift)
    groups = (("groups", group) for group in result.groups.values())
    for field, members in (("folds", result.folds), ("periods", result.periods), *groups):
        yield f"{path}.{field}", sum(part.n for part in members.values()) in (0, result.n)
        for name, part in members.items():
            yield from _evaluation_conditions(part, f"{path}.{field}.{name}", False)
            yield f"{path}.{field}.{name}", part.shape == result.shape


def _is_whole_drift(drift: Drift, result: Evaluation) -> bool:
    """Whether every column was compared in the same parts, and the timeline has those that are periods."""
    compared = {tuple(feature.parts) for feature in drift.features}
    spans = result.timeline.spans if result.timeline else {}
    if drift.between == "period" and not {*drift.reference, *drift.rows} <= spans.keys():
        return False
    return len(compared) < 2 and all(parts and set(parts) <= drift.rows.keys() for parts in compared)


def _is_whole_timeline(result: Evaluation) -> bool:
    """Whether its periods have real dates, and every period and metric that it names is there."""
    timeline = result.timeline
    if timeline is None or not result.periods:
        return False
    periods, metrics = {*result.periods, *timeline.reference}, {*timeline.tested}
    if decline := timeline.decline:
        periods.add(decline.since)
        metrics.add(decline.metric)
    dated = all(_are_dates_in_order(span.start, span.end) for span in timeline.spans.values())
    return dated and periods <= timeline.spans.keys() and metrics <= result.metrics.keys()


def _are_dates_in_order(start: str, end: str) -> bool:
    try:
        return date.fromisoformat(start) <= date.fromisoformat(end)
    except ValueError:
        return False


def same_length(*columns: tuple[Any, ...]) -> bool:
    """Whether they are of one length, and not empty."""
    return len(set(map(len, columns))) == 1 and bool(columns[0])
