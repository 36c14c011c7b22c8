"""An experiment's runs and factors, named and put in order."""

from collections.abc import Iterable, Mapping, Sequence

from reportgen.charts.specs import Axis
from reportgen.contract.registry import METRICS
from reportgen.document.context import Context
from reportgen.language.rich import Text, literal
from reportgen.language.terms import DASH
from reportgen.results.comparison import Comparison
from reportgen.results.experiment import Factor

Setting = tuple[str, ...]  # a level of each of some factors


def factor_name(ctx: Context, factor: Factor) -> Text:
    return ctx.t("experiment.unnamed", number=factor.name) if factor.name.isdigit() else literal(factor.name)


def setting_of(scenario: Mapping[str, str], factors: Iterable[Factor]) -> Setting:
    """Returns a run's level of each of the factors."""
    return tuple(scenario.get(factor.name) or DASH for factor in factors)


def setting_name(setting: Setting, factors: Sequence[Factor]) -> str:
    """Returns a setting's name for a chart or a column's head, such as "SVM / k=7"."""
    return " / ".join(
        f"{factor.name}={level}"
        if factor.ordered and ":" not in level and not factor.name.isdigit()
        else level
        for level, factor in zip(setting, factors, strict=True)
        if level != DASH
    )


def in_order(comparison: Comparison, factors: Sequence[Factor]) -> list[str]:
    """Returns the runs by the first factor's levels, then by the second's, and so on."""
    places = [{level: place for place, level in enumerate(factor.levels)} for factor in factors]

    def position(name: str) -> list[int]:
        setting = setting_of(comparison.models[name].scenario, factors)
        return [place_of.get(level, len(place_of)) for place_of, level in zip(places, setting, strict=True)]

    return sorted(comparison.models, key=position)


def crossed(
    comparison: Comparison, factor: Factor, others: Sequence[Factor]
) -> dict[Setting, dict[str, str]]:
    """Returns the names of the runs, by their setting of the `others` and then their level of `factor`."""
    runs: dict[Setting, dict[str, str]] = {}
    for name in in_order(comparison, others):
        scenario = comparison.models[name].scenario
        if level := scenario.get(factor.name):
            runs.setdefault(setting_of(scenario, others), {})[level] = name
    return runs


def shared_settings(comparison: Comparison) -> list[str]:
    """Returns the settings that all runs have, such as the algorithm of a sweep."""
    first, *others = (model.scenario for model in comparison.models.values())
    return [
        level if name.isdigit() else f"{name} = {level}"
        for name, level in first.items()
        if level and all(other.get(name) == level for other in others)
    ]


def told_apart(comparison: Comparison, factors: Sequence[Factor]) -> bool:
    """Returns whether every run has a setting that no other run has."""
    settings = {setting_of(model.scenario, factors) for model in comparison.models.values()}
    return len(settings - {(DASH,) * len(factors)}) == len(comparison.models)


def metric_axis(ctx: Context, key: str) -> Axis:
    return Axis(str(ctx.symbol(key)), percent=METRICS[key].percent)


def in_print(ctx: Context) -> bool:
    """Returns whether this is a thesis or a paper with its usual sections, which say each thing once."""
    return ctx.is_chapter and not ctx.unasked


def left_to_experiment(ctx: Context, comparison: Comparison) -> bool:
    """Returns whether a chapter's section on the experiment says what others would repeat."""
    written = comparison.experiment is not None and "experiment" in ctx.sections
    return written and in_print(ctx)
