"""How groups differ, and which are worse by more than chance would make some group look."""

from dataclasses import dataclass
from math import sqrt

from reportgen.results.audit import Disparity, Gap, GroupStanding
from reportgen.results.base import Estimate
from reportgen.results.classification import Classification
from reportgen.stats.distributions import ALPHA, Z, normal_tail, z_critical
from reportgen.stats.intervals import (
    auc_variance_at,
    combined_limits,
    estimate,
    ratio_limits,
    spread,
    undefined,
    wilson,
    worth,
)
from reportgen.stats.significance import fisher_lower_p, holm
from reportgen.tasks.registry import METRICS

FEWEST_ROWS = 30
FEWEST_OF_A_CLASS = 10


@dataclass(frozen=True)
class _Contrast:
    """One group's metric against that of all other rows."""

    gap: Estimate
    p: float  # one-sided, for the group being worse


def disparities(whole: Classification, groups: dict[str, dict[str, Classification]]) -> dict[str, Disparity]:
    compared, tested = _metrics(whole)
    contrasts = {
        (column, name, key): contrast
        for column, members in groups.items()
        for key in compared
        for name, contrast in _contrasts(key, members).items()
    }
    # One family of tests for the whole report, however many columns and metrics it covers.
    tests = [place for place in contrasts if place[2] in tested]
    adjusted = holm([contrasts[place].p for place in tests])
    worse = {place for place, p in zip(tests, adjusted, strict=True) if p < ALPHA}
    found = {}
    for column, members in groups.items():
        reference = _reference(members) if "selection_rate" in compared else None
        standings = {}
        for name, group in members.items():
            keys = [key for key in compared if (column, name, key) in contrasts]
            standings[name] = GroupStanding(
                _is_small(group),
                {key: contrasts[column, name, key].gap for key in keys},
                tuple(key for key in keys if (column, name, key) in worse),
                None if reference is None else _impact_ratio(group, members[reference]),
            )
        gaps = {key: gap for key in compared if (gap := _widest_gap(key, members))}
        found[column] = Disparity(standings, gaps, reference)
    return found


def _metrics(whole: Classification) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Those compared, and those tested. Error rates do not follow a group's base rate, so they are tested."""
    if "recall" in whole.metrics and len(whole.classes) == 2:
        return ("accuracy", "selection_rate", "recall", "fpr", "precision"), ("recall", "fpr")
    if "recall" in whole.metrics:
        return ("accuracy", "selection_rate", "recall", "fpr", "precision"), ("accuracy", "recall", "fpr")
    keys = tuple(key for key in ("accuracy", "roc_auc", "roc_auc_macro") if key in whole.metrics)[:1]
    return keys, keys


def rows_of(evaluation: Classification, label: str) -> float:
    """About how many rows of the file a class has, whatever their weights."""
    result = evaluation.per_class[label]
    if evaluation.total_weight is None:
        return result.support
    if "recall" in result.metrics:
        return worth(result.metrics["recall"])
    return result.support / evaluation.total_weight * evaluation.n if result.support else 0


def _is_small(group: Classification) -> bool:
    if min(group.n, group.effective_n or group.n) < FEWEST_ROWS or group.total_weight == 0:
        return True
    two_classes = group.positive is not None and len(group.classes) == 2
    return two_classes and min(rows_of(group, label) for label in group.classes) < FEWEST_OF_A_CLASS


def _defined(key: str, members: dict[str, Classification]) -> dict[str, Estimate]:
    return {
        name: group.metrics[key] for name, group in members.items() if group.metrics[key].value is not None
    }


def _contrasts(key: str, members: dict[str, Classification]) -> dict[str, _Contrast]:
    found = _defined(key, members)
    if len(found) < 2:
        return {}
    is_share = METRICS[key].interval == "wilson"

    def sums(own: Estimate) -> tuple[float, float, float]:
        """Size, size times value, and size squared times a variance (for a share, that of a unit spread)."""
        value, low, high = spread(own)
        size = own.n or 0
        return size, size * value, size**2 * (1 / worth(own) if is_share else ((high - low) / (2 * Z)) ** 2)

    totals = [sum(column) for column in zip(*map(sums, found.values()), strict=True)]
    contrasts = {}
    for name, own in found.items():
        size, amount, square = (total - part for total, part in zip(totals, sums(own), strict=True))
        if size <= 0 or square <= 0:
            continue
        rest, variance = min(1.0, max(0.0, amount / size)), square / size**2
        if is_share:
            limits, p = wilson(rest, 1 / variance), _share_p(key, own, rest, 1 / variance)
        else:
            limits = rest - Z * sqrt(variance), rest + Z * sqrt(variance)
            p = _auc_p(members[name], own, rest, variance)
        gap = _difference(spread(own), (rest, *limits), own.n or 0)
        contrasts[name] = _Contrast(gap, p)
    return contrasts


def _share_p(key: str, own: Estimate, rest: float, rest_rows: float) -> float:
    value, rows, others = spread(own)[0], round(worth(own)), round(rest_rows)
    if not METRICS[key].higher_is_better:
        value, rest = 1 - value, 1 - rest
    return fisher_lower_p(round(value * rows), rows, round(rest * others), others)


def _auc_p(group: Classification, own: Estimate, rest: float, rest_variance: float) -> float:
    """By the normal approximation, which small groups are spared."""
    if _is_small(group):
        return 1.0
    variance = (own.se or 0) ** 2
    if group.positive is not None:
        variance = max(variance, auc_variance_at(rest, *(rows_of(group, label) for label in group.classes)))
    return normal_tail((rest - spread(own)[0]) / sqrt(variance + rest_variance))


def _difference(first: tuple[float, float, float], second: tuple[float, float, float], n: float) -> Estimate:
    limits = combined_limits([(1, *first), (-1, *second)])
    return estimate(first[0] - second[0], limits, "combined", n, (-1, 1))


def _sizeable(key: str, members: dict[str, Classification]) -> dict[str, Estimate]:
    """The groups that are not small, or all of them when fewer than two are left."""
    found = _defined(key, members)
    large = {name: own for name, own in found.items() if not _is_small(members[name])}
    return large if len(large) > 1 else found


def _widest_gap(key: str, members: dict[str, Classification]) -> Gap | None:
    found = _sizeable(key, members)
    if len(found) < 2:
        return None
    lowest, *_, highest = sorted(found, key=lambda name: spread(found[name])[0])
    # Bonferroni over every pair, because these two were picked for being the furthest apart.
    z = z_critical(ALPHA / (len(found) * (len(found) - 1) / 2))

    def widened(own: Estimate) -> tuple[float, float, float]:
        value, low, high = spread(own)
        if own.method == "wilson":
            return value, *wilson(value, worth(own), z)
        return value, value - (value - low) * z / Z, value + (high - value) * z / Z

    top, bottom = found[highest], found[lowest]
    return Gap(highest, lowest, _difference(widened(top), widened(bottom), (top.n or 0) + (bottom.n or 0)))


def _reference(members: dict[str, Classification]) -> str | None:
    rates = _sizeable("selection_rate", members)
    return max(rates, key=lambda name: spread(rates[name])[0], default=None)


def _impact_ratio(group: Classification, reference: Classification) -> Estimate:
    own, top = group.metrics["selection_rate"], reference.metrics["selection_rate"]
    if own.value is None or not top.value:
        return undefined("no_rows" if own.value is None else "never_predicted", own.n)
    if group is reference:
        return Estimate(1.0, n=own.n)
    return estimate(own.value / top.value, ratio_limits(spread(own), spread(top)), "combined", own.n or 0)
