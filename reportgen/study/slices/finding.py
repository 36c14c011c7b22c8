"""From failures and features to the slices that hold up when the search is allowed for."""

from collections.abc import Iterator
from math import log, sqrt
from typing import Any, NamedTuple

import numpy as np

from reportgen.contract.checks import Case, Checks
from reportgen.contract.rows import Rows, design_of, take_rows
from reportgen.contract.task import Failures
from reportgen.results.base import Finding, Params
from reportgen.results.evaluation import Evaluation, RowScored
from reportgen.results.slices import Mix, Slice, SliceSearch
from reportgen.settings.analysis import AnalysisSettings
from reportgen.stats.arrays import Codes, Floats
from reportgen.stats.chunks import in_parallel
from reportgen.stats.distributions import ALPHA, z_critical
from reportgen.stats.intervals import estimate, wilson
from reportgen.study.pooling import without_small_difference
from reportgen.study.slices.conditions import (
    Binned,
    Conjunction,
    Flags,
    binned,
    conditional_entropy,
    gives_away,
)
from reportgen.study.slices.evidence import Evidence, distinct_rows
from reportgen.study.slices.search import MOST_SLICES, Amounts, candidates

_MOST_SEARCHED = 100_000
_FEWEST_ROWS = 10
_EXAMPLE_SHARE = 0.1

CHECKS = Checks()


class _Confirmed(NamedTuple):
    p: float  # allowing for the search
    conjunction: Conjunction
    stratum: int | None  # the true class that it lies within


def weak_slices(
    rows: Rows[Any], failures: Failures, options: AnalysisSettings, periods: Codes | None = None
) -> tuple[tuple[Slice, ...], SliceSearch]:
    """Returns the weak slices, and what was searched. `periods` holds each row's, if a report shows any."""
    rng = np.random.default_rng(options.seed)
    clusters = design_of(rows).clusters
    distinct = distinct_rows(rows, failures, clusters is not None, rng)
    searched: Codes = np.flatnonzero(distinct)
    if len(searched) > _MOST_SEARCHED:
        searched = np.sort(rng.choice(searched, _MOST_SEARCHED, replace=False))
    features = rows.features or ()
    columns = in_parallel(lambda feature: binned(feature, searched), features, rows.size)
    dropped = [
        column.name
        for feature, column in zip(features, columns, strict=True)
        if not feature.asked and _leaks(column, failures, searched)
    ]
    kept = [column for column in columns if column.conditions and column.name not in dropped]
    weight = None if rows.counts is None else rows.counts.astype(np.float64)
    fewest = max(_FEWEST_ROWS, options.min_group)
    evidence = Evidence(failures, kept, weight, distinct, clusters, searched, fewest)
    rate = float(evidence.tally(distinct & failures.failed).sum() / evidence.tally(distinct).sum())
    size = evidence.effective_rows(distinct)
    search = SliceSearch(
        columns=tuple(column.name for column in kept),
        dropped=(*rows.unsearched, *dropped),
        rows=round(size),
        rate=rate,
        share=_EXAMPLE_SHARE,
        detectable=_detectable(rate, size, evidence) if kept else None,
        large_error=failures.large_error,
        scaling=failures.scaling,
    )
    shown_parts = [column.codes for column in (*rows.groups, rows.fold) if column]
    shown_parts += [] if periods is None else [periods]

    def described(confirmed: _Confirmed) -> Slice:
        scope = np.flatnonzero(evidence.scope(confirmed.stratum))
        inside, counts = evidence.rows(confirmed.conjunction)[scope], take_rows(rows.row_counts(), scope)
        for parts in shown_parts:
            inside = without_small_difference(inside, parts[scope], counts, options.min_group)
        selected = np.zeros(rows.size, bool)
        selected[scope] = inside
        return _described(evidence, confirmed, selected)

    confirmed = _confirmed(evidence) if kept and 0 < rate < 1 else []
    return tuple(in_parallel(described, confirmed, rows.size)), search


def _leaks(column: Binned, failures: Failures, searched: Codes) -> bool:
    """Whether the column gives away which rows fail, or an echo beyond what the predictions show of it."""
    if gives_away(column, failures.failed.view(np.int8), searched):
        return True
    echoes = [echo for echo in failures.echoes if gives_away(column, echo, searched)]
    if failures.predictions is None or not echoes:
        return bool(echoes)
    of_predictions = conditional_entropy(column, failures.predictions, searched)
    return any(conditional_entropy(column, echo, searched) < of_predictions for echo in echoes)


def _candidates(evidence: Evidence, stratum: int | None) -> list[Conjunction]:
    """Returns the most promising slices among the searched rows of one stratum, or of all."""
    rows = evidence.searched[evidence.scope(stratum)[evidence.searched]]
    if len(rows) < 2:
        return []
    strata, weight = evidence.failures.strata[rows], take_rows(evidence.weight, rows)
    count = 1.0 if weight is None else weight
    failed = np.where(evidence.failures.failed[rows], count, 0.0)
    rates = np.bincount(strata, failed) / np.maximum(np.bincount(strata, weight), 1)
    columns = [column._replace(bins=column.bins[rows]) for column in evidence.columns]
    design_effect = evidence.design_effect(evidence.distinct)
    amounts = Amounts(weight, failed, rates[strata] * count)
    return candidates(columns, amounts, evidence.fewest, design_effect)


def _confirmed(evidence: Evidence) -> list[_Confirmed]:
    """Returns the slices that pass their test, the strongest first.

    A later slice must also pass without the rows of the earlier ones.
    """
    scopes, everything = [None, *evidence.strata_apart], evidence.scope(None)
    by_scope = in_parallel(lambda stratum: _candidates(evidence, stratum), scopes, len(evidence.searched))
    proposed = [
        (conjunction, stratum)
        for stratum, conjunctions in zip(scopes, by_scope, strict=True)
        for conjunction in conjunctions
    ]
    widened = in_parallel(lambda candidate: _widened(evidence, *candidate), proposed, len(everything))
    proposed = list(dict.fromkeys(widened))

    def adjusted(conjunction: Conjunction, stratum: int | None, among: Flags) -> float:
        p = evidence.p(evidence.rows(conjunction), evidence.scope(stratum) & among)
        return p * evidence.tries(len(conjunction), stratum)

    p_values = in_parallel(lambda candidate: adjusted(*candidate, everything), proposed, len(everything))
    passing = [
        _Confirmed(p, *candidate) for p, candidate in zip(p_values, proposed, strict=True) if p <= ALPHA
    ]
    passing.sort(key=lambda entry: (entry.p, -_strength(evidence, entry.conjunction, entry.stratum)))
    # Another value of the same column tells less than a slice of a new kind, so it waits its turn.
    kinds = [({at for at, _ in conjunction}, stratum) for _, conjunction, stratum in passing]
    left, kept = everything, list[int]()
    for place in sorted(range(len(passing)), key=lambda place: kinds[place] in kinds[:place]):
        _, conjunction, stratum = passing[place]
        if len(kept) < MOST_SLICES and (not kept or adjusted(conjunction, stratum, left) <= ALPHA):
            kept.append(place)
            left = left & ~(evidence.rows(conjunction) & evidence.scope(stratum))
    return [passing[place] for place in sorted(kept)]


def _widened(
    evidence: Evidence, conjunction: Conjunction, stratum: int | None
) -> tuple[Conjunction, int | None]:
    """Returns a slice of one class as a slice of all of them, if the others fail there too."""
    is_general = stratum is None or evidence.p(evidence.rows(conjunction), ~evidence.scope(stratum)) <= ALPHA
    return conjunction, None if is_general else stratum


def _strength(evidence: Evidence, conjunction: Conjunction, stratum: int | None) -> float:
    """Returns the standardised excess of failures, which orders slices whose p-values underflow."""
    rows, failed = evidence.rows(conjunction) & evidence.scope(stratum), evidence.failures.failed
    expected = evidence.expected_failures(rows)
    return float(evidence.tally(rows & failed).sum() - expected) / sqrt(expected + 1)


def _described(evidence: Evidence, confirmed: _Confirmed, rows: Flags) -> Slice:
    """Returns the slice with the figures of these rows."""
    p, conjunction, stratum = confirmed
    failures, scope, tally = evidence.failures, evidence.scope(stratum), evidence.tally
    failed = failures.failed
    size, wrong, rest = (float(tally(part).sum()) for part in (rows, rows & failed, scope & ~rows))
    z = z_critical(ALPHA / evidence.tries(len(conjunction), stratum))
    limits = wilson(wrong / size, evidence.effective_rows(rows), z)
    maes, sizes = _means(evidence, failures.errors, rows), _means(evidence, failures.sizes, rows)
    wapes = (maes[0] / sizes[0], maes[1] / sizes[1]) if maes and sizes and all(sizes) else None
    return Slice(
        conditions=tuple(evidence.columns[at].conditions[one] for at, one in conjunction),
        n=int(size),
        failures=int(wrong),
        rate=estimate(wrong / size, limits, "wilson_searched", size, (0, 1)),
        rest=float(tally(scope & ~rows & failed).sum()) / rest,
        expected=evidence.expected_failures(rows) / size,
        share=wrong / float(tally(failed).sum()),
        p=p,
        within=None if stratum is None else failures.classes[stratum],
        commonest=_commonest(evidence, rows & failed),
        mean_errors=maes,
        wapes=wapes,
    )


def _means(evidence: Evidence, values: Floats | None, rows: Flags) -> tuple[float, float] | None:
    """Returns the mean of the values in these rows, and in the others."""
    if values is None:
        return None
    counts = evidence.weight
    inside, outside = (
        float(np.average(values[part], weights=None if counts is None else counts[part]))
        for part in (rows, ~rows)
    )
    return inside, outside


def _commonest(evidence: Evidence, failing: Flags) -> Mix | None:
    """Returns the commonest mistake among these failing rows."""
    failures = evidence.failures
    if failures.answers is None:
        return None
    kinds = len(failures.answer_names)
    keys = failures.answers[failing].astype(np.int64)
    if failures.classes:
        keys += failures.strata[failing].astype(np.int64) * kinds
    distinct, places = np.unique(keys, return_inverse=True)
    sizes = np.bincount(places, None if evidence.weight is None else evidence.weight[failing])
    truth, answer = divmod(int(distinct[sizes.argmax()]), kinds)
    return Mix(
        failures.answer_names[answer], int(sizes.max()), failures.classes[truth] if failures.classes else None
    )


def _detectable(rate: float, size: float, evidence: Evidence) -> float | None:
    """Returns the rate at which a two-condition slice of a tenth of the rows is found four times in five."""
    rows, z = _EXAMPLE_SHARE * size, z_critical(2 * ALPHA / evidence.tries(2, None)) + z_critical(0.4)
    if rows < evidence.fewest or not 0 < rate < 1:
        return None
    rates = np.linspace(rate, 1, 1002)[1:-1]
    divergence = rates * np.log(rates / rate) + (1 - rates) * (np.log1p(-rates) - log(1 - rate))
    enough = rates[2 * rows * (1 - _EXAMPLE_SHARE) * divergence >= z**2]
    return float(enough[0]) if len(enough) else None


@CHECKS.declare("weak_slice", "slices_need_decisions", topic="groups")
def _weak_slice(case: Case[Evaluation]) -> Iterator[Finding]:
    result = case.result
    if case.rows.features is not None and result.slice_search is None:
        yield Finding("slices_need_decisions", "info")
    if result.slices:
        first = result.slices[0]
        params: Params = {"n": first.n, "rate": first.failures / first.n, "rest": first.rest}
        params |= {"share": first.share, "count": len(result.slices)}
        variant = "quantities" if first.mean_errors else "plain" if first.within is None else "within"
        if isinstance(result, RowScored):  # its rows are better or worse, not right or wrong
            variant = "worst"
        yield Finding("weak_slice", "warning", params | {"variant": variant})
