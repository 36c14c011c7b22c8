import numpy as np
import pytest

from reportgen.tasks.classification.scores.sweep import _ordered

rng = np.random.default_rng(0)
SCORES = {
    "empty": np.array([]),
    "signed": rng.normal(size=5000) * 10.0 ** rng.integers(-300, 300, 5000),
    "tied": rng.choice([-1.5, -0.0, 0.0, 0.25, 1.0], 4096),
    "a last bit apart": 1 - rng.integers(0, 900, 5000) * 2.0**-53,
    "negative, a last bit apart": rng.integers(0, 900, 5000) * 2.0**-53 - 1,
}


@pytest.mark.parametrize("name", SCORES)
def test_it_is_numpys_stable_order(name):
    scores = SCORES[name]
    order, rising = _ordered(scores, np.arange(len(scores)))
    assert order.tolist() == np.argsort(scores, kind="stable").tolist()
    assert rising.tolist() == sorted(scores)
    some = np.arange(0, len(scores), 3)
    assert _ordered(scores, some)[0].tolist() == [row for row in order if row % 3 == 0]
