"""Competition tables, and what a report says about a backtest."""

import numpy as np
import polars as pl
import pytest
from utilsforecast import losses

import reportgen
from reportgen.document.build import build
from reportgen.document.model.blocks import Figure
from reportgen.errors import InputError
from tests.document.audited import words
from tests.settings import presentation
from tests.tasks.regression.test_forecasts import numbered, numbered_forecasts, panel


def competition(horizon, season, series=22):
    """Returns series of unequal length with numbered periods, and the naive forecast of each one's end."""
    rng, frames = np.random.default_rng(0), []
    for code in range(series):
        length = int(rng.integers(3 * season + 10, 300))
        truth = rng.lognormal(7, 1) * np.exp(rng.normal(0, 0.03, length + horizon).cumsum())
        columns = {"unique_id": f"M{code}", "ds": 1 + np.arange(len(truth)), "y": truth}
        frames.append(pl.DataFrame(columns | {"Naive": truth[length - 1], "end": length}))
    whole, is_tested = pl.concat(frames), pl.col("ds") > pl.col("end")
    return whole.filter(~is_tested).drop("Naive", "end"), whole.filter(is_tested).drop("end")


def text_of(result, **settings):
    return words(build(result.data, presentation(**settings)))


@pytest.mark.parametrize(("horizon", "season"), [(6, 1), (8, 4), (18, 12), (13, 1), (14, 7)])
def test_series_of_unequal_length_have_the_scaled_errors_of_utilsforecast(horizon, season):
    train, test = competition(horizon, season)
    result = reportgen.evaluate(test, train=train, season=season).data
    for key in ("mase", "rmsse"):
        expected = getattr(losses, key)(test, ["Naive"], season, train)["Naive"].mean()
        assert result.metrics[key].value == pytest.approx(expected)
    assert result.forecast.steps_ahead == (1, horizon)
    assert "lags_truth" not in [finding.code for finding in result.findings]


@pytest.mark.parametrize("name", ["t", "time", "step", "period", "time_idx"])
def test_with_training_values_numbered_periods_need_no_usual_key(name):
    train, test = competition(6, 1)
    names = {"unique_id": "item_id", "ds": name}
    result = reportgen.evaluate(test.rename(names | {"Naive": "forecast"}), train=train.rename(names)).data
    assert result.metrics["mase"].value == pytest.approx(
        losses.mase(test, ["Naive"], 1, train)["Naive"].mean()
    )


def test_a_test_numbered_from_one_is_not_set_into_training_values_numbered_from_zero():
    train, test = competition(6, 1)
    anew = test.with_columns(ds=pl.col("ds").rank("ordinal").over("unique_id"))
    with pytest.raises(InputError, match="other actual values"):
        reportgen.evaluate(anew, train=train.with_columns(pl.col("ds") - 1))


def test_training_values_of_tested_dates_may_be_rounded():
    train, test = panel()
    whole = pl.concat([train, test.select(train.columns)]).with_columns(pl.col("y").round())
    assert reportgen.evaluate(test, train=whole).data.naive


def test_series_that_are_tested_on_different_dates_are_not_averaged_by_date():
    train, test = competition(6, 1)
    text = text_of(reportgen.evaluate(test, train=train))
    assert "22 series, which are tested on different dates" in text
    assert "predicted values over time" not in text
    assert "predicted values over time" in text_of(reportgen.evaluate(panel()[1]))


@pytest.mark.parametrize(
    ("every", "length"),
    [("6h", "six hours"), ("1w", "one week"), ("3mo", "three months"), ("1y", "one year")],
)
def test_the_text_says_how_long_a_step_is(every, length):
    assert f"One step is {length}." in text_of(reportgen.evaluate(panel(every)[1]))


def test_numbered_periods_have_no_length():
    assert "One step is" not in text_of(reportgen.evaluate(numbered(panel(), 40)[1]))


def test_the_text_counts_the_origins_and_the_rows_of_the_baseline():
    text = text_of(reportgen.evaluate(numbered_forecasts(range(1, 10), cutoff=np.repeat([0, 3, 6], 3))))
    assert "forecast from three origins, up to 3 steps ahead" in text
    assert "It is measured on the 6 rows that it can forecast" in text


def test_a_summary_says_that_no_naive_forecast_could_be_made():
    result = reportgen.evaluate(numbered_forecasts(range(1, 10), cutoff=0))
    assert "not set against a naive forecast" in text_of(result, profile="brief")


def test_a_narrow_inner_interval_is_not_backed_by_the_coverage_of_the_widest():
    _, test = panel(series=25)
    point = pl.col("MSTL")
    bounds = {"lo-80": point - 0.5, "hi-80": point + 0.5, "lo-95": point - 4, "hi-95": point + 4}
    result = reportgen.evaluate(
        test.with_columns(**{f"MSTL-{name}": bound for name, bound in bounds.items()})
    )
    inner, outer = (f"{band.coverage.value:.2%}" for band in result.data.bands.intervals)
    text = text_of(result)
    (finding,) = (finding for finding in result.data.findings if finding.code == "intervals_too_narrow")
    assert finding.params["percent"] == 80 and "rests_on" not in finding.params
    assert f"The 80% interval holds {inner} of the actual values, significantly less than claimed" in text
    assert f"The 95% interval holds {outer} of the actual values, which does not differ" in text


def test_a_comparison_of_many_series_takes_them_as_its_units_and_leads_with_the_winner():
    train, test = competition(6, 1)
    result = reportgen.compare(
        test.with_columns(Theta=0.7 * pl.col("y") + 0.3 * pl.col("Naive")), train=train
    )
    assert result.data.pairs[0].mean_test.freedom == 21
    text = text_of(result, profile="thesis")
    assert "with each series as one observation" in text
    assert "MAE on 22 of 22 and Naive on 0, a significant difference by the sign test (p < 0.001)" in text
    assert "“Theta” has the lower MAE on 22 of 22" in text_of(result, profile="brief")


def test_a_chapter_tells_the_chart_of_all_models_from_that_of_the_best():
    train, test = competition(6, 1)
    result = reportgen.compare(test.with_columns(Theta=pl.col("Naive") + 1), train=train)
    blocks = build(result.data, presentation(profile="thesis")).blocks
    keys = [block.key for block in blocks if isinstance(block, Figure)]
    assert len(keys) == len(set(keys)) and {"horizon-lines", "horizon-chart"} <= set(keys)


def test_a_chapter_states_the_scale_once_and_keeps_definitions_for_its_theory(examples):
    text = text_of(reportgen.compare(examples / "daily-sales.csv"), profile="thesis")
    assert text.count("The scale of MASE") == text.count("assumed to look one step ahead") == 1
    assert "RMSSE" in text and "is the root mean squared scaled error" in text  # as prose, not in a table
