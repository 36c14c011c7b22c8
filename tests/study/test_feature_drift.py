"""Drift in the other columns, between periods and between samples."""

import numpy as np
import polars as pl
import pytest
from scipy import stats

import reportgen
from reportgen.errors import InputError
from reportgen.study.drift.homogeneity import Side, homogeneity_p

ROWS = 2400
MONTH = np.arange(ROWS) * 6 // ROWS
LATE = MONTH == 5
SPLIT = np.where(LATE, "production", np.where(MONTH == 4, "test", "train"))


def log(seed=0, **columns):
    """Six months of 400 rows, of which the first three are the reference."""
    random = np.random.default_rng(seed)
    truth = random.integers(0, 2, ROWS)
    return {
        "date": [f"2026-0{month + 1}-15" for month in MONTH],
        "age": random.normal(40, 10, ROWS),
        "shop": random.choice(["east", "west"], ROWS),
        "y_true": truth,
        "y_pred": np.where(random.random(ROWS) < 0.9, truth, 1 - truth),
    } | columns


def evaluated(table, **options):
    options = options if "sample" in options else {"date": "date", "period": "month"} | options
    return reportgen.evaluate(pl.DataFrame(table), drift=True, **options)


def features(result):
    return {feature.column: feature for feature in result.data.drift[0].features}


def test_psi_is_that_of_the_reference_deciles():
    age = log()["age"] + 8 * LATE
    cuts = np.quantile(age[MONTH < 3], np.arange(1, 10) / 10, method="inverted_cdf")
    old, new = (np.bincount(np.searchsorted(cuts, age[rows])) / rows.sum() for rows in (MONTH < 3, LATE))
    moved = features(evaluated(log(age=age)))["age"]
    assert moved.parts["2026-06"].psi == pytest.approx(stats.entropy(old, new) + stats.entropy(new, old))
    assert moved.drifted_in == ["2026-06"]
    cut = moved.change.condition.value
    assert (moved.change.before, moved.change.after) == pytest.approx(
        (np.mean(age[MONTH < 3] >= cut), np.mean(age[LATE] >= cut))
    )


SALARY = (np.random.default_rng(1).lognormal(15.5 + 0.5 * LATE, 0.4) // 100 * 100).astype(int)


@pytest.mark.parametrize(
    "written",
    [
        lambda amount: f"Rp {amount:,}".replace(",", "."),
        lambda amount: f"${amount:,}.00",
        lambda amount: f"{amount:,}",
        lambda amount: f"{amount} kg",
    ],
)
def test_amounts_as_people_write_them_drift_as_plain_numbers_do(written):
    plain, typed = (evaluated(log(salary=cells)) for cells in (SALARY, list(map(written, SALARY))))
    assert features(typed)["salary"] == features(plain)["salary"]
    assert features(typed)["salary"].drifted_in == ["2026-06"]
    assert f"{features(plain)['salary'].change.condition.value:,.0f}" in typed.html()


def test_a_column_is_followed_unless_its_values_rule_it_out():
    random = np.random.default_rng(2)
    jobs = [f"senior {field} {rank}" for field in "abcdef" for rank in "vwxyz"]
    degrees = "a degree from a university, or its secret equivalent", "school, with no further qualification"
    moved = {
        "credit_score": random.normal(650 + 40 * LATE, 50).round(),
        "index": random.normal(LATE, 1),
        "job": np.where(LATE, jobs[0], random.choice(jobs, ROWS)),
        "education": np.where(LATE, *degrees),
    }
    table = log(**moved, year=random.integers(1990 + 20 * LATE, 2020), id=np.arange(ROWS))
    result = evaluated(table)
    assert {feature.column for feature in result.data.drift[0].drifted} == moved.keys()
    assert "leaves out two columns" in result.html()
    assert "secret" not in result.html()
    assert features(evaluated(table, feature="year"))["year"].drifted_in == ["2026-06"]


def test_phone_numbers_are_no_amounts():
    phones = [f"0812 {amount % 9000:04d} 1200" for amount in SALARY]
    change = features(evaluated(log(contact=np.where(LATE, phones[0], phones))))["contact"].change
    assert change.condition.op == "unnamed"


def test_the_tests_agree_with_scipy():
    before, after = np.array([[900, 1000, 1000, 1000, 1100], [1000, 1000, 1000, 1000, 1000.0]])
    g_test = stats.chi2_contingency([before, after], lambda_="log-likelihood").pvalue
    rank_sum = stats.mannwhitneyu(*(np.repeat(range(5), side.astype(int)) for side in (before, after))).pvalue
    assert homogeneity_p(before, after) == pytest.approx(g_test, rel=0.01)
    assert homogeneity_p(before, after, ranked=5) == pytest.approx(2 * rank_sum, rel=0.01)


@pytest.mark.parametrize("design", ["weights", "clusters"])
def test_weights_and_clusters_raise_no_more_alarms(design):
    random, clusters = np.random.default_rng(0), np.arange(400) // 10

    def counts():
        bins = np.digitize(random.normal(size=40)[clusters] + random.normal(size=400), [-1.5, -0.5, 0.5, 1.5])
        if design == "clusters":
            return Side(np.arange(400), clusters=clusters).effective_counts(bins, 5)
        bins = random.integers(0, 5, 400)
        return Side(np.arange(400), weights=np.where(bins == 0, 9.0, 1.0)).effective_counts(bins, 5)

    assert np.mean([homogeneity_p(counts(), counts(), 5) <= 0.05 for _ in range(300)]) <= 0.06


def test_a_move_below_the_commonest_value_is_seen():
    version = np.where(LATE, np.arange(ROWS) % 3 + 3, 5)
    assert features(evaluated(log(doors=version)))["doors"].drifted_in == ["2026-06"]


@pytest.mark.parametrize("truth", [log()["y_true"], log()["age"].round(1)], ids=["classes", "quantities"])
def test_rows_without_a_truth_show_missing_values_and_new_categories(truth):
    table, every = log(), np.arange(ROWS)
    shop = np.where(LATE & (every % 4 == 0), "online", table["shop"])
    shop[-2] = "rare"
    table |= {
        "y_true": pl.Series(truth).set(pl.Series(LATE), None),
        "y_pred": np.roll(truth, 1),
        "shop": shop,
        "age": np.where(LATE & (every % 5 == 0), np.nan, table["age"]),
    }
    result = evaluated(table)
    moved = {name: feature.parts["2026-06"] for name, feature in features(result).items()}
    assert (moved["age"].missing_share, moved["age"].drifted) == (pytest.approx(0.2), True)
    assert (moved["shop"].new_share, moved["shop"].new_count) == (pytest.approx(101 / 400), 2)
    assert moved["shop"].new_categories == ("online",)


def test_a_sample_without_a_truth_is_compared_with_the_training_sample():
    table = log(split=SPLIT)
    table |= {"y_true": pl.Series(table["y_true"]).set(pl.Series(LATE), None), "age": table["age"] + 9 * LATE}
    result = evaluated(table, sample="split", require="feature_psi<0.25")
    assert features(result).keys() == {"age", "shop"}
    assert features(result)["age"].drifted_in == ["production"]
    assert [(gate.passed, gate.label, gate.part) for gate in result.data.gates] == [
        (False, "age", "production")
    ]


def test_ids_text_and_names_never_appear(tmp_path):
    every = np.arange(ROWS)
    table = log(
        customer_id=every * 7 + 10**6,
        ticket=every + 500,
        remark=[
            f"secret words of customer {number} here" + "!" * (50 if late else 1)
            for number, late in enumerate(LATE)
        ],
        agent=np.where(LATE, "Budi Santoso", "Siti Aminah"),
        account=np.where(LATE, 81234567891, 81234567890 - every % 3),
    )
    result = evaluated(table)
    assert features(result).keys() == {"age", "shop", "agent", "account"}
    for name in ("report.json", "report.md"):
        result.save(tmp_path / name)
        written = (tmp_path / name).read_text("utf-8").replace(",", "")
        assert not any(word in written for word in ("customer_id", "secret", "Budi", "Siti", "8123456789"))


@pytest.mark.parametrize(
    ("gate", "passed"),
    [
        ("feature_psi<0.25", False),
        ("feature_psi[shop]<0.25", True),
        ("feature_psi[age][period=2026-05]<0.25", True),
        ("feature_psi[age][period=*]<0.25", False),
        ("feature_psi[shop][period=2026-01]<0.25", False),  # the reference has no value
        ("missing_share<1%", True),
        ("new_share[shop][period=*]<=0", True),
    ],
)
def test_gates(gate, passed):
    assert evaluated(log(age=log()["age"] + 9 * LATE), require=gate).data.gates[0].passed is passed


@pytest.mark.parametrize("rows", [2050, 60])
def test_a_gate_fails_on_a_period_with_too_few_rows(rows):
    [gate] = evaluated(pl.DataFrame(log()).head(rows), require="feature_psi<9").data.gates
    assert (gate.passed, gate.value) == (False, None)


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"drift": True}, "drift.errors.nothing_to_compare"),
        ({"date": "date", "require": "feature_psi<1"}, "drift.errors.gate_needs_drift"),
        ({"date": "date", "drift": True, "require": "feature_psi[agee]<1"}, "analysis.errors.unknown_column"),
    ],
)
def test_refusals(options, code):
    with pytest.raises(InputError) as refusal:
        reportgen.evaluate(log(), **options)
    assert refusal.value.code == code


def test_a_saved_result_verifies_and_names_the_weak_slice(tmp_path):
    table = log(age=log()["age"] + 9 * LATE)
    table["y_pred"] = np.where(
        (table["age"] > 50) & (np.arange(ROWS) % 3 == 0), 1 - table["y_true"], table["y_pred"]
    )
    pl.DataFrame(table).write_csv(file := tmp_path / "log.csv")
    result = reportgen.evaluate(file, date="date", drift=True, slices=True)
    result.save(tmp_path / "result.json")
    result.save(tmp_path / "result.md")
    assert reportgen.verify(tmp_path / "result.json", file)
    assert "also helps to define weak slice" in (tmp_path / "result.md").read_text("utf-8")


def test_a_difference_in_drift_is_refused(tmp_path):
    evaluated(log()).save(tmp_path / "old.json")
    with pytest.raises(InputError, match="leave out any"):
        evaluated(log(), baseline=tmp_path / "old.json", require="diff.feature_psi<1")
