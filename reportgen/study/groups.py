"""How groups differ, and which are worse by more than chance would make some group look."""

from collections.abc import Mapping, Sequence
from math import log, sqrt
from operator import sub
from typing import NamedTuple

from msgspec.structs import replace

from reportgen.contract.registry import METRICS, default_keys, task_of
from reportgen.contract.task import GroupMetrics
from reportgen.results.base import Estimate
from reportgen.results.evaluation import Evaluation
from reportgen.results.groups import Disparity, Gap, Grades, GroupStanding
from reportgen.settings.analysis import AnalysisSettings
from reportgen.stats.differences import p_from_interval
from reportgen.stats.distributions import ALPHA, Z, normal_tail, z_critical
from reportgen.stats.intervals import (
    Spread,
    combined_limits,
    effective_n_of,
    estimate,
    ratio_limits,
    spread,
    undefined,
    wilson,
)
from reportgen.stats.significance import fisher_mid_p, rejected, rows_under_null
from reportgen.study.naming import named

FEWEST_ROWS = 30
_RATE = "selection_rate"

Members = Mapping[str, Evaluation]


class _Contrast(NamedTuple):
    """One group's metric against that of all other rows, or of the reference group."""

    gap: Estimate
    p: float  # one-sided, for the group being worse
    allowance: float = 1  # how many times the others' value its size alone would explain


def disparities(
    whole: Evaluation, groups: Mapping[str, Members], options: AnalysisSettings, grades: Mapping[str, Grades]
) -> dict[str, Disparity]:
    """Returns, for each column of groups, each group's gaps from the rest and which of them are real.

    Bands of a score differ in its metrics by design, so columns of `grades` are not tested here.
    """
    compared, tested, _ = _group_metrics(replace(whole, groups=groups))
    given = _references(options.reference, groups)
    favourable = _favourable(whole, options.favourable) if groups else None
    small = {column: _small_groups(members) for column, members in groups.items()}
    contrasts = {
        (column, name, key): contrast
        for column, members in groups.items()
        for key in compared
        for name, contrast in _contrasts(key, whole, members, small[column], given.get(column)).items()
    }
    # One family of tests for the whole report, however many columns and metrics it covers.
    tests = [place for place in contrasts if place[2] in tested and place[0] not in grades]
    worse = set(rejected({place: contrasts[place].p for place in tests}))
    scaled = [place for place in tests if contrasts[place].allowance > 1]
    by_column = {}
    for column, members in groups.items():
        rates = _rates(whole, members, favourable)
        reference = given.get(column, _highest(_sizeable(rates, small[column])))
        standings = {}
        for name in members:
            keys = [key for key in compared if (column, name, key) in contrasts]
            standings[name] = GroupStanding(
                name in small[column],
                {key: contrasts[column, name, key].gap for key in keys},
                tuple(key for key in keys if (column, name, key) in worse),
                _impact_ratio(rates, name, reference) if rates and reference is not None else None,
                None if favourable is None else rates[name],
            )
        by_column[column] = Disparity(
            standings,
            {key: gap for key in compared if (gap := _widest_gap(key, members, small[column]))},
            reference,
            column in given,
            favourable,
            tuple(dict.fromkeys(key for place, _, key in tests if place == column)),
            grades.get(column),
            tuple(dict.fromkeys(key for place, _, key in scaled if place == column)),
        )
    return by_column


def _group_metrics(whole: Evaluation) -> GroupMetrics:
    """Returns the task's choice. Or else its metrics that are means, of which the first is tested."""
    task = task_of(whole)
    if task.groups.group_metrics:
        return task.groups.group_metrics(whole)
    means = tuple(metric.key for metric in task.metrics if metric.is_mean and metric.key in whole.headline)
    return GroupMetrics(means, tuple(key for key in default_keys(whole) if key in means)[:1])


def _references(asked: Sequence[str], groups: Mapping[str, Members]) -> dict[str, str]:
    """Returns each column's reference group, from COLUMN=VALUE or, with one column, a bare value."""
    references = {}
    for text in asked if groups else ():
        column, equals, value = text.partition("=")
        if len(groups) == 1 and (not equals or text in next(iter(groups.values()))):
            column, value = next(iter(groups)), text
        column = named(column, groups, "column", f"--reference {text}")
        references[column] = named(value, groups[column], "group", f"--reference {text}")
    return references


def _favourable(whole: Evaluation, asked: str | None) -> str | None:
    """Returns the class that --favourable names, if any."""
    if asked is None:
        return None
    by_class = task_of(whole).classes.by_class(whole)
    predicted = [label for label, metrics in by_class.items() if _RATE in metrics]
    return named(asked, predicted, "class", f"--favourable {asked}")


def _rates(whole: Evaluation, members: Members, favourable: str | None) -> dict[str, Estimate]:
    """Returns what impact ratios divide: each group's rate of the favourable class, or the task's rate."""
    task = task_of(whole)
    if favourable is not None:
        return {name: task.classes.by_class(group)[favourable][_RATE] for name, group in members.items()}
    key = _group_metrics(whole).rate
    return {name: group.metrics[key] for name, group in members.items()} if key else {}


def _small_groups(members: Members) -> set[str]:
    """Returns the groups that have too few rows, or too few of some kind, for a normal approximation."""
    return {
        name
        for name, group in members.items()
        if min(group.n, group.effective_n or group.n) < FEWEST_ROWS
        or group.total_weight == 0
        or task_of(group).groups.lacks_rows(group)
    }


def _defined(key: str, members: Members) -> dict[str, Estimate]:
    """Returns the metric of each group that has an interval for it."""
    estimates = {name: group.metrics.get(key) for name, group in members.items()}
    return {name: figure for name, figure in estimates.items() if figure and figure.low is not None}


class _Rest(NamedTuple):
    """A metric over the groups that one group is set against."""

    value: float
    variance: float


def _rests(
    key: str, members: Members, variances: Mapping[str, float], reference: str | None
) -> dict[str, _Rest]:
    """Returns for each group the pooled metric of all the others, or that of the reference group."""
    lowest, highest = METRICS[key].range
    group_weight = task_of(next(iter(members.values()))).groups.group_weight
    sums = {}
    for name, variance in variances.items():
        size = group_weight(members[name], key)
        sums[name] = (size, size * spread(members[name].metrics[key])[0], size**2 * variance)
    totals = [sum(column) for column in zip(*sums.values(), strict=True)]
    rests = {}
    for name, group_sums in sums.items():
        size, amount, squares = map(sub, totals, group_sums) if reference is None else sums[reference]
        if size > 0 and squares > 0 and name != reference:
            rests[name] = _Rest(min(highest, max(lowest, amount / size)), squares / size**2)
    return rests


def _contrasts(
    key: str, whole: Evaluation, members: Members, small: set[str], reference: str | None
) -> dict[str, _Contrast]:
    """Returns each group's gap from the other rows, or from the reference group, with its test."""
    estimates = _defined(key, members)
    if len(estimates) < 2 or reference not in (None, *estimates):
        return {}
    if METRICS[key].interval == "wilson" and METRICS[key].range == (0, 1):
        return _share_contrasts(key, members, estimates, reference)
    spreads = {name: spread(figure) for name, figure in estimates.items()}
    variances = {name: ((high - low) / (2 * Z)) ** 2 for name, (_, low, high) in spreads.items()}
    allowances = _allowances(key, whole, {name: members[name] for name in estimates}, reference)
    metric, contrasts = METRICS[key], {}
    for name, rest in _rests(key, members, variances, reference).items():
        margin = Z * sqrt(rest.variance)
        pooled = rest.value, rest.value - margin, rest.value + margin
        rival = _rival(name, estimates, reference, pooled)
        gap = _difference(key, spreads[name], rival, estimates[name].n or 0)
        if name in small or reference in small:
            p = 1.0  # the normal approximation needs more rows
        elif metric.higher_is_better is None:
            p = _off_target_p(estimates[name], rest.value, gap, metric.target or 0)
        elif allowances[name] > 1:
            allowed = combined_limits([(1, *spreads[name]), (-allowances[name], *rival)])
            excess = spreads[name][0] - allowances[name] * rival[0]
            p = _normal_p(key, members[name], Estimate(excess, *allowed), rest.variance)
        else:
            p = _normal_p(key, members[name], gap, rest.variance)
        contrasts[name] = _Contrast(gap, p, allowances[name])
    return contrasts


def _share_contrasts(
    key: str, members: Members, shares: Mapping[str, Estimate], reference: str | None
) -> dict[str, _Contrast]:
    """Returns `_contrasts` for a share. Its variances are kept as 1 / rows, without the factor p(1 - p)."""
    rows = rows_under_null(shares)
    for name, share in shares.items():
        if share.kish_n and share.kish_n < FEWEST_ROWS:  # too few to show that heavy rows vary less
            rows[name] = min(rows[name], share.kish_n)
    shown = _rests(key, members, {name: 1 / effective_n_of(shares[name]) for name in shares}, reference)
    tested = shown
    if any(share.kish_n for share in shares.values()):
        tested = _rests(key, members, {name: 1 / rows[name] for name in shares}, reference)
    contrasts = {}
    for name, share in shares.items():
        if name not in shown or name not in tested:
            continue
        value, rest, rest_rows = spread(share)[0], shown[name].value, 1 / tested[name].variance
        rival = _rival(name, shares, reference, (rest, *wilson(rest, 1 / shown[name].variance)))
        if METRICS[key].higher_is_better:
            p = fisher_mid_p(value, rows[name], rest, rest_rows)
        else:
            p = fisher_mid_p(1 - value, rows[name], 1 - rest, rest_rows)
        contrasts[name] = _Contrast(_difference(key, spread(share), rival, share.n or 0), p)
    return contrasts


def _allowances(key: str, whole: Evaluation, members: Members, reference: str | None) -> dict[str, float]:
    """Returns each group's expected level over that of all other rows, or of the reference group."""
    task = task_of(whole)
    levels = {name: task.groups.expected_level(whole, group, key) for name, group in members.items()}
    if len(set(levels.values())) == 1:
        return dict.fromkeys(levels, 1.0)
    weights = {name: task.groups.group_weight(group, key) for name, group in members.items()}
    total_weight, total = sum(weights.values()), sum(weights[name] * levels[name] for name in levels)
    allowances = {}
    for name, level in levels.items():
        if reference is None and total_weight > weights[name]:
            others = (total - weights[name] * level) / (total_weight - weights[name])
        else:
            others = levels[name if reference is None else reference]
        allowances[name] = level / others if others > 0 else 1.0
    return allowances


def _rival(name: str, estimates: Mapping[str, Estimate], reference: str | None, pooled: Spread) -> Spread:
    """Returns the value and limits that a group is set against: `pooled`, unless that is a single group."""
    # A single group keeps its own limits, so that the same gap has one interval everywhere.
    if reference is not None:
        return spread(estimates[reference])
    if len(estimates) == 2:
        return next(spread(figure) for other, figure in estimates.items() if other != name)
    return pooled


def _normal_p(key: str, group: Evaluation, gap: Estimate, rest_variance: float) -> float:
    """Returns the one-sided p-value for the group being worse than the rest."""
    estimate, least_variance = group.metrics[key], task_of(group).groups.least_variance
    difference = spread(gap)[0]
    shortfall = -difference if METRICS[key].higher_is_better else difference
    if least_variance is None:
        return p_from_interval(gap) / 2 if shortfall > 0 else 1.0
    rest = spread(estimate)[0] - difference
    variance = max((estimate.se or 0) ** 2, least_variance(group, rest))
    return normal_tail(shortfall / sqrt(variance + rest_variance))


def _off_target_p(figure: Estimate, rest: float, gap: Estimate, target: float) -> float:
    """Returns a two-sided p-value that the group misses the target, and by more than the rest do."""
    value, low, high = spread(figure)
    is_ratio = min(target, value, rest) > 0
    group_miss, rest_miss = (abs(log(x / target) if is_ratio else x - target) for x in (value, rest))
    if group_miss <= rest_miss:
        return 1.0
    return max(p_from_interval(Estimate(value - target, low - target, high - target)), p_from_interval(gap))


def _difference(key: str, first: Spread, second: Spread, n: float) -> Estimate:
    """Returns the first minus the second of two independent estimates."""
    limits, (low, high) = combined_limits([(1, *first), (-1, *second)]), METRICS[key].range
    return estimate(first[0] - second[0], limits, "combined", n, (low - high, high - low))


def _sizeable(estimates: Mapping[str, Estimate], small: set[str]) -> dict[str, Estimate]:
    """Returns the defined estimates of the groups that are not small, or of all if under two are left."""
    defined = {name: figure for name, figure in estimates.items() if figure.value is not None}
    large = {name: figure for name, figure in defined.items() if name not in small}
    return large if len(large) > 1 else defined


def _widest_gap(key: str, members: Members, small: set[str]) -> Gap | None:
    """Returns the gap between the highest and the lowest group, or None with fewer than two."""
    estimates = _sizeable(_defined(key, members), small)
    if len(estimates) < 2:
        return None
    lowest, *_, highest = sorted(estimates, key=lambda name: spread(estimates[name])[0])
    # Bonferroni over every pair, because these two were picked for being the furthest apart.
    z = z_critical(ALPHA / (len(estimates) * (len(estimates) - 1) / 2))

    def widened(figure: Estimate) -> Spread:
        value, low, high = spread(figure)
        if figure.method == "wilson" and METRICS[key].range == (0, 1):
            return value, *wilson(value, effective_n_of(figure), z)
        return value, value - (value - low) * z / Z, value + (high - value) * z / Z

    top, bottom = estimates[highest], estimates[lowest]
    return Gap(
        highest, lowest, _difference(key, widened(top), widened(bottom), (top.n or 0) + (bottom.n or 0))
    )


def _highest(rates: Mapping[str, Estimate]) -> str | None:
    """Returns the group with the highest rate."""
    return max(rates, key=lambda name: spread(rates[name])[0], default=None)


def _impact_ratio(rates: Mapping[str, Estimate], name: str, reference: str) -> Estimate:
    """Returns a group's rate over the reference group's."""
    figure, top = rates[name], rates[reference]
    if figure.value is None or not top.value:
        return undefined("no_rows" if figure.value is None else "never_predicted", figure.n)
    if name == reference:
        return Estimate(1.0, n=figure.n)
    return estimate(
        figure.value / top.value, ratio_limits(spread(figure), spread(top)), "combined", figure.n or 0
    )
