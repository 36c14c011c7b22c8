"""Many series, horizons and prediction intervals, against utilsforecast and SciPy."""

import json
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from scipy.stats import binomtest, ttest_1samp
from utilsforecast import losses

import reportgen
from reportgen.document.build import build
from reportgen.errors import InputError, Question
from tests.document.audited import rows, words
from tests.settings import presentation


def panel(every="1d", series=4, history=40, ahead=8, start="2023-01-02"):
    """Returns training rows, and one forecast of each series from their end."""
    rng, first = np.random.default_rng(0), pl.lit(start).str.to_datetime()
    frame = pl.DataFrame({"unique_id": [f"s{code}" for code in range(series)]})
    frame = frame.join(pl.DataFrame({"t": range(history + ahead)}), how="cross")
    offset = (pl.col("t") * int(every[0])).cast(pl.String) + every[1:]
    truth = 100 + rng.normal(0, 3, (series, history + ahead)).cumsum(axis=1).ravel()
    frame = frame.with_columns(ds=first.dt.offset_by(offset), y=truth)
    test = frame.filter(pl.col("t") >= history).drop("t")
    test = test.with_columns(MSTL=test["y"] + rng.normal(0, 2, test.height))
    test = test.with_columns(
        (pl.col("MSTL") - 2).alias("MSTL-lo-80"), (pl.col("MSTL") + 2).alias("MSTL-hi-80")
    )
    return frame.filter(pl.col("t") < history).drop("t"), test


def with_training(tmp_path, train, test, **options):
    train.write_csv(tmp_path / "train.csv")
    test.write_csv(tmp_path / "test.csv")
    return reportgen.evaluate(tmp_path / "test.csv", train=tmp_path / "train.csv", **options)


@pytest.mark.parametrize(
    ("every", "season"), [("1h", 24), ("1d", 7), ("1w", 1), ("1mo", 12), ("3mo", 4), ("1y", 1)]
)
def test_metrics_are_those_of_utilsforecast_at_any_frequency(tmp_path, every, season):
    train, test = panel(every)
    shuffled = (frame.sample(fraction=1, shuffle=True, seed=0) for frame in (train, test))
    result = with_training(tmp_path, *shuffled, season=season).data
    expected = {
        "mase": losses.mase(test, ["MSTL"], season, train),
        "rmsse": losses.rmsse(test, ["MSTL"], season, train),
        "coverage": losses.coverage(test, ["MSTL"], 80),
        "interval_score": losses.winkler_score(test, ["MSTL"], 80),
    }
    for key, by_series in expected.items():
        assert result.metrics[key].value == pytest.approx(by_series["MSTL"].mean()), key
    assert result.forecast.steps_ahead == (1, 8)


def test_the_baseline_knows_nothing_after_the_origin(tmp_path):
    train, test = panel()
    last = train.group_by("unique_id").agg(last=pl.col("y").last(), cutoff=pl.col("ds").last())
    joined = test.join(last, on="unique_id")
    expected = (joined["MSTL"] - joined["y"]).abs().sum() / (joined["last"] - joined["y"]).abs().sum()
    whole = pl.concat([train, test.select(train.columns)])
    for training, tested, options in (
        (whole, test, {}),
        (whole, joined.drop("last"), {}),
        (train, test, {"horizon": 8}),
    ):
        result = with_training(tmp_path, training, tested, season=1, **options).data
        assert result.metrics["relative_mae"].value == pytest.approx(expected)
    assert "relative_mae" not in reportgen.evaluate(joined.drop("last")).data.metrics


def test_a_gate_on_a_horizon_takes_its_rows_and_fails_closed(tmp_path):
    train, test = panel(series=6)
    third = test.filter(pl.col("ds") == test["ds"][2])
    gates = with_training(
        tmp_path, train, test, require=["mae[horizon=3]<=100", "msis[horizon=3]<=100"]
    ).data.gates
    assert gates[0].value == pytest.approx((third["MSTL"] - third["y"]).abs().mean())
    assert [gate.passed for gate in gates] == [True, False]
    with pytest.raises(InputError):
        with_training(tmp_path, train, test, require=["mae[horizon=9]<=100"])


def test_a_saved_result_holds_no_rows_and_verifies(tmp_path):
    train, test = panel()
    result = with_training(tmp_path, train, test)
    result.save(tmp_path / "result.json")
    saved = Path(tmp_path / "result.json").read_text()
    assert result.data.traces and "traces" not in json.loads(saved)
    assert all(part["n"] >= 5 for part in json.loads(saved)["horizons"].values())
    assert not any(f"{value:.6f}"[:-1] in saved for value in test["y"])
    assert reportgen.verify(tmp_path / "result.json", tmp_path / "test.csv", tmp_path / "train.csv")


def test_wins_are_counted_by_series_and_given_the_sign_test():
    _, test = panel(series=25)
    test = test.with_columns(ETS=test["y"] + np.random.default_rng(1).normal(0, 2.5, test.height))
    (pair,) = reportgen.compare(test, metric="mase").data.pairs
    maes = losses.mae(test, [pair.a, pair.b])
    wins = (maes[pair.a] < maes[pair.b]).sum()
    assert (pair.wins.a, pair.wins.b) == (wins, 25 - wins)
    assert pair.wins.p == pytest.approx(binomtest(wins, 25).pvalue)
    assert pair.mean_test.loss == "mase"


def test_an_unnamed_key_is_found_or_asked_about():
    _, test = panel()
    number = pl.col("unique_id").str.slice(1).cast(int)
    table = test.select(date="ds", actual="y", forecast="MSTL", shop=number // 2, fruit=number % 2)
    assert reportgen.evaluate(table).data.source.columns["series"] == ("shop", "fruit")
    rotating = (2 * pl.col("shop") + pl.col("fruit") + pl.col("date").dt.day()) % 4
    with pytest.raises(Question, match="several series"):
        reportgen.evaluate(table.with_columns(till=rotating, shop=2 * pl.col("shop") + pl.col("fruit")))


@pytest.mark.parametrize(
    ("columns", "options"),
    [
        (("q10", "q50", "q90"), {}),
        (("p10", "p50", "p90"), {}),
        (("0.1", "0.5", "0.9"), {}),
        (("pred_q10", "pred_q50", "pred_q90"), {}),
        (("Lo 80", "Point Forecast", "Hi 80"), {}),
        (("yhat_lower", "yhat", "yhat_upper"), {"level": 80}),
    ],
)
def test_bounds_are_read_under_their_usual_names(columns, options):
    _, test = panel()
    names = dict(zip(("MSTL-lo-80", "MSTL", "MSTL-hi-80"), columns, strict=True))
    result = reportgen.evaluate(test.select(*names, actual="y").rename(names), **options).data
    (band,) = result.bands.intervals
    assert (band.level, band.width) == (0.8, pytest.approx(4))
    assert band.coverage.value == pytest.approx(((test["MSTL"] - test["y"]).abs() <= 2).mean())


def test_each_target_is_paired_with_its_own_prediction():
    _, test = panel()
    table = test.select(actual_temp="y", forecast_temp="MSTL", actual_rain=pl.col("y").reverse())
    assert reportgen.evaluate(table).data.source.columns["truth"] == ("actual_temp",)
    both = table.with_columns(forecast_rain=pl.col("actual_rain") + 0.5)
    assert reportgen.evaluate(both, truth="actual_rain").data.metrics["mae"].value == pytest.approx(0.5)


def test_an_audit_that_draws_unsaved_rows_verifies(tmp_path):
    with_training(tmp_path, *panel(series=1)).save(tmp_path / "audit.pdf", profile="audit")
    assert reportgen.verify(tmp_path / "audit.pdf", tmp_path / "test.csv", tmp_path / "train.csv")


def test_training_values_may_be_a_frame_and_sales_may_be_few():
    train, test = (frame.with_columns(y=(pl.col("y") % 3).floor()) for frame in panel())
    test = test.select("unique_id", "ds", "y", Croston=0.9 + pl.col("MSTL") / 1000)
    result = reportgen.evaluate(test, train=train.to_pandas()).data
    expected = losses.mase(test, ["Croston"], 1, train)["Croston"].mean()
    assert result.metrics["mase"].value == pytest.approx(expected)


def test_a_result_is_saved_again_byte_for_byte(tmp_path):
    train, test = panel(series=25)
    test = test.with_columns(pl.col("MSTL-lo-80") - 50, pl.col("MSTL-hi-80") + 50, ETS=pl.col("MSTL") + 1)
    reportgen.compare(test, train=train).save(tmp_path / "first.json")
    reportgen.load(tmp_path / "first.json").save(tmp_path / "second.json")
    assert (tmp_path / "first.json").read_bytes() == (tmp_path / "second.json").read_bytes()


def test_a_days_range_of_prices_is_no_prediction_interval():
    _, test = panel()
    names = {"y": "Price", "MSTL": "Predicted Price", "MSTL-lo-80": "Low Price", "MSTL-hi-80": "High Price"}
    assert reportgen.evaluate(test.select(*names).rename(names)).data.bands is None


def numbered(frames, last_trained):
    """Returns the frames with days numbered so that the training rows end at this number."""
    end = frames[0]["ds"].max()
    return [frame.with_columns(ds=(pl.col("ds") - end).dt.total_days() + last_trained) for frame in frames]


def test_monthly_series_may_fall_on_different_days():
    shift = pl.duration(days=5 * pl.col("unique_id").str.slice(1).cast(int))
    train, test = (frame.with_columns(ds=pl.col("ds") + shift) for frame in panel("1mo"))
    result = reportgen.evaluate(test, train=train, season=12).data
    assert result.metrics["mase"].value == pytest.approx(
        losses.mase(test, ["MSTL"], 12, train)["MSTL"].mean()
    )
    assert result.forecast.steps_ahead == (1, 8)


@pytest.mark.parametrize("with_origin", [False, True])
def test_day_numbers_that_look_like_years_go_on_from_the_training_file(with_origin):
    train, test = numbered(panel(history=1913), 1913)
    tested = test.with_columns(cutoff=1913) if with_origin else test
    result = reportgen.evaluate(tested, train=train, season=7).data
    assert result.metrics["mase"].value == pytest.approx(losses.mase(test, ["MSTL"], 7, train)["MSTL"].mean())
    assert (result.forecast.start, result.forecast.grain, result.forecast.steps_ahead) == (
        1914,
        "step",
        (1, 8),
    )


def test_a_test_that_numbers_its_periods_anew_is_refused():
    train, test = numbered(panel(), 40)
    with pytest.raises(InputError, match="no value from before"):
        reportgen.evaluate(test.with_columns(ds=pl.col("ds") - 40), train=train)


def test_one_date_of_each_series_is_one_step_from_its_origin():
    _, test = panel(series=6, ahead=1)
    result = reportgen.evaluate(
        test.with_columns(cutoff=pl.col("ds").dt.offset_by("-1d")), series="unique_id"
    )
    assert result.data.forecast.steps_ahead == (1, 1)


def test_origins_are_the_observations_where_each_forecasts_several_dates():
    rng, day = np.random.default_rng(0), np.arange(1, 61)
    window = (day - 1) // 10
    errors = np.array([3, -1, 2, -4, 1, 0])[window] + rng.normal(0, 0.1, 60)
    frame = pl.DataFrame({"ds": day, "cutoff": 10 * window, "y": 50.5 + day, "yhat": 50.5 + day + errors})
    bias = reportgen.evaluate(frame).data.metrics["bias"]
    expected = ttest_1samp(errors.reshape(6, 10).mean(axis=1), 0).confidence_interval()
    assert (bias.low, bias.high) == pytest.approx(tuple(expected))


def test_the_text_says_why_each_series_is_drawn():
    train, test = panel(series=9)
    result = reportgen.evaluate(test, train=train).data
    ranked = losses.mase(test, ["MSTL"], 1, train).sort("MSTL", descending=True)["unique_id"].to_list()
    assert [trace.name for trace in result.traces] == [*ranked[:3], ranked[4]]
    text = words(build(result, presentation()))
    assert "The three series with the highest MASE" in text
    assert f"“{ranked[4]}”, whose MASE is typical" in text


def test_a_forecast_that_beats_the_last_value_is_not_doubted_for_the_mean():
    rng, month = np.random.default_rng(2), np.arange(23)
    truth = 1000 + 20 * month + rng.normal(0, 90, 23)
    frame = pl.DataFrame({"period": month, "actual": truth, "forecast": 1000.5 + 20 * month})
    result = reportgen.evaluate(frame).data
    assert result.naive.beaten and not result.mean_baseline.beaten
    assert "no_better_than_mean" not in [finding.code for finding in result.findings]
    assert "always predicting the mean is more than chance" not in words(build(result, presentation()))


PERCENT_FORMS = {"signs": lambda value: f"{value:.2f}%", "points": float, "shares": lambda value: value / 100}


@pytest.mark.parametrize(
    "forms",
    [
        "signs signs signs",
        "signs points signs",
        "points points signs",
        "signs signs points",
        "signs signs shares",
    ],
)
def test_percentages_are_on_one_scale_in_both_files(forms):
    train, test = (frame.with_columns(pl.selectors.float().round(2)) for frame in panel(series=1))
    expected = losses.mase(test, ["MSTL"], 1, train)["MSTL"].item()

    def written(column, form):
        return pl.Series([PERCENT_FORMS[form](value) for value in column])

    truth, predicted, trained = forms.split()
    test = test.select("ds", actual=written(test["y"], truth), forecast=written(test["MSTL"], predicted))
    result = reportgen.evaluate(test, train=train.select("ds", actual=written(train["y"], trained))).data
    assert result.metrics["mase"].value == pytest.approx(expected)


def test_a_cautious_forecast_in_points_is_not_taken_for_shares():
    truth = np.random.default_rng(0).normal(size=60).round(2)
    frame = pl.DataFrame({"actual": [f"{value}%" for value in truth], "predicted": 0.07 * truth})
    with pytest.raises(InputError, match="%"):
        reportgen.evaluate(frame)


def test_numbered_periods_that_come_twice_are_no_change_of_the_clock():
    _, test = numbered(panel(series=2, ahead=20), 40)
    result = reportgen.evaluate(test.select(period="ds", actual="y", forecast="MSTL"), date="period").data
    assert result.forecast.series_count == 0 and "relative_mae" not in result.metrics


def test_the_training_frame_is_left_as_it_was():
    train, test = numbered(panel(), 40)
    frame = train.to_pandas()
    reportgen.evaluate(test, train=frame)
    assert frame.equals(train.to_pandas())


def numbered_forecasts(days, **columns):
    """Returns forecasts of the square of each day's number, all too high by a half."""
    days = np.asarray(days)
    return pl.DataFrame({"ds": days, "y": days**2 + 0.25, "yhat": days**2 + 0.75} | columns)


def test_a_value_from_before_the_origin_is_no_last_value():
    frame = numbered_forecasts([1, 2, 3, 4, 5, 6, 11, 12, 13], cutoff=[0, 0, 0, 3, 3, 3, 10, 10, 10])
    relative = reportgen.evaluate(frame).data.metrics["relative_mae"]
    assert (relative.n, relative.value) == (3, pytest.approx(1.5 / (16 + 25 + 36 - 3 * 9)))


def test_a_missing_date_leaves_the_next_season_without_a_baseline():
    frame = numbered_forecasts([1, 2, 3, 5, 6, 7, 8])
    result = reportgen.evaluate(frame, date="ds", season=3).data
    assert result.forecast.last_season.relative.n == 3  # 5, 6 and 8


def test_a_season_needs_dates():
    with pytest.raises(InputError, match="season= needs the dates"):
        reportgen.evaluate([1.5, 2.5, 4], [1.25, 2, 4.5], season=2)


def test_an_origin_that_is_itself_forecast_was_not_known():
    frame = numbered_forecasts(range(1, 7), cutoff=[1, 1, 1, 4, 4, 4])
    result = reportgen.evaluate(frame).data
    assert result.forecast.steps_ahead == (1, 3)
    assert result.forecast.last_value.metrics["mae"] == pytest.approx((16 + 25 + 36) / 3 - 9)


def test_a_horizon_is_a_whole_number():
    with pytest.raises(InputError, match="whole number of steps"):
        reportgen.evaluate(numbered_forecasts(range(1, 7), ahead=1.5), horizon="ahead")


def test_training_values_from_the_test_period_do_not_enter_the_scale():
    train, test = panel()
    result = reportgen.evaluate(test, train=pl.concat([train, test.select(train.columns)])).data
    assert result.metrics["mase"].value == pytest.approx(losses.mase(test, ["MSTL"], 1, train)["MSTL"].mean())


def test_the_listed_series_leave_no_few_rows_on_their_own():
    train, test = panel(series=3)
    test = test.filter((pl.col("unique_id") != "s2") | (pl.col("ds") == test["ds"][0]))
    assert len(reportgen.evaluate(test, train=train).data.forecast.across.worst) == 1


def test_larger_groups_than_usual_draw_no_single_series():
    train, test = panel()
    assert reportgen.evaluate(test, train=train, min_group=6, keep_points=False).data.traces == ()


@pytest.mark.parametrize("is_trained", [False, True])
def test_a_scale_from_the_test_rows_is_in_the_name(is_trained):
    train, test = panel()
    result = reportgen.evaluate(test, train=train if is_trained else None).data
    names = [row[0] for row in rows(build(result, presentation()), "scaled")]
    prefix = "" if is_trained else "Test-scaled "
    assert names == ["Relative MAE", f"{prefix}MASE", f"{prefix}RMSSE", f"{prefix}MSIS"]


@pytest.mark.parametrize("every", ["1ns", "1ms"])
def test_steps_shorter_than_a_second_are_refused_or_set_aside(tmp_path, every):
    train, test = (
        frame.with_columns(ds=(pl.int_range(start, start + pl.len()).over("unique_id") + 1)).with_columns(
            pl.col("ds").cast(pl.Datetime(every[1:]))
        )
        for frame, start in zip(panel(), (0, 40), strict=True)
    )
    with pytest.raises(InputError, match=r"test.csv.*less than a second apart"):
        with_training(tmp_path, train, test)
    for source in (tmp_path / "test.csv", test):
        result = reportgen.evaluate(source).data
        assert result.forecast is None
        assert "fine_times" in [note.code for note in result.source.notes]


def test_fractions_that_merge_no_times_of_a_series_do_no_harm(tmp_path):
    train, test = panel("1h")
    late = pl.col("ds") + pl.duration(milliseconds=pl.col("unique_id").rank("dense"))
    result = with_training(tmp_path, train.with_columns(late), test.with_columns(late), season=1).data
    assert result.metrics["mase"].value == pytest.approx(losses.mase(test, ["MSTL"], 1, train)["MSTL"].mean())


def test_a_training_file_is_never_passed_over(tmp_path):
    train, test = panel()
    with pytest.raises(InputError, match=r"train.csv cannot be used"):
        with_training(tmp_path, train, pl.concat([test, test.head(3)]))


def test_a_training_row_without_a_date_is_named(tmp_path):
    train, test = panel()
    total = pl.DataFrame({"unique_id": "Total", "y": 12.5})
    with pytest.raises(InputError, match=r"line 162: .*Total \| – \| 12.5"):
        with_training(tmp_path, pl.concat([train, total], how="diagonal"), test)
