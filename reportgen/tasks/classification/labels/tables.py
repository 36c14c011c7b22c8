"""Estimates from two-by-two tables, many at once: one for each class, or for each threshold."""

from collections.abc import Sequence
from math import isnan
from typing import Any

import numpy as np
from numpy.random import default_rng

from reportgen.predictions import Floats
from reportgen.results.base import Estimate
from reportgen.stats import bootstrap
from reportgen.stats.cells import row_weight
from reportgen.stats.chunks import in_parallel, spans
from reportgen.stats.intervals import divide, effective_rows, estimate, shares, undefined
from reportgen.tasks.classification.labels.values import OUTCOMES, Values
from reportgen.tasks.registry import METRICS

_BATCH = 64
_MANY_TABLES = 250


def share_estimates(
    key: str, mass: Values, square: Values, inflation: float = 1, clustered: Values | None = None
) -> list[Estimate]:
    """Wilson estimates of a metric that is one count over another.

    With `clustered` draws, their spread says what the rows are worth. `inflation` stands in where they
    cannot vary, at 0 and 1.
    """
    metric = METRICS[key]
    hits, total = metric.formula.numerator(mass), metric.formula.denominator(mass)
    effective = effective_rows(
        hits, total, metric.formula.numerator(square), metric.formula.denominator(square)
    )
    names = set(metric.formula.names)
    if not (names <= {"tp", "fn"} or names <= {"fp", "tn"}):
        # An outcome that was never seen may be one of the heaviest rows.
        heaviest = np.maximum(*_side_weights(*([x[name] for name in OUTCOMES] for x in (mass, square))))
        unseen = total / (heaviest if np.ndim(hits) else heaviest.max())
        effective = np.where((hits == 0) | (hits >= total), np.fmin(effective, unseen), effective)
    if clustered is None:
        return shares(hits, total, effective / inflation, metric.reason)
    variance = np.var(clustered[key], axis=-1)
    measured = divide(mass[key] * (1 - mass[key]), variance)
    effective = np.where(variance > 1e-20, np.fmin(effective, measured), effective / inflation)
    return shares(hits, total, effective, metric.reason)


def table_estimates(
    keys: Sequence[str],
    mass: Values,
    square: Values,
    seed: int,
    inflation: float = 1,
    clustered: Values | None = None,
) -> list[dict[str, Estimate]]:
    """For each table, the estimate of each metric."""
    drawn = [key for key in keys if METRICS[key].interval == "bootstrap"]
    limits = _drawn_limits(drawn, mass, square, seed, inflation if clustered is None else 1, inflation)
    columns = []
    for key in keys:
        if key not in drawn:
            columns.append(share_estimates(key, mass, square, inflation, clustered))
            continue
        low, high = limits[key]
        if clustered is not None:
            wider = bootstrap.percentiles(clustered[key])
            low, high = np.fmin(low, wider[0]), np.fmax(high, wider[1])
        columns.append(_drawn_estimates(key, mass, low, high))
    return [dict(zip(keys, row, strict=True)) for row in zip(*columns, strict=True)]


def _drawn_estimates(key: str, mass: Values, low: Floats, high: Floats) -> list[Estimate]:
    metric = METRICS[key]
    n = np.broadcast_to(mass["n"], low.shape)
    # A missing class is the deeper reason for an undefined ratio.
    lopsided = ((mass["support"] == 0) | (mass["fp"] + mass["tn"] == 0)) & (metric.range[1] > 1)
    rows = zip(*(column.tolist() for column in (mass[key], low, high, n, lopsided)), strict=True)
    return [
        undefined("one_class" if one_class else metric.reason, total)
        if isnan(value)
        else estimate(value, (lower, upper), "bootstrap", total, metric.range)
        for value, lower, upper, total, one_class in rows
    ]


def _drawn_limits(
    keys: Sequence[str], mass: Values, square: Values, seed: int, inflation: float, pseudo_rows: float
) -> dict[str, Floats]:
    tables = np.array([*(mass[name] for name in OUTCOMES), *(square[name] for name in OUTCOMES)])
    # Among thousands of small classes, most tables repeat.
    distinct, which = np.unique(tables, axis=1, return_inverse=True)
    draws = bootstrap.DRAWS if distinct.shape[1] <= _MANY_TABLES else bootstrap.ENOUGH_FOR_PERCENTILES

    def batch(part: slice) -> Any:
        masses, squares = distinct[:4, part], distinct[4:, part]
        # Each table starts from the seed, so that the same counts show the same interval wherever they are.
        each = zip(masses.T, squares.T * inflation, strict=True)
        tp, fp, fn, tn = np.stack(
            [bootstrap.draw_mass(*table, draws, default_rng(seed)) for table in each], axis=1
        )
        positive, negative = _pseudo_rows(masses, squares * pseudo_rows, draws, default_rng([seed, 1]))
        worse, better = worse_and_better(
            Values(tp=tp, fp=fp, fn=fn, tn=tn, beta=mass["beta"]), positive, negative
        )
        return [bootstrap.envelope(worse[key], better[key]) for key in keys]

    limits = np.concatenate(in_parallel(batch, spans(distinct.shape[1], _BATCH)), axis=-1)
    return dict(zip(keys, limits[..., which.ravel()], strict=True))


def worse_and_better(drawn: Values, positive: Floats, negative: Floats) -> tuple[Values, Values]:
    """Drawn tables with more mass on each side, which is first all wrong and then all right."""
    tp, fp, fn, tn = (drawn[name] for name in OUTCOMES)
    return (
        Values(tp=tp, fp=fp + negative, fn=fn + positive, tn=tn, beta=drawn["beta"]),
        Values(tp=tp + positive, fp=fp, fn=fn, tn=tn + negative, beta=drawn["beta"]),
    )


def _side_weights(mass: Any, square: Any) -> tuple[Floats, Floats]:
    """The typical weight of a positive row and of a negative one, from tp, fp, fn and tn in that order."""
    overall = row_weight(sum(mass), sum(square), 1)
    positive, negative = (
        row_weight(mass[i] + mass[i + 2], square[i] + square[i + 2], overall) for i in (0, 1)
    )
    return positive, negative


def _pseudo_rows(mass: Floats, square: Floats, draws: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """One more row for each draw, which is either a positive or a negative, of that side's weight."""
    positive, negative = _side_weights(mass, square)
    extra, is_positive = rng.standard_exponential(draws), np.arange(draws) % 2
    return np.outer(positive, extra * is_positive), np.outer(negative, extra * (1 - is_positive))
