"""Estimates from two-by-two tables, many at once: one for each class, or for each threshold."""

from collections.abc import Callable, Container, Iterable, Sequence
from math import isnan
from typing import Any, NamedTuple

import numpy as np
from numpy.random import default_rng

from reportgen.contract.registry import METRICS
from reportgen.results.base import Estimate
from reportgen.stats import bootstrap
from reportgen.stats.arrays import Floats
from reportgen.stats.cells import Cells, row_weight
from reportgen.stats.chunks import in_parallel, spans
from reportgen.stats.design import Design, few_clusters_factor
from reportgen.stats.intervals import divide, effective_rows, estimate, shares, undefined
from reportgen.tasks.classification.labels.values import OUTCOMES, Values

_BATCH = 64
_MANY_TABLES = 250


class ClusterCounts(NamedTuple):
    """How to count the same tables from any amount in each cell: one cluster's, or a draw's."""

    cells: Cells
    counts: Callable[[Floats], bootstrap.Counts]
    values: Callable[[bootstrap.Counts], Values]


class Tables(NamedTuple):
    """Counts as sums of weights and of squared weights, which are one object without weights.

    The tables may lie along several axes, such as classes by groups. Their estimates come as a flat list.
    """

    weight: Values
    weight_squared: Values
    design: Design
    clusters: ClusterCounts | None = None


def share_estimates(keys: Sequence[str], tables: Tables) -> dict[str, list[Estimate]]:
    """Returns Wilson estimates of metrics that are one count over another, for each table.

    With weights or clusters, each uses the number of rows that gives it its linearised variance.
    """
    weight, weight_squared, design, clusters = tables
    formulas = [METRICS[key].formula for key in keys]

    def fractions(counts: Values) -> tuple[Floats, Floats]:
        terms = (
            term for formula in formulas for term in (formula.numerator(counts), formula.denominator(counts))
        )
        stacked = np.array(np.broadcast_arrays(*terms))
        return stacked[::2], stacked[1::2]

    hits, total = fractions(weight)
    effective, kish = total, None
    if design.weighted:
        hit_squares, total_squares = fractions(weight_squared)
        effective = effective_rows(hits, total, hit_squares, total_squares)
        kish = np.fmax(divide(total**2, total_squares), 1).ravel()
        # An outcome that was never seen may be one of the heaviest rows.
        outcomes = ([counts[name] for name in OUTCOMES] for counts in (weight, weight_squared))
        heaviest = np.maximum(*_side_weights(*outcomes))
        unseen = total / (heaviest if hits.ndim > heaviest.ndim else heaviest.max(axis=0))
        at_an_end = (hits == 0) | (hits >= total)
        at_an_end[[_is_of_one_side(formula.names) for formula in formulas]] = False
        effective = np.where(at_an_end, np.fmin(effective, unseen), effective)
    if clusters:
        batches = (clusters.values(clusters.counts(batch)) for batch in clusters.cells.by_cluster())
        fewest = effective / design.cluster_size
        effective = np.fmin(effective, _clustered_rows(hits, total, map(fractions, batches), fewest))
    count = hits.size // len(keys)
    reasons = [METRICS[key].reason for key in keys for _ in range(count)]
    estimates = shares(hits.ravel(), total.ravel(), effective.ravel() / design.repeats, reasons, kish)
    return {key: estimates[part] for key, part in zip(keys, spans(len(estimates), count), strict=True)}


def _clustered_rows(
    hits: Floats, total: Floats, batches: Iterable[tuple[Floats, Floats]], fewest: Floats
) -> Floats:
    """Returns how many independent rows would give each share the variance that its clusters show.

    `batches` hold the hits and totals of clusters on their last axis. Where the clusters show no
    variance, the rows of each are taken to be copies, which leaves at least the `fewest`.
    """
    share = divide(hits, total)
    squares, sizes, occupied = np.zeros((3, *share.shape))
    for batch in batches:
        cluster_hits, cluster_total = (counts.reshape(*share.shape, -1) for counts in batch)
        squares += ((cluster_hits - share[..., None] * cluster_total) ** 2).sum(axis=-1)
        sizes += (cluster_total**2).sum(axis=-1)
        occupied += (cluster_total > 0).sum(axis=-1)
    factor = np.vectorize(few_clusters_factor)(occupied.clip(2).astype(int))
    measured = divide(share * (1 - share) * total**2, squares * factor)
    as_copies = np.fmax(divide(total**2, sizes), fewest)
    return np.asarray(np.where(squares > 1e-20 * sizes, measured, as_copies))


def _is_of_one_side(names: Sequence[str]) -> bool:
    """Whether a formula names only the counts of positive rows, or only those of negative ones."""
    return {*names} <= {"tp", "fn"} or {*names} <= {"fp", "tn"}


def table_estimates(
    keys: Sequence[str],
    tables: Tables,
    seed: int,
    inflation: float = 1,
    cluster_draws: Values | None = None,
    without_draws: Container[str] = (),
) -> list[dict[str, Estimate]]:
    """Returns each metric's estimate for each table. Those `without_draws` get no bootstrap.

    `inflation` is the design effect of repeats or clusters; `cluster_draws` resample whole clusters.
    """
    of_draws = [key for key in keys if METRICS[key].interval == "bootstrap"]
    columns = share_estimates([key for key in keys if key not in of_draws], tables)
    drawn = [key for key in of_draws if key not in without_draws]
    spread = inflation if cluster_draws is None else 1
    weight, weight_squared = tables.weight, tables.weight_squared
    limits = _drawn_limits(drawn, weight, weight_squared, seed, spread, inflation) if drawn else {}
    for key in of_draws:
        low, high = limits.get(key, np.full((2, weight["tp"].size), np.nan))
        if cluster_draws is not None and key in limits:
            wider = bootstrap.percentiles(cluster_draws[key])
            low, high = np.fmin(low, wider[0]), np.fmax(high, wider[1])
        columns[key] = _drawn_estimates(key, weight, low, high)
    return [dict(zip(keys, row, strict=True)) for row in zip(*(columns[key] for key in keys), strict=True)]


def _drawn_estimates(key: str, weight: Values, low: Floats, high: Floats) -> list[Estimate]:
    """Returns one metric's estimate for each table, with these bootstrap limits."""
    metric = METRICS[key]
    n = np.broadcast_to(weight["n"], weight[key].shape)
    # A missing class is the deeper reason for an undefined ratio.
    lopsided = ((weight["support"] == 0) | (weight["fp"] + weight["tn"] == 0)) & (metric.range[1] > 1)
    rows = zip(*(column.ravel().tolist() for column in (weight[key], low, high, n, lopsided)), strict=True)
    return [
        undefined("one_class" if one_class else metric.reason, total)
        if isnan(value)
        else estimate(value, (lower, upper), "bootstrap", total, metric.range)
        for value, lower, upper, total, one_class in rows
    ]


def _drawn_limits(
    keys: Sequence[str],
    weight: Values,
    weight_squared: Values,
    seed: int,
    inflation: float,
    pseudo_rows: float,
) -> dict[str, Floats]:
    """Returns each metric's lower and upper limits, for each table."""
    tables = np.array([counts[name].ravel() for counts in (weight, weight_squared) for name in OUTCOMES])
    # Among thousands of small classes, most tables repeat.
    distinct, which = np.unique(tables, axis=1, return_inverse=True)
    draws = bootstrap.DRAWS if distinct.shape[1] <= _MANY_TABLES else bootstrap.ENOUGH_FOR_PERCENTILES

    def batch(part: slice) -> Any:
        weights, squares = distinct[:4, part], distinct[4:, part]
        tp, fp, fn, tn = bootstrap.draw_weights(weights.T, squares.T * inflation, draws, seed).swapaxes(0, 1)
        positive, negative = _pseudo_rows(weights, squares * pseudo_rows, draws, default_rng([seed, 1]))
        worse, better = worse_and_better(
            Values(tp=tp, fp=fp, fn=fn, tn=tn, beta=weight["beta"]), positive, negative
        )
        return [bootstrap.envelope(worse[key], better[key]) for key in keys]

    limits = np.concatenate(in_parallel(batch, spans(distinct.shape[1], _BATCH)), axis=-1)
    return dict(zip(keys, limits[..., which.ravel()], strict=True))


def worse_and_better(drawn: Values, positive: Floats, negative: Floats) -> tuple[Values, Values]:
    """Returns the drawn tables with more weight on each side: once all wrong, and once all right."""
    tp, fp, fn, tn = (drawn[name] for name in OUTCOMES)
    return (
        Values(tp=tp, fp=fp + negative, fn=fn + positive, tn=tn, beta=drawn["beta"]),
        Values(tp=tp + positive, fp=fp, fn=fn, tn=tn + negative, beta=drawn["beta"]),
    )


def _side_weights(weight: Any, weight_squared: Any) -> tuple[Floats, Floats]:
    """Returns the typical weight of a positive row and of a negative one, from tp, fp, fn and tn."""
    overall = row_weight(sum(weight), sum(weight_squared), 1)
    positive, negative = (
        row_weight(weight[i] + weight[i + 2], weight_squared[i] + weight_squared[i + 2], overall)
        for i in (0, 1)
    )
    return positive, negative


def _pseudo_rows(
    weight: Floats, weight_squared: Floats, draws: int, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """Returns the weight of one more row for each draw, which is by turns a positive and a negative."""
    positive, negative = _side_weights(weight, weight_squared)
    extra, is_positive = rng.standard_exponential(draws), np.arange(draws) % 2
    return np.outer(positive, extra * is_positive), np.outer(negative, extra * (1 - is_positive))
