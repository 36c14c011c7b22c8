"""Taking evidence away never turns a failed gate into a passed one."""

import json
import re

import numpy as np
import polars as pl
import pytest
from msgspec.structs import replace

import reportgen
from reportgen.study.gates import check_gates, parse_gates

SEEDS = range(12)


def labelled(rng, n=240, accuracy=0.8):
    truth = rng.integers(2, size=n)
    right = rng.random(n) < accuracy
    return pl.DataFrame({"id": np.arange(n), "y_true": truth, "y_pred": np.where(right, truth, 1 - truth)})


def some_of(rng, flags):
    """A random choice, never empty, of the flagged rows."""
    chosen = np.zeros(len(flags), bool)
    chosen[rng.choice(np.flatnonzero(flags), rng.integers(1, flags.sum() + 1), replace=False)] = True
    return pl.Series(chosen)


def wrong(frame):
    return (frame["y_true"] != frame["y_pred"]).to_numpy()


def outcomes(result):
    return [(gate.passed, gate.reason) for gate in result.data.gates]


@pytest.mark.parametrize("seed", SEEDS)
def test_emptying_the_worst_predictions_passes_no_gate(seed, tmp_path):
    rng = np.random.default_rng(seed)
    truth, errors = rng.normal(100, 20, 120), rng.normal(0, 5, 120)
    errors = errors[np.argsort(-np.abs(errors))]
    opening = seed % 2
    lost = np.arange(120) < rng.integers(1, 110) if opening else some_of(rng, np.abs(errors) > 5).to_numpy()
    cells = np.where(lost, rng.choice(["", "nan", "inf"]), (truth + errors).round(3).astype(str))
    path = tmp_path / "p.csv"
    path.write_text(
        "actual,predicted\n" + "".join(f"{a:.3f},{b}\n" for a, b in zip(truth, cells, strict=True))
    )

    result = reportgen.evaluate(path, drop_incomplete=True, require=["mae<100"])
    result.save(tmp_path / "r.json")
    reopened = reportgen.load(tmp_path / "r.json", require=["mae<100", "rmse.high<100"])
    assert set(outcomes(result) + outcomes(reopened)) == {(False, "rows_dropped")}

    share = 1 - lost.mean()
    for limit, passed in ((share - 0.001, True), (share + 0.001, False)):
        allowed = reportgen.load(tmp_path / "r.json", require=["mae<100", f"answered>={limit}"])
        assert [gate.passed for gate in allowed.data.gates] == [passed, passed]
        assert allowed.data.gates[1].value == pytest.approx(share)


@pytest.mark.parametrize("idle", ["answered<=1", "answered[team=*]>=0"])
def test_only_a_floor_on_all_rows_allows_missing_ones(idle):
    truth, answers = ["a", "b"] * 20, ["a", "b"] * 19 + [None] * 2
    frame = pl.DataFrame({"y_true": truth, "y_pred": answers, "team": truth})
    result = reportgen.evaluate(frame, by="team", drop_incomplete=True, require=["accuracy>=0.5", idle])
    assert outcomes(result)[0] == (False, "rows_dropped")


@pytest.mark.parametrize("seed", SEEDS)
def test_a_difference_passes_only_on_the_same_rows(seed, tmp_path):
    rng = np.random.default_rng(seed)
    main = labelled(rng, accuracy=0.9)
    spoilt = pl.Series(rng.random(240) < 0.2)
    branch = main.with_columns(y_pred=pl.when(spoilt).then(1 - pl.col("y_true")).otherwise("y_pred"))
    thinned = branch.filter(~some_of(rng, wrong(branch)))
    options = {"id": "id"} if seed % 2 else {}
    saved = tmp_path / "main.json"
    reportgen.evaluate(main, **options).save(saved)
    gates = ["diff.accuracy>=-0.9", "diff.recall[1].low>=-0.9", "diff.accuracy>=0"]

    def every_way(candidate):
        yield reportgen.compare({"main": main, "branch": candidate}, require=gates, **options)
        yield reportgen.compare({"main": saved, "branch": candidate}, require=gates, **options)
        yield reportgen.evaluate(candidate, baseline=saved, require=gates, **options)

    for result in every_way(branch):
        assert outcomes(result) == [(True, None), (True, None), (False, None)]
        assert result.data.gates[0].value == pytest.approx(wrong(main).mean() - wrong(branch).mean())
    for result in every_way(thinned):
        assert set(outcomes(result)) == {(False, "other_rows")}


@pytest.mark.parametrize("seed", SEEDS)
def test_a_part_passes_only_if_its_own_rows_do(seed):
    rng = np.random.default_rng(seed)
    sizes = rng.choice([2, 4, 30, 60], 4, p=[0.1, 0.15, 0.35, 0.4])
    part = np.repeat(np.arange(4), sizes)
    accuracies = np.where(sizes < 5, 0.2, 0.98)
    frame = labelled(rng, len(part), accuracies[part]).with_columns(
        date=pl.Series([f"2026-0{month + 1}-15" for month in part]), team=pl.Series(part).cast(pl.String)
    )
    holds = [1 - wrong(frame)[part == code].mean() >= 0.8 for code in range(4)]
    latest, every = reportgen.evaluate(
        frame,
        date="date",
        period="month",
        require=["accuracy[period=latest]>=0.8", "accuracy[period=*]>=0.8"],
    ).data.gates
    [teams] = reportgen.evaluate(frame, by="team", require=["accuracy[team=*]>=0.8"]).data.gates
    for gate, expected in ((latest, holds[-1]), (every, all(holds)), (teams, all(holds))):
        assert gate.passed == (expected and not gate.reason)
        assert sizes.min() < 5 or gate.reason is None


def monitored(months):
    """Scores in months of these sizes. The last month has no truth yet."""
    rng, month = np.random.default_rng(0), np.repeat(np.arange(len(months)), months)
    score = rng.random(len(month))
    truth = [None if at == len(months) - 1 else int(one > 0.5) for at, one in zip(month, score, strict=True)]
    return pl.DataFrame({"date": [f"2026-0{at + 1}-15" for at in month], "y_true": truth, "y_score": score})


def test_psi_passes_neither_on_a_reference_nor_without_a_period():
    gates = ["psi[period=*]<1", "psi[period=2026-01]<1", "psi[period=2026-02]<1"]
    options = {"date": "date", "period": "month", "reference": "period=2026-01", "require": gates}
    for last, passed in ((200, True), (20, False)):
        result = reportgen.evaluate(monitored([200, 200, last]), **options)
        assert [gate.passed for gate in result.data.gates] == [passed, False, True]


@pytest.mark.parametrize("lang", ["en", "id"])
def test_every_output_names_the_period_that_latest_judged(lang, cli, tmp_path):
    monitored([200, 200, 200]).write_csv(tmp_path / "log.csv")
    gates = ("--require", "accuracy[period=latest]>=0.9", "--require", "psi<=1")
    outputs = ("-o", tmp_path / "r.md", "--summary", tmp_path / "s.md")
    run = cli(
        "report",
        tmp_path / "log.csv",
        "--date",
        "date",
        "--period",
        "month",
        "--lang",
        lang,
        *gates,
        *outputs,
    )
    assert run.status == 0
    for text in (run.err, *((tmp_path / name).read_text("utf-8") for name in ("r.md", "s.md"))):
        named = re.findall(r"(?:latest period,|terakhir, yaitu) \W*([\d-]+)", text.replace("\\", ""))
        assert named == ["2026-02", "2026-03"]


@pytest.mark.parametrize(
    "lang, words", [("en", r"(?i)evidence (is )?missing"), ("id", r"bukti(nya)? tidak lengkap")]
)
def test_every_output_says_that_evidence_is_missing(lang, words, cli, tmp_path):
    (tmp_path / "p.csv").write_text("y_true,y_pred\n" + "a,a\nb,b\na,\n" * 10)
    files = {"-o": "r.html", "--summary": "s.md", "--badge": "b.svg", "--flat-metrics": "m.json"}
    outputs = [word for flag, name in files.items() for word in (flag, tmp_path / name)]
    run = cli(
        "report",
        tmp_path / "p.csv",
        "--drop-incomplete",
        "--require",
        "accuracy>0.5",
        "--lang",
        lang,
        *outputs,
    )
    *texts, flat = ((tmp_path / name).read_text("utf-8") for name in files.values())
    assert run.status == 1 and all(re.search(words, text) for text in (run.err, *texts))
    assert "answered>=" in run.err and "answered&gt;=" not in texts[0]
    assert json.loads(flat)["gates_lacking_evidence"] == 1


def test_a_baseline_is_needed_found_by_name_and_recorded(tmp_path):
    frame, saved, gate = labelled(np.random.default_rng(0)), tmp_path / "both.json", "diff.accuracy>=0"
    frame.write_csv(tmp_path / "forest.csv")
    reportgen.compare({"svm": frame.with_columns(y_pred="y_true"), "forest": frame}).save(saved)
    with pytest.raises(reportgen.InputError, match="baseline"):
        reportgen.evaluate(frame, require=gate)
    with pytest.raises(reportgen.InputError, match="svm"):
        reportgen.evaluate(frame, require=gate, baseline=saved, name="tree")
    assert not reportgen.evaluate(frame, require=gate, baseline=saved, name="svm").passed

    reportgen.evaluate(tmp_path / "forest.csv", require="accuracy>0").save(tmp_path / "r.json")
    result = reportgen.load(tmp_path / "r.json", require=gate, baseline=saved)
    assert result.passed and result.data.gates[0].baseline.name == "both.json"
    assert result.data.run.command[3:] == ("--require", gate, "--baseline", "both.json")
    result.save(tmp_path / "blind.json", anonymous=True)
    assert "both" not in (tmp_path / "blind.json").read_text("utf-8")


def test_rows_that_only_the_baseline_lacks_fail_only_differences(tmp_path):
    truth = ["a", "b"] * 20
    earlier = pl.DataFrame({"y_true": truth, "y_pred": [*truth[:-2], None, None]})
    reportgen.evaluate(earlier, drop_incomplete=True).save(tmp_path / "main.json")
    gates = ["accuracy>=0.5", "diff.accuracy>=-0.5"]
    result = reportgen.evaluate(truth, truth, baseline=tmp_path / "main.json", require=gates)
    assert outcomes(result) == [(True, None), (False, "rows_dropped")]


def test_a_limit_that_no_fold_measures_is_widened_for_the_folds():
    rng = np.random.default_rng(0)
    truth = rng.integers(2, size=200)
    scores = 0.3 * truth + 0.7 * rng.random(200)
    result = reportgen.evaluate(truth, scores=scores, fold=np.arange(200) % 4, require="ks.low>=0").data
    assert all("ks" not in fold.metrics for fold in result.folds.values())
    assert result.gates[0].value < result.metrics["ks"].low


def test_a_joined_period_fails_no_gate_on_a_sample_of_the_same_name():
    sizes = [60, 60, 2]
    dates = np.repeat(["2026-01-15", "2026-02-15", "2026-03-15"], sizes)
    frame = labelled(np.random.default_rng(0), sum(sizes)).with_columns(date=pl.Series(dates))
    timed = reportgen.evaluate(frame, date="date", period="month").data
    (joined,) = (name for name, span in timed.timeline.spans.items() if span.joined)
    split = pl.Series(["train", "test"] * 61)
    sampled = reportgen.evaluate(frame.with_columns(split=split), sample="split").data
    both = replace(timed, sample_summary=sampled.sample_summary, samples={joined: sampled.samples["test"]})
    gates = parse_gates([f"accuracy[split={joined}]>=0.1", f"accuracy[period={joined}]>=0.1"])
    assert [gate.reason for gate in check_gates(both, gates)] == [None, "periods_joined"]


@pytest.mark.parametrize(
    ("emptied", "expected"),
    [
        ([], [None, None, None]),
        ([5], [None, None, None]),
        (range(80, 120), [None, "part_emptied", "part_emptied"]),
        (range(200, 240), ["part_emptied", "part_emptied", "part_emptied"]),
    ],
)
def test_a_part_that_lost_all_its_rows_passes_no_gate(tmp_path, emptied, expected):
    months = np.arange(240) // 40 + 1
    frame = labelled(np.random.default_rng(0)).with_columns(
        y_pred=pl.when(pl.col("id").is_in(list(emptied))).then(None).otherwise("y_pred"),
        date=pl.Series([f"2026-0{month}-15" for month in months]),
        site=pl.Series([f"site {month}" for month in months]),
    )
    frame.write_csv(tmp_path / "rows.csv")
    gates = [f"accuracy[{part}]>=0.5" for part in ("period=latest", "period=*", "site=*")]
    options = {"date": "date", "period": "month", "by": "site", "drop_incomplete": True}
    result = reportgen.evaluate(tmp_path / "rows.csv", require=[*gates, "answered>=0.8"], **options)
    assert outcomes(result) == [(reason is None, reason) for reason in (*expected, None)]
