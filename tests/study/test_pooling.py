"""No group is tiny, and none that is can be had by subtraction."""

from itertools import combinations

import numpy as np
import polars as pl
import pytest
from msgspec.structs import replace
from sklearn.metrics import accuracy_score

import reportgen
from reportgen.results.coordinates import POOL
from reportgen.settings.analysis import AnalysisSettings
from reportgen.storage.stored import encoded
from reportgen.study.evaluate import evaluate_predictions
from reportgen.study.pooling import with_small_groups_pooled
from tests.study import samples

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


def stored_parts(result, frame):
    """A column of 0s and 1s for all rows, and for each group, period and fold whose MAE is stored."""
    parts = [np.ones(len(frame), bool)]
    for column, groups in result.groups.items():
        named = frame[column].is_in(list(groups)).to_numpy()
        parts += [~named if group.pooled else frame[column] == name for name, group in groups.items()]
    parts += [
        frame["date"].is_between(pl.lit(s.start), pl.lit(s.end)) for s in result.timeline.spans.values()
    ]
    parts += [frame["fold"] == name for name, fold in result.folds.items() if fold.metrics["mae"].value]
    if "mae" in result.fold_summary.mean:
        parts.append(1 / frame.select(pl.len().over("fold")).to_series())
    return np.column_stack(parts).astype(float)


@pytest.mark.parametrize("seed", range(30))
def test_no_sum_or_difference_of_groups_periods_and_folds_leaves_a_few_rows(seed):
    rng = np.random.default_rng(seed)
    month = np.sort(rng.integers(4, size=60))

    def nearly_by_month(prefix):
        """Follows the months but for a stray row or two, or has nothing to do with them."""
        codes = month // rng.integers(1, 3) if rng.random() < 0.6 else rng.integers(3, size=60)
        strays = rng.choice(60, rng.integers(3), replace=False)
        codes[strays] = rng.integers(5, size=len(strays))
        return [f"{prefix}{code}" for code in codes]

    frame = pl.DataFrame(
        {
            "date": [f"2025-0{code + 1}-15" for code in month],
            "dept": nearly_by_month("d"),
            "fold": nearly_by_month("f"),
            "y_true": rng.normal(50, 9, 60),
            "y_pred": rng.normal(50, 9, 60),
        }
    )
    result = reportgen.evaluate(frame, by="dept", date="date", period="month", fold="fold", min_group=3).data
    parts = stored_parts(result, frame)
    beyond = np.eye(60) - parts @ np.linalg.pinv(parts)
    for size in (1, 2):
        sets = np.array(list(combinations(range(60), size)))
        assert np.abs(beyond[sets].sum(axis=1)).max(axis=1).min() > 1e-9


def test_groups_periods_and_folds_that_cut_across_each_other_stay_whole():
    rng = np.random.default_rng(0)
    truth, predicted = rng.normal(size=(2, 300))
    dates = [f"2025-{month:02}-15" for month in rng.integers(1, 13, 300)]
    options = {"by": rng.choice(list("abcdef"), 300), "date": dates, "fold": np.arange(300) % 10}
    result = reportgen.evaluate(truth, predicted, period="month", **options).data
    assert [len(groups) for groups in result.groups.values()] == [6] and len(result.periods) == 12
    assert all(fold.metrics["mae"].value for fold in result.folds.values())
