import pytest
from msgspec.structs import replace

import reportgen
from reportgen.errors import InputError
from reportgen.language.catalogue import Catalogue
from reportgen.results.base import Estimate
from reportgen.settings.analysis import AnalysisSettings
from reportgen.study.evaluate import evaluate_predictions
from reportgen.study.gates import check_gates, parse_gates
from tests.study import samples

DATA = samples.from_matrix([[4, 1, 2], [2, 5, 0], [0, 0, 7]])


@pytest.mark.parametrize(
    "gate, passed",
    [
        ("f1_macro>=0.75", True),
        (" f1_macro >= 76% ", False),
        ("recall[c0]>=0,6", False),
        ("recall[C2]>=1", True),
        ("recall[c2]>1", False),
        ("accuracy.low>=0.7", False),
        ("recall[c1].high>.9", True),
        ("error_rate<0.25", True),
        ("mcc>-1e-1", True),
        ("roc_auc_macro>=0", False),
    ],
)
def test_outcome(gate, passed):
    assert evaluate_predictions(DATA, AnalysisSettings(require=(gate,))).gates[0].passed is passed


def test_an_undefined_value_fails():
    (gate,) = evaluate_predictions(
        samples.from_matrix([[6, 0], [2, 0]], 1), AnalysisSettings(require=("precision>=0",))
    ).gates
    assert (gate.value, gate.passed) == (None, False)


def test_rounding_noise_decides_nothing():
    result = replace(
        evaluate_predictions(DATA, AnalysisSettings()), metrics={"accuracy": Estimate(0.1 + 0.2)}
    )
    gates = check_gates(result, parse_gates(["accuracy<=0.3", "accuracy>0.3"]))
    assert [gate.passed for gate in gates] == [True, False]


@pytest.mark.parametrize("lang", ["en", "id"])
@pytest.mark.parametrize(
    "gate, hint",
    [
        ("acuracy>=0.5", "accuracy"),
        ("aurok>=0.5", "roc_auc"),
        ("accuracy", "--require"),
        ("diff.accuracy>0", "--require"),
        ("accuracy>=80", "80%"),
        ("mcc[c0]>0", "mcc"),
        ("recall[c11]>0", '"c1"'),
        ("f1>=0.5", "f1_macro"),
    ],
)
def test_a_slip_is_explained(gate, hint, lang):
    with pytest.raises(InputError) as caught:
        evaluate_predictions(DATA, AnalysisSettings(require=(gate,)))
    assert hint in Catalogue(lang).error(caught.value).replace(f'"{gate}"', "")


def test_a_limit_over_100_percent_needs_its_percent_sign():
    (gate,) = parse_gates(["mape<=150%"])
    assert gate.limit == 1.5
    with pytest.raises(InputError, match="gate_limit"):
        parse_gates(["mape<=150"])


def test_a_difference_fails_where_the_baseline_pooled_the_group(tmp_path):
    sites = ["a"] * 90 + ["b"] * 5 + ["c"] * 5
    table = {"y_true": [0, 1] * 50, "y_pred": [0, 1] * 50, "site": sites}
    old = reportgen.evaluate(table, by="site", min_group=10)
    old.save(tmp_path / "old.json")
    (pooled,) = (name for name, group in old.data.groups["site"].items() if group.pooled)
    table["site"] = ["a"] * 80 + [pooled] * 20
    require = f"diff.accuracy[site={pooled}]>=0"
    new = reportgen.evaluate(table, by="site", baseline=tmp_path / "old.json", require=require)
    assert new.data.gates[0].reason == "groups_pooled"
