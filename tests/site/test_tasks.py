"""The site and the files for CI, for regressions and for several tasks at once."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import root_mean_squared_error

import reportgen
from reportgen.render.ci import badge, flat_metrics, summary
from tests.settings import presentation
from tests.site.saving import column, evaluated, rows, spots, words


def prices(test_set=0):
    return np.random.default_rng(test_set).normal(5e6 + 1e6 * test_set, 1e6, 300)


def regressed(name, day, error, test_set=0, **options):
    """Its RMSE is exactly `error`."""
    truth = prices(test_set)
    predicted = truth + error * (-1) ** np.arange(len(truth))
    return reportgen.evaluate(truth, predicted, name=name, time=f"2026-03-{day:02}", **options)


def test_a_lower_error_leads_and_each_task_keeps_its_metric(build):
    houses = [regressed("a", 1, 2e5), regressed("a", 2, 4e5, require="rmse<300000"), regressed("b", 3, 3e5)]
    build([*houses, evaluated("c")], "--metric", "accuracy", "--lang", "en", "--lang", "id")
    b, a, c = rows("index.html", "model-list")
    assert [row["Rank"] for row in (b, a, c)] == ["★ Leader 1 of 2 on A", "2 of 2 on A", "–"]
    assert a["Change"] == "▲ +200,000 worse" and a["Gates"] == "✗ 1 of 1 failed"
    assert b["Result"].startswith("300,000 RMSE") and c["Result"].startswith("90.00% Accuracy")
    assert "400,000 ✗" in Path("public/models/a.svg").read_text("utf-8")
    assert "400.000" in spots(Path("public/models/a.id.html").read_text("utf-8"))[1]


def test_a_regression_on_a_new_test_set_shows_how_its_truth_moved(build):
    build([regressed("a", 1, 2e5), regressed("a", 2, 4e5, 1), evaluated("a", 3)])
    assert column("models/a.html", "run-list", "Change")[0] == "new test set"
    page = words(Path("public/models/a.html").read_text("utf-8"))
    assert "large shift" in page.split("PSI of actual values")[1][:30]


def test_samples_are_named_and_each_gets_its_line(build):
    split = np.where(np.arange(200) < 150, "train", "test")
    build(
        [evaluated("a", day, wrong, sample=split) for day, wrong in ((1, 30), (2, 15))],
        "--metric",
        "accuracy",
    )
    assert column("index.html", "model-list", "Test set") == ["A 50 rows of “test”"]
    chart = (
        Path("public/models/a.html").read_text("utf-8").split('id="sample-0-accuracy"')[1].split("</div>")[0]
    )
    assert [spot.split(" · ")[-1].split(" (")[0] for spot in spots(chart)] == [
        *("train: 80.00%", "train: 90.00%", "test: 100.00%", "test: 100.00%")
    ]


def test_periods_are_drawn_on_a_true_time_axis_and_link_to_the_report(build):
    # Each month has 100 rows, of which 5, 10 and 40 are wrong.
    months, truth = np.repeat([1, 2, 5], 100), np.arange(300) % 2
    wrong = np.arange(300) % 100 < np.repeat([5, 10, 40], 100)
    dates = [f"2026-0{month}-15" for month in months]
    result = reportgen.evaluate(truth, truth ^ wrong, date=dates, period="month", name="log")
    build([result], "--metric", "accuracy")
    page = Path("public/models/log.html").read_text("utf-8")
    chart = page.split('id="period-accuracy"')[1].split("</div>")[0]
    assert [spot.split(" (")[0] for spot in spots(chart)] == [
        "2026-01 · 95.00%",
        "2026-02 · 90.00%",
        "2026-05 · 60.00%",
    ]
    first, second, last = map(float, re.findall(r"--x: ([\d.]+)", chart))
    assert (second - first) / (last - first) == pytest.approx(31 / 120, abs=0.002)
    assert chart.count(".html#periods") == 3
    assert json.loads(flat_metrics(result.data))["period.2026-05.accuracy"] == 0.6


def test_the_files_for_ci_of_a_regression():
    truth = prices()
    predicted = truth * 1.1
    result = reportgen.evaluate(truth, predicted, by={"town": ["x", "y"] * 150}, require="mae[town=*]<1").data
    numbers = json.loads(flat_metrics(result))
    assert numbers["rmse"] == pytest.approx(root_mean_squared_error(truth, predicted))
    text = summary(result, regressed("a", 1, 1e5).data, presentation())
    assert "**worse**" in next(line for line in text.splitlines() if "100,000" in line)
    assert "“town”" in next(line for line in text.splitlines() if line.startswith("- ✗"))
    assert f"{numbers['rmse']:,.0f} ✗" in badge(result, presentation())
