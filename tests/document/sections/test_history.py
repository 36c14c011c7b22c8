"""The section on training."""

from types import SimpleNamespace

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


def test_a_resumed_history_is_not_said_to_cover_the_epochs_before_it():
    def described(epochs):
        history = SimpleNamespace(history={"loss": [0.9, 0.6, 0.4]}, epoch=epochs)
        return chapter(reportgen.evaluate(*labelled("abc", 20, 0), history=history), lang="en")

    assert "covers 3 epochs." in described([0, 1, 2])
    assert "covers epochs 5 to 7." in described([4, 5, 6])
