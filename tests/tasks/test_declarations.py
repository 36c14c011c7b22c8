import numpy as np
import pytest
from scipy import stats

from reportgen.stats.distributions import Z, gamma_quantile, t_critical
from reportgen.tasks.classification.labels.tally import tally_of
from reportgen.tasks.classification.labels.values import Values
from reportgen.tasks.expression import Expression
from reportgen.tasks.registry import METRICS


def test_an_expression_works_on_numbers_and_arrays():
    precision = Expression("tp / (tp + fp)")
    assert precision.evaluate({"tp": 5, "fp": 1}) == 5 / 6
    np.testing.assert_equal(
        precision.evaluate({"tp": np.array([1, 0]), "fp": np.array([3, 0])}), [0.25, np.nan]
    )


def test_division_by_zero_is_undefined_rather_than_infinite():
    assert np.isnan(Values(tp=3, fp=0, fn=1, tn=4)["lr_positive"])


def test_names_leave_out_functions_and_subscripts():
    assert Expression("sqrt(sum(support[k] * f1[k]) / support[k])").names == ("support", "f1")


def test_a_printed_formula_is_never_run_as_code():
    with pytest.raises(ValueError, match="printed but not evaluated"):
        Expression("max(a)").evaluate({"a": 1})


def test_the_lecture_notes_example():
    values = Values(tp=5, fp=1, fn=4, tn=4, beta=2)
    expected = {
        "accuracy": 9 / 14,
        "precision": 5 / 6,
        "recall": 5 / 9,
        "f1": 2 / 3,
        "diagnostic_odds_ratio": 5,
    }
    assert {key: values[key] for key in expected} == pytest.approx(expected)


@pytest.mark.parametrize("key", ["accuracy", "error_rate", "balanced_accuracy", "mcc"])
def test_printed_formulas_give_the_computed_value(key):
    values = tally_of(np.array([0, 0, 1, 1]), np.array([0, 1, 0, 1]), 2)(np.array([5.0, 4, 1, 7]))
    assert METRICS[key].formula.evaluate(values) == pytest.approx(values[key])
    assert METRICS[key].two_class.evaluate(Values(tp=5, fn=4, fp=1, tn=7)) == pytest.approx(values[key])


@pytest.mark.parametrize("freedom", [1, 2, 3, 5, 19, 99, 10**6])
def test_t_quantile(freedom):
    assert t_critical(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), rel=2e-3)


@pytest.mark.parametrize("shape", [1, 3, 40])
def test_gamma_quantiles(shape):
    found = [gamma_quantile(shape, shape, z) for z in (-Z, Z)]
    assert found == pytest.approx(stats.gamma.ppf([0.025, 0.975], shape), abs=0.025)
