"""Rating grades: groups that are bands of the score. They are judged by their rates and their order."""

import re
from collections.abc import Mapping
from itertools import combinations, pairwise

import numpy as np

from reportgen.contract.rows import Column
from reportgen.results.base import Estimate
from reportgen.results.groups import Grades
from reportgen.stats.chunks import dot
from reportgen.stats.intervals import shares
from reportgen.stats.significance import fisher_mid_p, rejected, rows_under_null
from reportgen.tasks.classification.data import ClassificationData
from reportgen.tasks.classification.results.evaluation import Classification
from reportgen.tasks.classification.scores.ranking import focus_class

_MOST_GRADES = 40
_ROWS_LOOKED_AT = 20_000
# The share of the variance in the scores' ranks that a rating scale explains, and an ordinary group does not.
_EXPLAINED = 0.8
_AGENCY_GRADE = re.compile(r"(A{1,3}|B{1,3}|C{1,3}|D)[-+]?")


def graded(
    rows: ClassificationData, column: Column, members: Mapping[str, Classification]
) -> tuple[list[str], Grades] | None:
    """Returns the groups from the lowest mean score up, and their tests. None if they are no grades."""
    focus = focus_class(rows)
    named = [name for name, group in members.items() if name and not group.pooled and group.total_weight != 0]
    if focus is None or rows.scores is None or not 3 <= len(named) <= _MOST_GRADES:
        return None
    score = rows.scores.by_class[focus]
    by_name = all(map(_AGENCY_GRADE.fullmatch, named)) and any(name[:2] in ("AA", "BB") for name in named)
    if not (by_name or _rank_variance_explained(rows, column, focus) >= _EXPLAINED):
        return None
    size = len(column.values)
    sums = np.bincount(column.codes, score if rows.counts is None else score * rows.counts, size)
    means = dict(zip(column.values, sums / np.bincount(column.codes, rows.counts, size).clip(1), strict=True))
    named.sort(key=lambda name: risk.predicted if (risk := members[name].risk) else means[name])
    observed = {name: _observed_rate(group, rows.classes[focus]) for name, group in members.items()}
    rates = {name: observed[name].value or 0 for name in named}

    def order_p(safer: str, riskier: str) -> float:
        sizes = rows_under_null({name: observed[name] for name in (safer, riskier)})
        return fisher_mid_p(rates[riskier], sizes[riskier], rates[safer], sizes[safer])

    p_values = {name: risk.p for name in named if (risk := members[name].risk)}
    return [*named, *(name for name in members if name not in named)], Grades(
        # At 2.5%, as one side of a 95% interval: at 5% the test raises over 5% of false alarms.
        tuple(rejected({name: 2 * p for name, p in p_values.items() if p is not None})),
        tuple((safer, riskier) for safer, riskier in pairwise(named) if rates[safer] > rates[riskier]),
        tuple(rejected({pair: order_p(*pair) for pair in combinations(named, 2)})),
        observed,
    )


def _rank_variance_explained(rows: ClassificationData, column: Column, focus: int) -> float:
    """Returns the share of variance in the scores' ranks that the column explains (adjusted R²)."""
    assert rows.scores is not None
    some = slice(None, None, rows.size // _ROWS_LOOKED_AT + 1)
    score, codes = rows.scores.by_class[focus][some], column.codes[some]
    weight = np.ones(len(score)) if rows.counts is None else rows.counts[some].astype(np.float64)
    places = np.unique(score, return_inverse=True)[1]
    tied = np.bincount(places, weight)
    ranks = (np.cumsum(tied) - tied / 2)[places] - weight.sum() / 2
    means = np.bincount(codes, weight * ranks) / np.bincount(codes, weight).clip(1)
    whole, within = dot(weight, ranks**2), dot(weight, (ranks - means[codes]) ** 2)
    # Adjusted, since many small groups explain much by chance.
    return 1 - within / max(weight.sum() - len(means), 1) / (whole / weight.sum()) if whole else 0


def _observed_rate(grade: Classification, label: str) -> Estimate:
    """Returns the observed rate of a class in one grade."""
    if grade.risk:
        return grade.risk.observed
    if grade.prevalence:
        return grade.prevalence
    total = grade.n if grade.total_weight is None else grade.total_weight
    return shares(grade.per_class[label].support, total, grade.effective_n or grade.n)[0]
