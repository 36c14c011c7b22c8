"""How groups differ, and which are worse by more than chance would make some group look."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import sqrt

from reportgen.results.audit import Disparity, Gap, GroupStanding
from reportgen.results.base import Estimate
from reportgen.results.evaluation import Evaluation
from reportgen.stats.distributions import ALPHA, Z, normal_tail, z_critical
from reportgen.stats.intervals import (
    Spread,
    combined_limits,
    estimate,
    ratio_limits,
    spread,
    undefined,
    wilson,
    worth,
)
from reportgen.stats.significance import fisher_lower_p, holm
from reportgen.tasks.registry import METRICS, task_of

FEWEST_ROWS = 30

Members = Mapping[str, Evaluation]


@dataclass(frozen=True)
class _Contrast:
    """One group's metric against that of all other rows."""

    gap: Estimate
    p: float  # one-sided, for the group being worse


def disparities(whole: Evaluation, groups: Mapping[str, Members]) -> dict[str, Disparity]:
    compared, tested, rate = task_of(whole).group_metrics(whole)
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
        reference = _highest(rate, members) if rate else None
        standings = {}
        for name, group in members.items():
            keys = [key for key in compared if (column, name, key) in contrasts]
            standings[name] = GroupStanding(
                _is_small(group),
                {key: contrasts[column, name, key].gap for key in keys},
                tuple(key for key in keys if (column, name, key) in worse),
                _impact_ratio(rate, group, members[reference]) if rate and reference is not None else None,
            )
        gaps = {key: gap for key in compared if (gap := _widest_gap(key, members))}
        found[column] = Disparity(standings, gaps, reference)
    return found


def _is_small(group: Evaluation) -> bool:
    few = min(group.n, group.effective_n or group.n) < FEWEST_ROWS or group.total_weight == 0
    return few or task_of(group).lacks_rows(group)


def _defined(key: str, members: Members) -> dict[str, Estimate]:
    return {
        name: group.metrics[key] for name, group in members.items() if group.metrics[key].value is not None
    }


def _contrasts(key: str, members: Members) -> dict[str, _Contrast]:
    found = _defined(key, members)
    if len(found) < 2:
        return {}
    is_share, (lowest, highest) = METRICS[key].interval == "wilson", METRICS[key].range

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
        rest, variance = min(highest, max(lowest, amount / size)), square / size**2
        if is_share:
            limits, p = wilson(rest, 1 / variance), _share_p(key, own, rest, 1 / variance)
        else:
            limits = rest - Z * sqrt(variance), rest + Z * sqrt(variance)
            p = _normal_p(key, members[name], rest, variance)
        gap = _difference(key, spread(own), (rest, *limits), own.n or 0)
        contrasts[name] = _Contrast(gap, p)
    return contrasts


def _share_p(key: str, own: Estimate, rest: float, rest_rows: float) -> float:
    value, rows, others = spread(own)[0], round(worth(own)), round(rest_rows)
    if not METRICS[key].higher_is_better:
        value, rest = 1 - value, 1 - rest
    return fisher_lower_p(round(value * rows), rows, round(rest * others), others)


def _normal_p(key: str, group: Evaluation, rest: float, rest_variance: float) -> float:
    """By the normal approximation, which small groups are spared."""
    if _is_small(group):
        return 1.0
    own = group.metrics[key]
    variance = max((own.se or 0) ** 2, task_of(group).least_variance(group, rest))
    shortfall = (rest - spread(own)[0]) * (1 if METRICS[key].higher_is_better else -1)
    return normal_tail(shortfall / sqrt(variance + rest_variance))


def _difference(key: str, first: Spread, second: Spread, n: float) -> Estimate:
    limits, (low, high) = combined_limits([(1, *first), (-1, *second)]), METRICS[key].range
    return estimate(first[0] - second[0], limits, "combined", n, (low - high, high - low))


def _sizeable(key: str, members: Members) -> dict[str, Estimate]:
    """The groups that are not small, or all of them when fewer than two are left."""
    found = _defined(key, members)
    large = {name: own for name, own in found.items() if not _is_small(members[name])}
    return large if len(large) > 1 else found


def _widest_gap(key: str, members: Members) -> Gap | None:
    found = _sizeable(key, members)
    if len(found) < 2:
        return None
    lowest, *_, highest = sorted(found, key=lambda name: spread(found[name])[0])
    # Bonferroni over every pair, because these two were picked for being the furthest apart.
    z = z_critical(ALPHA / (len(found) * (len(found) - 1) / 2))

    def widened(own: Estimate) -> Spread:
        value, low, high = spread(own)
        if own.method == "wilson":
            return value, *wilson(value, worth(own), z)
        return value, value - (value - low) * z / Z, value + (high - value) * z / Z

    top, bottom = found[highest], found[lowest]
    return Gap(
        highest, lowest, _difference(key, widened(top), widened(bottom), (top.n or 0) + (bottom.n or 0))
    )


def _highest(key: str, members: Members) -> str | None:
    found = _sizeable(key, members)
    return max(found, key=lambda name: spread(found[name])[0], default=None)


def _impact_ratio(key: str, group: Evaluation, reference: Evaluation) -> Estimate:
    own, top = group.metrics[key], reference.metrics[key]
    if own.value is None or not top.value:
        return undefined("no_rows" if own.value is None else "never_predicted", own.n)
    if group is reference:
        return Estimate(1.0, n=own.n)
    return estimate(own.value / top.value, ratio_limits(spread(own), spread(top)), "combined", own.n or 0)
