"""The section on training."""

import reportgen
from tests.document.written import chapter, labelled


def test_what_would_show_overfitting_is_said_once():
    history = {"loss": [0.9, 0.6, 0.4, 0.3, 0.2, 0.15], "val_loss": [0.9, 0.7, 0.5, 0.4, 0.3, 0.33]}
    results = {
        name: reportgen.evaluate(*labelled("abc", 20, seed), history=history)
        for seed, name in enumerate("AB")
    }
    text = chapter(reportgen.compare(results))
    assert text.count("belum cukup untuk menyimpulkan") == 2 and text.count("Simpulan itu memerlukan") == 1
