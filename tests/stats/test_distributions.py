import pytest
from scipy import stats

from reportgen.stats.distributions import Z, gamma_quantile, t_critical


@pytest.mark.parametrize("freedom", [*range(1, 33), 99, 10**6])
def test_t_quantile(freedom):
    assert t_critical(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), abs=5e-8)


@pytest.mark.parametrize("shape", [1, 3, 40])
def test_gamma_quantiles(shape):
    found = [gamma_quantile(shape, shape, z) for z in (-Z, Z)]
    assert found == pytest.approx(stats.gamma.ppf([0.025, 0.975], shape), abs=0.025)
