"""Each run's settings, and the factors that they make."""

import re
from collections.abc import Mapping, Sequence
from math import isfinite

from reportgen.results.experiment import Factor

Scenario = Mapping[str, str]

# A comma or semicolon parts two settings only where another setting follows: "C=0,5", "layers=(64, 32)".
_BETWEEN = re.compile(r"\s+[/|]\s+|\s*[,;]\s*(?=[^\W\d][^=,;]*=)")
_BRACKETED = re.compile(r"([^=()]+?)\s*\((.+=.+)\)")
_RUN_TOGETHER = re.compile(r"(=\s*[^=\s_]*[^=\s_,;])[\s_]+(?=[^\W\d][\w.]*\s*=)")
# The level that goes without a treatment comes first, so that the effect is the treatment's.
_WITHOUT = re.compile(r"(?i)(no|non|none|off|false|without|baseline|tidak|tanpa)([\s_-].*)?")
# "Prediksi k=7" and "results_k=7" set k.
_FILLER = re.compile(r"(?i)^((y_?)?pred(icted|ictions?|iksi|s)?|hasil|results?)[\s_-]+(?=\w)")
_RATIO = re.compile(r"(\d+(?:\.\d+)?)(?:\s*[:/-]\s*\d+(?:\.\d+)?){1,2}")


def scenarios_of(given: Mapping[str, Scenario]) -> dict[str, dict[str, str]]:
    """Returns each model's scenario: the one given, or else the settings in its name."""
    parsed = {name: _settings_in_name(name) for name in given}
    every_setting = [setting for settings in parsed.values() for setting in settings.items()]
    sizes = {len(settings) for settings in parsed.values()}
    is_grid = len(sizes) == 1 and sizes != {1} and len(set(every_setting)) < len(every_setting)
    scenarios = {}
    for name, settings in parsed.items():
        # Bare parts, as in "SVM / 80:20", are settings only if they form a grid.
        is_bare = all(map(str.isdigit, settings))
        from_name = settings if is_grid or not is_bare else {}
        scenarios[name] = dict(given[name] or from_name)
    return scenarios


def _settings_in_name(name: str) -> dict[str, str]:
    """Returns the settings in a model's name; a bare part goes under its position.

    "SVM (kernel=rbf, C=10)" has "SVM" under "1", and a kernel and a C.
    """
    if match := _BRACKETED.fullmatch(name):
        name = " / ".join(match.groups())
    settings = {}
    for place, part in enumerate(_BETWEEN.split(_RUN_TOGETHER.sub(r"\1 / ", name)), 1):
        key, _, value = (piece.strip() for piece in part.partition("="))
        is_setting = key and value and "=" not in value and key[-1] not in "<>!"
        key = _FILLER.sub("", key)
        settings[key if is_setting else str(place)] = value if is_setting else part.strip()
    return settings


def factors_of(scenarios: Sequence[Scenario]) -> list[Factor]:
    """Returns the factors with two levels or more. A run need not have every factor."""
    factors = []
    for name in dict.fromkeys(key for scenario in scenarios for key in scenario):
        levels = list(dict.fromkeys(scenario[name] for scenario in scenarios if scenario.get(name)))
        places = {place: level for level in levels if (place := _numeric_value(level)) is not None}
        if len(places) == len(levels) > 1:
            factors.append(Factor(name, tuple(places[at] for at in sorted(places)), ordered=True))
        elif len(levels) > 1:
            factors.append(
                Factor(name, tuple(sorted(levels, key=lambda level_name: not _WITHOUT.fullmatch(level_name))))
            )
    return factors


def _numeric_value(level: str) -> float | None:
    """Returns the number that orders a level, such as 80 for "80:20"; None if it has none."""
    text = level.replace(",", ".").removesuffix("%")
    if match := _RATIO.fullmatch(text):
        whole = sum(map(float, re.split("[:/-]", text)))
        return 100 * float(match[1]) / whole if whole else None
    try:
        return number if isfinite(number := float(text)) else None
    except ValueError:
        return None


def alike_but_for(factor: str, scenarios: Mapping[str, Scenario]) -> list[list[str]]:
    """Returns the runs that have a factor, grouped by the setting of all the other factors."""
    groups: dict[frozenset[tuple[str, str]], list[str]] = {}
    for name, scenario in scenarios.items():
        if level := scenario.get(factor):
            groups.setdefault(frozenset(scenario.items() - {(factor, level)}), []).append(name)
    return list(groups.values())
