"""No group is tiny, and none that is can be had by subtraction."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from sklearn.metrics import accuracy_score

import reportgen
from reportgen.results.coordinates import POOL
from reportgen.results.storage.stored import encoded
from reportgen.settings.analysis import AnalysisSettings
from reportgen.study.evaluate import evaluate_predictions
from reportgen.study.pooling import with_small_groups_pooled
from tests.analysis import samples

SIZES = {"Ani": 1, "east": 40, "north": 6, "west": 53}
TOWN = np.repeat(list(SIZES), list(SIZES.values()))
TRUTH, PREDICTED, OTHER = np.random.default_rng(0).integers(2, size=(3, 100))


def sizes(groups):
    return {name: group.n for name, group in groups.items()}


def test_a_tiny_group_is_pooled_unnamed_with_the_next_smallest():
    result = reportgen.evaluate(TRUTH, PREDICTED, by=TOWN)
    (groups,) = result.data.groups.values()
    assert sizes(groups) == {"east": 40, "west": 53, POOL: 7}
    pool = np.isin(TOWN, ["Ani", "north"])
    assert groups[POOL].metrics["accuracy"].value == accuracy_score(TRUTH[pool], PREDICTED[pool])
    assert [group.pooled for group in groups.values()] == [0, 0, 2]
    assert b"Ani" not in encoded(result.data) and b"north" not in encoded(result.data)


@pytest.mark.parametrize(
    "fewest, expected", [(1, SIZES), (7, {"east": 40, "west": 53, POOL: 7}), (60, {POOL: 100})]
)
def test_the_limit_can_be_set(fewest, expected):
    (groups,) = reportgen.evaluate(TRUTH, PREDICTED, by=TOWN, min_group=fewest).data.groups.values()
    assert sizes(groups) == expected


def test_a_comparison_pools_its_models_and_their_differences():
    comparison = reportgen.compare(TRUTH, {"a": PREDICTED, "b": OTHER}, by=TOWN, metric="accuracy").data
    (gaps,) = comparison.pairs[0].groups.values()
    right = [np.mean((own == TRUTH)[np.isin(TOWN, ["Ani", "north"])]) for own in (PREDICTED, OTHER)]
    assert (gaps[POOL].value, gaps[POOL].method) == (pytest.approx(right[0] - right[1]), "bonett_price")
    assert b"Ani" not in encoded(comparison)


def test_counted_rows_count_and_rows_of_no_weight_do_not():
    data = samples.binary(np.random.default_rng(0), 30, groups=(samples.column(np.arange(30) // 10),))
    unweighted = with_small_groups_pooled(replace(data, weights=1.0 * (np.arange(30) > 8)), 5)
    assert unweighted.groups[0].values == ("c2", POOL)
    counted = with_small_groups_pooled(replace(data, counts=np.full(30, 9)).take(np.array([0, 10, 20])), 5)
    assert counted.groups[0].values == ("c0", "c1", "c2")


def singled_out(columns, fewest):
    """By trying every small set of rows against the span of the groups."""
    groups = np.hstack([np.eye(len(column.values))[column.codes] for column in columns])
    beyond = np.eye(len(groups)) - groups @ np.linalg.pinv(groups)
    sets = (list(rows) for size in range(1, fewest) for rows in combinations(range(len(groups)), size))
    return [rows for rows in sets if np.abs(beyond[rows].sum(axis=0)).max() < 1e-9]


@pytest.mark.parametrize("seed", range(30))
def test_no_sum_or_difference_of_crossed_groups_leaves_a_few_rows(seed):
    rng = np.random.default_rng(seed)
    first, second = (rng.choice(size, 60, p=rng.dirichlet([2] * size)) for size in (4, 3))
    nested = np.where(np.arange(60) == 0, second, first // 2)
    chosen = (first, nested) if seed % 3 == 0 else (first, second, first * 3 + second)
    columns = tuple(samples.column(codes, f"by {i}") for i, codes in enumerate(chosen))
    pooled = with_small_groups_pooled(samples.binary(rng, 60, groups=columns), 3)
    assert singled_out(pooled.groups, 3) == []
    assert any(name != POOL for column in pooled.groups for name in column.values)


def test_columns_that_single_nobody_out_stay_whole():
    rng = np.random.default_rng(0)
    columns = (
        samples.column(np.minimum(np.arange(200) // 5, 3), "a"),
        samples.column(rng.integers(4, size=200), "b"),
    )
    pooled = with_small_groups_pooled(samples.binary(rng, 200, groups=columns), 5)
    assert [column.values for column in pooled.groups] == [column.values for column in columns]


def test_a_fold_of_one_row_keeps_its_loss_to_itself():
    data = samples.binary(np.random.default_rng(0), 12, fold=samples.column(np.arange(12)))
    result = evaluate_predictions(data, AnalysisSettings())
    assert {fold.metrics[key].reason for fold in result.folds.values() for key in ("brier", "log_loss")} == {
        "withheld"
    }
    assert result.fold_summary.mean["brier"] == pytest.approx(
        np.mean((data.scores.by_class[1] - data.truth) ** 2)
    )
