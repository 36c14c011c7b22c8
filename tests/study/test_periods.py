from datetime import date, timedelta
from itertools import pairwise

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import mean_absolute_error, roc_auc_score

import reportgen
from tests.benchmarks import where_and_when as made


def log(kind="scores", days=12, rows=200, fall_from=None, seed=0):
    return made.log(kind, np.random.default_rng(seed), days, rows, fall_from)


def daily(frame, **options):
    return reportgen.evaluate(frame, date="day", period="day", **options)


def codes(result):
    return [finding.code for finding in result.data.findings]


@pytest.mark.parametrize(
    ("kind", "key", "oracle"),
    [("scores", "roc_auc", roc_auc_score), ("regression", "mae", mean_absolute_error)],
)
def test_each_period_has_the_metrics_of_its_rows(kind, key, oracle):
    frame = log(kind)
    periods = daily(frame.sample(fraction=1, shuffle=True, seed=0)).data.periods
    assert list(periods) == [str(day) for day in frame["day"].unique().sort()]
    for (day,), rows in frame.group_by("day"):
        assert periods[str(day)].metrics[key].value == pytest.approx(oracle(rows[:, 1], rows[:, 2]))


@pytest.mark.parametrize("length", ["day", "week", "month", "quarter", "year"])
def test_periods_follow_the_calendar(length):
    days = [date(2024, 12, 1) + timedelta(step) for step in range(0, 430, 3)] * 5
    frame = pl.DataFrame({"day": days, "y_true": np.arange(len(days)) % 2, "y_pred": 1})
    result = reportgen.evaluate(frame, date="day", period=length).data
    every = {"day": "1d", "week": "1w", "month": "1mo", "quarter": "1q", "year": "1y"}[length]
    expected = frame.group_by(pl.col("day").dt.truncate(every)).len().sort("day")
    spans = result.timeline.spans
    assert [(spans[name].start, own.n) for name, own in result.periods.items()] == [
        (str(day), size) for day, size in expected.rows()
    ]
    second = {
        "day": "2024-12-04",
        "week": "2024-W49",
        "month": "2025-01",
        "quarter": "2025-Q1",
        "year": "2025",
    }
    assert list(spans)[1] == second[length]


@pytest.mark.parametrize(
    ("days", "rows", "length"), [(20, 200, "day"), (90, 30, "week"), (365, 10, "month"), (3000, 1, "quarter")]
)
def test_the_length_suits_the_span(days, rows, length):
    frame = log(days=days, rows=rows * 1.3)
    assert reportgen.evaluate(frame, date="day").data.timeline.length == length


@pytest.mark.parametrize("kind", made.LOGS)
def test_a_fall_is_dated_and_a_steady_log_is_left_alone(kind):
    fallen = daily(log(kind, rows=600, fall_from=8))
    assert fallen.data.timeline.decline.since == "2026-01-09"
    assert "has been worse since 2026-01-09" in fallen.html()
    assert "worse_over_time" not in codes(daily(log(kind)))


def test_a_model_that_improves_is_not_called_worse():
    frame = log(fall_from=6).with_columns(day=pl.date(2026, 1, 13) - (pl.col("day") - pl.date(2026, 1, 1)))
    assert daily(frame).data.timeline.decline is None


def psi(before, after):
    cuts = np.quantile(before, np.arange(1, 10) / 10, method="inverted_cdf")
    old, new = (np.bincount(np.searchsorted(cuts, own), minlength=10) / len(own) for own in (before, after))
    return np.sum((new - old) * np.log(new / old))


def test_rows_without_truth_count_for_drift_only():
    frame, last = log(rows=900), pl.col("day") == date(2026, 1, 12)
    frame = frame.with_columns(y_true=pl.when(~last).then("y_true"), score=pl.col("score") ** (1 + 2 * last))
    result = daily(frame, reference="period=2026-01-02", require=["psi[period=latest]<0.25"])
    span, late = result.data.timeline.spans["2026-01-12"], frame.filter(last)["score"]
    assert (span.pending, result.data.n) == (len(late), len(frame) - len(late))
    assert "2026-01-12" not in result.data.periods
    assert span.psi == pytest.approx(psi(frame.filter(day=date(2026, 1, 2))["score"], late))
    assert "drifted_over_time" in codes(result) and not result.passed


def test_a_gate_names_the_latest_period():
    frame = log(fall_from=10)
    gates = daily(
        frame, require=["roc_auc>=0.9", "roc_auc[period=latest]>=0.9", "roc_auc[day=2026-01-01]>=0.9"]
    )
    assert [gate.passed for gate in gates.data.gates] == [True, False, True]


@pytest.mark.parametrize("seed", range(20))
def test_no_period_shows_fewer_rows_than_the_smallest_group(seed):
    frame = log("five classes", days=15, rows=3, seed=seed)
    unknown = np.random.default_rng(seed).random(len(frame)) < np.linspace(0, 1.3, len(frame))
    result = daily(
        frame.with_columns(y_true=pl.when(pl.Series(~unknown)).then("y_true")), labels="0,1,2,3,4"
    ).data
    spans = list(result.timeline.spans.values())
    assert min(own.n for own in result.periods.values()) >= 5
    assert sum(own.n for own in result.periods.values()) + sum(own.pending for own in spans) == len(frame)
    assert all(one.end < other.start for one, other in pairwise(spans))


@pytest.mark.parametrize("profile", ["standard", "audit", "thesis", "paper", "brief"])
@pytest.mark.parametrize("kind", ["scores", "regression"])
def test_periods_and_slices_survive_saving_and_show_in_indonesian(kind, profile, tmp_path):
    frame = log(kind, rows=300, fall_from=8).with_columns(late=pl.col("day") > date(2026, 1, 8))
    result = daily(frame, slices=True, lang="id", profile=profile)
    result.save(tmp_path / "r.json")
    opened = reportgen.load(tmp_path / "r.json", lang="id", profile=profile)
    assert (opened.data.timeline, opened.data.slices) == (result.data.timeline, result.data.slices)
    opened.save(tmp_path / "r.tex" if profile == "brief" else tmp_path / "r.md")
    text = next(path for path in tmp_path.iterdir() if path.suffix in (".md", ".tex")).read_text("utf-8")
    assert "memburuk sejak periode 2026-01-09" in text and "bernilai" in text


def test_too_many_periods_are_refused():
    with pytest.raises(reportgen.InputError, match="1,000"):
        daily(log(days=1200, rows=8))
