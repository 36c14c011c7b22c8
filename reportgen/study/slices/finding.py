"""From failures and features to the slices that hold up when the search is allowed for."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import comb, log, sqrt
from typing import Any

import numpy as np

from reportgen.predictions import Codes, Column, Feature, Floats, Rows
from reportgen.results.slices import Mix, Slice, SliceSearch
from reportgen.settings.analysis import AnalysisSettings
from reportgen.stats.chunks import in_parallel
from reportgen.stats.design import design_of
from reportgen.stats.distributions import ALPHA, z_critical
from reportgen.stats.intervals import estimate, wilson
from reportgen.stats.stratified import excess_p
from reportgen.study.slices.conditions import Binned, Flags, binned, gives_away
from reportgen.study.slices.search import MOST_SLICES, Searched, Terms, candidates
from reportgen.tasks.outcomes import Failures

_MOST_SEARCHED = 100_000
_FEWEST_ROWS = 10
_MOST_CLASSES_APART = 5  # each of so few true classes is searched on its own too
_DEPTHS = 3
_EXAMPLE_SHARE = 0.1


@dataclass(frozen=True)
class _Evidence:
    failures: Failures
    columns: Sequence[Binned]
    mass: Floats | None  # how many rows each stands for
    independent: Flags
    searched: Codes
    fewest: int

    def tally(self, rows: Flags, codes: Codes | None = None) -> Floats:
        """These rows in each stratum, or with each of some other codes."""
        codes = self.failures.strata if codes is None else codes
        found = np.bincount(codes[rows], None if self.mass is None else self.mass[rows], int(codes.max()) + 1)
        return found.astype(np.float64)

    def scope(self, stratum: int | None) -> Flags:
        strata = self.failures.strata
        return np.ones(len(strata), bool) if stratum is None else strata == stratum

    def rows(self, terms: Terms) -> Flags:
        found: Flags = np.logical_and.reduce([self.columns[at].rows(one) for at, one in terms])
        return found

    def p(self, rows: Flags, among: Flags) -> float:
        among, failed = among & self.independent, self.failures.failed
        inside = rows & among
        return excess_p(self.tally(inside & failed).sum(), *map(self.tally, (inside, among & failed, among)))

    def tries(self, depth: int, stratum: int | None) -> float:
        """How many slices had this one's chance. Half the 5% is for all rows, and half for single classes."""
        apart = len(self.strata_apart)
        searches = (2 if stratum is None else 2 * apart) if apart else 1
        return (
            searches * _DEPTHS * max(1, comb(sum(len(column.conditions) for column in self.columns), depth))
        )

    @property
    def strata_apart(self) -> range:
        classes = len(self.failures.classes)
        return range(classes if 1 < classes <= _MOST_CLASSES_APART else 0)


def weak_slices(
    rows: Rows[Any], failures: Failures, options: AnalysisSettings
) -> tuple[tuple[Slice, ...], SliceSearch]:
    rng = np.random.default_rng(options.seed)
    independent = _independent(rows, failures, rng)
    searched: Codes = np.flatnonzero(independent)
    if len(searched) > _MOST_SEARCHED:
        searched = np.sort(rng.choice(searched, _MOST_SEARCHED, replace=False))
    features = rows.features or ()
    columns = in_parallel(lambda feature: binned(feature, searched), features, rows.size)
    dropped = [
        column.name
        for feature, column in zip(features, columns, strict=True)
        if any(gives_away(column, own, searched) for own in (failures.failed.view(np.int8), *failures.echoes))
        and not feature.asked
    ]
    kept = [column for column in columns if column.conditions and column.name not in dropped]
    mass = None if rows.counts is None else rows.counts.astype(np.float64)
    evidence = _Evidence(failures, kept, mass, independent, searched, max(_FEWEST_ROWS, options.min_group))
    size, failed = (float(evidence.tally(own).sum()) for own in (independent, independent & failures.failed))
    search = SliceSearch(
        columns=tuple(column.name for column in kept),
        dropped=(*rows.unsearched, *dropped),
        rows=int(size),
        rate=failed / size,
        share=_EXAMPLE_SHARE,
        detectable=_detectable(failed / size, size, evidence) if kept else None,
        large_error=failures.large_error,
    )
    return tuple(_confirmed(evidence)) if kept and 0 < failed < size else (), search


def _independent(rows: Rows[Any], failures: Failures, rng: np.random.Generator) -> Flags:
    """One row of each cluster, and of each set of copies. Repeats would pass for evidence."""
    clusters = design_of(rows).clusters
    usable = np.arange(rows.size) if rows.weights is None else np.flatnonzero(rows.weights > 0)
    if clusters is None:
        clusters = _copies(rows.features or (), failures)
    found = np.zeros(rows.size, bool)
    if clusters is not None:
        usable = rng.permutation(usable)
        usable = usable[np.unique(clusters[usable], return_index=True)[1]]
    found[usable] = True
    return found


def _copies(features: Sequence[Feature], failures: Failures) -> Codes | None:
    """A key that equal rows share. None unless some are equal in columns too varied for that to be luck."""
    arrays = [own.values.codes if isinstance(own.values, Column) else own.values for own in features]
    keys = failures.strata.astype(np.uint64)
    for array in arrays:
        keys = (keys ^ array.astype(np.float64).view(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
        keys ^= keys >> np.uint64(29)
    ordered = np.sort(keys)
    repeats = int(np.count_nonzero(ordered[1:] == ordered[:-1]))
    if not repeats:
        return None
    # The chance that two rows agree in every column, if the columns were unrelated.
    shares = (
        np.unique(array[:_MOST_SEARCHED], return_counts=True)[1] / len(array[:_MOST_SEARCHED])
        for array in arrays
    )
    by_chance = len(keys) ** 2 / 2 * np.prod([own @ own for own in shares])
    return keys if repeats > 20 * by_chance or by_chance < 0.05 * len(keys) else None


def _candidates(evidence: _Evidence, stratum: int | None) -> list[Terms]:
    rows = evidence.searched[evidence.scope(stratum)[evidence.searched]]
    if len(rows) < 2:
        return []
    strata, mass = evidence.failures.strata[rows], None if evidence.mass is None else evidence.mass[rows]
    failed = np.where(evidence.failures.failed[rows], 1.0 if mass is None else mass, 0.0)
    rates = np.bincount(strata, failed) / np.maximum(np.bincount(strata, mass), 1)
    expected = rates[strata] * (1.0 if mass is None else mass)
    bins = [column.bins[rows].astype(np.intp) for column in evidence.columns]
    return candidates(Searched(evidence.columns, bins, (mass, failed, expected), evidence.fewest))


def _confirmed(evidence: _Evidence) -> list[Slice]:
    """The strongest first. A later slice must also hold without the rows of the earlier ones."""
    scopes, everything = [None, *evidence.strata_apart], evidence.scope(None)
    found = in_parallel(lambda stratum: _candidates(evidence, stratum), scopes, len(evidence.searched))
    pairs = [(terms, stratum) for stratum, own in zip(scopes, found, strict=True) for terms in own]
    proposed = list(dict.fromkeys(in_parallel(lambda own: _widened(evidence, *own), pairs, len(everything))))

    def adjusted(terms: Terms, stratum: int | None, among: Flags) -> float:
        p = evidence.p(evidence.rows(terms), evidence.scope(stratum) & among)
        return p * evidence.tries(len(terms), stratum)

    first = in_parallel(lambda own: adjusted(*own, everything), proposed, len(everything))
    passing = [(p, *own) for p, own in zip(first, proposed, strict=True) if p <= ALPHA]
    passing.sort(key=lambda entry: (entry[0], -_strength(evidence, *entry[1:])))
    # Another value of the same column tells less than a slice of a new kind, so it waits its turn.
    kinds = [({at for at, _ in terms}, stratum) for _, terms, stratum in passing]
    left, kept = everything, list[int]()
    for place in sorted(range(len(passing)), key=lambda place: kinds[place] in kinds[:place]):
        _, terms, stratum = passing[place]
        if len(kept) < MOST_SLICES and (not kept or adjusted(terms, stratum, left) <= ALPHA):
            kept.append(place)
            left = left & ~(evidence.rows(terms) & evidence.scope(stratum))
    return in_parallel(lambda place: _described(evidence, *passing[place]), sorted(kept), len(everything))


def _widened(evidence: _Evidence, terms: Terms, stratum: int | None) -> tuple[Terms, int | None]:
    """A slice that was found within one class is about all of them, if the others fail there too."""
    is_general = stratum is None or evidence.p(evidence.rows(terms), ~evidence.scope(stratum)) <= ALPHA
    return terms, None if is_general else stratum


def _strength(evidence: _Evidence, terms: Terms, stratum: int | None) -> float:
    """Among large files many a p is too small to hold. This orders those: excess failures, standardised."""
    scope, failed = evidence.scope(stratum), evidence.failures.failed
    rows = evidence.rows(terms) & scope
    expected = float(evidence.tally(rows) @ (evidence.tally(failed) / np.maximum(evidence.tally(scope), 1)))
    return float(evidence.tally(rows & failed).sum() - expected) / sqrt(expected + 1)


def _described(evidence: _Evidence, p: float, terms: Terms, stratum: int | None) -> Slice:
    failures, scope, tally = evidence.failures, evidence.scope(stratum), evidence.tally
    rows, failed = evidence.rows(terms) & scope, failures.failed
    size, wrong, rest = (float(tally(own).sum()) for own in (rows, rows & failed, scope & ~rows))
    worth = float(tally(rows & evidence.independent).sum())
    limits = wilson(wrong / size, worth, z_critical(ALPHA / evidence.tries(len(terms), stratum)))
    means = None
    if (errors := failures.errors) is not None:
        mass = evidence.mass
        inside, outside = (
            np.average(errors[own], weights=None if mass is None else mass[own]) for own in (rows, ~rows)
        )
        means = float(inside), float(outside)
    return Slice(
        conditions=tuple(evidence.columns[at].conditions[one] for at, one in terms),
        n=int(size),
        failures=int(wrong),
        rate=estimate(wrong / size, limits, "wilson_searched", size, (0, 1)),
        rest=float(tally(scope & ~rows & failed).sum()) / rest,
        expected=float(tally(rows) @ (tally(failed) / np.maximum(tally(evidence.scope(None)), 1))) / size,
        share=wrong / float(tally(failed).sum()),
        p=p,
        within=None if stratum is None else failures.classes[stratum],
        commonest=_commonest(evidence, rows & failed),
        mean_errors=means,
    )


def _commonest(evidence: _Evidence, failing: Flags) -> Mix | None:
    failures = evidence.failures
    if failures.answers is None:
        return None
    kinds = len(failures.answer_names)
    keys = failures.answers[failing] + (
        failures.strata[failing].astype(np.int64) * kinds if failures.classes else 0
    )
    found, places = np.unique(keys, return_inverse=True)
    sizes = np.bincount(places, None if evidence.mass is None else evidence.mass[failing])
    truth, answer = divmod(int(found[sizes.argmax()]), kinds)
    return Mix(
        failures.answer_names[answer], int(sizes.max()), failures.classes[truth] if failures.classes else None
    )


def _detectable(rate: float, size: float, evidence: _Evidence) -> float | None:
    """The rate at which a two-condition slice of a tenth of the rows would be found four times in five."""
    rows, z = _EXAMPLE_SHARE * size, z_critical(2 * ALPHA / evidence.tries(2, None)) + z_critical(0.4)
    if rows < evidence.fewest or not 0 < rate < 1:
        return None
    rates = np.linspace(rate, 1, 1002)[1:-1]
    divergence = rates * np.log(rates / rate) + (1 - rates) * (np.log1p(-rates) - log(1 - rate))
    enough = rates[2 * rows * (1 - _EXAMPLE_SHARE) * divergence >= z**2]
    return float(enough[0]) if len(enough) else None
