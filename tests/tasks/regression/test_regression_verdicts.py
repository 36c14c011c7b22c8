"""Verdicts print their evidence, limits stay possible, and no part of the rows is blamed for its size."""

import numpy as np
import polars as pl
import pytest
from scipy import stats
from sklearn.datasets import load_diabetes
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_log_error
from sklearn.model_selection import train_test_split

import reportgen
from reportgen.contract.registry import METRICS
from reportgen.contract.rows import Column, design_of
from reportgen.document.build import build
from reportgen.document.profiles import PROFILES
from reportgen.tasks.regression.measure import declared
from reportgen.tasks.regression.metrics import Ratio, regression_metric
from reportgen.tasks.regression.row_errors import RowErrors
from tests.benchmarks import regression_alarms as alarms
from tests.benchmarks.regression_coverage import ERRORS, drawn, metrics_of
from tests.document.audited import words
from tests.settings import presentation
from tests.tasks.regression.series import days, evaluated, healthy, walk


def text_of(result, **options):
    return words(build(result, presentation(**options))).replace("\u00a0", " ")


@pytest.mark.parametrize("profile", PROFILES)
def test_linear_regression_on_diabetes_beats_the_mean_and_prints_the_interval(profile):
    train_x, test_x, train_y, test_y = train_test_split(
        *load_diabetes(return_X_y=True), test_size=0.2, random_state=42
    )
    predicted = LinearRegression().fit(train_x, train_y).predict(test_x)
    result = reportgen.evaluate(test_y, predicted, task="regression").data
    r2 = result.metrics["r2"]
    assert result.mean_baseline.beaten
    assert f"R² of 0.453 (95% CI {r2.low:.3f}–{r2.high:.3f}), the model does better" in text_of(
        result, profile=profile
    )


@pytest.mark.parametrize("profile", PROFILES)
def test_a_lead_that_only_the_paired_test_shows_prints_that_test(profile):
    truth, predicted = healthy(np.random.default_rng(0), 100)
    predicted[0] += 75
    result = reportgen.evaluate(truth, predicted).data
    expected = stats.ttest_rel((predicted - truth) ** 2, (truth - truth.mean()) ** 2).pvalue
    assert result.metrics["r2"].low < 0 and result.mean_baseline.beaten
    assert result.mean_baseline.lead.p == pytest.approx(expected)
    assert "paired t-test on the squared errors shows the lead (p " in text_of(result, profile=profile)


def test_a_lead_over_the_last_value_is_tested_on_the_rows_that_have_one():
    rng = np.random.default_rng(0)
    truth = walk(rng, 60)
    errors = np.append(rng.normal(0, 0.5, 59), 55)
    baseline = evaluated(truth, truth + errors, dates=days(range(60))).naive
    assert baseline.beaten and baseline.lead.test == "diebold_mariano"
    assert baseline.lead.p == pytest.approx(stats.ttest_rel(abs(errors[1:]), abs(np.diff(truth))).pvalue)


@pytest.mark.parametrize("seed", range(12))
def test_no_limit_leaves_its_possible_range(seed):
    rng = np.random.default_rng(seed)
    truth = walk(rng, 8)
    models = {f"pred_{size}": truth + size * rng.standard_t(1.5, 8) for size in (1, 4)}
    result = reportgen.compare(pl.DataFrame({"period": range(8), "actual": truth} | models)).data
    pair = result.pairs[0]
    for key, gap in pair.differences.items():
        (lowest, highest), a, b = (
            METRICS[key].range,
            *(result.models[n].metrics[key] for n in (pair.a, pair.b)),
        )
        if gap.low is not None:
            assert lowest <= min(a.low, b.low) and max(a.high, b.high) <= highest
            assert lowest - highest <= gap.low <= gap.high <= highest - lowest


def test_a_worked_example_and_the_computation_agree():
    rows = drawn(np.random.default_rng(0), ERRORS["weights"], 50)
    errors, metrics = RowErrors(rows, design_of(rows)), metrics_of(rows)
    for metric in declared():
        if isinstance(ratio := metric.computation, Ratio):
            assert ratio.transform.apply(ratio.untransformed(errors)) == pytest.approx(
                metrics[metric.key].value
            )


def test_a_new_metric_needs_only_its_declaration(monkeypatch):
    def squared_log_error(rows, at):
        return (np.log1p(rows.prediction(at)) - np.log1p(rows.actual(at))) ** 2

    formula = "sum((ln(1 + yhat[i]) - ln(1 + y[i]))**2) / n"
    monkeypatch.setitem(METRICS, "msle", regression_metric("msle", formula, Ratio(squared_log_error)))
    truth, predicted = healthy(np.random.default_rng(0), 200)
    result = reportgen.compare(truth, {"a": predicted, "b": predicted + 3}, metric="msle").data
    msle = result.models["a"].metrics["msle"]
    assert msle.low < msle.value < msle.high
    assert msle.value == pytest.approx(mean_squared_log_error(truth, predicted))
    assert (result.pairs[0].verdict.test, result.pairs[0].verdict.better) == ("paired_t", "a")


@pytest.mark.parametrize(
    "trial",
    [
        alarms.shops(1, spread=2),
        alarms.shops(1, bias=1),
        alarms.shops(0.5, spread=2),
        alarms.shops(0, spread=2),
        alarms.slices,
        alarms.periods(spread=1.6),
        alarms.periods(bias=0.6),
    ],
    ids=["groups", "biased group", "counts", "constant errors", "slices", "periods", "biased periods"],
)
def test_a_broken_part_is_named_and_a_merely_large_or_small_one_is_not(trial):
    false_alarms, power = (alarms.rates(trial, None, 600, effect, runs=6)[0] for effect in (False, True))
    assert false_alarms < 0.2 and power == 1


def test_a_groups_wape_is_set_against_that_of_all_other_rows():
    rng = np.random.default_rng(0)
    shop = np.arange(300) % 3
    truth = 10.0 ** (1 + shop) * rng.uniform(1, 2, 300)
    errors = truth * rng.normal(0, 0.1, 300)
    result = evaluated(truth, truth + errors, groups=(Column("shop", ("a", "b", "c"), shop),))
    inside, outside = (abs(errors[rows]).sum() / truth[rows].sum() for rows in (shop == 0, shop != 0))
    assert result.disparities["shop"].groups["a"].gaps["wape"].value == pytest.approx(inside - outside)


def test_the_gap_between_two_groups_has_one_interval():
    truth, predicted = healthy(np.random.default_rng(0), 200)
    column = Column("half", ("a", "b"), np.arange(200) % 2)
    disparity = evaluated(truth, predicted, groups=(column,)).disparities["half"]
    widest = disparity.gaps["mae"]
    gap = disparity.groups[widest.highest].gaps["mae"]
    assert (gap.low, gap.high) == pytest.approx((widest.difference.low, widest.difference.high))


def test_a_gap_that_no_test_confirms_is_not_called_more_than_chance():
    rng = np.random.default_rng(0)
    for _ in range(200):
        truth, predicted = healthy(rng, 100)
        result = reportgen.evaluate(
            pl.DataFrame({"y_true": truth, "y_pred": predicted, "g": ["a", "b"] * 50}), by="g"
        ).data
        if not result.findings and any(
            gap.difference.low > 0 for gap in result.disparities["g"].gaps.values()
        ):
            break
    text = text_of(result)
    assert "no group is shown to be worse" in text and "worth checking on more data" in text
    assert "unlikely explanation" not in text


def test_errors_of_rounding_size_blame_no_part_of_the_rows():
    rng = np.random.default_rng(0)
    day = np.arange(600) // 100
    truth = rng.uniform(10, 20, 600)
    columns = {"y_true": truth, "y_pred": truth * (1 - 1e-7 * (1 + day)), "x": day + rng.random(600)}
    frame = pl.DataFrame(
        columns | {"g": np.where(day < 3, "a", "b"), "day": np.datetime64("2026-01-01") + day}
    )
    result = reportgen.evaluate(frame, by="g", date="day", period="day", slices=True).data
    assert [finding.code for finding in result.findings] == ["suspiciously_perfect"]


def test_a_bias_from_a_few_large_errors_is_not_put_down_to_the_level():
    truth, predicted = healthy(np.random.default_rng(0), 1000)
    truth[:40] += 100
    (finding,) = (found for found in evaluated(truth, predicted).findings if found.code == "predicts_too_low")
    assert finding.params["variant"] == "large_errors"


def test_a_closed_shop_that_is_forecast_to_sell_is_named():
    rng = np.random.default_rng(0)
    shop, predicted = np.arange(300) % 3, rng.lognormal(3, 1, 300)
    truth = np.where(shop == 0, 0, predicted * rng.normal(1, 0.1, 300))
    result = evaluated(truth, predicted, groups=(Column("shop", ("a", "b", "c"), shop),))
    assert result.errors_are_relative and result.disparities["shop"].groups["a"].worse == ("bias",)


def test_the_interval_of_r2_covers_where_the_truth_is_skewed():
    rng, kind = np.random.default_rng(0), ERRORS["proportional, lognormal truth"]
    true = metrics_of(drawn(rng, kind, 300_000))["r2"].value
    intervals = [metrics_of(drawn(rng, kind, 100))["r2"] for _ in range(300)]
    assert np.mean([r2.low <= true <= r2.high for r2 in intervals]) > 0.86
